/* What the parts of the reader share. A function that returns FALSE has set the run's error. */
#pragma once

#include "formats/ksy/read/read.h"

/* In read.c: attributes, from where their stream stands. */
void read_residue(KsyReading *reading, Residue residue);
gboolean read_sequence(KsyReading *reading, KsyObject *object);
gboolean read_attr(KsyReading *reading, KsySite site);
KsyStream *read_stream_begin(KsyReading *reading, KsyStream model);
void read_stream_end(KsyReading *reading, KsyStream *stream);
/* Ends the byte that bit fields have begun. */
void read_align(KsyReading *reading, KsyStream *stream);
/* Evaluates a size, a count or a position. A field that can be derived from it is marked as
 * derived, and so is not shown. */
gboolean read_amount(KsyReading *reading, KsySite site, const Expr *expr, gint64 *amount);
/* Makes the run's error the damage, unless there is some. */
gboolean read_fail(KsyReading *reading, KsySite site, const KsyStream *stream, gsize position);

gboolean read_item(KsyReading *reading, KsySite site, KsyValue *value);

/* In read_slots.c: a list with -savefs-used. */
gboolean read_slots(KsyReading *reading, KsySite site, KsyList *list);

/* In read_checks.c: what is looked at once all values are there. */
gboolean read_checksums(KsyReading *reading);
gboolean read_late_checks(KsyReading *reading);

/* In read_instance.c. */
typedef gboolean (*ReadSiteFunc)(KsyReading *reading, KsySite site);
/* Calls `read` with the instance's stream at its position. */
gboolean read_in_place(KsyReading *reading, KsySite site, ReadSiteFunc read);
gboolean read_fetch(gpointer data, KsySite site); /* a FetchFunc, for a KsyReading */
/* Reads all instances that nothing has asked for. One that cannot be read is left out. */
gboolean read_other_instances(KsyReading *reading);
void read_remark(KsyReading *reading, KsySite site, ReadRemarkSort sort, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* All that is needed to undo a part of a reading. Attempts do not nest. */
typedef struct {
    guint lengths[7];
    guint holders;
} ReadAttempt;

ReadAttempt read_attempt(KsyReading *reading);
void read_undo(KsyReading *reading, const ReadAttempt *attempt);
