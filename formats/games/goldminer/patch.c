/* A map's bytes from those of its origin, when only items have changed, come or gone. */
#include "formats/base/problem.h"
#include "formats/games/goldminer/parts.h"

#define ITEMS_PATH "items/"

typedef struct {
    const Record *format;
    const Directory *items; /* of the origin */
    const char *rows;       /* their bytes */
    guint32 done;           /* how many of those are dealt with */
    GString *out;
    gsize start;     /* of the items, in both */
    GArray *written; /* the index of each new row */
    gboolean beyond_items;
} ItemPatch;

static void copy_rows(ItemPatch *patch, guint32 end)
{
    g_string_append_len(patch->out, patch->rows + (gsize)patch->done * ITEM_SIZE,
                        (gssize)(end - patch->done) * ITEM_SIZE);
    patch->done = end;
}

static void take_change(const char *path, const Member *before, const Member *after, gpointer data)
{
    ItemPatch *patch = data;
    const Address address = (before ? before : after)->address;
    patch->beyond_items |= address.number == 0;
    if (patch->beyond_items)
        return;
    guint32 index = 0;
    directory_locate(patch->items, address, &index);
    copy_rows(patch, index);
    patch->done += before != NULL;
    if (!after)
        return;
    const guint32 row = (guint32)((patch->out->len - patch->start) / ITEM_SIZE);
    g_array_append_val(patch->written, row);
    hmb_write_item(patch->format, after->record, patch->out);
}

/* Any item's values can tip the guesses at the header and at the order of columns, so those are
 * made again. The other items need no reading then. */
static gboolean reads_back(const Document *meant, const ItemPatch *patch, Guesses *guesses)
{
    const Bytes bytes = bytes_of_string(patch->out);
    HmbTable table = {0};
    g_autoptr(Problem) damage = table_locate(bytes, &table);
    if (damage || table.offset + 4 != patch->start)
        return FALSE;
    g_autoptr(Document) header = hmb_read_header(meant->format, bytes, &table, guesses);
    gboolean same = record_equal(document_format(header), patch->format) &&
                    record_equal(table_nth(header, &HMB_MAP, 0), table_nth(meant, &HMB_MAP, 0));
    for (guint i = 0; same && i < patch->written->len; i++) {
        const guint32 row = g_array_index(patch->written, guint32, i);
        g_autoptr(Record) item = hmb_read_item(bytes, &table, patch->format, row);
        same = record_equal(item, table_nth(meant, &HMB_ITEMS, row));
    }
    return same;
}

GBytes *hmb_patch(const Document *meant, Guesses *guesses)
{
    const Bytes old = bytes_of_gbytes(meant->origin->bytes);
    const Directory *items = document_directory(meant->origin, ITEMS_PATH);
    const guint32 count = table_count(meant, &HMB_ITEMS);
    const gsize start = old.length - (gsize)items->count * ITEM_SIZE;
    g_autoptr(GString) out = g_string_sized_new(start + (gsize)count * ITEM_SIZE);
    g_autoptr(GArray) written = g_array_new(FALSE, FALSE, sizeof(guint32));
    ItemPatch patch = {document_format(meant), items, old.data + start, 0, out, start, written};

    g_string_append_len(out, old.data, (gssize)start - 4);
    bytes_append(out, 4, hmb_endian(patch.format), count);
    document_compare(meant->origin, meant, take_change, &patch);
    copy_rows(&patch, items->count);
    return !patch.beyond_items && reads_back(meant, &patch, guesses)
               ? g_string_free_to_bytes(g_steal_pointer(&out))
               : NULL;
}
