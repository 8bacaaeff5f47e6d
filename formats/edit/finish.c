#include "formats/edit/finish.h"

#include "formats/edit/validate.h"
#include "formats/model/unseen.h"

static gboolean has_no_gap(const char *path, const Member *member, gpointer fault)
{
    if (!member_is_directory(member) || member->directory->count == 0)
        return TRUE;
    const guint32 count = member->directory->count;
    const Address last = directory_at(member->directory, count - 1)->address;
    if (last.number > last.slot->limit)
        return fault_set(fault, path, NULL, "it cannot have another %s", last.slot->noun);
    if (last.slot->shape == SHAPE_STACK && last.number != count)
        return fault_set(fault, path, NULL, "only the last %s can be removed", last.slot->noun);
    return TRUE;
}

/* The rules may close the gaps in a stack, so only those that they leave are faults. */
static gboolean apply_rules(const Document *before, Document *meant, Fault *fault)
{
    const FormatOps *ops = meant->format->ops;
    if (ops->apply_rules && !ops->apply_rules(before, meant, fault))
        return FALSE;
    return document_walk_read(meant, has_no_gap, fault);
}

typedef struct {
    const Document *encoded;
    GArray *faults;
} Audit;

/* A described file has some keys only if others say so. */
static void audit_record(const Audit *audit, const char *path, const Record *before,
                         const Record *meant)
{
    g_auto(RecordReader) old = {.record = before};
    g_auto(RecordReader) used = {.record = document_record(audit->encoded, path)};
    for (guint i = 0; i < meant->kind->n_fields; i++) {
        const char *key = meant->kind->fields[i].key;
        if (!meant->values[i] || field_is_unseen(&meant->kind->fields[i]) ||
            record_reader_value(&used, key) || record_is(meant, i, record_reader_value(&old, key)))
            continue;
        Fault *fault = faults_add(audit->faults);
        fault_set(fault, path, key, "the other values leave no place for this key");
        fault->sort = FAULT_WAITS;
    }
}

static gboolean audit_new(const char *path, const Member *member, gpointer audit)
{
    if (!member_is_directory(member))
        audit_record(audit, path, NULL, member->record);
    return TRUE;
}

static void audit_change(const char *path, const Member *before, const Member *after,
                         gpointer audit)
{
    if (after && member_is_directory(after))
        member_walk(after, path, audit_new, audit);
    else if (after)
        audit_record(audit, path, before ? before->record : NULL, after->record);
}

static void note_extent(const char *path, const Member *before, const Member *after,
                        gpointer extent)
{
    if (!before || !after)
        *(FormatExtent *)extent = MAX(*(FormatExtent *)extent, EXTENT_RECORDS);
}

void finish_memo_clear(FinishMemo *memo)
{
    if (!memo->encoded)
        return;
    document_unref(memo->origin);
    member_clear(&memo->meant);
    document_unref(memo->encoded);
    *memo = (FinishMemo){0};
}

static Document *encode(Document *meant, FormatExtent extent, FinishMemo *memo, Fault *fault)
{
    const Format *format = meant->format;
    if (!memo || !meant->origin)
        return format->ops->encode_verified(format, meant, extent, fault);
    if (memo->origin == meant->origin && memo->extent == extent &&
        member_equal(&memo->meant, &meant->root, TRUE))
        return document_ref(memo->encoded);
    finish_memo_clear(memo);
    g_autoptr(Document) origin = document_ref(meant->origin);
    Document *encoded = format->ops->encode_verified(format, meant, extent, fault);
    if (encoded)
        *memo = (FinishMemo){g_steal_pointer(&origin), member_copy(&meant->root), extent,
                             document_ref(encoded)};
    return encoded;
}

/* Whoever sets one key of a slot that is not in use does not know that they are making a record. */
static void say_if_new(const Document *origin, Fault *fault)
{
    if (!origin || fault->sort != FAULT_LACKING || !fault->path || !fault->key ||
        document_record(origin, fault->path))
        return;
    g_autofree char *message = fault->message;
    fault->message = g_strconcat(message, "; the file has no such record yet", NULL);
}

Document *document_finish(const Document *before, Document *meant, FinishOptions options,
                          Fault *fault)
{
    g_assert(before || !options.rules);
    if (options.rules && !apply_rules(before, meant, fault))
        return NULL;
    if (!options.judged && !document_validate(meant, fault))
        return NULL;
    if (before)
        document_compare(before, meant, note_extent, &options.extent);
    else
        options.extent = MAX(options.extent, EXTENT_RECORDS);

    const Format *format = meant->format;
    g_autoptr(Document) encoded = encode(meant, options.extent, options.memo, fault);
    if (!encoded)
        say_if_new(meant->origin, fault);
    /* A format that names its own fields has a place for every key, if under another spelling. */
    if (!encoded || !before || encoded == meant || format->any_directory)
        return g_steal_pointer(&encoded);

    g_autoptr(GArray) unused = faults_new();
    Audit audit = {.encoded = encoded,
                   .faults = options.unused_keys ? options.unused_keys : unused};
    document_compare(before, meant, audit_change, &audit);
    if (unused->len == 0)
        return g_steal_pointer(&encoded);
    const Fault *first = &g_array_index(unused, Fault, 0);
    fault_set(fault, first->path, first->key, "%s", first->message);
    return NULL;
}
