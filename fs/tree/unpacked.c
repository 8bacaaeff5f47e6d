#include "fs/tree/unpacked.h"

#include "formats/build.h"
#include "formats/registry.h"
#include "fs/tree/folder.h"
#include "fs/tree/plain.h"

enum {
    MOST_LACKING_SHOWN = 5
};

static gboolean is_regular(const Node *node)
{
    return node && node->type == NODE_PLAIN && S_ISREG(node->backing->status.st_mode);
}

static const Format *format_of_folder(Node *folder)
{
    const Node *node = folder_lookup(folder, FORMAT_RECORD_NAME);
    g_autoptr(GBytes) text = is_regular(node) ? plain_content(node, RECORD_SIZE_LIMIT) : NULL;
    return text ? format_of_text(text_of_bytes(text)) : NULL;
}

static gboolean has_every_single(Node *folder, const Format *format)
{
    for (guint k = 0; k < format->n_kinds; k++)
        if (format->kinds[k]->shape == SHAPE_SINGLE &&
            !is_regular(folder_lookup(folder, format->kinds[k]->name)))
            return FALSE;
    return TRUE;
}

gboolean folder_is_unpacked(Node *folder)
{
    if (node_is_in_git(folder) || !is_regular(folder_lookup(folder, FORMAT_RECORD_NAME)))
        return FALSE;
    for (const Format *const *format = format_list(); *format; format++)
        if (has_every_single(folder, *format))
            return TRUE;
    return format_of_folder(folder) != NULL;
}

static gboolean is_full(Node *folder, const Kind *kind)
{
    Node *group = folder_lookup(folder, kind->name);
    if (!group || group->type != NODE_FOLDER ||
        (!group->backing->listed && folder_list(group) != 0))
        return FALSE;
    return group->children && group->children->in_order->len >= kind->limit;
}

gboolean folder_may_be_complete(Node *folder)
{
    for (const Format *const *format = format_list(); *format; format++) {
        gboolean complete =
            format_suits_name(*format, folder->name) && has_every_single(folder, *format);
        for (guint k = 0; complete && k < (*format)->n_kinds; k++)
            complete =
                (*format)->kinds[k]->shape != SHAPE_FIXED || is_full(folder, (*format)->kinds[k]);
        if (complete)
            return TRUE;
    }
    return FALSE;
}

static void add_error(Unpacked *unpacked, const char *shown, const char *within, Problem *problem)
{
    g_autofree char *path = path_join(shown, within);
    problem_print(problem, SEVERITY_ERROR, path, unpacked->errors);
    problem_free(problem);
}

static void gather_record(Unpacked *unpacked, const char *shown, Node *node, RecordId id)
{
    g_autoptr(GBytes) text = is_regular(node) ? plain_content(node, RECORD_SIZE_LIMIT + 1) : NULL;
    if (text) {
        g_ptr_array_add(unpacked->edits, edit_new(id, text, NULL));
        g_ptr_array_add(unpacked->records, node);
        return;
    }
    const char *why = is_regular(node) ? g_strerror(errno) : "not a regular file";
    g_autofree char *path = record_id_path(id);
    add_error(unpacked, shown, path, problem_new(0, "cannot read: %s", why));
}

static void gather(Unpacked *unpacked, const char *shown, Node *dir, const Kind *group)
{
    const int code = folder_list(dir);
    if (code != 0)
        add_error(unpacked, shown, group ? group->name : "",
                  problem_new(0, "cannot read: %s", g_strerror(code)));
    g_autoptr(GPtrArray) children = node_children(dir);
    for (guint i = 0; i < children->len; i++) {
        Node *node = children->pdata[i];
        const RecordId id = record_id_of_name(unpacked->format, group, node->name);
        const Kind *kind = group ? NULL : format_kind(unpacked->format, node->name);
        if (id.kind)
            gather_record(unpacked, shown, node, id);
        else if (kind && node->type == NODE_FOLDER)
            gather(unpacked, shown, node, kind);
        else if (kind)
            add_error(unpacked, shown, node->name, problem_new(0, "expected a directory"));
        else
            g_ptr_array_add(unpacked->others, node);
    }
}

static void report_lacking(Unpacked *unpacked, const char *shown)
{
    g_autoptr(GArray) lacking = build_lacking(unpacked->format, unpacked->edits);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(lacking->len, MOST_LACKING_SHOWN); i++) {
        g_autofree char *path = record_id_path(g_array_index(lacking, RecordId, i));
        g_string_append_printf(list, "%s%s", i ? ", " : "", path);
    }
    if (lacking->len > MOST_LACKING_SHOWN)
        g_string_append_printf(list, " and %u more", lacking->len - MOST_LACKING_SHOWN);
    if (lacking->len > 0)
        add_error(unpacked, shown, "",
                  problem_new(0, "not yet %s: it lacks %s", unpacked->format->title, list->str));
}

static void report_edits(Unpacked *unpacked, const char *shown)
{
    for (guint i = 0; i < unpacked->edits->len; i++) {
        const Edit *edit = unpacked->edits->pdata[i];
        g_autofree char *within = edit->problems->len ? record_id_path(edit->id) : NULL;
        g_autofree char *path = within ? path_join(shown, within) : NULL;
        for (guint p = 0; p < edit->problems->len; p++)
            problem_print(edit->problems->pdata[p], SEVERITY_ERROR, path, unpacked->errors);
    }
}

static Problem *unknown_kind(void)
{
    g_autoptr(GString) kinds = g_string_new(NULL);
    for (const Format *const *format = format_list(); *format; format++)
        g_string_append_printf(kinds, "%s\"kind = %s\"", kinds->len ? " or " : "", (*format)->name);
    return problem_new(1, "expected a line %s", kinds->str);
}

Unpacked *unpacked_read(Node *folder, const char *shown, const char *file_name)
{
    Unpacked *unpacked = g_new(Unpacked, 1);
    *unpacked = (Unpacked){.folder = folder,
                           .format = format_of_folder(folder),
                           .edits = g_ptr_array_new_with_free_func((GDestroyNotify)edit_free),
                           .records = g_ptr_array_new(),
                           .others = g_ptr_array_new(),
                           .errors = g_string_new(NULL)};
    if (!unpacked->format) {
        add_error(unpacked, shown, FORMAT_RECORD_NAME, unknown_kind());
        return unpacked;
    }
    gather(unpacked, shown, folder, NULL);
    g_autoptr(Document) document =
        document_build(unpacked->format, unpacked->edits, file_name, folder->tree->options.guesses);
    report_lacking(unpacked, shown);
    report_edits(unpacked, shown);
    if (unpacked->errors->len == 0)
        unpacked->document = g_steal_pointer(&document);
    return unpacked;
}

void unpacked_free(Unpacked *unpacked)
{
    document_unref(unpacked->document);
    g_ptr_array_unref(unpacked->edits);
    g_ptr_array_unref(unpacked->records);
    g_ptr_array_unref(unpacked->others);
    g_string_free(unpacked->errors, TRUE);
    g_free(unpacked);
}

gboolean unpacked_check_name(Unpacked *unpacked, const char *shown)
{
    const Format *format = unpacked->format;
    if (!format || format_suits_name(format, unpacked->folder->name))
        return TRUE;
    add_error(unpacked, shown, "",
              problem_new(0, "not yet %s: its name must end in %s", format->title, format->suffix));
    return FALSE;
}
