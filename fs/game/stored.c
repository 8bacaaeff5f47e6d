/* Between a game and its stored overlay. An overlay is never trusted: each entry must fit the file
 * as it is now. */
#include "formats/layers/stack/layered.h"
#include "formats/merge/follow.h"
#include "formats/model/typing.h"
#include "fs/game/private.h"
#include "fs/game/readers.h"
#include "fs/game/views.h"
#include "fs/os/digest.h"
#include "fs/state/history.h"

/* `known`: the overlay was made for these very bytes. */
static void recall_draft(Game *game, const OverlayEntry *stored, gboolean known)
{
    const char *path = stored->path;
    g_autoptr(Edit) edit = edit_new(path, stored->text, NULL);
    edit->verdict = VERDICT_WAITS;
    g_ptr_array_unref(edit->problems);
    edit->problems = g_ptr_array_ref(stored->problems);
    /* Someone typed even one that has no place now, and the description may be mended again. */
    if (!path_is_directory(path) && address_of(game->format, path).slot)
        draft_keep(game, edit, FALSE);
    else
        unsaved_set_idle(&game->unsaved, path, g_steal_pointer(&edit));
    UnsavedEntry *entry = unsaved_edit(&game->unsaved, path);
    g_autofree char *element = new_element_around(game, path);
    entry->retry = entry->draft && stored->role == ROLE_WAITING && (known || element);
    entry->written = stored->mtime;
    entry->mode = stored->mode;
}

static void recall_entry(Game *game, const OverlayEntry *stored, gboolean known)
{
    Unsaved *unsaved = &game->unsaved;
    const char *path = stored->path;
    const Bytes text = bytes_of_gbytes(stored->text);
    const gboolean placed = *path && address_of(game->format, path).slot;
    const Member *member = placed ? document_member(game->document, path) : NULL;
    switch (stored->role) {
    case ROLE_DRAFT:
    case ROLE_WAITING:
        recall_draft(game, stored, known);
        break;
    case ROLE_TEXT:
        if (!member || member_is_directory(member) || entry_at(game, path)->draft)
            break;
        unsaved_edit(unsaved, path)->mode = stored->mode;
        if (text.length > 0 && text_shows(text, member->record))
            unsaved_set_typed(unsaved, path, stored->text);
        break;
    case ROLE_DIRECTORY:
        if (!placed || member || !path_is_directory(path))
            break;
        parents_show(game, path);
        unsaved_edit(unsaved, path)->made = TRUE;
        break;
    case ROLE_REMOVED:
    case ROLE_MISSING:
        if (known && member)
            unsaved_set_absence(unsaved, path,
                                stored->role == ROLE_REMOVED ? ABSENCE_REMOVED : ABSENCE_ASIDE);
        break;
    case ROLE_NOTE:
        if (placed || path_is_view(path))
            unsaved_set_refusals(unsaved, path, stored->problems);
        break;
    case ROLE_OMISSION:
        unsaved_set_omissions(unsaved, path, stored->problems);
        break;
    case ROLE_DOUBT:
        if (!entry_at(game, path)->doubt)
            unsaved_edit(unsaved, path)->doubt = g_strndup(text.data, text.length);
        break;
    default:
        break;
    }
}

static Document *load_document(const Game *game, const char *numbering)
{
    if (game->probed && !(numbering && *numbering))
        return document_ref(game->probed);
    g_autoptr(Problem) damage = NULL;
    return game->format->ops->load(game->format, game->bytes, numbering, NULL, &damage);
}

/* The game has changed a file with gaps while no one was looking. The history has the file as it
 * was before, which tells the elements that have stayed. After a crash it may be behind the
 * overlay, whose `numbering` then counts for as long as it fits. */
static void keep_gaps_from_history(Game *game, const char *numbering)
{
    const State *state = game->file.source->state;
    g_autoptr(GArray) steps = history_list(state, game->file.path);
    g_auto(Content) last = CONTENT_INIT;
    if (steps->len == 0 ||
        !history_read(state, game->file.path, &g_array_index(steps, Step, steps->len - 1), &last,
                      NULL) ||
        !last.bytes || !last.numbering ||
        (!g_str_equal(last.numbering, numbering) &&
         g_strcmp0(game->document->numbering, numbering) == 0))
        return;
    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) model =
        game->format->ops->load(game->format, last.bytes, last.numbering, NULL, &damage);
    if (!model)
        return;
    g_autoptr(Document) plain = game->document;
    game->document = document_numbered_like(plain, model, KEEP_GAPS);
}

int game_read_again(Game *game)
{
    const Format *format = game->format;
    struct stat status;
    game_use(game);
    g_clear_pointer(&game->probed, document_unref);
    g_autoptr(GBytes) bytes = game_file_read(&game->file, NULL, format->size_limit + 1, &status);
    if (!bytes)
        return ESTALE;
    g_autoptr(Problem) damage = NULL;
    const gboolean loads = format->ops->probe(format, bytes, &game->probed, &damage) == PROBE_GOOD;
    const gboolean changed = !same_stamp(&status, &game->status);
    if (changed && game->host.is_other_game(bytes, loads, game->host.owner))
        return ESTALE;
    if (!loads)
        return EBADMSG;
    if (changed)
        g_clear_pointer(&game->access_list, g_bytes_unref);
    game->status = status;
    game->bytes = g_steal_pointer(&bytes);
    game->changed_while_unloaded = game->unloaded_numbering && changed;
    game_become_newest(game);
    return 0;
}

static void become_vacant(Game *game)
{
    g_clear_pointer(&game->bytes, g_bytes_unref);
    game->vacant = TRUE;
    game->document = document_of_nothing(game->format);
    game->bytes = g_bytes_ref(game->document->bytes);
    game->broken = problem_new(0, "it has changed since it was found");
}

/* There is no old document to compare with, so a typed text stays if it still shows its record, as
 * it would from one mount to the next. */
static void drop_outdated_texts(Game *game)
{
    g_autoptr(GPtrArray) entries = unsaved_within(&game->unsaved, "");
    for (guint i = 0; i < entries->len; i++) {
        const UnsavedEntry *entry = entries->pdata[i];
        const Record *record = entry->typed ? document_record(game->document, entry->path) : NULL;
        if (!record || !text_shows(bytes_of_gbytes(entry->typed), record))
            unsaved_set_typed(&game->unsaved, entry->path, NULL);
        unsaved_set_refusals(&game->unsaved, entry->path, NULL);
    }
}

static void load_again(Game *game)
{
    game->document = load_document(game, game->unloaded_numbering);
    if (!game->document || !game->changed_while_unloaded)
        return;
    if (*game->unloaded_numbering)
        keep_gaps_from_history(game, game->unloaded_numbering);
    game->changed_while_unloaded = FALSE;
    game->generation++;
    drop_outdated_texts(game);
    game->unsaved.changed = game->stored_numbering != NULL;
    readers_doubt(game);
    game->changes.all = game->changes.views = game->changes.status = TRUE;
    game_touch(game);
}

static void load_first(Game *game)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Overlay) overlay = game_file_load_overlay(&game->file, &error);
    if (error) {
        game->overlay_trouble =
            g_strconcat(error->message,
                        "; the game file is whole, but drafts and gaps in numbers are lost", NULL);
        g_message("%s: %s", game->file.path, game->overlay_trouble);
    }
    gboolean known = FALSE;
    const char *numbering = overlay ? overlay_numbering_for(overlay, game->bytes, &known) : NULL;
    game->document = load_document(game, numbering);
    if (!game->document)
        return;
    if (!known && numbering && *numbering)
        keep_gaps_from_history(game, numbering);
    game->stored_numbering = overlay ? g_strdup(overlay->current.numbering) : NULL;
    if (!overlay || game->file.source->options.recall != RECALL_ALL)
        return;
    for (guint i = 0; i < overlay->entries->len; i++)
        recall_entry(game, overlay->entries->pdata[i], known);
    /* Nothing was shown before, and reading writes nothing. */
    g_clear_pointer(&game->changes.paths, g_ptr_array_unref);
    game->unsaved.changed = FALSE;
}

void game_load(Game *game)
{
    game_use(game);
    if (game->document)
        return;
    if (game->bytes || game_read_again(game) == 0)
        (game->unloaded_numbering ? load_again : load_first)(game);
    if (!game->document)
        become_vacant(game);
    g_clear_pointer(&game->probed, document_unref);
    g_clear_pointer(&game->unloaded_numbering, g_free);
    game_count_loaded(game);
}

void game_load_to_change(Game *game)
{
    game_load(game);
    game_touch(game);
}

static void store_entry(const Game *game, const UnsavedEntry *entry, Overlay *overlay)
{
    const char *path = entry->path;
    const Edit *draft = entry->draft ? entry->draft : entry->idle;
    const Member *member = entry->absence || entry->mode || entry->typed
                               ? document_member(game->document, path)
                               : NULL;
    if (entry->made)
        overlay_add(overlay, ROLE_DIRECTORY, path);
    if (draft) {
        OverlayEntry *stored = overlay_add(overlay, entry->retry ? ROLE_WAITING : ROLE_DRAFT, path);
        stored->mode = entry->mode;
        stored->mtime = entry->written;
        stored->text = g_bytes_ref(draft->text);
        stored->problems = g_ptr_array_ref(draft->problems);
    } else if (member && (entry->typed || entry->mode)) {
        OverlayEntry *stored = overlay_add(overlay, ROLE_TEXT, path);
        stored->mode = entry->mode;
        stored->text = entry->typed ? g_bytes_ref(entry->typed) : NULL;
    }
    if (entry->absence && member && member_has_records(member))
        overlay_add(overlay, entry->absence == ABSENCE_REMOVED ? ROLE_REMOVED : ROLE_MISSING, path);
    if (entry->refusals)
        overlay_add(overlay, ROLE_NOTE, path)->problems = g_ptr_array_ref(entry->refusals);
    if (entry->omissions)
        overlay_add(overlay, ROLE_OMISSION, path)->problems = g_ptr_array_ref(entry->omissions);
    if (entry->doubt)
        overlay_add(overlay, ROLE_DOUBT, path)->text =
            g_bytes_new(entry->doubt, strlen(entry->doubt));
}

static const char *digest_of(Game *game, GBytes *bytes)
{
    if (game->digested != bytes) {
        g_clear_pointer(&game->digested, g_bytes_unref);
        g_free(game->digest);
        game->digested = g_bytes_ref(bytes);
        game->digest = bytes_digest(bytes);
    }
    return game->digest;
}

static Overlay *gather(Game *game, const Content *next)
{
    const Document *document = game->document;
    Overlay *overlay = overlay_new();
    g_autoptr(GPtrArray) entries = unsaved_active(&game->unsaved);
    for (guint i = 0; i < entries->len; i++)
        store_entry(game, entries->pdata[i], overlay);
    /* A digest takes long, and an overlay that has nothing to say needs none. */
    if (overlay->entries->len == 0 && !document->numbering && !(next && next->numbering))
        return overlay;
    edition_set_digest(next ? &overlay->earlier : &overlay->current,
                       digest_of(game, document->bytes), document->numbering);
    if (next)
        edition_set_digest(&overlay->current, next->bytes ? digest_of(game, next->bytes) : NULL,
                           next->numbering);
    return overlay;
}

gboolean game_store_state(Game *game, const Content *next, GError **error)
{
    /* It has not read the overlay that it would replace. */
    if (game->vacant)
        return fail(error, ESTALE, "the game file has changed");
    g_autoptr(Overlay) overlay = gather(game, next);
    game->store_due = 0;
    /* It is to be stored again without the earlier edition, whichever way the write goes. */
    game->unsaved.changed = next != NULL;
    g_clear_pointer(&game->store_failure, g_free);
    if (overlay_is_empty(overlay) && !game->stored_numbering)
        return TRUE;
    if (game->overlay_trouble)
        game_file_set_overlay_aside(&game->file);
    g_clear_pointer(&game->overlay_trouble, g_free);
    g_autoptr(GError) failure = NULL;
    if (!game_file_store_overlay(&game->file, overlay, &failure)) {
        game->store_failure = g_strdup(failure->message);
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    g_free(game->stored_numbering);
    game->stored_numbering =
        overlay_is_empty(overlay) ? NULL : g_strdup(overlay->current.numbering);
    return TRUE;
}
