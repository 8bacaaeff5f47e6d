#include "formats/layers/console/geometry.h"

#include "formats/base/runs.h"
#include "formats/layers/codecs/hints.h"
#include "formats/model/claim.h"

void hint_keep_runs(const LayerCall *call, const char *key, Bytes bytes)
{
    if (call->hints && bytes.length > 0)
        layer_set_hint(call, key, runs_print(bytes));
}

void hint_keep_between(const LayerCall *call, GBytes *inner, GBytes *between)
{
    if (g_bytes_equal(between, inner))
        layer_set_hint(call, BETWEEN_KEY, g_strdup(BETWEEN_SAME));
    else
        hint_keep_runs(call, BETWEEN_KEY, bytes_of_gbytes(between));
}

gboolean hint_append_runs(const LayerCall *call, const char *key, GString *out, Fault *fault)
{
    const char *text = layer_hint(call, key);
    return !text || runs_parse((Bytes){text, strlen(text)}, LARGEST_CONSOLE_FILE, out) ||
           fault_set(fault, FORMAT_RECORD_NAME, key,
                     "expected up to 2 MiB in words such as 4d43 and 00*125");
}

static GBytes *wrap_padding(const LayerCall *call, Bytes inner, Fault *fault)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (!hint_append_runs(call, BEFORE_KEY, out, fault))
        return NULL;
    g_string_append_len(out, inner.data, (gssize)inner.length);
    return hint_append_runs(call, BEHIND_KEY, out, fault)
               ? g_string_free_to_bytes(g_steal_pointer(&out))
               : NULL;
}

static const Field PADDING_FIELDS[] = {
    {BEFORE_KEY, FIELD_TEXT, FIELD_OPTIONAL, "the other memories before the save"},
    {BEHIND_KEY, FIELD_TEXT, FIELD_OPTIONAL, "what follows the save, such as padding or a clock"},
};

const Layer PADDING_LAYER = {"padding", FIELDS(PADDING_FIELDS), .wrap = wrap_padding};

static GBytes *wrap_trimmed(const LayerCall *call, Bytes inner, Fault *fault)
{
    if (!hints_check(&TRIMMED_LAYER, call, fault))
        return NULL;
    const gsize least = (gsize)hint_number(call, TRIMMED_KEY, 0);
    while (inner.length > least && (guchar)inner.data[inner.length - 1] == ERASED_BYTE)
        inner.length--;
    return g_bytes_new(inner.data, inner.length);
}

static const Field TRIMMED_FIELDS[] = {
    {TRIMMED_KEY, FIELD_INTEGER, FIELD_OPTIONAL, "the size of a file that lacks its erased end",
     .max = LARGEST_CONSOLE_FILE},
};

const Layer TRIMMED_LAYER = {"trimmed", FIELDS(TRIMMED_FIELDS), .wrap = wrap_trimmed};

static GBytes *interleave(const LayerCall *call, Bytes inner, gsize own, Fault *fault)
{
    g_autoptr(GString) between = g_string_new(NULL);
    if (hint_is(call, BETWEEN_KEY, BETWEEN_SAME))
        g_string_append_len(between, inner.data, (gssize)inner.length);
    else if (!hint_append_runs(call, BETWEEN_KEY, between, fault))
        return NULL;
    char *out = g_malloc(2 * inner.length);
    for (gsize i = 0; i < inner.length; i++) {
        out[2 * i + own] = inner.data[i];
        out[2 * i + 1 - own] = i < between->len ? between->str[i] : (char)ERASED_BYTE;
    }
    return g_bytes_new_take(out, 2 * inner.length);
}

GBytes *bytes_every_other(Bytes bytes, gsize first, gsize count)
{
    char *out = g_malloc(count);
    const gsize present = MIN(count, (bytes.length + 1 - first) / 2);
    for (gsize i = 0; i < present; i++)
        out[i] = bytes.data[2 * i + first];
    if (present < count)
        memset(out + present, ERASED_BYTE, count - present);
    return g_bytes_new_take(out, count);
}

static Unwrapped separate(const LayerCall *call, Bytes outer, gsize own)
{
    Unwrapped result = {bytes_every_other(outer, own, outer.length / 2), NULL, TRUE};
    g_autoptr(GBytes) between = bytes_every_other(outer, 1 - own, outer.length / 2);
    hint_keep_between(call, result.inner, between);
    if (outer.length % 2 || outer.length > LARGEST_CONSOLE_FILE)
        result.damage =
            problem_new(0, "offset %zu: expected an even size, of up to 2 MiB", outer.length - 1);
    return result;
}

static Unwrapped unwrap_odd(const LayerCall *call, Bytes outer)
{
    return separate(call, outer, 1);
}

static Unwrapped unwrap_even(const LayerCall *call, Bytes outer)
{
    return separate(call, outer, 0);
}

static GBytes *wrap_odd(const LayerCall *call, Bytes inner, Fault *fault)
{
    return interleave(call, inner, 1, fault);
}

static GBytes *wrap_even(const LayerCall *call, Bytes inner, Fault *fault)
{
    return interleave(call, inner, 0, fault);
}

static const Field BETWEEN_FIELDS[] = {
    {BETWEEN_KEY, FIELD_TEXT, FIELD_OPTIONAL, "the bytes between those of the save, or \"same\""},
};

const Layer ODD_BYTES_LAYER = {"odd_bytes", FIELDS(BETWEEN_FIELDS), .unwrap = unwrap_odd,
                               .wrap = wrap_odd};
const Layer EVEN_BYTES_LAYER = {"even_bytes", .unwrap = unwrap_even, .wrap = wrap_even};

GBytes *bytes_swap(Bytes bytes, guint width)
{
    char *out = g_memdup2(bytes.data, bytes.length);
    gsize at = 0;
    for (guint64 word = 0; at + sizeof word <= bytes.length; at += sizeof word) {
        const guint64 low_bytes = G_GUINT64_CONSTANT(0x00ff00ff00ff00ff);
        memcpy(&word, out + at, sizeof word);
        word = width == 2 ? (word & low_bytes) << 8 | (word >> 8 & low_bytes)
                          : GUINT64_SWAP_LE_BE(word);
        word = width == 4 ? word << 32 | word >> 32 : word;
        memcpy(out + at, &word, sizeof word);
    }
    for (; at < bytes.length / width * width; at++)
        out[at] = bytes.data[at ^ (width - 1)];
    return g_bytes_new_take(out, bytes.length);
}

static GBytes *wrap_swap2(const LayerCall *call, Bytes inner, Fault *fault)
{
    return bytes_swap(inner, 2);
}

static GBytes *wrap_swap4(const LayerCall *call, Bytes inner, Fault *fault)
{
    return bytes_swap(inner, 4);
}

static GBytes *wrap_swap8(const LayerCall *call, Bytes inner, Fault *fault)
{
    return bytes_swap(inner, 8);
}

static Unwrapped unwrap_swap2(const LayerCall *call, Bytes outer)
{
    return (Unwrapped){bytes_swap(outer, 2), NULL, TRUE};
}

static Unwrapped unwrap_swap4(const LayerCall *call, Bytes outer)
{
    return (Unwrapped){bytes_swap(outer, 4), NULL, TRUE};
}

static Unwrapped unwrap_swap8(const LayerCall *call, Bytes outer)
{
    return (Unwrapped){bytes_swap(outer, 8), NULL, TRUE};
}

const Layer *swap_layer(guint width)
{
    static const Layer SWAPS[] = {{"swap2", .unwrap = unwrap_swap2, .wrap = wrap_swap2},
                                  {"swap4", .unwrap = unwrap_swap4, .wrap = wrap_swap4},
                                  {"swap8", .unwrap = unwrap_swap8, .wrap = wrap_swap8}};
    return &SWAPS[width / 4];
}
