/* Where the elements that stand alone (eval/table.h) lie in a file. */
#pragma once

#include "formats/ksy/read/read.h"

typedef struct {
    const Attr *attr;
    KsyOrder order;
    gboolean may_resize; /* nothing in the file tells or depends on where the list ends */
    gboolean is_table;
    guint32 start;    /* of a table */
    guint32 starts[]; /* of each element of another list */
} ListPlace;

/* A table from the paths of lists to their places. */
GHashTable *places_new(void);
/* Adds a list that has been read, if it has a place. */
void places_add(GHashTable *places, const char *path, const KsyReading *reading,
                const KsyObject *holder, const Attr *attr);
gsize place_start(const ListPlace *place, guint32 index);
