/* Digests, and Adler-32. Differences tell nothing of these, so only natural ranges are tried: those
 * that start and end at the file's ends, a header away from them, or at a suspect. */
#include "formats/base/checksum.h"
#include "formats/learn/checksums/searches.h"

enum {
    WORK = 24 << 20, /* bytes, for each kind */
    SHORTEST = 4,    /* of a digest that is cut short */
    SMALL = 4096,    /* a file in which any header up to the next is tried */
    HEADER = 64,
};

static const gsize MARGINS[] = {0, 4, 16, 20, 32, 8, 12, 24, 36, 40, 48, 64, 28};

static void add_offset(GArray *offsets, gsize offset, gsize size)
{
    if (offset <= size)
        array_add_once(offsets, offset);
}

static GArray *list_offsets(const Saves *saves, const GArray *suspects, gboolean ends)
{
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
    add_offset(offsets, ends ? saves->size : 0, saves->size);
    for (guint i = 0; suspects->len <= MOST_SUSPECTS && i < suspects->len; i++) {
        const FileRun run = g_array_index(suspects, FileRun, i);
        add_offset(offsets, ends ? run.offset : run_end(run), saves->size);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(MARGINS); i++)
        add_offset(offsets, ends ? saves->size - MARGINS[i] : MARGINS[i], saves->size);
    for (gsize margin = 1; saves->size <= SMALL && margin < HEADER; margin++)
        add_offset(offsets, ends ? saves->size - margin : margin, saves->size);
    return offsets;
}

static gsize common_start(const guint8 *bytes, const char *digest, gsize most)
{
    gsize length = 0;
    while (length < most && bytes[length] == (guint8)digest[length])
        length++;
    return length;
}

static void try_field(Survey *survey, Rule rule, gsize at, gsize length)
{
    const Saves *saves = survey->saves;
    char digest[LONGEST_CHECKSUM];
    rule.field = (FileRun){at, MIN(length, saves->size - at)};
    for (guint i = 0; i < saves->count; i++) {
        rule_digest(&rule, saves->data[i], digest);
        rule.field.length = common_start(saves->data[i] + at, digest, rule.field.length);
    }
    /* A slot and its backup have one digest, which belongs to the nearer. */
    const gsize apart = at < rule.range.offset
                            ? rule.range.offset - MIN(rule.range.offset, run_end(rule.field))
                            : at - MIN(at, run_end(rule.range));
    rule.score = 8.0 * (double)(rule.field.length * (survey->n_lanes + 1)) - 16 -
                 g_bit_storage(apart) - (at < rule.range.offset ? 4 : 0);
    if (rule.field.length >= SHORTEST && saves_are_unknown(saves, rule.field) &&
        saves_steps(saves, rule.field) && !rule_covers(&rule, rule.field))
        survey_offer(survey, &rule);
}

/* Looks for the first save's digest among its bytes. */
static void try_range(Survey *survey, Rule rule)
{
    const guint8 *data = survey->saves->data[0];
    const guint8 *end = data + survey->saves->size;
    char digest[LONGEST_CHECKSUM];
    const gsize length = rule_digest(&rule, data, digest);
    const guint8 *at = data;
    for (guint i = 0; i < MOST_SUSPECTS && (at = memmem(at, (gsize)(end - at), digest, SHORTEST));
         i++, at++)
        try_field(survey, rule, (gsize)(at - data), length);
}

static void try_kinds(Survey *survey, FileRun range, FileRun hole)
{
    for (RuleKind kind = RULE_ADLER32; kind <= RULE_SHA256; kind++)
        try_range(survey,
                  (Rule){kind, .range = range, .hole = hole, .word = 1, .reach = REACH_WHOLE});
    try_range(survey, (Rule){RULE_ADLER32, .endian = ENDIAN_BIG, .range = range, .hole = hole,
                             .word = 1, .reach = REACH_WHOLE});
}

void search_digests(Survey *survey, const GArray *all_suspects)
{
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(FileRun));
    for (guint i = 0; i < all_suspects->len; i++)
        if (all_suspects->len <= MOST_SUSPECTS ||
            g_array_index(all_suspects, FileRun, i).length >= SHORTEST)
            g_array_append_vals(suspects, &g_array_index(all_suspects, FileRun, i), 1);
    const Saves *saves = survey->saves;
    g_autoptr(GArray) starts = list_offsets(saves, suspects, FALSE);
    g_autoptr(GArray) ends = list_offsets(saves, suspects, TRUE);
    gsize done = 0;
    for (guint i = 0; suspects->len <= MOST_SUSPECTS && i < suspects->len; i++)
        try_kinds(survey, (FileRun){0, saves->size}, g_array_index(suspects, FileRun, i));
    /* In the order of the sum of their ranks. */
    for (guint both = 0; both < starts->len + ends->len && done < WORK; both++)
        for (guint s = 0; s <= both && s < starts->len; s++) {
            const gsize from = g_array_index(starts, gsize, s);
            const gsize to = both - s < ends->len ? g_array_index(ends, gsize, both - s) : 0;
            if (from >= to)
                continue;
            try_kinds(survey, (FileRun){from, to - from}, (FileRun){0});
            done += saves->size + SMALL;
        }
}
