/* Unreal's plain values, which are the forms up to GVAS_TEXT, and the names of its properties. */
#pragma once

#include "formats/trees/syntaxes/gvas_tags.h"

/* The notes that records show, but for GVAS_TRAILER. */
#define GVAS_NOTE_SPELLING "spelling"     /* the bytes of a string or a bool, if they are unusual */
#define GVAS_NOTE_NAME "name"             /* the same for the name of a property */
#define GVAS_NOTE_TEXT_FLAGS "text_flags" /* in decimal */
#define GVAS_NOTE_NAMESPACE "namespace"   /* with the next, where a text's translations are */
#define GVAS_NOTE_TEXT_KEY "text_key"
#define GVAS_NOTE_TABLE "table" /* the string table in which a text's value is a key */
#define GVAS_NOTE_GUID "guid"
#define GVAS_NOTE_EXTENSION "extension"
#define GVAS_NOTE_TAG_FLAGS "tag_flags"   /* in decimal */
#define GVAS_NOTE_INNER_NAME "inner_name" /* in an array's second tag, if it is not the array's */
#define GVAS_NOTE_REMOVED "removed"       /* the default elements that a set or a map has lost */
#define GVAS_NOTE_PRECISION "precision"   /* allows what gvas_has_odd_precision finds */

gboolean gvas_plain_skip(const GvasLayout *layout, const DataType *type, Bytes *rest);
/* The value has its type. FALSE if the bytes are not understood. */
gboolean gvas_plain_read(DataTree *tree, const GvasLayout *layout, Bytes *rest, DataValue *value);
gboolean gvas_plain_print(const GvasLayout *layout, const DataValue *value, GString *out,
                          DataFault *fault);

void gvas_bool_read(DataTree *tree, guint8 byte, DataValue *value);
guint8 gvas_bool_byte(const DataValue *value);

/* A tag's index is a part of the value's name, as in Slots[2]. FALSE if no property can have the
 * name. */
gboolean gvas_name_read(DataTree *tree, const GvasTag *tag, DataValue *value);
gboolean gvas_name_print(const DataValue *value, GString *spelling, guint32 *index,
                         DataFault *fault);

guint32 gvas_number_note(const DataValue *value, const char *name, guint32 usual);
