/* `savefs check`: errors, warnings and notes for a part of the tree. */
#include "formats/edit/validate.h"
#include "formats/print/plot.h"
#include "fs/commands/finder.h"
#include "fs/commands/links.h"
#include "fs/commands/strays.h"
#include "fs/source/scratch.h"

typedef struct {
    CommandJob *job;
    GString *out;
    gboolean unsaved_only; /* only what is not in the files, of games that were looked at */
    guint errors;
    guint warnings;
    guint losses; /* errors about what will not outlast the mount */
    guint games;
} Report;

/* The part of one node that is being reported on. */
typedef struct {
    Report *report;
    const char *shown;
    const char *within;
    FinderFolder *folder; /* that the node is in */
} Scope;

static void say(ProblemSeverity severity, const char *path, const Problem *problem, gpointer data)
{
    const Scope *scope = data;
    if (*path && !path_below(scope->within, path) && !path_below(path, scope->within))
        return;
    g_autofree char *whole = path_join(scope->shown, path);
    problem_print(problem, severity, whole, scope->report->out);
    scope->report->errors += severity == SEVERITY_ERROR;
    scope->report->warnings += severity == SEVERITY_WARNING;
}

/* Takes the problem. */
static void tell(const Scope *scope, ProblemSeverity severity, const char *path, Problem *problem)
{
    say(severity, path, problem, (gpointer)scope);
    problem_free(problem);
}

/* `cp backup/save mnt/save` puts the file into the directory of that name. */
static void check_copied_game(const Scope *scope, Game *game, const char *name)
{
    const Format *format = game_format(game);
    g_autoptr(GPtrArray) formats = formats_new();
    g_ptr_array_add(formats, format_ref(format));
    g_autofree char *own = g_path_get_basename(game_file(game)->path);
    const FormatCandidate file = {name, g_str_equal(name, own)};
    g_auto(Fd) fd = scratch_open_to_read(game_file(game), name);
    g_autoptr(GBytes) head = fd >= 0 ? fd_read(fd, 0, SNIFF_SIZE) : NULL;
    const gsize wanted = head ? detector_wanted_size(formats, file, head) : 0;
    g_autoptr(GBytes) bytes = wanted > 0 ? fd_read(fd, 0, wanted) : NULL;
    g_auto(Recognition) found = bytes ? detector_recognise(formats, file, bytes) : (Recognition){0};
    if (found.format)
        tell(scope, SEVERITY_WARNING, name,
             problem_new(0,
                         "%s, but only a scratch file here; to replace the game with it, move it "
                         "out, remove the game's directory with rm -r, and give it that name",
                         format->title));
}

static void check_copied_games(const Scope *scope, Game *game)
{
    g_autoptr(GPtrArray) names = scratch_list(game_file(game), "");
    for (guint i = 0; names && i < names->len; i++)
        check_copied_game(scope, game, names->pdata[i]);
}

/* Gives the text that a record shows. */
typedef GBytes *(*TextFunc)(gpointer data, const char *path);

static void tell_remark(const Scope *scope, const char *remark)
{
    ProblemSeverity severity = SEVERITY_NOTE;
    if (g_str_has_prefix(remark, REMARK_WARNING)) {
        severity = SEVERITY_WARNING;
        remark += strlen(REMARK_WARNING);
    } else if (g_str_has_prefix(remark, REMARK_CAUTION)) {
        remark += strlen(REMARK_CAUTION);
    }
    tell(scope, severity, "", problem_new(0, "%s", remark));
}

static void check_values(const Scope *scope, const Document *document, TextFunc text_of,
                         gpointer data, const Surroundings *around)
{
    for (char **remark = document->remarks; remark && *remark; remark++)
        tell_remark(scope, *remark);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (document->format->ops->inspect)
        document->format->ops->inspect(document, found);
    for (guint i = 0; i < found->len; i++)
        tell(scope, SEVERITY_WARNING, "", problem_new(0, "%s", (const char *)found->pdata[i]));
    g_autoptr(GArray) faults = faults_new();
    document_warn(document, around, faults);
    for (guint i = 0; i < faults->len; i++) {
        const Fault *fault = &g_array_index(faults, Fault, i);
        g_autoptr(GBytes) text = text_of(data, fault->path);
        const guint32 line =
            text_line_of(bytes_of_gbytes(text), document_record(document, fault->path), fault->key);
        tell(scope, SEVERITY_WARNING, fault->path,
             problem_new(line, "%s%s%s", fault->key ? fault->key : "", fault->key ? ": " : "",
                         fault->message));
    }
}

static GBytes *text_in_game(gpointer game, const char *path)
{
    return game_text(game, path);
}

static void check_game(const Scope *scope, Node *node, const Surroundings *around)
{
    Game *game = node_game(node);
    if (scope->report->unsaved_only && !game_was_loaded(game))
        return;
    scope->report->games++;
    scope->report->losses += !game_is_on_disk(game);
    game_report(game, say, (gpointer)scope);
    check_copied_games(scope, game);
    strays_report(game, say, (gpointer)scope);
    if (scope->report->unsaved_only)
        return;
    game_report_doubts(game, say, (gpointer)scope);
    Problem *linked = links_check_game(game);
    if (linked)
        tell(scope, SEVERITY_WARNING, "", linked);
    g_autoptr(GPtrArray) warnings = finder_check(node, scope->folder);
    for (guint i = 0; i < warnings->len; i++)
        say(SEVERITY_WARNING, "", warnings->pdata[i], (gpointer)scope);

    check_values(scope, game_document(game), text_in_game, game, around);
}

static void check_conversion(const Scope *scope, const Node *folder, const Unpacked *unpacked)
{
    g_autofree char *obstacle = folder_find_obstacle(folder, unpacked);
    if (folder_has_foreign_records(folder, unpacked))
        tell(scope, SEVERITY_ERROR, "",
             problem_new(0,
                         "not yet a game file: its records must all belong to the folder's owner"));
    else if (obstacle)
        tell(scope, SEVERITY_ERROR, "",
             problem_new(0,
                         "not yet a game file: a game directory holds only records and small "
                         "files, and \"%s\" is neither",
                         obstacle));
    else
        tell(scope, SEVERITY_ERROR, "",
             problem_new(0, "not yet a game file; save any of its records again to make it one"));
}

static GBytes *text_in_table(gpointer texts, const char *path)
{
    GBytes *text = g_hash_table_lookup(texts, path);
    return text ? g_bytes_ref(text) : g_bytes_new(NULL, 0);
}

static void check_unpacked(const Scope *scope, Node *folder, const Surroundings *around)
{
    g_autoptr(Unpacked) unpacked = folder_read_unpacked(folder, scope->shown, node_name(folder));
    /* Outside a mount it may be the one directory that `pack` is given, and called anything. */
    const gboolean waiting = tree_is_mounted(node_tree(folder)) && folder_is_made_here(folder);
    if (waiting)
        unpacked_check_name(unpacked, node_name(folder), scope->shown);
    g_string_append(scope->report->out, unpacked->errors->str);
    scope->report->errors += unpacked->errors->len > 0;
    if (waiting && unpacked->errors->len == 0)
        check_conversion(scope, folder, unpacked);
    if (!unpacked->document || scope->report->unsaved_only)
        return;
    scope->report->games++;
    g_string_append(scope->report->out, unpacked->warnings->str);
    scope->report->warnings += unpacked->warnings->len > 0;
    g_autoptr(GHashTable) texts = unpacked_texts(unpacked);
    strays_report_unpacked(folder, unpacked, say, (gpointer)scope);
    check_values(scope, unpacked->document, text_in_table, texts, around);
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

/* What the entries of one folder share. */
typedef struct {
    Report *report;
    FinderFolder finder;
    Surroundings around;
} CheckedFolder;

static void checked_folder_free(gpointer data)
{
    CheckedFolder *folder = data;
    finder_folder_clear(&folder->finder);
    g_clear_pointer(&folder->around.pictures, g_hash_table_unref);
    g_free(folder);
}

static void check_entry(CommandJob *job, Node *node, const char *shown, gpointer data)
{
    CheckedFolder *folder = data;
    check_any(&(Scope){folder->report, shown, "", &folder->finder}, node, &folder->around);
}

static void check_folder(const Scope *scope, Node *folder)
{
    Report *report = scope->report;
    CheckedFolder *own = g_new(CheckedFolder, 1);
    *own = (CheckedFolder){.report = report, .finder.folder = folder};
    if (!report->unsaved_only) {
        report->errors += descriptions_report_in(folder, scope->shown, SEVERITY_ERROR, report->out);
        own->around.pictures = pictures_in(folder);
    }
    const JobVisitor visitor = {check_entry, own, checked_folder_free, report->unsaved_only};
    const int code = job_add_entries(report->job, folder, scope->shown, visitor);
    if (code != 0)
        tell(scope, SEVERITY_WARNING, "", problem_new(0, "cannot read: %s", g_strerror(code)));
}

static void check_plain(const Scope *scope, Node *node)
{
    Problem *note =
        node_note(node) ? problem_new(0, "%s", node_note(node)) : links_check_plain(node);
    if (note)
        tell(scope, SEVERITY_NOTE, "", note);
}

static void check_any(const Scope *scope, Node *node, const Surroundings *around)
{
    const gboolean thorough = !scope->report->unsaved_only;
    const gboolean folder = node_type(node) == NODE_FOLDER;
    if (node_game(node))
        check_game(scope, node, around);
    else if (node_damage(node) && thorough)
        say(SEVERITY_ERROR, "", node_damage(node), (gpointer)scope);
    else if (folder && (thorough || node_is_born_here(node)) && folder_is_unpacked(node))
        check_unpacked(scope, node, around);
    else if (folder)
        check_folder(scope, node);
    else if (thorough)
        check_plain(scope, node);
}

static void check_losses(const Scope *scope, const Node *node)
{
    GHashTable *losses = tree_losses(node_tree(node));
    g_autofree char *own = node_path(node);
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(losses), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next) {
        const char *below = path_below(own, path->data);
        if (below)
            tell(scope, SEVERITY_ERROR, below,
                 problem_new(1, "%s; write it again, or drop this with \"savefs revert\"",
                             (const char *)g_hash_table_lookup(losses, path->data)));
        scope->report->losses += below != NULL;
    }
}

typedef struct {
    Report *report;
    char *shown;
    char *within;
    char *own; /* the path of the node that was checked */
} Inside;

static void inside_free(gpointer data)
{
    Inside *inside = data;
    g_free(inside->shown);
    g_free(inside->within);
    g_free(inside->own);
    g_free(inside);
}

/* `unmount` reports an archive that could not be written by itself, so that is left out there. */
static void say_of_container(ProblemSeverity severity, const char *path, const char *message,
                             gpointer data)
{
    const Inside *inside = data;
    const char *below = *path ? path_below(inside->own, path) : "";
    if (below && (*path || !inside->report->unsaved_only))
        tell(&(Scope){inside->report, inside->shown, inside->within}, severity, below,
             problem_new(0, "%s", message));
}

/* This comes last, as a damaged entry shows only once it has been read. */
static void check_source(CommandJob *job, guint index, gpointer inside)
{
    source_report(tree_source(job->tree), say_of_container, inside);
}

static void check_node(Node *node, const char *shown, const char *within, Report *report)
{
    const Source *source = tree_source(node_tree(node));
    g_auto(FinderFolder) around = {node_parent(node)};
    const Scope scope = {report, shown, within, &around};
    if (source_is_gone(source)) {
        tell(&scope, SEVERITY_ERROR, "", problem_new(0, SOURCE_GONE));
        return;
    }
    if (source->state_trouble)
        tell(&scope, SEVERITY_WARNING, "", problem_new(0, "%s", source->state_trouble));
    if (!report->unsaved_only)
        report->errors += descriptions_report_above(node, shown, SEVERITY_ERROR, report->out);
    check_losses(&scope, node);
    const Inside inside = {report, g_strdup(shown), g_strdup(within), node_path(node)};
    g_autoptr(GHashTable) pictures = pictures_in(node_parent(node));
    check_any(&scope, node, &(Surroundings){pictures});
    job_add(report->job, 1, check_source, g_memdup2(&inside, sizeof inside), inside_free);
}

static void conclude(CommandJob *job, guint index, gpointer data)
{
    const Report *report = data;
    const gboolean strict = *job->request.argument != '\0';
    if (report->unsaved_only) {
        job->reply.failed |= report->losses > 0;
        job->reply.drafts = report->errors > 0;
        return;
    }
    job->reply.failed |= report->errors > 0;
    if (strict && report->games == 0 && !job->reply.failed) {
        problem_print(&(Problem){0, "no game was read here; name a file to see why, or give its "
                                    "description with -o formats="},
                      SEVERITY_ERROR, job->request.shown, report->out);
        job->reply.failed = TRUE;
    }
    job->reply.failed |= strict && report->warnings > 0;
}

static void check_target(const VerbTarget *target, gboolean unsaved_only)
{
    Report *report = g_new(Report, 1);
    *report =
        (Report){.job = target->job, .out = target->job->reply.out, .unsaved_only = unsaved_only};
    check_node(target->node, target->shown, target->rest, report);
    job_add(target->job, 1, conclude, report, g_free);
}

static GBytes *standard_text(gpointer document, const char *path)
{
    return g_bytes_new(NULL, 0);
}

static void check_backup(const VerbTarget *target, const Document *document)
{
    Report report = {.job = target->job, .out = target->job->reply.out, .games = 1};
    const Scope scope = {.report = &report, .shown = target->shown, .within = ""};
    check_values(&scope, document, standard_text, NULL, &(Surroundings){0});
    conclude(target->job, 0, &report);
}

void command_check(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    Node *node = target->node;
    if (node_type(node) == NODE_PLAIN && name_is_description(node_name(node))) {
        reply->failed |= !description_check(node, request->shown, reply->out);
        return;
    }
    g_autoptr(Document) backup = document_of_backup(node);
    if (backup) {
        check_backup(target, backup);
        return;
    }
    if (node_type(node) == NODE_PLAIN && !node_damage(node) && !node_note(node)) {
        say_not_a_game(node, request->shown, reply->out);
        reply->failed = TRUE;
    }
    check_target(target, FALSE);
}

void command_unsaved(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    check_target(target, TRUE);
}
