/* Edits that wait for an archive which another program has replaced. They go to the history. */
#include "fs/source/container/rewrite.h"

/* What some changes have made of a path. Each borrows from those. */
typedef struct {
    const ContainerChange *last;
    const ContainerChange *written; /* the one that gave it its content; or NULL */
} Outcome;

static GHashTable *find_outcomes(const GPtrArray *batches)
{
    GHashTable *outcomes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint b = 0; b < batches->len; b++) {
        const GArray *changes = batches->pdata[b];
        g_autofree Outcome *next = g_new0(Outcome, changes->len + 1);
        for (guint i = 0; i < changes->len; i++) {
            const ContainerChange *change = change_at(changes, i);
            const Outcome *earlier =
                change->before ? g_hash_table_lookup(outcomes, change->before->path) : NULL;
            next[i] = (Outcome){change, change->content || !earlier ? change : earlier->written};
            if (change->before)
                g_hash_table_replace(outcomes, change->before->path, g_new0(Outcome, 1));
        }
        for (guint i = 0; i < changes->len; i++)
            if (next[i].last->after)
                g_hash_table_replace(outcomes, next[i].last->after->path,
                                     g_memdup2(&next[i], sizeof *next));
    }
    return outcomes;
}

/* What the archive has anyway, as after a crash right behind its writing, is no loss. */
gboolean give_way_all(Container *container, const GPtrArray *batches, const Listing *listing,
                      GError **error)
{
    g_autoptr(GHashTable) outcomes = find_outcomes(batches);
    GHashTableIter each;
    g_hash_table_iter_init(&each, outcomes);
    gpointer path = NULL;
    for (const Outcome *outcome = NULL;
         g_hash_table_iter_next(&each, &path, (gpointer *)&outcome);) {
        const ContainerItem *item = listing_item(listing, path);
        const char *content = outcome->written ? outcome->written->content : NULL;
        const gboolean has_it = content
                                    ? listing_holds(listing, path, outcome->written->after->digest)
                                    : !item == !outcome->last;
        if (!has_it && !problems_give_way(container, path, content, error))
            return FALSE;
    }
    return container->options.read_only ||
           journal_restart(container->journal, listing, NULL, error);
}

/* The entries are left as the new listing's, for the caller to compare. */
gboolean give_way_to_listing(Container *container, const Listing *listing, GError **error)
{
    g_clear_pointer(&container->write_back, rewrite_free);
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(batches, working_folder_unstored(container->folder, container->listing));
    if (!container->options.read_only && !give_way_all(container, batches, listing, error))
        return FALSE;
    const GArray *changes = batches->pdata[0];
    for (guint i = 0; i < changes->len; i++)
        g_hash_table_remove(container->listing->items, change_path(change_at(changes, i)));
    working_folder_send(container->folder);
    working_folder_arrive(container->folder);
    g_clear_error(&container->failure);
    container->store_due = 0;
    container->given_up = container->batches;
    return TRUE;
}
