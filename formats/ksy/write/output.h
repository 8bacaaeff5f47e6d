/* The bytes that a writer makes, and all in them that cannot be known when its place is reached.
 *
 * The sequences are written in one buffer, and each piece in one of its own. Once all are there,
 * the pieces are given their offsets (layout.c), the derived fields their values (derive.c), and
 * each stream is put together, the innermost first (compose.c). eval.h explains the guesses that
 * this takes. */
#pragma once

#include "formats/ksy/eval/eval.h"
#include "formats/ksy/eval/residue.h"
#include "formats/ksy/write/cursor.h"

typedef struct {
    GString *bytes;
    /* A set bit marks one that comes from the residues, and so gives way to any field that lies
     * over it. May be shorter than the bytes. */
    GString *loose;
} OutputBuffer;

typedef struct OutputPiece OutputPiece;
struct OutputPiece {
    KsySite site;
    RecordCursor cursor;
    OutputBuffer *buffer;
    gint64 position;        /* as its `pos` says; -1 if it may lie anywhere */
    const KsyValue *anchor; /* the field that says where it is, if it is movable */
    gboolean vacant;        /* its `if` has become false, and it only keeps its room */
    gboolean has_checksum;
    const Residue *place; /* NULL if it is new */
    guint32 rank;
    gsize offset;
    gsize gap_at;

    /* sharing.h explains these. */
    const OutputPiece *twin; /* the host whose bytes it still shares; or NULL */
    gboolean peeks;
    gboolean unsettled;
};

static inline gsize piece_length(const OutputPiece *piece)
{
    return piece->buffer->bytes->len;
}

/* A checksum field that waits for its stream. */
typedef struct {
    KsySite site;
    const OutputPiece *piece; /* NULL if it is in the sequence */
    gsize at;                 /* in that */
} PendingChecksum;

/* What remains to be done for a stream. Most need none of it. */
typedef struct {
    RecordCursor cursor;
    GPtrArray *pieces;
    GArray *checksums;
    const Residue *lead;
    gsize lead_at;
    gboolean overlaps; /* some of its pieces may lie over the same bytes */
    KsyValue key;      /* of its `process`, once that is known */
    Bytes packed;      /* what was written in place of it, if it is zlib's */
} OutputPlan;

/* A writer's stream. */
typedef struct {
    KsyStream stream;
    OutputBuffer *buffer; /* that is being written to */
    OutputPiece *piece;   /* that the buffer belongs to, or NULL */
    OutputBuffer *home;   /* where the stream itself lies */
    gsize start;          /* in that */
    gboolean alone;       /* it has its home to itself, and so can grow there */
    gsize covered;        /* by its sequence and the residue for its rest */
    gsize reserved;       /* in its home */
    gsize length;         /* that it needs */
    gsize steady;         /* how many bytes at its start no edit can shift, if it has pieces */
    OutputPlan *plan;     /* or NULL */
} OutputSink;

/* zlib data whose unpacked size gives a field its value. */
typedef struct {
    KsySite site;
    RecordCursor cursor;
    const OutputSink *inner; /* if it is an object; that has its length only after the layout */
    gsize length;            /* if it is not */
} PendingUnpacking;

/* What lasts through all passes over a document. */
typedef struct {
    const Description *description;
    GHashTable *residues;
    GHashTable *carried; /* as residues: those that the records of elements hold */
    GHashTable *tailed;  /* as residues_find_tailed gives it */
    GHashTable *guesses; /* as residues */
    /* As residues, or NULL. RESIDUE_SHARED has the bytes of a piece, and then which of their bits
     * are shared. RESIDUE_SEQUENCE has the bytes of a peek that adds nothing to the sequence, and
     * pairs its offset with the length of that. */
    GHashTable *before;      /* as they were before the edit */
    GHashTable *kept;        /* to be filled */
    GHashTable *adjustments; /* to be filled as by ksy_find_adjustments; or NULL */
    guint64 work;
    gboolean conflict; /* two pieces disagreed, and `before` did not tell which was edited */
    gboolean unsure;   /* a peek was laid, which may be wrong if the edit has shifted bytes */
} OutputJob;

typedef struct {
    OutputJob *job;
    KsyRun *run;
    GPtrArray *buffers; /* the first is the file's */
    GPtrArray *sinks;
    GPtrArray *plans;
    GArray *pending; /* the derivable fields */
    GArray *unpackings;
    GPtrArray *folders; /* that instances may yet take records from */
    gboolean again;     /* a guess was wrong */
    gboolean overlaps;
    Fault *fault;
    Fault doubt; /* a fault that may be due to a wrong guess */
} KsyOutput;

/* `output` must stay where it is. */
void output_begin(KsyOutput *output, OutputJob *job, FetchFunc fetch, Fault *fault);
void output_clear(KsyOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KsyOutput, output_clear)

static inline OutputSink *sink_of(KsyStream *stream)
{
    return (OutputSink *)stream;
}

/* Sets the fault at the record and the key of `cursor`, and returns FALSE. */
gboolean output_fail(KsyOutput *output, const RecordCursor *cursor, FaultSort sort,
                     const char *format, ...) G_GNUC_PRINTF(4, 5);
/* The same for one that counts only if no guess turns out wrong. */
void output_doubt(KsyOutput *output, const RecordCursor *cursor, FaultSort sort, const char *format,
                  ...) G_GNUC_PRINTF(4, 5);
/* For a record, a key or a raw file that is called for and is not there. */
gboolean output_lacks(KsyOutput *output, const RecordCursor *cursor, SlotType type);
/* Makes the run's error a fault, unless there is one. */
gboolean output_blame(KsyOutput *output, const RecordCursor *cursor);

const Residue *output_residue(const KsyOutput *output, ResidueSort sort,
                              KsySite site); /* or NULL */
/* Whether an element of the list has a field with a RESIDUE_TAIL. */
gboolean output_has_tails_in(const KsyOutput *output, KsySite list);
/* The guess of an earlier pass, or else the residue. */
const Residue *output_guess(const KsyOutput *output, ResidueSort sort, KsySite site);
/* Keeps a guess for the next pass; `wrong` calls for one. */
void output_learn(KsyOutput *output, Residue guess, gboolean wrong);

OutputBuffer *output_buffer_new(KsyOutput *output); /* NULL with the run's error */
/* Marks the bytes from `start` on as loose. */
void output_loosen(const KsyOutput *output, OutputBuffer *buffer, gsize start);
/* Makes `loose` reach up to `end`. */
void buffer_widen(OutputBuffer *buffer, gsize end);

/* Ends the byte that bit fields have begun. */
void output_align(KsyOutput *output, KsyStream *stream);
/* `bytes.data` may be NULL for zeros. Fails with the run's error if the file gets too large. */
gboolean output_bytes(KsyOutput *output, KsyStream *stream, Bytes bytes);
gboolean output_number(KsyOutput *output, KsySite site, const KsyValue *value);
/* The two halves of that: making room, which gives the place of the first bit, and filling it. */
gboolean output_reserve_number(KsyOutput *output, KsySite site, const Datum *datum, gsize *bit);
void buffer_set_number(OutputBuffer *buffer, KsySite site, gsize bit, const KsyValue *value);

/* `size` is NATURAL_SIZE for an elastic one. It goes at the end of `home`, or in a new buffer if
 * that is NULL. NULL with the run's error. */
KsyStream *output_stream_begin(KsyOutput *output, KsySite site, OutputBuffer *home, gsize size);
/* Adds the bytes that no field covers, and room for its pieces. If the stream already holds more
 * than its size, that is left for the caller to notice. */
gboolean output_stream_end(KsyOutput *output, KsyStream *stream);
/* The stream's plan, which is made if it has none. The plan's faults are reported at `cursor`. NULL
 * with the run's error. */
OutputPlan *output_plan(KsyOutput *output, KsyStream *stream, const RecordCursor *cursor);
