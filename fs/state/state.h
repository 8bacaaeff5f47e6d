/* The state directory, `.savefs` by default. docs/contributing/storage.md gives its format.
 *
 * It mirrors the source: what is remembered about `maps/map1.hmb` lies in the directory
 * `files/maps/map1.hmb`, under reserved names, so that renaming a folder is one rename here too.
 * Nothing is made until something is to be stored. homes.h says when a path lies in the directory
 * of another folder. */
#pragma once

#include "fs/state/homes.h"

typedef struct State State;

/* `directory` is an absolute path, or NULL for the default in the source. Borrows `source`. */
State *state_new(int source, const char *source_path, const char *directory);
void state_free(State *state);

/* How many bytes the history may take, and does. */
typedef struct {
    guint64 limit;
    guint64 used; /* at most */
    gboolean counted;
} StateBudget;

StateBudget *state_budget(State *state);

/* A burst is the changes, to any files, that are less than STEP_GAP apart. It is known by the time
 * of its start, in microseconds since 1970. */
enum {
    STEP_GAP = G_USEC_PER_SEC
};
gint64 state_burst(const State *state);
gint64 state_burst_end(const State *state); /* monotonic, if no change follows */
/* The first is to be called before a change, and the second after it. */
void state_join_burst(State *state);
void state_prolong_burst(State *state);
/* Starts a burst that is kept apart from the changes before and after. */
gint64 state_new_burst(State *state);
/* While a burst is held, all changes belong to it, however far apart. 0 lets go of it. */
void state_hold_burst(State *state, gint64 burst);

/* Fails if the directory exists and this release must keep its hands off it. */
gboolean state_check(const State *state, GError **error);

/* To be called before a path's overlay changes, since version 1 has the scratch files in that. */
gboolean state_migrate(State *state, const char *path, GError **error);

/* To be called before anything changes. Makes or migrates the directory, and leaves a mark in it
 * that tells the next state_recover to look for litter, unless state_free removes it first. */
gboolean state_begin(State *state, GError **error);
void state_recover(const State *state);

/* The directory for a path of the source. The first gives -1 with errno if there is none. */
Fd state_find(const State *state, const char *path);
/* As state_find, for a directory of scratch files. Reading must not migrate a state of version 1,
 * so its scratch files are then read from a temporary copy. */
Fd state_find_scratch(State *state, const char *path);
Fd state_make(State *state, const char *path, GError **error);

/* The same, but it outlasts a power cut only after the next state_make or state_sync. */
Fd state_make_quickly(State *state, const char *path, GError **error);
gboolean state_sync(State *state); /* sets errno */
/* Visits the directories that have what is kept at and below a path. */
void state_walk(const State *state, const char *path, StateDirFunc func, gpointer data);
/* Removes a file from a path's directory, and the directory too if that empties it. */
gboolean state_remove(const State *state, const char *path, const char *name);

/* Follows a rename. A history that the new name already has stays, and so does the old name's. */
gboolean state_move(State *state, const char *from, const char *to, GError **error);

/* Whether a folder was made through a mount, and so may become a game file. */
gboolean state_is_made_here(const State *state, const char *path);
gboolean state_set_made_here(State *state, const char *path, gboolean made_here, GError **error);

#define STEP_PREFIX ".savefs-step-"
#define NUMBERING_PREFIX ".savefs-outline-"
#define UNDONE_NAME ".savefs-undone"
#define TRAITS_NAME ".savefs-traits"
#define PLAIN_MARK_NAME ".savefs-passes-through"
