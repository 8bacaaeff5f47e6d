/* The overlay of one game file: what its directory shows that the file does not hold. */
#pragma once

#include "fs/os/io.h"

#define OVERLAY_NAME ".savefs-view"

/* These letters are stored. */
typedef enum {
    ROLE_TEXT = 't',      /* a record's text as typed, or just its mode if the text is empty */
    ROLE_SCRATCH = 's',   /* any other file; only in a state of version 1 */
    ROLE_DRAFT = 'd',     /* refused text that stays as it is */
    ROLE_WAITING = 'w',   /* refused text that is tried again */
    ROLE_REMOVED = 'r',   /* an entry that is to go when it can */
    ROLE_MISSING = 'm',   /* an entry that is only out of sight */
    ROLE_DIRECTORY = 'a', /* a directory that the file does not have yet */
    ROLE_NOTE = 'n',
    ROLE_DOUBT = 'u',    /* a typed value that may not be what was meant; the path is `PATH:KEY` */
    ROLE_OMISSION = 'o', /* what an accepted text has removed, or could not set */
} OverlayRole;

typedef struct {
    OverlayRole role;
    char *path;   /* within the game directory */
    guint32 mode; /* 0 to follow the game file's */
    gint64 mtime; /* in nanoseconds */
    GBytes *text;
    GPtrArray *problems;
} OverlayEntry;

/* A numbering, and the digest of the bytes that it was made for. Both are empty for none. */
typedef struct {
    char *digest;
    char *numbering;
} OverlayEdition;

typedef struct {
    OverlayEdition current;
    /* The overlay is written before the game file, so this one holds if a crash came in between. */
    OverlayEdition earlier;
    GPtrArray *entries;
} Overlay;

Overlay *overlay_new(void);
void overlay_free(Overlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overlay, overlay_free)

/* `bytes`, `digest` and `numbering` may be NULL. */
void edition_set(OverlayEdition *edition, GBytes *bytes, const char *numbering);
void edition_set_digest(OverlayEdition *edition, const char *digest, const char *numbering);

/* Adds an entry with no text, mode or problems. */
OverlayEntry *overlay_add(Overlay *overlay, OverlayRole role, const char *path);

/* The numbering to load `bytes` with. Sets `known` to whether the overlay was made for those very
 * bytes, and not for some other version of the file. */
const char *overlay_numbering_for(const Overlay *overlay, GBytes *bytes, gboolean *known);

gboolean overlay_is_empty(const Overlay *overlay);

GBytes *overlay_encode(const Overlay *overlay);
Overlay *overlay_decode(GBytes *bytes); /* NULL if damaged */

/* In a file's directory of the state. The first gives NULL without an error if there is none. */
Overlay *overlay_read(int dir, GError **error);
gboolean overlay_write(int dir, const Overlay *overlay, GError **error);
