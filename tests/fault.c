/* Linked into a copy of savefs with --wrap, to make one system call fail, or to end or stop the
 * process there; to slow down syncs; to put the clock forward; and to list the calls that decide
 * what outlasts a power cut.
 *
 * The test and the daemon share the file that SAVEFS_FAULTS names; tests/faults.py is its side. */
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CODE_KILL = 0,
    CODE_STOP = -1,
};

typedef struct {
    gint32 countdown; /* the call that takes this to 0 fails */
    gint32 code;      /* its errno, or one of the above */
    char failed[24];  /* gets its name */
    char only[24]; /* the name of the calls to count, or the end of their file's path; empty for all
                    */
    gint32 slowness; /* microseconds that each sync takes longer */
    gint32 stride;   /* seconds that pass before each request */
} Faults;

static Faults *faults;
static int shared; /* the list of calls is appended to this file */

__attribute__((constructor)) static void map_faults(void)
{
    const char *path = getenv("SAVEFS_FAULTS");
    shared = path ? open(path, O_RDWR | O_APPEND | O_CLOEXEC) : -1;
    faults = mmap(NULL, sizeof *faults, PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0);
    g_assert(faults != MAP_FAILED);
}

static void trace(const char *call, int fd, const char *name)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = g_file_read_link(link, NULL);
    dprintf(shared, "%s %s%s%s\n", call, path, *name ? "/" : "", name);
}

static gboolean is_of_chosen_file(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = *faults->only == '/' ? g_file_read_link(link, NULL) : NULL;
    return path && g_str_has_suffix(path, faults->only);
}

static gboolean count_call(const char *call, int fd, const char *name)
{
    const gboolean counts =
        !*faults->only || g_str_equal(faults->only, call) || is_of_chosen_file(fd);
    if (counts && faults->countdown > 0 && --faults->countdown == 0) {
        g_strlcpy(faults->failed, call, sizeof faults->failed);
        if (faults->code > 0) {
            errno = faults->code;
            return TRUE;
        }
        raise(faults->code == CODE_STOP ? SIGSTOP : SIGKILL);
    }
    if (name)
        trace(call, fd, name);
    return FALSE;
}

/* Directories are synced from several threads at once. */
static gboolean fails(const char *call, int fd, const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (g_str_equal(call, "fsync") && faults->slowness > 0)
        g_usleep((gulong)faults->slowness);
    pthread_mutex_lock(&lock);
    const gboolean failed = count_call(call, fd, name);
    pthread_mutex_unlock(&lock);
    return failed;
}

static gint64 skipped; /* microseconds by which the clock is ahead */

gint64 __real_clock_now(void);
gint64 __wrap_clock_now(void);
gint64 __wrap_clock_now(void)
{
    return __real_clock_now() + skipped;
}

int __real_fuse_session_receive_buf(void *session, void *buffer);
int __wrap_fuse_session_receive_buf(void *session, void *buffer);
int __wrap_fuse_session_receive_buf(void *session, void *buffer)
{
    const int size = __real_fuse_session_receive_buf(session, buffer);
    if (size > 0)
        skipped += (gint64)faults->stride * G_USEC_PER_SEC;
    return size;
}

#define WRAP(type, name, parameters, arguments, condition, fd, traced)                             \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return (condition) && fails(#name, fd, traced) ? -1 : __real_##name arguments;             \
    }

/* clang-format off */
WRAP(int, openat64, (int d, const char *n, int f, mode_t m), (d, n, f, m), f & O_CREAT, d, NULL)
WRAP(ssize_t, write, (int fd, const void *b, size_t n), (fd, b, n), TRUE, fd, NULL)
WRAP(ssize_t, pwrite64, (int fd, const void *b, size_t n, off_t o), (fd, b, n, o), TRUE, fd, "")
WRAP(int, fsync, (int fd), (fd), TRUE, fd, "")
WRAP(int, fchmod, (int fd, mode_t m), (fd, m), TRUE, fd, NULL)
WRAP(int, fsetxattr, (int fd, const char *n, const void *v, size_t s, int f), (fd, n, v, s, f), TRUE, fd, NULL)
WRAP(int, mkdirat, (int d, const char *n, mode_t m), (d, n, m), TRUE, d, NULL)
WRAP(int, unlinkat, (int d, const char *n, int f), (d, n, f), n[0] != '.' && !g_str_has_prefix(n, "writer-"), d, n)
WRAP(int, renameat, (int d, const char *n, int e, const char *o), (d, n, e, o), TRUE, e, o)
WRAP(int, renameat2, (int d, const char *n, int e, const char *o, unsigned f), (d, n, e, o, f), TRUE, e, o)
