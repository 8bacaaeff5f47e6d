/* The inside of a tree: its nodes, and the directories that hold them.
 *
 * A node is one inode of the kernel's. It keeps its id when it is renamed, and when it changes
 * between a file in the source and a text in a game directory; a name whose file turns into a
 * directory gets a new node. A node lives while it has a name, is remembered by the kernel, or is
 * open. After that it goes at the next tick, so that no pointer goes stale within a request. */
#pragma once

#include "formats/problem.h"
#include "formats/text.h"
#include "fs/store/claim.h"
#include "fs/store/state.h"
#include "fs/store/worker.h"
#include "fs/tree/tree.h"

typedef struct Game Game;

typedef enum {
    NODE_FOLDER,  /* a directory of the source */
    NODE_PLAIN,   /* anything else that passes through */
    NODE_GAME,    /* a game file, as a directory */
    NODE_GROUP,   /* `items` and its kin */
    NODE_TEXT,    /* a record or a scratch file */
    NODE_VIRTUAL, /* a name that can be opened, but is not listed */
} NodeType;

/* What a folder or a plain node knows of the source. */
typedef struct {
    struct stat status; /* as last seen */
    Problem *damage;    /* why it is not the game file that it claims to be */
    gboolean born_here; /* made through this mount */
    gint64 settles;     /* when a new file may be taken for a game, or a new folder is noted */
    int watch;          /* of a folder: its number, or a WatchState */
    gboolean listed;
    gint64 recheck_due;
    GHashTable *doubtful; /* names to check then; NULL for all */
} Backing;

typedef struct {
    GHashTable *by_name;
    GPtrArray *in_order; /* by position */
    guint64 last_position;
} Children;

struct Node {
    Tree *tree;
    guint64 id;
    guint64 lookups; /* the kernel's count */
    Node *parent;    /* NULL for the root, and once it has lost its name */
    char *name;
    guint64 position; /* in its directory's listing; belongs to the name, and never goes back */
    Children *children;
    GSList *handles;
    union {
        Backing *backing; /* of a folder or a plain node */
        Game *game;       /* of all that has a name in a game directory, and of that directory */
    };

    /* For what is not in the source: */
    GByteArray *text; /* NULL for a record in the standard form */
    guint64 serial;   /* st_ino */
    gint64 mtime;     /* in nanoseconds */
    gint64 ctime;
    guint32 key;  /* a record's record_id_key; else 0 */
    guint16 mode; /* 0 to follow the game file's */

    NodeType type : 4;
    guint opened : 1;    /* ever */
    guint stale : 1;     /* the content changed since it was last opened */
    guint rewritten : 1; /* the content changed in place, at `ctime` */
    guint awaited : 1;   /* a writer is about to open it */
    guint vanished : 1;  /* it lost its name to an outside change */
    guint condemned : 1;
};

struct Tree {
    TreeOptions options;
    Fd source;
    Claim *claim;
    Worker *reaper; /* closes replaced files */
    State *state;
    char *state_trouble; /* why the state cannot be used; the tree is read-only then */
    char *state_path;    /* within the source, if an option puts it there */
    GHashTable *shown;   /* with `only`: the names in the root that are ours */
    Observer observer;

    Node *root;
    Node *problems;
    Node *control;
    GHashTable *nodes; /* by id */
    guint64 last_id;
    GHashTable *serials; /* the ranges of st_ino that games have */
    GPtrArray *condemned;

    GHashTable *timed; /* the set of nodes with something due */
    gint64 due;
    Fd watcher;
    GHashTable *watched; /* from a watch to its folder */
};

enum {
    STEP_GAP = G_USEC_PER_SEC,
    SETTLE_DELAY = G_USEC_PER_SEC,
    VIEW_DELAY = G_USEC_PER_SEC / 2,
};

gint64 time_now(void); /* in nanoseconds since 1970 */

Node *node_new(Tree *tree, NodeType type);
gboolean node_is_directory(const Node *node);
gboolean node_is_backed(const Node *node);
gboolean node_has_name(const Node *node);
char *node_path(const Node *node); /* "" for the root */

Node *node_child(const Node *dir, const char *name);
/* The children as they are now, to go through while they change. */
GPtrArray *node_children(const Node *dir);
/* The index of the first child that comes after a position. `dir` has Children. */
guint node_first_after(const Node *dir, guint64 position);
void node_attach(Node *node, Node *dir, const char *name);
/* Gives the node a name in place of its own, and of the node that has that name. */
void node_move(Node *node, Node *dir, const char *name);
/* Takes the name from a node, and from all below it. */
void node_detach(Node *node);
/* The same for a change that the kernel did not ask for. */
void node_vanish(Node *node);
/* To be called when a node may have lost its last use. */
void node_release(Node *node);
void nodes_collect(Tree *tree);
void nodes_free_all(Tree *tree);

void node_announce(const Node *node); /* its attributes changed */
void node_announce_entry(const Node *dir, const char *name);
/* Moves the times of a node that is not in the source. */
void node_touch(Node *node);

/* Has node_tick called at the monotonic time `when`, or earlier. */
void node_schedule(Node *node, gint64 when);
/* Stores all that waits for a timer, as if that had run out. */
void tree_flush(Tree *tree);

#define SOURCE_GONE "the source is gone from its place; unmount, and mount it again"

/* Whether the source's path no longer leads to the directory that is open. */
gboolean tree_source_is_gone(const Tree *tree);
/* 0; EROFS; or ESTALE, since an edit would land where no one looks for it. */
int tree_may_change(const Tree *tree);

/* Logs a failure that has no line, and returns its errno. */
int node_complain(const Node *node, const GError *error);

/* Walks `path` as far as it exists, but not into a game directory; `rest` points at what is left.
 */
Node *tree_resolve(Tree *tree, const char *path, const char **rest);
