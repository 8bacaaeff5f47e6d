/* What the parts of the writer share. Each function that returns a gboolean fails with the output's
 * fault, or with the run's error. */
#pragma once

#include "formats/ksy/write/output.h"

/* Where the attributes of one object are. */
typedef struct {
    CursorKeys *keys;
    const char *prefix;         /* of their keys, without its last dot */
    const CursorFolder *folder; /* NULL unless the object is a directory */
    const RecordCursor
        *through; /* of the object itself, if it stands in the place of its one attribute */
} WriteHolder;

/* In write.c: attributes, each where its stream stands. */
gboolean write_directory(KsyOutput *output, KsyObject *object, const CursorFolder *folder);
gboolean write_attr(KsyOutput *output, KsySite site, const WriteHolder *holder);
gboolean write_is_present(KsyOutput *output, KsySite site, const RecordCursor *cursor,
                          gboolean *present);
gboolean write_present(KsyOutput *output, KsySite site, const RecordCursor *cursor);
/* The content of a region: a value, or an object in `inner`. */
gboolean write_content(KsyOutput *output, KsySite site, const Datum *datum, KsyStream *inner,
                       const RecordCursor *cursor, KsyValue *value);

gboolean write_item(KsyOutput *output, KsySite site, const RecordCursor *given, const char *word,
                    KsyValue *value);

/* In write_slots.c: a list with -savefs-used. */
gboolean write_slots(KsyOutput *output, KsySite site, const CursorFolder *folder, KsyList *list);

/* In write_rules.c, once all values are there: refuses those that break a rule, and gathers the
 * job's `adjustments`. */
gboolean write_late_checks(KsyOutput *output);
/* Refuses a value that breaks a rule. Limits need no other value, so `limits_only` checks them as
 * soon as the value is written, before it can cause a less clear fault in a later field. */
gboolean write_keeps_rules(KsyOutput *output, KsySite site, const KsyValue *item,
                           const RecordCursor *cursor, gboolean limits_only);

/* In write_region.c. */
gboolean write_region(KsyOutput *output, KsySite site, const Datum *datum,
                      const RecordCursor *cursor, KsyValue *value);

/* In write_instance.c. */
gboolean write_keep_holder(KsyOutput *output, KsyObject *object, const WriteHolder *holder);
/* Where an attribute of such an object is. Its key may be in `key`, which is to be freed. */
RecordCursor write_recall_cursor(KsySite site, char **key);
gboolean write_instance(KsyOutput *output, KsySite site, const RecordCursor *cursor);
gboolean write_fetch(gpointer data, KsySite site); /* a FetchFunc, for a KsyOutput */
/* All instances that nothing has asked for. */
gboolean write_other_instances(KsyOutput *output);

/* In layout.c: gives a stream's pieces their offsets, and the stream its length. */
gboolean write_layout(KsyOutput *output, OutputSink *sink);

/* In compose.c. The first leaves room for a checksum; the second finishes a stream in its home. */
gboolean write_pending_checksum(KsyOutput *output, KsySite site, const RecordCursor *cursor,
                                KsyValue *value);
gboolean write_composed(KsyOutput *output, OutputSink *sink);
