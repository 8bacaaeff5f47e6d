#include "formats/learn/checksums/natural.h"

#include <math.h>

#include "formats/learn/checksums/survey.h"

enum {
    MOST_OFFSETS = 32,
    WORTH = 4,   /* bits that a fit must show, beyond the number of tries */
    CERTAIN = 8, /* likewise */
};

/* The offsets that one end could have without taking in another column, the most natural first. */
typedef struct {
    const Saves *saves;
    gsize low;
    gsize high;
    GArray *offsets;
} Ends;

static void add(Ends *ends, gsize offset)
{
    const guint8 *uses = ends->saves->uses;
    if (offset >= ends->low && offset <= ends->high && ends->offsets->len < MOST_OFFSETS &&
        !(offset > 0 && uses[offset - 1] == BYTE_KEY && uses[offset] == BYTE_KEY))
        array_add_once(ends->offsets, offset);
}

static void add_round(Ends *ends)
{
    for (gsize unit = (gsize)1 << g_bit_storage(ends->high), found = 0; unit >= 16 && found < 3;
         unit /= 2) {
        const guint before = ends->offsets->len;
        add(ends, ends->high / unit * unit);
        add(ends, (ends->low + unit - 1) / unit * unit);
        found += ends->offsets->len - before;
    }
}

static GArray *list_starts(const Rule *rule, const Saves *saves)
{
    static const gsize HEADERS[] = {4, 8, 16, 2, 12, 32, 6, 20, 24, 64};
    const guint before = saves_columns_before(saves, rule->range.offset);
    Ends ends = {saves, before ? saves->columns[before - 1] + 1 : 0, rule->range.offset,
                 g_array_new(FALSE, FALSE, sizeof(gsize))};
    if (run_end(rule->field) <= rule->range.offset)
        ends.low = MAX(ends.low, run_end(rule->field));
    add(&ends, 0);
    add(&ends, run_end(rule->field));
    add(&ends, ends.low);
    add_round(&ends);
    for (gsize i = 0; i < G_N_ELEMENTS(HEADERS); i++)
        add(&ends, HEADERS[i]);
    add(&ends, ends.high);
    return ends.offsets;
}

static GArray *list_ends(const Rule *rule, const Saves *saves)
{
    const gsize end = run_end(rule->range);
    const guint before = saves_columns_before(saves, end);
    Ends ends = {saves, end, before < saves->n_columns ? saves->columns[before] : saves->size,
                 g_array_new(FALSE, FALSE, sizeof(gsize))};
    if (rule->field.offset >= end)
        ends.high = MIN(ends.high, rule->field.offset);
    if (rule->kind == RULE_CRC)
        ends.high = end;
    add(&ends, rule->field.offset);
    add(&ends, ends.high);
    add_round(&ends);
    add(&ends, ends.low);
    return ends.offsets;
}

/* No seed, a complement, or a sum that starts at one. */
static gboolean is_plain(const Rule *rule, guint64 seed)
{
    return seed == 0 ||
           (!rule->modulus && (seed == rule_mask(rule) || (seed == 1 && rule->kind == RULE_SUM)));
}

static gboolean fits(Rule *rule, const Saves *saves)
{
    for (guint ones = 0; ones < (rule->kind == RULE_CRC ? 2U : 1U); ones++) {
        rule->start = ones ? rule_mask(rule) : 0;
        rule->seed = rule_seed(rule, saves->data[0]);
        if (is_plain(rule, rule->seed))
            return TRUE;
    }
    return FALSE;
}

/* A zero leaves no trace in a sum, so a range that ends at one might end a little further in or
 * out. Later play could put something there. */
static gboolean is_certain_end(const Rule *rule, const Saves *saves, gsize inside, gsize outside)
{
    const gboolean is_limit =
        outside >= saves->size || runs_overlap(rule->field, (FileRun){outside, 1});
    return !saves_all_have(saves, inside, 0) && (is_limit || !saves_all_have(saves, outside, 0));
}

static gboolean is_certain(const Rule *rule, const Saves *saves)
{
    const gsize from = rule->range.offset;
    const gsize to = run_end(rule->range);
    if (rule->kind == RULE_CRC)
        return rule->start != 0 || is_certain_end(rule, saves, from, from - 1);
    return is_certain_end(rule, saves, from, from - 1) && is_certain_end(rule, saves, to - 1, to);
}

gsize rule_seek_natural_range(Rule *rule, const Saves *saves)
{
    if (rule->kind != RULE_SUM && rule->kind != RULE_XOR && rule->kind != RULE_CRC)
        return 0;
    g_autoptr(GArray) starts = list_starts(rule, saves);
    g_autoptr(GArray) ends = list_ends(rule, saves);
    const guint64 stored = saves_get(saves, 0, rule->field, rule->endian);
    const double bits = stored ? 8 * ceil((64 - __builtin_clzll(stored)) / 8.0) : 8;
    gsize done = 0;
    guint tries = 0;
    for (guint both = 0; both < starts->len + ends->len; both++)
        for (guint s = 0; s <= both && s < starts->len; s++) {
            Rule trial = *rule;
            const gsize from = g_array_index(starts, gsize, s);
            if (both - s >= ends->len || (rule->range.offset - from) % rule->word != 0)
                continue;
            trial.range = (FileRun){from, g_array_index(ends, gsize, both - s) - from};
            const double shown = bits - 1.5 - log2(++tries);
            done += trial.range.length;
            if (shown < WORTH)
                return done;
            if (!fits(&trial, saves))
                continue;
            trial.reach =
                shown >= CERTAIN && is_certain(&trial, saves) ? REACH_WHOLE : REACH_NATURAL;
            trial.score += shown;
            *rule = trial;
            return done;
        }
    return done;
}
