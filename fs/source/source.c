#include "fs/source/source.h"
#include "fs/os/clock.h"
#include "fs/os/shield.h"

#define GIT_SHIELD_NAME ".gitignore"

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
    const char *path =
        options->part && access(options->part, F_OK) == 0 ? options->part : options->path;
    if (options->only)
        return claim_take(options->path, options->only, error);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return claim_take(path, NULL, error);
    g_autofree char *folder = g_path_get_dirname(path);
    return claim_take(folder, strrchr(path, '/') + 1, error);
}

static gboolean take_for_writing(Source *source, GError **error)
{
    const SourceOptions *options = &source->options;
    const gint64 until = clock_now() + (options->patient ? PATIENCE : 0);
    while (clock_now() < until && !(source->claim = claim_for(options, NULL)))
        g_usleep(RETRY_DELAY);
    if (!source->claim && !(source->claim = claim_for(options, error)))
        return FALSE;
    source->reaper = worker_new("savefs-reaper");
    return TRUE;
}

static gboolean open_folder(Source *source, GError **error)
{
    const SourceOptions *options = &source->options;
    const ContainerOptions inside = {
        options->path,      options->state,
        options->read_only, options->part ? path_below(options->path, options->part) : NULL,
        options->watched,   source->reaper};
    if (g_file_test(options->path, G_FILE_TEST_IS_REGULAR) &&
        !(source->container = container_open(&inside, error)))
        return FALSE;
    source->folder = source->container ? container_folder(source->container) : options->path;
    source->root = open(source->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (source->root < 0 || fstat(source->root, &source->status) != 0)
        return fail_with_errno(error, "cannot open");
    source->keep_folder = source->container ? container_keep(source->container) : source->folder;
    source->keep = open(source->keep_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    source->state =
        state_new(source->root, source->folder,
                  source->container ? container_state(source->container) : options->state);
    if (options->budget)
        state_budget(source->state)->limit = *options->budget;
    return TRUE;
}

static gboolean name_the_source(const Source *source, GError **error)
{
    g_prefix_error(error, "%s: ", source->options.path);
    return FALSE;
}

Source *source_open(const SourceOptions *options, GError **error)
{
    Source *source = g_new(Source, 1);
    *source = (Source){*options, .root = -1, .keep = -1};
    if ((options->read_only || take_for_writing(source, error)) &&
        (open_folder(source, error) || name_the_source(source, error)) &&
        take_state(source, error) &&
        (!source->container || container_begin(source->container, source->state, error) ||
         name_the_source(source, error))) {
        if (!options->read_only)
            state_recover(source->state);
        return source;
    }
    source_close(source);
    return NULL;
}

void source_close(Source *source)
{
    g_clear_pointer(&source->container, container_close);
    g_clear_pointer(&source->reaper, worker_free);
    g_clear_pointer(&source->state, state_free);
    g_clear_pointer(&source->claim, claim_release);
    fd_close(source->root);
    fd_close(source->keep);
    g_clear_pointer(&source->tracked, g_hash_table_unref);
    g_free(source->state_trouble);
    g_free(source);
}

gboolean source_is_gone(const Source *source)
{
    struct stat status;
    return stat(source->folder, &status) != 0 || !same_file(&status, &source->status);
}

int source_may_change(const Source *source)
{
    if (source->options.read_only)
        return EROFS;
    return source_is_gone(source) ? ESTALE : 0;
}

void source_shield_git(const Source *source)
{
    g_auto(Fd) git = dir_open(source->keep, STORED_GIT_NAME, 0);
    if (git < 0 || faccessat(git, GIT_SHIELD_NAME, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        return;
    if (!source->container)
        shield_put_if_excluded(git);
    g_autoptr(GBytes) all = g_bytes_new_static("*\n", 2);
    file_put((DirEntry){git, GIT_SHIELD_NAME}, all, (FileAttributes){-1, 0644}, PUT_NEW, NULL);
}

gboolean source_unshield_git(const Source *source)
{
    g_auto(Fd) git = dir_open(source->keep, STORED_GIT_NAME, 0);
    if (git < 0)
        return FALSE;
    shield_remove(git);
    return unlinkat(git, GIT_SHIELD_NAME, 0) == 0;
}

gboolean name_is_git_shield(const char *name)
{
    return g_str_equal(name, GIT_SHIELD_NAME) || g_str_equal(name, GIT_NAME);
}

DirEntry source_entry(const Source *source, const char *name)
{
    return g_str_equal(name, GIT_NAME) && source->keep >= 0
               ? (DirEntry){source->keep, STORED_GIT_NAME}
               : (DirEntry){source->root, name};
}

gboolean source_locate(const Source *source, const char *path, mode_t mode, DirEntry *entry)
{
    g_autofree char *above = path_split(path, &entry->name);
    const char *in_git = path_below(GIT_NAME, above);
    g_autofree char *stored = in_git ? path_join(STORED_GIT_NAME, in_git) : NULL;
    const DirEntry top = source_entry(source, in_git ? GIT_NAME : path);
    if (!*above)
        entry->name = top.name;
    entry->dir = dir_open(top.dir, stored ? stored : above, mode);
    return entry->dir >= 0;
}
