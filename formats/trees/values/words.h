/* Bytes as parsers take them, and as printers append them. */
#pragma once

#include "formats/base/bytes.h"

static inline Bytes bytes_of_word(const char *word)
{
    return (Bytes){word, strlen(word)};
}

static inline gboolean bytes_are_word(Bytes bytes, const char *word)
{
    return bytes_equal(bytes, bytes_of_word(word));
}

/* Takes the word off the start of `rest`, if it is there. */
static inline gboolean bytes_take_word(Bytes *rest, const char *word)
{
    const gsize length = strlen(word);
    if (rest->length < length || memcmp(rest->data, word, length) != 0)
        return FALSE;
    *rest = (Bytes){rest->data + length, rest->length - length};
    return TRUE;
}

static inline void append_bytes(GString *out, Bytes bytes)
{
    if (bytes.length > 0)
        g_string_append_len(out, bytes.data, (gssize)bytes.length);
}
