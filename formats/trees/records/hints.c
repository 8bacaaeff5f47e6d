#include "formats/trees/records/hints.h"

#include "formats/base/pause.h"
#include "formats/model/key.h"
#include "formats/model/numbering.h"
#include "formats/trees/records/shape.h"

#define APART "!apart /"
#define INLINE "!inline /"
#define RETYPED "!type "

static gboolean has_items(const DataValue *value)
{
    return value->type->sort >= TYPE_LIST;
}

static void drop_usual_numbers(DataValue *container)
{
    gboolean any = FALSE;
    gboolean usual = TRUE;
    for (guint32 i = 0; i < container->count; i++) {
        any |= container->items[i].number > 1;
        usual &= data_element_number(container, i) == i + 1;
    }
    if (container->type->sort == TYPE_OBJECT) {
        g_autoptr(GHashTable) repeats =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        usual = TRUE;
        for (guint32 i = 0; any && i < container->count; i++) {
            char *key = key_spell(container->items[i].name, 1);
            const guint32 next = GPOINTER_TO_UINT(g_hash_table_lookup(repeats, key)) + 1;
            g_hash_table_insert(repeats, key, GUINT_TO_POINTER(next));
            usual &= !container->items[i].number || container->items[i].number == next;
        }
    }
    for (guint32 i = 0; usual && i < container->count; i++)
        container->items[i].number = 0;
}

/* Drops the numbers and the shape that it would have anyway, and sets `hinted`. This must have been
 * done for its items. */
static void drop_usual_hints(DataTree *tree, DataValue *value)
{
    if (has_items(value))
        drop_usual_numbers(value);
    value->hinted = value->recast;
    for (guint32 i = 0; has_items(value) && i < value->count; i++)
        value->hinted |= value->items[i].hinted || value->items[i].number > 0;
    if (data_is_shown_as_usual(tree, value))
        value->shown = SHOWN_AS_USUAL;
    value->hinted |= value->shown != SHOWN_AS_USUAL;
}

typedef struct {
    DataTree *tree;
    GHashTable *numbers;
    GHashTable *lines;  /* the set of those for shapes */
    GHashTable *types;  /* by path */
    GHashTable *around; /* the paths that have a hint at or below them */
} HintReading;

static void note_around(const HintReading *reading, const char *path)
{
    for (const char *end = path; *end; end++)
        if (*end == '/')
            g_hash_table_add(reading->around, g_strndup(path, (gsize)(end - path)));
    g_hash_table_add(reading->around, g_strdup(path));
}

static char *path_of_item(const char *path, const DataValue *container, const GPtrArray *keys,
                          guint32 index)
{
    g_autofree char *name = data_item_name(container, keys, index);
    return g_strconcat(path, *path ? "/" : "", name, NULL);
}

/* From the paths that stand for each name of an object to arrays of its values of that name. */
static GHashTable *group_by_name(DataValue *object, const char *path)
{
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint32 i = 0; i < object->count; i++) {
        g_autofree char *key = key_spell(object->items[i].name, 1);
        g_autofree char *name = key_file_name(key);
        g_autofree char *group = g_strconcat(path, *path ? "/" : "", name, "~/", NULL);
        if (!g_hash_table_contains(groups, group))
            g_hash_table_insert(groups, g_strdup(group), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, group), &object->items[i]);
    }
    return groups;
}

static void take_repeats(gpointer group, gpointer values, gpointer data)
{
    const GPtrArray *items = values;
    const GArray *numbers = g_hash_table_lookup(((const HintReading *)data)->numbers, group);
    for (guint i = 0; numbers && numbers->len == items->len && i < items->len; i++)
        ((DataValue *)items->pdata[i])->number = g_array_index(numbers, guint32, i);
}

static void take_numbers(const HintReading *reading, DataValue *value, const char *path)
{
    if (value->type->sort == TYPE_OBJECT) {
        g_autoptr(GHashTable) groups = group_by_name(value, path);
        g_hash_table_foreach(groups, take_repeats, (HintReading *)reading);
        return;
    }
    g_autofree char *list = g_strconcat(path, *path ? "/" : "", NULL);
    const GArray *numbers = g_hash_table_lookup(reading->numbers, list);
    if (data_is_key(reading->tree, value) || !numbers || numbers->len != value->count)
        return;
    for (guint32 i = 0; i < value->count; i++)
        value->items[i].number = g_array_index(numbers, guint32, i);
}

static void take_hints(const HintReading *reading, DataValue *value, const char *path)
{
    DataTree *tree = reading->tree;
    data_unpack(tree, value);
    const char *name = g_hash_table_lookup(reading->types, path);
    const DataType *type = name ? data_type(tree, name) : NULL;
    if (type && type != value->type && tree->syntax->recast)
        value->recast = tree->syntax->recast(tree, value, type) != FALSE;
    g_autofree char *apart = g_strconcat(APART, path, NULL);
    g_autofree char *inlined = g_strconcat(INLINE, path, NULL);
    if (g_hash_table_contains(reading->lines, apart) &&
        !(value->type->sort == TYPE_LIST && value->count == 0))
        value->shown = SHOWN_APART;
    else if (g_hash_table_contains(reading->lines, inlined) && value->count < RECORD_SIZE_LIMIT / 4)
        value->shown = SHOWN_IN_RECORD;
    if (has_items(value))
        take_numbers(reading, value, path);
    g_autoptr(GPtrArray) keys = value->type->sort == TYPE_OBJECT ? data_keys(value) : NULL;
    for (guint32 i = 0; has_items(value) && i < value->count; i++) {
        g_autofree char *below = path_of_item(path, value, keys, i);
        if (g_hash_table_contains(reading->around, below))
            take_hints(reading, &value->items[i], below);
    }
    drop_usual_hints(tree, value);
}

void data_take_hints(DataTree *tree, const char *numbering)
{
    const char *end = numbering ? strstr(numbering, "\n\n") : NULL;
    if (!end || end == numbering)
        return;
    g_autofree char *head = g_strndup(numbering, (gsize)(end - numbering));
    g_auto(GStrv) lines = g_strsplit(head, "\n", -1);
    g_autoptr(GHashTable) numbers = numbering_parse((const char *const *)lines, 99999999);
    g_autoptr(GHashTable) shapes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) around = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const HintReading reading = {tree, numbers, shapes, types, around};
    g_autoptr(GList) lists = g_hash_table_get_keys(numbers);
    for (const GList *list = lists; list; list = list->next)
        note_around(&reading, list->data);
    for (char **line = lines; *line; line++) {
        char *blank = **line == '!' ? strstr(*line, " /") : NULL;
        if (!blank)
            continue;
        note_around(&reading, blank + 2);
        if (g_str_has_prefix(*line, RETYPED)) {
            *blank = '\0';
            g_hash_table_insert(types, blank + 2, *line + strlen(RETYPED));
        } else {
            g_hash_table_add(shapes, *line);
        }
    }
    take_hints(&reading, &tree->root, "");
}

static void print_numbers(const char *path, gsize length, const GArray *numbers, GString *out)
{
    g_string_append(g_string_append_len(out, path, (gssize)length), " =");
    for (guint first = 0, last = 0; first < numbers->len; first = ++last) {
        while (last + 1 < numbers->len && g_array_index(numbers, guint32, last + 1) ==
                                              g_array_index(numbers, guint32, last) + 1)
            last++;
        g_string_append_printf(out, " %u-%u", g_array_index(numbers, guint32, first),
                               g_array_index(numbers, guint32, last));
    }
    g_string_append_c(out, '\n');
}

static void print_repeats(DataValue *object, const char *path, GString *out)
{
    g_autoptr(GHashTable) groups = group_by_name(object, path);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(groups), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const GPtrArray *items = g_hash_table_lookup(groups, name->data);
        g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
        gboolean usual = TRUE;
        for (guint i = 0; i < items->len; i++) {
            const guint32 own = ((const DataValue *)items->pdata[i])->number;
            const guint32 number = own ? own : i + 1;
            g_array_append_val(numbers, number);
            usual &= number == i + 1;
        }
        if (!usual)
            print_numbers(name->data, strlen(name->data) - 1, numbers, out);
    }
}

static void print_hints(DataValue *value, const char *path, GString *out)
{
    if (value->recast)
        g_string_append_printf(out, RETYPED "%s /%s\n", value->type->name, path);
    if (value->shown != SHOWN_AS_USUAL && !(value->type->sort == TYPE_LIST && value->count == 0))
        g_string_append_printf(out, "%s%s\n", value->shown == SHOWN_APART ? APART : INLINE, path);
    if (!has_items(value))
        return;
    g_autoptr(GPtrArray) keys = value->type->sort == TYPE_OBJECT ? data_keys(value) : NULL;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < value->count; i++) {
        if (value->items[i].number)
            g_array_append_val(numbers, value->items[i].number);
        g_autofree char *below = value->items[i].hinted ? path_of_item(path, value, keys, i) : NULL;
        if (below)
            print_hints(&value->items[i], below, out);
    }
    if (numbers->len > 0 && keys)
        print_repeats(value, path, out);
    else if (numbers->len > 0)
        print_numbers(path, strlen(path), numbers, out);
}

char *data_print_hints(DataTree *tree)
{
    GString *out = g_string_new(NULL);
    if (tree->root.hinted)
        print_hints(&tree->root, "", out);
    return g_string_free(g_string_append(out, out->len ? "\n" : ""), out->len == 0);
}

static gboolean has_notes_of(const DataTree *tree, const DataValue *value, const DataValue *other)
{
    for (const DataNote *note = other->notes; note; note = note->next) {
        Bytes bytes;
        if (data_note_is_shown(tree, note) &&
            (!data_find_note(value, note->name, &bytes) || !bytes_equal(bytes, note->bytes)))
            return FALSE;
    }
    return TRUE;
}

gboolean data_notes_equal(const DataTree *tree, const DataValue *a, const DataValue *b)
{
    return has_notes_of(tree, a, b) && has_notes_of(tree, b, a);
}

static gboolean packed_alike(const DataValue *a, const DataValue *b)
{
    Bytes first;
    Bytes second;
    return a->notes && !a->hinted && !b->hinted && data_find_note(a, PACKED_NOTE, &first) &&
           data_find_note(b, PACKED_NOTE, &second) && bytes_equal(first, second);
}

static gboolean same_data(const DataValue *a, const DataValue *b)
{
    return (a->type->sort == TYPE_PLAIN && a->type->field.type == FIELD_ANY) ||
           bytes_equal(data_of(a), data_of(b));
}

gboolean data_equal(const DataTree *tree, const DataValue *a, const DataValue *b)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    if (a->type != b->type || a->shown != b->shown)
        return FALSE;
    if (packed_alike(a, b))
        return TRUE;
    if (a->packed || b->packed || !data_notes_equal(tree, a, b))
        return FALSE;
    if (!has_items(a))
        return same_data(a, b);
    for (guint32 i = 0; a->count == b->count && i < a->count; i++)
        if (a->items[i].number != b->items[i].number ||
            !bytes_equal(a->items[i].name, b->items[i].name) ||
            !data_equal(tree, &a->items[i], &b->items[i]))
            return FALSE;
    return a->count == b->count;
}

static gboolean types_agree(DataTree *tree, const DataValue *meant, DataValue *read)
{
    if (meant->type == read->type)
        return TRUE;
    if (tree->syntax->recast && tree->syntax->recast(tree, read, meant->type)) {
        read->recast = TRUE;
        return TRUE;
    }
    return meant->type->base == read->type->base && meant->count == 0;
}

/* Also sets `same` and `same_record` in `read`. `reused` is whether `meant` lies within a reused
 * value. */
static const DataValue *find_misread(DataTree *tree, const DataValue *meant, DataValue *read,
                                     gboolean reused)
{
    reused |= meant->reused;
    pause_after(PAUSE_WORK_OF_VALUE);
    const gboolean shared = meant->reused && meant->data == read->data && tree->earlier;
    if (shared || packed_alike(meant, read)) {
        read->same = reused != FALSE;
        read->same_record = FALSE;
        return NULL;
    }
    data_unpack(tree, read);
    if (meant->packed || !types_agree(tree, meant, read) ||
        (has_items(meant) ? meant->count != read->count : !same_data(meant, read)))
        return meant;
    gboolean same = reused && data_notes_equal(tree, meant, read);
    gboolean same_record = !reused && meant->same_record && data_notes_equal(tree, meant, read);
    for (guint32 i = 0; has_items(meant) && i < meant->count; i++) {
        const DataValue *item = &meant->items[i];
        if (meant->type->sort == TYPE_OBJECT && !bytes_equal(item->name, read->items[i].name))
            return item;
        const DataValue *misread = find_misread(tree, item, &read->items[i], reused);
        if (misread)
            return misread;
        read->items[i].number = item->number;
        same = same && read->items[i].same;
        same_record = same_record && read->items[i].type == item->type &&
                      (read->items[i].same || item->type->sort == TYPE_OBJECT);
    }
    read->same_record = same_record != FALSE;
    read->same = same != FALSE;
    read->shown = meant->shown;
    if (has_items(read) || read->shown || read->recast)
        drop_usual_hints(tree, read);
    return NULL;
}

const DataValue *data_find_misread(DataTree *meant, DataTree *read)
{
    return find_misread(read, &meant->root, &read->root, FALSE);
}
