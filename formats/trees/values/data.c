#include "formats/trees/values/data.h"

#include "formats/base/pause.h"
#include "formats/trees/values/syntax.h"
#include <stdlib.h>
#include <sys/mman.h>

enum {
    BLOCK_SIZE = 64 << 10,
    HUGE_PAGE_SIZE = 2 << 20,
    LONGEST_TYPE_NAME = 4096,
    DEEPEST_TYPE = 16,
    FIRST_OPEN_ROOM = 32,
};

struct DataTypes {
    const Syntax *syntax;
    GHashTable *by_name;
};

static void type_free(DataType *type)
{
    g_hash_table_unref(type->fields[0]);
    g_hash_table_unref(type->fields[1]);
    g_free((char *)type->name);
    g_free(type);
}

DataTypes *data_types_new(const Syntax *syntax)
{
    DataTypes *types = g_new(DataTypes, 1);
    *types = (DataTypes){
        syntax, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)type_free)};
    return types;
}

void data_types_free(DataTypes *types)
{
    g_hash_table_unref(types->by_name);
    g_free(types);
}

static gboolean describe(const Syntax *syntax, const char *name, DataType *type)
{
    for (const DataType *known = syntax->types; known->name; known++) {
        if (g_str_equal(known->name, name)) {
            *type = *known;
            return TRUE;
        }
    }
    return syntax->describe_type && syntax->describe_type(name, type);
}

static gboolean is_type_name(const char *name)
{
    guint depth = 0;
    for (const char *at = name; *at; at++) {
        depth += *at == '[';
        if (!g_ascii_isgraph(*at) || strchr("\"\\:=*#", *at) || at - name > LONGEST_TYPE_NAME)
            return FALSE;
    }
    return *name && depth <= DEEPEST_TYPE;
}

static gboolean describe_list(DataTypes *types, const char *name, const char *bracket,
                              DataType *type)
{
    if (!g_str_has_suffix(bracket, "]"))
        return FALSE;
    g_autofree char *base_name = g_strndup(name, (gsize)(bracket - name));
    g_autofree char *element_name = g_strndup(bracket + 1, strlen(bracket) - 2);
    const DataType *base = data_types_find(types, base_name);
    const DataType *element =
        base && base->sort == TYPE_LIST ? data_types_find(types, element_name) : NULL;
    if (!element)
        return FALSE;
    *type = *base;
    type->element = element;
    return TRUE;
}

const DataType *data_types_find(DataTypes *types, const char *name)
{
    DataType *type = g_hash_table_lookup(types->by_name, name);
    if (type || !is_type_name(name))
        return type;
    DataType model = {0};
    const char *bracket = strchr(name, '[');
    if (!(bracket ? describe_list(types, name, bracket, &model)
                  : describe(types->syntax, name, &model)))
        return NULL;
    type = g_memdup2(&model, sizeof model);
    type->name = g_strdup(name);
    type->base = bracket ? model.base : type;
    for (gsize i = 0; i < G_N_ELEMENTS(type->fields); i++)
        type->fields[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(types->by_name, (char *)type->name, type);
    return type;
}

const DataType *data_type(const DataTree *tree, const char *name)
{
    return data_types_find(tree->types, name);
}

const DataType *data_list_type(const DataTree *tree, const DataType *list, const DataType *element)
{
    g_autofree char *name = g_strconcat(list->base->name, "[", element->name, "]", NULL);
    return data_type(tree, name);
}

char *data_type_word(Bytes bytes)
{
    GString *word = g_string_sized_new(bytes.length);
    for (gsize i = 0; i < bytes.length; i++) {
        const char byte = bytes.data[i];
        if (g_ascii_isalnum(byte) || (byte && strchr("_./-", byte)))
            g_string_append_c(word, byte);
        else
            g_string_append_printf(word, "%%%02X", (guchar)byte);
    }
    return g_string_free(word, FALSE);
}

DataTree *data_tree_new(const Syntax *syntax, DataTypes *types)
{
    DataTree *tree = g_rc_box_new(DataTree);
    *tree = (DataTree){.syntax = syntax,
                       .types = types,
                       .hints = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                       .blocks = g_ptr_array_new_with_free_func(g_free),
                       .held = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return tree;
}

DataTree *data_tree_ref(DataTree *tree)
{
    return g_rc_box_acquire(tree);
}

static void tree_clear(gpointer data)
{
    DataTree *tree = data;
    g_clear_pointer(&tree->bytes, g_bytes_unref);
    g_hash_table_unref(tree->hints);
    g_clear_pointer(&tree->earlier, data_tree_unref);
    g_clear_pointer(&tree->shifts, g_array_unref);
    problem_free(tree->damage);
    g_free(tree->open_items);
    g_ptr_array_unref(tree->blocks);
    g_ptr_array_unref(tree->held);
}

void data_tree_unref(DataTree *tree)
{
    g_rc_box_release_full(tree, tree_clear);
}

/* A large tree would spend a third of its time on faults for small pages. */
static char *block_new(gsize size)
{
    if (size != HUGE_PAGE_SIZE)
        return g_malloc(size);
    char *block = aligned_alloc(size, size);
    if (!block)
        return g_malloc(size);
    madvise(block, size, MADV_HUGEPAGE);
    return block;
}

gpointer data_allocate(DataTree *tree, gsize size)
{
    size = (MAX(size, 1) + sizeof(gpointer) - 1) / sizeof(gpointer) * sizeof(gpointer);
    tree->allocated += size;
    const gsize block = tree->allocated > (gsize)2 * HUGE_PAGE_SIZE ? HUGE_PAGE_SIZE : BLOCK_SIZE;
    if (size > block / 8 || tree->allocated < BLOCK_SIZE / 16) {
        g_ptr_array_add(tree->blocks, g_malloc(size));
        return tree->blocks->pdata[tree->blocks->len - 1];
    }
    if (size > tree->room) {
        tree->free_space = block_new(block);
        tree->room = block;
        g_ptr_array_add(tree->blocks, tree->free_space);
    }
    tree->room -= size;
    return tree->free_space + tree->room;
}

Bytes data_copy(DataTree *tree, Bytes bytes)
{
    if (bytes.length == 0)
        return (Bytes){"", 0};
    return (Bytes){memcpy(data_allocate(tree, bytes.length), bytes.data, bytes.length),
                   bytes.length};
}

Bytes data_hold(DataTree *tree, GBytes *bytes)
{
    g_ptr_array_add(tree->held, g_bytes_ref(bytes));
    return g_bytes_get_size(bytes) > 0 ? bytes_of_gbytes(bytes) : (Bytes){"", 0};
}

gboolean data_fail(DataTree *tree, gsize offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!tree->damage)
        tree->damage = problem_new(0, "offset %zu: %s", offset, message);
    return FALSE;
}

gboolean data_fault(DataFault *fault, const DataValue *value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(fault->message);
    *fault = (DataFault){value, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return FALSE;
}

gboolean data_open(DataTree *tree, gsize offset, DataMark *mark)
{
    *mark = (DataMark){tree->n_open, tree->depth};
    if (tree->depth >= DEEPEST_NESTING)
        return data_fail(tree, offset, "nested too deeply: the limit is %d levels",
                         DEEPEST_NESTING);
    tree->depth++;
    return TRUE;
}

gboolean data_add(DataTree *tree, const DataValue *item)
{
    if (tree->n_values >= MOST_VALUES)
        return data_fail(tree, item->offset, "too large: the limit is %d million values",
                         MOST_VALUES / 1000000);
    tree->n_values++;
    pause_after(PAUSE_WORK_OF_VALUE);
    if (tree->n_open == tree->open_room) {
        tree->open_room = MAX(2 * tree->open_room, FIRST_OPEN_ROOM);
        tree->open_items = g_renew(DataValue, tree->open_items, tree->open_room);
    }
    tree->open_items[tree->n_open++] = *item;
    return TRUE;
}

void data_close(DataTree *tree, DataMark mark, DataValue *container)
{
    container->count = tree->n_open - mark.start;
    container->items = NULL;
    if (container->count > 0)
        container->items =
            (DataValue *)data_copy(tree, (Bytes){(const char *)&tree->open_items[mark.start],
                                                 container->count * sizeof(DataValue)})
                .data;
    data_abandon(tree, mark);
}

void data_abandon(DataTree *tree, DataMark mark)
{
    tree->n_open = mark.start;
    tree->depth = mark.depth;
    if (mark.depth == 0 && mark.start == 0)
        data_end_parsing(tree);
}

void data_end_parsing(DataTree *tree)
{
    g_clear_pointer(&tree->open_items, g_free);
    tree->n_open = tree->open_room = 0;
}

void data_set(DataValue *value, Bytes bytes)
{
    value->data = bytes.data;
    value->count = (guint32)bytes.length;
}

void data_add_note(DataTree *tree, DataValue *value, const char *name, Bytes bytes)
{
    DataNote *note = data_allocate(tree, sizeof *note);
    *note = (DataNote){name, bytes, value->notes};
    value->notes = note;
}

void data_note_unless(DataTree *tree, DataValue *value, const char *name, Bytes bytes, Bytes usual)
{
    if (!bytes_equal(bytes, usual))
        data_add_note(tree, value, name, bytes);
}

void data_add_number_note(DataTree *tree, DataValue *value, const char *name, gint64 number)
{
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);
    data_add_note(tree, value, name, data_copy(tree, bytes_of_word(digits)));
}

Bytes data_note(const DataValue *value, const char *name)
{
    Bytes bytes = {"", 0};
    data_find_note(value, name, &bytes);
    return bytes;
}

gboolean data_find_note(const DataValue *value, const char *name, Bytes *bytes)
{
    for (const DataNote *note = value->notes; note; note = note->next) {
        if (g_str_equal(note->name, name)) {
            *bytes = note->bytes;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean data_note_is_shown(const DataTree *tree, const DataNote *note)
{
    return g_strv_contains(tree->syntax->notes, note->name);
}

const char *data_hint(const DataTree *tree, const char *key)
{
    return g_hash_table_lookup(tree->hints, key);
}

void data_set_hint(DataTree *tree, const char *key, char *value)
{
    if (value && !tree->guided)
        g_hash_table_insert(tree->hints, (char *)key, value);
    else
        g_free(value);
}

void data_unpack(DataTree *tree, DataValue *value)
{
    if (!value->packed)
        return;
    value->packed = FALSE;
    tree->syntax->unpack(tree, value);
}
