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
    const Splice splice = {g_string_new_len(bytes.data, (gssize)bytes.length),
                           g_array_new(FALSE, FALSE, sizeof(Shift))};
    if (shifts)
        g_array_append_vals(splice.shifts, shifts->data, shifts->len);
    return splice;
}

void splice_clear(Splice *splice)
{
    if (splice->text)
        g_string_free(splice->text, TRUE);
    g_clear_pointer(&splice->shifts, g_array_unref);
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
    GString *text = splice->text;
    g_assert(offset <= text->len && length <= text->len - offset);
    if (with.length != length) {
        if (splice->shifts->len >= MOST_SHIFTS)
            return FALSE;
        const Shift shift = {anchor, (gssize)with.length - (gssize)length};
        const gsize rest = text->len - offset - length;
        const gsize size = offset + with.length + rest;
        g_array_append_val(splice->shifts, shift);
        g_string_set_size(text, MAX(size, text->len));
        memmove(text->str + offset + with.length, text->str + offset + length, rest);
        g_string_truncate(text, size);
    }
    if (with.length > 0)
        memcpy(text->str + offset, with.data, with.length);
    return TRUE;
}

GBytes *splice_end(Splice *splice)
{
    return g_string_free_to_bytes(g_steal_pointer(&splice->text));
}
