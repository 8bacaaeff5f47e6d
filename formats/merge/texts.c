#include "formats/merge/texts.h"

#include "formats/base/bytes.h"
#include "formats/model/schema.h"

/* An element's traits are a sorted array of hashes: of each line, and of each value by itself,
 * since another description may give it another key. */
struct TextIndex {
    GHashTable *lists; /* from a list's path to a table from its elements' paths to their traits */
};

char *path_next_element(const char *path, const char *after)
{
    for (const char *name = path + strlen(after); *name;) {
        name += *name == '/';
        const char *end = name + strcspn(name, "/");
        const char *behind = name + strspn(name, "0123456789");
        if (behind > name && (behind == end || g_str_equal(behind, RAW_SUFFIX)))
            return g_strndup(path, (gsize)(end - path));
        name = end;
    }
    return NULL;
}

static void add_traits(GArray *traits, const char *file, GBytes *content)
{
    const Bytes text = bytes_of_gbytes(content);
    guint hashes[2] = {g_str_hash(file), 0};
    for (gsize at = 0; at < text.length; at++) {
        const guchar c = (guchar)text.data[at];
        if (c != '\n' && c != '\r' && c != ' ') {
            hashes[0] = hashes[0] * 1000003 + c;
            hashes[1] = c == '=' ? 0 : hashes[1] * 1000003 + c;
        }
        if (c == '\n' || at + 1 == text.length) {
            g_array_append_vals(traits, hashes, 2);
            hashes[0] = g_str_hash(file);
            hashes[1] = 0;
        }
    }
}

static GHashTable *list_around(const TextIndex *index, const char *element)
{
    g_autofree char *path = g_path_get_dirname(element);
    return g_hash_table_lookup(index->lists, path);
}

static GArray *traits_make(TextIndex *index, const char *element)
{
    GHashTable *list = list_around(index, element);
    if (!list) {
        list =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
        g_hash_table_insert(index->lists, g_path_get_dirname(element), list);
    }
    if (!g_hash_table_contains(list, element))
        g_hash_table_insert(list, g_strdup(element), g_array_new(FALSE, FALSE, sizeof(guint)));
    return g_hash_table_lookup(list, element);
}

static gint compare_hashes(gconstpointer a, gconstpointer b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

static void sort_traits(gpointer element, gpointer traits, gpointer data)
{
    g_array_sort(traits, compare_hashes);
}

static void sort_list(gpointer path, gpointer list, gpointer data)
{
    g_hash_table_foreach(list, sort_traits, NULL);
}

TextIndex *text_index_new(GHashTable *texts)
{
    TextIndex *index = g_new(TextIndex, 1);
    index->lists =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    GHashTableIter files;
    g_hash_table_iter_init(&files, texts);
    for (gpointer path = NULL, text = NULL; g_hash_table_iter_next(&files, &path, &text);) {
        for (char *next = path_next_element(path, ""); next;) {
            g_autofree char *element = next;
            add_traits(traits_make(index, element), (const char *)path + strlen(element), text);
            next = path_next_element(path, element);
        }
    }
    g_hash_table_foreach(index->lists, sort_list, NULL);
    return index;
}

void text_index_free(TextIndex *index)
{
    g_hash_table_unref(index->lists);
    g_free(index);
}

/* Either may be NULL. */
static guint count_shared(const GArray *a, const GArray *b)
{
    guint shared = 0;
    for (guint i = 0, j = 0; a && b && i < a->len && j < b->len;) {
        const int order = compare_hashes(&g_array_index(a, guint, i), &g_array_index(b, guint, j));
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

/* Another element of `to` that is more like this one of `from` than either of the two is like
 * what the other version has under its number. */
static const char *find_likelier(GHashTable *from, GHashTable *to, const char *element)
{
    const GArray *own = g_hash_table_lookup(from, element);
    guint most = count_shared(own, g_hash_table_lookup(to, element));
    const char *found = NULL;
    GHashTableIter others;
    g_hash_table_iter_init(&others, to);
    for (gpointer path = NULL, traits = NULL;
         own && most < own->len && g_hash_table_iter_next(&others, &path, &traits);) {
        const guint shared = count_shared(own, traits);
        if (shared > most && shared > count_shared(g_hash_table_lookup(from, path), traits)) {
            most = shared;
            found = path;
        }
    }
    return found;
}

char *text_index_follow(const TextIndex *base, const TextIndex *side, const char *element)
{
    GHashTable *old = list_around(base, element);
    GHashTable *new = list_around(side, element);
    /* Another description may have another name for the whole list. */
    if (!old || !new || !g_hash_table_contains(old, element))
        return g_strdup(element);
    const char *moved = find_likelier(old, new, element);
    if (moved || !g_hash_table_contains(new, element) || find_likelier(new, old, element))
        return g_strdup(moved);
    return g_strdup(element);
}
