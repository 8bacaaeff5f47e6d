/* Writing a whole file, in as many passes as its guesses need. */
#include "formats/ksy/eval/region.h"
#include "formats/ksy/write/derive.h"
#include "formats/ksy/write/write.h"
#include "formats/ksy/write/writer.h"

enum {
    MOST_PASSES = 12
};

static gboolean finish(KsyOutput *output)
{
    const GPtrArray *sinks = output->sinks;
    for (guint i = 0; i < output->folders->len; i++)
        if (!folder_end(output->folders->pdata[i], output->fault))
            return FALSE;
    for (guint i = 0; i < sinks->len; i++)
        if (((const OutputSink *)sinks->pdata[i])->plan && !write_layout(output, sinks->pdata[i]))
            return FALSE;
    if (!output_derive_unpacked_sizes(output) || !output_resolve_pending(output))
        return FALSE;
    for (guint i = 0; i < sinks->len; i++) {
        OutputSink *sink = sinks->pdata[i];
        if (sink->stream.consulted)
            output_learn(output, (Residue){RESIDUE_SIZE, sink->stream.site, (gint64)sink->length},
                         sink->length != sink->stream.size);
        sink->stream.size = sink->length;
    }
    for (guint i = sinks->len; i-- > 0;) {
        OutputSink *sink = sinks->pdata[i];
        if (sink->plan && !write_composed(output, sink))
            return output_blame(output, &sink->plan->cursor);
    }
    if (output->again || !output->doubt.message)
        return output->again || write_late_checks(output);
    *output->fault = output->doubt;
    output->doubt = (Fault){0};
    return FALSE;
}

static gboolean write_pass(KsyOutput *output, const Document *document)
{
    KsyRun *run = output->run;
    KsyStream *stream = output_stream_begin(output, (KsySite){0}, NULL, NATURAL_SIZE);
    KsyObject *root = object_begin(run, run->description->root, NULL, (KsySite){0}, stream);
    return (root && write_directory(output, root, folder_begin_root(run, document)) &&
            output_stream_end(output, stream) && write_other_instances(output) && finish(output)) ||
           output_blame(output, &(RecordCursor){0});
}

/* Those of `format.bin`; NULL with a fault. */
static GHashTable *stored_residues(const Document *document, Fault *fault)
{
    const Record *file = document_record(document, RESIDUE_NAME);
    const gboolean named = record_value(document_format(document), RESIDUE_KEY) != NULL;
    GHashTable *residues =
        named == (file != NULL) ? residues_decode(file ? record_raw(file) : NULL) : NULL;
    if (residues)
        return residues;
    if (named && file)
        fault_set(fault, RESIDUE_NAME, NULL, "it is damaged, or from a newer savefs");
    else if (named)
        fault_set(fault, RESIDUE_NAME, NULL,
                  "\"" FORMAT_RECORD_NAME "\" calls for it, and it is lacking");
    else
        fault_set(fault, RESIDUE_NAME, NULL,
                  "\"" FORMAT_RECORD_NAME "\" lacks the line \"" RESIDUE_KEY " = " RESIDUE_NAME
                  "\"");
    fault->sort = named && file ? FAULT_UNFIT : FAULT_WAITS;
    return NULL;
}

static KsyWriting write_document(OutputJob *job, const Document *document, Fault *fault)
{
    g_autoptr(GHashTable) residues = job->residues = stored_residues(document, fault);
    g_autoptr(GHashTable) guesses = residues_new();
    g_autoptr(GHashTable) tailed = residues_find_tailed(residues);
    g_autoptr(GHashTable) carried = residues_new();
    job->carried = carried;
    job->tailed = tailed;
    job->guesses = guesses;
    for (guint pass = 0; residues && pass < MOST_PASSES; pass++) {
        g_auto(KsyOutput) output;
        output_begin(&output, job, write_fetch, fault);
        if (!write_pass(&output, document))
            return (KsyWriting){0};
        job->work = output.run->work;
        OutputBuffer *file = output.buffers->pdata[0];
        if (!output.again)
            return (KsyWriting){g_string_free_to_bytes(g_steal_pointer(&file->bytes)),
                                g_steal_pointer(&output.run), output.overlaps};
    }
    if (residues)
        fault_set(fault, NULL, NULL, "the sizes depend on one another, and come to no rest");
    return (KsyWriting){0};
}

KsyWriting ksy_write(const Description *description, const Document *document,
                     const Document *origin, Fault *fault)
{
    OutputJob job = {description};
    KsyWriting writing = write_document(&job, document, fault);
    const gboolean needs_origin = writing.bytes ? job.unsure : job.conflict;
    if (!needs_origin || !origin)
        return writing;
    g_autoptr(GHashTable) before = residues_new();
    g_auto(Fault) other = {0};
    g_auto(KsyWriting) earlier =
        write_document(&(OutputJob){description, .kept = before}, origin, &other);
    if (!earlier.bytes)
        return writing;
    writing_clear(&earlier);
    writing_clear(&writing);
    fault_clear(fault);
    *fault = (Fault){0};
    return write_document(&(OutputJob){description, .before = before}, document, fault);
}

GBytes *ksy_write_element(const Description *description, const Attr *attr, KsyOrder order,
                          const Member *list, guint32 number)
{
    g_autoptr(GHashTable) none = residues_new();
    g_autoptr(GHashTable) guesses = residues_new();
    g_autoptr(GHashTable) carried = residues_new();
    OutputJob job = {description, .residues = none, .carried = carried, .tailed = none,
                     .guesses = guesses};
    g_auto(Fault) fault = {0};
    g_auto(KsyOutput) output;
    output_begin(&output, &job, write_fetch, &fault);
    KsyStream *stream = output_stream_begin(&output, (KsySite){0}, NULL, NATURAL_SIZE);
    const KsySite site = site_alone(output.run, attr, order, stream);
    const RecordCursor cursor = {
        .folder = folder_begin_alone(output.run, list), .attr = attr, .number = number};
    KsyValue item = {0};
    if (!cursor.folder || !write_item(&output, site, &cursor, NULL, &item) ||
        !list_append(output.run, site_attr_value(site)->list, item) ||
        !output_stream_end(&output, stream) || !finish(&output) || output.again)
        return NULL;
    OutputBuffer *file = output.buffers->pdata[0];
    return g_string_free_to_bytes(g_steal_pointer(&file->bytes));
}

GHashTable *ksy_find_adjustments(const Description *description, const Document *document)
{
    GHashTable *adjustments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(Fault) fault = {0};
    KsyWriting writing =
        write_document(&(OutputJob){description, .adjustments = adjustments}, document, &fault);
    writing_clear(&writing);
    return adjustments;
}

void writing_clear(KsyWriting *writing)
{
    g_clear_pointer(&writing->bytes, g_bytes_unref);
    g_clear_pointer(&writing->run, run_free);
}
