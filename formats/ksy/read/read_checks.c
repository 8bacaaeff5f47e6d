/* What a reader looks at once all values are there: computed fields, rules, and found instances. */
#include "formats/ksy/eval/checksum.h"
#include "formats/ksy/eval/eval.h"
#include "formats/ksy/eval/rules.h"
#include "formats/ksy/read/reader.h"
#include "formats/model/value.h"

/* Whether the bytes are those of a slot that was never used, or was erased. */
static gboolean is_blank(const ChecksumField *field)
{
    enum {
        SHORTEST_FILL = 16 /* of a byte other than 0x00 and 0xff */
    };
    const guchar *data = (const guchar *)field->stream->data;
    const gsize own_end = field->offset + checksum_field_width(field);
    int fill = -1;
    for (gsize at = field->from; at < field->to; at++) {
        if (at >= field->offset && at < own_end)
            continue;
        if (fill >= 0 && data[at] != fill)
            return FALSE;
        fill = data[at];
    }
    return fill <= 0 || fill == G_MAXUINT8 || field->to - field->from >= SHORTEST_FILL;
}

static gboolean covers_unused_slot(const KsyReading *reading, const ChecksumField *field)
{
    const guintptr start = (guintptr)field->stream->data + field->from;
    const GArray *slots = reading->unused_slots;
    for (guint i = 0; i < slots->len && run_spend(reading->run, 1); i++) {
        const Bytes slot = g_array_index(slots, Bytes, i);
        const guintptr offset = start - (guintptr)slot.data;
        if (offset < slot.length && field->to - field->from <= slot.length - offset)
            return TRUE;
    }
    return FALSE;
}

/* Returns whether the wrong checksum is to be kept. */
static gboolean judge_wrong(KsyReading *reading, const ChecksumField *field, Bytes found,
                            Bytes right)
{
    const gboolean required = field->site.attr->checksum->required;
    const gboolean blank = is_blank(field);
    if (!checksum_field_counts(reading->run, field) || covers_unused_slot(reading, field) ||
        (blank && !required))
        return TRUE;
    g_autofree char *have = hex_encode((const guint8 *)found.data, found.length);
    g_autofree char *want = hex_encode((const guint8 *)right.data, right.length);
    const Description *description = reading->run->description;
    const gboolean known = claim_is_of_console(&description->claim);
    if (required && (blank || reading->checksums == CHECKSUMS_JUDGED)) {
        reading->foreign |= blank || !known;
        return run_fail(reading->run, "the checksum is %s, where the bytes give %s%s", have, want,
                        reading->foreign ? "" : "; \"savefs check --fix\" mends that");
    }
    if (reading->checksums == CHECKSUMS_DROPPED) {
        read_remark(reading, field->site, REMARKED_CHECKSUM, "fixed: the checksum was %s", have);
        return FALSE;
    }
    g_autofree char *whose =
        known ? g_strdup_printf("this \"%s\" save is damaged: ", description->id) : g_strdup("");
    read_remark(reading, field->site, REMARKED_CHECKSUM,
                "%sthe checksum is %s, where the bytes give %s; an edit of them mends that, and so "
                "does \"savefs check --fix\"",
                whose, have, want);
    return TRUE;
}

static gboolean keep_seed(KsyReading *reading, ChecksumField field, Bytes subject, Bytes found)
{
    KsyRun *run = reading->run;
    if (!checksum_field_find_seed(run, &field, subject, found))
        return FALSE;
    Residue residue = {RESIDUE_SEED, field.site, field.seed};
    g_autoptr(GBytes) unknown =
        checksum_field_unknown_bytes(run, &field, field.stream->data, reading->checksum_fields);
    if (unknown && residue_seal(run, bytes_of_gbytes(unknown), (Bytes){"", 0}, &residue.bytes))
        read_residue(reading, residue);
    return !run->error;
}

static gboolean check_field(KsyReading *reading, ChecksumField field)
{
    KsyRun *run = reading->run;
    const ChecksumKind kind = field.site.attr->checksum->kind;
    g_autoptr(GBytes) subject = checksum_field_find_range(run, &field)
                                    ? checksum_field_subject(run, &field, field.stream->data)
                                    : NULL;
    const Bytes found = {field.stream->data + field.offset, checksum_field_width(&field)};
    Bytes right = {0};
    if (subject && field.site.attr->checksum->relative)
        return keep_seed(reading, field, bytes_of_gbytes(subject), found);
    if (!subject || !checksum_field_compute(run, &field, bytes_of_gbytes(subject), &right) ||
        bytes_equal(found, right))
        return !run->error;
    Residue residue = {RESIDUE_CHECKSUM, field.site};
    if (kind == CHECKSUM_COPY)
        read_residue(reading, (Residue){RESIDUE_UNNAMED, field.site, 0, found});
    else if ((kind == CHECKSUM_FOLLOWER || judge_wrong(reading, &field, found, right)) &&
             residue_seal(run, bytes_of_gbytes(subject), found, &residue.bytes))
        read_residue(reading, residue);
    return !run->error;
}

gboolean read_checksums(KsyReading *reading)
{
    const gboolean known = claim_is_of_console(&reading->run->description->claim);
    for (guint i = 0; i < reading->checksum_fields->len; i++) {
        const ChecksumField field = g_array_index(reading->checksum_fields, ChecksumField, i);
        const gboolean required = field.site.attr->checksum->required;
        const gboolean all = reading->mode != READ_LAZILY && reading->mode != READ_TO_KNOW;
        if ((required || all) && !check_field(reading, field)) {
            reading->foreign |= required && !known && !reading->run->exhausted;
            return read_fail(reading, field.site, field.stream, field.offset);
        }
    }
    return TRUE;
}

static gboolean check_rules(KsySite site, gpointer data)
{
    KsyReading *reading = data;
    gboolean held = FALSE;
    for (guint i = 0; site.attr->rules && i < site.attr->rules->len; i++) {
        const KsyRule *rule = site.attr->rules->pdata[i];
        g_autofree char *breach = rule_find_breach(reading->run, site, site_value(site), rule);
        if (breach)
            read_remark(reading, site, REMARKED_RULE, "%s", breach);
        held |= breach && rule->refuses;
    }
    if (held)
        read_residue(reading, (Residue){RESIDUE_HELD, site, rule_mark_of(site_value(site))});
    return !reading->run->error;
}

/* One that no expression has asked for has no bearing on the bytes. */
static void note_found(KsyReading *reading, KsyObject *object)
{
    for (guint a = object->type->n_stored; a < object->type->attrs->len; a++) {
        const KsySite site = {object, type_attr(object->type, a), -1};
        KsyScope scope = {reading->run, object, -1, .quiet = TRUE};
        KsyValue usual = {0};
        if (site.attr->found && value_is_there(site_value(site)) &&
            expr_try(site.attr->value, &scope, &usual) &&
            usual.integer != site_value(site)->integer)
            read_residue(reading, (Residue){RESIDUE_FOUND, site, site_value(site)->integer});
    }
}

gboolean read_late_checks(KsyReading *reading)
{
    const GPtrArray *holders = reading->run->holders;
    late_checks_walk(reading->run, check_rules, reading);
    for (guint i = 0; i < holders->len; i++)
        note_found(reading, holders->pdata[i]);
    return !reading->run->error;
}
