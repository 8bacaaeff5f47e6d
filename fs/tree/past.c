/* `savefs log` and `savefs restore`. */
#include "formats/describe.h"
#include "formats/outline.h"
#include "fs/tree/command.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"

/* A file, which need not exist, and its history. */
typedef struct {
    Tree *tree;
    char *path;
    const char *name;
    Game *game; /* or NULL */
    GArray *steps;
    Content present;
    gboolean unrecorded; /* the present is not the last step */
} Past;

static void past_clear(Past *past)
{
    g_free(past->path);
    g_clear_pointer(&past->steps, g_array_unref);
    content_clear(&past->present);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Past, past_clear)

static const Step *step_at(const Past *past, guint index)
{
    return &g_array_index(past->steps, Step, index);
}

static gboolean read_at(const Past *past, guint index, Content *content, GError **error)
{
    return history_read(past->tree->state, past->path, step_at(past, index), content, error);
}

/* With a `mode`, makes the folders that are missing. */
static gboolean past_spot(const Past *past, mode_t mode, Spot *spot)
{
    g_autofree char *above = path_split(past->path, &spot->name);
    spot->dir = dir_open(past->tree->source, above, mode);
    return spot->dir >= 0;
}

static gboolean read_present(Past *past, GError **error)
{
    g_auto(Spot) spot = SPOT_INIT;
    if (past_spot(past, 0, &spot) && !content_read(spot, &past->present, error))
        return FALSE;
    if (past->game && !past->game->broken)
        past->present.outline = document_outline(past->game->document);
    g_auto(Content) last = CONTENT_INIT;
    past->unrecorded =
        read_at(past, past->steps->len - 1, &last, NULL) && !content_equal(&last, &past->present);
    return TRUE;
}

static gboolean past_open(const Target *target, const Request *request, Past *past, GError **error)
{
    Node *node = target->node;
    *past = (Past){.tree = node->tree, .present = CONTENT_INIT};
    past->game = node->type == NODE_GAME ? node->game : NULL;
    past->path = past->game ? node_path(node) : g_strdup(request->path);
    g_free(path_split(past->path, &past->name));
    if (node->tree->state_trouble)
        return fail(error, EIO, "%s", node->tree->state_trouble);
    if (past->game) {
        game_load(past->game);
        game_refresh(past->game);
        game_tick(past->game, G_MAXINT64);
    }
    past->steps = history_list(node->tree->state, past->path);
    if (node->type == NODE_FOLDER && !*target->rest)
        return fail(error, EISDIR, "a folder has no history; name a file in it");
    if (past->steps->len == 0 && *target->rest && !past->game)
        return fail(error, ENOENT,
                    "no such file, and no history of one; for a removed folder, name each file");
    return past->steps->len == 0 || read_present(past, error);
}

static Document *document_of(const Past *past, const Content *content)
{
    const Format *format =
        content->bytes && !content->is_link ? format_recognise(past->name, content->bytes) : NULL;
    g_autoptr(Problem) damage = NULL;
    return format ? document_load(format, content->bytes, past->tree->options.guesses,
                                  content->outline, &damage)
                  : NULL;
}

static void describe_step(const Past *past, const Content *before, const Content *after,
                          GString *out)
{
    g_autoptr(Document) old = document_of(past, before);
    g_autoptr(Document) new = document_of(past, after);
    if (old && new && old->format == new->format)
        describe_changes(old, new, out);
    else if (after->bytes)
        g_string_append_printf(out, "    %s of %zu bytes\n", new ? new->format->title : "a file",
                               g_bytes_get_size(after->bytes));
}

static void describe_heading(const Step *step, GString *out)
{
    static const char *const CAUSES[] = {
        [CAUSE_FOUND] = "changed outside",
        [CAUSE_EDIT] = "edited",
        [CAUSE_RESTORE] = "restored",
        [CAUSE_REMOVAL] = "removed",
    };
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(step->time);
    g_autofree char *when = g_date_time_format(time, "%F %T");
    g_string_append_printf(out, "step %u  %s  %s\n", step->number, when,
                           step->number == 0 ? "original" : CAUSES[step->cause]);
}

static void log_step(const Past *past, guint index, const Request *request, Reply *reply)
{
    g_auto(Content) before = CONTENT_INIT;
    g_auto(Content) after = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    const guint32 number = step_at(past, index)->number;
    const guint32 dropped = index > 0 ? number - step_at(past, index - 1)->number - 1 : 0;
    describe_heading(step_at(past, index), reply->out);
    if (index > 0 && !dropped)
        read_at(past, index - 1, &before, NULL);
    if (read_at(past, index, &after, &error))
        describe_step(past, &before, &after, reply->out);
    else
        reply_fail(reply, request, "%s", error->message);
    if (dropped)
        g_string_append_printf(reply->out, "(%u earlier steps are no longer kept)\n", dropped);
}

void command_log(const Target *target, const Request *request, Reply *reply)
{
    g_auto(Past) past = {.present = CONTENT_INIT};
    g_autoptr(GError) error = NULL;
    if (!past_open(target, request, &past, &error)) {
        reply_fail(reply, request, "%s", error->message);
        return;
    }
    if (past.steps->len == 0)
        g_string_append(reply->out, "no history: savefs has not changed this file\n");
    if (past.unrecorded) {
        g_auto(Content) last = CONTENT_INIT;
        read_at(&past, past.steps->len - 1, &last, NULL);
        g_string_append_printf(reply->out, "now  %s outside\n",
                               past.present.bytes ? "changed" : "removed");
        describe_step(&past, &last, &past.present, reply->out);
    }
    for (guint i = past.steps->len; i-- > 0;)
        log_step(&past, i, request, reply);
}

/* One step back is the newest that has a file, and another than the present one. */
static gboolean read_previous(const Past *past, guint *index, Content *content, GError **error)
{
    for (*index = past->steps->len - (past->unrecorded ? 0 : 1); (*index)-- > 0;) {
        if (!read_at(past, *index, content, error))
            return FALSE;
        if (content->bytes && (!content_equal(content, &past->present) ||
                               g_strcmp0(content->outline, past->present.outline) != 0))
            return TRUE;
        content_clear(content);
    }
    return fail(error, ENOENT, "nothing to restore: there is no earlier step");
}

static gboolean read_chosen(const Past *past, const char *choice, guint *index, Content *content,
                            GError **error)
{
    if (!*choice)
        return past->steps->len > 0 ? read_previous(past, index, content, error)
                                    : fail(error, ENOENT, "nothing to restore: it has no history");
    const guint64 number = g_ascii_strtoull(choice, NULL, 10);
    for (*index = 0; *index < past->steps->len; (*index)++) {
        if (step_at(past, *index)->number != number)
            continue;
        return read_at(past, *index, content, error) &&
               (content->bytes ||
                fail(error, ENOENT, "step %s removed the file; choose an earlier one", choice));
    }
    return fail(error, ENOENT, "there is no step %s; \"savefs log\" lists them", choice);
}

/* As with any change, the item numbers are stored first. */
static gboolean store_outline(const Past *past, const Content *content, GError **error)
{
    g_autoptr(View) view = view_load(past->tree->state, past->path, NULL);
    if (!view)
        view = view_new();
    edition_set(&view->earlier, past->present.bytes, past->present.outline);
    edition_set(&view->current, content->bytes, content->outline);
    if (past->game) {
        g_free(past->game->stored_outline);
        past->game->stored_outline = g_strdup(view->current.outline);
    }
    return view_save(past->tree->state, past->path, view, error);
}

static gboolean put_back(const Past *past, const Content *content, GError **error)
{
    State *state = past->tree->state;
    g_auto(Spot) spot = SPOT_INIT;
    if (!past_spot(past, past->tree->root->backing->status.st_mode & 0777, &spot))
        return fail_with_errno(error, "cannot open its folder");
    if (past->present.model >= 0 && faccessat(spot.dir, spot.name, W_OK, 0) != 0)
        return fail_with_errno(error, "cannot write");
    /* A file that is still there keeps its owner, mode and extended attributes. */
    Content restored = *content;
    if (past->present.model >= 0)
        restored.model = past->present.model;
    g_autoptr(GError) unrecorded = NULL;
    if (!history_record(state, past->path, CAUSE_FOUND, &past->present, error) ||
        !store_outline(past, content, error) || !content_put(spot, &restored, error))
        return FALSE;
    if (!history_record(state, past->path, CAUSE_RESTORE, &restored, &unrecorded))
        g_message("%s: %s", past->path, unrecorded->message);
    return TRUE;
}

static void show_restored(const Past *past, const Target *target, const Content *content)
{
    g_autoptr(Document) document = past->game ? document_of(past, content) : NULL;
    if (document && document->format == past->game->format) {
        game_replace_document(past->game, document);
        game_refresh(past->game);
        g_autoptr(GList) keys = g_hash_table_get_keys(past->game->absences);
        for (const GList *key = keys; key; key = key->next)
            game_show(past->game, record_id_of_key(document->format, key->data));
        return;
    }
    Node *node = target->node;
    if (node->type == NODE_FOLDER) {
        g_autofree char *name = g_strndup(target->rest, strcspn(target->rest, "/"));
        folder_recheck(node, name);
    } else {
        Node *folder = node->parent;
        node_vanish(node);
        folder_recheck(folder, node->name);
    }
}

void command_restore(const Target *target, const Request *request, Reply *reply)
{
    g_auto(Past) past = {.present = CONTENT_INIT};
    g_auto(Content) content = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    guint index = 0;
    if (!past_open(target, request, &past, &error) ||
        !read_chosen(&past, request->argument, &index, &content, &error) ||
        !put_back(&past, &content, &error)) {
        reply_fail(reply, request, "%s", error->message);
        return;
    }
    show_restored(&past, target, &content);
    g_string_append_printf(reply->out, "restored step %u\n", step_at(&past, index)->number);
    describe_step(&past, &past.present, &content, reply->out);
}
