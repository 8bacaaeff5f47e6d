/* Plain values and arrays as the values of keys, and back. */
#pragma once

#include "formats/trees/values/syntax.h"

/* Whether it is a plain value of just one number. */
gboolean data_type_is_number(const DataType *type);
gboolean data_type_is_text(const DataType *type);
/* The type of the numbers in a list or an array, if it is shown as one key; else NULL. */
const DataType *data_type_of_numbers(const DataType *type);

/* What a key of this type takes, or an element of that key; FALSE if there is no such key. `type`
 * is NULL for a value whose spelling tells its type. */
gboolean data_describe_field(const DataType *type, gboolean element, Field *field);

/* The canonical spelling of a plain value or an array. */
char *data_text(const DataTree *tree, const DataValue *value);
/* The same as a word of a list of numbers. */
void data_append_word(const DataTree *tree, const DataValue *value, GString *out);
/* Its spelling where that must tell its type; NULL if it cannot. */
char *data_literal(const DataTree *tree, const DataValue *value);
gboolean data_has_literal(const DataTree *tree, const DataValue *value);

/* Sets the type and the data of a value from such a spelling, in `field`. For an untyped field,
 * `type` is the one that is wanted, or NULL to go by the spelling. FALSE with a complaint. */
gboolean data_read_text(DataTree *tree, const DataType *type, const Field *field, const char *text,
                        DataValue *value, char **complaint);

/* Any bytes as the value of a field for text, and back. */
char *data_text_of_bytes(const Field *field, Bytes bytes);
Bytes data_bytes_of_text(DataTree *tree, const Field *field, const char *text);
extern const Field DATA_TEXT_FIELD;
