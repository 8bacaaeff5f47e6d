/* The inside of a Game, for this folder alone. Its files are listed in the order in which they may
 * call one another: each only those above it. */
#pragma once

#include "formats/edit/retry.h"
#include "fs/game/game.h"
#include "fs/game/unsaved.h"

struct Game {
    GameFile file;
    GameHost host;
    Format *format;
    GBytes
        *bytes; /* the last that loaded; NULL if those were let go before the first look inside */
    struct stat status; /* of the file */
    Problem *broken;    /* why the file does not load now */
    Document *probed;   /* what recognising the file has loaded already, or NULL */
    gboolean vacant;    /* it no longer loaded at that look, so this shows nothing, and is to go */
    GameChanges changes;
    gboolean touched; /* it is in its host's list */

    guint64 turn; /* of the set, in which it was last used */

    /* From the first look inside on: */
    Document *document;       /* NULL while it is unloaded; see memory.c */
    char *unloaded_numbering; /* of that document, then; else NULL */
    gboolean changed_while_unloaded;
    GList link; /* in the set's loaded games */
    gsize weight;
    gint64 used;
    Unsaved unsaved;
    FinishMemo memo;   /* of the last text that was judged, until a commit */
    gint64 step_ends;  /* 0 between steps */
    gint64 step_ended; /* when the last one did, until the history has its result; or 0 */
    gint64 burst;      /* of that step */
    gboolean sync_due; /* the file has not been synced since that step ended */

    gint64 store_due; /* of the overlay, once the host has heard that it is behind */
    guint generation;
    gboolean held;          /* see game_hold */
    GPtrArray *readers;     /* see readings.c; or NULL */
    GPtrArray *origins;     /* see origins.h; or NULL */
    char *stored_numbering; /* of the overlay on disk; NULL if there is none */
    GBytes *digested;       /* the last bytes that an overlay was stored for; or NULL */
    char *digest;           /* of those */
    char *overlay_trouble;  /* why that could not be read */
    char *store_failure;    /* why the last try to store it failed, or NULL */
    char *sync_failure;     /* the same for making the file durable */
    GBytes *access_list;    /* of the file, in a shared source; empty if it has none */
};

/* memory.c */

/* To be called before any work on the game. */
void game_use(Game *game);
/* For a game that has been found, or has read its file again. */
void game_become_newest(Game *game);
/* For a game that has been given its document, and for one that is about to be freed. */
void game_count_loaded(Game *game);
void game_leave_set(Game *game);
gboolean game_file_is_as_known(const Game *game);
gboolean game_overlay_is_behind(const Game *game);

/* shown.c */

/* Puts the game in its host's list. */
void game_touch(Game *game);
void game_report_change(Game *game, const char *path);
const char *game_file_name(const Game *game); /* without its folder */
/* Logs a failure that has no record, and returns its errno. */
int game_complain(const Game *game, const GError *error);

const UnsavedEntry *entry_at(const Game *game, const char *path);
void draft_keep(Game *game, const Edit *edit, gboolean retry);
/* The drafts at and below `path`. The array does not own them. */
GPtrArray *drafts_within(const Game *game, const char *path);
/* Both log a refusal, and keep it. */
void refusal_keep(Game *game, const char *path, const GPtrArray *problems);
void refusal_keep_message(Game *game, const char *path, const char *message);
/* Has the record show the text that was just accepted for it, if that shows its values. Returns
 * FALSE if it shows another text. */
gboolean text_accept(Game *game, const char *path, GBytes *text);
/* Makes the directories that lead to `path` show. */
void parents_show(Game *game, const char *path);
/* Hides the directories without records that came with the new one at `path`, but that no one has
 * made. Whoever is copying it may be about to make them. */
void directories_hide_unmade(Game *game, const char *path);
/* The outermost new element that `path` is, or is in; or NULL. */
char *new_element_around(const Game *game, const char *path);

/* stored.c */

/* Reads the file of a game that has let its bytes go. EBADMSG if that does not load now, and
 * ESTALE if it has gone or is another game's. */
int game_read_again(Game *game);
/* Both load the document and the overlay, if that is still to be done. The second is for a function
 * that may change anything. */
void game_load(Game *game);
void game_load_to_change(Game *game);
/* Stores the overlay now: for the file as it is, or as it is about to be with `next`. */
gboolean game_store_state(Game *game, const Content *next, GError **error);

/* children.c */

/* Whether a text is not wrong in itself. */
gboolean text_is_sound(const Game *game, const Edit *edit);
/* Makes drafts of the scratch files that a text for `fields` names as its children. */
void children_adopt(Game *game, const Edit *edit);

/* step.c */

/* Writes the file. Fails with EAGAIN if it changed meanwhile. */
gboolean step_write(Game *game, const Document *document, GError **error);
void step_end(Game *game);
/* Ends the step and records it, as far as either is due; and when that is next, or G_MAXINT64. */
void step_tick(Game *game, gint64 now);
gint64 step_due(const Game *game);
/* Makes a new file durable, and a step of its own. */
void step_record_birth(Game *game);

/* readings.c */

/* To be called when the elements of the game's document may have other numbers than in `before`. */
void readings_follow(Game *game, const Document *before);
/* Gives an edit the base that its writer has read. FALSE, with the edit refused, if it is for an
 * element that has moved, or may put an old value back by mistake. */
gboolean readings_admit(const Game *game, Edit *edit);
/* To be called once its writer is told. After most such refusals, their next text overrules. */
void readings_take_verdict(Game *game, const Edit *edit);

/* reload.c has game_refresh and its kin. */

/* Fails while the game's description is gone. Git may be replacing that, so removals and the files
 * that it makes go on. */
gboolean game_require_description(const Game *game, GError **error);
/* Takes a document that did not come from the texts of records. Wherever it differs from the old
 * one, what was unsaved is dropped, except for drafts. */
void game_take_document(Game *game, const Document *document);

/* doubts.c */

/* For an edit that has just been accepted. */
void doubts_take(Game *game, const Edit *edit, const Document *before);
/* What is doubtful about a value, given UnsavedEntry.doubt; NULL if nothing is by now. */
char *doubt_explain(const Field *field, const char *value, const char *doubt);

/* plan.c */

/* The missing record that holds up the removal of `path`, or NULL. */
char *removal_holder(const Game *game, const char *path);
/* Whether a change at `path` cannot alter the file for now, because a directory above it is missing
 * a record that it needs. */
gboolean change_is_held_up(const Game *game, const char *path);
/* Whether it has a good text for each record that it needs. */
gboolean new_element_is_complete(const Game *game, const char *element);
/* What the file becomes with the removals, the drafts that wait, and `batch`. That has one
 * new text, or is NULL. */
Document *plan_change(Game *game, const GPtrArray *batch, RetryChange *change);

/* commit.c */

typedef struct {
    /* Either a whole document is made, or else the file follows what is shown. */
    ReviseFunc revise;
    gpointer data;
    Edit *edit;              /* a new text; or NULL */
    gboolean all_or_nothing; /* if that is refused, nothing changes at all */
    const char *noted_at;    /* the path that keeps a failure as a refusal; or NULL */
} GameProposal;

/* The one way in which a game changes its file. Returns an errno if that could not be changed.
 * Otherwise the edit has its verdict. A refusal by `revise` is EBADMSG with no error. */
int game_commit(Game *game, const GameProposal *proposal, GError **error);
