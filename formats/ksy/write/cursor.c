#include "formats/ksy/write/cursor.h"

#include "formats/model/unseen.h"

static Address address_for(const RecordCursor *cursor, SlotType type)
{
    const char *name = type == SLOT_RAW ? cursor->attr->raw_name : cursor->attr->entry_name;
    return (Address){slot_child(cursor->folder->address.slot, cursor->number ? NULL : name, type),
                     cursor->number};
}

static const Member *use(const CursorFolder *folder, Address address)
{
    guint32 index = 0;
    if (!folder->directory || !address.slot ||
        !directory_locate(folder->directory, address, &index))
        return NULL;
    folder->used[index] = TRUE;
    return directory_at(folder->directory, index);
}

static CursorFolder *folder_new(KsyRun *run, const CursorFolder *above, Address address,
                                const Member *member)
{
    const Directory *directory = member ? member->directory : NULL;
    CursorFolder *folder =
        run_alloc(run, sizeof(CursorFolder) + (directory ? directory->count : 0));
    if (folder)
        *folder = (CursorFolder){above, address, directory, (guint8 *)(folder + 1)};
    return folder;
}

CursorFolder *folder_begin_root(KsyRun *run, const Document *document)
{
    CursorFolder *root = folder_new(run, NULL, document->root.address, &document->root);
    const Slot *slot = document->format->root;
    use(root, address_in(slot, FORMAT_RECORD_NAME, FALSE));
    use(root, address_in(slot, RESIDUE_NAME, FALSE));
    return root;
}

CursorFolder *folder_begin(KsyRun *run, const RecordCursor *cursor)
{
    const Address address = address_for(cursor, SLOT_DIRECTORY);
    return folder_new(run, cursor->folder, address, use(cursor->folder, address));
}

CursorFolder *folder_begin_alone(KsyRun *run, const Member *member)
{
    return folder_new(run, NULL, member->address, member);
}

static char *path_in(const CursorFolder *folder, Address address)
{
    g_autofree char *above = folder->above ? path_in(folder->above, folder->address) : g_strdup("");
    return address.slot ? address_path(above, address) : g_steal_pointer(&above);
}

char *cursor_record_path(const RecordCursor *cursor)
{
    return path_in(cursor->keys->folder, cursor->keys->address);
}

gboolean folder_end(const CursorFolder *folder, Fault *fault)
{
    for (guint32 i = 0; folder->directory && i < folder->directory->count; i++) {
        const Member *member = directory_at(folder->directory, i);
        if (folder->used[i] || !member_has_records(member))
            continue;
        g_autofree char *path = path_in(folder, member->address);
        fault_set(fault, path, NULL,
                  "the other values leave no place for it in the file; remove it");
        fault->sort = FAULT_WAITS;
        return FALSE;
    }
    return TRUE;
}

guint32 *folder_numbers(const CursorFolder *folder, guint32 *count)
{
    guint32 *numbers = g_new(guint32, (folder->directory ? folder->directory->count : 0) + 1);
    *count = 0;
    for (guint32 i = 0; folder->directory && i < folder->directory->count; i++) {
        const guint32 number = directory_at(folder->directory, i)->address.number;
        if (number > (*count ? numbers[*count - 1] : 0))
            numbers[(*count)++] = number;
    }
    return numbers;
}

static void keys_open(CursorKeys *keys, const CursorFolder *folder, Address address)
{
    const Member *member = use(folder, address);
    *keys = (CursorKeys){folder, address, {member ? member->record : NULL}};
}

void keys_begin(CursorKeys *keys, const RecordCursor *cursor)
{
    keys_open(keys, cursor->folder, address_for(cursor, SLOT_RECORD));
}

void keys_begin_fields(CursorKeys *keys, const CursorFolder *folder)
{
    keys_open(keys, folder,
              (Address){slot_child(folder->address.slot, FIELDS_NAME, SLOT_RECORD), 0});
}

void keys_clear(CursorKeys *keys)
{
    record_reader_clear(&keys->reader);
}

RecordCursor cursor_keep(KsyRun *run, const RecordCursor *cursor)
{
    RecordCursor kept = *cursor;
    kept.keys = cursor->keys ? run_alloc(run, sizeof(CursorKeys)) : NULL;
    kept.key = kept.keys ? run_copy(run, (Bytes){cursor->key, strlen(cursor->key)}) : NULL;
    if (kept.key)
        *kept.keys = (CursorKeys){
            cursor->keys->folder, cursor->keys->address, {cursor->keys->reader.record}};
    else
        kept.keys = NULL;
    return kept;
}

static gboolean is_below(const char *key, const char *prefix)
{
    return g_str_has_prefix(key, prefix) && key[strlen(prefix)] == '.';
}

static gint compare_numbered(gconstpointer a, gconstpointer b)
{
    const char *left = *(const char *const *)a;
    const char *right = *(const char *const *)b;
    return strlen(left) != strlen(right) ? (int)strlen(left) - (int)strlen(right)
                                         : strcmp(left, right);
}

GPtrArray *keys_of_list(const CursorKeys *keys, const char *key)
{
    GPtrArray *found = g_ptr_array_new();
    const Record *record = keys->reader.record;
    for (guint i = 0; record && i < record->kind->n_fields; i++) {
        const char *own = record->kind->fields[i].key;
        if (record->values[i] && is_below(own, key) && g_ascii_isdigit(own[strlen(key) + 1]))
            g_ptr_array_add(found, (char *)own);
    }
    g_ptr_array_sort(found, compare_numbered);
    return found;
}

GBytes *cursor_raw(const RecordCursor *cursor)
{
    const Member *member = use(cursor->folder, address_for(cursor, SLOT_RAW));
    return member ? record_raw(member->record) : NULL;
}

gboolean cursor_has_key(const RecordCursor *cursor)
{
    const Record *record = cursor->keys->reader.record;
    for (guint i = 0; record && i < record->kind->n_fields; i++) {
        const char *key = record->kind->fields[i].key;
        if (record->values[i] && (g_str_equal(key, cursor->key) || is_below(key, cursor->key)))
            return TRUE;
    }
    return FALSE;
}

static const Member *find_entry(const RecordCursor *cursor)
{
    for (SlotType type = SLOT_RECORD; type <= SLOT_DIRECTORY; type++) {
        const Member *member = directory_find(cursor->folder->directory, address_for(cursor, type));
        if (member && member_has_records(member))
            return member;
    }
    return NULL;
}

gboolean cursor_has_entry(const RecordCursor *cursor)
{
    return cursor->folder && find_entry(cursor);
}

CursorKeys cursor_peek_own(KsyRun *run, const RecordCursor *element)
{
    const Member *member = find_entry(element);
    const Member *own = member ? member_own_record(member) : NULL;
    const CursorFolder *folder = element->folder;
    if (own && own != member)
        folder = folder_new(run, folder, member->address, NULL);
    return own && folder ? (CursorKeys){folder, own->address, {own->record}} : (CursorKeys){0};
}

gboolean cursor_take_nothing(const RecordCursor *cursor)
{
    const Member *member = cursor->folder ? find_entry(cursor) : NULL;
    if (!member)
        return !cursor->keys || !cursor_has_key(cursor);
    if (!cursor->number || member->address.slot->type != SLOT_RECORD)
        return FALSE;
    for (guint i = 0; i < member->record->kind->n_fields; i++)
        if (member->record->values[i] && !field_is_unseen(&member->record->kind->fields[i]))
            return FALSE;
    return use(cursor->folder, member->address) != NULL;
}

gboolean cursor_fail(const RecordCursor *cursor, SlotType type, FaultSort sort, char *message,
                     Fault *fault)
{
    g_autofree char *path = NULL;
    if (cursor->keys) {
        path = cursor_record_path(cursor);
    } else if (cursor->folder) {
        const Member *member = sort == FAULT_LACKING ? NULL : find_entry(cursor);
        path = path_in(cursor->folder, member ? member->address : address_for(cursor, type));
    }
    const gboolean keyed = cursor->keys && cursor->keys->reader.record && *cursor->key;
    fault_set(fault, path, keyed ? cursor->key : NULL, "%s", message);
    fault->sort = sort;
    g_free(message);
    return FALSE;
}
