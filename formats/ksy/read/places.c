#include "formats/ksy/read/places.h"

GHashTable *places_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* FALSE if the bytes are not the file's own. */
static gboolean find_offset(const KsyReading *reading, const char *at, guint32 *offset)
{
    const Bytes file = bytes_of_gbytes(reading->bytes);
    *offset = (guint32)((guintptr)at - (guintptr)file.data);
    return (guintptr)at - (guintptr)file.data < file.length;
}

void places_add(GHashTable *places, const char *path, const KsyReading *reading,
                const KsyObject *holder, const Attr *attr)
{
    const Description *description = reading->run->description;
    const KsyList *list = holder->values[attr->index].list;
    if (!attr->stands_alone || list->in_bits || list->count == 0)
        return;
    const guint32 count = list->rows ? 0 : list->count;
    g_autofree ListPlace *place = g_malloc0(sizeof *place + count * sizeof(guint32));
    place->attr = attr;
    place->is_table = list->rows != NULL;
    place->order = holder->order;
    place->may_resize =
        !holder->stream->site.object && !description->has_pieces && !description->uses_streams;
    if (list->rows && !find_offset(reading, list->rows, &place->start))
        return;
    for (guint32 i = 0; i < count; i++) {
        const KsyObject *element = list->items[i].object;
        if (!find_offset(reading, element->outer->data + element->offset, &place->starts[i]))
            return;
    }
    g_hash_table_insert(places, g_strdup(path), g_steal_pointer(&place));
}

gsize place_start(const ListPlace *place, guint32 index)
{
    return place->is_table ? place->start + (gsize)index * place->attr->row_width
                           : place->starts[index];
}
