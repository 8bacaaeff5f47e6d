/* A record of a format that names its own fields says what its keys are, in its last line:
 *
 *     @keys = LevelName:string Player:compound Pos:list[double] Picture:string*
 *
 * That has the object's keys and children in the order of the file, each with its type. A star
 * marks a long text that is in a raw file. A value that is no object has the one key `value`, and
 * the line
 * `@type = string` in place of `@keys`. Other keys that start with @ are notes on spelling. */
#pragma once

#include "formats/base/bytes.h"
#include "formats/model/document.h"

#define KEYS_KEY "@keys"
#define TYPE_KEY "@type"
#define LONE_KEY "value"
#define ANY_TYPE "any"                    /* the spelling of the value tells its type */
#define REMOVED_TYPE "removed"            /* in `key (removed) =` */
#define NOTES_NAME FIELDS_NAME RAW_SUFFIX /* the raw file with an object's long notes */

typedef struct {
    char *key;
    char *type;
    gboolean starred;
} KeyEntry;

typedef struct {
    GPtrArray *entries;
    GHashTable *by_key;
    gboolean lone; /* it stands for `@type` */
} KeyTable;

KeyTable *key_table_new(void);
KeyTable *key_table_copy(const KeyTable *table);
void key_table_free(KeyTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyTable, key_table_free)

/* From the values of `@keys` and `@type`, either of which may be NULL. NULL if that is no table,
 * with a complaint unless that is NULL. The types are not judged. */
KeyTable *key_table_read(const char *keys, const char *type, char **complaint);
/* Both give an empty table for a record or a text that has none. `record` may be NULL. */
KeyTable *key_table_of_record(const Record *record);
KeyTable *key_table_of_text(Bytes text);
/* The value of `@keys`; or of `@type`, if it is lone. */
char *key_table_print(const KeyTable *table);

const KeyEntry *key_table_find(const KeyTable *table, const char *key); /* or NULL */
/* NULL-terminated. The caller frees the array, and not the keys. */
const char **key_table_keys(const KeyTable *table);
/* Adds a key at the end, or gives it another type. */
void key_table_put(KeyTable *table, const char *key, const char *type, gboolean starred);
void key_table_remove(KeyTable *table, const char *key);
/* Adds those entries of `model` that are in the set `keys`, or all if that is NULL, and that the
 * table lacks. Each comes behind the nearest that it follows in `model`. */
void key_table_adopt(KeyTable *table, const KeyTable *model, GHashTable *keys);

/* Both sides' changes to `base`. Where they disagree, ours count, and `agreed` is cleared. */
KeyTable *key_table_merge(const KeyTable *base, const KeyTable *ours, const KeyTable *theirs,
                          gboolean *agreed);

/* The field of a key as someone may type it, such as Pos.2; or NULL. */
const Field *key_table_field(const KeyTable *table, const Format *format, const char *key);
/* The entry that such a key belongs to; or NULL. */
const KeyEntry *key_table_owner(const KeyTable *table, const char *key);
/* The names of the entries that the table allows in its directory, as a table from each to its
 * KeyEntry. That of a directory ends in a slash. */
GHashTable *key_table_children(const KeyTable *table, const Format *format);
/* Whether a directory with this table has numbered entries. */
gboolean key_table_is_of_list(const KeyTable *table, const Format *format);
