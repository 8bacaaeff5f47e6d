/* A description, loaded: its types, their attributes, and the expressions in those.
 * All of it belongs to the Description. Once that is loaded, only its caches of sizes,
 * spans and encodings change. */
#pragma once

#include "formats/base/bytes.h"
#include "formats/base/charset.h"
#include "formats/base/problem.h"
#include "formats/model/format.h"
#include "formats/model/text.h"

enum {
    MOST_OBJECTS = 2000000,
    MOST_SLOTS = 250, /* in a list with -savefs-used */
    MOST_LEVELS = 64, /* of objects in objects, and of brackets in an expression */
};

#define VALUE_KEY "value"

typedef struct Attr Attr;
typedef struct Datum Datum;
typedef struct ElementSpans ElementSpans;
typedef struct KsyEnum KsyEnum;
typedef struct Expr Expr;
typedef struct KsyType KsyType;

typedef enum {
    EXPR_INTEGER,
    EXPR_FLOAT,
    EXPR_BOOLEAN,
    EXPR_STRING,
    EXPR_FORMAT, /* f"...": the operands, joined as text */
    EXPR_LIST,
    EXPR_ENUM,   /* `name` is the whole path */
    EXPR_NAME,   /* an attribute of the object at hand */
    EXPR_MEMBER, /* an attribute or a method of the first operand; the others are arguments */
    EXPR_INDEX,
    EXPR_CAST,
    EXPR_SIZEOF,
    EXPR_UNARY,
    EXPR_BINARY,
    EXPR_CHOICE,
} ExprType;

typedef enum {
    OP_OR,
    OP_AND,
    OP_NOT,
    OP_EQUAL, /* the first comparison */
    OP_UNEQUAL,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_LESS,
    OP_GREATER, /* the last */
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_AND,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_NEGATE,
    OP_INVERT,
} KsyOperator;

/* The names that are no attributes. */
typedef enum {
    SPECIAL_NONE,
    SPECIAL_ROOT,
    SPECIAL_PARENT,
    SPECIAL_IO,
    SPECIAL_INDEX,
    SPECIAL_ITEM, /* `_` */
    SPECIAL_WORD, /* `_word`, in a checksum */
    SPECIAL_SIZEOF,
} KsySpecial;

/* A size, a count or a position that is `factor * field + offset`, or `field / factor`. */
typedef struct {
    const Expr *field;
    gint64 factor;
    gint64 offset;
    gboolean divides;
} Derivation;

struct Expr {
    ExprType type;
    KsyOperator op;
    KsySpecial special;
    guint32 line;
    const char *source; /* of a whole expression; NULL for a part */
    const char *name;   /* or the bytes of a string */
    gsize length;       /* of a string; the bits in the unit of a sizeof */
    guint64 integer;    /* also a boolean's or an enum's value, or a number type's bits */
    gboolean negative;  /* whether an enum's value is negative */
    double real;
    GPtrArray *operands;
    guint height;

    /* Set when its names are resolved: */
    const Attr *attr;         /* of a name; or whose size is meant */
    const KsyType *user_type; /* of a cast or a sizeof */
    const KsyEnum *enumeration;
    GPtrArray *fields; /* the attributes that it may name, if it is a plain path to them */
    const Derivation *derivation;
};

typedef enum {
    DATUM_INTEGER,
    DATUM_FLOAT,
    DATUM_BITS,
    DATUM_BYTES,
    DATUM_STRING,
    DATUM_OBJECT,
} DatumType;

typedef enum {
    ORDER_INHERITED, /* from the object, whose type chooses it by a switch */
    ORDER_LITTLE,
    ORDER_BIG,
} KsyOrder;

/* A number that is shown as `stored * times / per + plus`. All zeros mean that it is not. */
typedef struct {
    gint64 times;
    gint64 per;
    gint64 plus;
    gboolean is_time; /* that is seconds, and is shown as on a clock */
} KsyScale;

/* Bits that are shown as the names of those that are set. */
typedef struct {
    const char *enum_name;
    const KsyEnum *enumeration;
    guint32 first;      /* the number of the first bit */
    gboolean from_high; /* in each byte, or in the whole number */
} KsyFlags;

/* One thing that an attribute may hold: its only type, or one case of its switch. */
struct Datum {
    DatumType type;
    guint width; /* in bytes, or in bits */
    gboolean is_signed;
    KsyOrder order;
    int terminator; /* or -1 */
    const KsyEnum *enumeration;
    const Encoding *encoding;  /* of a string, or of bytes that have an alphabet */
    KsyOrder bcd;              /* of bytes that are a decimal number; else 0 */
    gboolean digit_per_byte;   /* and not two */
    guint8 zero_code;          /* of such a digit */
    const char *alphabet_name; /* that its encoding is still to be given; or NULL */
    KsyScale scale;
    KsyFlags *flags; /* or NULL */
    const char *type_name;
    KsyType *user_type;
    GPtrArray *arguments;
    Expr *when; /* its case; NULL for the default */
    guint32 line;
    gboolean large;            /* bytes that are shown as a raw file */
    gboolean listed;           /* one of a list of numbers */
    Field field;               /* what may be typed for one value; it has no key */
    const ElementSpans *spans; /* see spans_of */
};

struct KsyEnum {
    const char *name;
    FieldNames names;
    Datum datum; /* for values that no attribute holds */
};

typedef enum {
    ATTR_SEQUENTIAL,
    ATTR_PARAMETER,
    ATTR_COMPUTED,   /* a value instance */
    ATTR_POSITIONED, /* any other instance */
} AttrRole;

typedef enum {
    REPEAT_NONE,
    REPEAT_COUNT,
    REPEAT_TO_END,
    REPEAT_UNTIL,
} KsyRepeat;

typedef enum {
    PROCESS_NONE,
    PROCESS_XOR,
    PROCESS_ROTATE_LEFT,
    PROCESS_ROTATE_RIGHT,
    PROCESS_ZLIB,
} KsyProcess;

typedef enum {
    CHECKSUM_SUM,
    CHECKSUM_XOR,
    CHECKSUM_FOLD,
    CHECKSUM_CRC32,
    CHECKSUM_ADLER32,
    CHECKSUM_CRC,
    CHECKSUM_MD5, /* the first that gives bytes */
    CHECKSUM_SHA1,
    CHECKSUM_SHA256,
    /* These are written as checksums are, but no value of theirs is wrong. */
    CHECKSUM_FOLLOWER, /* it has the value of `result` */
    CHECKSUM_COPY,     /* of the bytes at the start of its range */
} ChecksumKind;

/* How a checksum takes in the bytes that its ranges leave out: as one number, its seed, which a
 * reader works out from what the file holds. */
typedef enum {
    RELATIVE_NOT,
    RELATIVE_ADD,
    RELATIVE_XOR,
} KsyRelative;

typedef struct {
    ChecksumKind kind;
    KsyRelative relative;
    const FileRun
        *outside;      /* what a relative one is known not to cover, up to an empty run; or NULL */
    GPtrArray *ranges; /* the Exprs of each start and end in turn */
    Datum word;
    Expr *start; /* or NULL, as are the next four */
    Expr *polynomial;
    Expr *step;
    Expr *result;
    Expr *condition; /* without which the game does not look at it */
    gboolean reflects;
    gboolean inverts; /* a CRC, before `result` */
    gboolean required;
} KsyChecksum;

/* What a game asks of a value, beyond its type. */
typedef struct {
    Expr *broken;        /* in `_` */
    const char *message; /* NULL for a limit */
    gint64 limit;
    gboolean is_least;
    gboolean refuses; /* or else only warns */
} KsyRule;

/* Which elements of a list are shown. `_` is an element's bytes, as a stream. */
typedef struct {
    Expr *used;
    Expr *number; /* in the tree, if the slots rotate; or NULL */
    Expr *newest; /* is largest for the one that counts, of those with one number; or NULL */
} KsySlots;

/* Whether a plain field may follow from other bytes all the same; see read/suspects.h. */
typedef enum {
    SUSPICION_NONE,
    SUSPICION_PLACE, /* it is a number at either end of its type */
    SUSPICION_NAME,
} KsySuspicion;

struct Attr {
    const char *id; /* "_unnamed3" if it has none */
    const char *doc;
    guint32 line;
    AttrRole role;
    KsyType *owner;
    guint index; /* among all its type's attributes */

    Expr *condition;
    Expr *value; /* of a computed one */
    const char *enum_name;
    const KsyEnum *enumeration;
    Expr *switch_on;
    GPtrArray *datums; /* the default, if there is one, comes last */
    GBytes *contents;
    KsyRepeat repeat;
    Expr *count; /* or the condition that ends the list */
    Expr *parent;
    gboolean orphan;     /* `parent: false` */
    Expr *valid;         /* in `_` */
    gboolean only_named; /* valid only if its enum has a name for it */

    KsyChecksum *checksum;    /* or NULL */
    gboolean denies_checksum; /* `-savefs-checksum: false` */
    KsySuspicion suspicion;   /* of being a checksum */
    GPtrArray *rules;         /* this and the next four may be NULL */
    Expr *adjustment;         /* -savefs-adjust */
    Expr *found;              /* gives a computed one its value from the bytes */
    KsySlots *slots;
    const char *counts_in; /* as in Field */

    /* Where an instance starts; each may be NULL, for where its object's stream stands. */
    Expr *io;
    Expr *position;
    gboolean movable;

    /* Where its bytes end. */
    Expr *size;
    gboolean size_to_end;
    int padding; /* or -1 */
    gboolean includes_terminator;
    gboolean leaves_terminator;
    gboolean may_lack_terminator;
    KsyProcess process;
    Expr *process_key;
    Expr *unpacked_size;           /* of zlib data, with a derivation; or NULL */
    gboolean denies_unpacked_size; /* `-savefs-unpacked-size: false` */

    /* How it is shown. */
    gboolean opaque;         /* it has no id, so its bytes are kept in the residues */
    gboolean shows_nothing;  /* it is an object of a console's game whose fields are all hidden */
    gboolean derivable;      /* a size or a count may give its value */
    gboolean always_derived; /* and one always does */
    gboolean tells_presence; /* if it is there, the records have something of it */
    gboolean is_directory;   /* a list with an entry for each element */
    gboolean is_one_key;     /* a list of numbers */
    guint32 row_width;       /* of a table, as table.h has it; else 0 */
    gboolean stands_alone;   /* each element of this list does; see table.h */
    const char *entry_name;
    const char *raw_name;

    gint64 bits; /* see attr_bits */
    gboolean measured;
};

struct KsyType {
    const char *name;
    const char *doc;
    guint32 line;
    KsyType *outer;
    KsyType *top; /* the outermost of its file */
    GPtrArray
        *attrs; /* the parameters, the sequence, the positioned instances, the computed ones */
    guint n_parameters;
    guint n_sequential; /* these counts include those before them */
    guint n_stored;
    GHashTable *attrs_by_id;
    GHashTable *types;
    GHashTable *enums;

    KsyOrder order;
    gboolean has_order; /* it, or a type around it, says which */
    Attr *order_switch; /* its datums' `order` is the outcome */
    KsyOrder bit_order;
    const char *encoding;

    GPtrArray *parents; /* the types that hold it; NULL if an expression decides */
    gboolean flat;
    gboolean looks_out;       /* an expression of its own has `_root`, `_parent` or `_io` */
    gboolean has_late_checks; /* some attribute has rules, an `adjustment` or `found` */
    const Attr *sole;         /* the one object that it shows, in whose place it stands; or NULL */
    gint64 bits;              /* its size, or -1 if that depends on the file */
    gboolean measured;
};

/* One file of a description. Lines are numbered through all of them. */
typedef struct {
    const char *name;
    const char *path;    /* absolute */
    guint32 base;        /* what is added to its lines */
    guint32 imported_at; /* the line of the first file that leads to it */
} KsyFile;

typedef struct {
    GPtrArray *files;
    const char *id;
    const char *title; /* or NULL */
    const char *tried; /* or NULL */
    FileClaim claim;
    gboolean claims_files;   /* its patterns come from -savefs-files */
    const LayerStep *layers; /* as in Format */
    const char *syntax;      /* in place of its types; or NULL */
    Expr *condition;
    guint version; /* of its trees; 0 if it does not say */

    Corner origin;
    KsyType *root;
    GPtrArray *all_types;
    GHashTable *tops;         /* the outermost type of each file, by its id */
    gboolean has_pieces;      /* some instance is positioned */
    GHashTable *names_in_use; /* the set of those that expressions have, of whatever type */
    GHashTable *encodings;
    GHashTable *alphabets;    /* of -savefs-charsets, in any of its files */
    gboolean uses_streams;    /* some expression has `_io` */
    gboolean reads_raw_bytes; /* some expression may call a method of eval/peek.h */
    gboolean requires_checksums;
    gboolean has_adjustments;
    gboolean has_references;

    GPtrArray *blocks;
    GPtrArray *arrays;
    GPtrArray *tables;
    GPtrArray *byte_strings;
} Description;

Description *description_new(void);
void description_free(Description *description);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Description, description_free)

/* These are freed with the description. The first takes its block. */
gpointer description_keep(Description *description, gpointer block);
GPtrArray *description_array(Description *description);
GHashTable *description_table(Description *description);
#define description_alloc(description, Struct)                                                     \
    ((Struct *)description_keep(description, g_new0(Struct, 1)))

/* The file that has a line. */
const KsyFile *description_file_at(const Description *description, guint32 line);

/* NULL if the system does not know it. */
const Encoding *description_encoding(Description *description, const char *name);

static inline Expr *expr_operand(const Expr *expr, guint index)
{
    return expr->operands->pdata[index];
}

static inline Attr *type_attr(const KsyType *type, guint index)
{
    return type->attrs->pdata[index];
}

/* Whether its objects have instances to read or checks to make, once all sequences are done. */
static inline gboolean type_is_holder(const KsyType *type)
{
    return type->n_stored > type->n_sequential || type->has_late_checks;
}

static inline Datum *attr_datum(const Attr *attr, guint index)
{
    return attr->datums->pdata[index];
}

static inline gboolean datum_is_number(const Datum *datum)
{
    return datum->type <= DATUM_BITS;
}

/* The width of a number in bits. */
static inline guint datum_bits(const Datum *datum)
{
    return datum->width * (datum->type == DATUM_BITS ? 1 : 8);
}

/* Whether its bytes are first cut out of the stream, and then read. */
gboolean datum_has_region(const Attr *attr, const Datum *datum);

/* Whether the tree can show anything of it. */
gboolean attr_is_shown(const Attr *attr);

/* Whether it is one value that is shown, and that the description gives no further meaning. */
gboolean attr_is_plain_value(const Attr *attr);

/* Whether one of the words of its id, less any digits at the end, is in the NULL-terminated list.
 */
gboolean attr_id_has_word(const Attr *attr, const char *const *words);

/* Whether a file holds it. */
static inline gboolean attr_is_stored(const Attr *attr)
{
    return attr->role == ATTR_SEQUENTIAL || attr->role == ATTR_POSITIONED;
}

/* Whether an object may lack it: by its `if`, or since it cannot be read. */
static inline gboolean attr_may_lack(const Attr *attr)
{
    return attr->condition || attr->role == ATTR_POSITIONED;
}
