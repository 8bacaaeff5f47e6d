/* The states that views were printed from, by their tokens. They are kept in memory, within limits.
 * A token is DIGEST-STATE-READER. The digest is of the file and of the values that the view shows,
 * so a token that is forgotten still serves while those are as they were. A reader gets an origin
 * of its own only when it saves, so that any number of reads push no other token out. */
#pragma once

#include "fs/game/private.h"

/* What one save has done, so that the next from the same buffer can take its place. */
typedef struct {
    Document *before; /* it may have no bytes; NULL if there was no save */
    Document *after;
    guint generation;
} OriginSave;

/* Each takes new references, and drops those that `save` had. */
void origin_save_set(OriginSave *save, OriginSave value);
void origin_save_clear(OriginSave *save);

typedef struct {
    char *token; /* without its reader for a state; NULL for the one that a descriptor was opened in
                  */
    char *path;
    Document *base;
    guint generation;
    OriginSave last;
} ViewOrigin;

/* The present state, without a token. */
ViewOrigin *origin_new(const Game *game, const char *path);
ViewOrigin *origin_ref(ViewOrigin *origin);
void origin_unref(ViewOrigin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ViewOrigin, origin_unref)

/* As long as any token, for a text that is only measured. */
#define BLANK_TOKEN "aaaaaaaaaaaa-aaaaaa-aaaaaa"

/* A token for one more reader of a view. `shown` is the part of the game that the view has. */
char *origin_issue(Game *game, const char *path, const Member *shown);
/* A new reference; or NULL if the token means nothing to this game. */
ViewOrigin *origin_find(Game *game, const char *path, const Member *shown, const char *token);
