#include "formats/layers/codecs/sink.h"

enum {
    SEARCH_WORK = 300 << 20, /* a few seconds; enough for the largest file at zlib's usual level */
};

gboolean sink_restart(Sink *sink, guint64 work)
{
    sink->matched = 0;
    return sink->work + work <= SEARCH_WORK;
}

gboolean sink_take(Sink *sink, const void *data, gsize length)
{
    if (sink->out) {
        g_string_append_len(sink->out, data, (gssize)length);
        return TRUE;
    }
    if (sink->is_start)
        length = MIN(length, sink->wanted.length - sink->matched);
    if (length > sink->wanted.length - sink->matched ||
        memcmp(sink->wanted.data + sink->matched, data, length) != 0)
        return FALSE;
    sink->matched += length;
    return !(sink->is_start && sink_has_matched(sink));
}

gboolean sink_has_matched(const Sink *sink)
{
    return sink->matched == sink->wanted.length;
}
