#include "fs/os/content.h"

#include "formats/model/schema.h"
#include "fs/os/digest.h"

enum {
    COPY_SIZE = 1 << 20
};

void content_clear(Content *content)
{
    g_clear_pointer(&content->bytes, g_bytes_unref);
    g_clear_pointer(&content->numbering, g_free);
    fd_close(g_steal_fd(&content->model));
    if (content->huge_size)
        fd_close(content->huge);
    content->huge_size = 0;
}

/* Never a mapping: a file that another program shortens would end this one. */
static GBytes *read_file(Content *content, const struct stat *status)
{
    if (status->st_size <= LARGEST_GAME_FILE)
        return fd_read(content->model, (gsize)status->st_size, LARGEST_GAME_FILE);
    content->huge = fcntl(content->model, F_DUPFD_CLOEXEC, 0);
    content->huge_size = (guint64)status->st_size;
    content->huge_stamp = *status;
    return content->huge >= 0 ? fd_read(content->huge, (gsize)status->st_size, DIGESTED_START)
                              : NULL;
}

gboolean content_read(DirEntry entry, Content *content, GError **error)
{
    struct stat status;
    content->model = file_open(entry.dir, entry.name, &status);
    if (content->model >= 0) {
        content->bytes = read_file(content, &status);
    } else if (errno == ELOOP) {
        char target[PATH_MAX];
        const gssize length = readlinkat(entry.dir, entry.name, target, sizeof target);
        content->bytes = length >= 0 ? g_bytes_new(target, (gsize)length) : NULL;
        content->is_link = TRUE;
    }
    return content->bytes || errno == ENOENT || fail_with_errno(error, "cannot read");
}

guint64 content_size(const Content *content)
{
    if (content->huge_size)
        return content->huge_size;
    return content->bytes ? g_bytes_get_size(content->bytes) : 0;
}

gboolean content_equal(const Content *a, const Content *b)
{
    struct stat first;
    struct stat second;
    if (!a->bytes || !b->bytes)
        return a->bytes == b->bytes;
    if (a->huge_size || b->huge_size)
        return a->huge_size == b->huge_size && fstat(a->huge, &first) == 0 &&
               fstat(b->huge, &second) == 0 && same_file(&first, &second);
    return a->is_link == b->is_link && g_bytes_equal(a->bytes, b->bytes);
}

char *content_digest(const Content *content)
{
    if (!content->bytes)
        return g_strdup("0");
    g_autofree char *digest = bytes_digest(content->bytes);
    return g_strdup_printf("%" G_GINT64_MODIFIER "x%s", content_size(content), strchr(digest, '.'));
}

char *content_hash(const Content *content)
{
    if (!content->huge_size)
        return hash_of(bytes_of_gbytes(content->bytes));
    g_autofree char *buffer = g_malloc(COPY_SIZE);
    Hash hash = hash_begin();
    for (guint64 at = 0; at < content->huge_size; at += COPY_SIZE) {
        const Bytes part = {buffer, MIN(content->huge_size - at, COPY_SIZE)};
        if (!fd_read_at(content->huge, buffer, part.length, at))
            return NULL;
        hash_add(&hash, part);
    }
    return hash_end(&hash);
}

gboolean content_has_digest(const Content *content, const char *digest)
{
    if (!content->huge_size)
        return bytes_have_digest(content->bytes, digest);
    g_autofree char *actual = content_digest(content);
    return g_str_equal(actual, digest);
}

gboolean content_write(const Content *content, int fd)
{
    if (!content->huge_size)
        return fd_write(fd, content->bytes);
    g_autofree char *buffer = g_malloc(COPY_SIZE);
    for (off_t at = 0;;) {
        const gssize count = pread(content->huge, buffer, COPY_SIZE, at);
        if (count <= 0)
            return count == 0;
        g_autoptr(GBytes) part = g_bytes_new_static(buffer, (gsize)count);
        if (!fd_write(fd, part))
            return FALSE;
        at += count;
    }
}

static gboolean make_link(Temporary *temporary, GBytes *target_bytes, GError **error)
{
    g_autofree char *target =
        g_strndup(g_bytes_get_data(target_bytes, NULL), g_bytes_get_size(target_bytes));
    return (unlinkat(temporary->dir, temporary->name, 0) == 0 &&
            symlinkat(target, temporary->dir, temporary->name) == 0) ||
           fail_with_errno(error, "cannot make a symbolic link");
}

static gboolean prepare(Temporary *temporary, int dir, const Content *content, FileAttributes like,
                        GError **error)
{
    if (!temporary_open(temporary, dir, TEMPORARY_PREFIX, error))
        return FALSE;
    if (content->is_link)
        return make_link(temporary, content->bytes, error);
    if (content->bytes && !content_write(content, temporary->fd))
        return fail_with_errno(error, "cannot write");
    return temporary_finish(temporary, like, error);
}

static gboolean put(DirEntry entry, const Content *content, gboolean gathers, GError **error)
{
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    temporary.gathers = gathers;
    return prepare(&temporary, entry.dir, content, (FileAttributes){content->model, 0644}, error) &&
           temporary_put(&temporary, entry.name, PUT_OVER, error) && dir_commit(entry.dir, error);
}

gboolean content_put(DirEntry entry, const Content *content, GError **error)
{
    return put(entry, content, FALSE, error);
}

gboolean content_put_gathered(DirEntry entry, const Content *content, GError **error)
{
    return put(entry, content, TRUE, error);
}

static gboolean put_new(Temporary *temporary, const char *name, GError **error)
{
    if (temporary_put(temporary, name, PUT_NEW, error))
        return TRUE;
    if (error && (*error)->code == EEXIST)
        (*error)->code = EAGAIN;
    return FALSE;
}

gboolean content_replace(DirEntry entry, const Content *before, const Content *after,
                         Worker *reaper, struct stat *status, GError **error)
{
    const ExchangeExpected expected = {before->huge_size ? NULL : before->bytes,
                                       &before->huge_stamp};
    if (!after->bytes)
        return file_withdraw(entry, expected, error);
    struct stat old;
    g_auto(Fd) model = after->model < 0 ? file_open(entry.dir, entry.name, &old) : -1;
    FileAttributes like = {after->model, 0644};
    /* An ordinary write would clear the setuid and setgid bits too. */
    if (model >= 0)
        like = (FileAttributes){model, old.st_mode & ~(mode_t)(S_ISUID | S_ISGID), TRUE};
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    if (!prepare(&temporary, entry.dir, after, like, error))
        return FALSE;
    fd_close(g_steal_fd(&model));
    gboolean done = FALSE;
    if (!before->bytes)
        done = put_new(&temporary, entry.name, error);
    else if (before->is_link)
        done = temporary_put(&temporary, entry.name, PUT_OVER, error);
    else
        done = file_exchange(&temporary, entry.name, expected, reaper, error);
    if (done && status)
        fstat(temporary.fd, status);
    return done;
}
