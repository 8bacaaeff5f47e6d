#include "formats/seal.h"

#include "formats/problem.h"

Guesses *guesses_of_format(const Record *format, FieldFlags flags)
{
    Guesses *guesses = g_hash_table_new(g_str_hash, g_str_equal);
    flags |= FIELD_GUESSED;
    for (guint i = 0; i < format->kind->n_fields; i++) {
        const Field *field = &format->kind->fields[i];
        if ((field->flags & flags) == flags && format->values[i])
            g_hash_table_insert(guesses, (char *)field->key, (char *)format->values[i]);
    }
    return guesses;
}

/* An option counts only while the document agrees with it: a file that was opened as Latin-1 and
 * then converted has left that option behind. */
static Guesses *guesses_for(const Record *format, Guesses *options, Guidance guidance)
{
    Guesses *guesses = guesses_of_format(format, 0);
    for (guint i = 0; i < format->kind->n_fields && guidance != GUIDANCE_ALL; i++) {
        const Field *field = &format->kind->fields[i];
        const gboolean given =
            options && record_is(format, i, g_hash_table_lookup(options, field->key));
        if (!given && !(guidance == GUIDANCE_PINNED && (field->flags & FIELD_PINNED)))
            g_hash_table_remove(guesses, field->key);
    }
    return guesses;
}

static char *explain_by_guess(const Document *meant, const Document *read)
{
    const Record *ours = document_format(meant);
    const Record *theirs = document_format(read);
    for (guint i = 0; i < ours->kind->n_fields; i++) {
        const Field *field = &ours->kind->fields[i];
        if ((field->flags & FIELD_GUESSED) && !record_is(ours, i, theirs->values[i]))
            return g_strdup_printf(", because its %s would be taken for %s; to allow that, mount "
                                   "with -o %s=%s",
                                   field->key, theirs->values[i], field->key, ours->values[i]);
    }
    return g_strdup("");
}

static gboolean misread(const Document *meant, const Document *read, const Record *ours,
                        const Record *theirs, Fault *fault)
{
    guint field = 0;
    while (record_is(ours, field, theirs->values[field]))
        field++;
    g_autofree char *quoted = quote(ours->values[field] ? ours->values[field] : "");
    g_autofree char *instead = quote(theirs->values[field] ? theirs->values[field] : "");
    g_autofree char *reason = explain_by_guess(meant, read);
    return fault_set(fault, record_id(ours), field,
                     "the file would not read back: %s would become %s%s", quoted, instead, reason);
}

static gboolean same_values(const Document *meant, const Document *read, Fault *fault)
{
    for (guint k = 1; k < meant->format->n_kinds; k++) {
        const Kind *kind = meant->format->kinds[k];
        const guint32 count = document_count(meant, kind);
        if (count != document_count(read, kind))
            return fault_set(fault, (RecordId){0}, 0,
                             "the file would not read back: it would have %u of %s, not %u",
                             document_count(read, kind), kind->name, count);
        for (guint32 i = 0; i < count; i++) {
            const Record *ours = document_nth(meant, kind, i);
            const Record *theirs = document_nth(read, kind, i);
            if (!record_equal(ours, theirs))
                return misread(meant, read, ours, theirs, fault);
        }
    }
    return TRUE;
}

static gboolean reads_back(Document *document, GBytes *bytes, Guesses *options, Guidance guidance,
                           Fault *fault)
{
    g_autoptr(GHashTable) guesses = guesses_for(document_format(document), options, guidance);
    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) read = document_read(document->format, bytes, guesses, &damage);
    if (!read)
        return fault_set(fault, (RecordId){0}, 0, "the file would not load again: %s",
                         damage->message);
    if (!same_values(document, read, fault))
        return FALSE;
    document->guided = guidance != GUIDANCE_NONE;
    document->respelled = !record_equal(document_format(document), document_format(read));
    return TRUE;
}

gboolean document_seal(Document *document, Guesses *options, Guidance guidance, Fault *fault)
{
    g_autoptr(GBytes) bytes = document->format->write(document, fault);
    if (!bytes)
        return FALSE;
    if (document->guided)
        guidance = GUIDANCE_ALL;
    if (!reads_back(document, bytes, options, GUIDANCE_NONE, fault) &&
        (guidance == GUIDANCE_NONE || !reads_back(document, bytes, options, guidance, fault)))
        return FALSE;
    fault_clear(fault);
    document->bytes = g_steal_pointer(&bytes);
    return TRUE;
}
