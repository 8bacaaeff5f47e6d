#include "formats/ksy/read/project.h"

#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/table.h"
#include "formats/ksy/model/slots.h"
#include "formats/ksy/read/hoist.h"
#include "formats/ksy/read/places.h"

typedef struct {
    KsyReading *reading;
    GHashTable *numbering;
    Hoist *hoist;
    GString *path; /* of the directory at hand */

    /* The record that is being gathered: */
    const Slot *slot;
    GString *key;
    GPtrArray *fields;
    GString *texts; /* the values, each with its NUL */
    GPtrArray *values;

    GHashTable *places;
} Projector;

static Projector projector_begin(KsyReading *reading)
{
    return (Projector){.reading = reading,
                       .path = g_string_new(NULL),
                       .key = g_string_new(NULL),
                       .fields = g_ptr_array_new(),
                       .texts = g_string_new(NULL),
                       .values = g_ptr_array_new()};
}

static void projector_clear(Projector *projector)
{
    g_string_free(projector->path, TRUE);
    g_string_free(projector->key, TRUE);
    g_string_free(projector->texts, TRUE);
    g_ptr_array_unref(projector->fields);
    g_ptr_array_unref(projector->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Projector, projector_clear)

/* Where an entry goes. */
typedef struct {
    const Slot *directory;
    Directory *entries;
    const Attr *attr;
    guint32 number; /* 0 unless it is an element */
} Outlet;

static void add_attr_keys(Projector *projector, const KsyObject *object, const Attr *attr);
static void add_entries(Projector *projector, const KsyObject *object, const Slot *slot,
                        Directory *directory);

static gboolean has_failed(const Projector *projector)
{
    return projector->reading->run->error != NULL;
}

static const Field *find_field(const Projector *projector, const Slot *slot, const char *key)
{
    const Field *field = slots_find_field(slot->format, slot, key);
    if (!field)
        run_fail(projector->reading->run,
                 "too large: the description has too many ways to the key %s", key);
    return field;
}

static void add_key(Projector *projector, const KsyValue *items, guint32 count,
                    const KsyObject *object)
{
    const Field *field = find_field(projector, projector->slot, projector->key->str);
    const gsize before = projector->texts->len;
    for (guint32 i = 0; i < count && projector->texts->len <= RECORD_SIZE_LIMIT; i++) {
        if (i > 0)
            g_string_append_c(projector->texts, ' ');
        leaf_print(&items[i], datum_endian(items[i].datum, object), projector->texts);
    }
    g_string_append_c(projector->texts, '\0');
    g_ptr_array_add(projector->fields, (Field *)field);
    KsyRun *run = projector->reading->run;
    run_spend(run, 1 + (projector->texts->len - before + projector->key->len) / 4);
    if (projector->texts->len > RECORD_SIZE_LIMIT)
        run_fail(run, "too large: %s%s would pass the limit of 1 MiB for a record",
                 projector->path->str, projector->key->str);
}

static void add_item_keys(Projector *projector, const KsyValue *item, const KsyObject *holder)
{
    if (item->type != VALUE_OBJECT) {
        if (value_is_there(item))
            add_key(projector, item, 1, holder);
        return;
    }
    const KsyObject *object = item->object;
    const KsyType *type = object->type;
    if (type->sole) {
        add_item_keys(projector, &object->values[type->sole->index], object);
        return;
    }
    for (guint a = type->n_parameters; a < type->n_stored; a++)
        add_attr_keys(projector, object, type_attr(type, a));
}

static gboolean is_shown(const Attr *attr, const KsyValue *value)
{
    return attr_is_shown(attr) && !value->derived && value_is_there(value);
}

static void add_attr_keys(Projector *projector, const KsyObject *object, const Attr *attr)
{
    const KsyValue *value = &object->values[attr->index];
    if (!is_shown(attr, value) || has_failed(projector))
        return;
    GString *key = projector->key;
    const gsize length = key->len;
    g_string_append(length ? g_string_append_c(key, '.') : key, attr->id);
    const gsize with_id = key->len;
    if (attr->is_one_key)
        add_key(projector, value->list->items, value->list->count, object);
    else if (!attr->repeat)
        add_item_keys(projector, value, object);
    for (guint32 i = 0;
         attr->repeat && !attr->is_one_key && i < value->list->count && !has_failed(projector);
         i++) {
        g_string_append_printf(g_string_truncate(key, with_id), ".%u", i + 1);
        add_item_keys(projector, &value->list->items[i], object);
    }
    g_string_truncate(key, length);
}

static void begin_record(Projector *projector, const Slot *slot)
{
    projector->slot = slot;
    g_string_truncate(projector->key, 0);
    g_string_truncate(projector->texts, 0);
    g_ptr_array_set_size(projector->fields, 0);
}

static void end_record(Projector *projector, Directory *directory, guint32 number)
{
    const Slot *slot = projector->slot;
    if (has_failed(projector))
        return;
    g_ptr_array_set_size(projector->values, 0);
    for (char *at = projector->texts->str; projector->values->len < projector->fields->len;
         at += strlen(at) + 1)
        g_ptr_array_add(projector->values, at);
    const Kind *kind = format_kind_of(slot->format, (const Field *const *)projector->fields->pdata,
                                      projector->fields->len);
    directory_put(directory,
                  (Member){{slot, number},
                           .record = record_new(kind, number,
                                                (const char *const *)projector->values->pdata)});
}

static const Slot *slot_for(const Outlet *outlet, SlotType type)
{
    const char *name = type == SLOT_RAW ? outlet->attr->raw_name : outlet->attr->entry_name;
    return slot_child(outlet->directory, outlet->number ? NULL : name, type);
}

/* Shares the file's own, unless they were processed. */
static GBytes *keep_bytes(const Projector *projector, Bytes bytes)
{
    GBytes *file = projector->reading->bytes;
    const Bytes whole = bytes_of_gbytes(file);
    const guintptr offset = (guintptr)bytes.data - (guintptr)whole.data;
    return offset < whole.length && bytes.length > 0
               ? g_bytes_new_from_bytes(file, offset, bytes.length)
               : g_bytes_new(bytes.data, bytes.length);
}

static void add_raw(const Projector *projector, const Outlet *outlet, const KsyValue *item)
{
    g_autoptr(GBytes) bytes = keep_bytes(projector, value_contents(item));
    directory_put(outlet->entries, (Member){{slot_for(outlet, SLOT_RAW), outlet->number},
                                            .record = record_new_raw(bytes)});
}

/* Adds the directory, and makes it the one at hand. Returns the length of the path before. */
static gsize enter_directory(Projector *projector, const Outlet *outlet, Member *member)
{
    const gsize length = projector->path->len;
    *member =
        (Member){{slot_for(outlet, SLOT_DIRECTORY), outlet->number}, .directory = directory_new()};
    directory_put(outlet->entries, *member);
    address_append(member->address, projector->path);
    return length;
}

static void add_entry(Projector *projector, const Outlet *outlet, const KsyValue *item,
                      const KsyObject *holder)
{
    while (item->type == VALUE_OBJECT && item->object->type->sole)
        item = &item->object->values[item->object->type->sole->index];
    if (!value_is_there(item) && !outlet->number)
        return;
    if (item->type == VALUE_BYTES && item->datum->large) {
        add_raw(projector, outlet, item);
    } else if (item->type == VALUE_OBJECT && !item->object->type->flat) {
        Member member;
        const gsize length = enter_directory(projector, outlet, &member);
        add_entries(projector, item->object, member.address.slot, member.directory);
        g_string_truncate(projector->path, length);
    } else {
        begin_record(projector, slot_for(outlet, SLOT_RECORD));
        g_string_assign(projector->key, item->type == VALUE_OBJECT ? "" : VALUE_KEY);
        add_item_keys(projector, item, holder);
        end_record(projector, outlet->entries, outlet->number);
    }
}

static void fill_table(Projector *projector, const Outlet *outlet, const KsyList *list)
{
    const KsyType *type = table_row_type(outlet->attr);
    const Slot *slot = slot_for(outlet, SLOT_RECORD);
    g_autofree const Field **fields = g_new(const Field *, type->n_stored);
    for (guint a = 0; a < type->n_stored; a++)
        if (!(fields[a] = find_field(projector, slot, type_attr(type, a)->id)))
            return;
    const Bytes rows = {list->rows, (gsize)list->count * outlet->attr->row_width};
    KsyTable *table = g_rc_box_new(KsyTable);
    *table =
        (KsyTable){{format_ref(slot->format), slot, keep_bytes(projector, rows), type, table_read},
                   outlet->attr,
                   format_kind_of(slot->format, fields, type->n_stored)};
    directory_take_rows(outlet->entries, &table->rows, list->count);
    if (list->numbers)
        directory_renumber(outlet->entries, list->numbers);
}

static void add_list(Projector *projector, const Outlet *outlet, KsyList *list,
                     const KsyObject *holder)
{
    Member member;
    const gsize length = enter_directory(projector, outlet, &member);
    const Slot *slot = member.address.slot;
    const GArray *numbers = g_hash_table_lookup(projector->numbering, projector->path->str);
    const GPtrArray *forms = slot_children(slot);
    const Slot *element = forms->len ? forms->pdata[forms->len - 1] : NULL;
    if (numbers && numbers->len == list->count && element && element->shape == SHAPE_SPARSE &&
        !outlet->attr->slots)
        list->numbers = g_memdup2(numbers->data, numbers->len * sizeof(guint32));
    if (projector->places)
        places_add(projector->places, projector->path->str, projector->reading, holder,
                   outlet->attr);
    if (list->rows)
        fill_table(projector, &(Outlet){slot, member.directory, outlet->attr, 1}, list);
    for (guint32 i = 0; !list->rows && i < list->count && !has_failed(projector); i++) {
        if (outlet->attr->slots && !value_is_there(&list->items[i]))
            continue;
        add_entry(projector, &(Outlet){slot, member.directory, outlet->attr, list_number(list, i)},
                  &list->items[i], holder);
        if (!has_failed(projector))
            hoist_element(projector->hoist, (KsySite){(KsyObject *)holder, outlet->attr, (gint32)i},
                          member.directory, projector->path->str);
    }
    g_string_truncate(projector->path, length);
}

static gboolean is_entry(const Attr *attr, const KsyValue *value)
{
    return attr->is_directory || (!attr->repeat && datum_is_entry(attr, value->datum));
}

static void add_entries(Projector *projector, const KsyObject *object, const Slot *slot,
                        Directory *directory)
{
    const KsyType *type = object->type;
    begin_record(projector, slot_child(slot, FIELDS_NAME, SLOT_RECORD));
    for (guint a = type->n_parameters; a < type->n_stored; a++)
        if (is_shown(type_attr(type, a), &object->values[a]) &&
            !is_entry(type_attr(type, a), &object->values[a]))
            add_attr_keys(projector, object, type_attr(type, a));
    /* Git keeps no empty directories, so an element has this record even with nothing in it. */
    if (projector->fields->len > 0 || slot_is_numbered(slot))
        end_record(projector, directory, 0);

    for (guint a = type->n_parameters; a < type->n_stored && !has_failed(projector); a++) {
        const Attr *attr = type_attr(type, a);
        const KsyValue *value = &object->values[a];
        const Outlet outlet = {slot, directory, attr, 0};
        if (is_shown(attr, value) && attr->is_directory)
            add_list(projector, &outlet, value->list, object);
        else if (is_shown(attr, value) && is_entry(attr, value))
            add_entry(projector, &outlet, value, object);
    }
}

Document *ksy_project(const Format *format, KsyReading *reading, GHashTable *numbering,
                      const Document *meant, GHashTable *places)
{
    g_autoptr(Document) document = document_new(format);
    g_autoptr(Hoist) hoist = hoist_new(reading, meant);
    g_auto(Projector) projector = projector_begin(reading);
    projector.numbering = numbering;
    projector.hoist = hoist;
    projector.places = places;
    add_entries(&projector, reading->run->root, format->root, document->root.directory);
    return has_failed(&projector) ? NULL : g_steal_pointer(&document);
}

Record *ksy_project_element(KsyReading *reading, const Attr *attr, const Slot *list, guint32 number)
{
    KsyObject *holder = reading->run->root;
    g_autoptr(Hoist) hoist = hoist_new(reading, NULL);
    g_auto(Projector) projector = projector_begin(reading);
    Member alone = {{list, 0}, .directory = directory_new()};
    add_entry(&projector, &(Outlet){list, alone.directory, attr, number},
              &holder->values[attr->index].list->items[0], holder);
    holder->values[attr->index].list->numbers = g_memdup2(&number, sizeof number);
    if (!has_failed(&projector))
        hoist_element(hoist, (KsySite){holder, attr, 0}, alone.directory, "");
    gboolean whole = !has_failed(&projector) && alone.directory->count == 1;
    for (guint i = 0; i < reading->residues->len; i++)
        whole &= g_array_index(reading->residues, Residue, i).sort == RESIDUE_DROPPED;
    const Member *made = whole ? directory_at(alone.directory, 0) : NULL;
    Record *record =
        made && made->address.slot->type == SLOT_RECORD ? record_ref(made->record) : NULL;
    member_clear(&alone);
    return record;
}
