/* The writer walks the description as the reader does, and evaluates the same expressions, but
 * takes each value from the records. */
#include "formats/ksy/write.h"

#include "formats/ksy/leaf.h"
#include "formats/ksy/measure.h"
#include "formats/ksy/output.h"
#include "formats/ksy/region.h"
#include "formats/ksy/slots.h"
#include "formats/value.h"

enum {
    MOST_PASSES = 5
};

/* Where the attributes of one object are. */
typedef struct {
    Keys *keys;
    const char *prefix;   /* of their keys, without its last dot */
    const Folder *folder; /* NULL unless the object is a directory */
    const Supply
        *through; /* of the object itself, if it stands in the place of its one attribute */
} Holder;

static gboolean write_attr(Output *output, Object *object, const Attr *attr, const Holder *holder);

/* An error of the run becomes a fault of the innermost item. */
static gboolean fail_at(Output *output, const Supply *supply)
{
    return !output->fault->message &&
           output_fail(output, supply, FAULT_UNFIT, "%s", output->run->error);
}

static gboolean write_sequence(Output *output, Object *object, const Holder *holder)
{
    for (guint i = object->type->n_parameters; i < object->type->n_stored; i++)
        if (!write_attr(output, object, type_attr(object->type, i), holder))
            return FALSE;
    return TRUE;
}

static gboolean write_directory(Output *output, Object *object, const Folder *folder)
{
    g_auto(Keys) keys = {0};
    keys_begin_fields(&keys, folder);
    return write_sequence(output, object, &(Holder){&keys, "", folder}) &&
           folder_end(folder, output->fault);
}

static gboolean write_object(Output *output, Site site, const Datum *datum, Stream *stream,
                             const Supply *supply, Value *value)
{
    const Type *type = datum->user_type;
    Object *object = object_begin(output->run, type, datum, site, stream);
    if (!object)
        return FALSE;
    *value = (Value){VALUE_OBJECT, .object = object, .datum = datum};
    if (site.index < 0)
        *site_attr_value(site) = *value;
    if (type->sole)
        return write_sequence(output, object, &(Holder){.through = supply});
    if (supply->keys)
        return write_sequence(output, object, &(Holder){supply->keys, supply->key});
    if (!type->flat) {
        const Folder *folder = folder_begin(output->run, supply);
        return folder && write_directory(output, object, folder);
    }
    g_auto(Keys) keys = {0};
    keys_begin(&keys, supply);
    return write_sequence(output, object, &(Holder){&keys, ""});
}

/* `word` is the item's text if it is one of a list of numbers. */
static gboolean take_leaf(Output *output, Site site, const Datum *datum, const Supply *supply,
                          const char *word, Value *value)
{
    if (datum->large) {
        GBytes *raw = supply_raw(supply);
        const Text bytes = raw ? text_of_bytes(raw) : (Text){0};
        *value = (Value){VALUE_BYTES, .length = (guint32)bytes.length, .data = bytes.data,
                         .datum = datum};
        return raw || output_lacks(output, supply, SLOT_RAW);
    }
    const char *text = word ? word : record_reader_value(&supply->keys->reader, supply->key);
    if (!text)
        return output_lacks(output, supply, SLOT_RECORD);
    g_autofree char *complaint = NULL;
    if (leaf_parse(output->run, datum, datum_endian(datum, site.object), text, value, &complaint))
        return TRUE;
    return complaint && output_fail(output, supply, FAULT_UNFIT, "%s", complaint);
}

/* The size that a region must have, or NATURAL_SIZE. */
static gboolean measure_region(Output *output, Site site, Scope *scope, gsize *size)
{
    const Stream *stream = site.object->stream;
    gint64 wanted = (gint64)(stream->size - MIN(stream->position, stream->size));
    *size = NATURAL_SIZE;
    if (region_is_natural(site.attr, stream))
        return TRUE;
    if (site.attr->size && !expr_integer(site.attr->size, scope, &wanted))
        return FALSE;
    *size = (gsize)MAX(wanted, 0);
    return wanted <= LARGEST_GAME_FILE ||
           run_fail(output->run, "too large: the limit for a game file is 64 MiB");
}

static gboolean write_content(Output *output, Site site, const Datum *datum, gsize size,
                              const Supply *supply, Value *value)
{
    if (datum->type != DATUM_OBJECT)
        return take_leaf(output, site, datum, supply, NULL, value) &&
               output_bytes(output, site.object->stream, value_text(value));
    Stream *stream =
        output_stream_begin(output, site, region_has_tail(site.attr, datum) ? NATURAL_SIZE : size);
    return stream && write_object(output, site, datum, stream, supply, value) &&
           output_stream_end(output, stream);
}

static gboolean write_tail(Output *output, Site site, const Datum *datum, gsize start, gsize size,
                           const Supply *supply)
{
    const Text content = {output->bytes->str + start, output->bytes->len - start};
    if (!region_has_tail(site.attr, datum))
        return TRUE;
    const gsize allowed = site.attr->includes_terminator ? terminator_size(datum) : 0;
    if (terminator_find(datum, content) + allowed < content.length)
        return output_fail(output, supply, FAULT_UNFIT,
                           "it would hold the byte 0x%02x, which ends it", datum->terminator);
    region_append_tail(site.attr, datum, content.length, size,
                       hints_find(output->hints, HINT_TAIL, site), output->bytes);
    return run_spend(output->run, (output->bytes->len - start) / 8);
}

static gboolean write_region(Output *output, Site site, const Datum *datum, const Supply *supply,
                             Value *value)
{
    const Attr *attr = site.attr;
    Stream *outer = site.object->stream;
    output_align(output, outer);
    const gsize start = output->bytes->len;
    Scope sizing = scope_at(output->run, site);
    Scope processing = sizing;
    gsize size = 0;
    if (!measure_region(output, site, &sizing, &size) ||
        !write_content(output, site, datum, size, supply, value))
        return FALSE;
    const gsize length = output->bytes->len - start;
    if (attr->process &&
        !process_bytes(&processing, attr, TRUE, output->bytes->str + start, length))
        return FALSE;
    if (attr->process)
        output_freeze(output, start);
    const gboolean fits =
        size == NATURAL_SIZE || length == size || (length < size && region_has_tail(attr, datum));
    if ((!fits &&
         !output_mismatch(output, supply, attr->size, &sizing, (gint64)size, length, "bytes")) ||
        !write_tail(output, site, datum, start, fits ? size : NATURAL_SIZE, supply) ||
        !output_bytes(output, outer, (Text){NULL, 0}))
        return FALSE;
    return !attr->size || !attr->size->derivation ||
           output_amount(output, site, attr->size, output->bytes->len - start, "bytes", supply);
}

static gboolean write_derivable(Output *output, Site site, const Datum *datum, const Supply *supply,
                                Value *value)
{
    Value typed = {0};
    const gboolean given = supply->keys && record_reader_value(&supply->keys->reader, supply->key);
    if ((given && !take_leaf(output, site, datum, supply, NULL, &typed)) ||
        !output_pending(output, site, supply, given ? &typed : NULL))
        return FALSE;
    *value = *site_attr_value(site);
    return TRUE;
}

static gboolean write_datum(Output *output, Site site, const Datum *datum, const Supply *supply,
                            const char *word, Value *value)
{
    const Attr *attr = site.attr;
    if (attr->contents) {
        const Text bytes = text_of_bytes(attr->contents);
        *value = (Value){VALUE_BYTES, .length = (guint32)bytes.length, .data = bytes.data};
        return output_bytes(output, site.object->stream, bytes);
    }
    if (attr->derivable)
        return write_derivable(output, site, datum, supply, value);
    if (datum_has_region(attr, datum))
        return write_region(output, site, datum, supply, value);
    if (datum->type == DATUM_OBJECT)
        return write_object(output, site, datum, site.object->stream, supply, value);
    return take_leaf(output, site, datum, supply, word, value) &&
           output_number(output, site, value);
}

/* `given` may have both a key and an entry; the datum decides which of them is meant. */
static gboolean write_item(Output *output, Site site, const Supply *given, const char *word,
                           Value *value)
{
    Scope scope = scope_at(output->run, site);
    const Datum *datum = NULL;
    *value = (Value){VALUE_ABSENT};
    if (!run_spend(output->run, 1) || !attr_choose(site.attr, &scope, &datum))
        return fail_at(output, given);
    Supply supply = *given;
    g_auto(Keys) element = {0};
    if (supply.folder && datum && (datum->large || datum->type == DATUM_OBJECT)) {
        supply.keys = NULL;
    } else if (supply.number && (site.index >= 0 || !datum) && attr_is_shown(site.attr)) {
        keys_begin(&element, given);
        supply = (Supply){&element, VALUE_KEY};
    }
    if (!datum)
        return TRUE;
    if (!write_datum(output, site, datum, &supply, word, value))
        return fail_at(output, &supply);
    /* What depends on a guess is left to the reading back. */
    g_autofree char *why = NULL;
    if (site.attr->derivable || item_is_valid(&scope, site.attr, value, &why) ||
        (why && scope.unsure))
        return TRUE;
    return why ? output_fail(output, &supply, FAULT_UNFIT, "%s", why) : fail_at(output, &supply);
}

/* The elements of a list: the entries of a folder, the keys of a record, or the words of one key.
 */
typedef struct {
    guint32 count;
    const Folder *folder;
    GPtrArray *keys;
    GStrv words;
} Elements;

static void elements_clear(Elements *elements)
{
    g_clear_pointer(&elements->keys, g_ptr_array_unref);
    g_strfreev(elements->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Elements, elements_clear)

static gboolean find_elements(Output *output, const Attr *attr, const Supply *supply, List *list,
                              Elements *elements)
{
    if (attr->is_directory) {
        elements->folder = folder_begin(output->run, supply);
        if (elements->folder)
            list->numbers = folder_numbers(elements->folder, &elements->count);
        return elements->folder != NULL;
    }
    if (!attr->is_one_key) {
        elements->keys = keys_of_list(supply->keys, supply->key);
        elements->count = elements->keys->len;
        return TRUE;
    }
    const char *text = record_reader_value(&supply->keys->reader, supply->key);
    if (!text)
        return output_lacks(output, supply, SLOT_RECORD);
    elements->words = words_split(text, BLANKS ",");
    elements->count = g_strv_length(elements->words);
    return TRUE;
}

static gboolean check_until(Output *output, Site site, const Value *item, gboolean is_last,
                            const Supply *supply)
{
    Scope scope = {output->run, site.object, site.index, item, .quiet = TRUE};
    gboolean ends = FALSE;
    if (!expr_boolean(site.attr->count, &scope, &ends))
        return FALSE;
    g_autofree char *quoted =
        ends == is_last || scope.unsure ? NULL : quote(site.attr->count->source);
    return !quoted || output_fail(output, supply, FAULT_WAITS,
                                  ends ? "%s ends the list here, before its last element"
                                       : "the list's last element must make %s true",
                                  quoted);
}

static gboolean write_list(Output *output, Site site, const Supply *supply, List *list)
{
    const Attr *attr = site.attr;
    g_auto(Elements) elements = {0};
    if (!find_elements(output, attr, supply, list, &elements))
        return FALSE;
    if (attr->repeat == REPEAT_COUNT &&
        !output_amount(output, site, attr->count, elements.count, "elements", supply))
        return FALSE;
    if (attr->repeat == REPEAT_UNTIL && elements.count == 0)
        return output_fail(output, supply, FAULT_LACKING,
                           "the list needs the element that ends it");
    for (guint32 i = 0; i < elements.count; i++) {
        const Site at = {site.object, attr, (gint32)i};
        Supply own = {supply->keys, elements.keys ? elements.keys->pdata[i] : supply->key};
        if (elements.folder)
            own = (Supply){NULL, NULL, elements.folder, attr, list->numbers[i]};
        Value item = {0};
        if (!write_item(output, at, &own, elements.words ? elements.words[i] : NULL, &item) ||
            !list_append(output->run, list, item) ||
            (attr->repeat == REPEAT_UNTIL &&
             !check_until(output, at, &item, i + 1 == elements.count, &own)))
            return FALSE;
    }
    return !elements.folder || folder_end(elements.folder, output->fault);
}

/* A field without an id is as the hints have it, or zero. If its size is set, they are cut to it.
 */
static gboolean write_unnamed(Output *output, Site site)
{
    const Attr *attr = site.attr;
    Stream *stream = site.object->stream;
    const Hint *hint = hints_find(output->hints, HINT_UNNAMED, site);
    if (!attr->switch_on && attr_datum(attr, 0)->type == DATUM_BITS) {
        *site_attr_value(site) =
            leaf_of_bits(attr_datum(attr, 0), hint ? (guint64)hint->number : 0);
        return output_number(output, site, site_attr_value(site));
    }
    output_align(output, stream);
    const Text found = hint ? hint->bytes : (Text){"", 0};
    gint64 size = attr_bits(attr) >= 0 ? (attr_bits(attr) + 7) / 8 : (gint64)found.length;
    Scope scope = scope_at(output->run, site);
    if (attr->size && !attr->repeat && !attr->switch_on && !expr_integer(attr->size, &scope, &size))
        return FALSE;
    if (attr->size_to_end && !stream->elastic)
        size = (gint64)stream->size - (gint64)stream->position;
    const gsize length = (gsize)MAX(size, 0);
    *site_attr_value(site) = (Value){VALUE_ABSENT};
    return output_bytes(output, stream, (Text){found.data, MIN(found.length, length)}) &&
           output_bytes(output, stream, (Text){NULL, length - MIN(found.length, length)});
}

/* A condition that reads a derived field cannot be evaluated yet, but the records often tell. */
static gboolean is_present(Output *output, Site site, const Supply *supply, gboolean *present)
{
    const Attr *attr = site.attr;
    Scope scope = {output->run, site.object, -1, .quiet = attr->tells_presence};
    if (!expr_boolean(attr->condition, &scope, present))
        return FALSE;
    if (!scope.unsure || !attr_is_shown(attr))
        return TRUE;
    if ((supply->keys && supply_has_key(supply)) || supply_has_entry(supply)) {
        *present = TRUE;
        return TRUE;
    }
    if (attr->tells_presence && (scope.blind || !attr->repeat)) {
        *present = FALSE;
        return TRUE;
    }
    scope.quiet = FALSE;
    return expr_boolean(attr->condition, &scope, present);
}

static gboolean write_items(Output *output, Site site, const Supply *supply)
{
    Value *value = site_attr_value(site);
    gboolean present = TRUE;
    if (site.attr->condition && !is_present(output, site, supply, &present))
        return FALSE;
    if (!present || site.attr->opaque) {
        value->type = VALUE_ABSENT;
        return !present || write_unnamed(output, site);
    }
    if (!site.attr->repeat) {
        Value item = {0};
        const gboolean written = write_item(output, site, supply, NULL, &item);
        *value = item;
        return written;
    }
    *value = (Value){VALUE_LIST, .list = list_new(output->run)};
    return value->list && write_list(output, site, supply, value->list);
}

static gboolean write_attr(Output *output, Object *object, const Attr *attr, const Holder *holder)
{
    const gboolean nested = holder->keys && *holder->prefix;
    g_autofree char *key = nested ? g_strconcat(holder->prefix, ".", attr->id, NULL) : NULL;
    Supply supply = {holder->keys, nested ? key : attr->id, holder->folder, attr};
    if (holder->through)
        supply = attr == object->type->sole ? *holder->through : (Supply){0};
    else if (attr->is_directory && attr_is_shown(attr))
        supply.keys = NULL;
    return write_items(output, (Site){object, attr, -1}, &supply) ||
           fail_at(output, holder->through ? holder->through : &supply);
}

static gboolean write_pass(Output *output, const Document *document, GHashTable **guesses)
{
    Run *run = output->run;
    Stream *stream = output_stream_begin(output, (Site){0}, NATURAL_SIZE);
    Object *root = object_begin(run, run->description->root, NULL, (Site){0}, stream);
    if (root && write_directory(output, root, folder_begin_root(run, document)) &&
        output_stream_end(output, stream))
        return output_finish(output, guesses);
    return fail_at(output, &(Supply){0});
}

static GHashTable *read_hints(const Document *document, Fault *fault)
{
    const Record *file = document_record(document, HINTS_NAME);
    const gboolean named = record_value(document_format(document), HINTS_KEY) != NULL;
    GHashTable *hints =
        named == (file != NULL) ? hints_decode(file ? record_raw(file) : NULL) : NULL;
    if (hints)
        return hints;
    if (named && file)
        fault_set(fault, HINTS_NAME, NULL, "it is damaged, or from a newer savefs");
    else if (named)
        fault_set(fault, HINTS_NAME, NULL,
                  "\"" FORMAT_RECORD_NAME "\" calls for it, and it is lacking");
    else
        fault_set(fault, HINTS_NAME, NULL,
                  "\"" FORMAT_RECORD_NAME "\" lacks the line \"" HINTS_KEY " = " HINTS_NAME "\"");
    fault->sort = named && file ? FAULT_UNFIT : FAULT_WAITS;
    return NULL;
}

GBytes *ksy_write(const Description *description, const Document *document, Run **written,
                  Fault *fault)
{
    g_autoptr(GHashTable) hints = read_hints(document, fault);
    g_autoptr(GHashTable) guesses = hints_decode(NULL);
    for (guint pass = 0; hints && pass < MOST_PASSES; pass++) {
        g_autoptr(GHashTable) used = g_steal_pointer(&guesses);
        g_auto(Output) output = output_new(description, hints, used, fault);
        if (!write_pass(&output, document, &guesses))
            return NULL;
        if (!guesses) {
            *written = g_steal_pointer(&output.run);
            return g_string_free_to_bytes(g_steal_pointer(&output.bytes));
        }
    }
    if (hints)
        fault_set(fault, NULL, NULL, "the sizes depend on one another, and come to no rest");
    return NULL;
}

static gboolean values_equal(const Value *written, const Value *read, Site *site)
{
    if (written->type != read->type || written->datum != read->datum)
        return FALSE;
    if (written->type == VALUE_OBJECT)
        return objects_equal(written->object, read->object, site);
    if (written->type == VALUE_STRING || written->type == VALUE_BYTES)
        return text_equal(value_text(written), value_text(read));
    if (written->type != VALUE_LIST)
        return written->integer == read->integer && written->derived == read->derived;
    const Site list = *site;
    for (guint32 i = 0; i < MIN(written->list->count, read->list->count); i++) {
        *site = (Site){list.object, list.attr, (gint32)i};
        if (!values_equal(&written->list->items[i], &read->list->items[i], site))
            return FALSE;
    }
    *site = list;
    return written->list->count == read->list->count;
}

gboolean objects_equal(Object *written, const Object *read, Site *site)
{
    for (guint i = written->type->n_parameters; i < written->type->n_stored; i++) {
        *site = (Site){written, type_attr(written->type, i), -1};
        if (!site->attr->opaque && !values_equal(&written->values[i], &read->values[i], site))
            return FALSE;
    }
    return TRUE;
}
