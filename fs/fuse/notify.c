#include "fs/fuse/notify.h"

#include <sys/eventfd.h>

struct Notifier {
    struct fuse_session *session;
    GAsyncQueue *queue;
    GThread *thread;
    Fd ended;
    gboolean stopping;
};

/* A name to drop; else an ioctl to answer; else the end. */
typedef struct {
    guint64 directory;
    char *name;
    fuse_req_t request;
} Notice;

static gboolean deliver(const Notifier *notifier, const Notice *notice)
{
    if (notice->name) {
        fuse_lowlevel_notify_inval_entry(notifier->session, notice->directory, notice->name,
                                         strlen(notice->name));
        fuse_lowlevel_notify_inval_inode(notifier->session, notice->directory, 0, 0);
    } else if (notice->request) {
        fuse_reply_ioctl(notice->request, 0, NULL, 0);
    }
    return notice->name || notice->request;
}

static gpointer run(gpointer data)
{
    const Notifier *notifier = data;
    for (gboolean more = TRUE; more;) {
        Notice *notice = g_async_queue_pop(notifier->queue);
        more = deliver(notifier, notice);
        g_free(notice->name);
        g_free(notice);
    }
    eventfd_write(notifier->ended, 1);
    return NULL;
}

static void post(const Notifier *notifier, Notice notice)
{
    g_async_queue_push(notifier->queue, g_memdup2(&notice, sizeof notice));
}

Notifier *notifier_start(struct fuse_session *session)
{
    Notifier *notifier = g_new(Notifier, 1);
    *notifier = (Notifier){session, g_async_queue_new(), NULL, eventfd(0, EFD_CLOEXEC), FALSE};
    notifier->thread = g_thread_new("savefs-notify", run, notifier);
    return notifier;
}

static void attributes_changed(guint64 id, gpointer data)
{
    const Notifier *notifier = data;
    fuse_lowlevel_notify_inval_inode(notifier->session, id, -1, 0);
}

static void entry_changed(guint64 directory, const char *name, gpointer data)
{
    const Notifier *notifier = data;
    if (!notifier->stopping)
        post(notifier, (Notice){directory, g_strdup(name), NULL});
}

Observer notifier_observer(Notifier *notifier)
{
    return (Observer){attributes_changed, entry_changed, notifier};
}

void notifier_reply_when_done(Notifier *notifier, fuse_req_t request)
{
    if (notifier->stopping)
        fuse_reply_ioctl(request, 0, NULL, 0);
    else
        post(notifier, (Notice){.request = request});
}

int notifier_stop(Notifier *notifier)
{
    if (!notifier->stopping)
        post(notifier, (Notice){0});
    notifier->stopping = TRUE;
    return notifier->ended;
}

void notifier_free(Notifier *notifier)
{
    notifier_stop(notifier);
    g_thread_join(notifier->thread);
    g_async_queue_unref(notifier->queue);
    fd_close(notifier->ended);
    g_free(notifier);
}
