/* Where a disk image has its HFS volumes: it is raw, has an Apple partition map, or is from
 * DiskCopy 4.2. */
#pragma once

#include "fs/os/io.h"

typedef struct {
    guint64 start;
    guint64 size;
    gboolean disk_copy;
} Site;

/* An array of Sites, which is empty if the file is no disk image. */
GArray *sites_find(int fd);
/* Gives an image from DiskCopy the checksum of its volume. */
gboolean site_renew_checksum(int fd, Site site, GError **error);
