#include "formats/learn/evidence/saves.h"

Saves saves_new(GBytes *const *bytes, guint count)
{
    Saves saves = {.count = count, .size = G_MAXSIZE, .same_size = TRUE};
    for (guint i = 0; i < count; i++) {
        gsize size = 0;
        saves.bytes[i] = g_bytes_ref(bytes[i]);
        saves.data[i] = g_bytes_get_data(bytes[i], &size);
        saves.same_size &= i == 0 || size == saves.size;
        saves.size = MIN(saves.size, size);
    }
    saves.uses = g_malloc0(saves.size + 1);
    saves.columns = g_new(guint32, saves.size + 1);
    for (gsize at = 0; at < saves.size; at++)
        if (saves_differ_at(&saves, at))
            saves.columns[saves.n_columns++] = (guint32)at;
    return saves;
}

void saves_clear(Saves *saves)
{
    for (guint i = 0; i < saves->count; i++)
        g_bytes_unref(saves->bytes[i]);
    g_free(saves->columns);
    g_free(saves->uses);
    *saves = (Saves){0};
}

guint64 saves_get(const Saves *saves, guint save, FileRun run, Endian endian)
{
    return bytes_get_wide((const char *)saves->data[save] + run.offset, run.length, endian);
}

Steps saves_steps(const Saves *saves, FileRun run)
{
    Steps steps = 0;
    for (guint i = 1; i < saves->count; i++)
        for (gsize at = run.offset; at < run_end(run); at++)
            steps |= (Steps)(saves->data[i][at] != saves->data[i - 1][at]) << i;
    return steps;
}

gboolean saves_differ_at(const Saves *saves, gsize offset)
{
    for (guint i = 1; offset < saves->size && i < saves->count; i++)
        if (saves->data[i][offset] != saves->data[0][offset])
            return TRUE;
    return FALSE;
}

gboolean saves_repeat_at(const Saves *saves, gsize here, gsize there)
{
    for (guint i = 0; i < saves->count; i++)
        if (MAX(here, there) >= saves->size || saves->data[i][here] != saves->data[i][there])
            return FALSE;
    return TRUE;
}

gboolean saves_all_have(const Saves *saves, gsize offset, guint8 byte)
{
    for (guint i = 0; i < saves->count; i++)
        if (offset >= saves->size || saves->data[i][offset] != byte)
            return FALSE;
    return TRUE;
}

guint saves_columns_before(const Saves *saves, gsize offset)
{
    guint low = 0;
    for (guint high = saves->n_columns; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (saves->columns[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint saves_columns_in(const Saves *saves, FileRun run)
{
    return saves_columns_before(saves, run_end(run)) - saves_columns_before(saves, run.offset);
}

gboolean saves_have_use(const Saves *saves, FileRun run, ByteUse use)
{
    return memchr(saves->uses + run.offset, (int)use, run.length) != NULL;
}

gboolean saves_are_unknown(const Saves *saves, FileRun run)
{
    return run.offset < saves->size && run_end(run) <= saves->size &&
           bytes_are_zero((const char *)saves->uses + run.offset, run.length);
}

void saves_mark(Saves *saves, FileRun run, ByteUse use)
{
    memset(saves->uses + run.offset, (int)use, run.length);
}

void saves_unmark_checksums(Saves *saves)
{
    for (gsize at = 0; at < saves->size; at++)
        if (saves->uses[at] >= BYTE_CHECKSUM)
            saves->uses[at] = BYTE_UNKNOWN;
}

/* Blank bytes say nothing, since any two saves have many. Each save must be like its neighbour. */
gboolean saves_are_alike(const Saves *saves)
{
    enum {
        FEW = 64, /* bytes; one step of play may change all of so few */
        SHARE = 6,
    };
    for (guint i = 1; i < saves->count; i++) {
        gsize same = 0;
        gsize other = 0;
        for (gsize at = 0; at < saves->size; at++) {
            const guint8 byte = saves->data[i][at];
            other += byte != saves->data[i - 1][at];
            same += byte == saves->data[i - 1][at] && byte != 0 && byte != G_MAXUINT8;
        }
        if (other > MIN(FEW, saves->size * 3 / 4) && other > SHARE * same)
            return FALSE;
    }
    return TRUE;
}
