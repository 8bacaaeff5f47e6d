/* The saves side by side, with their layers off. A column is an offset at which they differ. */
#pragma once

#include "formats/learn/evidence/lesson.h"
#include "formats/model/format.h"

/* What a byte has turned out to be. */
typedef enum {
    BYTE_UNKNOWN,
    BYTE_KEY,      /* of a key or of its copy */
    BYTE_KEPT,     /* the description that is being extended keeps it right */
    BYTE_CHECKSUM, /* one that an edit changes */
    BYTE_OTHER,    /* a checksum of other bytes, or a clock */
} ByteUse;

typedef struct {
    guint count;
    gsize size; /* of the shortest */
    gboolean same_size;
    GBytes *bytes[MOST_SAVES];
    const guint8 *data[MOST_SAVES];
    guint32 *columns;
    guint n_columns;
    guint8 *uses; /* a ByteUse for each offset */
} Saves;

/* Takes its own references. */
Saves saves_new(GBytes *const *bytes, guint count);
void saves_clear(Saves *saves);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Saves, saves_clear)

guint64 saves_get(const Saves *saves, guint save, FileRun run, Endian endian);
Steps saves_steps(const Saves *saves, FileRun run); /* in which a byte of the run changes */
gboolean saves_differ_at(const Saves *saves, gsize offset);
/* Whether each save has the same byte at both offsets. Past the end, none has. */
gboolean saves_repeat_at(const Saves *saves, gsize here, gsize there);
/* Whether all have this byte there. Past the end, none has. */
gboolean saves_all_have(const Saves *saves, gsize offset, guint8 byte);
/* How many columns lie before an offset. */
guint saves_columns_before(const Saves *saves, gsize offset);
guint saves_columns_in(const Saves *saves, FileRun run);

gboolean saves_have_use(const Saves *saves, FileRun run, ByteUse use); /* in any byte of it */
gboolean saves_are_unknown(const Saves *saves, FileRun run);           /* in all of it */
void saves_mark(Saves *saves, FileRun run, ByteUse use);
void saves_unmark_checksums(Saves *saves);

/* Whether they agree in enough of their content to be of one game, and not enciphered. */
gboolean saves_are_alike(const Saves *saves);

static inline gsize run_end(FileRun run)
{
    return run.offset + run.length;
}

static inline gboolean runs_overlap(FileRun a, FileRun b)
{
    return a.offset < run_end(b) && b.offset < run_end(a) && a.length > 0 && b.length > 0;
}

static inline guint64 mask_of_bits(guint bits)
{
    return bits >= 64 ? G_MAXUINT64 : ((guint64)1 << bits) - 1;
}
