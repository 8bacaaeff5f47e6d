#include "formats/trees/syntaxes/nbt.h"

typedef struct {
    Endian order;
    GString *out;
    DataFault *fault;
} NbtPrinter;

static gboolean is_spelling_of(Bytes spelled, Bytes text)
{
    g_autoptr(GString) said = g_string_sized_new(spelled.length);
    nbt_text_from_java(spelled, said);
    return bytes_equal(bytes_of_string(said), text);
}

static gboolean print_text(const NbtPrinter *printer, const DataValue *value, const char *note,
                           Bytes text)
{
    GString *out = printer->out;
    bytes_append_zeros(out, NBT_LENGTH_SIZE);
    const gsize start = out->len;
    Bytes spelled;
    if (printer->order == ENDIAN_LITTLE || nbt_text_is_plain(text))
        append_bytes(out, text);
    else if (data_find_note(value, note, &spelled) && is_spelling_of(spelled, text))
        append_bytes(out, spelled);
    else
        nbt_text_to_java(text, out);
    const gsize length = out->len - start;
    if (length > G_MAXUINT16)
        return data_fault(printer->fault, value,
                          "a string or a name in NBT has at most 65535 bytes; this would have %zu",
                          length);
    bytes_set(out->str + start - NBT_LENGTH_SIZE, NBT_LENGTH_SIZE, printer->order, (guint32)length);
    return TRUE;
}

/* `value` is to blame if NBT has no such type. */
static gboolean print_tag(const NbtPrinter *printer, const DataValue *value, const DataType *type)
{
    if (type->code >= N_NBT_TAGS)
        return data_fault(printer->fault, value, "NBT has no type %s; its types are %s", type->name,
                          NBT_TYPE_NAMES);
    g_string_append_c(printer->out, (char)type->code);
    return TRUE;
}

static gboolean print_value(const NbtPrinter *printer, const DataValue *value);

static gboolean print_list(const NbtPrinter *printer, const DataValue *list)
{
    const DataType *element = list->type->element;
    if (!element)
        g_string_append_c(printer->out, NBT_END);
    else if (!print_tag(printer, list, element))
        return FALSE;
    gint64 length = list->count;
    if (length == 0)
        length = nbt_number_note(list, "length", G_MININT32, 0, 0);
    bytes_append(printer->out, NBT_COUNT_SIZE, printer->order, (guint32)length);
    for (guint32 i = 0; i < list->count; i++) {
        const DataValue *item = &list->items[i];
        if (!element || item->type->base != element->base)
            return data_fault(printer->fault, item, "the elements of a list must have one type");
        if (!print_value(printer, item))
            return FALSE;
    }
    return TRUE;
}

static gboolean print_compound(const NbtPrinter *printer, const DataValue *compound)
{
    for (guint32 i = 0; i < compound->count; i++) {
        const DataValue *item = &compound->items[i];
        if (!print_tag(printer, item, item->type) ||
            !print_text(printer, item, "name_spelling", item->name) || !print_value(printer, item))
            return FALSE;
    }
    g_string_append_c(printer->out, NBT_END);
    return TRUE;
}

static gboolean print_value(const NbtPrinter *printer, const DataValue *value)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    const DataType *type = value->type;
    if (type->code == NBT_COMPOUND)
        return print_compound(printer, value);
    if (type->code == NBT_LIST)
        return print_list(printer, value);
    if (type->code == NBT_STRING)
        return print_text(printer, value, "spelling", data_of(value));
    if (type->sort == TYPE_ARRAY)
        bytes_append(printer->out, NBT_COUNT_SIZE, printer->order, value->count / type->width);
    else if (value->count != type->width)
        return data_fault(printer->fault, value, "expected one number of %u bytes", type->width);
    g_string_append_len(printer->out, value->data, value->count);
    return TRUE;
}

gboolean nbt_print(const DataValue *root, Endian order, GString *out, DataFault *fault)
{
    if (root->type->code != NBT_COMPOUND)
        return data_fault(fault, root, "the outermost value of NBT must be a compound");
    const NbtPrinter printer = {order, out, fault};
    Bytes name = data_note(root, "name");
    g_string_append_c(out, NBT_COMPOUND);
    return print_text(&printer, root, "name_spelling", name) && print_compound(&printer, root);
}

void nbt_print_zeros(const DataValue *root, GString *out)
{
    bytes_append_zeros(out,
                       (gsize)nbt_number_note(root, "trailing_zeros", 0, LARGEST_GAME_FILE, 0));
}
