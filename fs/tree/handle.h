/* Open files. A handle follows its node through renames, also between the source and a game. */
#pragma once

#include "formats/record.h"
#include "fs/tree/node.h"

struct Handle {
    Node *node;
    int flags;
    Fd fd; /* of a plain node */
    Caching caching;
    gint64 reads_until; /* of a reader through the cache: when it is likely to be done */
    gboolean dirty;     /* written to since the last flush */

    /* The handle's own copy of the text: always for a record's writer, so that writers never mix
     * their bytes; and for a reader of what may change under it. */
    GByteArray *copy;

    /* A record's writer: */
    guint64 game_id; /* its game's node */
    RecordId id;
    Record *base;
    int failure;        /* once a write has failed, so does all else */
    gboolean recreated; /* the record had been removed */
    gboolean dated;     /* the node's times already stand for the written text */
    gboolean fresh;     /* opened to append, and nothing is written yet */
    gsize saved;        /* how much of the text was accepted, and not written over since */
    gsize checked;      /* how much of the text was judged, or G_MAXSIZE if it has holes */
};

/* A handle that is not yet set up for its kind of node. */
Handle *handle_new(Node *node, int flags);
void handle_free(Handle *handle);
gboolean handle_writes(const Handle *handle);
gboolean node_has_writer(const Node *node);

/* Sets the node's handles up again, after it has changed its type or role. */
void node_rebind(Node *node);

/* In writer.c: a record's writer. */
void writer_bind(Handle *handle);
int writer_open(Handle *handle);
int writer_write(Handle *handle, off_t offset, Text data);
int writer_truncate(Handle *handle, off_t size);
int writer_flush(Handle *handle);
/* An empty file that was left in place of a missing record brings that record back. */
void writer_close(Handle *handle);
/* The writer whose unflushed text gives the node its size, or NULL. */
const Handle *node_pending_writer(const Node *node);
/* A GFunc that keeps a handle's unflushed text as a draft. */
void handle_rescue(gpointer data, gpointer unused);

/* Writes into an array, with zeros in any gap; or resizes it. */
void array_write(GByteArray *array, gsize offset, Text data);
void array_resize(GByteArray *array, gsize size);
GByteArray *array_of_bytes(GBytes *bytes);
