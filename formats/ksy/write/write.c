/* The writer walks the description as the reader does, and evaluates the same expressions, but
 * takes each value from the records. */
#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/table.h"
#include "formats/ksy/model/measure.h"
#include "formats/ksy/write/derive.h"
#include "formats/ksy/write/lower.h"
#include "formats/ksy/write/writer.h"
#include "formats/model/value.h"

static gboolean write_sequence(KsyOutput *output, KsyObject *object, const WriteHolder *holder)
{
    const KsyType *type = object->type;
    gboolean written = run_descend(output->run, 1) &&
                       (!type_is_holder(type) || write_keep_holder(output, object, holder));
    for (guint i = type->n_parameters; written && i < type->n_sequential; i++)
        written = write_attr(output, (KsySite){object, type_attr(type, i), -1}, holder);
    output->run->depth--;
    return written;
}

static gboolean end_folder(KsyOutput *output, const CursorFolder *folder)
{
    if (!output->job->description->has_pieces)
        return folder_end(folder, output->fault);
    g_ptr_array_add(output->folders, (CursorFolder *)folder);
    return TRUE;
}

gboolean write_directory(KsyOutput *output, KsyObject *object, const CursorFolder *folder)
{
    g_auto(CursorKeys) keys = {0};
    keys_begin_fields(&keys, folder);
    return write_sequence(output, object, &(WriteHolder){&keys, "", folder}) &&
           end_folder(output, folder);
}

static gboolean write_object(KsyOutput *output, KsySite site, const Datum *datum, KsyStream *stream,
                             const RecordCursor *cursor, KsyValue *value)
{
    const KsyType *type = datum->user_type;
    KsyObject *object = object_begin(output->run, type, datum, site, stream);
    if (!object)
        return FALSE;
    *value = (KsyValue){VALUE_OBJECT, .object = object, .datum = datum};
    if (site.index < 0)
        *site_attr_value(site) = *value;
    if (site.attr->shows_nothing)
        return write_sequence(output, object, &(WriteHolder){.prefix = ""});
    if (type->sole)
        return write_sequence(output, object, &(WriteHolder){.through = cursor});
    if (cursor->keys)
        return write_sequence(output, object, &(WriteHolder){cursor->keys, cursor->key});
    if (!type->flat) {
        const CursorFolder *folder = folder_begin(output->run, cursor);
        return folder && write_directory(output, object, folder);
    }
    g_auto(CursorKeys) keys = {0};
    keys_begin(&keys, cursor);
    return write_sequence(output, object, &(WriteHolder){&keys, ""});
}

/* `word` is the item's text if it is one of a list of numbers. */
static gboolean take_leaf(KsyOutput *output, KsySite site, const Datum *datum,
                          const RecordCursor *cursor, const char *word, KsyValue *value)
{
    if (datum->large) {
        GBytes *raw = cursor_raw(cursor);
        *value = leaf_of_bytes(datum, raw ? bytes_of_gbytes(raw) : (Bytes){0});
        return raw || output_lacks(output, cursor, SLOT_RAW);
    }
    const char *text = word ? word : record_reader_value(&cursor->keys->reader, cursor->key);
    if (!text)
        return output_lacks(output, cursor, SLOT_RECORD);
    g_autofree char *complaint = NULL;
    if (leaf_parse(output->run, datum, datum_endian(datum, site.object), text, value, &complaint))
        return TRUE;
    return complaint && output_fail(output, cursor, FAULT_UNFIT, "%s", complaint);
}

gboolean write_content(KsyOutput *output, KsySite site, const Datum *datum, KsyStream *inner,
                       const RecordCursor *cursor, KsyValue *value)
{
    return inner ? write_object(output, site, datum, inner, cursor, value) &&
                       output_stream_end(output, inner)
                 : take_leaf(output, site, datum, cursor, NULL, value);
}

static gboolean write_derivable(KsyOutput *output, KsySite site, const Datum *datum,
                                const RecordCursor *cursor, KsyValue *value)
{
    KsyValue typed = {0};
    const gboolean given = cursor->keys && record_reader_value(&cursor->keys->reader, cursor->key);
    if ((given && !take_leaf(output, site, datum, cursor, NULL, &typed)) ||
        !output_pending(output, site, cursor, given ? &typed : NULL))
        return FALSE;
    *value = *site_attr_value(site);
    return TRUE;
}

static gboolean write_datum(KsyOutput *output, KsySite site, const Datum *datum,
                            const RecordCursor *cursor, const char *word, KsyValue *value)
{
    const Attr *attr = site.attr;
    if (attr->contents) {
        const Bytes bytes = bytes_of_gbytes(attr->contents);
        *value = (KsyValue){VALUE_BYTES, .length = (guint32)bytes.length, .data = bytes.data};
        return output_bytes(output, site_stream(site), bytes);
    }
    if (attr->checksum)
        return write_pending_checksum(output, site, cursor, value);
    if (attr->derivable)
        return write_derivable(output, site, datum, cursor, value);
    if (datum_has_region(attr, datum))
        return write_region(output, site, datum, cursor, value);
    if (datum->type == DATUM_OBJECT)
        return write_object(output, site, datum, site_stream(site), cursor, value);
    return take_leaf(output, site, datum, cursor, word, value) &&
           output_number(output, site, value);
}

/* `given` may have both a key and an entry; the datum decides which of them is meant. */
gboolean write_item(KsyOutput *output, KsySite site, const RecordCursor *given, const char *word,
                    KsyValue *value)
{
    KsyScope scope = scope_at(output->run, site);
    const Datum *datum = NULL;
    *value = (KsyValue){VALUE_ABSENT};
    if (!run_spend(output->run, 1) || !attr_choose(site.attr, &scope, &datum))
        return output_blame(output, given);
    if (datum && site.index >= 0 && given->number && !lower_element(output, site, datum, given))
        return output_blame(output, given);
    RecordCursor cursor = *given;
    g_auto(CursorKeys) element = {0};
    if (cursor.folder && datum && (datum->large || datum->type == DATUM_OBJECT)) {
        cursor.keys = NULL;
    } else if (cursor.number && (site.index >= 0 || !datum) && attr_is_shown(site.attr)) {
        keys_begin(&element, given);
        cursor = (RecordCursor){&element, VALUE_KEY};
    }
    if (!datum)
        return TRUE;
    if (!write_datum(output, site, datum, &cursor, word, value))
        return output_blame(output, &cursor);
    if (!site.attr->derivable && !write_keeps_rules(output, site, value, &cursor, TRUE))
        return FALSE;
    /* What depends on a guess is left to the reading back. */
    g_autofree char *why = NULL;
    if (site.attr->derivable || site.attr->checksum ||
        item_is_valid(&scope, site.attr, value, &why) || (why && scope.unsure))
        return TRUE;
    return why ? output_fail(output, &cursor, FAULT_UNFIT, "%s", why)
               : output_blame(output, &cursor);
}

/* A list's elements: the entries of a folder, the keys of a record, or the words of one key. */
typedef struct {
    guint32 count;
    const CursorFolder *folder;
    GPtrArray *keys;
    GStrv words;
} Elements;

static void elements_clear(Elements *elements)
{
    g_clear_pointer(&elements->keys, g_ptr_array_unref);
    g_strfreev(elements->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Elements, elements_clear)

/* Takes the list as a table, if its records are unchanged since they were read from its rows. */
static gboolean take_table(KsyOutput *output, KsySite site, const Directory *directory,
                           KsyList *list)
{
    const LazyRows *rows = site.attr->row_width ? directory_intact_rows(directory) : NULL;
    return rows && rows->shape == table_row_type(site.attr) && !output_has_tails_in(output, site) &&
           table_adopt(output->run, site, bytes_of_gbytes(rows->bytes), list);
}

static gboolean write_table(KsyOutput *output, KsySite site, const KsyList *list)
{
    KsyStream *stream = site_stream(site);
    OutputBuffer *buffer = sink_of(stream)->buffer;
    const Bytes rows = {list->rows, (gsize)list->count * site.attr->row_width};
    if (!output_bytes(output, stream, rows))
        return FALSE;
    if (output->job->description->has_pieces) {
        buffer_widen(buffer, buffer->bytes->len);
        table_mark_tails(site.attr, rows, buffer->loose->str + buffer->bytes->len - rows.length);
    }
    return TRUE;
}

static gboolean find_elements(KsyOutput *output, KsySite site, const RecordCursor *cursor,
                              KsyList *list, Elements *elements)
{
    const Attr *attr = site.attr;
    if (attr->checksum) {
        KsyScope scope = scope_at(output->run, site);
        gint64 count = 0;
        const gboolean counted = expr_integer(attr->count, &scope, &count);
        elements->count = (guint32)CLAMP(count, 0, MOST_OBJECTS);
        return counted;
    }
    if (attr->is_directory) {
        elements->folder = folder_begin(output->run, cursor);
        if (elements->folder && take_table(output, site, elements->folder->directory, list))
            elements->count = list->count;
        else if (elements->folder)
            list->numbers = folder_numbers(elements->folder, &elements->count);
        return elements->folder != NULL;
    }
    if (!attr->is_one_key) {
        elements->keys = keys_of_list(cursor->keys, cursor->key);
        elements->count = elements->keys->len;
        return TRUE;
    }
    const char *text = record_reader_value(&cursor->keys->reader, cursor->key);
    if (!text)
        return output_lacks(output, cursor, SLOT_RECORD);
    elements->words = words_split(text, BLANKS ",");
    elements->count = g_strv_length(elements->words);
    return TRUE;
}

static gboolean check_until(KsyOutput *output, KsySite site, const KsyValue *item, gboolean is_last,
                            const RecordCursor *cursor)
{
    KsyScope scope = {output->run, site.object, site.index, item, .quiet = TRUE};
    gboolean ends = FALSE;
    if (!expr_boolean(site.attr->count, &scope, &ends))
        return FALSE;
    g_autofree char *quoted =
        ends == is_last || scope.unsure ? NULL : quote(site.attr->count->source);
    return !quoted || output_fail(output, cursor, FAULT_WAITS,
                                  ends ? "%s ends the list here, before its last element"
                                       : "the list's last element must make %s true",
                                  quoted);
}

static gboolean write_list(KsyOutput *output, KsySite site, const RecordCursor *cursor,
                           KsyList *list)
{
    const Attr *attr = site.attr;
    g_auto(Elements) elements = {0};
    if (attr->slots) {
        const CursorFolder *folder = folder_begin(output->run, cursor);
        return folder && write_slots(output, site, folder, list) && end_folder(output, folder);
    }
    if (!find_elements(output, site, cursor, list, &elements))
        return FALSE;
    if (attr->repeat == REPEAT_COUNT &&
        !output_amount(output, site, attr->count, elements.count, "elements", cursor))
        return FALSE;
    if (list->rows)
        return write_table(output, site, list);
    if (attr->repeat == REPEAT_UNTIL && elements.count == 0)
        return output_fail(output, cursor, FAULT_LACKING,
                           "the list needs the element that ends it");
    for (guint32 i = 0; i < elements.count; i++) {
        const KsySite at = {site.object, attr, (gint32)i};
        RecordCursor own = {cursor->keys, elements.keys ? elements.keys->pdata[i] : cursor->key};
        if (elements.folder)
            own = (RecordCursor){NULL, NULL, elements.folder, attr, list->numbers[i]};
        KsyValue item = {0};
        if (!write_item(output, at, &own, elements.words ? elements.words[i] : NULL, &item) ||
            !list_append(output->run, list, item) ||
            (attr->repeat == REPEAT_UNTIL &&
             !check_until(output, at, &item, i + 1 == elements.count, &own)))
            return FALSE;
    }
    return !elements.folder || end_folder(output, elements.folder);
}

/* A field without an id gets its bytes from the residues, or zeros. If it has a set size, the bytes
 * are cut or padded to that. */
static gboolean write_unnamed(KsyOutput *output, KsySite site)
{
    const Attr *attr = site.attr;
    KsyStream *stream = site_stream(site);
    const Residue *residue = output_residue(output, RESIDUE_UNNAMED, site);
    if (!attr->switch_on && attr_datum(attr, 0)->type == DATUM_BITS) {
        *site_attr_value(site) =
            leaf_of_bits(attr_datum(attr, 0), residue ? (guint64)residue->number : 0);
        return output_number(output, site, site_attr_value(site));
    }
    output_align(output, stream);
    const Bytes found = residue ? residue->bytes : (Bytes){"", 0};
    gint64 size = attr_bits(attr) >= 0 ? (attr_bits(attr) + 7) / 8 : (gint64)found.length;
    KsyScope scope = scope_at(output->run, site);
    if (attr->size && !attr->repeat && !attr->switch_on && !expr_integer(attr->size, &scope, &size))
        return FALSE;
    if (attr->size_to_end && !stream->elastic)
        size = (gint64)stream->size - (gint64)stream->position;
    const gsize length = (gsize)MAX(size, 0);
    *site_attr_value(site) = (KsyValue){VALUE_ABSENT};
    OutputBuffer *buffer = sink_of(stream)->buffer;
    const gsize start = buffer->bytes->len;
    const gboolean written =
        output_bytes(output, stream, (Bytes){found.data, MIN(found.length, length)}) &&
        output_bytes(output, stream, (Bytes){NULL, length - MIN(found.length, length)});
    output_loosen(output, buffer, start);
    return written;
}

/* A condition that reads a derived field cannot be evaluated yet, but the records often tell. */
gboolean write_is_present(KsyOutput *output, KsySite site, const RecordCursor *cursor,
                          gboolean *present)
{
    const Attr *attr = site.attr;
    KsyScope scope = {output->run, site.object, -1, .quiet = attr->tells_presence};
    if (!expr_boolean(attr->condition, &scope, present))
        return FALSE;
    if (!scope.unsure || !attr_is_shown(attr))
        return TRUE;
    if ((cursor->keys && cursor_has_key(cursor)) || cursor_has_entry(cursor)) {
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

gboolean write_present(KsyOutput *output, KsySite site, const RecordCursor *cursor)
{
    KsyValue *value = site_attr_value(site);
    if (site.attr->opaque)
        return write_unnamed(output, site);
    if (!site.attr->repeat) {
        KsyValue item = {0};
        const gboolean written = write_item(output, site, cursor, NULL, &item);
        *value = item;
        return written;
    }
    *value = (KsyValue){VALUE_LIST, .list = list_new(output->run)};
    return value->list && write_list(output, site, cursor, value->list);
}

static gboolean write_items(KsyOutput *output, KsySite site, const RecordCursor *cursor)
{
    gboolean present = TRUE;
    if (site.attr->role == ATTR_POSITIONED)
        return write_instance(output, site, cursor);
    if (site.attr->condition && !write_is_present(output, site, cursor, &present))
        return FALSE;
    if (!present)
        site_attr_value(site)->type = VALUE_ABSENT;
    return !present || write_present(output, site, cursor);
}

gboolean write_attr(KsyOutput *output, KsySite site, const WriteHolder *holder)
{
    const Attr *attr = site.attr;
    const gboolean nested = holder->keys && *holder->prefix;
    g_autofree char *key = nested ? g_strconcat(holder->prefix, ".", attr->id, NULL) : NULL;
    RecordCursor cursor = {holder->keys, nested ? key : attr->id, holder->folder, attr};
    if (holder->through)
        cursor = attr == site.object->type->sole ? *holder->through : (RecordCursor){0};
    else if (attr->is_directory && attr_is_shown(attr))
        cursor.keys = NULL;
    return write_items(output, site, &cursor) ||
           output_blame(output, holder->through ? holder->through : &cursor);
}
