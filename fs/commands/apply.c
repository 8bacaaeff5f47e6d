/* `savefs apply`: a text in any form, for one game or for those of a folder. */

#include "formats/base/armour.h"
#include "formats/print/difference.h"
#include "formats/views/form.h"
#include "formats/views/rebase.h"
#include "fs/commands/unpacked_edit.h"
#include "fs/commands/verbs.h"
#include "fs/commands/warnings.h"
#include "fs/game/finder_codes.h"

/* What the input has for one game. */
typedef struct {
    guint64 id; /* of its node */
    char *name; /* of its file */
    char *shown;
    char *label; /* with its slash, or "" */
    char *part;  /* of the game that the command was given, with a slash; or NULL for all */
    Rows *rows;
    Unpacked *unpacked;  /* if it is a tree, and no file */
    GPtrArray *warnings; /* about the input's changes */

    gboolean removes;
    Document *first;   /* the game as it was when the command began */
    guint generation;  /* of that */
    Document *now;     /* that the result was made from */
    Document *granted; /* the first, with the input's changes */
    Document *result;
    Game *game; /* for the turn at hand */
    guint kept; /* records that the input leaves out, and that stay */
} ApplyGame;

typedef struct {
    const VerbTarget *target; /* only while the input is sorted */
    const Format *format;     /* likewise: the target's, if that is one game */
    const MessageRequest *request;
    const char *input_name;
    Rows *rows;
    GPtrArray *games;
    GHashTable *by_node;
    GHashTable *by_label; /* to an ApplyGame, or to NULL for a folder */
    gboolean sound;       /* all games were found to take their part */
    guint kept;
} ApplyRun;

static void apply_game_forget(ApplyGame *one)
{
    Document **const documents[] = {&one->now, &one->granted, &one->result};
    for (gsize i = 0; i < G_N_ELEMENTS(documents); i++)
        g_clear_pointer(documents[i], document_unref);
}

static void apply_game_free(ApplyGame *one)
{
    apply_game_forget(one);
    document_unref(one->first);
    rows_free(one->rows);
    g_clear_pointer(&one->unpacked, unpacked_free);
    g_ptr_array_unref(one->warnings);
    g_free(one->label);
    g_free(one->part);
    g_free(one->name);
    g_free(one->shown);
    g_free(one);
}

static gboolean has_letter(const ApplyRun *run, const char *letter)
{
    const char *argument = run->request->argument;
    return memchr(argument, *letter, strcspn(argument, ARGUMENT_SEPARATOR)) != NULL;
}

static gboolean is_game(Node *node)
{
    return node_game(node) || (node_type(node) == NODE_FOLDER && folder_is_unpacked(node));
}

static ApplyGame *game_for(const ApplyRun *run, Node *node, const char *label)
{
    ApplyGame *one = g_hash_table_lookup(run->by_node, node);
    if (one)
        return one;
    g_autofree char *top = node_path(run->target->node);
    g_autofree char *path = node_path(node);
    one = g_new(ApplyGame, 1);
    *one =
        (ApplyGame){.id = node_id(node),
                    .name = g_strdup(node_name(node)),
                    .shown = path_join(run->target->shown, path_below(top, path)),
                    .label = g_strconcat(label, *label ? "/" : "", NULL),
                    .part = *run->target->below ? g_strconcat(run->target->below, "/", NULL) : NULL,
                    .rows = rows_new(),
                    .warnings = problems_new(),
                    .removes = has_letter(run, APPLY_DELETE)};
    if (node_game(node)) {
        one->first = document_ref(game_document(node_game(node)));
        one->generation = game_generation(node_game(node));
    } else {
        one->unpacked = folder_read_unpacked(node, one->shown, one->name);
        if (one->unpacked->document)
            one->first = document_ref(one->unpacked->document);
    }
    g_ptr_array_add(run->games, one);
    g_hash_table_insert(run->by_node, node, one);
    return one;
}

/* The node that the input calls so: from the folder, or from where the folder was named. */
static Node *find_node(const ApplyRun *run, const char *label)
{
    g_autoptr(GString) decoded = percent_decode(label);
    const char *name = decoded ? decoded->str : label;
    Node *top = run->target->node;
    g_autofree char *own = node_path(top);
    const char *const ways[] = {run->format ? NULL : name, path_below(run->target->shown, name),
                                run->format && g_str_equal(name, node_name(top)) ? "" : NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_auto(GStrv) names = ways[i] ? g_strsplit(ways[i], "/", -1) : NULL;
        if (!names || g_strv_contains((const char *const *)names, "..") ||
            g_strv_contains((const char *const *)names, "."))
            continue;
        g_autofree char *path = path_join(own, ways[i]);
        const char *rest = NULL;
        Node *node = tree_resolve(node_tree(top), path, &rest);
        if (!*rest && is_game(node))
            return node;
    }
    return NULL;
}

static ApplyGame *game_labelled(const ApplyRun *run, const char *label)
{
    gpointer one = NULL;
    if (g_hash_table_lookup_extended(run->by_label, label, NULL, &one))
        return one;
    Node *node = find_node(run, label);
    one = node ? game_for(run, node, label) : NULL;
    g_hash_table_insert(run->by_label, g_strdup(label), one);
    return one;
}

static gboolean starts_in_game(const Format *format, const char *path)
{
    g_autofree char *first = g_strndup(path, strcspn(path, "/"));
    const Slot *root = format->root;
    /* Any name may be a child there, so the names of games are tried first. */
    if (format->any_directory)
        return g_str_equal(first, FIELDS_NAME) || g_str_equal(first, FORMAT_RECORD_NAME);
    return address_in(root, first, FALSE).slot || address_in(root, first, TRUE).slot;
}

static Rows *sort_path(const char *path, guint32 line, const char **rest, gpointer data)
{
    const ApplyRun *run = data;
    for (const char *end = path; *end && !(run->format && starts_in_game(run->format, path));) {
        end += 1 + strcspn(end + 1, "/");
        g_autofree char *label = g_strndup(path, (gsize)(end - path));
        const ApplyGame *one = game_labelled(run, label);
        *rest = end + (*end == '/');
        if (one)
            return one->rows;
    }
    *rest = path;
    if (run->format)
        return game_for(run, run->target->node, "")->rows;
    g_autofree char *quoted = quote(path);
    if (!path_is_directory(path) || !*path || run->rows->problems->len == 0)
        rows_fail(run->rows, line, "%s does not start with the name of a game file in the folder",
                  quoted);
    return NULL;
}

static Document *plan(const Document *now, gpointer data)
{
    ApplyGame *one = data;
    if (one->now == now)
        return one->result ? document_ref(one->result) : NULL;
    apply_game_forget(one);
    one->now = document_ref(now);
    if (now->format != one->first->format) {
        rows_fail(one->rows, 1, "its description has changed meanwhile; try again");
        return NULL;
    }

    g_auto(RowsEdit) edit = rows_edit_read(
        one->rows, one->first,
        &(RowsEditOptions){"", one->name, one->removes, TEXT_FINISHED, .part = one->part});
    one->kept = one->removes ? 0 : edit.left_out->len;
    one->granted =
        edit.document ? rows_edit_rebase(&edit, one->first, one->first, FALSE, one->rows) : NULL;
    if (!one->granted)
        return NULL;
    g_ptr_array_set_size(one->warnings, 0);
    if (one->granted != one->first)
        warnings_of_edit(&edit, one->first, one->granted, one->warnings);
    /* What others have changed since the command began stays. */
    const gboolean renumbered = one->game && one->generation != game_generation(one->game);
    if (one->granted == one->first)
        one->result = document_ref(now);
    else if (now != one->first)
        one->result = rows_edit_rebase(&edit, one->first, now, renumbered, one->rows);
    else
        one->result = document_ref(one->granted);
    return one->result ? document_ref(one->result) : NULL;
}

static void report_problems(const ApplyRun *run, const GPtrArray *problems,
                            ProblemSeverity severity, const char *label, MessageReply *reply)
{
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        g_autoptr(Problem) whole =
            problem_new(problem->line, "%.*s%s%s", (int)strlen(label) - (*label != 0), label,
                        *label ? ": " : "", problem->message);
        problem_print(whole, severity, run->input_name, reply->err);
        reply->failed |= severity == SEVERITY_ERROR;
    }
}

static void report_game(const ApplyRun *run, const ApplyGame *one, const GError *error,
                        MessageReply *reply)
{
    if (error)
        reply_fail(reply, &(MessageRequest){.shown = one->shown}, "%s", error->message);
    report_problems(run, one->rows->problems, SEVERITY_ERROR, one->label, reply);
}

/* A column that is ignored in 300 games is named once. */
static void gather_warnings(const ApplyRun *run, const ApplyGame *one)
{
    for (guint i = 0; i < one->rows->warnings->len; i++) {
        const Problem *warning = one->rows->warnings->pdata[i];
        rows_warn(run->rows, warning->line, "%s", warning->message);
    }
}

/* Another file may have its path by now. */
static Node *find_game(const CommandJob *job, ApplyGame *one, GError **error)
{
    Node *node = tree_node(job->tree, one->id);
    const NodeType type = one->unpacked ? NODE_FOLDER : NODE_GAME;
    if (!node || !node_has_name(node) || node_type(node) != type) {
        fail(error, ESTALE, "the game file is gone");
        return NULL;
    }
    one->game = node_game(node);
    return node;
}

/* The write is a step of its own, even if others edit the game between two turns. */
static gboolean write_game(const CommandJob *job, ApplyGame *one, GError **error)
{
    Node *node = find_game(job, one, error);
    if (!node)
        return FALSE;
    if (one->unpacked)
        return unpacked_write(node, one->unpacked, one->result, error);
    game_put_away(one->game);
    const int code = game_revise(one->game, plan, one, error);
    game_put_away(one->game);
    return code == 0;
}

static void check_one(CommandJob *job, guint index, gpointer data)
{
    ApplyRun *run = data;
    ApplyGame *one = run->games->pdata[index];
    g_autoptr(GError) error = NULL;
    if (request_is_stopped(&job->request))
        return;
    if (!one->first) {
        g_string_append(job->reply.err, one->unpacked->errors->str);
        job->reply.failed = TRUE;
        run->sound = FALSE;
        return;
    }
    const Node *node = find_game(job, one, &error);
    int code = ESTALE;
    if (node && one->unpacked)
        code = unpacked_require_changeable(node, &error);
    else if (node)
        code = game_require_changeable(one->game, &error);
    const gboolean only_locked = code == EROFS || code == EACCES || code == EBUSY;
    if (code == 0 || only_locked)
        document_unref(plan(one->game ? game_document(one->game) : one->first, one));
    if (only_locked && (has_letter(run, APPLY_DRY) || one->result == one->now))
        g_clear_error(&error);
    report_game(run, one, error, &job->reply);
    gather_warnings(run, one);
    run->sound = !job->reply.failed;
}

static gboolean set_finder_codes(CommandJob *job, const ApplyRun *run, ApplyGame *one,
                                 GError **error)
{
    if (one->unpacked)
        return TRUE;
    const gboolean set =
        find_game(job, one, error) &&
        game_set_finder_codes_of_rows(one->game, one->first, one->rows, job->reply.out, error);
    gather_warnings(run, one);
    return set;
}

static void write_one(CommandJob *job, guint index, gpointer data)
{
    ApplyRun *run = data;
    ApplyGame *one = run->games->pdata[index];
    MessageReply *reply = &job->reply;
    g_autoptr(GError) error = NULL;
    if (reply->failed)
        return;
    if (request_is_stopped(&job->request)) {
        const gboolean begun = reply->out->len > 0 && !has_letter(run, APPLY_DRY);
        g_string_append_printf(reply->err, "savefs: interrupted; %s\n",
                               begun ? "only the changes that are listed were made"
                                     : "no file was changed");
        reply->failed = TRUE;
        return;
    }
    if (has_letter(run, APPLY_DRY) || one->result == one->now || write_game(job, one, &error)) {
        difference_describe(one->first, one->granted, MATCH_NUMBER, one->label, reply->out);
        report_problems(run, one->warnings, SEVERITY_WARNING, one->label, reply);
        run->kept += one->kept;
        if (has_letter(run, APPLY_DRY) || set_finder_codes(job, run, one, &error))
            return;
    }
    report_game(run, one, error, reply);
    if (reply->out->len > 0)
        g_string_append(reply->err, "savefs: only the changes that are listed were made\n");
}

static void conclude(CommandJob *job, guint index, gpointer data)
{
    const ApplyRun *run = data;
    const gboolean single = run->kept == 1;
    for (guint i = 0; i < run->rows->warnings->len; i++)
        problem_print(run->rows->warnings->pdata[i], SEVERITY_WARNING, run->input_name,
                      job->reply.err);
    if (!run->sound)
        g_string_append(job->reply.err, "savefs: no file was changed\n");
    if (run->kept > 0)
        g_string_append_printf(
            job->reply.err,
            "savefs: the input leaves out %u record%s, which stay%s; --delete would remove %s\n",
            run->kept, single ? "" : "s", single ? "s" : "", single ? "it" : "them");
}

static void run_free(gpointer data)
{
    ApplyRun *run = data;
    rows_free(run->rows);
    g_ptr_array_unref(run->games);
    g_hash_table_unref(run->by_node);
    g_hash_table_unref(run->by_label);
    g_free(run);
}

static gboolean takes_input(const VerbTarget *target, const MessageRequest *request,
                            MessageReply *reply)
{
    Node *node = target->node;
    if (node_type(node) != NODE_PLAIN)
        return TRUE;
    g_autoptr(Document) backup = document_at(target, request, reply);
    if (backup)
        reply_fail(reply, request, "this is named as a backup is; to change it, copy it to %s",
                   backup->format->name_rule ? backup->format->name_rule : "another name");
    return FALSE;
}

/* The format of the target, if that is one game. */
static const Format *find_format(const ApplyRun *run)
{
    Node *node = run->target->node;
    if (node_game(node))
        return game_format(node_game(node));
    if (!is_game(node))
        return NULL;
    return game_for(run, node, "")->unpacked->format;
}

void command_apply(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    if (!takes_input(target, request, reply))
        return;
    const char *name = strstr(request->argument, ARGUMENT_SEPARATOR);
    ApplyRun *run = g_new(ApplyRun, 1);
    *run = (ApplyRun){.target = target,
                      .request = request,
                      .input_name = name ? name + 1 : "-",
                      .rows = form_parse(form_guess(request->input), request->input, NULL),
                      .games = g_ptr_array_new_with_free_func((GDestroyNotify)apply_game_free),
                      .by_node = g_hash_table_new(NULL, NULL),
                      .by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    run->format = find_format(run);
    if (run->rows->problems->len == 0)
        rows_split(run->rows, sort_path, run);
    report_problems(run, run->rows->problems, SEVERITY_ERROR, "", reply);
    run->target = NULL;
    run->sound = !reply->failed;
    job_add(target->job, run->games->len, check_one, run, NULL);
    job_add(target->job, run->games->len, write_one, run, NULL);
    job_add(target->job, 1, conclude, run, run_free);
}
