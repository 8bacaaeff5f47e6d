/* All of a described file that its fields do not show. What belongs to an element is in that
 * element's record (read/hoist.h). The rest is what `format.bin` holds:
 *
 *     savefs hints 1
 *     SORT /PLACE NUMBER LENGTH
 *     (LENGTH bytes, and a newline)
 *
 * with the last two repeated for each residue. A residue applies while it fits, and one for a place
 * that is not there is ignored. Release 1.1 kept those of elements here too; they apply unless the
 * element's record is closed. */
#pragma once

#include "formats/ksy/eval/objects.h"

#define RESIDUE_JOINT " then " /* between the number and the bytes, in an element's key */

/* These are stored by name. */
typedef enum {
    RESIDUE_REST, /* bytes at the end of an object that no field covers */
    RESIDUE_TAIL, /* what follows a string or bytes of NUMBER bytes, if not as it would be made */
    RESIDUE_BITS, /* the unused bits after a bit field */
    RESIDUE_UNNAMED,   /* a field without an id: its bytes, or its bits */
    RESIDUE_REMAINDER, /* what a derived field holds beyond what its user needs */
    RESIDUE_VALUE,     /* a first guess at a derived field that an expression reads */
    RESIDUE_SIZE,      /* the same for the size of a stream */
    RESIDUE_CHECKSUM,  /* a wrong one: the fingerprint of its range, and then the field's bytes */
    /* The fingerprint of what zlib data holds, and then that data, of which the last NUMBER
     * bytes are unused. */
    RESIDUE_PACKED,
    RESIDUE_LEFT_OUT, /* an unreadable instance; NUMBER is 1 if it still has a place */

    RESIDUE_FOUND,  /* the value of an instance with -savefs-found, if it is not the usual one */
    RESIDUE_HELD,   /* a value that an edit could not give; see rules.h */
    RESIDUE_UNUSED, /* of a list: the slots that are not shown; see slot_tags.h */

    /* Of a relative checksum, as NUMBER; and the fingerprint of the bytes that it stands for. */
    RESIDUE_SEED,

    /* pieces.h explains the next five. */
    RESIDUE_LEAD, /* of a stream: the gap behind its sequence, and a first guess at its size */
    /* Of a piece: the gap behind it. NUMBER pairs its rank with the room that it leaves
     * if it goes. */
    RESIDUE_PLACE,
    /* Of a piece that starts in another: NUMBER pairs that one's rank with the distance
     * from its start. */
    RESIDUE_SHARED,
    RESIDUE_LENGTH,   /* of a piece that shares bytes */
    RESIDUE_SEQUENCE, /* the same for the sequence of a stream */

    RESIDUE_CLOSED,  /* for a writer: the element's record has all its residues */
    RESIDUE_DROPPED, /* none; it is not stored */
} ResidueSort;

typedef struct {
    ResidueSort sort;
    KsySite site;
    gint64 number;
    Bytes bytes;
} Residue;

enum {
    FINGERPRINT_SIZE = 16 /* the start of a SHA-256 */
};

/* Makes the bytes of a residue: a fingerprint of `subject`, followed by `kept`. Returns FALSE with
 * the run's error. */
gboolean residue_seal(KsyRun *run, Bytes subject, Bytes kept, Bytes *bytes);
/* Gives what such a residue keeps, if the subject is still the same. `residue` may be NULL. */
gboolean residue_unseal(const Residue *residue, Bytes subject, Bytes *kept);

/* Two numbers below 2^31 in one. */
static inline gint64 residue_pair(gsize first, gsize second)
{
    return (gint64)(first | (guint64)second << 32);
}

static inline guint32 residue_first(const Residue *residue)
{
    return (guint32)residue->number & G_MAXINT32;
}

static inline guint32 residue_second(const Residue *residue)
{
    return (guint32)((guint64)residue->number >> 32) & G_MAXINT32;
}

const char *residue_sort_name(ResidueSort sort);
gboolean residue_sort_of_name(const char *name, ResidueSort *sort); /* of those that are stored */

/* Whether its site is a piece, which lies in a stream that may be another object's. */
static inline gboolean residue_is_of_piece(ResidueSort sort)
{
    return sort == RESIDUE_PLACE || sort == RESIDUE_SHARED || sort == RESIDUE_LENGTH;
}

/* The innermost element that a residue belongs to. Its `object` is NULL if there is none. */
KsySite residue_owner(ResidueSort sort, KsySite site);

/* An array of Residue as bytes, or NULL if it is empty. The lists must have their numbers. */
GBytes *residues_encode(const GArray *residues);

/* An empty table, for the functions below. */
GHashTable *residues_new(void);
/* A table that borrows from `bytes`, which may be NULL. NULL if they are damaged. */
GHashTable *residues_decode(GBytes *bytes);

const Residue *residues_find(GHashTable *table, ResidueSort sort, KsySite site); /* or NULL */
/* `path` is as site_path gives it, with SITE_EXACT. */
const Residue *residues_find_at(GHashTable *table, ResidueSort sort, const char *path);
/* Whether `table` has bytes of some element that `other` lacks, as one of release 1.1 may. */
gboolean residues_have_strays(GHashTable *table, GHashTable *other);
/* A table with a RESIDUE_TAIL for each list whose elements have fields with one in `table`, which
 * may be NULL. */
GHashTable *residues_find_tailed(GHashTable *table);
/* Adds a copy of the residue and its bytes. */
void residues_put(GHashTable *table, Residue residue);
void residues_put_at(GHashTable *table, const char *path, Residue residue);
