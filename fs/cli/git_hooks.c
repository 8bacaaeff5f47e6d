#include "fs/cli/git_hooks.h"

#include "fs/cli/git.h"
#include "fs/cli/git_claims.h"
#include "fs/cli/git_moves.h"
#include "fs/cli/place.h"

#define SHEBANG "#!/bin/sh\n"

/* Checks a copy of what will be committed. A new index has no files of "git add -N", and none that
 * a sparse checkout leaves out. */
#define CHECK_STAGED                                                                               \
    "staged=$(mktemp -d) || exit 1\n"                                                              \
    "trap 'rm -rf \"$staged\"' EXIT\n"                                                             \
    "tree=$(git write-tree) || exit 1\n"                                                           \
    "export GIT_INDEX_FILE=\"$staged/index\"\n"                                                    \
    "whole() { git -c core.sparseCheckout=false -c core.hooksPath=\"$staged\" \"$@\"; }\n"         \
    "whole read-tree \"$tree\" || exit 1\n"                                                        \
    "whole checkout-index --all --prefix=\"$staged/tree/\" || exit 1\n"                            \
    "[ -d \"$staged/tree\" ] || exit 0\n"                                                          \
    "cd \"$staged/tree\" && %s check%s . >&2\n"

/* Claims the games at these paths, and returns them. */
static GArray *claim(const CliCall *call, const GPtrArray *paths)
{
    GArray *games = git_games_find(call, paths);
    g_autoptr(GError) error = NULL;
    if (!git_claims_add(games, &error))
        cli_fail("%s", error->message);
    return games;
}

/* Git has done its work by now, so this only tells. */
static CliStatus check_changes(const CliCall *call, const char *from, const char *to)
{
    g_autoptr(GPtrArray) paths = from ? git_changed_paths(from, to) : NULL;
    g_autoptr(GArray) games = claim(call, paths);
    CliCall own = *call;
    g_auto(CliOptions) none = options_new();
    if (path_is_in_mount("."))
        own.options = none;
    CliStatus status = STATUS_DONE;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    for (guint i = 0; i < games->len; i++) {
        const char *path = g_array_index(games, GitGame, i).path;
        status |= place_run(&own, *path ? path : ".", USE_READ, VERB_CHECK, "");
    }
    if (status != STATUS_DONE)
        cli_fail("git has left games with errors; mend those, or go back");
    return STATUS_DONE;
}

/* Whether git has staged a file with LF for each of its CR LF, and no other difference. */
static gboolean was_converted(const char *path)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, NULL) || !memmem(text, length, "\r\n", 2))
        return FALSE;
    gsize kept = 0;
    for (gsize i = 0; i < length; i++)
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i];
    g_autofree char *name = g_strconcat(":0:", path, NULL);
    g_autoptr(GBytes) staged = git_filter((const char *[]){"cat-file", "blob", name, NULL}, NULL);
    return staged && bytes_equal(bytes_of_gbytes(staged), (Bytes){text, kept});
}

/* Commits our new lines in .gitattributes with the files that need them, unless that would take
 * along changes of the user's, or git is committing only some named files. */
static gboolean share_claims(const GArray *games, const GPtrArray *paths)
{
    g_autofree char *changes =
        git_says((const char *[]){"ls-files", "-mo", "--", GIT_SHARED_ATTRIBUTES, NULL});
    const char *index = g_getenv("GIT_INDEX_FILE");
    const gboolean may_add = changes && !*changes && !(index && strstr(index, "next-index"));
    g_autoptr(GError) error = NULL;
    gboolean changed = FALSE;
    if (!git_claims_share(games, paths, &changed, &error)) {
        cli_fail("%s", error->message);
        return FALSE;
    }
    if (changed && may_add)
        git_run((const char *[]){"add", "--", GIT_SHARED_ATTRIBUTES, NULL}, NULL, TRUE);
    if (changed)
        cli_fail(GIT_SHARED_ATTRIBUTES " now keeps clones from converting raw files%s",
                 may_add ? "" : "; commit it too");
    return TRUE;
}

/* A new game was staged before it could be claimed, so git may have converted its line endings. */
static CliStatus before_commit(const CliCall *call, char **arguments)
{
    g_autoptr(GPtrArray) paths = git_changed_paths("HEAD", NULL);
    if (!paths)
        paths = git_list((const char *[]){"ls-files", "-z", NULL}, NULL);
    g_autoptr(GArray) games = claim(call, paths);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const char *const add[] = {"--literal-pathspecs", "add", "--renormalize", "--", path, NULL};
        if (git_games_find_raw(games, path) && was_converted(path) && git_run(add, NULL, TRUE) != 0)
            return STATUS_ERRORS;
    }
    return games->len == 0 || share_claims(games, paths) ? STATUS_DONE : STATUS_ERRORS;
}

static CliStatus before_message(const CliCall *call, char **arguments)
{
    return git_moves_stop_commit(call, FALSE);
}

static gboolean git_has(const char *name)
{
    g_autofree char *path = git_own_path(name);
    return path && access(path, F_OK) == 0;
}

static CliStatus after_commit(const CliCall *call, char **arguments)
{
    if (git_has("CHERRY_PICK_HEAD") && !git_has("rebase-merge"))
        return check_changes(call, "HEAD^", "HEAD");
    g_autoptr(GPtrArray) paths = git_changed_paths("HEAD^", "HEAD");
    g_array_unref(claim(call, paths));
    return STATUS_DONE;
}

static CliStatus after_checkout(const CliCall *call, char **arguments)
{
    return check_changes(call, arguments[0] ? arguments[0] : "HEAD", NULL);
}

static CliStatus after_merge(const CliCall *call, char **arguments)
{
    if (g_strcmp0(arguments[0], "1") == 0 && git_moves_stop_commit(call, TRUE) != STATUS_DONE)
        return STATUS_ERRORS;
    return check_changes(call, "ORIG_HEAD", NULL);
}

static CliStatus after_rewrite(const CliCall *call, char **arguments)
{
    if (g_strcmp0(arguments[0], "rebase") != 0)
        return STATUS_DONE;
    /* Only the whole tree covers both the commits that were picked and those below them. */
    return check_changes(call, NULL, NULL);
}

static const struct {
    const char *name;
    CliStatus (*run)(const CliCall *call, char **arguments);
    const char *arguments; /* for a shell */
} HOOKS[] = {
    {"pre-commit", before_commit, ""},      {"prepare-commit-msg", before_message, ""},
    {"post-commit", after_commit, ""},      {"post-checkout", after_checkout, " \"$@\""},
    {"post-merge", after_merge, " \"$@\""}, {"post-rewrite", after_rewrite, " \"$@\""},
};

CliStatus git_hooks_run(const CliCall *call, const char *invocation)
{
    g_auto(GStrv) words = g_strsplit(invocation, " ", -1);
    for (gsize i = 0; i < G_N_ELEMENTS(HOOKS); i++)
        if (g_strcmp0(words[0], HOOKS[i].name) == 0)
            return HOOKS[i].run(call, words + 1);
    return cli_usage(call->command, "--hook: savefs has no such hook");
}

/* The files of one hook. */
typedef struct {
    char *script;
    char *hook;
    char *line;         /* that calls the script */
    char *text;         /* of the hook, or NULL */
    gboolean elsewhere; /* by core.hooksPath, so other repositories may share it */
} HookFiles;

static void hook_files_clear(HookFiles *files)
{
    g_free(files->script);
    g_free(files->hook);
    g_free(files->line);
    g_free(files->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HookFiles, hook_files_clear)

static HookFiles hook_files(gsize index)
{
    const char *name = HOOKS[index].name;
    g_autofree char *git = git_says((const char *[]){"rev-parse", "--git-common-dir", NULL});
    g_autofree char *elsewhere =
        git_says((const char *[]){"config", "--type=path", "--get", "core.hooksPath", NULL});
    HookFiles files = {
        .script = g_strconcat(git, "/hooks/savefs-", name, NULL),
        .hook = elsewhere ? path_join(elsewhere, name) : g_strconcat(git, "/hooks/", name, NULL),
        .line =
            g_strdup_printf("\"$(git rev-parse --git-common-dir)/hooks/savefs-%s\"%s || exit 1\n",
                            name, HOOKS[index].arguments),
        .elsewhere = elsewhere != NULL,
    };
    g_file_get_contents(files.hook, &files.text, NULL, NULL);
    return files;
}

static gboolean install(gsize index, const char *program, const char *options, GError **error)
{
    g_auto(HookFiles) files = hook_files(index);
    g_autoptr(GString) script =
        g_string_new(SHEBANG "# \"savefs git-setup\" writes this file anew each time.\n");
    g_string_append_printf(script, "%s git-setup%s --hook \"%s $1\" || exit 1\n", program, options,
                           HOOKS[index].name);
    if (HOOKS[index].run == before_commit)
        g_string_append_printf(script, CHECK_STAGED, program, options);
    if (!git_put_file(files.script, script->str, 0777, error))
        return FALSE;
    struct stat status;
    if (!files.elsewhere && lstat(files.hook, &status) != 0) {
        g_autofree char *text = g_strconcat(SHEBANG, files.line, NULL);
        return git_put_file(files.hook, text, 0777, error);
    }
    if (!files.text || !strstr(files.text, strrchr(files.script, '/'))) {
        g_autofree char *shown = escape(files.hook);
        printf("%s is yours, and was left alone. Add this line to it:\n    %s", shown, files.line);
    }
    return TRUE;
}

gboolean git_hooks_install(const char *program, const char *options, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(HOOKS); i++)
        if (!install(i, program, options, error))
            return FALSE;
    return TRUE;
}

static gboolean uninstall(gsize index, GError **error)
{
    g_auto(HookFiles) files = hook_files(index);
    g_autofree char *ours = g_strconcat(SHEBANG, files.line, NULL);
    if (!files.elsewhere && g_strcmp0(files.text, ours) == 0)
        return git_remove_file(files.hook, error) && git_remove_file(files.script, error);
    if (!files.text || !strstr(files.text, strrchr(files.script, '/')))
        return git_remove_file(files.script, error);
    g_autofree char *shown = escape(files.hook);
    printf("%s is yours, and was left alone. Its call of savefs now does nothing.\n", shown);
    return git_put_file(files.script, SHEBANG, 0777, error);
}

gboolean git_hooks_remove(GError **error)
{
    g_autofree char *note = git_own_path(GIT_STOPPED_NAME);
    for (gsize i = 0; i < G_N_ELEMENTS(HOOKS); i++)
        if (!uninstall(i, error))
            return FALSE;
    return !note || git_remove_file(note, error);
}
