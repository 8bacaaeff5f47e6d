#include "fs/source/container/zip/headers.h"

enum {
    EXTRA_PADDING = 0xd935, /* Android's; it starts with the unit */
    LEAST_PADDING = 6,
    DOS_DIRECTORY = 0x10,
    VERSION = 20, /* 2.0 */
    FIRST_YEAR = 1980,
    LAST_YEAR = 2107,
};

ZipHeader zip_header_of(Bytes whole)
{
    const gboolean central = memcmp(whole.data, CENTRAL_MARK, MARK_SIZE) == 0;
    const gsize common = central ? CENTRAL_COMMON : LOCAL_COMMON;
    const gsize fixed = central ? CENTRAL_SIZE : LOCAL_SIZE;
    const gsize name = zip_get(whole.data + common + COMMON_NAME, 2);
    const gsize end = fixed + name + zip_get(whole.data + common + COMMON_EXTRA, 2);
    return (ZipHeader){g_string_new_len(whole.data, (gssize)fixed),
                       common,
                       g_string_new_len(whole.data + fixed, (gssize)name),
                       g_string_new_len(whole.data + fixed + name, (gssize)(end - fixed - name)),
                       {whole.data + end, whole.length - end}};
}

void zip_header_clear(ZipHeader *header)
{
    GString *const parts[] = {header->fixed, header->name, header->extra};
    for (gsize i = 0; header->fixed && i < G_N_ELEMENTS(parts); i++)
        g_string_free(parts[i], TRUE);
    *header = (ZipHeader){0};
}

GBytes *zip_traits_of(Bytes local, Bytes central)
{
    GString *both = g_string_new_len(local.data, (gssize)local.length);
    return g_string_free_to_bytes(g_string_append_len(both, central.data, (gssize)central.length));
}

/* Without its comment; or more than `bytes` has, if no such header starts there. */
static gsize header_length(Bytes bytes, const char *mark, gsize fixed, gsize common)
{
    if (bytes.length < fixed || memcmp(bytes.data, mark, MARK_SIZE) != 0)
        return bytes.length + 1;
    return fixed + zip_get(bytes.data + common + COMMON_NAME, 2) +
           zip_get(bytes.data + common + COMMON_EXTRA, 2);
}

gboolean zip_traits_split(GBytes *traits, ZipHeader *local, ZipHeader *central)
{
    const Bytes both = bytes_of_gbytes(traits);
    const gsize first = header_length(both, LOCAL_MARK, LOCAL_SIZE, LOCAL_COMMON);
    if (first > both.length)
        return FALSE;
    const Bytes rest = {both.data + first, both.length - first};
    const gsize second = header_length(rest, CENTRAL_MARK, CENTRAL_SIZE, CENTRAL_COMMON);
    if (second > rest.length || second + zip_get(rest.data + CENTRAL_COMMENT, 2) != rest.length)
        return FALSE;
    *local = zip_header_of((Bytes){both.data, first});
    *central = zip_header_of(rest);
    return TRUE;
}

static void set_common(const ZipHeader *header, gsize offset, gsize size, guint32 value)
{
    bytes_set(header->fixed->str + header->common + offset, size, ENDIAN_LITTLE, value);
}

static void set_flag(const ZipHeader *header, guint32 flag, gboolean is_set)
{
    const guint32 flags = (guint32)zip_get(header->fixed->str + header->common + COMMON_FLAGS, 2);
    set_common(header, COMMON_FLAGS, 2, is_set ? flags | flag : flags & ~flag);
}

ZipHeader zip_header_new(gboolean central, guint method)
{
    char fixed[CENTRAL_SIZE] = {0};
    memcpy(fixed, central ? CENTRAL_MARK : LOCAL_MARK, MARK_SIZE);
    fixed[MARK_SIZE] = VERSION;
    ZipHeader header = zip_header_of((Bytes){fixed, central ? CENTRAL_SIZE : LOCAL_SIZE});
    header.comment = (Bytes){"", 0};
    set_common(&header, 0, 2, VERSION);
    set_common(&header, COMMON_METHOD, 2, method);
    return header;
}

gboolean zip_header_print(const ZipHeader *header, GString *out)
{
    set_common(header, COMMON_NAME, 2, (guint32)header->name->len);
    set_common(header, COMMON_EXTRA, 2, (guint32)header->extra->len);
    const Bytes parts[] = {bytes_of_string(header->fixed), bytes_of_string(header->name),
                           bytes_of_string(header->extra), header->comment};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_len(out, parts[i].data, (gssize)parts[i].length);
    return header->name->len <= G_MAXUINT16 && header->extra->len <= G_MAXUINT16;
}

/* Bytes behind the last field, which are padding, stay unless 0 is among the ids. */
static void drop_extras(const ZipHeader *header, const guint *ids, gsize count)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    Bytes rest = bytes_of_string(header->extra);
    gboolean keeps_rest = TRUE;
    guint id = 0;
    for (Bytes field = {0}; zip_extra_next(&rest, &id, &field);) {
        gsize i = 0;
        while (i < count && ids[i] != id)
            i++;
        g_string_append_len(kept, field.data, i == count ? (gssize)field.length : 0);
    }
    for (gsize i = 0; i < count; i++)
        keeps_rest &= ids[i] != 0;
    g_string_append_len(kept, rest.data, keeps_rest ? (gssize)rest.length : 0);
    g_string_append_len(g_string_truncate(header->extra, 0), kept->str, (gssize)kept->len);
}

void zip_header_set_name(ZipHeader *header, const char *name)
{
    g_string_assign(header->name, name);
    set_flag(header, FLAG_UTF8, !g_str_is_ascii(name) && g_utf8_validate(name, -1, NULL));
    drop_extras(header, &(guint){EXTRA_UNICODE_PATH}, 1);
}

void zip_header_set_mode(ZipHeader *central, guint32 mode)
{
    central->fixed->str[CENTRAL_HOST] = HOST_UNIX;
    bytes_set(central->fixed->str + CENTRAL_ATTRIBUTES, 4, ENDIAN_LITTLE,
              mode << MODE_SHIFT | (S_ISDIR(mode) ? DOS_DIRECTORY : 0));
}

static guint32 dos_time_of(gint64 nanoseconds)
{
    const time_t seconds = timespec_of_ns(nanoseconds).tv_sec;
    struct tm local;
    if (!localtime_r(&seconds, &local) || local.tm_year + 1900 < FIRST_YEAR ||
        local.tm_year + 1900 > LAST_YEAR)
        local = (struct tm){.tm_mday = 1, .tm_year = FIRST_YEAR - 1900};
    return (guint32)(local.tm_year + 1900 - FIRST_YEAR) << 25 |
           (guint32)((local.tm_mon + 1) << 21 | local.tm_mday << 16 | local.tm_hour << 11 |
                     local.tm_min << 5 | local.tm_sec / 2);
}

void zip_header_set_content(ZipHeader *header, gint64 time, guint32 crc, guint32 packed,
                            guint32 unpacked)
{
    /* unzip prefers the times in the last four to the header's own. */
    static const guint OUTDATED[] = {EXTRA_ZIP64, 0x000a, 0x000d, 0x5455, 0x5855};
    drop_extras(header, OUTDATED, G_N_ELEMENTS(OUTDATED));
    set_flag(header, FLAG_DESCRIPTOR, FALSE);
    set_common(header, COMMON_TIME, 4, dos_time_of(time));
    set_common(header, COMMON_CRC, 4, crc);
    set_common(header, COMMON_PACKED, 4, packed);
    set_common(header, COMMON_UNPACKED, 4, unpacked);
}

gboolean zip_header_has_padding(const ZipHeader *header)
{
    Bytes rest = bytes_of_string(header->extra);
    guint id = 0;
    for (Bytes field = {0}; zip_extra_next(&rest, &id, &field);)
        if (id == 0 || id == EXTRA_PADDING)
            return TRUE;
    return rest.length > 0;
}

void zip_header_pad(ZipHeader *header, guint64 before, guint unit)
{
    static const guint PADDING[] = {0, EXTRA_PADDING};
    if ((before + header->fixed->len + header->name->len + header->extra->len) % unit == 0)
        return;
    drop_extras(header, PADDING, G_N_ELEMENTS(PADDING));
    const guint64 end = before + header->fixed->len + header->name->len + header->extra->len;
    if (end % unit == 0)
        return;
    const guint zeros = (unit - (guint)((end + LEAST_PADDING) % unit)) % unit;
    bytes_append(header->extra, 2, ENDIAN_LITTLE, EXTRA_PADDING);
    bytes_append(header->extra, 2, ENDIAN_LITTLE, 2 + zeros);
    bytes_append(header->extra, 2, ENDIAN_LITTLE, unit);
    bytes_append_zeros(header->extra, zeros);
}

GHashTable *zip_spellings(const ZipDirectory *directory)
{
    GHashTable *spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < directory->entries->len; i++) {
        const ZipEntry *entry = zip_entry_at(directory, i);
        g_autofree char *raw = g_strndup(entry->name.data, entry->name.length);
        if (g_utf8_validate(raw, -1, NULL))
            continue;
        /* A name that has its UTF-8 in a field of its own loses nothing by being written in that.
         */
        g_autofree char *path = zip_entry_path(&(ZipEntry){.name = entry->name});
        g_auto(GStrv) shown = g_strsplit(path, "/", -1);
        g_auto(GStrv) stored = g_strsplit(raw, "/", -1);
        for (guint part = 0; shown[part] && stored[part]; part++)
            g_hash_table_replace(spellings, g_strdup(shown[part]), g_strdup(stored[part]));
    }
    return spellings;
}

char *zip_name_for(GHashTable *spellings, const ContainerItem *item)
{
    g_auto(GStrv) parts = g_strsplit(item->path, "/", -1);
    GString *name = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        const char *stored = g_hash_table_lookup(spellings, *part);
        g_string_append(g_string_append(name, stored ? stored : *part),
                        part[1] || S_ISDIR(item->mode) ? "/" : "");
    }
    return g_string_free(name, FALSE);
}
