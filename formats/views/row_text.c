#include "formats/views/row_text.h"

#include "formats/model/unseen.h"
#include "formats/model/value.h"
#include "formats/views/cell.h"
#include "formats/views/form.h"
#include "formats/views/sheet.h"

typedef struct {
    const RowContext *context;
    const char *path;
    const Slot *slot;
    RecordReader old;
    RowText result;
} RowReading;

static const Field *field_named(const Slot *slot, const char *key)
{
    if (slot->open_ended)
        return slot->format->ops->find_field(slot->format, slot, key);
    const Kind *kind = slot_kind(slot);
    const int index = kind_find_field(kind, key);
    return index >= 0 ? &kind->fields[index] : NULL;
}

/* As in a record, "in jail" will do for "in_jail". */
static const Field *find_field(const Slot *slot, const char *key)
{
    const Field *field = field_named(slot, key);
    if (field)
        return field;
    g_autofree char *joined = key_normalise(key);
    return *joined ? field_named(slot, joined) : NULL;
}

static const char *find_near_key(const RowReading *reading, const char *name)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    const Record *old = reading->old.record;
    const Kind *const kinds[] = {slot_kind(reading->slot), old ? old->kind : NULL};
    for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++)
        for (guint i = 0; kinds[k] && i < kinds[k]->n_fields; i++)
            if (!field_is_unseen(&kinds[k]->fields[i]))
                g_ptr_array_add(keys, (char *)kinds[k]->fields[i].key);
    g_ptr_array_add(keys, FILE_COLUMN);
    g_ptr_array_add(keys, NULL);
    return sheet_key_near(name, (const char *const *)keys->pdata);
}

/* Whether the cell is a spreadsheet's own, and so no concern of the record. */
static gboolean take_foreign_column(const RowReading *reading, const RowCell *cell)
{
    const Slot *slot = reading->slot;
    if (cell->style != CELL_SPREADSHEET || *cell->key == *UNSEEN_MARK ||
        (slot->open_ended && slot->format->ops->computes(slot->format, slot, cell->key)))
        return FALSE;
    Rows *rows = reading->context->rows;
    g_autofree char *quoted = quote(cell->key);
    const char *near = find_near_key(reading, cell->key);
    if (near)
        rows_fail(rows, cell->line, "%s: unknown key %s; did you mean \"%s\"?", reading->path,
                  quoted, near);
    else if (*cell->key)
        rows_warn(rows, cell->line, "the column %s is ignored, as it is no key", quoted);
    else
        rows_warn(rows, cell->line, "column %u is ignored, as it has no name", cell->column);
    return TRUE;
}

/* Clearing one value is an edit. A whole column may have been cleared only to leave it out. */
static gboolean clears_column(const RowReading *reading, const RowCell *cell, const Field *field)
{
    const RowContext *context = reading->context;
    if (!cell->column_is_empty || !field || !reading->old.record)
        return FALSE;
    return !g_hash_table_add(context->emptied, (char *)field->key) ||
           context->rows->items->len == 1;
}

static void take_cell(RowReading *reading, const RowCell *cell, const Field *field)
{
    Rows *rows = reading->context->rows;
    const char *key = field ? field->key : cell->key;
    const char *old = record_reader_value(&reading->old, key);
    if (cell_is_unchanged(cell, field, old) || (!field && take_foreign_column(reading, cell)))
        return;
    g_autofree char *quoted = quote(key);
    g_autofree char *complaint = NULL;
    if (!*key || *key == '#' || strpbrk(key, "=:"))
        rows_fail(rows, cell->line, "unknown key %s", quoted);
    else if (clears_column(reading, cell, field))
        rows_fail(rows, cell->line,
                  "the column %s is empty; delete it to keep the values, or put a ' in one of its "
                  "cells to clear them",
                  quoted);
    else if (cell_append(cell, field, old, reading->result.text, &complaint))
        g_ptr_array_add(reading->result.cells, (RowCell *)cell);
    else
        rows_fail(rows, cell->line, "%s: %s: %s", reading->path, key, complaint);
}

static void refuse_repeat(const RowReading *reading, const RowCell *first, const RowCell *second,
                          const Field *field)
{
    g_autofree char *where = NULL;
    if (first->column)
        where = g_strdup_printf("columns %u and %u give", first->column, second->column);
    else if (first->line != second->line)
        where = g_strdup_printf("lines %u and %u give", first->line, second->line);
    else
        where = g_strdup("this line gives");
    rows_fail(reading->context->rows, second->line,
              "%s: %s: %s it different values; remove one of them", reading->path, field->key,
              where);
}

/* A row with the closing key is all of its element, so the keys for bytes that it lacks are unset.
 * `named` has the row's cells by their keys. */
static void unset_unseen(const RowReading *reading, GHashTable *named)
{
    const Record *old = reading->old.record;
    const RowCell *closing = g_hash_table_lookup(named, UNSEEN_SIZE_KEY);
    if (!old || !closing || !*closing->text)
        return;
    for (guint i = 0; i < old->kind->n_fields; i++) {
        const char *key = old->kind->fields[i].key;
        if (*key == *UNSEEN_MARK && !g_hash_table_contains(named, key))
            g_string_append_printf(reading->result.text, "%s =\n", key);
    }
}

RowText row_text_make(const RowContext *context, const Row *row, const char *path, const Slot *slot,
                      const Record *old)
{
    RowReading reading = {.context = context,
                          .path = path,
                          .slot = slot,
                          .old = {old},
                          .result = {g_string_new(NULL), g_ptr_array_new()}};
    g_autofree const Field **fields = g_new(const Field *, row->cells->len);
    g_autoptr(GHashTable) last = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < row->cells->len; i++) {
        RowCell *cell = &g_array_index(row->cells, RowCell, i);
        fields[i] = find_field(slot, cell->key);
        if (!fields[i])
            continue;
        const RowCell *earlier = g_hash_table_lookup(last, fields[i]->key);
        if (earlier && !context->last_wins && !cells_agree(earlier, cell, fields[i]))
            refuse_repeat(&reading, earlier, cell, fields[i]);
        g_hash_table_insert(last, (char *)fields[i]->key, cell);
    }
    for (guint i = 0; i < row->cells->len; i++) {
        const RowCell *cell = &g_array_index(row->cells, RowCell, i);
        if (!fields[i] || g_hash_table_lookup(last, fields[i]->key) == cell)
            take_cell(&reading, cell, fields[i]);
    }
    unset_unseen(&reading, last);
    record_reader_clear(&reading.old);
    return reading.result;
}

void row_text_clear(RowText *text)
{
    if (text->text)
        g_string_free(g_steal_pointer(&text->text), TRUE);
    g_clear_pointer(&text->cells, g_ptr_array_unref);
}
