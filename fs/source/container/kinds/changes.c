#include "fs/source/container/kinds/changes.h"

#include <sys/mman.h>

#include "fs/os/digest.h"

enum {
    PART_SIZE = 256 << 10
};

static void change_clear(ContainerChange *change)
{
    item_free(change->before);
    item_free(change->after);
    g_free(change->content);
    g_clear_pointer(&change->traits, g_bytes_unref);
}

GArray *changes_new(void)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(ContainerChange));
    g_array_set_clear_func(changes, (GDestroyNotify)change_clear);
    return changes;
}

ContainerChange *changes_add(GArray *changes, const ContainerItem *before,
                             const ContainerItem *after, const char *content)
{
    const ContainerChange change = {item_copy(before), item_copy(after), g_strdup(content)};
    g_array_append_val(changes, change);
    return change_at(changes, changes->len - 1);
}

const char *change_path(const ContainerChange *change)
{
    return (change->after ? change->after : change->before)->path;
}

static gint compare_changes(gconstpointer a, gconstpointer b)
{
    const ContainerChange *first = a;
    const ContainerChange *second = b;
    if (!first->after != !second->after)
        return first->after ? 1 : -1;
    const int order = strcmp(change_path(first), change_path(second));
    return first->after ? order : -order;
}

void changes_sort(GArray *changes)
{
    g_array_sort(changes, compare_changes);
}

Fd content_open(const char *content)
{
    const Fd file = content ? open(content, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
    if (content && (file >= 0 || errno != ELOOP))
        return file;
    char target[PATH_MAX];
    const gssize length = content ? readlink(content, target, sizeof target) : 0;
    g_auto(Fd) fd = length < 0 ? -1 : memfd_create("content", MFD_CLOEXEC);
    return fd >= 0 && fd_write_at(fd, target, (gsize)length, 0) ? g_steal_fd(&fd) : -1;
}

char *content_hash_at(const char *content)
{
    g_auto(Fd) fd = content_open(content);
    g_autofree char *part = g_malloc(PART_SIZE);
    Hash sum = hash_begin();
    gssize count = -1;
    while (fd >= 0 && (count = read(fd, part, PART_SIZE)) > 0)
        hash_add(&sum, (Bytes){part, (gsize)count});
    return count == 0 ? hash_end(&sum) : NULL;
}
