/* Finishing a stream in its home: its gaps and pieces, then its checksums, then its `process`. */
#include "formats/ksy/eval/checksum.h"
#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/process.h"
#include "formats/ksy/write/sharing.h"
#include "formats/ksy/write/writer.h"

/* Only the part of a gap that lies behind `first`, and within the stream, is laid. */
static void lay_gap(const OutputSink *sink, const Residue *residue, gsize at, gsize first)
{
    const gssize cut = MAX((gssize)(first - at), 0);
    if (residue && (gsize)cut < residue->bytes.length && at + (gsize)cut < sink->length)
        memcpy(sink->home->bytes->str + sink->start + (at + (gsize)cut), residue->bytes.data + cut,
               MIN(residue->bytes.length - (gsize)cut, sink->length - (at + (gsize)cut)));
}

/* Where the piece and an earlier field both have a bit, and differ, the one that was edited wins.
 * That holds only for bits that were shared before: a new element that takes the number of one that
 * shared its bytes must not write over the other. */
static void lay_over(KsyOutput *output, const OutputSink *sink, OutputPiece *piece)
{
    OutputJob *job = output->job;
    const gsize length = piece->buffer->bytes->len;
    const Residue *before =
        job->before ? residues_find(job->before, RESIDUE_SHARED, piece->site) : NULL;
    const guchar *old =
        before && before->bytes.length == 2 * length ? (const guchar *)before->bytes.data : NULL;
    g_autofree char *kept = job->kept && sink->plan->overlaps ? g_malloc(2 * length + 1) : NULL;
    guchar *bytes = (guchar *)sink->home->bytes->str + sink->start + piece->offset;
    guchar *loose = (guchar *)sink->home->loose->str + sink->start + piece->offset;
    buffer_widen(piece->buffer, length);
    for (gsize i = 0; i < length; i++) {
        const guint own = (guchar)piece->buffer->bytes->str[i];
        const guint own_loose = (guchar)piece->buffer->loose->str[i];
        const guint shared = ~own_loose & ~(guint)loose[i];
        const guint disputed = (own ^ bytes[i]) & shared;
        if (disputed & ~(old ? (guint)old[length + i] : 0)) {
            job->conflict = TRUE;
            output_doubt(output, &piece->cursor, FAULT_WAITS,
                         "another field lies over the same bytes, and they disagree at offset %zu; "
                         "if one of them is in a new element, give that another number",
                         piece->offset + i);
        }
        const guint taken = (piece->vacant ? 0 : loose[i]) | (old ? disputed & (own ^ old[i]) : 0);
        bytes[i] = (guchar)((own & taken) | (bytes[i] & ~taken));
        loose[i] &= (guchar)own_loose;
        if (kept) {
            kept[i] = (char)own;
            kept[length + i] = (char)shared;
        }
    }
    if (kept)
        residues_put(job->kept, (Residue){RESIDUE_SHARED, piece->site, 0, {kept, 2 * length}});
}

static gboolean lay_pieces(KsyOutput *output, const OutputSink *sink)
{
    const OutputPlan *plan = sink->plan;
    GString *bytes = sink->home->bytes;
    /* Nothing can lie over the file itself, so without overlaps it needs no marks. */
    const gboolean marked = plan->overlaps || sink->stream.site.object;
    if (!run_spend(output->run, plan->pieces->len ? sink->length / 16 : 0))
        return FALSE;
    if (sink->alone) {
        if (!run_reserve(output->run, 2 * (sink->length - sink->reserved)))
            return FALSE;
        bytes_append_zeros(bytes, sink->length - sink->reserved);
        if (marked)
            output_loosen(output, sink->home, sink->reserved);
    }
    if (marked && plan->pieces->len > 0)
        buffer_widen(sink->home, sink->start + sink->length);
    lay_gap(sink, plan->lead, plan->lead_at, sink->covered);
    for (guint i = 0; i < plan->pieces->len; i++) {
        const OutputPiece *piece = plan->pieces->pdata[i];
        lay_gap(sink, piece->place, piece->gap_at, piece->offset + piece->buffer->bytes->len);
    }
    for (guint i = 0; i < plan->pieces->len; i++) {
        OutputPiece *piece = plan->pieces->pdata[i];
        if (piece->twin && !twin_still_agrees(output, piece))
            continue;
        if (piece->peeks && !peek_is_laid(output, sink, piece))
            continue;
        if (marked)
            lay_over(output, sink, piece);
        else
            memcpy(bytes->str + piece->offset, piece->buffer->bytes->str,
                   piece->buffer->bytes->len);
    }
    output->overlaps |= plan->overlaps;
    return TRUE;
}

static KsyValue value_of_field(KsySite site, const char *bytes)
{
    const Datum *datum = attr_datum(site.attr, 0);
    if (datum_is_number(datum))
        return leaf_read_number(datum, bytes, datum_endian(datum, site.object));
    return leaf_of_bytes(datum, (Bytes){bytes, datum->width});
}

gboolean write_pending_checksum(KsyOutput *output, KsySite site, const RecordCursor *cursor,
                                KsyValue *value)
{
    static const char ZEROS[LONGEST_CHECKSUM];
    const Datum *datum = attr_datum(site.attr, 0);
    KsyStream *stream = site_stream(site);
    const OutputSink *sink = sink_of(stream);
    output_align(output, stream);
    const gsize start = sink->buffer->bytes->len;
    const PendingChecksum pending = {site, sink->piece, sink->piece ? start : start - sink->start};
    if (!output_plan(output, stream, cursor) || !run_reserve(output->run, sizeof pending) ||
        !output_bytes(output, stream, (Bytes){NULL, datum->width}))
        return FALSE;
    output_loosen(output, sink->buffer, start);
    g_array_append_val(sink->plan->checksums, pending);
    if (sink->piece)
        sink->piece->has_checksum = TRUE;
    const Residue *guess = output_guess(output, RESIDUE_VALUE, site);
    const char *zeros = datum->width <= sizeof ZEROS ? ZEROS : run_alloc(output->run, datum->width);
    if (!zeros)
        return FALSE;
    *value = value_of_field(site, guess && guess->bytes.length == datum->width ? guess->bytes.data
                                                                               : zeros);
    if (guess && datum_is_number(datum))
        *value = leaf_of_bits(datum, (guint64)guess->number);
    value->unsure = TRUE;
    value->blind = !guess;
    return TRUE;
}

/* Gives the field's KsyValue what was computed, and learns from that. */
static gboolean take_checksum(KsyOutput *output, KsySite site, Bytes field)
{
    const char *kept = run_copy(output->run, field);
    if (!kept)
        return FALSE;
    KsyValue *value = site_value(site);
    const KsyValue right = value_of_field(site, kept);
    const gboolean number = datum_is_number(right.datum);
    if (value->consulted)
        output_learn(
            output,
            (Residue){RESIDUE_VALUE, site, number ? right.integer : 0, number ? (Bytes){0} : field},
            number ? value->integer != right.integer : !bytes_equal(value_contents(value), field));
    *value = right;
    return TRUE;
}

typedef struct {
    KsyOutput *output;
    const OutputSink *sink;
    GArray *checksum_fields; /* by offset */
    guint8 *begun;
} Sums;

static guint first_checksum_behind(const GArray *checksum_fields, gsize offset)
{
    guint low = 0;
    for (guint high = checksum_fields->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        const ChecksumField *checksum_field =
            &g_array_index(checksum_fields, ChecksumField, middle);
        if (checksum_field->offset + checksum_field_width(checksum_field) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The bytes that the file had in a field where savefs would have written others, if they still
 * apply. A copy that differed from its source is none, whatever becomes of that. */
static gboolean find_kept(const KsyOutput *output, const ChecksumField *field, Bytes subject,
                          Bytes *kept)
{
    const Residue *whole = field->site.attr->checksum->kind == CHECKSUM_COPY
                               ? output_residue(output, RESIDUE_UNNAMED, field->site)
                               : NULL;
    if (whole)
        *kept = whole->bytes;
    return (whole ||
            residue_unseal(output_residue(output, RESIDUE_CHECKSUM, field->site), subject, kept)) &&
           kept->length == checksum_field_width(field);
}

/* The seed of a relative checksum stands for bytes that must not have changed. */
static gboolean take_seed(const Sums *sums, ChecksumField *field, const char *data)
{
    KsyRun *run = sums->output->run;
    if (!field->site.attr->checksum->relative)
        return TRUE;
    const Residue *seed = output_residue(sums->output, RESIDUE_SEED, field->site);
    if (!seed)
        return run_fail(run, "it is relative, and " RESIDUE_NAME
                             " lacks the number that it starts from");
    field->seed = seed->number;
    g_autoptr(GBytes) unknown =
        checksum_field_unknown_bytes(run, field, data, sums->checksum_fields);
    return unknown && (residue_unseal(seed, bytes_of_gbytes(unknown), &(Bytes){0}) ||
                       run_fail(run, "this changes bytes outside its range, and it is not known "
                                     "whether it covers those; "
                                     "give \"savefs learn\" saves in which they differ"));
}

/* Computes a checksum, after any others that lie in its range. One that was wrong in the file keeps
 * its wrong value as long as the bytes in its range are unchanged. */
static gboolean fill_checksum(const Sums *sums, guint index)
{
    KsyRun *run = sums->output->run;
    ChecksumField *checksum_field = &g_array_index(sums->checksum_fields, ChecksumField, index);
    if (sums->begun[index])
        return TRUE;
    sums->begun[index] = TRUE;
    gboolean filled = run_descend(run, 1) && checksum_field_find_range(run, checksum_field);
    for (guint i = first_checksum_behind(sums->checksum_fields, checksum_field->from);
         filled && i < sums->checksum_fields->len &&
         g_array_index(sums->checksum_fields, ChecksumField, i).offset < checksum_field->to;
         i++)
        filled = run_spend(run, 1) && fill_checksum(sums, i);
    run->depth--;
    if (!filled)
        return FALSE;
    const OutputSink *sink = sums->sink;
    char *data = sink->home->bytes->str + sink->start;
    g_autoptr(GBytes) subject = checksum_field_subject(run, checksum_field, data);
    Bytes field = {0};
    if (!subject || !take_seed(sums, checksum_field, data) ||
        (!find_kept(sums->output, checksum_field, bytes_of_gbytes(subject), &field) &&
         !checksum_field_compute(run, checksum_field, bytes_of_gbytes(subject), &field)))
        return FALSE;
    memcpy(data + checksum_field->offset, field.data, field.length);
    /* Residues from around the stream must not be laid over it. */
    if (sink->home->loose &&
        sink->start + checksum_field->offset + field.length <= sink->home->loose->len)
        memset(sink->home->loose->str + sink->start + checksum_field->offset, 0, field.length);
    return take_checksum(sums->output, checksum_field->site, field);
}

static gint compare_offsets(gconstpointer a, gconstpointer b)
{
    const ChecksumField *left = a;
    const ChecksumField *right = b;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static gboolean fill_checksums(KsyOutput *output, OutputSink *sink)
{
    const GArray *checksums = sink->plan->checksums;
    g_autoptr(GArray) checksum_fields =
        g_array_sized_new(FALSE, FALSE, sizeof(ChecksumField), checksums->len);
    g_autofree guint8 *begun = g_malloc0(checksums->len + 1);
    for (guint i = 0; i < checksums->len; i++) {
        const PendingChecksum *pending = &g_array_index(checksums, PendingChecksum, i);
        const ChecksumField checksum_field = {pending->site, &sink->stream,
                                              pending->at +
                                                  (pending->piece ? pending->piece->offset : 0)};
        g_array_append_val(checksum_fields, checksum_field);
    }
    g_array_sort(checksum_fields, compare_offsets);
    for (guint i = 0; i < checksum_fields->len; i++) {
        if (fill_checksum(&(Sums){output, sink, checksum_fields, begun}, i))
            continue;
        /* Its range may rest on a guess. */
        g_autofree char *why = output->run->exhausted ? NULL : run_take_error(output->run);
        if (why)
            output_doubt(output, &sink->plan->cursor, FAULT_WAITS, "%s", why);
        return why != NULL;
    }
    return TRUE;
}

gboolean write_composed(KsyOutput *output, OutputSink *sink)
{
    const OutputPlan *plan = sink->plan;
    const KsySite site = sink->stream.site;
    /* If the length does not fit, write_layout has asked for another pass or has found a fault. */
    if (sink->alone ? sink->length < sink->reserved : sink->length != sink->reserved)
        return TRUE;
    if (!lay_pieces(output, sink) || !fill_checksums(output, sink))
        return FALSE;
    char *data = sink->home->bytes->str + sink->start;
    if (plan->key.type)
        process_bytes(site.attr, &plan->key, TRUE, data, sink->length);
    Bytes packed = {0};
    if (!plan->packed.data)
        return TRUE;
    if (!process_pack(output->run, (Bytes){data, sink->length},
                      output_residue(output, RESIDUE_PACKED, site), &packed))
        return FALSE;
    output_learn(output, (Residue){RESIDUE_PACKED, site, 0, packed},
                 !bytes_equal(packed, plan->packed));
    return TRUE;
}
