/* Minecraft's Named Binary Tags, for the syntaxes `nbt` and `region`.
 *
 * The tree's byte order tells the edition. Java's is big-endian, and has its texts in modified
 * UTF-8. Bedrock's is little-endian, with plain UTF-8.
 *
 * The root may have the notes `name` and `trailing_zeros`, and an empty list has `length` if that
 * is negative. `spelling` and `name_spelling` have a text as the file has it, if Java would write
 * it otherwise. */
#pragma once

#include "formats/trees/values/syntax.h"

#define NBT_NOTES "name", "name_spelling", "spelling", "length", "trailing_zeros"
#define NBT_TYPE_NAMES                                                                             \
    "byte, short, int, long, float, double, string, byte_array, int_array, long_array, list, "     \
    "list[TYPE] and compound"

/* These are the numbers in the file, and the codes of the types. */
typedef enum {
    NBT_END,
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTE_ARRAY,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INT_ARRAY,
    NBT_LONG_ARRAY,
    N_NBT_TAGS,
} NbtTag;

enum {
    NBT_LENGTH_SIZE = 2, /* of a text */
    NBT_COUNT_SIZE = 4,  /* of a list or an array */
};

/* nbt_types.c */

/* In the order of their tags, from NBT_BYTE on. */
extern const DataType NBT_TYPES[];
/* As Syntax.recast. The file does not say what the lists in a list hold. */
gboolean nbt_recast(DataTree *tree, DataValue *value, const DataType *type);
/* The number in a note; or `usual`, unless there is one in the range. */
gint64 nbt_number_note(const DataValue *value, const char *name, gint64 min, gint64 max,
                       gint64 usual);

/* nbt_text.c */

/* Whether it has no byte that could make its modified UTF-8 differ from its UTF-8. */
gboolean nbt_text_is_plain(Bytes text);
/* Both append to `out`, and copy the bytes that they do not understand. */
void nbt_text_from_java(Bytes spelled, GString *out);
void nbt_text_to_java(Bytes text, GString *out);

/* nbt_read.c */

/* Reads the named compound at `*at` as the tree's root, and moves that behind it. Only zeros may
 * follow. FALSE with the tree's damage. */
gboolean nbt_read(DataTree *tree, Bytes bytes, gsize *at);

/* nbt_print.c */

/* Appends the compound with its name, but not the zeros behind it. */
gboolean nbt_print(const DataValue *root, Endian order, GString *out, DataFault *fault);
void nbt_print_zeros(const DataValue *root, GString *out);
