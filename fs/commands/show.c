/* `savefs cat`, `savefs draw`, and `savefs help` for a path. */
#include "formats/print/help.h"
#include "formats/print/listing.h"
#include "formats/print/plot.h"
#include "fs/commands/verbs.h"

static gboolean is_named_like_console_save(const GPtrArray *formats, const Node *node)
{
    for (guint i = 0; node_type(node) == NODE_PLAIN && i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (claim_is_of_console(format->claim) && format->ops->suits_name(format, node_name(node)))
            return TRUE;
    }
    return FALSE;
}

void say_not_a_game(Node *node, const char *shown, GString *out)
{
    g_autoptr(GPtrArray) formats =
        folder_formats(node_type(node) == NODE_FOLDER ? node : node_parent(node));
    g_autofree char *expected = help_list_formats(formats);
    g_autofree char *advice = descriptions_advice(node);
    g_autofree char *objection = descriptions_objection(node);
    g_autoptr(Problem) problem = NULL;
    if (node_type(node) == NODE_PLAIN && S_ISREG(node_status(node)->st_mode) &&
        node_access(node, R_OK) != 0)
        problem = problem_new(0, "cannot read: %s", g_strerror(EACCES));
    else if (node_note(node))
        problem = problem_new(0, "%s", node_note(node));
    else if (objection)
        problem = problem_new(0, "not a game file%s", advice);
    else if (!*advice && is_named_like_console_save(formats, node))
        problem =
            problem_new(0, "not a game file that savefs knows; a console's save opens only once a "
                           "game is saved in it, and if \"savefs describe\" lists that game");
    else
        problem = problem_new(0, "not a game file; expected %s%s", expected, advice);
    problem_print(problem, SEVERITY_ERROR, shown, out);
}

Document *document_of_bytes(const GPtrArray *formats, FormatCandidate file, GBytes *bytes,
                            const char *numbering)
{
    g_auto(Recognition) found = detector_recognise(formats, file, bytes);
    if (found.document && !numbering)
        return g_steal_pointer(&found.document);
    if (!found.format)
        return NULL;
    g_autoptr(Problem) damage = NULL;
    return found.format->ops->load(found.format, bytes, numbering, NULL, &damage);
}

/* Takes a final ~ or the last suffix off a name. FALSE if it has neither. */
static gboolean shorten(char *name)
{
    char *end = g_str_has_suffix(name, "~") ? strrchr(name, '~') : strrchr(name, '.');
    if (!end || end == name)
        return FALSE;
    *end = '\0';
    return TRUE;
}

Document *document_of_backup(Node *node)
{
    if (node_type(node) != NODE_PLAIN || node_damage(node))
        return NULL;
    g_autoptr(GPtrArray) formats = folder_formats(node_parent(node));
    g_autofree char *name = g_strdup(node_name(node));
    while (!detector_claims_name(formats, name))
        if (!shorten(name))
            return NULL;
    g_autoptr(GBytes) bytes = node_read_file(node, LARGEST_GAME_FILE + 1);
    return bytes ? document_of_bytes(formats, (FormatCandidate){name}, bytes, NULL) : NULL;
}

Document *document_at(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    Node *node = target->node;
    if (node_game(node))
        return document_ref(game_document(node_game(node)));
    Document *backup = document_of_backup(node);
    if (backup)
        return backup;
    reply->failed = TRUE;
    descriptions_report_above(node, target->shown, SEVERITY_ERROR, reply->err);
    if (node_type(node) == NODE_FOLDER && folder_is_unpacked(node)) {
        g_autoptr(Unpacked) unpacked = folder_read_unpacked(node, target->shown, node_name(node));
        g_string_append(reply->err, unpacked->errors->str);
        reply->failed = !unpacked->document;
        return g_steal_pointer(&unpacked->document);
    }
    if (node_damage(node))
        problem_print(node_damage(node), SEVERITY_ERROR, request->shown, reply->err);
    else
        say_not_a_game(node, request->shown, reply->err);
    return NULL;
}

void command_cat(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    g_autoptr(Document) document = document_at(target, request, reply);
    if (document)
        listing_print(document, reply->out);
}

void command_draw(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    g_autoptr(Document) document = document_at(target, request, reply);
    if (!document)
        return;
    g_autoptr(GBytes) background = node_background(target->node, document);
    g_autofree char *directory = g_strconcat(target->below, *target->below ? "/" : "", NULL);
    const char *name = node_name(target->node);
    const Surroundings around = {NULL, background};
    /* A format that draws itself has one picture for all its directories. */
    if (!document->format->ops->draw &&
        plot_directory(document, directory, name, &around, reply->out))
        return;
    if (!plot_directory(document, "", name, &around, reply->out))
        reply_fail(reply, request, "there is no picture of %s", document->format->title);
}

void command_help(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    Node *node = target->node;
    const Format *format = node_game(node) ? game_format(node_game(node)) : NULL;
    g_autoptr(GPtrArray) formats = node_type(node) == NODE_FOLDER ? folder_formats(node) : NULL;
    if (formats) {
        g_auto(Fd) dir = folder_open(node);
        g_autofree char *kind = directory_kind(dir);
        format = detector_named(formats, kind);
    }
    if (format && !format->known_by_records)
        help_print_place(format, target->below, reply->out);
}
