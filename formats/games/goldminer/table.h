/* Finding the items of a map: by their count, from the end. */
#pragma once

#include "formats/base/problem.h"
#include "formats/games/goldminer/header.h"

enum {
    ITEM_SIZE = 12,
    SMALL_LIMIT = 64, /* types are below this, and most coordinates are not */
};

typedef struct {
    gsize offset; /* of the count */
    guint32 count;
    Endian endian;
    gboolean understood;
    HmbHeader header;
} HmbTable;

/* NULL, or why the bytes are no map. */
Problem *table_locate(Bytes bytes, HmbTable *table);

/* Another reading that fits about as well, and gives other values. */
gboolean table_find_rival(Bytes bytes, const HmbTable *table, HmbTable *rival);
