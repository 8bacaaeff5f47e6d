#include "formats/ksy/eval/leaf.h"

#include <math.h>

#include "formats/base/charset.h"
#include "formats/base/number.h"
#include "formats/ksy/eval/shown.h"
#include "formats/model/value.h"

static gboolean is_flag(const Datum *datum)
{
    return datum->type == DATUM_BITS && datum->width == 1 && !datum->enumeration;
}

Field leaf_field(const Attr *attr, const Datum *datum)
{
    Field field = {.meaning = attr->doc};
    if (datum->bcd) {
        field.type = FIELD_INTEGER;
        field.flags = FIELD_MAY_BE_HEX;
        for (guint i = 0; i < (datum->digit_per_byte ? 1 : 2) * datum->width; i++)
            field.max = field.max * 10 + 9;
    } else if (datum->encoding) {
        field.type = FIELD_TEXT;
        field.flags = FIELD_MAY_BE_EMPTY | FIELD_MANY_LINES | FIELD_MAY_BE_HEX;
    } else if (datum->type == DATUM_FLOAT) {
        field.type = datum->width == 4 ? FIELD_FLOAT : FIELD_DOUBLE;
        field.flags = FIELD_MAY_BE_HEX;
    } else if (!datum_is_number(datum)) {
        field.type = FIELD_HEX;
        field.flags = FIELD_MAY_BE_EMPTY;
    } else if (is_flag(datum)) {
        field.type = FIELD_FLAG;
    } else {
        field.type = FIELD_INTEGER;
        field.flags = FIELD_BASE_16;
        field.max = G_MAXUINT64 >> (64 - datum_bits(datum) + datum->is_signed);
        field.min = datum->is_signed ? -(gint64)field.max - 1 : 0;
        field.names = datum->enumeration ? &datum->enumeration->names : NULL;
        field.counts_in = attr->counts_in;
    }
    if (datum->scale.per)
        scale_adapt_field(datum, &field);
    if (datum->flags)
        flags_adapt_field(datum, &field);
    return field;
}

KsyValue leaf_of_bits(const Datum *datum, guint64 bits)
{
    KsyValue value = {VALUE_INTEGER, .integer = (gint64)bits, .datum = datum};
    const guint unused = 64 - datum_bits(datum);
    if (datum->type == DATUM_FLOAT || is_flag(datum))
        value.type = is_flag(datum) ? VALUE_BOOLEAN : VALUE_FLOAT;
    else if (datum->is_signed)
        value.integer = (gint64)(bits << unused) >> unused;
    else
        value.big = value.integer < 0;
    return value;
}

guint64 leaf_bits(const KsyValue *value)
{
    return (guint64)value->integer & (G_MAXUINT64 >> (64 - datum_bits(value->datum)));
}

KsyValue leaf_read_number(const Datum *datum, const char *at, Endian endian)
{
    return leaf_of_bits(datum, bytes_get_wide(at, datum->width, endian));
}

KsyValue leaf_of_bytes(const Datum *datum, Bytes bytes)
{
    return (KsyValue){datum->type == DATUM_STRING ? VALUE_STRING : VALUE_BYTES,
                      .length = (guint32)bytes.length, .data = bytes.data, .datum = datum};
}

typedef union {
    float real;
    guint32 bits;
} Single;

double leaf_real(const KsyValue *value)
{
    return value->datum && value->datum->width == 4 ? (Single){.bits = (guint32)value->integer}.real
                                                    : value->real;
}

static gsize decimal_place(const Datum *datum, guint lowest_first)
{
    return datum->bcd == ORDER_LITTLE ? lowest_first : datum->width - 1 - lowest_first;
}

gint64 leaf_decimal(const KsyValue *value)
{
    gint64 number = value->length == value->datum->width ? 0 : -1;
    for (guint i = value->length; number >= 0 && i-- > 0;) {
        const gint64 byte = (guchar)value->data[decimal_place(value->datum, i)];
        const gint64 digit = byte - value->datum->zero_code;
        if (value->datum->digit_per_byte)
            number = digit < 0 || digit > 9 ? -1 : number * 10 + digit;
        else if (byte >> 4 > 9 || (byte & 15) > 9)
            number = -1;
        else
            number = number * 100 + (byte >> 4) * 10 + (byte & 15);
    }
    return number;
}

static void print_hex(Bytes bytes, GString *out)
{
    g_autofree char *text = value_of_bytes((const guint8 *)bytes.data, bytes.length);
    g_string_append(out, text);
}

static void print_string(const KsyValue *value, GString *out)
{
    const Datum *datum = value->datum;
    g_autoptr(GString) text = encoding_decode(datum->encoding, value_contents(value));
    g_autofree char *canonical =
        text ? value_normalise(&datum->field, text->str, VALUE_QUOTED) : NULL;
    g_autoptr(GString) again =
        text ? encoding_encode(datum->encoding, value_as_text(&datum->field, canonical)) : NULL;
    if (again && bytes_equal(bytes_of_string(again), value_contents(value)))
        g_string_append(out, canonical);
    else
        print_hex(value_contents(value), out);
}

static guint64 bits_of_real(double real, const Datum *datum)
{
    return datum->width == 4 ? (Single){(float)real}.bits
                             : (guint64)(KsyValue){.real = real}.integer;
}

static void print_float(const KsyValue *value, Endian endian, GString *out)
{
    const double real = leaf_real(value);
    if (isnan(real) && value->datum && leaf_bits(value) != bits_of_real(NAN, value->datum)) {
        char bytes[8];
        bytes_set_wide(bytes, value->datum->width, endian, leaf_bits(value));
        /* With no blanks, since it may be one word of a list. */
        g_string_append(out, HEX_PREFIX);
        for (guint i = 0; i < value->datum->width; i++)
            g_string_append_printf(out, "%s%02x", i && !value->datum->listed ? " " : "",
                                   (guchar)bytes[i]);
        return;
    }
    g_autofree char *text = float_print(real, value->datum && value->datum->width == 4);
    g_string_append(out, text);
}

/* Without printf, which would take most of a large file's time. */
static void print_integer(const KsyValue *value, GString *out)
{
    const gboolean negative = value->integer < 0 && !value->big;
    char digits[24] = {0};
    char *at = digits + sizeof digits - 1;
    guint64 rest = negative ? -(guint64)value->integer : (guint64)value->integer;
    do {
        *--at = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (negative)
        *--at = '-';
    const KsyEnum *enumeration = value->datum ? value->datum->enumeration : NULL;
    const char *name =
        enumeration ? g_hash_table_lookup(enumeration->names.name_of_number, at) : NULL;
    g_string_append(out, name ? name : at);
}

static void print_decimal(const KsyValue *value, GString *out)
{
    const KsyValue number = value_of_integer(leaf_decimal(value));
    if (number.integer >= 0)
        print_integer(&number, out);
    else
        print_hex(value_contents(value), out);
}

void leaf_print(const KsyValue *value, Endian endian, GString *out)
{
    if (value->datum && value->datum->flags) {
        flags_print(value, out);
    } else if (value->datum && value->datum->scale.per) {
        scale_print(&value->datum->scale, value->integer, out);
    } else if (value->type == VALUE_INTEGER) {
        print_integer(value, out);
    } else if (value->type == VALUE_BOOLEAN) {
        g_string_append(out, value->integer ? "yes" : "no");
    } else if (value->type == VALUE_FLOAT) {
        print_float(value, endian, out);
    } else if (value->datum && value->datum->bcd) {
        print_decimal(value, out);
    } else if (value->datum && value->datum->encoding) {
        print_string(value, out);
    } else {
        g_autofree char *digits = hex_encode((const guint8 *)value->data, value->length);
        g_string_append(out, digits);
    }
}

static gboolean take_bytes(KsyRun *run, const Datum *datum, Bytes bytes, KsyValue *value)
{
    *value = leaf_of_bytes(datum, (Bytes){run_copy(run, bytes), bytes.length});
    return value->data != NULL;
}

static gboolean parse_string(KsyRun *run, const Datum *datum, const char *text, KsyValue *value,
                             char **complaint)
{
    g_autoptr(GString) bytes = encoding_encode(datum->encoding, text);
    if (bytes)
        return take_bytes(run, datum, bytes_of_string(bytes), value);
    for (const char *at = text; *at && !*complaint; at = g_utf8_next_char(at)) {
        g_autofree char *letter = g_utf8_substring(at, 0, 1);
        g_autoptr(GString) alone = encoding_encode(datum->encoding, letter);
        g_autofree char *quoted = alone ? NULL : quote(letter);
        if (quoted)
            *complaint = g_strdup_printf("the encoding %s has no %s (U+%04X)",
                                         datum->encoding->name, quoted, g_utf8_get_char(at));
    }
    if (!*complaint)
        *complaint = g_strdup_printf("the encoding %s cannot hold it", datum->encoding->name);
    return FALSE;
}

static gboolean parse_hex(KsyRun *run, const Datum *datum, Endian endian, GBytes *bytes,
                          KsyValue *value, char **complaint)
{
    const Bytes text = bytes_of_gbytes(bytes);
    if (!datum_is_number(datum))
        return take_bytes(run, datum, text, value);
    if (text.length == datum->width)
        *value = leaf_read_number(datum, text.data, endian);
    else
        *complaint = g_strdup_printf("expected %u bytes, found %zu", datum->width, text.length);
    return text.length == datum->width;
}

static gboolean parse_integer(const Datum *datum, const char *text, KsyValue *value)
{
    gboolean negative = FALSE;
    guint64 magnitude = 0;
    if (!value_number(&datum->field, text, &negative, &magnitude) ||
        magnitude > (negative ? -(guint64)datum->field.min : datum->field.max))
        return FALSE;
    *value = leaf_of_bits(datum, negative ? -magnitude : magnitude);
    return TRUE;
}

static gboolean parse_decimal(KsyRun *run, const Datum *datum, const char *canonical,
                              KsyValue *value)
{
    char bytes[sizeof(guint64) + 1];
    guint64 rest = g_ascii_strtoull(canonical, NULL, 10);
    for (guint i = 0; i < datum->width; i++, rest /= datum->digit_per_byte ? 10 : 100)
        bytes[decimal_place(datum, i)] =
            (char)(datum->digit_per_byte ? datum->zero_code + rest % 10
                                         : rest / 10 % 10 << 4 | rest % 10);
    return take_bytes(run, datum, (Bytes){bytes, datum->width}, value);
}

static gboolean parse_flags_or_scale(KsyRun *run, const Datum *datum, const char *canonical,
                                     KsyValue *value, char **complaint)
{
    g_autoptr(GString) bytes = datum->flags ? flags_parse(datum, canonical) : NULL;
    if (bytes && !datum_is_number(datum))
        return take_bytes(run, datum, bytes_of_string(bytes), value);
    gint64 stored = bytes ? (gint64)bytes_get_wide(bytes->str, bytes->len, ENDIAN_LITTLE) : 0;
    if (!bytes && !scale_parse(datum, canonical, &stored, complaint))
        return FALSE;
    *value = leaf_of_bits(datum, (guint64)stored);
    return TRUE;
}

gboolean leaf_parse(KsyRun *run, const Datum *datum, Endian endian, const char *text,
                    KsyValue *value, char **complaint)
{
    const Field *field = &datum->field;
    const gboolean adapted = datum->flags || datum->scale.per;
    if (field->type == FIELD_INTEGER && !datum->bcd && !adapted &&
        parse_integer(datum, text, value))
        return TRUE;
    /* Where a switch decides the type, the text has not been judged yet. */
    g_autofree char *canonical =
        field->type == FIELD_TEXT ? g_strdup(text) : value_normalise(field, text, VALUE_TYPED);
    if (value_check(field, canonical, &(ValueContext){0}, complaint) != VALUE_GOOD)
        return FALSE;
    if (adapted)
        return parse_flags_or_scale(run, datum, canonical, value, complaint);
    g_autoptr(GBytes) bytes =
        field->type == FIELD_HEX ? hex_decode(canonical) : value_bytes(field, canonical);
    if (bytes)
        return parse_hex(run, datum, endian, bytes, value, complaint);
    if (field->type == FIELD_TEXT)
        return parse_string(run, datum, value_as_text(field, canonical), value, complaint);
    if (datum->bcd)
        return parse_decimal(run, datum, canonical, value);
    if (field->type == FIELD_INTEGER)
        return parse_integer(datum, canonical, value);
    double real = 0;
    if (field->type != FIELD_FLAG)
        float_parse(canonical, datum->width == 4, &real);
    *value = leaf_of_bits(datum, field->type == FIELD_FLAG ? g_str_equal(canonical, "yes")
                                                           : bits_of_real(real, datum));
    return TRUE;
}
