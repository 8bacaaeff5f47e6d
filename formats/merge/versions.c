#include "formats/merge/versions.h"

#include "formats/base/line.h"
#include "formats/edit/finish.h"
#include "formats/merge/merge.h"
#include "formats/merge/moves.h"
#include "formats/merge/references.h"
#include "formats/model/key_table.h"
#include "formats/model/unseen.h"
#include "formats/model/value.h"

static Document *corrected(const Document *document)
{
    Document *copy = document_copy(document);
    if (document->format->ops->fix)
        document->format->ops->fix(document, copy);
    return copy;
}

static gboolean is_consistent(const Document *document)
{
    g_autoptr(Document) copy = corrected(document);
    return member_equal(&copy->root, &document->root, TRUE);
}

/* Carries the changes from `base` to `from` over to `onto`. Raw residues name elements by their
 * numbers, so the elements of a file that has such residues are not renumbered. */
static Document *carry_over(const Document *base, const Document *onto, const Document *from,
                            GArray *conflicts, Fault *fault)
{
    const MergeOptions flags = MERGE_ALIGN_OURS | MERGE_ALIGN_THEIRS | MERGE_ONCE |
                               (document_record(onto, RESIDUE_NAME) ? 0 : MERGE_RENUMBER);
    g_autoptr(Document) merged = document_merge(base, onto, from, flags, conflicts);
    /* Where a file states a fact twice, the merge may have taken one statement from each side. */
    g_autoptr(Document) meant =
        is_consistent(onto) && is_consistent(from) ? corrected(merged) : document_ref(merged);
    return document_finish(NULL, meant, (FinishOptions){0}, fault);
}

/* Whether the records show all that a side has changed. */
static gboolean is_in_the_records(const Document *base, const Document *side)
{
    g_autoptr(GArray) none = faults_new();
    g_auto(Fault) fault = {0};
    g_autoptr(Document) again = carry_over(base, base, side, none, &fault);
    return again && g_bytes_equal(document_content(again), document_content(side));
}

static Document *merge_in_step(const Document *base, const Document *ours, const Document *theirs,
                               GArray *conflicts)
{
    g_auto(Fault) fault = {0};
    const gboolean whole = is_in_the_records(base, theirs);
    if (!whole && is_in_the_records(base, ours)) {
        g_autoptr(Document) reversed = carry_over(base, theirs, ours, conflicts, &fault);
        if (reversed && conflicts->len == 0)
            return g_steal_pointer(&reversed);
        g_array_set_size(conflicts, 0);
    }
    g_auto(Fault) misfit = {0};
    Document *merged = carry_over(base, ours, theirs, conflicts, &misfit);
    if (!merged)
        fault_set(faults_add(conflicts), misfit.path, misfit.key,
                  "%s; so none of their changes were taken", misfit.message);
    else if (!whole)
        fault_set(faults_add(conflicts), NULL, NULL,
                  "they have changed bytes that no record shows, and those were not taken");
    return merged ? merged : document_ref(ours);
}

static Document *without(const Document *document, const GPtrArray *paths)
{
    g_autoptr(Document) meant = document_copy(document);
    g_auto(Fault) fault = {0};
    for (guint i = 0; i < paths->len; i++)
        document_remove(meant, paths->pdata[i]);
    return document_finish(document, meant, (FinishOptions){.rules = TRUE}, &fault);
}

/* One side has removed elements that others refer to by number. They are first removed from the
 * base and from the other side too, so that all three number the rest alike. */
static Document *merge_after_removal(const Document *base, const Document *ours,
                                     const Document *theirs, gboolean by_us, GArray *conflicts)
{
    const Document *other = by_us ? theirs : ours;
    g_autoptr(GPtrArray) lost =
        references_have_moved(base, other) ? NULL : referents_lost(base, by_us ? ours : theirs);
    for (guint i = 0; lost && i < lost->len; i++)
        if (!member_equal(document_member(base, lost->pdata[i]),
                          document_member(other, lost->pdata[i]), TRUE))
            fault_set(faults_add(conflicts), lost->pdata[i], NULL,
                      "one side has removed it, and the other has changed it");
    g_autoptr(Document) smaller_base = lost && conflicts->len == 0 ? without(base, lost) : NULL;
    g_autoptr(Document) smaller = smaller_base ? without(other, lost) : NULL;
    if (smaller)
        return merge_in_step(smaller_base, by_us ? ours : smaller, by_us ? smaller : theirs,
                             conflicts);
    fault_set(faults_add(conflicts), NULL, NULL,
              "records have moved up or down, so none of their changes were taken");
    return document_ref(ours);
}

Document *versions_merge_games(const Document *base, const Document *ours, const Document *theirs,
                               GArray *conflicts)
{
    if (g_bytes_equal(base->bytes, ours->bytes))
        return document_ref(theirs);
    if (g_bytes_equal(base->bytes, theirs->bytes) || g_bytes_equal(ours->bytes, theirs->bytes))
        return document_ref(ours);
    g_autoptr(Moves) moves =
        moves_new(base->format,
                  (GameVersion[]){{.document = base}, {.document = ours}, {.document = theirs}});
    moves_find_swaps(moves, conflicts);
    if (conflicts->len > 0) {
        fault_set(faults_add(conflicts), NULL, NULL,
                  "records have changed places, so none of their changes were taken");
        return document_ref(ours);
    }
    const gboolean by_us = references_have_moved(base, ours);
    if (by_us || references_have_moved(base, theirs))
        return merge_after_removal(base, ours, theirs, by_us, conflicts);
    return merge_in_step(base, ours, theirs, conflicts);
}

gboolean versions_are_of_two(const Slot *slot, Bytes base, Bytes side)
{
    g_autoptr(Record) old = slot->referred_to ? text_read(slot_kind(slot), base) : NULL;
    g_autoptr(Record) new = old ? text_read(slot_kind(slot), side) : NULL;
    g_autoptr(Record) renamed = new ? record_with_value(old, 0, new->values[0]) : NULL;
    return new && !record_equal(old, renamed) && !record_equal(new, renamed);
}

static void append_lines(Bytes text, GString *out)
{
    g_string_append_len(out, text.data, (gssize)text.length);
    if (out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
}

GBytes *versions_mark_conflict(Bytes ours, Bytes theirs)
{
    GString *text = g_string_new("<<<<<<< ours\n");
    append_lines(ours, text);
    append_lines(theirs, g_string_append(text, "=======\n"));
    return g_string_free_to_bytes(g_string_append(text, ">>>>>>> theirs\n"));
}

/* A record's text, and where it gives each key. */
typedef struct {
    GStrv lines;
    GPtrArray *keys;         /* by line; NULL for a comment */
    GHashTable *line_of_key; /* plus one */
    GHashTable *values;
    gboolean sound;
    gboolean keyed; /* its keys count to the letter */
} Version;

static void version_clear(Version *version)
{
    g_strfreev(version->lines);
    g_hash_table_unref(version->line_of_key);
    g_hash_table_unref(version->values);
    g_ptr_array_unref(version->keys);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Version, version_clear)

static gboolean take_assignment(const Assignment *assignment, gpointer data)
{
    Version *version = data;
    const char *name = version->keyed ? assignment->label : assignment->key;
    version->sound &= assignment->typed && assignment->line <= version->keys->len &&
                      !g_hash_table_contains(version->values, name);
    if (!version->sound)
        return TRUE;
    char *key = version->keys->pdata[assignment->line - 1] = g_strdup(name);
    g_hash_table_insert(version->line_of_key, key, GUINT_TO_POINTER(assignment->line));
    g_hash_table_insert(
        version->values, key,
        g_strconcat(version->keyed && assignment->quoted ? "\"" : "", assignment->typed, NULL));
    return TRUE;
}

/* The lines as text_scan counts them. One that ends in CRLF keeps its CR. */
static GStrv split_lines(Bytes text)
{
    GPtrArray *lines = g_ptr_array_new();
    for (TextLine line; line_take(&text, &line);)
        g_ptr_array_add(
            lines, g_strndup(line.content.data, line.content.length + (line.ending.length == 2)));
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

static Version version_read(Bytes text)
{
    g_autofree char *copy = g_strndup(text.data, text.length);
    Version version = {split_lines(text),
                       g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                       !bytes_are_utf16(text),
                       strstr(copy, KEYS_KEY " =") || strstr(copy, TYPE_KEY " =")};
    g_autoptr(GPtrArray) problems = problems_new();
    g_ptr_array_set_size(version.keys, (gint)g_strv_length(version.lines));
    text_scan(text, TEXT_FINISHED, take_assignment, &version, problems);
    version.sound &= problems->len == 0;
    return version;
}

static guint line_of(const Version *version, const char *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(version->line_of_key, key));
}

/* Whether it gives bytes that are zero in a version that lacks the key: no version has it as
 * an edit of its own. */
static gboolean is_line_of_bytes(const Version *const versions[3], const char *key)
{
    gsize offset = 0;
    gboolean settled = unseen_offset(key, &offset);
    for (guint i = 0; i < 3; i++)
        settled &= line_of(versions[i], key) < line_of(versions[i], UNSEEN_SIZE_KEY);
    return settled;
}

static void append_line(const Version *version, const char *key, GString *out)
{
    const guint line = line_of(version, key);
    if (line)
        g_string_append_c(g_string_append(out, version->lines[line - 1]), '\n');
}

/* `versions` are the base, ours and theirs. Returns FALSE at a conflict. */
static gboolean merge_key(const Kind *kind, const Version *const versions[3], const char *key,
                          GString *out)
{
    const int index = kind ? kind_find_field(kind, key) : -1;
    const Field *field = index >= 0 ? &kind->fields[index] : NULL;
    const char *ours = g_hash_table_lookup(versions[1]->values, key);
    const char *theirs = g_hash_table_lookup(versions[2]->values, key);
    g_autofree char *merged = NULL;
    const char *base = g_hash_table_lookup(versions[0]->values, key);
    const gboolean agreed = g_str_equal(key, KEYS_KEY)
                                ? keys_merge(base, ours, theirs, &merged)
                                : value_merge(field, base, ours, theirs, &merged);
    const gboolean hint = field ? (field->flags & FIELD_HINT) != 0
                                : versions[1]->keyed && *key == *UNSEEN_MARK &&
                                      !g_str_equal(key, KEYS_KEY) && !g_str_equal(key, TYPE_KEY);
    if (!agreed && !hint &&
        !(is_line_of_bytes(versions, key) && line_merge(base, ours, theirs, &merged))) {
        append_line(versions[1], key, g_string_append(out, "<<<<<<< ours\n"));
        append_line(versions[2], key, g_string_append(out, "=======\n"));
        g_string_append(out, ">>>>>>> theirs\n");
        return FALSE;
    }
    if (g_strcmp0(merged, ours) == 0 || g_strcmp0(merged, theirs) == 0)
        append_line(versions[g_strcmp0(merged, ours) == 0 ? 1 : 2], key, out);
    else if (merged)
        g_string_append_printf(out, "%s = %s\n", key, merged);
    return TRUE;
}

static gboolean has_line(const Version *version, const char *line)
{
    return g_strv_contains((const char *const *)version->lines, line);
}

/* Whether a key that only they have comes before one of ours. The format writes the unseen keys
 * last, by their offsets, and then the size. */
static gboolean goes_before(const Version *theirs, const char *key, const char *ours)
{
    gsize own = 0;
    gsize other = 0;
    if (theirs->keyed)
        return *ours == *UNSEEN_MARK || line_of(theirs, key) < line_of(theirs, ours);
    if (*ours != *UNSEEN_MARK || line_of(theirs, key) > line_of(theirs, UNSEEN_SIZE_KEY))
        return FALSE;
    if (*key != *UNSEEN_MARK || g_str_equal(ours, UNSEEN_SIZE_KEY))
        return TRUE;
    if (unseen_offset(key, &own) && unseen_offset(ours, &other))
        return own < other;
    return line_of(theirs, key) < line_of(theirs, ours);
}

/* Merges those of their keys that we lack, from line `*next` on and up to our key `before`. */
static guint merge_their_keys(const Kind *kind, const Version *const versions[3], guint *next,
                              const char *before, GString *out)
{
    guint conflicts = 0;
    for (; *next < versions[2]->keys->len; (*next)++) {
        const char *key = versions[2]->keys->pdata[*next];
        if (!key || line_of(versions[1], key))
            continue;
        if (before && !goes_before(versions[2], key, before))
            break;
        conflicts += !merge_key(kind, versions, key, out);
    }
    return conflicts;
}

GString *versions_merge_records(const Kind *kind, Bytes base, Bytes ours, Bytes theirs,
                                guint *conflicts)
{
    g_auto(Version) old = version_read(base);
    g_auto(Version) mine = version_read(ours);
    g_auto(Version) other = version_read(theirs);
    const Version *const versions[] = {&old, &mine, &other};
    if (!old.sound || !mine.sound || !other.sound)
        return NULL;
    GString *out = g_string_new(NULL);
    guint next = 0;
    /* Comments merge as a set. */
    for (guint i = 0; i < mine.keys->len; i++) {
        const char *key = mine.keys->pdata[i];
        if (key) {
            *conflicts += merge_their_keys(kind, versions, &next, key, out);
            *conflicts += !merge_key(kind, versions, key, out);
        } else if (!has_line(&old, mine.lines[i]) || has_line(&other, mine.lines[i])) {
            g_string_append_printf(out, "%s\n", mine.lines[i]);
        }
    }
    for (guint i = 0; i < other.keys->len; i++)
        if (!other.keys->pdata[i] && !has_line(&old, other.lines[i]) &&
            !has_line(&mine, other.lines[i]))
            g_string_append_printf(out, "%s\n", other.lines[i]);
    *conflicts += merge_their_keys(kind, versions, &next, NULL, out);
    return out;
}

static gboolean lay_line(const Assignment *assignment, gpointer image)
{
    gsize offset = 0;
    if (!assignment->typed || !unseen_offset(assignment->key, &offset))
        return TRUE;
    g_autofree char *digits = g_strndup(assignment->typed, strcspn(assignment->typed, "#"));
    g_autoptr(GBytes) line = hex_decode(g_strstrip(digits));
    const Bytes bytes = line ? bytes_of_gbytes(line) : (Bytes){0};
    for (gsize at = 0; at < bytes.length; at++)
        g_hash_table_insert(image, GSIZE_TO_POINTER(offset + at),
                            GUINT_TO_POINTER((guint8)bytes.data[at]));
    return TRUE;
}

/* As unseen_image, for a text. */
static GHashTable *image_of(Bytes text)
{
    GHashTable *image = g_hash_table_new(NULL, NULL);
    text_scan(text, TEXT_FINISHED, lay_line, image, NULL);
    return image;
}

char *versions_find_lost_byte(Bytes base, Bytes ours, Bytes theirs, Bytes result)
{
    g_autoptr(GHashTable) old = image_of(base);
    g_autoptr(GHashTable) mine = image_of(ours);
    g_autoptr(GHashTable) other = image_of(theirs);
    g_autoptr(GHashTable) merged = image_of(result);
    GHashTable *const images[] = {old, mine, other};
    gsize first = G_MAXSIZE;
    for (guint i = 0; i < G_N_ELEMENTS(images); i++) {
        GHashTableIter offsets;
        g_hash_table_iter_init(&offsets, images[i]);
        for (gpointer key = NULL; g_hash_table_iter_next(&offsets, &key, NULL);) {
            const gsize at = GPOINTER_TO_SIZE(key);
            for (guint side = 1; side <= 2; side++)
                if (unseen_byte(images[side], at) != unseen_byte(old, at) &&
                    unseen_byte(images[side], at) != unseen_byte(merged, at))
                    first = MIN(first, at);
        }
    }
    if (first == G_MAXSIZE)
        return NULL;
    return g_strdup_printf("the byte at 0x%zx is %02x on our side, and %02x on theirs", first,
                           unseen_byte(mine, first), unseen_byte(other, first));
}
