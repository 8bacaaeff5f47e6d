#include "formats/value.h"

#include "formats/problem.h"

enum {
    MAX_DECIMALS = 6,
    MAX_DIGITS = 18,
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

static gboolean skip(const char **text, const char *prefix)
{
    if (!g_str_has_prefix(*text, prefix))
        return FALSE;
    *text += strlen(prefix);
    return TRUE;
}

static gsize count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* Returns whether the number is negative. The dollar sign may stand on either side of the sign. */
static gboolean skip_sign(const char **text)
{
    const gboolean dollar = skip(text, "$");
    const gboolean negative = skip(text, "-") || skip(text, "\u2212");
    if (!negative)
        skip(text, "+");
    if (!dollar)
        skip(text, "$");
    return negative;
}

/* Takes the digits before the point, which may come in threes with one kind of separator. */
static void take_whole_part(const char **text, GString *digits)
{
    static const char *const SEPARATORS[] = {",", " ", "\u00a0", "\u2009", "\u202f"};
    const gsize first = count_digits(*text);
    g_string_append_len(digits, *text, (gssize)first);
    *text += first;
    if (first == 0 || first > 3 || digits->str[0] == '0')
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(SEPARATORS) && digits->len == first; i++) {
        for (const char *next = *text; skip(&next, SEPARATORS[i]) && count_digits(next) == 3;) {
            g_string_append_len(digits, next, 3);
            next += 3;
            *text = next;
        }
    }
}

typedef enum {
    FRACTION_NONE,
    FRACTION_ZERO,
    FRACTION_ANY,
} Fraction;

/* The canonical spelling of a number, or NULL. */
static char *number_normalise(const char *text, Fraction allowed)
{
    const gboolean negative = skip_sign(&text);
    g_autoptr(GString) digits = g_string_new(NULL);
    take_whole_part(&text, digits);
    const gboolean point = skip(&text, ".");
    gsize decimals = point ? count_digits(text) : 0;
    if (text[decimals] || digits->len + decimals == 0 || (point && allowed == FRACTION_NONE))
        return NULL;
    while (decimals > 0 && text[decimals - 1] == '0')
        decimals--;
    if (decimals > 0 && allowed != FRACTION_ANY)
        return NULL;

    g_string_erase(digits, 0, (gssize)strspn(digits->str, "0"));
    const gboolean zero = digits->len == 0 && decimals == 0;
    if (digits->len == 0)
        g_string_append_c(digits, '0');
    if (decimals > 0)
        g_string_append_len(g_string_append_c(digits, '.'), text, (gssize)decimals);
    if (negative && !zero)
        g_string_prepend_c(digits, '-');
    return g_string_free(g_steal_pointer(&digits), FALSE);
}

/* Most values are like this already. */
static gboolean is_plain_number(const char *text)
{
    const gsize digits = count_digits(text);
    return digits > 0 && !text[digits] && (digits == 1 || *text != '0');
}

static char *list_normalise(const char *text, Fraction allowed)
{
    g_auto(GStrv) words = words_split(text, BLANKS ",");
    for (char **word = words; *word; word++) {
        char *number = is_plain_number(*word) ? NULL : number_normalise(*word, allowed);
        if (number) {
            g_free(*word);
            *word = number;
        }
    }
    return g_strjoinv(" ", words);
}

static const char *find_word(const char *const *words, const char *text)
{
    for (; *words; words++)
        if (g_ascii_strcasecmp(*words, text) == 0)
            return *words;
    return NULL;
}

static char *flag_normalise(const char *text)
{
    static const char *const YES[] = {"yes", "true", "1", NULL};
    static const char *const NO[] = {"no", "false", "0", NULL};
    if (find_word(YES, text))
        return g_strdup("yes");
    return find_word(NO, text) ? g_strdup("no") : NULL;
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

char *value_normalise(const Field *field, const char *text, ValueSource source)
{
    if ((field->type == FIELD_INTEGER || field->type == FIELD_AMOUNT) && is_plain_number(text))
        return g_strdup(text);
    const Fraction whole = source == VALUE_STORED ? FRACTION_ZERO : FRACTION_NONE;
    g_autofree char *trimmed = blanks_trim(text);
    char *value = NULL;
    switch (field->type) {
    case FIELD_INTEGER:
        value = number_normalise(trimmed, whole);
        break;
    case FIELD_AMOUNT:
        value = number_normalise(trimmed, FRACTION_ANY);
        break;
    case FIELD_LIST:
        value = list_normalise(trimmed, whole);
        break;
    case FIELD_FLAG:
        value = flag_normalise(trimmed);
        break;
    case FIELD_CHOICE:
        value = g_strdup(find_word(field->choices, trimmed));
        break;
    case FIELD_HEX:
        value = hex_normalise(trimmed);
        break;
    case FIELD_TEXT:
        value = compose(source == VALUE_STORED && (field->flags & FIELD_TRIMMED) ? trimmed : text);
        break;
    }
    return value ? value : g_steal_pointer(&trimmed);
}

static char *describe_range(const Field *field)
{
    if (field->refers_to)
        return g_strdup_printf("from %" G_GINT64_FORMAT " to the last %s's number", field->min,
                               field->refers_to->noun);
    return g_strdup_printf("from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, field->min,
                           field->max);
}

char *value_describe(const Field *field)
{
    g_autofree char *range = describe_range(field);
    switch (field->type) {
    case FIELD_INTEGER:
        return g_strconcat("a whole number ", range,
                           field->flags & FIELD_MAY_BE_EMPTY ? ", or empty" : "", NULL);
    case FIELD_AMOUNT:
        return g_strdup_printf("a number of up to %d digits and %d decimals", MAX_DIGITS,
                               MAX_DECIMALS);
    case FIELD_LIST:
        return g_strconcat("a list of whole numbers ", range, NULL);
    case FIELD_FLAG:
        return g_strdup("yes or no");
    case FIELD_CHOICE:
        return g_strjoinv(" or ", (GStrv)field->choices);
    case FIELD_HEX:
        return g_strdup("pairs of hex digits");
    case FIELD_TEXT:
        break;
    }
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
    if (count_digits(number + (*number == '-')) > MAX_DIGITS ||
        (point && strlen(point + 1) > MAX_DECIMALS))
        return unlike_field(field, found, complaint);
    return VALUE_GOOD;
}

static ValueVerdict check_integer(const Field *field, const char *value, const char *found,
                                  guint32 referable, char **complaint)
{
    gint64 number = 0;
    if (!value_integer(value, &number)) {
        g_autofree char *other = number_normalise(value, FRACTION_ANY);
        return other ? unlike_field(field, found, complaint) : not_a_number(found, complaint);
    }
    if (number < field->min || number > field->max)
        return unlike_field(field, found, complaint);
    if (!field->refers_to || number <= referable)
        return VALUE_GOOD;
    if (complaint) {
        g_autofree char *quoted = quote(found);
        *complaint = g_strdup_printf("there is no %s %s; the game has %u", field->refers_to->noun,
                                     quoted, referable);
    }
    return VALUE_DANGLING;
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
        const ValueVerdict verdict =
            check_integer(field, *word, *word, context->referable, complaint);
        if (verdict != VALUE_GOOD)
            return verdict;
    }
    return VALUE_GOOD;
}

static ValueVerdict check_text(const Field *field, const char *value, char **complaint)
{
    if (strpbrk(value, "\r\n"))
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

ValueVerdict value_check(const Field *field, const char *value, const ValueContext *context,
                         char **complaint)
{
    const char *found = context->typed ? context->typed : value;
    if (g_strcmp0(value, context->held) == 0 ||
        (!*value && (field->flags & (FIELD_MAY_BE_EMPTY | FIELD_OPTIONAL))))
        return VALUE_GOOD;

    g_autofree char *canonical = NULL;
    switch (field->type) {
    case FIELD_INTEGER:
        return check_integer(field, value, found, context->referable, complaint);
    case FIELD_AMOUNT:
        return check_amount(field, value, found, complaint);
    case FIELD_LIST:
        return check_list(field, value, context, complaint);
    case FIELD_TEXT:
        return check_text(field, value, complaint);
    case FIELD_FLAG:
        canonical = flag_normalise(value);
        break;
    case FIELD_CHOICE:
        canonical = g_strdup(find_word(field->choices, value));
        break;
    case FIELD_HEX:
        canonical = hex_normalise(value);
        break;
    }
    return canonical ? VALUE_GOOD : unlike_field(field, found, complaint);
}
