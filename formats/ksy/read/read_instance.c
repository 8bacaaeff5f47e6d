/* Reading positioned instances: when an expression asks for one, and all the others at the end. */
#include "formats/ksy/eval/eval.h"
#include "formats/ksy/eval/pieces.h"
#include "formats/ksy/read/reader.h"

enum {
    FAILURE_WORK = 200 /* for its messages */
};

static gboolean find_position(KsyReading *reading, KsySite site, const KsyStream *stream,
                              gint64 *position, KsyValue **anchor)
{
    const Attr *attr = site.attr;
    KsyScope scope = scope_at(reading->run, site);
    KsySite field = {0};
    *position = (gint64)stream->position;
    if ((attr->position && !read_amount(reading, site, attr->position, position)) ||
        (attr->movable && !derivation_find_field(attr->position, &scope, &field)))
        return FALSE;
    *anchor = field.object ? site_attr_value(field) : NULL;
    return (guint64)*position <= stream->size ||
           run_fail(reading->run, "its position is %" G_GINT64_FORMAT ", in a stream of %zu bytes",
                    *position, stream->size);
}

gboolean read_in_place(KsyReading *reading, KsySite site, ReadSiteFunc read)
{
    KsyStream *stream = NULL;
    gint64 position = 0;
    KsyValue *anchor = NULL;
    if (!instance_find_stream(reading->run, site, &stream) ||
        !find_position(reading, site, stream, &position, &anchor))
        return FALSE;
    const PieceDetour detour = detour_begin(site, stream, (gsize)position, anchor);
    const gboolean done = read(reading, site);
    read_align(reading, stream);
    const PieceRange piece = {site, stream, (gsize)position, stream->position - (gsize)position};
    detour_end(&detour);
    if (done && !reading->unnamed && run_reserve(reading->run, sizeof piece))
        g_array_append_val(reading->pieces, piece);
    return done && !reading->run->error;
}

gboolean read_fetch(gpointer data, KsySite site)
{
    KsyReading *reading = data;
    const guint unnamed = reading->unnamed;
    reading->unnamed = (guint)site.object->hidden;
    site_attr_value(site)->type = VALUE_BUSY;
    g_ptr_array_add(reading->fetched, site_attr_value(site));
    const gboolean read = run_spend(reading->run, 4) && read_attr(reading, site);
    reading->unnamed = unnamed;
    return read;
}

static GArray *undone_array(const KsyReading *reading, gsize index)
{
    return (GArray *[]){reading->residues,  reading->unsure,          reading->streams,
                        reading->pieces,    reading->checksum_fields, reading->suspect_fields,
                        reading->unpackings}[index];
}

ReadAttempt read_attempt(KsyReading *reading)
{
    ReadAttempt attempt = {.holders = reading->run->holders->len};
    for (gsize i = 0; i < G_N_ELEMENTS(attempt.lengths); i++)
        attempt.lengths[i] = undone_array(reading, i)->len;
    g_ptr_array_set_size(reading->derived, 0);
    g_ptr_array_set_size(reading->fetched, 0);
    reading->circular = FALSE;
    return attempt;
}

void read_undo(KsyReading *reading, const ReadAttempt *attempt)
{
    for (gsize i = 0; i < G_N_ELEMENTS(attempt->lengths); i++)
        g_array_set_size(undone_array(reading, i), attempt->lengths[i]);
    g_ptr_array_set_size(reading->run->holders, (gint)attempt->holders);
    for (guint i = 0; i < reading->derived->len; i++)
        ((KsyValue *)reading->derived->pdata[i])->derived = FALSE;
    for (guint i = 0; i < reading->fetched->len; i++)
        *(KsyValue *)reading->fetched->pdata[i] = (KsyValue){VALUE_UNREAD};
    g_clear_pointer(&reading->damage, problem_free);
    g_free(run_take_error(reading->run));
}

void read_remark(KsyReading *reading, KsySite site, ReadRemarkSort sort, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const ReadRemark remark = {site, run_copy(reading->run, (Bytes){message, strlen(message)}),
                               sort};
    if (remark.message)
        g_array_append_val(reading->remarks, remark);
}

static gboolean read_nothing(KsyReading *reading, KsySite site)
{
    return TRUE;
}

/* An instance that cannot be read is left out. Its position still points into the stream, and must
 * stay right after an edit, so it is kept as an empty piece. */
static gboolean leave_out(KsyReading *reading, KsySite site, const ReadAttempt *attempt)
{
    KsyRun *run = reading->run;
    read_remark(reading, site, reading->circular ? REMARKED_ODDITY : REMARKED_UNREADABLE,
                "left out: %s",
                reading->circular || !reading->damage ? run->error : reading->damage->message);
    read_undo(reading, attempt);
    const ReadAttempt second = read_attempt(reading);
    site_attr_value(site)->type = VALUE_LEFT_OUT;
    const gboolean placed = read_in_place(reading, site, read_nothing);
    if (run->exhausted || reading->foreign)
        return run_exhaust(run, "too large: too many instances cannot be read");
    if (!placed)
        read_undo(reading, &second);
    read_residue(reading, (Residue){RESIDUE_LEFT_OUT, site, placed});
    return run_spend(run, FAILURE_WORK);
}

static gboolean read_or_leave_out(KsyReading *reading, KsySite site)
{
    const gboolean required = site.attr->checksum && site.attr->checksum->required;
    const gboolean tells_game =
        site.object == reading->run->root && (site.attr->contents || site.attr->valid);
    if (site_attr_value(site)->type != VALUE_UNREAD || (reading->mode == READ_LAZILY && !required))
        return TRUE;
    const ReadAttempt attempt = read_attempt(reading);
    if (read_fetch(reading, site))
        return TRUE;
    reading->foreign |= !reading->run->exhausted && (required || tells_game);
    return !reading->run->exhausted && !reading->foreign && leave_out(reading, site, &attempt);
}

gboolean read_other_instances(KsyReading *reading)
{
    const GPtrArray *holders = reading->run->holders;
    for (guint i = 0; i < holders->len; i++) {
        KsyObject *object = holders->pdata[i];
        for (guint a = object->type->n_sequential; a < object->type->n_stored; a++)
            if (!read_or_leave_out(reading, (KsySite){object, type_attr(object->type, a), -1}))
                return FALSE;
    }
    return TRUE;
}
