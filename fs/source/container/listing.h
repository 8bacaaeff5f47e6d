/* A container as it was at one moment. */
#pragma once

#include "fs/source/container/kinds/kind.h"

typedef struct {
    const ContainerKind *kind;
    Fd fd;
    struct stat status;
    gpointer reader;
    GHashTable *items;
    GHashTable *left_out; /* as items.h has it */
} Listing;

/* NULL if the file is no container. */
const ContainerKind *container_kind_of(int fd);

/* `revealed` is the set of the folders whose resources are to be listed too. */
Listing *listing_open(DirEntry file, GHashTable *revealed, GError **error);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

const ContainerItem *listing_item(const Listing *listing, const char *path);
/* Fails with ESTALE if it has no such file. */
ItemStream *listing_start(const Listing *listing, const char *path, GError **error);
/* As item_stream_copy. */
char *listing_copy(const Listing *listing, const char *path, guint64 length, int fd,
                   GError **error);
/* Whether it has a file there whose whole content has this digest. */
gboolean listing_holds(const Listing *listing, const char *path, const char *digest);
/* A digest of the names, sizes and stamps of all its items. */
char *listing_fingerprint(const Listing *listing);
