/* Finding the likeliest layout that fits all of some Gold Miner maps. */
#pragma once

#include "formats/games/goldminer/infer/outline.h"

typedef struct {
    Endian endian;
    OutlinePart parts[MOST_PARTS];
    guint n_parts;
    GArray *leads;      /* the TilingCells of the bytes between the parts */
    GArray *item;       /* and of an item */
    GPtrArray *rivals;  /* for other layouts that fit about as well: a phrase on what differs */
    gboolean cut_short; /* the search ran out of work before it had tried all */
} MapLayout;

/* NULL if none fits. */
MapLayout *map_layout_find(const Bytes *maps, guint count);
void map_layout_free(MapLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MapLayout, map_layout_free)
