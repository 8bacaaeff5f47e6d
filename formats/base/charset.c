#include "formats/base/charset.h"

#include "formats/base/problem.h"

#define NO_CONVERTER ((GIConv)GSIZE_TO_POINTER(G_MAXSIZE))

const char *const CHARSET_NAMES[] = {"macroman", "latin1", "utf-8", NULL};

/* Bytes 0x80 to 0xff as Apple maps them. iconv differs from Apple at 0xc6 and 0xf0. */
static const guint16 MAC_ROMAN[128] = {
    0x00c4, 0x00c5, 0x00c7, 0x00c9, 0x00d1, 0x00d6, 0x00dc, 0x00e1, 0x00e0, 0x00e2, 0x00e4, 0x00e3,
    0x00e5, 0x00e7, 0x00e9, 0x00e8, 0x00ea, 0x00eb, 0x00ed, 0x00ec, 0x00ee, 0x00ef, 0x00f1, 0x00f3,
    0x00f2, 0x00f4, 0x00f6, 0x00f5, 0x00fa, 0x00f9, 0x00fb, 0x00fc, 0x2020, 0x00b0, 0x00a2, 0x00a3,
    0x00a7, 0x2022, 0x00b6, 0x00df, 0x00ae, 0x00a9, 0x2122, 0x00b4, 0x00a8, 0x2260, 0x00c6, 0x00d8,
    0x221e, 0x00b1, 0x2264, 0x2265, 0x00a5, 0x00b5, 0x2202, 0x2211, 0x220f, 0x03c0, 0x222b, 0x00aa,
    0x00ba, 0x03a9, 0x00e6, 0x00f8, 0x00bf, 0x00a1, 0x00ac, 0x221a, 0x0192, 0x2248, 0x2206, 0x00ab,
    0x00bb, 0x2026, 0x00a0, 0x00c0, 0x00c3, 0x00d5, 0x0152, 0x0153, 0x2013, 0x2014, 0x201c, 0x201d,
    0x2018, 0x2019, 0x00f7, 0x25ca, 0x00ff, 0x0178, 0x2044, 0x20ac, 0x2039, 0x203a, 0xfb01, 0xfb02,
    0x2021, 0x00b7, 0x201a, 0x201e, 0x2030, 0x00c2, 0x00ca, 0x00c1, 0x00cb, 0x00c8, 0x00cd, 0x00ce,
    0x00cf, 0x00cc, 0x00d3, 0x00d4, 0xf8ff, 0x00d2, 0x00da, 0x00db, 0x00d9, 0x0131, 0x02c6, 0x02dc,
    0x00af, 0x02d8, 0x02d9, 0x02da, 0x00b8, 0x02dd, 0x02db, 0x02c7,
};

Charset charset_named(const char *name)
{
    if (g_str_equal(name, CHARSET_NAMES[CHARSET_UTF8]))
        return CHARSET_UTF8;
    return g_str_equal(name, CHARSET_NAMES[CHARSET_LATIN1]) ? CHARSET_LATIN1 : CHARSET_MACROMAN;
}

gboolean utf8_is_valid(Bytes bytes)
{
    const char *end = bytes.data + bytes.length;
    const char *at = bytes.data;
    while (!g_utf8_validate_len(at, (gsize)(end - at), &at))
        if (*at++ != '\0')
            return FALSE;
    return TRUE;
}

GString *charset_decode(Charset charset, Bytes bytes)
{
    if (charset == CHARSET_UTF8)
        return utf8_is_valid(bytes) ? g_string_new_len(bytes.data, (gssize)bytes.length) : NULL;
    GString *out = g_string_sized_new(bytes.length);
    for (gsize i = 0; i < bytes.length; i++) {
        const guchar byte = (guchar)bytes.data[i];
        if (byte < 0x80)
            g_string_append_c(out, (char)byte);
        else
            g_string_append_unichar(out, charset == CHARSET_LATIN1 ? byte : MAC_ROMAN[byte - 0x80]);
    }
    return out;
}

/* The byte for a character, or -1. */
static int encode_character(Charset charset, gunichar character)
{
    if (character < 0x80 || charset == CHARSET_LATIN1)
        return character <= 0xff ? (int)character : -1;
    for (int i = 0; i < 128; i++)
        if (MAC_ROMAN[i] == character)
            return 0x80 + i;
    return -1;
}

gboolean charset_encode(Charset charset, Bytes utf8, GString *out, char **complaint)
{
    if (!utf8_is_valid(utf8)) {
        *complaint = g_strdup("the escapes do not spell UTF-8");
        return FALSE;
    }
    if (charset == CHARSET_UTF8) {
        g_string_append_len(out, utf8.data, (gssize)utf8.length);
        return TRUE;
    }
    for (const char *at = utf8.data; at < utf8.data + utf8.length; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const int byte = encode_character(charset, character);
        if (byte < 0) {
            g_autofree char *whole = g_strndup(utf8.data, utf8.length);
            g_autofree char *letter = g_utf8_substring(at, 0, 1);
            g_autofree char *quoted_whole = quote(whole);
            g_autofree char *quoted_letter = quote(letter);
            *complaint =
                g_strdup_printf("the encoding %s has no %s (U+%04X), found in %s",
                                CHARSET_NAMES[charset], quoted_letter, character, quoted_whole);
            return FALSE;
        }
        g_string_append_c(out, (char)byte);
    }
    return TRUE;
}

Encoding *encoding_open(const char *name)
{
    static const char *const MAC_NAMES[] = {"MACROMAN", "MACINTOSH", "MAC", "CSMACINTOSH", NULL};
    /* iconv takes "//IGNORE" and an empty name, and passes over other punctuation. */
    if (!*name || name[strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "-_")])
        return NULL;
    Encoding encoding = {
        .name = name,
        .unit = strstr(name, "UTF-32") ? 4 : (strstr(name, "UTF-16") ? 2 : 1),
        .is_ascii = g_str_equal(name, "ASCII"),
        .is_utf8 = g_str_equal(name, "UTF-8"),
        .is_mac_roman = g_strv_contains(MAC_NAMES, name),
    };
    if (encoding.is_mac_roman)
        return g_memdup2(&encoding, sizeof encoding);
    encoding.decoder = g_iconv_open("UTF-8", name);
    if (encoding.decoder == NO_CONVERTER)
        return NULL;
    encoding.encoder = g_iconv_open(name, "UTF-8");
    if (encoding.encoder == NO_CONVERTER) {
        g_iconv_close(encoding.decoder);
        return NULL;
    }
    return g_memdup2(&encoding, sizeof encoding);
}

void encoding_free(Encoding *encoding)
{
    if (!encoding->is_mac_roman) {
        g_iconv_close(encoding->decoder);
        g_iconv_close(encoding->encoder);
    }
    g_free(encoding);
}

static GString *alphabet_decode(const Alphabet *alphabet, Bytes bytes)
{
    const guint width = alphabet->width;
    if (bytes.length % width != 0)
        return NULL;
    while (bytes.length > 0 &&
           bytes_get(bytes.data + bytes.length - width, width, alphabet->endian) == alphabet->fill)
        bytes.length -= width;
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize at = 0; at < bytes.length; at += width) {
        const guint32 code = bytes_get(bytes.data + at, width, alphabet->endian);
        guint i = 0;
        while (i < alphabet->count && alphabet->letters[i].code != code)
            i++;
        if (i == alphabet->count)
            return NULL;
        g_string_append(text, alphabet->letters[i].text);
    }
    return g_steal_pointer(&text);
}

/* The longest that a text starts with, or NULL. */
static const AlphabetLetter *find_letter(const Alphabet *alphabet, const char *text)
{
    const AlphabetLetter *best = NULL;
    for (const AlphabetLetter *letter = alphabet->letters;
         letter < alphabet->letters + alphabet->count; letter++)
        if (g_str_has_prefix(text, letter->text) &&
            (!best || strlen(letter->text) > strlen(best->text)))
            best = letter;
    return best;
}

static GString *alphabet_encode(const Encoding *encoding, const char *utf8)
{
    const Alphabet *alphabet = encoding->alphabet;
    g_autoptr(GString) bytes = g_string_new(NULL);
    while (*utf8) {
        const AlphabetLetter *letter = find_letter(alphabet, utf8);
        if (!letter)
            return NULL;
        bytes_append(bytes, alphabet->width, alphabet->endian, letter->code);
        utf8 += strlen(letter->text);
    }
    while (alphabet->fill >= 0 && bytes->len < encoding->size)
        bytes_append(bytes, alphabet->width, alphabet->endian, (guint32)alphabet->fill);
    return g_steal_pointer(&bytes);
}

static GString *convert(GIConv converter, Bytes text)
{
    gsize taken = 0;
    gsize length = 0;
    g_iconv(converter, NULL, NULL, NULL, NULL);
    g_autofree char *converted =
        g_convert_with_iconv(text.data, (gssize)text.length, converter, &taken, &length, NULL);
    return converted && taken == text.length ? g_string_new_len(converted, (gssize)length) : NULL;
}

static gboolean is_ascii(Bytes text)
{
    for (gsize i = 0; i < text.length; i++)
        if (text.data[i] & 0x80)
            return FALSE;
    return TRUE;
}

/* Nearly all text is of these two kinds, and is spared iconv. */
static gboolean is_the_same_in_utf8(const Encoding *encoding, Bytes text)
{
    return encoding->is_utf8 ? utf8_is_valid(text) : encoding->is_ascii && is_ascii(text);
}

GString *encoding_decode(const Encoding *encoding, Bytes bytes)
{
    if (encoding->alphabet)
        return alphabet_decode(encoding->alphabet, bytes);
    if (encoding->is_mac_roman)
        return charset_decode(CHARSET_MACROMAN, bytes);
    if (is_the_same_in_utf8(encoding, bytes))
        return g_string_new_len(bytes.data, (gssize)bytes.length);
    g_autoptr(GString) text = encoding->is_utf8 ? NULL : convert(encoding->decoder, bytes);
    return text && utf8_is_valid(bytes_of_string(text)) ? g_steal_pointer(&text) : NULL;
}

GString *encoding_decode_once(const char *name, Bytes bytes)
{
    gsize length = 0;
    g_autofree char *text =
        g_convert(bytes.data, (gssize)bytes.length, "UTF-8", name, NULL, &length, NULL);
    return text ? g_string_new_len(text, (gssize)length) : NULL;
}

/* Trees of release 1.1 have iconv's characters for 0xc6 and 0xf0, and must pack as they did. */
static GString *mac_roman_encode(const char *utf8)
{
    g_autoptr(GString) text = g_string_new(utf8);
    g_string_replace(text, "\u0394", "\u2206", 0);
    g_string_replace(text, "\ue01e", "\uf8ff", 0);
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autofree char *complaint = NULL;
    if (!charset_encode(CHARSET_MACROMAN, bytes_of_string(text), bytes, &complaint))
        return NULL;
    return g_steal_pointer(&bytes);
}

GString *encoding_encode(const Encoding *encoding, const char *utf8)
{
    const Bytes text = {utf8, strlen(utf8)};
    if (encoding->alphabet)
        return alphabet_encode(encoding, utf8);
    if (encoding->is_mac_roman)
        return mac_roman_encode(utf8);
    return is_the_same_in_utf8(encoding, text) ? g_string_new(utf8)
                                               : convert(encoding->encoder, text);
}

gboolean bytes_are_utf16(Bytes text)
{
    return text.length >= 2 &&
           (memcmp(text.data, "\xff\xfe", 2) == 0 || memcmp(text.data, "\xfe\xff", 2) == 0);
}

gboolean bytes_skip_mark(Bytes *text)
{
    const gsize length = strlen(BYTE_ORDER_MARK);
    if (text->length < length || memcmp(text->data, BYTE_ORDER_MARK, length) != 0)
        return FALSE;
    *text = (Bytes){text->data + length, text->length - length};
    return TRUE;
}
