/* A container's life: opening, timers, closing. */
#include "fs/os/clock.h"
#include "fs/os/temporary.h"
#include "fs/source/container/home.h"
#include "fs/source/container/migrate.h"
#include "fs/source/container/private.h"

static const ContainerKind *kind_at(const char *path)
{
    struct stat status;
    g_auto(Fd) fd =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_open(AT_FDCWD, path, &status) : -1;
    return fd >= 0 ? container_kind_of(fd) : NULL;
}

gboolean container_sniff(const char *path)
{
    return kind_at(path) != NULL;
}

gboolean container_sniff_image(const char *path)
{
    return kind_at(path) == &IMAGE_KIND;
}

static GHashTable *paths_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean open_home(Container *container, GError **error)
{
    const ContainerOptions *options = &container->options;
    g_autofree char *home = home_path(options->path, options->home);
    container->state_path = path_join(home, HOME_STATE_NAME);
    container->keep_path = path_join(home, HOME_WORK_NAME);
    if (!options->read_only && access(home, F_OK) != 0 && errno == ENOENT)
        container->new_home = g_strdup(home);
    container->home = options->read_only
                          ? open(home, O_PATH | O_DIRECTORY | O_CLOEXEC)
                          : home_make(home, options->path, options->home != NULL, error);
    container->journal = journal_new(container->home);
    return options->read_only || container->home >= 0;
}

Container *container_open(const ContainerOptions *options, GError **error)
{
    g_autofree char *above = g_path_get_dirname(options->path);
    Container *container = g_new(Container, 1);
    *container = (Container){
        *options,
        {open(above, O_PATH | O_DIRECTORY | O_CLOEXEC), strrchr(options->path, '/') + 1},
        .home = -1,
        .revealed = paths_new(),
        .touched = paths_new(),
        .held = paths_new(),
        .departed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    const gboolean opened =
        (container->listing = listing_open(container->file, container->revealed, error)) &&
        (container->folder = working_folder_new(options->read_only && !options->watched, error)) &&
        open_home(container, error);
    problems_open(container);
    file_stand_in_add(reading_stand_in, container);
    if (!opened)
        g_clear_pointer(&container, container_close);
    return container;
}

static void sweep(const Container *container)
{
    g_autoptr(GPtrArray) names = dir_list(container->file.dir);
    for (guint i = 0; names && i < names->len; i++)
        if (g_str_has_prefix(names->pdata[i], TEMPORARY_PREFIX) &&
            temporary_is_abandoned(container->file.dir, names->pdata[i]))
            unlinkat(container->file.dir, names->pdata[i], 0);
}

gboolean container_begin(Container *container, State *state, GError **error)
{
    container->state = state;
    if (!container->options.read_only) {
        sweep(container);
        if (!home_migrate(container->home, container->listing, container->journal, error))
            return FALSE;
    }
    follow_add_entries(container);
    if (!write_back_resume(container, error) || !follow_lay_entries(container, error))
        return FALSE;
    g_clear_pointer(&container->new_home, g_free);
    write_back_finish(container);
    return TRUE;
}

gint64 container_tick(Container *container)
{
    if (!container)
        return G_MAXINT64;
    const gint64 now = clock_now();
    container_end_altering(container, FALSE, NULL);
    if (container->held_due && container->held_due <= now)
        container_take_held(container, NULL);
    if (container->options.watched && container->poll_due <= now) {
        container->poll_due = now + POLL_INTERVAL;
        container_refresh(container);
    }
    const gint64 due = write_back_tick(container, now);
    return MIN(MIN(due, container->held_due ? container->held_due : G_MAXINT64),
               container->options.watched ? container->poll_due : G_MAXINT64);
}

void container_close(Container *container)
{
    if (container->state) {
        container_hasten(container);
        write_back_finish(container);
    }
    file_stand_in_remove(container);
    g_clear_pointer(&container->folder, working_folder_free);
    g_clear_pointer(&container->listing, listing_free);
    g_clear_pointer(&container->journal, journal_free);
    if (container->new_home)
        remove_tree(AT_FDCWD, container->new_home);
    else if (container->home >= 0 && !container->options.read_only)
        unlinkat(container->home, HOME_WORK_NAME, AT_REMOVEDIR);
    problems_close(container);
    g_hash_table_unref(container->revealed);
    g_hash_table_unref(container->touched);
    g_hash_table_unref(container->held);
    g_hash_table_unref(container->departed);
    dir_entry_clear(&container->file);
    fd_close(container->home);
    g_free(container->backup_of);
    g_free(container->backup);
    g_free(container->new_home);
    g_free(container->keep_path);
    g_free(container->state_path);
    g_free(container);
}
