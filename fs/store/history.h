/* The history of a file: a plain copy of it after each step. Step 0 is the file as first seen and
 * is kept for good; of the others, the last hundred and the one before them. */
#pragma once

#include "fs/store/state.h"

typedef enum {
    CAUSE_FOUND, /* first seen, or changed by another program */
    CAUSE_EDIT,
    CAUSE_RESTORE,
    CAUSE_REMOVAL,
} Cause;

typedef struct {
    guint32 number;
    gint64 time; /* in seconds since 1970 */
    Cause cause;
    char *file; /* the copy's name, which ends in its digest */
} Step;

typedef struct {
    GBytes *bytes;    /* NULL if there is no file; a symbolic link's target */
    char *read_hints; /* or NULL */
    gboolean is_link;
    Fd model; /* whose owner, mode and extended attributes go with it, or -1 */
} Content;

#define CONTENT_INIT                                                                               \
    {                                                                                              \
        NULL, NULL, FALSE, -1                                                                      \
    }

void content_clear(Content *content);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Content, content_clear)

/* What is at a name now; nothing is an answer too. */
gboolean content_read(Spot spot, Content *content, GError **error);
gboolean content_equal(const Content *a, const Content *b);
/* Puts a file or link in place at once, and durably. */
gboolean content_put(Spot spot, const Content *content, GError **error);

/* The Steps of a path, oldest first; none if it has no history. */
GArray *history_list(const State *state, const char *path);

/* Fails if the copy is damaged. */
gboolean history_read(const State *state, const char *path, const Step *step, Content *content,
                      GError **error);

/* Adds a step, durably, unless the last one has this content already. */
gboolean history_record(State *state, const char *path, Cause cause, const Content *content,
                        GError **error);

/* Records whatever is at `spot`, which is about to lose its name. */
gboolean history_keep(State *state, const char *path, Spot spot, GError **error);
