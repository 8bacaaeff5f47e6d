/* One game file that is being edited.
 *
 * A game shows a tree of records and directories, at the paths of formats/model/path.h. That is
 * what the file holds, less the entries that are missing, plus the drafts and the new directories.
 * Every change alters what is shown, and then brings the file as close to that as it can be
 * brought.
 *
 * The file is parsed when it is first needed. Functions that return an int give 0 or an errno, and
 * send the reason for a refusal to the log. */
#pragma once

#include "formats/detect/detector.h"
#include "formats/edit/edit.h"
#include "fs/os/program.h"
#include "fs/source/game_file.h"

typedef struct Game Game;

/* What the games of one host share. The host may read `now`, and sets `paused`. */
typedef struct {
    GPtrArray *touched; /* each Game that has changes to be taken, once */
    /* Of those that are not loaded, only this one keeps what recognising it has read, so that a
     * listing keeps no game in memory; or NULL. */
    Game *newest;
    GQueue loaded;     /* the one that was used last comes first */
    gsize weight;      /* of those: about their bytes of memory */
    gint64 unload_due; /* when to look for games to unload */
    guint64 turn;      /* counts the calls of games_begin_turn */
    gint64 now;        /* when this turn began */
    gboolean paused; /* another request is served in the midst of this turn; no changes are taken */
} GameSet;

void game_set_begin(GameSet *set);
void game_set_clear(GameSet *set);
/* To be called between requests. Lets go of the documents of games that are not in use, and returns
 * when to call it again at the latest. */
gint64 games_begin_turn(GameSet *set);
/* Whether this turn has left the game alone, and its file has not changed. */
gboolean game_is_readable_in_pause(const Game *game);

/* Whoever shows games. */
typedef struct {
    GameSet *set;
    /* Whether the file's new bytes make it another game's. `loads`: they do load as this one's. It
     * must change nothing. */
    gboolean (*is_other_game)(GBytes *bytes, gboolean loads, gpointer owner);
    gpointer owner;
} GameHost;

typedef struct {
    /* The records, directories and views that have changed, come or gone; or NULL. A directory
     * stands for all in it. A call does not list what it was asked to do at the path that it got.
     */
    GPtrArray *paths;
    gboolean all;    /* anything may have changed */
    gboolean views;  /* all of them have another text */
    gboolean status; /* the file has another owner, mode or access list */
    gint64 due;      /* when game_tick has work; G_MAXINT64 if not before the end; 0 if never */
    gpointer owner;
} GameChanges;

/* Takes the changes of one of the games in a host's list, and that game off the list. FALSE if the
 * list is empty. */
gboolean games_take_changes(GameSet *set, GameChanges *changes);
void game_changes_clear(GameChanges *changes);

/* A file that was recognised. */
typedef struct {
    const char *path;
    const Recognition *recognition;
    GBytes *bytes;
    const struct stat *status;
} FoundGame;

Game *game_new(Source *source, const FoundGame *found, GameHost host);
/* What a directory held when it became a game file. */
typedef struct {
    const GPtrArray *edits;
    GHashTable *directories; /* the set of their paths */
} GameIngredients;

/* For a file that was just made from those, which it goes on showing. */
Game *game_new_from_edits(Source *source, const FoundGame *found,
                          const GameIngredients *ingredients, GameHost host);
void game_free(Game *game);

GameFile *game_file(Game *game);
const Format *game_format(const Game *game);
const struct stat *game_status(const Game *game);
/* NULL with errno, which is ENODATA if the file has none. */
GBytes *game_access_list(Game *game);
/* What the file holds; or last held, while it does not load. */
const Document *game_document(Game *game);
/* Counts the outside changes, after which numbers may mean other elements. */
guint game_generation(const Game *game);
gboolean game_was_loaded(const Game *game); /* ever */
gboolean game_is_broken(const Game *game);
/* Whether its file no longer loaded when it was first looked into. It is then to be replaced. */
gboolean game_is_vacant(const Game *game);

/* What is shown. */

/* NULL for a path at which only a scratch file can be. */
const Slot *game_slot_at(Game *game, const char *path);
gboolean game_shows(Game *game, const char *path);
/* The paths of a directory's entries, `format` and the other named ones first. */
GPtrArray *game_list(Game *game, const char *directory);
GBytes *game_text(Game *game, const char *path);
/* Appends an Edit for each record below a directory; with `only`, if that format has its path. */
void game_gather_texts(Game *game, const Format *only, const char *directory, GPtrArray *edits);
/* When the draft at `path` was written, in nanoseconds since 1970; 0 if there is none. */
gint64 game_draft_time(Game *game, const char *path);
/* Whether the record was removed, and has not been written again. */
gboolean game_is_removed(Game *game, const char *path);
/* A record's own mode; 0 if it follows the file's. */
mode_t game_mode(Game *game, const char *path);
void game_set_mode(Game *game, const char *path, mode_t mode);

/* To be called when a program gets a record's text, and when it opens one to write. Its next text
 * for that record is compared with what it has read. `program` may be NULL. The second returns
 * what that text has for Edit.saves. */
void game_note_reader(Game *game, Program *program, const char *path);
guint game_note_writer(Game *game, Program *program, const char *path);
/* To be called when a user has put another element at the path. */
void game_forget_readings(Game *game, const char *path);

/* Changing records. */

/* 0 if the file can be changed, after a fresh look at it. A refusal leaves a note on the record at
 * `path`, which may be NULL. */
int game_may_change(Game *game, const char *path);

/* A new, empty file at a record's name. */
void game_create(Game *game, const char *path);
/* Whether an empty text there is an edit. For most records it changes nothing. */
gboolean game_takes_empty(Game *game, const char *path);

typedef enum {
    ARRIVAL_WRITE,
    ARRIVAL_EXCLUSIVE, /* written to a file made with O_EXCL: waiting is no error */
} GameArrival;

/* Saves a text that was written to its record, or keeps it as a draft. */
int game_write(Game *game, Edit *edit, GameArrival arrival);
/* Saves a text that is renamed to its record, or changes nothing. If it comes from the record
 * `leaving` of this game, that one's removal is part of the same change. */
int game_put(Game *game, Edit *edit, const char *leaving);
/* Judges a text, and changes nothing: 0, EBADMSG, or EBUSY while a program has the file open for
 * writing. */
int game_judge(Game *game, Edit *edit);
/* Keeps a text that game_judge has refused as a draft. */
void game_refuse(Game *game, const Edit *edit);
/* Keeps a text as a draft without judging it. */
void game_keep_unsaved(Game *game, const char *path, GBytes *text, const char *why);
/* Logs a refusal, and keeps it until the record's values change. */
void game_note(Game *game, const char *path, const char *message);

typedef enum {
    REMOVAL_OR_NOTHING, /* if the disk refuses, the entry stays */
    REMOVAL_REGARDLESS, /* it is then missing, and goes with a later change */
    REMOVAL_ASIDE,      /* renamed to a scratch name: out of sight, but the file keeps it */
} GameRemoval;

/* Removes a record, or a directory that shows nothing. The game remembers what has left the file,
 * so that writing its name again is an edit of the old values, and a removal that stops halfway can
 * be undone. It forgets at the next edit that is no removal or re-creation, and at an outside
 * change. */
int game_remove(Game *game, const char *path, GameRemoval removal);
void game_make_directory(Game *game, const char *path);
/* Gives a list's element another number. EXDEV if it has to be copied record by record. */
int game_move_directory(Game *game, const char *from, const char *to);

/* Has a record's name show what the file holds, or nothing if it holds nothing. */
void game_revert_record(Game *game, const char *path);
/* Drops drafts and notes and puts back what is missing, at or below the name `within`. */
int game_revert(Game *game, const char *within);

/* The file as a whole. */

/* Makes the document that is to follow `now`, with its bytes; or gives NULL to refuse. It is asked
 * again if another program changes the file meanwhile. */
typedef Document *(*ReviseFunc)(const Document *now, gpointer data);
/* Changes any number of records with one write. A refusal by `func` is EBADMSG with no error. */
int game_revise(Game *game, ReviseFunc func, gpointer data, GError **error);
/* As game_may_change, with the reason as an error. */
int game_require_changeable(Game *game, GError **error);

/* Reads the file again. ESTALE if it is gone or is now another game's; EBADMSG if it is broken. */
int game_refresh(Game *game);
/* Makes the file outlast a power cut, and the drafts at or below `path`, unless that is NULL. */
int game_sync(Game *game, const char *path);
gboolean game_remove_file(Game *game, GError **error);

/* To be called after the file, or a folder above it, was renamed. */
void game_set_path(Game *game, const char *path);
/* After a rename onto a name with a history of its own, notes it in both histories. */
void game_record_move(Game *game, const char *old_path);

/* For a restore. The first stores the overlay for `content` before that replaces the file; the
 * second takes the new document afterwards. */
gboolean game_expect_file(Game *game, const Content *content, GError **error);
void game_take_restored(Game *game, const Document *document);

/* Makes the file what `format` gives for the records and scratch files that are shown, and takes
 * that format. Lists no changes. FALSE, with nothing done, if they are not a whole game. */
gboolean game_rebuild(Game *game, const Format *format);

/* In a game that names its own fields, a record means little without the `fields` beside it. So
 * git's removals and texts wait: each that follows a call of game_hold. game_release then makes the
 * file what all the texts give together or, if they are not a whole game, saves those that it can.
 * The same goes for a memory card, and for a game whose description has versions. */
void game_hold(Game *game);
void game_release(Game *game);

/* Whether `path` lies in a new directory that the file cannot take as it is. */
gboolean game_refuses_new_element(const Game *game, const char *path);

/* The burst of the step that the history does not have yet; 0 if there is none. */
gint64 game_unrecorded_step(const Game *game);
/* Does what is due. */
void game_tick(Game *game, gint64 now);
/* Ends a step whose time is up by `now`, which must not be late. It leaves the disk to game_tick.
 */
void game_close_step(Game *game, gint64 now);
/* Stores all that is not in the file. FALSE if the disk refuses. */
gboolean game_store(Game *game);
/* As game_store, but ends the step that is under way first. */
void game_put_away(Game *game);

/* Gets a problem at `path`, which has no final slash and is "" for the file itself. */
typedef void (*GameProblemFunc)(ProblemSeverity severity, const char *path, const Problem *problem,
                                gpointer data);

/* Tells of all that is shown but not in the file: drafts, missing entries and refusals. */
void game_report(Game *game, GameProblemFunc func, gpointer data);
/* Tells of values that are in the file, but may not be what their writer meant. */
void game_report_doubts(Game *game, GameProblemFunc func, gpointer data);
/* Whether all that is shown would outlast the mount, after one more try. */
gboolean game_is_on_disk(Game *game);
