#include "formats/ksy/references.h"

#include "formats/model/value.h"

/* One key of the records of one list, and the list that it counts in. */
typedef struct {
    const char *path; /* of the list */
    const Directory *records;
    const Field *field;
    char *target_path;
    const Directory *target; /* NULL if there is none */
} Referrers;

typedef gboolean (*ReferrersFunc)(const Referrers *referrers, gpointer data);

static const Member *list_named(const Member *object, const char *name)
{
    const Slot *slot =
        member_is_directory(object) ? slot_child(object->address.slot, name, SLOT_DIRECTORY) : NULL;
    return slot ? directory_find(object->directory, (Address){slot, 0}) : NULL;
}

/* Looks in each directory around the list, and in the elements behind one that is an element. */
static char *find_target(const Document *document, const char *list, const char *name)
{
    for (char *path = path_parent(list);;) {
        g_autofree char *here = path;
        const Member *object = *here ? document_member(document, here) : &document->root;
        if (list_named(object, name))
            return address_path(here, list_named(object, name)->address);
        if (!*here)
            return NULL;
        path = path_parent(here);
        const Directory *siblings =
            object->address.number ? document_directory(document, path) : NULL;
        guint32 index = 0;
        if (siblings)
            directory_locate(siblings, object->address, &index);
        for (; siblings && index < siblings->count; index++) {
            const Member *found = list_named(directory_at(siblings, index), name);
            if (!found)
                continue;
            g_autofree char *around = path;
            g_autofree char *element = address_path(around, directory_at(siblings, index)->address);
            return address_path(element, found->address);
        }
    }
}

typedef struct {
    const Document *document;
    ReferrersFunc func;
    gpointer data;
    GString *path;
} ReferrersWalk;

static gboolean visit_list(const ReferrersWalk *walk, const Directory *list, const Slot *element)
{
    const Kind *kind = slot_kind(element);
    for (guint i = 0; i < kind->n_fields; i++) {
        const Field *field = &kind->fields[i];
        g_autofree char *target =
            field->counts_in ? find_target(walk->document, walk->path->str, field->counts_in)
                             : NULL;
        if (target && !walk->func(&(Referrers){walk->path->str, list, field, target,
                                               document_directory(walk->document, target)},
                                  walk->data))
            return FALSE;
    }
    return TRUE;
}

static gboolean walk_directory(const ReferrersWalk *walk, const Member *member)
{
    const Directory *directory = member->directory;
    const Slot *element = slot_child(member->address.slot, NULL, SLOT_RECORD);
    if (element && directory->count > 0 && !visit_list(walk, directory, element))
        return FALSE;
    const gsize length = walk->path->len;
    for (guint32 i = 0; !directory->rows && i < directory->count; i++) {
        const Member *inner = directory_at(directory, i);
        if (!member_is_directory(inner))
            continue;
        address_append(inner->address, g_string_truncate(walk->path, length));
        if (!walk_directory(walk, inner))
            return FALSE;
    }
    return TRUE;
}

static gboolean walk_referrers(const Document *document, ReferrersFunc func, gpointer data)
{
    g_autoptr(GString) path = g_string_new(NULL);
    return walk_directory(&(ReferrersWalk){document, func, data, path}, &document->root);
}

/* FALSE if the member has no such key, or that means no element. */
static gboolean number_in(const Member *member, const Field *field, gint64 *number)
{
    const char *value =
        member && !member_is_directory(member) ? record_value(member->record, field->key) : NULL;
    return value && value_integer(value, number) && *number >= 0 && (guint64)*number < field->max;
}

static guint32 last_number(const Directory *list)
{
    return list && list->count > 0 && !directory_is_unread(list)
               ? directory_at(list, list->count - 1)->address.number
               : (list ? list->count : 0);
}

static void set_number(Document *document, const Referrers *referrers, const Member *member,
                       gint64 number)
{
    g_autofree char *path = address_path(referrers->path, member->address);
    g_autofree char *value = g_strdup_printf("%" G_GINT64_FORMAT, number);
    const Record *record = document_record(document, path);
    const guint key = (guint)kind_find_field(record->kind, referrers->field->key);
    if (!record_is(record, key, value))
        document_put_record(document, path, record_with_value(record, key, value));
}

typedef struct {
    const Document *origin; /* or NULL */
    Document *result;
    Fault *fault;
} Indexing;

static gboolean was_dangling(const Indexing *job, const Referrers *referrers, const Member *member,
                             gint64 number)
{
    if (!job->origin)
        return TRUE;
    const Member *old =
        directory_find(document_directory(job->origin, referrers->path), member->address);
    gint64 before = 0;
    return number_in(old, referrers->field, &before) && before == number &&
           number >= last_number(document_directory(job->origin, referrers->target_path));
}

static gboolean find_index(const Directory *list, gint64 number, guint32 *index)
{
    *index = (guint32)number;
    return last_number(list) == list->count ||
           directory_locate(list, (Address){directory_at(list, 0)->address.slot, *index + 1},
                            index);
}

static gboolean index_list(const Referrers *referrers, gpointer data)
{
    const Indexing *job = data;
    const Directory *target = referrers->target;
    const guint32 last = last_number(target);
    if (last == target->count &&
        (!job->origin ||
         (document_directory(job->origin, referrers->path) == referrers->records &&
          last_number(document_directory(job->origin, referrers->target_path)) <= last)))
        return TRUE;
    for (guint32 i = 0; i < referrers->records->count; i++) {
        const Member *member = directory_at(referrers->records, i);
        gint64 number = 0;
        guint32 index = 0;
        if (!number_in(member, referrers->field, &number))
            continue;
        if (number < last ? !find_index(target, number, &index)
                          : !was_dangling(job, referrers, member, number)) {
            g_autofree char *path = address_path(referrers->path, member->address);
            fault_set(job->fault, path, referrers->field->key,
                      "%" G_GINT64_FORMAT " means %s%03" G_GINT64_FORMAT ", which would be missing",
                      number, referrers->target_path, number + 1);
            job->fault->sort = FAULT_WAITS;
            return FALSE;
        }
        if (last != target->count)
            set_number(job->result, referrers, member,
                       number < last ? index : number - (last - target->count));
    }
    return TRUE;
}

Document *references_to_indexes(const Document *document, Fault *fault)
{
    g_autoptr(Document) result = document_copy(document);
    Indexing job = {document->origin, result, fault};
    return walk_referrers(document, index_list, &job) ? g_steal_pointer(&result) : NULL;
}

typedef struct {
    Document *document;
    gboolean changed;
} Naming;

static gboolean name_list(const Referrers *referrers, gpointer data)
{
    Naming *job = data;
    const Directory *target = referrers->target;
    const guint32 gaps = last_number(target) - target->count;
    job->changed |= gaps > 0;
    for (guint32 i = 0; gaps > 0 && i < referrers->records->count; i++) {
        const Member *member = directory_at(referrers->records, i);
        gint64 index = 0;
        if (number_in(member, referrers->field, &index))
            set_number(job->document, referrers, member,
                       index < target->count
                           ? (gint64)directory_at(target, (guint32)index)->address.number - 1
                           : index + gaps);
    }
    return TRUE;
}

gboolean references_to_numbers(Document *document)
{
    g_autoptr(Document) read = document_copy(document);
    Naming job = {document, FALSE};
    walk_referrers(read, name_list, &job);
    return job.changed;
}

static gboolean find_dangling(const Referrers *referrers, gpointer warnings)
{
    for (guint32 i = 0; i < referrers->records->count; i++) {
        const Member *member = directory_at(referrers->records, i);
        gint64 number = 0;
        if (!number_in(member, referrers->field, &number) ||
            number < last_number(referrers->target))
            continue;
        g_autofree char *path = address_path(referrers->path, member->address);
        g_ptr_array_add(
            warnings, g_strdup_printf("%s: %s: %" G_GINT64_FORMAT " is behind the end of %s", path,
                                      referrers->field->key, number, referrers->target_path));
        break;
    }
    return TRUE;
}

void references_find_dangling(const Document *document, GPtrArray *warnings)
{
    walk_referrers(document, find_dangling, warnings);
}
