#include "fs/commands/subject.h"

#include "formats/print/difference.h"
#include "fs/os/clock.h"
#include "fs/source/sidecars.h"

void subject_clear(Subject *subject)
{
    g_free(subject->path);
    g_clear_pointer(&subject->steps, g_array_unref);
    content_clear(&subject->present);
}

const Step *subject_step(const Subject *subject, guint index)
{
    return &g_array_index(subject->steps, Step, index);
}

gboolean subject_read(const Subject *subject, guint index, Content *content, GError **error)
{
    if (!subject_step(subject, index)->file) {
        const Document *document = game_document(subject->game);
        content->bytes = g_bytes_ref(document->bytes);
        content->numbering = g_strdup(document->numbering);
        return TRUE;
    }
    return history_read(subject->source->state, subject->path, subject_step(subject, index),
                        content, error);
}

static gboolean read_present(Subject *subject, GError **error)
{
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    content_clear(&subject->present);
    subject->present.is_link = FALSE;

    if (source_locate(subject->source, subject->path, 0, &entry) &&
        !content_read(entry, &subject->present, error))
        return FALSE;
    if (subject->game && !game_is_broken(subject->game))
        subject->present.numbering = g_strdup(game_document(subject->game)->numbering);
    g_auto(Content) last = CONTENT_INIT;
    subject->unrecorded = subject->steps->len > 0 &&
                          subject_read(subject, subject->steps->len - 1, &last, NULL) &&
                          !content_equal(&last, &subject->present);
    return TRUE;
}

/* It has no copy yet, and will get none if its edits have come to nothing. */
static void add_unrecorded_step(Subject *subject)
{
    game_close_step(subject->game, G_MAXINT64);
    const gint64 burst = game_unrecorded_step(subject->game);
    const guint count = subject->steps->len;
    g_auto(Content) last = CONTENT_INIT;
    if (!burst || count == 0)
        return;
    const Document *document = game_document(subject->game);
    if (subject_read(subject, count - 1, &last, NULL) && last.bytes &&
        g_bytes_equal(last.bytes, document->bytes) &&
        g_strcmp0(last.numbering, document->numbering) == 0)
        return;
    const Step step = {.number = subject_step(subject, count - 1)->number + 1,
                       .time = clock_date() / NS_PER_SECOND,
                       .cause = CAUSE_EDIT,
                       .burst = burst};
    g_array_append_val(subject->steps, step);
}

gboolean subject_open(Tree *tree, const char *path, SubjectUse use, Subject *subject,
                      GError **error)
{
    const char *rest = NULL;
    Node *node = tree_resolve(tree, path, &rest);
    Source *source = tree_source(tree);
    *subject = (Subject){source, node_type(node) == NODE_FOLDER ? node : node_parent(node),
                         .game = node_game(node), .present = CONTENT_INIT, .target = {node, rest}};
    subject->path = subject->game ? node_path(node) : g_strdup(path);
    g_free(path_split(subject->path, &subject->name));
    if (source->state_trouble)
        return fail(error, EIO, "%s", source->state_trouble);
    if (subject->game) {
        game_document(subject->game);
        game_refresh(subject->game);
    }
    if (subject->game && use == SUBJECT_TO_CHANGE)
        game_put_away(subject->game);
    subject->steps = history_list(source->state, subject->path);
    if (subject->game)
        add_unrecorded_step(subject);
    if (node_type(node) == NODE_FOLDER && !*rest)
        return fail(error, EISDIR, "a folder has its name now");
    if (subject->steps->len == 0 && *rest && !subject->game)
        return fail(error, ENOENT, "no such file, and no history of one");
    return subject->steps->len == 0 || read_present(subject, error);
}

Document *subject_document(const Subject *subject, const Content *content)
{
    if (!content->bytes || content->is_link || content->huge_size)
        return NULL;
    g_autoptr(GPtrArray) formats = folder_formats(subject->folder);
    return document_of_bytes(formats, folder_candidate(subject->folder, subject->name),
                             content->bytes, content->numbering);
}

void subject_describe(const Subject *subject, const Content *before, const Content *after,
                      StepCause cause, GString *out)
{
    g_autoptr(Document) old = subject_document(subject, before);
    g_autoptr(Document) new = subject_document(subject, after);
    if (old && new && old->format == new->format)
        difference_describe(old, new, cause == CAUSE_EDIT ? MATCH_NUMBER : MATCH_CONTENT, "    ",
                            out);
    else if (after->bytes)
        g_string_append_printf(out, "    %s of %" G_GUINT64_FORMAT " bytes\n",
                               new ? new->format->title : "a file", content_size(after));
}

/* As with any change, the record numbers are stored first. */
static gboolean store_numbering(const Subject *subject, const Content *content, GError **error)
{
    if (subject->game)
        return game_expect_file(subject->game, content, error);
    const GameFile file = {subject->source, subject->path};
    g_autoptr(Overlay) overlay = game_file_load_overlay(&file, NULL);
    if (!overlay)
        overlay = overlay_new();
    edition_set(&overlay->earlier, subject->present.bytes, subject->present.numbering);
    edition_set(&overlay->current, content->bytes, content->numbering);
    return game_file_store_overlay(&file, overlay, error);
}

static gboolean write_once(const Subject *subject, const Content *content, SubjectReplacing how,
                           GError **error)
{
    const Content *present = &subject->present;
    GameFile file = {
        .source = subject->source, .path = subject->path, .plain = !subject->game && !how.game};
    if (present->huge_size)
        return fail(error, EFBIG,
                    "the present file is too large for the history; move it away first");
    /* A file that is still there keeps its owner, mode and extended attributes. */
    Content next = *content;
    if (present->model >= 0) {
        next.model = -1;
        if ((errno = game_file_may_write(&file)) != 0)
            return fail_with_errno(error, "cannot write");
    }
    struct stat status;
    if (!game_file_begin_step(&file, present, error) || !store_numbering(subject, content, error) ||
        !game_file_write(&file, present, &next, &status, error))
        return FALSE;
    source_revert(subject->source, subject->path);
    if (!present->bytes)
        sidecars_put_back(subject->source, subject->path);
    if (!game_file_sync(&file, next.bytes, &status))
        return fail_with_errno(error, "cannot write to the disk");
    g_autoptr(GError) unrecorded = NULL;
    if (!game_file_record(&file, content, how.cause, 0, &unrecorded))
        g_message("%s: %s", subject->path, unrecorded->message);
    return TRUE;
}

static void show_replaced(const Subject *subject, const Content *content)
{
    const VerbTarget *target = &subject->target;
    g_autoptr(Document) document = subject->game ? subject_document(subject, content) : NULL;
    if (document && document->format == game_format(subject->game)) {
        game_take_restored(subject->game, document);
        return;
    }
    const char *name = subject->folder == target->node ? target->rest : node_name(target->node);
    g_autofree char *first = g_strndup(name, strcspn(name, "/"));
    folder_forget_name(subject->folder, first);
    folder_recheck_sidecars(subject->folder, first);
}

gboolean subject_replace(Subject *subject, const Content *content, SubjectReplacing how,
                         GError **error)
{
    for (guint attempt = 1;; attempt++) {
        if (subject->game)
            game_refresh(subject->game);
        if (!read_present(subject, error))
            return FALSE;
        g_autoptr(GError) failure = NULL;
        if (write_once(subject, content, how, &failure)) {
            show_replaced(subject, content);
            return TRUE;
        }
        if (failure->code != EAGAIN || attempt == MOST_WRITE_ATTEMPTS) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
    }
}

static void file_step_clear(FileStep *step)
{
    g_free(step->path);
}

typedef struct {
    const State *state;
    GArray *all;
    GHashTable *unrecorded; /* from a path to its Game, if that has such a step */
} StepGathering;

static void add_steps(int dir, const char *path, const GArray *steps, gpointer data)
{
    const StepGathering *gathering = data;
    GArray *all = gathering->all;
    /* Release 1.1 may have left a second history of the file in another folder's state. */
    g_auto(Fd) in_use = state_find(gathering->state, path);
    struct stat status[2];
    if (fstat(dir, status) != 0 || fstat(in_use, status + 1) != 0 || !same_file(status, status + 1))
        return;
    const Game *game = g_hash_table_lookup(gathering->unrecorded, path);
    if (game)
        g_array_append_val(all,
                           ((FileStep){g_strdup(path), steps->len, game_unrecorded_step(game)}));
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        g_array_append_val(all, ((FileStep){g_strdup(path), i, step->burst}));
    }
}

static void add_all_steps(int dir, const char *path, gpointer gathering)
{
    steps_walk(dir, path, add_steps, gathering);
}

static gint compare_file_steps(gconstpointer a, gconstpointer b)
{
    const FileStep *first = a;
    const FileStep *second = b;
    if (first->burst != second->burst)
        return first->burst > second->burst ? -1 : 1;
    const gint order = strcmp(first->path, second->path);
    return order != 0 ? order : (gint)second->index - (gint)first->index;
}

GArray *folder_steps(const VerbTarget *target, const MessageRequest *request)
{
    const Source *source = tree_source(node_tree(target->node));
    if (node_type(target->node) != NODE_FOLDER || source->state_trouble)
        return NULL;
    g_autoptr(GArray) own = history_list(source->state, request->path);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(FileStep));
    g_array_set_clear_func(all, (GDestroyNotify)file_step_clear);

    g_autoptr(GArray) ids = games_known(target->node);
    g_autoptr(GHashTable) unrecorded = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < ids->len; i++) {
        Game *game = node_game(tree_node(node_tree(target->node), g_array_index(ids, guint64, i)));
        if (game_unrecorded_step(game))
            g_hash_table_insert(unrecorded, game_file(game)->path, game);
    }
    state_walk(source->state, request->path, add_all_steps,
               &(StepGathering){source->state, all, unrecorded});
    for (guint i = all->len; i-- > 0;)
        if (g_str_equal(g_array_index(all, FileStep, i).path, request->path))
            g_array_remove_index_fast(all, i);
    g_array_sort(all, compare_file_steps);
    return !*target->rest || (all->len > 0 && own->len == 0) ? g_steal_pointer(&all) : NULL;
}
