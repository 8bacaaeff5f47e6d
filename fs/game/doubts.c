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

Problem *doubt_at(Game *game, const char *place, char **path)
{
    const char *key = strchr(place, ':');
    *path = g_strndup(place, strcspn(place, ":"));
    const Record *record =
        key && !path_is_directory(*path) ? document_record(game->document, *path) : NULL;
    g_auto(RecordReader) reader = {record};
    const int index = record ? record_reader_find(&reader, key + 1) : -1;
    if (index < 0 ||
        g_strcmp0(record->values[index], g_hash_table_lookup(game->marks.doubts, place)) != 0)
        return NULL;
    g_autoptr(GBytes) text = game_text(game, *path);
    g_autofree char *why = value_doubt(&record->kind->fields[index], record->values[index]);
    return problem_new(text_line_of(text_of_bytes(text), record, key + 1), "%s: %s", key + 1, why);
}
