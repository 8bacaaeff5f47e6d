/* What passes through: each operation is the same one on the source. */
#pragma once

#include "fs/tree/handle.h"

int plain_stat(Node *node, struct stat *status);

/* With `handle`, makes a regular file and opens it with `flags`. */
int plain_make(Node *folder, const char *name, const Creation *creation, int flags, Handle **handle,
               Node **made);
int plain_remove(Node *node);
/* Puts a file that is about to lose its name in the history, if it is one that belongs there. */
int plain_keep(Node *node);

int plain_open(Handle *handle);
/* For a handle whose node has just become a plain one. */
void plain_reopen(Handle *handle);
int plain_read(Handle *handle, off_t offset, gsize size, GBytes **bytes);
int plain_write(Handle *handle, off_t offset, const char *data, gsize *size);
int plain_truncate(Handle *handle, off_t size);
int plain_flush(Handle *handle);

/* Up to `most` bytes of a regular file, or NULL with errno. */
GBytes *plain_content(const Node *node, gsize most);

/* Changes a plain node into one of a game's, with this text. It has its name there already. */
void plain_become_text(Node *node, Game *game, GBytes *content);
