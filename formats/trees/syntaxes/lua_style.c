#include "formats/trees/syntaxes/lua_style.h"

#include "formats/base/armour.h"
#include "formats/base/number.h"

#define HABIT (FIELD_OPTIONAL | FIELD_HINT)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

enum {
    LONGEST_HABIT = 4, /* bytes around an equals sign, or between assignments */
    INDEX_SIZE = 12,
};

const DataType LUA_TYPES[] = {
    {"table", TYPE_OBJECT, .code = LUA_AS_TABLE},
    {"list", TYPE_LIST, .mixed = TRUE, .code = LUA_AS_LIST},
    {"string", TYPE_PLAIN, {.type = FIELD_TEXT}, .code = LUA_AS_STRING},
    {"number", TYPE_PLAIN, {.type = FIELD_NUMBER}, .code = LUA_AS_NUMBER},
    {"bool", TYPE_PLAIN, {.type = FIELD_FLAG}, .code = LUA_AS_FLAG},
    {"nil", TYPE_PLAIN, {.type = FIELD_ANY}, .code = LUA_AS_NIL},
    {0},
};

static const char *const FORMS[] = {"return", "table", "local", "assignments", NULL};

const Field LUA_FIELDS[N_LUA_FIELDS] = {
    {"quotes", FIELD_CHOICE, HABIT, "around strings", CHOICES("double", "single")},
    {"escapes", FIELD_CHOICE, HABIT, "for line endings and tabs", CHOICES("decimal", "letters")},
    {"keys", FIELD_CHOICE, HABIT, "that could do without brackets", CHOICES("bracketed", "bare")},
    {"indices", FIELD_CHOICE, HABIT, "of the elements of lists", CHOICES("written", "omitted")},
    {"separator", FIELD_CHOICE, HABIT, "between items", CHOICES("comma", "semicolon")},
    {"last_separator", FIELD_CHOICE, HABIT, "behind the last item", CHOICES("written", "omitted")},
    {"form", FIELD_CHOICE, FIELD_OPTIONAL, "of the file, around its values", .choices = FORMS},
    {"equals", FIELD_TEXT, HABIT, "between a key and its value, with %XX escapes"},
    {"between", FIELD_TEXT, HABIT, "behind each assignment, with %XX escapes"},
    SPACING_FIELDS,
};

static LuaHabit habit_begin(const DataTree *tree, const char *hint, const char *usual)
{
    return (LuaHabit){hint, data_hint_bytes(tree, hint, usual), tree->guided};
}

LuaStyle lua_style_begin(const DataTree *tree)
{
    LuaStyle style = {.spacing = spacing_begin(tree),
                      .equals = habit_begin(tree, "equals", "="),
                      .between = habit_begin(tree, "between", "\n")};
    for (gsize i = 0; i < N_LUA_CHOICES; i++) {
        const Field *field = &LUA_FIELDS[i];
        style.chosen[i] = g_strcmp0(data_hint(tree, field->key), field->choices[1]) == 0;
        style.known[i] = tree->guided;
    }
    for (gsize i = 0; FORMS[i]; i++)
        if (g_strcmp0(data_hint(tree, "form"), FORMS[i]) == 0)
            style.form = (LuaForm)i;
    return style;
}

void lua_style_clear(LuaStyle *style)
{
    spacing_clear(&style->spacing);
    g_string_free(style->equals.bytes, TRUE);
    g_string_free(style->between.bytes, TRUE);
}

void lua_learn_choice(LuaStyle *style, DataTree *tree, LuaChoice choice, gboolean chosen)
{
    if (style->known[choice])
        return;
    style->known[choice] = TRUE;
    style->chosen[choice] = chosen;
    if (chosen)
        data_set_hint(tree, LUA_FIELDS[choice].key, g_strdup(LUA_FIELDS[choice].choices[1]));
}

void lua_learn_bytes(LuaHabit *habit, DataTree *tree, Bytes bytes)
{
    if (habit->known)
        return;
    habit->known = TRUE;
    if (bytes.length == 0 || bytes.length > LONGEST_HABIT ||
        memchr(bytes.data, '-', bytes.length) || bytes_equal(bytes, bytes_of_string(habit->bytes)))
        return;
    append_bytes(g_string_truncate(habit->bytes, 0), bytes);
    data_set_hint(tree, habit->hint, percent_encode(bytes));
}

void lua_learn_form(LuaStyle *style, DataTree *tree, LuaForm form)
{
    if (tree->guided || form == LUA_RETURN)
        return;
    style->form = form;
    data_set_hint(tree, "form", g_strdup(FORMS[form]));
}

void lua_note_choice(DataTree *tree, DataValue *value, LuaChoice choice, gboolean chosen,
                     gboolean usual)
{
    const Field *field = &LUA_FIELDS[choice];
    if (chosen != usual)
        data_add_note(tree, value, field->key, bytes_of_word(field->choices[chosen]));
}

gboolean lua_choice_of(const DataValue *value, LuaChoice choice, gboolean usual)
{
    const Field *field = &LUA_FIELDS[choice];
    Bytes word;
    if (!data_find_note(value, field->key, &word))
        return usual;
    return bytes_are_word(word, field->choices[1]);
}

Bytes lua_opening(const LuaStyle *style)
{
    if (style->form == LUA_LOCAL)
        return bytes_of_word("do local _=");
    return bytes_of_word(style->form == LUA_RETURN ? "return " : "");
}

Bytes lua_closing(const LuaStyle *style)
{
    if (style->form == LUA_ASSIGNMENTS)
        return bytes_of_string(style->between.bytes);
    return bytes_of_word(style->form == LUA_LOCAL ? ";return _;end" : "");
}

void lua_spell_string(const LuaStyle *style, Bytes text, GString *out)
{
    lua_write_string(text, style->chosen[LUA_SINGLE_QUOTES] ? '\'' : '"',
                     style->chosen[LUA_LETTER_ESCAPES], out);
}

static gboolean is_number_or_flag(Bytes name)
{
    return (name.length > 0 && number_json_length(name.data, name.length) == name.length) ||
           bytes_are_word(name, "true") || bytes_are_word(name, "false");
}

static gboolean is_quoted(Bytes name)
{
    return name.length > 2 && *name.data == '\'' && name.data[name.length - 1] == '\'';
}

static Bytes without_quotes(Bytes name)
{
    return (Bytes){name.data + 1, name.length - 2};
}

static gboolean needs_quotes(Bytes string)
{
    while (is_quoted(string))
        string = without_quotes(string);
    return is_number_or_flag(string);
}

void lua_spell_key(const LuaStyle *style, Bytes name, GString *out)
{
    const gboolean bare = style->chosen[LUA_BARE_KEYS] && lua_is_name(name);
    if (!bare)
        g_string_append_c(out, '[');
    if (bare || is_number_or_flag(name))
        append_bytes(out, name);
    else
        lua_spell_string(style, needs_quotes(name) ? without_quotes(name) : name, out);
    if (!bare)
        g_string_append_c(out, ']');
}

gboolean lua_read_key(LuaToken *first, Bytes *rest, GString *name)
{
    /* That word is reserved only since Lua 5.2. */
    if (first->type == LUA_WORD) {
        lua_read_token(first, name);
        return lua_is_name(first->text) || lua_is(first, "goto");
    }
    if (!lua_is(first, "["))
        return FALSE;
    const LuaToken inside = lua_next(rest);
    lua_read_token(&inside, name);
    if (inside.type != LUA_STRING && !is_number_or_flag(bytes_of_string(name))) {
        *first = inside;
        return FALSE;
    }
    if (inside.type == LUA_STRING && needs_quotes(bytes_of_string(name)))
        g_string_append_c(g_string_prepend_c(name, '\''), '\'');
    const LuaToken last = lua_next(rest);
    if (!lua_is(&last, "]"))
        *first = last;
    return lua_is(&last, "]");
}

gboolean lua_name_is_index(Bytes name, guint32 index)
{
    char digits[INDEX_SIZE];
    if (name.length == 0 || !g_ascii_isdigit(*name.data))
        return FALSE;
    g_snprintf(digits, sizeof digits, "%u", index);
    return bytes_are_word(name, digits);
}
