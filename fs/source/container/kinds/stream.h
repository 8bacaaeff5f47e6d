/* The content of one item, read from its container a part at a time. */
#pragma once

#include "fs/source/container/kinds/items.h"

typedef struct ItemStream ItemStream;
struct ItemStream {
    /* Reads exactly so much, within the item's size. Fails with EBADMSG if the item is damaged. */
    gboolean (*read)(ItemStream *stream, guint64 offset, char *into, gsize length, GError **error);
    void (*free)(ItemStream *stream);
    guint64 passed; /* it cannot read below this offset any more */
};

void item_stream_free(ItemStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ItemStream, item_stream_free)

/* Takes the bytes. */
ItemStream *item_stream_of(GBytes *bytes);
/* Reads the first `length` bytes, writes them to `fd` unless that is -1, and returns their SHA-256.
 */
char *item_stream_copy(ItemStream *stream, guint64 length, int fd, GError **error);
GBytes *item_stream_bytes(ItemStream *stream, gsize length, GError **error);
