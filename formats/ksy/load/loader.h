/* What the steps of loading a description share. Each function that returns a gboolean gives FALSE
 * once the loader has its problem; only the first problem is kept. */
#pragma once

#include "formats/ksy/load/yaml.h"
#include "formats/ksy/model/model.h"

typedef struct {
    Description *description;
    Problem *problem;
} KsyLoader;

gboolean loader_fail(KsyLoader *loader, guint32 line, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* `unknown WHAT "name"; did you mean ...?` `known` is NULL-terminated. */
gboolean loader_fail_unknown(KsyLoader *loader, guint32 line, const char *what, const char *name,
                             const char *const *known);

/* `node` may be NULL, or an empty scalar, which passes for a map or a list with nothing in it. */
gboolean loader_expect(KsyLoader *loader, const Yaml *node, YamlType type, const char *what);
/* That it is a map with no keys but `known`, and those that belong to other programs. */
gboolean loader_expect_keys(KsyLoader *loader, const Yaml *map, const char *what,
                            const char *const *known);

/* Each gives NULL, FALSE or -1 if `node` is NULL, and also if it is wrong. */
const char *loader_text(KsyLoader *loader, const Yaml *node, const char *what);
const char *loader_name(KsyLoader *loader, const Yaml *node, const char *what);
gboolean loader_flag(KsyLoader *loader, const Yaml *node, const char *what);
int loader_byte(KsyLoader *loader, const Yaml *node, const char *what);
gboolean loader_is_false(const Yaml *node);
/* `usual` if `node` is NULL or wrong. */
gint64 loader_integer(KsyLoader *loader, const Yaml *node, const char *what, gint64 least,
                      gint64 most, gint64 usual);
Expr *loader_expression(KsyLoader *loader, const Yaml *node);
/* Bytes as `contents` gives them, which the description owns. `node` is not NULL. */
GBytes *loader_contents(KsyLoader *loader, const Yaml *node, const char *what);
/* "le" or "be". If `node` is wrong, the loader has its problem and the result means nothing. */
KsyOrder loader_order(KsyLoader *loader, const Yaml *node, const char *what);

/* The text of an expression, which YAML may have taken for a list. */
char *loader_expression_text(KsyLoader *loader, const Yaml *node);
Expr *loader_parse(KsyLoader *loader, const char *text, guint32 line);
/* A type or a process, with its arguments. NULL as above. */
const Expr *loader_call(KsyLoader *loader, const Yaml *node, const char *what);

/* Fills in a datum if `name` is one of Kaitai's numbers. */
gboolean loader_number(const KsyType *owner, const char *name, Datum *datum);
/* Whether it is one of Kaitai's types that are no number, such as `str` or `u1[]`. */
gboolean loader_is_other_built_in(const char *name);

/* Gives an attribute a `switch-on` and its `cases`; `add_case` makes each datum. */
typedef Datum *(*CaseFunc)(KsyLoader *loader, Attr *attr, const Yaml *outcome, gconstpointer data);
gboolean load_switch(KsyLoader *loader, Attr *attr, const Yaml *node, CaseFunc add_case,
                     gconstpointer data);

/* In load_files.c. `top` is the whole description. */
void load_files(KsyLoader *loader, const Yaml *top);

/* In load_type.c. `outer` and `name` are NULL for the type that is a whole file. */
KsyType *load_type(KsyLoader *loader, KsyType *outer, const char *name, const Yaml *node);

/* In load_attr.c. Adds an attribute to its type; `id` is an instance's key, and else NULL. */
gboolean load_attr(KsyLoader *loader, KsyType *type, AttrRole role, const Yaml *id,
                   const Yaml *node);

/* In load_own.c: the keys that savefs adds to an attribute, once that has its datums. */
void load_own_keys(KsyLoader *loader, Attr *attr, const Yaml *node);

/* In load_checksum.c and load_shown.c: their shares of those keys. */
void load_computed_keys(KsyLoader *loader, Attr *attr, const Yaml *node);
void load_shown_keys(KsyLoader *loader, Attr *attr, const Yaml *node);
/* The -savefs-charsets at the top of a file; and a datum's use of one, once all files are loaded.
 */
void load_alphabets(KsyLoader *loader, const Yaml *map);
void resolve_alphabet(KsyLoader *loader, const Attr *attr, Datum *datum);
/* Gives a datum of bytes its attribute's size as its width, if that is a number up to `most`. */
gboolean loader_take_width(const Attr *attr, guint most, Datum *datum);

/* In resolve.c: gives each name what it stands for. */
gboolean resolve_names(KsyLoader *loader);
void resolve_question(KsyLoader *loader, Expr *expr);

/* In analyse.c: what is derived, and how each type is shown. */
gboolean analyse_layout(KsyLoader *loader);
