/* `savefs check --fix`. Each correction is an edit like any other. */
#include "fs/commands/finder.h"
#include "fs/commands/subject.h"

typedef struct {
    Node *node; /* a game, or a folder that is an unpacked one */
    const char *shown;
    MessageReply *reply;
} Fixing;

static void report(const Fixing *fixing, const char *within, const Record *before,
                   const Record *after, int code)
{
    g_autofree char *path = path_join(fixing->shown, within);
    if (code != 0) {
        reply_fail(fixing->reply, &(MessageRequest){.shown = path}, "not fixed: %s",
                   g_strerror(code));
        return;
    }
    for (guint f = 0; f < after->kind->n_fields; f++) {
        const char *key = after->kind->fields[f].key;
        if (record_is(before, f, after->values[f]))
            continue;
        g_autoptr(Problem) note = problem_new(text_line_of((Bytes){"", 0}, after, key),
                                              "%s: fixed: now \"%s\", was \"%s\"", key,
                                              after->values[f], before->values[f]);
        problem_print(note, SEVERITY_NOTE, path, fixing->reply->out);
    }
}

/* A draft or a missing record is someone's work in progress, and is left alone. */
static void fix_in_game(const char *path, const Member *before, const Member *after, gpointer data)
{
    const Fixing *fixing = data;
    Game *game = node_game(fixing->node);
    if (game_draft_time(game, path) || !game_shows(game, path))
        return;
    g_autoptr(GBytes) text = record_content(after->record);
    g_autoptr(Edit) edit = edit_new(path, text, before->record);
    edit->stored = TRUE; /* the other side of each fact is right already */
    const int code = game_put(game, edit, NULL);
    if (code == 0)
        game_revert_record(game, path);
    report(fixing, path, before->record, after->record, code);
}

/* The work of mending a file's checksums. */
typedef struct {
    GPtrArray *said;
    Document *document; /* the mended one, once there is one */
} Mending;

static Mending mending_begin(void)
{
    return (Mending){.said = g_ptr_array_new_with_free_func(g_free)};
}

static void mending_clear(Mending *mending)
{
    g_ptr_array_unref(mending->said);
    g_clear_pointer(&mending->document, document_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mending, mending_clear)

/* Returns whether there was something to mend, and the result loads. */
static gboolean mend(Mending *mending, const Format *format, GBytes *bytes, const char *numbering)
{
    g_ptr_array_set_size(mending->said, 0);
    g_clear_pointer(&mending->document, document_unref);
    g_autoptr(GBytes) mended =
        format->ops->mend ? format->ops->mend(format, bytes, mending->said) : NULL;
    g_autoptr(Problem) damage = NULL;
    if (mended)
        mending->document = format->ops->load(format, mended, numbering, NULL, &damage);
    return mending->document != NULL;
}

static void report_mending(const Fixing *fixing, const Mending *mending, const char *failure)
{
    if (failure) {
        reply_fail(fixing->reply, &(MessageRequest){.shown = fixing->shown}, "not fixed: %s",
                   failure);
        return;
    }
    for (guint i = 0; mending->document && i < mending->said->len; i++)
        problem_print(&(Problem){0, mending->said->pdata[i]}, SEVERITY_NOTE, fixing->shown,
                      fixing->reply->out);
}

static gboolean has_warnings(const Document *document)
{
    for (char **remark = document ? document->remarks : NULL; remark && *remark; remark++)
        if (g_str_has_prefix(*remark, REMARK_WARNING))
            return TRUE;
    return FALSE;
}

static Document *with_right_checksums(const Document *now, gpointer data)
{
    Mending *mending = data;
    const gboolean mended = mend(mending, now->format, now->bytes, now->numbering);
    return document_ref(mended ? mending->document : now);
}

static void mend_game(const Fixing *fixing)
{
    Game *game = node_game(fixing->node);
    if (!has_warnings(game_document(game)))
        return;
    g_auto(Mending) mending = mending_begin();
    g_autoptr(GError) error = NULL;
    /* It is a step of its own, so that `undo` takes back nothing else. */
    game_put_away(game);
    game_revise(game, with_right_checksums, &mending, &error);
    game_put_away(game);
    report_mending(fixing, &mending, error ? error->message : NULL);
}

static gboolean is_damaged_save(const Format *format, FormatCandidate file, GBytes *bytes)
{
    if (!claim_is_of_console(format->claim) || !detector_claims(format, file, bytes))
        return FALSE;
    g_autoptr(Document) document = NULL;
    g_autoptr(Problem) damage = NULL;
    format = format_in_full(format);
    return format->ops->probe(format, bytes, &document, &damage) == PROBE_DAMAGED;
}

/* A file whose required checksum is wrong may well be another game's. So it is mended only if a
 * console's game knows it by other signs, or the user has named both the file and its description.
 */
static void mend_plain(const Fixing *fixing)
{
    Node *node = fixing->node;
    const FormatCandidate file = folder_candidate(node_parent(node), node_name(node));
    g_autoptr(GPtrArray) formats = folder_formats(node_parent(node));
    if (!file.singled_out && !detector_claims_name(formats, file.name))
        return;
    g_autoptr(GBytes) bytes =
        node_read_file(node, (file.singled_out ? LARGEST_GAME_FILE : LARGEST_CONSOLE_FILE) + 1);
    g_auto(Mending) mending = mending_begin();
    for (guint i = 0; bytes && !mending.document && i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if ((file.singled_out && format->asked_for) || is_damaged_save(format, file, bytes))
            mend(&mending, format_in_full(format), bytes, NULL);
    }
    if (!mending.document)
        return;
    g_autofree char *path = node_path(node);
    g_auto(Content) content = CONTENT_INIT;
    content.bytes = g_bytes_ref(mending.document->bytes);
    g_auto(Subject) subject = SUBJECT_INIT;
    g_autoptr(GError) error = NULL;
    if (subject_open(node_tree(node), path, SUBJECT_TO_CHANGE, &subject, &error))
        subject_replace(&subject, &content, (SubjectReplacing){CAUSE_EDIT, TRUE}, &error);
    report_mending(fixing, &mending, error ? error->message : NULL);
}

/* `record` is NULL for one that is to go. */
static int rewrite(Node *folder, const char *within, const Record *record)
{
    g_autofree char *above = node_path(folder);
    g_autofree char *path = path_join(above, within);
    const char *rest = NULL;
    Node *node = tree_resolve(node_tree(folder), path, &rest);
    g_autoptr(GBytes) text = record ? record_content(record) : NULL;
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    g_autoptr(GError) error = NULL;
    if (*rest || node_type(node) != NODE_PLAIN)
        return ENOENT;
    const int code = source_begin_altering(tree_source(node_tree(node)),
                                           (SourceAltering){path, .leaves = !text});
    if (code != 0 || !node_locate(node, &entry))
        return code != 0 ? code : errno;
    if (!text && unlinkat(entry.dir, entry.name, 0) != 0)
        return errno;
    if (text &&
        !file_put(entry, text, (FileAttributes){-1, node_status(node)->st_mode}, PUT_OVER, &error))
        return error->code;
    folder_forget_name(node_parent(node), node_name(node));
    return 0;
}

static void fix_in_folder(const char *path, const Member *before, const Member *after,
                          gpointer data)
{
    const Fixing *fixing = data;
    report(fixing, path, before->record, after->record, rewrite(fixing->node, path, after->record));
}

typedef struct {
    Node *folder;
    int code; /* of the first failure */
} Rewriting;

static void rewrite_change(const char *path, const Member *before, const Member *after,
                           gpointer data)
{
    Rewriting *rewriting = data;
    if (rewriting->code == 0 && !member_is_directory(after ? after : before))
        rewriting->code = rewrite(rewriting->folder, path, after ? after->record : NULL);
}

static void mend_unpacked(const Fixing *fixing, const Document *document)
{
    g_auto(Mending) mending = mending_begin();
    if (!has_warnings(document) ||
        !mend(&mending, document->format, document->bytes, document->numbering))
        return;
    Rewriting rewriting = {.folder = fixing->node};
    document_compare(document, mending.document, rewrite_change, &rewriting);
    report_mending(fixing, &mending, rewriting.code ? g_strerror(rewriting.code) : NULL);
}

static void fix_document(const Document *document, DifferenceFunc correct, Fixing fixing)
{
    if (!document || !document->format->ops->fix)
        return;
    g_autoptr(Document) before = document_ref(document);
    g_autoptr(Document) corrected = document_copy(before);
    before->format->ops->fix(before, corrected);
    document_compare(before, corrected, correct, &fixing);
}

static void folder_free(gpointer folder)
{
    finder_folder_clear(folder);
    g_free(folder);
}

static void fix_below(CommandJob *job, Node *node, const char *shown, gpointer around)
{
    MessageReply *reply = &job->reply;
    if (node_game(node)) {
        finder_fix(node, around, shown, reply);
        fix_document(game_document(node_game(node)), fix_in_game, (Fixing){node, shown, reply});
        mend_game(&(Fixing){node, shown, reply});
    } else if (node_type(node) == NODE_FOLDER && folder_is_unpacked(node)) {
        g_autoptr(Unpacked) unpacked = folder_read_unpacked(node, shown, node_name(node));
        fix_document(unpacked->document, fix_in_folder, (Fixing){node, shown, reply});
        mend_unpacked(&(Fixing){node, shown, reply}, unpacked->document);
    } else if (node_type(node) == NODE_PLAIN) {
        mend_plain(&(Fixing){node, shown, reply});
    } else if (node_type(node) == NODE_FOLDER && !node_is_in_git(node)) {
        FinderFolder *own = g_new0(FinderFolder, 1);
        own->folder = node;
        job_add_entries(job, node, shown, (JobVisitor){fix_below, own, folder_free});
    }
}

void command_fix(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    g_auto(FinderFolder) around = {node_parent(target->node)};
    fix_below(target->job, target->node, target->shown, &around);
}
