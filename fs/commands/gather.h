/* The games at or below a path, for the commands that put several side by side. */
#pragma once

#include "fs/commands/verbs.h"

typedef struct {
    char *path; /* below the folder; "" if the path is a game itself */
    Document *document;
} Gathered;

/* An array that owns its Gathered. */
GArray *gathered_new(void);
/* Appends the games, and tells of those that are damaged. Returns whether the target is a folder.
 */
gboolean games_gather(const Target *target, const Request *request, GArray *games, Reply *reply);
