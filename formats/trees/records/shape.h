/* Where a tree of records has each value. */
#pragma once

#include "formats/trees/values/syntax.h"

enum {
    LONGEST_NOTE = 4096 /* an object's longer notes go to a raw file, if it has a directory */
};

/* Whether its object's record has it, as one key or as a key for each element. */
gboolean data_is_key(const DataTree *tree, const DataValue *value);
/* The type of entry that a value which is no key gets in its object's directory. */
SlotType data_entry_type(DataTree *tree, DataValue *value);
/* The same for an element of a list. */
SlotType data_element_type(DataTree *tree, DataValue *value);
/* Whether it would be shown in the same way without its `shown`. */
gboolean data_is_shown_as_usual(DataTree *tree, DataValue *value);
gboolean data_has_long_notes(const DataTree *tree, const DataValue *object);

/* The type in `@keys`, which for a mixed list tells what its elements happen to be. */
const DataType *data_shown_type(const DataTree *tree, const DataValue *value);

/* The key of each item of an object. */
GPtrArray *data_keys(const DataValue *object);
char *data_key_at(const DataValue *object, guint32 index);
guint32 data_element_number(const DataValue *list, guint32 index);
/* What an item is called in a path, with no suffix. `keys` is NULL for a list. */
char *data_item_name(const DataValue *container, const GPtrArray *keys, guint32 index);

/* Gets a value, the path of the entry that has it, and its key there or NULL. Returns FALSE to end
 * the walk. */
typedef gboolean (*DataFunc)(DataValue *value, const char *path, const char *key, gpointer data);
/* Visits all values, but not the inside of those that are packed. */
void data_walk(DataTree *tree, DataFunc func, gpointer data);
