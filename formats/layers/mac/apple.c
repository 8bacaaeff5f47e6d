#include "formats/layers/mac/apple.h"

enum {
    VERSION_2 = 0x00020000,
    AT_COUNT = 24,
    AT_TABLE = 26,
    ROW_SIZE = 12,
    ROW_OFFSET = 4,
    ROW_LENGTH = 8,
};

static gsize get(Bytes bytes, gsize at)
{
    return bytes_get(bytes.data + at, 4, ENDIAN_BIG);
}

static gsize table_end(Bytes bytes)
{
    return AT_TABLE + (gsize)ROW_SIZE * bytes_get(bytes.data + AT_COUNT, 2, ENDIAN_BIG);
}

gboolean apple_has_table(Bytes bytes, guint32 magic)
{
    return bytes.length >= AT_TABLE && get(bytes, 0) == magic && table_end(bytes) <= bytes.length;
}

/* 0 if there is none. */
static gsize find_row(Bytes bytes, AppleEntry id)
{
    for (gsize row = AT_TABLE; row < table_end(bytes); row += ROW_SIZE)
        if (get(bytes, row) == id)
            return row;
    return 0;
}

Bytes apple_find(Bytes bytes, AppleEntry id)
{
    const gsize row = find_row(bytes, id);
    const gsize start = row ? MIN(get(bytes, row + ROW_OFFSET), bytes.length) : 0;
    return row ? (Bytes){bytes.data + start,
                         MIN(get(bytes, row + ROW_LENGTH), bytes.length - start)}
               : (Bytes){0};
}

gboolean apple_is_apart(Bytes bytes, AppleEntry id)
{
    const gsize own = find_row(bytes, id);
    const gsize start = own ? get(bytes, own + ROW_OFFSET) : 0;
    const gsize end = own ? start + get(bytes, own + ROW_LENGTH) : 0;
    for (gsize row = AT_TABLE; row < table_end(bytes) && end > start; row += ROW_SIZE) {
        const gsize other = get(bytes, row + ROW_OFFSET);
        if (row != own && other < end && other + get(bytes, row + ROW_LENGTH) > start)
            return FALSE;
    }
    return end == start || (start >= table_end(bytes) && end <= bytes.length);
}

GString *apple_new(guint32 magic)
{
    GString *file = g_string_new(NULL);
    bytes_append(file, 4, ENDIAN_BIG, magic);
    bytes_append(file, 4, ENDIAN_BIG, VERSION_2);
    bytes_append_zeros(file, AT_TABLE - file->len);
    return file;
}

/* Moves the entries that start at `from` or later. */
static void shift(GString *file, gsize from, gssize distance)
{
    for (gsize row = AT_TABLE; row < table_end(bytes_of_string(file)); row += ROW_SIZE) {
        const gsize start = get(bytes_of_string(file), row + ROW_OFFSET);
        if (start >= from)
            bytes_set(file->str + row + ROW_OFFSET, 4, ENDIAN_BIG,
                      (guint32)(start + (gsize)distance));
    }
}

static gsize add_row(GString *file, AppleEntry id)
{
    const gsize row = table_end(bytes_of_string(file));
    shift(file, row, ROW_SIZE);
    g_string_insert_len(file, (gssize)row, (char[ROW_SIZE]){0}, ROW_SIZE);
    bytes_set(file->str + row, 4, ENDIAN_BIG, id);
    bytes_set(file->str + AT_COUNT, 2, ENDIAN_BIG, (guint32)((row - AT_TABLE) / ROW_SIZE + 1));
    return row;
}

void apple_put(GString *file, AppleEntry id, Bytes content)
{
    gsize row = find_row(bytes_of_string(file), id);
    const gsize length = row ? get(bytes_of_string(file), row + ROW_LENGTH) : 0;
    if (length == 0 && content.length == 0)
        return;
    row = row ? row : add_row(file, id);
    /* The offset of an empty entry may be anything. */
    const gsize start = length ? get(bytes_of_string(file), row + ROW_OFFSET) : file->len;
    if (length)
        shift(file, start + length, (gssize)content.length - (gssize)length);
    g_string_insert_len(g_string_erase(file, (gssize)start, (gssize)length), (gssize)start,
                        content.data, (gssize)content.length);
    bytes_set(file->str + row + ROW_OFFSET, 4, ENDIAN_BIG, (guint32)start);
    bytes_set(file->str + row + ROW_LENGTH, 4, ENDIAN_BIG, (guint32)content.length);
}
