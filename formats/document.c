#include "formats/document.h"

#include "formats/problem.h"
#include "formats/registry.h"
#include "formats/text.h"

Document *document_new(const Format *format)
{
    Document *document = g_rc_box_new0(Document);
    document->format = format;
    for (guint i = 0; i < format->n_kinds; i++)
        document->groups[i] = records_new();
    return document;
}

Document *document_copy(const Document *document)
{
    Document *copy = document_new(document->format);
    for (guint k = 0; k < document->format->n_kinds; k++) {
        const GPtrArray *group = document->groups[k];
        g_ptr_array_set_size(copy->groups[k], (gint)group->len);
        for (guint i = 0; i < group->len; i++)
            copy->groups[k]->pdata[i] = record_ref(group->pdata[i]);
    }
    copy->guided = document->guided;
    return copy;
}

Document *document_ref(const Document *document)
{
    return g_rc_box_acquire((Document *)document);
}

static void document_clear(gpointer data)
{
    Document *document = data;
    for (guint i = 0; i < document->format->n_kinds; i++)
        g_ptr_array_unref(document->groups[i]);
    g_clear_pointer(&document->bytes, g_bytes_unref);
}

void document_unref(Document *document)
{
    if (document)
        g_rc_box_release_full(document, document_clear);
}

guint32 document_count(const Document *document, const Kind *kind)
{
    return document->groups[kind->index]->len;
}

const Record *document_nth(const Document *document, const Kind *kind, guint32 index)
{
    return document->groups[kind->index]->pdata[index];
}

const Record *document_format(const Document *document)
{
    return document->groups[0]->pdata[0];
}

/* Finds where the record is, or else where it would go. */
static gboolean locate(const Document *document, RecordId id, guint32 *index)
{
    const guint32 count = document_count(document, id.kind);
    guint32 low = 0;
    guint32 high = count;
    if (count > 0 && document_nth(document, id.kind, count - 1)->number < id.number)
        low = count;
    while (low < high) {
        const guint32 middle = low + (high - low) / 2;
        if (document_nth(document, id.kind, middle)->number < id.number)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < count && document_nth(document, id.kind, low)->number == id.number;
}

const Record *document_find(const Document *document, RecordId id)
{
    guint32 index = 0;
    return locate(document, id, &index) ? document_nth(document, id.kind, index) : NULL;
}

void document_put(Document *document, Record *record)
{
    GPtrArray *group = document->groups[record->kind->index];
    guint32 index = 0;
    if (locate(document, record_id(record), &index)) {
        record_unref(group->pdata[index]);
        group->pdata[index] = record;
    } else {
        g_ptr_array_insert(group, (gint)index, record);
    }
}

void document_remove(Document *document, RecordId id)
{
    guint32 index = 0;
    if (locate(document, id, &index))
        g_ptr_array_remove_index(document->groups[id.kind->index], index);
}

static gboolean record_fits(const Record *record)
{
    /* An escape makes a byte four long at most, so nearly every record is spared the printing. */
    gsize size = 0;
    for (guint i = 0; i < record->kind->n_fields; i++)
        size += record->values[i] ? strlen(record->values[i]) : 0;
    if (size < RECORD_SIZE_LIMIT / 8)
        return TRUE;
    g_autoptr(GString) text = text_print(record);
    return text->len <= RECORD_SIZE_LIMIT;
}

static Problem *find_oversized_record(const Document *document)
{
    for (guint k = 0; k < document->format->n_kinds; k++) {
        for (guint i = 0; i < document->groups[k]->len; i++) {
            const Record *record = document->groups[k]->pdata[i];
            if (!record_fits(record)) {
                g_autofree char *path = record_id_path(record_id(record));
                return problem_new(0, "too large: %s would pass the limit of 1 MiB for a record",
                                   path);
            }
        }
    }
    return NULL;
}

Document *document_read(const Format *format, GBytes *bytes, Guesses *guesses, Problem **damage)
{
    if (g_bytes_get_size(bytes) > GAME_FILE_LIMIT) {
        *damage = problem_new(0, "too large: the limit for a game file is 16 MiB");
        return NULL;
    }
    g_autoptr(Document) document = format->read(bytes, guesses, damage);
    if (document)
        *damage = find_oversized_record(document);
    if (!document || *damage)
        return NULL;
    document->bytes = g_bytes_ref(bytes);
    return g_steal_pointer(&document);
}

gboolean document_probe(const Format *format, GBytes *bytes, Guesses *guesses, Problem **damage)
{
    if (format->probe && g_bytes_get_size(bytes) <= GAME_FILE_LIMIT &&
        format->probe(bytes, guesses))
        return TRUE;
    g_autoptr(Document) document = document_read(format, bytes, guesses, damage);
    return document != NULL;
}

static void compare_groups(const GPtrArray *before, const GPtrArray *after, DifferenceFunc func,
                           gpointer data)
{
    for (guint i = 0, j = 0; i < before->len || j < after->len;) {
        const Record *old = i < before->len ? before->pdata[i] : NULL;
        const Record *new = j < after->len ? after->pdata[j] : NULL;
        if (old && new && old->number < new->number)
            new = NULL;
        else if (old && new && old->number > new->number)
            old = NULL;
        i += old != NULL;
        j += new != NULL;
        if (!record_equal(old, new))
            func(old, new, data);
    }
}

void document_compare(const Document *before, const Document *after, DifferenceFunc func,
                      gpointer data)
{
    for (guint k = 0; k < before->format->n_kinds; k++)
        compare_groups(before->groups[k], after->groups[k], func, data);
}
