#include "fs/fuse/waiting.h"

#include "fs/commands/command.h"
#include "fs/fuse/opening.h"

typedef struct Waiting Waiting;
struct Waiting {
    fuse_req_t request;
    void (*answer)(RequestServer *server, Waiting *waiting, const MessageReply *reply);
    Handle *handle;
    struct fuse_file_info file;
    struct stat status;
    CommandRun *run; /* NULL for a sync */
    guint64 ticket;
    sig_atomic_t interrupted; /* the program that waits has had a signal */
};

static const MessageRequest LIST_PROBLEMS = {
    .verb = VERB_CHECK, .path = "", .shown = "", .argument = ""};

static void add(RequestServer *server, Waiting waiting, const MessageRequest *command)
{
    Waiting *own = g_memdup2(&waiting, sizeof waiting);
    MessageRequest request = *command;
    request.stop = &own->interrupted;
    own->run = command_start(server->tree, &request);
    g_queue_push_tail(&server->waiting, own);
}

static void answer_command(RequestServer *server, Waiting *waiting, const MessageReply *reply)
{
    g_autoptr(GBytes) encoded = reply_encode(reply);
    handle_set_content(waiting->handle, encoded);
    notifier_reply_when_done(server->notifier, waiting->request);
}

void waiting_add_command(RequestServer *server, fuse_req_t request, Handle *handle, Bytes encoded)
{
    g_autoptr(GBytes) input = handle_take_input(handle);
    MessageRequest command;
    if (!input || !request_decode(encoded, &command)) {
        fuse_reply_err(request, input ? EINVAL : ENOTTY);
        return;
    }
    command.input = bytes_of_gbytes(input);
    add(server, (Waiting){.request = request, .answer = answer_command, .handle = handle},
        &command);
}

static void answer_open(RequestServer *server, Waiting *waiting, const MessageReply *reply)
{
    g_autoptr(GBytes) text = g_bytes_new(reply->out->str, reply->out->len);
    handle_set_content(waiting->handle, text);
    opening_describe(waiting->handle, &waiting->file);
    if (fuse_reply_open(waiting->request, &waiting->file) != 0)
        handle_close(waiting->handle);
}

void waiting_add_open(RequestServer *server, fuse_req_t request, Node *node,
                      struct fuse_file_info *file)
{
    Waiting waiting = {.request = request, .answer = answer_open, .file = *file};
    const int code = handle_open(node, file->flags, &waiting.handle);
    if (code != 0)
        fuse_reply_err(request, code);
    else
        add(server, waiting, &LIST_PROBLEMS);
}

static void answer_stat(RequestServer *server, Waiting *waiting, const MessageReply *reply)
{
    waiting->status.st_size = (off_t)reply->out->len;
    fuse_reply_attr(waiting->request, &waiting->status, 0);
}

void waiting_add_stat(RequestServer *server, fuse_req_t request, const struct stat *status)
{
    add(server, (Waiting){.request = request, .answer = answer_stat, .status = *status},
        &LIST_PROBLEMS);
}

/* ENOSYS would switch these requests off for the whole mount. */
static void answer_sync(RequestServer *server, fuse_req_t request, guint64 ticket, int code)
{
    if (code == 0)
        code = tree_await_storing(server->tree, ticket);
    if (code == EINPROGRESS)
        g_queue_push_tail(
            &server->waiting,
            g_memdup2(&(Waiting){.request = request, .ticket = ticket}, sizeof(Waiting)));
    else
        fuse_reply_err(request, code == ENOSYS ? EIO : code);
}

void waiting_add_sync(RequestServer *server, fuse_req_t request, const Node *node, int code)
{
    answer_sync(server, request, code == 0 ? node_hasten_storing(node) : 0, code);
}

void waiting_turn(RequestServer *server)
{
    Waiting *waiting = g_queue_pop_head(&server->waiting);
    if (!waiting)
        return;
    if (!waiting->run) {
        answer_sync(server, waiting->request, waiting->ticket, 0);
        g_free(waiting);
        return;
    }
    waiting->interrupted = fuse_req_interrupted(waiting->request);
    const MessageReply *reply = command_turn(waiting->run);
    if (!reply) {
        g_queue_push_tail(&server->waiting, waiting);
        return;
    }
    waiting->answer(server, waiting, reply);
    command_free(waiting->run);
    g_free(waiting);
}
