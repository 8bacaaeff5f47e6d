#include "fs/store/source.h"

enum {
    PATIENCE = 10 * G_USEC_PER_SEC,
    RETRY_DELAY = G_USEC_PER_SEC / 100,
};

/* A source that is only read does without a state that it cannot use. */
static gboolean take_state(Source *source, GError **error)
{
    g_autoptr(GError) trouble = NULL;
    if (source->options.recall == RECALL_NOTHING || state_check(source->state, &trouble))
        return TRUE;
    if (!source->options.read_only) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return FALSE;
    }
    g_message("%s", trouble->message);
    source->state_trouble = g_strdup(trouble->message);
    source->options.recall = RECALL_NOTHING;
    return TRUE;
}

static Claim *claim_for(const SourceOptions *options, GError **error)
{
    if (!options->part || options->only || access(options->part, F_OK) != 0)
        return claim_take(options->path, options->only, error);
    if (g_file_test(options->part, G_FILE_TEST_IS_DIR))
        return claim_take(options->part, NULL, error);
    g_autofree char *folder = g_path_get_dirname(options->part);
    return claim_take(folder, strrchr(options->part, '/') + 1, error);
}

static gboolean take_for_writing(Source *source, GError **error)
{
    const SourceOptions *options = &source->options;
    const gint64 until = g_get_monotonic_time() + (options->patient ? PATIENCE : 0);
    while (g_get_monotonic_time() < until && !(source->claim = claim_for(options, NULL)))
        g_usleep(RETRY_DELAY);
    if (!source->claim && !(source->claim = claim_for(options, error)))
        return FALSE;
    state_recover(source->state);
    source->reaper = worker_new("savefs-reaper");
    return TRUE;
}

Source *source_open(const SourceOptions *options, GError **error)
{
    struct stat status;
    g_auto(Fd) root = open(options->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (root < 0 || fstat(root, &status) != 0) {
        fail_with_errno(error, "cannot open %s", options->path);
        return NULL;
    }
    Source *source = g_new(Source, 1);
    *source = (Source){*options, root, status, state_new(root, options->path, options->state)};
    root = -1;
    if (options->budget)
        state_budget(source->state)->limit = *options->budget;
    if (take_state(source, error) && (options->read_only || take_for_writing(source, error)))
        return source;
    source_close(source);
    return NULL;
}

void source_close(Source *source)
{
    g_clear_pointer(&source->reaper, worker_free);
    state_free(source->state);
    g_clear_pointer(&source->claim, claim_release);
    fd_close(source->root);
    g_free(source->state_trouble);
    g_free(source);
}

gboolean source_is_gone(const Source *source)
{
    struct stat status;
    return stat(source->options.path, &status) != 0 || !same_file(&status, &source->status);
}

int source_may_change(const Source *source)
{
    if (source->options.read_only)
        return EROFS;
    return source_is_gone(source) ? ESTALE : 0;
}

void source_shield_git(const Source *source)
{
    g_auto(Fd) git = dir_open(source->root, STORED_GIT_NAME, 0);
    if (git < 0 || faccessat(git, GIT_SHIELD_NAME, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        return;
    g_autoptr(GBytes) all = g_bytes_new_static("*\n", 2);
    file_put((Spot){git, GIT_SHIELD_NAME}, all, (Likeness){-1, 0644}, PUT_NEW, NULL);
}

const char *source_stored_name(const char *name)
{
    return g_str_equal(name, GIT_NAME) ? STORED_GIT_NAME : name;
}

gboolean source_spot(const Source *source, const char *path, mode_t mode, Spot *spot)
{
    g_autofree char *above = path_split(path, &spot->name);
    const char *in_git = path_below(GIT_NAME, above);
    g_autofree char *stored = in_git ? path_join(STORED_GIT_NAME, in_git) : NULL;
    if (!*above)
        spot->name = source_stored_name(spot->name);
    spot->dir = dir_open(source->root, stored ? stored : above, mode);
    return spot->dir >= 0;
}
