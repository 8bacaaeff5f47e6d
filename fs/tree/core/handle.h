/* Open files. A handle follows its node through renames, also between the source and a game. */
#pragma once

#include "fs/game/views.h"
#include "fs/tree/core/node.h"
#include "fs/tree/core/text_buffer.h"

struct Handle {
    Node *node;
    int flags;
    Fd fd; /* of a file that is on disk: one that passes through, or a scratch file */
    HandleCaching caching;
    gboolean dirty;         /* written to since the last flush */
    gboolean unstored;      /* it has made or emptied the file, and the source has not been told */
    GBytes *content;        /* of a virtual file */
    SourceReading *reading; /* through which `fd` must be read; or NULL */

    /* The writer of a record or of a view: */
    ViewSaving *saving; /* of a view */
    TextBuffer *buffer;
    guint64 game_id; /* its game's node */
    char *path;
    char *whole_path; /* from the root */
    Program *program; /* that opened it; or NULL */
    guint saves;      /* as in Edit */
    Record *base;
    Record *original; /* of a raw file: what it held when it was opened */
    int failure;      /* once a write has failed, so does all else */
    gboolean raw;
    gboolean recreated; /* the record had been removed */
    gboolean dated;     /* the node's times already stand for the written text */
    gboolean fresh;     /* opened to append, and nothing is written yet */
};

/* A handle that is not yet set up for its type of node. */
Handle *handle_new(Node *node, int flags);
void handle_free(Handle *handle);
gboolean handle_writes(const Handle *handle);
gboolean node_has_reader(const Node *node);
gboolean node_has_writer(const Node *node);
/* Sets the node's handles up again, after it has changed its type or place. */
void node_rebind(Node *node);

/* The text that it reads: its buffer, or else `shown`. */
Bytes handle_text(const Handle *handle, GBytes *shown);

/* Operations for a handle that has a descriptor. */

/* EMFILE if the rest of the descriptors are needed for the daemon's own work; else 0. */
int descriptor_may_open(const Tree *tree);
Fd descriptor_open(DirEntry entry, int flags);
/* Makes a file, a directory or a link. With `fd`, makes a regular file and opens it. */
int descriptor_make(DirEntry entry, const NodeCreation *creation, int flags, Fd *fd);
/* Takes `fd`, of the file that its node now stands for. What it had written but not flushed, as a
 * record's writer, goes into that file. */
void descriptor_rebind(Handle *handle, Fd fd);
int descriptor_read(Handle *handle, off_t offset, gsize size, GBytes **bytes);
int descriptor_write(Handle *handle, off_t offset, const char *data, gsize *size);
int descriptor_truncate(Handle *handle, off_t size);
int descriptor_allocate(Handle *handle, int mode, off_t offset, off_t length);
int descriptor_flush(Handle *handle);
/* A path that leads to the node's own file, even if that is a symbolic link or has lost its name.
 * If `entry` has a directory, the file is opened from there as `pinned`. Otherwise one of the
 * node's handles serves, or else `pinned` as it was given. NULL with errno. */
char *descriptor_path(const Node *node, DirEntry entry, Fd *pinned);
/* Sets the attributes of the file at such a path: 0 or an errno. */
int descriptor_set_attributes(const char *path, const NodeAttributes *attributes);
/* The same for an extended attribute, as NodeOps.set_xattr. */
int descriptor_set_xattr(const char *path, const char *name, Bytes value, int flags);
GBytes *descriptor_get_xattr(const char *path, const char *name);
