#include "formats/ksy/adjust.h"

#include "formats/ksy/write/write.h"
#include "formats/model/value.h"

static void set_word(Document *meant, const char *path, const char *key, gint64 index,
                     const char *text)
{
    const Record *record = document_record(meant, path);
    g_auto(GStrv) words = words_split(record_value(record, key), " ");
    if (index >= 0 && index < g_strv_length(words)) {
        g_free(words[index]);
        words[index] = g_strdup(text);
    }
    g_autofree char *value = index < 0 ? g_strdup(text) : g_strjoinv(" ", words);
    document_put_record(
        meant, path, record_with_value(record, (guint)kind_find_field(record->kind, key), value));
}

void adjust_fields(const Description *description, const Document *before, Document *meant)
{
    g_autoptr(GHashTable) old = ksy_find_adjustments(description, before);
    g_autoptr(GHashTable) new = ksy_find_adjustments(description, meant);
    g_autoptr(Document) typed = document_copy(meant);
    GHashTableIter places;
    gpointer place = NULL;
    gpointer text = NULL;
    g_hash_table_iter_init(&places, new);
    while (g_hash_table_iter_next(&places, &place, &text)) {
        g_auto(GStrv) parts = g_strsplit(place, ":", 3);
        const char *was = record_value(document_record(before, parts[0]), parts[1]);
        const char *now = record_value(document_record(typed, parts[0]), parts[1]);
        if (was && g_strcmp0(was, now) == 0 &&
            g_strcmp0(g_hash_table_lookup(old, place), text) != 0)
            set_word(meant, parts[0], parts[1], g_ascii_strtoll(parts[2], NULL, 10), text);
    }
}
