/* A file of a format that names its own fields, as a tree of values.
 *
 * A syntax (syntax.h) parses bytes to such a tree, and prints one. Whatever the bytes have beyond
 * the values, such as blanks or an odd spelling, is in notes on the values and in the tree's hints.
 * So printing gives the very bytes again, and an edit leaves the rest as it was. */
#pragma once

#include "formats/model/format.h"
#include "formats/trees/values/words.h"

enum {
    MOST_VALUES = 4000000, /* in one file */
    DEEPEST_NESTING = 120,
};

/* A note that a value has if it was packed: its packed bytes. It is not shown, and so only a value
 * that has not been edited has it. */
#define PACKED_NOTE "packed"

typedef struct Syntax Syntax;
typedef struct DataTypes DataTypes;
typedef struct DataType DataType;
typedef struct DataNote DataNote;
typedef struct DataValue DataValue;
typedef struct DataTree DataTree;

/* There is one of these for each name, so they are compared as pointers. */
struct DataType {
    /* As `@keys` has it. It may be `NAME(anything)`. A list whose elements have a declared type is
     * `LIST[ELEMENT]`. data_type_word makes other bytes fit to stand in a name. */
    const char *name;
    TypeSort sort;
    /* Of a plain value, or of each number in an array: its `type`, with `min` and `max` for an
     * integer. FIELD_HEX shows bytes, and FIELD_ANY is for null. */
    Field field;
    /* If this is 0, a plain value's data is its text: a number in decimal, `true` or `false`, or a
     * string in UTF-8, which may be invalid. Otherwise the data is numbers of this many bytes each,
     * in the tree's byte order. */
    guint8 width;
    guint8 count;   /* of those in a plain value, such as a vector; 0 means 1 */
    gboolean mixed; /* a list whose elements need not have one type */
    gboolean leads; /* in an object it comes before all others, wherever `@keys` has it */
    int code;       /* the syntax's own */

    /* These are filled in for the syntax. */
    const DataType *base;    /* the same without its [ELEMENT] */
    const DataType *element; /* or NULL */
    GHashTable *fields[2];   /* by key: those of whole values, and of elements */
};

/* Bytes that say how a value is spelled. People can edit notes, and copy them to other values, so a
 * printer uses a note only while it fits. */
struct DataNote {
    const char *name; /* of lower-case letters and underscores */
    Bytes bytes;
    const DataNote *next;
};

typedef enum {
    SHOWN_AS_USUAL,
    SHOWN_IN_RECORD, /* though it is large */
    SHOWN_APART,     /* as a directory or a raw file, though it need not be */
} DataShown;

struct DataValue {
    const DataType *type;
    Bytes name; /* in its object */
    union {
        const char *data; /* of a plain value or an array */
        DataValue *items; /* of a list or an object */
    };
    const DataNote *notes;
    guint32 count;    /* of those bytes, or of those items */
    guint32 offset;   /* in the file */
    guint packed : 1; /* an object with no items yet; see Syntax.unpack */

    /* The rest is no concern of a syntax. It keeps the names and shapes that a user has seen. */
    guint shown : 2;       /* a DataShown */
    guint recast : 1;      /* it was parsed as another type */
    guint hinted : 1;      /* it, or a value within it, needs a line of records/hints.h */
    guint reused : 1;      /* it is a copy of a value that was not edited */
    guint same : 1;        /* it was read back from such a copy, with the same notes */
    guint same_record : 1; /* see records/same_record.h */
    guint respelt : 1;     /* see records/respell.h; `offset` is then the anchor of its data */
    guint32 number; /* in its list, or among those of its name; 0 if that goes by the order */
};

struct DataTree {
    const Syntax *syntax;
    DataTypes *types;
    GBytes *bytes; /* that were parsed, so values may point into them; or NULL */
    DataValue root;
    Endian order;
    /* From the keys of Syntax.fields to their values in `format`. If the tree is `guided`, a parser
     * finds them there and must go by them; otherwise it sets them. */
    GHashTable *hints;
    gboolean guided;
    Problem *damage;
    /* For Syntax.unpack: why records could not show `parsed`, a tree of the same format; or NULL.
     */
    Problem *(*find_excess)(const Format *format, DataTree *parsed);
    const Format *format;

    /* Of one that was not parsed, but respelt (records/respell.h): */
    DataTree *earlier; /* whose values it shares */
    GArray *shifts;    /* as in Splice */

    gsize allocated; /* so far */
    guint32 n_values;
    guint depth;
    DataValue *open_items;
    guint n_open;
    guint open_room;
    GPtrArray *blocks;
    gsize room;
    char *free_space;
    GPtrArray *held; /* GBytes */
};

DataTypes *data_types_new(const Syntax *syntax);
void data_types_free(DataTypes *types);
/* NULL if the syntax has no such type. */
const DataType *data_types_find(DataTypes *types, const char *name);
const DataType *data_type(const DataTree *tree, const char *name);
/* `list[element]` */
const DataType *data_list_type(const DataTree *tree, const DataType *list, const DataType *element);
/* Any bytes as a part of a type's name, with %XX for all but letters, digits and `_./-`. */
char *data_type_word(Bytes bytes);

DataTree *data_tree_new(const Syntax *syntax, DataTypes *types);
DataTree *data_tree_ref(DataTree *tree);
void data_tree_unref(DataTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataTree, data_tree_unref)

/* These live as long as the tree. */
gpointer data_allocate(DataTree *tree, gsize size);
Bytes data_copy(DataTree *tree, Bytes bytes);
Bytes data_hold(DataTree *tree, GBytes *bytes);

/* Gives the tree its damage, "offset N: ...", unless it has some. Returns FALSE. */
gboolean data_fail(DataTree *tree, gsize offset, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A parser makes a list or an object so: data_open, data_add for each item, and data_close. The
 * first two fail at a limit. data_abandon, in place of data_close, drops the items, those of the
 * lists and objects that were opened since too. */
typedef struct {
    guint start;
    guint depth;
} DataMark;
gboolean data_open(DataTree *tree, gsize offset, DataMark *mark);
gboolean data_add(DataTree *tree, const DataValue *item);
void data_close(DataTree *tree, DataMark mark, DataValue *container);
void data_abandon(DataTree *tree, DataMark mark);
/* Frees what those have used. Closing the root does so too. */
void data_end_parsing(DataTree *tree);

static inline Bytes data_of(const DataValue *value)
{
    return (Bytes){value->data, value->count};
}

/* Borrows the bytes. */
void data_set(DataValue *value, Bytes bytes);
/* Borrows the name and the bytes. */
void data_add_note(DataTree *tree, DataValue *value, const char *name, Bytes bytes);
/* The same, unless the bytes are the usual ones. */
void data_note_unless(DataTree *tree, DataValue *value, const char *name, Bytes bytes, Bytes usual);
/* The same for a number, in decimal. */
void data_add_number_note(DataTree *tree, DataValue *value, const char *name, gint64 number);
/* Empty if it has no such note. */
Bytes data_note(const DataValue *value, const char *name);
/* FALSE if it has no such note, and `bytes` is then left alone. */
gboolean data_find_note(const DataValue *value, const char *name, Bytes *bytes);
/* Whether the note is one that records show. */
gboolean data_note_is_shown(const DataTree *tree, const DataNote *note);

const char *data_hint(const DataTree *tree, const char *key); /* or NULL */
/* Takes `value`, which may be NULL. Does nothing to a tree that is guided. */
void data_set_hint(DataTree *tree, const char *key, char *value);

/* Gives a packed value its items. */
void data_unpack(DataTree *tree, DataValue *value);
