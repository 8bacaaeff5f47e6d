/* Record text: the standard form that savefs prints, and all that a user may type. */
#pragma once

#include "formats/base/charset.h"
#include "formats/base/line.h"
#include "formats/model/record.h"

/* Appends `key = value` in the standard form, without a newline. */
void text_print_field(const Field *field, const char *value, GString *out);
/* Appends a value as the standard form spells it. */
void text_print_value(const Field *field, const char *value, GString *out);
/* Appends a line for each value, behind `prefix`. */
void text_print_lines(const char *prefix, const Record *record, GString *out);
GString *text_print(const Record *record);
/* What a record's file holds: the standard form, or the bytes of a raw one. */
GBytes *record_content(const Record *record);

/* In lower case, with one _ for each run of blanks, - and _. */
char *key_normalise(const char *typed);

/* One `key = value` line. */
typedef struct {
    const char *key;   /* from key_normalise */
    const char *label; /* the key as typed */
    guint32 line;
    const char *typed; /* the value without its quotes; NULL if those are wrong */
    gboolean quoted;
} Assignment;

/* Returns FALSE for a key that it has reported as unknown. */
typedef gboolean (*AssignmentFunc)(const Assignment *assignment, gpointer data);

typedef enum {
    TEXT_FINISHED,
    TEXT_UNFINISHED, /* more may follow, so a last line without its end is left alone */
} TextState;

enum {
    PROBLEMS_PER_TEXT = 20
};

/* Calls `func` for each assignment, and appends a Problem for each line that is nothing of the
 * kind. Stops once `problems`, which may be NULL, has PROBLEMS_PER_TEXT entries. Keys and values
 * are not judged. */
void text_scan(Bytes text, TextState state, AssignmentFunc func, gpointer data,
               GPtrArray *problems);

/* The index of the field that an assignment names, or -1. */
int assignment_find_field(const Assignment *assignment, RecordReader *keys);

/* The canonical spelling of an assignment's value. NULL if that unsets the field. */
char *assignment_value(const Assignment *assignment, const Field *field);

/* The values that `text` names, unjudged. NULL if it has a bad line or names a key twice. */
Record *text_read(const Kind *kind, Bytes text);

/* The line that gives a key its value: in `text`, or in the standard form if that is empty. It is 1
 * if there is none, or `record` or `key` is NULL. */
guint32 text_line_of(Bytes text, const Record *record, const char *key);
