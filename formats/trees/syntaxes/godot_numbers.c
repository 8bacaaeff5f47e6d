#include "formats/trees/syntaxes/godot_numbers.h"

#include <math.h>

#include "formats/base/number.h"
#include "formats/model/value.h"
#include "formats/trees/syntaxes/godot_types.h"

typedef union {
    guint32 bits;
    float number;
} NarrowFloat;

typedef union {
    guint64 bits;
    double number;
} WideFloat;

static GodotNumber number_of_bits(guint64 bits, gsize width)
{
    GodotNumber number = {.width = width};
    bytes_set_wide(number.bytes, width, ENDIAN_LITTLE, bits);
    return number;
}

static GodotNumber store_int(gint64 number)
{
    const gboolean fits = number >= G_MININT32 && number <= G_MAXINT32;
    return number_of_bits((guint64)number, fits ? sizeof(gint32) : sizeof(gint64));
}

static GodotNumber store_float(double number)
{
    if (isinf(number) || (fabs(number) <= FLT_MAX && (double)(float)number == number))
        return number_of_bits((NarrowFloat){.number = (float)number}.bits, sizeof(float));
    return number_of_bits((WideFloat){.number = isnan(number) ? NAN : number}.bits, sizeof(double));
}

static gint64 int_of(Bytes stored)
{
    const guint64 bits = bytes_get_wide(stored.data, stored.length, ENDIAN_LITTLE);
    return stored.length == sizeof(gint32) ? (gint32)bits : (gint64)bits;
}

static double float_of(Bytes stored)
{
    const guint64 bits = bytes_get_wide(stored.data, stored.length, ENDIAN_LITTLE);
    if (stored.length == sizeof(float))
        return (NarrowFloat){(guint32)bits}.number;
    return (WideFloat){bits}.number;
}

static gboolean is_int(const DataValue *value)
{
    return godot_kind(value->type)->layout == GODOT_INT;
}

static Bytes bytes_of_number(const GodotNumber *number)
{
    return (Bytes){number->bytes, number->width};
}

/* The same number as Godot would store it. */
static GodotNumber store_again(const DataValue *value, Bytes stored)
{
    return is_int(value) ? store_int(int_of(stored)) : store_float(float_of(stored));
}

void godot_read_number(DataTree *tree, Bytes stored, DataValue *value)
{
    g_autofree char *text = is_int(value) ? g_strdup_printf("%" G_GINT64_FORMAT, int_of(stored))
                                          : float_print(float_of(stored), FALSE);
    data_set(value, data_copy(tree, bytes_of_word(text)));
    const GodotNumber usual = store_again(value, stored);
    if (!bytes_equal(bytes_of_number(&usual), stored))
        data_add_note(tree, value, STORED_NOTE, stored);
}

GodotNumber godot_store_number(const DataValue *value)
{
    g_autofree char *text = g_strndup(value->data, value->count);
    gint64 whole = 0;
    double fraction = 0;
    if (is_int(value) ? !value_integer(text, &whole) : !float_parse(text, FALSE, &fraction))
        return (GodotNumber){0};
    const GodotNumber usual = is_int(value) ? store_int(whole) : store_float(fraction);
    Bytes stored = data_note(value, STORED_NOTE);
    if (stored.length != sizeof(guint32) && stored.length != sizeof(guint64))
        return usual;
    const GodotNumber noted = store_again(value, stored);
    if (!bytes_equal(bytes_of_number(&noted), bytes_of_number(&usual)))
        return usual;
    return number_of_bits(bytes_get_wide(stored.data, stored.length, ENDIAN_LITTLE), stored.length);
}
