#include "fs/os/syncs.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

enum {
    MOST_GATHERED = 8
};

typedef struct {
    int fd;
    int code;
    pthread_t thread;
} Sync;

static _Thread_local Sync gathered[MOST_GATHERED];
static _Thread_local int count = -1; /* while none are being gathered */

/* Some filesystems cannot sync a directory, and have no need to. */
static void *run(void *data)
{
    Sync *sync = data;
    sync->code = fsync(sync->fd) == 0 || errno == EINVAL || errno == ENOSYS ? 0 : errno;
    close(sync->fd);
    return NULL;
}

void syncs_gather(void)
{
    count = 0;
}

gboolean syncs_take(int fd)
{
    Sync sync = {fd};
    if (count >= 0 && count < MOST_GATHERED)
        gathered[count++] = sync;
    else
        run(&sync);
    errno = sync.code;
    return sync.code == 0;
}

gboolean syncs_run(void)
{
    int started = 0;
    while (started + 1 < count &&
           pthread_create(&gathered[started].thread, NULL, run, &gathered[started]) == 0)
        started++;
    for (int i = started; i < count; i++)
        run(&gathered[i]);
    int code = 0;
    for (int i = 0; i < count; i++) {
        if (i < started)
            pthread_join(gathered[i].thread, NULL);
        code = code != 0 ? code : gathered[i].code;
    }
    count = -1;
    errno = code;
    return code == 0;
}
