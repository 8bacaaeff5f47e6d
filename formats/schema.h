/* What a format declares: its kinds of record, their fields, and the functions that know its bytes.
 *
 * Everything else in savefs works from these tables, so a new game needs only a Format and a line
 * in registry.c. */
#pragma once

#include <glib.h>

enum {
    GAME_FILE_LIMIT = 16 << 20,
    RECORD_SIZE_LIMIT = 1 << 20,
    RECORD_COUNT_LIMIT = 100000,
    SNIFF_SIZE = 64 << 10, /* how much of a file's start Format.sniff may see */
    MAX_KINDS = 8,
    MAX_FIELDS = 24,
};

typedef struct Document Document;
typedef struct Fault Fault;
typedef struct Kind Kind;
typedef struct Problem Problem;
typedef struct Record Record;

typedef enum {
    FIELD_INTEGER,
    FIELD_AMOUNT, /* a number with up to six decimals */
    FIELD_LIST,   /* of integers */
    FIELD_FLAG,
    FIELD_CHOICE,
    FIELD_TEXT,
    FIELD_HEX,
} FieldType;

typedef enum {
    FIELD_MAY_BE_EMPTY = 1 << 0,
    FIELD_OPTIONAL = 1 << 1,    /* shown only when set; a whole text that leaves it out unsets it */
    FIELD_ALTERNATIVE = 1 << 2, /* a record holds either these fields or all its others */
    FIELD_TRIMMED = 1 << 3,     /* outer blanks in the file are spelling, not value */
    FIELD_NO_COMMA = 1 << 4,
    FIELD_GUESSED = 1 << 5, /* of `format`: the bytes do not settle it, and an option can */
    FIELD_PINNED = 1 << 6,  /* of `format`: cannot be edited in an existing file */
} FieldFlags;

typedef struct {
    const char *key;
    FieldType type;
    FieldFlags flags;
    const char *meaning;
    gint64 min;
    gint64 max;
    const Kind *refers_to;      /* a number above zero names a record of this kind */
    const char *const *choices; /* NULL-terminated */
    const char *initial;        /* the value when a new record leaves the key out */
} Field;

typedef enum {
    SHAPE_SINGLE, /* one record, in the game directory itself */
    SHAPE_FIXED,  /* exactly `limit` records */
    SHAPE_STACK,  /* 1 to n; only the last comes and goes */
    SHAPE_SPARSE, /* any numbers, stored in their order */
} Shape;

struct Kind {
    const char *name; /* of the record, or of the directory that holds the records */
    const char *noun;
    guint index; /* its place in Format.kinds */
    Shape shape;
    int digits;
    guint32 limit;
    const Field *fields;
    guint n_fields;
};

/* The last two members of a Kind. */
#define FIELDS(table) table, G_N_ELEMENTS(table)

/* A single record has the number 0. `kind` is NULL in the id of what is not a record. */
typedef struct {
    const Kind *kind;
    guint32 number;
} RecordId;

/* Answers for FIELD_GUESSED fields, from key to value. NULL stands for none. */
typedef GHashTable Guesses;

/* What lies around a game file, for warnings. */
typedef struct {
    GHashTable *pictures; /* the set of picture names beside it */
    Guesses *guesses;
} Surroundings;

typedef struct {
    const char *name;   /* the value of `kind` */
    const char *title;  /* "a Gold Miner map" */
    const char *suffix; /* that a file's name must have, in any letter case; or NULL */

    /* kinds[0] is `format`, and its first field is `kind`. */
    const Kind *const *kinds;
    guint n_kinds;

    /* Whether a file that starts like this is meant to be one, even if damaged. NULL: any is. */
    gboolean (*sniff)(GBytes *head);
    /* Optional: TRUE only if `read` will succeed, for less work than that. */
    gboolean (*probe)(GBytes *bytes, Guesses *guesses);
    /* `write` of the result gives `bytes` again. */
    Document *(*read)(GBytes *bytes, Guesses *guesses, Problem **damage);
    /* Depends on the records alone. */
    GBytes *(*write)(const Document *document, Fault *fault);

    /* Optional: from "players/1:cash" to what the file has there, where typing would be refused. */
    GHashTable *(*held_values)(const Record *format);
    /* Optional: sets and unsets the values of `format` that follow from its other values. */
    void (*complete)(char **values, const char *file_name);
    /* Optional: why `now` looks like a half-written `before`, or NULL. */
    const char *(*degraded)(const Document *before, const Document *now);
    /* Optional: whether the values leave no doubt of the guesses that they were read with. */
    gboolean (*evident)(const Document *document);
    /* Appends a Fault for each suspicious value. */
    void (*warn)(const Document *document, const Surroundings *around, GArray *faults);
    /* Optional: appends a corrected Record for each one that `check --fix` changes. */
    void (*fix)(const Document *document, GPtrArray *records);
    void (*draw)(const Document *document, const char *file_name, GString *svg);
} Format;
