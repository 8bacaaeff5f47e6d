#include "fs/source/container/home.h"

#include "formats/base/bytes.h"
#include "fs/os/shield.h"
#include "fs/os/temporary.h"

#define HOME_PREFIX RESERVED_PREFIX "in-"
#define OWNER_NAME "container"

char *home_path(const char *container, const char *above)
{
    g_autofree char *own = g_path_get_dirname(container);
    g_autofree char *name = g_strconcat(HOME_PREFIX, strrchr(container, '/') + 1, NULL);
    return path_join(above ? above : own, name);
}

/* Two containers of one name could be given the same `-o state=`. */
static gboolean belongs_to(int home, const char *path, const char *container, GError **error)
{
    g_autoptr(GBytes) own = g_bytes_new_static(container, strlen(container));
    const DirEntry owner = {home, OWNER_NAME};
    return file_holds(owner, own) ||
           file_put(owner, own, (FileAttributes){-1, 0644}, PUT_NEW, NULL) ||
           fail(error, EEXIST,
                "%s belongs to another file of that name; choose another -o state=, or remove its "
                "file \"" OWNER_NAME "\" if this one has only moved",
                path);
}

Fd home_make(const char *path, const char *container, gboolean shared, GError **error)
{
    const gboolean is_new = access(path, F_OK) != 0;
    g_auto(Fd) home =
        g_mkdir_with_parents(path, 0700) == 0 ? open(path, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    g_auto(Fd) work = home >= 0 ? dir_open(home, HOME_WORK_NAME, 0755) : -1;
    g_auto(Fd) above = work >= 0 ? dir_open(home, "..", 0) : -1;
    if (above < 0 || (is_new && !dir_sync(above))) {
        fail(error, errno, "cannot make %s (%s); mount with -o ro, or with -o state=DIR", path,
             g_strerror(errno));
        return -1;
    }
    if (shared)
        return belongs_to(home, path, container, error) ? g_steal_fd(&home) : -1;
    g_autoptr(GBytes) all = g_bytes_new_static("*\n", 2);
    if (faccessat(home, ".gitignore", F_OK, 0) != 0)
        file_put((DirEntry){home, ".gitignore"}, all, (FileAttributes){-1, 0644}, PUT_NEW, NULL);
    shield_put_if_excluded(home);
    return g_steal_fd(&home);
}
GHashTable *paths_read(int home, const char *name)
{
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GBytes) bytes = file_read(home, name, G_MAXINT32);
    Bytes rest = bytes ? bytes_of_gbytes(bytes) : (Bytes){"", 0};
    /* One without its NUL was cut short. */
    for (const char *end = NULL; (end = memchr(rest.data, '\0', rest.length));
         rest = (Bytes){end + 1, rest.length - (gsize)(end + 1 - rest.data)})
        if (*rest.data)
            g_hash_table_add(paths, g_strdup(rest.data));
    return paths;
}

static void append_path(gpointer path, gpointer value, gpointer text)
{
    g_string_append_c(g_string_append(text, path), '\0');
}

gboolean paths_write(int home, const char *name, GHashTable *paths, GError **error)
{
    GString *text = g_string_new(NULL);
    g_hash_table_foreach(paths, append_path, text);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    return file_put_private((DirEntry){home, name}, bytes, error);
}
