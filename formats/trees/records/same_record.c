#include "formats/trees/records/same_record.h"

#include "formats/model/key.h"

enum {
    MOST_CHANGES = 8 /* since each takes a search among all items */
};

DataValue *data_find_child_object(const DataValue *object, const Slot *slot)
{
    const Bytes name = {slot->name, slot->from_data ? strlen(slot->name) : 0};
    for (guint32 i = 0; name.length > 0 && i < object->count; i++) {
        DataValue *item = &object->items[i];
        if (!bytes_equal(item->name, name))
            continue;
        g_autofree char *key = key_spell(name, 1);
        g_autofree char *file = key_file_name(key);
        const gboolean plain = item->number <= 1 && g_str_equal(file, slot->name);
        return plain && item->type->sort == TYPE_OBJECT && slot->type != SLOT_RAW ? item : NULL;
    }
    return NULL;
}

gboolean data_keeps_record(const DataValue *object, const Directory *old, const Directory *now)
{
    if (object->type->sort != TYPE_OBJECT || now->count != old->count)
        return FALSE;
    guint changes = 0;
    for (guint32 i = 0; i < now->count; i++) {
        const Member *member = directory_at(now, i);
        const Member *before = directory_at(old, i);
        if (member->address.slot != before->address.slot)
            return FALSE;
        if (data_shares_member(member, before))
            continue;
        if (++changes > MOST_CHANGES || !data_find_child_object(object, member->address.slot))
            return FALSE;
    }
    return TRUE;
}

DataValue data_copy_object(DataTree *tree, const DataValue *object)
{
    DataValue copy = {.type = object->type,
                      .items = data_allocate(tree, object->count * sizeof(DataValue)),
                      .count = object->count,
                      .shown = SHOWN_APART,
                      .same_record = TRUE};
    for (guint32 i = 0; i < object->count; i++) {
        copy.items[i] = object->items[i];
        copy.items[i].reused = TRUE;
    }
    for (const DataNote *note = object->notes; note; note = note->next)
        if (data_note_is_shown(tree, note))
            data_add_note(tree, &copy, note->name, note->bytes);
    return copy;
}
