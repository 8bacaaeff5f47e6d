/* Errors, descriptors and whole files. A path that is relative to a directory descriptor has no
 * symbolic link in it followed. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The code of each error in this domain is an errno. */
#define SAVEFS_ERROR g_quark_from_static_string("savefs")

/* Both return FALSE. The first ends the message with the text of the current errno. */
gboolean fail_with_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean fail(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A descriptor that g_auto closes, with errno kept. */
typedef int Fd;
void fd_close(Fd fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, fd_close, -1)

/* A path that leads to the open file itself, for calls that take no descriptor. */
char *fd_path(int fd);

/* A name in a directory that is open. */
typedef struct {
    Fd dir;
    const char *name;
} DirEntry;

void dir_entry_clear(DirEntry *entry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DirEntry, dir_entry_clear)
#define DIR_ENTRY_INIT                                                                             \
    {                                                                                              \
        -1, NULL                                                                                   \
    }

/* An O_PATH descriptor for the directory `path` ("" for `root` itself), or -1 with errno. With a
 * `mode` other than 0, makes what is missing, durably. */
Fd dir_open(int root, const char *path, mode_t mode);

/* The sorted names in a directory, or NULL with errno. */
GPtrArray *dir_list(int dir);

gboolean dir_sync(int dir);
/* The same, with a message for a failure. */
gboolean dir_commit(int dir, GError **error);

/* Removes a file, or a directory with all that is in it. */
gboolean remove_tree(int dir, const char *name);

/* rename(2) that fails with EEXIST if the new name is taken. */
int rename_new(int from_dir, const char *from, int to_dir, const char *to);

/* The status of a name, or of `dir` itself for "". It is asked for anew where the filesystem caches
 * it. Sets errno. */
gboolean file_status(int dir, const char *name, struct stat *status);
/* Makes file_status fail with ENOENT for all files on this device. A daemon that asked its own
 * mount would wait for ever. */
void file_status_hide_device(dev_t device);
/* The device that a path is on, without asking its filesystem; or 0. */
dev_t path_device(const char *path);

/* Opens a regular file for reading, without blocking on what turns out to be something else. */
Fd file_open(int dir, const char *name, struct stat *status);
/* The same for a caller who reads no more than the first `most` bytes. With 0, the descriptor is
 * always that of the file itself. */
Fd file_open_start(int dir, const char *name, guint64 most, struct stat *status);

/* A file may be a placeholder whose content lies elsewhere. The functions that open a file show it
 * to each function that is added here, which may close `fd` and return another descriptor with that
 * content; or -1 with errno, which is EAGAIN to have the name opened again. */
typedef Fd (*FileStandInFunc)(Fd fd, const struct stat *status, guint64 most, gpointer data);
void file_stand_in_add(FileStandInFunc func, gpointer data);
void file_stand_in_remove(gpointer data);

/* Up to `most` bytes from the start of a file, or NULL with errno. `size` is a hint. */
GBytes *fd_read(int fd, gsize size, gsize most);
GBytes *file_read(int dir, const char *name, gsize most);
/* The same as a string, which ends at any NUL. */
char *file_read_text(int dir, const char *name, gsize most);

/* Whether a file has just these bytes. If not, errno is 0 unless it could not be read. */
gboolean fd_holds(int fd, GBytes *bytes);
/* Makes an empty file, unless the name is taken. */
gboolean file_touch(int dir, const char *name);

gboolean fd_write(int fd, GBytes *bytes);
/* All of it at an offset, or FALSE with errno; which is ENODATA if the file ends too soon. */
gboolean fd_write_at(int fd, const void *data, gsize length, guint64 offset);
gboolean fd_read_at(int fd, void *data, gsize length, guint64 offset);

/* Copies some bytes from one file to another, in the kernel where it can. Sets errno. */
gboolean fd_copy_at(int from, guint64 from_offset, int to, guint64 to_offset, guint64 length);

/* Turns a value from the machine's byte order to that of stored files, or back. Consumes a floating
 * reference, and returns a full one. */
GVariant *variant_little_endian(GVariant *value);

/* "a/b", where either part may be empty. */
char *path_join(const char *first, const char *second);
/* Absolute and without links, as far as the path exists. */
char *path_resolve(const char *path);
/* The directory of a relative path, "" at the top; `name` points at the rest. */
char *path_split(const char *path, const char **name);
/* What follows `ancestor` in `path`: "" if they are the same, NULL if it is no ancestor. */
const char *path_below(const char *ancestor, const char *path);
/* Whether a relative path has no name that is empty, "." or "..". */
gboolean path_stays_within(const char *path);
/* Removes the keys that are `ancestor` or lie below it, and returns how many there were. */
guint paths_remove_below(GHashTable *table, const char *ancestor);

gint64 timespec_to_ns(struct timespec time);
struct timespec timespec_of_ns(gint64 ns);

/* Whether two looks at a name show the same file; and that file with the same content, as far as
 * times and size tell. */
gboolean same_file(const struct stat *a, const struct stat *b);
gboolean same_stamp(const struct stat *a, const struct stat *b);
