/* The Base64 form of Pieroxy's lz-string, in which RPG Maker MV saves.
 *
 * It is LZW over UTF-16, with a dictionary that starts empty. Code 0 or 1 brings in a new unit, of
 * 8 or 16 bits, which gets the next free code; code 2 ends the stream. Each token but the first
 * then defines a phrase: the previous token's text and its own first unit. A code has as many bits
 * as the number of codes that the reader knows. Numbers go lowest bit first, into digits that fill
 * from their highest bit.
 *
 * At least one zero bit follows the end. Up to version 1.3 zeros fill a word of 16 bits, and the
 * words are plain Base64. Later versions only fill the digit. */
#include "formats/base/pause.h"
#include "formats/layers/codecs/base64.h"
#include "formats/layers/codecs/codecs.h"
#include "formats/layers/codecs/hints.h"
#include "formats/layers/codecs/utf16.h"

enum {
    CODE_NARROW,
    CODE_WIDE,
    CODE_END,
    FIRST_CODE,
};

enum {
    DIGIT_BITS = 6,
    WORD_BITS = 16,
    FIRST_TABLE_BITS = 8,
};

/* A stretch of the units that have been unpacked. */
typedef struct {
    guint32 start;
    guint32 length;
} Phrase;

typedef struct {
    Bytes digits;
    guint64 position; /* in bits */
    GArray *units;
    GArray *phrases; /* from FIRST_CODE on */
    Phrase previous;
    gboolean ended;
} Reader;

/* FALSE at the end of the digits, or at a character that is none. */
static gboolean read_number(Reader *reader, guint width, guint32 *number)
{
    *number = 0;
    pause_after(PAUSE_WORK_OF_VALUE);
    for (guint i = 0; i < width; i++, reader->position++) {
        const guint64 at = reader->position / DIGIT_BITS;
        const int digit =
            at < reader->digits.length ? base64_digit_value(reader->digits.data[at]) : -1;
        if (digit < 0)
            return FALSE;
        *number |= ((guint32)digit >> (DIGIT_BITS - 1 - reader->position % DIGIT_BITS) & 1) << i;
    }
    return TRUE;
}

static const char *why_unreadable(const Reader *reader)
{
    if (reader->position / DIGIT_BITS < reader->digits.length)
        return "this character is not Base64";
    return "it ends too soon";
}

/* Unit by unit, since the newest phrase ends with the first unit of this copy. */
static void copy_phrase(GArray *units, Phrase phrase)
{
    const guint start = units->len;
    g_array_set_size(units, start + phrase.length);
    for (guint i = 0; i < phrase.length; i++)
        g_array_index(units, guint16, start + i) = g_array_index(units, guint16, phrase.start + i);
}

/* Returns what is wrong, or NULL. */
static const char *read_token(Reader *reader)
{
    guint32 code = 0;
    if (!read_number(reader, g_bit_storage(FIRST_CODE + reader->phrases->len), &code))
        return why_unreadable(reader);
    if (code == CODE_END) {
        reader->ended = TRUE;
        return NULL;
    }
    Phrase current = {.start = reader->units->len, .length = 1};
    if (code < CODE_END) {
        guint32 number = 0;
        if (!read_number(reader, code == CODE_WIDE ? 16 : 8, &number))
            return why_unreadable(reader);
        const guint16 unit = (guint16)number;
        g_array_append_val(reader->units, unit);
        g_array_append_val(reader->phrases, current);
    }
    if (reader->previous.length > 0) {
        const Phrase longer = {reader->previous.start, reader->previous.length + 1};
        g_array_append_val(reader->phrases, longer);
    }
    if (code >= FIRST_CODE) {
        if (code - FIRST_CODE >= reader->phrases->len)
            return "it uses a code that it has not defined";
        const Phrase phrase = g_array_index(reader->phrases, Phrase, code - FIRST_CODE);
        copy_phrase(reader->units, phrase);
        current.length = phrase.length;
    }
    reader->previous = current;
    return NULL;
}

static const char *read_filling(Reader *reader)
{
    guint32 bit = 0;
    while (reader->position / DIGIT_BITS < reader->digits.length)
        if (!read_number(reader, 1, &bit) || bit)
            return "it goes on after its end";
    return NULL;
}

static Problem *read_file(const LayerCall *call, Bytes outer, GString *inner)
{
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(guint16));
    g_autoptr(GArray) phrases = g_array_new(FALSE, FALSE, sizeof(Phrase));
    Reader reader = {.digits = base64_trim(outer), .units = units, .phrases = phrases};
    while (reader.digits.length > 0 && reader.digits.data[reader.digits.length - 1] == '=')
        reader.digits.length--;
    const char *why = NULL;
    /* Each unit gives at least one byte. */
    while (!why && !reader.ended && units->len <= call->limit)
        why = read_token(&reader);
    if (reader.ended)
        why = read_filling(&reader);
    utf16_to_text(units, call->limit, inner);
    if (!why || inner->len > call->limit)
        return NULL;
    const gsize start = (gsize)(reader.digits.data - outer.data);
    return damage_at(start + (gsize)(reader.position / DIGIT_BITS), "bad lz-string data: %s", why);
}

/* The phrase with the code `prefix`, or none if that is 0, and one more unit. */
typedef struct {
    guint32 prefix;
    guint32 code; /* 0 in an empty place */
    guint16 unit;
} Entry;

/* A hash table with open addressing. GLib's would take an allocation for each phrase. */
typedef struct {
    Entry *entries;
    guint bits;
    guint32 next_code;
    guint64 multiplier; /* random, so that no text can be made to collide */
} Dictionary;

/* Its entry, or the empty place where that belongs. */
static Entry *dictionary_find(const Dictionary *dictionary, guint32 prefix, guint16 unit)
{
    guint64 hash = ((guint64)prefix << 16 | unit) * dictionary->multiplier;
    hash = (hash ^ hash >> 32) * dictionary->multiplier;
    const gsize mask = ((gsize)1 << dictionary->bits) - 1;
    for (gsize at = (gsize)(hash >> (64 - dictionary->bits));; at = (at + 1) & mask) {
        Entry *entry = &dictionary->entries[at];
        if (entry->code == 0 || (entry->prefix == prefix && entry->unit == unit))
            return entry;
    }
}

static guint32 dictionary_add(Dictionary *dictionary, guint32 prefix, guint16 unit)
{
    const gsize size = (gsize)1 << dictionary->bits;
    if (dictionary->next_code > size / 4 * 3) {
        g_autofree Entry *old = dictionary->entries;
        dictionary->entries = g_new0(Entry, 2 * size);
        dictionary->bits++;
        for (gsize i = 0; i < size; i++)
            if (old[i].code != 0)
                *dictionary_find(dictionary, old[i].prefix, old[i].unit) = old[i];
    }
    *dictionary_find(dictionary, prefix, unit) = (Entry){prefix, dictionary->next_code, unit};
    return dictionary->next_code++;
}

typedef struct {
    GString *out;
    guint64 position; /* in bits */
    guint digit;
} Writer;

static void write_number(Writer *writer, guint width, guint32 number)
{
    for (guint i = 0; i < width; i++) {
        writer->digit = writer->digit << 1 | (number >> i & 1);
        writer->position++;
        if (writer->position % DIGIT_BITS == 0) {
            g_string_append_c(writer->out, BASE64_DIGITS[writer->digit]);
            writer->digit = 0;
        }
    }
}

static void write_zeros_to(Writer *writer, guint multiple)
{
    while (writer->position % multiple != 0)
        write_number(writer, 1, 0);
}

static void write_tokens(Writer *writer, const guint16 *units, gsize count)
{
    Dictionary dictionary = {
        .entries = g_new0(Entry, 1 << FIRST_TABLE_BITS),
        .bits = FIRST_TABLE_BITS,
        .next_code = FIRST_CODE,
        .multiplier = (guint64)g_random_int() << 32 | g_random_int() | 1,
    };
    guint32 previous = 0;
    for (gsize at = 0; at < count;) {
        pause_after(PAUSE_WORK_OF_VALUE);
        const guint width = g_bit_storage(dictionary.next_code);
        const guint16 first = units[at++];
        guint32 code = dictionary_find(&dictionary, 0, first)->code;
        const gboolean is_new = code == 0;
        if (is_new)
            code = dictionary_add(&dictionary, 0, first);
        if (previous != 0)
            dictionary_add(&dictionary, previous, first);
        for (; at < count; at++) {
            const guint32 longer = dictionary_find(&dictionary, code, units[at])->code;
            if (longer == 0)
                break;
            code = longer;
        }
        if (is_new) {
            write_number(writer, width, first > 0xff ? CODE_WIDE : CODE_NARROW);
            write_number(writer, first > 0xff ? 16 : 8, first);
        } else {
            write_number(writer, width, code);
        }
        previous = code;
    }
    write_number(writer, g_bit_storage(dictionary.next_code), CODE_END);
    g_free(dictionary.entries);
}

static GBytes *lzstring_wrap(const LayerCall *call, Bytes inner, Fault *fault)
{
    if (!hints_check(&LZSTRING_LAYER, call, fault))
        return NULL;
    gsize bad = 0;
    g_autoptr(GArray) units = utf16_of_text(inner, &bad);
    if (!units) {
        fault_set(fault, NULL, NULL, "lz-string holds only text, and offset %zu is not UTF-8", bad);
        return NULL;
    }
    Writer writer = {.out = g_string_new(NULL)};
    write_tokens(&writer, (const guint16 *)units->data, units->len);
    write_number(&writer, 1, 0);
    if (!hint_is(call, "lzstring_padding", "digits"))
        write_zeros_to(&writer, WORD_BITS);
    write_zeros_to(&writer, DIGIT_BITS);
    while (writer.out->len % 4 != 0)
        g_string_append_c(writer.out, '=');
    return g_string_free_to_bytes(writer.out);
}

static gboolean keep_padding(const LayerCall *call, Bytes inner, Bytes outer)
{
    const Bytes text = base64_trim(outer);
    if (hints_reproduce(&LZSTRING_LAYER, call, inner, text))
        return text.length == outer.length;
    layer_set_hint(call, "lzstring_padding", g_strdup("digits"));
    if (hints_reproduce(&LZSTRING_LAYER, call, inner, text))
        return text.length == outer.length;
    /* Every version reads whole words. */
    g_hash_table_remove(call->hints, "lzstring_padding");
    return FALSE;
}

static Unwrapped lzstring_unwrap(const LayerCall *call, Bytes outer)
{
    GString *inner = g_string_new(NULL);
    Unwrapped result = {.damage = read_file(call, outer, inner)};
    if (!result.damage && inner->len <= call->limit && call->hints)
        result.exact = keep_padding(call, bytes_of_string(inner), outer);
    result.inner = g_string_free_to_bytes(inner);
    return result;
}

static const char *const PADDINGS[] = {"words", "digits", NULL};

static const Field LZSTRING_FIELDS[] = {
    {"lzstring_padding", FIELD_CHOICE, FIELD_OPTIONAL,
     "what the final zeros fill: words if absent, or digits as since lz-string 1.4",
     .choices = PADDINGS},
};

const Layer LZSTRING_LAYER = {
    .name = "lzstring",
    .fields = FIELDS(LZSTRING_FIELDS),
    .unwrap = lzstring_unwrap,
    .wrap = lzstring_wrap,
};
