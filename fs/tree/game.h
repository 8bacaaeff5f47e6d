/* A game file as a directory.
 *
 * `document` is what the file holds. Each of its records has a node or else an entry in `absences`.
 * A node at a record's name shows the accepted text, unless `drafts` has an entry for it. */
#pragma once

#include "formats/edit.h"
#include "formats/registry.h"
#include "fs/store/history.h"
#include "fs/store/view.h"
#include "fs/tree/node.h"

/* Text at a record's name that the game file does not hold. */
typedef struct {
    Edit *edit;     /* with the verdict and problems of its last attempt */
    gboolean retry; /* not after an outside change, nor if the disk refused it */
} Draft;

typedef enum {
    ABSENCE_NONE,
    ABSENCE_REMOVED, /* to leave the file as soon as it can */
    ABSENCE_ASIDE,   /* renamed to a scratch name; stays in the file */
} Absence;

struct Game {
    Node *node;
    const Format *format;
    GBytes *bytes;      /* the last that loaded */
    struct stat status; /* of the file */
    Problem *broken;    /* why the file does not load now */
    gint64 glanced;     /* when its times were last looked at unasked */
    guint32 last_serial;

    /* From the first look inside on. The tables go by record_id_key. */
    Document *document;
    GHashTable *drafts;   /* Draft */
    GHashTable *absences; /* Absence */
    GHashTable *removed;  /* Record: what left the file in this step, and can still come back */
    GHashTable *notes;    /* an array of Problem */
    Node *picture;

    gint64 step_ends; /* 0 between steps */
    gint64 view_due;
    char *stored_outline; /* of the view on disk; NULL if there is none */
    char *view_trouble;   /* why that could not be read */
    gboolean view_failed; /* the last try at storing it */
};

/* game.c: its nodes. */

/* Makes `node` a game's directory. Nothing is parsed until game_load. */
Game *game_new(Node *node, const Format *format, GBytes *bytes, const struct stat *status);
void game_free(Game *game);
/* Gives a game that has its name a range of inode numbers, the same from mount to mount. */
void game_take_serial(Game *game);
/* Starts a game with this document, and no nodes. */
void game_begin(Game *game, const Document *document);
void game_load(Game *game);
/* Stores what is pending, before the directory loses its name. */
void game_leave(Game *game);

Node *game_node(const Game *game, RecordId id);
/* Makes the directory of a kind of record, if it is not there; the game's own for single ones. */
Node *game_directory(Game *game, const Kind *kind);
/* Gives a record its node again, if it has none, and returns it. */
Node *game_show(Game *game, RecordId id);
/* Makes a node with a name one of the game's; a record, if that is a record's name. */
void game_enlist(Game *game, Node *node);
RecordId game_id_at(const Node *dir, const char *name);
RecordId node_record_id(const Node *node);
/* All its records and scratch files. */
GPtrArray *game_texts(const Game *game);
char *game_path_of(const Game *game, RecordId id);

/* text.c: what a record or scratch file shows. */

GBytes *text_content(const Node *node);
void text_set(Node *node, Text text);
/* Keeps a record's present text in its node, whatever happens to the record. */
void text_freeze(Node *node);
/* Goes back to the standard form, unless the node's own text shows `record`. */
void text_conform(Node *node, const Record *record);
/* To be called after a change that the kernel has not seen. */
void text_changed(Node *node);
mode_t text_usual_mode(const Game *game);
void text_set_mode(Node *node, mode_t mode);

/* refresh.c: outside changes. */

/* Reads the file again. ESTALE if it is gone or is now another kind; EBADMSG if it is broken. */
int game_refresh(Game *game);
/* Now and then, looks at the file's times: a write through a mapping, or through a link in another
 * directory, raises no hint. The game may vanish. */
void game_glance(Game *game);
/* Makes the game show `document`, which is what the file holds now. */
void game_replace_document(Game *game, const Document *document);
/* Whether the file can be changed, after a fresh look at it: 0 or an errno, with a note on `id`. */
int game_may_change(Game *game, RecordId id);
int game_access(const Game *game);

/* draft.c: what is not in the file. */

Draft *game_draft(const Game *game, RecordId id);
/* Makes the edit's text, with its problems, the draft that `node` shows. */
void game_keep_draft(Node *node, const Edit *edit, gboolean retry);
/* The same for text that was never judged. */
void game_keep_unjudged(Node *node, GBytes *text, const char *why);
/* A new, empty file at a record's name. */
void game_keep_blank(Node *node);
void draft_free(Draft *draft);
Absence game_absence(const Game *game, RecordId id);
/* The absence that a record has once its node is removed. */
Absence game_absence_after_removal(const Game *game, RecordId id);
void game_set_absence(Game *game, RecordId id, Absence absence);
/* Logs a refusal, and keeps it until the record's values change. */
void game_note(Game *game, RecordId id, const GPtrArray *problems);
void game_note_message(Game *game, RecordId id, const char *message);
/* Has a record's name show what the file holds, or nothing if it holds nothing. */
void game_revert_record(Game *game, RecordId id);
/* Drops drafts and notes and puts back what is missing, at or below the path `within`. */
int game_revert(Game *game, const char *within);

/* save.c: from texts to the file. */

typedef enum {
    ARRIVAL_WRITE,
    ARRIVAL_EXCLUSIVE, /* written to a file made with O_EXCL: waiting is no error */
} Arrival;

/* Saves a text that was written to `node`, or keeps it as a draft. */
int game_submit(Node *node, Edit *edit, Arrival arrival);
/* Saves a text that is about to be renamed to its record, or changes nothing. */
int game_offer(Game *game, Edit *edit);
/* Judges a text, and changes nothing. */
gboolean game_would_accept(const Game *game, Edit *edit);
/* Keeps a text that was so judged and found bad as the draft of `node`. */
void game_refuse(Node *node, const Edit *edit);
/* Brings the file in line with the absences, and tries the waiting drafts again. A failure leaves a
 * note on `cause`, which may be no id. */
int game_settle(Game *game, RecordId cause);
/* The one of `format`, `game` and `map` that is missing and holds up removals, or no id. */
RecordId game_missing_anchor(const Game *game);

/* step.c: writing the file, and its history. */

/* Replaces the file. Fails with EAGAIN if it changed meanwhile. */
gboolean game_write(Game *game, const Document *document, GError **error);
gboolean game_remove_file(Game *game, GError **error);
/* Makes a new game file durable, and a step of its own. */
void game_record_birth(Game *game);
/* After a rename onto a name with a history of its own, notes it in both histories. */
void game_record_move(Game *game, const char *old_path);
void game_end_step(Game *game);
int game_sync(Game *game);
void game_tick(Game *game, gint64 now);

/* remember.c: the view. */

/* The document for the game's bytes, and the view that it was loaded with, if any. */
Document *game_recall_document(Game *game, View **view, gboolean *known);
void game_recall_entries(Game *game, const View *view, gboolean known);
/* Has the view stored soon. */
void game_remember_later(Game *game);
/* Stores the view now: for the file as it is, or as it is about to be with `next`. */
gboolean game_remember(Game *game, const Document *next, GError **error);
