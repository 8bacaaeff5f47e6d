#include "formats/learn/learn.h"

#include "formats/learn/checksums/survey.h"
#include "formats/learn/keys/lines.h"
#include "formats/learn/keys/shown.h"
#include "formats/learn/output/doubts.h"
#include "formats/learn/output/extend.h"
#include "formats/learn/output/fresh.h"
#include "formats/learn/output/words.h"
#include "formats/learn/proof.h"
#include "formats/trees/text_format.h"

enum {
    MOST_PATHS = 8,
    SMALL_SAVE =
        32 << 10,      /* in a larger one, another order is not tried once a checksum is found */
    FEW_SUSPECTS = 16, /* more come from playing, and no other order of bytes explains them */
};

static Learned learned_new(const Lesson *lesson)
{
    const Learned learned = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    doubts_tell_of_lesson(lesson, learned.doubts);
    return learned;
}

void learned_clear(Learned *learned)
{
    if (!learned->description)
        return;
    g_string_free(learned->description, TRUE);
    g_string_free(learned->report, TRUE);
    g_string_free(learned->doubts, TRUE);
}

static gboolean has_copies(const Findings *findings)
{
    for (guint k = 0; k < findings->lesson->n_wanted; k++)
        if (findings->keys[k].places->len > 1)
            return TRUE;
    return FALSE;
}

/* A checksum's bits can look like a key that has few values, so such a key waits for the checksums.
 * Those are then sought again, since they must be known to cover it. */
static void find_checksums_and_other_keys(Findings *findings)
{
    const Lesson *lesson = findings->lesson;
    Saves *saves = &findings->saves;
    gboolean waits = FALSE;
    for (guint k = 0; k < lesson->n_wanted; k++)
        waits |= findings->keys[k].places->len == 0 && findings->keys[k].rivals->len > 0;
    if (waits && saves->n_columns <= CROWDED) {
        findings->checksums = checksums_find(saves, lesson, has_copies(findings));
        checksums_clear(&findings->checksums);
    }
    if (waits)
        keys_locate(saves, findings->keys, lesson->n_wanted, TRUE);
    saves_unmark_checksums(saves);
    if (findings_count_keys(findings) > 0)
        findings->checksums = checksums_find(saves, lesson, has_copies(findings));
}

static gboolean is_worth_trying(const Packing *packing, const Findings *best)
{
    const gboolean has_all = best && doubts_weigh(best) <= G_MAXUINT32;
    return !has_all ||
           (packing->only_reorders && best->checksums.suspects &&
            best->checksums.suspects->len > 0 && best->checksums.suspects->len <= FEW_SUSPECTS &&
            (findings_count_rules(best) == 0 || best->saves.size <= SMALL_SAVE));
}

/* Each further packing is one more chance for bytes to fit by chance, so a key that only it has
 * must be sure. */
static gboolean may_be_better(const Findings *findings, const Findings *best)
{
    gboolean has_more = FALSE;
    for (guint k = 0; k < findings->lesson->n_wanted; k++)
        has_more |= located_is_sure(&findings->keys[k]) && !located_is_found(&best->keys[k]);
    return has_more || (findings->packing->only_reorders && findings->saves.n_columns <= CROWDED &&
                        findings_count_keys(best) > 0 &&
                        findings_count_keys(findings) == findings_count_keys(best));
}

/* With each packing in turn, until one leaves no doubt. */
static Findings *find_best(const Lesson *lesson, const GArray *packings)
{
    Findings *best = NULL;
    for (guint i = 0; i < packings->len && (!best || doubts_weigh(best) > 0); i++) {
        const Packing *packing = &g_array_index(packings, Packing, i);
        Saves saves = {0};
        char *layers = NULL;
        if (!is_worth_trying(packing, best) || !packing_open(packing, lesson, &saves, &layers))
            continue;
        g_autoptr(Findings) findings = findings_new(lesson, packing, saves, layers);
        keys_locate(&findings->saves, findings->keys, lesson->n_wanted, FALSE);
        if (best && !may_be_better(findings, best))
            continue;
        find_checksums_and_other_keys(findings);
        if (best && doubts_weigh(findings) >= doubts_weigh(best))
            continue;
        g_clear_pointer(&best, findings_free);
        best = g_steal_pointer(&findings);
    }
    return best;
}

static void conclude(const Findings *findings, Trial trial, Learned *learned)
{
    findings_tell(findings, learned->report);
    doubts_tell(findings, learned->doubts);
    g_autofree char *failure = trial.text ? proof_run(findings, trial) : NULL;
    if (failure)
        g_string_append_printf(learned->doubts,
                               "The description fails on these saves, so do not edit with it until "
                               "it is corrected: %s\n",
                               failure);
    g_string_assign(learned->description, trial.text ? trial.text : "");
}

static guint count_sure_rules(const Findings *findings)
{
    guint count = 0;
    for (guint i = 0; i < findings_count_rules(findings); i++)
        count += findings_rule(findings, i)->score >= SCORE_SURE + 4;
    return count;
}

/* The oldest save may be of a slot that the game had not yet summed. This gives what the later ones
 * show, if they have a checksum that it keeps from being found; or NULL. */
static Findings *find_in_later(const Findings *all, const Lesson *later)
{
    Saves saves = {0};
    char *layers = NULL;
    if (later->count < 3 || !all->checksums.suspects || all->checksums.suspects->len == 0 ||
        count_sure_rules(all) > 0 || all->checksums.suspects->len > FEW_SUSPECTS ||
        !packing_open(all->packing, later, &saves, &layers))
        return NULL;
    g_autoptr(Findings) findings = findings_new(later, all->packing, saves, layers);
    keys_locate(&findings->saves, findings->keys, later->n_wanted, FALSE);
    find_checksums_and_other_keys(findings);
    return count_sure_rules(findings) > 0 &&
                   findings_count_keys(findings) == findings_count_keys(all)
               ? g_steal_pointer(&findings)
               : NULL;
}

Learned learn_afresh(const Lesson *lesson)
{
    Learned learned = learned_new(lesson);
    g_autoptr(GArray) packings = packings_list(lesson);
    g_autoptr(Findings) findings = find_best(lesson, packings);
    if (!findings) {
        g_string_append_printf(learned.doubts,
                               "A save is damaged, or unpacks to more than %d MiB. Let the game "
                               "finish saving, and copy it again.\n",
                               LARGEST_SAVE >> 20);
        return learned;
    }
    g_autofree Lesson *later = lesson_without_first(lesson);
    g_autoptr(Findings) better = find_in_later(findings, later);
    if (better)
        g_string_append_printf(
            learned.doubts,
            "%s does not fit the checksum of the others, and is left out. It may be damaged, or of "
            "another slot. Save once more, and give that in its place.\n",
            lesson->paths[0]);
    g_autofree char *text =
        findings_count_keys(findings) > 0 ? fresh_description(better ? better : findings) : NULL;
    conclude(better ? better : findings, (Trial){text}, &learned);
    return learned;
}

static void find_described(Findings *findings, const GPtrArray *documents)
{
    for (guint k = 0; k < findings->lesson->n_wanted; k++) {
        Located *key = &findings->keys[k];
        g_autoptr(GPtrArray) found = shown_find(documents, key->wanted);
        guint chosen = found->len == 2 && key->wanted->distinct > 2 ? 0 : found->len;
        for (guint i = 0; i < found->len; i += 2)
            chosen = g_str_equal(found->pdata[i + 1], key->wanted->key) ? i : chosen;
        /* With few values, a field of another name is the key only if its bytes are. */
        if (chosen == found->len && found->len > 0 && key->places->len > 0 &&
            key->wanted->distinct > 1)
            chosen = 0;
        if (chosen == found->len)
            continue;
        key->record = g_strdup(found->pdata[chosen]);
        key->name = g_strdup(found->pdata[chosen + 1]);
        g_array_set_size(key->rivals, 0);
    }
}

static void set_copies_described(Findings *findings, gboolean is_described)
{
    for (guint k = 0; k < findings->lesson->n_wanted; k++)
        for (guint i = 1; i < findings->keys[k].places->len; i++)
            g_array_index(findings->keys[k].places, Place, i).is_described = is_described;
}

/* With only the keys that are shown, and no copies. */
static char *describe_keys(const char *text, Findings *findings)
{
    set_copies_described(findings, TRUE);
    char *extended = extended_description(text, findings);
    set_copies_described(findings, FALSE);
    return extended;
}

Learned learn_more(const Lesson *lesson, const KnownFormat *known)
{
    Learned learned = learned_new(lesson);
    g_autofree char *complaint = NULL;
    g_autoptr(GPtrArray) documents = shown_load(lesson, known->format, &complaint);
    Saves saves = {0};
    char *layers = NULL;
    if (!documents || !saves_of_format(known->format, lesson, &saves, &layers)) {
        g_string_append_printf(learned.doubts,
                               "%s. The description must read every save; without -o formats=, a "
                               "new one is learned.\n",
                               complaint ? complaint : "A save is too large");
        return learned;
    }
    g_autoptr(Findings) findings = findings_new(lesson, NULL, saves, layers);
    g_autofree char *bits = extension_name_of_bits(known->text);
    keys_locate(&findings->saves, findings->keys, lesson->n_wanted, FALSE);
    find_described(findings, documents);
    for (guint k = 0; k < lesson->n_wanted; k++) {
        const Record *fields = document_record(documents->pdata[0], FIELDS_NAME);
        const char *key = lesson->wanted[k].key;
        if (findings->keys[k].record || !fields || !record_value(fields, key))
            continue;
        g_string_append_printf(learned.doubts,
                               "The description has a key %s already, with other values. Take that "
                               "out of it, or give yours another name.\n",
                               key);
        return learned;
    }
    g_autofree char *with_keys = describe_keys(known->text, findings);
    proof_mark_described(findings, (Trial){with_keys, known->importer, bits});
    find_checksums_and_other_keys(findings);
    g_autofree char *text = findings->checksums.rules ? extended_description(known->text, findings)
                                                      : g_strdup(known->text);
    conclude(findings, (Trial){text, known->importer, bits}, &learned);
    return learned;
}

static void tell_paths(const Wanted *wanted, const GPtrArray *found, const Learned *learned)
{
    for (guint i = 0; i < MIN(found->len, 2 * MOST_PATHS); i += 2) {
        g_autofree char *line =
            g_strdup_printf("%s: %s in the record %s", wanted->key,
                            (const char *)found->pdata[i + 1], (const char *)found->pdata[i]);
        escape_into(learned->report, line, "");
        escape_into(g_string_append(learned->description, "# "), line, "");
        g_string_append_c(learned->report, '\n');
        g_string_append_c(learned->description, '\n');
    }
    if (found->len == 0)
        g_string_append_printf(learned->doubts,
                               "No field has the values of %s. Check for a mistyped value; "
                               "\"savefs diff\" lists the fields that differ.\n",
                               wanted->key);
    else if (found->len > 2)
        g_string_append_printf(learned->doubts,
                               "%u fields have the values of %s. Save once more, with a different "
                               "%s; if they still agree, edit them all.\n",
                               found->len / 2, wanted->key, wanted->key);
}

/* A format whose syntax is text has only that one raw record. */
static void find_in_text(const GPtrArray *documents, const Wanted *wanted, GPtrArray *found)
{
    GBytes *texts[MOST_SAVES] = {0};
    for (guint i = 0; i < documents->len; i++)
        texts[i] = document_content(documents->pdata[i]);
    char *line = lines_find(texts, documents->len, wanted);
    if (!line)
        return;
    g_ptr_array_add(found, g_strdup(TEXT_SYNTAX_NAME));
    g_ptr_array_add(found, g_strconcat(line, ",", NULL));
    g_free(line);
}

gboolean learn_paths(const Lesson *lesson, const KnownFormat *known, Learned *learned)
{
    g_autoptr(GPtrArray) documents = shown_load(lesson, known->format, NULL);
    if (!documents)
        return FALSE;
    *learned = learned_new(lesson);
    gboolean any = FALSE;
    for (guint k = 0; k < lesson->n_wanted; k++) {
        g_autoptr(GPtrArray) found = shown_find(documents, &lesson->wanted[k]);
        if (g_strcmp0(known->format->syntax, TEXT_SYNTAX_NAME) == 0)
            find_in_text(documents, &lesson->wanted[k], found);
        tell_paths(&lesson->wanted[k], found, learned);
        any |= found->len > 0;
    }
    g_autofree char *hash = shown_find_hash(documents, lesson->wanted[0].steps);
    g_autofree char *harmless = hash ? escape(hash) : NULL;
    if (hash)
        g_string_append_printf(learned->doubts,
                               "%s changes with every save, and looks like a hash that cannot be "
                               "learned. Only loading an edited copy in the game will tell.\n",
                               harmless);
    g_string_append_printf(learned->report,
                           "These saves name their own fields, and open as \"%s\".\n",
                           known->format->name);
    g_string_append(learned->description, any && known->text ? known->text : "");
    return TRUE;
}
