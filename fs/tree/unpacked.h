/* A folder that holds a game's records as ordinary files: one that `unpack` wrote, or one that is
 * being filled through the mount. */
#pragma once

#include "formats/edit.h"
#include "fs/tree/node.h"

typedef struct {
    Node *folder;
    const Format *format; /* NULL if its `format` names none */
    Document *document;   /* NULL unless the records are complete and right */
    GPtrArray *edits;     /* an Edit for each record, with its verdict */
    GPtrArray *records;   /* their Nodes */
    GPtrArray *others;    /* the Nodes of all else in it and in its groups */
    GString *errors;      /* one line each */
} Unpacked;

/* Whether the folder has a file called `format`, and that is ours or it has a game's records. */
gboolean folder_is_unpacked(Node *folder);

/* A cheap test that fails for most folders that lack a record. */
gboolean folder_may_be_complete(Node *folder);

/* Reads a folder that is unpacked. Errors call it `shown`; the game file is to be `file_name`. */
Unpacked *unpacked_read(Node *folder, const char *shown, const char *file_name);
void unpacked_free(Unpacked *unpacked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacked, unpacked_free)

/* Appends an error if the folder's name would not make its game file one. */
gboolean unpacked_check_name(Unpacked *unpacked, const char *shown);
