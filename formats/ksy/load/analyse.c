/* What follows from a description as a whole: which fields are derived, and how each type and each
 * attribute is shown. */
#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/rules.h"
#include "formats/ksy/eval/table.h"
#include "formats/ksy/load/loader.h"
#include "formats/ksy/model/measure.h"

enum {
    LARGEST_FACTOR = G_MAXINT32,
    SMALL_ARRAY = 256, /* bytes; a longer array is a raw file */
};

static gboolean is_whole_number(const Attr *attr)
{
    const Datum *datum =
        attr->switch_on || attr->repeat || attr->checksum ? NULL : attr_datum(attr, 0);
    return datum && !datum->enumeration && !datum->flags && !datum->scale.per &&
           (datum->type == DATUM_INTEGER || (datum->type == DATUM_BITS && datum->width > 1));
}

static gboolean names_a_number(const Expr *expr)
{
    if (!expr->fields || (expr->type != EXPR_NAME && expr->type != EXPR_MEMBER))
        return FALSE;
    for (guint i = 0; i < expr->fields->len; i++)
        if (!is_whole_number(expr->fields->pdata[i]))
            return FALSE;
    return TRUE;
}

static gboolean is_modest(gint64 number)
{
    return number >= -LARGEST_FACTOR && number <= LARGEST_FACTOR;
}

/* As `factor * field + offset`, where the factor of a constant is 0. */
static gboolean linearise(const Expr *expr, Derivation *line)
{
    *line = (Derivation){0};
    if (names_a_number(expr)) {
        *line = (Derivation){expr, 1};
        return TRUE;
    }
    Derivation left = {0};
    Derivation right = {0};
    const gboolean negates = expr->type == EXPR_UNARY && expr->op == OP_NEGATE;
    const gboolean sums =
        expr->type == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT);
    if (!negates && !sums && (expr->type != EXPR_BINARY || expr->op != OP_MULTIPLY))
        return expr_constant(expr, &line->offset) && is_modest(line->offset);
    if (!linearise(expr_operand(expr, 0), negates ? &right : &left) ||
        (!negates && !linearise(expr_operand(expr, 1), &right)) || (left.field && right.field))
        return FALSE;
    line->field = left.field ? left.field : right.field;
    const gint64 sign = expr->op == OP_ADD ? 1 : -1;
    line->factor = negates || sums ? left.factor + sign * right.factor
                                   : left.factor * right.offset + right.factor * left.offset;
    line->offset = negates || sums ? left.offset + sign * right.offset : left.offset * right.offset;
    return is_modest(line->factor) && is_modest(line->offset);
}

static gboolean find_derivation(const Expr *expr, Derivation *found)
{
    if (expr->type != EXPR_BINARY || expr->op != OP_DIVIDE)
        return linearise(expr, found) && found->field && found->factor != 0;
    *found = (Derivation){expr_operand(expr, 0), .divides = TRUE};
    return names_a_number(found->field) && expr_constant(expr_operand(expr, 1), &found->factor) &&
           found->factor > 0 && is_modest(found->factor);
}

/* `certain`: the expression is evaluated whenever its attribute is there. */
static void derive(Description *description, const Attr *user, Expr *expr, gboolean certain)
{
    Derivation found;
    if (!expr || user->opaque || user->checksum || !find_derivation(expr, &found))
        return;
    expr->derivation = description_keep(description, g_memdup2(&found, sizeof found));
    for (guint i = 0; i < found.field->fields->len; i++) {
        Attr *field = found.field->fields->pdata[i];
        field->derivable = TRUE;
        field->always_derived |= certain && !user->condition && found.field->type == EXPR_NAME;
    }
}

static void derive_position(KsyLoader *loader, const Attr *attr)
{
    derive(loader->description, attr, attr->position, TRUE);
    const Derivation *found = attr->position ? attr->position->derivation : NULL;
    if (!found || found->divides || found->factor < 0)
        loader_fail(loader, attr->line,
                    "%s: -savefs-movable needs a \"pos\" that is a field, or a * field + b",
                    attr->id);
}

static void derive_unpacked_size(KsyLoader *loader, const Attr *attr, gboolean certain)
{
    derive(loader->description, attr, attr->unpacked_size, certain);
    const Derivation *found = attr->unpacked_size->derivation;
    if (!found || found->divides)
        loader_fail(loader, attr->unpacked_size->line,
                    "%s: -savefs-unpacked-size needs a field, or a * field + b", attr->id);
}

static gboolean is_one_byte(const Attr *attr)
{
    const Datum *datum = attr_datum(attr, 0);
    return datum->width <= (datum->type == DATUM_BITS ? 8 : 1);
}

static gboolean has_small_size(const Attr *attr)
{
    gint64 size = 0;
    if (expr_constant(attr->size, &size))
        return size <= SMALL_ARRAY;
    if (!attr->size || !names_a_number(attr->size))
        return FALSE;
    for (guint i = 0; i < attr->size->fields->len; i++)
        if (!is_one_byte(attr->size->fields->pdata[i]))
            return FALSE;
    return TRUE;
}

static void name_entry(KsyLoader *loader, Attr *attr)
{
    Description *description = loader->description;
    const gboolean taken =
        g_str_equal(attr->id, FIELDS_NAME) ||
        (attr->owner == description->root && g_str_equal(attr->id, FORMAT_RECORD_NAME));
    attr->entry_name = description_keep(description, g_strconcat(attr->id, taken ? "_" : "", NULL));
    attr->raw_name = description_keep(description, g_strconcat(attr->entry_name, RAW_SUFFIX, NULL));
    if (taken && g_hash_table_contains(attr->owner->attrs_by_id, attr->entry_name))
        loader_fail(loader, attr->line,
                    "\"%s\" would be shown as \"%s\", which is another field's id", attr->id,
                    attr->entry_name);
}

static void analyse_attr(KsyLoader *loader, Attr *attr)
{
    gboolean all_sized = TRUE;
    gboolean has_entries = FALSE;
    for (guint d = 0; d < attr->datums->len; d++) {
        Datum *datum = attr_datum(attr, d);
        datum->large = datum->type == DATUM_BYTES && !attr->contents && !datum->encoding &&
                       !attr->checksum && (attr->process == PROCESS_ZLIB || !has_small_size(attr));
        datum->field = leaf_field(attr, datum);
        g_autofree char *limits = rules_describe_limits(attr, datum);
        if (limits && attr->doc)
            datum->field.meaning =
                description_keep(loader->description, g_strconcat(attr->doc, limits, NULL));
        datum->listed = attr->repeat && !attr->switch_on;
        all_sized &= !datum_is_number(datum);
        has_entries |= datum->large || datum->type == DATUM_OBJECT;
    }
    attr->is_directory = attr->repeat && has_entries;
    attr->is_one_key = attr->repeat && !attr->switch_on && !all_sized;
    derive(loader->description, attr, attr->size, all_sized && !attr->repeat);
    if (attr->repeat == REPEAT_COUNT)
        derive(loader->description, attr, attr->count, TRUE);
    if (attr->movable)
        derive_position(loader, attr);
    if (attr->unpacked_size)
        derive_unpacked_size(loader, attr, all_sized && !attr->repeat);
    name_entry(loader, attr);
    if (attr->opaque && attr->repeat && attr->datums->len &&
        attr_datum(attr, 0)->type == DATUM_BITS)
        loader_fail(loader, attr->line, "a list of bit fields needs an \"id\"");
}

static const Attr *find_sole(const KsyType *type)
{
    const Attr *sole = NULL;
    for (guint a = 0; a < type->n_stored; a++) {
        if (!attr_is_shown(type_attr(type, a)))
            continue;
        if (sole)
            return NULL;
        sole = type_attr(type, a);
    }
    if (!sole || sole->repeat || sole->condition || sole->datums->len == 0)
        return NULL;
    for (guint d = 0; d < sole->datums->len; d++)
        if (attr_datum(sole, d)->type != DATUM_OBJECT)
            return NULL;
    return sole;
}

/* Adds the type to the `holders` of each type that it shows. Returns whether it has a list of
 * objects or a large array of its own. */
static gboolean note_holder(KsyType *type, GHashTable *holders)
{
    gboolean deep = FALSE;
    for (guint a = 0; a < type->n_stored; a++) {
        const Attr *attr = type_attr(type, a);
        for (guint d = 0; attr_is_shown(attr) && d < attr->datums->len; d++) {
            KsyType *inner = attr_datum(attr, d)->user_type;
            deep |= attr->is_directory || attr_datum(attr, d)->large;
            if (inner && !g_hash_table_contains(holders, inner))
                g_hash_table_insert(holders, inner, g_ptr_array_new());
            if (inner)
                g_ptr_array_add(g_hash_table_lookup(holders, inner), type);
        }
    }
    return deep;
}

static void find_flat_types(const GPtrArray *types)
{
    g_autoptr(GHashTable) holders =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) deep = g_ptr_array_new();
    for (guint t = 0; t < types->len; t++) {
        KsyType *type = types->pdata[t];
        type->sole = find_sole(type);
        type->flat = !note_holder(type, holders);
        if (!type->flat)
            g_ptr_array_add(deep, type);
    }
    for (guint i = 0; i < deep->len; i++) {
        const GPtrArray *around = g_hash_table_lookup(holders, deep->pdata[i]);
        for (guint h = 0; around && h < around->len; h++) {
            KsyType *holder = around->pdata[h];
            if (holder->flat)
                g_ptr_array_add(deep, holder);
            holder->flat = FALSE;
        }
    }
}

/* Whether an object always shows something. One that holds other objects is not looked into. */
static gboolean always_shows(const KsyType *type)
{
    for (guint depth = 0;
         type->sole && !type->sole->switch_on && !attr_may_lack(type->sole) && depth < MOST_LEVELS;
         depth++)
        type = attr_datum(type->sole, 0)->user_type;
    for (guint a = 0; a < type->n_stored; a++) {
        const Attr *attr = type_attr(type, a);
        if (attr_is_shown(attr) && !attr_may_lack(attr) && !attr->switch_on && !attr->derivable &&
            (!attr->repeat || attr->is_one_key) && !attr_datum(attr, 0)->user_type)
            return TRUE;
    }
    return FALSE;
}

static gboolean tells_presence(const Attr *attr)
{
    if (!attr_is_shown(attr) || attr->derivable || attr->repeat)
        return attr_is_shown(attr) && attr->repeat;
    for (guint d = 0; d < attr->datums->len; d++) {
        const Datum *datum = attr_datum(attr, d);
        if ((datum->user_type && !always_shows(datum->user_type)) ||
            (d + 1 == attr->datums->len && datum->when))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_named_like_checksum(const Attr *attr)
{
    static const char *const WORDS[] = {"checksum", "chksum", "cksum",  "csum", "crc",
                                        "adler",    "sha",    "digest", NULL};
    static const char *const IDS[] = {"sum", "check_sum", "hash", NULL};
    /* These speak of a checksum, and are none. */
    static const char *const ABOUT[] = {"has",  "is",    "use",   "len",       "size",
                                        "num",  "count", "ofs",   "offset",    "type",
                                        "kind", "flag",  "flags", "algorithm", NULL};
    if (attr_id_has_word(attr, ABOUT))
        return FALSE;
    return g_strv_contains(IDS, attr->id) || attr_id_has_word(attr, WORDS) ||
           strstr(attr->id, "md5") != NULL;
}

static KsySuspicion find_suspicion(const Attr *attr)
{
    if (!attr_is_plain_value(attr) || attr->denies_checksum)
        return SUSPICION_NONE;
    if (is_named_like_checksum(attr))
        return SUSPICION_NAME;
    const KsyType *type = attr->owner;
    const gboolean leads =
        attr->index == type->n_parameters ||
        (attr->index == type->n_parameters + 1 && type_attr(type, type->n_parameters)->contents);
    const gint64 bits = attr_bits(attr);
    if (attr->role == ATTR_SEQUENTIAL && (leads || attr->index + 1 == type->n_sequential) &&
        (bits == 16 || bits == 32))
        return SUSPICION_PLACE;
    return SUSPICION_NONE;
}

/* Only a console's description hides such an object. In any other, its empty record is part of the
 * stored tree. */
static gboolean has_no_shown_field(const Attr *attr)
{
    const KsyType *type = attr->repeat || attr->switch_on ? NULL : attr_datum(attr, 0)->user_type;
    for (guint a = 0; type && a < type->n_stored; a++)
        if (attr_is_shown(type_attr(type, a)))
            return FALSE;
    return type != NULL;
}

gboolean analyse_layout(KsyLoader *loader)
{
    const Description *description = loader->description;
    g_autoptr(GPtrArray) stored = g_ptr_array_new();
    for (guint t = 0; t < description->all_types->len; t++) {
        const KsyType *type = description->all_types->pdata[t];
        for (guint a = type->n_parameters; a < type->n_stored; a++)
            g_ptr_array_add(stored, type_attr(type, a));
    }

    /* Each pass needs what those before it have found for all attributes. */
    Attr *const *attrs = (Attr *const *)stored->pdata;
    for (guint i = 0; i < stored->len; i++)
        analyse_attr(loader, attrs[i]);
    for (guint i = 0; i < stored->len && claim_is_of_console(&description->claim); i++)
        attrs[i]->shows_nothing = has_no_shown_field(attrs[i]);
    find_flat_types(description->all_types);
    for (guint i = 0; i < stored->len; i++)
        attrs[i]->suspicion = find_suspicion(attrs[i]);
    for (guint i = 0; i < stored->len; i++) {
        attrs[i]->tells_presence = attrs[i]->condition && tells_presence(attrs[i]);
        attrs[i]->row_width = table_row_width(description, attrs[i]);
        attrs[i]->stands_alone = elements_stand_alone(description, attrs[i]);
    }
    return !loader->problem;
}
