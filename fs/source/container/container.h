/* A zip archive or a disk image as a source. The tree works in a temporary folder of placeholders,
 * whose content is read from the container when it is needed. What a request changes there goes to
 * the container before it is answered; or, for a large archive, to a journal beside it, from which
 * another thread writes the archive soon after.
 *
 * From container_is_image on, each function takes NULL for a source that is no container. */
#pragma once

#include "formats/base/problem.h"
#include "fs/os/worker.h"
#include "fs/state/state.h"

typedef struct Container Container;
typedef struct ContainerReading ContainerReading;

/* Whether the file looks like one, if only of a sort that cannot be opened. */
gboolean container_sniff(const char *path);
gboolean container_sniff_image(const char *path);

typedef struct {
    const char *path; /* absolute */
    const char *home; /* the folder to have `.savefs-in-NAME` in; NULL for its own */
    gboolean read_only;
    const char *part; /* the path in it that is all that will be used, or NULL */
    gboolean watched;
    Worker *reaper; /* closes replaced archives; or NULL */
} ContainerOptions;

/* Borrows all that `options` points to. The folder is not filled yet. */
Container *container_open(const ContainerOptions *options, GError **error);
void container_close(Container *container);
const char *container_folder(const Container *container);
const char *container_state(const Container *container);
/* The folder that has the mount's repository. It may be missing. */
const char *container_keep(const Container *container);
/* Fills the working folder, and finishes what a crash has left. Borrows the state. */
gboolean container_begin(Container *container, State *state, GError **error);

gboolean container_is_image(const Container *container);
/* The Finder type and the creator of a file in a disk image, in eight bytes; else NULL. */
const char *container_finder_codes(const Container *container, const char *path);
/* Sets those that are not NULL. */
gboolean container_set_finder_codes(Container *container, const char *path, const char *type,
                                    const char *creator, GError **error);
/* Whether a name is there only for those who ask for it. */
gboolean container_hides(const Container *container, const char *name);
/* To be called before such a name is looked for in a folder. */
void container_reveal(Container *container, const char *folder);

/* For a file of the folder that is open as `fd`: NULL unless it is a placeholder, which must then
 * be read through the result. */
ContainerReading *container_reading_new(Container *container, const char *path, int fd);
void container_reading_free(ContainerReading *reading);
/* As pread(2). */
gssize container_read(ContainerReading *reading, char *into, gsize size, guint64 offset);

/* Whether a file can be saved now. */
gboolean container_may_save(const Container *container, GError **error);

typedef struct {
    const char *path;
    mode_t type;        /* of what is to get this name; or 0 */
    gboolean is_target; /* of a rename, which is asked about next */
    gboolean leaves;    /* it, or what lies below it, is to be removed or renamed */
    const char *to;     /* its new path; or NULL */
    gboolean opens;     /* it is only opened or made now, and container_note_written follows */
    gboolean links;     /* it is to be a second name of a file */
} ContainerAltering;

/* To be called before anything in the folder is changed. */
gboolean container_begin_altering(Container *container, ContainerAltering altering, GError **error);
void container_note_written(Container *container, const char *path);
/* Has the container take all that was altered. What it cannot take is put back in the folder, and
 * any new content goes to the history. With `may_wait`, new names that may yet become a game file
 * are taken only after a second of quiet. */
gboolean container_end_altering(Container *container, gboolean may_wait, GError **error);
/* The same for a game file alone, whose caller keeps what is refused. It gets `codes` if it has no
 * Finder type, unless those are NULL. Fails with EAGAIN if another program has changed it. */
gboolean container_take_game(Container *container, const char *path, const char *codes,
                             GError **error);
/* Makes what was taken outlast a power cut. */
gboolean container_sync(Container *container, GError **error);

/* Takes in what another program has done to the container. */
void container_refresh(Container *container);
/* Starts to get all that was taken into the container, and returns a ticket. The second function
 * waits a millisecond at most, and tells whether that has ended, with an error if it has failed. */
guint64 container_hasten(Container *container);
gboolean container_has_stored(Container *container, guint64 ticket, GError **error);
/* Does what is due, and returns when to call again: a monotonic time, or G_MAXINT64. */
gint64 container_tick(Container *container);

/* `path` is "" for the container itself. */
typedef void (*ContainerProblemFunc)(ProblemSeverity severity, const char *path,
                                     const char *message, gpointer data);
void container_report(const Container *container, ContainerProblemFunc func, gpointer data);
/* Drops the notes and errors at or below a path. */
void container_revert(Container *container, const char *path);
