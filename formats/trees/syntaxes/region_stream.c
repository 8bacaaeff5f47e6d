/* The compression of one chunk.
 *
 * The layers' own search for a level would cost a thousand times over in a region. So only the
 * levels that a stream's header allows are tried, and the stream is kept if none of those gives it.
 */
#include "formats/layers/codecs/codecs.h"
#include "formats/layers/codecs/flate.h"
#include "formats/layers/codecs/hints.h"
#include "formats/trees/syntaxes/region.h"

enum {
    AS_GZIP = 1,
    AS_ZLIB,
    AS_IS,
};

enum {
    BEST_LEVEL = 9,
    /* Contrived content takes that level a second for each quarter of a MiB. */
    LARGEST_TRIED_AT_BEST = 8 << 10,
    GZIP_EFFORT_AT = 8,
    GZIP_HEADER_SIZE = 10, /* of one that has no flags */
};

static const Bytes GZIP_WITHOUT_FLAGS = {"\x1f\x8b\x08\0", 4};

typedef struct {
    guint8 code;
    int level;
    Bytes gzip_header; /* empty for one of zeros */
} StreamSettings;

typedef struct {
    int first;
    int last;
} LevelRange;

static const Layer *layer_of(guint8 code)
{
    return code == AS_GZIP ? &GZIP_LAYER : &ZLIB_LAYER;
}

gboolean region_can_unpack(guint8 code)
{
    return code >= AS_GZIP && code <= AS_IS;
}

Unwrapped region_unwrap(Bytes record, gsize limit)
{
    const guint8 code = (guint8)record.data[0];
    const Bytes stream = bytes_from(record, 1);
    if (code == AS_IS)
        return (Unwrapped){.inner = g_bytes_new(stream.data, stream.length)};
    return layer_of(code)->unwrap(&(LayerCall){.limit = limit}, stream);
}

static gboolean is_plain_gzip_header(Bytes header)
{
    return header.length == GZIP_HEADER_SIZE && bytes_start_with(header, GZIP_WITHOUT_FLAGS);
}

static GBytes *wrap(StreamSettings settings, Bytes content)
{
    g_autoptr(GBytes) stream = NULL;
    if (settings.code != AS_IS) {
        g_autoptr(GHashTable) hints = layer_hints_new();
        const LayerCall call = {.hints = hints};
        hint_set_number(&call, settings.code == AS_GZIP ? "gzip_level" : "zlib_level",
                        settings.level, FLATE_USUAL_LEVEL);
        if (is_plain_gzip_header(settings.gzip_header))
            hint_set_bytes(&call, "gzip_header", settings.gzip_header);
        g_auto(Fault) fault = {0};
        stream = layer_of(settings.code)->wrap(&call, content, &fault);
        g_assert(stream); /* only a wrong hint makes those layers fail */
        content = bytes_of_gbytes(stream);
    }
    GString *record =
        g_string_append_c(g_string_sized_new(1 + content.length), (char)settings.code);
    return g_string_free_to_bytes(
        g_string_append_len(record, content.data, (gssize)content.length));
}

/* `stream` has been unpacked, so it has its header. */
static LevelRange levels_of(guint8 code, Bytes stream)
{
    static const LevelRange BY_ZLIB_FLAGS[] = {{0, 1}, {2, 5}, {6, 6}, {9, 9}};
    if (code == AS_ZLIB)
        return BY_ZLIB_FLAGS[(guchar)stream.data[1] >> 6];
    switch (stream.data[GZIP_EFFORT_AT]) {
    case 2:
        return (LevelRange){BEST_LEVEL, BEST_LEVEL};
    case 4:
        return (LevelRange){0, 1};
    default:
        return (LevelRange){FLATE_USUAL_LEVEL, FLATE_USUAL_LEVEL};
    }
}

/* FALSE if there is none, and the level is then a guess. */
static gboolean find_level(StreamSettings *settings, Bytes record, Bytes content)
{
    const LevelRange levels = levels_of(settings->code, bytes_from(record, 1));
    settings->level = levels.last;
    if (levels.last == BEST_LEVEL && content.length > LARGEST_TRIED_AT_BEST)
        return FALSE;
    for (StreamSettings tried = *settings; tried.level >= levels.first; tried.level--) {
        g_autoptr(GBytes) again = wrap(tried, content);
        if (bytes_equal(bytes_of_gbytes(again), record)) {
            *settings = tried;
            return TRUE;
        }
    }
    return FALSE;
}

void region_note_stream(DataTree *tree, DataValue *data, Bytes record, Bytes content)
{
    StreamSettings settings = {.code = (guint8)record.data[0]};
    if (settings.code == AS_IS)
        return;
    const Bytes header = {record.data + 1, GZIP_HEADER_SIZE};
    if (settings.code == AS_GZIP && is_plain_gzip_header(header) &&
        !bytes_are_zero(header.data + GZIP_WITHOUT_FLAGS.length,
                        header.length - GZIP_WITHOUT_FLAGS.length)) {
        settings.gzip_header = header;
        data_add_note(tree, data, "gzip_header", header);
    }
    if (!find_level(&settings, record, content))
        data_add_note(tree, data, "stream", bytes_from(record, 1));
    if (settings.level != FLATE_USUAL_LEVEL)
        data_add_number_note(tree, data, "level", settings.level);
}

/* NULL unless `data` has a stream of this compression and this content. */
static GBytes *kept_record(const DataValue *data, guint8 code, Bytes content)
{
    Bytes stream;
    if (code == AS_IS || !data_find_note(data, "stream", &stream))
        return NULL;
    g_autoptr(GString) record = g_string_append_c(g_string_new(NULL), (char)code);
    append_bytes(record, stream);
    g_auto(Unwrapped) held = region_unwrap(bytes_of_string(record), content.length);
    if (held.damage || !bytes_equal(bytes_of_gbytes(held.inner), content))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&record));
}

GBytes *region_wrap(const DataValue *data, guint8 code, Bytes content)
{
    GBytes *kept = kept_record(data, code, content);
    if (kept)
        return kept;
    StreamSettings settings = {
        .code = code,
        .level = (int)nbt_number_note(data, "level", 0, BEST_LEVEL, FLATE_USUAL_LEVEL)};
    data_find_note(data, "gzip_header", &settings.gzip_header);
    return wrap(settings, content);
}
