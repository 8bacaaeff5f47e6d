/* `savefs unpack` and `savefs pack`: writing a tree out, with its games as directories or as files.
 *
 * All is read and judged first. Nothing is written unless the whole plan is sound. */
#pragma once

#include "fs/tree/node.h"

typedef enum {
    EXPORT_UNPACK,
    EXPORT_PACK,
} Direction;

typedef struct {
    Direction direction;
    const char *shown; /* what the user calls the node that is exported */
    const char *destination;
    gboolean force;
    /* Called now and then. `total` is 0 while the plan is still being made. */
    void (*progress)(guint done, guint total, gpointer data);
    gpointer data;
    GString *messages; /* gets the errors and warnings */
} Export;

gboolean tree_export(Node *node, const Export *export);

/* Between export.c, which plans, and output.c, which writes: */

typedef enum {
    OUTPUT_DIRECTORY,
    OUTPUT_GAME_DIRECTORY, /* one in which no other records may stay */
    OUTPUT_RECORD,
    OUTPUT_GAME_FILE,
    OUTPUT_COPY, /* of a file or symbolic link */
} OutputType;

typedef struct {
    OutputType type;
    char *path; /* below the destination; "" for that itself */
    Node *node;
    GBytes *bytes; /* of a game file that was packed */
} Output;

/* `outputs` has each directory before what is in it. */
gboolean outputs_write(const GArray *outputs, const Export *export);
