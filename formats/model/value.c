#include "formats/model/value.h"

#include "formats/base/number.h"
#include "formats/base/problem.h"

/* Starts the value of a text that would otherwise be taken for bytes in hex. */
#define TEXT_MARK "\x01"

enum {
    MAX_DECIMALS = 6,
    MAX_DIGITS = 18,
    MOST_NAMES_SHOWN = 40,
    COMPOSE_LIMIT = 4096, /* ordering combining marks takes quadratic time */
};

char *blanks_trim(const char *text)
{
    text += strspn(text, BLANKS);
    gsize length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    return g_strndup(text, length);
}

GStrv words_split(const char *text, const char *separators)
{
    GPtrArray *words = g_ptr_array_new();
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        const gsize length = strcspn(text, separators);
        g_ptr_array_add(words, g_strndup(text, length));
        text += length;
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

char *hex_encode(const guint8 *bytes, gsize length)
{
    static const char DIGITS[] = "0123456789abcdef";
    GString *text = g_string_sized_new(length * 3);
    for (gsize i = 0; i < length; i++) {
        if (i > 0)
            g_string_append_c(text, ' ');
        g_string_append_c(text, DIGITS[bytes[i] >> 4]);
        g_string_append_c(text, DIGITS[bytes[i] & 15]);
    }
    return g_string_free(text, FALSE);
}

GBytes *hex_decode(const char *text)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
        if (!g_ascii_isxdigit(text[0]) || !g_ascii_isxdigit(text[1]))
            return NULL;
        const guint8 byte =
            (guint8)(g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]));
        g_byte_array_append(bytes, &byte, 1);
        text += 2;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

gboolean value_integer(const char *value, gint64 *number)
{
    return g_ascii_string_to_signed(value, 10, G_MININT64, G_MAXINT64, number, NULL);
}

static const char *find_word(const char *const *words, const char *text)
{
    for (; *words; words++)
        if (g_ascii_strcasecmp(*words, text) == 0)
            return *words;
    return NULL;
}

static char *flag_normalise(const Field *field, const char *text)
{
    const gboolean literal = (field->flags & FIELD_LITERAL) != 0;
    static const char *const YES[] = {"yes", "true", "1", NULL};
    static const char *const NO[] = {"no", "false", "0", NULL};
    if (find_word(YES, text))
        return g_strdup(literal ? "true" : "yes");
    return find_word(NO, text) ? g_strdup(literal ? "false" : "no") : NULL;
}

static char *hex_normalise(const char *text)
{
    g_autoptr(GBytes) bytes = hex_decode(text);
    return bytes ? hex_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
}

static char *compose(const char *text)
{
    char *composed = NULL;
    if (!g_str_is_ascii(text) && strlen(text) <= COMPOSE_LIMIT)
        composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    return composed ? composed : g_strdup(text);
}

static char *integer_normalise(const Field *field, const char *text, ValueSource source)
{
    char *number = number_normalise(text, source == VALUE_STORED ? FRACTION_ZERO : FRACTION_NONE);
    if (!number && (field->flags & FIELD_BASE_16))
        number = number_of_base_16(text);
    if (!field->names)
        return number;
    g_autofree char *word = number ? NULL : g_strdelimit(g_ascii_strdown(text, -1), " -", '_');
    const char *known = word ? g_hash_table_lookup(field->names->number_of_name, word) : number;
    const char *name = known ? g_hash_table_lookup(field->names->name_of_number, known) : NULL;
    if (!name)
        return number;
    g_free(number);
    return g_strdup(name);
}

static char *float_normalise(const Field *field, const char *text)
{
    double number = 0;
    const gboolean single = field->type == FIELD_FLOAT;
    return float_parse(text, single, &number) ? float_print(number, single) : NULL;
}

/* One value that is not text, or one word of a list. NULL if it is no value of the field. */
static char *word_normalise(const Field *field, const char *text, ValueSource source)
{
    switch (field->type) {
    case FIELD_INTEGER:
        return integer_normalise(field, text, source);
    case FIELD_AMOUNT:
        return number_normalise(text, FRACTION_ANY);
    case FIELD_NUMBER:
        return number_is_literal(text) ? g_strdup(text) : number_normalise(text, FRACTION_ANY);
    case FIELD_FLOAT:
    case FIELD_DOUBLE:
        return float_normalise(field, text);
    case FIELD_FLAG:
        return flag_normalise(field, text);
    case FIELD_CHOICE:
        return g_strdup(find_word(field->choices, text));
    default:
        return hex_normalise(text);
    }
}

static gboolean is_canonical_already(const Field *field, const char *text)
{
    return (field->type == FIELD_INTEGER || field->type == FIELD_AMOUNT) && !field->names &&
           number_is_plain(text);
}

static char *list_normalise(const Field *field, const char *text, ValueSource source)
{
    g_auto(GStrv) words = words_split(text, BLANKS ",");
    for (char **word = words; *word; word++) {
        char *value =
            is_canonical_already(field, *word) ? NULL : word_normalise(field, *word, source);
        if (value) {
            g_free(*word);
            *word = value;
        }
    }
    return g_strjoinv(" ", words);
}

GBytes *value_bytes(const Field *field, const char *value)
{
    return value_is_hex(field, value) ? hex_decode(value + strlen(HEX_PREFIX)) : NULL;
}

gboolean field_is_text(const Field *field)
{
    return field->type == FIELD_TEXT || field->type == FIELD_ANY;
}

gboolean word_is_literal(const char *word)
{
    static const char *const WORDS[] = {"true", "false", "null", "nil", NULL};
    return number_is_literal(word) || g_strv_contains(WORDS, word);
}

gboolean field_is_untyped(const Field *field)
{
    return field->type == FIELD_ANY && (field->flags & FIELD_LITERAL);
}

gboolean value_is_word(const Field *field, const char *value)
{
    return field_is_untyped(field) && word_is_literal(value);
}

gboolean value_is_hex(const Field *field, const char *value)
{
    return (field->flags & FIELD_MAY_BE_HEX) && g_str_has_prefix(value, HEX_PREFIX);
}

char *value_of_bytes(const guint8 *bytes, gsize length)
{
    g_autofree char *digits = hex_encode(bytes, length);
    return g_strconcat(HEX_PREFIX, digits, NULL);
}

const char *value_as_text(const Field *field, const char *value)
{
    return value + ((field->flags & FIELD_MAY_BE_HEX) && *value == *TEXT_MARK);
}

static char *text_normalise(const Field *field, const char *text, ValueSource source)
{
    const gboolean literal = (field->flags & FIELD_LITERAL) != 0;
    if (source == VALUE_TYPED && value_is_word(field, text))
        return g_strdup(text);
    g_autofree char *composed = literal ? g_strdup(text) : compose(text);
    const gboolean passes = literal && !(field->flags & FIELD_ONLY_TEXT) && word_is_literal(text);
    const gboolean marked = (field->flags & FIELD_MAY_BE_HEX) &&
                            (g_str_has_prefix(composed, HEX_PREFIX) || *composed == *TEXT_MARK ||
                             field_is_untyped(field) || passes);
    return marked ? g_strconcat(TEXT_MARK, composed, NULL) : g_steal_pointer(&composed);
}

char *value_normalise(const Field *field, const char *text, ValueSource source)
{
    if (is_canonical_already(field, text))
        return g_strdup(text);
    if (source == VALUE_TYPED && !(field->flags & FIELD_LIST) && value_is_hex(field, text)) {
        g_autoptr(GBytes) bytes = value_bytes(field, text);
        return bytes ? value_of_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
                     : g_strdup(text);
    }
    g_autofree char *trimmed = blanks_trim(text);
    const gboolean trims = source == VALUE_STORED && (field->flags & FIELD_TRIMMED);
    if (field_is_text(field))
        return text_normalise(field, trims ? trimmed : text, source);
    char *value = field->flags & FIELD_LIST ? list_normalise(field, trimmed, source)
                                            : word_normalise(field, trimmed, source);
    return value ? value : g_steal_pointer(&trimmed);
}

static void describe_names(const FieldNames *names, GString *out)
{
    for (guint i = 0; i < MIN(names->in_order->len, MOST_NAMES_SHOWN); i++)
        g_string_append_printf(out, "%s, ", (const char *)names->in_order->pdata[i]);
    if (names->in_order->len > MOST_NAMES_SHOWN)
        g_string_append_printf(out, "%u more names, ", names->in_order->len - MOST_NAMES_SHOWN);
    g_string_append(out, names->in_order->len ? "or " : "");
}

static char *describe_integer(const Field *field)
{
    const gboolean list = (field->flags & FIELD_LIST) != 0;
    GString *out = g_string_new(list ? "a list of " : "");
    if (field->names)
        describe_names(field->names, out);
    g_string_append_printf(out, "%s from %" G_GINT64_FORMAT " to ",
                           list ? "whole numbers" : "a whole number", field->min);
    if (field->refers_to)
        g_string_append_printf(out, "the last %s's number", field->refers_to->noun);
    else
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, field->max);
    g_string_append(out, !list && (field->flags & FIELD_MAY_BE_EMPTY) ? ", or empty" : "");
    return g_string_free(out, FALSE);
}

char *value_describe(const Field *field)
{
    const gboolean list = (field->flags & FIELD_LIST) != 0;
    switch (field->type) {
    case FIELD_INTEGER:
        return describe_integer(field);
    case FIELD_AMOUNT:
        return g_strdup_printf("a number of up to %d digits and %d decimals", MAX_DIGITS,
                               MAX_DECIMALS);
    case FIELD_NUMBER:
        return g_strdup(list ? "a list of numbers" : "a number");
    case FIELD_FLOAT:
    case FIELD_DOUBLE:
        return g_strdup_printf(
            "%s of %d bits", list ? "a list of floating-point numbers" : "a floating-point number",
            field->type == FIELD_FLOAT ? 32 : 64);
    case FIELD_FLAG:
        if (field->flags & FIELD_LITERAL)
            return g_strdup("true or false");
        return g_strdup(list ? "a list of yes and no" : "yes or no");
    case FIELD_CHOICE:
        return g_strjoinv(" or ", (GStrv)field->choices);
    case FIELD_HEX:
        return g_strdup("pairs of hex digits");
    case FIELD_ANY:
        return g_strdup(field_is_untyped(field) ? "a number, true, false, null, or a text in quotes"
                                                : "its type depends on other values");
    case FIELD_TEXT:
        break;
    }
    if (field->flags & FIELD_MANY_LINES)
        return g_strdup("text");
    return g_strdup(field->flags & FIELD_NO_COMMA ? "one line of text without a comma"
                                                  : "one line of text");
}

static ValueVerdict expected(const char *what, const char *found, char **complaint)
{
    if (complaint) {
        g_autofree char *quoted = quote(found);
        *complaint = g_strdup_printf("expected %s, found %s", what, *found ? quoted : "nothing");
    }
    return VALUE_BAD;
}

static ValueVerdict unlike_field(const Field *field, const char *found, char **complaint)
{
    g_autofree char *what = complaint ? value_describe(field) : NULL;
    return expected(what, found, complaint);
}

static ValueVerdict not_a_number(const char *found, char **complaint)
{
    const char *comma = strchr(found, ',');
    if (!complaint || !comma || found[strspn(found, "0123456789,.+-$ ")])
        return expected("a number", found, complaint);
    g_autofree char *quoted = quote(found);
    *complaint = g_strdup_printf("%s is ambiguous: commas go between groups of three digits, and a "
                                 "fraction takes a point",
                                 quoted);
    return VALUE_BAD;
}

static ValueVerdict check_amount(const Field *field, const char *value, const char *found,
                                 char **complaint)
{
    g_autofree char *number = number_normalise(value, FRACTION_ANY);
    if (!number)
        return not_a_number(found, complaint);
    const char *point = strchr(number, '.');
    if (strcspn(number + (*number == '-'), ".") > MAX_DIGITS ||
        (point && strlen(point + 1) > MAX_DECIMALS))
        return unlike_field(field, found, complaint);
    return VALUE_GOOD;
}

static ValueVerdict unknown_name(const Field *field, const char *found, char **complaint)
{
    if (complaint) {
        g_autofree char *quoted = quote(found);
        *complaint = g_strdup_printf(
            "unknown name %s; did you mean \"%s\"?", quoted,
            nearest_word(found, (const char *const *)field->names->in_order->pdata));
    }
    return VALUE_BAD;
}

gboolean value_number(const Field *field, const char *value, gboolean *negative, guint64 *magnitude)
{
    const char *named =
        field->names ? g_hash_table_lookup(field->names->number_of_name, value) : NULL;
    return number_split(named ? named : value, negative, magnitude);
}

static ValueVerdict check_integer(const Field *field, const char *value, const char *found,
                                  guint32 referable, char **complaint)
{
    gboolean negative = FALSE;
    guint64 magnitude = 0;
    if (!value_number(field, value, &negative, &magnitude)) {
        if (field->names && field->names->in_order->len && g_ascii_isalpha(*value))
            return unknown_name(field, found, complaint);
        g_autofree char *other = number_normalise(value, FRACTION_ANY);
        return other ? unlike_field(field, found, complaint) : not_a_number(found, complaint);
    }
    const gboolean too_small = negative ? field->min >= 0 || magnitude > -(guint64)field->min
                                        : field->min > 0 && magnitude < (guint64)field->min;
    if (too_small || (!negative && magnitude > field->max))
        return unlike_field(field, found, complaint);
    if (!field->refers_to || negative || magnitude <= referable)
        return VALUE_GOOD;
    if (complaint) {
        g_autofree char *quoted = quote(found);
        *complaint = g_strdup_printf("there is no %s %s; the game has %u", field->refers_to->noun,
                                     quoted, referable);
    }
    return VALUE_DANGLING;
}

static ValueVerdict check_text(const Field *field, const char *value, char **complaint)
{
    if (!(field->flags & FIELD_MANY_LINES) && strpbrk(value, "\r\n"))
        return expected("text without a line break", value, complaint);
    if ((field->flags & FIELD_NO_COMMA) && strchr(value, ','))
        return expected("text without a comma, which the file cannot hold", value, complaint);
    if (!*value)
        return expected("some text", value, complaint);
    const gboolean padded = strchr(BLANKS, *value) || strchr(BLANKS, value[strlen(value) - 1]);
    if ((field->flags & FIELD_TRIMMED) && padded)
        return expected("text without outer blanks", value, complaint);
    return VALUE_GOOD;
}

static ValueVerdict check_word(const Field *field, const char *value, const char *found,
                               guint32 referable, char **complaint)
{
    if (value_is_hex(field, value)) {
        g_autoptr(GBytes) bytes = value_bytes(field, value);
        return bytes ? VALUE_GOOD
                     : expected("pairs of hex digits after \"" HEX_PREFIX "\"", found, complaint);
    }
    if (field_is_text(field))
        return check_text(field, value, complaint);
    if (field->type == FIELD_INTEGER)
        return check_integer(field, value, found, referable, complaint);
    if (field->type == FIELD_AMOUNT)
        return check_amount(field, value, found, complaint);
    g_autofree char *canonical = word_normalise(field, value, VALUE_TYPED);
    if (canonical)
        return VALUE_GOOD;
    const gboolean number = field->type <= FIELD_DOUBLE;
    return number && strchr(value, ',') ? not_a_number(found, complaint)
                                        : unlike_field(field, found, complaint);
}

static ValueVerdict check_list(const Field *field, const char *value, const ValueContext *context,
                               char **complaint)
{
    g_auto(GStrv) held = words_split(context->held ? context->held : "", " ");
    g_autoptr(GHashTable) excused = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = held; *word; word++)
        g_hash_table_add(excused, *word);

    g_auto(GStrv) words = words_split(value, " ");
    for (char **word = words; *word; word++) {
        if (g_hash_table_contains(excused, *word))
            continue;
        const ValueVerdict verdict = check_word(field, *word, *word, context->referable, complaint);
        if (verdict != VALUE_GOOD)
            return verdict;
    }
    return VALUE_GOOD;
}

ValueVerdict value_check(const Field *field, const char *value, const ValueContext *context,
                         char **complaint)
{
    const char *found = context->typed ? context->typed : value;
    if (g_strcmp0(value, context->held) == 0 ||
        (!*value && (field->flags & (FIELD_MAY_BE_EMPTY | FIELD_OPTIONAL))))
        return VALUE_GOOD;
    return field->flags & FIELD_LIST
               ? check_list(field, value, context, complaint)
               : check_word(field, value, found, context->referable, complaint);
}
