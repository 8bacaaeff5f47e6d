/* Diagnostics, and the quoting that keeps a user's text harmless inside them. */
#pragma once

#include <glib.h>

typedef enum {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
} ProblemSeverity;

/* Something wrong at a line of a file that the holder knows. Line 0 means the whole file. */
typedef struct {
    guint32 line;
    char *message;
} Problem;

Problem *problem_new(guint32 line, const char *format, ...) G_GNUC_PRINTF(2, 3);
void problem_free(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

/* An array that owns its Problems. */
GPtrArray *problems_new(void);
GPtrArray *problems_copy(const GPtrArray *problems);
void problems_sort(GPtrArray *problems); /* by line */

/* Appends `path:line: message` and a newline, as a compiler would print it. An empty path is
 * the working directory. */
void problem_print(const Problem *problem, ProblemSeverity severity, const char *path,
                   GString *out);

typedef enum {
    FAULT_UNFIT,   /* the file cannot hold this value */
    FAULT_LACKING, /* the other values call for a key that the record lacks */
    FAULT_WAITS,   /* it does not agree with another record, or one is lacking or left over */
} FaultSort;

/* Something wrong with a document. */
typedef struct {
    char *path; /* NULL if no one record is at fault */
    char *key;  /* NULL if no one field is */
    char *message;
    FaultSort sort;
    guint32 line; /* in a raw file that is text; else 0 */
} Fault;

/* Returns FALSE, for `return fault_set(...)`. */
gboolean fault_set(Fault *fault, const char *path, const char *key, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void fault_clear(Fault *fault);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fault, fault_clear)

/* An array that owns its Faults. */
GArray *faults_new(void);
/* Appends an empty Fault, to be set. */
Fault *faults_add(GArray *faults);

/* Of the NULL-terminated `words`, the one that `typed` was most likely meant to be; or NULL. */
const char *nearest_word(const char *typed, const char *const *words);

/* Whether a terminal would obey the character, or hide it, and not show it. */
gboolean character_is_hidden(gunichar character);

/* Appends `text` with backslash escapes for hidden characters, invalid bytes and any of `also`. */
void escape_into(GString *out, const char *text, const char *also);
char *escape(const char *text);

/* `text` in double quotes, escaped, and cut short if it is long. */
char *quote(const char *text);
