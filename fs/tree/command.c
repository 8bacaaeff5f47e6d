#include "fs/tree/command.h"

#include "formats/describe.h"
#include "fs/tree/check.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/unpacked.h"

static void say_not_a_game(const Request *request, GString *out)
{
    g_autofree char *formats = describe_formats();
    g_autoptr(Problem) problem = problem_new(0, "not a game file; expected %s", formats);
    problem_print(problem, SEVERITY_ERROR, request->shown, out);
}

/* Whether the path names something, if only a record that is missing or was refused. */
static gboolean require_existing(const Target *target, const Request *request, Reply *reply)
{
    Node *node = target->node;
    if (!*target->rest)
        return TRUE;
    if (node->type == NODE_GAME) {
        game_load(node->game);
        const char *name = NULL;
        g_autofree char *above = path_split(target->rest, &name);
        const Node *dir = *above ? node_child(node, above) : node;
        if (record_id_of_path(node->game->format, target->rest).kind ||
            format_kind(node->game->format, target->rest) || (dir && node_child(dir, name)))
            return TRUE;
    }
    reply_fail(reply, request, "%s", g_strerror(ENOENT));
    return FALSE;
}

static void command_check(const Target *target, const Request *request, Reply *reply)
{
    Node *node = target->node;
    Report report = {.out = reply->out};
    if (node->type == NODE_PLAIN && !node->backing->damage) {
        say_not_a_game(request, reply->out);
        report.errors++;
    }
    check_node(node, target->shown, target->rest, &report);
    reply->failed |= report.errors > 0 || (*request->argument && report.warnings > 0);
}

static void revert_below(Node *node, const char *within, const Request *request, Reply *reply)
{
    if (node->type == NODE_GAME) {
        const int code = game_revert(node->game, within);
        if (code != 0)
            reply_fail(reply, request, "%s", g_strerror(code));
    } else if (node->type == NODE_FOLDER && !node_is_in_git(node)) {
        folder_list(node);
        g_autoptr(GPtrArray) children = node_children(node);
        for (guint i = 0; i < children->len; i++)
            revert_below(children->pdata[i], "", request, reply);
    }
}

static void command_revert(const Target *target, const Request *request, Reply *reply)
{
    revert_below(target->node, target->rest, request, reply);
}

/* The document of a game file or an unpacked game; else NULL, with the reason in the reply. */
static Document *document_at(const Target *target, const Request *request, Reply *reply)
{
    Node *node = target->node;
    if (node->type == NODE_GAME) {
        game_load(node->game);
        return document_ref(node->game->document);
    }
    reply->failed = TRUE;
    if (node->type == NODE_FOLDER && folder_is_unpacked(node)) {
        g_autoptr(Unpacked) unpacked = unpacked_read(node, target->shown, node->name);
        g_string_append(reply->err, unpacked->errors->str);
        reply->failed = !unpacked->document;
        return g_steal_pointer(&unpacked->document);
    }
    if (node->backing->damage)
        problem_print(node->backing->damage, SEVERITY_ERROR, request->shown, reply->err);
    else
        say_not_a_game(request, reply->err);
    return NULL;
}

static void command_cat(const Target *target, const Request *request, Reply *reply)
{
    g_autoptr(Document) document = document_at(target, request, reply);
    if (document)
        describe_document(document, reply->out);
}

static void command_draw(const Target *target, const Request *request, Reply *reply)
{
    g_autoptr(Document) document = document_at(target, request, reply);
    if (document)
        document->format->draw(document, target->node->name, reply->out);
}

static void command_unsaved(const Target *target, const Request *request, Reply *reply)
{
    tree_flush(target->node->tree);
    check_node(target->node, target->shown, "", &(Report){.out = reply->out, .unsaved_only = TRUE});
}

static void command_pid(const Target *target, const Request *request, Reply *reply)
{
    g_string_append_printf(reply->out, "%d", getpid());
}

typedef enum {
    VERB_CHANGES = 1 << 0,
    VERB_OF_THE_PAST = 1 << 1, /* the file may be gone */
} VerbFlags;

typedef struct {
    const char *verb;
    void (*run)(const Target *target, const Request *request, Reply *reply);
    VerbFlags flags;
} Verb;

static const Verb VERBS[] = {
    {VERB_CHECK, command_check, 0},
    {VERB_FIX, command_fix, VERB_CHANGES},
    {VERB_REVERT, command_revert, VERB_CHANGES},
    {VERB_CAT, command_cat, 0},
    {VERB_DRAW, command_draw, 0},
    {VERB_LOG, command_log, VERB_OF_THE_PAST},
    {VERB_RESTORE, command_restore, VERB_CHANGES | VERB_OF_THE_PAST},
    {VERB_PID, command_pid, 0},
    {VERB_UNSAVED, command_unsaved, 0},
};

/* What the user calls the node that is `rest` above their path. */
static char *shown_above(const char *shown, const char *rest)
{
    if (!*rest)
        return g_strdup(shown);
    if (g_str_equal(shown, rest))
        return g_strdup("");
    g_autofree char *ending = g_strconcat("/", rest, NULL);
    if (g_str_has_suffix(shown, ending))
        return g_strndup(shown, strlen(shown) - strlen(ending));
    /* The user stands inside the game directory. */
    const char *name = NULL;
    g_autofree char *group = path_split(rest, &name);
    if (*group && g_str_has_suffix(shown, name))
        return g_strdup_printf("%.*s..", (int)(strlen(shown) - strlen(name)), shown);
    return path_join(shown, "..");
}

/* A record or a group of an unpacked game stands for that game, as it does in a mount. */
static void widen_to_unpacked(Target *target, const char *path)
{
    Node *node = target->node;
    if (*target->rest || !node_is_backed(node) ||
        (node->type == NODE_PLAIN && node->backing->damage))
        return;
    const char *rest = strchr(path, '\0') + 1;
    for (int level = 0; level < 2 && node->parent; level++, node = node->parent) {
        rest -= strlen(node->name) + 1;
        if (folder_is_unpacked(node->parent)) {
            *target = (Target){node->parent, "", shown_above(target->shown, rest)};
            return;
        }
    }
}

static void run_verb(Tree *tree, const Verb *verb, const Request *request, Reply *reply)
{
    Target target = {0};
    target.node = tree_resolve(tree, request->path, &target.rest);
    g_autofree char *shown = shown_above(request->shown, target.rest);
    target.shown = shown;
    const gboolean of_the_past = (verb->flags & VERB_OF_THE_PAST) && target.node->type != NODE_GAME;
    if (!of_the_past && !require_existing(&target, request, reply))
        return;
    if (!of_the_past)
        widen_to_unpacked(&target, request->path);
    verb->run(&target, request, reply);
    if (target.shown != shown)
        g_free(target.shown);
}

void tree_command(Tree *tree, const Request *request, Reply *reply)
{
    const Verb *verb = VERBS;
    while (verb < VERBS + G_N_ELEMENTS(VERBS) && !g_str_equal(verb->verb, request->verb))
        verb++;
    const int refusal = tree_may_change(tree);
    if (verb == VERBS + G_N_ELEMENTS(VERBS))
        reply_fail(reply, request, "another release of savefs serves the mount; mount it again");
    else if ((verb->flags & VERB_CHANGES) && refusal != 0)
        reply_fail(reply, request, refusal == EROFS ? "the mount is read-only" : SOURCE_GONE);
    else
        run_verb(tree, verb, request, reply);
}
