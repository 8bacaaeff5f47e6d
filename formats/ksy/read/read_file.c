/* Reading a whole file: whether it is of this game, then its sequence, instances and checksums. */
#include "formats/ksy/eval/checksum.h"
#include "formats/ksy/eval/eval.h"
#include "formats/ksy/eval/pieces.h"
#include "formats/ksy/read/reader.h"

/* Keeps as residues the derived values and the sizes that expressions have read. A field that is
 * never shown is kept too, if the instance that would have derived it is left out. */
static void note_guesses(KsyReading *reading)
{
    for (guint i = 0; i < reading->unsure->len; i++) {
        const KsySite site = g_array_index(reading->unsure, KsySite, i);
        const KsyValue *value = site_attr_value(site);
        if (value->derived || site.attr->checksum ? !value->consulted : !site.attr->always_derived)
            continue;
        read_residue(reading, value->type == VALUE_BYTES
                                  ? (Residue){RESIDUE_VALUE, site, 0, value_contents(value)}
                                  : (Residue){RESIDUE_VALUE, site, value->integer});
    }
    for (guint i = 0; i < reading->streams->len; i++) {
        const KsyStream *stream = g_array_index(reading->streams, KsyStream *, i);
        if (stream->consulted)
            read_residue(reading, (Residue){RESIDUE_SIZE, stream->site, (gint64)stream->size});
    }
}

/* This waits for the end, since the field may lie behind the data. */
static gboolean check_unpacked_sizes(KsyReading *reading)
{
    for (guint i = 0; reading->mode != READ_LAZILY && i < reading->unpackings->len; i++) {
        const ReadUnpacking unpacking = g_array_index(reading->unpackings, ReadUnpacking, i);
        const KsySite site = unpacking.site;
        const Expr *expr = site.attr->unpacked_size;
        gint64 size = 0;
        if (!expr)
            continue;
        if (read_amount(reading, site, expr, &size) && size != (gint64)unpacking.length)
            run_fail(reading->run, "it unpacks to %zu bytes, but %s is %" G_GINT64_FORMAT,
                     unpacking.length, expr->source, size);
        if (reading->run->error)
            return read_fail(reading, site, site.object->outer, site.object->offset);
    }
    return TRUE;
}

static char *describe_unmet(const Expr *condition)
{
    enum {
        LONGEST_SHOWN = 100
    };
    return strlen(condition->source) > LONGEST_SHOWN
               ? g_strdup("-savefs-if does not hold, so it does not look like a file of this game")
               : g_strdup_printf("-savefs-if does not hold: %s", condition->source);
}

/* Returns FALSE if the condition cannot be evaluated, as when it names a field that is not read.
 * `why` gets the reason, or says that it does not hold. A file that lacks an instance which the
 * condition reads is foreign. */
static gboolean test_condition(KsyReading *reading, gboolean last, char **why)
{
    KsyRun *run = reading->run;
    const Expr *condition = run->description->condition;
    g_autofree char *earlier = run_take_error(run);
    g_autoptr(Problem) damage = g_steal_pointer(&reading->damage);
    const ReadAttempt attempt = read_attempt(reading);
    gboolean holds = TRUE;
    const gboolean evaluated =
        expr_boolean(condition, &(KsyScope){run, run->root, -1, .quiet = TRUE}, &holds);
    const gboolean must_hold =
        (reading->damage && !damage) || claim_is_of_console(&run->description->claim);
    const gboolean fails = evaluated ? !holds : last && must_hold && !run->exhausted;
    reading->foreign |= fails;
    g_free(*why);
    *why = fails ? describe_unmet(condition) : run_take_error(run);
    if (!evaluated)
        read_undo(reading, &attempt);
    run->error = g_steal_pointer(&earlier);
    reading->damage = g_steal_pointer(&damage);
    return evaluated;
}

static KsyStream *begin_file(KsyReading *reading)
{
    const Bytes file = bytes_of_gbytes(reading->bytes);
    return read_stream_begin(reading,
                             (KsyStream){.data = file.data, .size = file.length, .elastic = TRUE});
}

static void read_file(KsyReading *reading)
{
    KsyRun *run = reading->run;
    KsyStream *stream = begin_file(reading);
    KsyObject *root = object_begin(run, run->description->root, NULL, (KsySite){0}, stream);
    g_autofree char *why = NULL;
    if (root)
        root->outer = stream;
    const gboolean tested =
        !root || !run->description->condition || test_condition(reading, FALSE, &why);
    if (tested && reading->mode == READ_CONDITION)
        return;
    if (root && !reading->foreign && read_sequence(reading, root))
        read_stream_end(reading, stream);
    if (!tested)
        test_condition(reading, TRUE, &why);
    const gboolean known = reading->mode == READ_CONDITION ||
                           (reading->mode == READ_TO_KNOW && !run->description->requires_checksums);
    if (!known && !run->error && !why && read_other_instances(reading) && read_checksums(reading) &&
        check_unpacked_sizes(reading) && reading->mode == READ_ALL && read_late_checks(reading)) {
        note_guesses(reading);
        if (run_reserve(run, 2 * sizeof(Residue) * reading->pieces->len))
            pieces_describe(reading->pieces, reading->residues);
    }
    if (!reading->damage && (why || run->error))
        reading->damage = problem_new(0, "offset 0: %s", why ? why : run->error);
}

#define ARRAY_OF(Element) g_array_new(FALSE, FALSE, sizeof(Element))

static KsyReading *reading_new(const Description *description, GBytes *bytes, ReadMode mode,
                               ReadChecksums checksums)
{
    KsyReading *reading = g_new(KsyReading, 1);
    *reading = (KsyReading){run_new(description, read_fetch, reading),
                            g_bytes_ref(bytes),
                            mode,
                            checksums,
                            .residues = ARRAY_OF(Residue),
                            .remarks = ARRAY_OF(ReadRemark),
                            .finds = ARRAY_OF(ReadFind),
                            .unsure = ARRAY_OF(KsySite),
                            .streams = ARRAY_OF(gpointer),
                            .pieces = ARRAY_OF(PieceRange),
                            .checksum_fields = ARRAY_OF(ChecksumField),
                            .suspect_fields = ARRAY_OF(ChecksumField),
                            .unpackings = ARRAY_OF(ReadUnpacking),
                            .unused_slots = ARRAY_OF(Bytes),
                            .derived = g_ptr_array_new(),
                            .fetched = g_ptr_array_new()};
    return reading;
}

static KsyReading *read_bytes(const Description *description, GBytes *bytes, ReadMode mode,
                              ReadChecksums checksums)
{
    KsyReading *reading = reading_new(description, bytes, mode, checksums);
    read_file(reading);
    return reading;
}

KsyReading *ksy_read_element(const Description *description, const Attr *list, KsyOrder order,
                             GBytes *bytes, gsize *length)
{
    KsyReading *reading = reading_new(description, bytes, READ_ALL, CHECKSUMS_JUDGED);
    KsyStream *stream = begin_file(reading);
    const KsySite site = site_alone(reading->run, list, order, stream);
    KsyValue item = {0};
    const gboolean read = read_item(reading, site, &item) &&
                          list_append(reading->run, site_attr_value(site)->list, item);
    if (read)
        note_guesses(reading);
    *length = read && reading->remarks->len == 0 && stream->bits_left == 0 ? stream->position : 0;
    return reading;
}

KsyReading *ksy_read(const Description *description, GBytes *bytes, ReadMode mode)
{
    return read_bytes(description, bytes, mode, CHECKSUMS_JUDGED);
}

KsyReading *ksy_read_to_mend(const Description *description, GBytes *bytes, ReadChecksums checksums)
{
    return read_bytes(description, bytes, READ_ALL, checksums);
}

gboolean ksy_meets_condition(const Description *description, GBytes *bytes)
{
    g_autoptr(KsyReading) reading = ksy_read(description, bytes, READ_CONDITION);
    return !reading->foreign && !reading->damage;
}

void reading_free(KsyReading *reading)
{
    GArray *const arrays[] = {reading->residues,        reading->remarks,
                              reading->finds,           reading->unsure,
                              reading->streams,         reading->pieces,
                              reading->checksum_fields, reading->suspect_fields,
                              reading->unpackings,      reading->unused_slots};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(reading->derived);
    g_ptr_array_unref(reading->fetched);
    run_free(reading->run);
    g_bytes_unref(reading->bytes);
    problem_free(reading->damage);
    g_free(reading);
}
