/* The source's side of the tree: which node each name on disk is, and keeping that true. */
#pragma once

#include "fs/tree/node.h"

#define GIT_NAME ".git"

typedef enum {
    WATCH_UNTRIED = -1,
    WATCH_POLLED = -2,
} WatchState;

/* A folder or a plain node, by the file's type. */
Node *backed_node_new(Tree *tree, const struct stat *status);
Backing *backing_new(const struct stat *status);
void backing_free(Backing *backing);
void backing_tick(Node *node, gint64 now);

/* Starts the second after which a file that was made through the mount may be a game file. */
void backing_unsettle(Node *node);

/* Open a folder, a name in it, or where a node of the source is. They set errno, to ESTALE if the
 * node has lost its name. */
Fd folder_open(const Node *folder);
gboolean folder_spot(const Node *folder, const char *name, Spot *spot);
gboolean node_spot(const Node *node, Spot *spot);

gboolean node_is_in_git(const Node *node);

/* Whether a name may be made in a folder: 0 or an errno. */
int folder_admit(Node *folder, const char *name);

/* Both look at the disk. */
Node *folder_lookup(Node *folder, const char *name);
int folder_list(Node *folder);

/* Looks at a name's content too, and tells the observer. */
void folder_recheck(Node *folder, const char *name);
/* The same for every name in a folder; and for every folder below it that was ever looked at. */
int folder_rescan(Node *folder);
void folder_rescan_deep(Node *folder);

/* In follow.c: hearing of outside changes. */
void folder_watch(Node *folder, int dir);
void folder_unwatch(Node *folder);
void folder_follow_tick(Node *folder, gint64 now);
