/* Encoding an edit that changes only values in elements that stand alone (eval/table.h), without a
 * walk through the rest of the file. Each such element is written and read back by itself. */
#pragma once

#include "formats/ksy/read/read.h"
#include "formats/model/document.h"

enum {
    /* Of a document whose reading allowed it, and whose residues are those found. */
    MARK_PATCHABLE = 1 << 0,
    /* Of one with an evident suspect, for which each edit must be read back whole. */
    MARK_SUSPECT = 1 << 1,
};

/* Whether the bytes of each element lie in the file as they are, and mean nothing else. */
gboolean reading_allows_patches(const KsyReading *reading);
/* Has a document keep the places of its lists, as ksy_project gave them. */
void patch_prepare(Document *document, KsyReading *reading, GHashTable *places);

/* What encoding `meant` in full would give. NULL if it is not such an edit, or is a bad one. */
Document *ksy_patch(const Description *description, const Document *meant);
