#include "fs/commands/command.h"

#include "fs/commands/verbs.h"
#include "fs/game/views.h"
#include "fs/os/clock.h"
#include "fs/source/scratch.h"

/* Whether the path names something, if only a record that is missing or was refused. */
static gboolean exists(const VerbTarget *target)
{
    Game *game = node_game(target->node);
    if (!*target->rest || !game)
        return !*target->rest;
    g_autofree char *directory = g_strconcat(target->rest, "/", NULL);
    struct stat status;
    return path_is_view(directory) || game_slot_at(game, target->rest) ||
           game_slot_at(game, directory) || scratch_stat(game_file(game), target->rest, &status);
}

static void command_pid(const VerbTarget *target, const MessageRequest *request,
                        MessageReply *reply)
{
    g_string_append_printf(reply->out, "%d", getpid());
}

typedef enum {
    VERB_CHANGES = 1 << 0,
    VERB_OF_HISTORY = 1 << 1, /* the file may be gone */
    VERB_IS_BURST = 1 << 2,   /* what it changes is a burst of its own, and is on disk at its end */
    VERB_STORES = 1 << 3, /* an archive is written at its end, as with those that change anything */
    VERB_SURVEYS = 1 << 4, /* it only reads, and must not miss a game */
    VERB_FLUSHES = 1 << 5, /* all that waits to be stored is stored first */
} VerbFlags;

typedef struct {
    const char *verb;
    void (*run)(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
    VerbFlags flags;
} Verb;

static const Verb VERBS[] = {
    {VERB_CHECK, command_check, VERB_SURVEYS},
    {VERB_FIX, command_fix, VERB_CHANGES},
    {VERB_REVERT, command_revert, VERB_CHANGES},
    {VERB_CAT, command_cat, 0},
    {VERB_DRAW, command_draw, 0},
    {VERB_EXPLAIN, command_explain, 0},
    {VERB_HELP, command_help, 0},
    {VERB_LOG, command_log, VERB_OF_HISTORY},
    {VERB_UNDO, command_undo, VERB_CHANGES | VERB_OF_HISTORY | VERB_IS_BURST},
    {VERB_RESTORE, command_restore, VERB_CHANGES | VERB_OF_HISTORY | VERB_IS_BURST},
    {VERB_REPLACE, command_replace, VERB_CHANGES | VERB_OF_HISTORY | VERB_IS_BURST},
    {VERB_APPLY, command_apply, VERB_IS_BURST},
    {VERB_OPTIONS, command_options, VERB_OF_HISTORY | VERB_STORES},
    {VERB_FORGET, command_forget, VERB_CHANGES | VERB_OF_HISTORY | VERB_FLUSHES},
    {VERB_PID, command_pid, 0},
    {VERB_UNSAVED, command_unsaved, VERB_STORES | VERB_FLUSHES},
};

/* A record or a directory of an unpacked game stands for that game, as it does in a mount. Returns
 * the path from the game to it. */
static const char *widen_to_unpacked(VerbTarget *target, const char *path)
{
    Node *node = target->node;
    if (*target->rest || node_game(node) || node_damage(node))
        return target->rest;
    for (const char *rest = strchr(path, '\0') + 1; node_parent(node); node = node_parent(node)) {
        rest -= strlen(node_name(node)) + 1;
        if (folder_is_unpacked(node_parent(node))) {
            target->node = node_parent(node);
            return rest;
        }
    }
    return "";
}

/* Returns what the target is called, which it borrows; or NULL if there is nothing at the path. */
static char *find_target(Tree *tree, VerbFlags flags, const MessageRequest *request,
                         VerbTarget *target, MessageReply *reply)
{
    target->node = tree_resolve(tree, request->path, &target->rest);
    const gboolean may_be_gone = (flags & VERB_OF_HISTORY) && !node_game(target->node);
    if (!may_be_gone && !exists(target)) {
        reply_fail(reply, request, "%s", g_strerror(ENOENT));
        return NULL;
    }
    target->below = may_be_gone ? target->rest : widen_to_unpacked(target, request->path);
    char *shown = shown_above(request->shown, target->below);
    target->shown = shown;
    return shown;
}

enum {
    TURN = G_USEC_PER_SEC / 200,
    MOST_PASSES = 3,
};

struct CommandRun {
    CommandJob job;
    const Verb *verb;
    GStringChunk *texts; /* of the request */
    guint passes;
    guint64 departures; /* as the last turn left them */
    gboolean displaced; /* a game or a folder has moved between two turns of this pass */
};

static void run_verb(CommandJob *job, guint index, gpointer data)
{
    const Verb *verb = data;
    if (verb->flags & VERB_FLUSHES)
        tree_flush(job->tree);
    if (verb->flags & VERB_IS_BURST) {
        job->burst = state_new_burst(tree_source(job->tree)->state);
        state_hold_burst(tree_source(job->tree)->state, job->burst);
    }
    VerbTarget target = {.job = job};
    g_autofree char *shown =
        find_target(job->tree, verb->flags, &job->request, &target, &job->reply);
    if (shown)
        verb->run(&target, &job->request, &job->reply);
}

static void await_source(CommandJob *job, guint index, gpointer ticket)
{
    g_autoptr(GError) error = NULL;
    if (!source_has_stored(tree_source(job->tree), *(guint64 *)ticket, &error))
        job_add(job, 1, await_source, ticket, NULL);
    else if (error)
        reply_fail(&job->reply, &job->request, "%s", error->message);
}

static void store_source(CommandJob *job, guint index, gpointer data)
{
    const guint64 ticket = source_hasten(tree_source(job->tree));
    job_add(job, 1, await_source, g_memdup2(&ticket, sizeof ticket), g_free);
}

static void begin_pass(CommandRun *run)
{
    CommandJob *job = &run->job;
    Node *root = tree_node(job->tree, ROOT_ID);
    const VerbFlags flags = run->verb->flags;
    source_refresh(tree_source(job->tree));
    folder_reload_descriptions(root);
    if (flags & (VERB_FLUSHES | VERB_IS_BURST))
        job_add_games(job, root, game_put_away);
    job_add(job, 1, run_verb, (Verb *)run->verb, NULL);
    if (flags & (VERB_CHANGES | VERB_IS_BURST | VERB_STORES))
        job_add(job, 1, store_source, NULL, NULL);
    run->passes++;
    run->departures = tree_departures(job->tree);
    run->displaced = FALSE;
}

static const Verb *verb_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(VERBS); i++)
        if (g_str_equal(VERBS[i].verb, name))
            return &VERBS[i];
    return NULL;
}

CommandRun *command_start(Tree *tree, const MessageRequest *request)
{
    CommandRun *run = g_new0(CommandRun, 1);
    run->texts = g_string_chunk_new(REQUEST_SIZE);
    run->job = (CommandJob){
        .tree = tree, .request = request_copy(request, run->texts), .reply = reply_new()};
    run->verb = verb_named(request->verb);
    const int refusal =
        run->verb && (run->verb->flags & VERB_CHANGES) ? source_may_change(tree_source(tree)) : 0;
    if (!run->verb)
        reply_fail(&run->job.reply, request,
                   "another release of savefs serves the mount; mount it again");
    else if (refusal != 0)
        reply_fail(&run->job.reply, request,
                   refusal == EROFS ? "the mount is read-only" : SOURCE_GONE);
    else
        begin_pass(run);
    return run;
}

/* A game that moved between two turns may have been missed. A survey then starts again, and at last
 * takes all in one turn. */
const MessageReply *command_turn(CommandRun *run)
{
    CommandJob *job = &run->job;
    run->displaced |= run->passes > 0 && run->departures != tree_departures(job->tree);
    const gint64 until = run->passes == MOST_PASSES ? G_MAXINT64 : clock_now() + TURN;
    gboolean busy = TRUE;
    do
        busy = job_do_item(job);
    while (busy && clock_now() < until);
    run->departures = tree_departures(job->tree);
    if (busy)
        return NULL;
    if (!run->displaced || !(run->verb->flags & VERB_SURVEYS) || run->passes == MOST_PASSES)
        return &job->reply;
    reply_clear(&job->reply);
    job->reply = reply_new();
    begin_pass(run);
    return NULL;
}

void command_free(CommandRun *run)
{
    g_assert(g_queue_is_empty(&run->job.loops));
    reply_clear(&run->job.reply);
    g_string_chunk_free(run->texts);
    g_free(run);
}

gboolean tree_gather(Tree *tree, const MessageRequest *request, GArray *games, MessageReply *reply)
{
    VerbTarget target = {0};
    g_autofree char *shown = find_target(tree, 0, request, &target, reply);
    return shown && games_gather(&target, request, games, reply);
}

void tree_command(Tree *tree, const MessageRequest *request, MessageReply *reply)
{
    CommandRun *run = command_start(tree, request);
    const MessageReply *own = NULL;
    while (!(own = command_turn(run)))
        continue;
    g_string_append_len(reply->out, own->out->str, (gssize)own->out->len);
    g_string_append_len(reply->err, own->err->str, (gssize)own->err->len);
    reply->failed |= own->failed;
    command_free(run);
}
