/* Whether a file that was written says what was meant. */
#pragma once

#include "formats/ksy/eval/objects.h"
#include "formats/model/document.h"

typedef enum {
    LIKENESS_SAME,
    LIKENESS_MORE, /* an instance that was left out can now be read, or is gone */
    LIKENESS_OTHER,
} ObjectLikeness;

/* Compares what reading gave with what was written. `site` is the first that differs. */
ObjectLikeness objects_compare(KsyObject *written, const KsyObject *read, KsySite *site);

/* Whether `result` has all that `meant` changes in `origin`. Its other values may differ. */
gboolean changes_are_kept(const Document *origin, const Document *meant, const Document *result,
                          Fault *fault);
/* Fails if a changed line of unknown bytes has not come through, because a field lies there. */
gboolean unseen_edits_are_kept(const Document *origin, const Document *meant,
                               const Document *result, Fault *fault);
