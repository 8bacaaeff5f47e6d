#include "formats/trees/syntaxes/gvas_plain.h"

#include "formats/trees/syntaxes/gvas_strings.h"
#include "formats/trees/syntaxes/gvas_types.h"

enum {
    MOST_DIGITS = 10,
    CULTURE_INVARIANT = 2, /* among a text's flags */
};

/* How a text came about. The others format their arguments, and stay as bytes. */
typedef enum {
    HISTORY_TRANSLATED = 0,
    HISTORY_TABLE = 11,
    HISTORY_NONE = 255,
} TextHistory;

/* The strings are as they are spelled, and empty if the text lacks them. */
typedef struct {
    guint32 flags;
    guint32 history;
    Bytes place; /* its namespace or its table */
    Bytes key;
    Bytes string;
} TextParts;

/* The engine spells an empty namespace with a closing zero, unlike other empty strings. So a text
 * with no such note has this spelling, and one with an empty note has the other. */
static const Bytes NO_NAMESPACE = {"\1\0\0\0\0", 5};

static gboolean read_decimal(Bytes digits, guint32 *number)
{
    guint64 wide = 0;
    if (digits.length == 0 || digits.length > MOST_DIGITS ||
        (digits.length > 1 && *digits.data == '0'))
        return FALSE;
    for (gsize i = 0; i < digits.length; i++) {
        if (!g_ascii_isdigit(digits.data[i]))
            return FALSE;
        wide = wide * 10 + (guint)g_ascii_digit_value(digits.data[i]);
    }
    *number = (guint32)wide;
    return wide <= G_MAXUINT32;
}

guint32 gvas_number_note(const DataValue *value, const char *name, guint32 usual)
{
    guint32 number = 0;
    return read_decimal(data_note(value, name), &number) ? number : usual;
}

void gvas_bool_read(DataTree *tree, guint8 byte, DataValue *value)
{
    data_set(value, bytes_of_word(byte ? "true" : "false"));
    if (byte > 1)
        data_add_number_note(tree, value, GVAS_NOTE_SPELLING, byte);
}

guint8 gvas_bool_byte(const DataValue *value)
{
    if (!bytes_are_word(data_of(value), "true"))
        return 0;
    const guint8 byte = (guint8)gvas_number_note(value, GVAS_NOTE_SPELLING, 1);
    return MAX(byte, 1);
}

static guint parts_of(const GvasLayout *layout, const DataType *type)
{
    return gvas_form(type) == GVAS_PATH ? layout->path_parts : 1;
}

static gboolean take_text(const GvasLayout *layout, Bytes *rest, TextParts *text)
{
    *text = (TextParts){0};
    if (!gvas_take_number(rest, 4, &text->flags) || !gvas_take_number(rest, 1, &text->history))
        return FALSE;
    guint32 has_string = 0;
    switch (text->history) {
    case HISTORY_TRANSLATED:
        return gvas_take_string(rest, 1, &text->place) && gvas_take_string(rest, 1, &text->key) &&
               gvas_take_string(rest, 1, &text->string);
    case HISTORY_TABLE:
        return gvas_take_string(rest, 1, &text->place) && gvas_take_string(rest, 1, &text->string);
    case HISTORY_NONE:
        if (layout->invariant_texts && (!gvas_take_number(rest, 4, &has_string) || has_string > 1))
            return FALSE;
        return !has_string || gvas_take_string(rest, 1, &text->string);
    default:
        return FALSE;
    }
}

gboolean gvas_plain_skip(const GvasLayout *layout, const DataType *type, Bytes *rest)
{
    Bytes taken;
    TextParts text;
    switch (gvas_form(type)) {
    case GVAS_NUMBERS:
        return gvas_take(rest, gvas_size(type), &taken);
    case GVAS_BOOL:
        return gvas_take(rest, 1, &taken);
    case GVAS_TEXT:
        return take_text(layout, rest, &text);
    default:
        return gvas_take_string(rest, parts_of(layout, type), &taken);
    }
}

/* FALSE if its spelling is unusual. */
static gboolean add_string_note(DataTree *tree, DataValue *value, const char *name, Bytes spelling)
{
    gboolean usual = FALSE;
    data_add_note(tree, value, name, gvas_text_in(tree, spelling, 1, &usual));
    return usual;
}

static guint32 usual_flags(const TextParts *text)
{
    return text->history == HISTORY_NONE && text->string.length > 0 ? CULTURE_INVARIANT : 0;
}

static gboolean read_text(DataTree *tree, const TextParts *text, DataValue *value)
{
    gboolean usual = TRUE;
    data_set(value, bytes_of_word(""));
    if (text->string.length > 0)
        data_set(value, gvas_text_in(tree, text->string, 1, &usual));
    /* With no history, an empty text usually has no string at all. */
    if (!usual || (text->history == HISTORY_NONE && text->string.length > 0 && value->count == 0))
        data_add_note(tree, value, GVAS_NOTE_SPELLING, text->string);
    if (text->flags != usual_flags(text))
        data_add_number_note(tree, value, GVAS_NOTE_TEXT_FLAGS, text->flags);
    if (text->history == HISTORY_NONE)
        return TRUE;
    if (text->history == HISTORY_TABLE)
        return add_string_note(tree, value, GVAS_NOTE_TABLE, text->place);
    if (!bytes_equal(text->place, NO_NAMESPACE) &&
        !add_string_note(tree, value, GVAS_NOTE_NAMESPACE, text->place))
        return FALSE;
    return add_string_note(tree, value, GVAS_NOTE_TEXT_KEY, text->key);
}

gboolean gvas_plain_read(DataTree *tree, const GvasLayout *layout, Bytes *rest, DataValue *value)
{
    const GvasForm form = gvas_form(value->type);
    const Bytes before = *rest;
    TextParts text;
    if (form == GVAS_TEXT)
        return take_text(layout, rest, &text) && read_text(tree, &text, value);
    if (!gvas_plain_skip(layout, value->type, rest))
        return FALSE;
    const Bytes bytes = gvas_taken(before, *rest);
    gboolean usual = TRUE;
    if (form == GVAS_NUMBERS)
        data_set(value, bytes);
    else if (form == GVAS_BOOL)
        gvas_bool_read(tree, (guint8)*bytes.data, value);
    else
        data_set(value, gvas_text_in(tree, bytes, parts_of(layout, value->type), &usual));
    if (!usual)
        data_add_note(tree, value, GVAS_NOTE_SPELLING, bytes);
    return TRUE;
}

static gboolean print_string(const DataValue *value, guint parts, GString *out)
{
    return gvas_respell(data_note(value, GVAS_NOTE_SPELLING), parts, data_of(value), out);
}

static void print_text_start(const DataValue *value, guint32 flags, TextHistory history,
                             GString *out)
{
    bytes_append(out, 4, ENDIAN_LITTLE, gvas_number_note(value, GVAS_NOTE_TEXT_FLAGS, flags));
    bytes_append(out, 1, ENDIAN_LITTLE, history);
}

static gboolean print_untranslated_text(const GvasLayout *layout, const DataValue *value,
                                        GString *out)
{
    const gboolean has_string =
        value->count > 0 || gvas_spells(data_note(value, GVAS_NOTE_SPELLING), 1, data_of(value));
    if (has_string && !layout->invariant_texts) {
        /* Such an engine gives it an empty namespace and an empty key. */
        print_text_start(value, CULTURE_INVARIANT, HISTORY_TRANSLATED, out);
        bytes_append_zeros(out, 8);
        return print_string(value, 1, out);
    }
    print_text_start(value, has_string ? CULTURE_INVARIANT : 0, HISTORY_NONE, out);
    if (layout->invariant_texts)
        bytes_append(out, 4, ENDIAN_LITTLE, (guint32)has_string);
    return !has_string || print_string(value, 1, out);
}

static gboolean print_text(const GvasLayout *layout, const DataValue *value, GString *out)
{
    Bytes place;
    Bytes key;
    if (data_find_note(value, GVAS_NOTE_TABLE, &place)) {
        print_text_start(value, 0, HISTORY_TABLE, out);
        return gvas_encode(place, 1, out) && print_string(value, 1, out);
    }
    if (!data_find_note(value, GVAS_NOTE_TEXT_KEY, &key))
        return print_untranslated_text(layout, value, out);
    print_text_start(value, 0, HISTORY_TRANSLATED, out);
    if (!data_find_note(value, GVAS_NOTE_NAMESPACE, &place))
        append_bytes(out, NO_NAMESPACE);
    else if (!gvas_encode(place, 1, out))
        return FALSE;
    return gvas_encode(key, 1, out) && print_string(value, 1, out);
}

gboolean gvas_plain_print(const GvasLayout *layout, const DataValue *value, GString *out,
                          DataFault *fault)
{
    const GvasForm form = gvas_form(value->type);
    gboolean printed = TRUE;
    if (form == GVAS_NUMBERS)
        append_bytes(out, data_of(value));
    else if (form == GVAS_BOOL)
        bytes_append(out, 1, ENDIAN_LITTLE, gvas_bool_byte(value));
    else if (form == GVAS_TEXT)
        printed = print_text(layout, value, out);
    else
        printed = print_string(value, parts_of(layout, value->type), out);
    return printed ||
           data_fault(fault, value, "Unreal's strings hold only text; this is not UTF-8");
}

/* Takes [N] off the end of a name, if it has that. */
static gboolean cut_index(Bytes *name, guint32 *index)
{
    if (name->length == 0 || name->data[name->length - 1] != ']')
        return FALSE;
    const char *bracket = memrchr(name->data, '[', name->length);
    if (!bracket)
        return FALSE;
    const gsize length = (gsize)(bracket - name->data);
    guint32 number = 0;
    if (!read_decimal((Bytes){bracket + 1, name->length - length - 2}, &number))
        return FALSE;
    name->length = length;
    *index = number;
    return TRUE;
}

/* The engine's names ignore case. */
static gboolean is_none(Bytes name)
{
    return name.length == strlen(GVAS_NONE) &&
           g_ascii_strncasecmp(name.data, GVAS_NONE, name.length) == 0;
}

gboolean gvas_name_read(DataTree *tree, const GvasTag *tag, DataValue *value)
{
    gboolean usual = FALSE;
    value->name = gvas_text_in(tree, tag->name, 1, &usual);
    if (is_none(value->name))
        return FALSE;
    if (!usual)
        data_add_note(tree, value, GVAS_NOTE_NAME, tag->name);
    /* A name that ends in [N] by itself gets [0] as well. */
    Bytes stem = value->name;
    guint32 seeming = 0;
    if (tag->index == 0 && !cut_index(&stem, &seeming))
        return TRUE;
    g_autoptr(GString) name = g_string_new_len(value->name.data, (gssize)value->name.length);
    g_string_append_printf(name, "[%u]", tag->index);
    value->name = data_copy(tree, bytes_of_string(name));
    return TRUE;
}

gboolean gvas_name_print(const DataValue *value, GString *spelling, guint32 *index,
                         DataFault *fault)
{
    Bytes name = value->name;
    *index = 0;
    cut_index(&name, index);
    if (is_none(name))
        return data_fault(fault, value, "this name ends a list of properties; choose another");
    if (!gvas_respell(data_note(value, GVAS_NOTE_NAME), 1, name, spelling))
        return data_fault(fault, value, "Unreal's names hold only text; this one is not UTF-8");
    return TRUE;
}
