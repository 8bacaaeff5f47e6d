/* Any zip archive is listed and read. If its first file can be replaced and its second removed, and
 * a new one added, those must be the only changes. */
#include <sys/mman.h>

#include "formats/base/checksum.h"
#include "fs/source/container/kinds/kind.h"
#include "tests/fuzz/target.h"

#define NEW_NAME "a new file"

static gboolean append_part(Bytes part, gpointer content, GError **error)
{
    return g_string_append_len(content, part.data, (gssize)part.length)->len < 1 << 20;
}

/* The files that can be read get their digests. NULL if it cannot be listed. */
static GHashTable *read_all(int fd)
{
    g_autoptr(GHashTable) items = items_new();
    gpointer reader = ZIP_KIND.open(fd, items, NULL);
    if (!reader)
        return NULL;
    g_autoptr(GPtrArray) all = items_sorted(items);
    for (guint i = 0; i < all->len; i++) {
        ContainerItem *item = all->pdata[i];
        g_autoptr(GString) content = g_string_new(NULL);
        if (!S_ISDIR(item->mode) && ZIP_KIND.read(reader, item, append_part, content, NULL))
            item->digest = hash_of(bytes_of_string(content));
    }
    ZIP_KIND.close(reader);
    return g_steal_pointer(&items);
}

static int folder_with_new_file(void)
{
    static int folder = -1;
    if (folder < 0) {
        g_assert_true(g_file_set_contents(NEW_NAME, "content", -1, NULL));
        folder = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    return folder;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_auto(Fd) old = memfd_create("old", MFD_CLOEXEC);
    g_auto(Fd) new = memfd_create("new", MFD_CLOEXEC);
    g_assert_true(fd_write_at(old, data, size, 0));
    g_autoptr(GHashTable) before = ZIP_KIND.sniff(old) ? read_all(old) : NULL;
    if (!before || g_hash_table_contains(before, NEW_NAME))
        return 0;
    g_autoptr(GPtrArray) all = items_sorted(before);
    g_autofree char *digest = hash_of((Bytes){"content", strlen("content")});
    const ContainerItem fresh = {NEW_NAME, S_IFREG | 0644, .digest = digest};
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(ContainerItemChange));
    for (guint i = 0; i < all->len && changes->len < size % 3; i++) {
        const ContainerItem *item = all->pdata[i];
        if (S_ISREG(item->mode) && item->digest)
            g_array_append_val(changes,
                               ((ContainerItemChange){item, changes->len ? NULL : &fresh}));
    }
    if (changes->len == 0)
        g_array_append_val(changes, ((ContainerItemChange){NULL, &fresh}));
    if (!ZIP_KIND.rewrite(old, new, folder_with_new_file(), changes, NULL))
        return 0;
    g_autoptr(GHashTable) after = read_all(new);
    g_assert_true(after && items_agree(g_hash_table_lookup(after, NEW_NAME), &fresh));
    for (guint i = 0; i < all->len; i++) {
        const ContainerItem *item = all->pdata[i];
        gboolean has_changed = FALSE;
        for (guint c = 0; c < changes->len; c++)
            has_changed |= g_array_index(changes, ContainerItemChange, c).before == item;
        if (item->digest)
            g_assert_true(items_agree(g_hash_table_lookup(after, item->path), item) != has_changed);
    }
    return 0;
}
