/* CNFG, a configuration of Knockoffaly. Its layout is not published, so it is shown as one text, in
 * UTF-8 with LF. In a file with several sorts of line ending, CR and LF merely change places. */
#include "formats/games/knockoffaly/cnfg.h"
#include "formats/base/charset.h"
#include "formats/base/file_name.h"
#include "formats/games/knockoffaly/knkf.h"
#include "formats/print/explanation.h"

#define FINDER_TYPE "CNFG"
#define TEXT_NAME "text"
#define MIXED "mixed"

enum {
    N_FIELDS = SAVE_BYTE_ORDER_MARK + 1
};

/* The first fields of a save's `format`, with choices of its own. */
static const Kind *spelling_kind(void)
{
    static const char *const KINDS[] = {CNFG_NAME, NULL};
    static const char *const ENDINGS[] = {"cr", "lf", "crlf", MIXED, NULL};
    static Field fields[N_FIELDS];
    static const Kind KIND = {FIELDS(fields), FORMAT_RECORD_NAME, FORMAT_RECORD_NAME};
    if (!fields->key) {
        memcpy(fields, KNKF_SPELLING.fields, sizeof fields);
        fields[SAVE_KIND].choices = KINDS;
        fields[SAVE_LINE_ENDING].choices = ENDINGS;
        fields[SAVE_FINDER_TYPE].meaning =
            "when wrapped: four characters; the game opens only " FINDER_TYPE;
    }
    return &KIND;
}

static gboolean sniff(const Format *self, FormatCandidate file, GBytes *head)
{
    return g_str_equal(file.finder_type, FINDER_TYPE) || file_name_matches(file.name, "*.cnfg");
}

static void swap_endings(GString *text)
{
    for (gsize i = 0; i < text->len; i++)
        if (text->str[i] == '\r' || text->str[i] == '\n')
            text->str[i] ^= '\r' ^ '\n';
}

static GString *with_endings(Bytes text, const char *ending)
{
    GString *out = g_string_sized_new(text.length);
    for (TextLine line; line_take(&text, &line);)
        g_string_append(g_string_append_len(out, line.content.data, (gssize)line.content.length),
                        line.ending.length ? ending : "");
    return out;
}

static Document *read_file(const Format *self, GBytes *bytes, Guesses *guesses, Problem **damage)
{
    g_auto(TableValues) format = {0};
    values_take(&format, SAVE_WRAPPER, g_strdup(WRAPPER_NAMES[0]));
    const Bytes stored = knkf_detect_spelling(bytes_of_gbytes(bytes), &format, guesses);
    g_autoptr(GString) decoded = charset_decode(charset_named(format.of[SAVE_ENCODING]), stored);
    if (!decoded) {
        *damage = problem_new(0, "the text is not valid UTF-8");
        return NULL;
    }
    g_autoptr(GString) even =
        with_endings(bytes_of_string(decoded), line_ending_bytes(format.of[SAVE_LINE_ENDING]));
    const gboolean mixed = !g_string_equal(even, decoded);
    if (mixed) {
        values_take(&format, SAVE_LINE_ENDING, g_strdup(MIXED));
        swap_endings(decoded);
    }
    g_autoptr(GBytes) text = g_string_free_to_bytes(
        mixed ? g_steal_pointer(&decoded) : with_endings(bytes_of_string(decoded), "\n"));
    values_take(&format, SAVE_KIND, g_strdup(CNFG_NAME));
    Document *document = document_new(self);
    document_put_record(document, FORMAT_RECORD_NAME,
                        record_from_values((RecordId){spelling_kind(), 0}, &format));
    document_put_record(document, TEXT_NAME, record_new_raw(text));
    return document;
}

/* The bytes always say everything, so there is no numbering. */
static Document *load(const Format *self, GBytes *bytes, const char *numbering,
                      const Document *previous, Problem **damage)
{
    return builtin_read(self, bytes, self->guesses, damage);
}

/* The text as it will be shown, however an editor has saved it. */
static GString *tidy(Bytes text, const Record *format)
{
    const gboolean wide = record_is(format, SAVE_ENCODING, CHARSET_NAMES[CHARSET_UTF8]);
    g_autoptr(GString) narrow = bytes_are_utf16(text) ? encoding_decode_once("UTF-16", text) : NULL;
    if (narrow)
        text = bytes_of_string(narrow);
    if (!wide)
        bytes_skip_mark(&text);
    g_autofree char *composed =
        !wide && g_utf8_validate_len(text.data, text.length, NULL)
            ? g_utf8_normalize(text.data, (gssize)text.length, G_NORMALIZE_NFC)
            : NULL;
    text = composed ? (Bytes){composed, strlen(composed)} : text;
    return record_is(format, SAVE_LINE_ENDING, MIXED)
               ? g_string_new_len(text.data, (gssize)text.length)
               : with_endings(text, "\n");
}

static GString *write_text(Bytes text, const Record *format, Fault *fault)
{
    const Charset charset = charset_named(format->values[SAVE_ENCODING]);
    g_autoptr(GString) out = g_string_new(
        charset == CHARSET_UTF8 && record_is(format, SAVE_BYTE_ORDER_MARK, "yes") ? BYTE_ORDER_MARK
                                                                                  : "");
    guint32 number = 1;
    for (TextLine line; line_take(&text, &line);
         number += line.ending.length > 0 && line.ending.data[line.ending.length - 1] == '\n') {
        g_autofree char *complaint =
            utf8_is_valid(line.content) ? NULL : g_strdup("not UTF-8; save the text as UTF-8");
        if (complaint || !charset_encode(charset, line.content, out, &complaint)) {
            fault_set(fault, TEXT_NAME, NULL, "%s", complaint);
            fault->line = number;
            return NULL;
        }
        g_string_append_len(out, line.ending.data, (gssize)line.ending.length);
    }
    if (!record_is(format, SAVE_LINE_ENDING, MIXED))
        return with_endings(bytes_of_string(out),
                            line_ending_bytes(format->values[SAVE_LINE_ENDING]));
    swap_endings(out);
    return g_steal_pointer(&out);
}

static Document *encode_verified(const Format *self, Document *meant, FormatExtent extent,
                                 Fault *fault)
{
    const Record *format = document_format(meant);
    const Record *raw = document_record(meant, TEXT_NAME);
    g_autoptr(GString) text = tidy(raw ? bytes_of_gbytes(record_raw(raw)) : (Bytes){"", 0}, format);
    g_autoptr(GString) stored = write_text(bytes_of_string(text), format, fault);
    g_autoptr(GBytes) bytes = stored ? g_bytes_new(stored->str, stored->len) : NULL;
    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) read = bytes ? load(self, bytes, NULL, NULL, &damage) : NULL;
    if (read && bytes_equal(bytes_of_gbytes(record_raw(document_record(read, TEXT_NAME))),
                            bytes_of_string(text)))
        return g_steal_pointer(&read);
    if (bytes)
        fault_set(fault, TEXT_NAME, NULL, "the file would not read back: %s",
                  damage ? damage->message
                         : "its encoding or its line endings would be taken for others");
    return NULL;
}

static void explain(const Format *self, Explanation *explanation)
{
    const Bytes bytes = bytes_of_gbytes(explanation->bytes);
    Problem *damage = NULL;
    g_autoptr(Document) document = load(self, explanation->bytes, NULL, NULL, &damage);
    if (document)
        explanation_add(explanation, (ExplanationSpan){0, bytes}, TEXT_NAME,
                        document_format(document)->values[SAVE_ENCODING]);
    else
        g_ptr_array_add(explanation->failures, damage);
}

static void answer(const Format *self, const char *const *questions, Explanation *explanation)
{
    g_ptr_array_add(explanation->failures,
                    problem_new(0, "a configuration file has no fields to ask for"));
}

static const FormatOps OPS = {
    .suits_name = builtin_suits_name,
    .sniff = sniff,
    .probe = builtin_probe,
    .load = load,
    .encode_verified = encode_verified,
    .explain = explain,
    .read = read_file,
    .answer = answer,

};

Format *cnfg_format_new(Guesses *guesses)
{
    static const Format MODEL = {
        .ops = &OPS,
        .name = CNFG_NAME,
        .title = "a Knockoffaly configuration",
        .finder_type = FINDER_TYPE,
        .finder_creator = KNKF_FINDER_CREATOR,
    };
    const TableGroup groups[] = {{.kind = spelling_kind(), .shape = SHAPE_SINGLE}, {0}};
    Format *format = builtin_format_new(&MODEL, groups, guesses);
    slot_add(format->root, &(Slot){.name = TEXT_NAME,
                                   .noun = TEXT_NAME,
                                   .meaning = "all of it, in UTF-8",
                                   .type = SLOT_RAW,
                                   .expanded = TRUE});
    return format;
}
