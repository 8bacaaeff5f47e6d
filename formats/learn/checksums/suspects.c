#include "formats/learn/checksums/suspects.h"

#include <math.h>

enum {
    WIDEST_CLOCK = 8,
    SLOW_BYTE = 8, /* how far the highest byte of a wide clock moves in a few saves */
    RARE = 20,     /* a checksum passes for a clock once in so many times, at most */
};

typedef struct {
    const Saves *saves;
    const Lesson *lesson;
    const GArray *rules;
    Steps any;           /* in which a key changes */
    gboolean key_rises;  /* so whatever rises may follow it, and need not be a clock */
    gboolean may_cancel; /* a key and its copy may leave an XOR over both unchanged */
} SuspectSearch;

/* A key that seldom changes would make a suspect of any byte that happens to change with it. */
static gboolean changes_with_a_key(const SuspectSearch *search, gsize offset)
{
    const Steps own = saves_steps(search->saves, (FileRun){offset, 1});
    for (guint k = 0; k < search->lesson->n_wanted; k++) {
        const Steps steps = search->lesson->wanted[k].steps;
        if ((steps_count(steps) >= 3 && (steps & ~own) == 0) ||
            (search->may_cancel && steps == own))
            return TRUE;
    }
    return own != 0 && (search->any & ~own) == 0;
}

/* The chance that as many random bytes as vary in it would rise so slowly; 1 if it does not rise.
 */
static double chance_of_rise(const Saves *saves, FileRun run, Endian endian)
{
    double orders = 1; /* in which the later values could lie */
    guint rises = 0;
    guint64 least = G_MAXUINT64;
    guint64 most = 0;
    for (guint i = 1; i < saves->count; i++) {
        const guint64 before = saves_get(saves, i - 1, run, endian);
        const guint64 now = saves_get(saves, i, run, endian);
        if (now < before)
            return 1;
        orders *= now > before ? ++rises : 1;
        least = MIN(least, now - before);
        most = MAX(most, now - before);
    }
    const guint64 first = saves_get(saves, 0, run, endian);
    const guint64 last = saves_get(saves, saves->count - 1, run, endian);
    const guint top = 8 * ((guint)run.length - 1);
    if (first == last || (run.length > 2 && (last >> top) - (first >> top) > SLOW_BYTE))
        return 1;
    const double share =
        (double)(last - first) / exp2(8 * ceil((64 - __builtin_clzll(first ^ last)) / 8.0));
    /* Random bytes that happen to rise take most of their room, and in uneven steps. */
    if ((share > 0.5 && most / 2 > least) || (rises == 1 && share * RARE * RARE > 1))
        return 1;
    return MIN(pow(share, rises), 1.0 / (rises + 1)) / orders * (run.length > 1 ? 2 : 1);
}

/* The low bytes of a clock look random. So that a checksum beside one does not pass for those, a
 * wide clock must be aligned, or stand alone. */
static gboolean could_be_one_number(const Saves *saves, FileRun run)
{
    if (!saves_are_unknown(saves, run))
        return FALSE;
    if (run.length <= 2 || (run.length <= 4 && run.offset / 4 == (run_end(run) - 1) / 4))
        return TRUE;
    if (run.length == WIDEST_CLOCK)
        return run.offset % WIDEST_CLOCK == 0 && saves_columns_in(saves, run) <= 4;
    return run.length == 3 && !saves_differ_at(saves, run.offset - 1) &&
           !saves_differ_at(saves, run_end(run));
}

static gboolean is_in_clock(const SuspectSearch *search, gsize offset)
{
    const Saves *saves = search->saves;
    if (search->key_rises)
        return FALSE;
    for (gsize width = 1; width <= WIDEST_CLOCK; width += width < 4 ? 1 : 4)
        for (gsize back = 0; back < width && back <= offset; back++) {
            const FileRun run = {offset - back, width};
            if (could_be_one_number(saves, run) && MIN(chance_of_rise(saves, run, ENDIAN_LITTLE),
                                                       chance_of_rise(saves, run, ENDIAN_BIG)) *
                                                           RARE <
                                                       1)
                return TRUE;
        }
    return FALSE;
}

static gboolean is_covered(const SuspectSearch *search, FileRun run)
{
    for (guint i = 0; i < search->rules->len; i++)
        if (rule_covers(&g_array_index(search->rules, Rule, i), run))
            return TRUE;
    return FALSE;
}

/* As the experience that the next level takes follows the level. */
static gboolean is_ordered_like(const Saves *saves, const Wanted *wanted, FileRun run,
                                Endian endian)
{
    guint signs = 0;
    for (guint a = 0; a < saves->count; a++)
        for (guint b = 0; wanted->texts[a] && b < saves->count; b++) {
            if (!wanted->texts[b] || wanted->numbers[a] >= wanted->numbers[b])
                continue;
            const guint64 less = saves_get(saves, a, run, endian);
            const guint64 more = saves_get(saves, b, run, endian);
            signs |= (less < more ? 1 : 0) | (less > more ? 2 : 0);
        }
    return wanted->sort == SHOWN_NUMBER && wanted->distinct >= 4 && signs != 3;
}

/* Whether its bytes could be random: they are not all decimal digits, and no byte is always small.
 */
static gboolean looks_random(const Saves *saves, FileRun run)
{
    gboolean is_decimal = saves->count >= 4;
    guint large = 0;
    for (gsize at = run.offset; at < run_end(run); at++) {
        guint8 bits = 0;
        for (guint i = 0; i < saves->count; i++) {
            bits |= saves->data[i][at];
            is_decimal &= (saves->data[i][at] & 15) <= 9 && saves->data[i][at] >> 4 <= 9;
        }
        large += bits >= 0x20 || saves->count < 4;
    }
    return large >= 2 && !is_decimal;
}

/* What a checksum covers is the game's state, unless it could be a checksum within that one. */
static gboolean is_state(const SuspectSearch *search, FileRun run)
{
    const guint8 *uses = search->saves->uses;
    if (!is_covered(search, run) || looks_random(search->saves, run) ||
        (uses[run_end(run)] == BYTE_CHECKSUM && is_covered(search, (FileRun){run_end(run), 1})) ||
        (run.offset > 0 && uses[run.offset - 1] == BYTE_CHECKSUM &&
         is_covered(search, (FileRun){run.offset - 1, 1})))
        return FALSE;
    for (guint k = 0; run.length <= sizeof(guint64) && k < search->lesson->n_wanted; k++)
        if (is_ordered_like(search->saves, &search->lesson->wanted[k], run, ENDIAN_LITTLE) ||
            is_ordered_like(search->saves, &search->lesson->wanted[k], run, ENDIAN_BIG))
            return FALSE;
    return TRUE;
}

/* It may be the upper byte of a checksum of which only the lower has been understood. */
static gboolean is_beside_checksum(const SuspectSearch *search, gsize offset)
{
    const guint8 *uses = search->saves->uses;
    return ((offset > 0 && uses[offset - 1] == BYTE_CHECKSUM) ||
            uses[offset + 1] == BYTE_CHECKSUM) &&
           !is_covered(search, (FileRun){offset, 1}) &&
           (saves_steps(search->saves, (FileRun){offset, 1}) & search->any);
}

GArray *suspects_list(const Saves *saves, const Lesson *lesson, const GArray *rules,
                      gboolean has_copies)
{
    SuspectSearch search = {saves, lesson, rules, .may_cancel = has_copies && rules->len == 0};
    for (guint k = 0; k < lesson->n_wanted; k++)
        search.any |= lesson->wanted[k].steps;
    search.key_rises = rules->len == 0 && lesson_find_one_way_key(lesson) != NULL;
    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(FileRun));
    FileRun run = {0};
    for (guint c = 0; c <= saves->n_columns; c++) {
        const gsize at = c < saves->n_columns ? saves->columns[c] : G_MAXSIZE;
        if (run.length > 0 && at != run_end(run)) {
            if (!is_state(&search, run))
                g_array_append_val(suspects, run);
            run.length = 0;
        }
        if (c < saves->n_columns && saves->uses[at] == BYTE_UNKNOWN &&
            (changes_with_a_key(&search, at) || is_beside_checksum(&search, at)) &&
            !is_in_clock(&search, at))
            run = (FileRun){run.length ? run.offset : at, run.length + 1};
    }
    return suspects;
}
