/* Hints, from inotify, that something in a directory of the source may have changed. */
#pragma once

#include <glib.h>

typedef enum {
    HINT_DONE,     /* a file was written and closed, or moved into place */
    HINT_BUSY,     /* a name changed, and may be about to change again */
    HINT_LOST,     /* the directory is no longer watched */
    HINT_OVERFLOW, /* hints were dropped, for any directory */
} Hint;

/* `name` is NULL for the directory itself. */
typedef void (*HintFunc)(int watch, const char *name, Hint hint, gpointer data);

/* A descriptor to poll, or -1 if inotify cannot be had. */
int watcher_open(void);

/* The number of a new watch; -1 if there can be none, or if it would miss other machines' changes.
 */
int watcher_add(int watcher, int dir);
void watcher_remove(int watcher, int watch);

/* Delivers the hints that are ready. */
void watcher_read(int watcher, HintFunc func, gpointer data);
