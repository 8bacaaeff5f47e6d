/* Linked into a copy of savefs with --wrap, to make one system call fail, or end the process there.
 *
 * The test and the daemon share the file that SAVEFS_FAULTS names. */
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    gint32 countdown; /* the call that takes this to 0 fails */
    gint32 code;      /* its errno; 0 to be killed */
    char failed[24];  /* gets its name */
} Faults;

static Faults *faults;

__attribute__((constructor)) static void map_faults(void)
{
    const char *path = getenv("SAVEFS_FAULTS");
    const int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    faults = mmap(NULL, sizeof *faults, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    g_assert(faults != MAP_FAILED);
}

static gboolean fails(const char *call)
{
    if (faults->countdown == 0 || --faults->countdown > 0)
        return FALSE;
    g_strlcpy(faults->failed, call, sizeof faults->failed);
    if (faults->code == 0)
        raise(SIGKILL);
    errno = faults->code;
    return TRUE;
}

#define WRAP(type, name, parameters, arguments, condition)                                         \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return (condition) && fails(#name) ? -1 : __real_##name arguments;                         \
    }

/* clang-format off */
WRAP(int, openat64, (int d, const char *n, int f, mode_t m), (d, n, f, m), f & O_CREAT)
WRAP(ssize_t, write, (int fd, const void *b, size_t n), (fd, b, n), TRUE)
WRAP(int, fsync, (int fd), (fd), TRUE)
WRAP(int, fchmod, (int fd, mode_t m), (fd, m), TRUE)
WRAP(int, fsetxattr, (int fd, const char *n, const void *v, size_t s, int f), (fd, n, v, s, f), TRUE)
WRAP(int, mkdirat, (int d, const char *n, mode_t m), (d, n, m), TRUE)
WRAP(int, renameat, (int d, const char *n, int e, const char *o), (d, n, e, o), TRUE)
WRAP(int, renameat2, (int d, const char *n, int e, const char *o, unsigned f), (d, n, e, o, f), TRUE)
