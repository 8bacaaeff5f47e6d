/* Lua's tables. Besides those of spacing.h, and those that are named for a habit of lua_style.h, a
 * value may have the notes `trail` for the blanks behind it, and `key` and `spelling` for those two
 * if they are unusual. The `lead` and the `trail` of the root are all that stands around it. */
#include "formats/trees/syntaxes/lua_reader.h"
#include "formats/trees/syntaxes/lua_style.h"
#include "formats/trees/syntaxes/syntaxes.h"

enum {
    INDEX_SIZE = 12
};

typedef struct {
    LuaStyle *style;
    GString *out;
} LuaPrinter;

/* Whether a note is just one key with this name. */
static gboolean spells_key(Bytes spelled, Bytes name)
{
    g_autoptr(GString) said = g_string_new(NULL);
    LuaToken first = lua_next(&spelled);
    return lua_read_key(&first, &spelled, said) && spelled.length == 0 &&
           bytes_equal(bytes_of_string(said), name);
}

static gboolean spells_value(Bytes spelled, const DataValue *value)
{
    g_autoptr(GString) said = g_string_new(NULL);
    const LuaToken token = lua_next(&spelled);
    lua_read_token(&token, said);
    return token.type == (value->type->code == LUA_AS_STRING ? LUA_STRING : LUA_NUMBER) &&
           spelled.length == 0 && bytes_equal(bytes_of_string(said), data_of(value));
}

static void print_plain(const LuaPrinter *printer, const DataValue *value)
{
    Bytes spelled;
    if (value->type->code == LUA_AS_NIL)
        g_string_append(printer->out, "nil");
    else if (data_find_note(value, "spelling", &spelled) && spells_value(spelled, value))
        append_bytes(printer->out, spelled);
    else if (value->type->code == LUA_AS_STRING)
        lua_spell_string(printer->style, data_of(value), printer->out);
    else
        g_string_append_len(printer->out, value->data, value->count);
}

/* Prints nothing for an item that is the next of those without a key, and counts it instead. */
static void print_key(const LuaPrinter *printer, const DataValue *item, Bytes name,
                      gboolean omits_indices, guint32 *unkeyed)
{
    Bytes spelled;
    const gboolean noted = data_find_note(item, "key", &spelled);
    if (noted && spelled.length > 0 && spells_key(spelled, name)) {
        append_bytes(printer->out, spelled);
    } else if ((omits_indices || (noted && spelled.length == 0)) &&
               lua_name_is_index(name, *unkeyed + 1)) {
        ++*unkeyed;
        return;
    } else {
        lua_spell_key(printer->style, name, printer->out);
    }
    data_print_note(item, "equals", bytes_of_string(printer->style->equals.bytes), printer->out);
}

static void print_separator(const LuaPrinter *printer, const DataValue *item)
{
    const gboolean usual = printer->style->chosen[LUA_SEMICOLONS];
    data_print_note(item, "trail", (Bytes){0}, printer->out);
    g_string_append_c(printer->out, lua_choice_of(item, LUA_SEMICOLONS, usual) ? ';' : ',');
}

static void print_value(const LuaPrinter *printer, const SpacingLevel *outer,
                        const DataValue *value)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    LuaStyle *style = printer->style;
    if (value->type->sort == TYPE_PLAIN) {
        print_plain(printer, value);
        return;
    }
    SpacingLevel level = spacing_enter(outer, value);
    const gboolean omits_indices =
        lua_choice_of(value, LUA_OMITTED_INDICES, style->chosen[LUA_OMITTED_INDICES]);
    const gboolean omits_last = lua_choice_of(
        value, LUA_NO_LAST_SEPARATOR, level.on_one_line || style->chosen[LUA_NO_LAST_SEPARATOR]);
    guint32 unkeyed = 0;
    g_string_append_c(printer->out, '{');
    for (guint32 i = 0; i < value->count; i++) {
        const DataValue *item = &value->items[i];
        char index[INDEX_SIZE];
        Bytes name = item->name;
        if (value->type->sort == TYPE_LIST)
            name = (Bytes){index, (gsize)g_snprintf(index, sizeof index, "%u", i + 1)};
        spacing_print_lead(&style->spacing, &level, item, printer->out);
        print_key(printer, item, name, omits_indices, &unkeyed);
        print_value(printer, &level, item);
        if (i + 1 < value->count || !omits_last)
            print_separator(printer, item);
    }
    spacing_print_tail(&style->spacing, &level, value, printer->out);
    g_string_append_c(printer->out, '}');
}

static gboolean print_assignments(const LuaPrinter *printer, const DataValue *root,
                                  DataFault *fault)
{
    const LuaStyle *style = printer->style;
    if (root->type->sort != TYPE_OBJECT || root->count == 0)
        return data_fault(fault, root, "a file of assignments needs at least one key");
    for (guint32 i = 0; i < root->count; i++) {
        const DataValue *item = &root->items[i];
        if (!lua_is_name(item->name) && !lua_is(&(LuaToken){.text = item->name}, "goto"))
            return data_fault(fault, item,
                              "this is a variable, so its name must be of letters, digits and _, "
                              "start with no digit, and be no word of Lua's own");
        if (i > 0)
            data_print_note(item, "lead", bytes_of_string(style->between.bytes), printer->out);
        append_bytes(printer->out, item->name);
        data_print_note(item, "equals", bytes_of_string(style->equals.bytes), printer->out);
        print_value(printer, NULL, item);
    }
    return TRUE;
}

static gboolean print(const DataTree *tree, GString *out, DataFault *fault)
{
    g_auto(LuaStyle) style = lua_style_begin(tree);
    const LuaPrinter printer = {&style, out};
    const DataValue *root = &tree->root;
    if (root->type->sort == TYPE_PLAIN)
        return data_fault(fault, root, "the whole file must be a table or a list");
    data_print_note(root, "lead", lua_opening(&style), out);
    if (style.form != LUA_ASSIGNMENTS)
        print_value(&printer, NULL, root);
    else if (!print_assignments(&printer, root, fault))
        return FALSE;
    data_print_note(root, "trail", lua_closing(&style), out);
    return TRUE;
}

/* A list is the table whose keys are 1 to n. */
static gboolean recast(DataTree *tree, DataValue *value, const DataType *type)
{
    if (value->type->code != LUA_AS_LIST || type->code != LUA_AS_TABLE)
        return FALSE;
    value->type = type;
    for (guint32 i = 0; i < value->count; i++)
        value->items[i].name = lua_index_name(tree, i + 1);
    return TRUE;
}

static const char *const NOTES[] = {SPACING_NOTES, "trail",     "equals",         "key", "spelling",
                                    "indices",     "separator", "last_separator", NULL};

const Syntax LUA_SYNTAX = {
    .name = "lua",
    .types = LUA_TYPES,
    .type_names = "string, number, bool, nil, list, list[TYPE] and table",
    .object_type = "table",
    .literals = {"number", "number", "bool", "string", "nil"},
    .notes = NOTES,
    .fields = LUA_FIELDS,
    .n_fields = N_LUA_FIELDS,
    .is_text = TRUE,
    .sniff = lua_sniff,
    .parse = lua_parse,
    .print = print,
    .recast = recast,
};
