/* The programs that have read or opened a game's records, and what they have seen. */
#pragma once

#include "fs/game/private.h"

typedef struct {
    Record *last;       /* as it was last read or saved; NULL if it is raw, or only open to write */
    GPtrArray *earlier; /* the other Records that were read since the last save; or NULL */
    char *moved_to;     /* where the game has put that element since; "" if that is not known */
    guint saves;
    guint read : 1;
    guint saved : 1;     /* `last` is the program's own text */
    guint overruled : 1; /* by the next text, if this one is refused */
    char path[];
} RecordReading;

typedef struct {
    Program *program;
    GHashTable *readings; /* RecordReadings, by path */
} GameReader;

GameReader *reader_find(const Game *game, gconstpointer program); /* or NULL */
GameReader *reader_require(Game *game, Program *program);
/* Forgets the programs that have ended, and returns whether any is left. */
gboolean readers_drop_ended(const Game *game);
gboolean readers_are_running(const Game *game);
/* For a game whose file has changed while it had no document to compare with. An element that is
 * not as it was read may be another by now. */
void readers_doubt(const Game *game);
