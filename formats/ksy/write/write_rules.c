#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/rules.h"
#include "formats/ksy/write/writer.h"

gboolean write_keeps_rules(KsyOutput *output, KsySite site, const KsyValue *item,
                           const RecordCursor *cursor, gboolean limits_only)
{
    for (guint i = 0; !output->job->adjustments && site.attr->rules && i < site.attr->rules->len;
         i++) {
        const KsyRule *rule = site.attr->rules->pdata[i];
        g_autofree char *breach = rule->refuses && !(limits_only && rule->message)
                                      ? rule_find_breach(output->run, site, item, rule)
                                      : NULL;
        const Residue *held = breach ? output_residue(output, RESIDUE_HELD, site) : NULL;
        if (breach && (!held || held->number != rule_mark_of(item)))
            return output_fail(output, cursor, FAULT_UNFIT, "%s", breach);
    }
    return TRUE;
}

static void note_adjustment(const KsyOutput *output, KsySite site, const RecordCursor *cursor)
{
    const KsyValue *item = site_value(site);
    KsyScope scope = {output->run, site.object, site.index, item, .quiet = TRUE};
    KsyValue wanted = {0};
    if (!cursor->keys || !expr_try(site.attr->adjustment, &scope, &wanted))
        return;
    wanted.datum = item->datum;
    wanted = leaf_of_bits(item->datum, leaf_bits(&wanted));
    GString *text = g_string_new(NULL);
    leaf_print(&wanted, ENDIAN_BIG, text);
    g_autofree char *path = cursor_record_path(cursor);
    g_hash_table_insert(output->job->adjustments,
                        g_strdup_printf("%s:%s:%d", path, cursor->key, site.index),
                        g_string_free(text, FALSE));
}

static gboolean look_at_item(KsySite site, gpointer data)
{
    KsyOutput *output = data;
    g_autofree char *key = NULL;
    const RecordCursor cursor = write_recall_cursor(site, &key);
    if (site.attr->adjustment && output->job->adjustments)
        note_adjustment(output, site, &cursor);
    return write_keeps_rules(output, site, site_value(site), &cursor, FALSE) && !output->run->error;
}

gboolean write_late_checks(KsyOutput *output)
{
    return late_checks_walk(output->run, look_at_item, output);
}
