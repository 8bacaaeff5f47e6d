/* Sums in which a word's position counts, as in the second half of Fletcher's and Adler's
 * checksums. The range reaches from one suspect to the next, and each origin of the positions is
 * tried. */
#include <math.h>

#include "formats/learn/checksums/searches.h"

enum {
    FARTHEST = 1 << 17,      /* origin, in words from the range */
    FARTHEST_MASK = 1 << 12, /* the same where each takes a pass over the words */
    WORK = 1 << 26,
    MOST_FIELDS = 256,
    WIDEST = 8, /* bytes, of a pair of checksums */
};

/* A word that differs. */
typedef struct {
    gint64 index;
    guint64 first;
    guint64 others[LANES];
} Word;

typedef struct {
    Survey *survey;
    Rule rule;
    guint from; /* cuts */
    guint to;
    GArray *words;
    LaneTable fields; /* four times a candidate's index, plus twice its Endian, plus 1 if negated */
    gsize done;
} Search;

static void list_words(Search *search)
{
    const Saves *saves = search->survey->saves;
    const Rule *rule = &search->rule;
    g_array_set_size(search->words, 0);
    for (gsize c = search->from, next = 0; c < search->to; c++) {
        const FileRun run = {(gsize)saves->columns[c] / rule->word * rule->word, rule->word};
        if (run.offset < next || run_end(run) > saves->size)
            continue;
        Word word = {(gint64)(run.offset / rule->word),
                     saves_get(saves, 0, run, rule->word_endian)};
        for (guint l = 0; l < LANES; l++)
            word.others[l] = saves_get(saves, search->survey->compared[l], run, rule->word_endian);
        g_array_append_val(search->words, word);
        next = run_end(run);
    }
}

static Lanes add_up(Search *search)
{
    const Rule *rule = &search->rule;
    guint64 first = 0;
    Lanes lanes = {0};
    for (guint i = 0; i < search->words->len; i++) {
        const Word *word = &g_array_index(search->words, Word, i);
        const guint64 position = (guint64)(rule->origin + rule->step * word->index);
        first += rule->kind == RULE_MASKED ? word->first ^ position : word->first * position;
        for (guint l = 0; l < LANES; l++)
            lanes.lane[l] +=
                rule->kind == RULE_MASKED ? word->others[l] ^ position : word->others[l] * position;
    }
    for (guint l = 0; l < LANES; l++)
        lanes.lane[l] = rule_add(rule, rule_reduce(rule, lanes.lane[l]),
                                 rule_negate(rule, rule_reduce(rule, first)));
    search->done += search->words->len;
    return lanes;
}

static void offer(const Search *search, guint32 number, gint64 distance)
{
    const Survey *survey = search->survey;
    Rule rule = search->rule;
    const Candidate *field =
        &g_array_index(survey->candidates[rule.field.length], Candidate, number / 4);
    rule.field = field->run;
    rule.handicap = field->handicap;
    rule.endian = (Endian)(number / 2 % 2);
    rule.negated = number % 2 == 1;
    rule.score = field->merit - 12 - survey_cost_of_cut(survey, field, search->from) -
                 survey_cost_of_cut(survey, field, search->to) - 1.2 * log2((double)distance + 2);
    if (rule_set_range(&rule, survey->saves, search->from, search->to - 1, 0))
        survey_offer(search->survey, &rule);
}

/* The positions count up from before the range, or down to somewhere behind it. */
static void try_origins(Search *search, gint64 step)
{
    Rule *rule = &search->rule;
    const Word *edge = &g_array_index(search->words, Word, step > 0 ? 0 : search->words->len - 1);
    const gint64 room =
        step > 0 ? edge->index : (gint64)(search->survey->saves->size / rule->word) - edge->index;
    const gint64 period = rule->modulus ? (gint64)rule->modulus : (gint64)rule_mask(rule) + 1;
    const gint64 farthest =
        MIN(MIN(room + 1, period - 1), rule->kind == RULE_MASKED ? FARTHEST_MASK : FARTHEST);
    rule->step = step;
    rule->origin = -step * edge->index;
    Lanes lanes = add_up(search);
    rule->origin += ABS(step);
    Lanes slope = add_up(search);
    for (guint l = 0; l < LANES; l++)
        slope.lane[l] = rule_add(rule, slope.lane[l], rule_negate(rule, lanes.lane[l]));
    for (gint64 distance = 0; distance <= farthest && search->done++ < WORK; distance++) {
        guint32 found[MOST_ALIKE];
        rule->origin = distance * ABS(step) - step * edge->index;
        if (rule->kind == RULE_MASKED)
            lanes = add_up(search);
        for (guint i = lane_table_find(&search->fields, &lanes, found); i-- > 0;)
            offer(search, found[i], distance);
        for (guint l = 0; l < LANES; l++)
            lanes.lane[l] = rule_add(rule, lanes.lane[l], slope.lane[l]);
    }
}

static void list_fields(Search *search)
{
    const GArray *fields = search->survey->candidates[search->rule.field.length];
    for (guint32 number = 0; number < 4 * MIN(fields->len, MOST_FIELDS); number++) {
        Rule rule = search->rule;
        rule.field = g_array_index(fields, Candidate, number / 4).run;
        rule.endian = (Endian)(number / 2 % 2);
        Lanes lanes = survey_field_lanes(search->survey, &rule);
        for (guint l = 0; number % 2 == 1 && l < LANES; l++)
            lanes.lane[l] = rule_negate(&rule, lanes.lane[l]);
        if (rule.word == 1 ? rule.field.length > 1 || rule.endian == ENDIAN_LITTLE
                           : rule.endian == rule.word_endian)
            lane_table_add(&search->fields, &lanes, number);
    }
}

static void try_shape(Search *search, const GArray *cuts)
{
    g_auto(LaneTable) fields = lane_table_new(4 * (gsize)MOST_FIELDS);
    search->fields = fields;
    const gint64 word = search->rule.word;
    list_fields(search);
    for (guint pair = 0; pair < cuts->len * cuts->len && search->done < WORK; pair++) {
        search->from = (guint)g_array_index(cuts, gsize, pair / cuts->len);
        search->to = (guint)g_array_index(cuts, gsize, pair % cuts->len);
        if (search->from >= search->to)
            continue;
        const guint32 *columns = search->survey->saves->columns;
        const FileRun range = {columns[search->from],
                               columns[search->to - 1] + 1 - columns[search->from]};
        if (!saves_have_use(search->survey->saves, range, BYTE_KEY))
            continue;
        list_words(search);
        const gint64 steps[] = {-1, 1, -word, word};
        const gboolean masked = search->rule.kind == RULE_MASKED;
        for (guint i = 0; search->words->len > 0 && i < (masked && word > 1 ? 4U : 2U); i++)
            try_origins(search, steps[i]);
    }
}

static gboolean may_be_checksum(const Saves *saves, gsize offset)
{
    return saves_differ_at(saves, offset) && saves->uses[offset] != BYTE_KEY;
}

static GArray *list_cuts(const Saves *saves, const GArray *suspects)
{
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(gsize));
    array_add_once(cuts, 0);
    array_add_once(cuts, saves->n_columns);
    for (guint i = 0; suspects->len <= MOST_SUSPECTS && i < suspects->len; i++) {
        FileRun run = g_array_index(suspects, FileRun, i);
        array_add_once(cuts, saves_columns_before(saves, run.offset));
        array_add_once(cuts, saves_columns_before(saves, run_end(run)));
        /* The rest of it may change less often, or be the other half of a pair. */
        while (run.length < WIDEST && may_be_checksum(saves, run.offset - 1))
            run = (FileRun){run.offset - 1, run.length + 1};
        while (run.length < WIDEST && may_be_checksum(saves, run_end(run)))
            run.length++;
        array_add_once(cuts, saves_columns_before(saves, run.offset));
        array_add_once(cuts, saves_columns_before(saves, run_end(run)));
    }
    for (gsize margin = 2; suspects->len > MOST_SUSPECTS && margin <= 4; margin += 2) {
        array_add_once(cuts, saves_columns_before(saves, margin));
        array_add_once(cuts, saves_columns_before(saves, saves->size - margin));
    }
    return cuts;
}

void search_weighted(Survey *survey, const GArray *suspects)
{
    static const struct {
        RuleKind kind;
        guint word;
        guint width;
        guint64 modulus;
    } SHAPES[] = {
        {RULE_WEIGHTED, 1, 1, 255},   {RULE_WEIGHTED, 1, 1},
        {RULE_WEIGHTED, 1, 2},        {RULE_WEIGHTED, 1, 2, ADLER_MODULUS},
        {RULE_WEIGHTED, 2, 2, 65535}, {RULE_WEIGHTED, 2, 2},
        {RULE_WEIGHTED, 1, 4},        {RULE_WEIGHTED, 4, 4},
        {RULE_MASKED, 2, 2},          {RULE_MASKED, 1, 2},
        {RULE_MASKED, 1, 1},
    };
    g_autoptr(GArray) cuts = list_cuts(survey->saves, suspects);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    Search search = {survey, .words = words};
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(SHAPES); i++) {
        search.rule = (Rule){.kind = SHAPES[i / 2].kind,
                             .field = {0, SHAPES[i / 2].width},
                             .word = SHAPES[i / 2].word,
                             .word_endian = (Endian)(i % 2),
                             .modulus = SHAPES[i / 2].modulus};
        if ((search.rule.word > 1 || i % 2 == 0) &&
            (search.rule.kind == RULE_WEIGHTED || survey->saves->n_columns <= CROWDED))
            try_shape(&search, cuts);
    }
}
