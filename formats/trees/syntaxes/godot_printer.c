#include "formats/trees/syntaxes/godot_printer.h"

#include "formats/trees/syntaxes/godot_keys.h"
#include "formats/trees/syntaxes/godot_numbers.h"

typedef struct {
    const DataTree *tree;
    GodotVersion version;
    GString *out;
    DataFault *fault;
} GodotPrinter;

static void put_word(const GodotPrinter *printer, gsize word)
{
    bytes_append(printer->out, GODOT_WORD, ENDIAN_LITTLE, (guint32)word);
}

/* `value` may be NULL. */
static void put_padding(const GodotPrinter *printer, const DataValue *value, const char *note)
{
    const gsize length = godot_padding(printer->out->len);
    Bytes junk;
    if (value && data_find_note(value, note, &junk) && junk.length == length)
        append_bytes(printer->out, junk);
    else
        bytes_append_zeros(printer->out, length);
}

static void put_text(const GodotPrinter *printer, Bytes text, const DataValue *value,
                     const char *note)
{
    put_word(printer, text.length);
    append_bytes(printer->out, text);
    put_padding(printer, value, note);
}

static gboolean put_header(const GodotPrinter *printer, const DataValue *value, guint32 flags)
{
    const GodotKind *kind = godot_kind(value->type);
    const int old = godot_is_double(value->type) ? GODOT_ABSENT : kind->numbers[GODOT_3];
    const int number = printer->version == GODOT_3 ? old : kind->numbers[GODOT_4];
    if (kind->layout == GODOT_PAIR)
        return data_fault(printer->fault, value, "a pair can only be in a list of pairs");
    if (kind->layout == GODOT_VARIANTS)
        return data_fault(printer->fault, value, "only the whole file has variants; use an array");
    if (number == GODOT_ABSENT)
        return data_fault(printer->fault, value, "this is a file of Godot 3, which has no %s",
                          value->type->name);
    if (printer->version == GODOT_EITHER && number != old)
        return data_fault(printer->fault, value,
                          "the file does not tell its version of Godot, which this type needs; "
                          "write \"" GODOT_VERSION_HINT " = 3\" or 4 in \"" FORMAT_RECORD_NAME
                          "\"");
    put_word(printer, flags << GODOT_FLAGS_SHIFT | (guint32)number);
    return TRUE;
}

static gboolean print_number(const GodotPrinter *printer, const DataValue *value,
                             const DataValue *blamed)
{
    const GodotNumber number = godot_store_number(value);
    if (number.width == 0)
        return data_fault(printer->fault, blamed, "%s of the type %s",
                          value == blamed ? "expected a number" : "its name must be a number",
                          value->type->name);
    if (!put_header(printer, value, number.width > GODOT_WORD ? GODOT_WIDE : 0))
        return FALSE;
    append_bytes(printer->out, (Bytes){number.bytes, number.width});
    return TRUE;
}

/* Its names, and then its subnames. */
static GPtrArray *split_node_path(const char *path, guint *n_names)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    *n_names = 0;
    if (*path && *path != ':') {
        do {
            const gsize length = strcspn(path, "/:");
            g_ptr_array_add(parts, g_strndup(path, length));
            path += length;
        } while (*path == '/' && *path++);
        *n_names = parts->len;
    }
    while (*path == ':') {
        const gsize length = strcspn(++path, ":");
        g_ptr_array_add(parts, g_strndup(path, length));
        path += length;
    }
    return parts;
}

static gboolean print_node_path(const GodotPrinter *printer, const DataValue *value)
{
    g_autofree char *path = g_strndup(value->data, value->count);
    const gboolean absolute = *path == '/';
    guint n_names = 0;
    g_autoptr(GPtrArray) parts = split_node_path(path + absolute, &n_names);
    gsize all_padding = 0;
    for (guint i = 0; i < parts->len; i++) {
        if (!*(const char *)parts->pdata[i])
            return data_fault(printer->fault, value,
                              "a node path has no empty names; it is like /root/Hero:position");
        all_padding += godot_padding(strlen(parts->pdata[i]));
    }
    Bytes junk = {0};
    const gboolean noted = data_find_note(value, PADDING_NOTE, &junk) && junk.length == all_padding;
    put_word(printer, n_names | GODOT_HIGH_BIT);
    put_word(printer, parts->len - n_names);
    put_word(printer, (gsize)absolute);
    for (guint i = 0; i < parts->len; i++) {
        const Bytes part = bytes_of_word(parts->pdata[i]);
        const gsize padding = godot_padding(part.length);
        put_text(printer, part, NULL, NULL);
        if (noted && padding > 0) {
            memcpy(printer->out->str + printer->out->len - padding, junk.data, padding);
            junk.data += padding;
        }
    }
    return TRUE;
}

static gboolean print_fixed(const GodotPrinter *printer, const DataValue *value)
{
    const gsize size = (gsize)value->type->width * MAX(value->type->count, 1);
    if (value->count != size)
        return data_fault(printer->fault, value, "expected %zu bytes", size);
    if (godot_kind(value->type)->layout == GODOT_RID && printer->version == GODOT_3)
        return bytes_are_zero(value->data, size) ||
               data_fault(printer->fault, value, "Godot 3 does not store a rid, so it is always 0");
    append_bytes(printer->out, data_of(value));
    return TRUE;
}

static gboolean print_packed_numbers(const GodotPrinter *printer, const DataValue *value)
{
    const guint each = godot_kind(value->type)->count;
    const guint32 count = value->count / value->type->width;
    if (count % each != 0)
        return data_fault(printer->fault, value,
                          "expected %u numbers for each element, found %u in all", each, count);
    put_word(printer, count / each);
    append_bytes(printer->out, data_of(value));
    put_padding(printer, value, PADDING_NOTE);
    return TRUE;
}

static gboolean print_packed_strings(const GodotPrinter *printer, const DataValue *value)
{
    if (value->type->element && godot_kind(value->type->element)->layout != GODOT_STRING)
        return data_fault(printer->fault, value,
                          "a packed_array has strings; for numbers there are types such as "
                          "int32_array");
    put_word(printer, value->count);
    for (guint32 i = 0; i < value->count; i++) {
        const DataValue *item = &value->items[i];
        const gsize terminator = godot_note_is(item, FORM_NOTE, "bare") ? 0 : 1;
        put_word(printer, item->count + terminator);
        append_bytes(printer->out, data_of(item));
        bytes_append_zeros(printer->out, terminator);
        put_padding(printer, item, PADDING_NOTE);
    }
    return TRUE;
}

static gboolean has_two_items(const DataValue *object, const char *first, const char *second)
{
    return object->count == 2 && bytes_are_word(object->items[0].name, first) &&
           bytes_are_word(object->items[1].name, second);
}

static gboolean print_signal(const GodotPrinter *printer, const DataValue *value)
{
    if (!has_two_items(value, "name", "object") ||
        godot_kind(value->items[0].type)->layout != GODOT_STRING ||
        godot_kind(value->items[1].type)->layout != GODOT_OBJECT_ID)
        return data_fault(printer->fault, value,
                          "a signal has \"@keys = name:string object:object_id\"");
    put_text(printer, data_of(&value->items[0]), &value->items[0], PADDING_NOTE);
    return print_fixed(printer, &value->items[1]);
}

static gboolean print_variant(const GodotPrinter *printer, const DataValue *value);

static gboolean print_object(const GodotPrinter *printer, const DataValue *value)
{
    g_auto(GodotDetails) details = godot_details(value->type);
    put_text(printer, bytes_of_string(details.class_name), value, PADDING_NOTE);
    if (details.class_name->len == 0)
        return value->count == 0 ||
               data_fault(printer->fault, value, "an object with no class can have no keys");
    put_word(printer, value->count);
    for (guint32 i = 0; i < value->count; i++) {
        put_text(printer, value->items[i].name, &value->items[i], KEY_PADDING_NOTE);
        if (!print_variant(printer, &value->items[i]))
            return FALSE;
    }
    return TRUE;
}

static void put_declared(const GodotPrinter *printer, const GodotDeclared *declared)
{
    if (declared->how == DECLARED_BUILT_IN)
        put_word(printer, (gsize)declared->kind->numbers[GODOT_4]);
    else if (declared->name)
        put_text(printer, bytes_of_string(declared->name), NULL, NULL);
}

static void put_count(const GodotPrinter *printer, const DataValue *value)
{
    const guint32 shared = godot_note_is(value, FORM_NOTE, "shared") ? GODOT_HIGH_BIT : 0;
    put_word(printer, value->count | shared);
}

static gboolean print_item(const GodotPrinter *printer, const GodotDeclared *declared,
                           const DataValue *item)
{
    if (!godot_allows(declared, item->type))
        return data_fault(printer->fault, item, "it is of the type %s, where only %s is allowed",
                          item->type->name, declared->kind->name);
    return print_variant(printer, item);
}

static gboolean print_array(const GodotPrinter *printer, const DataValue *value)
{
    g_auto(GodotDetails) details = godot_details(value->type);
    const DataType *element = value->type->element;
    if (!value->type->mixed) {
        if (!element || !godot_is_plain(godot_kind(element)))
            return data_fault(printer->fault, value,
                              "write typed_array[int] or the like for plain values, and "
                              "typed_array(dictionary) or the like for others");
        details.values = (GodotDeclared){DECLARED_BUILT_IN, godot_kind(element)};
    }
    if (!put_header(printer, value, details.values.how))
        return FALSE;
    put_declared(printer, &details.values);
    put_count(printer, value);
    for (guint32 i = 0; i < value->count; i++)
        if (!print_item(printer, &details.values, &value->items[i]))
            return FALSE;
    return TRUE;
}

static gboolean print_pair(const GodotPrinter *printer, const GodotDetails *details,
                           const DataValue *pair)
{
    if (godot_kind(pair->type)->layout != GODOT_PAIR || !has_two_items(pair, "key", "value"))
        return data_fault(printer->fault, pair, "expected a pair, which has key and then value");
    return print_item(printer, &details->keys, &pair->items[0]) &&
           print_item(printer, &details->values, &pair->items[1]);
}

static gboolean print_named(const GodotPrinter *printer, const GodotDetails *details,
                            const DataValue *item)
{
    DataNote note;
    const DataValue key = godot_key_of(printer->tree, details, item, &note);
    const GodotLayout layout = key.type ? godot_kind(key.type)->layout : GODOT_OBJECT;
    if (layout == GODOT_INT) {
        if (!print_number(printer, &key, item))
            return FALSE;
    } else if (layout != GODOT_STRING && layout != GODOT_STRING_NAME) {
        return data_fault(printer->fault, item, "keys of this type need a list of typed_pairs");
    } else if (!print_variant(printer, &key)) {
        printer->fault->value = item;
        return FALSE;
    }
    return print_item(printer, &details->values, item);
}

static gboolean print_dictionary(const GodotPrinter *printer, const DataValue *value)
{
    g_auto(GodotDetails) details = godot_details(value->type);
    if (!put_header(printer, value, details.values.how << GODOT_DECLARED_BITS | details.keys.how))
        return FALSE;
    put_declared(printer, &details.keys);
    put_declared(printer, &details.values);
    put_count(printer, value);
    const gboolean named = value->type->sort == TYPE_OBJECT;
    for (guint32 i = 0; i < value->count; i++)
        if (!(named ? print_named : print_pair)(printer, &details, &value->items[i]))
            return FALSE;
    return TRUE;
}

static gboolean print_body(const GodotPrinter *printer, const DataValue *value)
{
    switch (godot_kind(value->type)->layout) {
    case GODOT_NIL:
    case GODOT_CALLABLE:
        return TRUE;
    case GODOT_BOOL:
        put_word(printer, (gsize)bytes_are_word(data_of(value), "true"));
        return TRUE;
    case GODOT_STRING:
    case GODOT_STRING_NAME:
        put_text(printer, data_of(value), value, PADDING_NOTE);
        return TRUE;
    case GODOT_NODE_PATH:
        return print_node_path(printer, value);
    case GODOT_OBJECT:
        return print_object(printer, value);
    case GODOT_SIGNAL:
        return print_signal(printer, value);
    case GODOT_PACKED_NUMBERS:
        return print_packed_numbers(printer, value);
    case GODOT_PACKED_STRINGS:
        return print_packed_strings(printer, value);
    default:
        return print_fixed(printer, value);
    }
}

static gboolean print_variant(const GodotPrinter *printer, const DataValue *value)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    const GodotLayout layout = godot_kind(value->type)->layout;
    if (layout == GODOT_INT || layout == GODOT_FLOAT)
        return print_number(printer, value, value);
    if (layout == GODOT_ARRAY)
        return print_array(printer, value);
    if (layout == GODOT_DICTIONARY || layout == GODOT_PAIRS)
        return print_dictionary(printer, value);
    const gboolean wide = layout == GODOT_OBJECT_ID || godot_is_double(value->type);
    return put_header(printer, value, wide ? GODOT_WIDE : 0) && print_body(printer, value);
}

gboolean godot_print(const DataTree *tree, GString *out, DataFault *fault)
{
    const GodotPrinter printer = {tree, godot_version(tree), out, fault};
    const DataValue *root = &tree->root;
    const gboolean several = godot_kind(root->type)->layout == GODOT_VARIANTS;
    if (several && root->count == 0)
        return data_fault(fault, root, "the file needs at least one variant");
    for (guint32 i = 0; i < (several ? root->count : 1); i++) {
        put_word(&printer, 0);
        const gsize start = out->len;
        if (!print_variant(&printer, several ? &root->items[i] : root))
            return FALSE;
        bytes_set(out->str + start - GODOT_WORD, GODOT_WORD, ENDIAN_LITTLE,
                  (guint32)(out->len - start));
    }
    return TRUE;
}
