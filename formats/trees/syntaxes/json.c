/* JSON. Besides those of spacing.h, a value may have the notes `trail` for the blanks behind it,
 * `colon` for what stands between its name and itself, and `name` and `spelling` for those two with
 * escapes that JavaScript would not write. */
#include "formats/base/json.h"
#include "formats/base/armour.h"
#include "formats/base/charset.h"
#include "formats/trees/syntaxes/syntaxes.h"
#include "formats/trees/values/spacing.h"

typedef enum {
    AS_OBJECT,
    AS_ARRAY,
    AS_STRING,
    AS_NUMBER,
    AS_FLAG,
    AS_NULL,
    N_JSON_TYPES,
} JsonType;

static const DataType TYPES[] = {
    {"object", TYPE_OBJECT, .code = AS_OBJECT},
    {"array", TYPE_LIST, .mixed = TRUE, .code = AS_ARRAY},
    {"string", TYPE_PLAIN, {.type = FIELD_TEXT}, .code = AS_STRING},
    {"number", TYPE_PLAIN, {.type = FIELD_NUMBER}, .code = AS_NUMBER},
    {"bool", TYPE_PLAIN, {.type = FIELD_FLAG}, .code = AS_FLAG},
    {"null", TYPE_PLAIN, {.type = FIELD_ANY}, .code = AS_NULL},
    {0},
};

/* As a record has them, and as a file has. */
static const char *const ODD_NUMBERS[][2] = {
    {"nan", "NaN"}, {"inf", "Infinity"}, {"-inf", "-Infinity"}};

typedef struct {
    DataTree *tree;
    Bytes text;
    gsize at;
    JsonToken token;
    const DataType *types[N_JSON_TYPES];
    Spacing spacing;
    GString *colon;
    gboolean knows_colon;
    GString *decoded;
    GString *encoded;
} JsonParser;

static void advance(JsonParser *parser)
{
    parser->token = json_next(parser->text, &parser->at);
}

static gboolean unexpected(const JsonParser *parser, const char *wanted)
{
    const JsonToken *token = &parser->token;
    if (token->type == JSON_BAD)
        return data_fail(parser->tree, token->offset, "not JSON: %s", token->mistake);
    return data_fail(parser->tree, token->offset, "%s: expected %s",
                     token->type == JSON_END ? "the JSON ends too soon" : "not JSON", wanted);
}

/* A control character, or half of a surrogate pair, would be written with an escape. */
static gboolean is_spelt_as_it_stands(Bytes text)
{
    for (gsize i = 0; i < text.length; i++)
        if ((guchar)text.data[i] < ' ' || (guchar)text.data[i] == 0xed)
            return FALSE;
    return TRUE;
}

/* What the string at hand says. */
static Bytes read_string(JsonParser *parser, DataValue *value, const char *note)
{
    const Bytes token = parser->token.text;
    if (!parser->token.has_escapes && is_spelt_as_it_stands(token))
        return (Bytes){token.data + 1, token.length - 2};
    json_read_string(&parser->token, g_string_truncate(parser->decoded, 0));
    json_write_string(bytes_of_string(parser->decoded), g_string_truncate(parser->encoded, 0));
    if (!bytes_equal(bytes_of_string(parser->encoded), token))
        data_add_note(parser->tree, value, note, token);
    return data_copy(parser->tree, bytes_of_string(parser->decoded));
}

static gboolean read_name(JsonParser *parser, DataValue *item)
{
    if (parser->token.type != JSON_STRING)
        return unexpected(parser, "a name in double quotes");
    item->name = read_string(parser, item, "name");
    const gsize start = parser->at;
    advance(parser);
    if (!json_is_sign(&parser->token, ':'))
        return unexpected(parser, "a colon");
    advance(parser);
    const Bytes colon = {parser->text.data + start,
                         (gsize)(parser->token.text.data - parser->text.data) - start};
    if (!parser->knows_colon && colon.length > 1 && colon.length <= strlen(" : ")) {
        append_bytes(g_string_truncate(parser->colon, 0), colon);
        data_set_hint(parser->tree, "colon", percent_encode(colon));
    }
    parser->knows_colon = TRUE;
    data_note_unless(parser->tree, item, "colon", colon, bytes_of_string(parser->colon));
    return TRUE;
}

static gboolean read_value(JsonParser *parser, const SpacingLevel *outer, DataValue *value);

static gboolean read_items(JsonParser *parser, const SpacingLevel *outer, DataValue *value)
{
    const gboolean named = value->type->code == AS_OBJECT;
    const char closer = named ? '}' : ']';
    SpacingLevel level = spacing_enter(outer, NULL);
    DataMark mark;
    if (!data_open(parser->tree, value->offset, &mark))
        return FALSE;
    advance(parser);
    for (gboolean more = !json_is_sign(&parser->token, closer); more;) {
        DataValue item = {0};
        spacing_read_lead(&parser->spacing, parser->tree, &level, parser->token.space, &item);
        if ((named && !read_name(parser, &item)) || !read_value(parser, &level, &item))
            return FALSE;
        more = json_is_sign(&parser->token, ',');
        if (!more && !json_is_sign(&parser->token, closer))
            return unexpected(parser, named ? "a comma or }" : "a comma or ]");
        if (more && parser->token.space.length > 0)
            data_add_note(parser->tree, &item, "trail", parser->token.space);
        if (!data_add(parser->tree, &item))
            return FALSE;
        if (more)
            advance(parser);
    }
    spacing_read_tail(&parser->spacing, parser->tree, &level, parser->token.space, value);
    data_close(parser->tree, mark, value);
    return TRUE;
}

static gboolean read_value(JsonParser *parser, const SpacingLevel *outer, DataValue *value)
{
    const JsonToken *token = &parser->token;
    value->offset = (guint32)token->offset;
    if (json_is_sign(token, '{') || json_is_sign(token, '[')) {
        value->type = parser->types[json_is_sign(token, '{') ? AS_OBJECT : AS_ARRAY];
        if (!read_items(parser, outer, value))
            return FALSE;
    } else if (token->type >= JSON_STRING) {
        value->type = parser->types[AS_STRING + (token->type - JSON_STRING)];
        data_set(value,
                 token->type == JSON_STRING ? read_string(parser, value, "spelling") : token->text);
    } else {
        return unexpected(parser, "a value");
    }
    if (value->type->code == AS_NUMBER && !g_ascii_isdigit(value->data[value->count - 1]))
        for (gsize i = 0; i < G_N_ELEMENTS(ODD_NUMBERS); i++)
            if (bytes_are_word(token->text, ODD_NUMBERS[i][1]))
                data_set(value, bytes_of_word(ODD_NUMBERS[i][0]));
    advance(parser);
    return TRUE;
}

static gboolean read_file(JsonParser *parser)
{
    DataTree *tree = parser->tree;
    Bytes rest = parser->text;
    parser->at = bytes_skip_mark(&rest) ? strlen(BYTE_ORDER_MARK) : 0;
    advance(parser);
    const Bytes lead = {parser->text.data, (gsize)(parser->token.text.data - parser->text.data)};
    if (lead.length > 0)
        data_add_note(tree, &tree->root, "lead", lead);
    if (!read_value(parser, NULL, &tree->root))
        return FALSE;
    /* Programs in C may write the NUL that ends their text. */
    const char *const end = parser->text.data + parser->text.length;
    if (!bytes_are_zero(parser->token.text.data, (gsize)(end - parser->token.text.data)))
        return data_fail(tree, parser->token.offset,
                         "not JSON: there is more behind the last value");
    if (parser->token.space.data < end)
        data_add_note(tree, &tree->root, "trail",
                      (Bytes){parser->token.space.data, (gsize)(end - parser->token.space.data)});
    return TRUE;
}

static gboolean parse(DataTree *tree, Bytes bytes)
{
    g_autoptr(GString) colon = data_hint_bytes(tree, "colon", ":");
    g_autoptr(GString) decoded = g_string_new(NULL);
    g_autoptr(GString) encoded = g_string_new(NULL);
    JsonParser parser = {.tree = tree,
                         .text = bytes,
                         .spacing = spacing_begin(tree),
                         .colon = colon,
                         .knows_colon = tree->guided,
                         .decoded = decoded,
                         .encoded = encoded};
    for (gsize i = 0; i < N_JSON_TYPES; i++)
        parser.types[i] = data_type(tree, TYPES[i].name);
    const gboolean read = read_file(&parser);
    spacing_clear(&parser.spacing);
    return read;
}

typedef struct {
    Spacing spacing;
    GString *colon;
    GString *out;
} JsonPrinter;

static void print_string(const DataValue *value, const char *note, Bytes text, GString *out)
{
    Bytes spelled;
    if (value->notes && data_find_note(value, note, &spelled)) {
        gsize at = 0;
        const JsonToken token = json_next(spelled, &at);
        g_autoptr(GString) said = g_string_new(NULL);
        if (token.type == JSON_STRING)
            json_read_string(&token, said);
        if (token.type == JSON_STRING && bytes_equal(bytes_of_string(said), text)) {
            append_bytes(out, token.text);
            return;
        }
    }
    json_write_string(text, out);
}

static void print_word(const DataValue *value, GString *out)
{
    Bytes word = value->type->code == AS_NULL ? bytes_of_word("null") : data_of(value);
    for (gsize i = 0; !g_ascii_isdigit(word.data[word.length - 1]) && i < G_N_ELEMENTS(ODD_NUMBERS);
         i++)
        if (bytes_are_word(word, ODD_NUMBERS[i][0]))
            word = bytes_of_word(ODD_NUMBERS[i][1]);
    append_bytes(out, word);
}

static void print_value(JsonPrinter *printer, const SpacingLevel *outer, const DataValue *value)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    GString *out = printer->out;
    if (value->type->code == AS_STRING)
        print_string(value, "spelling", data_of(value), out);
    else if (value->type->sort == TYPE_PLAIN)
        print_word(value, out);
    if (value->type->sort == TYPE_PLAIN)
        return;
    const gboolean named = value->type->code == AS_OBJECT;
    SpacingLevel level = spacing_enter(outer, value);
    g_string_append_c(out, named ? '{' : '[');
    for (guint32 i = 0; i < value->count; i++) {
        const DataValue *item = &value->items[i];
        spacing_print_lead(&printer->spacing, &level, item, out);
        if (named) {
            print_string(item, "name", item->name, out);
            data_print_note(item, "colon", bytes_of_string(printer->colon), out);
        }
        print_value(printer, &level, item);
        if (i + 1 < value->count) {
            data_print_note(item, "trail", (Bytes){0}, out);
            g_string_append_c(out, ',');
        }
    }
    spacing_print_tail(&printer->spacing, &level, value, out);
    g_string_append_c(out, named ? '}' : ']');
}

static gboolean print(const DataTree *tree, GString *out, DataFault *fault)
{
    g_autoptr(GString) colon = data_hint_bytes(tree, "colon", ":");
    JsonPrinter printer = {spacing_begin(tree), colon, out};
    data_print_note(&tree->root, "lead", (Bytes){0}, out);
    print_value(&printer, NULL, &tree->root);
    data_print_note(&tree->root, "trail", (Bytes){0}, out);
    spacing_clear(&printer.spacing);
    return TRUE;
}

static gboolean sniff(Bytes head)
{
    bytes_skip_mark(&head);
    gsize at = 0;
    const JsonToken first = json_next(head, &at);
    return json_is_sign(&first, '{') || json_is_sign(&first, '[');
}

static const char *const NOTES[] = {SPACING_NOTES, "trail", "colon", "name", "spelling", NULL};
static const Field SPELLING[] = {
    SPACING_FIELDS,
    {"colon", FIELD_TEXT, FIELD_OPTIONAL | FIELD_HINT,
     "between a name and its value, with %XX escapes"},
};

const Syntax JSON_SYNTAX = {
    .name = "json",
    .types = TYPES,
    .type_names = "string, number, bool, null, array, array[TYPE] and object",
    .object_type = "object",
    .literals = {"number", "number", "bool", "string", "null"},
    .notes = NOTES,
    .fields = SPELLING,
    .n_fields = G_N_ELEMENTS(SPELLING),
    .is_text = TRUE,
    .sniff = sniff,
    .parse = parse,
    .print = print,
};
