/* The short cut for an object in whose directory only the entries of other objects have changed.
 *
 * Its own record then says what it said before, so its keys need not be read again. assemble.c
 * starts from a copy of the old value, hints.c checks that this has read back, and project.c then
 * keeps the record. DataValue.same_record carries that from each to the next. */
#pragma once

#include "formats/model/document.h"
#include "formats/trees/values/syntax.h"

/* Whether they are one record or one directory, and not just equal. They have one slot. */
static inline gboolean data_shares_member(const Member *a, const Member *b)
{
    return member_is_directory(a) ? a->directory == b->directory : a->record == b->record;
}

/* Whether the short cut serves for `now`, where `old` is the directory that was made of `object`.
 * If so, the two have the same slots at the same indices. */
gboolean data_keeps_record(const DataValue *object, const Directory *old, const Directory *now);
/* The item that has the entry of this slot. NULL unless it is an object and the first of its name,
 * and the entry has that name as it is. */
DataValue *data_find_child_object(const DataValue *object, const Slot *slot);
/* A copy that has the `same_record`, and whose items are all `reused`. */
DataValue data_copy_object(DataTree *tree, const DataValue *object);
