#include "fs/cli/git.h"

#include <sys/mman.h>
#include <sys/wait.h>

#include "formats/print/listing.h"
#include "fs/cli/place.h"
#include "fs/commands/verbs.h"
#include "fs/game/unpacked.h"
#include "fs/os/content.h"
#include "fs/tree/inspect.h"

#define BLOCK_BEGIN "# begin savefs git-setup\n"
#define BLOCK_END "# end savefs git-setup\n"

enum {
    BINARY_SNIFF = 8000 /* as far as git looks for a NUL */
};

static GStrv git_command(const char *const *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "git");
    g_strv_builder_addv(builder, (const char **)words);
    return g_strv_builder_end(builder);
}

int git_run(const char *const *words, char **out, gboolean loud)
{
    g_auto(GStrv) command = git_command(words);
    int status = 0;
    const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | (loud ? 0 : G_SPAWN_STDERR_TO_DEV_NULL);
    if (!g_spawn_sync(NULL, command, NULL, flags, NULL, NULL, out, NULL, &status, NULL))
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

char *git_says(const char *const *words)
{
    g_autofree char *out = NULL;
    if (git_run(words, &out, FALSE) != 0)
        return NULL;
    return g_strndup(out, strlen(out) - g_str_has_suffix(out, "\n"));
}

GBytes *git_filter(const char *const *words, const GString *input)
{
    g_auto(GStrv) command = git_command(words);
    g_auto(Fd) in = memfd_create("input", MFD_CLOEXEC);
    g_auto(Fd) out = memfd_create("output", MFD_CLOEXEC);
    if (in < 0 || out < 0 || (input && !fd_write_at(in, input->str, input->len, 0)))
        return NULL;
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD;
    GPid child = 0;
    int status = 0;
    if (!g_spawn_async_with_fds(NULL, command, NULL, flags, NULL, NULL, &child, in, out, -1, NULL))
        return NULL;
    if (waitpid(child, &status, 0) != child || status != 0 || lseek(out, 0, SEEK_SET) != 0)
        return NULL;
    return fd_read(out, 0, G_MAXINT32);
}

GPtrArray *git_list(const char *const *words, const GString *input)
{
    g_autoptr(GBytes) out = git_filter(words, input);
    if (!out)
        return NULL;
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    const Bytes text = bytes_of_gbytes(out);
    for (gsize at = 0; at < text.length;) {
        char *item = g_strndup(text.data + at, strnlen(text.data + at, text.length - at));
        g_ptr_array_add(items, item);
        at += strlen(item) + 1;
    }
    return items;
}

GPtrArray *git_changed_paths(const char *from, const char *to)
{
    return git_list((const char *[]){"diff", "-z", "--name-only", "--no-renames", "--no-relative",
                                     to ? from : "--cached", to ? to : from, "--", NULL},
                    NULL);
}

GBytes *git_read_blob(const char *commit, const char *path)
{
    g_autofree char *name = g_strconcat(commit, ":", path, NULL);
    return git_filter((const char *[]){"cat-file", "blob", name, NULL}, NULL);
}

char *git_own_path(const char *name)
{
    return git_says((const char *[]){"rev-parse", "--git-path", name, NULL});
}

gboolean git_put_file(const char *path, const char *text, int mode, GError **error)
{
    g_autofree char *resolved = path_resolve(path);
    g_autofree char *folder = g_path_get_dirname(resolved);
    g_mkdir_with_parents(folder, 0777);
    return g_file_set_contents_full(resolved, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, mode,
                                    error);
}

gboolean git_remove_file(const char *path, GError **error)
{
    return unlink(path) == 0 || errno == ENOENT || fail_with_errno(error, "cannot remove %s", path);
}

gboolean git_file_read(const char *name, GitFile *file, GError **error)
{
    char *path = g_str_has_prefix(name, "./") ? g_strdup(name) : git_own_path(name);
    *file = (GitFile){path, g_string_new(NULL), g_string_new(NULL)};
    g_autofree char *text = NULL;
    if (!file->path)
        return fail(error, EIO, "git could not be run");
    if (access(file->path, F_OK) != 0)
        return TRUE;
    if (!g_file_get_contents(file->path, &text, NULL, error))
        return FALSE;
    const char *begin = strstr(text, BLOCK_BEGIN);
    const char *end = begin ? strstr(begin, BLOCK_END) : NULL;
    if (!end) {
        g_string_assign(file->users, text);
        return TRUE;
    }
    const char *inside = begin + strlen(BLOCK_BEGIN);
    g_string_append_len(file->ours, inside, end - inside);
    g_string_append(g_string_append_len(file->users, text, begin - text), end + strlen(BLOCK_END));
    return TRUE;
}

gboolean git_file_write(const GitFile *file, GError **error)
{
    if (file->ours->len == 0 && file->users->len == 0)
        return git_remove_file(file->path, error);
    if (file->ours->len == 0)
        return git_put_file(file->path, file->users->str, 0666, error);
    g_autofree char *text =
        g_strconcat(BLOCK_BEGIN, file->ours->str, BLOCK_END, file->users->str, NULL);
    return git_put_file(file->path, text, 0666, error);
}

void git_file_clear(GitFile *file)
{
    g_free(file->path);
    if (file->ours) {
        g_string_free(file->ours, TRUE);
        g_string_free(file->users, TRUE);
    }
}

char *git_game_around(const char *path, char **kind)
{
    g_autofree char *above = g_strdup(path);
    while (*above) {
        char *slash = strrchr(above, '/');
        *(slash ? slash : above) = '\0';
        g_auto(Fd) dir = open(*above ? above : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
        *kind = dir >= 0 ? directory_kind(dir) : NULL;
        if (*kind)
            return g_steal_pointer(&above);
    }
    return NULL;
}

Format *git_format_of(const CliCall *call, const char *game, const char *kind)
{
    g_autofree char *folder = *game ? g_path_get_dirname(game) : g_strdup("..");
    g_autoptr(GPtrArray) formats = git_formats(call, folder);
    const Format *format = detector_named(formats, kind);
    return format ? format_ref(format) : NULL;
}

GPtrArray *git_formats(const CliCall *call, const char *folder)
{
    g_auto(Place) place = {0};
    g_auto(CliOptions) none = options_new();
    const CliOptions *options = path_is_in_mount(folder) ? &none : &call->options;
    /* For a name that is not there, a container unpacks only its descriptions. */
    g_autofree char *nothing = path_join(folder, "-");
    if (!place_open_beside(&place, nothing, options, NULL))
        return formats_new();
    const char *rest = NULL;
    Node *node = tree_resolve(place.tree, place.path, &rest);
    return folder_formats(node_type(node) == NODE_FOLDER ? node : node_parent(node));
}

/* An old version comes without its folder, so any description in the repository may be its own. */
static Document *load_anywhere(const CliCall *call, const char *name, GBytes *bytes)
{
    g_autofree char *listing = NULL;
    git_run((const char *[]){"-c", "core.quotePath=off", "ls-files", "--", "*.ksy", NULL}, &listing,
            FALSE);
    g_autofree char *with_top = g_strconcat(listing ? listing : "", ".", NULL);
    g_auto(GStrv) paths = g_strsplit(with_top, "\n", -1);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Document *document = NULL;
    for (char **path = paths; *path && !document; path++) {
        g_autofree char *folder = g_path_get_dirname(*path);
        g_autoptr(GPtrArray) formats =
            g_hash_table_add(tried, g_strdup(folder)) ? git_formats(call, folder) : NULL;
        document =
            formats ? document_of_bytes(formats, (FormatCandidate){name}, bytes, NULL) : NULL;
    }
    return document;
}

CliStatus git_print_file(const CliCall *call, const char *path)
{
    g_auto(Content) content = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    if (!content_read((DirEntry){AT_FDCWD, path}, &content, &error) || !content.bytes)
        return cli_fail("%s: %s", path, error ? error->message : g_strerror(ENOENT));
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(Document) document =
        content.huge_size ? NULL : load_anywhere(call, name, content.bytes);
    const Bytes text = bytes_of_gbytes(content.bytes);
    if (!document && (text.length == 0 || !memchr(text.data, '\0', MIN(text.length, BINARY_SNIFF))))
        return content_write(&content, STDOUT_FILENO)
                   ? STATUS_DONE
                   : cli_fail("cannot write the output: %s", g_strerror(errno));
    g_auto(MessageReply) reply = reply_new();
    g_autofree char *digest = document ? NULL : content_hash(&content);
    if (!document && !digest)
        return cli_fail("%s: cannot read: %s", path, g_strerror(errno));
    if (document)
        listing_print(document, reply.out);
    else
        g_string_append_printf(reply.out, "%" G_GUINT64_FORMAT " bytes, SHA-256 %.16s\n",
                               content_size(&content), digest);
    return cli_print(&reply);
}
