/* Gives each name in a description what it stands for, and finds the mistakes that can be found
 * without a file. Where the type of a value is not known here, its use is checked when a file is
 * read with it. */
#include "formats/base/number.h"
#include "formats/ksy/eval/methods.h"
#include "formats/ksy/eval/peek.h"
#include "formats/ksy/load/loader.h"

enum {
    MOST_WORK = 20000000 /* types looked into, over all expressions */
};

typedef enum {
    SORT_ANY,
    SORT_NUMBER,
    SORT_BOOLEAN,
    SORT_OTHER, /* a string, bytes, an enum's value or a stream */
    SORT_OBJECT,
} Sort;

/* What is known of an expression's value. */
typedef struct {
    Sort sort;
    gboolean is_list;
    GPtrArray *types; /* that an object may have */
    gboolean direct;  /* reached through nothing but what the file holds */
} Known;

typedef struct {
    KsyLoader *loader;
    KsyType *type;
    const Attr *attr;  /* whose expression it is, or NULL */
    gboolean has_item; /* `_` may be used */
    gboolean in_fold;  /* and so may `_word` and `_index` */
    gboolean peeks;    /* only a reader evaluates it, so it may look at the bytes of a stream */
    gboolean of_slot;  /* `_` is a stream */
    gsize work;
} NameScope;

static gboolean resolve(NameScope *scope, Expr *expr, Known *known);

static void add_keys(GPtrArray *names, GHashTable *table)
{
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next)
        g_ptr_array_add(names, key->data);
}

/* Takes `names`. */
static gboolean fail_unknown(KsyLoader *loader, guint32 line, const char *what, const char *name,
                             GPtrArray *names)
{
    g_ptr_array_add(names, NULL);
    loader_fail_unknown(loader, line, what, name, (const char *const *)names->pdata);
    g_ptr_array_unref(names);
    return FALSE;
}

/* As in Kaitai, each name is looked for in the type before it, and then in those around that. */
static KsyType *find_nested_type(KsyType *type, char **names, guint count)
{
    for (guint i = 0; type && i < count; i++) {
        while (type->outer && !g_hash_table_contains(type->types, names[i]))
            type = type->outer;
        type = g_hash_table_lookup(type->types, names[i]);
    }
    return type;
}

/* The type that the first `count` names lead to, as seen from `scope`. */
static KsyType *find_type(const KsyLoader *loader, KsyType *scope, char **names, guint count)
{
    for (; scope; scope = scope->outer) {
        KsyType *type =
            find_nested_type(g_hash_table_lookup(scope->types, names[0]), names + 1, count - 1);
        if (!type && g_str_equal(scope->name, names[0]))
            type = find_nested_type(scope, names + 1, count - 1);
        if (type)
            return type;
    }
    return find_nested_type(g_hash_table_lookup(loader->description->tops, names[0]), names + 1,
                            count - 1);
}

static KsyType *require_type(KsyLoader *loader, KsyType *scope, const char *path, guint32 line)
{
    static const char *const BUILT_IN[] = {"u4",   "u2",   "u1",   "u8",   "s4",  "s2",
                                           "s1",   "s8",   "f4",   "f8",   "b1",  "str",
                                           "strz", "u2le", "u2be", "u4le", "u4be"};
    g_auto(GStrv) names = g_strsplit(path, "::", -1);
    KsyType *type = names[0] ? find_type(loader, scope, names, g_strv_length(names)) : NULL;
    if (type)
        return type;
    GPtrArray *known = g_ptr_array_new();
    for (; scope; scope = scope->outer)
        add_keys(known, scope->types);
    for (gsize i = 0; i < G_N_ELEMENTS(BUILT_IN); i++)
        g_ptr_array_add(known, (char *)BUILT_IN[i]);
    fail_unknown(loader, line, "type", path, known);
    return NULL;
}

static const KsyEnum *require_enum(KsyLoader *loader, KsyType *scope, const char *path,
                                   guint32 line)
{
    g_auto(GStrv) names = g_strsplit(path, "::", -1);
    const guint count = g_strv_length(names);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (KsyType *type = count > 1 ? find_type(loader, scope, names, count - 1) : scope;
         type && count > 0; type = count > 1 ? NULL : type->outer) {
        const KsyEnum *enumeration = g_hash_table_lookup(type->enums, names[count - 1]);
        if (enumeration)
            return enumeration;
    }
    for (; scope; scope = scope->outer)
        add_keys(known, scope->enums);
    fail_unknown(loader, line, "enum", path, g_steal_pointer(&known));
    return NULL;
}

/* To Kaitai's compiler, a value that YAML calls `on` or `yes` has the name `true`. */
static const char *find_enum_number(const FieldNames *names, const char *name)
{
    static const char *const ALIKE[][3] = {{"false", "no", "off"}, {"true", "yes", "on"}};
    const char *number = g_hash_table_lookup(names->number_of_name, name);
    gboolean truth = FALSE;
    if (number || !yaml_word_is_boolean(name, &truth))
        return number;
    for (gsize i = 0; !number && i < G_N_ELEMENTS(ALIKE[0]); i++)
        number = g_hash_table_lookup(names->number_of_name, ALIKE[truth][i]);
    return number;
}

static gboolean resolve_enum_value(NameScope *scope, Expr *expr)
{
    const char *name = strrchr(expr->name, ':') + 1;
    g_autofree char *path = g_strndup(expr->name, (gsize)(name - expr->name) - 2);
    expr->enumeration = require_enum(scope->loader, scope->type, path, expr->line);
    if (!expr->enumeration)
        return FALSE;
    const FieldNames *names = &expr->enumeration->names;
    const char *number = find_enum_number(names, name);
    return number ? number_split(number, &expr->negative, &expr->integer)
                  : loader_fail_unknown(scope->loader, expr->line, "value", name,
                                        (const char *const *)names->in_order->pdata);
}

static Sort sort_of(const Datum *datum)
{
    if (datum->type == DATUM_OBJECT)
        return SORT_OBJECT;
    if (datum->bcd)
        return SORT_ANY;
    if (!datum_is_number(datum) || datum->enumeration)
        return SORT_OTHER;
    return datum->type == DATUM_BITS && datum->width == 1 ? SORT_BOOLEAN : SORT_NUMBER;
}

static void known_add_type(NameScope *scope, Known *known, GHashTable *seen, KsyType *type)
{
    scope->work++;
    if (!known->types)
        known->types = description_array(scope->loader->description);
    if (!seen || g_hash_table_add(seen, type))
        g_ptr_array_add(known->types, type);
}

static Known known_of_attrs(NameScope *scope, const GPtrArray *attrs, gboolean direct)
{
    Known known = {.direct = direct};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gboolean mixed = FALSE;
    for (guint a = 0; a < attrs->len; a++) {
        const Attr *attr = attrs->pdata[a];
        known.direct &= attr_is_stored(attr) && !attr->opaque;
        mixed |=
            attr->datums->len == 0 || (a > 0 && known.is_list != (attr->repeat != REPEAT_NONE));
        known.is_list = attr->repeat != REPEAT_NONE;
        for (guint d = 0; d < attr->datums->len; d++) {
            const Datum *datum = attr_datum(attr, d);
            mixed |= known.sort != SORT_ANY && known.sort != sort_of(datum);
            known.sort = sort_of(datum);
            if (datum->user_type)
                known_add_type(scope, &known, seen, datum->user_type);
        }
    }
    /* A cast makes it known again, and leaves it direct. */
    return mixed ? (Known){.direct = known.direct} : known;
}

static gboolean resolve_attr(NameScope *scope, Expr *expr, const Known *base, Known *known)
{
    g_autoptr(GPtrArray) attrs = g_ptr_array_new();
    scope->work += base->types->len;
    for (guint i = 0; i < base->types->len; i++) {
        Attr *attr =
            g_hash_table_lookup(((KsyType *)base->types->pdata[i])->attrs_by_id, expr->name);
        if (attr)
            g_ptr_array_add(attrs, attr);
    }
    if (attrs->len == 0) {
        GPtrArray *names = g_ptr_array_new();
        add_keys(names, ((KsyType *)base->types->pdata[0])->attrs_by_id);
        return fail_unknown(scope->loader, expr->line, "field", expr->name, names);
    }
    *known = known_of_attrs(scope, attrs, base->direct);
    expr->attr = attrs->len == 1 ? attrs->pdata[0] : NULL;
    if (known->direct) {
        expr->fields = description_array(scope->loader->description);
        g_ptr_array_extend(expr->fields, attrs, NULL, NULL);
    }
    return TRUE;
}

static Known known_parent(NameScope *scope, const Known *base)
{
    Known known = {SORT_OBJECT, .direct = base->direct};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; base->types && i < base->types->len; i++) {
        const GPtrArray *parents = ((const KsyType *)base->types->pdata[i])->parents;
        if (!parents)
            return (Known){0};
        for (guint p = 0; p < parents->len && scope->work < MOST_WORK; p++)
            known_add_type(scope, &known, seen, parents->pdata[p]);
    }
    return known.types ? known : (Known){0};
}

static Known known_object(NameScope *scope, KsyType *type, gboolean direct)
{
    Known known = {SORT_OBJECT, .direct = direct};
    known_add_type(scope, &known, NULL, type);
    return known;
}

static gboolean resolve_own_size(NameScope *scope, Expr *expr)
{
    const Expr *base = expr->type == EXPR_MEMBER && expr->operands ? expr_operand(expr, 0) : NULL;
    expr->attr = base ? base->attr : NULL;
    expr->user_type = base ? NULL : scope->type;
    expr->type = EXPR_SIZEOF;
    expr->length = 8;
    return !base || base->attr || loader_fail(scope->loader, expr->line, "_sizeof needs a field");
}

static gboolean resolve_special(NameScope *scope, Expr *expr, const Known *base, Known *known)
{
    const gboolean bare = expr->type == EXPR_NAME;
    *known = (Known){SORT_NUMBER};
    if (expr->special == SPECIAL_SIZEOF)
        return resolve_own_size(scope, expr);
    if (expr->special == SPECIAL_WORD)
        return (bare && scope->in_fold) ||
               loader_fail(scope->loader, expr->line,
                           "_word has a value only in the \"step\" of a checksum");
    if (expr->special == SPECIAL_INDEX)
        return (bare && scope->attr && (scope->attr->repeat || scope->in_fold)) ||
               loader_fail(scope->loader, expr->line, "_index has a value only in a repeat");
    if (expr->special == SPECIAL_ITEM) {
        if (!bare || !scope->has_item)
            return loader_fail(scope->loader, expr->line,
                               "_ has a value only in \"repeat-until\", \"valid\" and a checksum");
        *known = scope->of_slot
                     ? (Known){SORT_OTHER}
                     : known_of_attrs(scope, &(GPtrArray){(gpointer *)&scope->attr, 1}, FALSE);
        known->is_list = FALSE;
    } else if (expr->special == SPECIAL_ROOT) {
        const KsyType *of = base->types ? base->types->pdata[0] : scope->type;
        *known = known_object(scope, of->top, base->direct);
    } else {
        *known = expr->special == SPECIAL_PARENT ? known_parent(scope, base) : (Known){SORT_OTHER};
    }
    return TRUE;
}

static gboolean resolve_member(NameScope *scope, Expr *expr, const Known *base, Known *known)
{
    if (expr->special >= SPECIAL_ROOT && expr->special <= SPECIAL_IO)
        ((KsyType *)scope->type)->looks_out = TRUE;
    scope->loader->description->uses_streams |= expr->special == SPECIAL_IO;
    if (expr->special)
        return resolve_special(scope, expr, base, known);
    g_hash_table_add(scope->loader->description->names_in_use, (char *)expr->name);
    if (base->types && !base->is_list)
        return resolve_attr(scope, expr, base, known);
    const gboolean picks = g_str_equal(expr->name, "first") || g_str_equal(expr->name, "last");
    *known =
        base->is_list && picks ? (Known){base->sort, FALSE, base->types, base->direct} : (Known){0};
    const gboolean may_peek = g_strv_contains(PEEK_NAMES, expr->name);
    scope->loader->description->reads_raw_bytes |= may_peek;
    if (may_peek && base->sort == SORT_OTHER && !base->is_list)
        return scope->peeks ||
               loader_fail(
                   scope->loader, expr->line,
                   "\"%s\" cannot look at the bytes here; use an instance with -savefs-found",
                   expr->name);
    return (base->sort == SORT_ANY && !base->is_list) ||
           g_strv_contains(METHOD_NAMES, expr->name) ||
           loader_fail_unknown(scope->loader, expr->line, "method", expr->name, METHOD_NAMES);
}

/* The bits of one of Kaitai's numbers; 0 for its other built-in types, and -1 for other names. */
static gint64 built_in_bits(const char *name)
{
    if (g_regex_match_simple("^([usf][1248]|[us]3|b[1-9][0-9]?)(le|be)?$", name, 0, 0))
        return g_ascii_strtoll(name + 1, NULL, 10) * (*name == 'b' ? 1 : 8);
    return loader_is_other_built_in(name) ? 0 : -1;
}

static gboolean resolve_type_name(NameScope *scope, Expr *expr, const Known *base, Known *known)
{
    const gint64 bits = built_in_bits(expr->name);
    KsyType *type =
        bits < 0 ? require_type(scope->loader, scope->type, expr->name, expr->line) : NULL;
    expr->user_type = type;
    expr->integer = bits > 0 ? (guint64)bits : G_MAXUINT64;
    *known = (Known){expr->type == EXPR_SIZEOF ? SORT_NUMBER : SORT_ANY};
    if (type && expr->type == EXPR_CAST)
        *known = known_object(scope, type, base->direct);
    if (expr->type == EXPR_SIZEOF)
        expr->name = NULL;
    return bits >= 0 || type;
}

static Sort sort_of_operation(const Expr *expr, const Known *first)
{
    if (expr->op <= OP_GREATER)
        return SORT_BOOLEAN;
    /* Strings add, and booleans have bits. */
    return first->sort == SORT_NUMBER && !first->is_list ? SORT_NUMBER : SORT_ANY;
}

/* A word such as `yes` is a boolean, unless a field has that name. */
static void resolve_boolean(const NameScope *scope, Expr *expr)
{
    gboolean truth = FALSE;
    if (expr->type != EXPR_NAME || !yaml_word_is_boolean(expr->name, &truth) ||
        g_hash_table_contains(scope->type->attrs_by_id, expr->name))
        return;
    expr->type = EXPR_BOOLEAN;
    expr->integer = (guint64)truth;
}

static gboolean resolve(NameScope *scope, Expr *expr, Known *known)
{
    static const Sort LITERALS[] = {SORT_NUMBER, SORT_NUMBER, SORT_BOOLEAN, SORT_OTHER,
                                    SORT_OTHER,  SORT_ANY,    SORT_OTHER};
    resolve_boolean(scope, expr);
    Known first = expr->type == EXPR_NAME ? known_object(scope, scope->type, TRUE) : (Known){0};
    for (guint i = 0; expr->operands && i < expr->operands->len; i++)
        if (!resolve(scope, expr_operand(expr, i), i == 0 ? &first : known))
            return FALSE;
    if (scope->work > MOST_WORK)
        return loader_fail(scope->loader, expr->line, "the types are too intricate to be checked");
    *known = (Known){expr->type <= EXPR_ENUM ? LITERALS[expr->type] : SORT_ANY};
    switch (expr->type) {
    case EXPR_ENUM:
        return resolve_enum_value(scope, expr);
    case EXPR_NAME:
    case EXPR_MEMBER:
        return resolve_member(scope, expr, &first, known);
    case EXPR_INDEX:
        if (first.is_list)
            *known = (Known){first.sort, FALSE, first.types, first.direct};
        return TRUE;
    case EXPR_CAST:
    case EXPR_SIZEOF:
        return resolve_type_name(scope, expr, &first, known);
    case EXPR_UNARY:
    case EXPR_BINARY:
        known->sort = sort_of_operation(expr, &first);
        return TRUE;
    default:
        return TRUE;
    }
}

/* `expr` may be NULL. */
static void resolve_as(NameScope *scope, Expr *expr, Sort wanted, const char *key)
{
    Known known = {0};
    if (!expr || scope->loader->problem || !resolve(scope, expr, &known) || wanted == SORT_ANY ||
        (!known.is_list && (known.sort == wanted || known.sort == SORT_ANY)))
        return;
    g_autofree char *quoted = quote(expr->source);
    loader_fail(scope->loader, expr->line, "%s: expected %s, which %s is not", key,
                wanted == SORT_NUMBER ? "a number" : "true or false", quoted);
}

static void resolve_peeking(NameScope *scope, Expr *expr, Sort wanted, const char *key)
{
    scope->peeks = TRUE;
    resolve_as(scope, expr, wanted, key);
    scope->peeks = FALSE;
}

/* These have `_`. */
static void resolve_rules_and_slots(NameScope *scope, const Attr *attr)
{
    resolve_as(scope, attr->adjustment, SORT_ANY, "-savefs-adjust");
    for (guint i = 0; attr->rules && i < attr->rules->len; i++) {
        const KsyRule *rule = attr->rules->pdata[i];
        (rule->refuses ? resolve_as : resolve_peeking)(scope, rule->broken, SORT_BOOLEAN, "if");
    }
    if (!attr->slots)
        return;
    scope->of_slot = TRUE;
    resolve_peeking(scope, attr->slots->used, SORT_BOOLEAN, "-savefs-used");
    resolve_peeking(scope, attr->slots->number, SORT_NUMBER, "number");
    resolve_peeking(scope, attr->slots->newest, SORT_NUMBER, "newest");
    scope->of_slot = FALSE;
}

static void resolve_checksum(NameScope *scope, const KsyChecksum *checksum)
{
    for (guint i = 0; i < checksum->ranges->len; i++)
        resolve_as(scope, checksum->ranges->pdata[i], SORT_NUMBER, i % 2 ? "to" : "from");
    resolve_peeking(scope, checksum->condition, SORT_BOOLEAN, "if");
    if (checksum->kind == CHECKSUM_FOLLOWER) {
        resolve_as(scope, checksum->result, SORT_ANY, "-savefs-follows");
        return;
    }
    resolve_as(scope, checksum->start, SORT_NUMBER, "start");
    resolve_as(scope, checksum->polynomial, SORT_NUMBER, "poly");
    scope->has_item = TRUE;
    resolve_as(scope, checksum->result, SORT_NUMBER, "result");
    scope->in_fold = TRUE;
    resolve_as(scope, checksum->step, SORT_NUMBER, "step");
    scope->in_fold = FALSE;
}

static void resolve_expressions(NameScope *scope, Attr *attr)
{
    scope->attr = NULL;
    scope->has_item = FALSE;
    resolve_as(scope, attr->condition, SORT_BOOLEAN, "if");
    resolve_as(scope, attr->value, SORT_ANY, "value");
    resolve_peeking(scope, attr->found, SORT_ANY, "-savefs-found");
    resolve_as(scope, attr->io, SORT_ANY, "io");
    resolve_as(scope, attr->position, SORT_NUMBER, "pos");
    if (attr->repeat == REPEAT_COUNT)
        resolve_as(scope, attr->count, SORT_NUMBER, "repeat-expr");
    scope->attr = attr;
    resolve_as(scope, attr->size, SORT_NUMBER, "size");
    resolve_as(scope, attr->unpacked_size, SORT_NUMBER, "-savefs-unpacked-size");
    resolve_as(scope, attr->switch_on, SORT_ANY, "switch-on");
    resolve_as(scope, attr->parent, SORT_ANY, "parent");
    resolve_as(scope, attr->process_key, SORT_ANY, "process");
    for (guint d = 0; d < attr->datums->len; d++) {
        const Datum *datum = attr_datum(attr, d);
        resolve_as(scope, datum->when, SORT_ANY, "cases");
        for (guint i = 0; datum->arguments && i < datum->arguments->len; i++)
            resolve_as(scope, datum->arguments->pdata[i], SORT_ANY, "type");
    }
    if (attr->checksum)
        resolve_checksum(scope, attr->checksum);
    scope->has_item = TRUE;
    resolve_as(scope, attr->valid, SORT_BOOLEAN, "valid");
    resolve_rules_and_slots(scope, attr);
    if (attr->repeat == REPEAT_UNTIL)
        resolve_as(scope, attr->count, SORT_BOOLEAN, "repeat-until");
}

static void resolve_datum(KsyLoader *loader, Attr *attr, Datum *datum)
{
    if (datum->type == DATUM_INTEGER || datum->type == DATUM_BITS)
        datum->enumeration = attr->enumeration;
    else if (attr->enumeration && !attr->switch_on)
        loader_fail(loader, attr->line, "%s: only a whole number can have an \"enum\"", attr->id);
    resolve_alphabet(loader, attr, datum);
    if (datum->flags)
        datum->flags->enumeration =
            require_enum(loader, attr->owner, datum->flags->enum_name, attr->line);
    if (datum->type != DATUM_OBJECT)
        return;
    KsyType *type = datum->user_type =
        require_type(loader, attr->owner, datum->type_name, datum->line);
    if (!type || !attr_is_stored(attr))
        return;
    const guint given = datum->arguments ? datum->arguments->len : 0;
    if (given != type->n_parameters)
        loader_fail(loader, datum->line, "%s takes %u arguments, not %u", type->name,
                    type->n_parameters, given);
    GPtrArray *parents = type->parents;
    if (attr->parent)
        type->parents = NULL;
    else if (parents && !attr->orphan &&
             (!parents->len || parents->pdata[parents->len - 1] != attr->owner))
        g_ptr_array_add(parents, attr->owner);
}

gboolean resolve_names(KsyLoader *loader)
{
    const Description *description = loader->description;
    for (guint t = 0; t < description->all_types->len; t++) {
        KsyType *type = description->all_types->pdata[t];
        for (guint a = 0; a < type->attrs->len && !loader->problem; a++) {
            Attr *attr = type_attr(type, a);
            if (attr->enum_name)
                attr->enumeration = require_enum(loader, type, attr->enum_name, attr->line);
            for (guint d = 0; d < attr->datums->len && !loader->problem; d++)
                resolve_datum(loader, attr, attr_datum(attr, d));
        }
    }
    NameScope scope = {loader, description->root};
    resolve_peeking(&scope, description->condition, SORT_BOOLEAN, "-savefs-if");
    for (guint t = 0; t < description->all_types->len && !loader->problem; t++) {
        scope.type = description->all_types->pdata[t];
        if (scope.type->order_switch)
            resolve_expressions(&scope, scope.type->order_switch);
        for (guint a = 0; a < scope.type->attrs->len; a++)
            resolve_expressions(&scope, type_attr(scope.type, a));
    }
    return !loader->problem;
}

void resolve_question(KsyLoader *loader, Expr *expr)
{
    resolve_peeking(&(NameScope){loader, loader->description->root}, expr, SORT_ANY, "");
}
