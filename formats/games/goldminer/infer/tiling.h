/* Dividing bytes that many maps or items have at the same places into fields.
 *
 * A division costs the bits that it takes to state the values in it, and more for each value that
 * does not suit its field's role. The cheapest is the likeliest, and costs of different layouts of
 * the same files can be compared. */
#pragma once

#include "formats/base/bytes.h"

enum {
    WIDEST_GRID = 192
};

typedef enum {
    ROLE_NONE,
    ROLE_TIME,
    ROLE_TARGET,
    ROLE_TYPE,
    ROLE_X,
    ROLE_Y,
    ROLE_BACKGROUND,
    ROLE_MEASURE, /* a count or a length */
} TilingRole;

#define ROLE_BIT(role) (1U << (role))

typedef enum {
    CELL_INTEGER,
    CELL_FLOAT,
    CELL_BYTES,
} TilingCellType;

typedef struct {
    guint at;
    guint width;
    TilingCellType type;
    TilingRole role;
    gboolean is_signed;
    gboolean varies;
    gboolean random; /* its values use nearly all its bits */
    guint suits;     /* the ROLE_BITs that its values would do for */
} TilingCell;

typedef struct {
    const char *bytes; /* row after row */
    guint rows;
    guint width;
    double weight; /* how many rows each of these stands for */
    Endian endian;
    guint8 measures[WIDEST_GRID]; /* the width of a measure that starts here; or 0 */
    gboolean breaks[WIDEST_GRID]; /* no field goes across the start of this byte */
} TilingGrid;

/* The cost of the best division that looks for up to three roles, given as ROLE_BITs. Appends its
 * TilingCells, unless `cells` is NULL. */
double grid_divide(const TilingGrid *grid, guint roles, GArray *cells);

/* What it costs to state these numbers, and to have them in this role. */
double numbers_cost(const double *numbers, guint count, double weight, TilingRole role);

enum {
    MOST_ROWS = 240,
    FIELD_COST = 8,
};
