/* From a file's bytes to its objects. */
#pragma once

#include "formats/ksy/eval/residue.h"

typedef enum {
    READ_ALL,
    READ_WITH_FINDS, /* also notes where each value lies */
    READ_LAZILY,     /* instances wait until an expression needs them, and there are no residues */
    READ_TO_KNOW, /* what tells whose the file is: its sequence, and the checksums that are required
                   */
    READ_CONDITION, /* nothing but what -savefs-if needs */
} ReadMode;

/* What becomes of a wrong checksum, unless its range is blank. */
typedef enum {
    CHECKSUMS_JUDGED,  /* it is kept, unless it is required */
    CHECKSUMS_KEPT,    /* even then */
    CHECKSUMS_DROPPED, /* it leaves no residue, so a writer makes it right */
} ReadChecksums;

typedef enum {
    REMARKED_ODDITY,
    REMARKED_UNREADABLE, /* an instance failed */
    REMARKED_CHECKSUM,   /* it is wrong, and its range is not blank */
    REMARKED_RULE,       /* a value is past a limit, or the description warns of it */
} ReadRemarkSort;

/* Something odd about a file that can be shown all the same. */
typedef struct {
    KsySite site;
    const char *message;
    ReadRemarkSort sort;
} ReadRemark;

/* An item of zlib data, and how many bytes it gave. */
typedef struct {
    KsySite site;
    gsize length;
} ReadUnpacking;

/* A value that is no object, and its bytes; or an object that is packed. */
typedef struct {
    KsySite site;
    KsyValue value;
    const KsyStream *stream;
    guint32 start;
    guint32 end;
} ReadFind;

typedef struct {
    KsyRun *run;   /* has the root object */
    GBytes *bytes; /* which the values point into */
    ReadMode mode;
    ReadChecksums checksums;
    GArray *residues;
    GArray *remarks;
    GArray *finds;
    gboolean foreign;    /* the file is not of this game at all */
    gboolean has_strays; /* ksy_project has left the residues of some element in `residues` */
    Problem *damage;     /* NULL if it was read */

    /* The reader's own: */
    GArray *unsure;  /* the Sites of derivable fields and checksums */
    GArray *streams; /* pointers to those that are elastic */
    GArray *pieces;  /* of PieceRange */
    GArray *checksum_fields;
    GArray *suspect_fields; /* ChecksumFields of attributes with a suspicion */
    GArray *unpackings;
    GArray *unused_slots; /* their Bytes */
    GPtrArray *derived;   /* the KsyValues that were marked so, and */
    GPtrArray *fetched;   /* those of instances, since the last attempt began */
    guint unnamed; /* how many fields without an id are being read; all in them is one residue */
    gboolean circular; /* the instance at hand has failed by containing itself */
} KsyReading;

KsyReading *ksy_read(const Description *description, GBytes *bytes, ReadMode mode);
/* As with READ_ALL. */
KsyReading *ksy_read_to_mend(const Description *description, GBytes *bytes,
                             ReadChecksums checksums);
/* Whether the description's -savefs-if holds. It reads no more than that takes. */
gboolean ksy_meets_condition(const Description *description, GBytes *bytes);
/* Reads one element of a list that `stands_alone` from the start of `bytes`. `length` gets the
 * number of bytes that it takes; or 0 if it is damaged or odd. */
KsyReading *ksy_read_element(const Description *description, const Attr *list, KsyOrder order,
                             GBytes *bytes, gsize *length);
void reading_free(KsyReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KsyReading, reading_free)
