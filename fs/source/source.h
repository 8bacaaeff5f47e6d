/* The directory of game files that is being worked on, with its state. Paths are relative to it. */
#pragma once

#include "formats/model/format.h"
#include "fs/os/claim.h"
#include "fs/os/temporary.h"
#include "fs/os/worker.h"
#include "fs/source/container/container.h"
#include "fs/state/state.h"

#define SOURCE_GONE "the source is gone from its place; unmount, and mount it again"

/* How much of the overlays to use. */
typedef enum {
    RECALL_ALL,
    RECALL_NUMBERING, /* record numbers and `format`, but no drafts or typed text */
    RECALL_NOTHING,
} SourceRecall;

typedef struct {
    const char *path;  /* absolute, and without links; of a directory, or else of a container */
    const char *only;  /* the one name in it to work on, or NULL */
    const char *state; /* absolute, or NULL for the default */
    gboolean read_only;
    SourceRecall recall;
    gboolean shared;  /* other users reach it through the mount */
    gboolean patient; /* no mount has it now, so a daemon that still holds it is about to end */
    const guint64 *budget; /* of the history, in bytes; NULL for the default */
    const char *part;      /* the absolute path in it that is all that will be used; or NULL */
    gboolean watched;      /* whether to follow outside changes */
    gboolean follow;       /* removing a record that others refer to moves the later ones up */
} SourceOptions;

typedef struct {
    SourceOptions options;
    Container *container; /* or NULL */
    const char *folder;   /* the path of `root` */
    Fd root;
    const char *keep_folder; /* the same for the one that has the mount's repository */
    Fd keep;                 /* -1 if that is missing */
    struct stat status;
    State *state;
    char *state_trouble; /* why the state cannot be used; the source is read-only then */
    Claim *claim;
    Worker *reaper;      /* closes replaced files */
    GHashTable *tracked; /* the set of the files in the index of the mount's repository; or NULL */
    struct stat index_status;
} Source;

/* Borrows all that `options` points to. */
Source *source_open(const SourceOptions *options, GError **error);
void source_close(Source *source);

/* Whether the source's path no longer leads to the directory that is open. */
gboolean source_is_gone(const Source *source);
/* To be called before each change. 0; EROFS; or ESTALE, since an edit would land where no one looks
 * for it. */
int source_may_change(const Source *source);

/* Keeps a repository of the source itself from seeing, or cleaning away, that of the mount. */
void source_shield_git(const Source *source);
/* Returns whether there was a shield. */
gboolean source_unshield_git(const Source *source);
/* Whether the mount's repository has the path as one file. */
gboolean source_git_has_file(Source *source, const char *path);
/* Whether a name in the mount's .git belongs to the shield. */
gboolean name_is_git_shield(const char *name);

/* Where a name of the source's own directory lies on disk. Both parts are borrowed. */
DirEntry source_entry(const Source *source, const char *name);

/* Opens the directory of `path`, or sets errno. The entry borrows its name from `path`. With a
 * `mode` other than 0, makes the folders that are missing. */
gboolean source_locate(const Source *source, const char *path, mode_t mode, DirEntry *entry);

/* A source may be a zip archive or a disk image; container/container.h says what the rest does
 * then. For a folder it does nothing, or allows everything. An int is 0 or an errno. */

gboolean file_is_container(const char *path);
/* Whether the source at `path` knows the Finder types of its files; and one of those with the
 * creator behind it, or NULL. */
gboolean source_path_has_finder_types(const char *path);
const char *source_finder_codes(const Source *source, const char *path);
/* Whether a file can have extended attributes. */
gboolean source_keeps_attributes(const Source *source, const char *path);
/* Makes the status of a file tell of its content, wherever that lies. */
void source_amend_status(const Source *source, struct stat *status);
/* Makes the names that were read from a folder those that are to be listed. */
void source_amend_names(const Source *source, gboolean is_root, GPtrArray *names);
/* Whether a name is not to be listed. The second function is to be called before one is looked up.
 */
gboolean source_hides(const Source *source, const char *name);
void source_reveal(const Source *source, const char *folder);

/* If this gives one for a file that is open, the file must be read through it. */
typedef ContainerReading SourceReading;
SourceReading *source_reading_new(const Source *source, const char *path, int fd);
void source_reading_free(SourceReading *reading);
gssize source_read(SourceReading *reading, char *into, gsize size, guint64 offset);

gboolean source_may_save(const Source *source, GError **error);
/* A request calls the first before it changes a name or a file, the second for a file that it has
 * written through a descriptor, and the third at its end. */
typedef ContainerAltering SourceAltering;
int source_begin_altering(const Source *source, SourceAltering altering);
void source_note_written(const Source *source, const char *path);
int source_end_altering(const Source *source, gboolean may_wait);
/* To be called once a game file was written or removed. `format` is that of a new one, or NULL. */
gboolean source_take_game(const Source *source, const char *path, const Format *format,
                          GError **error);

/* Takes in what another program has done to the source. */
void source_refresh(const Source *source);
/* The first gives a ticket for all changes so far. The second tells, without blocking, whether
 * those are where they belong, or have failed to get there. */
guint64 source_hasten(const Source *source);
gboolean source_has_stored(const Source *source, guint64 ticket, GError **error);
/* Does what is due, and returns when to call again: a monotonic time, or G_MAXINT64. */
gint64 source_tick(const Source *source);
/* `path` is "" for the source itself. */
typedef void (*SourceProblemFunc)(ProblemSeverity severity, const char *path, const char *message,
                                  gpointer data);
void source_report(const Source *source, SourceProblemFunc func, gpointer data);
/* Drops those problems at or below a path. */
void source_revert(const Source *source, const char *path);
