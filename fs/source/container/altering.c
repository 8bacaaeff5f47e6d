/* From what a request does in the working folder to changes of the container. */
#include "fs/os/clock.h"
#include "fs/os/exchange.h"
#include "fs/source/container/private.h"

/* Git's own files are in no container, nor are those that it gives a merge driver. */
static gboolean stays_outside(const Container *container, const char *path)
{
    return !container || path_below(GIT_NAME, path) ||
           (g_str_has_prefix(path, GIT_TEMPORARY_PREFIX) &&
            !working_entry(container->folder, path));
}

static void touch(GHashTable *touched, const char *path, Touch why)
{
    g_hash_table_insert(
        touched, g_strdup(path),
        GUINT_TO_POINTER(why | GPOINTER_TO_UINT(g_hash_table_lookup(touched, path))));
}

static gboolean may_have_name(const Container *container, const char *path, mode_t type,
                              GError **error)
{
    const Listing *listing = container->listing;
    const WorkingEntry *entry = working_entry(container->folder, path);
    const char *why = g_hash_table_lookup(listing->left_out, path);
    if (why)
        return fail(error, EPERM, "an entry that is not shown has this name: %s", why);
    if (item_path_is_ours(path))
        return fail(error, EPERM, "savefs needs this name for itself");
    return !*path || (entry && (!type || (entry->item.mode & S_IFMT) == (type & S_IFMT))) ||
           (item_path_is_admitted(path, error) &&
            listing->kind->admits(listing->reader, path, type, error));
}

/* The Mac ignores letter case. A file may take its own name in another. */
static gboolean is_distinct(const Container *container, ContainerAltering altering, GError **error)
{
    const Listing *listing = container->listing;
    const char *path = altering.to ? altering.to : altering.path;
    g_autofree char *rival = listing->kind->find_rival && !working_entry(container->folder, path)
                                 ? listing->kind->find_rival(listing->reader, path)
                                 : NULL;
    return !rival || (altering.to && g_str_equal(rival, altering.path)) ||
           fail(error, EEXIST, "the Mac takes this name for that of %s", rival);
}

static gboolean may_alter(const Container *container, ContainerAltering altering, GError **error)
{
    const Listing *listing = container->listing;
    const char *path = altering.path;
    if (!container_may_save(container, error))
        return FALSE;
    if (altering.links && container_is_image(container))
        return fail(error, EPERM, "a Mac's disk has no hard links");
    if (!altering.leaves)
        return may_have_name(container, path, altering.type, error) &&
               (altering.is_target || is_distinct(container, altering, error));
    return !*path || ((!listing->kind->lets_go ||
                       listing->kind->lets_go(listing->reader, path, altering.to, error)) &&
                      (!altering.to || is_distinct(container, altering, error)));
}

gboolean container_begin_altering(Container *container, ContainerAltering altering, GError **error)
{
    if (stays_outside(container, altering.path))
        return TRUE;
    if (altering.to && stays_outside(container, altering.to))
        altering.to = NULL;
    container_refresh(container);
    const char *path = altering.path;
    WorkingEntry *entry = working_entry(container->folder, path);
    g_autoptr(GError) refusal = NULL;
    if (!may_alter(container, altering, &refusal) ||
        (entry && (!altering.leaves || reading_is_open(container, entry)) &&
         !reading_fill(container, entry, &refusal))) {
        /* Emacs tries to lock each file with a link, and does without. */
        if (refusal->code != EXDEV && refusal->code != EBUSY && !S_ISLNK(altering.type))
            problems_note(container->refusals, altering.to ? altering.to : path, refusal->message);
        g_propagate_error(error, g_steal_pointer(&refusal));
        return FALSE;
    }
    if (altering.leaves)
        follow_conceal(container, path);
    if (!altering.opens)
        touch(container->touched, path, altering.leaves ? TOUCH_LEAVING : TOUCH_WRITTEN);
    return TRUE;
}

void container_note_written(Container *container, const char *path)
{
    if (stays_outside(container, path))
        return;
    container_refresh(container);
    touch(container->touched, path, TOUCH_WRITTEN);
}

static void look_at_all(Container *container, const GArray *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        const char *path = change_path(change_at(changes, i));
        WorkingEntry *entry = working_entry(container->folder, path);
        if (entry)
            working_folder_look(container->folder, entry);
        g_hash_table_remove(container->failures, path);
    }
}

static gboolean take(Container *container, GArray *changes, GError **error)
{
    if (changes->len == 0)
        return TRUE;
    if (!container_may_save(container, error) ||
        !(follow_is_current(container) || fail(error, EAGAIN, KEEPS_CHANGING)) ||
        !traits_hand_on(container, changes, error) || !write_back_take(container, changes, error))
        return FALSE;
    look_at_all(container, changes);
    traits_settle(container, changes);
    if (!container->store_due)
        follow_container(container, changes, &container->trouble);
    return TRUE;
}

static void keep_refused(Container *container, const GArray *changes, const GError *why)
{
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        g_autofree char *file = path_join(container->folder->path, change_path(change));
        if (change->content)
            problems_keep(container, change->after->path, file, NULL);
        if (change->content || i == 0)
            problems_note(container->failures, change_path(change), why->message);
    }
}

/* Whether a held path is at or below a touched one. It has no entry yet, so this goes by names. */
static gboolean is_covered(gpointer path, gpointer why, gpointer touched)
{
    g_autofree char *above = g_strdup(path);
    for (char *slash = above + strlen(above); slash; slash = strrchr(above, '/')) {
        *slash = '\0';
        if (g_hash_table_contains(touched, above))
            return TRUE;
    }
    return FALSE;
}

typedef struct {
    gboolean keeps; /* what is refused, in the history */
    const char *path;
    const char *codes; /* for that path, if it has none; or NULL */
} Taking;

static gboolean take_paths(Container *container, GHashTable *touched, Taking how, GError **error)
{
    if (g_hash_table_size(touched) == 0)
        return TRUE;
    if (touched != container->held)
        g_hash_table_foreach_remove(container->held, is_covered, touched);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GArray) changes = working_folder_scan(container->folder, touched, &failure);
    for (guint i = 0; changes && how.codes && i < changes->len; i++) {
        ContainerItem *after = change_at(changes, i)->after;
        if (after && g_str_equal(after->path, how.path) && !finder_code_is_set(after->codes))
            memcpy(after->codes, how.codes, sizeof after->codes);
    }
    const gboolean taken = changes && take(container, changes, &failure);
    if (!taken && changes && how.keeps)
        keep_refused(container, changes, failure);
    if (!taken)
        follow_put_back(container, touched);
    g_hash_table_remove_all(touched);
    if (taken)
        return TRUE;
    container->is_stale |= failure->code == EAGAIN;
    return fail(error, how.keeps && failure->code == EAGAIN ? EBUSY : failure->code, "%s",
                failure->message);
}

static gboolean hold_if_new(gpointer path, gpointer why, gpointer data)
{
    Container *container = data;
    if ((GPOINTER_TO_UINT(why) & TOUCH_LEAVING) || working_entry(container->folder, path))
        return FALSE;
    touch(container->held, path, TOUCH_WRITTEN);
    container->held_due = clock_now() + STEP_GAP;
    return TRUE;
}

gboolean container_end_altering(Container *container, gboolean may_wait, GError **error)
{
    if (container && may_wait)
        g_hash_table_foreach_remove(container->touched, hold_if_new, container);
    return !container || take_paths(container, container->touched, (Taking){TRUE}, error);
}

/* The request may have more to do at that path, so it stays touched if it is. */
gboolean container_take_game(Container *container, const char *path, const char *codes,
                             GError **error)
{
    if (stays_outside(container, path))
        return TRUE;
    g_autoptr(GHashTable) alone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    touch(alone, path, TOUCH_WRITTEN | TOUCH_LEAVING);
    return take_paths(container, alone,
                      (Taking){FALSE, path, container_is_image(container) ? codes : NULL}, error);
}

gboolean container_take_held(Container *container, GError **error)
{
    container->held_due = 0;
    if (g_hash_table_size(container->held) > 0)
        container_refresh(container);
    return take_paths(container, container->held, (Taking){TRUE}, error);
}

guint64 container_hasten(Container *container)
{
    if (!container || container->options.read_only)
        return 0;
    container_end_altering(container, FALSE, NULL);
    container_take_held(container, NULL);
    container->batches += container->failure && !container->write_back;
    return container->batches;
}

gboolean container_sync(Container *container, GError **error)
{
    return !container || container->options.read_only || journal_sync(container->journal, error);
}

gboolean container_set_finder_codes(Container *container, const char *path, const char *type,
                                    const char *creator, GError **error)
{
    container_take_held(container, NULL);
    container_refresh(container);
    if (!container_finder_codes(container, path))
        return fail(error, EOPNOTSUPP, "it is not a file on the Mac's disk");
    ContainerItem before = working_entry(container->folder, path)->item;
    before.digest = NULL;
    ContainerItem after = before;
    memcpy(after.codes, type ? type : before.codes, FINDER_CODE_SIZE);
    memcpy(after.codes + FINDER_CODE_SIZE, creator ? creator : before.codes + FINDER_CODE_SIZE,
           FINDER_CODE_SIZE);
    g_autoptr(GArray) changes = changes_new();
    if (memcmp(before.codes, after.codes, sizeof after.codes) != 0)
        changes_add(changes, &before, &after, NULL);
    return take(container, changes, error);
}
