#include "formats/ksy/load/yaml.h"

#include "formats/ksy/model/parse.h"
#include <yaml.h>

enum {
    DEEPEST = 200 /* two for each level of nested types, and some */
};

typedef struct {
    yaml_parser_t parser;
    GHashTable *anchors;
    guint32 first_line;
    Problem *problem;
} YamlParser;

static void yaml_clear(gpointer data)
{
    Yaml *node = data;
    g_free(node->text);
    g_clear_pointer(&node->items, g_ptr_array_unref);
}

void yaml_unref(Yaml *node)
{
    if (node)
        g_rc_box_release_full(node, yaml_clear);
}

static gboolean next_event(YamlParser *parser, yaml_event_t *event)
{
    const yaml_parser_t *own = &parser->parser;
    if (yaml_parser_parse(&parser->parser, event))
        return TRUE;
    const gsize line = own->error == YAML_READER_ERROR ? own->mark.line : own->problem_mark.line;
    parser->problem = problem_new((guint32)line + parser->first_line, "not YAML: %s%s%s",
                                  own->problem ? own->problem : "no memory",
                                  own->context ? ", " : "", own->context ? own->context : "");
    return FALSE;
}

static Yaml *read_node(YamlParser *parser, const yaml_event_t *event, guint depth);

static gboolean check_size(YamlParser *parser, const Yaml *node, guint depth)
{
    if (node->weight > DESCRIPTION_LIMIT)
        parser->problem =
            problem_new(node->line, "too large: the limit for a description is 1 MiB, "
                                    "with its aliases expanded");
    else if (depth + node->height > DEEPEST)
        parser->problem = problem_new(node->line, "nested too deeply");
    return !parser->problem;
}

static void read_items(YamlParser *parser, Yaml *node, guint depth)
{
    node->items = g_ptr_array_new_with_free_func((GDestroyNotify)yaml_unref);
    yaml_event_t event;
    while (check_size(parser, node, depth) && next_event(parser, &event)) {
        const gboolean ends =
            event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        Yaml *item = ends ? NULL : read_node(parser, &event, depth + 1);
        yaml_event_delete(&event);
        if (!item)
            return;
        g_ptr_array_add(node->items, item);
        node->weight += item->weight;
        node->height = MAX(node->height, item->height + 1);
    }
}

static GHashTable *key_set_new(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

/* Returns whether the key is new. One that is no scalar always is. */
static gboolean key_set_add(GHashTable *set, const Yaml *key)
{
    return !key->text || g_hash_table_add(set, g_bytes_new_static(key->text, key->length));
}

static void refuse_repeated_keys(YamlParser *parser, const Yaml *map)
{
    g_autoptr(GHashTable) seen = key_set_new();
    for (guint i = 0; !parser->problem && i < yaml_count(map); i++) {
        const Yaml *key = yaml_key(map, i);
        if (!key_set_add(seen, key)) {
            g_autofree char *quoted = quote(key->text);
            parser->problem = problem_new(key->line, "the key %s is given twice", quoted);
        }
    }
}

static gboolean is_merge_key(const Yaml *key)
{
    return key->plain && g_str_equal(key->text, "<<");
}

static void append_pair(GPtrArray *items, const Yaml *map, guint index)
{
    g_ptr_array_add(items, g_rc_box_acquire((Yaml *)yaml_key(map, index)));
    g_ptr_array_add(items, g_rc_box_acquire((Yaml *)yaml_value(map, index)));
}

/* `sources` is a map, or a list of maps of which the first to have a key gives it. */
static void append_merged(YamlParser *parser, const Yaml *sources, GHashTable *seen,
                          GPtrArray *items)
{
    for (guint s = 0; s < yaml_count_as_list(sources); s++) {
        const Yaml *source = yaml_item_as_list(sources, s);
        if (source->type != YAML_MAP) {
            parser->problem =
                problem_new(source->line, "<<: expected keys and values, or a list of such");
            return;
        }
        for (guint i = 0; i < yaml_count(source); i++)
            if (key_set_add(seen, yaml_key(source, i)))
                append_pair(items, source, i);
    }
}

/* Puts in the place of `<<` those of its keys that the map lacks. */
static void merge_keys(YamlParser *parser, Yaml *map)
{
    if (!yaml_get(map, "<<"))
        return;
    g_autoptr(GHashTable) seen = key_set_new();
    for (guint i = 0; i < yaml_count(map); i++)
        key_set_add(seen, yaml_key(map, i));
    GPtrArray *items = g_ptr_array_new_with_free_func((GDestroyNotify)yaml_unref);
    for (guint i = 0; i < yaml_count(map); i++) {
        if (is_merge_key(yaml_key(map, i)))
            append_merged(parser, yaml_value(map, i), seen, items);
        else
            append_pair(items, map, i);
    }
    g_ptr_array_unref(map->items);
    map->items = items;
}

static Yaml *read_node(YamlParser *parser, const yaml_event_t *event, guint depth)
{
    const guint32 line = (guint32)event->start_mark.line + parser->first_line;
    if (event->type == YAML_ALIAS_EVENT) {
        Yaml *known = g_hash_table_lookup(parser->anchors, event->data.alias.anchor);
        if (!known)
            parser->problem = problem_new(line, "an alias names no anchor that ends before it");
        return known ? g_rc_box_acquire(known) : NULL;
    }
    g_autoptr(Yaml) node = g_rc_box_new0(Yaml);
    *node = (Yaml){.line = line, .weight = 1};
    const yaml_char_t *anchor = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        node->length = event->data.scalar.length;
        node->text = g_memdup2(event->data.scalar.value, node->length + 1);
        node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        node->weight += node->length;
        anchor = event->data.scalar.anchor;
    } else {
        const gboolean map = event->type == YAML_MAPPING_START_EVENT;
        node->type = map ? YAML_MAP : YAML_LIST;
        anchor = map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
        read_items(parser, node, depth);
    }
    if (!parser->problem && node->type == YAML_MAP)
        refuse_repeated_keys(parser, node);
    if (!parser->problem)
        merge_keys(parser, node);
    if (parser->problem)
        return NULL;
    if (anchor)
        g_hash_table_insert(parser->anchors, g_strdup((const char *)anchor),
                            g_rc_box_acquire(node));
    return g_steal_pointer(&node);
}

static Yaml *read_document(YamlParser *parser)
{
    for (yaml_event_t event; next_event(parser, &event);) {
        const yaml_event_type_t type = event.type;
        const gboolean starts =
            type == YAML_STREAM_START_EVENT || type == YAML_DOCUMENT_START_EVENT;
        if (type == YAML_STREAM_END_EVENT)
            parser->problem = problem_new(parser->first_line, "the description is empty");
        Yaml *root = starts || parser->problem ? NULL : read_node(parser, &event, 0);
        yaml_event_delete(&event);
        if (!starts)
            return root;
    }
    return NULL;
}

Yaml *yaml_read(Bytes text, guint32 base, Problem **problem)
{
    if (text.length > DESCRIPTION_LIMIT) {
        *problem =
            problem_new(base ? base + 1 : 0, "too large: the limit for a description is 1 MiB");
        return NULL;
    }
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)yaml_unref);
    YamlParser parser = {.anchors = anchors, .first_line = base + 1};
    yaml_parser_initialize(&parser.parser);
    yaml_parser_set_input_string(&parser.parser, (const guchar *)text.data, text.length);
    Yaml *root = read_document(&parser);
    yaml_parser_delete(&parser.parser);
    *problem = parser.problem;
    return root;
}

guint yaml_count(const Yaml *node)
{
    return node && node->items ? node->items->len / (node->type == YAML_MAP ? 2 : 1) : 0;
}

const Yaml *yaml_item(const Yaml *list, guint index)
{
    return list->items->pdata[index];
}

guint yaml_count_as_list(const Yaml *node)
{
    return node && node->type == YAML_LIST ? yaml_count(node) : node != NULL;
}

const Yaml *yaml_item_as_list(const Yaml *node, guint index)
{
    return node->type == YAML_LIST ? yaml_item(node, index) : node;
}

const Yaml *yaml_key(const Yaml *map, guint index)
{
    return yaml_item(map, 2 * index);
}

const Yaml *yaml_value(const Yaml *map, guint index)
{
    return yaml_item(map, 2 * index + 1);
}

const Yaml *yaml_get(const Yaml *map, const char *key)
{
    for (guint i = 0; map && map->type == YAML_MAP && i < yaml_count(map); i++)
        if (g_strcmp0(yaml_key(map, i)->text, key) == 0)
            return yaml_value(map, i);
    return NULL;
}

gboolean yaml_word_is_boolean(const char *word, gboolean *truth)
{
    static const char *const YES[] = {"true", "True", "TRUE", "yes", "Yes",
                                      "YES",  "on",   "On",   "ON",  NULL};
    static const char *const NO[] = {"false", "False", "FALSE", "no",  "No",
                                     "NO",    "off",   "Off",   "OFF", NULL};
    *truth = g_strv_contains(YES, word);
    return *truth || g_strv_contains(NO, word);
}

gboolean yaml_integer(const Yaml *node, gboolean *negative, guint64 *magnitude)
{
    if (!node->text || strlen(node->text) != node->length)
        return FALSE;
    const char *digits = node->text + (*node->text == '-' || *node->text == '+');
    if (!node->plain || *digits != '0' || digits[strspn(digits, "01234567_")])
        return integer_parse(node->text, negative, magnitude);
    g_autofree char *octal = g_strconcat(*node->text == '-' ? "-" : "", "0o", digits, NULL);
    return integer_parse(octal, negative, magnitude);
}
