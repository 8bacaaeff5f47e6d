#include "formats/ksy/write/verify.h"
#include "formats/ksy/eval/table.h"
#include "formats/model/unseen.h"

static ObjectLikeness compare_lists(const KsyList *written, const KsyList *read, KsySite *site);

static ObjectLikeness compare_values(const KsyValue *written, const KsyValue *read, KsySite *site)
{
    if (written->type != read->type || written->datum != read->datum)
        return written->type == VALUE_LEFT_OUT ? LIKENESS_MORE : LIKENESS_OTHER;
    if (written->type == VALUE_OBJECT)
        return objects_compare(written->object, read->object, site);
    if (written->type == VALUE_LIST)
        return compare_lists(written->list, read->list, site);
    const gboolean same = written->type == VALUE_STRING || written->type == VALUE_BYTES
                              ? bytes_equal(value_contents(written), value_contents(read))
                              : written->integer == read->integer;
    if (same && read->derived != written->derived)
        return read->derived ? LIKENESS_MORE : LIKENESS_OTHER;
    return same ? LIKENESS_SAME : LIKENESS_OTHER;
}

/* `rest` is where the field starts, if the list is a table. */
static KsyValue cell_of(const KsyList *list, guint32 index, const Attr *field, const char **rest)
{
    return list->rows ? table_take_cell(field, rest)
                      : list->items[index].object->values[field->index];
}

/* One of the two is a table, and may have no objects for `site` to lie in. */
static ObjectLikeness compare_tables(const KsyList *written, const KsyList *read, KsySite *site)
{
    const KsySite list = *site;
    const KsyType *type = table_row_type(list.attr);
    const char *ours = written->rows;
    const char *theirs = read->rows;
    const guint32 count = MIN(written->count, read->count);
    const gboolean same =
        ours && theirs && memcmp(ours, theirs, (gsize)count * list.attr->row_width) == 0;
    for (guint32 i = 0; !same && i < count; i++) {
        for (guint a = 0; a < type->n_stored; a++) {
            const KsyValue meant = cell_of(written, i, type_attr(type, a), &ours);
            const KsyValue found = cell_of(read, i, type_attr(type, a), &theirs);
            if (compare_values(&meant, &found, site) == LIKENESS_SAME)
                continue;
            *site = written->rows ? (KsySite){list.object, list.attr, (gint32)i}
                                  : (KsySite){written->items[i].object, type_attr(type, a), -1};
            return LIKENESS_OTHER;
        }
    }
    return written->count == read->count ? LIKENESS_SAME : LIKENESS_OTHER;
}

static ObjectLikeness compare_lists(const KsyList *written, const KsyList *read, KsySite *site)
{
    if (written->rows || read->rows)
        return compare_tables(written, read, site);
    for (guint32 i = 0; site->attr->slots && i < written->count; i++) {
        if (written->numbers[i] != read->numbers[i]) {
            site->index = written->numbers[i] ? (gint32)i : -1;
            return LIKENESS_OTHER;
        }
    }
    const KsySite list = *site;
    ObjectLikeness worst = LIKENESS_SAME;
    for (guint32 i = 0; i < MIN(written->count, read->count); i++) {
        *site = (KsySite){list.object, list.attr, (gint32)i};
        const ObjectLikeness likeness = compare_values(&written->items[i], &read->items[i], site);
        if ((worst = MAX(worst, likeness)) == LIKENESS_OTHER)
            return worst;
    }
    *site = list;
    return written->count == read->count ? worst : LIKENESS_OTHER;
}

ObjectLikeness objects_compare(KsyObject *written, const KsyObject *read, KsySite *site)
{
    for (guint i = written->type->n_stored; i < written->type->attrs->len; i++) {
        *site = (KsySite){written, type_attr(written->type, i), -1};
        if (site->attr->found && value_is_there(&written->values[i]) &&
            value_is_there(&read->values[i]) &&
            written->values[i].integer != read->values[i].integer)
            return LIKENESS_OTHER;
    }
    ObjectLikeness worst = LIKENESS_SAME;
    for (guint i = written->type->n_parameters;
         worst != LIKENESS_OTHER && i < written->type->n_stored; i++) {
        *site = (KsySite){written, type_attr(written->type, i), -1};
        const ObjectLikeness likeness =
            site->attr->opaque ? LIKENESS_SAME
                               : compare_values(&written->values[i], &read->values[i], site);
        worst = MAX(worst, likeness);
    }
    return worst;
}

typedef struct {
    const Document *result;
    Fault *fault;
} KeptAudit;

static gboolean lost(const KeptAudit *audit, const char *path, const char *key)
{
    if (!audit->fault->message)
        fault_set(audit->fault, path, key,
                  "another field lies over the same bytes, and would undo this edit");
    return FALSE;
}

static gboolean audit_record(const KeptAudit *audit, const char *path, const Record *old,
                             const Record *meant)
{
    const Record *got = document_record(audit->result, path);
    if (!got || record_raw(meant))
        return record_equal(got, meant) || lost(audit, path, NULL);
    g_auto(RecordReader) before = {old};
    g_auto(RecordReader) after = {got};
    for (guint i = 0; i < meant->kind->n_fields; i++) {
        const char *key = meant->kind->fields[i].key;
        const char *value = record_reader_value(&after, key);
        if (!field_is_unseen(&meant->kind->fields[i]) && meant->values[i] && value &&
            !record_is(meant, i, record_reader_value(&before, key)) && !record_is(meant, i, value))
            return lost(audit, path, key);
    }
    return TRUE;
}

static gboolean audit_new(const char *path, const Member *member, gpointer audit)
{
    return member_is_directory(member) || audit_record(audit, path, NULL, member->record);
}

static void audit_change(const char *path, const Member *before, const Member *after, gpointer data)
{
    const KeptAudit *audit = data;
    const Member *left = after ? NULL : document_member(audit->result, path);
    if (left && member_has_records(left))
        lost(audit, path, NULL);
    else if (after && member_is_directory(after))
        member_walk(after, path, audit_new, data);
    else if (after)
        audit_record(audit, path, before ? before->record : NULL, after->record);
}

gboolean changes_are_kept(const Document *origin, const Document *meant, const Document *result,
                          Fault *fault)
{
    document_compare(origin, meant, audit_change, &(KeptAudit){result, fault});
    return !fault->message;
}

static void audit_unseen(const char *path, const Member *before, const Member *after, gpointer data)
{
    const KeptAudit *audit = data;
    if (!after || member_is_directory(after) || !unseen_any(after->record))
        return;
    g_auto(RecordReader) old = {before ? before->record : NULL};
    g_auto(RecordReader) new = {after->record};
    g_autoptr(GArray) lines = unseen_lines(after->record);
    g_autoptr(GHashTable) wanted = unseen_image(after->record);
    g_autoptr(GHashTable) got = unseen_image(document_record(audit->result, path));
    for (guint i = 0; i < lines->len && !audit->fault->message; i++) {
        const UnseenLine *line = &g_array_index(lines, UnseenLine, i);
        if (g_strcmp0(record_reader_value(&old, line->key), record_reader_value(&new, line->key)) ==
            0)
            continue;
        const gsize end = line->offset + g_bytes_get_size(line->bytes);
        gsize at = line->offset;
        while (at < end && unseen_byte(wanted, at) == unseen_byte(got, at))
            at++;
        if (at < end)
            fault_set(audit->fault, path, line->key, "a field covers the byte at 0x%zx", at);
    }
}

gboolean unseen_edits_are_kept(const Document *origin, const Document *meant,
                               const Document *result, Fault *fault)
{
    document_compare(origin, meant, audit_unseen, &(KeptAudit){result, fault});
    return !fault->message;
}
