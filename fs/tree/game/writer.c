/* Shells ignore what close returns, so each write that ends a line has the text judged so far. */
#include "fs/tree/game/writer.h"

#include "fs/tree/core/snapshot.h"

/* Beyond this, a write has only its own lines judged at first, so that the cost stays linear. */
enum {
    JUDGED_WHOLE = 16 << 10
};

void writer_bind(Handle *handle, const Node *record)
{
    Game *game = record->owner->game;
    if (!handle->buffer) {
        g_autoptr(GBytes) content = node_text(record);
        handle->buffer = text_buffer_new(record->emptied ? (Bytes){0} : bytes_of_gbytes(content));
        handle->dirty = FALSE;
    }
    handle->game_id = record->owner->node->id;
    g_free(handle->path);
    handle->path = game_path_of(record);
    const Slot *slot = address_of(game_format(game), handle->path).slot;
    handle->raw = slot && slot->type == SLOT_RAW;
    g_free(handle->whole_path);
    handle->whole_path = node_path(record);
    handle->buffer->saved = 0;
    record_unref(handle->base);
    handle->base = record_ref(document_record(game_document(game), handle->path));
    record_unref(handle->original);
    handle->original = handle->base && record_raw(handle->base) ? record_ref(handle->base) : NULL;
    handle->recreated = game_is_removed(game, handle->path);
    if (!handle->program)
        handle->program = program_ref(tree_program(record->tree));
    handle->saves = game_note_writer(game, handle->program, handle->path);
}

int writer_open(Handle *handle)
{
    Node *node = snapshot_original(handle->node);
    if (!node || !node->owner)
        return ESTALE;
    Game *game = node->owner->game;
    const gboolean truncates = (handle->flags & O_TRUNC) != 0;
    g_autofree char *path = game_path_of(node);
    /* A text that replaces the record was made from what the mount showed, not from what a fresh
     * look at the file may find. */
    g_autoptr(Record) shown = record_ref(document_record(game_document(game), path));
    int code = game_nodes_begin_change(node, path);
    if (code == 0)
        code = node->ops->access(node, W_OK);
    if (code != 0)
        return code;
    writer_bind(handle, node);
    handle->caching = CACHE_NONE;
    handle->fresh = !truncates && (handle->flags & O_APPEND) && !game_draft_time(game, path);
    if (!truncates)
        return 0;
    record_unref(handle->base);
    handle->base = g_steal_pointer(&shown);
    return writer_truncate(handle, 0);
}

const Handle *node_pending_writer(const Node *node)
{
    for (const GSList *link = node->handles; link; link = link->next) {
        const Handle *handle = link->data;
        if (handle->buffer && handle->dirty)
            return handle;
    }
    return NULL;
}

/* The node that has the record's name now. It is another one if this was renamed over, or removed
 * and made again; the edit is still meant for the record. */
static Node *writer_target(const Handle *handle)
{
    return record_find(handle->node->tree, handle->game_id, handle->path);
}

void writer_note_read(const Handle *handle)
{
    const Node *target = writer_target(handle);
    Game *game = target ? target->owner->game : NULL;
    if (game && record_equal(handle->base, document_record(game_document(game), handle->path)))
        game_note_reader(game, handle->program, handle->path);
}

static Edit *writer_edit(const Handle *handle, gsize from, gsize to)
{
    g_autoptr(GBytes) text =
        g_bytes_new(to > from ? handle->buffer->array->data + from : NULL, to - from);
    Edit *edit = edit_new(handle->path, text, handle->base);
    edit->recreated = handle->recreated;
    edit->writer = handle->program;
    edit->saves = handle->saves;
    edit->appended = (handle->flags & O_APPEND) != 0;
    edit->once_only = !(handle->flags & (O_APPEND | O_EXCL));
    const gboolean has_lines = !handle->raw && !bytes_are_utf16(bytes_of_gbytes(text));
    for (gsize at = from; at < handle->buffer->saved && has_lines; at++)
        edit->saved_lines += handle->buffer->array->data[at] == '\n';
    return edit;
}

/* A shell flushes before it writes, and that empties a raw file. If what follows is refused, the
 * emptying was never meant. */
static gboolean was_emptied(const Handle *handle)
{
    return handle->original && handle->base && handle->base != handle->original &&
           g_bytes_get_size(record_raw(handle->base)) == 0;
}

static void undo_emptying(Handle *handle, Game *game)
{
    g_autoptr(Edit) edit = edit_new(handle->path, record_raw(handle->original), NULL);
    game_write(game, edit, ARRIVAL_WRITE);
    record_unref(handle->base);
    handle->base = record_ref(handle->original);
}

static int require_room(Handle *handle, gsize offset, gsize length)
{
    const gsize limit = handle->raw ? LARGEST_GAME_FILE : RECORD_SIZE_LIMIT;
    if (offset <= limit && offset + length <= limit)
        return 0;
    const Node *dir = handle_game_node(handle);
    if (dir && was_emptied(handle))
        undo_emptying(handle, dir->owner->game);
    if (dir)
        game_note(dir->owner->game, handle->path,
                  handle->raw ? "too large: the limit for a raw file is 64 MiB"
                              : "too large: the limit for a record is 1 MiB");
    return handle_fail(handle, EFBIG);
}

/* What is appended must start a line, and be in the same encoding as the rest. */
static void prepare_to_append(Handle *handle)
{
    TextBuffer *buffer = handle->buffer;
    if (bytes_are_utf16(text_buffer_bytes(buffer)) && handle->base) {
        g_autoptr(GString) standard = text_print(handle->base);
        text_buffer_resize(buffer, 0);
        text_buffer_write(buffer, 0, bytes_of_string(standard));
    }
    const Bytes text = text_buffer_bytes(buffer);
    if (text.length > 0 && text.data[text.length - 1] != '\n' && text.data[text.length - 1] != '\r')
        text_buffer_write(buffer, text.length, (Bytes){"\n", 1});
}

static gboolean lines_are_good(const Handle *handle, Game *game, gsize from, gsize to)
{
    g_autoptr(Edit) edit = writer_edit(handle, from, to);
    edit->state = TEXT_UNFINISHED;
    return game_judge(game, edit) == 0;
}

static int judge_lines(Handle *handle, gsize end)
{
    Node *target = writer_target(handle);
    Game *game = target ? target->owner->game : NULL;
    const gsize from =
        handle->buffer->judged < end && end > JUDGED_WHOLE ? handle->buffer->judged : 0;
    for (handle->buffer->judged = end; handle->buffer->judged > 0; handle->buffer->judged--)
        if (handle->buffer->array->data[handle->buffer->judged - 1] == '\n')
            break;
    if (!target || (from > 0 && lines_are_good(handle, game, from, end)))
        return 0;
    g_autoptr(Edit) edit = writer_edit(handle, 0, end);
    edit->state = TEXT_UNFINISHED;
    const int code = game_judge(game, edit);
    if (code == 0)
        return 0;
    game_refuse(game, edit);
    node_text_changed(target);
    return handle_fail(handle, code);
}

/* Whether the record has gone through an outside change, and not through the mount. */
static gboolean record_has_vanished(const Handle *handle)
{
    return (handle->node->vanished || (handle->node->snapshot && !handle_game_node(handle))) &&
           !writer_target(handle);
}

int writer_write(Handle *handle, off_t offset, const char *data, gsize *size)
{
    if (handle->failure)
        return handle->failure;
    if (record_has_vanished(handle))
        return handle_lose(handle);
    if (handle->fresh && !handle->raw)
        prepare_to_append(handle);
    handle->fresh = FALSE;
    const gsize at = text_buffer_offset(handle->buffer, offset, handle->flags);
    const int code = require_room(handle, at, *size);
    if (code != 0)
        return code;
    text_buffer_write(handle->buffer, at, (Bytes){data, *size});
    handle->dirty = TRUE;

    /* Git must be able to finish, and records the times that it finds before it closes. */
    handle->dated = (handle->flags & O_EXCL) != 0;
    if (handle->dated)
        node_touch(handle->node);
    if (handle->dated || handle->raw || handle->buffer->judged == TEXT_HAS_HOLES)
        return 0;
    const gboolean ends_line = memchr(data, '\n', *size) || memchr(data, '\r', *size);
    return ends_line ? judge_lines(handle, at + *size) : 0;
}

int writer_truncate(Handle *handle, off_t size)
{
    const int code = handle->failure ? handle->failure : require_room(handle, (gsize)size, 0);
    if (code != 0)
        return code;
    text_buffer_resize(handle->buffer, (gsize)size);
    handle->dirty = TRUE;
    return 0;
}

static int flush_text(Handle *handle, Node *target)
{
    Node *dir = target->owner->node;
    g_autoptr(GBytes) before = node_text(target);
    g_autoptr(Edit) edit = writer_edit(handle, 0, handle->buffer->array->len);
    const gint64 times[] = {target->mtime, target->ctime};
    g_autoptr(Edit) trial = was_emptied(handle) ? edit_copy(edit) : NULL;
    if (trial && game_judge(dir->owner->game, trial) == EBADMSG)
        undo_emptying(handle, dir->owner->game);
    game_nodes_hold_for_git(dir);
    const int code = game_write(dir->owner->game, edit,
                                handle->flags & O_EXCL ? ARRIVAL_EXCLUSIVE : ARRIVAL_WRITE);
    dir->owner->checkout_by = handle->flags & O_EXCL ? dir->tree->caller : 0;
    if (handle->flags & O_EXCL)
        dir->tree->receiver = dir->id;
    /* Its draft is out of sight unless the game file comes back. */
    if (code == ESTALE)
        handle_lose(handle);
    if (code == 0 && edit->verdict == VERDICT_ACCEPTED) {
        record_unref(handle->base);
        handle->base = handle->raw ? record_new_raw(edit->text) : record_ref(edit->seen);
        handle->buffer->saved = handle->buffer->array->len;
    }

    /* The times move with the text, and at no other moment. */
    target->emptied = FALSE;
    if (code == 0)
        g_hash_table_remove(target->tree->losses, handle->whole_path);
    node_text_reload(target);
    g_autoptr(GBytes) after = node_text(target);
    if (g_bytes_equal(before, after) ||
        (handle->dated && target == handle->node && g_bytes_equal(after, edit->text))) {
        target->mtime = times[0];
        target->ctime = times[1];
        target->stale = TRUE;
    } else {
        node_text_changed(target);
    }
    return code;
}

/* Emptying a record changes no value. But whoever writes next takes it for empty, and must not find
 * the end of the old text behind their own. */
static void note_emptied(Node *target)
{
    target->emptied = TRUE;
    for (const GSList *link = target->handles; link; link = link->next) {
        Handle *other = link->data;
        if (other->buffer && !other->dirty && other->buffer->saved == 0)
            text_buffer_resize(other->buffer, 0);
    }
}

int writer_flush(Handle *handle)
{
    if (handle->failure || !handle->dirty)
        return handle->failure;
    handle->dirty = FALSE;
    Node *target = writer_target(handle);
    int code = 0;
    if (!target)
        code =
            record_has_vanished(handle) && handle->buffer->array->len > 0 ? handle_lose(handle) : 0;
    else if (handle->buffer->array->len > 0 || game_takes_empty(target->owner->game, handle->path))
        code = flush_text(handle, target);
    else
        note_emptied(target);
    if (target && target->owner && handle->node->snapshot && !node_has_reader(handle->node)) {
        g_autoptr(GBytes) text = node_text(target);
        snapshot_refresh(handle->node, target, text);
    }
    node_announce(handle->node);
    return code;
}

/* Not at a flush: a shell flushes before it writes. */
void writer_close(Handle *handle)
{
    const Node *target = writer_target(handle);
    Game *game = target ? target->owner->game : NULL;
    if (!game || !game_draft_time(game, handle->path) || game_takes_empty(game, handle->path))
        return;
    g_autoptr(GBytes) text = node_text(target);
    if (g_bytes_get_size(text) == 0 && document_record(game_document(game), handle->path))
        game_revert_record(game, handle->path);
}

void writer_rescue(const Handle *handle)
{
    const Node *target = handle->buffer && handle->dirty ? writer_target(handle) : NULL;
    if (!target || handle->buffer->array->len == 0)
        return;
    /* It may stop in the middle of a number, so it is not saved. */
    g_autoptr(Edit) edit = writer_edit(handle, 0, handle->buffer->array->len);
    game_keep_unsaved(target->owner->game, handle->path, edit->text,
                      "not saved: the mount ended while this was being written; save it again");
}
