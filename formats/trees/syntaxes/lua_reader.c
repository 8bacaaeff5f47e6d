#include "formats/trees/syntaxes/lua_reader.h"

#include "formats/base/charset.h"
#include "formats/trees/syntaxes/lua_style.h"

#define ONLY_DATA "savefs reads only tables of plain values, and runs nothing"

typedef struct {
    DataTree *tree;
    Bytes file;
    Bytes rest;
    LuaToken token;
    const DataType *types[N_LUA_TYPES];
    LuaStyle *style;
    GString *said;
    GString *usual;
} LuaReader;

/* A table while its items are read. */
typedef struct {
    DataValue *value;
    SpacingLevel level;
    guint32 unkeyed; /* items so far */
    gboolean knows_indices;
    gboolean omits_indices;
    gboolean is_list; /* so far */
    gboolean has_last_separator;
} LuaTable;

static void advance(LuaReader *reader)
{
    reader->token = lua_next(&reader->rest);
}

static gboolean skip(LuaReader *reader, const char *text)
{
    if (!lua_is(&reader->token, text))
        return FALSE;
    advance(reader);
    return TRUE;
}

static guint32 offset_of_token(const LuaReader *reader)
{
    return (guint32)(reader->token.text.data - reader->file.data);
}

/* From `start` up to the token at hand. */
static Bytes since(const LuaReader *reader, const char *start)
{
    return (Bytes){start, (gsize)(reader->token.text.data - start)};
}

static gboolean unexpected(const LuaReader *reader, const char *wanted)
{
    const LuaToken *token = &reader->token;
    const guint32 offset = offset_of_token(reader);
    if (token->type == LUA_BAD)
        return data_fail(reader->tree, offset, "not Lua: %s", token->mistake);
    if (token->type == LUA_END)
        return data_fail(reader->tree, offset, "the Lua ends too soon: expected %s", wanted);
    return data_fail(reader->tree, offset, "expected %s; " ONLY_DATA, wanted);
}

/* `said` is what the string says. */
static void learn_from_string(const LuaReader *reader, Bytes token, Bytes said)
{
    LuaStyle *style = reader->style;
    if (*token.data != '"' && *token.data != '\'')
        return;
    lua_learn_choice(style, reader->tree, LUA_SINGLE_QUOTES, *token.data == '\'');
    if (style->known[LUA_LETTER_ESCAPES] || !memchr(token.data, '\\', token.length))
        return;
    g_autoptr(GString) decimal = g_string_new(NULL);
    g_autoptr(GString) letters = g_string_new(NULL);
    lua_write_string(said, *token.data, FALSE, decimal);
    lua_write_string(said, *token.data, TRUE, letters);
    if (!g_string_equal(decimal, letters))
        lua_learn_choice(style, reader->tree, LUA_LETTER_ESCAPES,
                         !bytes_equal(token, bytes_of_string(decimal)));
}

static gboolean is_next(const LuaReader *reader, const char *sign)
{
    Bytes rest = reader->rest;
    const LuaToken next = lua_next(&rest);
    return lua_is(&next, sign);
}

static const DataType *type_of_token(const LuaReader *reader)
{
    const LuaToken *token = &reader->token;
    if (token->type == LUA_STRING)
        return reader->types[LUA_AS_STRING];
    if (token->type == LUA_NUMBER || lua_is(token, "inf") || lua_is(token, "nan"))
        return reader->types[LUA_AS_NUMBER];
    if (lua_is(token, "true") || lua_is(token, "false"))
        return reader->types[LUA_AS_FLAG];
    return lua_is(token, "nil") ? reader->types[LUA_AS_NIL] : NULL;
}

/* What was said, as bytes of the file if `spelled` has it between that many other bytes. */
static Bytes keep_said(const LuaReader *reader, Bytes spelled, gsize margin)
{
    const Bytes said = bytes_of_string(reader->said);
    if (spelled.length == said.length + 2 * margin &&
        bytes_equal((Bytes){spelled.data + margin, said.length}, said))
        return (Bytes){spelled.data + margin, said.length};
    return data_copy(reader->tree, said);
}

static gboolean read_plain(LuaReader *reader, DataValue *value)
{
    const LuaToken *token = &reader->token;
    value->type = type_of_token(reader);
    if (!value->type)
        return unexpected(reader, "a value");
    lua_read_token(token, g_string_truncate(reader->said, 0));
    data_set(value, keep_said(reader, token->text, token->type == LUA_STRING));
    Bytes usual = data_of(value);
    if (token->type == LUA_STRING) {
        learn_from_string(reader, token->text, usual);
        lua_spell_string(reader->style, usual, g_string_truncate(reader->usual, 0));
        usual = bytes_of_string(reader->usual);
    }
    data_note_unless(reader->tree, value, "spelling", token->text, usual);
    advance(reader);
    return TRUE;
}

static void learn_from_key(const LuaReader *reader, Bytes spelled, Bytes name)
{
    const gboolean bare = *spelled.data != '[';
    if (lua_is_name(name))
        lua_learn_choice(reader->style, reader->tree, LUA_BARE_KEYS, bare);
    if (!bare) {
        Bytes inside = {spelled.data + 1, spelled.length - 1};
        learn_from_string(reader, lua_next(&inside).text, name);
    }
}

/* With its equals sign. Gives the key as it is spelled. */
static gboolean read_key(LuaReader *reader, DataValue *item, Bytes *spelled)
{
    const char *start = reader->token.text.data;
    if (!lua_read_key(&reader->token, &reader->rest, g_string_truncate(reader->said, 0)))
        return unexpected(reader, "a key that is a name, or a string or a number in brackets");
    const char *end = reader->rest.data;
    *spelled = (Bytes){start, (gsize)(end - start)};
    item->name = keep_said(reader, *spelled, *start == '[' ? strlen("[\"") : 0);
    advance(reader);
    if (!skip(reader, "="))
        return unexpected(reader, "=");
    LuaHabit *equals = &reader->style->equals;
    lua_learn_bytes(equals, reader->tree, since(reader, end));
    data_note_unless(reader->tree, item, "equals", since(reader, end),
                     bytes_of_string(equals->bytes));
    return TRUE;
}

Bytes lua_index_name(DataTree *tree, guint32 index)
{
    g_autofree char *digits = g_strdup_printf("%u", index);
    return data_copy(tree, bytes_of_word(digits));
}

/* The first item that could do without its key sets the habit of its table. */
static void learn_indices(const LuaReader *reader, LuaTable *table, gboolean omitted)
{
    if (table->knows_indices)
        return;
    table->knows_indices = TRUE;
    table->omits_indices = omitted;
    lua_learn_choice(reader->style, reader->tree, LUA_OMITTED_INDICES, omitted);
    lua_note_choice(reader->tree, table->value, LUA_OMITTED_INDICES, omitted,
                    reader->style->chosen[LUA_OMITTED_INDICES]);
}

static gboolean read_name(LuaReader *reader, LuaTable *table, DataValue *item)
{
    const LuaToken *token = &reader->token;
    if (!lua_is(token, "[") && !(token->type == LUA_WORD && is_next(reader, "="))) {
        item->name = lua_index_name(reader->tree, ++table->unkeyed);
        learn_indices(reader, table, TRUE);
        if (!table->omits_indices)
            data_add_note(reader->tree, item, "key", (Bytes){"", 0});
        return TRUE;
    }
    Bytes spelled = token->text;
    if (!read_key(reader, item, &spelled))
        return FALSE;
    learn_from_key(reader, spelled, item->name);
    const gboolean needless = lua_name_is_index(item->name, table->unkeyed + 1);
    if (needless)
        learn_indices(reader, table, FALSE);
    g_string_truncate(reader->usual, 0);
    if (!needless || !table->omits_indices)
        lua_spell_key(reader->style, item->name, reader->usual);
    data_note_unless(reader->tree, item, "key", spelled, bytes_of_string(reader->usual));
    return TRUE;
}

static gboolean read_separator(LuaReader *reader, LuaTable *table, DataValue *item)
{
    LuaStyle *style = reader->style;
    const gboolean semicolon = lua_is(&reader->token, ";");
    table->has_last_separator = semicolon || lua_is(&reader->token, ",");
    if (!table->has_last_separator)
        return lua_is(&reader->token, "}") || unexpected(reader, "a comma or }");
    data_note_unless(reader->tree, item, "trail", reader->token.space, (Bytes){"", 0});
    lua_learn_choice(style, reader->tree, LUA_SEMICOLONS, semicolon);
    lua_note_choice(reader->tree, item, LUA_SEMICOLONS, semicolon, style->chosen[LUA_SEMICOLONS]);
    advance(reader);
    return TRUE;
}

/* Where most tables have a line for each item, one on a single line seldom ends with a comma. */
static void note_last_separator(const LuaReader *reader, const LuaTable *table)
{
    const gboolean omitted = !table->has_last_separator;
    if (!table->level.on_one_line)
        lua_learn_choice(reader->style, reader->tree, LUA_NO_LAST_SEPARATOR, omitted);
    lua_note_choice(reader->tree, table->value, LUA_NO_LAST_SEPARATOR, omitted,
                    table->level.on_one_line || reader->style->chosen[LUA_NO_LAST_SEPARATOR]);
}

static gboolean read_value(LuaReader *reader, const SpacingLevel *outer, DataValue *value);

static gboolean read_table(LuaReader *reader, const SpacingLevel *outer, DataValue *value)
{
    Spacing *spacing = &reader->style->spacing;
    LuaTable table = {.value = value, .level = spacing_enter(outer, NULL), .is_list = TRUE};
    DataMark mark;
    if (!data_open(reader->tree, value->offset, &mark))
        return FALSE;
    advance(reader);
    while (!lua_is(&reader->token, "}")) {
        DataValue item = {0};
        spacing_read_lead(spacing, reader->tree, &table.level, reader->token.space, &item);
        if (!read_name(reader, &table, &item) || !read_value(reader, &table.level, &item) ||
            !read_separator(reader, &table, &item) || !data_add(reader->tree, &item))
            return FALSE;
        table.is_list = table.is_list && lua_name_is_index(item.name, table.level.count);
    }
    if (table.level.count > 0)
        note_last_separator(reader, &table);
    spacing_read_tail(spacing, reader->tree, &table.level, reader->token.space, value);
    data_close(reader->tree, mark, value);
    value->type = reader->types[table.is_list ? LUA_AS_LIST : LUA_AS_TABLE];
    for (guint32 i = 0; table.is_list && i < value->count; i++)
        value->items[i].name = (Bytes){0};
    advance(reader);
    return TRUE;
}

static gboolean read_value(LuaReader *reader, const SpacingLevel *outer, DataValue *value)
{
    value->offset = offset_of_token(reader);
    if (lua_is(&reader->token, "{"))
        return read_table(reader, outer, value);
    return read_plain(reader, value);
}

/* `start` is where the last value ended. Programs in C may write the NUL that ends their text. */
static gboolean read_end(LuaReader *reader, const char *start, const char *wanted)
{
    const char *end = reader->file.data + reader->file.length;
    if (reader->token.type == LUA_BAD ||
        !bytes_are_zero(reader->token.text.data, (gsize)(end - reader->token.text.data)))
        return unexpected(reader, wanted);
    data_note_unless(reader->tree, &reader->tree->root, "trail",
                     (Bytes){start, (gsize)(end - start)}, lua_closing(reader->style));
    return TRUE;
}

static gboolean read_assignments(LuaReader *reader)
{
    DataTree *tree = reader->tree;
    LuaHabit *between = &reader->style->between;
    const char *end = NULL;
    DataMark mark;
    if (!data_open(tree, 0, &mark))
        return FALSE;
    while (reader->token.type == LUA_WORD) {
        DataValue item = {0};
        Bytes spelled;
        if (end)
            data_note_unless(reader->tree, &item, "lead", since(reader, end),
                             bytes_of_string(between->bytes));
        if (!read_key(reader, &item, &spelled) || !read_value(reader, NULL, &item) ||
            !data_add(tree, &item))
            return FALSE;
        end = reader->token.space.data;
        skip(reader, ";");
        lua_learn_bytes(between, tree, since(reader, end));
    }
    data_close(tree, mark, &tree->root);
    tree->root.type = reader->types[LUA_AS_TABLE];
    return read_end(reader, end, "another assignment");
}

/* What stands around the table. */
typedef struct {
    LuaForm form;
    gboolean in_block;
    Bytes variable;
} LuaFrame;

/* Stops at the table, or at the first assignment. */
static gboolean read_opening(LuaReader *reader, LuaFrame *frame)
{
    bytes_skip_mark(&reader->rest);
    advance(reader);
    *frame = (LuaFrame){.form = LUA_TABLE, .in_block = skip(reader, "do")};
    if (skip(reader, "local")) {
        frame->form = LUA_LOCAL;
        frame->variable = reader->token.text;
        if (!lua_is_name(frame->variable))
            return FALSE;
        advance(reader);
        return skip(reader, "=") && lua_is(&reader->token, "{");
    }
    if (skip(reader, "return")) {
        frame->form = LUA_RETURN;
    } else if (frame->in_block) {
        return FALSE;
    } else if (reader->token.type == LUA_WORD) {
        frame->form = LUA_ASSIGNMENTS;
        return is_next(reader, "=");
    }
    return lua_is(&reader->token, "{");
}

static gboolean read_closing(LuaReader *reader, const LuaFrame *frame)
{
    const char *start = reader->token.space.data;
    skip(reader, ";");
    if (frame->form == LUA_LOCAL) {
        if (!skip(reader, "return") || !bytes_equal(reader->token.text, frame->variable))
            return unexpected(reader, "\"return\" and the name of the table");
        advance(reader);
        skip(reader, ";");
    }
    if (frame->in_block && !skip(reader, "end"))
        return unexpected(reader, "\"end\"");
    return read_end(reader, start, "the end of the file");
}

static gboolean read_file(LuaReader *reader)
{
    DataTree *tree = reader->tree;
    LuaFrame frame;
    if (!read_opening(reader, &frame))
        return unexpected(reader, "a table or an assignment");
    lua_learn_form(reader->style, tree, frame.form);
    if ((frame.form == LUA_ASSIGNMENTS) != (reader->style->form == LUA_ASSIGNMENTS))
        return data_fail(tree, 0, "it has not the form that \"" FORMAT_RECORD_NAME "\" says");
    data_note_unless(reader->tree, &tree->root, "lead", since(reader, reader->file.data),
                     lua_opening(reader->style));
    if (frame.form == LUA_ASSIGNMENTS)
        return read_assignments(reader);
    return read_value(reader, NULL, &tree->root) && read_closing(reader, &frame);
}

gboolean lua_parse(DataTree *tree, Bytes bytes)
{
    g_auto(LuaStyle) style = lua_style_begin(tree);
    g_autoptr(GString) said = g_string_new(NULL);
    g_autoptr(GString) usual = g_string_new(NULL);
    LuaReader reader = {
        .tree = tree, .file = bytes, .rest = bytes, .style = &style, .said = said, .usual = usual};
    for (gsize i = 0; i < N_LUA_TYPES; i++)
        reader.types[i] = data_type(tree, LUA_TYPES[i].name);
    return read_file(&reader);
}

gboolean lua_sniff(Bytes head)
{
    LuaFrame frame;
    return head.length > 0 && read_opening(&(LuaReader){.file = head, .rest = head}, &frame);
}
