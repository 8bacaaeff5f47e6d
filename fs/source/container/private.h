/* What the parts of a container share. */
#pragma once

#include "fs/source/container/container.h"
#include "fs/source/container/journal.h"
#include "fs/source/container/scan.h"

enum {
    POLL_INTERVAL = G_USEC_PER_SEC * 2 / 5
};

typedef struct Rewrite Rewrite;

struct ContainerReading {
    Container *container;
    int fd; /* keeps the inode's number from being used again */
    guint64 inode;
    gboolean is_filled;
    ItemStream *stream; /* which borrows the listing; or NULL */
};

struct Container {
    ContainerOptions options;
    DirEntry file;
    Fd home;        /* -1 if there is none */
    char *new_home; /* its path, if this run has made it and has not yet begun */
    char *state_path;
    char *keep_path;
    State *state;

    Listing *listing;
    GHashTable *revealed; /* the set of the folders whose resources are shown */
    WorkingFolder *folder;
    gboolean is_laid; /* so that others may have written in it */
    GSList *readings;
    guint64 reads;
    gboolean is_stale; /* the listing must be made again, whatever the file's stamp says */
    gint64 poll_due;

    GHashTable *touched; /* as scan.h has it, for the request at hand */
    GHashTable *held;    /* the same for those that may wait */
    gint64 held_due;
    char *backup_of; /* the last rename that only added to a name, as an editor's does; or NULL */
    char *backup;
    GHashTable *departed; /* from the digest of a removed file to its path, which has its traits */

    /* Of a large archive: */
    Journal *journal;
    Rewrite *write_back; /* that is under way; or NULL */
    guint64 batches;     /* of changes that were taken */
    guint64 tried;       /* how many of those the last write had, well or not */
    guint64 given_up;    /* how many there were when the archive was last replaced under them */
    gint64 store_due;    /* 0 if nothing waits */
    gint64 store_latest;

    GHashTable *conflicts; /* the set of the paths whose edits gave way */
    GHashTable *refusals;  /* from a path to the reason why it was not changed */
    GHashTable *failures;  /* the same where the change had been made in the folder */
    GHashTable *unread;    /* the same for those that could not be read */
    GError *trouble;       /* why it cannot be read now */
    GError *failure;       /* why the last write of a large archive failed */
};

/* In altering.c. Takes the names that were left to wait. */
gboolean container_take_held(Container *container, GError **error);

/* In follow.c. */

gboolean follow_is_current(const Container *container);
/* Lists the container again, and brings the folder in line with it. `own` are the changes that
 * savefs has just made in it; NULL if another program may have made any. */
gboolean follow_container(Container *container, const GArray *own, GError **error);
/* Adds the entries of the listing that are missing, and puts all that are needed in the folder. */
void follow_add_entries(Container *container);
gboolean follow_lay_entries(Container *container, GError **error);
/* Undoes what was done in the folder at and below some paths. */
void follow_put_back(Container *container, GHashTable *touched);
/* Takes a folder's resources away again, with those of all below it. */
void follow_conceal(Container *container, const char *folder);

/* In give_way.c. */

/* Moves to the history what the arrays of changes have and `listing` lacks. */
gboolean give_way_all(Container *container, const GPtrArray *batches, const Listing *listing,
                      GError **error);
/* The same for all that waits, since the archive has been replaced by that of `listing`. */
gboolean give_way_to_listing(Container *container, const Listing *listing, GError **error);

/* In problems.c. */

void problems_open(Container *container);
void problems_close(Container *container);
/* Adds to a table of reasons, which stays small. */
void problems_note(GHashTable *reasons, const char *path, const char *why);
/* Puts a content that the container does not get in the history. NULL is none. */
gboolean problems_keep(const Container *container, const char *path, const char *content,
                       GError **error);
/* The same for an edit that gives way to another program, which stays an error until a revert. */
gboolean problems_give_way(Container *container, const char *path, const char *content,
                           GError **error);

/* In reading.c. */

Fd reading_stand_in(Fd fd, const struct stat *status, guint64 most, gpointer data);
gboolean reading_is_open(const Container *container, const WorkingEntry *entry);
gboolean reading_fill(Container *container, WorkingEntry *entry, GError **error);

/* In traits.c. */

/* Gives the files that are new or replaced the traits that they are due, and keeps in the state
 * those of the files that go. */
gboolean traits_hand_on(Container *container, GArray *changes, GError **error);
/* To be called once those changes are taken. */
void traits_settle(Container *container, const GArray *changes);

/* In write_back.c. */

/* Makes the changes in the container at once; or leaves them in the journal. */
gboolean write_back_take(Container *container, GArray *changes, GError **error);
/* Takes up what a crash has left in the journal. */
gboolean write_back_resume(Container *container, GError **error);
gint64 write_back_tick(Container *container, gint64 now);
/* Writes what waits, and returns when that has ended. */
void write_back_finish(Container *container);
