#include "formats/layers/codecs/flate.h"

#include "formats/base/pause.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    FIRST_UNPACK_STEP = 16 << 10,
    LONGEST_UNPACK_STEP = 512 << 10,
    PACK_STEP = 1 << 10,
    /* Level 0 cuts its blocks to fit the room for output, and they usually have the full size. */
    STORE_STEP = 5 + 0xffff,
    SET_UP_WORK = 8 << 10,
    LONG_START = 128 << 10,
};

const int FLATE_LEVELS[FLATE_N_LEVELS] = {6, 9, 1, 5, 4, 3, 2, 7, 8, 0};

static int window_argument(FlateFraming framing, int window)
{
    return framing == FLATE_BARE ? -window : window;
}

Inflated flate_unpack(Bytes packed, FlateFraming framing, gsize limit, GString *out)
{
    z_stream stream = {.next_in = (const Bytef *)packed.data, .avail_in = (uInt)packed.length};
    int status = inflateInit2(&stream, window_argument(framing, FLATE_USUAL_WINDOW));
    while (status == Z_OK && out->len <= limit) {
        const uInt step =
            (uInt)CLAMP(MIN(out->len, limit - out->len), FIRST_UNPACK_STEP, LONGEST_UNPACK_STEP);
        g_string_set_size(out, out->len + step);
        stream.next_out = (Bytef *)out->str + out->len - step;
        stream.avail_out = step;
        status = inflate(&stream, Z_NO_FLUSH);
        g_string_truncate(out, out->len - stream.avail_out);
        pause_after(step);
    }
    Inflated inflated = {.used = packed.length - stream.avail_in};
    if (status != Z_STREAM_END)
        inflated.why = stream.msg ? stream.msg : "it ends too soon";
    inflateEnd(&stream);
    return inflated;
}

FlateSettings flate_usual_settings(FlateFraming framing)
{
    return (FlateSettings){framing, FLATE_USUAL_LEVEL, FLATE_USUAL_MEMORY, FLATE_USUAL_WINDOW};
}

guint64 flate_work(gsize length, int level)
{
    static const guint8 PER_BYTE[FLATE_N_LEVELS] = {1, 2, 2, 2, 3, 3, 4, 6, 12, 16};
    return SET_UP_WORK + (guint64)length * PER_BYTE[level];
}

gboolean flate_pack(Bytes content, FlateSettings settings, Sink *sink)
{
    z_stream stream = {.next_in = (const Bytef *)content.data, .avail_in = (uInt)content.length};
    int status = deflateInit2(&stream, settings.level, Z_DEFLATED,
                              window_argument(settings.framing, settings.window), settings.memory,
                              Z_DEFAULT_STRATEGY);
    const uInt step = settings.level == 0 ? STORE_STEP : PACK_STEP;
    g_autofree Bytef *buffer = g_malloc(step);
    gboolean taken = TRUE;
    while (status == Z_OK && taken) {
        stream.next_out = buffer;
        stream.avail_out = step;
        const uLong before = stream.total_in;
        status = deflate(&stream, Z_FINISH);
        pause_after(PAUSE_WORK_OF_PACKING * (stream.total_in - before));
        taken = sink_take(sink, buffer, step - stream.avail_out);
    }
    /* With valid settings, only memory can be lacking, and GLib ends the program for that too. */
    if (status != Z_OK && status != Z_STREAM_END)
        g_error("zlib: %s", zError(status));
    sink->work += flate_work(stream.total_in, settings.level);
    deflateEnd(&stream);
    return taken;
}

static gboolean settings_match(Bytes content, FlateSettings settings, Sink *sink)
{
    return sink_restart(sink, flate_work(content.length, settings.level)) &&
           (flate_pack(content, settings, sink) || sink->is_start) && sink_has_matched(sink);
}

gboolean flate_find_settings(Bytes content, Bytes packed, gboolean hasty, FlateSettings *settings)
{
    Sink sink = {.wanted = packed, .is_start = hasty && packed.length > LONG_START};
    if (sink.is_start)
        sink.wanted.length = LONG_START;
    if (settings_match(content, *settings, &sink))
        return TRUE;
    FlateSettings other = *settings;
    for (other.memory = FLATE_USUAL_MEMORY; other.memory <= MAX_MEM_LEVEL; other.memory++) {
        for (gsize i = 0; i < FLATE_N_LEVELS; i++) {
            other.level = FLATE_LEVELS[i];
            const gboolean tried =
                other.level == settings->level && other.memory == settings->memory;
            if (!tried && settings_match(content, other, &sink)) {
                *settings = other;
                return TRUE;
            }
        }
    }
    return FALSE;
}
