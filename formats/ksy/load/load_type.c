/* One type of a description: its `meta`, its enums, and the types in it. */
#include "formats/ksy/load/loader.h"

static Datum *add_order_case(KsyLoader *loader, Attr *attr, const Yaml *outcome, gconstpointer data)
{
    Datum *datum = description_alloc(loader->description, Datum);
    datum->order = loader_order(loader, outcome, "endian");
    return datum;
}

static void load_orders(KsyLoader *loader, KsyType *type, const Yaml *meta)
{
    const Yaml *endian = yaml_get(meta, "endian");
    if (endian && endian->type == YAML_MAP) {
        type->order = ORDER_INHERITED;
        type->order_switch = description_alloc(loader->description, Attr);
        *type->order_switch = (Attr){.id = "endian", .line = endian->line, .owner = type};
        type->order_switch->datums = description_array(loader->description);
        load_switch(loader, type->order_switch, endian, add_order_case, NULL);
    } else if (endian) {
        type->order = loader_order(loader, endian, "endian");
    }
    type->has_order |= endian != NULL;
    if (yaml_get(meta, "bit-endian"))
        type->bit_order = loader_order(loader, yaml_get(meta, "bit-endian"), "bit-endian");
}

static void load_identity(KsyLoader *loader, const Yaml *top)
{
    Description *description = loader->description;
    const Yaml *meta = yaml_get(top, "meta");
    description->title = loader_text(loader, yaml_get(meta, "title"), "title");
    const Yaml *tried = yaml_get(meta, "-savefs-tried");
    description->tried = tried && tried->text ? loader_text(loader, tried, "-savefs-tried") : NULL;
    load_files(loader, top);
    description->version = (guint)loader_integer(loader, yaml_get(meta, "-savefs-version"),
                                                 "-savefs-version", 2, G_MAXUINT16, 0);
    description->condition = loader_expression(loader, yaml_get(meta, "-savefs-if"));
    const Yaml *origin = yaml_get(meta, "-savefs-origin");
    const char *corner = loader_text(loader, origin, "-savefs-origin");
    while (corner && CORNER_NAMES[description->origin] &&
           !g_str_equal(corner, CORNER_NAMES[description->origin]))
        description->origin++;
    if (corner && !CORNER_NAMES[description->origin])
        loader_fail_unknown(loader, origin->line, "corner", corner, CORNER_NAMES);
}

static void load_meta(KsyLoader *loader, KsyType *type, const Yaml *node)
{
    static const char *const KEYS[] = {
        "id",
        "title",
        "application",
        "file-extension",
        "xref",
        "tags",
        "license",
        "ks-version",
        "ks-debug",
        "ks-opaque-types",
        "endian",
        "encoding",
        "bit-endian",
        "-savefs-charsets",
        "-savefs-codes",
        "-savefs-console",
        "-savefs-files",
        "-savefs-tried",
        "-savefs-version",
        "-savefs-if",
        "-savefs-layers",
        "-savefs-lines",
        "-savefs-origin",
        "-savefs-signature",
        "-savefs-syntax",
        "ks-zero-copy-substream",
        "imports",
        NULL,
    };
    const Yaml *meta = yaml_get(node, "meta");
    if (!loader_expect_keys(loader, meta, "meta", KEYS))
        return;
    if (!type->outer && !(type->name = loader_name(loader, yaml_get(meta, "id"), "id")))
        loader_fail(loader, meta ? meta->line : node->line,
                    "a description needs \"meta\" with an \"id\"");
    if (type == loader->description->all_types->pdata[0])
        load_identity(loader, node);
    if (type->outer && yaml_get(meta, "imports"))
        loader_fail(loader, meta->line,
                    "\"imports\" belongs in the \"meta\" at the top of the file");
    load_orders(loader, type, meta);
    load_alphabets(loader, yaml_get(meta, "-savefs-charsets"));
    if (yaml_get(meta, "encoding"))
        type->encoding = loader_text(loader, yaml_get(meta, "encoding"), "encoding");
}

static void load_enum_value(KsyLoader *loader, KsyEnum *enumeration, const Yaml *key,
                            const Yaml *value)
{
    static const char *const KEYS[] = {"id", "doc", "doc-ref", NULL};
    const gboolean verbose = value->type == YAML_MAP;
    if (verbose && loader_expect_keys(loader, value, "an enum's value", KEYS) &&
        !yaml_get(value, "id"))
        loader_fail(loader, value->line, "an enum's value needs an \"id\"");
    const char *name =
        loader_name(loader, verbose ? yaml_get(value, "id") : value, "a value's name");
    const char *text = loader_text(loader, key, "an enum's number");
    gboolean negative = FALSE;
    guint64 magnitude = 0;
    if (!name || !text)
        return;
    if (!yaml_integer(key, &negative, &magnitude)) {
        g_autofree char *quoted = quote(text);
        loader_fail(loader, key->line, "expected a whole number before \"%s\", found %s", name,
                    quoted);
        return;
    }
    char *number = description_keep(
        loader->description,
        g_strdup_printf("%s%" G_GUINT64_FORMAT, negative && magnitude ? "-" : "", magnitude));
    FieldNames *names = &enumeration->names;
    if (!g_hash_table_insert(names->number_of_name, (char *)name, number))
        loader_fail(loader, key->line, "the name \"%s\" is given twice", name);
    if (!g_hash_table_insert(names->name_of_number, number, (char *)name))
        loader_fail(loader, key->line, "the number %s is given twice", number);
    g_ptr_array_add(names->in_order, (char *)name);
}

static void load_enum(KsyLoader *loader, KsyType *type, const Yaml *key, const Yaml *node)
{
    Description *description = loader->description;
    KsyEnum *enumeration = description_alloc(description, KsyEnum);
    enumeration->name = loader_name(loader, key, "an enum's name");
    if (!loader_expect(loader, node, YAML_MAP, "an enum"))
        return;
    GPtrArray *in_order = g_ptr_array_sized_new(yaml_count(node) + 1);
    g_ptr_array_add(description->arrays, in_order);
    enumeration->names =
        (FieldNames){in_order, description_table(description), description_table(description)};
    enumeration->datum = (Datum){DATUM_INTEGER, 8, TRUE, .enumeration = enumeration};
    for (guint i = 0; i < yaml_count(node) && !loader->problem; i++)
        if (!yaml_key(node, i)->text || !g_str_has_prefix(yaml_key(node, i)->text, "-") ||
            g_ascii_isdigit(yaml_key(node, i)->text[1]))
            load_enum_value(loader, enumeration, yaml_key(node, i), yaml_value(node, i));
    in_order->pdata[in_order->len] = NULL;
    g_hash_table_insert(type->enums, (char *)enumeration->name, enumeration);
}

static void load_instances(KsyLoader *loader, KsyType *type, AttrRole role, const Yaml *map)
{
    for (guint i = 0; loader_expect(loader, map, YAML_MAP, "instances") && i < yaml_count(map); i++)
        if ((yaml_get(yaml_value(map, i), "value") != NULL) == (role == ATTR_COMPUTED))
            load_attr(loader, type, role, yaml_key(map, i), yaml_value(map, i));
}

static void load_attrs(KsyLoader *loader, KsyType *type, const Yaml *node)
{
    const Yaml *parameters = yaml_get(node, "params");
    const Yaml *sequence = yaml_get(node, "seq");
    const Yaml *instances = yaml_get(node, "instances");
    for (guint i = 0;
         loader_expect(loader, parameters, YAML_LIST, "params") && i < yaml_count(parameters); i++)
        load_attr(loader, type, ATTR_PARAMETER, NULL, yaml_item(parameters, i));
    type->n_parameters = type->attrs->len;
    for (guint i = 0; loader_expect(loader, sequence, YAML_LIST, "seq") && i < yaml_count(sequence);
         i++)
        load_attr(loader, type, ATTR_SEQUENTIAL, NULL, yaml_item(sequence, i));
    type->n_sequential = type->attrs->len;
    load_instances(loader, type, ATTR_POSITIONED, instances);
    type->n_stored = type->attrs->len;
    load_instances(loader, type, ATTR_COMPUTED, instances);
}

static KsyType *type_new(Description *description, KsyType *outer, const char *name, guint32 line)
{
    KsyType *type = description_alloc(description, KsyType);
    *type = (KsyType){.name = name,
                      .line = line,
                      .outer = outer,
                      .top = outer ? outer->top : type,
                      .attrs = description_array(description),
                      .attrs_by_id = description_table(description),
                      .types = description_table(description),
                      .enums = description_table(description),
                      .order = outer ? outer->order : ORDER_INHERITED,
                      .has_order = outer && outer->has_order,
                      .bit_order = outer ? outer->bit_order : ORDER_BIG,
                      .encoding = outer ? outer->encoding : NULL,
                      .parents = description_array(description)};
    g_ptr_array_add(description->all_types, type);
    return type;
}

KsyType *load_type(KsyLoader *loader, KsyType *outer, const char *name, const Yaml *node)
{
    static const char *const KEYS[] = {"meta", "doc",   "doc-ref",   "to-string", "params",
                                       "seq",  "types", "instances", "enums",     NULL};
    KsyType *type = type_new(loader->description, outer, name, node->line);
    if (!loader_expect_keys(loader, node, outer ? "a type" : "a description", KEYS))
        return type;
    load_meta(loader, type, node);
    type->doc = loader_text(loader, yaml_get(node, "doc"), "doc");
    load_attrs(loader, type, node);
    const Yaml *types = yaml_get(node, "types");
    for (guint i = 0; loader_expect(loader, types, YAML_MAP, "types") && i < yaml_count(types);
         i++) {
        const char *inner = loader_name(loader, yaml_key(types, i), "a type's name");
        if (inner)
            g_hash_table_insert(type->types, (char *)inner,
                                load_type(loader, type, inner, yaml_value(types, i)));
    }
    const Yaml *enums = yaml_get(node, "enums");
    for (guint i = 0; loader_expect(loader, enums, YAML_MAP, "enums") && i < yaml_count(enums); i++)
        load_enum(loader, type, yaml_key(enums, i), yaml_value(enums, i));
    return type;
}
