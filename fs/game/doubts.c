/* Values that were accepted, but may not be what their writer meant. A doubt lasts until the value
 * changes, or is typed again in quotes. One about the length of a list holds the length that the
 * list had, and lasts until it has that again. */
#include "formats/model/typing.h"
#include "formats/model/value.h"
#include "fs/game/finder_codes.h"
#include "fs/game/private.h"

typedef struct {
    Game *game;
    const char *path;
    RecordReader before;
    RecordReader after;
} Typing;

static guint count_words(const char *value)
{
    g_auto(GStrv) words = words_split(value, " ");
    return g_strv_length(words);
}

/* Takes `doubt`, which may be NULL. */
static void set_doubt(Game *game, const char *place, char *doubt)
{
    if (!doubt && !entry_at(game, place)->doubt)
        return;
    UnsavedEntry *entry = unsaved_edit(&game->unsaved, place);
    g_free(entry->doubt);
    entry->doubt = doubt;
}

static void take_length(Game *game, const char *place, const char *before, const char *after)
{
    const char *known = entry_at(game, place)->doubt;
    const guint length = known ? (guint)g_ascii_strtoull(known, NULL, 10) : count_words(before);
    set_doubt(game, place, count_words(after) == length ? NULL : g_strdup_printf("%u", length));
}

static void take_spelling(const Field *field, gboolean plain, gpointer data)
{
    Typing *typing = data;
    const char *old = record_reader_value(&typing->before, field->key);
    const char *value = record_reader_value(&typing->after, field->key);
    g_autofree char *place = g_strconcat(typing->path, ":", field->key, NULL);
    if ((field->flags & FIELD_COUNTED) && old && value)
        take_length(typing->game, place, old, value);
    else if (plain || !value)
        set_doubt(typing->game, place, NULL);
    else if (g_strcmp0(value, old) != 0)
        set_doubt(typing->game, place, g_strdup(value));
}

char *doubt_explain(const Field *field, const char *value, const char *doubt)
{
    if (!(field->flags & FIELD_COUNTED))
        return g_str_equal(value, doubt) ? value_doubt(field, value) : NULL;
    const guint length = (guint)g_ascii_strtoull(doubt, NULL, 10);
    return count_words(value) == length
               ? NULL
               : g_strdup_printf("an edit has changed the number of values from %u to %u, but the "
                                 "board fixes that number",
                                 length, count_words(value));
}

typedef struct {
    const Game *game;
    const Record *before;
    const Record *after;
    GPtrArray *notes;
} Dropping;

static gboolean note_if_dropped(const Assignment *assignment, gpointer data)
{
    const Dropping *dropping = data;
    if (assignment->typed && *assignment->typed &&
        game_drops_finder_key(dropping->game, assignment->key, dropping->before, dropping->after))
        g_ptr_array_add(dropping->notes, problem_new(0, FINDER_KEY_DROPPED, assignment->key));
    return TRUE;
}

static void note_dropped(Game *game, const Edit *edit, const Record *before, const Record *after)
{
    g_autoptr(GPtrArray) notes = problems_new();
    g_autoptr(GPtrArray) none = problems_new();
    text_scan(bytes_of_gbytes(edit->text), TEXT_FINISHED, note_if_dropped,
              &(Dropping){game, before, after, notes}, none);
    unsaved_set_omissions(&game->unsaved, edit->path, notes->len > 0 ? notes : NULL);
}

void doubts_take(Game *game, const Edit *edit, const Document *before)
{
    const Record *record = document_record(game->document, edit->path);
    if (!record || edit->stored)
        return;
    if (edit_is_of_format(edit))
        note_dropped(game, edit, document_record(before, edit->path), record);
    Typing typing = {game, edit->path, {document_record(before, edit->path)}, {record}};
    text_judge_spellings(bytes_of_gbytes(edit->text), record, take_spelling, &typing);
    record_reader_clear(&typing.before);
    record_reader_clear(&typing.after);
}
