/* The kernel keeps one size for all readers of a file. A reader that was told the old size and is
 * then given the new text would see it cut short. So a writer waits, briefly, for readers that have
 * only just opened the file through the cache; later ones get copies of their own. */
#include "fs/fuse/opening.h"

typedef struct {
    fuse_req_t request;
    guint64 id;
    struct fuse_file_info file;
} Opening;

void opening_describe(Handle *handle, struct fuse_file_info *file)
{
    const Caching caching = handle_caching(handle);
    file->fh = GPOINTER_TO_SIZE(handle);
    file->direct_io = caching == CACHE_NONE;
    file->keep_cache = caching == CACHE_KEPT;
#if FUSE_VERSION >= FUSE_MAKE_VERSION(3, 11)
    file->noflush = (file->flags & O_ACCMODE) == O_RDONLY;
#endif
}

/* Saves the first reader a round trip. This cannot block, as no one has the file open. */
static void fill_cache(const Server *server, Node *node)
{
    g_autoptr(GBytes) bytes = node ? node_first_content(node) : NULL;
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return;
    struct fuse_bufvec content = FUSE_BUFVEC_INIT(g_bytes_get_size(bytes));
    content.buf[0].mem = (void *)g_bytes_get_data(bytes, NULL);
    fuse_lowlevel_notify_store(server->session, node_id(node), 0, &content, FUSE_BUF_NO_SPLICE);
}

static void answer(Opening opening, Node *node)
{
    Handle *handle = NULL;
    const int code = handle_open(node, opening.file.flags, &handle);
    if (code != 0) {
        fuse_reply_err(opening.request, code);
        return;
    }
    opening_describe(handle, &opening.file);
    if (fuse_reply_open(opening.request, &opening.file) != 0)
        handle_close(handle);
}

void opening_begin(Server *server, fuse_req_t request, Node *node,
                   const struct fuse_file_info *file)
{
    const Opening opening = {request, node_id(node), *file};
    if ((file->flags & O_ACCMODE) == O_RDONLY) {
        fill_cache(server, node);
        answer(opening, node);
        fill_cache(server, node_next(node)); /* while the reader reads; grep and git go on to it */
    } else if (node_expect_writer(node) > 0) {
        g_queue_push_tail(&server->openings, g_memdup2(&opening, sizeof opening));
    } else {
        answer(opening, node);
    }
}

gint64 opening_resume(Server *server)
{
    gint64 due = G_MAXINT64;
    for (guint left = server->openings.length; left > 0; left--) {
        Opening *opening = g_queue_pop_head(&server->openings);
        Node *node = tree_node(server->tree, opening->id);
        const gint64 until = node_expect_writer(node);
        if (until > 0) {
            due = MIN(due, until);
            g_queue_push_tail(&server->openings, opening);
        } else {
            answer(*opening, node);
            g_free(opening);
        }
    }
    return due;
}

void opening_abandon(Server *server)
{
    for (Opening *opening = NULL; (opening = g_queue_pop_head(&server->openings)); g_free(opening))
        fuse_reply_err(opening->request, ENOTCONN);
}
