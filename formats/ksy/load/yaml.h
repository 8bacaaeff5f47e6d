/* A description's YAML as a tree that knows its lines. libyaml reads it; aliases and the merge key
 * `<<` are resolved here, within a limit. Kaitai's compiler reads YAML 1.1, and so does this. But a
 * scalar keeps its spelling until it is known what it stands for, so `id: on` is still a name. */
#pragma once

#include "formats/base/problem.h"
#include "formats/model/text.h"

enum {
    DESCRIPTION_LIMIT = 1 << 20 /* bytes, with the aliases expanded */
};

typedef enum {
    YAML_SCALAR,
    YAML_LIST,
    YAML_MAP,
} YamlType;

typedef struct {
    YamlType type;
    guint32 line;
    char *text;       /* of a scalar; it may have NULs in it */
    gsize length;     /* of that */
    gboolean plain;   /* the scalar is not quoted */
    GPtrArray *items; /* of a list; or a map's keys and values in turn */
    gsize weight;     /* its size with the aliases expanded */
    guint height;
} Yaml;

/* The first document, or NULL with a problem. `base` is added to the numbers of its lines. */
Yaml *yaml_read(Bytes text, guint32 base, Problem **problem);
void yaml_unref(Yaml *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Yaml, yaml_unref)

guint yaml_count(const Yaml *node); /* of items, or of pairs; 0 for NULL */
const Yaml *yaml_item(const Yaml *list, guint index);
/* For where one value will do for a list: any other node is a list of itself, and NULL is empty. */
guint yaml_count_as_list(const Yaml *node);
const Yaml *yaml_item_as_list(const Yaml *node, guint index);
const Yaml *yaml_key(const Yaml *map, guint index);
const Yaml *yaml_value(const Yaml *map, guint index);
/* NULL if `map` has no such key, or is no map. */
const Yaml *yaml_get(const Yaml *map, const char *key);

/* Whether a word is one of YAML's booleans, such as `true`, `No` or `ON`. */
gboolean yaml_word_is_boolean(const char *word, gboolean *truth);
/* Whether a node is a whole number. Unless it is quoted, `010` is octal. */
gboolean yaml_integer(const Yaml *node, gboolean *negative, guint64 *magnitude);
