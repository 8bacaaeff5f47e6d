#include "formats/ksy/eval/peek.h"

#include "formats/base/checksum.h"

const char *const PEEK_NAMES[] = {"u1",  "u2le", "u2be",  "u4le", "u4be",
                                  "has", "sum",  "blank", NULL};

static gboolean take_range(KsyRun *run, const KsyStream *stream, gint64 from, gint64 to,
                           Bytes *bytes)
{
    if (from < 0 || to < from || (guint64)to > stream->size)
        return run_fail(run,
                        "the bytes from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                        " are not in a stream of %zu",
                        from, to, stream->size);
    *bytes = (Bytes){stream->data + from, (gsize)(to - from)};
    return run_spend(run, bytes->length / 8);
}

static gboolean is_all_one_byte(Bytes bytes)
{
    return bytes.length < 2 || memcmp(bytes.data, bytes.data + 1, bytes.length - 1) == 0;
}

static gboolean has_at(const KsyStream *stream, gint64 offset, Bytes wanted)
{
    return offset >= 0 && (guint64)offset <= stream->size &&
           wanted.length <= stream->size - (gsize)offset &&
           bytes_equal(wanted, (Bytes){stream->data + offset, wanted.length});
}

gboolean stream_peek(KsyRun *run, const char *method, const KsyStream *stream,
                     const KsyValue *arguments, guint count, KsyValue *result)
{
    const gboolean placed = count > 0 && arguments[0].type == VALUE_INTEGER;
    const KsyValueType second = count == 2 ? arguments[1].type : VALUE_ABSENT;
    const gint64 from = placed ? CLAMP(arguments[0].integer, -1, G_MAXINT32) : 0;
    Bytes bytes = {"", 0};
    if (!stream->data)
        return run_fail(run, "\"%s\" cannot look at bytes that are being written", method);
    if (placed && g_str_equal(method, "has") && (second == VALUE_STRING || second == VALUE_BYTES)) {
        *result = value_of_boolean(has_at(stream, from, value_contents(&arguments[1])));
        return run_spend(run, arguments[1].length / 8);
    }
    if (placed && count == 1 && *method == 'u' && g_strv_contains(PEEK_NAMES, method)) {
        if (!take_range(run, stream, from, from + (method[1] - '0'), &bytes))
            return FALSE;
        *result = value_of_integer(
            bytes_get(bytes.data, bytes.length, method[2] == 'b' ? ENDIAN_BIG : ENDIAN_LITTLE));
        return TRUE;
    }
    const gboolean sums = g_str_equal(method, "sum");
    if (!placed || second != VALUE_INTEGER || (!sums && !g_str_equal(method, "blank")))
        return run_fail(run, "a stream has no \"%s\" with such arguments", method);
    if (!take_range(run, stream, from, arguments[1].integer, &bytes))
        return FALSE;
    *result = sums ? value_of_integer(checksum_byte_sum(bytes))
                   : value_of_boolean(is_all_one_byte(bytes));
    return TRUE;
}
