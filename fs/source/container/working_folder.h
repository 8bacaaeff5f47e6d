/* The temporary folder in which the tree finds a container's items under their names. A file there
 * is a placeholder, which has its size but no content and takes no room, until it is written. The
 * folder is never trusted after its process has ended. */
#pragma once

#include "fs/source/container/listing.h"

/* An item as it is with all the changes that were taken. */
typedef struct {
    ContainerItem item; /* its digest is that of its first `known` bytes */
    guint64 known;      /* all of them, unless it is a placeholder */
    char *origin;       /* its path in the container; NULL if that does not have it yet */
    char *waiting;      /* the path of the file with its content, if the container lacks that */
    GBytes *traits;     /* that wait with it; or NULL */
    char *sent_as;      /* its path in the changes that are being written; or NULL */
    gboolean is_sent;   /* those have what waits */

    /* In the folder: */
    guint64 inode; /* 0 while it is not there */
    gint64 ctime;
    gboolean is_placeholder;
    gboolean is_new; /* it was made here, and has no traits of another file */
    guint64 read_at; /* counts up with each file that is opened for reading; or 0 */
} WorkingEntry;

typedef struct {
    char *path;
    Fd fd; /* locked */
    dev_t device;
    GHashTable *entries;      /* by path */
    GHashTable *placeholders; /* those of them that are, by inode */
} WorkingFolder;

/* Also removes those that killed processes have left. `in_memory` asks for a place off the disks.
 */
WorkingFolder *working_folder_new(gboolean in_memory, GError **error);
void working_folder_free(WorkingFolder *folder);

WorkingEntry *working_entry(const WorkingFolder *folder, const char *path);
/* The entries at and below a path, each directory before what is in it. Borrowed. */
GPtrArray *working_entries(const WorkingFolder *folder, const char *path);
/* The entry that a file is the placeholder of; or NULL. */
WorkingEntry *working_placeholder(const WorkingFolder *folder, const struct stat *status);

/* Adds an entry for an item of the container. It is not in the folder yet. */
WorkingEntry *working_folder_add(WorkingFolder *folder, const ContainerItem *item);
/* Forgets it, whatever the folder has there. */
void working_folder_drop(WorkingFolder *folder, WorkingEntry *entry);
/* Takes changes into the entries. A change whose item is not there is passed over. */
void working_folder_apply(WorkingFolder *folder, const GArray *changes);
/* Notes which file has the entry's name now. */
void working_folder_look(WorkingFolder *folder, WorkingEntry *entry);

/* Puts an entry in the folder, in place of any file that has its name. */
gboolean working_folder_lay(WorkingFolder *folder, WorkingEntry *entry, const Listing *listing,
                            GError **error);
/* Gives a placeholder its content. */
gboolean working_folder_fill(WorkingFolder *folder, WorkingEntry *entry, const Listing *listing,
                             GError **error);

/* What the container lacks of the entries, as changes. */
GArray *working_folder_unstored(const WorkingFolder *folder, const Listing *listing);
/* To be called when those start to be written, and once they are in the container. */
void working_folder_send(WorkingFolder *folder);
void working_folder_arrive(WorkingFolder *folder);
