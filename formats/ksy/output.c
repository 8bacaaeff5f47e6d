#include "formats/ksy/output.h"

#include "formats/ksy/leaf.h"
#include "formats/ksy/measure.h"
#include "formats/ksy/region.h"

/* A derivable field. Its Value has its index here as `length`. */
typedef struct {
    Site site;
    gsize bit;    /* where it starts in the file */
    gint64 guess; /* what was written there */
    gboolean frozen;
    gboolean typed; /* the record has it */
    Value value;    /* that */
    Keys keys;      /* where it would be */
    const char *key;
} Pending;

Output output_new(const Description *description, GHashTable *hints, GHashTable *guesses,
                  Fault *fault)
{
    return (Output){run_new(description),
                    g_string_new(NULL),
                    hints,
                    guesses,
                    g_array_new(FALSE, FALSE, sizeof(Pending)),
                    g_ptr_array_new(),
                    fault};
}

void output_clear(Output *output)
{
    g_clear_pointer(&output->run, run_free);
    if (output->bytes)
        g_string_free(output->bytes, TRUE);
    g_array_unref(output->pending);
    g_ptr_array_unref(output->streams);
    fault_clear(&output->doubt);
}

gboolean output_fail(Output *output, const Supply *supply, FaultSort sort, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return supply_fail(supply, SLOT_DIRECTORY, sort, message, output->fault);
}

gboolean output_lacks(Output *output, const Supply *supply, SlotType type)
{
    const gboolean of_key = supply->keys && supply->keys->reader.record;
    return supply_fail(supply, type, FAULT_LACKING,
                       g_strdup(of_key ? "the other values call for this key, and it is lacking"
                                       : "the other values call for it, and it is lacking"),
                       output->fault);
}

static void advance(const Output *output, Stream *stream)
{
    stream->position = output->bytes->len - stream->start;
}

static void set_bits(char *bytes, gsize bit, guint width, Order order, guint64 bits)
{
    for (guint i = 0; i < width; i++, bit++) {
        const guint mask = order == ORDER_BIG ? 0x80U >> bit % 8 : 1U << bit % 8;
        const gboolean set = (bits >> (order == ORDER_BIG ? width - 1 - i : i) & 1) != 0;
        bytes[bit / 8] =
            (char)(set ? (guchar)bytes[bit / 8] | mask : (guchar)bytes[bit / 8] & ~mask);
    }
}

void output_align(Output *output, Stream *stream)
{
    const Hint *unused =
        stream->bits_left ? hints_find(output->hints, HINT_BITS, stream->last_bits) : NULL;
    if (unused)
        set_bits(output->bytes->str, output->bytes->len * 8 - stream->bits_left, stream->bits_left,
                 stream->bit_order, (guint64)unused->number);
    stream->bits_left = 0;
}

gboolean output_bytes(Output *output, Stream *stream, Text bytes)
{
    output_align(output, stream);
    if (bytes.length > LARGEST_GAME_FILE || output->bytes->len + bytes.length > LARGEST_GAME_FILE)
        return run_fail(output->run, "too large: the limit for a game file is 64 MiB");
    if (bytes.data)
        g_string_append_len(output->bytes, bytes.data, (gssize)bytes.length);
    else
        bytes_append_zeros(output->bytes, bytes.length);
    advance(output, stream);
    return TRUE;
}

/* Makes room for a number, and gives the place of its first bit. */
static gboolean reserve_number(Output *output, Site site, const Datum *datum, gsize *bit)
{
    Stream *stream = site.object->stream;
    if (datum->type != DATUM_BITS || stream->bit_order != datum->order)
        output_align(output, stream);
    const guint left = stream->bits_left;
    const guint width = datum->width * (datum->type == DATUM_BITS ? 1 : 8);
    const guint more = width > left ? (width - left + 7) / 8 : 0;
    *bit = output->bytes->len * 8 - left;
    stream->bits_left = 0;
    if (!output_bytes(output, stream, (Text){NULL, more}))
        return FALSE;
    stream->bits_left = left + more * 8 - width;
    if (datum->type == DATUM_BITS) {
        stream->bit_order = datum->order;
        stream->last_bits = site;
    }
    return TRUE;
}

static void set_number(const Output *output, Site site, gsize bit, const Value *value)
{
    const Datum *datum = value->datum;
    if (datum->type == DATUM_BITS)
        set_bits(output->bytes->str, bit, datum->width, datum->order, leaf_bits(value));
    else
        bytes_set_wide(output->bytes->str + bit / 8, datum->width, datum_endian(datum, site.object),
                       leaf_bits(value));
}

gboolean output_number(Output *output, Site site, const Value *value)
{
    gsize bit = 0;
    if (!reserve_number(output, site, value->datum, &bit))
        return FALSE;
    set_number(output, site, bit, value);
    return TRUE;
}

Stream *output_stream_begin(Output *output, Site site, gsize size)
{
    Stream *stream = run_alloc(output->run, sizeof(Stream));
    if (!stream)
        return NULL;
    *stream =
        (Stream){site, .start = output->bytes->len, .size = size, .elastic = size == NATURAL_SIZE};
    if (!stream->elastic)
        return stream;
    const Hint *guess = hints_find(output->guesses, HINT_SIZE, site);
    if (!guess)
        guess = hints_find(output->hints, HINT_SIZE, site);
    stream->size = guess ? (gsize)CLAMP(guess->number, 0, LARGEST_GAME_FILE) : 0;
    stream->blind = !guess;
    g_ptr_array_add(output->streams, stream);
    return stream;
}

gboolean output_stream_end(Output *output, Stream *stream)
{
    output_align(output, stream);
    const Hint *hint = hints_find(output->hints, HINT_REST, stream->site);
    Text rest = hint ? hint->bytes : (Text){"", 0};
    if (stream->elastic)
        return output_bytes(output, stream, rest);
    /* In an object of a set size they keep their offsets, and zeros fill what is freed. */
    const gsize room = stream->size - MIN(stream->position, stream->size);
    if (rest.length > room)
        rest = (Text){rest.data + rest.length - room, room};
    return output_bytes(output, stream, (Text){NULL, room - rest.length}) &&
           output_bytes(output, stream, rest);
}

gboolean output_pending(Output *output, Site site, const Supply *supply, const Value *typed)
{
    const Datum *datum = attr_datum(site.attr, 0);
    const Hint *guess = hints_find(output->guesses, HINT_VALUE, site);
    if (!guess && !typed)
        guess = hints_find(output->hints, HINT_VALUE, site);
    Pending pending = {site, .typed = typed != NULL, .value = typed ? *typed : (Value){0}};
    Value value =
        guess || !typed ? leaf_of_bits(datum, guess ? (guint64)guess->number : 0) : *typed;
    if (supply->keys && !typed) {
        pending.keys =
            (Keys){supply->keys->folder, supply->keys->address, {supply->keys->reader.record}};
        pending.key = run_copy(output->run, (Text){supply->key, strlen(supply->key)});
    }
    pending.guess = value.integer;
    if (!run_alloc(output->run, sizeof pending) ||
        !reserve_number(output, site, datum, &pending.bit))
        return FALSE;
    set_number(output, site, pending.bit, &value);
    value.unsure = TRUE;
    value.blind = !guess && !typed;
    value.length = output->pending->len;
    *site_attr_value(site) = value;
    g_array_append_val(output->pending, pending);
    return TRUE;
}

void output_freeze(Output *output, gsize start)
{
    for (guint i = output->pending->len; i-- > 0;) {
        Pending *pending = &g_array_index(output->pending, Pending, i);
        if (pending->bit < start * 8)
            break;
        pending->frozen = TRUE;
    }
}

static void fulfil(Output *output, const Pending *pending, gint64 number)
{
    Value *value = site_attr_value(pending->site);
    value->integer = number;
    value->big = number < 0 && !value->datum->is_signed;
    value->unsure = value->blind = FALSE;
    if (pending->frozen)
        value->consulted = TRUE;
    else
        set_number(output, pending->site, pending->bit, value);
}

static gboolean derive(Output *output, Site site, const Expr *expr, gsize amount, const char *unit,
                       const Supply *supply)
{
    Scope scope = scope_at(output->run, site);
    Site field = {0};
    if (!derivation_find_field(expr, &scope, &field))
        return FALSE;
    Value *value = site_attr_value(field);
    g_autofree char *quoted = quote(expr->source);
    gint64 needed = 0;
    gboolean solved = derivation_solve(expr->derivation, (gint64)amount, &needed);
    const Hint *hint = hints_find(output->hints, HINT_REMAINDER, site);
    if (hint && ABS(hint->number / 2) < G_MAXINT32 &&
        MAX(derivation_apply(expr->derivation, needed + hint->number), 0) == (gint64)amount) {
        needed += hint->number;
        solved = TRUE;
    }
    const Field *range = &value->datum->field;
    if (!solved)
        return output_fail(output, supply, FAULT_WAITS, "%zu %s cannot be %s for any %s", amount,
                           unit, quoted, field.attr->id);
    if (needed < range->min || (needed > 0 && (guint64)needed > range->max))
        return output_fail(
            output, supply, FAULT_UNFIT,
            "%zu %s need %s = %" G_GINT64_FORMAT ", and its limit is %" G_GINT64_FORMAT, amount,
            unit, field.attr->id, needed, needed > 0 ? (gint64)range->max : range->min);
    if (value->derived && value->integer != needed)
        return output_fail(output, supply, FAULT_WAITS,
                           "%zu %s need %s = %" G_GINT64_FORMAT
                           ", but an earlier use of it needs %" G_GINT64_FORMAT,
                           amount, unit, field.attr->id, needed, value->integer);
    if (!value->derived)
        fulfil(output, &g_array_index(output->pending, Pending, value->length), needed);
    value->derived = TRUE;
    return TRUE;
}

gboolean output_amount(Output *output, Site site, const Expr *expr, gsize amount, const char *unit,
                       const Supply *supply)
{
    if (expr->derivation)
        return derive(output, site, expr, amount, unit, supply);
    Scope scope = scope_at(output->run, site);
    gint64 wanted = 0;
    if (!expr_integer(expr, &scope, &wanted))
        return FALSE;
    return MAX(wanted, 0) == (gint64)amount ||
           output_mismatch(output, supply, expr, &scope, wanted, amount, unit);
}

gboolean output_mismatch(Output *output, const Supply *supply, const Expr *expr, const Scope *scope,
                         gint64 wanted, gsize amount, const char *unit)
{
    gint64 constant = 0;
    const gboolean fixed = !expr || expr_constant(expr, &constant);
    g_autofree char *quoted = fixed ? NULL : quote(expr->source);
    char *message =
        fixed
            ? g_strdup_printf("takes %zu %s, and the description has room for %s%" G_GINT64_FORMAT,
                              amount, unit, (gint64)amount < wanted ? "exactly " : "", wanted)
            : g_strdup_printf("takes %zu %s, but %s is %" G_GINT64_FORMAT ", and cannot be derived",
                              amount, unit, quoted, wanted);
    Fault *fault = scope->unsure ? &output->doubt : output->fault;
    if (fault->message)
        g_free(message);
    else
        supply_fail(supply, SLOT_DIRECTORY, fixed ? FAULT_UNFIT : FAULT_WAITS, message, fault);
    return scope->unsure;
}

static gboolean fulfil_as_typed(Output *output, Pending *pending)
{
    if (pending->typed) {
        fulfil(output, pending, pending->value.integer);
        return TRUE;
    }
    const Supply supply = {pending->key ? &pending->keys : NULL, pending->key};
    return output_lacks(output, &supply, SLOT_RECORD);
}

gboolean output_finish(Output *output, GHashTable **guesses)
{
    g_autoptr(GHashTable) next = hints_decode(NULL);
    gboolean wrong = FALSE;
    for (guint i = 0; i < output->pending->len; i++) {
        Pending *pending = &g_array_index(output->pending, Pending, i);
        const Value *value = site_attr_value(pending->site);
        if (!value->derived && !fulfil_as_typed(output, pending))
            return FALSE;
        if (value->consulted)
            hints_put(next, HINT_VALUE, pending->site, value->integer);
        wrong |= value->consulted && value->integer != pending->guess;
    }
    for (guint i = 0; i < output->streams->len; i++) {
        const Stream *stream = output->streams->pdata[i];
        if (stream->consulted)
            hints_put(next, HINT_SIZE, stream->site, (gint64)stream->position);
        wrong |= stream->consulted && stream->position != stream->size;
    }
    *guesses = wrong ? g_steal_pointer(&next) : NULL;
    if (wrong || !output->doubt.message)
        return TRUE;
    *output->fault = output->doubt;
    output->doubt = (Fault){0};
    return FALSE;
}
