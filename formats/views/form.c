#include "formats/views/form.h"

#include "formats/base/charset.h"
#include "formats/print/stage.h"

const char *const FORM_NAMES[] = {"text", "json", "csv", "tmx", NULL};

static gboolean has_rows(const Member *member)
{
    const GPtrArray *slots = member_is_list(member) ? slot_children(member->address.slot) : NULL;
    for (guint i = 0; slots && i < slots->len; i++)
        if (((const Slot *)slots->pdata[i])->type != SLOT_RAW)
            return TRUE;
    return FALSE;
}

GPtrArray *directory_lists(const Document *document, const char *directory)
{
    GPtrArray *names = g_ptr_array_new();
    const Directory *entries = document_directory(document, directory);
    for (guint32 i = 0; entries && i < entries->count; i++) {
        const Slot *slot = directory_at(entries, i)->address.slot;
        if (slot->name && has_rows(directory_at(entries, i)))
            g_ptr_array_add(names, (char *)slot->name);
    }
    return names;
}

static gboolean suits(Form form, const Member *member)
{
    if (!member || form == FORM_TMX)
        return member && list_is_placed(member->address.slot);
    return member->address.slot->type == SLOT_RECORD || has_rows(member);
}

/* The list to print; NULL with a complaint. */
static const char *choose_list(Form form, const FormPage *pages, guint count, const char *list,
                               char **complaint)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *only = NULL;
    for (guint p = 0; p < count; p++) {
        if (list && suits(form, page_entry(&pages[p], list)))
            return list;
        g_autoptr(GPtrArray) lists = directory_lists(pages[p].document, pages[p].directory);
        for (guint i = 0; i < lists->len; i++)
            if (suits(form, page_entry(&pages[p], lists->pdata[i])) &&
                g_hash_table_add(seen, lists->pdata[i]))
                g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                       only = lists->pdata[i]);
    }
    if (!list && g_hash_table_size(seen) == 1)
        return only;
    *complaint = g_strdup_printf("name a list%s with --list%s%s",
                                 form == FORM_TMX ? " whose records have x and y" : " or a record",
                                 names->len ? "; here there are: " : "", names->str);
    return NULL;
}

gboolean form_print(Form form, const FormPage *pages, guint count, const char *list, GString *out,
                    char **complaint)
{
    if (form == FORM_TMX && count != 1)
        *complaint = g_strdup("a TMX text holds just one game");
    else if (form >= FORM_CSV)
        list = choose_list(form, pages, count, list, complaint);
    if (*complaint)
        return FALSE;
    for (guint i = 0; form == FORM_TEXT && i < count; i++)
        text_form_print(&pages[i], out);
    if (form == FORM_JSON)
        json_form_print(pages, count, out);
    else if (form == FORM_CSV)
        csv_form_print(pages, count, list, out);
    else if (form == FORM_TMX)
        tmx_form_print(pages, list, out);
    return TRUE;
}

/* UTF-8 without its mark. What is neither that nor UTF-16 is Windows-1252 with `lenient`, and is
 * else left as it is. NULL if UTF-16 is damaged. */
static GString *decode(Bytes text, gboolean lenient)
{
    if (bytes_are_utf16(text))
        return encoding_decode_once("UTF-16", text);
    GString *decoded = NULL;
    if (!bytes_skip_mark(&text) && lenient && !utf8_is_valid(text))
        decoded = encoding_decode_once("WINDOWS-1252", text);
    return decoded ? decoded : g_string_new_len(text.data, (gssize)text.length);
}

/* A program that does not know the byte order mark keeps it as part of the first column's name,
 * perhaps read as Windows-1252. */
static void drop_stray_mark(GString *text)
{
    static const char *const MARKS[] = {BYTE_ORDER_MARK, "\u00ef\u00bb\u00bf"};
    for (gsize i = 0; i < G_N_ELEMENTS(MARKS); i++) {
        const char *mark = strstr(text->str, MARKS[i]);
        const char *name = mark ? mark + strlen(MARKS[i]) : "";
        if (g_str_has_prefix(name, RECORD_COLUMN) || g_str_has_prefix(name, FILE_COLUMN))
            g_string_erase(text, mark - text->str, name - mark);
    }
}

/* What follows the blanks, comments and code fences that people put before JSON. */
static const char *skip_comments(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (*text == '#' || g_str_has_prefix(text, "//") || g_str_has_prefix(text, "```"))
            text += strcspn(text, "\r\n");
        else if (g_str_has_prefix(text, "/*") && strstr(text + 2, "*/"))
            text = strstr(text + 2, "*/") + 2;
        else
            return text;
    }
}

Form form_guess(Bytes text)
{
    g_autoptr(GString) decoded = decode((Bytes){text.data, MIN(text.length, SNIFF_SIZE)}, TRUE);
    const char *start = decoded ? decoded->str + strspn(decoded->str, " \t\r\n") : "";
    if (*skip_comments(start) == '{')
        return FORM_JSON;
    if (*start == '[' || *start == '<')
        return *start == '<' && !g_str_has_prefix(start, "<<") ? FORM_TMX : FORM_JSON;
    const GRegexCompileFlags flags =
        G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF;
    const gboolean header =
        g_regex_match_simple("^([^=\\r\\n]*[,;\\t])? *\"?record\"? *([,;\\t]|$)", start, flags, 0);
    const gboolean lines = g_regex_match_simple(
        "^ *[^ ,;\\t][^,;\\t:]*: *([\\w. -]+[=:]|[\"@$].*=|.*\\) *=|removed)", start, flags, 0);
    return header || (!lines && *start != '#' && strpbrk(start, ",;\t")) ? FORM_CSV : FORM_TEXT;
}

static guint32 line_at(const GString *text, const char *at)
{
    guint32 line = 1;
    for (const char *byte = text->str; byte < at; byte++)
        line += *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
    return line;
}

Rows *form_parse(Form form, Bytes text, const char *list)
{
    Rows *rows = rows_new();
    rows->form = form;
    g_autoptr(GString) decoded = decode(text, form == FORM_CSV);
    const char *bad = NULL;
    if (!decoded || !g_utf8_validate_len(decoded->str, decoded->len, &bad)) {
        rows_fail(rows, decoded ? line_at(decoded, bad) : 1, "not text; save it as UTF-8");
        return rows;
    }
    if (form == FORM_CSV)
        drop_stray_mark(decoded);
    text = bytes_of_string(decoded);
    if (!decoded->str[strspn(decoded->str, " \t\r\n")])
        return rows;
    if (form == FORM_TEXT)
        text_form_parse(text, rows);
    else if (form == FORM_JSON)
        json_form_parse(text, rows);
    else if (form == FORM_CSV)
        csv_form_parse(text, list, rows);
    else
        tmx_form_parse(text, rows);
    return rows;
}

char *file_label(const char *path)
{
    GString *label = g_string_new(NULL);
    for (const char *at = path; *at;) {
        const gunichar letter = g_utf8_get_char_validated(at, -1);
        const gboolean plain = g_unichar_validate(letter) && !character_is_hidden(letter) &&
                               !strchr("%:", *at) && (at > path || !strchr(" #{[<", *at));
        const gssize size = plain ? g_utf8_next_char(at) - at : 1;
        if (plain)
            g_string_append_len(label, at, size);
        else
            g_string_append_printf(label, "%%%02X", (guchar)*at);
        at += size;
    }
    return g_string_free(label, FALSE);
}
