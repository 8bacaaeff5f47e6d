#include "formats/views/cell.h"

#include <math.h>

#include "formats/model/typing.h"
#include "formats/model/value.h"
#include "formats/views/sheet.h"

gboolean text_passes_for_bytes(const Field *field, const char *text)
{
    return value_is_hex(field, text + strspn(text, "'"));
}

gboolean cell_is_marked(const RowCell *cell, const Field *field)
{
    if (*cell->text != '\'' || cell->style == CELL_TYPED)
        return FALSE;
    return cell->style == CELL_SPREADSHEET || (field && text_passes_for_bytes(field, cell->text));
}

gboolean cell_is_unchanged(const RowCell *cell, const Field *field, const char *old)
{
    if (!field || !old)
        return cell->style == CELL_SPREADSHEET && !*cell->text &&
               (!field ||
                (field->flags & (FIELD_CONDITIONAL | FIELD_OPTIONAL | FIELD_ALTERNATIVE)));
    if (cell->slack > 0)
        return fabs(g_ascii_strtod(cell->text, NULL) - g_ascii_strtod(old, NULL)) <= cell->slack;
    if (cell->style == CELL_TYPED) {
        g_autoptr(GString) text = g_string_new(NULL);
        text_print_value(field, old, text);
        return g_str_equal(text->str, cell->text);
    }
    const char *shown = value_as_text(field, old);
    const gboolean marked = cell_is_marked(cell, field);
    if (cell->style == CELL_SPREADSHEET) {
        /* Outer blanks that belong to a value are printed behind a mark. */
        g_autofree char *text = marked ? g_strdup(cell->text + 1) : blanks_trim(cell->text);
        return g_str_equal(cell->text, shown) || sheet_text_is(text, shown);
    }
    const gboolean bytes = !marked && value_is_hex(field, cell->text);
    return bytes == value_is_hex(field, old) && g_str_equal(cell->text + marked, shown);
}

/* In a record's text, a spreadsheet's #N/A would be a comment, and leave the value empty. */
static gboolean passes_for_comment(const RowCell *cell, const Field *field)
{
    return cell->style != CELL_TYPED && field && !field_is_text(field) &&
           cell->text[strspn(cell->text, "'\"" BLANKS)] == '#';
}

gboolean cell_append(const RowCell *cell, const Field *field, const char *old, GString *text,
                     char **complaint)
{
    if (passes_for_comment(cell, field)) {
        g_autofree char *quoted = quote(cell->text);
        *complaint = g_strdup_printf("expected a value, found %s", quoted);
        return FALSE;
    }
    const gboolean marked = cell_is_marked(cell, field);
    const char *value = cell->text + marked;
    g_autofree char *number = NULL;
    if (cell->style == CELL_SPREADSHEET && field && field->type <= FIELD_DOUBLE) {
        value = number = sheet_number_read(cell, field, old, complaint);
        if (!number)
            return FALSE;
    }
    const gboolean words = field && field_is_text(field);
    const gboolean exact =
        cell->style != CELL_TYPED &&
        (strpbrk(value, "\r\n") || (words && (marked || !value_is_hex(field, value))));
    escape_into(text, field ? field->key : cell->key, "");
    g_string_append(text, exact ? " = \"" : " = ");
    if (exact)
        escape_into(text, value, "\"\\");
    g_string_append(text, exact ? "\"" : value);
    g_string_append_c(text, '\n');
    return TRUE;
}

void cell_scan(const RowCell *cell, const Field *field, AssignmentFunc func, gpointer data)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *complaint = NULL;
    if (cell_append(cell, field, NULL, line, &complaint))
        text_scan(bytes_of_string(line), TEXT_FINISHED, func, data, NULL);
}

typedef struct {
    const Field *field;
    char *value;
} CellValue;

static gboolean take_value(const Assignment *assignment, gpointer data)
{
    CellValue *found = data;
    if (!assignment->typed)
        return TRUE;
    found->value = assignment_loose_value(assignment, found->field);
    if (!found->value)
        found->value = value_normalise(found->field, assignment->typed, VALUE_QUOTED);
    return TRUE;
}

/* The canonical spelling; NULL if the cell has no value. */
static char *cell_value(const RowCell *cell, const Field *field)
{
    CellValue found = {.field = field};
    cell_scan(cell, field, take_value, &found);
    return found.value;
}

gboolean cells_agree(const RowCell *a, const RowCell *b, const Field *field)
{
    if (g_str_equal(a->text, b->text))
        return TRUE;
    g_autofree char *first = cell_value(a, field);
    g_autofree char *second = cell_value(b, field);
    return first && g_strcmp0(first, second) == 0;
}
