/* A record that is open for writing.
 *
 * The writer edits its own copy of the text, which nothing else changes: a flush may come in the
 * middle of a stream, and the writes after it still use the old offsets. Shells ignore what close
 * returns, so each write that ends a line has the text judged so far. */
#include "fs/tree/game.h"
#include "fs/tree/handle.h"

/* Beyond this, a write has only its own lines judged at first, so that the cost stays linear. */
enum {
    JUDGED_WHOLE = 16 << 10
};

void writer_bind(Handle *handle)
{
    const Node *node = handle->node;
    if (!handle->copy) {
        g_autoptr(GBytes) content = text_content(node);
        handle->copy = array_of_bytes(content);
        handle->dirty = FALSE;
    }
    handle->game_id = node->game->node->id;
    handle->id = node_record_id(node);
    handle->saved = 0;
    record_unref(handle->base);
    handle->base = record_ref(document_find(node->game->document, handle->id));
    handle->recreated = game_absence(node->game, handle->id) == ABSENCE_REMOVED;
}

int writer_open(Handle *handle)
{
    Node *node = handle->node;
    const gboolean truncates = (handle->flags & O_TRUNC) != 0;
    /* A text that replaces the record was made from what the mount showed, not from what a fresh
     * look at the file may find. */
    g_autoptr(Record) shown = record_ref(document_find(node->game->document, node_record_id(node)));
    int code = game_may_change(node->game, node_record_id(node));
    if (code == 0)
        code = node->game ? node_access(node, W_OK) : ESTALE;
    if (code != 0)
        return code;
    writer_bind(handle);
    handle->caching = CACHE_NONE;
    handle->fresh = !truncates && (handle->flags & O_APPEND) && !game_draft(node->game, handle->id);
    if (truncates) {
        record_unref(handle->base);
        handle->base = g_steal_pointer(&shown);
        return writer_truncate(handle, 0);
    }
    return 0;
}

const Handle *node_pending_writer(const Node *node)
{
    for (const GSList *link = node->handles; link; link = link->next) {
        const Handle *handle = link->data;
        if (handle->id.kind && handle->dirty)
            return handle;
    }
    return NULL;
}

static Game *writer_game(const Handle *handle)
{
    const Node *dir = tree_node(handle->node->tree, handle->game_id);
    return dir && node_has_name(dir) ? dir->game : NULL;
}

/* The node that has the record's name now. It is another one if this was renamed over, or removed
 * and made again; the edit is still meant for the record. */
static Node *writer_target(const Handle *handle)
{
    const Game *game = writer_game(handle);
    return game ? game_node(game, handle->id) : NULL;
}

static Edit *writer_edit(const Handle *handle, gsize from, gsize to)
{
    g_autoptr(GBytes) text = g_bytes_new(to > from ? handle->copy->data + from : NULL, to - from);
    Edit *edit = edit_new(handle->id, text, handle->base);
    edit->recreated = handle->recreated;
    for (gsize at = from; at < handle->saved && !text_is_utf16(text_of_bytes(text)); at++)
        edit->saved_lines += handle->copy->data[at] == '\n';
    return edit;
}

static int writer_fail(Handle *handle, int code)
{
    handle->failure = code;
    handle->dirty = FALSE;
    node_announce(handle->node);
    return code;
}

static int refuse_size(Handle *handle)
{
    Game *game = writer_game(handle);
    if (game)
        game_note_message(game, handle->id, "too large: the limit for a record is 1 MiB");
    return writer_fail(handle, EFBIG);
}

/* What is appended must start a line, and be in the same encoding as the rest. */
static void prepare_to_append(Handle *handle)
{
    GByteArray *copy = handle->copy;
    if (text_is_utf16(text_of_array(copy)) && handle->base) {
        g_autoptr(GString) standard = text_print(handle->base);
        array_resize(copy, 0);
        array_write(copy, 0, text_of_string(standard));
    }
    if (copy->len > 0 && copy->data[copy->len - 1] != '\n' && copy->data[copy->len - 1] != '\r')
        array_write(copy, copy->len, (Text){"\n", 1});
}

static gboolean lines_are_good(const Handle *handle, Game *game, gsize from, gsize to)
{
    g_autoptr(Edit) edit = writer_edit(handle, from, to);
    edit->state = TEXT_UNFINISHED;
    return game_would_accept(game, edit);
}

static int judge_lines(Handle *handle, gsize end)
{
    Node *target = writer_target(handle);
    const gsize from = handle->checked < end && end > JUDGED_WHOLE ? handle->checked : 0;
    for (handle->checked = end; handle->checked > 0; handle->checked--)
        if (handle->copy->data[handle->checked - 1] == '\n')
            break;
    if (!target || (from > 0 && lines_are_good(handle, target->game, from, end)))
        return 0;
    g_autoptr(Edit) edit = writer_edit(handle, 0, end);
    edit->state = TEXT_UNFINISHED;
    if (game_would_accept(target->game, edit))
        return 0;
    game_refuse(target, edit);
    text_changed(target);
    return writer_fail(handle, EBADMSG);
}

int writer_write(Handle *handle, off_t offset, Text data)
{
    if (handle->failure)
        return handle->failure;
    if (handle->fresh)
        prepare_to_append(handle);
    handle->fresh = FALSE;
    /* The kernel's idea of the end may be stale. */
    const gsize at = handle->flags & O_APPEND ? handle->copy->len : (gsize)offset;
    if (at > RECORD_SIZE_LIMIT || at + data.length > RECORD_SIZE_LIMIT)
        return refuse_size(handle);
    if (at > handle->copy->len)
        handle->checked = G_MAXSIZE;
    handle->saved = MIN(handle->saved, at);
    array_write(handle->copy, at, data);
    handle->dirty = TRUE;

    /* Git must be able to finish, and records the times that it finds before it closes. */
    handle->dated = (handle->flags & O_EXCL) != 0;
    if (handle->dated)
        node_touch(handle->node);
    const gboolean ends_line =
        memchr(data.data, '\n', data.length) || memchr(data.data, '\r', data.length);
    if (handle->dated || !ends_line || handle->checked == G_MAXSIZE)
        return 0;
    return judge_lines(handle, at + data.length);
}

int writer_truncate(Handle *handle, off_t size)
{
    if (handle->failure)
        return handle->failure;
    if (size > RECORD_SIZE_LIMIT)
        return refuse_size(handle);
    handle->checked = (gsize)size > handle->copy->len ? G_MAXSIZE : 0;
    handle->saved = MIN(handle->saved, (gsize)size);
    array_resize(handle->copy, (gsize)size);
    handle->dirty = TRUE;
    return 0;
}

static int flush_text(Handle *handle, Node *target)
{
    g_autoptr(GBytes) before = text_content(target);
    g_autoptr(Edit) edit = writer_edit(handle, 0, handle->copy->len);
    const gint64 times[] = {target->mtime, target->ctime};
    const int code =
        game_submit(target, edit, handle->flags & O_EXCL ? ARRIVAL_EXCLUSIVE : ARRIVAL_WRITE);
    if (code == 0 && edit->verdict == VERDICT_ACCEPTED) {
        record_unref(handle->base);
        handle->base = record_ref(edit->seen);
        handle->saved = handle->copy->len;
    }
    /* The times move with the text, and at no other moment. */
    g_autoptr(GBytes) after = text_content(target);
    if (g_bytes_equal(before, after) ||
        (handle->dated && target == handle->node && g_bytes_equal(after, edit->text))) {
        target->mtime = times[0];
        target->ctime = times[1];
        target->stale = TRUE;
    } else {
        text_changed(target);
    }
    return code;
}

static int flush_orphan(const Handle *handle)
{
    if (!handle->node->vanished)
        return 0; /* its own user removed it */
    g_autofree char *path = record_id_path(handle->id);
    g_message("%s: not saved: the record, or its game file, went away meanwhile", path);
    return ESTALE;
}

int writer_flush(Handle *handle)
{
    if (handle->failure || !handle->dirty)
        return handle->failure;
    handle->dirty = FALSE;
    Node *target = writer_target(handle);
    int code = 0;
    if (!target)
        code = flush_orphan(handle);
    else if (handle->copy->len > 0) /* emptying changes nothing */
        code = flush_text(handle, target);
    node_announce(handle->node);
    return code;
}

/* Not at a flush: a shell flushes before it writes. */
void writer_close(Handle *handle)
{
    const Node *target = writer_target(handle);
    if (target && target->text && target->text->len == 0 &&
        document_find(target->game->document, handle->id))
        game_revert_record(target->game, handle->id);
}

void handle_rescue(gpointer data, gpointer unused)
{
    const Handle *handle = data;
    Node *target = handle->id.kind && handle->dirty ? writer_target(handle) : NULL;
    if (!target || handle->copy->len == 0)
        return;
    /* It may stop in the middle of a number, so it is not saved. */
    g_autoptr(Edit) edit = writer_edit(handle, 0, handle->copy->len);
    game_keep_unjudged(target, edit->text,
                       "not saved: the mount ended while this was being written; save it again");
}
