/* What folders and plain nodes share: each operation is the same one on the source. */
#pragma once

#include "fs/source/description_dir.h"
#include "fs/tree/core/handle.h"

typedef enum {
    WATCH_UNTRIED = -1,
    WATCH_POLLED = -2,
} WatchState;

/* How far the polling of a folder has come. */
typedef struct {
    struct stat status;  /* of the folder, at the last poll */
    guint until_listing; /* in polls */
    GPtrArray *news;     /* names that have come or gone, and wait for a look */
    guint64 position;    /* of the last child that had its turn */
} FolderPoll;

/* What a folder or a plain node knows of the source. */
struct Backing {
    struct stat status; /* as last seen */
    Problem *damage;    /* why it is not the game file that it claims to be */
    char *note;         /* why it is not opened, though it could be */
    gboolean born_here; /* made through this mount */
    gint64 quiet_until; /* when a new file may be taken for a game, or a new folder is noted in the
                           state */

    /* Of a folder: */
    int watch; /* its number, or a WatchState */
    gint64 recheck_due;
    GHashTable *doubtful; /* names to check then; NULL for all */
    GPtrArray *unseen; /* the names that a listing has yet to look at, the next one last; or NULL */
    FolderPoll *poll;  /* or NULL */
    guint64 aside_id;  /* a file that got a backup's name at the last change of a name here, and the
                          name that it had */
    char *aside_from;

    DescriptionDir *descriptions;   /* its descriptions, once they were needed */
    gint64 descriptions_due;        /* when to read those again */
    gboolean descriptions_doubtful; /* they may have changed since they were last read */
    guint64 description_maker; /* the caller who is writing one as a new file, as git does; or 0 */
};

Backing *backing_new(const struct stat *status);
void backing_clear(Node *node);

/* Starts the second after which what was made through the mount may be a game file. */
void backing_await_quiet(Node *node);
/* Whether that second has just run out. Schedules the node if it has not. */
gboolean backing_is_quiet_now(Node *node, gint64 now);

/* To be called before a name in a directory is made or changed: 0, or why the source refuses. This
 * fills in the path. */
int backing_begin_altering(const Node *dir, const char *name, SourceAltering altering);
/* To be called at the end of such a request, with its result. `dir` may be NULL. */
int tree_end_altering(Tree *tree, Node *dir, int code);

/* Opens a name in a folder, or sets errno. */
gboolean folder_locate(const Node *folder, const char *name, DirEntry *entry);

/* Whether `status`, of what lies at its name in `dir`, is still that of the node's own file. */
gboolean backing_is_same(const Node *node, int dir, const struct stat *status);
int backing_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting);
int backing_access(Node *node, int mask);
int backing_set_attributes(Node *node, const NodeAttributes *attributes);
int backing_set_xattr(Node *node, const char *name, Bytes value, int flags);
GBytes *backing_get_xattr(Node *node, const char *name);
GBytes *backing_access_list(Node *node, const char *which);
