/* A Mac's disk carries a bare file's Finder type and creator, as a wrapper would. So those keys of
 * `format` can be written there too, though the record does not show them. */
#pragma once

#include "formats/views/rows.h"
#include "fs/game/game.h"

#define FINDER_KEY_DROPPED "%s: dropped, since only a wrapper can carry it; set \"wrapper\" too"

/* Whether such a key has no place in a `format` that has changed from `before` to `after`. */
gboolean game_drops_finder_key(const Game *game, const char *key, const Record *before,
                               const Record *after);

/* Both give the file the codes that an input names, unless `after` has a wrapper for them. The
 * second also warns of those that are dropped, and appends a line to `changes` for each new one. */
gboolean game_set_finder_codes(const Game *game, const Document *after, Bytes format_text,
                               GError **error);
gboolean game_set_finder_codes_of_rows(const Game *game, const Document *before, Rows *rows,
                                       GString *changes, GError **error);
