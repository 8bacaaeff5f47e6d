#include "formats/trees/records/plain.h"

#include <math.h>

#include "formats/base/number.h"
#include "formats/model/value.h"

#define TEXT_FLAGS (FIELD_LITERAL | FIELD_MAY_BE_HEX | FIELD_MANY_LINES | FIELD_MAY_BE_EMPTY)

const Field DATA_TEXT_FIELD = {.type = FIELD_TEXT, .flags = TEXT_FLAGS};
static const Field UNTYPED_FIELD = {.type = FIELD_ANY, .flags = TEXT_FLAGS};

gboolean data_type_is_number(const DataType *type)
{
    return type->sort == TYPE_PLAIN && type->field.type <= FIELD_DOUBLE && type->count <= 1;
}

gboolean data_type_is_text(const DataType *type)
{
    return type->sort == TYPE_PLAIN && type->field.type == FIELD_TEXT;
}

const DataType *data_type_of_numbers(const DataType *type)
{
    if (type->sort == TYPE_ARRAY)
        return type->field.type == FIELD_HEX ? NULL : type;
    return type->element && data_type_is_number(type->element) ? type->element : NULL;
}

static Field plain_field(const DataType *type)
{
    if (type->field.type == FIELD_TEXT)
        return (Field){.type = FIELD_TEXT, .flags = TEXT_FLAGS | type->field.flags};
    if (type->field.type == FIELD_ANY)
        return UNTYPED_FIELD;
    Field field = type->field;
    field.flags |= FIELD_LITERAL;
    if (field.type == FIELD_INTEGER)
        field.flags |= FIELD_BASE_16;
    /* There are many NaNs, and only one of them is spelled "nan". */
    if (type->width > 0 && (field.type == FIELD_FLOAT || field.type == FIELD_DOUBLE))
        field.flags |= FIELD_MAY_BE_HEX;
    if (type->count > 1 && field.type != FIELD_HEX)
        field.flags |= FIELD_LIST;
    return field;
}

gboolean data_describe_field(const DataType *type, gboolean element, Field *field)
{
    if (!type || type->sort == TYPE_PLAIN || type->sort == TYPE_OBJECT) {
        *field = type ? plain_field(type) : UNTYPED_FIELD;
        return !element && !(type && type->sort == TYPE_OBJECT);
    }
    const DataType *each = type->sort == TYPE_ARRAY ? type : type->element;
    if (element) {
        *field = each ? plain_field(each) : UNTYPED_FIELD;
        return each ? each->sort == TYPE_PLAIN || data_type_of_numbers(type) : type->mixed;
    }
    *field = DATA_TEXT_FIELD;
    if (type->sort == TYPE_ARRAY || data_type_of_numbers(type))
        *field = plain_field(each);
    else if (!each && type->mixed)
        *field = (Field){.type = FIELD_NUMBER, .flags = FIELD_LITERAL};
    field->flags |= FIELD_MAY_BE_EMPTY | (field->type <= FIELD_DOUBLE ? FIELD_LIST : 0);
    return TRUE;
}

char *data_text_of_bytes(const Field *field, Bytes bytes)
{
    if (bytes.length > 0 && !g_utf8_validate_len(bytes.data, bytes.length, NULL))
        return value_of_bytes((const guint8 *)bytes.data, bytes.length);
    g_autofree char *text = g_strndup(bytes.length ? bytes.data : "", bytes.length);
    return value_normalise(field, text, VALUE_STORED);
}

Bytes data_bytes_of_text(DataTree *tree, const Field *field, const char *text)
{
    g_autoptr(GBytes) bytes = value_bytes(field, text);
    text = value_as_text(field, text);
    return data_copy(tree, bytes ? bytes_of_gbytes(bytes) : bytes_of_word(text));
}

static double float_of_bits(guint64 bits, gboolean single)
{
    const union {
        guint32 bits;
        float number;
    } narrow = {(guint32)bits};
    const union {
        guint64 bits;
        double number;
    } wide = {bits};
    return single ? narrow.number : wide.number;
}

static guint64 bits_of_float(double number, gboolean single)
{
    const union {
        float number;
        guint32 bits;
    } narrow = {(float)number};
    const union {
        double number;
        guint64 bits;
    } wide = {number};
    return single ? narrow.bits : wide.bits;
}

static void append_number(const DataTree *tree, const DataType *type, const char *at, GString *out)
{
    const guint64 bits = bytes_get_wide(at, type->width, tree->order);
    const guint64 sign = G_GUINT64_CONSTANT(1) << (8 * type->width - 1);
    if (type->field.type == FIELD_INTEGER) {
        const gboolean negative = type->field.min < 0 && (bits & sign);
        g_string_append_printf(out, "%s%" G_GUINT64_FORMAT, negative ? "-" : "",
                               negative ? 2 * sign - bits : bits);
        return;
    }
    const gboolean single = type->field.type == FIELD_FLOAT;
    const double number = float_of_bits(bits, single);
    if (isnan(number) && bits != bits_of_float(NAN, single)) {
        g_string_append(out, HEX_PREFIX);
        for (guint i = 0; i < type->width; i++)
            g_string_append_printf(out, "%02x", (guchar)at[i]);
        return;
    }
    g_autofree char *text = float_print(number, single);
    g_string_append(out, text);
}

void data_append_word(const DataTree *tree, const DataValue *value, GString *out)
{
    const DataType *type = value->type;
    if (type->width == 0)
        g_string_append_len(out, value->data, value->count);
    for (guint32 at = 0; type->width > 0 && at + type->width <= value->count; at += type->width)
        append_number(tree, type, value->data + at, g_string_append(out, at > 0 ? " " : ""));
}

char *data_text(const DataTree *tree, const DataValue *value)
{
    const DataType *type = value->type;
    if (type->field.type == FIELD_TEXT) {
        const Field field = plain_field(type);
        return data_text_of_bytes(&field, data_of(value));
    }
    if (type->field.type == FIELD_HEX)
        return hex_encode((const guint8 *)value->data, value->count);
    if (type->field.type == FIELD_ANY)
        return g_strdup(g_str_equal(type->name, "nil") ? "nil" : "null");
    g_autoptr(GString) text = g_string_sized_new(value->count);
    data_append_word(tree, value, text);
    if (data_type_is_number(type) && g_str_has_prefix(text->str, HEX_PREFIX))
        return value_of_bytes((const guint8 *)value->data, value->count);
    return g_string_free(g_steal_pointer(&text), FALSE);
}

/* `word` is a number, a flag or null. */
static const char *type_of_word(const Syntax *syntax, Bytes word)
{
    if (*word.data == 't' || *word.data == 'f')
        return syntax->literals.flag;
    if (*word.data == 'n' && word.data[1] != 'a')
        return syntax->literals.nothing;
    for (gsize i = *word.data == '-'; i < word.length; i++)
        if (!g_ascii_isdigit(word.data[i]))
            return syntax->literals.fraction;
    return syntax->literals.integer;
}

/* A floating-point number that is whole has no point, and would pass for an integer. */
static gboolean lacks_point(const Syntax *syntax, const DataValue *value)
{
    return value->type->field.type == FIELD_DOUBLE &&
           g_strcmp0(type_of_word(syntax, data_of(value)), syntax->literals.fraction) != 0;
}

gboolean data_has_literal(const DataTree *tree, const DataValue *value)
{
    const DataType *type = value->type;
    const char *name = tree->syntax->literals.text;
    if (type->sort != TYPE_PLAIN || type->width > 0 || type->count > 1)
        return FALSE;
    if (type->field.type == FIELD_ANY)
        name = tree->syntax->literals.nothing;
    else if (lacks_point(tree->syntax, value))
        name = tree->syntax->literals.fraction;
    else if (type->field.type != FIELD_TEXT)
        name = type_of_word(tree->syntax, data_of(value));
    return g_strcmp0(name, type->name) == 0;
}

char *data_literal(const DataTree *tree, const DataValue *value)
{
    if (!data_has_literal(tree, value))
        return NULL;
    if (lacks_point(tree->syntax, value))
        return g_strdup_printf("%.*s.0", (int)value->count, value->data);
    return data_type_is_text(value->type) ? data_text_of_bytes(&UNTYPED_FIELD, data_of(value))
                                          : data_text(tree, value);
}

/* `word` is good for the type. FALSE if it is bytes of another length. */
static gboolean read_number(const DataTree *tree, const DataType *type, const char *word, char *at)
{
    const gboolean single = type->field.type == FIELD_FLOAT;
    gboolean negative = FALSE;
    guint64 bits = 0;
    double number = 0;
    if (g_str_has_prefix(word, HEX_PREFIX)) {
        g_autoptr(GBytes) bytes = hex_decode(word + strlen(HEX_PREFIX));
        if (g_bytes_get_size(bytes) == type->width)
            memcpy(at, g_bytes_get_data(bytes, NULL), type->width);
        return g_bytes_get_size(bytes) == type->width;
    }
    if (type->field.type == FIELD_INTEGER)
        number_split(word, &negative, &bits);
    else if (float_parse(word, single, &number))
        bits = bits_of_float(number, single);
    bytes_set_wide(at, type->width, tree->order, negative ? -bits : bits);
    return TRUE;
}

static gboolean read_numbers(DataTree *tree, const Field *field, const char *text, DataValue *value,
                             char **complaint)
{
    const DataType *type = value->type;
    g_auto(GStrv) words = words_split(text, field->flags & FIELD_LIST ? " " : "");
    const guint count = g_strv_length(words);
    char *data = data_allocate(tree, (gsize)count * type->width);
    data_set(value, (Bytes){data, (gsize)count * type->width});
    for (guint i = 0; i < count; i++) {
        if (!read_number(tree, type, words[i], data + (gsize)i * type->width)) {
            *complaint = g_strdup_printf("expected %u bytes after \"" HEX_PREFIX "\"", type->width);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean has_right_count(const DataValue *value, char **complaint)
{
    const DataType *type = value->type;
    const guint wanted = MAX(type->count, 1);
    if (type->sort != TYPE_PLAIN || type->width == 0 || value->count == wanted * type->width)
        return TRUE;
    *complaint = g_strdup_printf("expected %u %s, found %u", wanted,
                                 type->field.type == FIELD_HEX ? "bytes" : "numbers",
                                 value->count / type->width);
    return FALSE;
}

/* Gives an untyped spelling its type, and the spelling that it has in that. */
static char *find_type(const DataTree *tree, const DataType **type, const char *text)
{
    const gboolean word = value_is_word(&UNTYPED_FIELD, text);
    if (!*type || (*type)->field.type == FIELD_ANY || (*type)->sort != TYPE_PLAIN) {
        const char *name =
            word ? type_of_word(tree->syntax, bytes_of_word(text)) : tree->syntax->literals.text;
        *type = name ? data_type(tree, name) : NULL;
    }
    if (!*type)
        return NULL;
    const Field field = plain_field(*type);
    const char *bare = value_as_text(&UNTYPED_FIELD, text);
    return value_normalise(&field, bare, bare == text ? VALUE_TYPED : VALUE_QUOTED);
}

gboolean data_read_text(DataTree *tree, const DataType *type, const Field *field, const char *text,
                        DataValue *value, char **complaint)
{
    g_autofree char *typed =
        field_is_untyped(field) ? find_type(tree, &type, text) : g_strdup(text);
    if (!typed) {
        *complaint = g_strdup("it needs a type; write \"KEY (TYPE) = VALUE\"");
        return FALSE;
    }
    Field own;
    data_describe_field(type, FALSE, &own);
    if (value_check(&own, typed, &(ValueContext){0}, complaint) != VALUE_GOOD)
        return FALSE;
    value->type = type;
    if (own.type == FIELD_HEX) {
        g_autoptr(GBytes) bytes = hex_decode(typed);
        data_set(value, data_copy(tree, bytes_of_gbytes(bytes)));
    } else if (type->width == 0) {
        data_set(value, data_bytes_of_text(tree, &own, typed));
    } else if (!read_numbers(tree, &own, typed, value, complaint)) {
        return FALSE;
    }
    return has_right_count(value, complaint);
}
