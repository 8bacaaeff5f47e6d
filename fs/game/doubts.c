/* Values that were accepted, but may not be what their writer meant. A doubt lasts until the value
 * changes, or is typed again in quotes. */
#include "formats/typing.h"
#include "fs/game/private.h"

typedef struct {
    Game *game;
    const char *path;
    RecordReader before;
    RecordReader after;
} Typing;

static void take_spelling(const Field *field, gboolean plain, gpointer data)
{
    Typing *typing = data;
    GHashTable *doubts = typing->game->marks.doubts;
    if (plain && g_hash_table_size(doubts) == 0)
        return;
    const char *value = record_reader_value(&typing->after, field->key);
    g_autofree char *place = g_strconcat(typing->path, ":", field->key, NULL);
    if (plain || !value)
        g_hash_table_remove(doubts, place);
    else if (g_strcmp0(value, record_reader_value(&typing->before, field->key)) != 0)
        g_hash_table_insert(doubts, g_steal_pointer(&place), g_strdup(value));
}

void doubts_take(Game *game, const Edit *edit, const Document *before)
{
    const Record *record = document_record(game->document, edit->path);
    if (!record || edit->stored)
        return;
    Typing typing = {game, edit->path, {document_record(before, edit->path)}, {record}};
    text_judge_spellings(text_of_bytes(edit->text), record, take_spelling, &typing);
    record_reader_clear(&typing.before);
    record_reader_clear(&typing.after);
}
