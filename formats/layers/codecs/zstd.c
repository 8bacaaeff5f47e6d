/* Zstandard (RFC 8878), by libzstd. Nothing in a frame tells its level, so each is tried. */
#include <zstd.h>
#include <zstd_errors.h>

#include "formats/base/pause.h"
#include "formats/layers/codecs/codecs.h"
#include "formats/layers/codecs/hints.h"
#include "formats/layers/codecs/sink.h"

enum {
    STEP = 16 << 10,
    PACK_STEP = 128 << 10, /* one block */
    LARGEST_WINDOW_BITS = 27,
    USUAL_LEVEL = 3,
    HIGHEST_LEVEL = 19, /* those above take hundreds of megabytes */
    DESCRIPTOR_AT = 4,
    HAS_CHECKSUM = 0x04,
    HAS_SIZE = 0xe0,
};

typedef struct {
    int level;
    gboolean checksum;
    gboolean streamed; /* the compressor is not told the size, and the frame lacks it */
} Settings;

static gboolean zstd_has_signature(Bytes head)
{
    return bytes_start_with(head, (Bytes){"\x28\xb5\x2f\xfd", 4});
}

static gboolean starts_frame(Bytes bytes)
{
    if (bytes.length < 4)
        return FALSE;
    const guint32 magic = bytes_get(bytes.data, 4, ENDIAN_LITTLE);
    return magic == ZSTD_MAGICNUMBER || (magic & ~0xfU) == ZSTD_MAGIC_SKIPPABLE_START;
}

static guint64 work_of(gsize length, int level)
{
    if (level <= 4)
        return length;
    if (level <= 12)
        return (guint64)length * 6;
    return (guint64)length * (level <= 15 ? 24 : 64);
}

/* Gives the compressor all of `input`, or has it end the frame. */
static gboolean feed(ZSTD_CCtx *context, ZSTD_inBuffer input, ZSTD_EndDirective directive,
                     Sink *sink)
{
    char buffer[STEP];
    size_t left = 0;
    do {
        ZSTD_outBuffer output = {buffer, sizeof buffer, 0};
        left = ZSTD_compressStream2(context, &output, &input, directive);
        if (ZSTD_isError(left) || !sink_take(sink, buffer, output.pos))
            return FALSE;
    } while (directive == ZSTD_e_end ? left > 0 : input.pos < input.size);
    return TRUE;
}

static gboolean pack(Bytes inner, Settings settings, Sink *sink)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        return FALSE;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, settings.level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, settings.checksum);
    if (!settings.streamed)
        ZSTD_CCtx_setPledgedSrcSize(context, inner.length);
    gboolean taken = TRUE;
    gsize at = 0;
    do {
        const ZSTD_inBuffer input = {inner.data + at, MIN(PACK_STEP, inner.length - at), 0};
        at += input.size;
        pause_after(PAUSE_WORK_OF_PACKING * input.size);
        /* Only a writer that knows the size can say of its last block that it is the last. */
        const gboolean last = !settings.streamed && at == inner.length;
        taken = feed(context, input, last ? ZSTD_e_end : ZSTD_e_continue, sink);
    } while (taken && at < inner.length);
    if (taken && settings.streamed)
        taken = feed(context, (ZSTD_inBuffer){"", 0, 0}, ZSTD_e_end, sink);
    sink->work += work_of(at, settings.level);
    ZSTD_freeCCtx(context);
    return taken;
}

static Problem *damage_of(size_t status, gsize offset)
{
    switch (ZSTD_getErrorCode(status)) {
    case ZSTD_error_checksum_wrong:
        return damage_at(offset, "wrong checksum of the zstd data");
    case ZSTD_error_frameParameter_windowTooLarge:
        return damage_at(offset, "too large: the limit for zstd's window is 128 MiB");
    default:
        return damage_at(offset, "bad zstd data: %s", ZSTD_getErrorName(status));
    }
}

static Problem *read_frames(const LayerCall *call, ZSTD_DCtx *context, Bytes outer, gsize *end,
                            GString *inner)
{
    ZSTD_inBuffer input = {outer.data, outer.length, 0};
    while (inner->len <= call->limit) {
        pause_after(STEP);
        char buffer[STEP];
        ZSTD_outBuffer output = {buffer, sizeof buffer, 0};
        const size_t status = ZSTD_decompressStream(context, &output, &input);
        if (ZSTD_isError(status))
            return damage_of(status, input.pos);
        g_string_append_len(inner, buffer, (gssize)output.pos);
        *end = input.pos;
        if (status == 0 && !starts_frame(bytes_from(outer, *end)))
            break;
        if (input.pos == input.size && output.pos == 0)
            return damage_at(outer.length, "bad zstd data: it ends too soon");
    }
    return NULL;
}

static Problem *read_file(const LayerCall *call, Bytes outer, gsize *end, GString *inner)
{
    if (!zstd_has_signature(outer))
        return damage_at(0, "this is no zstd header");
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        return damage_at(0, "no memory for zstd");
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, LARGEST_WINDOW_BITS);
    Problem *damage = read_frames(call, context, outer, end, inner);
    ZSTD_freeDCtx(context);
    if (damage || inner->len > call->limit)
        return damage;
    return trailer_keep(&ZSTD_LAYER, call, outer, *end);
}

static gboolean keep_settings(const LayerCall *call, Bytes inner, Bytes packed)
{
    /* The library's own choice comes first, and then Freeciv's. */
    static const int LEVELS[] = {3, 12, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 19, 18, 17, 16, 15, 14, 13};
    const guchar descriptor = (guchar)packed.data[DESCRIPTOR_AT];
    Settings settings = {
        .checksum = (descriptor & HAS_CHECKSUM) != 0,
        .streamed = (descriptor & HAS_SIZE) == 0,
    };
    hint_set_flag(call, "zstd_checksum", settings.checksum);
    hint_set_flag(call, "zstd_streamed", settings.streamed);
    Sink sink = {.wanted = packed};
    for (gsize i = 0; i < G_N_ELEMENTS(LEVELS); i++) {
        settings.level = LEVELS[i];
        if (sink_restart(&sink, work_of(inner.length, settings.level)) &&
            pack(inner, settings, &sink) && sink_has_matched(&sink)) {
            hint_set_number(call, "zstd_level", settings.level, USUAL_LEVEL);
            return TRUE;
        }
    }
    return FALSE;
}

static Unwrapped zstd_unwrap(const LayerCall *call, Bytes outer)
{
    return unwrap_stream(call, outer, read_file, keep_settings);
}

static GBytes *zstd_wrap(const LayerCall *call, Bytes inner, Fault *fault)
{
    if (!hints_check(&ZSTD_LAYER, call, fault))
        return NULL;
    const Settings settings = {
        .level = (int)hint_number(call, "zstd_level", USUAL_LEVEL),
        .checksum = hint_is(call, "zstd_checksum", "yes"),
        .streamed = hint_is(call, "zstd_streamed", "yes"),
    };
    g_autoptr(GString) out = g_string_new(NULL);
    if (!pack(inner, settings, &(Sink){.out = out})) {
        fault_set(fault, NULL, NULL, "no memory for zstd");
        return NULL;
    }
    trailer_append(&ZSTD_LAYER, call, out);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

static const Field ZSTD_FIELDS[] = {
    {"zstd_level", FIELD_INTEGER, FIELD_OPTIONAL, "how hard to compress; 3 if absent", .min = 1,
     .max = HIGHEST_LEVEL},
    {"zstd_checksum", FIELD_FLAG, FIELD_OPTIONAL, "whether the frame ends with a checksum"},
    {"zstd_streamed", FIELD_FLAG, FIELD_OPTIONAL, "whether the frame lacks the unpacked size"},
    TRAILER_FIELDS("zstd"),
};

const Layer ZSTD_LAYER = {
    .name = "zstd",
    .fields = FIELDS(ZSTD_FIELDS),
    .has_signature = zstd_has_signature,
    .unwrap = zstd_unwrap,
    .wrap = zstd_wrap,
    .compresses = TRUE,
};
