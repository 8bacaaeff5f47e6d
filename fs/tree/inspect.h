/* A tree as the commands see it. */
#pragma once

#include "fs/game/game.h"
#include "fs/game/unpacked.h"
#include "fs/source/description_dir.h"
#include "fs/tree/tree.h"

typedef enum {
    NODE_FOLDER, /* a directory of the source */
    NODE_PLAIN,  /* anything else that passes through */
    NODE_GAME,   /* a game file, as a directory */
    NODE_GROUP,  /* a directory of records in that */
    NODE_RECORD,
    NODE_SCRATCH_FILE,
    NODE_SCRATCH_FOLDER,
    NODE_VIEWS, /* a `.views` folder */
    NODE_VIEW,
    NODE_VIRTUAL, /* a name that can be opened, but is not listed */
} NodeType;

Source *tree_source(const Tree *tree);
const TreeOptions *tree_options(const Tree *tree);
/* For a command, between two games: no Document that it has no reference to lasts beyond this. */
void tree_begin_turn(Tree *tree);
gboolean tree_is_mounted(const Tree *tree);
/* From a path to why a text that was written there is nowhere. `revert` may remove entries. */
GHashTable *tree_losses(const Tree *tree);
/* Does and stores all that waits for a timer, as if that had run out. */
void tree_flush(Tree *tree);
/* Counts the games and folders that have lost or changed a name. */
guint64 tree_departures(const Tree *tree);

/* A Game only lists what it has changed. This makes the nodes follow, and ends every request, so
 * that no node goes in the midst of one. It returns `code`. */
int tree_take_changes(Tree *tree, int code);

/* Walks `path` as far as it exists, but not into a game directory. Sets `rest` to the part of the
 * path that is left. */
Node *tree_resolve(Tree *tree, const char *path, const char **rest);

NodeType node_type(const Node *node);
Tree *node_tree(const Node *node);
Node *node_parent(const Node *node); /* NULL for the root, and once it has lost its name */
gboolean node_has_name(const Node *node);
Node *node_child(const Node *dir, const char *name); /* if that has been looked at; else NULL */
const char *node_name(const Node *node);
char *node_path(const Node *node); /* "" for the root */
gboolean node_is_in_git(const Node *node);

/* Of a game's directory; NULL for any other node. */
Game *node_game(const Node *node);
/* Why a plain node is not the game file that it claims to be; NULL for any other node. */
const Problem *node_damage(const Node *node);
/* Why a plain node is not opened, though a format reads it; or NULL. */
const char *node_note(const Node *node);
/* Of a folder or a plain node, as last seen. */
const struct stat *node_status(const Node *node);
/* Whether a folder or a plain node was made through this mount. */
gboolean node_is_born_here(const Node *node);
/* Where a node of the source is. Sets errno, to ESTALE if the node has lost its name. */
gboolean node_locate(const Node *node, DirEntry *entry);
/* Up to `most` bytes of the file that such a node stands for, or NULL with errno. */
GBytes *node_read_file(const Node *node, gsize most);

/* The picture that a game names as its background, if that lies beside the game's node; or NULL. */
GBytes *node_background(const Node *game, const Document *document);

/* The ids (guint64) of the games at and below a node that have been looked at. */
GArray *games_known(const Node *node);

/* Looks at all names of a folder: 0 or an errno. */
int folder_list(Node *folder);
/* The same in parts: its sorted names, or NULL with errno; and the node of one of those, or NULL.
 */
GPtrArray *folder_names(Node *folder);
Node *folder_find_listed(Node *folder, const char *name);
/* The children that have nodes now, to go through while they change. */
GPtrArray *node_children(const Node *dir);
Fd folder_open(const Node *folder); /* or -1 with errno */
/* Looks at a name anew, after a command has changed it. */
void folder_forget_name(Node *folder, const char *name);
/* The same for the sidecars of a name. */
void folder_recheck_sidecars(Node *folder, const char *name);

/* The formats that apply in a folder. */
GPtrArray *folder_formats(Node *folder);
/* The DescriptionDirs that apply from outside the source, each with its path. */
const GPtrArray *tree_outer_descriptions(const Tree *tree);
/* The descriptions that lie in a folder. */
const DescriptionDir *folder_descriptions(Node *folder);
/* Takes in at once what has become of those; at the root, of the outer ones too. */
void folder_reload_descriptions(Node *folder);
/* The same for all that apply to a node, as far as they may have changed. That may cost it its
 * name. */
void node_reload_descriptions(Node *node);
/* How the file `name` in the folder is to be recognised. */
FormatCandidate folder_candidate(const Node *folder, const char *name);

/* The first tells whether a folder holds a game's records as ordinary files. The second reads them,
 * and its errors call the folder `shown`. */
gboolean folder_is_unpacked(Node *folder);
Unpacked *folder_read_unpacked(Node *folder, const char *shown, const char *file_name);
/* Whether it was made through a mount, and so may become a game file. */
gboolean folder_is_made_here(const Node *folder);
/* The path of something in it that a game directory cannot hold, or NULL. */
char *folder_find_obstacle(const Node *folder, const Unpacked *unpacked);
/* Whether, in a shared mount, not all its records belong to its owner. */
gboolean folder_has_foreign_records(const Node *folder, const Unpacked *unpacked);
