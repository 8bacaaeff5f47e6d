/* The xz container, by liblzma. The size of the dictionary leaves at most two presets to try. */
#include <lzma.h>
#include <stdlib.h>

#include "formats/base/pause.h"
#include "formats/layers/codecs/codecs.h"
#include "formats/layers/codecs/hints.h"
#include "formats/layers/codecs/sink.h"

enum {
    STEP = 16 << 10,
    PACK_STEP = 1 << 10,
    DECODER_MEMORY = 130 << 20,
    USUAL_PRESET = 6,
    /* The higher presets only have larger dictionaries, and take ten bytes for each that they
     * hold. A file that would fill more than this gets the usual one. */
    LARGEST_FOR_HIGH_PRESETS = 16 << 20,
    CHECK_AT = 7,
};

static const char *const CHECK_NAMES[] = {"crc64", "crc32", "sha256", "none", NULL};
static const lzma_check CHECKS[] = {LZMA_CHECK_CRC64, LZMA_CHECK_CRC32, LZMA_CHECK_SHA256,
                                    LZMA_CHECK_NONE};

typedef struct {
    guint32 preset;
    gboolean extreme;
    lzma_check check;
} Settings;

static gboolean xz_has_signature(Bytes head)
{
    return bytes_start_with(head, (Bytes){"\3757zXZ\0", 6});
}

static guint64 work_of(guint64 length, Settings settings)
{
    return length * (settings.preset <= 3 && !settings.extreme ? 16 : 64);
}

static gboolean pack(Bytes inner, Settings settings, Sink *sink)
{
    guint32 preset = settings.preset;
    if (inner.length > LARGEST_FOR_HIGH_PRESETS)
        preset = MIN(preset, USUAL_PRESET);
    if (settings.extreme)
        preset |= LZMA_PRESET_EXTREME;
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret status = lzma_easy_encoder(&stream, preset, settings.check);
    stream.next_in = (const guint8 *)inner.data;
    stream.avail_in = inner.length;
    gboolean taken = TRUE;
    while (status == LZMA_OK && taken) {
        guint8 buffer[PACK_STEP];
        stream.next_out = buffer;
        stream.avail_out = sizeof buffer;
        const guint64 before = stream.total_in;
        status = lzma_code(&stream, LZMA_FINISH);
        pause_after(PAUSE_WORK_OF_PACKING * (stream.total_in - before));
        taken = sink_take(sink, buffer, sizeof buffer - stream.avail_out);
    }
    sink->work += work_of(stream.total_in, settings);
    lzma_end(&stream);
    return taken && status == LZMA_STREAM_END;
}

static const char *reason_of(lzma_ret status)
{
    switch (status) {
    case LZMA_BUF_ERROR:
        return "bad xz data: it ends too soon";
    case LZMA_MEMLIMIT_ERROR:
        return "too large: the limit for xz's dictionary is 128 MiB";
    case LZMA_MEM_ERROR:
        return "no memory for xz";
    case LZMA_OPTIONS_ERROR:
    case LZMA_UNSUPPORTED_CHECK:
        return "the xz data has an unknown filter or checksum";
    default:
        return "bad xz data, or a wrong checksum";
    }
}

/* Unpacks the stream at `*at`, and moves that behind it. */
static Problem *read_stream(const LayerCall *call, Bytes outer, gsize *at, GString *inner)
{
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret status = lzma_stream_decoder(&stream, DECODER_MEMORY, LZMA_TELL_UNSUPPORTED_CHECK);
    stream.next_in = (const guint8 *)outer.data + *at;
    stream.avail_in = outer.length - *at;
    while (status == LZMA_OK && inner->len <= call->limit) {
        char buffer[STEP];
        pause_after(STEP);
        stream.next_out = (guint8 *)buffer;
        stream.avail_out = sizeof buffer;
        status = lzma_code(&stream, LZMA_FINISH);
        g_string_append_len(inner, buffer, (gssize)(sizeof buffer - stream.avail_out));
    }
    *at = outer.length - stream.avail_in;
    lzma_end(&stream);
    if (status != LZMA_STREAM_END && inner->len <= call->limit)
        return damage_at(*at, "%s", reason_of(status));
    return NULL;
}

static Problem *read_file(const LayerCall *call, Bytes outer, gsize *end, GString *inner)
{
    if (!xz_has_signature(outer))
        return damage_at(0, "this is no xz header");
    gsize next = 0;
    do {
        Problem *damage = read_stream(call, outer, &next, inner);
        if (damage || inner->len > call->limit)
            return damage;
        *end = next;
        /* Zeros may stand between streams that have been joined. */
        while (next < outer.length && outer.data[next] == 0)
            next++;
    } while (xz_has_signature(bytes_from(outer, next)));
    return trailer_keep(&XZ_LAYER, call, outer, *end);
}

/* That of the first block of a sound stream, or 0. */
static guint32 dictionary_size(Bytes packed, lzma_check check)
{
    const guint8 *header = (const guint8 *)packed.data + LZMA_STREAM_HEADER_SIZE;
    lzma_filter filters[LZMA_FILTERS_MAX + 1];
    lzma_block block = {
        .header_size = lzma_block_header_size_decode(*header),
        .check = check,
        .filters = filters,
    };
    if (*header == 0 || lzma_block_header_decode(&block, NULL, header) != LZMA_OK)
        return 0;
    guint32 size = 0;
    for (lzma_filter *filter = filters; filter->id != LZMA_VLI_UNKNOWN; filter++) {
        if (filter->id == LZMA_FILTER_LZMA2)
            size = ((const lzma_options_lzma *)filter->options)->dict_size;
        free(filter->options);
    }
    return size;
}

static gboolean settings_match(Bytes inner, Settings settings, Sink *sink)
{
    return sink_restart(sink, work_of(inner.length, settings)) && pack(inner, settings, sink) &&
           sink_has_matched(sink);
}

/* If none match, `settings` gets a preset with the stream's dictionary, where there is one. */
static gboolean find_settings(Bytes inner, Bytes packed, Settings *settings)
{
    static const guint32 PRESETS[] = {6, 9, 0, 1, 2, 3, 4, 5, 7, 8};
    const guint32 size = dictionary_size(packed, settings->check);
    Sink sink = {.wanted = packed};
    if (size == 0)
        return settings_match(inner, *settings, &sink);
    gboolean suggested = FALSE;
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(PRESETS); i++) {
        const Settings other = {
            .preset = PRESETS[i % G_N_ELEMENTS(PRESETS)],
            .extreme = i >= G_N_ELEMENTS(PRESETS),
            .check = settings->check,
        };
        lzma_options_lzma options;
        if (lzma_lzma_preset(&options, other.preset) || options.dict_size != size)
            continue;
        if (settings_match(inner, other, &sink)) {
            *settings = other;
            return TRUE;
        }
        if (!suggested)
            *settings = other;
        suggested = TRUE;
    }
    return FALSE;
}

static gboolean keep_settings(const LayerCall *call, Bytes inner, Bytes packed)
{
    Settings settings = {.preset = USUAL_PRESET, .check = (lzma_check)packed.data[CHECK_AT]};
    const gboolean found = find_settings(inner, packed, &settings);
    hint_set_number(call, "xz_preset", settings.preset, USUAL_PRESET);
    hint_set_flag(call, "xz_extreme", settings.extreme);
    for (gsize i = 1; i < G_N_ELEMENTS(CHECKS); i++)
        if (CHECKS[i] == settings.check)
            layer_set_hint(call, "xz_check", g_strdup(CHECK_NAMES[i]));
    return found;
}

static Unwrapped xz_unwrap(const LayerCall *call, Bytes outer)
{
    return unwrap_stream(call, outer, read_file, keep_settings);
}

static GBytes *xz_wrap(const LayerCall *call, Bytes inner, Fault *fault)
{
    if (!hints_check(&XZ_LAYER, call, fault))
        return NULL;
    Settings settings = {
        .preset = (guint32)hint_number(call, "xz_preset", USUAL_PRESET),
        .extreme = hint_is(call, "xz_extreme", "yes"),
        .check = CHECKS[0],
    };
    for (gsize i = 1; i < G_N_ELEMENTS(CHECKS); i++)
        if (hint_is(call, "xz_check", CHECK_NAMES[i]))
            settings.check = CHECKS[i];
    g_autoptr(GString) out = g_string_new(NULL);
    if (!pack(inner, settings, &(Sink){.out = out})) {
        fault_set(fault, NULL, NULL, "no memory for xz");
        return NULL;
    }
    trailer_append(&XZ_LAYER, call, out);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

static const Field XZ_FIELDS[] = {
    {"xz_preset", FIELD_INTEGER, FIELD_OPTIONAL, "how hard to compress; 6 if absent", .max = 9},
    {"xz_extreme", FIELD_FLAG, FIELD_OPTIONAL, "whether to use the preset's slower variant"},
    {"xz_check", FIELD_CHOICE, FIELD_OPTIONAL, "the kind of checksum; crc64 if absent",
     .choices = CHECK_NAMES},
    TRAILER_FIELDS("xz"),
};

const Layer XZ_LAYER = {
    .name = "xz",
    .fields = FIELDS(XZ_FIELDS),
    .has_signature = xz_has_signature,
    .unwrap = xz_unwrap,
    .wrap = xz_wrap,
    .compresses = TRUE,
};
