#include "fs/source/container/rewrite.h"

#include "fs/os/exchange.h"

Rewrite *rewrite_new(const Container *container, GArray *changes)
{
    const Listing *listing = container->listing;
    Rewrite *job = g_new(Rewrite, 1);
    *job = (Rewrite){listing->kind,
                     fcntl(listing->fd, F_DUPFD_CLOEXEC, 0),
                     listing->status,
                     TEMPORARY_INIT,
                     g_array_ref(changes),
                     container->batches,
                     .done = g_async_queue_new()};
    if (container_may_save(container, &job->error))
        temporary_open(&job->new, container->file.dir, TEMPORARY_PREFIX, &job->error);
    return job;
}

void rewrite_free(Rewrite *job)
{
    if (job->thread)
        g_thread_join(job->thread);
    temporary_clear(&job->new);
    fd_close(job->old);
    g_array_unref(job->changes);
    g_async_queue_unref(job->done);
    g_clear_error(&job->error);
    g_free(job);
}

static gboolean has_written(const Rewrite *job)
{
    return lseek(job->new.fd, 0, SEEK_END) > 0;
}

gpointer rewrite_run(gpointer data)
{
    Rewrite *job = data;
    if (!job->error && job->kind->rewrite(job->old, job->new.fd, job->changes, &job->error) &&
        has_written(job))
        temporary_finish(&job->new, (FileAttributes){job->old}, &job->error);
    g_async_queue_push(job->done, job);
    return NULL;
}

/* Once the archive has the changes, a failure to sync its name cannot undo them. */
gboolean rewrite_put_in_place(const Container *container, Rewrite *job, GError **error)
{
    if (job->error) {
        g_propagate_error(error, g_steal_pointer(&job->error));
        return FALSE;
    }
    if (!has_written(job))
        return TRUE;
    fd_close(g_steal_fd(&job->old));
    if (!file_exchange(&job->new, container->file.name, (ExchangeExpected){.stamp = &job->stamp},
                       container->options.reaper, error))
        return FALSE;
    if (!dir_sync(container->file.dir))
        g_message("%s: written, but it may not outlast a power cut: %s", container->file.name,
                  g_strerror(errno));
    return TRUE;
}
