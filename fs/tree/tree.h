/* The tree that a mount shows: all that a filesystem does, with no kernel in sight.
 *
 * One thread uses a tree. Functions that return an int give 0 or an errno, and send the reason for
 * a refusal to the log (g_message). A Node stays valid until the next tree_tick, and for as long as
 * the kernel has looked it up and not forgotten it. */
#pragma once

#include <sys/statvfs.h>

#include "formats/model/text.h"
#include "fs/source/source.h"

typedef struct Handle Handle;
typedef struct Node Node;
typedef struct Tree Tree;

enum {
    ROOT_ID = 1,
    INPUT_SIZE_LIMIT = 256 << 20, /* of a command */
};

#define CONTROL_NAME ".savefs-control"

/* No format applies that was not asked for, but the built-in ones; and no layer that was not. */
#define ONLY_OPTION "only"

typedef struct {
    SourceOptions source;
    GHashTable *guesses; /* the user's answers to the built-in formats' guesses, or NULL */
    const GPtrArray
        *formats;      /* names of shipped descriptions, absolute paths and ONLY_OPTION; or NULL */
    const char *named; /* the path that a command was given, or NULL */
    FormatUse use;

} TreeOptions;

/* Who caches what the tree shows. Called in the midst of the tree's work. */
typedef struct {
    void (*attributes_changed)(guint64 id, gpointer data);
    /* `retired` is the id of a file that has lost the name for good, or 0. */
    void (*entry_changed)(guint64 directory_id, const char *name, guint64 retired, gpointer data);
    /* The file at this path from the root has another content, which no one wrote there. */
    void (*content_changed)(const char *path, gpointer data);
    gpointer data;
} TreeObserver;

/* Borrows all that `options` points to. */
Tree *tree_open(const TreeOptions *options, GError **error);
void tree_observe(Tree *tree, TreeObserver observer);
/* Stores what is not stored yet; text that was written but never flushed becomes a draft. */
void tree_close(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_close)

/* Does what is due, and returns when to call again: a monotonic time, or G_MAXINT64. */
gint64 tree_tick(Tree *tree);
/* When this descriptor is readable, call tree_read_events. It may be -1. */
int tree_event_fd(const Tree *tree);
void tree_read_events(Tree *tree);
/* To be called when any filesystem was mounted or unmounted, which raises no event. */
void tree_refresh_mounts(Tree *tree);

/* To be called before each request, with the id of the thread that makes it. */
void tree_set_caller(Tree *tree, pid_t thread);

Node *tree_node(const Tree *tree, guint64 id); /* or NULL */
guint64 node_id(const Node *node);
void node_add_lookup(Node *node);
void node_forget(Node *node, guint64 count);

int tree_statfs(const Tree *tree, struct statvfs *status);

/* Names. */
int tree_lookup(Node *dir, const char *name, Node **found);
/* Whether a node that a lookup gave is for that one caller, and not to be cached under the name. */
gboolean node_is_snapshot(const Node *node);
/* Whether the observer will hear in time when this name, which is absent from `dir`, appears. */
gboolean tree_reports_new_name(const Node *dir, const char *name);

/* Gets each entry with the position after it, until it returns FALSE. Position 0 is the start. */
typedef gboolean (*TreeEntryFunc)(const char *name, Node *node, guint64 position, gpointer data);
int tree_list(Node *dir, guint64 position, TreeEntryFunc func, gpointer data);

/* What to make. `mode` has the type; `target` is a symbolic link's. */
typedef struct {
    mode_t mode;
    const char *target;
    uid_t uid;
    gid_t gid;
    mode_t umask;
} NodeCreation;

int tree_make(Node *dir, const char *name, const NodeCreation *creation, Node **made);
int tree_create(Node *dir, const char *name, const NodeCreation *creation, int flags,
                Handle **handle);
int tree_link(Node *node, Node *dir, const char *name, Node **made);
int tree_remove(Node *dir, const char *name, gboolean directory);

typedef struct {
    gboolean replace;
    uid_t uid; /* of the caller */
} TreeRenaming;

int tree_rename(Node *from_dir, const char *from, Node *to_dir, const char *to, TreeRenaming how);
int tree_exchange(Node *dir, const char *name, Node *other_dir, const char *other_name);

/* Attributes. `handle` may be NULL. `lasting` says whether the observer will hear of a change.
 */
int node_stat(Node *node, const Handle *handle, struct stat *status, gboolean *lasting);

int node_access(Node *node, int mask);
int node_read_link(Node *node, char target[PATH_MAX]);

/* What to change: -1 leaves an id or the mode as it is, and UTIME_OMIT a time. */
typedef struct {
    uid_t uid;
    gid_t gid;
    mode_t mode;
    struct timespec times[2];
} NodeAttributes;

int node_set_attributes(Node *node, const NodeAttributes *attributes);
int node_set_size(Node *node, Handle *handle, off_t size);
/* NULL with errno, which is ENODATA if it has none. */
GBytes *node_access_list(Node *node, const char *which);
/* One attribute; or, if `name` is NULL, the names of all, each with a NUL. NULL with errno. */
GBytes *node_get_xattr(Node *node, const char *name);
/* A `value` of NULL removes the attribute. */
int node_set_xattr(Node *node, const char *name, const char *value, gsize size, int flags);
int node_sync_directory(Node *node);

/* Open files. */
typedef enum {
    CACHE_NONE,  /* every read and write must come here */
    CACHE_FRESH, /* what is cached of this file is stale */
    CACHE_KEPT,
} HandleCaching;

/* To be called before a node is opened for reading. Its id may be another node's afterwards. */
void node_glance_at_file(Node *node);

/* In the midst of other work (formats/base/pause.h), the tree can serve requests that only read,
 * for the nodes that node_is_readable_in_pause allows. These two enclose them. */
void tree_begin_pause(Tree *tree);
void tree_end_pause(Tree *tree);
gboolean node_is_readable_in_pause(const Node *node);
gint64 tree_turn_start(const Tree *tree); /* when the work at hand began */

/* What to put in the kernel's cache, at `offset`, for a record that no one has open; or NULL. For a
 * record that was never opened, that is its whole text, which counts as cached from then on. With
 * `now`, the record is about to be opened; if its text has changed, this is the last byte, from
 * which the kernel learns the new size. */
GBytes *node_content_to_cache(Node *node, gboolean now, off_t *offset);
/* The node that is listed after this one, or NULL. */
Node *node_next(const Node *node);

int handle_open(Node *node, int flags, Handle **handle);
/* The same in two halves. Between them, the caller can answer the kernel, and do nothing else. */
int handle_begin_open(Node *node, int flags, Handle **handle);
void handle_end_open(Handle *handle);
Node *handle_node(const Handle *handle);
HandleCaching handle_caching(const Handle *handle);
int handle_read(Handle *handle, off_t offset, gsize size, GBytes **bytes);
/* Says whether the writes from now on go to the end. Those of a mapping never do. */
void handle_set_appending(Handle *handle, gboolean appending);
int handle_write(Handle *handle, off_t offset, const char *data, gsize *size);
int handle_allocate(Handle *handle, int mode, off_t offset, off_t length);
int handle_flush(Handle *handle);
int handle_sync(Handle *handle);
void handle_close(Handle *handle);
/* After a sync of a node, the source may still have to be written. The first starts that, and gives
 * a ticket. The second hardly blocks, and returns EINPROGRESS until it has ended. */
guint64 node_hasten_storing(const Node *node);
int tree_await_storing(Tree *tree, guint64 ticket);

/* `.problems` and the control file are empty until a command gives a handle its content. */
gboolean node_is_problems(const Node *node);
void handle_set_content(Handle *handle, GBytes *content);
/* On the control file: add to the input of the next command, and take all of it. Both fail for any
 * other file, with ENOTTY and NULL. */
int handle_add_input(Handle *handle, Bytes input);
GBytes *handle_take_input(Handle *handle);
