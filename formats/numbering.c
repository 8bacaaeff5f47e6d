#include "formats/numbering.h"

#include "formats/value.h"

gboolean branch_has_gaps(const Branch *branch)
{
    guint32 named = 0;
    while (named < branch->count && branch->members[named].address.number == 0)
        named++;
    return named < branch->count &&
           branch->members[branch->count - 1].address.number != branch->count - named;
}

void numbering_print(const char *path, const Branch *list, GString *out)
{
    g_string_append_len(out, path, (gssize)strlen(path) - (path_is_directory(path) ? 1 : 0));
    g_string_append(out, " =");
    for (guint32 first = 0, last = 0; first < list->count; first = ++last) {
        const guint32 start = list->members[first].address.number;
        while (last + 1 < list->count &&
               list->members[last + 1].address.number == start + (last + 1 - first))
            last++;
        g_string_append_printf(out, " %u-%u", start, start + (last - first));
    }
    g_string_append_c(out, '\n');
}

static GArray *parse_ranges(char **words, guint32 most, guint32 *left)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    gint64 last = 0;
    for (char **word = words; *word; word += 2) {
        const gint64 floor = last;
        gint64 first = 0;
        if (!word[1] || !value_integer(word[0], &first) || !value_integer(word[1], &last) ||
            first <= floor || last < first || last > most || last - first >= *left)
            return NULL;
        *left -= (guint32)(last - first + 1);
        for (guint32 number = (guint32)first; number <= last; number++)
            g_array_append_val(numbers, number);
    }
    return g_steal_pointer(&numbers);
}

GHashTable *numbering_parse(const char *const *lines, guint32 most)
{
    GHashTable *lists =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint32 left = most; *lines; lines++) {
        g_auto(GStrv) words = words_split(*lines, " =-");
        GArray *numbers = words[0] ? parse_ranges(words + 1, most, &left) : NULL;
        if (numbers)
            g_hash_table_insert(lists, g_strconcat(words[0], "/", NULL), numbers);
    }
    return lists;
}
