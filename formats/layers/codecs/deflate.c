/* A deflate stream (RFC 1951): bare, in zlib's frame (RFC 1950), and in gzip's (RFC 1952). The
 * frames are read and written here, since the library would not give a header back as it was. */
#include <zlib.h>

#include "formats/base/checksum.h"
#include "formats/layers/codecs/codecs.h"
#include "formats/layers/codecs/flate.h"
#include "formats/layers/codecs/hints.h"

/* The first two fields of each of the three layers. */
#define SETTINGS_FIELDS(name)                                                                      \
    {name "_level", FIELD_INTEGER, FIELD_OPTIONAL, "how hard to compress; 6 if absent", .max = 9}, \
    {                                                                                              \
        name "_memory_level", FIELD_INTEGER, FIELD_OPTIONAL, "zlib's memLevel; 8 if absent",       \
            .min = 1, .max = 9                                                                     \
    }

enum {
    LEVEL_FIELD,
    MEMORY_FIELD,
};

enum {
    ZLIB_HEADER_SIZE = 2,
    ZLIB_CHECK_SIZE = 4,
    ZLIB_HAS_DICTIONARY = 0x20,

    GZIP_FLAGS_AT = 3,
    GZIP_EFFORT_AT = 8,
    GZIP_FIXED_SIZE = 10,
    GZIP_CHECK_SIZE = 8,
    GZIP_HAS_CRC = 0x02,
    GZIP_HAS_EXTRA = 0x04,
    GZIP_HAS_NAME = 0x08,
    GZIP_HAS_COMMENT = 0x10,
    GZIP_RESERVED = 0xe0,
};

static const Bytes GZIP_SIGNATURE = {"\x1f\x8b\x08", 3};
static const Bytes GZIP_PLAIN_HEADER = {"\x1f\x8b\x08\0\0\0\0\0\0\0", GZIP_FIXED_SIZE};

/* Unpacks the stream at `*at`, and moves that behind it. */
static Problem *read_stream(const Layer *layer, const LayerCall *call, Bytes outer, gsize *at,
                            GString *inner)
{
    const Inflated inflated = flate_unpack(bytes_from(outer, *at), FLATE_BARE, call->limit, inner);
    *at += inflated.used;
    if (inflated.why && inner->len <= call->limit)
        return damage_at(*at, "bad %s data: %s", layer->name, inflated.why);
    return NULL;
}

/* Sets the hints, and returns whether they give `stream`. `settings` has the first guess. */
static gboolean keep_settings(const Layer *layer, const LayerCall *call, Bytes inner, Bytes stream,
                              FlateSettings *settings)
{
    const gboolean found = flate_find_settings(inner, stream, call->hasty, settings);
    hint_set_number(call, layer->fields[LEVEL_FIELD].key, settings->level, FLATE_USUAL_LEVEL);
    hint_set_number(call, layer->fields[MEMORY_FIELD].key, settings->memory, FLATE_USUAL_MEMORY);
    return found;
}

static FlateSettings hinted_settings(const Layer *layer, const LayerCall *call)
{
    FlateSettings settings = flate_usual_settings(FLATE_BARE);
    settings.level = (int)hint_number(call, layer->fields[LEVEL_FIELD].key, settings.level);
    settings.memory = (int)hint_number(call, layer->fields[MEMORY_FIELD].key, settings.memory);
    return settings;
}

static Problem *deflate_read(const LayerCall *call, Bytes outer, gsize *end, GString *inner)
{
    Problem *damage = read_stream(&DEFLATE_LAYER, call, outer, end, inner);
    if (damage || inner->len > call->limit)
        return damage;
    return trailer_keep(&DEFLATE_LAYER, call, outer, *end);
}

static gboolean deflate_keep_settings(const LayerCall *call, Bytes inner, Bytes packed)
{
    FlateSettings settings = flate_usual_settings(FLATE_BARE);
    return keep_settings(&DEFLATE_LAYER, call, inner, packed, &settings);
}

static Unwrapped deflate_unwrap(const LayerCall *call, Bytes outer)
{
    return unwrap_stream(call, outer, deflate_read, deflate_keep_settings);
}

static GBytes *deflate_wrap(const LayerCall *call, Bytes inner, Fault *fault)
{
    if (!hints_check(&DEFLATE_LAYER, call, fault))
        return NULL;
    GString *out = g_string_new(NULL);
    flate_pack(inner, hinted_settings(&DEFLATE_LAYER, call), &(Sink){.out = out});
    trailer_append(&DEFLATE_LAYER, call, out);
    return g_string_free_to_bytes(out);
}

static const Field DEFLATE_FIELDS[] = {SETTINGS_FIELDS("deflate"), TRAILER_FIELDS("deflate")};

const Layer DEFLATE_LAYER = {
    .name = "deflate",
    .fields = FIELDS(DEFLATE_FIELDS),
    .unwrap = deflate_unwrap,
    .wrap = deflate_wrap,
    .compresses = TRUE,
};

/* The header that the library writes at a level. */
static Bytes zlib_usual_header(int level)
{
    if (level < 2)
        return (Bytes){"\x78\x01", ZLIB_HEADER_SIZE};
    if (level < FLATE_USUAL_LEVEL)
        return (Bytes){"\x78\x5e", ZLIB_HEADER_SIZE};
    if (level == FLATE_USUAL_LEVEL)
        return (Bytes){"\x78\x9c", ZLIB_HEADER_SIZE};
    return (Bytes){"\x78\xda", ZLIB_HEADER_SIZE};
}

static gboolean zlib_has_signature(Bytes head)
{
    for (int level = 0; level < FLATE_N_LEVELS; level++)
        if (bytes_start_with(head, zlib_usual_header(level)))
            return TRUE;
    return FALSE;
}

/* What is wrong with the header that `bytes` start with, or NULL. */
static const char *zlib_check_header(Bytes bytes)
{
    if (bytes.length < ZLIB_HEADER_SIZE)
        return "the zlib header ends too soon";
    const guint32 header = bytes_get(bytes.data, ZLIB_HEADER_SIZE, ENDIAN_BIG);
    if ((header & 0x8f00) != Z_DEFLATED << 8 || header % 31 != 0)
        return "this is no zlib header";
    if (header & ZLIB_HAS_DICTIONARY)
        return "the zlib header asks for a preset dictionary";
    return NULL;
}

/* The library has no window of 8 bits, but with 9 it never looks back as far as 256 bytes. */
static int zlib_window(Bytes header)
{
    return MAX(9, 8 + ((guchar)header.data[0] >> 4));
}

static Problem *zlib_read(const LayerCall *call, Bytes outer, gsize *end, GString *inner)
{
    const char *why = zlib_check_header(outer);
    if (why)
        return damage_at(0, "%s", why);
    *end = ZLIB_HEADER_SIZE;
    Problem *damage = read_stream(&ZLIB_LAYER, call, outer, end, inner);
    if (damage || inner->len > call->limit)
        return damage;
    if (outer.length - *end < ZLIB_CHECK_SIZE)
        return damage_at(outer.length, "bad zlib data: it ends too soon");
    const guint32 stored = bytes_get(outer.data + *end, ZLIB_CHECK_SIZE, ENDIAN_BIG);
    const guint32 actual = checksum_adler32(bytes_of_string(inner));
    if (stored != actual)
        return damage_at(*end, "wrong checksum: zlib's Adler-32 is %08x, but the data gives %08x",
                         stored, actual);
    return trailer_keep(&ZLIB_LAYER, call, outer, *end + ZLIB_CHECK_SIZE);
}

static gboolean zlib_keep_settings(const LayerCall *call, Bytes inner, Bytes packed)
{
    static const int SUGGESTED_LEVELS[] = {1, 5, 6, 9};
    const Bytes header = {packed.data, ZLIB_HEADER_SIZE};
    FlateSettings settings = flate_usual_settings(FLATE_BARE);
    settings.level = SUGGESTED_LEVELS[(guchar)header.data[1] >> 6];
    settings.window = zlib_window(header);
    const gboolean found =
        keep_settings(&ZLIB_LAYER, call, inner, bytes_from(packed, header.length), &settings);
    if (!bytes_equal(header, zlib_usual_header(settings.level)))
        hint_set_bytes(call, "zlib_header", header);
    return found;
}

static Unwrapped zlib_unwrap(const LayerCall *call, Bytes outer)
{
    return unwrap_stream(call, outer, zlib_read, zlib_keep_settings);
}

static GBytes *zlib_wrap(const LayerCall *call, Bytes inner, Fault *fault)
{
    if (!hints_check(&ZLIB_LAYER, call, fault))
        return NULL;
    FlateSettings settings = hinted_settings(&ZLIB_LAYER, call);
    g_autoptr(GBytes) kept = hint_bytes(call, "zlib_header");
    Bytes header = bytes_of_gbytes(kept);
    if (header.length == 0)
        header = zlib_usual_header(settings.level);
    const char *why = zlib_check_header(header);
    if (why || header.length != ZLIB_HEADER_SIZE) {
        fault_set(fault, FORMAT_RECORD_NAME, "zlib_header", "%s",
                  why ? why : "a zlib header has two bytes");
        return NULL;
    }
    settings.window = zlib_window(header);
    GString *out = g_string_new_len(header.data, (gssize)header.length);
    flate_pack(inner, settings, &(Sink){.out = out});
    bytes_append(out, ZLIB_CHECK_SIZE, ENDIAN_BIG, checksum_adler32(inner));
    trailer_append(&ZLIB_LAYER, call, out);
    return g_string_free_to_bytes(out);
}

static const Field ZLIB_FIELDS[] = {
    SETTINGS_FIELDS("zlib"),
    {"zlib_header", FIELD_HEX, FIELD_OPTIONAL, "the first two bytes, if not those of the level"},
    TRAILER_FIELDS("zlib"),
};

const Layer ZLIB_LAYER = {
    .name = "zlib",
    .fields = FIELDS(ZLIB_FIELDS),
    .has_signature = zlib_has_signature,
    .unwrap = zlib_unwrap,
    .wrap = zlib_wrap,
    .compresses = TRUE,
};

static gboolean gzip_has_signature(Bytes head)
{
    return bytes_start_with(head, GZIP_SIGNATURE);
}

/* The offset behind the zero that ends the text at `at`. It is past the end if there is none. */
static gsize skip_text(Bytes bytes, gsize at)
{
    if (at > bytes.length)
        return at;
    return at + strnlen(bytes.data + at, bytes.length - at) + 1;
}

/* What is wrong with the header that `bytes` start with; or NULL, and its size. */
static const char *gzip_check_header(Bytes bytes, gsize *size)
{
    static const char SHORT[] = "the gzip header ends too soon";
    if (!gzip_has_signature(bytes))
        return "this is no gzip header";
    if (bytes.length < GZIP_FIXED_SIZE)
        return SHORT;
    const guchar flags = (guchar)bytes.data[GZIP_FLAGS_AT];
    if (flags & GZIP_RESERVED)
        return "the gzip header has unknown flags";
    gsize at = GZIP_FIXED_SIZE;
    if (flags & GZIP_HAS_EXTRA) {
        if (at + 2 > bytes.length)
            return SHORT;
        at += 2 + bytes_get(bytes.data + at, 2, ENDIAN_LITTLE);
    }
    if (flags & GZIP_HAS_NAME)
        at = skip_text(bytes, at);
    if (flags & GZIP_HAS_COMMENT)
        at = skip_text(bytes, at);
    *size = flags & GZIP_HAS_CRC ? at + 2 : at;
    if (*size > bytes.length)
        return SHORT;
    if ((flags & GZIP_HAS_CRC) && bytes_get(bytes.data + at, 2, ENDIAN_LITTLE) !=
                                      (checksum_crc32((Bytes){bytes.data, at}) & 0xffff))
        return "wrong checksum of the gzip header";
    return NULL;
}

/* A file has one member, or several if it was made by joining others. */
typedef struct {
    Bytes header;
    Bytes stream;
    gsize end;
} Member;

static Problem *gzip_read_member(const LayerCall *call, Bytes outer, gsize at, Member *member,
                                 GString *inner)
{
    member->header.data = outer.data + at;
    const char *why = gzip_check_header(bytes_from(outer, at), &member->header.length);
    if (why)
        return damage_at(at, "%s", why);
    const gsize start = at + member->header.length;
    const gsize before = inner->len;
    at = start;
    Problem *damage = read_stream(&GZIP_LAYER, call, outer, &at, inner);
    if (damage || inner->len > call->limit)
        return damage;
    if (outer.length - at < GZIP_CHECK_SIZE)
        return damage_at(outer.length, "bad gzip data: it ends too soon");
    member->stream = (Bytes){outer.data + start, at - start};
    member->end = at + GZIP_CHECK_SIZE;

    const Bytes content = bytes_from(bytes_of_string(inner), before);
    const guint32 stored = bytes_get(outer.data + at, 4, ENDIAN_LITTLE);
    const guint32 size = bytes_get(outer.data + at + 4, 4, ENDIAN_LITTLE);
    if (stored != checksum_crc32(content))
        return damage_at(at, "wrong checksum: gzip's CRC-32 is %08x, but the data gives %08x",
                         stored, checksum_crc32(content));
    if (size != content.length)
        return damage_at(at + 4, "wrong size: gzip's is %u, but the data has %zu bytes", size,
                         content.length);
    return NULL;
}

static Problem *gzip_read(const LayerCall *call, Bytes outer, Member *first, gsize *end,
                          GString *inner)
{
    do {
        Member member = {0};
        Problem *damage = gzip_read_member(call, outer, *end, &member, inner);
        if (damage || inner->len > call->limit)
            return damage;
        if (*end == 0)
            *first = member;
        *end = member.end;
    } while (gzip_has_signature(bytes_from(outer, *end)));
    return trailer_keep(&GZIP_LAYER, call, outer, *end);
}

static int gzip_suggested_level(Bytes header)
{
    switch (header.data[GZIP_EFFORT_AT]) {
    case 2:
        return Z_BEST_COMPRESSION;
    case 4:
        return Z_BEST_SPEED;
    default:
        return FLATE_USUAL_LEVEL;
    }
}

static Unwrapped gzip_unwrap(const LayerCall *call, Bytes outer)
{
    GString *inner = g_string_new(NULL);
    Member first = {.header = GZIP_PLAIN_HEADER};
    gsize end = 0;
    Unwrapped result = {.damage = gzip_read(call, outer, &first, &end, inner)};
    result.inner = g_string_free_to_bytes(inner);
    if (result.damage || g_bytes_get_size(result.inner) > call->limit || !call->hints)
        return result;

    if (!bytes_equal(first.header, GZIP_PLAIN_HEADER))
        hint_set_bytes(call, "gzip_header", first.header);
    FlateSettings settings = flate_usual_settings(FLATE_BARE);
    settings.level = gzip_suggested_level(first.header);
    const gboolean found =
        keep_settings(&GZIP_LAYER, call, bytes_of_gbytes(result.inner), first.stream, &settings);
    result.exact = found && first.end == end && first.header.length <= HINT_BYTES_LIMIT;
    return result;
}

static GBytes *gzip_wrap(const LayerCall *call, Bytes inner, Fault *fault)
{
    if (!hints_check(&GZIP_LAYER, call, fault))
        return NULL;
    g_autoptr(GBytes) kept = hint_bytes(call, "gzip_header");
    Bytes header = bytes_of_gbytes(kept);
    if (header.length == 0)
        header = GZIP_PLAIN_HEADER;
    gsize size = 0;
    const char *why = gzip_check_header(header, &size);
    if (why || size != header.length) {
        fault_set(fault, FORMAT_RECORD_NAME, "gzip_header", "%s",
                  why ? why : "there are bytes behind the gzip header");
        return NULL;
    }
    GString *out = g_string_new_len(header.data, (gssize)header.length);
    flate_pack(inner, hinted_settings(&GZIP_LAYER, call), &(Sink){.out = out});
    bytes_append(out, 4, ENDIAN_LITTLE, checksum_crc32(inner));
    bytes_append(out, 4, ENDIAN_LITTLE, (guint32)inner.length);
    trailer_append(&GZIP_LAYER, call, out);
    return g_string_free_to_bytes(out);
}

static const Field GZIP_FIELDS[] = {
    SETTINGS_FIELDS("gzip"),
    {"gzip_header", FIELD_HEX, FIELD_OPTIONAL, "the header, with its time, system and name"},
    TRAILER_FIELDS("gzip"),
};

const Layer GZIP_LAYER = {
    .name = "gzip",
    .fields = FIELDS(GZIP_FIELDS),
    .has_signature = gzip_has_signature,
    .unwrap = gzip_unwrap,
    .wrap = gzip_wrap,
    .compresses = TRUE,
};
