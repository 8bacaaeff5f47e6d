#include "fs/fuse/events.h"

#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include "fs/store/worker.h"

enum {
    GATHERING_TIME = G_USEC_PER_SEC / 25, /* in which the kernel forgets the names that changed */
    WAIT_STEP = 1000,
    KERNEL_MINOR_BITS = 20,
    LONGEST_LISTING = 64 << 20,
};

struct Events {
    char *mountpoint;
    dev_t device;
    gboolean always;
    Worker *worker;
    pthread_mutex_t lock; /* for the rest; ThreadSanitizer cannot see into GLib's locks */
    GHashTable *paths;
    pid_t helper;
    gboolean ending;
};

Events *events_start(const char *mountpoint, dev_t device, gboolean always)
{
    Events *events = g_new(Events, 1);
    *events = (Events){g_strdup(mountpoint), device, always, worker_new("savefs-events"),
                       .paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    pthread_mutex_init(&events->lock, NULL);
    return events;
}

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

static gboolean is_watched(dev_t device)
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

/* The lock is held until the process is known, so that none of its requests is taken for real. */
static void spawn(Events *events, int input)
{
    g_autofree char *device = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)events->device);
    char *words[] = {"savefs", EVENTS_COMMAND, events->mountpoint, device, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    pthread_mutex_lock(&events->lock);
    if (!events->ending &&
        posix_spawn(&events->helper, "/proc/self/exe", &actions, NULL, words, environ) != 0)
        events->helper = 0;
    pthread_mutex_unlock(&events->lock);
    posix_spawn_file_actions_destroy(&actions);
}

/* Once no requests are served, it can only end with the mount. */
static gboolean is_over(Events *events)
{
    pthread_mutex_lock(&events->lock);
    if (events->helper && events->ending)
        kill(events->helper, SIGKILL);
    if (events->helper && (events->ending || waitpid(events->helper, NULL, WNOHANG) != 0))
        events->helper = 0;
    const gboolean over = events->helper == 0;
    pthread_mutex_unlock(&events->lock);
    return over;
}

static void raise_all(gpointer data)
{
    Events *events = data;
    g_usleep(GATHERING_TIME);
    g_autoptr(GString) list = g_string_new(NULL);
    pthread_mutex_lock(&events->lock);
    GHashTableIter paths;
    gpointer path = NULL;
    for (g_hash_table_iter_init(&paths, events->paths);
         g_hash_table_iter_next(&paths, &path, NULL);)
        g_string_append_c(g_string_append(list, path), '\0');
    g_hash_table_remove_all(events->paths);
    pthread_mutex_unlock(&events->lock);

    g_auto(Fd) input =
        events->always || is_watched(events->device) ? memfd_create("paths", MFD_CLOEXEC) : -1;
    g_autoptr(GBytes) bytes = g_bytes_new_static(list->str, list->len);
    if (input >= 0 && fd_write(input, bytes))
        spawn(events, input);
    while (!is_over(events))
        g_usleep(WAIT_STEP);
}

void events_raise(Events *events, const char *path)
{
    pthread_mutex_lock(&events->lock);
    if (g_hash_table_size(events->paths) == 0)
        worker_post(events->worker, raise_all, events);
    g_hash_table_add(events->paths, g_strdup(path));
    pthread_mutex_unlock(&events->lock);
}

gboolean events_own_process(Events *events, pid_t pid)
{
    if (!events || pid == 0)
        return FALSE;
    pthread_mutex_lock(&events->lock);
    const gboolean own = pid == events->helper;
    pthread_mutex_unlock(&events->lock);
    return own;
}

void events_free(Events *events)
{
    pthread_mutex_lock(&events->lock);
    events->ending = TRUE;
    pthread_mutex_unlock(&events->lock);
    worker_free(events->worker);
    g_hash_table_unref(events->paths);
    pthread_mutex_destroy(&events->lock);
    g_free(events->mountpoint);
    g_free(events);
}

/* The mount may be gone, or covered, so the file is touched only if it is on its device. */
static void raise_one(const char *path, dev_t device)
{
    g_auto(Fd) pinned = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (pinned < 0 || fstat(pinned, &status) != 0 || status.st_dev != device ||
        !S_ISREG(status.st_mode))
        return;
    g_autofree char *own = fd_path(pinned);
    utimensat(AT_FDCWD, own, (struct timespec[]){{0, UTIME_OMIT}, {0, UTIME_NOW}}, 0);
    fd_close(open(own, O_WRONLY | O_NONBLOCK | O_CLOEXEC));
}

int events_main(const char *mountpoint, const char *device)
{
    g_autoptr(GBytes) list = fd_read(STDIN_FILENO, 0, G_MAXSSIZE);
    gsize size = 0;
    const char *paths = list ? g_bytes_get_data(list, &size) : NULL;
    for (gsize at = 0; at < size; at += strnlen(paths + at, size - at) + 1) {
        g_autofree char *within = g_strndup(paths + at, strnlen(paths + at, size - at));
        g_autofree char *path = path_join(mountpoint, within);
        raise_one(path, g_ascii_strtoull(device, NULL, 10));
    }
    return list ? EXIT_SUCCESS : EXIT_FAILURE;
}
