/* What the file should become: from the absences and the drafts to a RetryChange, and its outcome.
 * Nothing here alters the game. */
#include "formats/edit/pack.h"
#include "fs/game/private.h"

typedef struct {
    const Game *game;
    const char *edited; /* the path that has a new text, or NULL */
    RetryChange *change;
} ChangePlan;

/* How firmly a missing record holds up the removals beside and below it. */
typedef enum {
    HOLD_NONE,
    HOLD_UNLESS_NEEDED, /* the record is one that the file may do without */
    HOLD_FIRM,
} Hold;

typedef struct {
    Hold hold;
    const char *holder; /* the path of that record, until the game changes */
    gboolean undoes;    /* such a record was removed, and not only put aside by an editor */
} Holding;

static gboolean is_edited(const ChangePlan *plan, const char *path)
{
    return g_strcmp0(plan->edited, path) == 0;
}

static void find_hold_in(const ChangePlan *plan, const Directory *directory, GString *at,
                         const char *path, Holding *holding)
{
    const gsize length = at->len;
    for (guint32 i = 0; i < directory->count; i++) {
        const Member *member = directory_at(directory, i);
        if (member->address.number != 0)
            return;
        if (member_is_directory(member))
            continue;
        address_append(member->address, at);
        const UnsavedEntry *entry = entry_at(plan->game, at->str);
        g_string_truncate(at, length);
        if (!entry->absence || g_str_equal(entry->path, path) || is_edited(plan, entry->path))
            continue;
        const Hold hold =
            member->address.slot->shape == SHAPE_SINGLE ? HOLD_FIRM : HOLD_UNLESS_NEEDED;
        holding->undoes |= entry->absence == ABSENCE_REMOVED;
        if (hold > holding->hold) {
            holding->hold = hold;
            holding->holder = entry->path;
        }
    }
}

/* `rm -r` and git take a directory apart a file at a time, and may stop halfway. */
static Holding find_hold(const ChangePlan *plan, const char *path)
{
    g_autoptr(GString) at = g_string_new(NULL);
    Holding holding = {0};
    const char *rest = path;
    for (const Member *member = &plan->game->document->root; member && *rest;) {
        find_hold_in(plan, member->directory, at, path, &holding);
        member = directory_find(member->directory, address_next(member->address.slot, &rest));
        if (member)
            address_append(member->address, at);
    }
    return holding;
}

char *removal_holder(const Game *game, const char *path)
{
    return g_strdup(find_hold(&(ChangePlan){.game = game}, path).holder);
}

gboolean change_is_held_up(const Game *game, const char *path)
{
    const Holding holding = find_hold(&(ChangePlan){.game = game}, path);
    return holding.hold == HOLD_FIRM && holding.undoes;
}

static gboolean is_to_go(const ChangePlan *plan, const UnsavedEntry *entry)
{
    return entry->absence == ABSENCE_REMOVED && !is_edited(plan, entry->path);
}

static void plan_removals(const ChangePlan *plan, const GPtrArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        const Hold hold = is_to_go(plan, entry) ? find_hold(plan, entry->path).hold : HOLD_FIRM;
        if (hold == HOLD_NONE)
            g_ptr_array_add(plan->change->removals, g_strdup(entry->path));
        else if (hold == HOLD_UNLESS_NEEDED)
            g_ptr_array_add(plan->change->held_removals, g_strdup(entry->path));
    }
}

/* A stack has no gaps, so its records return together; those still to go then go again. */
static void plan_returns(const ChangePlan *plan, const GPtrArray *entries)
{
    g_autoptr(GHashTable) stacks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        const Slot *slot = entry->removed.address.slot;
        if (slot && slot->shape == SHAPE_STACK && !is_to_go(plan, entry))
            g_hash_table_add(stacks, (Slot *)slot);
    }
    for (guint i = 0; i < entries->len; i++) {
        UnsavedEntry *entry = entries->pdata[i];
        const Slot *slot = entry->removed.address.slot;
        if (slot && (!is_to_go(plan, entry) || find_hold(plan, entry->path).undoes ||
                     g_hash_table_contains(stacks, slot)))
            g_hash_table_insert(plan->change->returning, entry->path, &entry->removed);
    }
}

/* Whether something that was removed may have to come back for this entry's sake: it is that
 * itself, or a missing record that holds removals up. */
static gboolean may_undo_removal(const ChangePlan *plan, const UnsavedEntry *entry)
{
    if (entry->removed.address.slot)
        return !is_to_go(plan, entry);
    if (entry->absence != ABSENCE_REMOVED || path_is_directory(entry->path))
        return FALSE;
    const Member *member = document_member(plan->game->document, entry->path);
    return member && member->address.number == 0;
}

/* The drafts go in as copies, so that an attempt that is thrown away leaves no trace on them. */
static void plan_retry(const ChangePlan *plan, const GPtrArray *drafts)
{
    GPtrArray *batch = edits_new();
    for (guint i = 0; i < drafts->len; i++)
        g_ptr_array_add(batch, edit_copy(drafts->pdata[i]));
    g_ptr_array_add(plan->change->waiting, batch);
}

/* This is asked at each file of a copy, and spares a look at all the others. */
static gboolean has_own_records(const Game *game, const char *element)
{
    const GPtrArray *slots = slot_children(address_of(game->format, element).slot);
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = slots->pdata[i];
        if (slot->shape != SHAPE_SINGLE || slot->type == SLOT_DIRECTORY)
            continue;
        g_autofree char *path = address_path(element, (Address){.slot = slot});
        if (!entry_at(game, path)->draft)
            return FALSE;
    }
    return TRUE;
}

gboolean new_element_is_complete(const Game *game, const char *element)
{
    if (!has_own_records(game, element))
        return FALSE;
    g_autoptr(GPtrArray) drafts = drafts_within(game, element);
    for (guint i = 0; i < drafts->len; i++)
        if (!entry_at(game, ((const Edit *)drafts->pdata[i])->path)->retry)
            return FALSE;
    g_autoptr(GPtrArray) lacking = build_lacking(game->format, element, drafts);
    return drafts->len > 0 && lacking->len == 0;
}

static void plan_retries(const ChangePlan *plan, const GPtrArray *entries)
{
    const gboolean format_moves =
        is_edited(plan, FORMAT_RECORD_NAME) || entry_at(plan->game, FORMAT_RECORD_NAME)->retry;
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        if (!entry->made && !entry->retry)
            continue;
        g_autofree char *element = new_element_around(plan->game, entry->path);
        const gboolean ready =
            element
                ? g_str_equal(element, entry->path) && new_element_is_complete(plan->game, element)
                : entry->draft && !is_edited(plan, entry->path) && !is_to_go(plan, entry) &&
                      (entry->draft->verdict != VERDICT_ODD || format_moves);
        if (!ready)
            continue;
        g_autoptr(GPtrArray) drafts = drafts_within(plan->game, entry->path);
        plan_retry(plan, drafts);
    }
}

Document *plan_change(Game *game, const GPtrArray *batch, RetryChange *change)
{
    *change = change_new();

    change->edits = batch;
    change->memo = &game->memo;
    const Edit *edit = batch ? batch->pdata[0] : NULL;
    const ChangePlan plan = {game, edit ? edit->path : NULL, change};

    g_autoptr(GPtrArray) active = unsaved_active(&game->unsaved);
    gboolean undoes = edit && may_undo_removal(&plan, entry_at(game, edit->path));
    for (guint i = 0; i < active->len && !undoes; i++)
        undoes = may_undo_removal(&plan, active->pdata[i]);
    g_autoptr(GPtrArray) all = undoes ? unsaved_within(&game->unsaved, "") : NULL;
    plan_removals(&plan, undoes ? all : active);
    if (undoes)
        plan_returns(&plan, all);
    plan_retries(&plan, active);
    return document_apply_pending(game->document, change, game_file_name(game));
}
