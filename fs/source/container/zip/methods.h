/* The ways in which a zip archive packs an entry's data, a part at a time. */
#pragma once

#include "fs/source/container/kinds/stream.h"

enum {
    METHOD_STORED = 0,
    METHOD_DEFLATED = 8,
    METHOD_BZIP2 = 12,
};

gboolean zip_method_is_known(guint method);

/* Some bytes of a file that are to be packed or unpacked. */
typedef struct {
    guint method;
    int fd;
    guint64 offset;
    guint64 length;
    /* Of the bytes as they are unpacked: */
    guint64 size;
    guint32 crc;
} ZipFlow;

typedef gboolean (*ZipSinkFunc)(Bytes part, gpointer data, GError **error);

/* Sets the flow's size and CRC. */
gboolean zip_pack(ZipFlow *flow, ZipSinkFunc sink, gpointer data, GError **error);
/* A read that comes to the end, after all that lies before, fails unless the size and the CRC are
 * the flow's. */
ItemStream *zip_unpack(const ZipFlow *flow);
