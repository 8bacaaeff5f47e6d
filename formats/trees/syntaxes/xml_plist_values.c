#include "formats/trees/syntaxes/xml_plist_values.h"

#include "formats/base/armour.h"
#include "formats/base/number.h"

#define DATE_EXAMPLE "2010-12-31T23:59:00Z"

/* Apple's lines of Base64 are shorter by a tab for each level, up to a point. */
enum {
    LINE_WIDTH = 76,
    TAB_WIDTH = 8,
    DEEPEST_TAB = 8,
};

static char *integer_of(const char *word)
{
    if (strpbrk(word, "xX"))
        return number_of_base_16(word);
    const char *digits = word + (*word == '-' || *word == '+');
    guint64 magnitude = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, &magnitude, NULL))
        return NULL;
    return g_strdup_printf("%s%" G_GUINT64_FORMAT, *word == '-' && magnitude ? "-" : "", magnitude);
}

static char *integer_in_range(const char *word)
{
    g_autofree char *number = integer_of(word);
    if (number && *number == '-' &&
        !g_ascii_string_to_signed(number, 10, G_MININT64, 0, NULL, NULL))
        return NULL;
    return g_steal_pointer(&number);
}

static char *real_of(const char *word)
{
    if (number_is_literal(word))
        return g_strdup(word);
    char *end = NULL;
    const double number = g_ascii_strtod(word, &end);
    return end > word && !*end ? float_print(number, FALSE) : NULL;
}

static GString *bytes_of_base64(Bytes text)
{
    g_autoptr(GString) letters = g_string_sized_new(text.length);
    for (gsize i = 0; i < text.length; i++)
        if (!xml_is_blank(text.data[i]))
            g_string_append_c(letters, text.data[i]);
    return base64_decode(letters->len > 0 ? letters->str : NULL);
}

/* The data that a text stands for; or NULL. */
static GString *data_of_text(const DataType *type, Bytes text)
{
    if (type->code == PLIST_DATA)
        return bytes_of_base64(text);
    g_autofree char *word = g_strstrip(g_strndup(text.data, text.length));
    if (type->code == PLIST_DATE)
        return g_string_new(word);
    g_autofree char *number = type->code == PLIST_INTEGER ? integer_in_range(word) : real_of(word);
    return number ? g_string_new(number) : NULL;
}

static gboolean is_date(Bytes text)
{
    if (text.length != strlen(DATE_EXAMPLE))
        return FALSE;
    for (gsize i = 0; i < text.length; i++) {
        const char model = DATE_EXAMPLE[i];
        if (g_ascii_isdigit(model) ? !g_ascii_isdigit(text.data[i]) : text.data[i] != model)
            return FALSE;
    }
    g_autofree char *word = g_strndup(text.data, text.length);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(word, NULL);
    return date != NULL;
}

static void spell_data(const XmlStyle *style, Bytes bytes, guint depth, GString *out)
{
    g_autofree char *letters = base64_encode(bytes);
    const gsize length = letters ? strlen(letters) : 0;
    const gsize width = LINE_WIDTH - TAB_WIDTH * MIN(depth, DEEPEST_TAB);
    for (gsize at = 0; at < length; at += width) {
        xml_append_line_start(style, MIN(depth, DEEPEST_TAB), out);
        append_bytes(out, (Bytes){letters + at, MIN(width, length - at)});
    }
    xml_append_line_start(style, depth, out);
}

/* As Apple does. FALSE for a date that is none. */
static gboolean spell(const XmlStyle *style, const DataValue *value, guint depth, GString *out)
{
    const Bytes data = data_of(value);
    if (value->type->code == PLIST_DATA)
        spell_data(style, data, depth, out);
    else if (bytes_are_word(data, "inf"))
        g_string_append(out, "+infinity");
    else if (bytes_are_word(data, "-inf"))
        g_string_append(out, "-infinity");
    else
        append_bytes(out, data);
    return value->type->code != PLIST_DATE || is_date(data);
}

gboolean plist_read_inside(const XmlReader *reader, Bytes spelling, guint depth, DataValue *value)
{
    static const char *const WANTED[] = {[PLIST_INTEGER] = "a whole number of up to 64 bits",
                                         [PLIST_REAL] = "a number",
                                         [PLIST_DATA] = "Base64"};
    Bytes text;
    if (!xml_read_spelling(reader, spelling, XML_NO_QUOTE, &text))
        return FALSE;
    g_autoptr(GString) data = data_of_text(value->type, text);
    if (!data)
        return data_fail(reader->tree, value->offset, "not a property list: expected %s in <%s>",
                         WANTED[value->type->code], value->type->name);
    if (bytes_equal(bytes_of_string(data), text))
        data_set(value, text);
    else
        data_set(value, data_copy(reader->tree, bytes_of_string(data)));
    /* The note lets an odd date stay as it is. */
    if (!spell(reader->style, value, depth, g_string_truncate(reader->scratch, 0)) ||
        !bytes_equal(bytes_of_string(reader->scratch), spelling))
        data_add_note(reader->tree, value, "spelling", spelling);
    return TRUE;
}

gboolean plist_print_inside(const XmlPrinter *printer, const DataValue *value, guint depth)
{
    Bytes spelling;
    if (data_find_note(value, "spelling", &spelling) &&
        xml_try_spelling(printer, spelling, XML_NO_QUOTE)) {
        g_autoptr(GString) said = data_of_text(value->type, bytes_of_string(printer->scratch));
        if (said && bytes_equal(bytes_of_string(said), data_of(value))) {
            append_bytes(printer->out, spelling);
            return TRUE;
        }
    }
    if (!spell(printer->style, value, depth, g_string_truncate(printer->scratch, 0)))
        return data_fault(printer->fault, value, "expected a date such as " DATE_EXAMPLE);
    xml_print_respelled(printer, value, bytes_of_string(printer->scratch));
    return TRUE;
}
