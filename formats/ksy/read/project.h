/* From a file's objects to its records. */
#pragma once

#include "formats/ksy/read/read.h"
#include "formats/model/document.h"

/* A document without its `format`. `numbering` is as numbering_parse gives it; each list that it
 * fits gets those numbers, in the reading too. `meant` is as for hoist_new. It fills `places`,
 * which may be NULL, as places.h says. NULL with the run's error if it is too large. */
Document *ksy_project(const Format *format, KsyReading *reading, GHashTable *numbering,
                      const Document *meant, GHashTable *places);
/* The record of what ksy_read_element has read, for this number in the directory of `list`. NULL
 * if no record would hold all of it. */
Record *ksy_project_element(KsyReading *reading, const Attr *attr, const Slot *list,
                            guint32 number);
