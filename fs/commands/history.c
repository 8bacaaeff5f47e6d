/* `savefs log` and `savefs restore`. */
#include "formats/describe.h"
#include "fs/commands/verbs.h"

/* A file, which need not exist, and its history. */
typedef struct {
    Source *source;
    Node *folder; /* the nearest that exists */
    char *path;
    const char *name;
    Game *game; /* or NULL */
    GArray *steps;
    Content present;
    gboolean unrecorded; /* the present is not the last step */
} Subject;

static void subject_clear(Subject *subject)
{
    g_free(subject->path);
    g_clear_pointer(&subject->steps, g_array_unref);
    content_clear(&subject->present);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static const Step *step_at(const Subject *subject, guint index)
{
    return &g_array_index(subject->steps, Step, index);
}

static gboolean read_at(const Subject *subject, guint index, Content *content, GError **error)
{
    return history_read(subject->source->state, subject->path, step_at(subject, index), content,
                        error);
}

static gboolean read_present(Subject *subject, GError **error)
{
    g_auto(Spot) spot = SPOT_INIT;
    if (source_spot(subject->source, subject->path, 0, &spot) &&
        !content_read(spot, &subject->present, error))
        return FALSE;
    if (subject->game && !game_is_broken(subject->game))
        subject->present.read_hints = g_strdup(game_document(subject->game)->read_hints);
    g_auto(Content) last = CONTENT_INIT;
    subject->unrecorded = read_at(subject, subject->steps->len - 1, &last, NULL) &&
                          !content_equal(&last, &subject->present);
    return TRUE;
}

static gboolean subject_open(const Target *target, const Request *request, Subject *subject,
                             GError **error)
{
    Node *node = target->node;
    Source *source = tree_source(node_tree(node));
    *subject = (Subject){source, node_type(node) == NODE_FOLDER ? node : node_parent(node),
                         .game = node_game(node), .present = CONTENT_INIT};
    subject->path = subject->game ? node_path(node) : g_strdup(request->path);
    g_free(path_split(subject->path, &subject->name));
    if (source->state_trouble)
        return fail(error, EIO, "%s", source->state_trouble);
    if (subject->game) {
        game_document(subject->game);
        game_refresh(subject->game);
        game_tick(subject->game, G_MAXINT64);
    }
    subject->steps = history_list(source->state, subject->path);
    if (node_type(node) == NODE_FOLDER && !*target->rest)
        return fail(error, EISDIR, "a folder has no history; name a file in it");
    if (subject->steps->len == 0 && *target->rest && !subject->game)
        return fail(error, ENOENT,
                    "no such file, and no history of one; for a removed folder, name each file");
    return subject->steps->len == 0 || read_present(subject, error);
}

static Document *document_of(const Subject *subject, const Content *content)
{
    if (!content->bytes || content->is_link || content->huge_size)
        return NULL;
    g_autoptr(GPtrArray) catalog = folder_catalog(subject->folder);
    g_auto(Recognition) found = catalog_recognise(
        catalog, folder_candidate(subject->folder, subject->name), content->bytes);
    if (found.document && !content->read_hints)
        return document_ref(found.document);
    g_autoptr(Problem) damage = NULL;
    return found.format ? found.format->ops->load(found.format, content->bytes, content->read_hints,
                                                  NULL, &damage)
                        : NULL;
}

static void describe_step(const Subject *subject, const Content *before, const Content *after,
                          GString *out)
{
    g_autoptr(Document) old = document_of(subject, before);
    g_autoptr(Document) new = document_of(subject, after);
    if (old && new && old->format == new->format)
        describe_changes(old, new, out);
    else if (after->bytes)
        g_string_append_printf(out, "    %s of %" G_GUINT64_FORMAT " bytes\n",
                               new ? new->format->title : "a file", content_size(after));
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

static void log_step(const Subject *subject, guint index, const Request *request, Reply *reply)
{
    g_auto(Content) before = CONTENT_INIT;
    g_auto(Content) after = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    const guint32 number = step_at(subject, index)->number;
    const guint32 dropped = index > 0 ? number - step_at(subject, index - 1)->number - 1 : 0;
    describe_heading(step_at(subject, index), reply->out);
    if (index > 0 && !dropped)
        read_at(subject, index - 1, &before, NULL);
    if (read_at(subject, index, &after, &error))
        describe_step(subject, &before, &after, reply->out);
    else
        reply_fail(reply, request, "%s", error->message);
    if (dropped)
        g_string_append_printf(reply->out, "(%u earlier steps are no longer kept)\n", dropped);
}

void command_log(const Target *target, const Request *request, Reply *reply)
{
    g_auto(Subject) subject = {.present = CONTENT_INIT};
    g_autoptr(GError) error = NULL;
    if (!subject_open(target, request, &subject, &error)) {
        reply_fail(reply, request, "%s", error->message);
        return;
    }
    if (subject.steps->len == 0)
        g_string_append(reply->out, "no history: savefs has not changed this file\n");
    if (subject.unrecorded) {
        g_auto(Content) last = CONTENT_INIT;
        read_at(&subject, subject.steps->len - 1, &last, NULL);
        g_string_append_printf(reply->out, "now  %s outside\n",
                               subject.present.bytes ? "changed" : "removed");
        describe_step(&subject, &last, &subject.present, reply->out);
    }
    for (guint i = subject.steps->len; i-- > 0;)
        log_step(&subject, i, request, reply);
}

/* One step back is the newest that has a file, and another than the present one. */
static gboolean read_previous(const Subject *subject, guint *index, Content *content,
                              GError **error)
{
    for (*index = subject->steps->len - (subject->unrecorded ? 0 : 1); (*index)-- > 0;) {
        if (!read_at(subject, *index, content, error))
            return FALSE;
        if (content->bytes && (!content_equal(content, &subject->present) ||
                               g_strcmp0(content->read_hints, subject->present.read_hints) != 0))
            return TRUE;
        content_clear(content);
    }
    return fail(error, ENOENT, "nothing to restore: there is no earlier step");
}

static gboolean read_chosen(const Subject *subject, const char *choice, guint *index,
                            Content *content, GError **error)
{
    if (!*choice)
        return subject->steps->len > 0
                   ? read_previous(subject, index, content, error)
                   : fail(error, ENOENT, "nothing to restore: it has no history");
    const guint64 number = g_ascii_strtoull(choice, NULL, 10);
    for (*index = 0; *index < subject->steps->len; (*index)++) {
        if (step_at(subject, *index)->number != number)
            continue;
        return read_at(subject, *index, content, error) &&
               (content->bytes ||
                fail(error, ENOENT, "step %s removed the file; choose an earlier one", choice));
    }
    return fail(error, ENOENT, "there is no step %s; \"savefs log\" lists them", choice);
}

/* As with any change, the record numbers are stored first. */
static gboolean store_read_hints(const Subject *subject, const Content *content, GError **error)
{
    if (subject->game)
        return game_expect_file(subject->game, content, error);
    const GameFile file = {subject->source, subject->path};
    if (!state_begin(subject->source->state, error))
        return FALSE;
    g_autoptr(Overlay) overlay = game_file_load_overlay(&file, NULL);
    if (!overlay)
        overlay = overlay_new();
    edition_set(&overlay->earlier, subject->present.bytes, subject->present.read_hints);
    edition_set(&overlay->current, content->bytes, content->read_hints);
    return game_file_store_overlay(&file, overlay, error);
}

static gboolean put_back(const Subject *subject, const Content *content, GError **error)
{
    State *state = subject->source->state;
    g_auto(Spot) spot = SPOT_INIT;
    if (!source_spot(subject->source, subject->path, subject->source->status.st_mode & 0777, &spot))
        return fail_with_errno(error, "cannot open its folder");
    if (subject->present.model >= 0 && faccessat(spot.dir, spot.name, W_OK, 0) != 0)
        return fail_with_errno(error, "cannot write");
    if (subject->present.huge_size)
        return fail(error, EFBIG,
                    "the present file is too large for the history; move it away first");
    /* A file that is still there keeps its owner, mode and extended attributes. */
    Content restored = *content;
    if (subject->present.model >= 0)
        restored.model = subject->present.model;
    g_autoptr(GError) unrecorded = NULL;
    if (!history_record_found(state, subject->path, &subject->present, subject->game != NULL,
                              error) ||
        !store_read_hints(subject, content, error) || !content_put(spot, &restored, error))
        return FALSE;
    if (!history_record(state, subject->path, CAUSE_RESTORE, &restored, &unrecorded))
        g_message("%s: %s", subject->path, unrecorded->message);
    return TRUE;
}

static void show_restored(const Subject *subject, const Target *target, const Content *content)
{
    g_autoptr(Document) document = subject->game ? document_of(subject, content) : NULL;
    if (document && document->format == game_format(subject->game)) {
        game_take_restored(subject->game, document);
        return;
    }
    const char *name = subject->folder == target->node ? target->rest : node_name(target->node);
    g_autofree char *first = g_strndup(name, strcspn(name, "/"));
    folder_forget_name(subject->folder, first);
}

void command_restore(const Target *target, const Request *request, Reply *reply)
{
    g_auto(Subject) subject = {.present = CONTENT_INIT};
    g_auto(Content) content = CONTENT_INIT;
    g_autoptr(GError) error = NULL;
    guint index = 0;
    if (!subject_open(target, request, &subject, &error) ||
        !read_chosen(&subject, request->argument, &index, &content, &error) ||
        !put_back(&subject, &content, &error)) {
        reply_fail(reply, request, "%s", error->message);
        return;
    }
    show_restored(&subject, target, &content);
    g_string_append_printf(reply->out, "restored step %u\n", step_at(&subject, index)->number);
    describe_step(&subject, &subject.present, &content, reply->out);
}
