#include "formats/trees/records/respell.h"

#include "formats/base/splice.h"
#include "formats/trees/records/hints.h"

enum {
    MOST_CHANGES = 64,
    MOST_EARLIER_TREES = 256,
    LEAST_ROOM = 2 << 20, /* for what those have allocated */
};

typedef struct {
    const DataTree *meant;
    DataTree *result;
    Bytes first; /* the file that was last parsed, in which the anchors are */
    Splice splice;
    const DataValue
        *trail[DEEPEST_NESTING + 1]; /* the lists and objects around the value at hand */
    guint depth;
    guint changes;
} Respelling;

/* A value in a tree of its own, as it is printed and parsed again. */
typedef struct {
    DataTree *tree;
    Bytes text;
    DataValue *value;
    gsize offset; /* of its data in the text */
} Sample;

static void sample_clear(Sample *sample)
{
    g_clear_pointer(&sample->tree, data_tree_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static DataTree *tree_like(const DataTree *model)
{
    DataTree *tree = data_tree_new(model->syntax, model->types);
    g_hash_table_unref(tree->hints);
    tree->hints = g_hash_table_ref(model->hints);
    tree->guided = TRUE;
    tree->order = model->order;
    tree->format = model->format;
    tree->find_excess = model->find_excess;
    return tree;
}

static gboolean lies_in(Bytes text, const DataValue *value, gsize *offset)
{
    *offset = (guintptr)value->data - (guintptr)text.data;
    return value->count > 0 && *offset < text.length;
}

static gboolean make_sample(const Respelling *respelling, const DataValue *value, Sample *sample)
{
    g_autoptr(DataTree) alone = tree_like(respelling->meant);
    DataValue *place = &alone->root;
    for (guint i = 0; i < respelling->depth; i++) {
        *place = *respelling->trail[i];
        place->count = 1;
        place->items = data_allocate(alone, sizeof(DataValue));
        place = place->items;
    }
    *place = *value;
    g_autoptr(GString) out = g_string_new(NULL);
    DataFault fault = {0};
    const gboolean printed = alone->syntax->print(alone, out, &fault);
    g_free(fault.message);
    DataTree *tree = sample->tree = tree_like(respelling->meant);
    tree->bytes = g_string_free_to_bytes(g_steal_pointer(&out));
    sample->text = data_hold(tree, tree->bytes);
    if (!printed || !tree->syntax->parse(tree, sample->text) || data_find_misread(alone, tree))
        return FALSE;
    sample->value = &tree->root;
    for (guint i = 0; i < respelling->depth; i++)
        sample->value = sample->value->items;
    return lies_in(sample->text, sample->value, &sample->offset);
}

/* Replaces the least run of bytes that has the whole value and all differences. */
static gboolean splice_samples(Splice *splice, gsize anchor, const Sample *old, const Sample *new)
{
    const Bytes a = old->text;
    const Bytes b = new->text;
    gsize start = 0;
    while (start < old->offset && a.data[start] == b.data[start])
        start++;
    /* A length of something around the value has changed. In the file that length lies further
     * back, and the bytes that look like it here would be another value's. */
    if (start < old->value->offset)
        return FALSE;
    const gsize most =
        MIN(a.length - old->offset - old->value->count, b.length - new->offset - new->value->count);
    gsize tail = 0;
    while (tail < most && a.data[a.length - 1 - tail] == b.data[b.length - 1 - tail])
        tail++;
    const gsize length = a.length - tail - start;
    const gsize offset = splice_find(splice, anchor) - (old->offset - start);
    const Bytes rest = splice_rest(splice, offset);
    if (length > rest.length || memcmp(rest.data, a.data + start, length) != 0)
        return FALSE;
    return splice_replace(splice, anchor, offset, length,
                          (Bytes){b.data + start, b.length - tail - start});
}

static gboolean respell(Respelling *respelling, Bytes data, DataValue *value)
{
    gsize anchor = value->offset;
    if (++respelling->changes > MOST_CHANGES ||
        (!value->respelt && !lies_in(respelling->first, value, &anchor)))
        return FALSE;
    g_auto(Sample) old = {0};
    g_auto(Sample) new = {0};
    if (!make_sample(respelling, value, &old))
        return FALSE;
    data_set(value, data_copy(respelling->result, data));
    value->respelt = TRUE;
    value->offset = (guint32)anchor;
    if (!make_sample(respelling, value, &new) || old.offset != new.offset ||
        !splice_samples(&respelling->splice, anchor, &old, &new))
        return FALSE;
    /* No note may have come or gone with the value. */
    data_set(old.value, data_of(new.value));
    return data_equal(old.tree, &old.tree->root, &new.tree->root);
}

/* `value` is a copy of the old one, and becomes the new one. */
static gboolean take_value(Respelling *respelling, const DataValue *meant, DataValue *value)
{
    if (meant->type != value->type || !bytes_equal(meant->name, value->name))
        return FALSE;
    if (meant->reused)
        return meant->data == value->data && meant->count == value->count &&
               data_notes_equal(respelling->meant, meant, value);
    if (!data_notes_equal(respelling->meant, meant, value))
        return FALSE;
    if (meant->type->sort < TYPE_LIST)
        return meant->type->field.type == FIELD_ANY ||
               bytes_equal(data_of(meant), data_of(value)) ||
               respell(respelling, data_of(meant), value);
    if (meant->count != value->count || respelling->depth > DEEPEST_NESTING)
        return FALSE;
    const Bytes items = {(const char *)value->items, value->count * sizeof(DataValue)};
    value->items = (DataValue *)data_copy(respelling->result, items).data;
    respelling->trail[respelling->depth++] = value;
    for (guint32 i = 0; i < value->count; i++)
        if (!take_value(respelling, &meant->items[i], &value->items[i]))
            return FALSE;
    respelling->depth--;
    return TRUE;
}

/* The tree that was last parsed; or NULL if too much has been built on it. */
static const DataTree *find_parsed(const DataTree *tree)
{
    gsize allocated = 0;
    for (guint count = 0; tree->earlier; tree = tree->earlier, count++) {
        if (count == MOST_EARLIER_TREES)
            return NULL;
        allocated += tree->allocated;
    }
    return allocated <= MAX(g_bytes_get_size(tree->bytes) / 2, LEAST_ROOM) ? tree : NULL;
}

GBytes *data_respell(DataTree *old, GBytes *file, const DataTree *meant, DataTree **read)
{
    const DataTree *parsed = meant->syntax->unpack ? NULL : find_parsed(old);
    if (!parsed)
        return NULL;
    g_autoptr(DataTree) result = tree_like(meant);
    result->earlier = data_tree_ref(old);
    result->root = old->root;
    Respelling respelling = {.meant = meant,
                             .result = result,
                             .first = bytes_of_gbytes(parsed->bytes),
                             .splice = splice_begin(file, old->shifts)};
    const gboolean taken = take_value(&respelling, &meant->root, &result->root);
    g_auto(Splice) splice = respelling.splice;
    if (!taken)
        return NULL;
    result->shifts = g_steal_pointer(&splice.shifts);
    *read = g_steal_pointer(&result);
    return splice_end(&splice);
}
