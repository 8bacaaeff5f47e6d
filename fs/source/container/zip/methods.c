#include "fs/source/container/zip/methods.h"

#include <bzlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    PART_SIZE = 64 << 10,
    MEMORY_LEVEL = 8,
    BZIP2_LEVEL = 9,
};

typedef enum {
    STEP_MORE,
    STEP_DONE,
    STEP_FAILED,
} Step;

typedef struct {
    guint method;
    gboolean packs;
    z_stream zlib;
    bz_stream bzip2;
    ZipFlow flow; /* with the size and the CRC so far */
    guint64 taken;
    char *part;
    Bytes in;     /* what is left of that */
    GString *out; /* NULL until it has begun */
    Step last;
} Coder;

#define WRONG_SIZE "it does not have the size that the archive gives"

gboolean zip_method_is_known(guint method)
{
    return method == METHOD_STORED || method == METHOD_DEFLATED || method == METHOD_BZIP2;
}

static gboolean coder_begin(Coder *coder)
{
    if (coder->method == METHOD_BZIP2)
        return (coder->packs ? BZ2_bzCompressInit(&coder->bzip2, BZIP2_LEVEL, 0, 0)
                             : BZ2_bzDecompressInit(&coder->bzip2, 0, 0)) == BZ_OK;
    if (coder->method == METHOD_STORED)
        return TRUE;
    return (coder->packs ? deflateInit2(&coder->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS,
                                        MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
                         : inflateInit2(&coder->zlib, -MAX_WBITS)) == Z_OK;
}

static void coder_clear(Coder *coder)
{
    if (!coder->out)
        return;
    g_string_free(coder->out, TRUE);
    g_free(coder->part);
    if (coder->method == METHOD_BZIP2)
        (coder->packs ? BZ2_bzCompressEnd : BZ2_bzDecompressEnd)(&coder->bzip2);
    else if (coder->method == METHOD_DEFLATED)
        (coder->packs ? deflateEnd : inflateEnd)(&coder->zlib);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Coder, coder_clear)

static Step step_bzip2(Coder *coder, Bytes *in, gboolean is_last, GString *out)
{
    bz_stream *stream = &coder->bzip2;
    stream->next_in = (char *)in->data;
    stream->avail_in = (guint)in->length;
    stream->next_out = out->str;
    stream->avail_out = PART_SIZE;
    const int code = coder->packs ? BZ2_bzCompress(stream, is_last ? BZ_FINISH : BZ_RUN)
                                  : BZ2_bzDecompress(stream);
    *in = (Bytes){stream->next_in, stream->avail_in};
    out->len = PART_SIZE - stream->avail_out;
    if (code == BZ_STREAM_END)
        return STEP_DONE;
    return code < 0 ? STEP_FAILED : STEP_MORE;
}

static Step step_zlib(Coder *coder, Bytes *in, gboolean is_last, GString *out)
{
    z_stream *stream = &coder->zlib;
    stream->next_in = (const Bytef *)in->data;
    stream->avail_in = (uInt)in->length;
    stream->next_out = (Bytef *)out->str;
    stream->avail_out = PART_SIZE;
    const int code = coder->packs ? deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH)
                                  : inflate(stream, Z_NO_FLUSH);
    *in = (Bytes){(const char *)stream->next_in, stream->avail_in};
    out->len = PART_SIZE - stream->avail_out;
    if (code == Z_STREAM_END)
        return STEP_DONE;
    return code == Z_OK ? STEP_MORE : STEP_FAILED;
}

/* Takes some of `in`, and sets `out`, which has room for a part. */
static Step step(Coder *coder, Bytes *in, gboolean is_last, GString *out)
{
    if (coder->method != METHOD_STORED)
        return (coder->method == METHOD_BZIP2 ? step_bzip2 : step_zlib)(coder, in, is_last, out);
    memcpy(out->str, in->data, in->length);
    out->len = in->length;
    in->length = 0;
    return is_last ? STEP_DONE : STEP_MORE;
}

static void count_unpacked(ZipFlow *flow, Bytes part)
{
    flow->size += part.length;
    flow->crc = (guint32)crc32_z(flow->crc, (const Bytef *)part.data, part.length);
}

static Coder coder_of(const ZipFlow *flow, gboolean packs)
{
    /* Some programs give an empty file a method, and no data. */
    const guint method = !packs && flow->length == 0 ? METHOD_STORED : flow->method;
    return (Coder){method, packs, .flow = {method, flow->fd, flow->offset, flow->length}};
}

/* Sets `out` to the next part, which may be empty. */
static gboolean coder_pull(Coder *coder, GError **error)
{
    ZipFlow *flow = &coder->flow;
    if (!coder->out && !coder_begin(coder))
        return fail(error, ENOMEM, "%s", g_strerror(ENOMEM));
    if (!coder->out) {
        coder->out = g_string_sized_new(PART_SIZE);
        coder->part = g_malloc(MIN(flow->length, PART_SIZE) + 1);
    }
    if (coder->in.length == 0) {
        const gsize length = MIN(flow->length - coder->taken, PART_SIZE);
        if (!fd_read_at(flow->fd, coder->part, length, flow->offset + coder->taken))
            return fail_with_errno(error, "cannot read");
        coder->in = (Bytes){coder->part, length};
        coder->taken += length;
        count_unpacked(flow, coder->packs ? coder->in : (Bytes){"", 0});
    }
    const gsize before = coder->in.length;
    coder->last = step(coder, &coder->in, coder->taken == flow->length, coder->out);
    count_unpacked(flow, coder->packs ? (Bytes){"", 0} : bytes_of_string(coder->out));
    return (coder->last != STEP_FAILED &&
            (coder->last == STEP_DONE || coder->in.length < before || coder->out->len > 0)) ||
           fail(error, EBADMSG, "its data is damaged");
}

gboolean zip_pack(ZipFlow *flow, ZipSinkFunc sink, gpointer data, GError **error)
{
    g_auto(Coder) coder = coder_of(flow, TRUE);
    while (coder.last != STEP_DONE)
        if (!coder_pull(&coder, error) ||
            (coder.out->len > 0 && !sink(bytes_of_string(coder.out), data, error)))
            return FALSE;
    *flow = coder.flow;
    return TRUE;
}

typedef struct {
    ItemStream stream;
    ZipFlow expected;
    Coder coder;
} Unpacker;

static gboolean pull_within_size(Unpacker *unpacker, GError **error)
{
    Coder *coder = &unpacker->coder;
    if (coder->last == STEP_DONE)
        return fail(error, EBADMSG, WRONG_SIZE);
    return coder_pull(coder, error) &&
           (coder->flow.size <= unpacker->expected.size || fail(error, EBADMSG, WRONG_SIZE));
}

static gboolean check_end(Unpacker *unpacker, GError **error)
{
    while (unpacker->coder.last != STEP_DONE)
        if (!pull_within_size(unpacker, error))
            return FALSE;
    return unpacker->coder.flow.crc == unpacker->expected.crc ||
           fail(error, EBADMSG, "its CRC is wrong");
}

static gboolean read_unpacked(ItemStream *stream, guint64 offset, char *into, gsize length,
                              GError **error)
{
    Unpacker *unpacker = (Unpacker *)stream;
    const ZipFlow *expected = &unpacker->expected;
    const Coder *coder = &unpacker->coder;
    const guint64 held = coder->out ? coder->flow.size - coder->out->len : 0;
    if (coder->method == METHOD_STORED && expected->length == expected->size &&
        (offset < held || offset > coder->flow.size))
        return fd_read_at(expected->fd, into, length, expected->offset + offset) ||
               fail_with_errno(error, "cannot read");
    if (offset < held)
        return fail(error, EIO, "it cannot be read backwards");
    for (gsize done = 0; done < length;) {
        if (offset + done >= coder->flow.size && !pull_within_size(unpacker, error))
            return FALSE;
        const guint64 ahead = coder->flow.size - MIN(coder->flow.size, offset + done);
        const gsize count = MIN(ahead, length - done);
        if (coder->out)
            memcpy(into + done, coder->out->str + coder->out->len - ahead, count);
        done += count;
    }
    if (coder->method != METHOD_STORED || expected->length != expected->size)
        stream->passed = offset + length;
    return offset + length < expected->size || check_end(unpacker, error);
}

static void free_unpacker(ItemStream *stream)
{
    coder_clear(&((Unpacker *)stream)->coder);
    g_free(stream);
}

ItemStream *zip_unpack(const ZipFlow *flow)
{
    Unpacker *unpacker = g_new(Unpacker, 1);
    *unpacker = (Unpacker){{read_unpacked, free_unpacker}, *flow, coder_of(flow, FALSE)};
    return &unpacker->stream;
}
