/* The one way to replace or remove a file that another program may be saving.
 *
 * Writers are held off, the file is compared with what the caller expects, and its stamp is looked
 * at once more. The two names are then exchanged, so that what had the name can be examined one
 * last time, and be put back if a save has slipped in. docs/contributing/behaviour.md names what
 * can still escape.
 */
#pragma once

#include "fs/os/temporary.h"
#include "fs/os/worker.h"

#define KEEPS_CHANGING "another program keeps changing the file"

/* What a name must hold: these bytes; or, if those are NULL, the file with this stamp. */
typedef struct {
    GBytes *bytes;
    const struct stat *stamp;
} ExchangeExpected;

/* Puts a finished temporary in the place of the file `name` beside it. Fails with EBUSY while a
 * program has that open for writing, and with EAGAIN unless it is as expected; the file is then as
 * it was. Freeing the old file takes the disk nearly as long as writing the new, so that is left to
 * `reaper`, if there is one. */
gboolean file_exchange(Temporary *temporary, const char *name, ExchangeExpected expected,
                       Worker *reaper, GError **error);
/* Removes a file on the same terms. */
gboolean file_withdraw(DirEntry entry, ExchangeExpected expected, GError **error);
