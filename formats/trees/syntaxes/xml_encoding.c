#include "formats/trees/syntaxes/xml_encoding.h"

#include "formats/base/charset.h"
#include "formats/layers/codecs/utf16.h"
#include "formats/trees/syntaxes/xml_text.h"

enum {
    LAST_ASCII = 0x7f,
    LAST_LATIN1 = 0xff,
    WIDE_MARK = 0xfeff,
    FIRST_LEAD_OF_FOUR = 0xf0, /* in UTF-8 */
    CONTINUATION = 0x80,
    CONTINUATION_MASK = 0xc0,
};

XmlEncoding xml_take_mark(Bytes *bytes)
{
    XmlEncoding encoding = {.highest = LAST_CHARACTER};
    for (Endian order = ENDIAN_LITTLE; bytes->length >= 2 && order <= ENDIAN_BIG; order++) {
        const guint32 first = bytes_get(bytes->data, 2, order);
        if (first != WIDE_MARK && first != '<')
            continue;
        encoding.wide = TRUE;
        encoding.order = order;
        encoding.marked = first == WIDE_MARK;
        if (encoding.marked)
            *bytes = (Bytes){bytes->data + 2, bytes->length - 2};
        return encoding;
    }
    encoding.marked = bytes_skip_mark(bytes);
    return encoding;
}

/* In lower case, and without - and _. NULL if none is declared. */
static char *declared_encoding(Bytes prolog)
{
    if (!bytes_take_word(&prolog, "<?xml") || xml_take_blanks(&prolog).length == 0)
        return NULL;
    while (!bytes_take_word(&prolog, "encoding")) {
        if (prolog.length == 0 || *prolog.data == '>')
            return NULL;
        prolog = (Bytes){prolog.data + 1, prolog.length - 1};
    }
    GString *name = g_string_new(NULL);
    for (gsize i = 0, quotes = 0; i < prolog.length && quotes < 2; i++) {
        quotes += prolog.data[i] == '"' || prolog.data[i] == '\'';
        if (g_ascii_isalnum(prolog.data[i]))
            g_string_append_c(name, g_ascii_tolower(prolog.data[i]));
    }
    return g_string_free(name, FALSE);
}

void xml_heed_declaration(XmlEncoding *encoding, Bytes prolog)
{
    g_autofree char *name = declared_encoding(prolog);
    if (encoding->marked || encoding->wide || !name || g_str_has_prefix(name, "utf"))
        return;
    const gboolean latin1 = g_str_equal(name, "iso88591") || g_str_equal(name, "latin1");
    encoding->highest = latin1 ? LAST_LATIN1 : LAST_ASCII;
}

/* Stops at the first bytes that are no character. Returns how many it has read. */
static gsize decode_wide(Bytes bytes, Endian order, GString *out)
{
    gsize at = 0;
    while (at + 2 <= bytes.length) {
        gunichar letter = bytes_get(bytes.data + at, 2, order);
        const gunichar next = at + 4 <= bytes.length ? bytes_get(bytes.data + at + 2, 2, order) : 0;
        const gboolean paired = utf16_is_pair(letter, next);
        if (paired)
            letter = utf16_join(letter, next);
        if (!g_unichar_validate(letter))
            break;
        g_string_append_unichar(out, letter);
        at += paired ? 4 : 2;
    }
    return at;
}

static gsize decode_narrow(Bytes bytes, gunichar highest, GString *out)
{
    gsize at = 0;
    for (; at < bytes.length && (guchar)bytes.data[at] <= highest; at++)
        g_string_append_unichar(out, (guchar)bytes.data[at]);
    return at;
}

static gboolean convert(XmlSource *source, DataTree *tree)
{
    const XmlEncoding encoding = source->encoding;
    const Bytes bytes = source->text;
    GString *text = g_string_sized_new(bytes.length);
    const gsize read = encoding.wide ? decode_wide(bytes, encoding.order, text)
                                     : decode_narrow(bytes, encoding.highest, text);
    g_autoptr(GBytes) kept = g_string_free_to_bytes(text);
    source->text = data_hold(tree, kept);
    if (read == bytes.length)
        return TRUE;
    if (encoding.wide)
        return data_fail(tree, source->known_offset + read, "not XML: this is not UTF-16");
    return data_fail(
        tree, source->known_offset + read,
        "this is not ASCII, and the declared encoding is none of UTF-8, UTF-16 and ISO-8859-1");
}

gboolean xml_source_open(XmlSource *source, DataTree *tree, Bytes bytes)
{
    *source = (XmlSource){.text = bytes};
    source->encoding = xml_take_mark(&source->text);
    source->known_offset = bytes.length - source->text.length;
    xml_heed_declaration(&source->encoding, source->text);
    const gboolean utf8 = !source->encoding.wide && source->encoding.highest == LAST_CHARACTER;
    if (!utf8 && !convert(source, tree))
        return FALSE;
    const char *end = NULL;
    g_utf8_validate_len(source->text.data, source->text.length, &end);
    if (bytes_are_zero(end, (gsize)(source->text.data + source->text.length - end)))
        return TRUE;
    return data_fail(tree, xml_source_offset(source, end), "not XML: %s",
                     *end ? "this is not UTF-8" : "it has a zero byte");
}

/* How many bytes of the file a byte of the text stands for. */
static gsize size_in_file(XmlEncoding encoding, guchar byte)
{
    if (!encoding.wide && encoding.highest == LAST_CHARACTER)
        return 1;
    if ((byte & CONTINUATION_MASK) == CONTINUATION)
        return 0;
    if (!encoding.wide)
        return 1;
    return byte >= FIRST_LEAD_OF_FOUR ? 4 : 2;
}

guint32 xml_source_offset(XmlSource *source, const char *place)
{
    const guchar *text = (const guchar *)source->text.data;
    const gsize wanted = (gsize)(place - source->text.data);
    while (source->known < wanted)
        source->known_offset += size_in_file(source->encoding, text[source->known++]);
    while (source->known > wanted)
        source->known_offset -= size_in_file(source->encoding, text[--source->known]);
    return (guint32)source->known_offset;
}

gboolean xml_encode(XmlEncoding encoding, Bytes text, GString *out)
{
    if (!utf8_is_valid(text))
        return FALSE;
    if (!encoding.wide && encoding.highest == LAST_CHARACTER) {
        append_bytes(g_string_append(out, encoding.marked ? BYTE_ORDER_MARK : ""), text);
        return TRUE;
    }
    if (encoding.marked)
        utf16_append(out, encoding.order, WIDE_MARK);
    for (const char *at = text.data; at < text.data + text.length; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        if (letter > encoding.highest)
            return FALSE;
        if (encoding.wide)
            utf16_append(out, encoding.order, letter);
        else
            g_string_append_c(out, (char)letter);
    }
    return TRUE;
}
