#include "formats/learn/checksums/choose.h"

#include <math.h>

#include "formats/learn/checksums/natural.h"

enum {
    RIVALRY = 3,     /* bits; a rule that is further behind the best is passed over */
    WORK = 64 << 20, /* bytes, for natural ranges, and again for confirming rules */
    MOST_CHOSEN = 64,
};

typedef enum {
    OVER_KEYS,
    OVER_CHECKSUMS,
    OVER_OTHERS,
} Round;

typedef struct {
    Saves *saves;
    GArray *chosen;
    guint needed; /* how many of those an edit changes */
    gsize done;
} Choice;

static Rule *rule_at(const GArray *rules, guint index)
{
    return &g_array_index(rules, Rule, index);
}

static double standing(const Rule *rule)
{
    return rule->score + 0.85 * rule->handicap;
}

static gint compare_scores(gconstpointer a, gconstpointer b)
{
    return (standing(a) < standing(b)) - (standing(a) > standing(b));
}

static gint compare_fields(gconstpointer a, gconstpointer b)
{
    const Rule *left = a;
    const Rule *right = b;
    return (left->field.offset > right->field.offset) - (left->field.offset < right->field.offset);
}

static gboolean is_same(const Rule *a, const Rule *b)
{
    return a->score == b->score && a->kind == b->kind && a->word == b->word &&
           a->endian == b->endian && a->negated == b->negated &&
           a->field.offset == b->field.offset && a->field.length == b->field.length &&
           a->range.offset == b->range.offset && a->range.length == b->range.length &&
           a->origin == b->origin && a->polynomial == b->polynomial && a->reflects == b->reflects &&
           a->modulus == b->modulus;
}

static gboolean has_twin(const Saves *saves, const Rule *rule, gsize offset)
{
    const guint end = saves_columns_before(saves, run_end(rule->range));
    for (guint c = saves_columns_before(saves, rule->range.offset); c < end; c++) {
        const gsize at = saves->columns[c];
        if (saves_repeat_at(saves, at, offset) && rule_covers(rule, (FileRun){at, 1}))
            return TRUE;
    }
    return FALSE;
}

/* A slot and its backup cancel out in an XOR. A range with both then seems to give any bytes of the
 * backup, only because it has the slot's in it. So a byte that the range repeats shows nothing. */
static void discount_twins(Rule *rule, const Saves *saves)
{
    guint varying = 0;
    guint twins = 0;
    for (gsize at = rule->field.offset; at < run_end(rule->field); at++) {
        varying += saves_differ_at(saves, at) ? 1 : 0;
        twins += saves_differ_at(saves, at) && has_twin(saves, rule, at) ? 1 : 0;
    }
    /* Among many columns, one may be the twin of any byte by chance. */
    if (2 * twins >= varying && twins > 0 && saves->n_columns < exp2(6.0 * (saves->count - 1)))
        rule->score -= 8.0 * twins * (saves->count - 1);
}

/* Gives the best of the new rules their natural ranges, and drops those that were found twice. */
static void refine(Survey *survey, guint refined)
{
    g_autoptr(GArray) fresh = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_append_vals(fresh, rule_at(survey->rules, refined), survey->rules->len - refined);
    g_array_sort(fresh, compare_scores);
    g_array_set_size(survey->rules, refined);
    gsize done = 0;
    for (guint i = 0; i < fresh->len; i++) {
        Rule rule = *rule_at(fresh, i);
        if (i > 0 && is_same(&rule, rule_at(fresh, i - 1)))
            continue;
        if (done >= WORK)
            break;
        discount_twins(&rule, survey->saves);
        done += survey->saves->n_columns;
        if (done < WORK / 2 && survey->saves->same_size && rule.score >= 0)
            done += rule_seek_natural_range(&rule, survey->saves);
        if (rule.score >= SCORE_LIKELY)
            g_array_append_val(survey->rules, rule);
    }
    g_array_sort(survey->rules, compare_scores);
}

/* A number's upper bytes, and the end of a name, may never have differed. */
static void take_whole_keys(Rule *rule, const Saves *saves)
{
    if (rule->reach != REACH_SEEN)
        return;
    gsize from = rule->range.offset;
    gsize to = run_end(rule->range);
    const gboolean starts_in_key = saves_have_use(saves, (FileRun){from, rule->word}, BYTE_KEY);
    for (gsize at = from; starts_in_key && at > 0 && saves->uses[at - 1] == BYTE_KEY &&
                          !saves_differ_at(saves, at - 1);
         at--)
        from -= at - 1 < from && from >= rule->word ? rule->word : 0;
    while (rule->kind != RULE_CRC && saves->uses[to - 1] == BYTE_KEY &&
           saves->uses[to] == BYTE_KEY && !saves_differ_at(saves, to))
        to++;
    rule->range = (FileRun){from, to - from};
}

static gboolean belongs_to(const Choice *choice, const Rule *rule, Round round)
{
    if (round == OVER_KEYS)
        return saves_have_use(choice->saves, rule->range, BYTE_KEY) ||
               saves_have_use(choice->saves, rule->range, BYTE_KEPT);
    for (guint i = 0; round == OVER_CHECKSUMS && i < choice->needed; i++)
        if (rule_covers(rule, rule_at(choice->chosen, i)->field))
            return TRUE;
    /* That some bytes repeat others explains neither. */
    const guint columns = saves_columns_in(choice->saves, rule->range);
    return round == OVER_OTHERS &&
           (columns > rule->field.length || rule->kind >= RULE_CRC ||
            (rule->reach != REACH_SEEN && rule->range.length > 4 * rule->field.length &&
             rule->seed == 0 && !rule->negated));
}

/* The chosen rule that has one of the same bytes, or that would close a circle with it; or NULL. */
static Rule *find_conflict(const Choice *choice, const Rule *rule)
{
    const GArray *chosen = choice->chosen;
    guint64 needed = 0;
    for (guint i = 0; i < chosen->len; i++) {
        if (runs_overlap(rule_at(chosen, i)->field, rule->field))
            return rule_at(chosen, i);
        needed |= (guint64)rule_covers(rule, rule_at(chosen, i)->field) << i;
    }
    for (guint64 seen = 0; needed & ~seen;) {
        const guint next = (guint)__builtin_ctzll(needed & ~seen);
        seen |= (guint64)1 << next;
        if (rule_covers(rule_at(chosen, next), rule->field))
            return rule_at(chosen, next);
        for (guint i = 0; i < chosen->len; i++)
            needed |= (guint64)rule_covers(rule_at(chosen, next), rule_at(chosen, i)->field) << i;
    }
    return NULL;
}

/* The last save with one byte in place of each of the keys', and its checksums made right, with
 * `rule` in place of `chosen`. */
static GBytes *simulate_edit(const Choice *choice, const Rule *chosen, const Rule *rule,
                             guint8 byte)
{
    const Saves *saves = choice->saves;
    const guint8 *last = saves->data[saves->count - 1];
    guint8 *data = g_memdup2(last, saves->size);
    for (gsize at = 0; at < saves->size; at++)
        data[at] = saves->uses[at] == BYTE_KEY ? byte : data[at];
    for (guint i = 0; i < choice->chosen->len; i++) {
        const Rule *other = rule_at(choice->chosen, i);
        if (other != chosen && rule_covers(rule, other->field))
            rule_fill_in(other, rule_seed(other, last), data);
    }
    rule_fill_in(rule, rule_seed(rule, last), data);
    for (guint i = 0; i < choice->chosen->len; i++) {
        const Rule *other = rule_at(choice->chosen, i);
        if (other != chosen)
            rule_fill_in(other, rule_seed(other, last), data);
    }
    return g_bytes_new_take(data, saves->size);
}

static gboolean would_differ(Choice *choice, const Rule *chosen, const Rule *rival)
{
    static const guint8 PROBES[] = {0, 0x63, 0xff};
    choice->done += choice->saves->size * choice->chosen->len * G_N_ELEMENTS(PROBES);
    for (gsize i = 0; i < G_N_ELEMENTS(PROBES); i++) {
        g_autoptr(GBytes) one = simulate_edit(choice, chosen, chosen, PROBES[i]);
        g_autoptr(GBytes) other = simulate_edit(choice, chosen, rival, PROBES[i]);
        if (!g_bytes_equal(one, other))
            return TRUE;
    }
    return FALSE;
}

static gboolean splits_a_key(const Saves *saves, gsize cut)
{
    return cut > 0 && saves->uses[cut - 1] == BYTE_KEY && saves->uses[cut] == BYTE_KEY &&
           saves_differ_at(saves, cut - 1) && saves_differ_at(saves, cut);
}

/* A range may have only the bytes of a key that never differ. A narrow field may take no notice of
 * the upper bytes of its words, and an XOR takes none of a key whose copy it covers too. */
static gboolean depends_on_a_key(Choice *choice, const Rule *rule)
{
    const Saves *saves = choice->saves;
    if (rule->kind >= RULE_ADLER32)
        return TRUE;
    g_autofree guint8 *data = g_memdup2(saves->data[0], saves->size);
    const guint64 seed = rule_seed(rule, data);
    for (guint i = 1; i < saves->count; i++) {
        for (gsize at = rule->range.offset; at < run_end(rule->range); at++)
            if (saves->uses[at] == BYTE_KEY || saves->uses[at] == BYTE_KEPT)
                data[at] = saves->data[i][at];
        choice->done += rule->range.length;
        if (rule_seed(rule, data) != seed)
            return TRUE;
    }
    return FALSE;
}

static gboolean confirm(Choice *choice, const Rule *rule)
{
    choice->done += choice->saves->size * choice->saves->count;
    return rule_holds(rule, choice->saves);
}

static void consider(Choice *choice, Rule rule, Round round)
{
    Rule *conflict = find_conflict(choice, &rule);
    if (conflict && (round != OVER_KEYS || conflict->has_rival ||
                     standing(&rule) < standing(conflict) - RIVALRY))
        return;
    /* One that is merely likely is better than none, but may be some other byte's chance. */
    if (!conflict && rule.score < SCORE_SURE && (round != OVER_KEYS || choice->needed > 0))
        return;
    if (!belongs_to(choice, &rule, round) ||
        (!conflict && !saves_are_unknown(choice->saves, rule.field)))
        return;
    if (round == OVER_KEYS && !depends_on_a_key(choice, &rule))
        return;
    take_whole_keys(&rule, choice->saves);
    if (splits_a_key(choice->saves, rule.range.offset) ||
        splits_a_key(choice->saves, run_end(rule.range)) || !confirm(choice, &rule))
        return;
    if (conflict) {
        conflict->has_rival = would_differ(choice, conflict, &rule);
        return;
    }
    g_array_append_val(choice->chosen, rule);
    choice->needed += round != OVER_OTHERS;
    saves_mark(choice->saves, rule.field, round == OVER_OTHERS ? BYTE_OTHER : BYTE_CHECKSUM);
}

GArray *rules_choose(Survey *survey, Saves *saves, guint *refined)
{
    Choice choice = {saves, g_array_new(FALSE, FALSE, sizeof(Rule))};
    saves_unmark_checksums(saves);
    if (survey->rules->len > *refined)
        refine(survey, *refined);
    *refined = survey->rules->len;
    for (Round round = OVER_KEYS; round <= OVER_OTHERS;) {
        const guint before = choice.chosen->len;
        for (guint i = 0;
             i < survey->rules->len && choice.done < WORK && choice.chosen->len < MOST_CHOSEN; i++)
            consider(&choice, *rule_at(survey->rules, i), round);
        round += round != OVER_CHECKSUMS || choice.chosen->len == before;
    }
    g_array_sort(g_array_set_size(choice.chosen, choice.needed), compare_fields);
    return choice.chosen;
}
