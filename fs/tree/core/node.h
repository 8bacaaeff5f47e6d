/* The inside of a tree: its nodes, and the directories that hold them.
 *
 * A node is one inode of the kernel's. It keeps its id when it is renamed, also when that changes
 * its type, as from a scratch file to a record; a name whose file turns into a directory gets a new
 * node. A node lives while it has a name, is known to the kernel, or is open. After that it goes at
 * the next tick, so that no pointer goes stale within a request. */
#pragma once

#include "fs/tree/inspect.h"

typedef struct Backing Backing;
typedef struct Detection Detection;
typedef struct GameNodes GameNodes;

/* What a type of node does. An operation that is NULL does nothing, or does not apply. */
typedef struct {
    NodeType type;

    int (*stat)(Node *node, const Handle *handle, struct stat *status, gboolean *lasting);
    int (*access)(Node *node, int mask);
    int (*set_attributes)(Node *node, const NodeAttributes *attributes);
    /* A value without data removes the attribute. */
    int (*set_xattr)(Node *node, const char *name, Bytes value, int flags);
    /* The value of a `user.*` attribute; or their names if `name` is NULL. NULL with errno. */
    GBytes *(*get_xattr)(Node *node, const char *name);
    /* NULL with errno, which is ENODATA if it has none. */
    GBytes *(*access_list)(Node *node, const char *which);
    int (*read_link)(Node *node, char target[PATH_MAX]);
    /* Removes what the node stands for, and takes its name. A directory shows nothing by then. */
    int (*remove)(Node *node);
    /* Does what is due, and schedules the node again for what is not. */
    void (*tick)(Node *node, gint64 now);

    /* Of a game's directory: makes its nodes show what the Game has changed. */
    void (*take_changes)(Node *node, const GameChanges *changes);
    void (*before_detach)(Node *node);
    void (*clear)(Node *node);

    /* Directories. */

    /* Makes the child of this name agree with what it stands for. ENOENT if there is none. */
    int (*lookup)(Node *dir, const char *name, Node **found);
    /* The same for all names. */
    int (*list)(Node *dir);
    /* The same for one name, or all if that is NULL, when the times are not to be trusted. */
    void (*recheck)(Node *dir, const char *name);
    /* The same for some names, if no events tell of changes. */
    void (*poll)(Node *dir);
    /* A name that can be opened but is not listed; or NULL. */
    Node *(*unlisted)(Node *dir, const char *name);
    /* Whether a file of this type may be given the name: 0 or an errno. */
    int (*admit)(Node *dir, const char *name, mode_t type);
    /* With `handle`, makes a regular file and opens it with `flags`. */
    int (*make)(Node *dir, const char *name, const NodeCreation *creation, int flags,
                Handle **handle, Node **made);
    /* A name in it is about to be made, or to be `leaving`, through the mount. */
    void (*before_naming)(Node *dir, const char *name, gboolean leaving);
    /* Something in it was written or renamed into place. Fails only if the disk refuses. */
    int (*entry_arrived)(Node *dir, const char *name);
    int (*sync_directory)(Node *dir);

    /* Files. */

    /* All of a regular file, for a rename that has to carry it elsewhere. NULL with errno. */
    GBytes *(*content)(Node *node, gsize most);
    int (*open)(Handle *handle);
    void (*opened)(Handle *handle); /* the part of that which cannot fail */
    int (*read)(Handle *handle, off_t offset, gsize size, GBytes **bytes);
    int (*write)(Handle *handle, off_t offset, const char *data, gsize *size);
    int (*truncate)(Handle *handle, off_t size);
    int (*allocate)(Handle *handle, int mode, off_t offset, off_t length);
    int (*flush)(Handle *handle);
    int (*sync)(Handle *handle);
    void (*close)(Handle *handle);
    /* The mount ends while it is open: keeps text that was never flushed as a draft. */
    void (*rescue)(const Handle *handle);
    /* Sets a handle up again, after its node has moved to another place or become this type. */
    void (*rebind)(Handle *handle);
} NodeOps;

typedef struct {
    GHashTable *by_name; /* NULL while there are few */
    GPtrArray *in_order; /* by position */
    guint64 last_position;
} NodeChildren;

/* See snapshot.h. */
typedef struct {
    guint64 game_id;
    char *path;
    struct stat status;
    gboolean outdated; /* the record has another text by now */
} Snapshot;

struct Node {
    const NodeOps *ops;
    Tree *tree;
    guint64 id;
    guint64 lookups; /* the kernel's count */
    Node *parent;    /* NULL for the root, and once it has lost its name */
    char *name;
    char short_name[8]; /* what that points at, if it fits */
    guint64 position;   /* in its directory's listing; belongs to the name, and never goes back */
    NodeChildren *children;
    GSList *handles;
    union {
        Backing *backing; /* of a folder or a plain node */
        GameNodes *owner; /* of a game's directory, and of all that has a name in it */
    };

    /* For what is not in the source: */
    GBytes *text; /* of a record, while it is open or has lost its name */
    Snapshot *snapshot;
    guint64 serial; /* st_ino; also of a folder that may become a game's, and must keep it then */
    gint64 mtime;   /* in nanoseconds */
    gint64 ctime;
    guint16 mode;      /* 0 to follow the game file's */
    guint16 last_mode; /* of that file, once the node has left the game */

    guint listed : 1;    /* of a directory: all its names have had nodes */
    guint opened : 1;    /* ever */
    guint stale : 1;     /* the content changed since it was last opened */
    guint emptied : 1;   /* a writer cut it to nothing, and no one has read it since */
    guint set_aside : 1; /* a scratch file that was one of its game's records */
    guint vanished : 1;  /* it lost its name to an outside change */
    guint away : 1; /* a game whose file has gone. It is hidden, and goes on if the file is back
                       before its folder is listed. */
    guint condemned : 1;
};

struct Tree {
    TreeOptions options;
    Source *source;
    Detection *detection;
    char *state_path;  /* within the source, if an option puts it there */
    GHashTable *shown; /* with `only`: the names in the root that are ours */
    TreeObserver observer;

    Node *root;
    Node *problems;
    Node *control;
    GHashTable *nodes; /* by id */
    guint64 last_id;
    guint open_files;
    GHashTable *serials; /* the ranges of st_ino that games have */
    GPtrArray *condemned;
    guint64 caller;          /* of the request at hand: 1 + its thread's id */
    guint64 paused_caller;   /* of the one that is paused for it */
    GPtrArray *programs;     /* see program.h */
    guint64 git_caller;      /* who holds the lock on an index of git's in the mount; or 0 */
    gboolean git_made_games; /* and has filled a folder that may become a game when they are done */
    guint64
        record_reader; /* the caller who last opened a record to read it, and nothing since; or 0 */
    GHashTable *retried; /* the set of "CALLER/NAME" whose lookups give snapshots */
    GHashTable *losses;  /* from a path to why a text that was written there is nowhere */

    guint64 receiver; /* the game that last took a new file, which may be part of a move; or 0 */
    GameSet games;
    GHashTable *timed; /* the set of nodes with something due */
    gint64 due;
    gint64 games_even_at; /* when the requests will have had as much time as the games' ticks */

    guint64 departures; /* counts the games and folders that have lost or changed a name */

    Fd watcher;
    GHashTable *watched; /* from a watch to its folder */
};

/* The program of the request at hand, or NULL. */
Program *tree_program(const Tree *tree);

Node *node_new(Tree *tree, const NodeOps *ops);
/* Gives it an inode number that is neither a disk's nor a game's. */
void node_take_own_serial(Node *node);
gboolean node_is_directory(const Node *node);
gboolean node_is_shared(const Node *node); /* whether its mount serves other users */

/* The first child that is listed after a position, or NULL. */
Node *node_child_after(const Node *dir, guint64 position);
/* The index of the first child that comes after a position. `dir` has NodeChildren. */
guint node_first_after(const Node *dir, guint64 position);
void node_attach(Node *node, Node *dir, const char *name);
/* Moves it to the end of a directory that has not been listed yet. */
void node_list_last(Node *node);
/* Gives the node a name in place of its own, and of the node that has that name. */
void node_move(Node *node, Node *dir, const char *name);
void nodes_exchange(Node *first, Node *second);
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
/* The same for a file whose inode, `id`, is not to have the name again. */
void node_announce_retired(const Node *dir, const char *name, guint64 id);
/* Tells those who watch a file that its content has changed. */
void node_announce_content(const Node *node);
/* Moves the times of a node that is not in the source. */
void node_touch(Node *node);

/* Has the node's tick called at the monotonic time `when`, or earlier. */
void node_schedule(Node *node, gint64 when);

/* Logs a failure that has no line, and returns its errno. */
int node_complain(const Node *node, const GError *error);
