#include "formats/edit/pack.h"

#include "formats/base/problem.h"

enum {
    MOST_LACKING_SHOWN = 5,
    MOST_LACKING = 100000, /* a description may call for any number of them */
    DEEPEST = 130,         /* or call for them without end */
};

static gboolean note_kind(const Assignment *assignment, gpointer data)
{
    char **words = data;
    char **word = words + g_str_equal(assignment->key, FORMAT_VERSION_KEY);
    if (!*word && assignment->typed &&
        (word > words || g_str_equal(assignment->key, FORMAT_KIND_KEY)))
        *word = g_strstrip(g_strndup(assignment->typed, strcspn(assignment->typed, "#")));
    return TRUE;
}

char *kind_of_text(Bytes text)
{
    char *words[3] = {0};
    text_scan(text, TEXT_FINISHED, note_kind, words, NULL);
    char *kind = words[0] ? g_strjoinv(" ", words) : NULL;
    g_free(words[0]);
    g_free(words[1]);
    return kind;
}

typedef struct {
    GString *path;
    GPtrArray *lacking;
    guint visits;
} LackingSearch;

/* `entries` is NULL for a directory that has no records at all. */
static void find_lacking(LackingSearch *search, const Slot *directory, const Directory *entries,
                         guint depth)
{
    const gsize length = search->path->len;
    const GPtrArray *slots = slot_children(directory);
    /* Only the record that names such a directory tells whether it is a list or an object. */
    const gboolean untyped = directory->from_data && directory->format->any_directory;
    for (guint i = 0; i < slots->len && depth < DEEPEST && !untyped; i++) {
        const Slot *slot = slots->pdata[i];
        const guint32 first = slot->shape == SHAPE_FIXED;
        const guint32 count =
            slot->shape == SHAPE_FIXED ? slot->limit : slot->shape == SHAPE_SINGLE;
        for (guint32 n = first; n < first + count && search->visits < MOST_LACKING; n++) {
            if (directory_find(entries, (Address){slot, n}))
                continue;
            search->visits++;
            address_append((Address){slot, n}, g_string_truncate(search->path, length));
            if (slot->type == SLOT_DIRECTORY)
                find_lacking(search, slot, NULL, depth + 1);
            else
                g_ptr_array_add(search->lacking, g_strdup(search->path->str));
        }
    }
    for (guint32 i = 0; entries && i < entries->count; i++) {
        const Member *member = directory_at(entries, i);
        if (member_is_directory(member)) {
            address_append(member->address, g_string_truncate(search->path, length));
            find_lacking(search, member->address.slot, member->directory, depth + 1);
        }
    }
}

GPtrArray *build_lacking(const Format *format, const char *path, const GPtrArray *edits)
{
    g_autoptr(Document) present = document_new(format);
    for (guint i = 0; i < edits->len; i++)
        document_put_record(present, ((const Edit *)edits->pdata[i])->path, NULL);
    g_autoptr(GString) growing = g_string_new(path);
    LackingSearch search = {growing, g_ptr_array_new_with_free_func(g_free), 0};
    find_lacking(&search, address_of(format, path).slot, document_directory(present, path), 0);
    paths_sort(format, search.lacking, NULL);
    return search.lacking;
}

char *build_list_lacking(const GPtrArray *lacking)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(lacking->len, MOST_LACKING_SHOWN); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)lacking->pdata[i]);
    if (lacking->len > MOST_LACKING_SHOWN)
        g_string_append_printf(list, " and %u more", lacking->len - MOST_LACKING_SHOWN);
    return g_string_free(list, FALSE);
}

Document *document_build(const Format *format, const GPtrArray *edits, const char *file_name)
{
    g_autoptr(GPtrArray) lacking = build_lacking(format, "", edits);
    g_autoptr(Document) empty = document_new(format);
    for (guint i = 0; i < edits->len; i++)
        ((Edit *)edits->pdata[i])->stored = TRUE;
    const ApplySetting setting = {file_name, EXTENT_ALL};
    if (lacking->len == 0)
        return document_apply(empty, edits, &setting);
    document_judge(empty, edits, &setting);
    return NULL;
}
