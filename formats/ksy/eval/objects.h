/* A described file as values: what the reader finds in the bytes, and the writer in the records. A
 * KsyRun owns them all, and bounds the memory and the work that one file may take. */
#pragma once

#include "formats/ksy/model/model.h"

typedef struct KsyList KsyList;
typedef struct KsyObject KsyObject;
typedef struct KsyStream KsyStream;

typedef enum {
    VALUE_UNREAD,   /* not reached yet */
    VALUE_LEFT_OUT, /* an instance that cannot be read */
    VALUE_BUSY,     /* an instance that is being computed */
    VALUE_ABSENT,   /* its `if` is false, or no case takes it */
    VALUE_INTEGER,  /* of an enum, if its datum has one */
    VALUE_FLOAT,
    VALUE_BOOLEAN,
    VALUE_STRING, /* in its datum's encoding; UTF-8 if it has no datum */
    VALUE_BYTES,
    VALUE_LIST,
    VALUE_OBJECT,
    VALUE_STREAM,
} KsyValueType;

typedef struct {
    KsyValueType type : 8;
    guint big : 1; /* an integer of 2^63 or more */
    /* A writer cannot know this from the records alone, or not yet; see eval.h. */
    guint unsure : 1;
    guint blind : 1;     /* and has no guess at it */
    guint consulted : 1; /* something has depended on it all the same */
    guint derived : 1;   /* a size or a count gives it, so it is not shown */
    guint32 length;      /* of a string or of bytes */
    union {
        gint64 integer; /* also a boolean's; and the bits of a float that has a datum */
        double real;
        const char *data;
        KsyList *list;
        KsyObject *object;
        KsyStream *stream;
    };
    const Datum *datum; /* NULL if it was computed */
} KsyValue;

struct KsyList {
    KsyValue *items;
    guint32 count;
    guint32 room;
    guint32 *numbers; /* of its elements in the tree; NULL if they count from 1 */
    const char *rows; /* in place of `items`, if it is taken as a table; see table.h */
    gboolean in_bits; /* for a reader: some element starts within a byte */
};

/* Where one item is: an attribute of an object, or one element of it. */
typedef struct {
    KsyObject *object; /* NULL for the file itself */
    const Attr *attr;
    gint32 index; /* -1 unless it is an element */
} KsySite;

struct KsyObject {
    const KsyType *type;
    KsySite site;
    KsyObject *parent; /* as `_parent` has it */
    KsyStream *stream;
    KsyOrder order;
    guint depth;
    KsyStream *at_hand; /* of its instance that is being read or written */
    gboolean hidden;    /* it lies in a field without an id */
    guint32 offset;     /* for a reader: where it starts in `outer` */
    const KsyStream *outer;
    gconstpointer origin; /* for a writer: where its instances are in the records */
    KsyValue values[];    /* by Attr.index */
};

struct KsyStream {
    KsySite site;
    const char *data; /* for a reader */
    gsize start;      /* its offset in the file, or in a writer's buffer */
    gsize size;
    gsize position;
    guint bits_left; /* in the byte before `position` */
    KsyOrder bit_order;
    KsySite last_bits;
    gboolean elastic; /* its size follows from what is in it */
    gboolean blind;   /* as for a KsyValue */
    gboolean consulted;
    KsyValue *anchor;   /* the field that says where the movable piece at hand starts; or NULL */
    gboolean unpacked;  /* it lies in zlib data, which is at `start` */
    guint rest_residue; /* for a reader: 1 more than the index of its RESIDUE_REST */
    guint first_piece;  /* for a reader: the index of its first piece, which orders the streams */
};

/* Gives a positioned instance its value, or fails with the run's error. */
typedef gboolean (*FetchFunc)(gpointer data, KsySite site);

typedef struct {
    const Description *description;
    FetchFunc fetch;
    gpointer fetch_data;
    /* For a writer: changes the number to what the reader has found for an instance, if that was
     * another. */
    void (*recall)(gpointer data, KsySite site, gint64 *number);
    KsyObject *root;
    GPtrArray *holders; /* the objects that have positioned instances or late checks, in order */
    char *error;        /* the first */
    gboolean error_is_placed; /* it names its expression */
    gboolean exhausted;       /* it is that of a limit, and so ends the run */

    GPtrArray *blocks;
    GPtrArray *lists;
    char *free_start;
    gsize free_size;
    gsize memory;
    guint64 work;
    gsize unpacked;
    guint32 objects;
    guint depth; /* of evaluation */
} KsyRun;

KsyRun *run_new(const Description *description, FetchFunc fetch, gpointer data);
void run_free(KsyRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KsyRun, run_free)

/* Sets the error, unless there is one, and returns FALSE. */
gboolean run_fail(KsyRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a limit. */
gboolean run_exhaust(KsyRun *run, const char *message);
/* Takes the error away, so that the run can go on. */
char *run_take_error(KsyRun *run);

/* Each fails, with NULL or FALSE, once a limit is reached. */
gboolean run_spend(KsyRun *run, guint64 steps);
gboolean run_descend(KsyRun *run,
                     guint levels);            /* of the stack; the caller takes them off `depth` */
gboolean run_reserve(KsyRun *run, gsize size); /* counts memory that is held elsewhere */
gpointer run_alloc(KsyRun *run, gsize size);   /* zeroed */
char *run_copy(KsyRun *run, Bytes text);
/* Counts objects that are not made, and their memory and work. FALSE, with nothing counted and no
 * error, if that would take the run near one of its limits. */
gboolean run_afford(KsyRun *run, guint32 objects, gsize memory, guint64 work);
KsyList *list_new(KsyRun *run);
gboolean list_append(KsyRun *run, KsyList *list, KsyValue item);
/* With its values unread, and its parent and byte order those of the object that holds it. It has
 * no parent in another file of the description. */
KsyObject *object_new(KsyRun *run, const KsyType *type, KsySite site, KsyStream *stream);

/* For an element of a list that `stands_alone`: a site in an object that has no values. */
KsySite site_alone(KsyRun *run, const Attr *list, KsyOrder order, KsyStream *stream);

static inline KsyValue value_of_integer(gint64 integer)
{
    return (KsyValue){VALUE_INTEGER, .integer = integer};
}

static inline KsyValue value_of_boolean(gboolean truth)
{
    return (KsyValue){VALUE_BOOLEAN, .integer = truth != 0};
}

static inline Bytes value_contents(const KsyValue *value)
{
    return (Bytes){value->data, value->length};
}

static inline KsyValue *site_attr_value(KsySite site)
{
    return &site.object->values[site.attr->index];
}

static inline KsyValue *site_value(KsySite site)
{
    KsyValue *value = site_attr_value(site);
    return site.index < 0 ? value : &value->list->items[site.index];
}

/* The stream that an item is being read from, or written to. */
static inline KsyStream *site_stream(KsySite site)
{
    return site.attr->role == ATTR_POSITIONED ? site.object->at_hand : site.object->stream;
}

/* For a reader: where in the file a place of the stream is. */
static inline gsize stream_offset(const KsyStream *stream, gsize position)
{
    return stream->start + (stream->unpacked ? 0 : position);
}

static inline gboolean value_is_there(const KsyValue *value)
{
    return value->type > VALUE_ABSENT;
}

static inline guint32 list_number(const KsyList *list, guint32 index)
{
    return list->numbers ? list->numbers[index] : index + 1;
}

/* The byte order of a number in an object. */
static inline Endian datum_endian(const Datum *datum, const KsyObject *object)
{
    return (datum->order ? datum->order : object->order) == ORDER_LITTLE ? ENDIAN_LITTLE
                                                                         : ENDIAN_BIG;
}

typedef enum {
    SITE_EXACT, /* every id, for residues */
    SITE_SHOWN, /* as in the tree, where an object may stand in another's place */
} KsySiteStyle;

/* "levels/003/time"; "" for the file itself. */
char *site_path(KsySite site, KsySiteStyle style);
