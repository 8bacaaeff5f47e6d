/* What all searches for checksums start from: the bytes that could be one, and the places where a
 * range could start or end. A cut is such a place; cut N lies before column N.
 *
 * A search compares differences between saves, in which the bytes that never differ cancel out.
 * Each choice that it makes costs the bits that naming it would take, so that a rule which fits
 * only because so many were tried gets a low score. */
#pragma once

#include "formats/learn/checksums/rule.h"

enum {
    LANES = 4,      /* differences that a search looks at; the others only confirm its finds */
    CROWDED = 2000, /* columns, past which the rare kinds are not sought */
};

typedef struct {
    guint64 lane[LANES];
} Lanes;

/* Bytes that change when a key does. */
typedef struct {
    FileRun run;
    guint first; /* the cuts before and behind it */
    guint end;
    double merit; /* in bits: what a rule shows by giving its values, less the cost of naming it */
    /* The merit that it lacks because some of its bytes vary less than others. Any term of a sum
     * can be seen as the checksum of the rest, and the one that varies most is no likelier to be
     * it. */
    double handicap;
    gboolean varies_throughout;
} Candidate;

typedef struct {
    const Saves *saves;
    guint compared[LANES]; /* the saves that are set against the first; 0 where there are too few */
    guint n_lanes;
    float *cut_costs;
    guint32 *cuts;             /* all of them, the most natural first */
    GArray *candidates[8 + 1]; /* by width, for 1, 2, 4 and 8; the cheapest to name first */
    GArray *rules;             /* what the searches have found, not yet confirmed */
} Survey;

/* `steps` has those of each key. */
Survey survey_new(const Saves *saves, const Steps *steps, guint n_steps);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

double survey_cost_of_cut(const Survey *survey, const Candidate *field, guint cut);
/* The differences of a rule's field. */
Lanes survey_field_lanes(const Survey *survey, const Rule *rule);
/* Keeps the rule if its score is worth it. */
void survey_offer(Survey *survey, const Rule *rule);

/* Appends an offset or a cut to an array of gsize, unless it is there. */
void array_add_once(GArray *array, gsize number);

/* Finds numbers by Lanes. It keeps only the first few that have the same. */
typedef struct {
    guint64 *slots; /* a part of the hash, and the number plus one */
    guint64 mask;
} LaneTable;

enum {
    MOST_ALIKE = 12
};

LaneTable lane_table_new(gsize count);
void lane_table_clear(LaneTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaneTable, lane_table_clear)

static inline guint64 lanes_hash(const Lanes *lanes)
{
    const guint64 mixed =
        lanes->lane[0] * 0x9e3779b97f4a7c15U + lanes->lane[1] * 0xc2b2ae3d27d4eb4fU +
        lanes->lane[2] * 0x165667b19e3779f9U + lanes->lane[3] * 0xd6e8feb86659fd93U;
    return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
}

void lane_table_add(LaneTable *table, const Lanes *lanes, guint32 number);

/* Returns how many it has put in `numbers`. Rarely, one of them has other Lanes. */
static inline guint lane_table_find(const LaneTable *table, const Lanes *lanes,
                                    guint32 numbers[MOST_ALIKE])
{
    const guint64 hash = lanes_hash(lanes);
    guint count = 0;
    for (guint64 i = 0; i < MOST_ALIKE; i++) {
        const guint64 slot = table->slots[((hash >> 38) + i) & table->mask];
        if (slot == 0)
            break;
        if (slot >> 32 == (guint32)(hash >> 8))
            numbers[count++] = (guint32)slot - 1;
    }
    return count;
}
