/* A directory that holds a game's records as ordinary files: one that `unpack` wrote, or one that
 * is being filled through a mount. */
#pragma once

#include "formats/detect/detector.h"
#include "formats/edit/edit.h"
#include "formats/model/key_names.h"
#include "fs/os/io.h"

/* Something in the directory, or in one of the game's own below it, that is not a record. */
typedef struct {
    char *path;
    struct stat status;
} UnpackedOther;

typedef struct {
    Format *format;          /* NULL if its `format` names none */
    Document *document;      /* NULL unless the records are complete and right */
    GPtrArray *edits;        /* an Edit for each record, with its verdict */
    GHashTable *directories; /* the set of the paths of those that the format knows */
    GArray *others;
    GString *errors; /* one line each */
    GString *warnings;
    gboolean one_owner; /* all its records belong to the directory's owner */
} Unpacked;

/* What the directory's `format` gives as its kind, or NULL. */
char *directory_kind(int dir);
/* Tells which paths below a game's directory are the game's. It borrows the descriptor. */
KeyNames *unpacked_names(const Format *format, int dir);

/* Whether it has a file called `format`, and that names one of the formats, or it has the records
 * of a built-in one. */
gboolean directory_is_unpacked(const GPtrArray *formats, int dir);

/* A cheap test that fails for most directories that lack a record of the format. */
gboolean directory_may_be_complete(const Format *format, int dir);

/* Errors call the directory `shown`; the game file is to be `file_name`. */
Unpacked *unpacked_read(const GPtrArray *formats, int dir, const char *shown,
                        const char *file_name);
void unpacked_free(Unpacked *unpacked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacked, unpacked_free)

/* A table from each record's path to its text, both borrowed. */
GHashTable *unpacked_texts(const Unpacked *unpacked);

/* Its document; or else one, with no bytes, of the records that are good. It must have a format. */
Document *unpacked_salvage(const Unpacked *unpacked);

/* Appends an error if a file of this name would not be taken for one of the format. */
gboolean unpacked_check_name(Unpacked *unpacked, const char *name, const char *shown);
