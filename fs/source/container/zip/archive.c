/* Zip archives. An entry that cannot be shown is left out, and costs only itself. */
#include "formats/base/problem.h"
#include "fs/source/container/zip/headers.h"
#include "fs/source/container/zip/methods.h"
#include "fs/source/container/zip/write.h"

static gboolean sniff(int fd)
{
    return zip_starts_the_file(fd) || zip_ends_the_file(fd);
}

static gint64 time_of(const ZipEntry *entry)
{
    const int bits = (int)zip_entry_get(entry, COMMON_TIME, 2);
    const int date = (int)zip_entry_get(entry, COMMON_TIME + 2, 2);
    struct tm local = {.tm_sec = 2 * (bits & 31),
                       .tm_min = bits >> 5 & 63,
                       .tm_hour = bits >> 11,
                       .tm_mday = date & 31,
                       .tm_mon = (date >> 5 & 15) - 1,
                       .tm_year = (date >> 9) + 80,
                       .tm_isdst = -1};
    return timespec_to_ns((struct timespec){mktime(&local)});
}

static char *find_flaw(const ZipEntry *entry)
{
    const guint method = zip_entry_get(entry, COMMON_METHOD, 2);
    if (zip_entry_get(entry, COMMON_FLAGS, 2) & FLAG_ENCRYPTED)
        return g_strdup("it is encrypted");
    if (memchr(entry->name.data, '\0', entry->name.length))
        return g_strdup("its name has a NUL in it");
    return zip_method_is_known(method)
               ? NULL
               : g_strdup_printf("it is packed by method %u, which savefs does not have", method);
}

static gpointer open_archive(int fd, GHashTable *items, GHashTable *left_out, GError **error)
{
    g_autoptr(ZipDirectory) directory = zip_directory_read(fd, error);
    guint32 last_time = 0;
    gint64 mtime = -1;
    for (guint i = 0; directory && i < directory->entries->len; i++) {
        const ZipEntry *entry = zip_entry_at(directory, i);
        g_autofree char *path = zip_entry_path(entry);
        /* mktime looks at the time zone's file each time. */
        if (mtime < 0 || zip_entry_get(entry, COMMON_TIME, 4) != last_time)
            mtime = time_of(entry);
        last_time = zip_entry_get(entry, COMMON_TIME, 4);
        char stamp[sizeof "ffffffff"];
        g_snprintf(stamp, sizeof stamp, "%08x", zip_entry_get(entry, COMMON_CRC, 4));
        const ContainerItem item = {
            path,          zip_entry_mode(entry, path), entry->unpacked, mtime, .stamp = stamp,
            .index = i + 1};
        g_autofree char *flaw = S_ISDIR(item.mode) ? NULL : find_flaw(entry);
        items_offer(items, &item, flaw, left_out);
    }
    return directory && items_complete(items, left_out, error) ? g_steal_pointer(&directory) : NULL;
}

static void close_archive(gpointer directory)
{
    zip_directory_free(directory);
}

static ItemStream *start_entry(gpointer reader, const ContainerItem *item, GError **error)
{
    const ZipDirectory *directory = reader;
    const ZipEntry *entry = zip_entry_at(directory, item->index - 1);
    g_autoptr(GString) header = zip_local_header(directory, entry);
    if (!header) {
        fail(error, EBADMSG, "its header is damaged");
        return NULL;
    }
    return zip_unpack(&(ZipFlow){zip_entry_get(entry, COMMON_METHOD, 2), directory->fd,
                                 entry->offset + header->len, entry->packed, entry->unpacked,
                                 zip_entry_get(entry, COMMON_CRC, 4)});
}

static GBytes *traits_of(gpointer directory, const ContainerItem *item)
{
    const ZipEntry *entry = zip_entry_at(directory, item->index - 1);
    g_autoptr(GString) header = zip_local_header(directory, entry);
    return header ? zip_traits_of(bytes_of_string(header), entry->record) : NULL;
}

/* An archive has no way to say that a name is not UTF-8. */
static gboolean admits(gpointer directory, const char *path, mode_t type, GError **error)
{
    if (type && !S_ISREG(type) && !S_ISDIR(type) && !S_ISLNK(type))
        return fail(error, EPERM, "an archive holds only files, folders and symbolic links");
    return g_utf8_validate(path, -1, NULL) || fail(error, EILSEQ, "a new name must be UTF-8");
}

static gboolean comes_back(ZipDirectory *directory, const ContainerItem *item,
                           const ContainerChange *change, GError **error)
{
    g_autofree char *quoted = quote(change->after->path);
    if (!item || !item->index)
        return fail(error, EBADMSG, "%s would not be shown again", quoted);
    if (!change->content)
        return TRUE;
    g_autoptr(ItemStream) stream = start_entry(directory, item, error);
    g_autofree char *digest = stream ? item_stream_copy(stream, item->size, -1, error) : NULL;
    return digest && (g_strcmp0(digest, change->after->digest) == 0 ||
                      fail(error, EIO, "%s would not come back as it was written", quoted));
}

/* What is written must come back under its name, with its content. */
static gboolean shows_all(int fd, const GArray *changes, GError **error)
{
    g_autoptr(GHashTable) items = items_new();
    g_autoptr(GHashTable) left_out = left_out_new();
    g_autoptr(ZipDirectory) directory = open_archive(fd, items, left_out, error);
    gboolean good = directory != NULL;
    for (guint i = 0; good && i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        good =
            !change->after ||
            comes_back(directory, g_hash_table_lookup(items, change->after->path), change, error);
    }
    return good;
}

static gboolean rewrite(int old, int new, const GArray *changes, GError **error)
{
    g_autoptr(GHashTable) items = items_new();
    g_autoptr(GHashTable) left_out = left_out_new();
    g_autoptr(ZipDirectory) directory = open_archive(old, items, left_out, error);
    return directory && zip_write(directory, items, new, changes, error) &&
           (lseek(new, 0, SEEK_END) == 0 || shows_all(new, changes, error));
}

const ContainerKind ZIP_KIND = {sniff,     open_archive, close_archive, start_entry,
                                traits_of, admits,       rewrite};
