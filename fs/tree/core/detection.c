#include "fs/tree/core/detection.h"

#include "formats/cards/card.h"
#include "formats/detect/builtin.h"
#include "formats/games/descriptions/shipped.h"
#include "fs/os/clock.h"
#include "fs/source/sidecars.h"
#include "fs/tree/core/watch.h"

enum {
    DOUBT_DELAY = G_USEC_PER_SEC / 20,
    OUTER_POLL_INTERVAL = G_USEC_PER_SEC * 2 / 5,
};

struct Detection {
    GPtrArray
        *outer; /* DescriptionDirs: those above the source, nearest first; then those asked for */
    GPtrArray *builtin;
    GPtrArray *automatic; /* empty with ONLY_OPTION */
    GPtrArray *libraries; /* the paths of the folders that were asked for */
    GPtrArray *cards;
    gboolean by_type; /* one of the built-in formats goes by the Finder type */
};

static DescriptionNews refresh_outer(DescriptionDir *descriptions, gboolean drop)
{
    g_auto(Fd) dir =
        descriptions->path ? open(descriptions->path, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    return description_dir_refresh(descriptions, dir, drop);
}

static DescriptionDir *add_outer(Detection *detection, char *path)
{
    DescriptionDir *descriptions = description_dir_new(detection->libraries);
    descriptions->path = path;
    g_ptr_array_add(detection->outer, descriptions);
    return descriptions;
}

static void add_ancestors(Detection *detection, const char *root)
{
    struct stat own;
    struct stat status;
    const char *below = stat(root, &own) == 0 ? root : "/";
    while (!g_str_equal(below, "/")) {
        g_autofree char *path = g_path_get_dirname(below);
        if (stat(path, &status) != 0 || status.st_uid != own.st_uid)
            return;
        DescriptionDir *descriptions = add_outer(detection, g_steal_pointer(&path));
        descriptions->owner = own.st_uid;
        refresh_outer(descriptions, FALSE);
        below = descriptions->path;
    }
}

static void add_shipped(Detection *detection, const char *name)
{
    DescriptionFile *entry = g_new(DescriptionFile, 1);
    *entry = (DescriptionFile){g_strdup(name), shipped_format_new(name)};
    entry->format->asked_for = TRUE;
    DescriptionDir *descriptions = add_outer(detection, NULL);
    descriptions->asked_for = TRUE;
    g_ptr_array_add(descriptions->entries, entry);
}

static gboolean has_subfolder(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *inner = path_join(path, name);
        if (*name != '.' && g_file_test(inner, G_FILE_TEST_IS_DIR))
            return TRUE;
    }
    return FALSE;
}

/* A mistake in one of a folder's descriptions is for `check` to show; the others still serve.
 * Beside a description that is named, a folder is mainly a place for its imports. */
static gboolean add_asked_for(Detection *detection, const char *path, gboolean has_singles,
                              GError **error)
{
    const gboolean single = !g_file_test(path, G_FILE_TEST_IS_DIR);
    DescriptionDir *descriptions =
        add_outer(detection, single ? g_path_get_dirname(path) : g_strdup(path));
    descriptions->only = single ? g_path_get_basename(path) : NULL;
    descriptions->asked_for = TRUE;
    descriptions->by_name_only = !single && has_singles;
    refresh_outer(descriptions, FALSE);
    if (descriptions->entries->len == 0 && !single && has_subfolder(path))
        return TRUE;
    if (descriptions->entries->len == 0)
        return fail(error, ENOENT, "-o formats=%s: expected a .ksy file, or a folder that has some",
                    path);
    const Problem *problem = ((const DescriptionFile *)descriptions->entries->pdata[0])->problem;
    if (single && problem && problem->line > 0)
        return fail(error, ENOEXEC, "%s:%u: %s", path, problem->line, problem->message);
    return !single || !problem || fail(error, ENOEXEC, "%s: %s", path, problem->message);
}

static gboolean is_named(const TreeOptions *options, const char *name)
{
    return options->formats &&
           g_ptr_array_find_with_equal_func((GPtrArray *)options->formats, name, g_str_equal, NULL);
}

static void add_outer_formats(const Detection *detection, gboolean asked_for, GPtrArray *formats)
{
    for (guint i = 0; i < detection->outer->len; i++)
        if (((const DescriptionDir *)detection->outer->pdata[i])->asked_for == asked_for)
            description_dir_add_formats(detection->outer->pdata[i], formats);
}

/* Their saves have the descriptions that were asked for, as they are now, and then ours. */
static void add_cards(Detection *detection, const TreeOptions *options)
{
    g_autoptr(GPtrArray) games = formats_new();
    add_outer_formats(detection, TRUE, games);
    for (guint i = 0; i < detection->automatic->len; i++)
        g_ptr_array_add(games, format_ref(detection->automatic->pdata[i]));
    for (const char *const *name = card_names(); *name; name++) {
        const gboolean asked_for = is_named(options, *name);
        Format *card =
            asked_for || !is_named(options, ONLY_OPTION) ? card_format_new(*name, games) : NULL;
        if (!card)
            continue;
        card->asked_for = asked_for;
        card->automatic = !asked_for;
        g_ptr_array_add(detection->cards, card);
    }
}

Detection *detection_new(const TreeOptions *options, GError **error)
{
    g_autoptr(Detection) detection = g_new(Detection, 1);
    *detection = (Detection){g_ptr_array_new_with_free_func((GDestroyNotify)description_dir_free),
                             formats_new(), formats_new(), g_ptr_array_new_with_free_func(g_free),
                             formats_new()};
    if (!is_named(options, ONLY_OPTION))
        shipped_add_automatic(detection->automatic);
    for (guint i = 0; options->formats && i < options->formats->len; i++) {
        const char *item = options->formats->pdata[i];
        if (*item == '/' && g_file_test(item, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(detection->libraries, g_strdup(item));
    }
    detection->by_type =
        source_path_has_finder_types(options->source.path) || is_named(options, CNFG_NAME);
    if (detection->by_type)
        g_ptr_array_add(detection->builtin, cnfg_format_new(options->guesses));
    builtin_formats_add(detection->builtin, options->guesses);
    add_ancestors(detection, options->source.path);
    for (guint i = 0; options->formats && i < options->formats->len; i++) {
        const char *item = options->formats->pdata[i];
        if (shipped_text(item))
            add_shipped(detection, item);
        else if (*item == '/' &&
                 !add_asked_for(detection, item,
                                detection->libraries->len + (guint)is_named(options, ONLY_OPTION) <
                                    options->formats->len,
                                error))
            return NULL;
    }
    add_cards(detection, options);
    return g_steal_pointer(&detection);
}

void detection_free(Detection *detection)
{
    g_ptr_array_unref(detection->outer);
    g_ptr_array_unref(detection->builtin);
    g_ptr_array_unref(detection->automatic);
    g_ptr_array_unref(detection->libraries);
    g_ptr_array_unref(detection->cards);
    g_free(detection);
}

const GPtrArray *tree_outer_descriptions(const Tree *tree)
{
    return tree->detection->outer;
}

static void plan_refresh(Node *folder, gint64 delay)
{
    Backing *backing = folder->backing;
    const gint64 when = clock_now() + delay;
    if (!folder->tree->options.source.watched)
        return;
    backing->descriptions_due =
        backing->descriptions_due ? MIN(backing->descriptions_due, when) : when;
    node_schedule(folder, backing->descriptions_due);
}

/* Nothing outside the source is watched, so that is polled for as long as it has descriptions. */
static gboolean is_polled(const DescriptionDir *outer)
{
    return outer->path && (outer->asked_for || outer->entries->len > 0);
}
static void plan_outer_poll(Node *root)
{
    const GPtrArray *outer = root->tree->detection->outer;
    for (guint i = 0; i < outer->len; i++)
        if (is_polled(outer->pdata[i]))
            plan_refresh(root, OUTER_POLL_INTERVAL);
}

static DescriptionNews refresh_own(Node *folder, gboolean drop)
{
    Backing *backing = folder->backing;
    g_auto(Fd) dir = node_is_in_git(folder) ? -1 : folder_open(folder);
    if (dir >= 0)
        folder_watch(folder, dir);
    const DescriptionNews news = description_dir_refresh(backing->descriptions, dir, drop);
    backing->descriptions_doubtful = backing->watch < 0 || (news & DESCRIPTIONS_IMPORTS);
    if (news & DESCRIPTIONS_IMPORTS)
        plan_refresh(folder, OUTER_POLL_INTERVAL);
    return news;
}

gboolean folder_refresh_descriptions(Node *folder, DescriptionRefresh how)
{
    Backing *backing = folder->backing;
    const gboolean drop = how == REFRESH_AND_DROP;
    if (how != REFRESH_DOUBTFUL)
        backing->descriptions_due = 0;
    if (!backing->descriptions)
        return FALSE;
    DescriptionNews news = 0;
    if (how != REFRESH_DOUBTFUL || backing->descriptions_doubtful)
        news = refresh_own(folder, drop);
    if (folder->id == ROOT_ID) {
        const GPtrArray *outer = folder->tree->detection->outer;
        for (guint i = 0; i < outer->len; i++)
            if (how != REFRESH_DOUBTFUL || is_polled(outer->pdata[i]))
                news |= refresh_outer(outer->pdata[i], drop);
        plan_outer_poll(folder);
    }
    return (news & DESCRIPTIONS_CHANGED) != 0;
}

void folder_doubt_descriptions(Node *folder)
{
    folder->backing->descriptions_doubtful = TRUE;
    if (folder->backing->descriptions)
        plan_refresh(folder, DOUBT_DELAY);
}

const DescriptionDir *folder_descriptions(Node *folder)
{
    if (folder->backing->descriptions)
        return folder->backing->descriptions;
    folder->backing->descriptions = description_dir_new(folder->tree->detection->libraries);
    refresh_own(folder, FALSE);
    if (folder->id == ROOT_ID)
        plan_outer_poll(folder);
    return folder->backing->descriptions;
}

/* The name of the file that a command was given, if that lies in this folder. */
static const char *named_in(const Node *folder, gsize *length)
{
    const TreeOptions *options = &folder->tree->options;
    if (!options->named || !options->formats || options->formats->len == 0)
        return NULL;
    g_autofree char *path = node_path(folder);
    const char *name = path_below(path, options->named);
    if (!name || !*name)
        return NULL;
    /* The path may go on into the game. */
    *length = strcspn(name, "/");
    g_autofree char *own = g_strndup(name, *length);
    g_auto(DirEntry) location = DIR_ENTRY_INIT;
    struct stat status;
    const gboolean is_folder = folder_locate(folder, own, &location) &&
                               fstatat(location.dir, location.name, &status, 0) == 0 &&
                               S_ISDIR(status.st_mode);
    return is_folder ? NULL : name;
}

/* A description of the user's takes the place of one that has the same id. */
static void add_automatic(const Detection *detection, GPtrArray *formats)
{
    const guint count = formats->len;
    for (guint i = 0; i < count; i++)
        ((Format *)formats->pdata[i])->only_declared = detection->automatic->len == 0;
    for (guint u = 0; u < detection->automatic->len; u++) {
        const Format *format = detection->automatic->pdata[u];
        guint i = 0;
        while (i < count && !g_str_equal(((const Format *)formats->pdata[i])->name, format->name))
            i++;
        if (i == count)
            g_ptr_array_add(formats, format_ref(format));
    }
}

GPtrArray *folder_formats(Node *folder)
{
    const Detection *detection = folder->tree->detection;
    GPtrArray *formats = formats_new();
    gsize length = 0;
    const gboolean options_first = named_in(folder, &length) != NULL;
    if (options_first)
        add_outer_formats(detection, TRUE, formats);
    for (Node *node = folder; node; node = node->parent)
        description_dir_add_formats(folder_descriptions(node), formats);
    add_outer_formats(detection, FALSE, formats);
    if (!options_first)
        add_outer_formats(detection, TRUE, formats);
    for (guint i = 0; i < detection->builtin->len; i++)
        g_ptr_array_add(formats, format_ref(detection->builtin->pdata[i]));
    add_automatic(detection, formats);
    for (guint i = 0; i < detection->cards->len; i++)
        g_ptr_array_add(formats, format_ref(detection->cards->pdata[i]));
    for (guint i = 0; i < formats->len; i++)
        ((Format *)formats->pdata[i])->use = folder->tree->options.use;
    return formats;
}

FormatCandidate folder_candidate(const Node *folder, const char *name)
{
    gsize length = 0;
    const char *named = named_in(folder, &length);
    FormatCandidate file = {name, named && strlen(name) == length &&
                                      strncmp(name, named, length) == 0 &&
                                      !name_is_description(name)};
    g_autofree char *above = folder->tree->detection->by_type ? node_path(folder) : NULL;
    g_autofree char *path = above ? path_join(above, name) : NULL;
    if (path)
        memcpy(file.finder_type, finder_type_of(folder->tree->source, path).code,
               sizeof file.finder_type);
    return file;
}
