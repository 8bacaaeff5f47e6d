/* The bytes of a map to records. */
#include "formats/base/problem.h"
#include "formats/games/builtin/numbering.h"
#include "formats/games/goldminer/parts.h"
#include "formats/model/value.h"

static gint32 cell(Bytes bytes, const HmbTable *table, guint32 item, gsize column)
{
    return (gint32)bytes_get(bytes.data + table->offset + 4 + (gsize)item * ITEM_SIZE + column * 4,
                             4, table->endian);
}

/* Types are small numbers, and coordinates are not. */
static const char *guess_item_order(Bytes bytes, const HmbTable *table)
{
    gboolean small[3] = {TRUE, TRUE, TRUE};
    for (guint32 item = 0; item < table->count && small[2]; item++)
        for (gsize column = 0; column < 3; column++)
            small[column] &= (guint32)cell(bytes, table, item, column) < SMALL_LIMIT;
    return small[2] && !small[0] && !small[1] ? "xyt" : "txy";
}

gboolean hmb_evident(const Document *document)
{
    gboolean small[3] = {TRUE, TRUE, TRUE};
    for (guint32 i = 0; i < table_count(document, &HMB_ITEMS); i++)
        for (guint field = ITEM_TYPE; field <= ITEM_Y; field++)
            small[field] &=
                (guint64)record_integer(table_nth(document, &HMB_ITEMS, i), field, 0) < SMALL_LIMIT;
    return small[ITEM_TYPE] && !small[ITEM_X] && !small[ITEM_Y];
}

/* Prints backwards from the end of `buffer`; printf would take most of a large map's time. */
static const char *print_integer(gint32 number, char buffer[static 12])
{
    char *at = buffer + 11;
    *at = '\0';
    guint32 rest = number < 0 ? -(guint32)number : (guint32)number;
    do {
        *--at = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0)
        *--at = '-';
    return at;
}

Record *hmb_read_item(Bytes bytes, const HmbTable *table, const Record *format, guint32 index)
{
    const gsize type_column = record_is(format, LEVEL_ITEM_ORDER, "xyt") ? 2 : 0;
    char buffers[3][12];
    const char *values[3];
    for (gsize field = ITEM_TYPE; field <= ITEM_Y; field++)
        values[field] =
            print_integer(cell(bytes, table, index, (type_column + field) % 3), buffers[field]);
    return record_new(&HMB_ITEMS, index + 1, values);
}

static char *optional_hex(Bytes bytes)
{
    return bytes.length ? hex_encode((const guint8 *)bytes.data, bytes.length) : NULL;
}

static void take_number(const HmbTable *table, MapField field, LevelField spelling,
                        TableValues *map, TableValues *format)
{
    const Bytes text = table->header.texts[field];
    if (table->header.framings[field].type == FRAME_INT32) {
        values_take(map, field,
                    g_strdup_printf("%d", (gint32)bytes_get(text.data, 4, table->endian)));
        return;
    }
    g_autofree char *stored = g_strndup(text.data, text.length);
    values_take(map, field, value_normalise(&HMB_MAP.fields[field], stored, VALUE_STORED));
    if (!g_str_equal(stored, map->of[field]))
        values_take(format, spelling, g_steal_pointer(&stored));
}

static void take_header(Bytes bytes, const HmbTable *table, TableValues *map, TableValues *format)
{
    const HmbHeader *header = &table->header;
    if (!table->understood) {
        values_take(format, LEVEL_HEADER_LAYOUT, g_strdup(HMB_HEX_LAYOUT));
        values_take(map, MAP_HEADER, hex_encode((const guint8 *)bytes.data, table->offset));
        return;
    }
    values_take(format, LEVEL_HEADER_LAYOUT, layout_print(header->framings));
    values_take(format, LEVEL_HEADER_PREFIX, optional_hex(header->prefix));
    values_take(format, LEVEL_HEADER_SUFFIX, optional_hex(header->suffix));
    values_take(format, LEVEL_BACKGROUND_PADDING, optional_hex(header->padding));
    take_number(table, MAP_TIME, LEVEL_TIME_SPELLING, map, format);
    take_number(table, MAP_TARGET, LEVEL_TARGET_SPELLING, map, format);
    const Bytes name = header->texts[MAP_BACKGROUND];
    values_take(map, MAP_BACKGROUND, g_strndup(name.data, name.length));
}

Document *hmb_read_header(const Format *self, Bytes bytes, const HmbTable *table, Guesses *guesses)
{
    const Field *fields = HMB_SPELLING.fields;
    const char *order = guesses ? g_hash_table_lookup(guesses, fields[LEVEL_ITEM_ORDER].key) : NULL;
    g_auto(TableValues) format = {0};
    g_auto(TableValues) map = {0};
    values_take(&format, LEVEL_KIND, g_strdup(HMB_NAME));
    values_take(&format, LEVEL_BYTE_ORDER,
                g_strdup(fields[LEVEL_BYTE_ORDER].choices[table->endian]));
    values_take(&format, LEVEL_ITEM_ORDER,
                g_strdup(order ? order : guess_item_order(bytes, table)));
    take_header(bytes, table, &map, &format);

    Document *document = table_document_new(self);
    table_put(document, record_from_values((RecordId){&HMB_SPELLING, 0}, &format));
    table_put(document, record_from_values((RecordId){&HMB_MAP, 0}, &map));
    return document;
}

Document *hmb_read(const Format *self, GBytes *bytes, Guesses *guesses, Problem **damage)
{
    const Bytes text = bytes_of_gbytes(bytes);
    HmbTable table = {0};
    *damage = table_locate(text, &table);
    if (*damage)
        return NULL;
    Document *document = hmb_read_header(self, text, &table, guesses);
    const Record *format = document_format(document);
    for (guint32 i = 0; i < table.count; i++)
        table_put(document, hmb_read_item(text, &table, format, i));
    return document;
}

/* The start of an item table can pass for more header, and its rest for a shorter table. */
static gboolean header_has_taken_items(const Document *before, const Document *now)
{
    const char *old = document_format(before)->values[LEVEL_HEADER_SUFFIX];
    const char *suffix = document_format(now)->values[LEVEL_HEADER_SUFFIX];
    return suffix && strlen(suffix) + 1 >= (old ? strlen(old) + 1 : 0) + strlen("00 00 00 00 ") &&
           table_count(now, &HMB_ITEMS) < table_count(before, &HMB_ITEMS) &&
           record_equal(table_nth(before, &HMB_MAP, 0), table_nth(now, &HMB_MAP, 0));
}

/* A map whose header was understood until now is taken for half-written, not for another layout. */
Document *hmb_load(const Format *self, GBytes *bytes, const char *numbering,
                   const Document *previous, Problem **damage)
{
    g_autoptr(Document) now = builtin_load(self, bytes, numbering, previous, damage);
    if (!now || !previous)
        return g_steal_pointer(&now);
    const gboolean lost =
        record_is(document_format(now), LEVEL_HEADER_LAYOUT, HMB_HEX_LAYOUT) &&
        !record_is(document_format(previous), LEVEL_HEADER_LAYOUT, HMB_HEX_LAYOUT);
    if (!lost && !header_has_taken_items(previous, now))
        return g_steal_pointer(&now);
    *damage = problem_new(0, "offset 0: the header is no longer understood");
    return NULL;
}
