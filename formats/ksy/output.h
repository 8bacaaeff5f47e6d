/* The bytes that a writer makes, and all in them that cannot be known when its place is reached:
 * the derived fields, and the sizes of elastic streams. eval.h explains the guesses at those. */
#pragma once

#include "formats/ksy/eval.h"
#include "formats/ksy/hints.h"
#include "formats/ksy/supply.h"

typedef struct {
    Run *run;
    GString *bytes;
    GHashTable *hints;
    GHashTable *guesses; /* from the pass before, as hints */
    GArray *pending;     /* the derivable fields */
    GPtrArray *streams;  /* that are elastic */
    Fault *fault;
    Fault doubt; /* a fault that may be due to a wrong guess */
} Output;

Output output_new(const Description *description, GHashTable *hints, GHashTable *guesses,
                  Fault *fault);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Lays a fault at a supply, and returns FALSE. */
gboolean output_fail(Output *output, const Supply *supply, FaultSort sort, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* For a record, a key or a raw file that is called for and is not there. */
gboolean output_lacks(Output *output, const Supply *supply, SlotType type);

/* Ends the byte that bit fields have begun. */
void output_align(Output *output, Stream *stream);
/* `bytes.data` may be NULL for zeros. Fails with the run's error if the file gets too large. */
gboolean output_bytes(Output *output, Stream *stream, Text bytes);
gboolean output_number(Output *output, Site site, const Value *value);

/* `size` is NATURAL_SIZE for an elastic one. NULL with the run's error. */
Stream *output_stream_begin(Output *output, Site site, gsize size);
/* Adds the bytes that no field covers. A stream that is too full is left so. */
gboolean output_stream_end(Output *output, Stream *stream);

/* Writes a field that may be derived. `typed` is its value in the record, or NULL. */
gboolean output_pending(Output *output, Site site, const Supply *supply, const Value *typed);
/* The bytes from `start` on have been processed, so a field in them can no longer be patched. */
void output_freeze(Output *output, gsize start);

/* Makes a size or a count come out as `amount`: by deriving its field, or else by checking that it
 * does. `unit` is "bytes" or "elements". */
gboolean output_amount(Output *output, Site site, const Expr *expr, gsize amount, const char *unit,
                       const Supply *supply);

/* For an amount that is not the one `wanted`, which `expr` gave in `scope`; `expr` is NULL for the
 * rest of a stream. Returns TRUE, and only keeps the fault in mind, if that rested on a guess. */
gboolean output_mismatch(Output *output, const Supply *supply, const Expr *expr, const Scope *scope,
                         gint64 wanted, gsize amount, const char *unit);

/* Gives the pending fields that nothing derived their typed values. Sets `guesses` for another pass
 * if one in this pass was wrong. */
gboolean output_finish(Output *output, GHashTable **guesses);
