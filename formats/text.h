/* Record text: the standard form that savefs prints, and all that a user may type. */
#pragma once

#include "formats/record.h"

/* Bytes that someone else owns. */
typedef struct {
    const char *data;
    gsize length;
} Text;

Text text_of_bytes(GBytes *bytes);
Text text_of_string(const GString *string);
Text text_of_array(const GByteArray *array);
gboolean text_equal(Text a, Text b);
gboolean text_is_utf16(Text text);

/* Appends `key = value` in the standard form, without a newline. */
void text_print_field(const Field *field, const char *value, GString *out);
/* Appends a value as the standard form spells it. */
void text_print_value(const char *value, GString *out);
GString *text_print(const Record *record);

/* One `key = value` line. */
typedef struct {
    guint field;
    guint32 line;
    const char *typed; /* the value without its quotes */
} Assignment;

typedef void (*AssignmentFunc)(const Assignment *assignment, gpointer data);

typedef enum {
    TEXT_FINISHED,
    TEXT_UNFINISHED, /* more may follow, so a last line without its end is left alone */
} TextState;

enum {
    PROBLEMS_PER_TEXT = 20
};

/* Calls `func` for each assignment, and appends a Problem for each line that is nothing of the
 * kind. Stops once `problems` has PROBLEMS_PER_TEXT entries. Values are not judged. */
void text_scan(const Kind *kind, Text text, TextState state, AssignmentFunc func, gpointer data,
               GPtrArray *problems);

/* The values that `text` names, unjudged. NULL if it has a bad line or names a key twice. */
Record *text_read(RecordId id, Text text);

/* Whether `text` names each key of `record` exactly once, with its value. */
gboolean text_shows(Text text, const Record *record);

/* The line that gives a field its value: in `text`, or in the standard form if that is empty. */
guint32 text_line_of(Text text, const Record *record, guint field);
