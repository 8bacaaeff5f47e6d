#include "formats/ksy/eval/rules.h"

#include "formats/base/checksum.h"
#include "formats/ksy/eval/eval.h"
#include "formats/ksy/eval/leaf.h"

static gboolean walk_attr(KsySite site, ItemFunc func, gpointer data)
{
    const KsyValue *value = site_attr_value(site);
    if (value->type != VALUE_LIST)
        return !value_is_there(value) || func(site, data);
    for (site.index = 0; (guint32)site.index < value->list->count; site.index++)
        if (value_is_there(site_value(site)) && !func(site, data))
            return FALSE;
    return TRUE;
}

gboolean late_checks_walk(KsyRun *run, ItemFunc func, gpointer data)
{
    for (guint i = 0; i < run->holders->len; i++) {
        KsyObject *object = run->holders->pdata[i];
        for (guint a = 0; object->type->has_late_checks && a < object->type->n_stored; a++) {
            const Attr *attr = type_attr(object->type, a);
            if ((attr->rules || attr->adjustment) &&
                !walk_attr((KsySite){object, attr, -1}, func, data))
                return FALSE;
        }
    }
    return TRUE;
}

static void print_limit(const Datum *datum, gint64 limit, GString *out)
{
    KsyValue value = value_of_integer(limit);
    value.datum = datum->scale.per ? datum : NULL;
    leaf_print(&value, ENDIAN_BIG, out);
}

char *rule_find_breach(KsyRun *run, KsySite site, const KsyValue *item, const KsyRule *rule)
{
    KsyScope scope = {run, site.object, site.index, item, .quiet = TRUE};
    KsyValue broken = {0};
    if (!expr_try(rule->broken, &scope, &broken) || !broken.integer)
        return NULL;
    if (rule->message)
        return g_strdup(rule->message);
    GString *message = g_string_new(NULL);
    leaf_print(item, ENDIAN_BIG, message);
    g_string_append(message, rule->is_least ? " is below the game's limit of "
                                            : " is above the game's limit of ");
    print_limit(item->datum, rule->limit, message);
    return g_string_free(message, FALSE);
}

gint64 rule_mark_of(const KsyValue *value)
{
    if (value->type == VALUE_STRING || value->type == VALUE_BYTES)
        return checksum_crc32(value_contents(value));
    return value->type == VALUE_OBJECT ? 0 : value->integer;
}

char *rules_describe_limits(const Attr *attr, const Datum *datum)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; attr->rules && i < attr->rules->len; i++) {
        const KsyRule *rule = attr->rules->pdata[i];
        if (!rule->message)
            print_limit(datum, rule->limit,
                        g_string_append(text, rule->is_least ? "; at least " : "; at most "));
    }
    return g_string_free(text, text->len == 0);
}
