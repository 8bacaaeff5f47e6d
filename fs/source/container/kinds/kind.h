/* One kind of container, behind a table of functions. An error's message is worded to follow the
 * name of the container. */
#pragma once

#include "fs/source/container/kinds/changes.h"
#include "fs/source/container/kinds/stream.h"

/* In a disk image, each folder has one of this name, which no listing shows. */
#define RESOURCES_NAME ".resources"

typedef struct {
    gboolean (*sniff)(int fd);
    /* Lists all into `items` and `left_out`, and returns a reader, which borrows `fd`. */
    gpointer (*open)(int fd, GHashTable *items, GHashTable *left_out, GError **error);
    void (*close)(gpointer reader);
    /* The stream borrows the reader. */
    ItemStream *(*start)(gpointer reader, const ContainerItem *item, GError **error);
    /* What it knows of a file besides its content, in a form of its own: the headers of an entry,
     * or the Finder's information and the resource fork. NULL if there is nothing to keep. */
    GBytes *(*traits)(gpointer reader, const ContainerItem *item);
    /* Fails if it could have no such item. A `type` of 0 stands for any. */
    gboolean (*admits)(gpointer reader, const char *path, mode_t type, GError **error);

    /* A kind that can only be written whole has this: it writes to `new` what `old` holds, with the
     * changes. It writes nothing if the container records none of them. Any thread may call it. */
    gboolean (*rewrite)(int old, int new, const GArray *changes, GError **error);

    /* A disk has the rest instead. This fails with EBUSY while another program is using it. */
    gboolean (*is_free)(DirEntry file, GError **error);
    /* Makes the changes durably, all or none. Fails with EAGAIN unless the file has the stamp. */
    gboolean (*change)(DirEntry file, const struct stat *stamp, const GArray *changes,
                       GError **error);
    /* Lists what lies in a folder's RESOURCES_NAME too. */
    void (*reveal)(gpointer reader, const char *folder, GHashTable *items, GHashTable *left_out);
    /* Fails if the item cannot be renamed in one step, with EXDEV if it could be copied. A `to` of
     * NULL stands for its removal. */
    gboolean (*lets_go)(gpointer reader, const char *from, const char *to, GError **error);
    /* The path of the item that it would take a new path for; or NULL. */
    char *(*find_rival)(gpointer reader, const char *path);
} ContainerKind;

extern const ContainerKind ZIP_KIND, IMAGE_KIND;
