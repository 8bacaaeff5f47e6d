#include "fs/cli/mounts.h"

#include <mntent.h>
#include <stdio.h>

#include "fs/fuse/control.h"

static void mount_found_free(MountFound *mount)
{
    g_free(mount->source);
    g_free(mount->point);
    g_free(mount);
}

GPtrArray *mounts_list(void)
{
    GPtrArray *mounts = g_ptr_array_new_with_free_func((GDestroyNotify)mount_found_free);
    FILE *table = setmntent("/proc/self/mounts", "re");
    for (const struct mntent *entry = NULL; table && (entry = getmntent(table));) {
        if (!g_str_equal(entry->mnt_type, MOUNT_TYPE))
            continue;
        const gsize length = strlen(entry->mnt_fsname);
        const gboolean container = length > 1 && g_str_has_suffix(entry->mnt_fsname, "/");
        const MountFound mount = {g_strndup(entry->mnt_fsname, length - container),
                                  g_strdup(entry->mnt_dir), hasmntopt(entry, MNTOPT_RO) != NULL,
                                  container};
        g_ptr_array_add(mounts, g_memdup2(&mount, sizeof mount));
    }
    if (table)
        endmntent(table);
    return mounts;
}

gboolean path_is_served(const char *path)
{
    g_autoptr(GPtrArray) mounts = mounts_list();
    for (guint i = 0; i < mounts->len; i++) {
        const MountFound *mount = mounts->pdata[i];
        if (!mount->read_only &&
            (path_below(mount->source, path) || path_below(path, mount->source)))
            return TRUE;
    }
    return FALSE;
}

static gboolean send_input(int fd, Bytes input)
{
    for (gsize at = 0; at < input.length; at += REQUEST_SIZE)
        if (ioctl(fd, INPUT_IOCTL(MIN(input.length - at, REQUEST_SIZE)), input.data + at) != 0)
            return FALSE;
    return TRUE;
}

gboolean mount_ask(const MountFound *mount, const MessageRequest *request, MessageReply *reply,
                   GError **error)
{
    char encoded[REQUEST_SIZE] = {0};
    if (!request_encode(request, encoded))
        return fail(error, ENAMETOOLONG, "the path is too long");
    g_autofree char *control = path_join(mount->point, CONTROL_NAME);
    g_auto(Fd) fd = open(control, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOTCONN)
        return fail(error, ENOTCONN, "the daemon of %s has ended; run \"savefs unmount %s\"",
                    mount->point, mount->point);
    const gboolean sent = fd >= 0 && send_input(fd, request->input);
    /* From here on, the kernel tells the daemon of a signal. */
    if (request_is_stopped(request))
        return fail(error, EINTR, "interrupted; no file was changed");
    g_autoptr(GBytes) answer = NULL;
    if (sent && ioctl(fd, CONTROL_IOCTL, encoded) == 0)
        answer = fd_read(fd, SNIFF_SIZE, G_MAXSSIZE);
    if (!answer)
        return fail_with_errno(error, "cannot reach the daemon of %s", mount->point);
    return reply_decode(bytes_of_gbytes(answer), reply) ||
           fail(error, EPROTO, "the daemon of %s gave no answer", mount->point);
}
