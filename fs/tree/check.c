#include "fs/tree/check.h"

#include "formats/settle.h"
#include "formats/validate.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/promote.h"

/* The part of one game that is being reported on. */
typedef struct {
    Report *report;
    const char *shown;
    const char *within;
} Scope;

static void say(const Scope *scope, Severity severity, const char *path, const Problem *problem)
{
    if (*path && !path_below(scope->within, path))
        return;
    g_autofree char *whole = path_join(scope->shown, path);
    problem_print(problem, severity, whole, scope->report->out);
    scope->report->errors += severity == SEVERITY_ERROR;
    scope->report->warnings += severity == SEVERITY_WARNING;
}

/* Takes the problem. */
static void tell(const Scope *scope, Severity severity, const char *path, Problem *problem)
{
    say(scope, severity, path, problem);
    problem_free(problem);
}

static gint compare_keys(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
           (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

static GList *sorted_keys(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), compare_keys);
}

static void check_drafts(const Scope *scope, const Game *game)
{
    g_autoptr(GList) keys = sorted_keys(game->drafts);
    for (const GList *key = keys; key; key = key->next) {
        const Edit *edit = ((const Draft *)g_hash_table_lookup(game->drafts, key->data))->edit;
        g_autofree char *path = record_id_path(edit->id);
        for (guint i = 0; i < edit->problems->len; i++)
            say(scope, SEVERITY_ERROR, path, edit->problems->pdata[i]);
    }
}

static char *why_still_there(const Game *game, RecordId id)
{
    const RecordId anchor = game_missing_anchor(game);
    if (game_absence(game, id) == ABSENCE_ASIDE)
        return g_strdup("it was renamed, or the file changed meanwhile");
    if (anchor.kind && id.kind->shape != SHAPE_SINGLE)
        return g_strdup_printf("removals wait until \"%s\" is back", anchor.kind->name);
    return document_removal_obstacle(game->document, id);
}

static void check_absences(const Scope *scope, const Game *game)
{
    g_autoptr(GList) keys = sorted_keys(game->absences);
    for (const GList *key = keys; key; key = key->next) {
        const RecordId id = record_id_of_key(game->format, key->data);
        if (!document_find(game->document, id) || game_draft(game, id))
            continue;
        g_autofree char *path = record_id_path(id);
        g_autofree char *why = why_still_there(game, id);
        tell(scope, SEVERITY_ERROR, path,
             problem_new(1,
                         "missing, and the game file keeps it: %s; \"savefs revert\" puts it back",
                         why));
    }
}

static gboolean draft_says(const Draft *draft, const Problem *note)
{
    for (guint i = 0; draft && i < draft->edit->problems->len; i++)
        if (g_str_equal(((const Problem *)draft->edit->problems->pdata[i])->message, note->message))
            return TRUE;
    return FALSE;
}

static void check_notes(const Scope *scope, const Game *game)
{
    g_autoptr(GList) keys = sorted_keys(game->notes);
    for (const GList *key = keys; key; key = key->next) {
        const RecordId id = record_id_of_key(game->format, key->data);
        const GPtrArray *notes = g_hash_table_lookup(game->notes, key->data);
        g_autofree char *path = record_id_path(id);
        for (guint i = 0; i < notes->len; i++) {
            const Problem *note = notes->pdata[i];
            if (!draft_says(game_draft(game, id), note))
                tell(scope, SEVERITY_NOTE, path,
                     problem_new(note->line, "%s (this edit was refused)", note->message));
        }
    }
}

/* `items/18` is a scratch file, which its maker may not have meant. */
static void check_name(const Scope *scope, const Format *format, const Node *node)
{
    const Kind *group = format_kind(format, node->parent->name);
    guint64 number = 0;
    if (!group || group->shape == SHAPE_SINGLE ||
        !g_ascii_string_to_unsigned(node->name, 10, 0, G_MAXUINT64, &number, NULL))
        return;
    g_autofree char *path = path_join(group->name, node->name);
    g_autofree char *first = record_id_name((RecordId){group, 1});
    g_autofree char *meant = record_id_name((RecordId){group, (guint32)MIN(number, group->limit)});
    if (number >= 1 && number <= group->limit)
        tell(scope, SEVERITY_WARNING, path,
             problem_new(1, "not a record, so not in the game file; did you mean \"%s\"?", meant));
    else
        tell(scope, SEVERITY_WARNING, path,
             problem_new(1, "not a record, so not in the game file; the limit is %s to %u", first,
                         group->limit));
}

/* `texts` has, by record_id_key, the GBytes of those records that are not in the standard form. */
static void check_values(const Scope *scope, const Document *document, GHashTable *texts,
                         const Surroundings *around)
{
    g_autoptr(GArray) faults = faults_new();
    document_warn(document, around, faults);
    for (guint i = 0; i < faults->len; i++) {
        const Fault *fault = &g_array_index(faults, Fault, i);
        GBytes *text = g_hash_table_lookup(texts, record_id_key(fault->id));
        const guint32 line = text_line_of(text ? text_of_bytes(text) : (Text){"", 0},
                                          document_find(document, fault->id), fault->field);
        g_autofree char *path = record_id_path(fault->id);
        tell(scope, SEVERITY_WARNING, path,
             problem_new(line, "%s: %s", fault->id.kind->fields[fault->field].key, fault->message));
    }
}

static GHashTable *texts_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
}

static void check_game(const Scope *scope, Game *game, const Surroundings *around)
{
    if (scope->report->unsaved_only && !game->document)
        return;
    game_load(game);
    if (game->broken)
        tell(scope, SEVERITY_ERROR, "",
             problem_new(game->broken->line,
                         "%s; until the file loads again, its last good records "
                         "are shown and edits are refused",
                         game->broken->message));
    if (game->view_trouble)
        tell(scope, SEVERITY_WARNING, "", problem_new(0, "%s", game->view_trouble));
    check_drafts(scope, game);
    check_absences(scope, game);
    check_notes(scope, game);
    if (scope->report->unsaved_only)
        return;
    g_autoptr(GHashTable) texts = texts_new();
    g_autoptr(GPtrArray) nodes = game_texts(game);
    for (guint i = 0; i < nodes->len; i++) {
        const Node *node = nodes->pdata[i];
        if (!node->key && node->parent->type == NODE_GROUP)
            check_name(scope, game->format, node);
        else if (node->key && node->text)
            g_hash_table_insert(texts, GUINT_TO_POINTER(node->key), text_content(node));
    }
    check_values(scope, game->document, texts, around);
}

static void check_promotion(const Scope *scope, const Unpacked *unpacked)
{
    const Node *obstacle = promotion_obstacle(unpacked);
    if (obstacle)
        tell(scope, SEVERITY_ERROR, "",
             problem_new(0,
                         "not yet a game file: a game directory holds only records and small "
                         "files, and \"%s\" is neither",
                         obstacle->name));
    else
        tell(scope, SEVERITY_ERROR, "",
             problem_new(0, "not yet a game file; save any of its records again to make it one"));
}

static void check_unpacked(const Scope *scope, Node *folder, const Surroundings *around)
{
    g_autoptr(Unpacked) unpacked = unpacked_read(folder, scope->shown, folder->name);
    /* Outside a mount it may be the one directory that `pack` is given, and called anything. */
    const gboolean waiting = folder->tree->options.watched && folder_is_made_here(folder);
    if (waiting)
        unpacked_check_name(unpacked, scope->shown);
    g_string_append(scope->report->out, unpacked->errors->str);
    scope->report->errors += unpacked->errors->len > 0;
    if (waiting && unpacked->errors->len == 0)
        check_promotion(scope, unpacked);
    if (!unpacked->document || scope->report->unsaved_only)
        return;
    g_autoptr(GHashTable) texts = texts_new();
    for (guint i = 0; i < unpacked->edits->len; i++) {
        const Edit *edit = unpacked->edits->pdata[i];
        g_hash_table_insert(texts, record_id_key(edit->id), g_bytes_ref(edit->text));
    }
    for (guint i = 0; i < unpacked->others->len; i++)
        check_name(scope, unpacked->format, unpacked->others->pdata[i]);
    check_values(scope, unpacked->document, texts, around);
}

static GHashTable *pictures_in(const Node *folder)
{
    GHashTable *pictures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(Fd) dir = folder ? folder_open(folder) : -1;
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    for (guint i = 0; names && i < names->len; i++)
        if (file_name_is_picture(names->pdata[i]))
            g_hash_table_add(pictures, g_strdup(names->pdata[i]));
    return pictures;
}

static void check_any(const Scope *scope, Node *node, const Surroundings *around);

static void check_folder(const Scope *scope, Node *folder)
{
    const gboolean thorough = !scope->report->unsaved_only;
    const int code = thorough ? folder_list(folder) : 0;
    if (code != 0)
        tell(scope, SEVERITY_WARNING, "", problem_new(0, "cannot read: %s", g_strerror(code)));
    g_autoptr(GHashTable) pictures = thorough ? pictures_in(folder) : NULL;
    const Surroundings around = {pictures, folder->tree->options.guesses};
    g_autoptr(GPtrArray) children = node_children(folder);
    for (guint i = 0; i < children->len; i++) {
        Node *child = children->pdata[i];
        g_autofree char *shown = path_join(scope->shown, child->name);
        if (child->parent && !g_str_equal(child->name, GIT_NAME))
            check_any(&(Scope){scope->report, shown, ""}, child, &around);
    }
}

static void check_any(const Scope *scope, Node *node, const Surroundings *around)
{
    const gboolean thorough = !scope->report->unsaved_only;
    if (node->type == NODE_GAME)
        check_game(scope, node->game, around);
    else if (node->type == NODE_PLAIN && node->backing->damage && thorough)
        say(scope, SEVERITY_ERROR, "", node->backing->damage);
    else if (node->type == NODE_FOLDER && (thorough || node->backing->born_here) &&
             folder_is_unpacked(node))
        check_unpacked(scope, node, around);
    else if (node->type == NODE_FOLDER)
        check_folder(scope, node);
}

void check_node(Node *node, const char *shown, const char *within, Report *report)
{
    const Tree *tree = node->tree;
    const Scope scope = {report, shown, within};
    if (tree_source_is_gone(tree)) {
        tell(&scope, SEVERITY_ERROR, "", problem_new(0, SOURCE_GONE));
        return;
    }
    if (tree->state_trouble)
        tell(&scope, SEVERITY_WARNING, "", problem_new(0, "%s", tree->state_trouble));
    g_autoptr(GHashTable) pictures = pictures_in(node->parent);
    check_any(&scope, node, &(Surroundings){pictures, tree->options.guesses});
}
