/* The changes that have not reached a large archive, in the folder `waiting` beside it.
 * docs/contributing/storage.md gives the format. */
#pragma once

#include "fs/source/container/listing.h"

typedef struct Journal Journal;

/* Borrows `home`, which may be -1. Nothing is made until there is a change. */
Journal *journal_new(int home);
void journal_free(Journal *journal);
gboolean journal_exists(const Journal *journal);

/* What a crash has left: an array of arrays of changes, in their order; or NULL. `fits` tells
 * whether they were made for this very archive. A content that has not survived is left out. */
GPtrArray *journal_read(Journal *journal, const Listing *listing, gboolean *fits, GError **error);
/* Copies the contents, and has the changes name the copies. That outlasts the process at once, and
 * a power cut after journal_sync. A `listing` of NULL makes a journal that fits no archive. */
gboolean journal_add(Journal *journal, const Listing *listing, GArray *changes, GError **error);
gboolean journal_sync(Journal *journal, GError **error);
/* Removes a copy that a later change has replaced, unless a power cut would need it. */
void journal_drop_copy(Journal *journal, const char *content);
/* Has it hold only these changes, whose contents are its own already. With none, it is removed. */
gboolean journal_restart(Journal *journal, const Listing *listing, const GArray *changes,
                         GError **error);
