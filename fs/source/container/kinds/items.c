#include "fs/source/container/kinds/items.h"

#include "fs/os/temporary.h"

#define THERE_TWICE "its name is there twice"
#define MOST_UNPACKED (G_GUINT64_CONSTANT(4) << 30)

gboolean finder_code_is_set(const char *code)
{
    return !bytes_are_zero(code, FINDER_CODE_SIZE) &&
           memcmp(code, NO_FINDER_CODE, FINDER_CODE_SIZE) != 0;
}

ContainerItem *item_copy(const ContainerItem *model)
{
    if (!model)
        return NULL;
    ContainerItem *item = g_memdup2(model, sizeof *model);
    item->path = g_strdup(model->path);
    item->digest = g_strdup(model->digest);
    item->stamp = g_strdup(model->stamp);
    return item;
}

void item_free(ContainerItem *item)
{
    if (!item)
        return;
    g_free(item->path);
    g_free(item->digest);
    g_free(item->stamp);
    g_free(item);
}

GHashTable *items_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)item_free);
}

ContainerItem *items_put(GHashTable *items, const ContainerItem *model)
{
    ContainerItem *item = item_copy(model);
    g_hash_table_replace(items, item->path, item);
    return item;
}

static void add_value(gpointer path, gpointer item, gpointer all)
{
    g_ptr_array_add(all, item);
}

static gint compare_items(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const ContainerItem *const *)a)->path,
                  (*(const ContainerItem *const *)b)->path);
}

GPtrArray *items_sorted(GHashTable *items)
{
    GPtrArray *all = g_ptr_array_sized_new(g_hash_table_size(items));
    g_hash_table_foreach(items, add_value, all);
    g_ptr_array_sort(all, compare_items);
    return all;
}

gboolean item_path_is_ours(const char *path)
{
    for (const char *name = path; name; name = strchr(name, '/')) {
        name += *name == '/';
        if (g_str_has_prefix(name, RESERVED_PREFIX) || path_below(STATE_NAME, name))
            return TRUE;
    }
    return path_below(GIT_NAME, path) != NULL;
}

GHashTable *left_out_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Sets `path` to the name without its empty parts. Returns what is wrong with it, or NULL. */
static const char *clean_path(const ContainerItem *model, GString *path)
{
    g_auto(GStrv) names = g_strsplit(model->path, "/", -1);
    gsize longest = 0;
    if ((*model->path == '/' && model->path[1]) ||
        g_strv_contains((const char *const *)names, "..")) {
        g_string_assign(path, model->path);
        return "its name would lead out of the tree";
    }
    for (char **name = names; *name; name++) {
        longest = MAX(longest, strlen(*name));
        if (**name && !g_str_equal(*name, "."))
            g_string_append(g_string_append(path, path->len ? "/" : ""), *name);
    }
    if (path->len > LONGEST_ITEM_PATH || longest > NAME_MAX)
        return "its name is too long";
    return path->len == 0 && !S_ISDIR(model->mode) ? "its name is empty" : NULL;
}

gboolean item_path_is_admitted(const char *path, GError **error)
{
    return strlen(path) <= LONGEST_ITEM_PATH ||
           fail(error, ENAMETOOLONG, "a path can have at most %d bytes here", LONGEST_ITEM_PATH);
}

static void put_as(GHashTable *items, const ContainerItem *model, char *path)
{
    ContainerItem item = *model;
    item.path = path;
    if (*path && !item_path_is_ours(path))
        items_put(items, &item);
}

/* Programs differ in which of two with one name they take, so neither is shown. */
void items_offer(GHashTable *items, const ContainerItem *model, const char *flaw,
                 GHashTable *left_out)
{
    g_autoptr(GString) path = g_string_new(NULL);
    const char *why = clean_path(model, path);
    const ContainerItem *earlier = g_hash_table_lookup(items, path->str);
    if (earlier && S_ISDIR(earlier->mode) && S_ISDIR(model->mode))
        return;
    if (g_hash_table_remove(items, path->str) || g_hash_table_contains(left_out, path->str))
        why = why ? why : THERE_TWICE;
    if (why || flaw)
        g_hash_table_replace(left_out, g_strdup(path->str), g_strdup(why ? why : flaw));
    else
        put_as(items, model, path->str);
}

/* Returns why it has no place, or NULL. */
static const char *add_parents(GHashTable *items, const ContainerItem *item)
{
    g_autofree char *path = g_strdup(item->path);
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        const ContainerItem *above = g_hash_table_lookup(items, path);
        if (!above)
            items_put(items, &(ContainerItem){path, S_IFDIR | 0755, .mtime = item->mtime});
        else if (!S_ISDIR(above->mode))
            return S_ISLNK(above->mode) ? "it lies behind a link, which would be followed"
                                        : "it lies within a file";
    }
    return NULL;
}

gboolean items_complete(GHashTable *items, GHashTable *left_out, GError **error)
{
    g_autoptr(GPtrArray) all = items_sorted(items);
    guint64 size = 0;
    for (guint i = 0; i < all->len; i++) {
        const ContainerItem *item = all->pdata[i];
        size += MIN(item->size, MOST_UNPACKED + 1);
        if (size > MOST_UNPACKED)
            return fail(error, EFBIG, "too large: it holds more than 4 GiB when unpacked");
        if (all->len > MOST_ITEMS || g_hash_table_size(items) > 2 * MOST_ITEMS)
            return fail(error, EFBIG, TOO_MANY_ITEMS);
        const char *why = add_parents(items, item);
        if (why) {
            g_hash_table_replace(left_out, g_strdup(item->path), g_strdup(why));
            g_hash_table_remove(items, item->path);
        }
    }
    return TRUE;
}
