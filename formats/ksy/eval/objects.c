#include "formats/ksy/eval/objects.h"

#include "formats/base/pause.h"

#define MOST_MEMORY ((gsize)512 << 20)
#define MOST_WORK G_GUINT64_CONSTANT(150000000)

enum {
    BLOCK_SIZE = 8 << 10, /* at first; it grows with the run */
    LARGEST_BLOCK = 1 << 20,
    DEEPEST = 1200, /* levels of the stack, through any number of instances */
};

static void list_clear(KsyList *list)
{
    g_free(list->items);
    g_free(list->numbers);
}

KsyRun *run_new(const Description *description, FetchFunc fetch, gpointer data)
{
    KsyRun *run = g_new0(KsyRun, 1);
    *run = (KsyRun){description, fetch, data, .holders = g_ptr_array_new()};
    run->blocks = g_ptr_array_new_with_free_func(g_free);
    run->lists = g_ptr_array_new_with_free_func((GDestroyNotify)list_clear);
    return run;
}

void run_free(KsyRun *run)
{
    g_ptr_array_unref(run->holders);
    g_ptr_array_unref(run->lists);
    g_ptr_array_unref(run->blocks);
    g_free(run->error);
    g_free(run);
}

gboolean run_fail(KsyRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!run->error)
        run->error = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean run_exhaust(KsyRun *run, const char *message)
{
    run->exhausted = TRUE;
    return run_fail(run, "%s", message);
}

char *run_take_error(KsyRun *run)
{
    run->error_is_placed = FALSE;
    return g_steal_pointer(&run->error);
}

gboolean run_descend(KsyRun *run, guint levels)
{
    run->depth += levels;
    return run->depth <= DEEPEST ||
           run_exhaust(run, "too deep: instances depend on one another without end");
}

gboolean run_spend(KsyRun *run, guint64 steps)
{
    pause_after(steps * PAUSE_WORK_OF_VALUE);
    run->work += steps;
    return run->work <= MOST_WORK ||
           run_exhaust(run,
                       "too large: the description takes more work for this file than the limit");
}

gboolean run_reserve(KsyRun *run, gsize size)
{
    if (size > MOST_MEMORY - run->memory)
        return run_exhaust(run, "too large: the file's values would pass the limit of 512 MiB");
    run->memory += size;
    return TRUE;
}

gboolean run_afford(KsyRun *run, guint32 objects, gsize memory, guint64 work)
{
    if (run->objects + objects > MOST_OBJECTS || run->memory + memory > MOST_MEMORY / 2 ||
        run->work + work > MOST_WORK / 2)
        return FALSE;
    run->objects += objects;
    run->memory += memory;
    run->work += work;
    return TRUE;
}

/* Values are many and small, and all go at once. */
gpointer run_alloc(KsyRun *run, gsize size)
{
    size = (MIN(size, MOST_MEMORY) + 8) / 8 * 8;
    if (!run_reserve(run, size))
        return NULL;
    if (size > run->free_size) {
        const gsize block = CLAMP(run->memory / 4, BLOCK_SIZE, LARGEST_BLOCK) / 8 * 8;
        char *fresh = g_malloc0(size > block / 4 ? size : block);
        g_ptr_array_add(run->blocks, fresh);
        if (size > block / 4)
            return fresh;
        run->free_start = fresh;
        run->free_size = block;
    }
    run->free_size -= size;
    run->free_start += size;
    return run->free_start - size;
}

char *run_copy(KsyRun *run, Bytes text)
{
    char *copy = run_alloc(run, text.length);
    if (copy && text.length > 0)
        memcpy(copy, text.data, text.length);
    return copy;
}

KsyList *list_new(KsyRun *run)
{
    KsyList *list = run_alloc(run, sizeof(KsyList));
    if (list)
        g_ptr_array_add(run->lists, list);
    return list;
}

gboolean list_append(KsyRun *run, KsyList *list, KsyValue item)
{
    if (list->count == list->room) {
        const guint32 more = list->room / 2 + 4;
        if (!run_reserve(run, more * sizeof(KsyValue)))
            return FALSE;
        list->room += more;
        list->items = g_renew(KsyValue, list->items, list->room);
    }
    list->items[list->count++] = item;
    return TRUE;
}

KsyObject *object_new(KsyRun *run, const KsyType *type, KsySite site, KsyStream *stream)
{
    const guint depth = site.object ? site.object->depth + 1 : 0;
    if (depth > MOST_LEVELS)
        run_exhaust(run, "too deep: the limit is 64 levels of objects");
    else if (++run->objects > MOST_OBJECTS)
        run_exhaust(run, "too large: the limit is 2,000,000 objects");
    KsyObject *object =
        run->error ? NULL : run_alloc(run, sizeof(KsyObject) + type->attrs->len * sizeof(KsyValue));
    if (!object)
        return NULL;
    const KsyOrder inherited = site.object ? site.object->order : ORDER_LITTLE;
    *object =
        (KsyObject){type, site, site.object, stream, type->order ? type->order : inherited, depth};
    if (site.object && site.object->type->top != type->top)
        object->parent = NULL;
    object->hidden = site.object && (site.object->hidden || site.attr->opaque);
    if (type_is_holder(type) && !object->hidden)
        g_ptr_array_add(run->holders, object);
    if (!site.object)
        run->root = object;
    return object;
}

KsySite site_alone(KsyRun *run, const Attr *list, KsyOrder order, KsyStream *stream)
{
    KsyObject *holder = object_new(run, list->owner, (KsySite){0}, stream);
    KsyList *elements = list_new(run);
    g_assert(holder && elements); /* the run is new */
    g_ptr_array_set_size(run->holders, 0);
    holder->order = order;
    holder->outer = holder->at_hand = stream;
    holder->values[list->index] = (KsyValue){VALUE_LIST, .list = elements};
    return (KsySite){holder, list, 0};
}

static void site_append(KsySite site, KsySiteStyle style, GString *out)
{
    if (!site.object)
        return;
    site_append(site.object->site, style, out);
    if (style == SITE_SHOWN && site.object->type->sole == site.attr && site.object->site.object)
        return;
    g_string_append(g_string_append(out, out->len ? "/" : ""), site.attr->id);
    /* The list is gone if its instance was left out. */
    const KsyValue *value = site_attr_value(site);
    if (site.index >= 0)
        g_string_append_printf(out, "/%03u",
                               value->type == VALUE_LIST
                                   ? list_number(value->list, (guint32)site.index)
                                   : (guint32)site.index + 1);
}

char *site_path(KsySite site, KsySiteStyle style)
{
    GString *path = g_string_new(NULL);
    site_append(site, style, path);
    return g_string_free(path, FALSE);
}
