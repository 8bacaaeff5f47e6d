#include "formats/merge/moves.h"

#include "formats/merge/align.h"
#include "formats/merge/texts.h"
#include "formats/model/text.h"
#include "formats/model/value.h"

enum {
    LOST = 0,       /* the number of an element that was removed, or cannot be recognised */
    FEW_FIELDS = 4, /* records with no more than these are often equal by chance */
};

typedef struct {
    const Document *document; /* NULL unless all three have one */
    GHashTable *texts;
    TextIndex *index;       /* in place of the document */
    const char *name;       /* "our" or "their" */
    GHashTable *alignments; /* from a directory of the base to what directories_align gives */
} Side;

struct Moves {
    const Format *format;
    Side sides[3]; /* the base comes first */
};

/* The changes of `editor`, held against the numbers of `mover`. */
typedef struct {
    const Moves *moves;
    const Side *editor;
    const Side *mover;
    gboolean only_swaps;
    GArray *conflicts;
    GHashTable *reported; /* the paths of those */
} Search;

static gboolean has_same_name(const Member *a, const Member *b)
{
    return b && record_is(a->record, 0, b->record->values[0]);
}

/* A player is known by name. One whose name is gone was renamed, unless the list is shorter now or
 * the number has gone to another. */
static guint32 follow_name(const Directory *old, const Directory *new, const Member *element)
{
    const Member *same_number = directory_find(new, element->address);
    guint namesakes = 0;
    gboolean number_is_taken = FALSE;
    for (guint32 i = 0; i < old->count; i++) {
        namesakes += has_same_name(element, directory_at(old, i));
        number_is_taken |= has_same_name(directory_at(old, i), same_number);
    }
    if (namesakes > 1 && new->count < old->count)
        return LOST;
    if (has_same_name(element, same_number))
        return element->address.number;
    for (guint32 i = 0; i < new->count; i++)
        if (has_same_name(element, directory_at(new, i)) && namesakes == 1)
            return directory_at(new, i)->address.number;
    return !same_number || number_is_taken || new->count < old->count ? LOST
                                                                      : element->address.number;
}

/* Where `to` has an exact copy of an element of `from`, in place of what `from` has there. */
static guint32 find_copy(const Directory *from, const Directory *to, const Member *element)
{
    for (guint32 i = 0; element && i < to->count; i++) {
        const Member *copy = directory_at(to, i);
        if (member_equal(copy, element, FALSE) &&
            !member_equal(copy, directory_find(from, copy->address), FALSE))
            return copy->address.number;
    }
    return LOST;
}

static guint count_shared(const Member *a, const Member *b)
{
    const Member *left = a ? member_own_record(a) : NULL;
    const Member *right = b ? member_own_record(b) : NULL;
    if (!left || !right || record_raw(left->record) || record_raw(right->record))
        return 0;
    g_auto(RecordReader) reader = {.record = right->record};
    guint shared = 0;
    for (guint i = 0; i < left->record->kind->n_fields; i++) {
        const char *value = record_reader_value(&reader, left->record->kind->fields[i].key);
        shared += value && record_is(left->record, i, value);
    }
    return shared;
}

/* For an element that was both moved and changed: the one of `new` that is more like it than either
 * of the two is like what the other list has under its number. */
static guint32 find_likeliest(const Directory *old, const Directory *new, const Member *element)
{
    guint32 number = element->address.number;
    guint most = count_shared(element, directory_find(new, element->address));
    for (guint32 i = 0; i < new->count; i++) {
        const Member *other = directory_at(new, i);
        const guint shared = count_shared(element, other);
        if (shared > most && shared > count_shared(directory_find(old, other->address), other)) {
            most = shared;
            number = other->address.number;
        }
    }
    return number;
}

static guint32 follow_likeness(const Side *side, const Directory *old, const Directory *new,
                               const Member *element)
{
    guint32 *match = g_hash_table_lookup(side->alignments, old);
    if (!match) {
        match = directories_align(old, new, TRUE);
        g_hash_table_insert(side->alignments, (gpointer)old, match);
    }
    guint32 index = 0;
    directory_locate(old, element->address, &index);
    return match[index] == UNMATCHED ? LOST : directory_at(new, match[index])->address.number;
}

/* The number that an element of the base's list `old` has in the side's list `new`. */
static guint32 follow(const Side *side, const Directory *old, const Directory *new,
                      const Member *element)
{
    const Slot *slot = element->address.slot;
    const Member *same_number = directory_find(new, element->address);
    if (!new)
        return LOST;
    if (member_equal(element, same_number, FALSE))
        return element->address.number;
    if (slot->referred_to)
        return follow_name(old, new, element);
    if (slot->shape == SHAPE_FIXED && slot->type == SLOT_RECORD &&
        element->record->kind->n_fields <= FEW_FIELDS)
        return element->address.number;
    const guint32 copy = find_copy(old, new, element);
    if (copy != LOST || !same_number || find_copy(new, old, same_number) != LOST)
        return copy;
    if (slot_is_movable(slot))
        return follow_likeness(side, old, new, element);
    return find_likeliest(old, new, element);
}

static const Member *find_element(const Document *document, const char *path)
{
    const Member *record = document_member(document, path);
    g_autofree char *directory = g_strconcat(path, "/", NULL);
    return record ? record : document_member(document, directory);
}

/* The path that an element of the base has on a side, or NULL. */
static char *follow_element(const Moves *moves, const Side *side, const char *path)
{
    const Side *base = &moves->sides[0];
    if (!base->document)
        return text_index_follow(base->index, side->index, path);
    const char *slash = strrchr(path, '/');
    g_autofree char *list = g_strndup(path, slash ? (gsize)(slash + 1 - path) : 0);
    const Member *element = find_element(base->document, path);
    if (!element || element->address.number == 0)
        return g_strdup(path);
    const guint32 number = follow(side, document_directory(base->document, list),
                                  document_directory(side->document, list), element);
    if (number == LOST)
        return NULL;
    char *now = address_path(list, (Address){element->address.slot, number});
    now[strlen(now) - g_str_has_suffix(now, "/")] = '\0';
    return now;
}

/* The outermost element that the record is, or lies in, and that a side has moved; or NULL. */
static char *find_moved(const Moves *moves, const Side *side, const char *path, char **now)
{
    for (char *next = path_next_element(path, ""); next;) {
        g_autofree char *element = next;
        *now = follow_element(moves, side, element);
        if (g_strcmp0(*now, element) != 0)
            return g_steal_pointer(&element);
        g_clear_pointer(now, g_free);
        next = path_next_element(path, element);
    }
    return NULL;
}

static gboolean agree_on(const Side *a, const Side *b, const char *path)
{
    if (a->document)
        return member_equal(document_member(a->document, path), document_member(b->document, path),
                            FALSE);
    GBytes *left = g_hash_table_lookup(a->texts, path);
    GBytes *right = g_hash_table_lookup(b->texts, path);
    return left && right ? g_bytes_equal(left, right) : left == right;
}

static void report(const Search *search, const char *path, const char *key, const char *was,
                   const char *now)
{
    if (!g_hash_table_add(search->reported, g_strdup(path)))
        return;
    Fault *fault = faults_add(search->conflicts);
    if (!now)
        fault_set(fault, path, key,
                  "%s change is about %s, which %s side has removed or changed beyond recognition",
                  search->editor->name, was, search->mover->name);
    else
        fault_set(fault, path, key, "%s change is about %s, which is %s on %s side",
                  search->editor->name, was, now, search->mover->name);
}

static gboolean is_swappable(const Moves *moves, const char *element)
{
    const Slot *slot = find_element(moves->sides[0].document, element)->address.slot;
    return (slot->shape == SHAPE_FIXED || slot->pinned) && !slot->referred_to;
}

static void check_place(const Search *search, const char *path)
{
    g_autofree char *now = NULL;
    g_autofree char *was = find_moved(search->moves, search->mover, path, &now);
    if (!was || (search->only_swaps && !is_swappable(search->moves, was)))
        return;
    /* Both sides may have moved it in the same way. */
    g_autofree char *own = follow_element(search->moves, search->editor, was);
    if (!agree_on(search->editor, search->mover, path) || g_strcmp0(own, now) != 0)
        report(search, path, NULL, was, now);
}

static void check_reference(const Search *search, const char *path, const Field *field,
                            const char *word)
{
    g_autofree char *list = g_strconcat(field->refers_to->name, "/", NULL);
    const Slot *slot = list_element(address_of(search->moves->format, list).slot);
    guint64 wanted = 0;
    if (!g_ascii_string_to_unsigned(word, 10, 1, G_MAXUINT32, &wanted, NULL))
        return;
    g_autofree char *was = address_path(list, (Address){slot, (guint32)wanted});
    g_autofree char *now = follow_element(search->moves, search->mover, was);
    g_autofree char *own = follow_element(search->moves, search->editor, was);
    if (g_strcmp0(now, was) != 0 && g_strcmp0(own, was) == 0)
        report(search, path, field->key, was, now);
}

static void check_references(const Search *search, const char *path, const Record *before,
                             const Record *after)
{
    for (guint i = 0; i < after->kind->n_fields; i++) {
        const Field *field = &after->kind->fields[i];
        if (!field->refers_to || !after->values[i])
            continue;
        const char *old_value = before ? record_value(before, field->key) : NULL;
        g_auto(GStrv) old = words_split(old_value ? old_value : "", BLANKS ",");
        g_auto(GStrv) new = words_split(after->values[i], BLANKS ",");
        for (guint w = 0; new[w]; w++)
            if (w >= g_strv_length(old) || !g_str_equal(old[w], new[w]))
                check_reference(search, path, field, new[w]);
    }
}

static void check_change(const char *path, const Member *before, const Member *after, gpointer data)
{
    const Search *search = data;
    if (member_is_directory(before ? before : after))
        return;
    if (after && after->address.slot->type == SLOT_RECORD && !search->only_swaps)
        check_references(search, path, before ? before->record : NULL, after->record);
    check_place(search, path);
}

static Record *read_record(const Moves *moves, const Side *side, const char *path)
{
    const Slot *slot = moves->format ? address_of(moves->format, path).slot : NULL;
    GBytes *text = g_hash_table_lookup(side->texts, path);
    if (!text || !slot || slot->type != SLOT_RECORD || slot->open_ended)
        return NULL;
    return text_read(slot_kind(slot), bytes_of_gbytes(text));
}

static void check_text(gpointer path, gpointer text, gpointer data)
{
    const Search *search = data;
    const Side *base = &search->moves->sides[0];
    if (agree_on(base, search->editor, path))
        return;
    g_autoptr(Record) before = read_record(search->moves, base, path);
    g_autoptr(Record) after = read_record(search->moves, search->editor, path);
    if (after)
        check_references(search, path, before, after);
    check_place(search, path);
}

static void search_both_ways(const Moves *moves, gboolean only_swaps, GArray *conflicts)
{
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Side *sides = moves->sides;
    for (guint i = 1; i <= 2; i++) {
        Search search = {moves, &sides[i], &sides[3 - i], only_swaps, conflicts, reported};
        if (sides[0].document) {
            document_compare(sides[0].document, sides[i].document, check_change, &search);
        } else {
            g_hash_table_foreach(sides[i].texts, check_text, &search);
            g_hash_table_foreach(sides[0].texts, check_text, &search);
        }
    }
}

void moves_find_conflicts(const Moves *moves, GArray *conflicts)
{
    search_both_ways(moves, FALSE, conflicts);
}

void moves_find_swaps(const Moves *moves, GArray *conflicts)
{
    g_assert(moves->sides[0].document);
    search_both_ways(moves, TRUE, conflicts);
}

char *moves_follow(const Moves *moves, guint side, const char *path)
{
    g_autofree char *now = NULL;
    g_autofree char *was = find_moved(moves, &moves->sides[side], path, &now);
    if (!was)
        return g_strdup(path);
    if (!now)
        return NULL;
    g_autofree char *whole = g_strconcat(now, path + strlen(was), NULL);
    /* A list within the element may have been renumbered too. */
    g_autofree char *inner = path_next_element(path, was);
    GBytes *text = g_hash_table_lookup(moves->sides[side].texts, whole);
    GBytes *old = g_hash_table_lookup(moves->sides[0].texts, path);
    return !inner || (text && old && g_bytes_equal(text, old)) ? g_steal_pointer(&whole) : NULL;
}

Moves *moves_new(const Format *format, const GameVersion versions[3])
{
    const char *const names[] = {NULL, "our", "their"};
    const gboolean readable = versions[0].document && versions[1].document && versions[2].document;
    Moves *moves = g_new0(Moves, 1);
    moves->format = format;
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        moves->sides[i] = (Side){
            .document = readable ? versions[i].document : NULL,
            .texts = versions[i].texts,
            .index = readable ? NULL : text_index_new(versions[i].texts),
            .name = names[i],
            .alignments = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        };
    return moves;
}

void moves_free(Moves *moves)
{
    for (guint i = 0; i < G_N_ELEMENTS(moves->sides); i++) {
        g_clear_pointer(&moves->sides[i].index, text_index_free);
        g_hash_table_unref(moves->sides[i].alignments);
    }
    g_free(moves);
}
