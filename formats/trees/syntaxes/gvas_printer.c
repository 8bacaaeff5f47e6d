#include "formats/trees/syntaxes/gvas_printer.h"

#include "formats/trees/syntaxes/gvas_plain.h"
#include "formats/trees/syntaxes/gvas_reader.h"
#include "formats/trees/syntaxes/gvas_strings.h"
#include "formats/trees/syntaxes/gvas_types.h"

/* A type as tags have it. */
typedef struct {
    char *declaration; /* or NULL */
    GString *type;
    GString *details;
    const char *refusal; /* why no tag can have it; or NULL */
    guint8 flags;
} TagType;

typedef struct {
    const DataTree *tree;
    GvasLayout layout;
    GString *out;
    DataFault *fault;
    GHashTable *tag_types;  /* by DataType */
    gboolean any_precision; /* within the innermost property */
} Printer;

static void tag_type_free(TagType *spelled)
{
    g_free(spelled->declaration);
    g_string_free(spelled->type, TRUE);
    g_string_free(spelled->details, TRUE);
    g_free(spelled);
}

static gboolean is_nameless_struct(const DataType *type)
{
    return type && g_str_equal(type->name, GVAS_OBJECT_TYPE);
}

static const char *spell_type(const Printer *printer, const DataType *type, TagType *spelled)
{
    if (!spelled->declaration)
        return "write array[TYPE], set[TYPE] or map(TYPE,TYPE), with types that are none of these "
               "three";
    if (g_str_equal(type->name, "array[byte]"))
        return "an array of bytes has the type bytes";
    if (is_nameless_struct(type) ||
        (printer->layout.complete_types && is_nameless_struct(type->element)))
        return "a struct needs its name here; write struct(NAME)";
    return gvas_spell_declaration(&printer->layout, spelled->declaration, spelled->type,
                                  spelled->details);
}

static const TagType *tag_type_of(Printer *printer, const DataType *type)
{
    TagType *spelled = g_hash_table_lookup(printer->tag_types, type);
    if (spelled)
        return spelled;
    spelled = g_new(TagType, 1);
    *spelled = (TagType){.declaration = gvas_declare(printer->tree, &printer->layout, type),
                         .type = g_string_new(NULL),
                         .details = g_string_new(NULL)};
    spelled->refusal = spell_type(printer, type, spelled);
    if (gvas_is_native(printer->tree, &printer->layout, type))
        spelled->flags = GVAS_FLAG_NATIVE;
    g_hash_table_insert(printer->tag_types, (DataType *)type, spelled);
    return spelled;
}

/* Gives the tag a type, or blames `value`. */
static gboolean set_type(Printer *printer, const DataValue *value, const DataType *type,
                         GvasTag *tag)
{
    const TagType *spelled = tag_type_of(printer, type);
    if (spelled->refusal)
        return data_fault(printer->fault, value, "%s", spelled->refusal);
    tag->type = bytes_of_string(spelled->type);
    tag->details = bytes_of_string(spelled->details);
    tag->flags = (guint8)gvas_number_note(value, GVAS_NOTE_TAG_FLAGS, spelled->flags);
    return TRUE;
}

static gboolean print_value(Printer *printer, const DataValue *value);

static gboolean print_as(Printer *printer, const DataValue *value, const DataType *type)
{
    if (value->type->base != type->base || (value->count > 0 && value->type != type))
        return data_fault(printer->fault, value, "this must be of the type %s", type->name);
    return print_value(printer, value);
}

static gboolean print_members(Printer *printer, const DataValue *object)
{
    for (guint32 i = 0;; i++) {
        const char *name = NULL;
        const DataType *type = gvas_member(printer->tree, object->type, i, &name);
        if (!type && i < object->count)
            return data_fault(printer->fault, &object->items[i], "a %s has no such key",
                              object->type->name);
        if (!type)
            return TRUE;
        if (i == object->count || !bytes_are_word(object->items[i].name, name))
            return data_fault(printer->fault, object, "key %u of a %s must be %s:%s", i + 1,
                              object->type->name, name, type->name);
        if (!print_as(printer, &object->items[i], type))
            return FALSE;
    }
}

static void print_count(Printer *printer, const DataValue *list)
{
    bytes_append(printer->out, 4, ENDIAN_LITTLE, list->count);
}

static gboolean print_elements(Printer *printer, const DataValue *list, const DataType *element)
{
    for (guint32 i = 0; i < list->count; i++)
        if (!print_as(printer, &list->items[i], element))
            return FALSE;
    return TRUE;
}

static gboolean print_array(Printer *printer, const GvasTag *outer, const DataValue *list)
{
    const DataType *element = list->type->element;
    print_count(printer, list);
    if (!printer->layout.inner_tags || !gvas_string_is(outer->details, GVAS_STRUCT))
        return print_elements(printer, list, element);
    GvasTag tag = {.name = outer->name};
    g_autoptr(GString) spelling = g_string_new(NULL);
    Bytes name;
    if (data_find_note(list, GVAS_NOTE_INNER_NAME, &name) && gvas_encode(name, 1, spelling))
        tag.name = bytes_of_string(spelling);
    if (!set_type(printer, list, element, &tag))
        return FALSE;
    const GvasTagPlace place = gvas_tag_print(&printer->layout, &tag, printer->out);
    if (!print_elements(printer, list, element))
        return FALSE;
    gvas_tag_finish(place, printer->out);
    return TRUE;
}

static void print_counts(Printer *printer, const DataValue *list)
{
    const Bytes removed = data_note(list, GVAS_NOTE_REMOVED);
    if (removed.length > 0)
        append_bytes(printer->out, removed);
    else
        bytes_append_zeros(printer->out, 4);
    print_count(printer, list);
}

static gboolean is_entry(const DataValue *entry)
{
    return is_nameless_struct(entry->type) && entry->count == 2 &&
           bytes_are_word(entry->items[0].name, "key") &&
           bytes_are_word(entry->items[1].name, "value");
}

/* Whether a map that declares `wanted` may have a key or a value of this type. */
static gboolean suits_map(Printer *printer, const DataType *type, const DataType *wanted)
{
    if (!printer->layout.complete_types || gvas_form(type) >= GVAS_ARRAY)
        return gvas_same_property(type, wanted);
    return g_str_equal(tag_type_of(printer, type)->declaration,
                       tag_type_of(printer, wanted)->declaration);
}

static gboolean print_map(Printer *printer, const DataValue *map)
{
    g_auto(GStrv) words = gvas_split(map->type->base->name);
    const DataType *wanted[] = {data_type(printer->tree, words[1]),
                                data_type(printer->tree, words[2])};
    print_counts(printer, map);
    for (guint32 i = 0; i < map->count; i++) {
        const DataValue *entry = &map->items[i];
        if (!is_entry(entry))
            return data_fault(printer->fault, entry,
                              "an entry of a map has \"key\" and then \"value\", and no more");
        for (gsize j = 0; j < G_N_ELEMENTS(wanted); j++) {
            const DataValue *item = &entry->items[j];
            if (!suits_map(printer, item->type, wanted[j]))
                return data_fault(printer->fault, item, "in this map it must be of the type %s",
                                  wanted[j]->name);
            /* Nothing in the file could tell that one entry differs. */
            if (!print_as(printer, item, map->items[0].items[j].type))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean print_content(Printer *printer, const GvasTag *tag, const DataValue *value)
{
    switch (gvas_form(value->type)) {
    case GVAS_BOOL:
        return TRUE;
    case GVAS_ARRAY:
        return print_array(printer, tag, value);
    case GVAS_SET:
        print_counts(printer, value);
        return print_elements(printer, value, value->type->element);
    case GVAS_MAP:
        return print_map(printer, value);
    case GVAS_BYTES:
        print_count(printer, value);
        append_bytes(printer->out, data_of(value));
        return TRUE;
    case GVAS_RAW:
        append_bytes(printer->out, data_of(value));
        return TRUE;
    default:
        return print_value(printer, value);
    }
}

static gboolean print_property(Printer *printer, const DataValue *value)
{
    GvasTag tag = {.guid = data_note(value, GVAS_NOTE_GUID),
                   .extension = data_note(value, GVAS_NOTE_EXTENSION)};
    g_autoptr(GString) name = g_string_new(NULL);
    if (!gvas_name_print(value, name, &tag.index, printer->fault) ||
        !set_type(printer, value, value->type, &tag))
        return FALSE;
    tag.name = bytes_of_string(name);
    if (gvas_form(value->type) == GVAS_BOOL)
        tag.truth = gvas_bool_byte(value);
    const GvasTagPlace place = gvas_tag_print(&printer->layout, &tag, printer->out);
    const gboolean outer_precision = printer->any_precision;
    printer->any_precision = data_note(value, GVAS_NOTE_PRECISION).length > 0;
    if (!print_content(printer, &tag, value))
        return FALSE;
    printer->any_precision = outer_precision;
    gvas_tag_finish(place, printer->out);
    return TRUE;
}

static gboolean print_properties(Printer *printer, const DataValue *object)
{
    for (guint32 i = 0; i < object->count; i++)
        if (!print_property(printer, &object->items[i]))
            return FALSE;
    return gvas_encode(bytes_of_word(GVAS_NONE), 1, printer->out);
}

/* The file would read back, but the game would take the wrong number of bytes. */
static gboolean refuse_precision(const Printer *printer, const DataValue *value)
{
    const char *name = value->type->name;
    if (printer->layout.doubles)
        return data_fault(printer->fault, value,
                          "this file has coordinates in doubles; write %s(double)", name);
    return data_fault(printer->fault, value, "this file has coordinates in floats; write %.*s",
                      (int)strcspn(name, "("), name);
}

/* With no tag. The only container that gets here is an array that is a member. */
static gboolean print_value(Printer *printer, const DataValue *value)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    const DataType *type = value->type;
    if (!printer->any_precision && gvas_has_odd_precision(&printer->layout, type))
        return refuse_precision(printer, value);
    if (type->sort == TYPE_PLAIN)
        return gvas_plain_print(&printer->layout, value, printer->out, printer->fault);
    if (gvas_form(type) == GVAS_PROPERTIES)
        return print_properties(printer, value);
    if (gvas_form(type) == GVAS_MEMBERS)
        return print_members(printer, value);
    const DataType *element = type->element;
    if (gvas_form(type) == GVAS_COUNTED)
        element = gvas_counted_element(printer->tree, type);
    print_count(printer, value);
    return print_elements(printer, value, element);
}

static gboolean print_trailer(const DataTree *tree, GString *out, DataFault *fault)
{
    Bytes note;
    if (!data_find_note(&tree->root, GVAS_TRAILER, &note))
        return gvas_hint_print(tree, GVAS_TRAILER, out, fault);
    if (note.length <= GVAS_LONGEST_TRAILER || data_hint(tree, GVAS_TRAILER))
        return data_fault(fault, &tree->root,
                          "a trailer is either in \"" FORMAT_RECORD_NAME
                          "\" or, if it has more than %d bytes, in a note",
                          GVAS_LONGEST_TRAILER);
    append_bytes(out, note);
    return TRUE;
}

gboolean gvas_print(const DataTree *tree, GString *out, DataFault *fault)
{
    if (!is_nameless_struct(tree->root.type))
        return data_fault(fault, &tree->root, "the file itself must be of the type struct");
    g_autoptr(GHashTable) tag_types =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tag_type_free);
    Printer printer = {.tree = tree, .out = out, .fault = fault, .tag_types = tag_types};
    return gvas_header_print(tree, out, &printer.layout, fault) &&
           print_properties(&printer, &tree->root) && print_trailer(tree, out, fault);
}
