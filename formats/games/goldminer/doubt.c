/* The layout of a map is a guess. These are the signs that it is a wrong one. */
#include "formats/base/file_name.h"
#include "formats/games/goldminer/hmb.h"
#include "formats/games/goldminer/table.h"

enum {
    LARGEST_USUAL_TIME = 600,
    LARGEST_LIKELY_TYPE = 255,
};

static void doubt_bytes(const Record *format, GArray *faults)
{
    static const struct {
        LevelField field;
        const char *place;
    } OTHERS[] = {
        {LEVEL_HEADER_PREFIX, "before the time"},
        {LEVEL_HEADER_SUFFIX, "between the target and the items"},
        {LEVEL_BACKGROUND_PADDING, "behind the background"},
    };
    if (record_is(format, LEVEL_HEADER_LAYOUT, HMB_HEX_LAYOUT))
        fault_at(faults_add(faults), record_id(format), LEVEL_HEADER_LAYOUT,
                 "the header is not understood, so the items may be misread too" HMB_ADVICE);
    for (gsize i = 0; i < G_N_ELEMENTS(OTHERS); i++)
        if (format->values[OTHERS[i].field])
            fault_at(faults_add(faults), record_id(format), OTHERS[i].field,
                     "the bytes %s are unexplained, so the map may be misread" HMB_ADVICE,
                     OTHERS[i].place);
}

static void doubt_header(const Record *format, const Record *map, GArray *faults)
{
    const char *name = map->values[MAP_BACKGROUND];
    const gint64 time = record_integer(map, MAP_TIME, 0);
    const gint64 target = record_integer(map, MAP_TARGET, 0);
    const RecordId id = record_id(map);
    if (time < LEAST_LIKELY_TIME || time > LARGEST_LIKELY_TIME)
        fault_at(faults_add(faults), id, MAP_TIME,
                 "%s seconds are unlikely, so the map may be misread" HMB_ADVICE,
                 map->values[MAP_TIME]);
    else if (time == (gint64)strlen(name) &&
             !strstr(format->values[LEVEL_HEADER_LAYOUT], " length"))
        fault_at(faults_add(faults), id, MAP_TIME,
                 "this may well be the length of the background's name" HMB_ADVICE);
    else if (target < time && target >= LEAST_LIKELY_TIME && target <= LARGEST_USUAL_TIME)
        fault_at(faults_add(faults), id, MAP_TIME,
                 "the time and the target may be the other way round" HMB_ADVICE);
    if (target < 0 || target > LARGEST_LIKELY_TARGET)
        fault_at(faults_add(faults), id, MAP_TARGET,
                 "%s is an unlikely sum, so the map may be misread" HMB_ADVICE,
                 map->values[MAP_TARGET]);
    if (!file_name_is_picture(name))
        fault_at(faults_add(faults), id, MAP_BACKGROUND,
                 "this is no picture's name, so the map may be misread" HMB_ADVICE);
}

static void doubt_choice(const Document *document, GArray *faults)
{
    const Bytes bytes = bytes_of_gbytes(document->bytes);
    HmbTable table = {0};
    HmbTable rival = {0};
    g_autoptr(Problem) damage = table_locate(bytes, &table);
    if (damage || !table_find_rival(bytes, &table, &rival))
        return;
    g_autofree char *layout = layout_print(rival.header.framings);
    fault_at(faults_add(faults), record_id(document_format(document)), LEVEL_HEADER_LAYOUT,
             "\"%s\" fits about as well, with the time %" G_GINT64_FORMAT
             ", the target %" G_GINT64_FORMAT " and %u items" HMB_ADVICE,
             layout, rival.header.numbers[MAP_TIME], rival.header.numbers[MAP_TARGET], rival.count);
}

/* How many items have a value of one field in each range. */
typedef struct {
    guint32 small;
    guint32 huge; /* for a type */
    guint32 wide; /* on the screen only along its longer side */
    guint32 off;  /* on neither */
} Census;

static Census take_census(const Document *document, ItemField field)
{
    Census census = {0};
    for (guint32 i = 0; i < table_count(document, &HMB_ITEMS); i++) {
        const guint64 value = (guint64)record_integer(table_nth(document, &HMB_ITEMS, i), field, 0);
        census.small += value < SMALL_LIMIT;
        census.huge += value > LARGEST_LIKELY_TYPE;
        census.wide += value > SCREEN_SHORT && value <= SCREEN_LONG;
        census.off += value > SCREEN_LONG;
    }
    return census;
}

static const char *find_item_doubt(const Document *document)
{
    const guint32 count = table_count(document, &HMB_ITEMS);
    const Census type = take_census(document, ITEM_TYPE);
    const Census x = take_census(document, ITEM_X);
    const Census y = take_census(document, ITEM_Y);
    Guesses *options = document->format->guesses;
    const gboolean told =
        options && g_hash_table_contains(options, HMB_SPELLING.fields[LEVEL_ITEM_ORDER].key);
    if (type.huge > 0 || type.small * 2 < count)
        return "the types are unlikely, so the items may be misread";
    if (MAX(x.off, y.off) * 2 > count)
        return "most items are off the screen, so they may be misread";
    if (count > 0 && !told && (x.small == count || y.small == count))
        return "x or y could as well be the type";
    return y.wide > 0 && x.wide + x.off == 0
               ? "x and y may be the other way round, unless the screen is upright"
               : NULL;
}

void hmb_doubt(const Document *document, GArray *faults)
{
    const Record *format = document_format(document);
    const Record *map = table_nth(document, &HMB_MAP, 0);
    const guint before = faults->len;
    doubt_bytes(format, faults);
    if (map->values[MAP_BACKGROUND])
        doubt_header(format, map, faults);
    if (faults->len == before && document->bytes)
        doubt_choice(document, faults);
    const char *doubt = find_item_doubt(document);
    if (doubt)
        fault_at(faults_add(faults), record_id(format), LEVEL_ITEM_ORDER, "%s" HMB_ADVICE, doubt);
}
