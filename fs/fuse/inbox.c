#include "fs/fuse/inbox.h"

#include <linux/fuse.h>
#include <stdlib.h>

#include "formats/base/pause.h"
#include "fs/fuse/spin.h"
#include "fs/os/clock.h"

enum {
    SHORT_WORK = 10000, /* microseconds; such work is never paused */
    LONGEST_PAUSE = 5000,
    OPCODE_NONE = 0,
    OPCODE_STATX = 52,
};

/* savefs has no statx of its own, and ENOSYS makes the kernel use getattr. A libfuse 3.18 that was
 * built without statx never answers that request, but it does give ENOSYS for an unknown one. */
static int receive(const Inbox *inbox, struct fuse_buf *buffer)
{
    const int size = fuse_session_receive_buf(inbox->server->session, buffer);
    struct fuse_in_header *header = buffer->mem;
    if (size > 0 && header->opcode == OPCODE_STATX)
        header->opcode = OPCODE_NONE;
    return size;
}

static gboolean only_reads(const struct fuse_in_header *header)
{
    switch (header->opcode) {
    case FUSE_OPEN:
        return (((const struct fuse_open_in *)(header + 1))->flags & (O_ACCMODE | O_TRUNC)) ==
               O_RDONLY;
    case FUSE_LOOKUP:
    case FUSE_GETATTR:
    case FUSE_ACCESS:
    case FUSE_GETXATTR:
    case FUSE_LISTXATTR:
    case FUSE_IOCTL: /* a record has none, but programs ask whether it is a terminal */
    case FUSE_LSEEK:
    case FUSE_POLL:
    case FUSE_READ:
    case FUSE_OPENDIR:
    case FUSE_RELEASEDIR:
    case FUSE_READDIR:
    case FUSE_READDIRPLUS:
    /* These write only for a node that has a writer. */
    case FUSE_FLUSH:
    case FUSE_RELEASE:
        return TRUE;
    default:
        return FALSE;
    }
}

static gboolean serve_in_pause(const Inbox *inbox, const void *request)
{
    const struct fuse_in_header *header = request;
    const Node *node = only_reads(header) ? tree_node(inbox->server->tree, header->nodeid) : NULL;
    if (!node || !node_is_readable_in_pause(node))
        return FALSE;
    fuse_session_process_buf(inbox->server->session,
                             &(struct fuse_buf){.size = header->len, .mem = (void *)request});
    return TRUE;
}

static void serve_put_off(Inbox *inbox)
{
    if (inbox->has_current && serve_in_pause(inbox, inbox->current.mem))
        inbox->has_current = FALSE;
    for (GList *link = inbox->put_off.head, *next = NULL; link; link = next) {
        next = link->next;
        if (!serve_in_pause(inbox, g_bytes_get_data(link->data, NULL)))
            continue;
        g_bytes_unref(link->data);
        g_queue_delete_link(&inbox->put_off, link);
    }
}

/* One `cat` is several requests in a row, so this waits for the next as the daemon would. */
static void serve_new(Inbox *inbox, gint64 end)
{
    Spin spin = spin_new();
    gboolean served = FALSE;
    for (gint64 now = clock_now(); now < end; now = clock_now()) {
        const int size = receive(inbox, &inbox->spare);
        if (size <= 0 && (size != -EAGAIN || !served || !spin_goes_on(&spin, now)))
            return;
        if (size <= 0)
            continue;
        spin_note_request(&spin);
        served = serve_in_pause(inbox, inbox->spare.mem);
        if (!served)
            g_queue_push_tail(&inbox->put_off, g_bytes_new(inbox->spare.mem, (gsize)size));
    }
}

static void pause_work(gpointer data)
{
    Inbox *inbox = data;
    Tree *tree = inbox->server->tree;
    const gint64 now = clock_now();
    if (now < tree_turn_start(tree) + SHORT_WORK || !inbox->server->initialised)
        return;
    tree_begin_pause(tree);
    serve_put_off(inbox);
    serve_new(inbox, now + LONGEST_PAUSE);
    tree_end_pause(tree);
}

void inbox_begin(Inbox *inbox, RequestServer *server)
{
    *inbox = (Inbox){.server = server};
    pause_set(pause_work, inbox);
}

void inbox_clear(Inbox *inbox)
{
    pause_set(NULL, NULL);
    g_queue_clear_full(&inbox->put_off, (GDestroyNotify)g_bytes_unref);
    free(inbox->current.mem);
    free(inbox->spare.mem);
}

int inbox_take(Inbox *inbox)
{
    g_autoptr(GBytes) earlier = g_queue_pop_head(&inbox->put_off);
    int size = 0;
    if (earlier) {
        /* That has room for any request, since it has had the first. */
        const Bytes request = bytes_of_gbytes(earlier);
        memcpy(inbox->current.mem, request.data, request.length);
        inbox->current.size = request.length;
        size = (int)request.length;
    } else {
        size = receive(inbox, &inbox->current);
    }
    inbox->has_current = size > 0;
    return size;
}

void inbox_serve(Inbox *inbox)
{
    if (!inbox->has_current)
        return;
    inbox->has_current = FALSE;
    fuse_session_process_buf(inbox->server->session, &inbox->current);
}
