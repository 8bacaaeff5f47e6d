#include "fs/fuse/watchers.h"

#include <sys/sysmacros.h>

enum {
    KERNEL_MINOR_BITS = 20,
    LONGEST_LISTING = 64 << 20,
};

/* Only the text of each link is read: following one could lead into this mount. */
static gboolean process_watches(int process, const char *mark)
{
    g_auto(Fd) dir = dir_open(process, "fd", 0);
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        char target[32] = {0};
        if (readlinkat(dir, names->pdata[i], target, sizeof target - 1) < 0 ||
            !g_str_equal(target, "anon_inode:inotify"))
            continue;
        g_autofree char *path = path_join("fdinfo", names->pdata[i]);
        g_auto(Fd) fd = openat(process, path, O_RDONLY | O_CLOEXEC);
        g_autoptr(GBytes) watches = fd >= 0 ? fd_read(fd, 0, LONGEST_LISTING) : NULL;
        if (watches && g_bytes_get_size(watches) > 0 &&
            memmem(g_bytes_get_data(watches, NULL), g_bytes_get_size(watches), mark, strlen(mark)))
            return TRUE;
    }
    return FALSE;
}

gboolean device_is_watched(dev_t device)
{
    g_autofree char *mark =
        g_strdup_printf(" sdev:%x ", major(device) << KERNEL_MINOR_BITS | minor(device));
    g_auto(Fd) all = open("/proc", O_PATH | O_DIRECTORY | O_CLOEXEC);
    g_autoptr(GPtrArray) names = all >= 0 ? dir_list(all) : NULL;
    for (guint i = names ? names->len : 0; i-- > 0;) {
        g_auto(Fd) process = g_ascii_isdigit(*(const char *)names->pdata[i])
                                 ? dir_open(all, names->pdata[i], 0)
                                 : -1;
        if (process >= 0 && process_watches(process, mark))
            return TRUE;
    }
    return FALSE;
}
