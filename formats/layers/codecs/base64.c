/* Base64 (RFC 4648), in any of its usual layouts. */
#include "formats/layers/codecs/base64.h"

#include "formats/base/charset.h"
#include "formats/layers/codecs/codecs.h"
#include "formats/layers/codecs/hints.h"

typedef struct {
    GString *inner;
    guint32 bits;
    guint n_bits;
    gsize n_digits;
    gsize n_pads;
    gboolean standard; /* it has a + or a / */
    gboolean url_safe; /* it has a - or a _ */
} Reader;

int base64_digit_value(char digit)
{
    if (digit >= 'A' && digit <= 'Z')
        return digit - 'A';
    if (digit >= 'a' && digit <= 'z')
        return digit - 'a' + 26;
    if (digit >= '0' && digit <= '9')
        return digit - '0' + 52;
    if (digit == '+')
        return 62;
    return digit == '/' ? 63 : -1;
}

Bytes base64_trim(Bytes text)
{
    bytes_skip_mark(&text);
    while (text.length > 0 && g_ascii_isspace(text.data[0]))
        text = bytes_from(text, 1);
    while (text.length > 0 &&
           (g_ascii_isspace(text.data[text.length - 1]) || text.data[text.length - 1] == 0))
        text.length--;
    return text;
}

/* Returns what is wrong with the character, or NULL. */
static const char *reader_take(Reader *reader, char character)
{
    if (g_ascii_isspace(character))
        return NULL;
    if (character == '=') {
        if (reader->n_digits % 4 < 2 || reader->n_digits % 4 + reader->n_pads == 4)
            return "a \"=\" is out of place";
        reader->n_pads++;
        return NULL;
    }
    int value = base64_digit_value(character);
    if (value >= 62)
        reader->standard = TRUE;
    if (character == '-' || character == '_') {
        value = character == '-' ? 62 : 63;
        reader->url_safe = TRUE;
    }
    if (value < 0)
        return "this character is not in its alphabet";
    if (reader->standard && reader->url_safe)
        return "it mixes the standard alphabet and that for URLs";
    if (reader->n_pads > 0)
        return "it goes on after its padding";
    reader->n_digits++;
    reader->bits = reader->bits << 6 | (guint32)value;
    reader->n_bits += 6;
    if (reader->n_bits >= 8) {
        reader->n_bits -= 8;
        g_string_append_c(reader->inner, (char)(reader->bits >> reader->n_bits));
        reader->bits &= (1U << reader->n_bits) - 1;
    }
    return NULL;
}

static gboolean reader_is_complete(const Reader *reader)
{
    if (reader->n_pads > 0)
        return (reader->n_digits + reader->n_pads) % 4 == 0;
    return reader->n_digits % 4 != 1 && reader->bits == 0;
}

static Problem *read_text(const LayerCall *call, Bytes outer, Bytes text, Reader *reader)
{
    const gsize start = (gsize)(text.data - outer.data);
    for (gsize i = 0; i < text.length; i++) {
        const char *why = reader_take(reader, text.data[i]);
        if (why)
            return damage_at(start + i, "bad Base64: %s", why);
        if (reader->inner->len > call->limit)
            return NULL;
    }
    if (!reader_is_complete(reader))
        return damage_at(start + text.length, "bad Base64: it ends too soon");
    return NULL;
}

static void keep_layout(const LayerCall *call, Bytes outer, Bytes text)
{
    const Bytes before = {outer.data, (gsize)(text.data - outer.data)};
    const Bytes after = bytes_from(outer, before.length + text.length);
    Bytes ending = {"\n", 1};
    const char *first = memchr(text.data, '\n', text.length + after.length);
    if (first && first > text.data && first[-1] == '\r') {
        ending = (Bytes){"\r\n", 2};
        first--;
        layer_set_hint(call, "base64_line_ending", g_strdup("crlf"));
    }
    if (first && first < after.data && first - text.data <= LARGEST_GAME_FILE)
        hint_set_number(call, "base64_line_length", first - text.data, 0);
    hint_set_bytes(call, "base64_before", before);
    if (bytes_equal(after, ending))
        hint_set_flag(call, "base64_final_newline", TRUE);
    else
        hint_set_bytes(call, "base64_after", after);
}

static Unwrapped base64_unwrap(const LayerCall *call, Bytes outer)
{
    const Bytes text = base64_trim(outer);
    Reader reader = {.inner = g_string_new(NULL)};
    Unwrapped result = {.damage = read_text(call, outer, text, &reader)};
    if (!result.damage && reader.inner->len <= call->limit) {
        keep_layout(call, outer, text);
        hint_set_flag(call, "base64_url_safe", reader.url_safe);
        hint_set_flag(call, "base64_unpadded", reader.n_digits % 4 != 0 && reader.n_pads == 0);
        result.exact = hints_reproduce(&BASE64_LAYER, call, bytes_of_string(reader.inner), outer);
    }
    result.inner = g_string_free_to_bytes(reader.inner);
    return result;
}

static void append_lines(const LayerCall *call, Bytes inner, GString *out)
{
    g_autofree char *digits = g_base64_encode((const guchar *)inner.data, inner.length);
    if (hint_is(call, "base64_url_safe", "yes"))
        g_strdelimit(g_strdelimit(digits, "+", '-'), "/", '_');
    const gsize length = strcspn(digits, hint_is(call, "base64_unpadded", "yes") ? "=" : "");
    const gsize width = (gsize)hint_number(call, "base64_line_length", (gint64)length);
    const char *ending = hint_is(call, "base64_line_ending", "crlf") ? "\r\n" : "\n";
    for (gsize at = 0; at < length; at += width) {
        if (at > 0)
            g_string_append(out, ending);
        g_string_append_len(out, digits + at, (gssize)MIN(width, length - at));
    }
    if (hint_is(call, "base64_final_newline", "yes"))
        g_string_append(out, ending);
}

/* Appends the bytes of a hint, unless they would be taken for part of the text. */
static gboolean append_blanks(const LayerCall *call, const char *key, gboolean in_front,
                              GString *out, Fault *fault)
{
    g_autoptr(GBytes) kept = hint_bytes(call, key);
    const Bytes blanks = bytes_of_gbytes(kept);
    g_autoptr(GString) trial = g_string_new_len(blanks.data, (gssize)blanks.length);
    g_string_insert_c(trial, in_front ? -1 : 0, 'A');
    if (base64_trim(bytes_of_string(trial)).length != 1)
        return fault_set(fault, FORMAT_RECORD_NAME, key, "only blanks may surround Base64");
    g_string_append_len(out, blanks.data, (gssize)blanks.length);
    return TRUE;
}

static GBytes *base64_wrap(const LayerCall *call, Bytes inner, Fault *fault)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (!hints_check(&BASE64_LAYER, call, fault) ||
        !append_blanks(call, "base64_before", TRUE, out, fault))
        return NULL;
    append_lines(call, inner, out);
    if (!append_blanks(call, "base64_after", FALSE, out, fault))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

static const char *const LINE_ENDINGS[] = {"lf", "crlf", NULL};

static const Field BASE64_FIELDS[] = {
    {"base64_line_length", FIELD_INTEGER, FIELD_OPTIONAL,
     "the characters in a line; all of them if absent", .min = 1, .max = LARGEST_GAME_FILE},
    {"base64_line_ending", FIELD_CHOICE, FIELD_OPTIONAL, "what ends a line; lf if absent",
     .choices = LINE_ENDINGS},
    {"base64_final_newline", FIELD_FLAG, FIELD_OPTIONAL, "whether the last line is ended too"},
    {"base64_url_safe", FIELD_FLAG, FIELD_OPTIONAL, "whether - and _ stand for + and /"},
    {"base64_unpadded", FIELD_FLAG, FIELD_OPTIONAL, "whether the final = are left out"},
    {"base64_before", FIELD_HEX, FIELD_OPTIONAL, "a byte order mark or blanks in front"},
    {"base64_after", FIELD_HEX, FIELD_OPTIONAL, "blanks or zeros at the end"},
};

const Layer BASE64_LAYER = {
    .name = "base64",
    .fields = FIELDS(BASE64_FIELDS),
    .unwrap = base64_unwrap,
    .wrap = base64_wrap,
};
