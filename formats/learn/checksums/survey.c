#include "formats/learn/checksums/survey.h"

#include <math.h>

enum {
    MOST_RULES = 20000,
    MOST_CANDIDATES = 1 << 15,
    HEADER = 64, /* bytes */
    ROUND = 256,
    BESIDE = 8, /* columns */
};

static double roundness(gsize offset)
{
    return offset ? __builtin_ctzll(offset) : 24;
}

/* Ranges start and end at round offsets, in long runs that never differ, and a header away from a
 * round offset or from the end. */
static double naturalness(const Saves *saves, guint cut)
{
    if (cut == 0 || cut == saves->n_columns)
        return 100;
    const gsize low = saves->columns[cut - 1];
    const gsize high = saves->columns[cut];
    double best = g_bit_storage(low ^ high) - 1;
    const gsize below = high % ROUND;
    const gsize above = ROUND - 1 - low % ROUND;
    const double of_word = MIN(best, 2);
    if (below <= HEADER)
        best = MAX(best, roundness(high - below) - 4 - log2((double)below + 1) + of_word);
    if (above <= HEADER)
        best = MAX(best, roundness(low + 1 + above) - 4 - log2((double)above + 1) + of_word);
    if (saves->size - low <= HEADER)
        best = MAX(best, roundness(0) - 4 - log2((double)(saves->size - low)) + of_word);
    return best;
}

static gint compare_cuts(gconstpointer a, gconstpointer b, gpointer data)
{
    const float *values = data;
    const float left = values[*(const guint32 *)a];
    const float right = values[*(const guint32 *)b];
    return (left < right) - (left > right);
}

static void rank_cuts(Survey *survey)
{
    const guint count = survey->saves->n_columns + 1;
    g_autoptr(GArray) cuts = g_array_sized_new(FALSE, FALSE, sizeof(guint32), count);
    survey->cut_costs = g_new(float, count);
    for (guint32 cut = 0; cut < count; cut++) {
        survey->cut_costs[cut] = (float)naturalness(survey->saves, cut);
        g_array_append_val(cuts, cut);
    }
    g_array_sort_with_data(cuts, compare_cuts, survey->cut_costs);
    survey->cuts = g_array_steal(cuts, NULL);
    for (guint rank = 0; rank < count; rank++)
        survey->cut_costs[survey->cuts[rank]] =
            (float)(rank < 2 ? 1.5 : log2(rank * (log(count) + 1)));
}

/* One step is forgiven, since a short checksum may come out the same by chance. */
static gboolean follows_a_key(Steps own, const Steps *steps, guint n_steps)
{
    for (guint k = 0; k < n_steps; k++)
        if (steps[k] && steps_count(steps[k] & ~own) <= (steps_count(steps[k]) >= 3 ? 1 : 0))
            return TRUE;
    return FALSE;
}

static guint count_new_values(const Saves *saves, gsize offset)
{
    guint count = 0;
    for (guint i = 1; i < saves->count; i++) {
        guint earlier = 0;
        while (saves->data[earlier][offset] != saves->data[i][offset])
            earlier++;
        count += earlier == i;
    }
    return count;
}

static double cost_of_place(const Survey *survey, const Candidate *field)
{
    return 1 + MIN(survey->cut_costs[field->first], survey->cut_costs[field->end]);
}

static gint compare_candidates(gconstpointer a, gconstpointer b, gpointer survey)
{
    const double left = cost_of_place(survey, a);
    const double right = cost_of_place(survey, b);
    return (left > right) - (left < right);
}

static GArray *find_candidates(Survey *survey, gsize width, const Steps *steps, guint n_steps)
{
    const Saves *saves = survey->saves;
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Candidate));
    if (width == 8 && saves->n_columns > CROWDED)
        return all;
    for (gsize at = 0, first = 0; at + width <= saves->size && first < saves->n_columns; at++) {
        first += saves->columns[first] < at;
        Candidate field = {{at, width}, (guint)first, (guint)first};
        for (; field.end < saves->n_columns && saves->columns[field.end] < at + width; field.end++)
            field.merit += 8 * count_new_values(saves, saves->columns[field.end]);
        field.handicap = 8.0 * (saves->count - 1) * (field.end - field.first) - field.merit;
        field.varies_throughout = field.end - field.first == width;
        if (field.end - field.first > (width == 8 ? 4U : 0U) &&
            saves_are_unknown(saves, field.run) &&
            follows_a_key(saves_steps(saves, field.run), steps, n_steps))
            g_array_append_val(all, field);
    }
    g_array_sort_with_data(all, compare_candidates, survey);
    g_array_set_size(all, MIN(all->len, MOST_CANDIDATES));
    for (guint i = 0; i < all->len; i++) {
        Candidate *field = &g_array_index(all, Candidate, i);
        field->merit -= MIN(log2(all->len), cost_of_place(survey, field));
    }
    return all;
}

static void choose_lanes(Survey *survey)
{
    const Saves *saves = survey->saves;
    for (guint i = saves->count; i-- > 1 && survey->n_lanes < LANES;) {
        gboolean is_new = !g_bytes_equal(saves->bytes[i], saves->bytes[0]);
        for (guint lane = 0; lane < survey->n_lanes; lane++)
            is_new &= !g_bytes_equal(saves->bytes[i], saves->bytes[survey->compared[lane]]);
        if (is_new)
            survey->compared[survey->n_lanes++] = i;
    }
}

Survey survey_new(const Saves *saves, const Steps *steps, guint n_steps)
{
    Survey survey = {saves, .rules = g_array_new(FALSE, FALSE, sizeof(Rule))};
    choose_lanes(&survey);
    rank_cuts(&survey);
    for (gsize width = 1; width < G_N_ELEMENTS(survey.candidates); width *= 2)
        survey.candidates[width] = find_candidates(&survey, width, steps, n_steps);
    return survey;
}

void survey_clear(Survey *survey)
{
    g_free(survey->cuts);
    g_free(survey->cut_costs);
    g_array_unref(survey->rules);
    for (gsize width = 1; width < G_N_ELEMENTS(survey->candidates); width *= 2)
        g_array_unref(survey->candidates[width]);
}

double survey_cost_of_cut(const Survey *survey, const Candidate *field, guint cut)
{
    if (cut == field->first || cut == field->end)
        return 1;
    const gboolean is_beside = cut + BESIDE >= field->first && cut <= field->end + BESIDE;
    return is_beside ? MIN(5, survey->cut_costs[cut]) : survey->cut_costs[cut];
}

Lanes survey_field_lanes(const Survey *survey, const Rule *rule)
{
    Lanes lanes = {0};
    const guint64 less = rule_negate(
        rule, rule_reduce(rule, saves_get(survey->saves, 0, rule->field, rule->endian)));
    for (guint l = 0; l < survey->n_lanes; l++) {
        const guint64 stored =
            saves_get(survey->saves, survey->compared[l], rule->field, rule->endian);
        lanes.lane[l] = rule_add(rule, rule_reduce(rule, stored), less);
    }
    return lanes;
}

void survey_offer(Survey *survey, const Rule *rule)
{
    /* A natural range may still raise the score, by the bits of one value. */
    const double hope = survey->saves->n_columns > CROWDED ? 0 : 4;
    if (rule->score + hope >= SCORE_LIKELY &&
        (survey->rules->len < MOST_RULES / 2 ||
         (rule->score >= SCORE_SURE && survey->rules->len < MOST_RULES)))
        g_array_append_vals(survey->rules, rule, 1);
}

void array_add_once(GArray *array, gsize number)
{
    for (guint i = 0; i < array->len; i++)
        if (g_array_index(array, gsize, i) == number)
            return;
    g_array_append_val(array, number);
}

LaneTable lane_table_new(gsize count)
{
    const gsize size = (gsize)1 << g_bit_storage(2 * count + 256);
    return (LaneTable){g_new0(guint64, size), size - 1};
}

void lane_table_clear(LaneTable *table)
{
    g_free(table->slots);
}

void lane_table_add(LaneTable *table, const Lanes *lanes, guint32 number)
{
    const guint64 hash = lanes_hash(lanes);
    for (guint64 i = 0; i < MOST_ALIKE; i++) {
        guint64 *slot = &table->slots[((hash >> 38) + i) & table->mask];
        if (*slot == 0) {
            *slot = (guint64)(guint32)(hash >> 8) << 32 | (number + 1);
            return;
        }
    }
}
