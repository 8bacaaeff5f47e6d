/* From a document's records to the file's bytes. */
#pragma once

#include "formats/document.h"
#include "formats/ksy/objects.h"

/* NULL with a fault. `written` gets the objects that the bytes were made from. */
GBytes *ksy_write(const Description *description, const Document *document, Run **written,
                  Fault *fault);

/* Whether reading gave the objects that were written; if not, `site` is the first that differs. */
gboolean objects_equal(Object *written, const Object *read, Site *site);
