/* One attribute of a type: in its `seq`, its `params` or its `instances`. */
#include "formats/ksy/load/loader.h"

#define STORED_KEYS                                                                                \
    "doc", "doc-ref", "type", "contents", "size", "size-eos", "if", "repeat", "repeat-expr",       \
        "repeat-until", "enum", "encoding", "terminator", "consume", "include", "eos-error",       \
        "pad-right", "process", "parent", "valid", "-savefs-bcd", "-savefs-zero",                  \
        "-savefs-charset", "-savefs-checksum", "-savefs-unpacked-size", "-savefs-scale",           \
        "-savefs-flags", "-savefs-copy", "-savefs-follows", "-savefs-adjust", "-savefs-refers",    \
        "-savefs-used", "-savefs-min", "-savefs-max", "-savefs-refuse", "-savefs-warn"

static const char *const SEQUENTIAL_KEYS[] = {"id", STORED_KEYS, NULL};
static const char *const POSITIONED_KEYS[] = {"pos",       "io", "value", "-savefs-movable",
                                              STORED_KEYS, NULL};
static const char *const PARAMETER_KEYS[] = {"id", "doc", "doc-ref", "type", "enum", NULL};
static const char *const COMPUTED_KEYS[] = {"value", "doc",           "doc-ref", "if",
                                            "enum",  "-savefs-found", NULL};

static void take_string(KsyLoader *loader, const Attr *attr, const Yaml *node, Datum *datum)
{
    const Yaml *given = yaml_get(node, "encoding");
    const char *name = given ? loader_text(loader, given, "encoding") : attr->owner->encoding;
    datum->type = DATUM_STRING;
    datum->encoding = name ? description_encoding(loader->description, name) : NULL;
    if (!name)
        loader_fail(loader, datum->line, "a string needs an \"encoding\", here or in \"meta\"");
    else if (!datum->encoding)
        loader_fail_unknown(loader, given ? given->line : datum->line, "encoding", name,
                            (const char *const[]){"ASCII", "UTF-8", "UTF-16LE", "UTF-16BE",
                                                  "ISO-8859-1", "windows-1252", "Shift_JIS", NULL});
}

static void take_type(KsyLoader *loader, const Attr *attr, const Yaml *type, const Yaml *node,
                      Datum *datum)
{
    const Expr *call = loader_call(loader, type, "type");
    if (!call)
        return;
    if (loader_number(attr->owner, call->name, datum)) {
        if (datum->order == ORDER_INHERITED && !attr->owner->has_order)
            loader_fail(loader, type->line,
                        "%s needs a byte order: put \"endian: le\" or \"be\" in \"meta\", or write "
                        "%sle",
                        call->name, call->name);
    } else if (g_str_equal(call->name, "str") || g_str_equal(call->name, "strz")) {
        take_string(loader, attr, node, datum);
        if (call->name[3] && datum->terminator < 0)
            datum->terminator = 0;
    } else {
        datum->type = DATUM_OBJECT;
        datum->type_name = call->name;
    }
    datum->arguments = call->operands;
    if (datum->arguments && datum->type != DATUM_OBJECT)
        loader_fail(loader, type->line, "%s takes no arguments", call->name);
}

/* `type` is NULL for bytes. `data` is the attribute's own node. */
static Datum *make_datum(KsyLoader *loader, Attr *attr, const Yaml *type, gconstpointer data)
{
    const Yaml *node = data;
    Datum *datum = description_alloc(loader->description, Datum);
    datum->type = DATUM_BYTES;
    datum->line = type ? type->line : attr->line;
    datum->terminator = loader_byte(loader, yaml_get(node, "terminator"), "terminator");
    if (attr->contents)
        datum->terminator = -1;
    if (type)
        take_type(loader, attr, type, node, datum);
    const gboolean needs_end = datum->type == DATUM_BYTES || datum->type == DATUM_STRING;
    if (needs_end && !attr->contents && !datum_has_region(attr, datum))
        loader_fail(loader, attr->line, "%s: needs a %s\"size\", \"size-eos\" or \"terminator\"",
                    attr->id, type ? "" : "\"type\", ");
    return datum;
}

static void load_datums(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    const Yaml *type = yaml_get(node, "type");
    const gboolean sized = attr->size || attr->size_to_end;
    if (!type || type->type != YAML_MAP) {
        Datum *datum = make_datum(loader, attr, type, node);
        g_ptr_array_add(attr->datums, datum);
        if (datum_is_number(datum) && (sized || datum->terminator >= 0))
            loader_fail(loader, attr->line, "%s: a number has its own size", attr->id);
        else if (attr->process && !datum_has_region(attr, datum))
            loader_fail(loader, attr->line, "%s: \"process\" needs a size or a terminator",
                        attr->id);
        return;
    }
    /* What no case takes is left as bytes, if it is known how many. */
    if (load_switch(loader, attr, type, make_datum, node) && sized &&
        attr_datum(attr, attr->datums->len - 1)->when)
        g_ptr_array_add(attr->datums, make_datum(loader, attr, NULL, node));
}

/* As in Kaitai, the contents alone say where they end. */
static void load_contents(KsyLoader *loader, Attr *attr, const Yaml *contents, const Yaml *node)
{
    attr->contents = loader_contents(loader, contents, "contents");
    attr->size = NULL;
    attr->size_to_end = FALSE;
    attr->padding = -1;
    if (yaml_get(node, "type"))
        loader_fail(loader, attr->line, "%s: \"contents\" has its own type", attr->id);
}

static void load_repeat(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    static const char *const NAMES[] = {"expr", "eos", "until", NULL};
    const Yaml *repeat = yaml_get(node, "repeat");
    const char *name = loader_text(loader, repeat, "repeat");
    for (guint i = 0; name && NAMES[i]; i++)
        if (g_str_equal(name, NAMES[i]))
            attr->repeat = REPEAT_COUNT + i;
    if (name && !attr->repeat)
        loader_fail_unknown(loader, repeat->line, "kind of repeat", name, NAMES);
    for (KsyRepeat kind = REPEAT_COUNT; kind <= REPEAT_UNTIL; kind += REPEAT_UNTIL - REPEAT_COUNT) {
        g_autofree char *key = g_strconcat("repeat-", NAMES[kind - REPEAT_COUNT], NULL);
        if ((attr->repeat == kind) != (yaml_get(node, key) != NULL))
            loader_fail(loader, attr->line, "%s: \"repeat: %s\" and \"%s\" need each other",
                        attr->id, NAMES[kind - REPEAT_COUNT], key);
        else if (attr->repeat == kind)
            attr->count = loader_expression(loader, yaml_get(node, key));
    }
}

static void load_process(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    static const char *const NAMES[] = {"xor", "rol", "ror", "zlib", NULL};
    const Expr *call = loader_call(loader, node, "process");
    for (guint i = 0; call && NAMES[i]; i++)
        if (g_str_equal(call->name, NAMES[i]))
            attr->process = PROCESS_XOR + i;
    const guint wanted = attr->process != PROCESS_ZLIB;
    if (call && !attr->process)
        loader_fail(
            loader, node->line,
            "\"process: %s\" needs code in another language; savefs has xor, rol, ror and zlib",
            call->name);
    else if (call && (call->operands ? call->operands->len : 0) != wanted)
        loader_fail(loader, node->line, "%s takes %s argument", call->name, wanted ? "one" : "no");
    else if (call && call->operands)
        attr->process_key = expr_operand(call, 0);
}

/* Appends a test of `_` for each value. */
static void add_test(KsyLoader *loader, const Yaml *node, const char *test, GString *all)
{
    const gboolean any = g_str_equal(test, "or");
    if (!node || (any && !loader_expect(loader, node, YAML_LIST, "any-of")))
        return;
    g_string_append(all, all->len ? " and " : "");
    for (guint i = 0; i < (any ? yaml_count(node) : 1); i++) {
        g_autofree char *text = loader_expression_text(loader, any ? yaml_item(node, i) : node);
        const Expr *alone = loader_parse(loader, text, node->line);
        const gboolean bare = !alone || alone->type < EXPR_UNARY || !*test;
        g_string_append_printf(all, "%s%s%s%s%s", i ? " or " : "", any ? "_ == " : test,
                               bare ? "" : "(", text, bare ? "" : ")");
    }
}

/* Each form of `valid` becomes one expression, which a refusal can quote. */
static void load_valid(KsyLoader *loader, Attr *attr, const Yaml *valid)
{
    static const char *const KEYS[] = {"eq", "min", "max", "any-of", "expr", "in-enum", NULL};
    static const char *const TESTS[] = {"_ == ", "_ >= ", "_ <= ", "or", ""};
    g_autoptr(GString) all = g_string_new(NULL);
    if (valid->type != YAML_MAP)
        add_test(loader, valid, TESTS[0], all);
    else if (!loader_expect_keys(loader, valid, "valid", KEYS))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(TESTS); i++)
        add_test(loader, yaml_get(valid, KEYS[i]), TESTS[i], all);
    attr->only_named = loader_flag(loader, yaml_get(valid, "in-enum"), "in-enum");
    if (attr->only_named && !attr->enum_name)
        loader_fail(loader, valid->line, "%s: \"in-enum\" needs an \"enum\"", attr->id);
    if (all->len > 0)
        attr->valid = loader_parse(loader, all->str, valid->line);
}

static gboolean is_turned_off(KsyLoader *loader, const Yaml *node, const char *key)
{
    return yaml_get(node, key) && !loader_flag(loader, yaml_get(node, key), key);
}

static void load_parent(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    gboolean truth = FALSE;
    attr->orphan = node && node->text && yaml_word_is_boolean(node->text, &truth);
    if (!attr->orphan)
        attr->parent = loader_expression(loader, node);
}

static void load_stored(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    attr->size = loader_expression(loader, yaml_get(node, "size"));
    attr->size_to_end = loader_flag(loader, yaml_get(node, "size-eos"), "size-eos");
    if (attr->size && attr->size_to_end)
        loader_fail(loader, attr->line, "%s: give \"size\" or \"size-eos\", not both", attr->id);
    attr->padding = loader_byte(loader, yaml_get(node, "pad-right"), "pad-right");
    attr->includes_terminator = loader_flag(loader, yaml_get(node, "include"), "include");
    attr->leaves_terminator = is_turned_off(loader, node, "consume");
    attr->may_lack_terminator = is_turned_off(loader, node, "eos-error");
    load_process(loader, attr, yaml_get(node, "process"));
    load_repeat(loader, attr, node);
    if (yaml_get(node, "contents"))
        load_contents(loader, attr, yaml_get(node, "contents"), node);
    load_datums(loader, attr, node);
    if (yaml_get(node, "valid"))
        load_valid(loader, attr, yaml_get(node, "valid"));
    load_parent(loader, attr, yaml_get(node, "parent"));
    attr->opaque = attr->contents ? attr->repeat != REPEAT_NONE : *attr->id == '_';
    attr->io = loader_expression(loader, yaml_get(node, "io"));
    attr->position = loader_expression(loader, yaml_get(node, "pos"));
    loader->description->has_pieces |= attr->role == ATTR_POSITIONED;
    if (!loader->problem)
        load_own_keys(loader, attr, node);
}

/* Its type matters only if it is an object's, whose attributes can then be checked. */
static void load_parameter(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    const char *name = loader_text(loader, yaml_get(node, "type"), "type");
    Datum *datum = description_alloc(loader->description, Datum);
    if (!name || loader_is_other_built_in(name) || loader_number(attr->owner, name, datum))
        return;
    *datum = (Datum){DATUM_OBJECT, .terminator = -1, .type_name = name, .line = attr->line};
    g_ptr_array_add(attr->datums, datum);
}

gboolean load_attr(KsyLoader *loader, KsyType *type, AttrRole role, const Yaml *id,
                   const Yaml *node)
{
    static const char *const *const KEYS[] = {SEQUENTIAL_KEYS, PARAMETER_KEYS, COMPUTED_KEYS,
                                              POSITIONED_KEYS};
    Description *description = loader->description;
    if (!loader_expect_keys(loader, node, "a field", KEYS[role]))
        return FALSE;
    Attr *attr = description_alloc(description, Attr);
    *attr = (Attr){.line = node->line, .role = role, .owner = type, .index = type->attrs->len};
    attr->id = loader_name(loader, id ? id : yaml_get(node, "id"), "id");
    if (!attr->id)
        attr->id = description_keep(
            description, g_strdup_printf("_unnamed%u", attr->index - type->n_parameters));
    if (!g_hash_table_insert(type->attrs_by_id, (char *)attr->id, attr))
        return loader_fail(loader, node->line, "the id \"%s\" is given twice", attr->id);
    g_ptr_array_add(type->attrs, attr);
    attr->datums = description_array(description);
    attr->doc = loader_text(loader, yaml_get(node, "doc"), "doc");
    attr->enum_name = loader_text(loader, yaml_get(node, "enum"), "enum");
    attr->condition = loader_expression(loader, yaml_get(node, "if"));
    attr->value = loader_expression(loader, yaml_get(node, "value"));
    attr->found = loader_expression(loader, yaml_get(node, "-savefs-found"));
    type->has_late_checks |= attr->found != NULL;
    if (attr_is_stored(attr))
        load_stored(loader, attr, node);
    else if (role == ATTR_PARAMETER)
        load_parameter(loader, attr, node);
    return !loader->problem;
}
