/* Which files the mount's repository has. Git reads its index where that lies in the source, and
 * looks at no work tree, so it cannot come to wait for this daemon. */
#include "fs/source/source.h"

static GHashTable *list_tracked(const Source *source)
{
    g_autofree char *repository =
        g_strconcat("--git-dir=", source->keep_folder, "/" STORED_GIT_NAME, NULL);
    const char *const words[] = {
        "git",      repository, "-c", "core.fsmonitor=false", "-c", "core.quotePath=true",
        "ls-files", NULL};
    const char *const environment[] = {"GIT_CONFIG_NOSYSTEM=1", NULL};
    GHashTable *tracked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *out = NULL;
    g_spawn_sync(source->keep_folder, (char **)words, (char **)environment,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &out, NULL, NULL,
                 NULL);
    g_auto(GStrv) lines = g_strsplit(out ? out : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        const gboolean quoted = **line == '"';
        if (quoted)
            (*line)[strlen(*line) - 1] = '\0';
        g_hash_table_add(tracked, quoted ? g_strcompress(*line + 1) : g_strdup(*line));
    }
    return tracked;
}

gboolean source_git_has_file(Source *source, const char *path)
{
    struct stat status;
    if (fstatat(source->keep, STORED_GIT_NAME "/index", &status, 0) != 0)
        return FALSE;
    if (!source->tracked || !same_stamp(&status, &source->index_status)) {
        g_clear_pointer(&source->tracked, g_hash_table_unref);
        source->tracked = list_tracked(source);
        source->index_status = status;
    }
    return g_hash_table_contains(source->tracked, path);
}
