/* From a document's records to the file's bytes. */
#pragma once

#include "formats/ksy/eval/objects.h"
#include "formats/model/document.h"

typedef struct {
    GBytes *bytes;     /* NULL with a fault */
    KsyRun *run;       /* has the objects that they were made from */
    gboolean overlaps; /* some fields lie over the same bytes */
} KsyWriting;

/* Of two fields over the same bytes that disagree, the one that differs from `origin` wins. Without
 * one, that is a fault. */
KsyWriting ksy_write(const Description *description, const Document *document,
                     const Document *origin, Fault *fault);
/* The bytes of one element of a list that `stands_alone`, whose directory is `list`; or NULL. */
GBytes *ksy_write_element(const Description *description, const Attr *attr, KsyOrder order,
                          const Member *list, guint32 number);
/* What -savefs-adjust gives for each value that has it: a table from "PATH:KEY:INDEX" to its text.
 * The index is -1 unless the key is a list. */
GHashTable *ksy_find_adjustments(const Description *description, const Document *document);
void writing_clear(KsyWriting *writing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KsyWriting, writing_clear)
