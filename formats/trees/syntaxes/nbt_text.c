/* Java's modified UTF-8 spells NUL in two bytes, and a character beyond the BMP as its two
 * surrogates of UTF-16, in three bytes each. */
#include "formats/layers/codecs/utf16.h"
#include "formats/trees/syntaxes/nbt.h"

#define JAVA_NUL "\xc0\x80"

enum {
    SURROGATE_LEAD = 0xed,
    SURROGATE_SIZE = 3,
    PAIR_SIZE = 2 * SURROGATE_SIZE,
    LONG_LEAD = 0xf0, /* the first of those that start a character of four bytes */
    LONG_SIZE = 4,
};

gboolean nbt_text_is_plain(Bytes text)
{
    for (gsize i = 0; i < text.length; i++)
        if (text.data[i] == '\0' || (guchar)text.data[i] >= (guchar)JAVA_NUL[0])
            return FALSE;
    return TRUE;
}

static gboolean is_pair(const char *at)
{
    return (guchar)at[0] == SURROGATE_LEAD && (guchar)at[SURROGATE_SIZE] == SURROGATE_LEAD &&
           utf16_is_pair(g_utf8_get_char(at), g_utf8_get_char(at + SURROGATE_SIZE));
}

void nbt_text_from_java(Bytes spelled, GString *out)
{
    const char *const end = spelled.data + spelled.length;
    for (const char *at = spelled.data; at < end;) {
        if (end - at >= PAIR_SIZE && is_pair(at)) {
            const gunichar low = g_utf8_get_char(at + SURROGATE_SIZE);
            g_string_append_unichar(out, utf16_join(g_utf8_get_char(at), low));
            at += PAIR_SIZE;
        } else if (end - at >= 2 && at[0] == JAVA_NUL[0] && at[1] == JAVA_NUL[1]) {
            g_string_append_c(out, '\0');
            at += 2;
        } else {
            g_string_append_c(out, *at++);
        }
    }
}

void nbt_text_to_java(Bytes text, GString *out)
{
    const char *const end = text.data + text.length;
    for (const char *at = text.data; at < end;) {
        if (end - at >= LONG_SIZE && (guchar)*at >= LONG_LEAD &&
            g_utf8_validate_len(at, LONG_SIZE, NULL)) {
            guint16 units[2];
            const guint count = utf16_split(g_utf8_get_char(at), units);
            for (guint i = 0; i < count; i++)
                g_string_append_unichar(out, units[i]);
            at += LONG_SIZE;
        } else if (*at == '\0') {
            g_string_append(out, JAVA_NUL);
            at++;
        } else {
            g_string_append_c(out, *at++);
        }
    }
}
