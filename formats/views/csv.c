/* The form with a row for each record of one list. It comes back as spreadsheets save it. */
#include <csv.h>

#include "formats/merge/align.h"
#include "formats/model/key.h"
#include "formats/model/value.h"
#include "formats/views/form.h"
#include "formats/views/sheet.h"

#define KEY_MARK " (key)" /* behind a key that is named like the file, record or token column */

enum {
    MOST_TITLE_ROWS = 20,
};

static void print_cell(const char *text, gboolean marked, GString *out)
{
    g_autoptr(GString) cell = g_string_append(g_string_new(marked ? "'" : ""), text);
    /* Gnumeric takes a sign that follows the comma behind a quote for the separator. */
    const gboolean misleads = cell->len > 0 && !g_ascii_isalnum(*cell->str) &&
                              g_str_has_suffix(out->str + out->len - MIN(out->len, 2), "\",");
    const gboolean quoted = misleads || strpbrk(text, ",;\t\"\r\n") != NULL;
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, quoted ? "\"%s\"," : "%s,", cell->str);
}

typedef struct {
    const FormPage *page;
    char *path;
    const Record *record;
} Line;

typedef struct {
    GArray *lines;
    GPtrArray *keys;
    GHashTable *known;
} CsvTable;

static void line_clear(Line *line)
{
    g_free(line->path);
}

static void add_keys(const CsvTable *table, const Kind *kind, const Record *record)
{
    for (guint i = 0; i < kind->n_fields; i++)
        if ((!record || record->values[i]) &&
            g_hash_table_add(table->known, (char *)kind->fields[i].key))
            g_ptr_array_add(table->keys, (char *)kind->fields[i].key);
}

/* Takes `path`. */
static void add_line(const CsvTable *table, const FormPage *page, char *path)
{
    g_autofree char *whole = g_strconcat(page->directory, path, NULL);
    const Line line = {page, path, document_record(page->document, whole)};
    if (!line.record || record_raw(line.record)) {
        g_free(path);
        return;
    }
    g_array_append_val(table->lines, line);
    add_keys(table, line.record->kind, line.record);
}

static void gather(const CsvTable *table, const FormPage *page, const char *list)
{
    const Member *member = page_entry(page, list);
    const Slot *element =
        member && member_is_list(member) ? list_element(member->address.slot) : NULL;
    if (!element) {
        add_line(table, page, g_strdup(list));
        return;
    }
    for (guint32 i = directory_count_named(member->directory); i < member->directory->count; i++) {
        g_autofree char *name = address_path("/", directory_at(member->directory, i)->address);
        add_line(table, page,
                 g_strconcat(list, name, path_is_directory(name) ? FIELDS_NAME : "", NULL));
    }
    if (member->directory->count == 0 && element->type == SLOT_RECORD)
        add_keys(table, slot_kind(element), NULL);
}

static void print_line(const CsvTable *table, const Line *line, GString *out)
{
    g_auto(RecordReader) reader = {line->record};
    if (line->page->label)
        print_cell(line->page->label, sheet_would_change(line->page->label), out);
    print_cell(line->path, FALSE, out);
    for (guint k = 0; k < table->keys->len; k++) {
        const int index = record_reader_find(&reader, table->keys->pdata[k]);
        const char *value = index < 0 ? NULL : line->record->values[index];
        g_autofree char *text =
            value ? sheet_value_print(&line->record->kind->fields[index], value) : NULL;
        print_cell(text ? text : "", FALSE, out);
    }
    if (line->page->token)
        print_cell(line->page->token, FALSE, out);
    out->str[out->len - 1] = '\n';
}

static void print_heading(const char *key, GString *out)
{
    g_autofree char *name = key_unquoted(key);
    const gboolean taken = g_ascii_strcasecmp(name, FILE_COLUMN) == 0 ||
                           g_ascii_strcasecmp(name, RECORD_COLUMN) == 0 ||
                           g_ascii_strcasecmp(name, TOKEN_NAME) == 0;
    g_autofree char *heading = g_strconcat(name, taken ? KEY_MARK : "", NULL);
    print_cell(heading, !g_ascii_isalpha(*name) && *name != '_', out);
}

void csv_form_print(const FormPage *pages, guint count, const char *list, GString *out)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    const CsvTable table = {lines, keys, known};
    g_array_set_clear_func(lines, (GDestroyNotify)line_clear);
    for (guint i = 0; i < count; i++)
        gather(&table, &pages[i], list);
    const gsize start = out->len;
    g_string_append(out, pages[0].label ? FILE_COLUMN "," RECORD_COLUMN "," : RECORD_COLUMN ",");
    for (guint k = 0; k < keys->len; k++)
        print_heading(keys->pdata[k], out);
    g_string_append(out, pages[0].token ? TOKEN_NAME "," : "");
    out->str[out->len - 1] = '\n';
    for (guint i = 0; i < lines->len; i++)
        print_line(&table, &g_array_index(lines, Line, i), out);
    /* Without the mark, Excel takes UTF-8 for its own code page. */
    if (!g_str_is_ascii(out->str + start))
        g_string_insert(out, (gssize)start, BYTE_ORDER_MARK);
}

typedef struct {
    char separator;
    gboolean spaced; /* blanks around a cell are not part of it, as the header shows */
} Dialect;

/* The rows of a text, as they stand. */
typedef struct {
    GPtrArray *rows;  /* arrays of cells */
    GArray *lines;    /* where each starts */
    GPtrArray *cells; /* of the one at hand */
    guint32 line;
    guint32 start;
} CsvGrid;

static void grid_clear(CsvGrid *grid)
{
    g_clear_pointer(&grid->rows, g_ptr_array_unref);
    g_clear_pointer(&grid->lines, g_array_unref);
    g_clear_pointer(&grid->cells, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvGrid, grid_clear)

static void on_cell(void *text, size_t length, void *data)
{
    g_ptr_array_add(((CsvGrid *)data)->cells, g_strndup(text ? text : "", length));
}

static void on_row(int ending, void *data)
{
    CsvGrid *grid = data;
    g_ptr_array_add(grid->rows, grid->cells);
    g_array_append_val(grid->lines, grid->start);
    grid->cells = g_ptr_array_new_with_free_func(g_free);
    grid->start = grid->line + 1;
}

static int is_space(unsigned char byte)
{
    return byte == ' ';
}

static int is_never_space(unsigned char byte)
{
    return FALSE;
}

/* Reads up to `most` rows. The parser gets one line at a time, so that each row's line number is
 * known. FALSE if the last quote is not closed. */
static gboolean grid_read(CsvGrid *grid, Bytes text, Dialect dialect, guint most)
{
    *grid = (CsvGrid){g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                      g_array_new(FALSE, FALSE, sizeof(guint32)),
                      g_ptr_array_new_with_free_func(g_free), 1, 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)dialect.separator);
    csv_set_space_func(&parser, dialect.spaced ? is_space : is_never_space);
    for (TextLine line; grid->rows->len < most && line_take(&text, &line); grid->line++)
        csv_parse(&parser, line.content.data, line.content.length + line.ending.length, on_cell,
                  on_row, grid);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const gboolean closed = csv_fini(&parser, on_cell, on_row, grid) == 0;
    csv_free(&parser);
    return closed;
}

static int find_column(const GPtrArray *header, const char *name)
{
    for (guint i = 0; i < header->len; i++) {
        g_autofree char *bare = blanks_trim(header->pdata[i]);
        if (g_ascii_strcasecmp(bare, name) == 0)
            return (int)i;
    }
    return -1;
}

/* The header is the first row with the record column, by the separator that gives it most cells. */
static gboolean find_header(Bytes text, Dialect *dialect, guint *index)
{
    guint widest = 0;
    for (const char *candidate = ",;\t"; *candidate; candidate++) {
        g_auto(CsvGrid) start = {0};
        grid_read(&start, text, (Dialect){*candidate}, 2 * MOST_TITLE_ROWS);
        guint i = 0;
        while (i < start.rows->len && find_column(start.rows->pdata[i], RECORD_COLUMN) < 0)
            i++;
        const GPtrArray *header = i < start.rows->len ? start.rows->pdata[i] : NULL;
        if (header && header->len > widest) {
            widest = header->len;
            *dialect = (Dialect){*candidate, widest > 1 && g_str_has_prefix(header->pdata[1], " ")};
            *index = i;
        }
    }
    return widest > 0;
}

typedef struct {
    Rows *rows;
    const GPtrArray *header;
    int record;
    int file;
    int token;
    char *list; /* that a row with no name goes to, with its slash; or NULL */
    GHashTable *named;
    gboolean semicolons;
    gboolean *filled; /* by column: whether any row has something in it */
    guint count;      /* of the rows that are not blank */
} CsvReading;

static char *cell_at(const GPtrArray *cells, int column)
{
    const char *text = column >= 0 && (guint)column < cells->len ? cells->pdata[column] : "";
    return blanks_trim(text + (*text == '\''));
}

/* What comes before the last number in a record's path; NULL if it has none. */
static char *list_of(const char *path)
{
    const char *end = NULL;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (g_ascii_isdigit(slash[1]) && strchr("/.", slash[1 + strspn(slash + 1, "0123456789")]))
            end = slash + 1;
    return end ? g_strndup(path, (gsize)(end - path)) : NULL;
}

static gboolean is_blank(const CsvReading *reading, const GPtrArray *cells)
{
    for (guint i = 0; i < cells->len; i++) {
        const char *text = cells->pdata[i];
        if ((int)i != reading->token && text[strspn(text, BLANKS)])
            return FALSE;
    }
    return TRUE;
}

static void take_cells(const CsvReading *reading, const GPtrArray *cells, Row *row)
{
    for (guint i = 0; i < cells->len; i++) {
        g_autofree char *key = cell_at(reading->header, (int)i);
        const char *text = cells->pdata[i];
        if (g_str_has_suffix(key, KEY_MARK))
            key[strlen(key) - strlen(KEY_MARK)] = '\0';
        const gboolean blank = !text[strspn(text, BLANKS)];
        if ((int)i == reading->token) {
            rows_set_token(reading->rows, text + (*text == '\''), row->line);
        } else if (i >= reading->header->len && !blank) {
            rows_fail(reading->rows, row->line, "cell %u has no key above it", i + 1);
        } else if ((*key || !blank) && (int)i != reading->record && (int)i != reading->file) {
            RowCell *cell = row_add(row, key, text, CELL_SPREADSHEET, row->line);
            cell->column = i + 1;
            cell->between_semicolons = reading->semicolons;
            cell->column_is_empty = reading->count > 1 && !reading->filled[i];
        }
    }
}

static void take_row(CsvReading *reading, const GPtrArray *cells, guint32 line)
{
    g_autofree char *name = cell_at(cells, reading->record);
    g_autofree char *file = cell_at(cells, reading->file);
    g_autofree char *own_list = list_of(name);
    const char *list = *name ? own_list : reading->list;
    g_autofree char *path = g_strconcat(file, *file ? "/" : "", name, NULL);
    g_autofree char *directory = list ? g_strconcat(file, *file ? "/" : "", list, NULL) : NULL;
    const gboolean named = *name && g_hash_table_add(reading->named, g_strdup(path));
    if (directory)
        rows_add_whole(reading->rows, directory, line);
    if (named || directory)
        take_cells(reading, cells,
                   rows_add_row(reading->rows, named ? ROW_NAMED : ROW_UNNAMED,
                                named ? path : directory, line));
    else
        rows_fail(reading->rows, line, "%s",
                  *name ? "an earlier row is for the same record"
                        : "this row names no record, and no other shows which list it is for");
}

static void check_header(const CsvReading *reading, guint32 line)
{
    for (guint i = 0; i < reading->header->len; i++) {
        g_autofree char *key = blanks_trim(reading->header->pdata[i]);
        g_autofree char *quoted = quote(key);
        const int first = find_column(reading->header, key);
        if (first != (int)i && (first == reading->record || first == reading->file))
            rows_fail(reading->rows, line, "the column %s is there twice", quoted);
    }
}

static void survey_row(CsvReading *reading, const GPtrArray *cells)
{
    reading->count += !is_blank(reading, cells);
    for (guint i = 0; i < MIN(cells->len, reading->header->len); i++)
        reading->filled[i] |= *(const char *)cells->pdata[i] != '\0';
    if (!reading->list) {
        g_autofree char *name = cell_at(cells, reading->record);
        reading->list = list_of(name);
    }
}

void csv_form_parse(Bytes text, const char *list, Rows *rows)
{
    Dialect dialect = {0};
    guint first = 0;
    g_auto(CsvGrid) grid = {0};
    if (!find_header(text, &dialect, &first)) {
        rows_fail(rows, 1, "expected a header with the column \"" RECORD_COLUMN "\"");
        return;
    }
    if (!grid_read(&grid, text, dialect, G_MAXUINT)) {
        rows_fail(rows, grid.start, "a quote is not closed");
        return;
    }
    const GPtrArray *header = grid.rows->pdata[first];
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree gboolean *filled = g_new0(gboolean, header->len);
    CsvReading reading = {.rows = rows,
                          .header = header,
                          .record = find_column(header, RECORD_COLUMN),
                          .file = find_column(header, FILE_COLUMN),
                          .token = find_column(header, TOKEN_NAME),
                          .list = list ? g_strconcat(list, "/", NULL) : NULL,
                          .named = named,
                          .semicolons = dialect.separator == ';',
                          .filled = filled};
    check_header(&reading, g_array_index(grid.lines, guint32, first));
    if (reading.list)
        rows_add_whole(rows, reading.list, g_array_index(grid.lines, guint32, first));
    for (guint i = first + 1; i < grid.rows->len; i++)
        survey_row(&reading, grid.rows->pdata[i]);
    for (guint i = first + 1; i < grid.rows->len; i++)
        if (!is_blank(&reading, grid.rows->pdata[i]))
            take_row(&reading, grid.rows->pdata[i], g_array_index(grid.lines, guint32, i));
    rows->lost_token = reading.token >= 0 && !rows->token;
    g_free(reading.list);
}
