#include "formats/merge/references.h"
#include "formats/model/value.h"

static const Member *referents_in(const Document *document)
{
    /* A format that names its own fields has none, and a look would unpack all its directories. */
    if (document->format->any_directory)
        return NULL;
    const Directory *root = document->root.directory;
    for (guint32 i = 0; i < root->count; i++) {
        const Member *list = directory_at(root, i);
        if (member_is_directory(list) && list->directory->count > 0 &&
            directory_at(list->directory, 0)->address.slot->referred_to)
            return list;
    }
    return NULL;
}

static gboolean same_name(const Directory *a, guint32 i, const Directory *b, guint32 j)
{
    return j < b->count &&
           record_is(directory_at(a, i)->record, 0, directory_at(b, j)->record->values[0]);
}

static guint32 count_namesakes(const Directory *a, guint32 i, const Directory *b)
{
    guint32 count = 0;
    for (guint32 j = 0; j < b->count; j++)
        count += same_name(a, i, b, j);
    return count;
}

gboolean references_have_moved(const Document *before, const Document *after)
{
    const Member *old = referents_in(before);
    const Member *new = referents_in(after);
    if (!old || !new || new->directory->count < old->directory->count)
        return old != NULL;
    for (guint32 i = 0; i < old->directory->count; i++)
        if (!same_name(old->directory, i, new->directory, i) &&
            count_namesakes(old->directory, i, new->directory) > 0)
            return TRUE;
    return FALSE;
}

GPtrArray *referents_lost(const Document *before, const Document *after)
{
    const Member *old = referents_in(before);
    const Member *new = referents_in(after);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *list = old && new ? address_path("", old->address) : NULL;
    for (guint32 i = 0, kept = 0; list && i < old->directory->count; i++) {
        if (count_namesakes(old->directory, i, old->directory) > 1)
            return NULL;
        if (same_name(old->directory, i, new->directory, kept))
            kept++;
        else if (count_namesakes(old->directory, i, new->directory) == 0)
            g_ptr_array_add(paths, address_path(list, directory_at(old->directory, i)->address));
        else
            return NULL;
    }
    /* One that seems to have come may only have been renamed. */
    return list && new->directory->count + paths->len == old->directory->count
               ? g_steal_pointer(&paths)
               : NULL;
}

typedef struct {
    GArray *numbers; /* that the elements had, by index */
    Document *result;
} OldNumbers;

static gboolean restore_references(const char *path, const Member *member, gpointer data)
{
    const OldNumbers *old_numbers = data;
    const Record *record = member_is_directory(member) ? NULL : member->record;
    for (guint i = 0; record && i < record->kind->n_fields; i++) {
        if (!record->kind->fields[i].refers_to || !record->values[i])
            continue;
        g_auto(GStrv) words = words_split(record->values[i], " ");
        for (char **word = words; *word; word++) {
            gint64 number = 0;
            if (!value_integer(*word, &number) || number < 1 || number > old_numbers->numbers->len)
                continue;
            g_free(*word);
            *word = g_strdup_printf("%u", g_array_index(old_numbers->numbers, guint32, number - 1));
        }
        g_autofree char *value = g_strjoinv(" ", words);
        document_put_record(
            old_numbers->result, path,
            record_with_value(document_record(old_numbers->result, path), i, value));
    }
    return TRUE;
}

Document *referents_put_back(const Document *before, const Document *after, const Document *later)
{
    g_autoptr(GPtrArray) lost = referents_lost(before, after);
    if (!lost || lost->len == 0 || references_have_moved(after, later) ||
        references_have_moved(later, after))
        return NULL;
    const Member *old = referents_in(before);
    g_autofree char *list = address_path("", old->address);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < old->directory->count; i++) {
        g_autofree char *path = address_path(list, directory_at(old->directory, i)->address);
        if (!g_ptr_array_find_with_equal_func(lost, path, g_str_equal, NULL))
            g_array_append_val(numbers, directory_at(old->directory, i)->address.number);
    }
    OldNumbers old_numbers = {numbers, document_copy(later)};
    member_walk(&later->root, "", restore_references, &old_numbers);
    const Directory *kept = referents_in(old_numbers.result)->directory;
    Member whole = member_copy(old);
    for (guint32 i = 0; i < kept->count; i++)
        directory_put(
            directory_make_own(&whole),
            member_with_number(directory_at(kept, i), g_array_index(numbers, guint32, i)));
    document_put_member(old_numbers.result, list, whole);
    return old_numbers.result;
}
