#include "formats/trees/syntaxes/gvas_strings.h"

#include "formats/base/charset.h"
#include "formats/layers/codecs/utf16.h"

enum {
    COUNT_SIZE = 4,
    REPLACEMENT = 0xfffd,
};

gboolean gvas_take(Bytes *rest, gsize length, Bytes *taken)
{
    if (length > rest->length)
        return FALSE;
    *taken = (Bytes){rest->data, length};
    *rest = (Bytes){rest->data + length, rest->length - length};
    return TRUE;
}

gboolean gvas_take_number(Bytes *rest, gsize size, guint32 *number)
{
    Bytes taken;
    if (!gvas_take(rest, size, &taken))
        return FALSE;
    *number = bytes_get(taken.data, size, ENDIAN_LITTLE);
    return TRUE;
}

/* `units` lacks the closing zero. */
static gboolean take_units(Bytes *rest, Bytes *units, gsize *unit)
{
    guint32 count = 0;
    if (!gvas_take_number(rest, COUNT_SIZE, &count))
        return FALSE;
    *unit = 1;
    if (count > G_MAXINT32) {
        *unit = 2;
        count = -count;
    }
    if (count > rest->length / *unit || !gvas_take(rest, count * *unit, units))
        return FALSE;
    if (count == 0)
        return TRUE;
    units->length -= *unit;
    return bytes_are_zero(units->data + units->length, *unit);
}

gboolean gvas_take_string(Bytes *rest, guint parts, Bytes *spelling)
{
    const Bytes before = *rest;
    for (guint i = 0; i < parts; i++) {
        Bytes units;
        gsize unit = 0;
        if (!take_units(rest, &units, &unit))
            return FALSE;
    }
    *spelling = gvas_taken(before, *rest);
    return TRUE;
}

Bytes gvas_taken(Bytes before, Bytes rest)
{
    return (Bytes){before.data, before.length - rest.length};
}

static gboolean is_ascii(Bytes text)
{
    for (gsize i = 0; i < text.length; i++)
        if ((guchar)text.data[i] > G_MAXINT8)
            return FALSE;
    return TRUE;
}

gboolean gvas_string_is(Bytes spelling, const char *ascii)
{
    Bytes units;
    gsize unit = 0;
    return take_units(&spelling, &units, &unit) && unit == 1 && bytes_are_word(units, ascii);
}

static void decode_part(Bytes *rest, GString *out)
{
    Bytes units = {0};
    gsize unit = 1;
    take_units(rest, &units, &unit);
    gunichar code = 0;
    while (gvas_take_number(&units, unit, &code)) {
        Bytes after = units;
        gunichar low = 0;
        if (gvas_take_number(&after, unit, &low) && utf16_is_pair(code, low)) {
            code = utf16_join(code, low);
            units = after;
        }
        /* A game that cuts a name short may leave half of a pair. */
        g_string_append_unichar(out, g_unichar_validate(code) ? code : REPLACEMENT);
    }
}

static void decode_later_part(Bytes *rest, char separator, const char *absent, GString *out)
{
    g_autoptr(GString) part = g_string_new(NULL);
    decode_part(rest, part);
    if (!bytes_are_word(bytes_of_string(part), absent))
        append_bytes(g_string_append_c(out, separator), bytes_of_string(part));
}

GString *gvas_decode(Bytes spelling, guint parts, gboolean *usual)
{
    GString *text = g_string_new(NULL);
    Bytes rest = spelling;
    decode_part(&rest, text);
    if (parts > 2)
        decode_later_part(&rest, '.', GVAS_NONE, text);
    if (parts > 1)
        decode_later_part(&rest, ':', "", text);
    g_autoptr(GString) again = g_string_sized_new(spelling.length);
    gvas_encode(bytes_of_string(text), parts, again);
    *usual = bytes_equal(bytes_of_string(again), spelling);
    return text;
}

static void encode_wide(Bytes text, GString *out)
{
    const gsize start = out->len;
    bytes_append_zeros(out, COUNT_SIZE);
    for (const char *at = text.data; at < text.data + text.length; at = g_utf8_next_char(at))
        utf16_append(out, ENDIAN_LITTLE, g_utf8_get_char(at));
    bytes_append_zeros(out, 2);
    const guint32 count = (guint32)((out->len - start - COUNT_SIZE) / 2);
    bytes_set(out->str + start, COUNT_SIZE, ENDIAN_LITTLE, -count);
}

static void encode_part(Bytes text, GString *out)
{
    if (text.length == 0) {
        bytes_append_zeros(out, COUNT_SIZE);
    } else if (is_ascii(text)) {
        bytes_append(out, COUNT_SIZE, ENDIAN_LITTLE, (guint32)text.length + 1);
        append_bytes(out, text);
        bytes_append_zeros(out, 1);
    } else {
        encode_wide(text, out);
    }
}

/* Ends `text` at its first separator, and returns what was behind that. */
static Bytes cut_at(Bytes *text, char separator, const char *absent)
{
    const char *found = text->length > 0 ? memchr(text->data, separator, text->length) : NULL;
    if (!found)
        return bytes_of_word(absent);
    const gsize length = (gsize)(found - text->data);
    const Bytes behind = {found + 1, text->length - length - 1};
    text->length = length;
    return behind;
}

gboolean gvas_encode(Bytes text, guint parts, GString *out)
{
    if (text.length > 0 && !utf8_is_valid(text))
        return FALSE;
    Bytes within = {0};
    Bytes asset = {0};
    if (parts > 1)
        within = cut_at(&text, ':', "");
    if (parts > 2)
        asset = cut_at(&text, '.', GVAS_NONE);
    encode_part(text, out);
    if (parts > 2)
        encode_part(asset, out);
    if (parts > 1)
        encode_part(within, out);
    return TRUE;
}

gboolean gvas_spells(Bytes spelling, guint parts, Bytes text)
{
    Bytes whole;
    if (!gvas_take_string(&spelling, parts, &whole) || spelling.length > 0)
        return FALSE;
    gboolean usual = FALSE;
    g_autoptr(GString) spelled = gvas_decode(whole, parts, &usual);
    return bytes_equal(bytes_of_string(spelled), text);
}

gboolean gvas_respell(Bytes spelling, guint parts, Bytes text, GString *out)
{
    if (!gvas_spells(spelling, parts, text))
        return gvas_encode(text, parts, out);
    append_bytes(out, spelling);
    return TRUE;
}

Bytes gvas_text_in(DataTree *tree, Bytes spelling, guint parts, gboolean *usual)
{
    Bytes rest = spelling;
    Bytes units;
    gsize unit = 0;
    if (parts == 1 && take_units(&rest, &units, &unit) && unit == 1 && is_ascii(units)) {
        *usual = units.length > 0 || spelling.length == COUNT_SIZE;
        return units;
    }
    g_autoptr(GString) text = gvas_decode(spelling, parts, usual);
    return data_copy(tree, bytes_of_string(text));
}
