#include "formats/layers/codecs/utf16.h"

enum {
    FIRST_HIGH = 0xd800,
    FIRST_LOW = 0xdc00,
    SURROGATE_BITS = 10,
    SURROGATE_MASK = (1 << SURROGATE_BITS) - 1,
    FIRST_OF_PAIRS = 0x10000,
    LAST_CHARACTER = 0x10ffff,
};

gboolean utf16_is_pair(gunichar high, gunichar low)
{
    return high >> SURROGATE_BITS == FIRST_HIGH >> SURROGATE_BITS &&
           low >> SURROGATE_BITS == FIRST_LOW >> SURROGATE_BITS;
}

gunichar utf16_join(gunichar high, gunichar low)
{
    return FIRST_OF_PAIRS + ((high - FIRST_HIGH) << SURROGATE_BITS) + (low - FIRST_LOW);
}

guint utf16_split(gunichar character, guint16 units[2])
{
    if (character < FIRST_OF_PAIRS) {
        units[0] = (guint16)character;
        return 1;
    }
    units[0] = (guint16)(FIRST_HIGH + ((character - FIRST_OF_PAIRS) >> SURROGATE_BITS));
    units[1] = (guint16)(FIRST_LOW + (character & SURROGATE_MASK));
    return 2;
}

void utf16_append(GString *out, Endian order, gunichar character)
{
    guint16 units[2];
    const guint count = utf16_split(character, units);
    for (guint i = 0; i < count; i++)
        bytes_append(out, sizeof *units, order, units[i]);
}

void utf16_to_text(const GArray *units, gsize limit, GString *out)
{
    for (guint i = 0; i < units->len && out->len <= limit; i++) {
        gunichar character = g_array_index(units, guint16, i);
        const gunichar next = i + 1 < units->len ? g_array_index(units, guint16, i + 1) : 0;
        if (utf16_is_pair(character, next)) {
            character = utf16_join(character, next);
            i++;
        }
        if (character < 0x80)
            g_string_append_c(out, (char)character);
        else
            g_string_append_unichar(out, character);
    }
}

/* The size of the character at `at`, or 0. GLib's own reader would refuse surrogates and zeros. */
static gsize read_character(Bytes text, gsize at, gunichar *character)
{
    *character = (guchar)text.data[at];
    if (*character < 0x80)
        return 1;
    const gsize size = (gsize)g_utf8_skip[*character];
    if (size < 2 || size > text.length - at)
        return 0;
    *character = g_utf8_get_char(text.data + at);
    if (*character > LAST_CHARACTER || (gsize)g_unichar_to_utf8(*character, NULL) != size)
        return 0;
    return size;
}

GArray *utf16_of_text(Bytes text, gsize *bad)
{
    g_autoptr(GArray) units = g_array_sized_new(FALSE, FALSE, sizeof(guint16), (guint)text.length);
    gunichar previous = 0;
    for (gsize at = 0; at < text.length;) {
        gunichar character = 0;
        const gsize size = read_character(text, at, &character);
        /* Two halves in a row would come back as one character of four bytes. */
        if (size == 0 || utf16_is_pair(previous, character)) {
            *bad = at;
            return NULL;
        }
        guint16 own[2];
        const guint count = utf16_split(character, own);
        g_array_append_vals(units, own, count);
        previous = character;
        at += size;
    }
    return g_steal_pointer(&units);
}
