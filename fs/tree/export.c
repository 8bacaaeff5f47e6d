#include "fs/tree/export.h"

#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/unpacked.h"

typedef struct {
    const Export *export;
    GArray *outputs;
    gboolean failed;
} Plan;

static void output_clear(Output *output)
{
    g_free(output->path);
    g_clear_pointer(&output->bytes, g_bytes_unref);
}

static void add(Plan *plan, OutputType type, const char *path, Node *node, GBytes *bytes)
{
    const Output output = {type, g_strdup(path), node, bytes ? g_bytes_ref(bytes) : NULL};
    g_array_append_val(plan->outputs, output);
    plan->export->progress(plan->outputs->len, 0, plan->export->data);
}

/* Takes the problem. */
static void remark(Plan *plan, Severity severity, const char *path, Problem *problem)
{
    g_autofree char *shown = path_join(plan->export->shown, path);
    problem_print(problem, severity, shown, plan->export->messages);
    plan->failed |= severity == SEVERITY_ERROR;
    problem_free(problem);
}

static void plan_packed(Plan *plan, Node *folder, const char *path)
{
    g_autofree char *shown = path_join(plan->export->shown, path);
    g_autofree char *name =
        *path ? g_strdup(folder->name) : g_path_get_basename(plan->export->destination);
    g_autoptr(Unpacked) unpacked = unpacked_read(folder, shown, name);
    if (*path)
        unpacked_check_name(unpacked, shown);
    g_string_append(plan->export->messages, unpacked->errors->str);
    plan->failed |= unpacked->errors->len > 0;
    if (unpacked->document)
        add(plan, OUTPUT_GAME_FILE, path, folder, unpacked->document->bytes);
    for (guint i = 0; i < unpacked->others->len; i++) {
        const Node *other = unpacked->others->pdata[i];
        g_autofree char *group =
            path_join(path, other->parent == folder ? "" : other->parent->name);
        g_autofree char *within = path_join(group, other->name);
        if (!g_str_equal(other->name, GIT_NAME))
            remark(plan, SEVERITY_WARNING, within, problem_new(0, "not a record, so left out"));
    }
}

/* A game directory that has lost its `format` is an ordinary one, which its owner may not expect.
 */
static void warn_if_formatless(Plan *plan, const Node *folder, const char *path)
{
    for (const Format *const *format = format_list(); *format; format++) {
        guint found = 0;
        for (guint k = 1; k < (*format)->n_kinds; k++)
            found += node_child(folder, (*format)->kinds[k]->name) != NULL;
        if (found == (*format)->n_kinds - 1)
            remark(plan, SEVERITY_WARNING, path,
                   problem_new(0,
                               "copied, not packed: it has no \"" FORMAT_RECORD_NAME
                               "\" with the line \"kind = %s\"",
                               (*format)->name));
    }
}

static void plan_plain(Plan *plan, Node *node, const char *path)
{
    const mode_t mode = node->backing->status.st_mode;
    const Problem *damage = node->backing->damage;
    const gboolean alone = !*path;
    if (damage)
        remark(
            plan, alone ? SEVERITY_ERROR : SEVERITY_WARNING, path,
            problem_new(damage->line, "%s%s", damage->message, alone ? "" : "; copied as it is"));
    else if (alone)
        remark(plan, SEVERITY_ERROR, path, problem_new(0, "not a game file, nor a directory"));
    if (S_ISREG(mode) && node_access(node, R_OK) != 0)
        remark(plan, SEVERITY_ERROR, path, problem_new(0, "cannot read: %s", g_strerror(EACCES)));
    else if (S_ISREG(mode) || S_ISLNK(mode))
        add(plan, OUTPUT_COPY, path, node, NULL);
    else
        remark(plan, SEVERITY_WARNING, path, problem_new(0, "not a regular file, so left out"));
}

static void plan_node(Plan *plan, Node *node, const char *path);

static void plan_directory(Plan *plan, Node *dir, const char *path)
{
    const int code = dir->type == NODE_FOLDER ? folder_list(dir) : 0;
    if (code != 0)
        remark(plan, SEVERITY_ERROR, path, problem_new(0, "cannot read: %s", g_strerror(code)));
    if (dir->type == NODE_GAME)
        game_load(dir->game);
    if (plan->export->direction == EXPORT_PACK)
        warn_if_formatless(plan, dir, path);
    add(plan, dir->type == NODE_FOLDER ? OUTPUT_DIRECTORY : OUTPUT_GAME_DIRECTORY, path, dir, NULL);
    g_autoptr(GPtrArray) children = node_children(dir);
    for (guint i = 0; i < children->len; i++) {
        Node *child = children->pdata[i];
        g_autofree char *below = path_join(path, child->name);
        if (!g_str_equal(child->name, GIT_NAME))
            plan_node(plan, child, below);
    }
}

static void plan_node(Plan *plan, Node *node, const char *path)
{
    const gboolean packing = plan->export->direction == EXPORT_PACK;
    if (node->type == NODE_TEXT)
        add(plan, OUTPUT_RECORD, path, node, NULL);
    else if (node->type == NODE_PLAIN)
        plan_plain(plan, node, path);
    else if (packing && node->type == NODE_GAME)
        add(plan, OUTPUT_COPY, path, node, NULL);
    else if (packing && folder_is_unpacked(node))
        plan_packed(plan, node, path);
    else
        plan_directory(plan, node, path);
}

gboolean tree_export(Node *node, const Export *export)
{
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(Output));
    g_array_set_clear_func(outputs, (GDestroyNotify)output_clear);
    Plan plan = {export, outputs, FALSE};
    plan_node(&plan, node, "");
    return !plan.failed && outputs_write(outputs, export);
}
