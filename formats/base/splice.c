#include "formats/base/splice.h"

enum {
    MOST_SHIFTS = 512
};

typedef struct {
    gsize anchor;
    gssize growth;
} Shift;

Splice splice_begin(GBytes *file, const GArray *shifts)
{
    const Bytes bytes = bytes_of_gbytes(file);
    const Splice splice = {g_memdup2(bytes.data, bytes.length), bytes.length,
                           g_array_new(FALSE, FALSE, sizeof(Shift))};
    if (shifts)
        g_array_append_vals(splice.shifts, shifts->data, shifts->len);
    return splice;
}

void splice_clear(Splice *splice)
{
    g_clear_pointer(&splice->data, g_free);
    g_clear_pointer(&splice->shifts, g_array_unref);
}

Bytes splice_rest(const Splice *splice, gsize offset)
{
    if (offset >= splice->length)
        return (Bytes){"", 0};
    return (Bytes){splice->data + offset, splice->length - offset};
}

gsize splice_find(const Splice *splice, gsize anchor)
{
    gsize offset = anchor;
    for (guint i = 0; i < splice->shifts->len; i++) {
        const Shift shift = g_array_index(splice->shifts, Shift, i);
        if (shift.anchor < anchor)
            offset += (gsize)shift.growth;
    }
    return offset;
}

gboolean splice_replace(Splice *splice, gsize anchor, gsize offset, gsize length, Bytes with)
{
    g_assert(length > 0 && length <= splice_rest(splice, offset).length && with.length > 0);
    if (with.length != length) {
        if (splice->shifts->len >= MOST_SHIFTS)
            return FALSE;
        const Shift shift = {anchor, (gssize)with.length - (gssize)length};
        const gsize rest = splice->length - offset - length;
        g_array_append_val(splice->shifts, shift);
        splice->length = offset + with.length + rest;
        if (shift.growth > 0)
            splice->data = g_realloc(splice->data, splice->length);
        memmove(splice->data + offset + with.length, splice->data + offset + length, rest);
    }
    memcpy(splice->data + offset, with.data, with.length);
    return TRUE;
}

GBytes *splice_end(Splice *splice)
{
    return g_bytes_new_take(g_steal_pointer(&splice->data), splice->length);
}
