/* What `savefs check` has to say of a container. */
#include "fs/source/container/home.h"
#include "fs/source/container/migrate.h"
#include "fs/source/container/private.h"
#include "fs/state/history.h"

#define CONFLICTS_NAME "conflicts"

enum {
    MOST_REASONS = 20
};

void problems_open(Container *container)
{
    container->conflicts = paths_read(container->home, CONFLICTS_NAME);
    container->refusals = left_out_new();
    container->failures = left_out_new();
    container->unread = left_out_new();
}

void problems_close(Container *container)
{
    g_hash_table_unref(container->conflicts);
    g_hash_table_unref(container->refusals);
    g_hash_table_unref(container->failures);
    g_hash_table_unref(container->unread);
    g_clear_error(&container->trouble);
    g_clear_error(&container->failure);
}

void problems_note(GHashTable *reasons, const char *path, const char *why)
{
    if (g_hash_table_size(reasons) < MOST_REASONS)
        g_hash_table_replace(reasons, g_strdup(path), g_strdup(why));
}

gboolean problems_keep(const Container *container, const char *path, const char *content,
                       GError **error)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autofree char *above = content ? path_split(content, &entry.name) : NULL;
    entry.dir = above ? open(above, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    return entry.dir < 0 ||
           history_keep(container->state, path, entry, KEEP_GAME | KEEP_LEAVING, error);
}

gboolean problems_give_way(Container *container, const char *path, const char *content,
                           GError **error)
{
    g_hash_table_add(container->conflicts, g_strdup(path));
    if (container->options.read_only)
        return TRUE;
    g_message("%s: an edit gave way, as another program has changed %s", path,
              container->file.name);
    return problems_keep(container, path, content, error) &&
           paths_write(container->home, CONFLICTS_NAME, container->conflicts, error);
}

typedef struct {
    ContainerProblemFunc func;
    gpointer data;
} Listener;

static GList *sorted_paths(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
}

static void tell_reasons(Listener listener, GHashTable *reasons, ProblemSeverity severity,
                         const char *outcome)
{
    g_autoptr(GList) paths = sorted_paths(reasons);
    for (const GList *path = paths; path; path = path->next) {
        const char *why = g_hash_table_lookup(reasons, path->data);
        g_autofree char *message = g_strconcat(outcome, why == path->data ? NULL : why, NULL);
        listener.func(severity, path->data, message, listener.data);
    }
}

/* A name that would lead out of the tree is no path to report it under. */
static void tell_left_out(Listener listener, GHashTable *left_out)
{
    g_autoptr(GList) paths = sorted_paths(left_out);
    for (const GList *path = paths; path; path = path->next) {
        g_autofree char *quoted = quote(path->data);
        g_autofree char *message =
            g_strdup_printf("the entry %s is not shown, and stays as it is: %s", quoted,
                            (const char *)g_hash_table_lookup(left_out, path->data));
        listener.func(SEVERITY_WARNING, "", message, listener.data);
    }
}

void container_report(const Container *container, ContainerProblemFunc func, gpointer data)
{
    if (!container)
        return;
    const Listener listener = {func, data};
    g_autoptr(GError) busy = NULL;
    if (container->trouble)
        func(SEVERITY_ERROR, "", container->trouble->message, data);
    else if (container_is_image(container) &&
             !container->listing->kind->is_free(container->file, &busy))
        func(SEVERITY_WARNING, "", busy->message, data);
    if (container->failure)
        func(SEVERITY_ERROR, "", container->failure->message, data);
    if (container->options.read_only &&
        (container->store_due || home_has_unmigrated_edits(container->home)))
        func(SEVERITY_NOTE, "",
             "some edits wait beside the archive; they reach it with the next mount or change",
             data);
    tell_left_out(listener, container->listing->left_out);
    tell_reasons(listener, container->unread, SEVERITY_WARNING,
                 "it cannot be read, and stays as it is: ");
    tell_reasons(
        listener, container->conflicts, SEVERITY_ERROR,
        "an edit was not written, as another program changed the archive or image first; \"savefs "
        "log\" has any content that you wrote, for \"savefs restore\" with that step's number, and "
        "\"savefs revert\" drops this error");
    tell_reasons(listener, container->failures, SEVERITY_ERROR, "not saved: ");
    tell_reasons(listener, container->refusals, SEVERITY_NOTE, "a change was refused: ");
}

void container_revert(Container *container, const char *path)
{
    if (!container)
        return;
    paths_remove_below(container->refusals, path);
    paths_remove_below(container->failures, path);
    if (paths_remove_below(container->conflicts, path) > 0)
        paths_write(container->home, CONFLICTS_NAME, container->conflicts, NULL);
}
