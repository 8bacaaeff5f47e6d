/* The structures of a zip archive, as PKWARE's APPNOTE describes them. Nothing in them is trusted.
 */
#pragma once

#include "fs/source/container/kinds/items.h"

#define LOCAL_MARK "PK\3\4"
#define CENTRAL_MARK "PK\1\2"
#define END_MARK "PK\5\6"
#define END64_MARK "PK\6\6"
#define LOCATOR_MARK "PK\6\7"

/* Offsets in the part that both of an entry's headers have. */
enum {
    COMMON_FLAGS = 2,
    COMMON_METHOD = 4,
    COMMON_TIME = 6,
    COMMON_CRC = 10,
    COMMON_PACKED = 14,
    COMMON_UNPACKED = 18,
    COMMON_NAME = 22, /* its length, as with the next */
    COMMON_EXTRA = 24,
};

/* Offsets in the other structures, and their sizes without the parts that vary. */
enum {
    MARK_SIZE = 4,
    LOCAL_COMMON = 4,
    LOCAL_SIZE = 30,
    CENTRAL_HOST = 5,
    CENTRAL_COMMON = 6,
    CENTRAL_COMMENT = 32,
    CENTRAL_ATTRIBUTES = 38,
    CENTRAL_OFFSET = 42,
    CENTRAL_SIZE = 46,
    END_DISKS = 4,
    END_COUNTS = 8, /* on this disk, and in all */
    END_LENGTH = 12,
    END_OFFSET = 16,
    END_COMMENT = 20,
    END_SIZE = 22,
    END64_DISKS = 16,
    END64_COUNTS = 24,
    END64_LENGTH = 40,
    END64_OFFSET = 48,
    END64_SIZE = 56,
    LOCATOR_OFFSET = 8,
    LOCATOR_SIZE = 20,
};

enum {
    FLAG_ENCRYPTED = 1,
    FLAG_DESCRIPTOR = 8, /* the CRC and the sizes follow the data */
    FLAG_UTF8 = 0x800,
    HOST_UNIX = 3,
    HOST_OS_X = 19,
    MODE_SHIFT = 16, /* in the attributes */
    EXTRA_ZIP64 = 1,
    EXTRA_UNICODE_PATH = 0x7075,
};

typedef struct {
    Bytes record; /* in the central directory, with the next two in it */
    Bytes name;
    Bytes extra;
    guint64 packed;
    guint64 unpacked;
    guint64 offset; /* of its local header, in the file */
} ZipEntry;

typedef struct {
    int fd;
    guint64 size;
    guint64 bias;     /* the bytes before the place from which its offsets count */
    guint64 start;    /* of the central directory */
    GBytes *tail;     /* all from there on */
    gsize length;     /* of the directory in that */
    gsize end;        /* where that has the end record */
    gboolean is_wide; /* the two records of Zip64 lie before that one */
    GArray *entries;
} ZipDirectory;

/* Whether the file ends as an archive does, whatever it starts with. */
gboolean zip_ends_the_file(int fd);
gboolean zip_starts_the_file(int fd);
/* Borrows `fd`. */
ZipDirectory *zip_directory_read(int fd, GError **error);
void zip_directory_free(ZipDirectory *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZipDirectory, zip_directory_free)

static inline const ZipEntry *zip_entry_at(const ZipDirectory *directory, guint64 index)
{
    return &g_array_index(directory->entries, ZipEntry, index);
}

static inline guint64 zip_get(const char *at, gsize size)
{
    return bytes_get_wide(at, size, ENDIAN_LITTLE);
}

static inline guint32 zip_entry_get(const ZipEntry *entry, gsize common, gsize size)
{
    return (guint32)zip_get(entry->record.data + CENTRAL_COMMON + common, size);
}

/* Where a whole record of the central directory has its entry's offset in 64 bits; or 0. */
gsize zip_wide_offset(Bytes record);

/* An entry's whole local header, behind which its data lies; or NULL. */
GString *zip_local_header(const ZipDirectory *directory, const ZipEntry *entry);

/* Takes the next field, with its id and its length, off some extra fields. FALSE at their end. */
gboolean zip_extra_next(Bytes *extra, guint *id, Bytes *field);

/* An entry's name in UTF-8. A part of it that is not UTF-8 is taken for code page 437. */
char *zip_entry_path(const ZipEntry *entry);
/* Its type and permissions, given that path. */
guint32 zip_entry_mode(const ZipEntry *entry, const char *path);
