/* The view of one game file: what its directory shows that the file does not hold. */
#pragma once

#include "fs/store/state.h"

/* These letters are stored. */
typedef enum {
    ROLE_TEXT = 't',    /* a record's text as typed, or just its mode if the text is empty */
    ROLE_SCRATCH = 's', /* any other file */
    ROLE_DRAFT = 'd',   /* refused text that stays as it is */
    ROLE_WAITING = 'w', /* refused text that is tried again */
    ROLE_REMOVED = 'r', /* a record that is to go when it can */
    ROLE_MISSING = 'm', /* a record that is only out of sight */
    ROLE_NOTE = 'n',
} Role;

typedef struct {
    Role role;
    char *path;   /* within the game directory */
    guint32 mode; /* 0 to follow the game file's */
    gint64 mtime; /* in nanoseconds */
    GBytes *text;
    GPtrArray *problems;
} ViewEntry;

/* An outline, and the digest of the bytes that it was made for. Both are empty if there is none. */
typedef struct {
    char *digest;
    char *outline;
} Edition;

typedef struct {
    Edition current;
    /* The view is written before the game file, so this one holds if the crash came in between. */
    Edition earlier;
    GPtrArray *entries;
} View;

View *view_new(void);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* `outline` may be NULL. */
void edition_set(Edition *edition, GBytes *bytes, const char *outline);

/* Adds an entry with no text, mode or problems. */
ViewEntry *view_add(View *view, Role role, const char *path);

/* The outline to load `bytes` with. `known` says whether the view was made for those very bytes. */
const char *view_outline_for(const View *view, GBytes *bytes, gboolean *known);

GBytes *view_encode(const View *view);
View *view_decode(GBytes *bytes); /* NULL if damaged */

/* NULL without an error if the path has no view. */
View *view_load(const State *state, const char *path, GError **error);

/* Stores the view durably; or removes it, if it has nothing to say. */
gboolean view_save(State *state, const char *path, const View *view, GError **error);
gboolean view_is_empty(const View *view);

/* Moves a damaged view out of the way of the next one. */
void view_set_aside(const State *state, const char *path);
