#include "formats/detect/builtin.h"
#include "formats/merge/versions.h"
#include "formats/model/key_table.h"
#include "fs/cli/commands.h"
#include "fs/cli/git.h"
#include "fs/cli/git_moves.h"
#include "fs/cli/place.h"
#include "fs/commands/replace.h"
#include "fs/commands/verbs.h"
#include "fs/os/temporary.h"

typedef enum {
    BASE,
    OURS,
    THEIRS,
    VERSIONS
} MergeInput;

typedef struct {
    const CliCall *call;
    const char *name; /* the file's path in the work tree */
    GBytes *bytes[VERSIONS];
} Merge;

static void merge_clear(Merge *merge)
{
    for (MergeInput version = BASE; version < VERSIONS; version++)
        g_clear_pointer(&merge->bytes[version], g_bytes_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

/* A mount refuses the names of savefs's temporaries, so there the file is written in place. */
static gboolean put_bytes(const char *path, GBytes *before, GBytes *bytes, GError **error)
{
    if (path_is_in_mount(path)) {
        g_auto(Fd) fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
        return (fd >= 0 && fd_write(fd, bytes) && close(g_steal_fd(&fd)) == 0) ||
               fail_with_errno(error, "cannot write");
    }
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autofree char *above = path_split(path, &entry.name);
    entry.dir = open(*above ? above : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    return content_replace(entry, &(Content){.bytes = before, .model = -1},
                           &(Content){.bytes = bytes, .model = -1}, NULL, NULL, error);
}

static gboolean put_result(const Merge *merge, GBytes *bytes)
{
    g_autofree char *path = path_resolve(merge->call->operands[OURS]);
    g_autoptr(GError) error = NULL;
    /* Git's own merge may have written it since. */
    g_autoptr(GBytes) before = file_read(AT_FDCWD, path, LARGEST_GAME_FILE + 1);
    if (!put_bytes(path, before, bytes, &error))
        cli_fail("%s: %s", merge->name, error->message);
    return !error;
}

/* Git's temporary needs no history, but a file that a user names may be a game's own. */
static gboolean put_game(const Merge *merge, GBytes *bytes)
{
    const char *ours = merge->call->operands[OURS];
    g_autofree char *name = g_path_get_basename(ours);
    if (g_str_has_prefix(name, GIT_TEMPORARY_PREFIX))
        return put_result(merge, bytes);
    GVariantBuilder *list = replacements_new();
    replacements_add(list, "", &(Content){.bytes = bytes, .model = -1}, TRUE);
    g_autoptr(GBytes) replacements = replacements_end(list);
    g_auto(MessageReply) reply = reply_new();
    place_replace(merge->call, ours, replacements, &reply);
    return cli_print(&reply) == STATUS_DONE;
}

static CliStatus finish_games(const Merge *merge, Document *const documents[VERSIONS])
{
    g_autoptr(GArray) conflicts = faults_new();
    g_autoptr(Document) merged =
        versions_merge_games(documents[BASE], documents[OURS], documents[THEIRS], conflicts);
    if (!put_game(merge, merged->bytes))
        return STATUS_ERRORS;
    for (guint i = 0; i < conflicts->len; i++) {
        const Fault *fault = &g_array_index(conflicts, Fault, i);
        g_autofree char *path = path_join(merge->name, fault->path ? fault->path : "");
        cli_fail("conflict in %s: %s%s%s", path, fault->key ? fault->key : "",
                 fault->key ? ": " : "", fault->message);
    }
    return conflicts->len == 0
               ? STATUS_DONE
               : cli_fail("%s is valid, and has our values where the two sides conflict",
                          merge->name);
}

/* Returns FALSE if none of the versions is a game file. */
static gboolean merge_games(const Merge *merge, CliStatus *status)
{
    g_autofree char *folder = g_path_get_dirname(merge->name);
    g_autofree char *name = g_path_get_basename(merge->name);
    g_autoptr(GPtrArray) formats = git_formats(merge->call, folder);
    Document *documents[VERSIONS];
    guint loaded = 0;
    for (MergeInput version = BASE; version < VERSIONS; version++) {
        documents[version] =
            document_of_bytes(formats, (FormatCandidate){name}, merge->bytes[version], NULL);
        loaded += documents[version] != NULL;
    }
    if (loaded == VERSIONS && documents[BASE]->format == documents[OURS]->format &&
        documents[BASE]->format == documents[THEIRS]->format)
        *status = finish_games(merge, documents);
    else if (loaded > 0)
        *status = cli_fail("conflict in %s: %s; ours is kept", merge->name,
                           g_bytes_get_size(merge->bytes[BASE]) == 0
                               ? "both sides have added it"
                               : "not all three versions load as files of one game");
    for (MergeInput version = BASE; version < VERSIONS; version++)
        document_unref(documents[version]);
    return loaded > 0;
}

/* Whether the name is a record's. `slot` gets its own, if the game is built in. */
static gboolean is_record(const char *name, gboolean is_keyed, const GPtrArray *builtin,
                          const Slot **slot)
{
    g_autofree char *kind = NULL;
    g_autofree char *game = git_game_around(name, &kind);
    if (!game)
        return FALSE;
    const Format *format = detector_named(builtin, kind);
    if (!format)
        return !strchr(path_below(game, name), '.') || is_keyed;
    *slot = address_of(format, path_below(game, name)).slot;
    return *slot != NULL;
}

/* For a record that both sides have added under one number. */
static CliStatus advise_on_both_added(const char *name)
{
    g_autofree char *folder = g_path_get_dirname(name);
    g_autofree char *own = g_path_get_basename(name);
    g_auto(Fd) dir = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    guint64 highest = 0;
    if (!g_ascii_string_to_unsigned(own, 10, 1, G_MAXUINT32, &highest, NULL))
        return cli_fail("both sides have added %s; to keep both, give the directory of one another "
                        "number, and merge again",
                        name);
    for (guint i = 0; names && i < names->len; i++)
        highest = MAX(highest, g_ascii_strtoull(names->pdata[i], NULL, 10));
    g_autofree char *quoted = g_shell_quote(name);
    g_autofree char *next =
        g_strdup_printf("%s/%0*" G_GUINT64_FORMAT, folder, (int)strlen(own), highest + 1);
    g_autofree char *quoted_next = g_shell_quote(next);
    return cli_fail("both sides have added %s; to keep both, give theirs a free number: git show "
                    ":3:%s > %s; git checkout --ours %s; git add %s %s",
                    name, quoted, quoted_next, quoted, quoted, quoted_next);
}

/* What git's own merge has left in conflict. */
static CliStatus merge_records(const Merge *merge, const Slot *slot)
{
    if (g_bytes_get_size(merge->bytes[BASE]) == 0)
        return merge->call->count > VERSIONS ? advise_on_both_added(merge->name) : STATUS_ERRORS;
    guint conflicts = 0;
    GString *text = versions_merge_records(
        slot ? slot_kind(slot) : NULL, bytes_of_gbytes(merge->bytes[BASE]),
        bytes_of_gbytes(merge->bytes[OURS]), bytes_of_gbytes(merge->bytes[THEIRS]), &conflicts);
    g_autoptr(GBytes) bytes = text ? g_string_free_to_bytes(text) : NULL;
    return bytes && put_result(merge, bytes) && conflicts == 0 ? STATUS_DONE : STATUS_ERRORS;
}

/* Why the two sides are not of one element, or NULL. Git would merge their lines all the same. */
static char *why_other_elements(const Merge *merge, const Slot *slot)
{
    const Bytes base = bytes_of_gbytes(merge->bytes[BASE]);
    const Bytes ours = bytes_of_gbytes(merge->bytes[OURS]);
    const Bytes theirs = bytes_of_gbytes(merge->bytes[THEIRS]);
    if (merge->call->count == VERSIONS || base.length == 0 || bytes_equal(base, ours) ||
        bytes_equal(base, theirs))
        return NULL;
    char *reason = git_moves_judge_record(merge->call, merge->name, merge->call->operands[THEIRS]);
    if (reason || !slot ||
        versions_are_of_two(slot, base, ours) == versions_are_of_two(slot, base, theirs))
        return reason;
    return g_strdup_printf("on one side this seems to be another %s, who has moved up", slot->noun);
}

static CliStatus keep_apart(const Merge *merge, const char *reason)
{
    if (!g_str_has_suffix(merge->name, RAW_SUFFIX)) {
        g_autoptr(GBytes) bytes = versions_mark_conflict(bytes_of_gbytes(merge->bytes[OURS]),
                                                         bytes_of_gbytes(merge->bytes[THEIRS]));
        put_result(merge, bytes);
    }
    return cli_fail("conflict in %s: %s", merge->name, reason);
}

/* Lines that merge cleanly may still lie over one another. */
static CliStatus check_bytes(const Merge *merge)
{
    g_autofree char *path = path_resolve(merge->call->operands[OURS]);
    g_autoptr(GBytes) result = file_read(AT_FDCWD, path, LARGEST_GAME_FILE + 1);
    if (!result)
        return cli_fail("%s: %s", merge->name, g_strerror(errno));
    g_autofree char *reason = versions_find_lost_byte(
        bytes_of_gbytes(merge->bytes[BASE]), bytes_of_gbytes(merge->bytes[OURS]),
        bytes_of_gbytes(merge->bytes[THEIRS]), bytes_of_gbytes(result));
    return reason ? keep_apart(merge, reason) : STATUS_DONE;
}

CliStatus cli_merge(const CliCall *call)
{
    char *const *paths = call->operands;
    g_auto(Merge) merge = {call, paths[call->count > VERSIONS ? VERSIONS : OURS]};
    for (MergeInput version = BASE; version < VERSIONS; version++) {
        g_autofree char *path = path_resolve(paths[version]);
        if (!(merge.bytes[version] = file_read(AT_FDCWD, path, LARGEST_GAME_FILE + 1)))
            return cli_fail("%s: %s", paths[version], g_strerror(errno));
    }
    CliStatus status = STATUS_DONE;
    if (merge_games(&merge, &status))
        return status;
    g_autoptr(GPtrArray) builtin = formats_new();
    builtin_formats_add(builtin, NULL);
    const Slot *slot = NULL;
    g_autoptr(KeyTable) table = key_table_of_text(bytes_of_gbytes(merge.bytes[BASE]));
    const gboolean record =
        call->count == VERSIONS || is_record(merge.name, table->entries->len > 0, builtin, &slot);
    g_autofree char *reason = why_other_elements(&merge, slot);
    if (reason)
        return keep_apart(&merge, reason);
    const int conflicts =
        git_run((const char *[]){"merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--",
                                 paths[OURS], paths[BASE], paths[THEIRS], NULL},
                NULL, FALSE);
    if (conflicts < 0 || conflicts > G_MAXINT8)
        return cli_fail("conflict in %s: %s; ours is kept", merge.name,
                        conflicts < 0 ? "git could not be run" : "it is binary, and no game file");
    if (conflicts > 0 && (!record || merge_records(&merge, slot) != STATUS_DONE))
        return STATUS_ERRORS;
    return check_bytes(&merge);
}
