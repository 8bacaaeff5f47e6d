#include "formats/merge/merge.h"

#include "formats/merge/align.h"
#include "formats/model/key_table.h"
#include "formats/model/unseen.h"
#include "formats/model/value.h"

typedef struct {
    MergeOptions flags;
    GArray *conflicts;
} Merger;

typedef struct {
    const Member *base;
    const Member *ours;
    const Member *theirs;
} Three;

static Member merge(const Merger *merger, Three three, const char *directory);

static gboolean has_word(GStrv words, const char *word)
{
    return g_strv_contains((const char *const *)words, word);
}

static char *merge_set(GStrv base, GStrv ours, GStrv theirs)
{
    GString *merged = g_string_new(NULL);
    for (char **word = ours; *word; word++)
        if (!has_word(base, *word) || has_word(theirs, *word))
            g_string_append(g_string_append(merged, merged->len ? " " : ""), *word);
    for (char **word = theirs; *word; word++)
        if (!has_word(base, *word) && !has_word(ours, *word))
            g_string_append(g_string_append(merged, merged->len ? " " : ""), *word);
    return g_string_free(merged, FALSE);
}

/* NULL at a conflict. */
static char *merge_places(GStrv base, GStrv ours, GStrv theirs)
{
    g_autoptr(GString) merged = g_string_new(NULL);
    if (g_strv_length(base) != g_strv_length(ours) || g_strv_length(base) != g_strv_length(theirs))
        return NULL;
    for (guint i = 0; base[i]; i++) {
        g_autofree char *word = NULL;
        if (!value_merge(NULL, base[i], ours[i], theirs[i], &word))
            return NULL;
        g_string_append(g_string_append(merged, i ? " " : ""), word);
    }
    return g_strdup(merged->str);
}

gboolean value_merge(const Field *field, const char *base, const char *ours, const char *theirs,
                     char **merged)
{
    const gboolean ours_changed = g_strcmp0(ours, base) != 0;
    const gboolean agreed =
        !ours_changed || g_strcmp0(theirs, base) == 0 || g_strcmp0(theirs, ours) == 0;
    *merged = NULL;
    if (!agreed && field && (field->flags & (FIELD_SET | FIELD_COUNTED)) && base && ours &&
        theirs) {
        g_auto(GStrv) base_words = words_split(base, BLANKS ",");
        g_auto(GStrv) our_words = words_split(ours, BLANKS ",");
        g_auto(GStrv) their_words = words_split(theirs, BLANKS ",");
        *merged = (field->flags & FIELD_SET ? merge_set : merge_places)(base_words, our_words,
                                                                        their_words);
    }
    if (*merged)
        return TRUE;
    *merged = g_strdup(ours_changed ? ours : theirs);
    return agreed;
}

gboolean keys_merge(const char *base, const char *ours, const char *theirs, char **merged)
{
    if (value_merge(NULL, base, ours, theirs, merged))
        return TRUE;
    g_autoptr(KeyTable) old = key_table_read(base, NULL, NULL);
    g_autoptr(KeyTable) own = key_table_read(ours, NULL, NULL);
    g_autoptr(KeyTable) other = key_table_read(theirs, NULL, NULL);
    if (!ours || !theirs || !old || !own || !other)
        return FALSE;
    gboolean agreed = TRUE;
    g_autoptr(KeyTable) table = key_table_merge(old, own, other, &agreed);
    g_free(*merged);
    *merged = key_table_print(table);
    return agreed;
}

gboolean line_merge(const char *base, const char *ours, const char *theirs, char **merged)
{
    const char *const lines[] = {base, ours, theirs};
    guint8 bytes[3][UNSEEN_LINE_LENGTH] = {0};
    gsize length = 0;
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (!lines[i])
            continue;
        g_autoptr(GBytes) line = hex_decode(lines[i]);
        const gsize size = line ? g_bytes_get_size(line) : 0;
        if (size == 0 || size > UNSEEN_LINE_LENGTH)
            return FALSE;
        memcpy(bytes[i], g_bytes_get_data(line, NULL), size);
        length = MAX(length, size);
    }
    gboolean any = FALSE;
    for (gsize at = 0; at < length; at++) {
        if (bytes[1][at] == bytes[0][at])
            bytes[1][at] = bytes[2][at];
        else if (bytes[2][at] != bytes[0][at] && bytes[2][at] != bytes[1][at])
            return FALSE;
        any |= bytes[1][at] != 0;
    }
    g_free(*merged);
    *merged = any ? hex_encode(bytes[1], length) : NULL;
    return TRUE;
}

static gboolean is_line_of_bytes(Three three, const char *key)
{
    gsize offset = 0;
    return unseen_offset(key, &offset) && three.base && unseen_is_settled(three.base->record) &&
           unseen_is_settled(three.ours->record) && unseen_is_settled(three.theirs->record);
}

static void conflict(const Merger *merger, const char *directory, const Member *member,
                     const char *key, const char *what)
{
    g_autofree char *path = address_path(directory, member->address);
    fault_set(faults_add(merger->conflicts), path, key, "%s", what);
}

typedef struct {
    const char *base;
    const char *ours;
    const char *theirs;
} ThreeValues;

static char *merge_key(const Merger *merger, Three three, const char *directory, const Field *field,
                       ThreeValues values)
{
    const char *base = values.base;
    const char *ours = values.ours;
    const char *theirs = values.theirs;
    g_autofree char *merged = NULL;
    if (!*directory && g_str_equal(field->key, RESIDUE_KEY) &&
        g_strcmp0(three.ours->address.slot->name, FORMAT_RECORD_NAME) == 0)
        return g_strdup(ours);
    const gboolean agreed = g_str_equal(field->key, KEYS_KEY)
                                ? keys_merge(base, ours, theirs, &merged)
                                : value_merge(field, base, ours, theirs, &merged);
    if (agreed || (field->flags & FIELD_HINT) ||
        (is_line_of_bytes(three, field->key) && line_merge(base, ours, theirs, &merged)) ||
        (merger->flags & MERGE_OURS_WIN))
        return g_steal_pointer(&merged);
    if (merger->flags & MERGE_THEIRS_WIN)
        return g_strdup(theirs);
    g_autofree char *our_text = quote(ours ? ours : "");
    g_autofree char *their_text = quote(theirs ? theirs : "");
    g_autofree char *what = g_strdup_printf("ours is %s, and theirs is %s", our_text, their_text);
    conflict(merger, directory, three.ours, field->key, what);
    return g_steal_pointer(&merged);
}

/* Puts the entries of `ours` that are in the set `keys` back into the record's `@keys`. Takes
 * `record`. */
static Record *restore_keys(Record *record, const KeyTable *ours, GHashTable *keys)
{
    const int index = kind_find_field(record->kind, KEYS_KEY);
    if (index < 0 || g_hash_table_size(keys) == 0)
        return record;
    g_autoptr(Record) before = record;
    g_autoptr(KeyTable) table = key_table_of_record(before);
    key_table_adopt(table, ours, keys);
    g_autofree char *value = key_table_print(table);
    return record_with_value(before, (guint)index, value);
}

/* A key that they have removed stays where a conflict has kept our value. Takes `merged`. */
static Record *name_kept_values(Record *merged, const Record *ours)
{
    g_autoptr(KeyTable) table = key_table_of_record(ours);
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < merged->kind->n_fields; i++) {
        const KeyEntry *owner = key_table_owner(table, merged->kind->fields[i].key);
        if (owner)
            g_hash_table_add(kept, owner->key);
    }
    return restore_keys(merged, table, kept);
}

/* The same for the children of a directory. */
static void name_kept_children(Member *merged, Three three)
{
    const Member *fields = member_own_record(merged);
    const Member *ours = member_own_record(three.ours);
    if (!fields || !ours)
        return;
    g_autoptr(KeyTable) table = key_table_of_record(ours->record);
    g_autoptr(GHashTable) children = key_table_children(table, ours->address.slot->format);
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 i = 0; i < merged->directory->count; i++) {
        const Address address = directory_at(merged->directory, i)->address;
        g_autofree char *name = address_path("", address);
        const KeyEntry *entry = g_hash_table_lookup(children, name);
        if (entry && !directory_find(three.theirs->directory, address))
            g_hash_table_add(kept, entry->key);
    }
    directory_put(
        merged->directory,
        (Member){fields->address, .record = restore_keys(record_ref(fields->record), table, kept)});
}

static Record *merge_record(const Merger *merger, Three three, const char *directory)
{
    const Slot *slot = three.ours->address.slot;
    const Kind *const kinds[] = {three.ours->record->kind, three.theirs->record->kind};
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_auto(RecordReader) base = {three.base ? three.base->record : NULL};
    g_auto(RecordReader) ours = {three.ours->record};
    g_auto(RecordReader) theirs = {three.theirs->record};
    for (gsize k = 0; k < (kinds[0] == kinds[1] ? 1U : 2U); k++) {
        for (guint i = 0; i < kinds[k]->n_fields; i++) {
            const Field *field = &kinds[k]->fields[i];
            const ThreeValues given = {record_reader_value(&base, field->key),
                                       record_reader_value(&ours, field->key),
                                       record_reader_value(&theirs, field->key)};
            if (k > 0 && given.ours)
                continue;
            char *value = merge_key(merger, three, directory, field, given);
            if (value || !slot->open_ended) {
                g_ptr_array_add(fields, (Field *)field);
                g_ptr_array_add(values, value);
            }
        }
    }
    const Kind *kind =
        slot->open_ended
            ? format_kind_of(slot->format, (const Field *const *)fields->pdata, fields->len)
            : kinds[0];
    Record *merged =
        record_new(kind, three.ours->address.number, (const char *const *)values->pdata);
    return slot->keyed ? name_kept_values(merged, three.ours->record) : merged;
}

/* One directory while it is merged. */
typedef struct {
    const Merger *merger;
    const char *path;
    const Directory *base;
    const Directory *ours;
    const Directory *theirs;
    guint32 *base_of_ours; /* by index; UNMATCHED for what we have added */
    guint32 *base_of_theirs;
    guint32 *ours_of_base;
    guint32 *theirs_of_base;
    /* The result, in order. Their additions still have the numbers of their side. */
    GArray *members;
    GArray *added;         /* for each member: whether it is such an addition */
    guint8 *added_by_both; /* by our index */
} DirectoryMerge;

static void emit(const DirectoryMerge *work, Member member, gboolean added)
{
    g_array_append_val(work->members, member);
    g_array_append_val(work->added, added);
}

static void take_ours(const DirectoryMerge *work, guint32 index)
{
    const Merger *merger = work->merger;
    const Member *ours = directory_at(work->ours, index);
    const guint32 in_base = work->base_of_ours[index];
    const Member *base = in_base == UNMATCHED ? NULL : directory_at(work->base, in_base);
    const guint32 in_theirs = base ? work->theirs_of_base[in_base] : UNMATCHED;
    const Member *theirs = in_theirs == UNMATCHED ? NULL : directory_at(work->theirs, in_theirs);
    if (!base && !slot_is_movable(ours->address.slot))
        theirs = directory_find(work->theirs, ours->address);
    if (!*work->path && g_strcmp0(ours->address.slot->name, RESIDUE_NAME) == 0) {
        emit(work, member_copy(ours), FALSE);
    } else if (theirs || !base) {
        emit(work,
             theirs ? merge(merger, (Three){base, ours, theirs}, work->path) : member_copy(ours),
             FALSE);
    } else if (!member_equal(base, ours, FALSE) &&
               !(merger->flags & (MERGE_THEIRS_WIN | MERGE_REMOVALS_WIN))) {
        if (!(merger->flags & MERGE_OURS_WIN))
            conflict(merger, work->path, ours, NULL,
                     "we have changed it, and they have removed it");
        emit(work, member_copy(ours), FALSE);
    }
}

/* With MERGE_ONCE: finds an equal element that we have added, and uses it up. */
static gboolean claim_same_addition(const DirectoryMerge *work, const Member *theirs)
{
    for (guint32 i = 0; (work->merger->flags & MERGE_ONCE) && i < work->ours->count; i++) {
        if (work->base_of_ours[i] == UNMATCHED && !work->added_by_both[i] &&
            member_equal(directory_at(work->ours, i), theirs, FALSE)) {
            work->added_by_both[i] = TRUE;
            return TRUE;
        }
    }
    return FALSE;
}

/* Merges an entry of theirs that we do not have. */
static void take_theirs(const DirectoryMerge *work, guint32 index)
{
    const Member *theirs = directory_at(work->theirs, index);
    const guint32 in_base = work->base_of_theirs[index];
    const gboolean sparse = slot_is_movable(theirs->address.slot);
    if (!*work->path && g_strcmp0(theirs->address.slot->name, RESIDUE_NAME) == 0)
        return;
    if (in_base == UNMATCHED && (sparse ? !claim_same_addition(work, theirs)
                                        : !directory_find(work->ours, theirs->address)))
        emit(work, member_copy(theirs), sparse);
    if (in_base != UNMATCHED && !(work->merger->flags & MERGE_OURS_WIN) &&
        !member_equal(directory_at(work->base, in_base), theirs, FALSE))
        conflict(work->merger, work->path, directory_at(work->base, in_base), NULL,
                 "we have removed it, and they have changed it");
}

/* Their additions come behind ours, before the next element that both sides have. */
static void interleave(const DirectoryMerge *work)
{
    guint32 next = 0;
    for (guint32 j = 0; j <= work->theirs->count; j++) {
        const guint32 in_base = j < work->theirs->count ? work->base_of_theirs[j] : UNMATCHED;
        const guint32 in_ours = in_base == UNMATCHED ? UNMATCHED : work->ours_of_base[in_base];
        const guint32 until =
            j == work->theirs->count ? work->ours->count : (in_ours == UNMATCHED ? 0 : in_ours + 1);
        while (next < until || (next < work->ours->count && in_base == UNMATCHED &&
                                work->base_of_ours[next] == UNMATCHED))
            take_ours(work, next++);
        if (j < work->theirs->count && in_ours == UNMATCHED)
            take_theirs(work, j);
    }
}

/* An addition that finds no free number in its place goes to the end. */
static Directory *number_members(const DirectoryMerge *work)
{
    const Member *members = (const Member *)work->members->data;
    const gboolean *added = (const gboolean *)work->added->data;
    g_autoptr(GPtrArray) late = g_ptr_array_new();
    Directory *directory = directory_new();
    guint32 last = 0;
    for (guint i = 0, kept = 0; i < work->members->len; i++) {
        while (kept < work->members->len && (kept < i || added[kept]))
            kept++;
        const guint32 room = kept < work->members->len && !(work->merger->flags & MERGE_RENUMBER)
                                 ? members[kept].address.number
                                 : G_MAXUINT32;
        guint32 number = members[i].address.number;
        if (slot_is_movable(members[i].address.slot) &&
            (number <= last || (added[i] && number >= room)))
            number = last + 1;
        if (added[i] && number >= room)
            g_ptr_array_add(late, (Member *)&members[i]);
        else
            directory_put(directory, member_with_number(&members[i], last = number));
    }
    for (guint i = 0; i < late->len; i++)
        directory_put(directory, member_with_number(late->pdata[i], ++last));
    return directory;
}

static guint32 *invert(const guint32 *match, guint32 count, const Directory *other)
{
    guint32 *back = directories_align(other, NULL, FALSE);
    for (guint32 i = 0; i < count; i++)
        if (match[i] != UNMATCHED)
            back[match[i]] = i;
    return back;
}

static Directory *merge_entries(const Merger *merger, Three three, const char *path)
{
    const Directory *base = three.base ? three.base->directory : &(Directory){0};
    g_autofree guint32 *ours_of_base =
        directories_align(base, three.ours->directory, (merger->flags & MERGE_ALIGN_OURS) != 0);
    g_autofree guint32 *theirs_of_base =
        directories_align(base, three.theirs->directory, (merger->flags & MERGE_ALIGN_THEIRS) != 0);
    g_autofree guint32 *base_of_ours = invert(ours_of_base, base->count, three.ours->directory);
    g_autofree guint32 *base_of_theirs =
        invert(theirs_of_base, base->count, three.theirs->directory);
    g_autofree guint8 *added_by_both = g_malloc0(three.ours->directory->count + 1);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(gboolean));
    g_array_set_clear_func(members, (GDestroyNotify)member_clear);
    const DirectoryMerge work = {.merger = merger,
                                 .path = path,
                                 .base = base,
                                 .ours = three.ours->directory,
                                 .theirs = three.theirs->directory,
                                 .base_of_ours = base_of_ours,
                                 .base_of_theirs = base_of_theirs,
                                 .ours_of_base = ours_of_base,
                                 .theirs_of_base = theirs_of_base,
                                 .members = members,
                                 .added = added,
                                 .added_by_both = added_by_both};
    interleave(&work);
    return number_members(&work);
}

/* For an object that is a record in some versions, and a directory in others. */
static Member merge_as_directories(const Merger *merger, Three three, const Member *model,
                                   const char *directory)
{
    Member base = three.base ? member_shaped_like(three.base, model) : (Member){0};
    Member ours = member_shaped_like(three.ours, model);
    Member theirs = member_shaped_like(three.theirs, model);
    const Member merged =
        merge(merger, (Three){three.base ? &base : NULL, &ours, &theirs}, directory);
    if (three.base)
        member_clear(&base);
    member_clear(&ours);
    member_clear(&theirs);
    return merged;
}

/* One of the three that is a directory, if another is not; else NULL. */
static const Member *find_odd_directory(Three three)
{
    const Member *const members[] = {three.ours, three.theirs, three.base};
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        for (gsize j = 0;
             members[i] && member_is_directory(members[i]) && j < G_N_ELEMENTS(members); j++)
            if (members[j] && members[j]->address.slot->keyed && !member_is_directory(members[j]))
                return members[i];
    return NULL;
}

/* Merges an entry that both sides have. */
static Member merge(const Merger *merger, Three three, const char *directory)
{
    const Address address = three.ours->address;
    if (member_equal(three.base, three.theirs, TRUE) ||
        member_equal(three.ours, three.theirs, TRUE))
        return member_copy(three.ours);
    if (find_odd_directory(three))
        return merge_as_directories(merger, three, find_odd_directory(three), directory);
    if (address.slot->type == SLOT_DIRECTORY) {
        g_autofree char *path = address.slot == address.slot->format->root
                                    ? g_strdup("")
                                    : address_path(directory, address);
        Member merged = {address, .directory = merge_entries(merger, three, path)};
        if (address.slot->format->any_directory)
            name_kept_children(&merged, three);
        return merged;
    }
    const gboolean both_new = !three.base && address.slot->shape == SHAPE_STACK;
    if (address.slot->type == SLOT_RECORD && !both_new)
        return (Member){address, .record = merge_record(merger, three, directory)};
    if (member_equal(three.base, three.ours, TRUE))
        return member_with_number(three.theirs, address.number);
    if (!(merger->flags & MERGE_OURS_WIN) && g_strcmp0(address.slot->name, NOTES_NAME) != 0)
        conflict(merger, directory, three.ours, NULL,
                 both_new ? "both sides have added one" : "both sides have changed it");
    return member_copy(three.ours);
}

Document *document_merge(const Document *base, const Document *ours, const Document *theirs,
                         MergeOptions flags, GArray *conflicts)
{
    Document *result = document_copy(ours);
    member_clear(&result->root);
    result->root =
        merge(&(Merger){flags, conflicts}, (Three){&base->root, &ours->root, &theirs->root}, "");
    return result;
}
