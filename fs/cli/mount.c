#include <fuse_opt.h>

#include "fs/cli/commands.h"
#include "fs/cli/mounts.h"
#include "fs/cli/place.h"
#include "fs/fuse/daemon.h"

/* mount(8) passes these on from fstab, and libfuse would reject them. */
static gboolean is_for_mount_alone(const char *option)
{
    static const char *const WORDS[] = {
        "relatime", "norelatime", "strictatime", "nostrictatime", "lazytime", "nolazytime",
        "diratime", "nodiratime", "defaults",    "auto",          "noauto",   "user",
        "users",    "nouser",     "nofail",      "_netdev",       NULL,
    };
    return g_strv_contains(WORDS, option) || g_str_has_prefix(option, "x-") ||
           g_str_has_prefix(option, "user=");
}

/* What follows the last option that starts so; or NULL. */
static const char *find_option(const CliOptions *options, const char *start)
{
    for (guint i = options->others->len; i-- > 0;)
        if (g_str_has_prefix(options->others->pdata[i], start))
            return (const char *)options->others->pdata[i] + strlen(start);
    return NULL;
}

static gboolean is_shared(const CliOptions *options)
{
    return find_option(options, "allow_other") || find_option(options, "allow_root");
}

/* Commands find a mount by its type, and its source by its name; so those two come last. */
static char *fuse_options_for(const CliOptions *options, const char *source, gboolean container)
{
    char *joined = NULL;
    for (guint i = 0; i < options->others->len; i++) {
        const char *option = options->others->pdata[i];
        if (!is_for_mount_alone(option))
            fuse_opt_add_opt(&joined, option);
    }
    /* The daemon acts as its own user, so the kernel must judge the others. */
    if (is_shared(options))
        fuse_opt_add_opt(&joined, "default_permissions");
    g_autofree char *name = g_strconcat("fsname=", source, container ? "/" : "", NULL);
    fuse_opt_add_opt(&joined, options->read_only ? "ro" : "rw");
    fuse_opt_add_opt(&joined, "subtype=savefs");
    fuse_opt_add_opt_escaped(&joined, name);
    return joined;
}

static gboolean check_paths(const CliCall *call, const char *source, const char *point,
                            GError **error)
{
    struct stat status;
    if (stat(source, &status) != 0 || access(source, R_OK) != 0)
        return fail(error, errno,
                    "%s: %s; SOURCE is a directory of game files, one game file, a disk image or a "
                    "zip archive",
                    call->operands[0], g_strerror(errno));
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return fail(error, ENOTDIR, "%s is neither a directory nor a file", call->operands[0]);
    const char *given = call->operands[1];
    if (g_str_has_prefix(given, OPEN_MOUNT_PREFIX))
        return TRUE;
    if (stat(point, &status) != 0)
        return errno == ENOTCONN
                   ? fail(error, errno,
                          "%s is a mount whose daemon has ended; run \"savefs unmount %s\"", given,
                          given)
                   : fail(error, errno, "%s: %s; make the mountpoint first, with mkdir", given,
                          g_strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return fail(error, ENOTDIR, "%s is not a directory; the mountpoint must be one", given);
    if (path_below(source, point))
        return fail(error, ELOOP, "the mountpoint %s is inside the source; choose one outside it",
                    given);
    if (path_below(point, source) ||
        (call->options.state && path_below(point, call->options.state)))
        return fail(error, ELOOP,
                    "the mountpoint %s would hide the source or its state; choose another", given);
    if (call->options.state && path_below(call->options.state, source))
        return fail(error, ELOOP,
                    "-o state= needs a directory of its own, not one that holds the source");
    for (guint i = 0; i < call->options.formats->len; i++)
        if (path_below(point, call->options.formats->pdata[i]))
            return fail(error, ELOOP, "the mountpoint %s would hide a description; choose another",
                        given);
    return TRUE;
}

CliStatus cli_mount(const CliCall *call)
{
    g_autofree char *source = path_resolve(call->operands[0]);
    g_autofree char *point = g_str_has_prefix(call->operands[1], OPEN_MOUNT_PREFIX)
                                 ? g_strdup(call->operands[1])
                                 : path_resolve(call->operands[1]);
    g_autoptr(GError) error = NULL;
    if (!check_paths(call, source, point, &error))
        return cli_fail("%s", error->message);
    const gboolean folder = g_file_test(source, G_FILE_TEST_IS_DIR);
    const PlaceFileSort sort = folder ? FILE_OTHER : file_sort(source, &call->options);
    const gboolean single = !folder && sort != FILE_CONTAINER;
    if (sort == FILE_CONTAINER && is_shared(&call->options))
        return cli_usage(call->command,
                         "an archive or a disk image cannot be mounted for other users");
    if (single && sort == FILE_OTHER)
        cli_fail("warning: %s is neither a game file, nor an archive or a disk image; it is shown "
                 "as it is",
                 call->operands[0]);
    g_autofree char *directory = single ? g_path_get_dirname(source) : g_strdup(source);
    g_autofree char *name = single ? g_path_get_basename(source) : NULL;
    g_autofree char *fuse_options =
        fuse_options_for(&call->options, source, sort == FILE_CONTAINER);
    const char *max_read = find_option(&call->options, "max_read=");
    const Mount mount = {
        .tree =
            {
                {directory, name, call->options.state, call->options.read_only, RECALL_ALL,
                 is_shared(&call->options), !path_is_served(source),
                 call->options.has_budget ? &call->options.budget : NULL, .watched = TRUE,
                 .follow = call->options.follow},
                .guesses = call->options.guesses,
                .formats = call->options.formats,
                .named = name,

            },
        .mountpoint = point,
        .fuse_options = fuse_options,
        .foreground = call->flags[0],
        .max_read = max_read ? (guint32)g_ascii_strtoull(max_read, NULL, 10) : 0,
    };
    if (daemon_run(&mount, &error))
        return STATUS_DONE;
    return error->code == EINVAL ? cli_usage(call->command, "%s", error->message)
                                 : cli_fail("%s", error->message);
}
