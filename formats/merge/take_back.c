#include "formats/merge/take_back.h"

#include "formats/edit/finish.h"
#include "formats/merge/merge.h"
#include "formats/merge/references.h"
#include "formats/merge/versions.h"

enum {
    LONGEST_SEARCHED = 1000 /* list in which elements are found that have changed places */
};

/* A set, such as a player's squares, may itself have followed from the rules. */
static void keep_old_sets(const char *path, const Member *old, const Member *meant, gpointer bare)
{
    if (!old || !meant || old->record->kind != meant->record->kind)
        return;
    for (guint i = 0; i < old->record->kind->n_fields; i++)
        if (old->record->kind->fields[i].flags & FIELD_SET)
            document_put_record(
                bare, path,
                record_with_value(document_record(bare, path), i, old->record->values[i]));
}

typedef struct {
    const Document *document;
    gboolean has_all;
} Replay;

static void expect_in_replay(const char *path, const Member *old, const Member *meant,
                             gpointer data)
{
    Replay *replay = data;
    replay->has_all &= member_equal(document_member(replay->document, path), meant, TRUE);
}

Document *document_replay(const Document *old, Document *meant, Fault *fault)
{
    const FinishOptions options = {.rules = TRUE};
    g_autoptr(Document) bare = document_copy(meant);
    document_compare(old, meant, keep_old_sets, bare);
    g_auto(Fault) ignored = {0};
    g_autoptr(Document) followed =
        old->format->ops->apply_rules ? document_finish(old, bare, options, &ignored) : NULL;
    Replay replay = {followed, followed != NULL};
    if (followed)
        document_compare(old, meant, expect_in_replay, &replay);
    return replay.has_all ? g_steal_pointer(&followed)
                          : document_finish(old, meant, options, fault);
}

/* Whether the step has put one element in the place of another, which has changed again since. That
 * later change would not move back with it. */
static gboolean moved_element_has_changed(const Directory *old, const Directory *made,
                                          const Directory *now)
{
    for (guint32 i = 0; made->count <= LONGEST_SEARCHED && i < made->count; i++) {
        const Member *member = directory_at(made, i);
        const Member *was = directory_find(old, member->address);
        const Member *is = directory_find(now, member->address);
        if (!was || !is || member_equal(was, member, FALSE) || member_equal(is, member, FALSE))
            continue;
        for (guint32 j = 0; member->address.number && j < old->count; j++)
            if (member_equal(directory_at(old, j), member, FALSE) &&
                !member_equal(directory_at(old, j),
                              directory_find(made, directory_at(old, j)->address), FALSE))
                return TRUE;
        if (member_is_directory(member) &&
            moved_element_has_changed(was->directory, member->directory, is->directory))
            return TRUE;
    }
    return FALSE;
}

/* For a step that removed a player: the later changes are first given the old numbers. */
static Document *merge_removal_back(const Document *old, const Document *made, const Document *now)
{
    g_autoptr(Document) base = referents_put_back(old, made, made);
    g_autoptr(Document) ours = referents_put_back(old, made, now);
    if (!base || !ours || g_bytes_equal(made->bytes, now->bytes))
        return NULL;
    g_autoptr(GArray) conflicts = faults_new();
    g_autoptr(Document) merged = document_merge(base, ours, old, 0, conflicts);
    g_auto(Fault) fault = {0};
    return conflicts->len == 0 ? document_finish(NULL, merged, (FinishOptions){0}, &fault) : NULL;
}

Document *document_take_back(const Document *old, const Document *made, const Document *now,
                             GArray *conflicts)
{
    Document *with_player = merge_removal_back(old, made, now);
    if (with_player)
        return with_player;
    if (!moved_element_has_changed(old->root.directory, made->root.directory, now->root.directory))
        return versions_merge_games(made, now, old, conflicts);
    fault_set(faults_add(conflicts), NULL, NULL, "elements that it moved have changed since");
    return document_ref(now);
}
