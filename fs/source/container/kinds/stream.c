#include "fs/source/container/kinds/stream.h"

#include "fs/os/digest.h"

enum {
    PART_SIZE = 256 << 10
};

typedef struct {
    ItemStream stream;
    GBytes *bytes;
} MemoryStream;

void item_stream_free(ItemStream *stream)
{
    stream->free(stream);
}

static gboolean read_memory(ItemStream *stream, guint64 offset, char *into, gsize length,
                            GError **error)
{
    const Bytes bytes = bytes_of_gbytes(((const MemoryStream *)stream)->bytes);
    if (offset + length > bytes.length)
        return fail(error, EBADMSG, "it ends too soon");
    memcpy(into, bytes.data + offset, length);
    return TRUE;
}

static void free_memory(ItemStream *stream)
{
    g_bytes_unref(((MemoryStream *)stream)->bytes);
    g_free(stream);
}

ItemStream *item_stream_of(GBytes *bytes)
{
    MemoryStream *memory = g_new(MemoryStream, 1);
    *memory = (MemoryStream){{read_memory, free_memory}, bytes};
    return &memory->stream;
}

char *item_stream_copy(ItemStream *stream, guint64 length, int fd, GError **error)
{
    g_autofree char *part = g_malloc(MIN(length, PART_SIZE));
    Hash sum = hash_begin();
    for (guint64 done = 0; done < length; done += PART_SIZE) {
        const gsize count = MIN(length - done, PART_SIZE);
        if (!stream->read(stream, done, part, count, error) ||
            (fd >= 0 && !fd_write_at(fd, part, count, done) &&
             !fail_with_errno(error, "cannot make a temporary copy")))
            return NULL;
        hash_add(&sum, (Bytes){part, count});
    }
    return hash_end(&sum);
}

GBytes *item_stream_bytes(ItemStream *stream, gsize length, GError **error)
{
    g_autofree char *data = g_malloc(length + 1);
    return length == 0 || stream->read(stream, 0, data, length, error)
               ? g_bytes_new_take(g_steal_pointer(&data), length)
               : NULL;
}
