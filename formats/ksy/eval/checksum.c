#include "formats/ksy/eval/checksum.h"

#include "formats/ksy/eval/eval.h"
#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/methods.h"

/* Evaluates one of its expressions, with `_io` standing at the field. NULL leaves `value` alone. */
static gboolean evaluate(const ChecksumField *field, const Expr *expr, KsyScope scope,
                         KsyValue *value)
{
    if (!expr)
        return TRUE;
    KsyStream *own = scope.self->stream;
    const gsize position = field->stream->position;
    scope.self->stream = field->stream;
    scope.quiet = TRUE;
    field->stream->position = field->offset;
    const gboolean evaluated = expr_evaluate(expr, &scope, value);
    field->stream->position = position;
    scope.self->stream = own;
    return evaluated &&
           (value->type == VALUE_INTEGER ||
            run_fail(scope.run, "expected a whole number, found %s", value_sort_name(value)) ||
            expr_fail(expr, scope.run));
}

/* `index` is that of its start among the checksum's `ranges`. */
static gboolean find_range(KsyRun *run, const ChecksumField *field, guint index, FileRun *range)
{
    const KsyChecksum *checksum = field->site.attr->checksum;
    KsyValue from = {0};
    KsyValue to = {0};
    if (!evaluate(field, checksum->ranges->pdata[index], scope_at(run, field->site), &from))
        return FALSE;
    if (checksum->kind == CHECKSUM_COPY)
        to.integer = (gint64)((guint64)from.integer + checksum_field_width(field));
    else if (!evaluate(field, checksum->ranges->pdata[index + 1], scope_at(run, field->site), &to))
        return FALSE;
    *range = (FileRun){(gsize)from.integer, (gsize)to.integer - (gsize)from.integer};
    if (range->offset <= (gsize)to.integer && (gsize)to.integer <= field->stream->size)
        return run_spend(run, 10 + range->length / 4);
    return run_fail(run,
                    "the %s covers the bytes from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                    ", of a stream that has %zu",
                    checksum->kind == CHECKSUM_COPY ? "copy" : "checksum", from.integer, to.integer,
                    field->stream->size);
}

gboolean checksum_field_find_range(KsyRun *run, ChecksumField *field)
{
    field->from = field->to = 0;
    for (guint i = 0; i < field->site.attr->checksum->ranges->len; i += 2) {
        FileRun range = {0};
        if (!find_range(run, field, i, &range))
            return FALSE;
        field->from = i == 0 ? range.offset : MIN(field->from, range.offset);
        field->to = MAX(field->to, range.offset + range.length);
    }
    return TRUE;
}

static void clear_run(GString *bytes, FileRun run)
{
    if (run.offset < bytes->len)
        memset(bytes->str + run.offset, 0, MIN(run.length, bytes->len - run.offset));
}

GBytes *checksum_field_unknown_bytes(KsyRun *run, const ChecksumField *field, const char *data,
                                     const GArray *computed)
{
    const KsyChecksum *checksum = field->site.attr->checksum;
    if (!run_spend(run, field->stream->size / 4 + computed->len))
        return NULL;
    g_autoptr(GString) bytes = g_string_new_len(data, (gssize)field->stream->size);
    for (guint i = 0; i < checksum->ranges->len; i += 2) {
        FileRun range = {0};
        if (!find_range(run, field, i, &range))
            return NULL;
        clear_run(bytes, range);
    }
    for (const FileRun *outside = checksum->outside; outside && outside->length; outside++)
        clear_run(bytes, *outside);
    for (guint i = 0; i < computed->len; i++) {
        const ChecksumField *other = &g_array_index(computed, ChecksumField, i);
        if (other->stream == field->stream)
            clear_run(bytes, (FileRun){other->offset, checksum_field_width(other)});
    }
    return g_string_free_to_bytes(g_steal_pointer(&bytes));
}

static GBytes *subject_of_follower(KsyRun *run, const ChecksumField *field)
{
    KsyScope scope = scope_at(run, field->site);
    KsyValue value = {0};
    char bytes[sizeof(guint64)];
    const gboolean known = expr_try(field->site.attr->checksum->result, &scope, &value);
    bytes_set_wide(bytes, sizeof bytes, ENDIAN_LITTLE, (guint64)value.integer);
    return run->error ? NULL : g_bytes_new(bytes, known ? sizeof bytes : 0);
}

GBytes *checksum_field_subject(KsyRun *run, const ChecksumField *field, const char *data)
{
    const KsyChecksum *checksum = field->site.attr->checksum;
    const gsize own_end = field->offset + checksum_field_width(field);
    if (checksum->kind == CHECKSUM_FOLLOWER)
        return subject_of_follower(run, field);
    if (checksum->ranges->len <= 2 && (own_end <= field->from || field->offset >= field->to))
        return g_bytes_new_static(data + field->from, field->to - field->from);
    g_autoptr(GString) subject = g_string_new(NULL);
    for (guint i = 0; i < checksum->ranges->len; i += 2) {
        FileRun range = {field->from, field->to - field->from};
        if (checksum->ranges->len > 2 &&
            (!find_range(run, field, i, &range) || !run_reserve(run, range.length)))
            return NULL;
        const gsize start = subject->len;
        const gsize first = MAX(field->offset, range.offset);
        const gsize end = MIN(own_end, range.offset + range.length);
        g_string_append_len(subject, data + range.offset, (gssize)range.length);
        if (first < end)
            memset(subject->str + start + first - range.offset, 0, end - first);
    }
    return g_string_free_to_bytes(g_steal_pointer(&subject));
}

gboolean checksum_field_counts(KsyRun *run, const ChecksumField *field)
{
    const Expr *condition = field->site.attr->checksum->condition;
    KsyScope scope = {run, field->site.object, field->site.index, .quiet = TRUE};
    KsyValue truth = {0};
    return !condition || (expr_try(condition, &scope, &truth) && truth.integer);
}

/* A last word that is too short is filled with zeros. */
static gboolean fold_words(KsyRun *run, const ChecksumField *field, Bytes subject, KsyValue *sum)
{
    const KsyChecksum *checksum = field->site.attr->checksum;
    const Datum *type = &checksum->word;
    const Endian endian = datum_endian(type, field->site.object);
    for (gsize at = 0; at < subject.length; at += type->width) {
        char bytes[sizeof(guint64)] = {0};
        memcpy(bytes, subject.data + at, MIN(type->width, subject.length - at));
        const KsyValue word = leaf_read_number(type, bytes, endian);
        const KsyValue before = *sum;
        if (checksum->kind == CHECKSUM_SUM)
            sum->integer = (gint64)((guint64)sum->integer + (guint64)word.integer);
        else if (checksum->kind == CHECKSUM_XOR)
            sum->integer ^= word.integer;
        else if (!evaluate(field, checksum->step,
                           (KsyScope){run, field->site.object, (gint32)(at / type->width), &before,
                                      .word = &word},
                           sum))
            return FALSE;
    }
    return run_spend(run, subject.length / type->width / 2);
}

static gboolean compute_crc(KsyRun *run, const ChecksumField *field, Bytes subject, KsyValue *sum)
{
    const KsyChecksum *checksum = field->site.attr->checksum;
    const guint width = (guint)checksum_field_width(field) * 8;
    KsyValue given = {0};
    if (!evaluate(field, checksum->polynomial, scope_at(run, field->site), &given) ||
        !run_spend(run, subject.length))
        return FALSE;
    const Crc crc = {.width = width,
                     .polynomial = (guint64)given.integer,
                     .start = (guint64)sum->integer,
                     .reflects = checksum->reflects};
    const guint64 inversion = checksum->inverts ? G_MAXUINT64 >> (64 - width) : 0;
    *sum = value_of_integer((gint64)(checksum_crc(crc, subject) ^ inversion));
    sum->big = sum->integer < 0;
    return TRUE;
}

static gboolean compute(KsyRun *run, const ChecksumField *field, Bytes subject,
                        char out[LONGEST_CHECKSUM])
{
    static const GChecksumType DIGESTS[] = {G_CHECKSUM_MD5, G_CHECKSUM_SHA1, G_CHECKSUM_SHA256};
    const KsyChecksum *checksum = field->site.attr->checksum;
    if (checksum->kind >= CHECKSUM_MD5) {
        checksum_digest(DIGESTS[checksum->kind - CHECKSUM_MD5], subject, out);
        return run_spend(run, subject.length / 4);
    }
    KsyScope scope = scope_at(run, field->site);
    KsyValue sum = value_of_integer(0);
    if (checksum->kind == CHECKSUM_CRC32)
        sum.integer = checksum_crc32(subject);
    else if (checksum->kind == CHECKSUM_ADLER32)
        sum.integer = checksum_adler32(subject);
    else if (!evaluate(field, checksum->start, scope, &sum) ||
             !(checksum->kind == CHECKSUM_CRC ? compute_crc : fold_words)(run, field, subject,
                                                                          &sum))
        return FALSE;
    sum.integer = checksum->relative == RELATIVE_ADD
                      ? (gint64)((guint64)sum.integer + (guint64)field->seed)
                      : sum.integer ^ field->seed;
    const KsyValue plain = sum;
    scope.item = &plain;
    if (!evaluate(field, checksum->result, scope, &sum))
        return FALSE;
    const Datum *datum = attr_datum(field->site.attr, 0);
    bytes_set_wide(out, datum->width, datum_endian(datum, field->site.object),
                   (guint64)sum.integer);
    return TRUE;
}

/* `result` may turn the difference round, as `0x5a5a - _` does. */
gboolean checksum_field_find_seed(KsyRun *run, ChecksumField *field, Bytes subject, Bytes found)
{
    const Endian endian = datum_endian(attr_datum(field->site.attr, 0), field->site.object);
    char computed[LONGEST_CHECKSUM] = {0};
    field->seed = 0;
    if (!compute(run, field, subject, computed))
        return FALSE;
    const guint64 plain = bytes_get_wide(computed, found.length, endian);
    const guint64 held = bytes_get_wide(found.data, found.length, endian);
    const guint64 mask = G_MAXUINT64 >> (64 - 8 * found.length);
    const guint64 up = (held - plain) & mask;
    const guint64 down = (plain - held) & mask;
    /* Those that are not negative come first, so that an edited file gives the same seed again. A
     * sum with its carries goes round one step sooner. */
    const guint64 seeds[] = {field->site.attr->checksum->relative == RELATIVE_ADD ? up
                                                                                  : held ^ plain,
                             down,
                             up - 1,
                             down - 1,
                             held - plain,
                             plain - held};
    for (gsize i = 0; i < G_N_ELEMENTS(seeds); i++) {
        field->seed = (gint64)seeds[i];
        if (!compute(run, field, subject, computed))
            return FALSE;
        if (memcmp(computed, found.data, found.length) == 0)
            return TRUE;
    }
    return run_fail(run, "no bytes could give this checksum, so an edit could not keep it right");
}

gboolean checksum_field_compute(KsyRun *run, const ChecksumField *field, Bytes subject,
                                Bytes *right)
{
    const Datum *datum = attr_datum(field->site.attr, 0);
    const ChecksumKind kind = field->site.attr->checksum->kind;
    char computed[LONGEST_CHECKSUM] = {0};
    if (kind == CHECKSUM_FOLLOWER && subject.length > 0)
        bytes_set_wide(computed, datum->width, datum_endian(datum, field->site.object),
                       bytes_get_wide(subject.data, subject.length, ENDIAN_LITTLE));
    if (kind < CHECKSUM_FOLLOWER && !compute(run, field, subject, computed))
        return FALSE;
    *right =
        (Bytes){run_copy(run, kind == CHECKSUM_COPY ? subject : (Bytes){computed, datum->width}),
                datum->width};
    return right->data != NULL;
}
