#include "fs/source/container/zip/directory.h"

#include "formats/base/checksum.h"

enum {
    SEARCHED = 1 << 17, /* bytes at the end: a comment, and as much again behind it */
    LONGEST_TAIL = 1 << 28,
};

static gboolean has_mark_at(int fd, guint64 offset, const char *mark)
{
    char found[MARK_SIZE];
    return fd_read_at(fd, found, sizeof found, offset) && memcmp(found, mark, sizeof found) == 0;
}

/* What the records at the end say. */
typedef struct {
    guint64 at;    /* of the end record */
    guint64 limit; /* where the directory ends */
    guint64 length;
    guint64 offset;
    guint64 count;
    gboolean is_split;
    gboolean ends_file;
} End;

static gboolean take_end(int fd, const char *record, End *end)
{
    char wide[END64_SIZE + LOCATOR_SIZE];
    end->limit = end->at;
    end->length = zip_get(record + END_LENGTH, 4);
    end->offset = zip_get(record + END_OFFSET, 4);
    end->count = zip_get(record + END_COUNTS + 2, 2);
    end->is_split = zip_get(record + END_DISKS, 4) != 0;
    if (end->at >= sizeof wide && fd_read_at(fd, wide, sizeof wide, end->at - sizeof wide) &&
        memcmp(wide, END64_MARK, MARK_SIZE) == 0 &&
        memcmp(wide + END64_SIZE, LOCATOR_MARK, MARK_SIZE) == 0) {
        end->limit -= sizeof wide;
        end->length = zip_get(wide + END64_LENGTH, 8);
        end->offset = zip_get(wide + END64_OFFSET, 8);
        end->count = zip_get(wide + END64_COUNTS + 8, 8);
        end->is_split = zip_get(wide + END64_DISKS, 8) != 0;
    }
    return end->length <= end->limit && end->offset <= end->limit - end->length &&
           (end->length == 0 || has_mark_at(fd, end->limit - end->length, CENTRAL_MARK));
}

/* An archive that is stored in this one, or in its comment, has an end record too. So the one that
 * ends the file comes first. One that is followed by other bytes must count from the file's start.
 */
static gboolean find_end(int fd, guint64 size, End *found)
{
    const gsize length = MIN(size, SEARCHED);
    g_autofree char *tail = g_malloc(length + 1);
    gboolean any = FALSE;
    if (length < END_SIZE || !fd_read_at(fd, tail, length, size - length))
        return FALSE;
    for (gsize at = length - END_SIZE + 1; at-- > 0;) {
        End end = {size - length + at};
        if (tail[at] != 'P' || memcmp(tail + at, END_MARK, MARK_SIZE) != 0 ||
            !take_end(fd, tail + at, &end))
            continue;
        end.ends_file = at + END_SIZE + zip_get(tail + at + END_COMMENT, 2) == length;
        const gboolean is_unbiased = end.offset + end.length == end.limit;
        if (end.ends_file ? !any || !found->ends_file || is_unbiased
                          : !any && is_unbiased && end.length > 0) {
            *found = end;
            any = TRUE;
        }
        if (end.ends_file && is_unbiased)
            break;
    }
    return any;
}

static guint64 size_of(int fd)
{
    return (guint64)MAX(lseek(fd, 0, SEEK_END), 0);
}

gboolean zip_starts_the_file(int fd)
{
    return has_mark_at(fd, 0, LOCAL_MARK) || has_mark_at(fd, 0, END_MARK);
}

gboolean zip_ends_the_file(int fd)
{
    End end = {0};
    return find_end(fd, size_of(fd), &end) && end.length > 0;
}

gboolean zip_extra_next(Bytes *extra, guint *id, Bytes *field)
{
    if (extra->length < 4 || zip_get(extra->data + 2, 2) > extra->length - 4)
        return FALSE;
    *id = (guint)zip_get(extra->data, 2);
    *field = (Bytes){extra->data, 4 + zip_get(extra->data + 2, 2)};
    *extra = (Bytes){extra->data + field->length, extra->length - field->length};
    return TRUE;
}

/* Without its id and its length; empty if there is none. */
static Bytes find_extra(Bytes extra, guint wanted)
{
    guint id = 0;
    for (Bytes field = {0}; zip_extra_next(&extra, &id, &field);)
        if (id == wanted)
            return (Bytes){field.data + 4, field.length - 4};
    return (Bytes){"", 0};
}

/* The field of Zip64 has just those numbers that are all ones in the record. Returns where it has
 * the offset, or 0. */
static gsize widen(ZipEntry *entry)
{
    Bytes wide = find_extra(entry->extra, EXTRA_ZIP64);
    guint64 *const numbers[] = {&entry->unpacked, &entry->packed, &entry->offset};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers) && wide.length >= sizeof(guint64); i++) {
        if (*numbers[i] != G_MAXUINT32)
            continue;
        *numbers[i] = zip_get(wide.data, sizeof(guint64));
        if (numbers[i] == &entry->offset)
            return (gsize)(wide.data - entry->record.data);
        wide = (Bytes){wide.data + sizeof(guint64), wide.length - sizeof(guint64)};
    }
    return 0;
}

/* With its numbers in 32 bits. `at` has at least the fixed part of a record. */
static ZipEntry entry_of(const char *at)
{
    const gsize name = zip_get(at + CENTRAL_COMMON + COMMON_NAME, 2);
    const gsize extra = zip_get(at + CENTRAL_COMMON + COMMON_EXTRA, 2);
    return (ZipEntry){{at, CENTRAL_SIZE + name + extra + zip_get(at + CENTRAL_COMMENT, 2)},
                      {at + CENTRAL_SIZE, name},
                      {at + CENTRAL_SIZE + name, extra},
                      zip_get(at + CENTRAL_COMMON + COMMON_PACKED, 4),
                      zip_get(at + CENTRAL_COMMON + COMMON_UNPACKED, 4),
                      zip_get(at + CENTRAL_OFFSET, 4)};
}

gsize zip_wide_offset(Bytes record)
{
    ZipEntry entry = entry_of(record.data);
    return widen(&entry);
}

static gboolean take_entry(ZipDirectory *directory, Bytes *rest)
{
    const char *at = rest->data;
    if (rest->length < CENTRAL_SIZE || memcmp(at, CENTRAL_MARK, MARK_SIZE) != 0)
        return FALSE;
    ZipEntry entry = entry_of(at);
    const gsize length = entry.record.length;
    if (length > rest->length)
        return FALSE;
    widen(&entry);
    entry.offset = MIN(entry.offset, directory->start - directory->bias) + directory->bias;
    g_array_append_val(directory->entries, entry);
    *rest = (Bytes){at + length, rest->length - length};
    return TRUE;
}

static gboolean read_entries(ZipDirectory *directory, const End *end, GError **error)
{
    const guint64 length = directory->size - directory->start;
    if (end->is_split)
        return fail(error, EBADMSG, "cannot read the zip archive: it is one part of several");
    if (end->count > MOST_ITEMS || length > LONGEST_TAIL)
        return fail(error, EFBIG, TOO_MANY_ITEMS);
    char *tail = g_malloc(length);
    directory->tail = g_bytes_new_take(tail, length);
    if (!fd_read_at(directory->fd, tail, length, directory->start))
        return fail_with_errno(error, "cannot read the zip archive");
    for (Bytes rest = {tail, directory->length}; rest.length > 0;) {
        if (!take_entry(directory, &rest))
            return fail(error, EBADMSG,
                        "cannot read the zip archive: its directory is damaged at offset "
                        "%" G_GUINT64_FORMAT,
                        directory->start + (guint64)(rest.data - tail));
        if (directory->entries->len > MOST_ITEMS)
            return fail(error, EFBIG, TOO_MANY_ITEMS);
    }
    return TRUE;
}

ZipDirectory *zip_directory_read(int fd, GError **error)
{
    End end = {0};
    const guint64 size = size_of(fd);
    if (!find_end(fd, size, &end)) {
        fail(error, EBADMSG,
             "cannot read the zip archive: it has no directory at its end, and may be cut short");
        return NULL;
    }
    const guint64 start = end.limit - end.length;
    g_autoptr(ZipDirectory) directory = g_new(ZipDirectory, 1);
    *directory = (ZipDirectory){fd,
                                size,
                                start - end.offset,
                                start,
                                NULL,
                                end.length,
                                end.at - start,
                                end.limit != end.at,
                                g_array_new(FALSE, FALSE, sizeof(ZipEntry))};
    return read_entries(directory, &end, error) ? g_steal_pointer(&directory) : NULL;
}

void zip_directory_free(ZipDirectory *directory)
{
    g_clear_pointer(&directory->tail, g_bytes_unref);
    g_array_unref(directory->entries);
    g_free(directory);
}

GString *zip_local_header(const ZipDirectory *directory, const ZipEntry *entry)
{
    char fixed[LOCAL_SIZE];
    if (!fd_read_at(directory->fd, fixed, sizeof fixed, entry->offset) ||
        memcmp(fixed, LOCAL_MARK, MARK_SIZE) != 0)
        return NULL;
    const gsize length = LOCAL_SIZE + zip_get(fixed + LOCAL_COMMON + COMMON_NAME, 2) +
                         zip_get(fixed + LOCAL_COMMON + COMMON_EXTRA, 2);
    const guint64 room = directory->start - entry->offset;
    g_autoptr(GString) header = g_string_set_size(g_string_new(NULL), length);
    return length <= room && entry->packed <= room - length &&
                   fd_read_at(directory->fd, header->str, length, entry->offset)
               ? g_steal_pointer(&header)
               : NULL;
}

/* Info-ZIP's field with the name in UTF-8 counts only while it has the CRC of the name itself. */
char *zip_entry_path(const ZipEntry *entry)
{
    enum {
        UNICODE_NAME = 5
    };
    const Bytes unicode = find_extra(entry->extra, EXTRA_UNICODE_PATH);
    const gboolean is_current = unicode.length > UNICODE_NAME &&
                                zip_get(unicode.data + 1, 4) == checksum_crc32(entry->name);
    g_autofree char *raw =
        is_current ? g_strndup(unicode.data + UNICODE_NAME, unicode.length - UNICODE_NAME)
                   : g_strndup(entry->name.data, entry->name.length);
    if (g_utf8_validate(raw, -1, NULL))
        return g_steal_pointer(&raw);
    g_auto(GStrv) parts = g_strsplit(raw, "/", -1);
    for (char **part = parts; *part; part++) {
        char *decoded = g_utf8_validate(*part, -1, NULL)
                            ? NULL
                            : g_convert(*part, -1, "UTF-8", "CP437", NULL, NULL, NULL);
        if (!decoded)
            continue;
        g_free(*part);
        *part = decoded;
    }
    return g_strjoinv("/", parts);
}

guint32 zip_entry_mode(const ZipEntry *entry, const char *path)
{
    const guint8 host = (guint8)entry->record.data[CENTRAL_HOST];
    const guint32 mode =
        host == HOST_UNIX || host == HOST_OS_X
            ? (guint32)zip_get(entry->record.data + CENTRAL_ATTRIBUTES, 4) >> MODE_SHIFT
            : 0;
    if (g_str_has_suffix(path, "/"))
        return S_IFDIR | S_IRWXU | (mode & 0777 ? mode & 0777 : 0755);
    return S_ISLNK(mode) ? S_IFLNK | 0777 : S_IFREG | S_IRUSR | (mode & 0777 ? mode & 0777 : 0644);
}
