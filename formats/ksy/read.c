#include "formats/ksy/read.h"

#include "formats/ksy/eval.h"
#include "formats/ksy/leaf.h"
#include "formats/ksy/measure.h"
#include "formats/ksy/region.h"
#include "formats/value.h"

typedef struct {
    Reading *reading;
    Run *run;
    GArray *unsure;     /* the Sites of derivable fields */
    GPtrArray *streams; /* that are elastic */
    guint unnamed;      /* how many fields without an id are being read; all in them is one hint */
} Reader;

static gboolean read_attr(Reader *reader, Object *object, const Attr *attr);

static void add_hint(Reader *reader, Hint hint)
{
    /* Counted as memory, since a file may have one for each object. */
    if (!reader->unnamed && run_alloc(reader->run, sizeof hint))
        g_array_append_val(reader->reading->hints, hint);
}

static Text rest_of(const Stream *stream)
{
    return (Text){stream->data + stream->position, stream->size - stream->position};
}

static void align(Reader *reader, Stream *stream)
{
    if (stream->bits_left == 0)
        return;
    const guint byte = (guchar)stream->data[stream->position - 1];
    const guint unused = stream->bit_order == ORDER_BIG ? byte & ((1U << stream->bits_left) - 1)
                                                        : byte >> (8 - stream->bits_left);
    if (unused)
        add_hint(reader, (Hint){HINT_BITS, stream->last_bits, unused});
    stream->bits_left = 0;
}

static gboolean take(Reader *reader, Stream *stream, gint64 size, Text *bytes)
{
    align(reader, stream);
    const Text rest = rest_of(stream);
    if (size < 0)
        return run_fail(reader->run, "its size is %" G_GINT64_FORMAT, size);
    if ((guint64)size > rest.length)
        return run_fail(reader->run, "needs %" G_GINT64_FORMAT " bytes, but %zu are left%s", size,
                        rest.length, stream->site.object ? " of the object around it" : "");
    *bytes = (Text){rest.data, (gsize)size};
    stream->position += bytes->length;
    return TRUE;
}

static gboolean read_bits(Reader *reader, Site site, const Datum *datum, Value *value)
{
    Stream *stream = site.object->stream;
    if (stream->bit_order != datum->order)
        align(reader, stream);
    if (datum->width > stream->bits_left + MIN(rest_of(stream).length, 9) * 8)
        return run_fail(reader->run, "needs %u bits, and fewer are left", datum->width);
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

/* A size or a count. If it names a field that can be derived, that field is no longer shown. */
static gboolean read_amount(Reader *reader, Site site, const Expr *expr, gint64 *amount)
{
    Scope scope = scope_at(reader->run, site);
    Site field = {0};
    if (!expr->derivation || reader->unnamed)
        return expr_integer(expr, &scope, amount);
    if (!derivation_find_field(expr, &scope, &field))
        return FALSE;
    Value *value = site_attr_value(field);
    value->derived = TRUE;
    *amount = value->big ? G_MAXINT64 : derivation_apply(expr->derivation, value->integer);
    gint64 needed = 0;
    if (ABS(*amount / 2) < G_MAXINT32) {
        derivation_solve(expr->derivation, MAX(*amount, 0), &needed);
        if (needed != value->integer)
            add_hint(reader, (Hint){HINT_REMAINDER, site, value->integer - needed});
    }
    return TRUE;
}

static gboolean take_terminated(Reader *reader, Site site, const Datum *datum, Text *region,
                                gsize *length)
{
    Stream *stream = site.object->stream;
    const Text rest = rest_of(stream);
    const gsize end = terminator_find(datum, rest);
    const gsize mark = end < rest.length ? terminator_size(datum) : 0;
    if (!mark && !site.attr->may_lack_terminator)
        return run_fail(reader->run, "its terminator 0x%02x does not come", datum->terminator);
    *length = end + (site.attr->includes_terminator ? mark : 0);
    *region = (Text){rest.data, MAX(*length, end + (site.attr->leaves_terminator ? 0 : mark))};
    /* A terminator that is both included and left is read twice. */
    stream->position += site.attr->leaves_terminator ? end : end + mark;
    return TRUE;
}

static void note_tail(Reader *reader, Site site, const Datum *datum, Text region, gsize length)
{
    const gboolean natural = region_is_natural(site.attr, site.object->stream);
    const Text tail = {region.data + length, region.length - length};
    g_autoptr(GString) usual = g_string_new(NULL);
    region_append_tail(site.attr, datum, length, natural ? NATURAL_SIZE : region.length, NULL,
                       usual);
    if (!text_equal(tail, text_of_string(usual)))
        add_hint(reader, (Hint){HINT_TAIL, site, (gint64)length, tail});
}

/* The content of a region, processed. */
static gboolean read_content(Reader *reader, Site site, const Datum *datum, Text *content)
{
    const Attr *attr = site.attr;
    Stream *stream = site.object->stream;
    gint64 size = (gint64)rest_of(stream).length;
    Text region = {0};
    gsize length = 0;
    if (attr->size || attr->size_to_end) {
        if ((attr->size && !read_amount(reader, site, attr->size, &size)) ||
            !take(reader, stream, size, &region))
            return FALSE;
        length = region_content_length(attr, datum, region);
    } else if (!take_terminated(reader, site, datum, &region, &length)) {
        return FALSE;
    }
    *content = (Text){region.data, length};
    if (region_has_tail(attr, datum) && run_spend(reader->run, region.length / 8))
        note_tail(reader, site, datum, region, length);
    char *copy = attr->process ? run_copy(reader->run, *content) : NULL;
    Scope scope = scope_at(reader->run, site);
    if (copy && process_bytes(&scope, attr, FALSE, copy, length))
        content->data = copy;
    return !reader->run->error;
}

static gboolean read_sequence(Reader *reader, Object *object)
{
    for (guint i = object->type->n_parameters; i < object->type->n_stored; i++)
        if (!read_attr(reader, object, type_attr(object->type, i)))
            return FALSE;
    return TRUE;
}

static Stream *stream_begin(Reader *reader, Stream model)
{
    Stream *stream = run_alloc(reader->run, sizeof(Stream));
    if (stream)
        *stream = model;
    if (stream && stream->elastic && !reader->unnamed)
        g_ptr_array_add(reader->streams, stream);
    return stream;
}

static void stream_end(Reader *reader, Stream *stream)
{
    align(reader, stream);
    const Text rest = rest_of(stream);
    if (stream->elastic ? rest.length > 0 : !bytes_are_zero(rest.data, rest.length))
        add_hint(reader, (Hint){HINT_REST, stream->site, 0, rest});
}

/* An object that is not yet whole can be reached, as from its own fields through `_root`. */
static gboolean read_object(Reader *reader, Site site, const Datum *datum, Stream *stream,
                            Value *value)
{
    Object *object = object_begin(reader->run, datum->user_type, datum, site, stream);
    if (!object)
        return FALSE;
    *value = (Value){VALUE_OBJECT, .object = object, .datum = datum};
    if (site.index < 0)
        *site_attr_value(site) = *value;
    return read_sequence(reader, object);
}

static gboolean read_region(Reader *reader, Site site, const Datum *datum, Value *value)
{
    Stream *outer = site.object->stream;
    align(reader, outer);
    const gsize start = outer->start + outer->position;
    Text content = {0};
    if (!read_content(reader, site, datum, &content))
        return FALSE;
    if (datum->type != DATUM_OBJECT) {
        *value = (Value){datum->type == DATUM_STRING ? VALUE_STRING : VALUE_BYTES,
                         .length = (guint32)content.length, .data = content.data, .datum = datum};
        return TRUE;
    }
    const gboolean elastic =
        region_is_natural(site.attr, outer) || region_has_tail(site.attr, datum);
    Stream *stream = stream_begin(
        reader, (Stream){site, content.data, start, content.length, .elastic = elastic});
    if (!stream || !read_object(reader, site, datum, stream, value))
        return FALSE;
    stream_end(reader, stream);
    return TRUE;
}

static gboolean read_contents(Reader *reader, Site site, Value *value)
{
    Stream *stream = site.object->stream;
    align(reader, stream);
    const Text wanted = text_of_bytes(site.attr->contents);
    const Text found = {rest_of(stream).data, MIN(wanted.length, rest_of(stream).length)};
    *value = (Value){VALUE_BYTES, .length = (guint32)wanted.length, .data = wanted.data};
    stream->position += found.length;
    if (text_equal(found, wanted))
        return run_spend(reader->run, wanted.length / 8);
    reader->reading->foreign = site.object == reader->run->root;
    g_autofree char *want = hex_encode((const guint8 *)wanted.data, MIN(wanted.length, 32));
    g_autofree char *have = hex_encode((const guint8 *)found.data, MIN(found.length, 32));
    return run_fail(reader->run, "expected %s, found %s", want, *have ? have : "the end");
}

static gboolean read_datum(Reader *reader, Site site, const Datum *datum, Value *value)
{
    Stream *stream = site.object->stream;
    if (site.attr->contents)
        return read_contents(reader, site, value);
    if (datum_has_region(site.attr, datum))
        return read_region(reader, site, datum, value);
    if (datum->type == DATUM_OBJECT)
        return read_object(reader, site, datum, stream, value);
    if (datum->type == DATUM_BITS)
        return read_bits(reader, site, datum, value);
    Text bytes = {0};
    if (!take(reader, stream, datum->width, &bytes))
        return FALSE;
    *value = leaf_of_bits(
        datum, bytes_get_wide(bytes.data, bytes.length, datum_endian(datum, site.object)));
    return TRUE;
}

/* The innermost item is the one that is named. */
static gboolean fail_at(Reader *reader, Site site, gsize position)
{
    g_autofree char *path = reader->reading->damage ? NULL : site_path(site, SITE_SHOWN);
    if (path)
        reader->reading->damage =
            problem_new(0, "offset %zu: %s: %s", site.object->stream->start + position, path,
                        reader->run->error);
    return FALSE;
}

static gboolean read_item(Reader *reader, Site site, Value *value)
{
    const gsize position = site.object->stream->position;
    Scope scope = scope_at(reader->run, site);
    const Datum *datum = NULL;
    g_autofree char *why = NULL;
    *value = (Value){VALUE_ABSENT};
    const gboolean read = run_spend(reader->run, 1) && attr_choose(site.attr, &scope, &datum) &&
                          (!datum || (read_datum(reader, site, datum, value) &&
                                      item_is_valid(&scope, site.attr, value, &why)));
    /* A file that is too short for a field that tells the games apart is not this game's. */
    if (!read && site.object == reader->run->root && site.attr->valid &&
        (why || !reader->reading->damage))
        reader->reading->foreign = TRUE;
    if (why)
        run_fail(reader->run, "%s", why);
    return (read && !reader->run->error) || fail_at(reader, site, position);
}

static gboolean is_at_end(const Stream *stream)
{
    return stream->position >= stream->size && stream->bits_left == 0;
}

static gboolean read_list(Reader *reader, Object *object, const Attr *attr, List *list)
{
    const Stream *stream = object->stream;
    gint64 count = G_MAXINT32;
    if (attr->repeat == REPEAT_COUNT &&
        !read_amount(reader, (Site){object, attr, -1}, attr->count, &count))
        return FALSE;
    for (gboolean last = FALSE; !last && list->count < count;) {
        const gsize before = stream->position * 8 - stream->bits_left;
        Value item = {0};
        Scope scope = {reader->run, object, (gint32)list->count, &item, .quiet = TRUE};
        if (attr->repeat == REPEAT_TO_END && is_at_end(stream))
            break;
        if (!read_item(reader, (Site){object, attr, scope.index}, &item) ||
            !list_append(reader->run, list, item) ||
            (attr->repeat == REPEAT_UNTIL && !expr_boolean(attr->count, &scope, &last)))
            return FALSE;
        if (attr->repeat == REPEAT_TO_END && before == stream->position * 8 - stream->bits_left)
            return run_fail(reader->run,
                            "an element takes no bytes, so the repeat would never end");
        if (list->count > MOST_OBJECTS)
            return run_fail(reader->run, "too large: the limit for a list is 2,000,000 elements");
    }
    return TRUE;
}

static gboolean read_items(Reader *reader, Site site, Value *value)
{
    if (!site.attr->repeat) {
        Value item = {0};
        const gboolean read = read_item(reader, site, &item);
        *value = read ? item : *value;
        return read;
    }
    List *list = list_new(reader->run);
    if (list)
        *value = (Value){VALUE_LIST, .list = list};
    return list && read_list(reader, site.object, site.attr, list);
}

static gboolean read_unnamed(Reader *reader, Site site, Value *value)
{
    Stream *stream = site.object->stream;
    const Attr *attr = site.attr;
    const gboolean bits = !attr->switch_on && attr_datum(attr, 0)->type == DATUM_BITS;
    if (!bits)
        align(reader, stream);
    const gsize start = stream->position;
    reader->unnamed++;
    const gboolean read = read_items(reader, site, value);
    if (!bits)
        align(reader, stream);
    reader->unnamed--;
    const Text bytes = {stream->data + start, bits ? 0 : stream->position - start};
    const gboolean sized = attr_bits(attr) >= 0 ||
                           (attr->size && !attr->repeat && !attr->switch_on) ||
                           (attr->size_to_end && !stream->elastic);
    if (read && (bits ? value->integer != 0
                      : !bytes_are_zero(bytes.data, bytes.length) || (!sized && bytes.length)))
        add_hint(reader, (Hint){HINT_UNNAMED, site, bits ? value->integer : 0, bytes});
    return read;
}

static gboolean read_attr(Reader *reader, Object *object, const Attr *attr)
{
    const Site site = {object, attr, -1};
    Value *value = site_attr_value(site);
    Scope scope = {reader->run, object, -1, .quiet = attr->tells_presence};
    gboolean present = TRUE;
    if (attr->condition && !expr_boolean(attr->condition, &scope, &present))
        return fail_at(reader, site, object->stream->position);
    if (!present) {
        value->type = VALUE_ABSENT;
        return TRUE;
    }
    if (!(attr->opaque ? read_unnamed : read_items)(reader, site, value))
        return fail_at(reader, site, object->stream->position);
    if (attr->derivable && !reader->unnamed) {
        value->unsure = TRUE;
        g_array_append_val(reader->unsure, site);
    }
    /* An empty list leaves no trace in the records, so they cannot tell that it is there. */
    scope.quiet = FALSE;
    if (scope.unsure && value->type == VALUE_LIST && value->list->count == 0)
        return expr_boolean(attr->condition, &scope, &present) ||
               fail_at(reader, site, object->stream->position);
    return TRUE;
}

static void note_guesses(Reader *reader)
{
    for (guint i = 0; i < reader->unsure->len; i++) {
        const Site site = g_array_index(reader->unsure, Site, i);
        const Value *value = site_attr_value(site);
        if (value->derived && value->consulted)
            add_hint(reader, (Hint){HINT_VALUE, site, value->integer});
    }
    for (guint i = 0; i < reader->streams->len; i++) {
        const Stream *stream = reader->streams->pdata[i];
        if (stream->consulted)
            add_hint(reader, (Hint){HINT_SIZE, stream->site, (gint64)stream->size});
    }
}

/* Returns FALSE if the condition cannot be evaluated, as when it names a field that is not read. */
static gboolean test_condition(Reader *reader, char **why)
{
    Run *run = reader->run;
    g_autofree char *earlier = g_steal_pointer(&run->error);
    gboolean holds = TRUE;
    run->error_is_placed = FALSE;
    const gboolean evaluated = expr_boolean(run->description->condition,
                                            &(Scope){run, run->root, -1, .quiet = TRUE}, &holds);
    reader->reading->foreign |= evaluated && !holds;
    g_free(*why);
    *why = evaluated && !holds ? g_strdup_printf("-savefs-if does not hold: %s",
                                                 run->description->condition->source)
                               : g_steal_pointer(&run->error);
    run->error = g_steal_pointer(&earlier);
    run->error_is_placed = FALSE;
    return evaluated;
}

static void read_file(Reader *reader, Text file)
{
    Run *run = reader->run;
    Reading *reading = reader->reading;
    Stream *stream =
        stream_begin(reader, (Stream){.data = file.data, .size = file.length, .elastic = TRUE});
    Object *root = object_begin(run, run->description->root, NULL, (Site){0}, stream);
    g_autofree char *why = NULL;
    const gboolean tested = !root || !run->description->condition || test_condition(reader, &why);
    if (root && !reading->foreign && read_sequence(reader, root))
        stream_end(reader, stream);
    if (!tested)
        test_condition(reader, &why);
    if (!run->error)
        note_guesses(reader);
    if (!reading->damage && (why || run->error))
        reading->damage = problem_new(0, "offset 0: %s", why ? why : run->error);
}

Reading ksy_read(const Description *description, GBytes *bytes)
{
    Reading reading = {run_new(description), g_array_new(FALSE, FALSE, sizeof(Hint)),
                       g_bytes_ref(bytes)};
    g_autoptr(GArray) unsure = g_array_new(FALSE, FALSE, sizeof(Site));
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    read_file(&(Reader){&reading, reading.run, unsure, streams}, text_of_bytes(bytes));
    return reading;
}

void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->run, run_free);
    g_clear_pointer(&reading->hints, g_array_unref);
    g_clear_pointer(&reading->bytes, g_bytes_unref);
    g_clear_pointer(&reading->damage, problem_free);
}
