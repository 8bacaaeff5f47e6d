/* Each row becomes the text of a record, with the cells that differ from the base. From there on it
 * is an edit like any other. */
#include "formats/views/rows_edit.h"

#include "formats/edit/apply.h"
#include "formats/merge/align.h"
#include "formats/views/keyed_row.h"
#include "formats/views/row_text.h"

typedef struct {
    Rows *rows;
    const Document *base;
    const RowsEditOptions *options;
    RowsEdit *rows_edit;
    GPtrArray *edits;
    GPtrArray *edit_lines; /* for each edit, an array with the text's line for each of its own */
    GPtrArray *removals;
    GHashTable *mentioned; /* paths, with those of the directories around them */
    GHashTable *highest;   /* from a list to the highest number that is taken in it */
    GHashTable *wholes;    /* as in Rows, but by their whole paths */
    RowContext context;
} RowsReader;

static void note_line(const RowsReader *reader, const char *path, const char *key, guint32 line)
{
    g_hash_table_insert(reader->rows_edit->lines, g_strconcat(path, key ? ":" : "", key, NULL),
                        GUINT_TO_POINTER(line));
    if (!g_hash_table_contains(reader->rows_edit->lines, ""))
        g_hash_table_insert(reader->rows_edit->lines, g_strdup(""), GUINT_TO_POINTER(line));
}

guint32 rows_edit_line(const RowsEdit *rows_edit, const char *path, const char *key)
{
    g_autofree char *place = g_strconcat(path ? path : "", ":", key, NULL);
    const char *const places[] = {place, path ? path : "", ""};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        if (g_hash_table_contains(rows_edit->lines, places[i]))
            return GPOINTER_TO_UINT(g_hash_table_lookup(rows_edit->lines, places[i]));
    return 1;
}

static void take_record(const RowsReader *reader, const Row *row, const char *path,
                        const Slot *slot)
{
    const Record *old = document_record(reader->base, path);
    g_auto(RowText) text =
        (slot->keyed ? keyed_row_text : row_text_make)(&reader->context, row, path, slot, old);
    if (old && text.text->len == 0)
        return;
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < text.cells->len; i++) {
        const RowCell *cell = text.cells->pdata[i];
        g_array_append_val(lines, cell->line);
        note_line(reader, path, cell->key, cell->line);
    }
    g_array_append_val(lines, row->line);
    note_line(reader, path, NULL, g_array_index(lines, guint32, 0));
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&text.text));
    Edit *edit = edit_new(path, bytes, NULL);
    edit->state = reader->options->state;
    edit->partial = TRUE;
    g_ptr_array_add(reader->edits, edit);
    g_ptr_array_add(reader->edit_lines, g_steal_pointer(&lines));
}

static guint32 highest_in(const RowsReader *reader, const char *list)
{
    const Directory *directory = document_directory(reader->base, list);
    const guint32 named = GPOINTER_TO_UINT(g_hash_table_lookup(reader->highest, list));
    return MAX(named, directory && directory->count
                          ? directory_at(directory, directory->count - 1)->address.number
                          : 0);
}

static void mention(const RowsReader *reader, const char *path)
{
    g_autofree char *at = g_strdup(path);
    while (*at && g_hash_table_add(reader->mentioned, g_strdup(at))) {
        const guint32 number = address_of(reader->base->format, at).number;
        g_autofree char *below = at;
        at = path_parent(below);
        if (number > highest_in(reader, at))
            g_hash_table_insert(reader->highest, g_strdup(at), GUINT_TO_POINTER(number));
    }
}

static void take_removal(const RowsReader *reader, const char *path, guint32 line)
{
    const Member *member = document_member(reader->base, path);
    const SlotShape shape = member ? member->address.slot->shape : SHAPE_SINGLE;
    if (member && (shape == SHAPE_SINGLE || shape == SHAPE_FIXED))
        rows_fail(reader->rows, line, "%s cannot be removed, as every game has it", path);
    else if (member)
        g_ptr_array_add(reader->removals, g_strdup(path));
    else if (reader->options->state == TEXT_FINISHED)
        rows_fail(reader->rows, line, "%s cannot be removed, as it is not there", path);
    note_line(reader, path, NULL, line);
}

/* The path of a record or a directory that the row names; NULL if the format has no such place. */
static char *resolve(const RowsReader *reader, const Row *row)
{
    g_autofree char *record = g_strconcat(reader->options->directory, row->path, NULL);
    g_autofree char *directory = g_strconcat(record, path_is_directory(record) ? "" : "/", NULL);
    const Format *format = reader->base->format;
    const Slot *slot = address_of(format, record).slot;
    /* Where any name may be either, an object of objects is a directory. */
    if (slot && format->any_directory && row->type == ROW_NAMED && row->cells->len == 0 &&
        !document_member(reader->base, record))
        slot = NULL;
    if (slot && (slot->type != SLOT_RAW || row->type == ROW_REMOVED) &&
        (row->cells->len > 0 || !document_member(reader->base, directory)))
        return g_steal_pointer(&record);
    return address_of(format, directory).slot ? g_steal_pointer(&directory) : NULL;
}

static void add_whole(const RowsReader *reader, const char *directory, guint32 line)
{
    if (!g_hash_table_contains(reader->wholes, directory))
        g_hash_table_insert(reader->wholes, g_strdup(directory), GUINT_TO_POINTER(line));
}

/* The form with lines has no place where a list starts, so it stands for those that it names. */
static void add_wholes_around(const RowsReader *reader, const char *path, guint32 line)
{
    const char *below = path + strlen(reader->options->directory);
    for (const char *slash = strchr(below, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *directory = g_strndup(path, (gsize)(slash + 1 - path));
        add_whole(reader, directory, line);
    }
}

/* Where a file names its own fields, only a row that gives its types can be a new record. */
static gboolean is_unknown_child(const RowsReader *reader, const char *path, const Row *row)
{
    if (!reader->base->format->any_directory || document_member(reader->base, path) ||
        address_of(reader->base->format, path).number > 0)
        return FALSE;
    for (guint i = 0; i < row->cells->len; i++) {
        const char *label = g_array_index(row->cells, RowCell, i).label;
        if (*label == '@' || g_str_has_suffix(label, ")"))
            return FALSE;
    }
    return TRUE;
}

static void take_named(const RowsReader *reader, const Row *row)
{
    g_autofree char *path = resolve(reader, row);
    g_autofree char *quoted = quote(row->path);
    if (!path) {
        rows_fail(reader->rows, row->line, "the game has no record %s", quoted);
        return;
    }
    g_autofree char *as_directory = g_strconcat(path, "/", NULL);
    mention(reader, path);
    if (reader->rows->form == FORM_TEXT && reader->options->removes && row->type == ROW_NAMED)
        add_wholes_around(reader, path, row->line);
    if (row->type == ROW_REMOVED)
        take_removal(reader, path, row->line);
    else if (!path_is_directory(path) && is_unknown_child(reader, path, row))
        rows_fail(reader->rows, row->line, "the game has no record %s%s", quoted,
                  document_member(reader->base, as_directory)
                      ? "; the values of a directory are in its \"" FIELDS_NAME "\""
                      : "");
    else if (!path_is_directory(path))
        take_record(reader, row, path, address_of(reader->base->format, path).slot);
    else if (row->cells->len > 0)
        rows_fail(reader->rows, g_array_index(row->cells, RowCell, 0).line,
                  "%s holds records, and no values of its own", *row->path ? quoted : "the game");
}

static void take_unnamed(const RowsReader *reader, const Row *row)
{
    g_autofree char *list = g_strconcat(reader->options->directory, row->path, NULL);
    const Slot *slot = address_of(reader->base->format, list).slot;
    const Slot *element = slot && list_element(slot) ? slot_child(slot, NULL, SLOT_RECORD) : NULL;
    if (!element && slot && list_element(slot))
        element = slot_child(slot, NULL, SLOT_DIRECTORY);
    const guint32 number = element ? highest_in(reader, list) + 1 : 0;
    g_autofree char *quoted = quote(row->path);
    if (!element || number > element->limit) {
        rows_fail(reader->rows, row->line, "this would be a new record, and %s cannot have another",
                  quoted);
        return;
    }
    g_autofree char *name = address_path(list, (Address){element, number});
    g_autofree char *path = g_strconcat(name, path_is_directory(name) ? FIELDS_NAME : "", NULL);
    mention(reader, path);
    take_record(reader, row, path, address_of(reader->base->format, path).slot);
}

/* A MemberFunc that ends the walk at the first record with a value. */
static gboolean lacks_values(const char *path, const Member *member, gpointer data)
{
    for (guint i = 0; !member_is_directory(member) && i < member->record->kind->n_fields; i++)
        if (member->record->values[i] && !record_raw(member->record))
            return FALSE;
    return TRUE;
}

/* What a form does not print cannot have been deleted from it. */
static gboolean was_shown(const RowsReader *reader, const char *path, const Member *member)
{
    if (member->address.slot->type == SLOT_RAW)
        return FALSE;
    if (reader->rows->form == FORM_TEXT)
        return member_is_directory(member) ? !member_walk(member, path, lacks_values, NULL)
                                           : !lacks_values(path, member, NULL);
    g_autofree char *fields = g_strconcat(path, FIELDS_NAME, NULL);
    return reader->rows->form != FORM_CSV || !member_is_directory(member) ||
           document_record(reader->base, fields);
}

/* Whether the entry is one that the text leaves out, and could remove by that. */
static gboolean take_if_left_out(const RowsReader *reader, const char *path, const Member *member,
                                 guint32 line)
{
    const Slot *slot = member->address.slot;
    if ((slot->shape < SHAPE_STACK && !(slot->from_data && reader->rows->form != FORM_CSV)) ||
        g_hash_table_contains(reader->mentioned, path) || !was_shown(reader, path, member) ||
        (reader->options->part && !g_str_has_prefix(path, reader->options->part)))
        return FALSE;
    if (slot->referred_to) {
        if (reader->options->removes)
            rows_warn(reader->rows, line, "%s is left out, but stays; \"%s: removed\" removes it",
                      path, path);
        return FALSE;
    }
    if (reader->options->removes)
        take_removal(reader, path, line);
    g_ptr_array_add(reader->rows_edit->left_out, g_strdup(path));
    return TRUE;
}

static void search_directory(const RowsReader *reader, const char *directory, guint32 line)
{
    const Directory *entries = document_directory(reader->base, directory);
    for (guint32 i = 0; entries && i < entries->count; i++) {
        const Member *member = directory_at(entries, i);
        g_autofree char *path = address_path(directory, member->address);
        if (!take_if_left_out(reader, path, member, line) && reader->options->complete &&
            member_is_directory(member))
            search_directory(reader, path, line);
    }
}

static void take_whole(gpointer directory, gpointer line, gpointer data)
{
    const RowsReader *reader = data;
    g_autofree char *path = g_strconcat(reader->options->directory, directory, NULL);
    add_whole(reader, path, GPOINTER_TO_UINT(line));
}

static void search_whole(gpointer directory, gpointer line, gpointer data)
{
    search_directory(data, directory, GPOINTER_TO_UINT(line));
}

static void take_left_out(RowsReader *reader)
{
    if (reader->options->complete) {
        search_directory(reader, reader->options->directory, MAX(reader->rows->token_line, 1));
        return;
    }
    g_hash_table_foreach(reader->rows->wholes, take_whole, reader);
    g_hash_table_foreach(reader->wholes, search_whole, reader);
}

static void report_edits(const RowsReader *reader)
{
    for (guint e = 0; e < reader->edits->len; e++) {
        const Edit *edit = reader->edits->pdata[e];
        const GArray *lines = reader->edit_lines->pdata[e];
        const gboolean counts =
            reader->options->state == TEXT_FINISHED || edit->verdict >= VERDICT_ODD;
        for (guint p = 0; counts && p < edit->problems->len; p++) {
            const Problem *problem = edit->problems->pdata[p];
            rows_fail(reader->rows,
                      g_array_index(lines, guint32, CLAMP(problem->line, 1, lines->len) - 1),
                      "%s: %s", edit->path + strlen(reader->options->directory), problem->message);
        }
    }
}

RowsEdit rows_edit_read(Rows *rows, const Document *base, const RowsEditOptions *options)
{
    RowsEdit rows_edit = {NULL, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          g_ptr_array_new_with_free_func(g_free), edits_new()};
    GPtrArray *edits = rows_edit.edits;
    g_autoptr(GPtrArray) edit_lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) removals = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) mentioned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) highest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) wholes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) emptied = g_hash_table_new(g_str_hash, g_str_equal);
    RowsReader reader = {.rows = rows,
                         .base = base,
                         .options = options,
                         .rows_edit = &rows_edit,
                         .edits = edits,
                         .edit_lines = edit_lines,
                         .removals = removals,
                         .mentioned = mentioned,
                         .highest = highest,
                         .wholes = wholes,
                         .context = {.rows = rows,
                                     .base = base,
                                     .removes = options->removes && options->state == TEXT_FINISHED,
                                     .last_wins = options->last_wins,
                                     .emptied = emptied}};
    /* New records get their numbers once all names are known. */
    for (guint turn = 0; turn < 2; turn++) {
        for (guint i = 0; i < rows->items->len; i++) {
            const Row *row = rows->items->pdata[i];
            if ((row->type == ROW_UNNAMED) == (turn == 1))
                (turn == 1 ? take_unnamed : take_named)(&reader, row);
        }
    }
    if (rows->problems->len == 0 && options->state == TEXT_FINISHED)
        take_left_out(&reader);
    paths_sort(base->format, rows_edit.left_out, NULL);
    g_autoptr(Document) document = document_draft(base, edits, &(ApplySetting){options->file_name});
    report_edits(&reader);
    problems_sort(rows->problems);
    for (guint i = 0; document && i < removals->len; i++)
        document_remove(document, removals->pdata[i]);
    rows_edit.document = rows->problems->len == 0 ? g_steal_pointer(&document) : NULL;
    return rows_edit;
}

void rows_edit_clear(RowsEdit *rows_edit)
{
    g_clear_pointer(&rows_edit->document, document_unref);
    g_clear_pointer(&rows_edit->lines, g_hash_table_unref);
    g_clear_pointer(&rows_edit->left_out, g_ptr_array_unref);
    g_clear_pointer(&rows_edit->edits, g_ptr_array_unref);
}
