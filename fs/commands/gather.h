/* The games at or below a path, for the commands that put several side by side. */
#pragma once

#include "fs/commands/verbs.h"

typedef struct {
    char *path; /* below the folder; "" if the path is a game itself */
    Document *document;
    char *part; /* what the path goes on to name within the game, or "" */
} GatheredGame;

/* An array that owns each GatheredGame. */
GArray *gathered_new(void);
/* Appends the games to `games`, and reports the damaged ones in `reply`. Returns whether the target
 * is a folder of games. */
gboolean games_gather(const VerbTarget *target, const MessageRequest *request, GArray *games,
                      MessageReply *reply);
