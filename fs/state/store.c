#include "fs/state/store.h"

#include "fs/os/shield.h"
#include "fs/os/temporary.h"
#include "fs/state/migrate.h"

#define VERSION_NAME "version"
#define VERSION_PREFIX "savefs state "
#define FILES_NAME "files"
#define WRITER_PREFIX "writer-"
#define ADVICE "move it away, or mount with -o ro, or with -o state=DIR"

enum {
    VERSION = 2,
    PRIVATE_DIRECTORY = 0700
};

struct StateStore {
    Fd source;
    char *path;
    gboolean in_source;
    Fd root; /* the directory that `mark` is in */
    Temporary mark;
    Fd unsynced;      /* the directory in which store_make_quickly made one last; or -1 */
    gboolean current; /* it was seen to be of this release's version */
    char *preview;    /* the folder that has the scratch files of version 1; or NULL */
};

StateStore *store_new(int source, const char *source_path, const char *directory)
{
    StateStore *store = g_new(StateStore, 1);
    *store =
        (StateStore){.source = fcntl(source, F_DUPFD_CLOEXEC, 0),
                     .path = directory ? g_strdup(directory) : path_join(source_path, STATE_NAME),
                     .in_source = !directory,
                     .root = -1,
                     .mark = TEMPORARY_INIT,
                     .unsynced = -1};
    return store;
}

static void drop_mark(StateStore *store)
{
    temporary_clear(&store->mark);
    fd_close(g_steal_fd(&store->root));
}

gboolean store_sync(StateStore *store)
{
    if (store->unsynced >= 0 && !dir_sync(store->unsynced))
        return FALSE;
    fd_close(g_steal_fd(&store->unsynced));
    return TRUE;
}

static void drop_preview(StateStore *store)
{
    if (store->preview)
        remove_tree(AT_FDCWD, store->preview);
    g_clear_pointer(&store->preview, g_free);
}

void store_free(StateStore *store)
{
    drop_preview(store);
    store_sync(store);
    fd_close(store->unsynced);
    drop_mark(store);
    fd_close(store->source);
    g_free(store->path);
    g_free(store);
}

static Fd open_root(const StateStore *store, mode_t mode)
{
    if (store->in_source)
        return dir_open(store->source, STATE_NAME, mode);
    if (mode && g_mkdir_with_parents(store->path, (int)mode) != 0)
        return -1;
    return open(store->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* `version` is 0 for a directory that has none yet, and nothing that would need one. */
static gboolean check_version(const StateStore *store, int root, guint64 *version, GError **error)
{
    g_autofree char *text = file_read_text(root, VERSION_NAME, 64);
    *version = 0;
    if (!text && errno == ENOENT && faccessat(root, FILES_NAME, F_OK, 0) != 0)
        return TRUE;
    if (!text)
        return fail(error, EIO, "%s is damaged: cannot read its " VERSION_NAME " (%s); " ADVICE,
                    store->path, g_strerror(errno));
    if (!g_str_has_prefix(text, VERSION_PREFIX) ||
        !g_ascii_string_to_unsigned(g_strstrip(text + strlen(VERSION_PREFIX)), 10, 1, G_MAXUINT32,
                                    version, NULL))
        return fail(error, EIO,
                    "%s is damaged: its " VERSION_NAME " should read \"" VERSION_PREFIX
                    "%d\"; " ADVICE,
                    store->path, VERSION);
    return *version <= VERSION ||
           fail(error, EIO,
                "%s is from a newer savefs: it has version %u, and this one knows %d; upgrade, "
                "or " ADVICE,
                store->path, (guint)*version, VERSION);
}

gboolean store_check(const StateStore *store, GError **error)
{
    g_auto(Fd) root = open_root(store, 0);
    guint64 version = 0;
    if (root >= 0)
        return check_version(store, root, &version, error);
    return errno == ENOENT ||
           fail(error, errno, "cannot open %s (%s); " ADVICE, store->path, g_strerror(errno));
}

static gboolean put_text(int root, const char *name, const char *text, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return file_put((DirEntry){root, name}, bytes, (FileAttributes){-1, 0644}, PUT_OVER, error);
}

gboolean store_is_version_1(StateStore *store)
{
    g_auto(Fd) root = store->current ? -1 : open_root(store, 0);
    guint64 version = 0;
    if (root >= 0 && check_version(store, root, &version, NULL))
        store->current = version == VERSION;
    return version == 1;
}

/* Until the version is written, a state of version 1 is whole as it was, and the next try starts
 * anew. After that, what is left of it is ignored. */
static gboolean bring_up_to_date(const StateStore *store, guint64 version, GError **error)
{
    g_autofree char *text = g_strdup_printf(VERSION_PREFIX "%d\n", VERSION);
    g_auto(Fd) files = version == 1 ? dir_open(store->root, FILES_NAME, 0) : -1;
    if (version == 1 && files < 0 && errno != ENOENT)
        return fail_with_errno(error, "cannot open " FILES_NAME);
    if (files >= 0 && !migrate_extract_scratch(files, files, store->source, error))
        return FALSE;
    /* For those who keep the source itself in git. */
    if (version == 0 && store->in_source && !put_text(store->root, ".gitignore", "*\n", error))
        return FALSE;
    if (store->in_source)
        shield_put_if_excluded(store->root);
    if (!put_text(store->root, VERSION_NAME, text, error) || !dir_commit(store->root, error))
        return FALSE;
    if (files >= 0)
        migrate_trim_overlays(files);
    return TRUE;
}

gboolean store_begin(StateStore *store, GError **error)
{
    struct stat status;
    if (store->mark.fd >= 0 && fstat(store->mark.fd, &status) == 0 && status.st_nlink > 0)
        return TRUE;
    drop_mark(store); /* someone removed the directory */
    store->root = open_root(store, PRIVATE_DIRECTORY);
    guint64 version = 0;
    if (store->root < 0)
        return fail_with_errno(error, "cannot make %s", store->path);
    if (!check_version(store, store->root, &version, error))
        return FALSE;
    if (temporary_open(&store->mark, store->root, WRITER_PREFIX, error) &&
        (version == VERSION || bring_up_to_date(store, version, error)))
        return TRUE;
    drop_mark(store);
    g_prefix_error(error, "%s: ", store->path);
    return FALSE;
}

void store_recover(const StateStore *store)
{
    g_auto(Fd) root = open_root(store, 0);
    g_autoptr(GPtrArray) names = root >= 0 ? dir_list(root) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!g_str_has_prefix(name, WRITER_PREFIX) || !temporary_is_abandoned(root, name))
            continue;
        /* Its owner may have left names that are not on the disk yet. */
        g_auto(Fd) disk = openat(root, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        syncfs(disk);
        temporaries_sweep(store->source);
        if (!store->in_source)
            temporaries_sweep(root);
        unlinkat(root, name, 0);
    }
}

Fd store_find(const StateStore *store, const char *path)
{
    g_autofree char *inner =
        path_join(store->in_source ? STATE_NAME "/" FILES_NAME : FILES_NAME, path);
    if (store->in_source)
        return dir_open(store->source, inner, 0);
    g_auto(Fd) root = open_root(store, 0);
    return root >= 0 ? dir_open(root, inner, 0) : -1;
}

Fd store_find_scratch(StateStore *store, const char *path)
{
    if (!store_is_version_1(store))
        return store_find(store, path);
    const gboolean first = !store->preview;
    if (first && !(store->preview = g_dir_make_tmp("savefs-XXXXXX", NULL)))
        return -1;
    g_auto(Fd) preview = open(store->preview, O_PATH | O_DIRECTORY | O_CLOEXEC);
    g_auto(Fd) files = first ? store_find(store, "") : -1;
    g_autoptr(GError) error = NULL;
    if (files < 0 || migrate_extract_scratch(files, preview, store->source, &error))
        return dir_open(preview, path, 0);
    drop_preview(store);
    errno = error->code;
    return -1;
}

Fd store_make(StateStore *store, const char *path, GError **error)
{
    if (!store_begin(store, error))
        return -1;
    g_autofree char *inner = path_join(FILES_NAME, path);
    const Fd dir = store_sync(store) ? dir_open(store->root, inner, PRIVATE_DIRECTORY) : -1;
    if (dir < 0)
        fail_with_errno(error, "cannot make %s/%s", store->path, inner);
    return dir;
}

Fd store_make_quickly(StateStore *store, const char *path, GError **error)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autofree char *above = path_split(path, &entry.name);
    if ((entry.dir = store_make(store, above, error)) < 0)
        return -1;
    if (mkdirat(entry.dir, entry.name, PRIVATE_DIRECTORY) == 0)
        store->unsynced = fcntl(entry.dir, F_DUPFD_CLOEXEC, 0);
    return store->unsynced >= 0 ? dir_open(entry.dir, entry.name, 0)
                                : store_make(store, path, error);
}
