#include "formats/model/document.h"

#include "formats/base/pause.h"
#include "formats/base/problem.h"
#include "formats/model/numbering.h"
#include "formats/model/text.h"

gboolean member_has_records(const Member *member)
{
    if (!member_is_directory(member) || directory_is_unread(member->directory))
        return TRUE;
    for (guint32 i = 0; i < member->directory->count; i++)
        if (member_has_records(directory_at(member->directory, i)))
            return TRUE;
    return FALSE;
}

/* Whether two are known to be equal without a look at their records. */
static gboolean are_evidently_equal(const Directory *a, const Directory *b)
{
    if (a != b && a->entries && b->entries && !a->changed && !b->changed)
        return a->entries->equal(a->entries, b->entries);
    const LazyRows *left = directory_intact_rows(a);
    const LazyRows *right = directory_intact_rows(b);
    return a == b || (left && right && left->shape == right->shape && !directory_has_gaps(a) &&
                      !directory_has_gaps(b) && g_bytes_equal(left->bytes, right->bytes));
}

gboolean member_equal(const Member *a, const Member *b, gboolean numbers)
{
    if (!a || !b || a->address.slot->type != b->address.slot->type)
        return a == b;
    if (!member_is_directory(a))
        return record_equal(a->record, b->record);
    if (are_evidently_equal(a->directory, b->directory))
        return TRUE;
    for (guint32 i = 0; a->directory->count == b->directory->count && i < a->directory->count;
         i++) {
        const guint32 shared = directory_shared_run(a->directory, i, b->directory, i);
        if (shared > 0) {
            i += shared - 1;
            continue;
        }
        const Member *left = directory_at(a->directory, i);
        const Member *right = directory_at(b->directory, i);
        if (g_strcmp0(left->address.slot->name, right->address.slot->name) != 0 ||
            (numbers && left->address.number != right->address.number) ||
            !member_equal(left, right, numbers))
            return FALSE;
    }
    return a->directory->count == b->directory->count;
}

Member member_shaped_like(const Member *member, const Member *other)
{
    if (member_is_directory(member) || !member->address.slot->keyed || !other ||
        !member_is_directory(other))
        return member_copy(member);
    const Slot *slot = other->address.slot;
    const Member lifted = {{slot, member->address.number}, .directory = directory_new()};
    Member fields = member_with_number(member, 0);
    fields.address.slot = slot_child(slot, FIELDS_NAME, SLOT_RECORD);
    directory_put(lifted.directory, fields);
    return lifted;
}

Member member_with_number(const Member *member, guint32 number)
{
    const gboolean plain =
        member->address.slot->type == SLOT_RECORD && member->record->number != number;
    Member copy =
        plain ? (Member){member->address,
                         .record = record_new(member->record->kind, number, member->record->values)}
              : member_copy(member);
    copy.address.number = number;
    return copy;
}

Document *document_new(const Format *format)
{
    Document *document = g_rc_box_new0(Document);
    document->format = format_ref(format);
    document->root = (Member){{format->root, 0}, .directory = directory_new()};
    return document;
}

Document *document_copy(const Document *document)
{
    Document *copy = g_rc_box_new0(Document);
    *copy = (Document){format_ref(document->format), member_copy(&document->root), document->marks};
    const Document *origin = document->bytes ? document : document->origin;
    if (origin)
        copy->origin = document_ref(origin);
    return copy;
}

Document *document_ref(const Document *document)
{
    return g_rc_box_acquire((Document *)document);
}

static void document_clear(gpointer data)
{
    Document *document = data;
    member_clear(&document->root);
    g_clear_pointer(&document->bytes, g_bytes_unref);
    g_free(document->numbering);
    g_strfreev(document->remarks);
    g_clear_pointer(&document->departed, g_hash_table_unref);
    if (document->detail)
        document->detail_free(document->detail);
    document_unref(document->inner);
    document_unref(document->origin);
    format_unref(document->format);
}

void document_unref(Document *document)
{
    if (document)
        g_rc_box_release_full(document, document_clear);
}

const Member *document_member(const Document *document, const char *path)
{
    const Member *member = &document->root;
    while (*path && member)
        member = directory_find(member->directory, address_next(member->address.slot, &path));
    return member;
}

const Record *document_record(const Document *document, const char *path)
{
    const Member *member = document_member(document, path);
    return member && !member_is_directory(member) ? member->record : NULL;
}

const Directory *document_directory(const Document *document, const char *path)
{
    const Member *member = document_member(document, path);
    return member && member_is_directory(member) ? member->directory : NULL;
}

const Record *document_format(const Document *document)
{
    return document_record(document, FORMAT_RECORD_NAME);
}

GBytes *document_content(const Document *document)
{
    return document->inner ? document->inner->bytes : document->bytes;
}

/* The directory that holds the entry at `path`, ready to be changed. */
static Directory *open_parent(Document *document, const char *path, Address *address)
{
    for (Member *directory = &document->root;;) {
        Directory *entries = directory_make_own(directory);
        *address = address_next(directory->address.slot, &path);
        g_assert(address->slot);
        if (!*path)
            return entries;
        guint32 index = 0;
        if (!directory_locate(entries, *address, &index))
            directory_put(entries, (Member){*address, .directory = directory_new()});
        directory = directory_edit(entries, index);
    }
}

void document_put_member(Document *document, const char *path, Member member)
{
    Directory *directory = open_parent(document, path, &member.address);
    directory_put(directory, member);
}

void document_put_record(Document *document, const char *path, Record *record)
{
    document_put_member(document, path, (Member){.record = record});
}

void document_remove(Document *document, const char *path)
{
    if (!document_member(document, path))
        return;
    Address address;
    Directory *directory = open_parent(document, path, &address);
    guint32 index = 0;
    directory_locate(directory, address, &index);
    directory_remove(directory, index);
}

static gboolean walk(const Directory *directory, GString *path, gboolean all, MemberFunc func,
                     gpointer data)
{
    const gsize length = path->len;
    for (guint32 i = 0; i < directory->count; i++) {
        const Member *member = directory_at(directory, i);
        pause_after(PAUSE_WORK_OF_VALUE);
        if (!all && member_is_directory(member) && directory_is_unread(member->directory))
            continue;
        address_append(member->address, g_string_truncate(path, length));
        if (!func(path->str, member, data) ||
            (member_is_directory(member) && !walk(member->directory, path, all, func, data)))
            return FALSE;
    }
    return TRUE;
}

gboolean member_walk(const Member *directory, const char *path, MemberFunc func, gpointer data)
{
    g_autoptr(GString) at = g_string_new(path);
    return walk(directory->directory, at, TRUE, func, data);
}

gboolean document_walk_read(const Document *document, MemberFunc func, gpointer data)
{
    g_autoptr(GString) at = g_string_new(NULL);
    return walk(document->root.directory, at, FALSE, func, data);
}

typedef struct {
    GString *path;
    DifferenceFunc func;
    gpointer data;
} Comparison;

static void compare_directories(const Directory *before, const Directory *after,
                                Comparison *comparison)
{
    const gsize length = comparison->path->len;
    if (are_evidently_equal(before, after))
        return;
    for (guint32 i = 0, j = 0; i < before->count || j < after->count;) {
        const guint32 shared = directory_shared_run(before, i, after, j);
        i += shared;
        j += shared;
        if (shared > 0)
            continue;
        int order = i < before->count ? -1 : 1;
        if (i < before->count && j < after->count)
            order =
                address_compare(directory_at(before, i)->address, directory_at(after, j)->address);
        const Member *old = order <= 0 ? directory_at(before, i++) : NULL;
        const Member *new = order >= 0 ? directory_at(after, j++) : NULL;
        if (order == 0 && !member_is_directory(old) && record_equal(old->record, new->record))
            continue;
        address_append((order <= 0 ? old : new)->address,
                       g_string_truncate(comparison->path, length));
        if (order == 0 && member_is_directory(old))
            compare_directories(old->directory, new->directory, comparison);
        else
            comparison->func(comparison->path->str, old, new, comparison->data);
    }
}

void document_compare(const Document *before, const Document *after, DifferenceFunc func,
                      gpointer data)
{
    g_autoptr(GString) path = g_string_new(NULL);
    compare_directories(before->root.directory, after->root.directory,
                        &(Comparison){path, func, data});
}

Problem *format_find_excess(const Format *format, GBytes *bytes)
{
    if (g_bytes_get_size(bytes) <= format->size_limit)
        return NULL;
    return problem_new(0, "too large: the limit for a game file is %zu MiB",
                       format->size_limit >> 20);
}

static gboolean record_fits(const Record *record)
{
    /* An escape makes a byte four long at most, so nearly every record is spared the printing. */
    gsize size = 0;
    for (guint i = 0; i < record->kind->n_fields; i++)
        if (record->values[i])
            size += strlen(record->kind->fields[i].key) + strlen(record->values[i]);
    if (size < RECORD_SIZE_LIMIT / 8)
        return TRUE;
    g_autoptr(GString) text = text_print(record);
    return text->len <= RECORD_SIZE_LIMIT;
}

/* The path of a record that is too large, from `directory` on; or NULL. */
static char *find_oversized(const Directory *directory)
{
    for (guint32 i = 0; !directory_is_unread(directory) && i < directory->count; i++) {
        const Member *member = directory_at(directory, i);
        g_autofree char *below =
            member_is_directory(member) ? find_oversized(member->directory) : NULL;
        if (below || (!member_is_directory(member) && !record_fits(member->record))) {
            g_autofree char *name = address_path("", member->address);
            return g_strconcat(name, below, NULL);
        }
    }
    return NULL;
}

Problem *document_find_excess(const Document *document)
{
    g_autofree char *path = find_oversized(document->root.directory);
    return path ? problem_new(0, "too large: %s would pass the limit of 1 MiB for a record", path)
                : NULL;
}

gboolean member_is_list(const Member *member)
{
    if (!member_is_directory(member))
        return FALSE;
    const Directory *entries = member->directory;
    if (member->address.slot->format->any_directory)
        return entries->count == 0 || directory_at(entries, entries->count - 1)->address.number > 0;
    const GPtrArray *slots = slot_children(member->address.slot);
    return slots->len > 0 && slot_is_numbered(slots->pdata[slots->len - 1]);
}

const Member *member_own_record(const Member *element)
{
    if (!member_is_directory(element))
        return element->address.slot->type == SLOT_RECORD ? element : NULL;
    const Slot *slot = slot_child(element->address.slot, FIELDS_NAME, SLOT_RECORD);
    return slot ? directory_find(element->directory, (Address){slot, 0}) : NULL;
}
