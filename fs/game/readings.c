/* What each program has read of a game's records. An editor holds a text for minutes with no file
 * open, and saves all of it. Only what it has changed in that text is meant. */
#include "formats/merge/follow.h"
#include "formats/model/key_table.h"
#include "formats/model/typing.h"
#include "formats/model/unseen.h"
#include "fs/game/private.h"
#include "fs/game/readers.h"

enum {
    MOST_EARLIER = 16
};

static RecordReading *find_reading(const Game *game, const Edit *edit)
{
    const GameReader *reader = reader_find(game, edit->writer);
    return reader ? g_hash_table_lookup(reader->readings, edit->path) : NULL;
}

static RecordReading *make_reading(Game *game, Program *program, const char *path)
{
    const GameReader *reader = reader_require(game, program);
    RecordReading *reading = g_hash_table_lookup(reader->readings, path);
    if (reading)
        return reading;
    reading = g_malloc0(sizeof *reading + strlen(path) + 1);
    g_strlcpy(reading->path, path, strlen(path) + 1);
    g_hash_table_insert(reader->readings, reading->path, reading);
    return reading;
}

/* With NULL, or for a raw record, the next text simply sets what it says. */
static void start_from(RecordReading *reading, const Record *record)
{
    g_clear_pointer(&reading->earlier, g_ptr_array_unref);
    record_unref(reading->last);
    reading->last = record && !record_raw(record) ? record_ref(record) : NULL;
    reading->saved = FALSE;
}

void game_note_reader(Game *game, Program *program, const char *path)
{
    if (!program)
        return;
    const Record *record =
        game_draft_time(game, path) ? NULL : document_record(game_document(game), path);
    RecordReading *reading = make_reading(game, program, path);
    reading->read = TRUE;
    g_clear_pointer(&reading->moved_to, g_free);
    if (!record || !reading->last) {
        start_from(reading, record);
        return;
    }
    if (record_equal(reading->last, record))
        return;
    if (!reading->earlier)
        reading->earlier = g_ptr_array_new_with_free_func((GDestroyNotify)record_unref);
    /* The first is the likeliest to be in an editor still. */
    if (reading->earlier->len == MOST_EARLIER)
        g_ptr_array_remove_index(reading->earlier, 1);
    g_ptr_array_add(reading->earlier, reading->last);
    reading->last = record_ref(record);
    reading->saved = FALSE;
}

guint game_note_writer(Game *game, Program *program, const char *path)
{
    RecordReading *reading = program ? make_reading(game, program, path) : NULL;
    if (reading && !reading->read)
        g_clear_pointer(&reading->moved_to, g_free);
    return reading ? reading->saves : 0;
}

static void follow(RecordReading *reading, Follower *follower, const Document *before)
{
    const char *place = reading->moved_to ? reading->moved_to : reading->path;
    if (!*place || !document_record(before, place))
        return;
    char *found = follower_find(follower, place);
    g_free(reading->moved_to);
    reading->moved_to = found ? found : g_strdup("");
    if (g_str_equal(reading->moved_to, reading->path))
        g_clear_pointer(&reading->moved_to, g_free);
}

void readings_follow(Game *game, const Document *before)
{
    if (before->format != game->document->format)
        g_clear_pointer(&game->readers, g_ptr_array_unref);
    if (!game->readers || !readers_drop_ended(game))
        return;
    g_autoptr(Follower) follower = follower_new(before, game->document);
    for (guint i = 0; i < game->readers->len; i++) {
        GHashTableIter readings;
        gpointer reading = NULL;
        g_hash_table_iter_init(&readings, ((GameReader *)game->readers->pdata[i])->readings);
        while (g_hash_table_iter_next(&readings, NULL, &reading))
            follow(reading, follower, before);
    }
}

void game_forget_readings(Game *game, const char *path)
{
    for (guint i = 0; game->readers && i < game->readers->len; i++) {
        GHashTable *readings = ((GameReader *)game->readers->pdata[i])->readings;
        if (path_is_directory(path))
            paths_remove_below(readings, path);
        else
            g_hash_table_remove(readings, path);
    }
}

static void add_key(const Field *field, gboolean plain, gpointer keys)
{
    g_hash_table_add(keys, (char *)field->key);
}

static gboolean names_every_key(GBytes *text, const Record *record)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    text_judge_spellings(bytes_of_gbytes(text), record, add_key, named);
    if (record_value(record, KEYS_KEY) || record_value(record, TYPE_KEY))
        return g_hash_table_contains(named, KEYS_KEY) || g_hash_table_contains(named, TYPE_KEY);
    for (guint i = 0; i < record->kind->n_fields; i++) {
        const Field *field = &record->kind->fields[i];
        if (record->values[i] && !(field->flags & (FIELD_OPTIONAL | FIELD_CONDITIONAL)) &&
            !g_hash_table_contains(named, field->key))
            return FALSE;
    }
    return TRUE;
}

/* `base` with the values of the text; NULL if that is wrong in itself. */
static Record *read_onto(const Game *game, const Edit *edit, const Record *base)
{
    g_autoptr(Edit) trial = edit_new(edit->path, edit->text, base);
    trial->state = edit->state;
    document_judge(game->document, &(GPtrArray){(gpointer *)&trial, 1},
                   &(ApplySetting){.file_name = game_file_name(game)});
    return record_ref(trial->seen);
}

static gboolean was_read(const RecordReading *reading, const Record *record)
{
    for (guint i = 0; reading->earlier && i < reading->earlier->len; i++)
        if (record_equal(reading->earlier->pdata[i], record))
            return TRUE;
    return !reading->saved && record_equal(reading->last, record);
}

/* A key that has its value of an earlier reading again, beside another change; or NULL. */
static const char *find_key_put_back(const RecordReading *reading, const Record *typed)
{
    g_auto(RecordReader) last = {reading->last};
    const char *found = NULL;
    guint changes = 0;
    for (guint i = 0; reading->earlier && i < typed->kind->n_fields; i++) {
        const char *key = typed->kind->fields[i].key;
        if (record_is(typed, i, record_reader_value(&last, key)))
            continue;
        changes++;
        for (guint j = 0; !found && j < reading->earlier->len; j++)
            found = record_is(typed, i, record_value(reading->earlier->pdata[j], key)) ? key : NULL;
    }
    return changes > 1 ? found : NULL;
}

/* A key with several values in it, which the text and the game have both changed; or NULL. */
static const char *find_list_changed_twice(const Record *read, const Record *typed,
                                           const Record *now)
{
    for (guint i = 0; !record_equal(read, now) && i < typed->kind->n_fields; i++) {
        const Field *field = &typed->kind->fields[i];
        const gboolean has_bytes = field_is_unseen(field) && !(field->flags & FIELD_LITERAL);
        if (!(field->flags & (FIELD_SET | FIELD_COUNTED)) && !has_bytes)
            continue;
        const char *old = record_value(read, field->key);
        const char *current = record_value(now, field->key);
        if (!record_is(typed, i, old) && !record_is(typed, i, current) &&
            g_strcmp0(old, current) != 0)
            return field->key;
    }
    return NULL;
}

static Problem *compare_with_reading(const Game *game, Edit *edit, const RecordReading *reading)
{
    const Record *now = document_record(game->document, edit->path);
    if (!reading->last || (!reading->earlier && record_equal(reading->last, edit->base) &&
                           record_equal(reading->last, now)))
        return NULL;
    g_autoptr(Record) typed = read_onto(game, edit, reading->last);
    const gboolean whole = typed && names_every_key(edit->text, typed);
    if (whole && was_read(reading, typed))
        return NULL;
    const char *key = whole ? find_key_put_back(reading, typed) : NULL;
    if (whole && !key)
        key = find_list_changed_twice(reading->last, typed, now);
    if (key) {
        const char *value = record_value(now, key);
        g_autofree char *quoted = quote(value ? value : "");
        return problem_new(text_line_of(bytes_of_gbytes(edit->text), typed, key),
                           "%s: it has become %s since this text was loaded; load the record "
                           "again, or save once more to overrule that",
                           key, quoted);
    }
    record_unref(edit->base);
    edit->base = record_ref(reading->last);
    return NULL;
}

gboolean readings_admit(const Game *game, Edit *edit)
{
    RecordReading *reading = edit->stored ? NULL : find_reading(game, edit);
    if (!reading || !document_record(game->document, edit->path))
        return TRUE;
    Problem *problem = NULL;
    if (reading->moved_to && *reading->moved_to)
        problem = problem_new(1, "what was here has moved to %s since; make the edit there",
                              reading->moved_to);
    else if (reading->moved_to)
        problem = problem_new(1, "what was here has gone since, and another has its number now; "
                                 "run \"savefs revert\", and load the record again");
    else if (!edit->appended && edit->saves == reading->saves)
        problem = compare_with_reading(game, edit, reading);
    /* All the values of one element are never meant for another. */
    reading->overruled = problem && !(reading->moved_to && reading->last &&
                                      names_every_key(edit->text, reading->last));
    if (problem)
        edit_refuse(edit, VERDICT_WRONG, problem);
    return !problem;
}

void readings_take_verdict(Game *game, const Edit *edit)
{
    RecordReading *reading = find_reading(game, edit);
    if (reading && reading->overruled)
        g_hash_table_remove(reader_find(game, edit->writer)->readings, edit->path);
    if (!reading || edit->verdict != VERDICT_ACCEPTED)
        return;
    g_clear_pointer(&reading->moved_to, g_free);
    reading->saves++;
    if (reading->last)
        start_from(reading, edit->appended ? NULL : edit->seen);
    reading->saved = TRUE;
}
