/* What a record or a scratch file shows. A record in the standard form holds no text of its own. */
#include "fs/tree/game.h"

GBytes *text_content(const Node *node)
{
    if (node->text)
        return g_bytes_new(node->text->data, node->text->len);
    const RecordId id = node_record_id(node);
    const Record *record = id.kind ? document_find(node->game->document, id) : NULL;
    return record ? g_string_free_to_bytes(text_print(record)) : g_bytes_new(NULL, 0);
}

void text_set(Node *node, Text text)
{
    GByteArray *copy = g_byte_array_sized_new((guint)text.length);
    g_byte_array_append(copy, (const guint8 *)text.data, (guint)text.length);
    g_clear_pointer(&node->text, g_byte_array_unref);
    node->text = copy;
}

void text_freeze(Node *node)
{
    if (node->text)
        return;
    g_autoptr(GBytes) content = text_content(node);
    text_set(node, text_of_bytes(content));
}

void text_changed(Node *node)
{
    node_touch(node);
    node->rewritten = TRUE;
    node_announce(node);
}

void text_conform(Node *node, const Record *record)
{
    g_autoptr(GString) standard = text_print(record);
    const gboolean same = text_equal(text_of_array(node->text), text_of_string(standard));
    if (!same && text_shows(text_of_array(node->text), record))
        return;
    g_clear_pointer(&node->text, g_byte_array_unref);
    if (!same)
        text_changed(node);
}

mode_t text_usual_mode(const Game *game)
{
    return game->status.st_mode & 0666;
}

void text_set_mode(Node *node, mode_t mode)
{
    mode &= 07777;
    const gboolean usual =
        node->type == NODE_TEXT && node->game && mode == text_usual_mode(node->game);
    node->mode = usual ? 0 : (guint16)(mode | S_IFREG);
}
