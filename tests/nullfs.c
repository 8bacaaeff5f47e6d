/* nullfs MOUNTPOINT: a filesystem that does nothing, as the benchmark's floor for `sed -i`. It has
 * the kernel cache all that savefs does, and waits for requests in the same way. A name that starts
 * with a digit is a file, one that starts with "sed" is absent, and any other is a directory. */
#include <errno.h>
#include <fcntl.h>
#include <fuse_lowlevel.h>
#include <poll.h>
#include <stdlib.h>

#include "fs/fuse/spin.h"

#define CONTENT "type = 1\nx = 100\ny = 100\n"

static const double FOREVER = 1e9;

/* Files have the even numbers. */
static struct stat status_of(fuse_ino_t id)
{
    return (struct stat){.st_ino = id,
                         .st_mode = id % 2 ? S_IFDIR | 0755 : S_IFREG | 0644,
                         .st_nlink = 1,
                         .st_size = sizeof CONTENT - 1};
}

static struct fuse_entry_param new_entry(gboolean is_file)
{
    static fuse_ino_t count;
    const fuse_ino_t id = 2 * ++count + !is_file;
    return (struct fuse_entry_param){id, 0, status_of(id), FOREVER, FOREVER};
}

static void on_init(void *data, struct fuse_conn_info *connection)
{
    connection->want &= ~(unsigned)(FUSE_CAP_HANDLE_KILLPRIV | FUSE_CAP_AUTO_INVAL_DATA);
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    struct fuse_entry_param entry = new_entry(g_ascii_isdigit(*name));
    entry.ino *= !g_str_has_prefix(name, "sed");
    fuse_reply_entry(request, &entry);
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    const struct stat status = status_of(id);
    fuse_reply_attr(request, &status, FOREVER);
}

static void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int changes,
                       struct fuse_file_info *file)
{
    on_getattr(request, id, file);
}

static void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    file->keep_cache = TRUE;
#if FUSE_VERSION >= FUSE_MAKE_VERSION(3, 11)
    file->noflush = TRUE;
#endif
    fuse_reply_open(request, file);
}

static void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                      struct fuse_file_info *file)
{
    const struct fuse_entry_param entry = new_entry(TRUE);
    fuse_reply_create(request, &entry, file);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    fuse_reply_buf(request, CONTENT, offset ? 0 : MIN(size, sizeof CONTENT - 1));
}

static void on_write(fuse_req_t request, fuse_ino_t id, const char *data, size_t size, off_t offset,
                     struct fuse_file_info *file)
{
    fuse_reply_write(request, size);
}

static void on_flush(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    fuse_reply_err(request, 0);
}

static void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name,
                      fuse_ino_t new_parent, const char *new_name, unsigned flags)
{
    fuse_reply_err(request, 0);
}

/* With ENOSYS the kernel would stop asking, which a filesystem that has attributes cannot have. */
static void on_getxattr(fuse_req_t request, fuse_ino_t id, const char *name, size_t size)
{
    fuse_reply_err(request, EOPNOTSUPP);
}

static void on_setxattr(fuse_req_t request, fuse_ino_t id, const char *name, const char *value,
                        size_t size, int flags)
{
    fuse_reply_err(request, EOPNOTSUPP);
}

static const struct fuse_lowlevel_ops REQUESTS = {
    .init = on_init,
    .lookup = on_lookup,
    .getattr = on_getattr,
    .setattr = on_setattr,
    .open = on_open,
    .create = on_create,
    .read = on_read,
    .write = on_write,
    .flush = on_flush,
    .rename = on_rename,
    .getxattr = on_getxattr,
    .setxattr = on_setxattr,
};

static void serve(struct fuse_session *session)
{
    struct pollfd kernel = {fuse_session_fd(session), POLLIN, 0};
    struct fuse_buf buffer = {0};
    Spin spin = spin_new();
    fcntl(kernel.fd, F_SETFL, O_NONBLOCK);
    while (!fuse_session_exited(session)) {
        if (fuse_session_receive_buf(session, &buffer) > 0) {
            spin_note_request(&spin);
            fuse_session_process_buf(session, &buffer);
        } else if (!spin_goes_on(&spin, g_get_monotonic_time())) {
            poll(&kernel, 1, -1);
        }
    }
    free(buffer.mem);
}

int main(int argc, char **argv)
{
    struct fuse_args arguments = FUSE_ARGS_INIT(1, argv);
    struct fuse_session *session = fuse_session_new(&arguments, &REQUESTS, sizeof REQUESTS, NULL);
    if (argc != 2 || !session || fuse_session_mount(session, argv[1]) != 0 ||
        fuse_daemonize(0) != 0)
        return EXIT_FAILURE;
    serve(session);
    return EXIT_SUCCESS;
}
