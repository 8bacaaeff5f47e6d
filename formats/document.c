#include "formats/document.h"

#include "formats/problem.h"
#include "formats/text.h"

Branch *branch_new(void)
{
    Branch *branch = g_new0(Branch, 1);
    g_ref_count_init(&branch->refs);
    return branch;
}

Member member_copy(const Member *member)
{
    if (member_is_directory(member))
        g_ref_count_inc(&member->branch->refs);
    else
        record_ref(member->record);
    return *member;
}

void member_clear(Member *member)
{
    if (!member_is_directory(member)) {
        record_unref(member->record);
    } else if (g_ref_count_dec(&member->branch->refs)) {
        for (guint32 i = 0; i < member->branch->count; i++)
            member_clear(&member->branch->members[i]);
        g_free(member->branch->members);
        g_free(member->branch);
    }
}

gboolean member_has_records(const Member *member)
{
    for (guint32 i = 0; member_is_directory(member) && i < member->branch->count; i++)
        if (member_has_records(&member->branch->members[i]))
            return TRUE;
    return !member_is_directory(member);
}

gboolean member_equal(const Member *a, const Member *b, gboolean numbers)
{
    if (!a || !b || a->address.slot->type != b->address.slot->type)
        return a == b;
    if (!member_is_directory(a))
        return record_equal(a->record, b->record);
    for (guint32 i = 0;
         a->branch != b->branch && a->branch->count == b->branch->count && i < a->branch->count;
         i++) {
        const Member *left = &a->branch->members[i];
        const Member *right = &b->branch->members[i];
        if (g_strcmp0(left->address.slot->name, right->address.slot->name) != 0 ||
            (numbers && left->address.number != right->address.number) ||
            !member_equal(left, right, numbers))
            return FALSE;
    }
    return a->branch->count == b->branch->count;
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

/* Finds where the member is, or else where it would go. */
static gboolean locate(const Branch *branch, Address address, guint32 *index)
{
    guint32 low = 0;
    guint32 high = branch->count;
    if (high > 0 && address_compare(branch->members[high - 1].address, address) < 0)
        low = high;
    while (low < high) {
        const guint32 middle = low + (high - low) / 2;
        if (address_compare(branch->members[middle].address, address) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < branch->count && address_compare(branch->members[low].address, address) == 0;
}

const Member *branch_find(const Branch *branch, Address address)
{
    guint32 index = 0;
    return branch && address.slot && locate(branch, address, &index) ? &branch->members[index]
                                                                     : NULL;
}

void branch_put(Branch *branch, Member member)
{
    guint32 index = 0;
    if (branch->members && locate(branch, member.address, &index)) {
        member_clear(&branch->members[index]);
    } else {
        if (!branch->members || branch->count == branch->room) {
            branch->room += branch->room / 2 + 4;
            branch->members = g_renew(Member, branch->members, branch->room);
        }
        memmove(branch->members + index + 1, branch->members + index,
                (branch->count++ - index) * sizeof(Member));
    }
    branch->members[index] = member;
}

Document *document_new(const Format *format)
{
    Document *document = g_rc_box_new0(Document);
    document->format = format_ref(format);
    document->root = (Member){{format->root, 0}, .branch = branch_new()};
    return document;
}

Document *document_copy(const Document *document)
{
    Document *copy = g_rc_box_new0(Document);
    *copy = (Document){format_ref(document->format), member_copy(&document->root), document->marks};
    const Document *origin = document->bytes ? document : document->origin;
    if (origin && document->format->described)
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
    g_free(document->read_hints);
    g_strfreev(document->remarks);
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
        member = branch_find(member->branch, address_next(member->address.slot, &path));
    return member;
}

const Record *document_record(const Document *document, const char *path)
{
    const Member *member = document_member(document, path);
    return member && !member_is_directory(member) ? member->record : NULL;
}

const Branch *document_branch(const Document *document, const char *path)
{
    const Member *member = document_member(document, path);
    return member && member_is_directory(member) ? member->branch : NULL;
}

const Record *document_format(const Document *document)
{
    return document_record(document, FORMAT_RECORD_NAME);
}

static Branch *make_own(Member *directory)
{
    const Branch *shared = directory->branch;
    if (g_ref_count_compare(&directory->branch->refs, 1))
        return directory->branch;
    Branch *own = branch_new();
    own->count = own->room = shared->count;
    own->members = g_new(Member, own->room);
    for (guint32 i = 0; i < own->count; i++)
        own->members[i] = member_copy(&shared->members[i]);
    member_clear(directory);
    return directory->branch = own;
}

/* The branch that holds the entry at `path`, ready to be changed. */
static Branch *open_parent(Document *document, const char *path, Address *address)
{
    for (Member *directory = &document->root;;) {
        Branch *branch = make_own(directory);
        *address = address_next(directory->address.slot, &path);
        g_assert(address->slot);
        if (!*path)
            return branch;
        if (!branch_find(branch, *address))
            branch_put(branch, (Member){*address, .branch = branch_new()});
        directory = (Member *)branch_find(branch, *address);
    }
}

void document_put_member(Document *document, const char *path, Member member)
{
    Branch *branch = open_parent(document, path, &member.address);
    branch_put(branch, member);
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
    Branch *branch = open_parent(document, path, &address);
    guint32 index = 0;
    locate(branch, address, &index);
    member_clear(&branch->members[index]);
    memmove(branch->members + index, branch->members + index + 1,
            (--branch->count - index) * sizeof(Member));
}

static gboolean walk(const Branch *branch, GString *path, MemberFunc func, gpointer data)
{
    const gsize length = path->len;
    for (guint32 i = 0; i < branch->count; i++) {
        const Member *member = &branch->members[i];
        address_append(member->address, g_string_truncate(path, length));
        if (!func(path->str, member, data) ||
            (member_is_directory(member) && !walk(member->branch, path, func, data)))
            return FALSE;
    }
    return TRUE;
}

gboolean member_walk(const Member *directory, const char *path, MemberFunc func, gpointer data)
{
    g_autoptr(GString) growing = g_string_new(path);
    return walk(directory->branch, growing, func, data);
}

typedef struct {
    GString *path;
    DifferenceFunc func;
    gpointer data;
} Comparison;

static void compare_branches(const Branch *before, const Branch *after, Comparison *comparison)
{
    const gsize length = comparison->path->len;
    for (guint32 i = 0, j = 0; before != after && (i < before->count || j < after->count);) {
        int order = i < before->count ? -1 : 1;
        if (i < before->count && j < after->count)
            order = address_compare(before->members[i].address, after->members[j].address);
        const Member *old = order <= 0 ? &before->members[i++] : NULL;
        const Member *new = order >= 0 ? &after->members[j++] : NULL;
        if (order == 0 && !member_is_directory(old) && record_equal(old->record, new->record))
            continue;
        address_append((order <= 0 ? old : new)->address,
                       g_string_truncate(comparison->path, length));
        if (order == 0 && member_is_directory(old))
            compare_branches(old->branch, new->branch, comparison);
        else
            comparison->func(comparison->path->str, old, new, comparison->data);
    }
}

void document_compare(const Document *before, const Document *after, DifferenceFunc func,
                      gpointer data)
{
    g_autoptr(GString) path = g_string_new(NULL);
    compare_branches(before->root.branch, after->root.branch, &(Comparison){path, func, data});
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

/* The path of a record that is too large, from `branch` on; or NULL. */
static char *find_oversized(const Branch *branch)
{
    for (guint32 i = 0; i < branch->count; i++) {
        const Member *member = &branch->members[i];
        g_autofree char *below =
            member_is_directory(member) ? find_oversized(member->branch) : NULL;
        if (below || (!member_is_directory(member) && !record_fits(member->record))) {
            g_autofree char *name = address_path("", member->address);
            return g_strconcat(name, below, NULL);
        }
    }
    return NULL;
}

Problem *document_find_excess(const Document *document)
{
    g_autofree char *path = find_oversized(document->root.branch);
    return path ? problem_new(0, "too large: %s would pass the limit of 1 MiB for a record", path)
                : NULL;
}
