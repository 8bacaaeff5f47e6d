#include "tests/fuzz/contained.h"

#include "fs/os/digest.h"
#include "fs/source/container/listing.h"

#define FILE_NAME "container"
#define COPY_NAME "rewritten"
#define NEW_NAME "a new file"
#define OTHER_NAME "another name"
#define CONTENT "content"

enum {
    MOST_READ = 1 << 20
};

/* The files that can be read get their digests. NULL if it cannot be listed. */
static Listing *read_all(DirEntry file)
{
    g_autoptr(GHashTable) revealed = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(revealed, "");
    Listing *listing = listing_open(file, revealed, NULL);
    g_autoptr(GPtrArray) all = listing ? items_sorted(listing->items) : NULL;
    for (guint i = 0; all && i < all->len; i++) {
        ContainerItem *item = all->pdata[i];
        if (!S_ISDIR(item->mode) && item->size < MOST_READ)
            item->digest = listing_copy(listing, item->path, item->size, -1, NULL);
    }
    return listing;
}

static gboolean is_plain_file(const ContainerItem *item)
{
    return S_ISREG(item->mode) && item->digest && !strstr(item->path, RESOURCES_NAME);
}

/* The bits of `which` choose among the four changes. */
static GArray *choose_changes(const GPtrArray *all, guint which)
{
    g_autofree char *digest = hash_of((Bytes){CONTENT, strlen(CONTENT)});
    const ContainerItem fresh = {NEW_NAME, S_IFREG | 0644, strlen(CONTENT), .digest = digest};
    GArray *changes = changes_new();
    for (guint i = 0, nth = 0; i < all->len; i++) {
        const ContainerItem *item = all->pdata[i];
        if (!is_plain_file(item) || nth == 3 || !(which >> nth++ & 1))
            continue;
        ContainerItem after = nth == 1 ? fresh : *item;
        after.path = nth == 1 ? item->path : OTHER_NAME;
        changes_add(changes, item, nth == 2 ? NULL : &after, nth == 1 ? NEW_NAME : NULL);
    }
    if (changes->len == 0 || (which & 8))
        changes_add(changes, NULL, &fresh, NEW_NAME);
    changes_sort(changes);
    return changes;
}

static gboolean make_changes(const Listing *listing, DirEntry *file, const GArray *changes)
{
    if (listing->kind->change)
        return listing->kind->change(*file, &listing->status, changes, NULL);
    file->name = COPY_NAME;
    g_auto(Fd) copy = open(COPY_NAME, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return listing->kind->rewrite(listing->fd, copy, changes, NULL);
}

static void assert_holds(const Listing *listing, const ContainerItem *wanted)
{
    const ContainerItem *item = listing_item(listing, wanted->path);
    g_assert_nonnull(item);
    g_assert_cmpstr(item->digest, ==, wanted->digest);
}

static void put_file(const char *name, const void *data, gsize size)
{
    g_auto(Fd) fd = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    g_assert_true(fd_write_at(fd, data, size, 0) && ftruncate(fd, (off_t)size) == 0);
}

void try_container(const guint8 *data, gsize size)
{
    g_auto(DirEntry) file = {open(".", O_PATH | O_CLOEXEC), FILE_NAME};
    put_file(FILE_NAME, data, size);
    put_file(NEW_NAME, CONTENT, strlen(CONTENT));
    g_autoptr(Listing) before = read_all(file);
    if (!before || listing_item(before, NEW_NAME) || listing_item(before, OTHER_NAME))
        return;
    g_autoptr(GPtrArray) all = items_sorted(before->items);
    g_autofree char *digest = hash_of((Bytes){(const char *)data, size});
    g_autoptr(GArray) changes = choose_changes(all, (guint)g_ascii_xdigit_value(*digest));
    if (!make_changes(before, &file, changes))
        return;
    g_autoptr(Listing) after = read_all(file);
    g_assert_nonnull(after);
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        if (change->after)
            assert_holds(after, change->after);
        else if (listing_item(after, change->before->path)) /* it had hidden a folder */
            g_assert_true(S_ISDIR(listing_item(after, change->before->path)->mode));
        if (change->before)
            g_ptr_array_remove(all, (gpointer)listing_item(before, change->before->path));
    }
    for (guint i = 0; i < all->len; i++)
        if (is_plain_file(all->pdata[i]))
            assert_holds(after, all->pdata[i]);
}
