#include "fs/fuse/daemon.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <syslog.h>

#include "formats/base/problem.h"
#include "fs/fuse/inbox.h"
#include "fs/fuse/requests.h"
#include "fs/fuse/spin.h"
#include "fs/fuse/waiting.h"
#include "fs/os/clock.h"

#define FUSE_DEVICE "/dev/fuse"

enum {
    POLL_EVERY = 2000, /* microseconds of unbroken requests between looks at the other inputs */
};

typedef enum {
    INPUT_KERNEL,
    INPUT_EVENTS,
    INPUT_MOUNTS,
    INPUT_SIGNALS,
    INPUT_NOTIFIER,
    INPUTS
} Input;

typedef struct {
    RequestServer server;
    struct pollfd inputs[INPUTS];
    Inbox inbox;
    Spin spin;
    gboolean worked; /* the mount has been usable */
    Fd ready;        /* the pipe to the process that waits for the mount, or -1 */
} Daemon;

static void log_to_syslog(const char *domain, GLogLevelFlags level, const char *message,
                          gpointer data)
{
    g_autofree char *line = escape(message);
    if (!(level & (G_LOG_LEVEL_DEBUG | G_LOG_LEVEL_INFO)))
        syslog(LOG_WARNING, "%s", line);
}

static void detach(Daemon *daemon)
{
    g_auto(Fd) nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    openlog("savefs", LOG_PID, LOG_USER);
    g_log_set_default_handler(log_to_syslog, NULL);
    if (write(daemon->ready, "", 1) != 1)
        g_debug("no one waits for the mount");
    fd_close(g_steal_fd(&daemon->ready));
}

/* Serves requests for as long as they keep coming, but not for longer than POLL_EVERY. */
static void serve_burst(Daemon *daemon)
{
    struct fuse_session *session = daemon->server.session;
    const gint64 start = clock_now();
    for (gint64 now = start; now < start + POLL_EVERY && !fuse_session_exited(session);
         now = clock_now()) {
        const int size = inbox_take(&daemon->inbox);
        if (size > 0) {
            spin_note_request(&daemon->spin);
            /* What was changed outside before the request was made must not depend on a race. */
            tree_read_events(daemon->server.tree);
            tree_tick(daemon->server.tree);
            inbox_serve(&daemon->inbox);
            daemon->worked |= daemon->server.initialised && !fuse_session_exited(session);
        } else if (size != -EAGAIN && size != -EINTR) {
            fuse_session_exit(session);
        } else if (!spin_goes_on(&daemon->spin, now)) {
            return;
        }
    }
}

static void wait_for_work(Daemon *daemon)
{
    gint64 due = tree_tick(daemon->server.tree);
    if (daemon->server.waiting.length > 0 || daemon->inbox.put_off.length > 0)
        due = 0;
    const gint64 delay = due == G_MAXINT64 ? 0 : MAX(due - clock_now(), 0);
    const struct timespec timeout = timespec_of_ns(delay * 1000);
    for (Input input = 0; input < INPUTS; input++)
        daemon->inputs[input].revents = 0;
    ppoll(daemon->inputs, INPUTS, due == G_MAXINT64 ? NULL : &timeout, NULL);
}

static void serve(Daemon *daemon, int signals)
{
    RequestServer *server = &daemon->server;
    struct pollfd *inputs = daemon->inputs;
    const int kernel = fuse_session_fd(server->session);
    fcntl(kernel, F_SETFL, fcntl(kernel, F_GETFL) | O_NONBLOCK);
    inputs[INPUT_KERNEL] = (struct pollfd){kernel, POLLIN, 0};
    inputs[INPUT_EVENTS] = (struct pollfd){tree_event_fd(server->tree), POLLIN, 0};
    g_auto(Fd) mounts = open("/proc/self/mounts", O_RDONLY | O_CLOEXEC);
    inputs[INPUT_MOUNTS] = (struct pollfd){mounts, POLLPRI, 0};
    inputs[INPUT_SIGNALS] = (struct pollfd){signals, POLLIN, 0};
    inputs[INPUT_NOTIFIER] = (struct pollfd){-1, POLLIN, 0};
    inbox_begin(&daemon->inbox, server);
    while (!fuse_session_exited(server->session) && !inputs[INPUT_NOTIFIER].revents) {
        wait_for_work(daemon);
        if (inputs[INPUT_SIGNALS].revents) {
            inputs[INPUT_SIGNALS].fd = -1;
            inputs[INPUT_NOTIFIER].fd = notifier_stop(server->notifier);
        }
        if (inputs[INPUT_MOUNTS].revents)
            tree_refresh_mounts(server->tree);
        if (inputs[INPUT_EVENTS].revents)
            tree_read_events(server->tree);
        if (inputs[INPUT_KERNEL].revents || daemon->inbox.put_off.length > 0)
            serve_burst(daemon);
        waiting_turn(server);
        if (daemon->worked && daemon->ready >= 0)
            detach(daemon);
    }
    inbox_clear(&daemon->inbox);
    while (server->waiting.length > 0)
        waiting_turn(server);
}

static struct fuse_session *open_session(const Mount *mount, RequestServer *server)
{
    char *words[] = {"savefs", "-o", (char *)mount->fuse_options, NULL};
    struct fuse_args arguments = FUSE_ARGS_INIT(3, words);
    struct fuse_session *session = fuse_session_new(&arguments, &REQUESTS, sizeof REQUESTS, server);
    fuse_opt_free_args(&arguments);
    return session;
}

/* Blocks the signals that end the daemon, in the threads to come too. */
static Fd take_signals(void)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGHUP);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return signalfd(-1, &endings, SFD_CLOEXEC);
}

static void prepare_process(void)
{
    umask(0); /* what is made for a caller gets theirs */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    if (chdir("/") != 0)
        g_debug("staying in the working directory");
}

static gboolean mount_session(struct fuse_session *session, const char *mountpoint, GError **error)
{
    if (access(FUSE_DEVICE, F_OK) != 0)
        return fail(error, ENODEV,
                    FUSE_DEVICE " is missing: run \"sudo modprobe fuse\", or start the container "
                                "with --device " FUSE_DEVICE " --cap-add SYS_ADMIN; "
                                "\"savefs unpack\" and \"pack\" work without it");
    if (fuse_session_mount(session, mountpoint) == 0)
        return TRUE;
    if (access(FUSE_DEVICE, R_OK | W_OK) != 0)
        return fail(
            error, EACCES,
            "you may not use " FUSE_DEVICE ", which most systems open to everyone; ask "
            "whoever runs this one, or use \"savefs cat\" and \"apply\", which work without it");
    return fail(error, EIO,
                "cannot mount on %s; it must be a directory that you may write, and fusermount3 "
                "(package fuse3) must be installed",
                mountpoint);
}

static void serve_mount(Daemon *daemon, const Mount *mount, int signals)
{
    RequestServer *server = &daemon->server;
    const dev_t device =
        g_str_has_prefix(mount->mountpoint, OPEN_MOUNT_PREFIX) ? 0 : path_device(mount->mountpoint);
    file_status_hide_device(device);
    if (device && !mount->tree.source.read_only)
        server->events = events_start(mount->mountpoint, device, server->shared);
    server->notifier = notifier_start(server->session, server->events);
    tree_observe(server->tree, notifier_observer(server->notifier));

    serve(daemon, signals);

    notifier_free(server->notifier);
    g_clear_pointer(&server->events, events_free);
}

static gboolean run_mount(const Mount *mount, Fd ready, GError **error)
{
    Daemon daemon = {.ready = ready, .spin = spin_new()};
    RequestServer *server = &daemon.server;
    *server = (RequestServer){.shared = mount->tree.source.shared, .max_read = mount->max_read};
    g_auto(Fd) signals = take_signals();
    server->session = open_session(mount, server);
    if (!server->session)
        return fail(error, EINVAL, "see \"savefs mount --help\" for the options");
    server->tree = tree_open(&mount->tree, error);
    const gboolean mounted =
        server->tree && mount_session(server->session, mount->mountpoint, error);
    if (mounted) {
        prepare_process();
        serve_mount(&daemon, mount, signals);
    }
    /* Whoever sees the mount gone finds everything stored, and the input free. */
    g_clear_pointer(&server->tree, tree_close);
    if (mounted)
        fuse_session_unmount(server->session);
    fuse_session_destroy(server->session);
    return mounted &&
           (daemon.worked ||
            fail(error, EIO, "the mount ended before it was usable; is an option wrong?"));
}

gboolean daemon_run(const Mount *mount, GError **error)
{
    if (mount->foreground)
        return run_mount(mount, -1, error);
    Fd ends[2];
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        return fail_with_errno(error, "cannot start the daemon");
    fd_close(ends[child == 0 ? 0 : 1]);
    if (child == 0) {
        setsid();
        return run_mount(mount, ends[1], error);
    }
    g_auto(Fd) ready = ends[0];
    char byte = 0;
    int status = 0;
    if (read(ready, &byte, 1) == 1)
        return TRUE;
    /* The daemon has said why, on our standard error. */
    waitpid(child, &status, 0);
    exit(WIFEXITED(status) && WEXITSTATUS(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}
