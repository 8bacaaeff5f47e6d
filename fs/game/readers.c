#include "fs/game/readers.h"

static void reading_free(gpointer data)
{
    RecordReading *reading = data;
    record_unref(reading->last);
    g_clear_pointer(&reading->earlier, g_ptr_array_unref);
    g_free(reading->moved_to);
    g_free(reading);
}

static void reader_free(gpointer data)
{
    GameReader *reader = data;
    program_unref(reader->program);
    g_hash_table_unref(reader->readings);
    g_free(reader);
}

GameReader *reader_find(const Game *game, gconstpointer program)
{
    for (guint i = 0; game->readers && i < game->readers->len; i++)
        if (((const GameReader *)game->readers->pdata[i])->program == program)
            return game->readers->pdata[i];
    return NULL;
}

gboolean readers_drop_ended(const Game *game)
{
    if (!game->readers)
        return FALSE;
    for (guint i = game->readers->len; i-- > 0;)
        if (program_has_ended(((const GameReader *)game->readers->pdata[i])->program))
            g_ptr_array_remove_index_fast(game->readers, i);
    return game->readers->len > 0;
}

GameReader *reader_require(Game *game, Program *program)
{
    GameReader *reader = reader_find(game, program);
    if (reader)
        return reader;
    if (!game->readers)
        game->readers = g_ptr_array_new_with_free_func(reader_free);
    readers_drop_ended(game);
    reader = g_new(GameReader, 1);
    *reader = (GameReader){program_ref(program),
                           g_hash_table_new_full(g_str_hash, g_str_equal, NULL, reading_free)};
    g_ptr_array_add(game->readers, reader);
    return reader;
}

gboolean readers_are_running(const Game *game)
{
    for (guint i = 0; game->readers && i < game->readers->len; i++)
        if (program_is_running(((const GameReader *)game->readers->pdata[i])->program))
            return TRUE;
    return FALSE;
}

static gboolean is_in_element(const Format *format, const char *path)
{
    g_autofree char *parent = *path ? path_parent(path) : NULL;
    return parent && (address_of(format, path).number > 0 || is_in_element(format, parent));
}

static void doubt(gpointer path, gpointer value, gpointer data)
{
    RecordReading *reading = value;
    const Document *document = data;
    const gboolean same = reading->last && !reading->moved_to &&
                          record_equal(reading->last, document_record(document, path));
    if (same || !is_in_element(document->format, path))
        return;
    g_free(reading->moved_to);
    reading->moved_to = g_strdup("");
}

void readers_doubt(const Game *game)
{
    readers_drop_ended(game);
    for (guint i = 0; game->readers && i < game->readers->len; i++)
        g_hash_table_foreach(((GameReader *)game->readers->pdata[i])->readings, doubt,
                             game->document);
}
