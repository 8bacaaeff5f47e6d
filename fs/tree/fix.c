/* `savefs check --fix`. Each correction is an edit like any other. */
#include "formats/describe.h"
#include "fs/store/replace.h"
#include "fs/tree/command.h"
#include "fs/tree/folder.h"
#include "fs/tree/game.h"
#include "fs/tree/unpacked.h"

static GPtrArray *corrections_of(const Document *document)
{
    GPtrArray *records = records_new();
    if (document->format->fix)
        document->format->fix(document, records);
    return records;
}

static void report(const char *shown, const Record *before, const Record *after, int code,
                   Reply *reply)
{
    g_autofree char *within = record_id_path(record_id(after));
    g_autofree char *path = path_join(shown, within);
    if (code != 0) {
        reply_fail(reply, &(Request){.shown = path}, "not fixed: %s", g_strerror(code));
        return;
    }
    for (guint f = 0; f < after->kind->n_fields; f++) {
        if (record_is(before, f, after->values[f]))
            continue;
        g_autoptr(Problem) note =
            problem_new(text_line_of((Text){"", 0}, after, f), "%s: fixed: now \"%s\", was \"%s\"",
                        after->kind->fields[f].key, after->values[f], before->values[f]);
        problem_print(note, SEVERITY_NOTE, path, reply->out);
    }
}

/* A draft or a missing record is someone's work in progress, and is left alone. */
static void fix_game(Game *game, const char *shown, Reply *reply)
{
    game_load(game);
    g_autoptr(Document) before = document_ref(game->document);
    g_autoptr(GPtrArray) records = corrections_of(before);
    for (guint i = 0; i < records->len; i++) {
        const Record *record = records->pdata[i];
        const RecordId id = record_id(record);
        if (game_draft(game, id) || game_absence(game, id))
            continue;
        g_autoptr(GBytes) text = g_string_free_to_bytes(text_print(record));
        g_autoptr(Edit) edit = edit_new(id, text, document_find(before, id));
        const int code = game_offer(game, edit);
        if (code == 0)
            game_revert_record(game, id);
        report(shown, edit->base, record, code, reply);
    }
}

static int rewrite(Node *node, const Record *record)
{
    g_autoptr(GBytes) text = g_string_free_to_bytes(text_print(record));
    g_auto(Spot) spot = SPOT_INIT;
    g_autoptr(GError) error = NULL;
    if (!node_spot(node, &spot))
        return errno;
    if (!file_put(spot, text, (Likeness){-1, node->backing->status.st_mode}, PUT_OVER, &error))
        return error->code;
    folder_recheck(node->parent, node->name);
    return 0;
}

static void fix_unpacked(Node *folder, const char *shown, Reply *reply)
{
    g_autoptr(Unpacked) unpacked = unpacked_read(folder, shown, folder->name);
    g_autoptr(GPtrArray) records = unpacked->document ? corrections_of(unpacked->document) : NULL;
    for (guint i = 0; records && i < records->len; i++) {
        const Record *record = records->pdata[i];
        for (guint e = 0; e < unpacked->edits->len; e++) {
            const RecordId id = ((const Edit *)unpacked->edits->pdata[e])->id;
            if (record_id_key(id) == record_id_key(record_id(record)))
                report(shown, document_find(unpacked->document, id), record,
                       rewrite(unpacked->records->pdata[e], record), reply);
        }
    }
}

static void fix_below(Node *node, const char *shown, Reply *reply)
{
    if (node->type == NODE_GAME) {
        fix_game(node->game, shown, reply);
    } else if (node->type == NODE_FOLDER && folder_is_unpacked(node)) {
        fix_unpacked(node, shown, reply);
    } else if (node->type == NODE_FOLDER && !node_is_in_git(node)) {
        folder_list(node);
        g_autoptr(GPtrArray) children = node_children(node);
        for (guint i = 0; i < children->len; i++) {
            Node *child = children->pdata[i];
            g_autofree char *below = path_join(shown, child->name);
            fix_below(child, below, reply);
        }
    }
}

void command_fix(const Target *target, const Request *request, Reply *reply)
{
    fix_below(target->node, target->shown, reply);
}
