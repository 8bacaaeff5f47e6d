/* The keys that savefs adds to an attribute, but for those of load_checksum.c and load_shown.c. */
#include "formats/ksy/load/loader.h"

static void load_unpacked_size(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    if (attr->process != PROCESS_ZLIB)
        loader_fail(loader, node->line, "%s: -savefs-unpacked-size needs \"process: zlib\"",
                    attr->id);
    attr->denies_unpacked_size = loader_is_false(node);
    if (!attr->denies_unpacked_size)
        attr->unpacked_size = loader_expression(loader, node);
}

static void add_rule(KsyLoader *loader, Attr *attr, KsyRule rule)
{
    if (!attr->rules)
        attr->rules = description_array(loader->description);
    g_ptr_array_add(attr->rules,
                    description_keep(loader->description, g_memdup2(&rule, sizeof rule)));
}

static void load_limit(KsyLoader *loader, Attr *attr, const Yaml *node, gboolean is_least)
{
    const char *key = is_least ? "-savefs-min" : "-savefs-max";
    const Yaml *given = yaml_get(node, key);
    const Datum *datum = attr_datum(attr, 0);
    if (!given)
        return;
    if ((!datum_is_number(datum) && !datum->bcd) || datum->flags ||
        (datum->type == DATUM_BITS && datum->width == 1))
        loader_fail(loader, given->line, "%s is for a number", key);
    const gint64 limit = loader_integer(loader, given, key, G_MININT32, G_MAXUINT32, 0);
    g_autofree char *test = g_strdup_printf("_ %s %" G_GINT64_FORMAT, is_least ? "<" : ">", limit);
    add_rule(loader, attr,
             (KsyRule){.broken = loader_parse(loader, test, given->line),
                       .limit = limit,
                       .is_least = is_least,
                       .refuses = TRUE});
}

static void load_rules(KsyLoader *loader, Attr *attr, const Yaml *node, gboolean refuses)
{
    static const char *const KEYS[] = {"if", "say", NULL};
    const char *key = refuses ? "-savefs-refuse" : "-savefs-warn";
    const Yaml *given = yaml_get(node, key);
    for (guint i = 0; i < yaml_count_as_list(given); i++) {
        const Yaml *one = yaml_item_as_list(given, i);
        if (!loader_expect_keys(loader, one, key, KEYS))
            return;
        const char *message = loader_text(loader, yaml_get(one, "say"), "say");
        Expr *broken = loader_expression(loader, yaml_get(one, "if"));
        if (!broken || !message)
            loader_fail(loader, one->line, "%s needs \"if\" and \"say\"", key);
        else
            add_rule(loader, attr,
                     (KsyRule){.broken = broken,
                               .message = description_keep(loader->description, escape(message)),
                               .refuses = refuses});
    }
}

static gboolean is_up_to(const Expr *expr, guint64 most)
{
    return expr && expr->type == EXPR_INTEGER && expr->integer >= 1 && expr->integer <= most;
}

static void load_slots(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    static const char *const KEYS[] = {"if", "number", "newest", NULL};
    const gboolean named = node->type == YAML_MAP;
    if (named && !loader_expect_keys(loader, node, "-savefs-used", KEYS))
        return;
    KsySlots *slots = attr->slots = description_alloc(loader->description, KsySlots);
    *slots = (KsySlots){.used = loader_expression(loader, named ? yaml_get(node, "if") : node),
                        .number = loader_expression(loader, yaml_get(node, "number")),
                        .newest = loader_expression(loader, yaml_get(node, "newest"))};
    if (!slots->used || (slots->newest && !slots->number))
        loader_fail(loader, node->line,
                    "-savefs-used needs \"if\", and \"newest\" needs \"number\"");
    if (attr->repeat != REPEAT_COUNT || !is_up_to(attr->count, MOST_SLOTS) ||
        !is_up_to(attr->size, LARGEST_GAME_FILE) || attr->opaque || attr->process ||
        attr->switch_on || attr->padding >= 0 || attr_datum(attr, 0)->type != DATUM_OBJECT ||
        attr_datum(attr, 0)->terminator >= 0)
        loader_fail(loader, node->line,
                    "-savefs-used is for a list of up to %d objects of one type, with numbers for "
                    "its \"size\" and \"repeat-expr\"",
                    MOST_SLOTS);
}

static void require_whole_number(KsyLoader *loader, const Attr *attr, const char *key)
{
    if (attr->switch_on || attr->opaque || attr->checksum ||
        (attr_datum(attr, 0)->type != DATUM_INTEGER && attr_datum(attr, 0)->type != DATUM_BITS))
        loader_fail(loader, attr->line, "%s: %s is for a whole number that is shown", attr->id,
                    key);
}

static void load_relations(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    attr->adjustment = loader_expression(loader, yaml_get(node, "-savefs-adjust"));
    attr->counts_in = loader_name(loader, yaml_get(node, "-savefs-refers"), "-savefs-refers");
    loader->description->has_adjustments |= attr->adjustment != NULL;
    loader->description->has_references |= attr->counts_in != NULL;
    if (attr->adjustment)
        require_whole_number(loader, attr, "-savefs-adjust");
    if (attr->counts_in)
        require_whole_number(loader, attr, "-savefs-refers");
    const Datum *datum = attr_datum(attr, 0);
    if (attr->counts_in && (attr->repeat || attr->enum_name || datum->flags || datum->scale.per))
        loader_fail(loader, attr->line, "%s: -savefs-refers is for one plain number", attr->id);
}

void load_own_keys(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    attr->movable = loader_flag(loader, yaml_get(node, "-savefs-movable"), "-savefs-movable");
    load_shown_keys(loader, attr, node);
    if (yaml_get(node, "-savefs-unpacked-size"))
        load_unpacked_size(loader, attr, yaml_get(node, "-savefs-unpacked-size"));
    load_computed_keys(loader, attr, node);
    if (yaml_get(node, "-savefs-used"))
        load_slots(loader, attr, yaml_get(node, "-savefs-used"));
    load_relations(loader, attr, node);
    load_limit(loader, attr, node, TRUE);
    load_limit(loader, attr, node, FALSE);
    load_rules(loader, attr, node, TRUE);
    load_rules(loader, attr, node, FALSE);
    if (attr->rules && (attr->opaque || attr->checksum || attr->contents))
        loader_fail(loader, attr->line, "%s: a limit or a warning is for a field that is shown",
                    attr->id);
    attr->owner->has_late_checks |= attr->rules || attr->adjustment;
}
