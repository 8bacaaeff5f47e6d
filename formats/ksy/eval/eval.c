#include "formats/ksy/eval/eval.h"

#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/methods.h"
#include "formats/ksy/eval/peek.h"
#include "formats/ksy/model/measure.h"

enum {
    FETCH_LEVELS = 4, /* of the stack, in those of an expression */
    MOST_ARGUMENTS = 2,
};

static gboolean evaluate(const Expr *expr, KsyScope *scope, KsyValue *value);

static void meet_unsure(KsyScope *scope, gboolean blind)
{
    scope->unsure = TRUE;
    scope->blind |= blind;
}

/* `value` comes as the instance's usual one. */
static gboolean take_found(KsyRun *run, KsySite site, KsyValue *value)
{
    const KsyValueType type = value->type;
    if (type != VALUE_INTEGER && type != VALUE_BOOLEAN)
        return run_fail(run, "%s: -savefs-found is for a whole number, or true or false",
                        site.attr->id);
    if (run->recall) {
        run->recall(run->fetch_data, site, &value->integer);
        value->integer = type == VALUE_BOOLEAN ? value->integer != 0 : value->integer;
        return TRUE;
    }
    KsyScope scope = scope_at(run, site);
    scope.quiet = TRUE;
    return expr_evaluate(site.attr->found, &scope, value) &&
           (value->type == type ||
            run_fail(run, "%s: -savefs-found and \"value\" differ in type", site.attr->id));
}

static gboolean compute_instance(KsyRun *run, KsyObject *object, const Attr *attr)
{
    KsyValue *slot = &object->values[attr->index];
    KsyScope inner = {run, object, -1};
    gboolean present = TRUE;
    KsyValue value = {VALUE_ABSENT};
    slot->type = VALUE_BUSY;
    const gboolean computed =
        (!attr->condition || expr_boolean(attr->condition, &inner, &present)) &&
        (!present || (expr_evaluate(attr->value, &inner, &value) &&
                      (!attr->found || take_found(run, (KsySite){object, attr, -1}, &value))));
    if (attr->enumeration && value.type == VALUE_INTEGER)
        value.datum = &attr->enumeration->datum;
    value.unsure = inner.unsure != 0;
    value.blind = inner.blind != 0;
    *slot = computed ? value : (KsyValue){VALUE_UNREAD};
    return computed;
}

/* Makes sure that the attribute has its value. */
static gboolean reach(KsyRun *run, KsyObject *object, const Attr *attr)
{
    static const char *const REASONS[] = {[VALUE_UNREAD] = "has not been read yet",
                                          [VALUE_LEFT_OUT] = "cannot be read",
                                          [VALUE_BUSY] = "depends on itself"};
    const KsyValue *slot = &object->values[attr->index];
    if (slot->type == VALUE_UNREAD && attr->role == ATTR_COMPUTED)
        return compute_instance(run, object, attr);
    if (slot->type == VALUE_UNREAD && attr->role == ATTR_POSITIONED) {
        const gboolean fetched = run_descend(run, FETCH_LEVELS) &&
                                 run->fetch(run->fetch_data, (KsySite){object, attr, -1});
        run->depth -= FETCH_LEVELS;
        if (!fetched)
            return run_fail(run, "\"%s\" cannot be read", attr->id);
    }
    return slot->type >= VALUE_ABSENT || run_fail(run, "\"%s\" %s", attr->id, REASONS[slot->type]);
}

static gboolean attr_evaluate(KsyScope *scope, KsyObject *object, const Attr *attr, KsyValue *value)
{
    KsyValue *slot = &object->values[attr->index];
    if (!reach(scope->run, object, attr))
        return FALSE;
    if (slot->unsure) {
        meet_unsure(scope, slot->blind);
        slot->consulted |= !scope->quiet;
    }
    *value = (KsyValue){slot->type, slot->big, .length = slot->length, .integer = slot->integer,
                        .datum = slot->datum};
    return value_load(scope->run, value);
}

static const Attr *find_attr(KsyRun *run, const Expr *expr, const KsyObject *object)
{
    const Attr *attr = expr->attr && expr->attr->owner == object->type
                           ? expr->attr
                           : g_hash_table_lookup(object->type->attrs_by_id, expr->name);
    if (!attr)
        run_fail(run, "%s has no field \"%s\"", object->type->name, expr->name);
    return attr;
}

/* An imported file has a `_root` of its own. */
static KsyObject *root_of(KsyObject *object)
{
    while (object->site.object && object->site.object->type->top == object->type->top)
        object = object->site.object;
    return object->type == object->type->top ? object : NULL;
}

static gboolean member_of_object(const Expr *expr, KsyScope *scope, KsyObject *object,
                                 KsyValue *value)
{
    if (expr->special == SPECIAL_IO) {
        *value = (KsyValue){VALUE_STREAM, .stream = object->stream};
        return TRUE;
    }
    if (expr->special) {
        KsyObject *other = expr->special == SPECIAL_ROOT ? root_of(object) : object->parent;
        *value = (KsyValue){other ? VALUE_OBJECT : VALUE_ABSENT, .object = other};
        return TRUE;
    }
    const Attr *attr = find_attr(scope->run, expr, object);
    return attr && attr_evaluate(scope, object, attr, value);
}

static gboolean member_of_stream(const char *name, KsyScope *scope, KsyStream *stream,
                                 KsyValue *value)
{
    if (stream->anchor && stream->anchor->unsure && !g_str_equal(name, "size")) {
        meet_unsure(scope, stream->anchor->blind);
        stream->anchor->consulted |= !scope->quiet;
    }
    if (g_str_equal(name, "pos")) {
        *value = value_of_integer((gint64)stream->position);
        return TRUE;
    }
    if (stream->elastic) {
        meet_unsure(scope, stream->blind);
        stream->consulted |= !scope->quiet;
    }
    const gboolean size = g_str_equal(name, "size");
    *value = size ? value_of_integer((gint64)stream->size)
                  : value_of_boolean(stream->position >= stream->size && stream->bits_left == 0);
    return size || g_str_equal(name, "eof") || run_fail(scope->run, "a stream has no \"%s\"", name);
}

static gboolean evaluate_member(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    KsyValue base = {0};
    KsyValue arguments[MOST_ARGUMENTS] = {{0}};
    const guint count = expr->operands->len - 1;
    if (!evaluate(expr_operand(expr, 0), scope, &base))
        return FALSE;
    if (base.type == VALUE_OBJECT && count == 0)
        return member_of_object(expr, scope, base.object, value);
    if (base.type == VALUE_STREAM && count == 0)
        return member_of_stream(expr->name, scope, base.stream, value);
    for (guint i = 0; i < MIN(count, MOST_ARGUMENTS); i++)
        if (!evaluate(expr_operand(expr, i + 1), scope, &arguments[i]))
            return FALSE;
    return base.type == VALUE_STREAM
               ? stream_peek(scope->run, expr->name, base.stream, arguments, count, value)
               : value_call(scope->run, expr->name, &base, arguments, count, value);
}

static gboolean evaluate_name(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    if (expr->special == SPECIAL_WORD && scope->word) {
        *value = *scope->word;
        return TRUE;
    }
    if (expr->special != SPECIAL_INDEX && expr->special != SPECIAL_ITEM)
        return member_of_object(expr, scope, scope->self, value);
    if (expr->special == SPECIAL_ITEM && !scope->item)
        return run_fail(scope->run, "\"_\" stands for nothing here");
    *value = expr->special == SPECIAL_ITEM ? *scope->item : value_of_integer(scope->index);
    return value_load(scope->run, value);
}

static gboolean evaluate_truth(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    return evaluate(expr, scope, value) &&
           (value->type == VALUE_BOOLEAN ||
            run_fail(scope->run, "expected true or false, found %s", value_sort_name(value)));
}

static gboolean evaluate_operation(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    if (expr->type == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR))
        return evaluate_truth(expr_operand(expr, 0), scope, value) &&
               (value->integer == (expr->op == OP_OR) ||
                evaluate_truth(expr_operand(expr, 1), scope, value));
    KsyValue left = {0};
    KsyValue right = {0};
    const gboolean binary = expr->operands->len == 2;
    if (!evaluate(expr_operand(expr, 0), scope, &left) ||
        (binary && !evaluate(expr_operand(expr, 1), scope, &right)))
        return FALSE;
    return expr->type == EXPR_INDEX
               ? value_index(scope->run, &left, &right, value)
               : value_operate(scope->run, expr->op, &left, binary ? &right : NULL, value);
}

static gboolean evaluate_list(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    KsyRun *run = scope->run;
    gboolean literal = TRUE;
    *value = (KsyValue){VALUE_LIST, .list = list_new(run)};
    for (guint i = 0; value->list && expr->operands && i < expr->operands->len; i++) {
        KsyValue item = {0};
        if (!evaluate(expr_operand(expr, i), scope, &item) || !list_append(run, value->list, item))
            return FALSE;
        literal &= expr_operand(expr, i)->type == EXPR_INTEGER;
    }
    return value->list && (!literal || value_list_to_bytes(run, value));
}

static gboolean evaluate_format(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    *value = (KsyValue){VALUE_STRING, .data = ""};
    for (guint i = 0; i < expr->operands->len; i++) {
        const KsyValue start = *value;
        KsyValue part = {0};
        KsyValue text = {0};
        if (!evaluate(expr_operand(expr, i), scope, &part) ||
            !value_to_string(scope->run, &part, &text) ||
            !value_operate(scope->run, OP_ADD, &start, &text, value))
            return FALSE;
    }
    return TRUE;
}

static gboolean evaluate_cast(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    if (!evaluate(expr_operand(expr, 0), scope, value))
        return FALSE;
    if (expr->user_type && (value->type != VALUE_OBJECT || value->object->type != expr->user_type))
        return run_fail(scope->run, "expected a %s, found %s", expr->user_type->name,
                        value->type == VALUE_OBJECT ? value->object->type->name
                                                    : value_sort_name(value));
    return !g_str_equal(expr->name, "bytes") || value_list_to_bytes(scope->run, value);
}

static gboolean evaluate_literal(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    const gint64 integer = (gint64)(expr->negative ? -expr->integer : expr->integer);
    *value = (KsyValue){VALUE_INTEGER, !expr->negative && integer < 0, .integer = integer,
                        .datum = expr->enumeration ? &expr->enumeration->datum : NULL};
    if (expr->type == EXPR_FLOAT)
        *value = (KsyValue){VALUE_FLOAT, .real = expr->real};
    else if (expr->type == EXPR_BOOLEAN)
        *value = value_of_boolean(integer != 0);
    else if (expr->type == EXPR_STRING)
        *value = (KsyValue){VALUE_STRING, .length = (guint32)expr->length, .data = expr->name};
    if (expr->type != EXPR_SIZEOF)
        return TRUE;
    *value = value_of_integer(0);
    return expr_constant(expr, &value->integer) ||
           run_fail(scope->run, "that size is not a constant");
}

static gboolean dispatch(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    switch (expr->type) {
    case EXPR_FORMAT:
        return evaluate_format(expr, scope, value);
    case EXPR_LIST:
        return evaluate_list(expr, scope, value);
    case EXPR_NAME:
        return evaluate_name(expr, scope, value);
    case EXPR_MEMBER:
        return evaluate_member(expr, scope, value);
    case EXPR_CAST:
        return evaluate_cast(expr, scope, value);
    case EXPR_INDEX:
    case EXPR_UNARY:
    case EXPR_BINARY:
        return evaluate_operation(expr, scope, value);
    case EXPR_CHOICE:
        return evaluate_truth(expr_operand(expr, 0), scope, value) &&
               evaluate(expr_operand(expr, value->integer ? 1 : 2), scope, value);
    default:
        return evaluate_literal(expr, scope, value);
    }
}

static gboolean evaluate(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    KsyRun *run = scope->run;
    const gboolean evaluated =
        run_descend(run, 1) && run_spend(run, 1) && dispatch(expr, scope, value);
    run->depth--;
    return evaluated;
}

/* The innermost expression is the one that is named. */
gboolean expr_fail(const Expr *expr, KsyRun *run)
{
    if (run->error_is_placed || expr->line == 0)
        return FALSE;
    g_autofree char *why = run_take_error(run);
    g_autofree char *quoted = quote(expr->source ? expr->source : "");
    const KsyFile *file = description_file_at(run->description, expr->line);
    run->error_is_placed = TRUE;
    return run_fail(run, "%s, %s%s%sat %s:%u", why, expr->source ? "in " : "",
                    expr->source ? quoted : "", expr->source ? " " : "", file->name,
                    expr->line - file->base);
}

gboolean expr_evaluate(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    return evaluate(expr, scope, value) || expr_fail(expr, scope->run);
}

gboolean expr_integer(const Expr *expr, KsyScope *scope, gint64 *integer)
{
    KsyValue value = {0};
    if (!expr_evaluate(expr, scope, &value))
        return FALSE;
    if (!value_as_shown(scope->run, &value))
        return expr_fail(expr, scope->run);
    *integer = value.big ? G_MAXINT64 : value.integer;
    return value.type == VALUE_INTEGER ||
           run_fail(scope->run, "expected a whole number, found %s", value_sort_name(&value)) ||
           expr_fail(expr, scope->run);
}

gboolean expr_boolean(const Expr *expr, KsyScope *scope, gboolean *truth)
{
    KsyValue value = {0};
    const gboolean evaluated = evaluate_truth(expr, scope, &value);
    *truth = value.integer != 0;
    return evaluated || expr_fail(expr, scope->run);
}

gboolean expr_try(const Expr *expr, KsyScope *scope, KsyValue *value)
{
    KsyRun *run = scope->run;
    if (run->error)
        return FALSE;
    if (expr_evaluate(expr, scope, value) && value_as_shown(run, value) &&
        (value->type == VALUE_INTEGER || value->type == VALUE_BOOLEAN))
        return TRUE;
    if (!run->exhausted)
        g_free(run_take_error(run));
    return FALSE;
}

gboolean derivation_find_field(const Expr *expr, KsyScope *scope, KsySite *field)
{
    const Expr *path = expr->derivation->field;
    KsyValue base = {VALUE_OBJECT, .object = scope->self};
    if (path->type == EXPR_MEMBER && !evaluate(expr_operand(path, 0), scope, &base))
        return expr_fail(expr, scope->run);
    if (base.type != VALUE_OBJECT)
        run_fail(scope->run, "%s has no \"%s\"", value_sort_name(&base), path->name);
    *field = (KsySite){base.object,
                       scope->run->error ? NULL : find_attr(scope->run, path, base.object), -1};
    if (field->attr && field->attr->derivable && reach(scope->run, field->object, field->attr) &&
        site_attr_value(*field)->type == VALUE_INTEGER)
        return TRUE;
    run_fail(scope->run, "\"%s\" is not there", path->name);
    return expr_fail(expr, scope->run);
}

gint64 derivation_apply(const Derivation *derivation, gint64 field)
{
    gint64 amount = 0;
    if (derivation->divides)
        integers_combine(OP_DIVIDE, field, derivation->factor, &amount);
    else if (__builtin_mul_overflow(field, derivation->factor, &amount) ||
             __builtin_add_overflow(amount, derivation->offset, &amount))
        return G_MAXINT64;
    return amount;
}

gboolean derivation_solve(const Derivation *derivation, gint64 amount, gint64 *field)
{
    *field = derivation->divides ? amount * derivation->factor
                                 : (amount - derivation->offset) / derivation->factor;
    return derivation_apply(derivation, *field) == amount;
}

gboolean attr_choose(const Attr *attr, KsyScope *scope, const Datum **datum)
{
    KsyValue subject = {0};
    if (attr->switch_on && !expr_evaluate(attr->switch_on, scope, &subject))
        return FALSE;
    for (guint i = 0; i < attr->datums->len; i++) {
        KsyValue candidate = {0};
        KsyValue same = value_of_boolean(TRUE);
        *datum = attr_datum(attr, i);
        const Expr *when = (*datum)->when;
        if (when && !expr_evaluate(when, scope, &candidate))
            return FALSE;
        if (when && subject.type == VALUE_ABSENT)
            continue;
        if (when && !value_operate(scope->run, OP_EQUAL, &subject, &candidate, &same))
            return expr_fail(when, scope->run);
        if (same.integer)
            return TRUE;
    }
    *datum = NULL;
    return TRUE;
}

static gboolean choose_order(KsyRun *run, KsyObject *object)
{
    const Datum *chosen = NULL;
    if (!attr_choose(object->type->order_switch, &(KsyScope){run, object, -1}, &chosen))
        return FALSE;
    if (chosen)
        object->order = chosen->order;
    return chosen || run_fail(run, "no case of the \"endian\" switch fits");
}

KsyObject *object_begin(KsyRun *run, const KsyType *type, const Datum *datum, KsySite site,
                        KsyStream *stream)
{
    KsyObject *object =
        run_spend(run, type->attrs->len) ? object_new(run, type, site, stream) : NULL;
    KsyScope scope = scope_at(run, site);
    for (guint i = 0; object && i < type->n_parameters; i++)
        if (!expr_evaluate(datum->arguments->pdata[i], &scope, &object->values[i]))
            return NULL;
    if (object && site.attr && (site.attr->parent || site.attr->orphan)) {
        KsyValue parent = {0};
        if (site.attr->parent && !expr_evaluate(site.attr->parent, &scope, &parent))
            return NULL;
        object->parent = parent.type == VALUE_OBJECT ? parent.object : NULL;
    }
    return object && (!type->order_switch || choose_order(run, object)) ? object : NULL;
}

static char *describe_item(const KsyValue *item)
{
    if (item->type < VALUE_INTEGER || item->type > VALUE_BYTES)
        return g_strdup("the value");
    g_autoptr(GString) text = g_string_new(NULL);
    KsyValue start = *item;
    start.length = MIN(start.length, 100);
    leaf_print(&start, ENDIAN_BIG, text);
    return quote(text->str);
}

gboolean item_is_valid(KsyScope *scope, const Attr *attr, const KsyValue *item, char **why)
{
    if (!attr->valid && !attr->only_named)
        return TRUE;
    gboolean valid = TRUE;
    /* It may also be called by its name. */
    if (scope->index < 0)
        scope->self->values[attr->index] = *item;
    scope->item = item;
    scope->quiet = TRUE;
    if (attr->valid && !expr_boolean(attr->valid, scope, &valid))
        return FALSE;
    g_autofree char *found = valid && !attr->only_named ? NULL : describe_item(item);
    if (!valid)
        *why = g_strdup_printf("%s is not valid; the description asks for %s", found,
                               attr->valid->source);
    else if (found && !g_ascii_isalpha(found[1]))
        *why = g_strdup_printf("%s is not valid; it has no name in the enum %s", found,
                               attr->enum_name);
    return !*why;
}

gboolean instance_find_stream(KsyRun *run, KsySite site, KsyStream **stream)
{
    KsyValue io = {VALUE_STREAM, .stream = site.object->stream};
    KsyScope scope = scope_at(run, site);
    if (site.attr->io && !expr_evaluate(site.attr->io, &scope, &io))
        return FALSE;
    *stream = io.stream;
    return io.type == VALUE_STREAM ||
           run_fail(run, "expected a stream, found %s", value_sort_name(&io)) ||
           expr_fail(site.attr->io, run);
}
