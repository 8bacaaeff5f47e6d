/* What a container holds: a table from each path to its ContainerItem. */
#pragma once

#include "formats/model/text.h"
#include "fs/os/io.h"

enum {
    MOST_ITEMS = 100000,
    LONGEST_ITEM_PATH = 1024,
    FINDER_CODE_SIZE = 4,
};

#define TOO_MANY_ITEMS "too large: it has more than 100,000 entries"

typedef struct {
    char *path;
    guint32 mode; /* with the type: a file, a directory or a link */
    guint64 size;
    gint64 mtime;                     /* in nanoseconds */
    char *digest;                     /* of its content, once that is known */
    char *stamp;                      /* most changes of the content change this too */
    char codes[2 * FINDER_CODE_SIZE]; /* the Finder type and the creator; or zeros */
    guint64 index;                    /* the reader's own */
} ContainerItem;

/* What a Mac gives a file whose type or creator it does not know. */
#define NO_FINDER_CODE "????"

gboolean finder_code_is_set(const char *code);

/* With copies of the strings. NULL gives NULL. */
ContainerItem *item_copy(const ContainerItem *model);
void item_free(ContainerItem *item);

GHashTable *items_new(void);
/* Adds or replaces one with a copy of the model. */
ContainerItem *items_put(GHashTable *items, const ContainerItem *model);
/* Borrowed, with each directory before what is in it. */
GPtrArray *items_sorted(GHashTable *items);
/* Whether savefs has a use of its own for the path, so that no container shows it or gets it. */
gboolean item_path_is_ours(const char *path);

/* A table from the path of each entry that is not shown to the reason. */
GHashTable *left_out_new(void);

/* For a container's listing, which comes from a stranger. Adds an item, or leaves it out if it has
 * a `flaw`, or a name that is there twice, would leave the tree or is too long. */
void items_offer(GHashTable *items, const ContainerItem *model, const char *flaw,
                 GHashTable *left_out);
/* Adds the folders that are only implied, and leaves out what lies within a file or a link. Fails
 * if all of it is too much. */
gboolean items_complete(GHashTable *items, GHashTable *left_out, GError **error);
/* Fails if a new item of this path would be left out. */
gboolean item_path_is_admitted(const char *path, GError **error);
