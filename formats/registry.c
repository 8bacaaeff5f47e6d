#include "formats/registry.h"

#include "formats/hmb/hmb.h"
#include "formats/knkf/knkf.h"

enum {
    NUMBER_BITS = 24
};

static const Format *const FORMATS[] = {
    &KNKF_FORMAT,
    &HMB_FORMAT,
    NULL,
};

const Format *const *format_list(void)
{
    return FORMATS;
}

const Format *format_named(const char *name)
{
    for (const Format *const *format = FORMATS; *format; format++)
        if (g_ascii_strcasecmp((*format)->name, name) == 0)
            return *format;
    return NULL;
}

static gboolean has_suffix(const char *name, const char *suffix)
{
    const gsize length = strlen(name);
    const gsize wanted = strlen(suffix);
    return length >= wanted && g_ascii_strcasecmp(name + length - wanted, suffix) == 0;
}

gboolean format_suits_name(const Format *format, const char *file_name)
{
    /* A Mac keeps the type of `map1.hmb` in a sidecar named `._map1.hmb`. */
    return !format->suffix ||
           (has_suffix(file_name, format->suffix) && !g_str_has_prefix(file_name, "._"));
}

gboolean name_has_game_suffix(const char *file_name)
{
    for (const Format *const *format = FORMATS; *format; format++)
        if ((*format)->suffix && format_suits_name(*format, file_name))
            return TRUE;
    return FALSE;
}

const Format *format_recognise(const char *file_name, GBytes *head)
{
    for (const Format *const *format = FORMATS; *format; format++)
        if (format_suits_name(*format, file_name) && (!(*format)->sniff || (*format)->sniff(head)))
            return *format;
    return NULL;
}

gboolean file_name_is_picture(const char *file_name)
{
    static const char *const SUFFIXES[] = {".png", ".jpg", ".jpeg", ".gif",
                                           ".bmp", ".pvr", ".tga",  ".tiff"};
    for (gsize i = 0; i < G_N_ELEMENTS(SUFFIXES); i++)
        if (has_suffix(file_name, SUFFIXES[i]))
            return TRUE;
    return FALSE;
}

const Field *format_guessed_field(const char *key)
{
    for (const Format *const *format = FORMATS; *format; format++) {
        const Kind *kind = (*format)->kinds[0];
        for (guint i = 0; i < kind->n_fields; i++)
            if ((kind->fields[i].flags & FIELD_GUESSED) && g_str_equal(kind->fields[i].key, key))
                return &kind->fields[i];
    }
    return NULL;
}

const Kind *format_kind(const Format *format, const char *name)
{
    for (guint i = 0; i < format->n_kinds; i++)
        if (g_str_equal(format->kinds[i]->name, name))
            return format->kinds[i];
    return NULL;
}

RecordId record_id_of_name(const Format *format, const Kind *group, const char *name)
{
    const RecordId none = {NULL, 0};
    if (!group) {
        const Kind *kind = format_kind(format, name);
        return kind && kind->shape == SHAPE_SINGLE ? (RecordId){kind, 0} : none;
    }
    guint64 number = 0;
    if (!g_ascii_isdigit(*name) ||
        !g_ascii_string_to_unsigned(name, 10, 1, group->limit, &number, NULL))
        return none;
    const gsize length = strlen(name);
    const gboolean exact =
        length == (gsize)group->digits || (length > (gsize)group->digits && *name != '0');
    return exact ? (RecordId){group, (guint32)number} : none;
}

RecordId record_id_of_path(const Format *format, const char *path)
{
    const char *slash = strchr(path, '/');
    if (!slash)
        return record_id_of_name(format, NULL, path);
    g_autofree char *directory = g_strndup(path, (gsize)(slash - path));
    const Kind *group = format_kind(format, directory);
    if (!group || group->shape == SHAPE_SINGLE)
        return (RecordId){NULL, 0};
    return record_id_of_name(format, group, slash + 1);
}

/* Without printf: this runs for every record that is loaded. */
char *record_id_name(RecordId id)
{
    if (id.kind->shape == SHAPE_SINGLE)
        return g_strdup(id.kind->name);
    char name[16] = {0};
    char *const end = name + sizeof name - 1;
    char *at = end;
    for (guint32 rest = id.number; rest > 0 || end - at < id.kind->digits; rest /= 10)
        *--at = (char)('0' + rest % 10);
    return g_strdup(at);
}

char *record_id_path(RecordId id)
{
    if (id.kind->shape == SHAPE_SINGLE)
        return g_strdup(id.kind->name);
    g_autofree char *name = record_id_name(id);
    return g_strconcat(id.kind->name, "/", name, NULL);
}

gpointer record_id_key(RecordId id)
{
    return GUINT_TO_POINTER((id.kind->index + 1) << NUMBER_BITS | id.number);
}

RecordId record_id_of_key(const Format *format, gconstpointer key)
{
    const guint bits = GPOINTER_TO_UINT(key);
    return (RecordId){format->kinds[(bits >> NUMBER_BITS) - 1], bits & ((1U << NUMBER_BITS) - 1)};
}
