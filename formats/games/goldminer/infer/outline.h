/* The outline of a layout for Gold Miner maps: its parts whose sizes vary, and how many bytes lie
 * between them. What those bytes hold is for tiling.h. */
#pragma once

#include "formats/games/goldminer/infer/tiling.h"

enum {
    MOST_PARTS = 5,    /* two numbers as text, the name, the items, and the end */
    MOST_SAMPLES = 24, /* maps whose headers are weighed */
};

typedef enum {
    PART_TEXT,
    PART_ITEMS,
    PART_END,
} OutlinePartType;

typedef enum {
    PADDING_NONE,
    PADDING_FIXED,  /* the text with it has `room` bytes */
    PADDING_LENGTH, /* or a multiple of 4 */
    PADDING_OFFSET, /* or ends at such an offset */
} OutlinePadding;

/* A number among the bytes between the parts, which gives a part's size. */
typedef struct {
    guint at;    /* counted through all those bytes */
    guint width; /* 0 if there is none */
} OutlineMeasure;

typedef struct {
    OutlinePartType type;
    guint lead; /* the bytes before it */
    OutlineMeasure measure;
    /* A text has `factor * measure + extra` bytes, with its terminator. For the items, the measure
     * is `factor` times their number. */
    guint factor;
    guint extra;

    TilingRole role; /* of a text */
    guint unit;      /* the bytes in one of its characters */

    int terminator;     /* or -1 */
    gboolean line_feed; /* whether one follows the terminator */
    OutlinePadding padding;
    guint room;

    guint stride; /* of the items */
} OutlinePart;

/* The maps, and an outline that is being laid over them. */
typedef struct {
    const Bytes *maps;
    guint n_maps;
    Endian endian;
    OutlinePart parts[MOST_PARTS];
    guint n_parts;
    gsize *starts[MOST_PARTS + 1]; /* by part and map: where its lead starts */
} Outline;

static inline gsize part_start(const Outline *outline, guint part, guint map)
{
    return outline->starts[part][map] + outline->parts[part].lead;
}

/* The bytes of the leads of the first `count` parts. */
guint outline_width(const Outline *outline, guint count);

/* The next measure that the last part could have, after `measure`; FALSE if there is none. Start
 * with one that has no width. */
gboolean outline_next_measure(const Outline *outline, OutlineMeasure *measure);
guint32 outline_measure(const Outline *outline, OutlineMeasure measure, guint map);

/* Which map is the nth of those that are weighed; and how many they are. */
guint outline_sample(const Outline *outline, guint nth);
guint outline_samples(const Outline *outline);

/* The costs of the bytes between the parts, and of one part's items. Each appends the TilingCells,
 * unless `cells` is NULL. */
double outline_divide_leads(const Outline *outline, GArray *cells);
double outline_divide_items(const Outline *outline, guint part, GArray *cells);

/* Is called for each way in which the last part can be laid; `starts` has its end then. */
typedef void (*OutlinePartFunc)(Outline *outline, double cost, gpointer data);

/* In texts.c. The last part has its lead. With `picture`, a name must end as a picture's does. */
void outline_try_texts(Outline *outline, TilingRole role, gboolean picture, OutlinePartFunc func,
                       gpointer data);
/* In items.c. With `last`, they must leave the same number of bytes in every map. */
void outline_try_items(Outline *outline, gboolean last, OutlinePartFunc func, gpointer data);

enum {
    LONGEST_LEAD = 64
};
