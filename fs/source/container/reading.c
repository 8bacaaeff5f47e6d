/* Reading what a placeholder stands for. */
#include <sys/mman.h>

#include "formats/model/schema.h"
#include "fs/source/container/private.h"

static void note_failure(Container *container, const WorkingEntry *entry, const GError *error)
{
    if (container->trouble)
        error = container->trouble;
    else if (error->code == EBADMSG)
        problems_note(container->unread, entry->item.path, error->message);
    errno = error->code;
}

/* A file that has no name, and goes when it is closed. */
static Fd open_nameless(const Container *container, guint64 size)
{
    if (size <= LARGEST_GAME_FILE)
        return memfd_create("entry", MFD_CLOEXEC);
    const char *place = container->options.read_only ? g_get_tmp_dir() : container->folder->path;
    return open(place, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
}

Fd reading_stand_in(Fd fd, const struct stat *status, guint64 most, gpointer data)
{
    Container *container = data;
    if (!container->folder || !working_placeholder(container->folder, status))
        return fd;
    container_refresh(container);
    WorkingEntry *entry = working_placeholder(container->folder, status);
    fd_close(fd);
    errno = EAGAIN;
    const guint64 length = entry ? MIN(entry->item.size, most) : 0;
    g_auto(Fd) copy = entry ? open_nameless(container, length) : -1;
    if (copy < 0)
        return -1;
    g_autoptr(GError) error = NULL;
    g_autofree char *digest = listing_copy(container->listing, entry->origin, length, copy, &error);
    if (!digest) {
        note_failure(container, entry, error);
        return -1;
    }
    if (length > entry->known) {
        g_free(entry->item.digest);
        entry->item.digest = g_steal_pointer(&digest);
        entry->known = length;
    }
    fchmod(copy, status->st_mode & 0777);
    futimens(copy, (struct timespec[]){status->st_atim, status->st_mtim});
    return g_steal_fd(&copy);
}

ContainerReading *container_reading_new(Container *container, const char *path, int fd)
{
    struct stat status;
    WorkingEntry *entry = container ? working_entry(container->folder, path) : NULL;
    if (entry)
        entry->read_at = ++container->reads;
    if (!container || fstat(fd, &status) != 0 || !working_placeholder(container->folder, &status))
        return NULL;
    ContainerReading *reading = g_new(ContainerReading, 1);
    *reading = (ContainerReading){container, fd, status.st_ino};
    container->readings = g_slist_prepend(container->readings, reading);
    return reading;
}

void container_reading_free(ContainerReading *reading)
{
    reading->container->readings = g_slist_remove(reading->container->readings, reading);
    g_clear_pointer(&reading->stream, item_stream_free);
    g_free(reading);
}

gboolean reading_is_open(const Container *container, const WorkingEntry *entry)
{
    for (const GSList *link = container->readings; link; link = link->next)
        if (((const ContainerReading *)link->data)->inode == entry->inode)
            return TRUE;
    return FALSE;
}

gboolean reading_fill(Container *container, WorkingEntry *entry, GError **error)
{
    if (entry->is_placeholder &&
        !working_folder_fill(container->folder, entry, container->listing, error))
        return FALSE;
    for (const GSList *link = container->readings; link; link = link->next) {
        ContainerReading *reading = link->data;
        reading->is_filled |= reading->inode == entry->inode && !entry->is_placeholder;
    }
    return TRUE;
}

/* What is packed can only be read forwards, so a program that goes back gets a copy. */
gssize container_read(ContainerReading *reading, char *into, gsize size, guint64 offset)
{
    Container *container = reading->container;
    container_refresh(container);
    WorkingEntry *entry = g_hash_table_lookup(container->folder->placeholders, &reading->inode);
    g_autoptr(GError) error = NULL;
    if (entry && reading->stream && offset < reading->stream->passed && offset < entry->item.size)
        reading_fill(container, entry, &error);
    if (reading->is_filled)
        return pread(reading->fd, into, size, (off_t)offset);
    errno = ESTALE;
    if (!entry)
        return -1;
    const gsize length = MIN(size, entry->item.size - MIN(entry->item.size, offset));
    if (!error && !reading->stream)
        reading->stream = listing_start(container->listing, entry->origin, &error);
    if (!error &&
        (length == 0 || reading->stream->read(reading->stream, offset, into, length, &error)))
        return (gssize)length;
    g_clear_pointer(&reading->stream, item_stream_free);
    note_failure(container, entry, error);
    return -1;
}
