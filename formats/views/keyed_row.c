#include "formats/views/keyed_row.h"

#include "formats/base/number.h"
#include "formats/edit/keyed_text.h"
#include "formats/model/key.h"
#include "formats/model/unseen.h"
#include "formats/model/value.h"
#include "formats/views/cell.h"
#include "formats/views/sheet.h"

typedef struct {
    const RowContext *context;
    const char *path;
    const Format *format;
    RecordReader old;
    KeyTable *table;
    GHashTable *named; /* from the keys that the row has to their last cells */
    RowText result;
} KeyedRow;

static gboolean collect_value(const Assignment *assignment, gpointer value)
{
    *(char **)value = g_strdup(assignment->typed);
    return TRUE;
}

/* What the row gives for `@keys` or `@type`; or NULL. */
static char *closing_value(const Row *row, const char *key)
{
    char *value = NULL;
    for (guint i = row->cells->len; !value && i-- > 0;) {
        const RowCell *cell = &g_array_index(row->cells, RowCell, i);
        if (!g_str_equal(cell->label, key) || (cell->style == CELL_SPREADSHEET && !*cell->text))
            continue;
        cell_scan(cell, &(Field){.key = key, .type = FIELD_TEXT}, collect_value, &value);
    }
    return value;
}

static KeyTable *find_table(const Row *row, const Record *old, gboolean *closed)
{
    g_autofree char *keys = closing_value(row, KEYS_KEY);
    g_autofree char *type = record_value(old, KEYS_KEY) ? NULL : closing_value(row, TYPE_KEY);
    KeyTable *table = keys || type ? key_table_read(keys, type, NULL) : NULL;
    *closed = table != NULL;
    return table ? table : key_table_of_record(old);
}

/* A cell for a key whose values tell their own types. Returns the value as a record has it. */
static char *untyped_value(const RowCell *cell, const Field *field)
{
    if (cell->word)
        return g_strdup(cell->word);
    const gboolean marked = cell_is_marked(cell, field);
    g_autofree char *lower = g_ascii_strdown(cell->text, -1);
    if (!marked && cell->style == CELL_SPREADSHEET && word_is_literal(lower))
        return g_strdup(word_is_literal(cell->text) ? cell->text : lower);
    const gboolean bytes = !marked && value_is_hex(field, cell->text);
    return value_normalise(field, cell->text + marked, bytes ? VALUE_TYPED : VALUE_QUOTED);
}

/* A program that reads and writes JSON may spell a number in its own way. */
static gboolean is_same_word(const char *word, const char *old)
{
    if (!word || !old || !word_is_literal(word) || !word_is_literal(old))
        return FALSE;
    if (g_ascii_isdigit(word[*word == '-']) && g_ascii_isdigit(old[*old == '-']))
        return strpbrk(old, ".eE") ? g_ascii_strtod(word, NULL) == g_ascii_strtod(old, NULL)
                                   : g_str_equal(word, old);
    return g_str_equal(word, old) || (g_str_equal(word, "null") && g_str_equal(old, "nil"));
}

static gboolean words_are_same(const char *text, const char *old)
{
    g_auto(GStrv) words = words_split(text, " ");
    g_auto(GStrv) olds = words_split(old, " ");
    guint i = 0;
    while (is_same_word(words[i], olds[i]))
        i++;
    return !words[i] && !olds[i];
}

static gboolean is_unchanged(const RowCell *cell, const Field *field, const char *old)
{
    if (cell->style == CELL_SPREADSHEET && !*cell->text && !old)
        return TRUE;
    if (!field || !old)
        return FALSE;
    if (field_is_untyped(field) && cell->style != CELL_TYPED) {
        g_autofree char *value = untyped_value(cell, field);
        return g_str_equal(value, old) || is_same_word(value, old) ||
               (!cell->word && !word_is_literal(value) && strstr("-inf nan", old) &&
                g_str_equal(cell->text, old));
    }
    if (field->type == FIELD_NUMBER && cell->style != CELL_TYPED && words_are_same(cell->text, old))
        return TRUE;
    return cell_is_unchanged(cell, field, old);
}

static void append_cell(KeyedRow *reading, const RowCell *cell, const Field *field, const char *old)
{
    GString *text = reading->result.text;
    /* The label may have a type behind it. */
    Field labelled = field ? *field : (Field){.type = cell->word ? FIELD_NUMBER : FIELD_TEXT};
    labelled.key = field && !g_str_has_suffix(cell->label, ")") ? field->key : cell->label;
    g_autofree char *complaint = NULL;
    if (field && field_is_untyped(field) && cell->style != CELL_TYPED) {
        g_autofree char *value = untyped_value(cell, field);
        text_print_field(&labelled, value, text);
        g_string_append_c(text, '\n');
    } else if (strpbrk(labelled.key, "\r\n") ||
               !cell_append(cell, &labelled, old, text, &complaint)) {
        rows_fail(reading->context->rows, cell->line, "%s: %s", reading->path,
                  complaint ? complaint : "a key cannot have a line break");
        return;
    }
    g_ptr_array_add(reading->result.cells, (RowCell *)cell);
}

static const Field *field_of_cell(const KeyedRow *reading, const RowCell *cell)
{
    g_autofree char *key = g_strdup(cell->label);
    g_autofree char *type = key_table_owner(reading->table, key) ? NULL : label_take_type(key);
    if (!type || g_str_equal(type, REMOVED_TYPE))
        return key_table_field(reading->table, reading->format, key);
    return reading->format->ops->typed_field(reading->format, key, type, FALSE);
}

/* The elements of a list may have different keys, and each has its column. */
static gboolean is_key_of_neighbour(const KeyedRow *reading, const char *label)
{
    const Document *base = reading->context->base;
    g_autofree char *parent = path_parent(reading->path);
    g_autofree char *path =
        g_str_has_suffix(reading->path, "/" FIELDS_NAME) ? path_parent(parent) : g_strdup(parent);
    g_autofree char *key = key_standardise(label);
    const Directory *list = document_directory(base, path);
    for (guint32 i = 0; list && i < list->count; i++) {
        const Member *own = member_own_record(directory_at(list, i));
        if (own && (record_value(own->record, label) || (key && record_value(own->record, key))))
            return TRUE;
    }
    return FALSE;
}

/* A spreadsheet's own column is ignored, unless its name is close to a key's. */
static gboolean is_foreign_column(const KeyedRow *reading, const RowCell *cell)
{
    if (cell->style != CELL_SPREADSHEET || *cell->key == *UNSEEN_MARK ||
        g_str_has_suffix(cell->key, ")"))
        return FALSE;
    g_autofree const char **keys = key_table_keys(reading->table);
    if (sheet_key_near(cell->key, keys) || is_key_of_neighbour(reading, cell->label))
        return FALSE;
    g_autofree char *quoted = quote(cell->label);
    rows_warn(reading->context->rows, cell->line, "the column %s is ignored, as it is no key",
              quoted);
    return TRUE;
}

static void take_cell(KeyedRow *reading, const RowCell *cell)
{
    const Field *field = field_of_cell(reading, cell);
    const gboolean typed =
        g_str_has_suffix(cell->label, ")") && !key_table_owner(reading->table, cell->label);
    const char *old = field ? record_reader_value(&reading->old, field->key) : NULL;
    /* A spreadsheet has its own ways with numbers, and cannot be taken to mean a text by them. */
    const Field number = {
        .key = field ? field->key : "", .type = FIELD_NUMBER, .flags = FIELD_LITERAL};
    if (old && cell->style == CELL_SPREADSHEET && field_is_untyped(field) && number_is_literal(old))
        field = &number;
    const RowCell *earlier = field ? g_hash_table_lookup(reading->named, field->key) : NULL;
    if (earlier && !typed && !reading->context->last_wins && !cells_agree(earlier, cell, field))
        rows_fail(reading->context->rows, cell->line,
                  "%s: %s: it is given two different values; remove one of them", reading->path,
                  field->key);
    if (field)
        g_hash_table_insert(reading->named, (char *)field->key, (RowCell *)cell);
    const gboolean needed =
        !reading->old.record && field && key_table_find(reading->table, field->key) &&
        !field_is_untyped(field) &&
        reading->format->ops->sort_of_type(
            reading->format, key_table_find(reading->table, field->key)->type) == TYPE_PLAIN;
    if (!earlier && !needed && is_unchanged(cell, typed ? NULL : field, typed ? NULL : old))
        return;
    if (field || !is_foreign_column(reading, cell))
        append_cell(reading, cell, field, old);
}

/* A row that has its table is all of its object. A spreadsheet may merely lack a column. */
static void remove_left_out(KeyedRow *reading)
{
    const Record *old = reading->old.record;
    for (guint i = 0; old && i < old->kind->n_fields; i++) {
        const Field *field = &old->kind->fields[i];
        if (!field_is_unseen(field) && !g_hash_table_contains(reading->named, field->key) &&
            key_table_owner(reading->table, field->key))
            g_string_append_printf(reading->result.text, "%s (" REMOVED_TYPE ") =\n", field->key);
    }
}

RowText keyed_row_text(const RowContext *context, const Row *row, const char *path,
                       const Slot *slot, const Record *old)
{
    gboolean closed = FALSE;
    g_autoptr(KeyTable) table = find_table(row, old, &closed);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    KeyedRow reading = {.context = context,
                        .path = path,
                        .format = slot->format,
                        .old = {old},
                        .table = table,
                        .named = named,
                        .result = {g_string_new(NULL), g_ptr_array_new()}};
    for (guint i = 0; i < row->cells->len; i++)
        take_cell(&reading, &g_array_index(row->cells, RowCell, i));
    if (closed && context->removes && context->rows->form != FORM_CSV && !table->lone)
        remove_left_out(&reading);
    record_reader_clear(&reading.old);
    return reading.result;
}
