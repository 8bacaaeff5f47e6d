/* Getting changes into the container. A disk image and a small archive get them at once. A large
 * archive gets all that waits in its journal after a second of quiet, from another thread. */
#include "fs/os/clock.h"
#include "fs/source/container/rewrite.h"

enum {
    LARGEST_SMALL_ARCHIVE = 1 << 20,
    MOST_ADDED_AT_ONCE = 64 << 20,
    LONGEST_DELAY = 20 * G_USEC_PER_SEC,
    RETRY_DELAY = 20 * G_USEC_PER_SEC,
    LOOK_INTERVAL = G_USEC_PER_SEC / 100,
    MOMENT = G_USEC_PER_SEC / 1000,
};

static gboolean write_now(const Container *container, GArray *changes, GError **error)
{
    const Listing *listing = container->listing;
    if (listing->kind->change)
        return listing->kind->change(container->file, &listing->status, changes, error);
    g_autoptr(Rewrite) job = rewrite_new(container, changes);
    rewrite_run(job);
    return rewrite_put_in_place(container, job, error);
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
            journal_drop_copy(container->journal, entry->waiting);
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
    Rewrite *job = container->write_back = rewrite_new(container, changes);
    job->thread = g_thread_new("savefs-archive", rewrite_run, job);
}

/* The changes that came meanwhile are now changes of the new archive. */
static gboolean arrive(Container *container, Rewrite *job, GError **error)
{
    if (!rewrite_put_in_place(container, job, error))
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
    g_autoptr(Rewrite) job = g_steal_pointer(&container->write_back);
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

gboolean write_back_resume(Container *container, GError **error)
{
    if (!journal_exists(container->journal))
        return TRUE;
    gboolean fits = FALSE;
    g_autoptr(GPtrArray) batches =
        journal_read(container->journal, container->listing, &fits, error);
    if (!batches || !fits)
        return batches && give_way_all(container, batches, container->listing, error);
    for (guint i = 0; i < batches->len; i++)
        working_folder_apply(container->folder, batches->pdata[i]);
    g_autoptr(GArray) changes = working_folder_unstored(container->folder, container->listing);
    if (changes->len > 0)
        plan_store(container);
    return container->options.read_only ||
           journal_restart(container->journal, container->listing, changes, error);
}
