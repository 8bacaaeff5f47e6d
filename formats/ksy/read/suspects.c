#include "formats/ksy/read/suspects.h"

#include "formats/ksy/eval/checksum.h"
#include "formats/ksy/model/measure.h"
#include "formats/model/document.h"

enum {
    /* Every edit pays for the search, so it is bounded. */
    MOST_UNNAMED = 4096,
    MOST_SUSPECTS = 65536,
    LONGEST_UNNAMED_RANGE = 1 << 20,
    MOST_BYTES_SUMMED = 256 << 20,
    MOST_SKIPPED = 2, /* fields before a range, such as a signature and a length */
    SHORTEST_UNNAMED_SUM = 16,
    MOST_CAUTIONS = 10,
};

void suspects_note_field(KsyReading *reading, KsySite site, gsize offset)
{
    const guint most = site.attr->suspicion == SUSPICION_NAME ? MOST_SUSPECTS : MOST_UNNAMED;
    const ChecksumField field = {.site = site, .stream = site_stream(site), .offset = offset};
    if (!reading->unnamed && (reading->suspect_fields->len < most || !site.object->site.object))
        g_array_append_val(reading->suspect_fields, field);
}

/* One field, while ranges are tried for it. */
typedef struct {
    const ChecksumField *field;
    gsize width;
    guint64 swapped; /* of bytes, which have no order: the value in the other one */

    gsize *budget;
    Suspect suspect;
} Trial;

static gboolean holds(const Trial *trial, guint32 sum)
{
    const guint32 cut = trial->width < sizeof sum ? sum & ((1U << 8 * trial->width) - 1) : sum;
    return trial->suspect.value == cut || trial->swapped == cut;
}

/* Whether the object lies in an element of a list: one in `stream`, or any if that is NULL. */
static gboolean is_in_list(const KsyObject *object, const KsyStream *stream)
{
    for (; object->site.object; object = object->site.object) {
        if (stream && object->outer != stream)
            return FALSE;
        if (object->site.index >= 0)
            return TRUE;
    }
    return FALSE;
}

/* A sum agrees by chance too often if it is small, as when a number is the copy of the one before
 * it, or if a list has many. */
static gboolean may_be_sum(const Trial *trial, gsize length)
{
    if (trial->suspect.named)
        return TRUE;
    const guint64 value = trial->suspect.value;
    return length >= SHORTEST_UNNAMED_SUM && value > G_MAXUINT8 &&
           value <= (guint64)length * G_MAXUINT8 && !is_in_list(trial->field->site.object, NULL);
}

static const char *find_kind(const Trial *trial, Bytes range)
{
    const gboolean wide = trial->width == sizeof(guint32);
    if (wide && holds(trial, checksum_crc32(range)))
        return "crc32";
    /* The Adler-32 of a few small bytes looks like any two small numbers. */
    if (wide && (trial->suspect.named || range.length >= SHORTEST_UNNAMED_SUM) &&
        holds(trial, checksum_adler32(range)))
        return "adler32";
    if (may_be_sum(trial, range.length) && holds(trial, checksum_byte_sum(range)))
        return "sum";
    return NULL;
}

static void try_range(Trial *trial, gsize from, gsize to)
{
    Suspect *suspect = &trial->suspect;
    const ChecksumField *field = trial->field;
    if (suspect->evident || from >= to || to - from > *trial->budget ||
        (!suspect->named && to - from > LONGEST_UNNAMED_RANGE))
        return;
    *trial->budget -= to - from;
    g_autofree char *copy = NULL;
    if (from <= field->offset && field->offset + trial->width <= to) {
        copy = g_memdup2(field->stream->data + from, to - from);
        memset(copy + (field->offset - from), 0, trial->width);
    }
    suspect->kind = find_kind(trial, (Bytes){copy ? copy : field->stream->data + from, to - from});
    suspect->evident = suspect->kind != NULL;
    suspect->from = from;
    suspect->to = to;
}

/* Tries the range, and the same without each of the first fields from `index` on. */
static void try_ranges(Trial *trial, guint index, gsize from, gsize to)
{
    const KsyType *type = trial->field->site.object->type;
    try_range(trial, from, to);
    for (guint i = index; i < MIN(index + MOST_SKIPPED, type->n_sequential); i++) {
        const gint64 bits = attr_bits(type_attr(type, i));
        if (bits <= 0 || bits % 8 != 0 || type_attr(type, i)->condition)
            return;
        from += (gsize)bits / 8;
        try_range(trial, from, to);
    }
}

static void try_evident_ranges(Trial *trial)
{
    const ChecksumField *field = trial->field;
    const KsyObject *object = field->site.object;
    const gsize start = object->outer == field->stream ? object->offset : 0;
    try_ranges(trial, object->type->n_parameters, start, field->offset);
    if (is_in_list(object, field->stream))
        return;
    if (start > 0)
        try_range(trial, 0, field->offset);
    try_ranges(trial, field->site.attr->index + 1, field->offset + trial->width,
               field->stream->size);
    try_range(trial, 0, field->stream->size);
}

static Suspect judge_field(const ChecksumField *field, gsize *budget)
{
    const KsyValue *value = site_attr_value(field->site);
    Trial trial = {
        .field = field,

        .budget = budget,
        .suspect = {.site = field->site, .named = field->site.attr->suspicion == SUSPICION_NAME}};
    if (value->type == VALUE_INTEGER) {
        trial.width = value->datum->width;
        trial.suspect.value = trial.swapped =
            bytes_get_wide(field->stream->data + field->offset, trial.width,
                           datum_endian(value->datum, field->site.object));
    } else if (value->type == VALUE_BYTES && value->length == sizeof(guint32)) {
        trial.width = value->length;
        trial.suspect.value = bytes_get_wide(value->data, trial.width, ENDIAN_BIG);
        trial.swapped = bytes_get_wide(value->data, trial.width, ENDIAN_LITTLE);
    }
    if (trial.suspect.value != 0)
        try_evident_ranges(&trial);
    return trial.suspect;
}

static void add_sizes(const KsyReading *reading, ReadUnpacking unpacking, GArray *suspects)
{
    static const char *const SIZES[] = {"len", "length", "size", NULL};
    static const char *const UNPACKED[] = {"raw",      "unpacked", "uncompressed", "decompressed",
                                           "inflated", "original", "orig",         NULL};
    KsyObject *object = unpacking.site.object;
    for (guint a = object->type->n_parameters; a < object->type->n_stored; a++) {
        const Attr *attr = type_attr(object->type, a);
        const KsyValue *value = &object->values[a];
        if (value->type != VALUE_INTEGER || !attr_is_plain_value(attr) ||
            g_hash_table_contains(reading->run->description->names_in_use, attr->id))
            continue;
        const gboolean is_size = attr_id_has_word(attr, SIZES);
        const gboolean telling = is_size || (value->datum->width > 1 && unpacking.length > 0);
        const Suspect suspect = {.site = {object, attr, -1},
                                 .packed = unpacking.site.attr,
                                 .value = (guint64)value->integer,
                                 .named = is_size && attr_id_has_word(attr, UNPACKED),
                                 .evident = telling && value->integer == (gint64)unpacking.length};
        g_array_append_val(suspects, suspect);
    }
}

GArray *suspects_find(const KsyReading *reading)
{
    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    gsize budget = MOST_BYTES_SUMMED;
    for (guint i = 0; i < reading->suspect_fields->len; i++) {
        const Suspect suspect =
            judge_field(&g_array_index(reading->suspect_fields, ChecksumField, i), &budget);
        g_array_append_val(suspects, suspect);
    }
    for (guint i = 0; i < MIN(reading->unpackings->len, MOST_UNNAMED); i++) {
        const ReadUnpacking unpacking = g_array_index(reading->unpackings, ReadUnpacking, i);
        const Attr *attr = unpacking.site.attr;
        if (!attr->unpacked_size && !attr->denies_unpacked_size && !attr->repeat &&
            suspects->len < 2 * MOST_SUSPECTS)
            add_sizes(reading, unpacking, suspects);
    }
    return suspects;
}

gboolean suspects_are_evident(const GArray *suspects)
{
    for (guint i = 0; i < suspects->len; i++)
        if (g_array_index(suspects, Suspect, i).evident)
            return TRUE;
    return FALSE;
}

/* What it seems to be. */
static char *describe(const Suspect *suspect)
{
    if (suspect->packed)
        return g_strdup_printf("%s the unpacked size of %s",
                               suspect->evident ? "holds" : "is named like", suspect->packed->id);
    if (!suspect->evident)
        return g_strdup("is named like a checksum");
    return g_strdup_printf("holds the %s of the bytes from %zu to %zu", suspect->kind,
                           suspect->from, suspect->to);
}

static char *advise(const Suspect *suspect)
{
    if (suspect->packed)
        return g_strdup_printf("in the description, give %s \"-savefs-unpacked-size: %s\", or "
                               "\"false\" if it is not that",
                               suspect->packed->id, suspect->site.attr->id);
    return g_strdup_printf("in the description, give it \"-savefs-checksum: {kind: %s, from: ..., "
                           "to: ...}\", or \"false\" if it is none",
                           suspect->evident ? suspect->kind : "...");
}

static void add_caution(const Suspect *suspect, GStrvBuilder *remarks)
{
    g_autofree char *path = site_path(suspect->site, SITE_SHOWN);
    g_autofree char *seeming = describe(suspect);
    g_autofree char *advice = advise(suspect);
    g_autofree char *line = g_strdup_printf(
        REMARK_CAUTION "%s: it %s, but savefs does not keep it right; %s", path, seeming, advice);
    g_strv_builder_add(remarks, line);
}

void suspects_caution(const GArray *suspects, GStrvBuilder *remarks)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    /* What is evident says more than a name, so it goes first. */
    for (guint round = 0; round < 2; round++) {
        for (guint i = 0; i < suspects->len && g_hash_table_size(told) < MOST_CAUTIONS; i++) {
            const Suspect *suspect = &g_array_index(suspects, Suspect, i);
            if ((round == 0 ? suspect->evident : suspect->named) &&
                g_hash_table_add(told, (Attr *)suspect->site.attr))
                add_caution(suspect, remarks);
        }
    }
}

/* Elements move and are copied, so a field is known by its attribute and its value. */
static guint hash_suspect(gconstpointer data)
{
    const Suspect *suspect = data;
    return g_direct_hash(suspect->site.attr) ^ g_int64_hash(&suspect->value);
}

static gboolean are_alike(gconstpointer a, gconstpointer b)
{
    const Suspect *left = a;
    const Suspect *right = b;
    return left->site.attr == right->site.attr && left->packed == right->packed &&
           left->value == right->value;
}

gboolean suspects_are_fresh(const GArray *before, const GArray *after, Fault *fault)
{
    g_autoptr(GHashTable) evident = g_hash_table_new(hash_suspect, are_alike);
    g_autoptr(GHashTable) excused = g_hash_table_new(hash_suspect, are_alike);
    for (guint i = 0; i < before->len; i++) {
        Suspect *suspect = &g_array_index(before, Suspect, i);
        g_hash_table_add(suspect->evident ? evident : excused, suspect);
    }
    for (guint i = 0; i < after->len; i++) {
        const Suspect *suspect = &g_array_index(after, Suspect, i);
        const Suspect *was = suspect->evident ? NULL : g_hash_table_lookup(evident, suspect);
        if (!was || g_hash_table_contains(excused, suspect))
            continue;
        g_autofree char *path = site_path(suspect->site, SITE_SHOWN);
        g_autofree char *seeming = describe(was);
        g_autofree char *advice = advise(was);
        fault_set(fault, NULL, NULL,
                  "%s %s, and this edit would leave it stale; change it too, or, %s", path, seeming,
                  advice);
        fault->sort = FAULT_WAITS;
        return FALSE;
    }
    return TRUE;
}
