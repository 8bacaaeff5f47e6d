/* The programs that have read or opened a game's records. */
#include "fs/game/private.h"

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

GameReader *reader_require(Game *game, Program *program, GDestroyNotify free_reading)
{
    GameReader *reader = reader_find(game, program);
    if (reader)
        return reader;
    if (!game->readers)
        game->readers = g_ptr_array_new_with_free_func(reader_free);
    readers_drop_ended(game);
    reader = g_new(GameReader, 1);
    *reader = (GameReader){program_ref(program),
                           g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_reading)};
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
