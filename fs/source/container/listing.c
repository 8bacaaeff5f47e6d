#include "fs/source/container/listing.h"

#include "fs/os/digest.h"
#include "fs/source/container/zip/directory.h"

/* The last file on a disk may be an archive, and any bytes in an archive may look like a disk. */
const ContainerKind *container_kind_of(int fd)
{
    if (!zip_starts_the_file(fd) && IMAGE_KIND.sniff(fd))
        return &IMAGE_KIND;
    return ZIP_KIND.sniff(fd) ? &ZIP_KIND : NULL;
}

static void reveal(gpointer folder, gpointer value, gpointer data)
{
    const Listing *listing = data;
    listing->kind->reveal(listing->reader, folder, listing->items, listing->left_out);
}

/* One that is being overwritten may not look like any kind. */
Listing *listing_open(DirEntry file, GHashTable *revealed, GError **error)
{
    g_autoptr(Listing) listing = g_new(Listing, 1);
    *listing = (Listing){.items = items_new(), .left_out = left_out_new()};
    listing->fd = file_open_start(file.dir, file.name, 0, &listing->status);
    if (listing->fd < 0)
        fail(error, errno == ENOENT ? ESTALE : errno, "cannot read: %s", g_strerror(errno));
    else if (!(listing->kind = container_kind_of(listing->fd)))
        fail(error, EBADMSG, "neither a zip archive nor a disk image");
    else
        listing->reader =
            listing->kind->open(listing->fd, listing->items, listing->left_out, error);
    if (listing->reader && listing->kind->reveal)
        g_hash_table_foreach(revealed, reveal, listing);
    return listing->reader ? g_steal_pointer(&listing) : NULL;
}

void listing_free(Listing *listing)
{
    if (listing->reader)
        listing->kind->close(listing->reader);
    g_hash_table_unref(listing->items);
    g_hash_table_unref(listing->left_out);
    fd_close(listing->fd);
    g_free(listing);
}

const ContainerItem *listing_item(const Listing *listing, const char *path)
{
    return path ? g_hash_table_lookup(listing->items, path) : NULL;
}

ItemStream *listing_start(const Listing *listing, const char *path, GError **error)
{
    const ContainerItem *item = listing_item(listing, path);
    if (item && !S_ISDIR(item->mode))
        return listing->kind->start(listing->reader, item, error);
    fail(error, ESTALE, "it is gone");
    return NULL;
}

char *listing_copy(const Listing *listing, const char *path, guint64 length, int fd, GError **error)
{
    g_autoptr(ItemStream) stream = listing_start(listing, path, error);
    if (stream && length > listing_item(listing, path)->size) {
        fail(error, ESTALE, "it has changed");
        return NULL;
    }
    return stream ? item_stream_copy(stream, length, fd, error) : NULL;
}

gboolean listing_holds(const Listing *listing, const char *path, const char *digest)
{
    const ContainerItem *item = listing_item(listing, path);
    g_autofree char *own = item ? listing_copy(listing, path, item->size, -1, NULL) : NULL;
    return own && g_strcmp0(own, digest) == 0;
}

char *listing_fingerprint(const Listing *listing)
{
    g_autoptr(GPtrArray) items = items_sorted(listing->items);
    Hash sum = hash_begin();
    for (guint i = 0; i < items->len; i++) {
        const ContainerItem *item = items->pdata[i];
        g_autofree char *line = g_strdup_printf("%" G_GUINT64_FORMAT " %s %s", item->size,
                                                item->stamp ? item->stamp : "", item->path);
        hash_add(&sum, (Bytes){line, strlen(line) + 1});
    }
    return hash_end(&sum);
}
