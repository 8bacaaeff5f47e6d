/* What a format declares about its tree: which names a game directory may hold (Slot), which keys
 * a record has (Kind), and what each key takes (Field). */
#pragma once

#include "formats/base/problem.h"

enum {
    RECORD_SIZE_LIMIT = 1 << 20,
    LARGEST_GAME_FILE = 64 << 20, /* of any format */
    SNIFF_SIZE = 64 << 10,        /* how much of a file's start FormatOps.sniff may see */
};

#define FORMAT_RECORD_NAME "format"
#define FORMAT_KIND_KEY "kind"
#define FORMAT_VERSION_KEY "version" /* of a description that has changed its tree */
#define FIELDS_NAME "fields"         /* the record with a directory's own values */
#define RAW_SUFFIX ".bin"
#define DESCRIPTION_SUFFIX ".ksy"

/* The raw record with the bytes of a described file that no other record shows. */
#define RESIDUE_NAME FORMAT_RECORD_NAME RAW_SUFFIX
#define RESIDUE_KEY "hints" /* of `format`, if there is such a file */

typedef struct Document Document;
typedef struct Explanation Explanation;
typedef struct Format Format;
typedef struct Kind Kind;
typedef struct Record Record;
typedef struct Slot Slot;
typedef struct Surroundings Surroundings;

typedef enum {
    FIELD_INTEGER,
    FIELD_AMOUNT, /* a number with up to six decimals */
    FIELD_NUMBER, /* of any size, in the spelling of JSON */
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_FLAG,
    FIELD_CHOICE,
    FIELD_TEXT,
    FIELD_HEX,
    FIELD_ANY, /* its type depends on other values, so the format judges it while it encodes */
} FieldType;

typedef enum {
    FIELD_LIST = 1 << 0, /* any number of values of the type, split by blanks */
    FIELD_MAY_BE_EMPTY = 1 << 1,
    FIELD_OPTIONAL = 1 << 2,    /* shown only when set; a whole text that leaves it out unsets it */
    FIELD_ALTERNATIVE = 1 << 3, /* a record holds either these fields or all its others */
    FIELD_CONDITIONAL = 1 << 4, /* other values decide whether a record has it */
    FIELD_TRIMMED = 1 << 5,     /* outer blanks in the file are spelling, not value */
    FIELD_NO_COMMA = 1 << 6,
    FIELD_MANY_LINES = 1 << 7,
    FIELD_MAY_BE_HEX = 1 << 8, /* "hex:ff ff" gives its bytes */
    FIELD_BASE_16 = 1 << 9,    /* an integer that may be typed as 0x1f */
    FIELD_GUESSED = 1 << 10,   /* of `format`: the bytes do not settle it, and an option can */
    FIELD_PINNED = 1 << 11,    /* of `format`: cannot be edited in an existing file */
    FIELD_SET = 1 << 12,       /* a list whose order means nothing */
    FIELD_COUNTED = 1 << 13,   /* a list whose length the game expects to stay */
    FIELD_HINT = 1 << 14,      /* only spelling, so that two changes of it are no conflict */
    /* A value of a format that names its own fields. Its text is kept to the byte, and is in quotes
     * if it could pass for another type. Its flags are true and false. With FIELD_ANY, it is a
     * number, true, false, null or a text, as its spelling says. */
    FIELD_LITERAL = 1 << 15,
    FIELD_ONLY_TEXT = 1 << 16, /* a literal text that has no other type to pass for */
} FieldFlags;

/* Names for the values of an integer. Both tables have the canonical spellings. */
typedef struct {
    GPtrArray *in_order; /* the names */
    GHashTable *name_of_number;
    GHashTable *number_of_name;
} FieldNames;

typedef struct {
    const char *key;
    FieldType type;
    FieldFlags flags;
    const char *meaning;
    gint64 min;
    guint64 max;
    const Kind *refers_to;      /* a number above zero names a record of this kind */
    const char *const *choices; /* NULL-terminated */
    const char *initial;        /* the value when a new record leaves the key out */
    const FieldNames *names;    /* or NULL */
    const char *counts_in;      /* the name of a list whose elements it counts from 0; or NULL */
} Field;

struct Kind {
    const Field *fields;
    guint n_fields;
    /* For a kind that is declared in a table: */
    const char *name; /* of the record, or of the directory that holds the records */
    const char *noun;
    int digits; /* in the records' names; 0 for a single record */
    /* For one that is made at run time: the format that its records keep alive. */
    Format *owner;
};

/* The first two members of a Kind. */
#define FIELDS(table) table, G_N_ELEMENTS(table)

typedef enum {
    SLOT_RECORD,
    SLOT_RAW, /* a record that is bytes, not keys and values */
    SLOT_DIRECTORY,
} SlotType;

typedef enum {
    SHAPE_SINGLE,   /* named, and always there */
    SHAPE_OPTIONAL, /* named; other values decide whether it is there */
    SHAPE_FIXED,    /* numbered: exactly `limit` of them */
    SHAPE_STACK,    /* 1 to n; only the last comes and goes */
    SHAPE_SPARSE,   /* any numbers, stored in their order */
} SlotShape;

/* One name that a directory may hold, or all the numbered ones of one type. */
struct Slot {
    Format *format;
    const char *name; /* NULL if numbered */
    const char *noun;
    const char *meaning; /* or NULL */
    SlotType type;
    SlotShape shape;
    guint index; /* its place among its directory's slots */
    int digits;
    guint32 limit;
    gboolean referred_to; /* by number, so a text that leaves one out does not remove it */
    gboolean pinned;      /* the file itself gives these their numbers, gaps and all */
    gboolean is_save; /* on a memory card: a directory with the entries of another format's root */
    gboolean open_ended; /* a record may have keys besides those of `kind` */
    gboolean keyed;      /* a record gives the types of its own keys; see key_table.h */
    gboolean from_data;  /* it was made for a name that a file has, or may have */

    /* Read these through slot_kind and slot_children, which have the format fill them in. */
    const Kind *kind;
    GPtrArray *children;
    GHashTable *children_by_name;
    gboolean expanded;
    gpointer detail; /* the format's own */
};

static inline gboolean slot_is_numbered(const Slot *slot)
{
    return slot->shape >= SHAPE_FIXED;
}

/* Whether its elements may change their numbers, as others come and go. */
static inline gboolean slot_is_movable(const Slot *slot)
{
    return slot->shape == SHAPE_SPARSE && !slot->pinned;
}

/* Whether a new directory of it joins the file only once it has all that it needs. */
static inline gboolean slot_comes_whole(const Slot *slot)
{
    return slot->shape == SHAPE_SPARSE || slot->is_save;
}
