/* The lines of a save, and the structure by which one is recognised. */
#pragma once

#include "formats/base/line.h"

/* Finds the group count in line 1: the first word after the first that equals the number of words
 * after it. */
gboolean line_find_group_count(const char *line, gsize *start, gsize *end);

/* Whether the text, blanks aside, is a decimal number. */
gboolean is_numeric(const char *text);
gboolean is_numeric_or_blank(const char *text);

/* Whether a text that starts like this is a save, or once was one. */
gboolean lines_resemble_save(Bytes text);
