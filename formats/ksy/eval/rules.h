/* The limits, refusals and warnings of a description, which are looked at once all values are
 * there.
 *
 * A file may hold what an edit could not give, and must still open and pack. So a reader leaves a
 * RESIDUE_HELD for such a value, and a writer refuses only those that have none. */
#pragma once

#include "formats/ksy/eval/objects.h"

typedef gboolean (*ItemFunc)(KsySite site, gpointer data);

/* Calls `func` for each value of an attribute that has rules or an adjustment, until it gives
 * FALSE. */
gboolean late_checks_walk(KsyRun *run, ItemFunc func, gpointer data);

/* What is wrong with the value, or NULL. */
char *rule_find_breach(KsyRun *run, KsySite site, const KsyValue *item, const KsyRule *rule);

/* The number of the value's RESIDUE_HELD. */
gint64 rule_mark_of(const KsyValue *value);

/* "; at most 99", for an attribute's help; or NULL. */
char *rules_describe_limits(const Attr *attr, const Datum *datum);
