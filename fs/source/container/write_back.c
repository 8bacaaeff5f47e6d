/* Getting changes into the container. A disk image and a small archive get them at once. A large
 * archive gets all that waits in its journal after a second of quiet, from another thread. */
#include "fs/os/clock.h"
#include "fs/os/exchange.h"
#include "fs/source/container/private.h"

enum {
    LARGEST_SMALL_ARCHIVE = 1 << 20,
    MOST_ADDED_AT_ONCE = 64 << 20,
    LONGEST_DELAY = 20 * G_USEC_PER_SEC,
    RETRY_DELAY = 20 * G_USEC_PER_SEC,
    LOOK_INTERVAL = G_USEC_PER_SEC / 100,
    MOMENT = G_USEC_PER_SEC / 1000,
};

/* One writing of an archive. While it has a thread, that alone uses it. */
struct WriteBack {
    const ContainerKind *kind;
    Fd old;
    struct stat stamp;
    Temporary new;
    GArray *changes;
    guint64 batches;
    GError *error;
    GThread *thread;
    GAsyncQueue *done;
};

static WriteBack *write_back_new(const Container *container, GArray *changes)
{
    const Listing *listing = container->listing;
    WriteBack *job = g_new(WriteBack, 1);
    *job = (WriteBack){listing->kind,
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

static void write_back_free(WriteBack *job)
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
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WriteBack, write_back_free)

static gboolean has_written(const WriteBack *job)
{
    return lseek(job->new.fd, 0, SEEK_END) > 0;
}

static gpointer write_copy(gpointer data)
{
    WriteBack *job = data;
    if (!job->error && job->kind->rewrite(job->old, job->new.fd, job->changes, &job->error) &&
        has_written(job))
        temporary_finish(&job->new, (FileAttributes){job->old}, &job->error);
    g_async_queue_push(job->done, job);
    return NULL;
}

/* Once the archive has the changes, a failure to sync its name cannot undo them. */
static gboolean put_in_place(const Container *container, WriteBack *job, GError **error)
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

static gboolean write_now(const Container *container, GArray *changes, GError **error)
{
    const Listing *listing = container->listing;
    if (listing->kind->change)
        return listing->kind->change(container->file, &listing->status, changes, error);
    g_autoptr(WriteBack) job = write_back_new(container, changes);
    write_copy(job);
    return put_in_place(container, job, error);
}

static gboolean is_quick(const Container *container, const GArray *changes)
{
    guint64 added = 0;
    for (guint i = 0; i < changes->len; i++)
        added += change_at(changes, i)->content ? change_at(changes, i)->after->size : 0;
    return container_is_image(container) ||
           (!container->store_due && container->listing->status.st_size <= LARGEST_SMALL_ARCHIVE &&
            added <= MOST_ADDED_AT_ONCE);
}

static void plan_store(Container *container)
{
    const gint64 now = clock_now();
    if (!container->store_due)
        container->store_latest = now + LONGEST_DELAY;
    container->store_due = MIN(now + STEP_GAP, container->store_latest);
    container->batches++;
}

gboolean write_back_take(Container *container, GArray *changes, GError **error)
{
    const gboolean at_once = is_quick(container, changes);
    if (!(at_once ? write_now(container, changes, error)
                  : journal_add(container->journal, container->listing, changes, error)))
        return FALSE;
    for (guint i = 0; !at_once && i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        const WorkingEntry *entry =
            change->before ? working_entry(container->folder, change->before->path) : NULL;
        if (entry && (change->content || !change->after) &&
            !(container->write_back && entry->is_sent))
            journal_spare(container->journal, entry->waiting);
    }
    working_folder_apply(container->folder, changes);
    if (at_once) {
        working_folder_send(container->folder);
        working_folder_arrive(container->folder);
    } else {
        plan_store(container);
    }
    return TRUE;
}

static void start(Container *container)
{
    container_refresh(container);
    if (!container->store_due)
        return;
    g_autoptr(GArray) changes = working_folder_unstored(container->folder, container->listing);
    working_folder_send(container->folder);
    container->store_due = container->store_latest = clock_now() + LONGEST_DELAY;
    WriteBack *job = container->write_back = write_back_new(container, changes);
    job->thread = g_thread_new("savefs-archive", write_copy, job);
}

/* The changes that came meanwhile are now changes of the new archive. */
static gboolean arrive(Container *container, WriteBack *job, GError **error)
{
    if (!put_in_place(container, job, error))
        return FALSE;
    working_folder_arrive(container->folder);
    if (job->batches == container->batches)
        container->store_due = 0;
    follow_container(container, job->changes, &container->trouble);
    g_autoptr(GArray) rest = container->store_due && !container->trouble
                                 ? working_folder_unstored(container->folder, container->listing)
                                 : NULL;
    return (container->store_due && !rest) ||
           journal_restart(container->journal, container->listing, rest, error);
}

/* FALSE if the thread has not ended within `patience`. */
static gboolean conclude(Container *container, guint64 patience)
{
    if (!g_async_queue_timeout_pop(container->write_back->done, patience))
        return FALSE;
    g_autoptr(WriteBack) job = g_steal_pointer(&container->write_back);
    g_autoptr(GError) failure = NULL;
    const gboolean had_failed = container->failure != NULL;
    g_clear_error(&container->failure);
    container->tried = job->batches;
    if (arrive(container, job, &failure))
        return TRUE;
    if (!had_failed)
        g_message("%s: not written: %s", container->file.name, failure->message);
    journal_sync(container->journal, NULL);
    if (container->store_due)
        container->store_due = container->store_latest =
            clock_now() + (failure->code == EAGAIN ? STEP_GAP : RETRY_DELAY);
    fail(&container->failure, failure->code,
         "the archive could not be written (%s); the edits are kept beside it, and savefs will try "
         "again",
         failure->message);
    return TRUE;
}

gint64 write_back_tick(Container *container, gint64 now)
{
    if (container->options.read_only)
        return G_MAXINT64;
    if (container->write_back)
        conclude(container, 0);
    if (!container->write_back && container->store_due && container->store_due <= now)
        start(container);
    if (container->write_back)
        return now + LOOK_INTERVAL;
    return container->store_due ? container->store_due : G_MAXINT64;
}

gboolean container_has_stored(Container *container, guint64 ticket, GError **error)
{
    if (!container || container->options.read_only)
        return TRUE;
    if (container->store_due && container->tried < ticket && !container->write_back)
        start(container);
    if (container->write_back && container->tried < ticket)
        conclude(container, MOMENT);
    if (container->store_due && container->tried < ticket)
        return FALSE;
    if (container->failure)
        fail(error, container->failure->code, "%s", container->failure->message);
    else if (container->given_up >= ticket && ticket > container->tried)
        fail(error, EBUSY,
             "another program has changed the archive first; \"savefs check\" tells what did not "
             "reach it");
    return TRUE;
}

void write_back_finish(Container *container)
{
    while (!container_has_stored(container, container->batches, NULL))
        continue;
}

/* What some changes have made of a path. Each borrows from those. */
typedef struct {
    const ContainerChange *last;
    const ContainerChange *written; /* the one that gave it its content; or NULL */
} Outcome;

static GHashTable *find_outcomes(const GPtrArray *batches)
{
    GHashTable *outcomes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint b = 0; b < batches->len; b++) {
        const GArray *changes = batches->pdata[b];
        g_autofree Outcome *next = g_new0(Outcome, changes->len + 1);
        for (guint i = 0; i < changes->len; i++) {
            const ContainerChange *change = change_at(changes, i);
            const Outcome *earlier =
                change->before ? g_hash_table_lookup(outcomes, change->before->path) : NULL;
            next[i] = (Outcome){change, change->content || !earlier ? change : earlier->written};
            if (change->before)
                g_hash_table_replace(outcomes, change->before->path, g_new0(Outcome, 1));
        }
        for (guint i = 0; i < changes->len; i++)
            if (next[i].last->after)
                g_hash_table_replace(outcomes, next[i].last->after->path,
                                     g_memdup2(&next[i], sizeof *next));
    }
    return outcomes;
}

/* What the archive has anyway, as after a crash right behind its writing, is no loss. */
static gboolean give_way(Container *container, const GPtrArray *batches, const Listing *listing,
                         GError **error)
{
    g_autoptr(GHashTable) outcomes = find_outcomes(batches);
    GHashTableIter each;
    g_hash_table_iter_init(&each, outcomes);
    gpointer path = NULL;
    for (const Outcome *outcome = NULL;
         g_hash_table_iter_next(&each, &path, (gpointer *)&outcome);) {
        const ContainerItem *item = listing_item(listing, path);
        const char *content = outcome->written ? outcome->written->content : NULL;
        const gboolean has_it = content
                                    ? listing_holds(listing, path, outcome->written->after->digest)
                                    : !item == !outcome->last;
        if (!has_it && !problems_give_way(container, path, content, error))
            return FALSE;
    }
    return container->options.read_only ||
           journal_restart(container->journal, listing, NULL, error);
}

gboolean write_back_resume(Container *container, GError **error)
{
    if (!journal_exists(container->journal))
        return TRUE;
    gboolean fits = FALSE;
    g_autoptr(GPtrArray) batches =
        journal_read(container->journal, container->listing, &fits, error);
    if (!batches || !fits)
        return batches && give_way(container, batches, container->listing, error);
    for (guint i = 0; i < batches->len; i++)
        working_folder_apply(container->folder, batches->pdata[i]);
    g_autoptr(GArray) changes = working_folder_unstored(container->folder, container->listing);
    if (changes->len > 0)
        plan_store(container);
    return container->options.read_only ||
           journal_restart(container->journal, container->listing, changes, error);
}

/* The entries are left as the new listing's, for the caller to compare. */
gboolean write_back_give_up(Container *container, const Listing *listing, GError **error)
{
    g_clear_pointer(&container->write_back, write_back_free);
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(batches, working_folder_unstored(container->folder, container->listing));
    if (!container->options.read_only && !give_way(container, batches, listing, error))
        return FALSE;
    const GArray *changes = batches->pdata[0];
    for (guint i = 0; i < changes->len; i++)
        g_hash_table_remove(container->listing->items, change_path(change_at(changes, i)));
    working_folder_send(container->folder);
    working_folder_arrive(container->folder);
    g_clear_error(&container->failure);
    container->store_due = 0;
    container->given_up = container->batches;
    return TRUE;
}
