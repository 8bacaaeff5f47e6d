/* The states that views were printed from, by their tokens. They are kept in memory, within limits.
 * A token starts with a digest of the file, so that one which is forgotten still serves while the
 * file is as it was. */
#pragma once

#include "fs/game/private.h"

/* What one save has done, so that the next from the same buffer can take its place. */
typedef struct {
    Document *before; /* it may have no bytes; NULL if there was no save */
    Document *after;
    guint generation;
} Take;

/* Each takes new references, and drops those that `take` had. */
void take_set(Take *take, Take value);
void take_clear(Take *take);

typedef struct {
    char *token; /* NULL for the state that a descriptor was opened in */
    char *path;
    Document *base;
    guint generation;
    Take last;
} Origin;

/* The present state, without a token. */
Origin *origin_new(const Game *game, const char *path);
Origin *origin_ref(Origin *origin);
void origin_unref(Origin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origin, origin_unref)

/* The token to print in a view now. */
const char *origin_issue(Game *game, const char *path);
/* A new reference; or NULL if the token means nothing to this game. */
Origin *origin_find(Game *game, const char *path, const char *token);
