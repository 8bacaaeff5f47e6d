/* Reading attributes, each from where its stream stands. */
#include "formats/ksy/eval/checksum.h"
#include "formats/ksy/eval/eval.h"
#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/process.h"
#include "formats/ksy/eval/region.h"
#include "formats/ksy/eval/table.h"
#include "formats/ksy/model/measure.h"
#include "formats/ksy/read/reader.h"
#include "formats/ksy/read/suspects.h"
#include "formats/model/value.h"

void read_residue(KsyReading *reading, Residue residue)
{
    /* Counted as memory, since a file may have one for each object. */
    if (!reading->unnamed && run_reserve(reading->run, sizeof residue))
        g_array_append_val(reading->residues, residue);
}

static Bytes rest_of(const KsyStream *stream)
{
    return (Bytes){stream->data + stream->position, stream->size - stream->position};
}

void read_align(KsyReading *reading, KsyStream *stream)
{
    if (stream->bits_left == 0)
        return;
    const guint byte = (guchar)stream->data[stream->position - 1];
    const guint unused = stream->bit_order == ORDER_BIG ? byte & ((1U << stream->bits_left) - 1)
                                                        : byte >> (8 - stream->bits_left);
    if (unused)
        read_residue(reading, (Residue){RESIDUE_BITS, stream->last_bits, unused});
    stream->bits_left = 0;
}

static gboolean take(KsyReading *reading, KsyStream *stream, gint64 size, Bytes *bytes)
{
    read_align(reading, stream);
    const Bytes rest = rest_of(stream);
    if (size < 0)
        return run_fail(reading->run, "its size is %" G_GINT64_FORMAT, size);
    if ((guint64)size > rest.length)
        return run_fail(reading->run, "needs %" G_GINT64_FORMAT " bytes, but %zu are left%s", size,
                        rest.length, stream->site.object ? " of the object around it" : "");
    *bytes = (Bytes){rest.data, (gsize)size};
    stream->position += bytes->length;
    return TRUE;
}

static gboolean read_bits(KsyReading *reading, KsySite site, const Datum *datum, KsyValue *value)
{
    KsyStream *stream = site_stream(site);
    if (stream->bit_order != datum->order)
        read_align(reading, stream);
    if (datum->width > stream->bits_left + MIN(rest_of(stream).length, 9) * 8)
        return run_fail(reading->run, "needs %u bits, and fewer are left", datum->width);
    stream->bit_order = datum->order;
    stream->last_bits = site;
    guint64 bits = 0;
    for (guint i = 0; i < datum->width; i++) {
        if (stream->bits_left == 0) {
            stream->position++;
            stream->bits_left = 8;
        }
        const guint64 byte = (guchar)stream->data[stream->position - 1];
        stream->bits_left--;
        bits = datum->order == ORDER_BIG ? bits << 1 | (byte >> stream->bits_left & 1)
                                         : bits | (byte >> (7 - stream->bits_left) & 1) << i;
    }
    *value = leaf_of_bits(datum, bits);
    return TRUE;
}

gboolean read_amount(KsyReading *reading, KsySite site, const Expr *expr, gint64 *amount)
{
    KsyScope scope = scope_at(reading->run, site);
    KsySite field = {0};
    if (!expr->derivation || reading->unnamed)
        return expr_integer(expr, &scope, amount);
    if (!derivation_find_field(expr, &scope, &field))
        return FALSE;
    KsyValue *value = site_attr_value(field);
    if (!value->derived)
        g_ptr_array_add(reading->derived, value);
    value->derived = TRUE;
    *amount = value->big ? G_MAXINT64 : derivation_apply(expr->derivation, value->integer);
    gint64 needed = 0;
    if (ABS(*amount / 2) < G_MAXINT32) {
        derivation_solve(expr->derivation, MAX(*amount, 0), &needed);
        if (needed != value->integer)
            read_residue(reading, (Residue){RESIDUE_REMAINDER, site, value->integer - needed});
    }
    return TRUE;
}

static gboolean take_terminated(KsyReading *reading, KsySite site, const Datum *datum,
                                Bytes *region, gsize *length)
{
    KsyStream *stream = site_stream(site);
    const Bytes rest = rest_of(stream);
    const gsize end = terminator_find(datum, rest);
    const gsize mark = end < rest.length ? terminator_size(datum) : 0;
    if (!mark && !site.attr->may_lack_terminator)
        return run_fail(reading->run, "its terminator 0x%02x does not come", datum->terminator);
    *length = end + (site.attr->includes_terminator ? mark : 0);
    *region = (Bytes){rest.data, MAX(*length, end + (site.attr->leaves_terminator ? 0 : mark))};
    /* A terminator that is both included and left is read twice. */
    stream->position += site.attr->leaves_terminator ? end : end + mark;
    return TRUE;
}

static void note_tail(KsyReading *reading, KsySite site, const Datum *datum, Bytes region,
                      gsize length)
{
    const gboolean natural = region_is_natural(site.attr, site_stream(site));
    const Bytes tail = {region.data + length, region.length - length};
    g_autoptr(GString) usual = g_string_new(NULL);
    region_append_tail(site.attr, datum, length, natural ? NATURAL_SIZE : region.length, NULL,
                       usual);
    if (!bytes_equal(tail, bytes_of_string(usual)))
        read_residue(reading, (Residue){RESIDUE_TAIL, site, (gint64)length, tail});
}

static gboolean process_content(KsyReading *reading, KsySite site, Bytes *content)
{
    KsyRun *run = reading->run;
    if (site.attr->process == PROCESS_ZLIB) {
        Residue residue = {RESIDUE_PACKED, site};
        const gboolean unpacked = process_unpack(run, *content, content, &residue);
        read_residue(reading, residue);
        const ReadUnpacking unpacking = {site, content->length};
        if (unpacked && !reading->unnamed)
            g_array_append_val(reading->unpackings, unpacking);
        return unpacked;
    }
    KsyValue key = {0};
    char *copy =
        process_find_key(run, site, content->length, &key) ? run_copy(run, *content) : NULL;
    if (copy)
        process_bytes(site.attr, &key, FALSE, copy, content->length);
    content->data = copy;
    return copy != NULL;
}

/* The content of a region, processed. */
static gboolean read_content(KsyReading *reading, KsySite site, const Datum *datum, Bytes *content)
{
    const Attr *attr = site.attr;
    KsyStream *stream = site_stream(site);
    gint64 size = (gint64)rest_of(stream).length;
    Bytes region = {0};
    gsize length = 0;
    if (attr->size || attr->size_to_end) {
        if ((attr->size && !read_amount(reading, site, attr->size, &size)) ||
            !take(reading, stream, size, &region))
            return FALSE;
        length = region_content_length(attr, datum, region);
    } else if (!take_terminated(reading, site, datum, &region, &length)) {
        return FALSE;
    }
    *content = (Bytes){region.data, length};
    if (region_has_tail(attr, datum) && run_spend(reading->run, region.length / 8))
        note_tail(reading, site, datum, region, length);
    return !reading->run->error && (!attr->process || process_content(reading, site, content));
}

gboolean read_sequence(KsyReading *reading, KsyObject *object)
{
    gboolean read = run_descend(reading->run, 1);
    for (guint i = object->type->n_parameters; read && i < object->type->n_sequential; i++)
        read = read_attr(reading, (KsySite){object, type_attr(object->type, i), -1});
    reading->run->depth--;
    return read;
}

KsyStream *read_stream_begin(KsyReading *reading, KsyStream model)
{
    KsyStream *stream = run_alloc(reading->run, sizeof(KsyStream));
    if (stream)
        *stream = model;
    if (stream && stream->elastic && !reading->unnamed)
        g_array_append_val(reading->streams, stream);
    return stream;
}

void read_stream_end(KsyReading *reading, KsyStream *stream)
{
    read_align(reading, stream);
    const Bytes rest = rest_of(stream);
    if (stream->elastic
            ? rest.length == 0
            : !run_spend(reading->run, rest.length / 64) || bytes_are_zero(rest.data, rest.length))
        return;
    read_residue(reading, (Residue){RESIDUE_REST, stream->site, 0, rest});
    stream->rest_residue = reading->residues->len;
}

/* Whether an object around it has the same type and place, so that reading would never end. */
static gboolean contains_itself(const KsyObject *object)
{
    for (const KsyObject *above = object->site.object; above; above = above->site.object)
        if (above->type == object->type && above->outer == object->outer &&
            above->offset == object->offset)
            return TRUE;
    return FALSE;
}

/* An object that is not yet whole can be reached, as from its own fields through `_root`. `offset`
 * is where it starts in the stream around it. */
static gboolean read_object(KsyReading *reading, KsySite site, const Datum *datum,
                            KsyStream *stream, gsize offset, KsyValue *value)
{
    KsyObject *object = object_begin(reading->run, datum->user_type, datum, site, stream);
    if (!object)
        return FALSE;
    object->outer = site_stream(site);
    object->offset = (guint32)offset;
    if (site.attr->role == ATTR_POSITIONED && reading->mode != READ_LAZILY &&
        contains_itself(object)) {
        reading->circular = TRUE;
        return run_fail(reading->run, "it is the very %s that it lies in", object->type->name);
    }
    *value = (KsyValue){VALUE_OBJECT, .object = object, .datum = datum};
    if (site.index < 0)
        *site_attr_value(site) = *value;
    return read_sequence(reading, object);
}

static gboolean read_region(KsyReading *reading, KsySite site, const Datum *datum, KsyValue *value)
{
    KsyStream *outer = site_stream(site);
    read_align(reading, outer);
    const gsize offset = outer->position;
    Bytes content = {0};
    if (!read_content(reading, site, datum, &content))
        return FALSE;
    if (datum->type != DATUM_OBJECT) {
        *value = leaf_of_bytes(datum, content);
        return TRUE;
    }
    const gboolean packed = site.attr->process == PROCESS_ZLIB;
    KsyStream *stream = read_stream_begin(
        reading, (KsyStream){site, content.data, stream_offset(outer, offset), content.length,
                             .elastic = packed || region_is_natural(site.attr, outer) ||
                                        region_has_tail(site.attr, datum),
                             .unpacked = packed || outer->unpacked});
    if (!stream || !read_object(reading, site, datum, stream, offset, value))
        return FALSE;
    read_stream_end(reading, stream);
    return TRUE;
}

static gboolean read_contents(KsyReading *reading, KsySite site, KsyValue *value)
{
    KsyStream *stream = site_stream(site);
    read_align(reading, stream);
    const Bytes wanted = bytes_of_gbytes(site.attr->contents);
    const Bytes found = {rest_of(stream).data, MIN(wanted.length, rest_of(stream).length)};
    *value = (KsyValue){VALUE_BYTES, .length = (guint32)wanted.length, .data = wanted.data};
    stream->position += found.length;
    if (bytes_equal(found, wanted))
        return run_spend(reading->run, wanted.length / 8);
    reading->foreign = site.object == reading->run->root;
    g_autofree char *want = hex_encode((const guint8 *)wanted.data, MIN(wanted.length, 32));
    g_autofree char *have = hex_encode((const guint8 *)found.data, MIN(found.length, 32));
    return run_fail(reading->run, "expected %s, found %s", want, *have ? have : "the end");
}

static gboolean read_datum(KsyReading *reading, KsySite site, const Datum *datum, KsyValue *value)
{
    KsyStream *stream = site_stream(site);
    if (site.attr->contents)
        return read_contents(reading, site, value);
    if (datum_has_region(site.attr, datum))
        return read_region(reading, site, datum, value);
    if (datum->type == DATUM_OBJECT)
        return read_object(reading, site, datum, stream, stream->position, value);
    if (datum->type == DATUM_BITS)
        return read_bits(reading, site, datum, value);
    Bytes bytes = {0};
    if (!take(reading, stream, datum->width, &bytes))
        return FALSE;
    *value = leaf_read_number(datum, bytes.data, datum_endian(datum, site.object));
    return TRUE;
}

/* The innermost item is the one that is named. */
gboolean read_fail(KsyReading *reading, KsySite site, const KsyStream *stream, gsize position)
{
    g_autofree char *path = reading->damage ? NULL : site_path(site, SITE_SHOWN);
    if (path)
        reading->damage = problem_new(0, "offset %zu: %s: %s", stream_offset(stream, position),
                                      path, reading->run->error);
    return FALSE;
}

static void note_find(KsyReading *reading, KsySite site, const KsyValue *value, gsize start)
{
    const KsyStream *stream = site_stream(site);
    const ReadFind find = {site, *value, stream, (guint32)start, (guint32)stream->position};
    if (value_is_there(value) &&
        (value->type != VALUE_OBJECT || site.attr->process == PROCESS_ZLIB) &&
        run_reserve(reading->run, sizeof find))
        g_array_append_val(reading->finds, find);
}

static gboolean note_checksum(KsyReading *reading, KsySite site, gsize offset)
{
    const ChecksumField checksum_field = {site, site_stream(site), offset};
    if (reading->unnamed)
        return run_exhaust(reading->run,
                           "a checksum cannot be kept right in a field without an id");
    g_array_append_val(reading->checksum_fields, checksum_field);
    return run_reserve(reading->run, sizeof checksum_field);
}

gboolean read_item(KsyReading *reading, KsySite site, KsyValue *value)
{
    const KsyStream *stream = site_stream(site);
    const gsize position = stream->position;
    const gboolean in_byte = stream->bits_left > 0;
    KsyScope scope = scope_at(reading->run, site);
    const Datum *datum = NULL;
    g_autofree char *why = NULL;
    *value = (KsyValue){VALUE_ABSENT};
    const gboolean read = run_spend(reading->run, 1) && attr_choose(site.attr, &scope, &datum) &&
                          (!datum || (read_datum(reading, site, datum, value) &&
                                      item_is_valid(&scope, site.attr, value, &why)));
    /* A file that is too short for a field that tells the games apart is not this game's. */
    if (!read && site.object == reading->run->root && site.attr->valid && (why || !reading->damage))
        reading->foreign = TRUE;
    if (why)
        run_fail(reading->run, "%s", why);
    if (read && site.attr->checksum)
        note_checksum(reading, site, position);
    if (read && site.attr->suspicion)
        suspects_note_field(reading, site, position);
    if (read && datum && reading->mode == READ_WITH_FINDS)
        note_find(reading, site, value, position - (in_byte && datum->type == DATUM_BITS));
    return (read && !reading->run->error) || read_fail(reading, site, stream, position);
}

static gboolean is_at_end(const KsyStream *stream)
{
    return stream->position >= stream->size && stream->bits_left == 0;
}

static gboolean read_table(KsyReading *reading, KsySite site, gint64 count, KsyList *list)
{
    KsyStream *stream = site_stream(site);
    const gsize width = site.attr->row_width;
    Bytes rows = rest_of(stream);
    if (!width || (reading->mode != READ_ALL && reading->mode != READ_TO_KNOW) ||
        reading->unnamed || stream->bits_left > 0 ||
        (site.attr->repeat == REPEAT_COUNT ? (guint64)count > rows.length / width
                                           : rows.length % width != 0))
        return FALSE;
    if (site.attr->repeat == REPEAT_COUNT)
        rows.length = (gsize)count * width;
    if (!table_is_tidy(site.attr, rows) || !table_adopt(reading->run, site, rows, list))
        return FALSE;
    stream->position += rows.length;
    return TRUE;
}

static gboolean read_list(KsyReading *reading, KsyObject *object, const Attr *attr, KsyList *list)
{
    const KsyStream *stream = site_stream((KsySite){object, attr, -1});
    gint64 count = G_MAXINT32;
    if (attr->slots)
        return read_slots(reading, (KsySite){object, attr, -1}, list);
    if (attr->repeat == REPEAT_COUNT &&
        !read_amount(reading, (KsySite){object, attr, -1}, attr->count, &count))
        return FALSE;
    if (read_table(reading, (KsySite){object, attr, -1}, count, list))
        return TRUE;
    for (gboolean last = FALSE; !last && list->count < count;) {
        const gsize before = stream->position * 8 - stream->bits_left;
        KsyValue item = {0};
        KsyScope scope = {reading->run, object, (gint32)list->count, &item, .quiet = TRUE};
        if (attr->repeat == REPEAT_TO_END && is_at_end(stream))
            break;
        list->in_bits |= stream->bits_left > 0;
        if (!read_item(reading, (KsySite){object, attr, scope.index}, &item) ||
            !list_append(reading->run, list, item) ||
            (attr->repeat == REPEAT_UNTIL && !expr_boolean(attr->count, &scope, &last)))
            return FALSE;
        if (attr->repeat == REPEAT_TO_END && before == stream->position * 8 - stream->bits_left)
            return run_fail(reading->run,
                            "an element takes no bytes, so the repeat would never end");
        if (list->count > MOST_OBJECTS)
            return run_exhaust(reading->run,
                               "too large: the limit for a list is 2,000,000 elements");
    }
    return TRUE;
}

static gboolean read_items(KsyReading *reading, KsySite site, KsyValue *value)
{
    if (!site.attr->repeat) {
        KsyValue item = {0};
        const gboolean read = read_item(reading, site, &item);
        *value = read ? item : *value;
        return read;
    }
    KsyList *list = list_new(reading->run);
    if (list)
        *value = (KsyValue){VALUE_LIST, .list = list};
    return list && read_list(reading, site.object, site.attr, list);
}

static gboolean read_unnamed(KsyReading *reading, KsySite site, KsyValue *value)
{
    KsyStream *stream = site_stream(site);
    const Attr *attr = site.attr;
    const gboolean bits = !attr->switch_on && attr_datum(attr, 0)->type == DATUM_BITS;
    if (!bits)
        read_align(reading, stream);
    const gsize start = stream->position;
    reading->unnamed++;
    const gboolean read = read_items(reading, site, value);
    if (!bits)
        read_align(reading, stream);
    reading->unnamed--;
    const Bytes bytes = {stream->data + start, bits ? 0 : stream->position - start};
    const gboolean sized = attr_bits(attr) >= 0 ||
                           (attr->size && !attr->repeat && !attr->switch_on) ||
                           (attr->size_to_end && !stream->elastic);
    if (read && (bits ? value->integer != 0
                      : !bytes_are_zero(bytes.data, bytes.length) || (!sized && bytes.length)))
        read_residue(reading, (Residue){RESIDUE_UNNAMED, site, bits ? value->integer : 0, bytes});
    return read;
}

static gboolean read_present(KsyReading *reading, KsySite site)
{
    const Attr *attr = site.attr;
    const KsyStream *stream = site_stream(site);
    KsyValue *value = site_attr_value(site);
    if (!(attr->opaque ? read_unnamed : read_items)(reading, site, value))
        return read_fail(reading, site, stream, stream->position);
    if ((attr->derivable || (attr->checksum && !attr->repeat)) && !reading->unnamed) {
        value->unsure = TRUE;
        g_array_append_val(reading->unsure, site);
    }
    return TRUE;
}

gboolean read_attr(KsyReading *reading, KsySite site)
{
    const Attr *attr = site.attr;
    const KsyStream *stream = site.object->stream;
    KsyValue *value = site_attr_value(site);
    KsyScope scope = {reading->run, site.object, -1, .quiet = attr->tells_presence};
    gboolean present = TRUE;
    if (attr->condition && !expr_boolean(attr->condition, &scope, &present))
        return read_fail(reading, site, stream, stream->position);
    if (!present) {
        value->type = VALUE_ABSENT;
        return TRUE;
    }
    if (!(attr->role == ATTR_POSITIONED ? read_in_place(reading, site, read_present)
                                        : read_present(reading, site)))
        return read_fail(reading, site, stream, stream->position);
    /* An empty list leaves no trace in the records, so they cannot tell that it is there. */
    scope.quiet = FALSE;
    if (scope.unsure && value->type == VALUE_LIST && value->list->count == 0)
        return expr_boolean(attr->condition, &scope, &present) ||
               read_fail(reading, site, stream, stream->position);
    return TRUE;
}
