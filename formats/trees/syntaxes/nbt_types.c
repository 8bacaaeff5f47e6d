#include "formats/trees/syntaxes/nbt.h"

#define SIGNED(bits)                                                                               \
    {                                                                                              \
        .type = FIELD_INTEGER, .min = G_MININT##bits, .max = G_MAXINT##bits                        \
    }

const DataType NBT_TYPES[] = {
    {"byte", TYPE_PLAIN, SIGNED(8), .width = 1, .code = NBT_BYTE},
    {"short", TYPE_PLAIN, SIGNED(16), .width = 2, .code = NBT_SHORT},
    {"int", TYPE_PLAIN, SIGNED(32), .width = 4, .code = NBT_INT},
    {"long", TYPE_PLAIN, SIGNED(64), .width = 8, .code = NBT_LONG},
    {"float", TYPE_PLAIN, {.type = FIELD_FLOAT}, .width = 4, .code = NBT_FLOAT},
    {"double", TYPE_PLAIN, {.type = FIELD_DOUBLE}, .width = 8, .code = NBT_DOUBLE},
    {"byte_array", TYPE_ARRAY, SIGNED(8), .width = 1, .code = NBT_BYTE_ARRAY},
    {"string", TYPE_PLAIN, {.type = FIELD_TEXT}, .code = NBT_STRING},
    {"list", TYPE_LIST, .code = NBT_LIST},
    {"compound", TYPE_OBJECT, .code = NBT_COMPOUND},
    {"int_array", TYPE_ARRAY, SIGNED(32), .width = 4, .code = NBT_INT_ARRAY},
    {"long_array", TYPE_ARRAY, SIGNED(64), .width = 8, .code = NBT_LONG_ARRAY},
    {0},
};

gboolean nbt_recast(DataTree *tree, DataValue *value, const DataType *type)
{
    if (!type->element || !value->type->element ||
        type->element->base != value->type->element->base)
        return FALSE;
    value->type = type;
    return TRUE;
}

gint64 nbt_number_note(const DataValue *value, const char *name, gint64 min, gint64 max,
                       gint64 usual)
{
    Bytes note;
    if (!data_find_note(value, name, &note))
        return usual;
    g_autofree char *text = g_strndup(note.data, note.length);
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, min, max, &number, NULL))
        return usual;
    return number;
}
