/* The form with a line for each field: `items/001: x = 120`. */
#include "formats/model/key.h"
#include "formats/views/form.h"

#define TOKEN_COMMENT "# " TOKEN_NAME ":"

typedef struct {
    const FormPage *page;
    GString *out;
} Printing;

static void print_record(const Printing *printing, const char *path, const Record *record)
{
    const char *label = printing->page->label;
    g_autofree char *prefix = g_strconcat(label ? label : "", label ? "/" : "", path, ": ", NULL);
    text_print_lines(prefix, record, printing->out);
}

static gboolean print_member(const char *path, const Member *member, gpointer data)
{
    const Printing *printing = data;
    if (!member_is_directory(member) &&
        (*printing->page->directory || !g_str_equal(path, FORMAT_RECORD_NAME)))
        print_record(printing, path, member->record);
    return TRUE;
}

void text_form_print(const FormPage *page, GString *out)
{
    Printing printing = {page, out};
    if (page->token)
        g_string_append_printf(out, TOKEN_COMMENT " %s\n", page->token);
    member_walk(document_member(page->document, page->directory), "", print_member, &printing);
    if (!*page->directory)
        print_record(&printing, FORMAT_RECORD_NAME, document_format(page->document));
}

/* `by_path` has the row of each record that earlier lines have named. */
static void parse_line(char *line, guint32 number, GHashTable *by_path, Rows *rows)
{
    if (g_str_has_prefix(line, TOKEN_COMMENT))
        rows_set_token(rows, line + strlen(TOKEN_COMMENT), number);
    if (!*line || *line == '#')
        return;
    g_autofree char *quoted = quote(line);
    char *colon = strchr(line, ':');
    char *rest = colon ? g_strchug(colon + 1) : NULL;
    char *sign = rest && *key_scan(rest, "=:") ? (char *)key_scan(rest, "=:") : NULL;
    const gboolean removed = rest && g_ascii_strcasecmp(rest, "removed") == 0;
    if (colon)
        *colon = '\0';
    /* `cat` gives a raw file's size and digest, which cannot be edited. */
    if (rest && !sign && strstr(rest, " bytes, SHA-256 "))
        return;
    if (removed) {
        rows_add_row(rows, ROW_REMOVED, g_strchomp(line), number);
    } else if (!sign || sign == rest) {
        rows_fail(rows, number, "expected \"record: key = value\" or \"record: removed\", found %s",
                  quoted);
    } else {
        Row *row = g_hash_table_lookup(by_path, g_strchomp(line));
        if (!row) {
            row = rows_add_row(rows, ROW_NAMED, line, number);
            g_hash_table_insert(by_path, row->path, row);
        }
        *sign = '\0';
        row_add(row, rest, g_strchug(sign + 1), CELL_TYPED, number);
    }
}

void text_form_parse(Bytes text, Rows *rows)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    guint32 number = 1;
    for (TextLine line; line_take(&text, &line); number++) {
        g_autofree char *copy = g_strstrip(g_strndup(line.content.data, line.content.length));
        parse_line(copy, number, by_path, rows);
    }
}
