#include "formats/ksy/model/model.h"

Description *description_new(void)
{
    Description *description = g_new0(Description, 1);
    description->blocks = g_ptr_array_new_with_free_func(g_free);
    description->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    description->tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    description->byte_strings = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    description->encodings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)encoding_free);
    description->files = description_array(description);
    description->tops = description_table(description);
    description->names_in_use = description_table(description);
    description->alphabets = description_table(description);

    description->all_types = description_array(description);
    return description;
}

void description_free(Description *description)
{
    g_hash_table_unref(description->encodings);
    g_ptr_array_unref(description->byte_strings);
    g_ptr_array_unref(description->tables);
    g_ptr_array_unref(description->arrays);
    g_ptr_array_unref(description->blocks);
    g_free(description);
}

gpointer description_keep(Description *description, gpointer block)
{
    g_ptr_array_add(description->blocks, block);
    return block;
}

GPtrArray *description_array(Description *description)
{
    GPtrArray *array = g_ptr_array_new();
    g_ptr_array_add(description->arrays, array);
    return array;
}

GHashTable *description_table(Description *description)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(description->tables, table);
    return table;
}

const KsyFile *description_file_at(const Description *description, guint32 line)
{
    guint index = description->files->len - 1;
    while (index > 0 && line <= ((const KsyFile *)description->files->pdata[index])->base)
        index--;
    return description->files->pdata[index];
}

const Encoding *description_encoding(Description *description, const char *name)
{
    g_autofree char *upper = g_ascii_strup(name, -1);
    Encoding *encoding = g_hash_table_lookup(description->encodings, upper);
    if (encoding)
        return encoding;
    encoding = encoding_open(upper);
    if (encoding)
        g_hash_table_insert(description->encodings, g_steal_pointer(&upper), encoding);
    return encoding;
}

gboolean datum_has_region(const Attr *attr, const Datum *datum)
{
    return !datum_is_number(datum) && (attr->size || attr->size_to_end || datum->terminator >= 0);
}

gboolean attr_is_shown(const Attr *attr)
{
    return attr_is_stored(attr) && !attr->checksum && !attr->opaque && !attr->contents &&
           !attr->always_derived && !attr->shows_nothing;
}

gboolean attr_is_plain_value(const Attr *attr)
{
    if (!attr_is_shown(attr) || attr->derivable || attr->repeat || attr->switch_on ||
        attr->process || attr->enumeration || attr_datum(attr, 0)->flags)
        return FALSE;
    const Datum *datum = attr_datum(attr, 0);
    return datum->type == DATUM_INTEGER ||
           (datum->type == DATUM_BYTES && !datum->large && !datum->encoding && !datum->bcd);
}

gboolean attr_id_has_word(const Attr *attr, const char *const *words)
{
    for (const char *at = attr->id; *at; at += strspn(at, "_")) {
        const gsize length = strcspn(at, "_");
        gsize letters = length;
        while (letters > 0 && g_ascii_isdigit(at[letters - 1]))
            letters--;
        for (const char *const *word = words; *word; word++)
            if (strlen(*word) == letters && strncmp(*word, at, letters) == 0)
                return TRUE;
        at += length;
    }
    return FALSE;
}
