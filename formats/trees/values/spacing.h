/* The blanks between the items of a text's lists and objects.
 *
 * A file has one habit, in the hints `line_ending`, `indent` and `gap`, which its first items set.
 * What departs from that is in notes: `lead` before an item, `tail` before the end of a list or an
 * object, and `gap` on one that has its items on one line. A new item so looks like the others. */
#pragma once

#include "formats/base/line.h"
#include "formats/trees/values/syntax.h"

#define SPACING_NOTES "lead", "tail", "gap"
#define SPACING_FIELDS                                                                             \
    {"line_ending", FIELD_CHOICE, FIELD_OPTIONAL | FIELD_HINT,                                     \
     "what ends the line of each item, if it has one", .choices = LINE_ENDING_NAMES},              \
        {"indent", FIELD_TEXT, FIELD_OPTIONAL | FIELD_HINT, "for each level, with %XX escapes"},   \
    {                                                                                              \
        "gap", FIELD_TEXT, FIELD_OPTIONAL | FIELD_HINT,                                            \
            "between items on one line, with %XX escapes"                                          \
    }

typedef struct {
    const char *newline; /* "" if items share their lines */
    GString *indent;
    GString *gap;
    gboolean knows_lines; /* while parsing: the habit is set */
    gboolean knows_gap;
    GString *usual;
} Spacing;

/* One list or object. */
typedef struct {
    guint depth; /* 1 for the outermost */
    gboolean on_one_line;
    Bytes gap;
    guint32 count; /* of its items so far */
} SpacingLevel;

Spacing spacing_begin(const DataTree *tree);
void spacing_clear(Spacing *spacing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spacing, spacing_clear)

/* `outer` is NULL for the outermost. `container` is NULL while parsing. */
SpacingLevel spacing_enter(const SpacingLevel *outer, const DataValue *container);

/* For a parser: the blanks before each item, and then those before the end. The first must be
 * called before the item's own items are parsed. */
void spacing_read_lead(Spacing *spacing, DataTree *tree, SpacingLevel *level, Bytes blanks,
                       DataValue *item);
void spacing_read_tail(Spacing *spacing, DataTree *tree, const SpacingLevel *level, Bytes blanks,
                       DataValue *container);

void spacing_print_lead(Spacing *spacing, SpacingLevel *level, const DataValue *item, GString *out);
void spacing_print_tail(Spacing *spacing, const SpacingLevel *level, const DataValue *container,
                        GString *out);

/* Appends the note, or else `usual`. */
void data_print_note(const DataValue *value, const char *name, Bytes usual, GString *out);
/* The bytes of a hint with %XX escapes, or `usual`. */
GString *data_hint_bytes(const DataTree *tree, const char *key, const char *usual);
