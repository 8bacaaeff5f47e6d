#include "fs/cli/commands.h"
#include "fs/cli/place.h"
#include "fs/game/unpacked.h"

enum {
    READ_SIZE = 64 << 10
};

/* It may be a pipe. */
static GString *read_input(const char *path, GError **error)
{
    g_auto(Fd) fd = path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    g_autoptr(GString) input = g_string_new(NULL);
    for (gssize count = fd >= 0 ? 1 : -1; count != 0;) {
        const gsize length = input->len;
        count = count > 0 ? read(fd, g_string_set_size(input, length + READ_SIZE)->str + length,
                                 READ_SIZE)
                          : -1;
        if (count < 0 || length > INPUT_SIZE_LIMIT) {
            fail(error, EIO, "%s: %s", path ? path : "standard input",
                 count < 0 ? g_strerror(errno) : "too large: the limit is 256 MiB");
            return NULL;
        }
        g_string_truncate(input, length + (gsize)count);
    }
    return g_steal_pointer(&input);
}

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

/* One that is ignored, as under nohup, stays so. */
static void catch_endings(void)
{
    static const int ENDINGS[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction catching = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (gsize i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        struct sigaction old;
        if (sigaction(ENDINGS[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(ENDINGS[i], &catching, NULL);
    }
}

/* The directory of the unpacked game that the path names a part of; or NULL. A command that changes
 * files opens only the nearest folder, and would not see that. */
static char *find_tree_around(const CliCall *call, const char *path)
{
    g_autofree char *resolved = path_resolve(path);
    if (path_is_in_mount(path) || access(resolved, F_OK) != 0)
        return NULL;
    g_autofree char *folder = g_strdup(resolved);
    for (char *end = NULL; (end = strrchr(folder, '/')) != folder;) {
        *end = '\0';
        g_auto(Fd) dir = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
        g_autofree char *kind = dir >= 0 ? directory_kind(dir) : NULL;
        if (!kind)
            continue;
        g_autofree char *own = path_join(resolved, FORMAT_RECORD_NAME);
        if (access(own, F_OK) == 0 || file_sort(resolved, &call->options) != FILE_OTHER)
            return NULL;
        return g_steal_pointer(&folder);
    }
    return NULL;
}

CliStatus cli_apply(const CliCall *call)
{
    g_autofree char *tree = find_tree_around(call, call->operands[0]);
    const char *path = tree ? tree : call->operands[0];
    if (tree && call->flags[APPLY_FLAG_DELETE])
        return cli_usage(call->command, "--delete takes a whole unpacked game: %s", tree);
    const char *name =
        call->count > 1 && !g_str_equal(call->operands[1], "-") ? call->operands[1] : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) input = read_input(name, &error);
    if (!input)
        return cli_fail("%s", error->message);
    const gboolean dry = call->flags[APPLY_FLAG_DRY];
    g_autofree char *argument =
        g_strconcat(dry ? APPLY_DRY : "", call->flags[APPLY_FLAG_DELETE] ? APPLY_DELETE : "",
                    ARGUMENT_SEPARATOR, name ? name : "<stdin>", NULL);
    const MessageRequest request = {.verb = VERB_APPLY,
                                    .argument = argument,
                                    .input = bytes_of_string(input),
                                    .stop = &caught_signal};
    if (!dry)
        catch_endings();
    CliCall own = *call;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        own.options.use = FORMAT_TO_EDIT;
    const CliStatus status = place_run_request(&own, path, dry ? USE_READ : USE_CHANGE, request);
    /* A shell leaves its loop only if the signal has ended the command. */
    if (caught_signal != 0) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    return status;
}
