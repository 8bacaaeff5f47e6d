/* The structures of a classic HFS volume, as Inside Macintosh: Files describes them. */
#pragma once

#include "formats/base/bytes.h"
#include "fs/os/io.h"

enum {
    HFS_SECTOR = 512, /* also the size of a B-tree's node */
    HFS_MDB_AT = 1024,
    HFS_EXTENTS = 3, /* in one record */
    HFS_EXTENTS_SIZE = 4 * HFS_EXTENTS,
    HFS_LONGEST_NAME = 31,
    HFS_ROOT_ID = 2,
    HFS_EXTENTS_ID = 3,
    HFS_CATALOG_ID = 4,
    HFS_FIRST_USER_ID = 16,
};

/* Offsets in the master directory block. */
enum {
    MDB_MODIFIED = 6,
    MDB_ATTRIBUTES = 10,
    MDB_ROOT_FILES = 12,
    MDB_BITMAP = 14,
    MDB_BLOCKS = 18,
    MDB_BLOCK_SIZE = 20,
    MDB_FIRST_BLOCK = 28,
    MDB_NEXT_ID = 30,
    MDB_FREE = 34,
    MDB_WRITES = 70,
    MDB_EXTENTS_CLUMP = 74,
    MDB_CATALOG_CLUMP = 78,
    MDB_ROOT_FOLDERS = 82,
    MDB_FILES = 84,
    MDB_FOLDERS = 88,
    MDB_SYSTEM_FOLDER = 92,
    MDB_EMBEDDED = 124,
    MDB_EXTENTS_FILE = 130, /* its size, and then its extents */
    MDB_CATALOG_FILE = 146,
    MDB_SIZE = 162,
};

/* Among the volume's attributes. */
enum {
    VOLUME_UNMOUNTED = 0x0100,
    VOLUME_LOCKED = 0x8080, /* by software, or by hardware */
};

/* Offsets in the keys, which start with their length. */
enum {
    KEY_PARENT = 2,
    KEY_NAME = 6, /* its length first */
    LONGEST_CATALOG_KEY = 37,
    KEY_FORK = 1,
    KEY_FILE = 2,
    KEY_BLOCK = 6,
    EXTENTS_KEY = 7,
};

/* What the first byte of a catalog record says that it is. */
enum {
    RECORD_FOLDER = 1,
    RECORD_FILE = 2,
    RECORD_FOLDER_THREAD = 3,
    RECORD_FILE_THREAD = 4,
};

/* Offsets in those records. */
enum {
    FOLDER_VALENCE = 4,
    FOLDER_ID = 6,
    FOLDER_CREATED = 10,
    FOLDER_MODIFIED = 14,
    FOLDER_RECORD_SIZE = 70,
    FILE_FLAGS = 2,
    FILE_INFO =
        4, /* half of the Finder's information, which starts with the type and the creator */
    FILE_FINDER_FLAGS = 12,
    FILE_ICON_PLACE = 14,
    FILE_ID = 20,
    FILE_CREATED = 44,
    FILE_MODIFIED = 48,
    FILE_MORE_INFO = 56,
    FILE_RECORD_SIZE = 102,
    FILE_LOCKED = 1, /* among the flags */
    THREAD_PARENT = 10,
    THREAD_NAME = 14,
    THREAD_RECORD_SIZE = 46,
};

/* How a fork is told in the extents tree, and where its file's record has its size, the size of its
 * blocks, and its first extents. */
typedef struct {
    guint8 mark;
    gsize size;
    gsize allocated;
    gsize extents;
} HfsFork;

#define HFS_DATA ((HfsFork){0, 26, 30, 74})
#define HFS_RESOURCES ((HfsFork){0xff, 36, 40, 86})

typedef struct {
    guint32 start;
    guint32 count;
} HfsExtent;

static inline guint32 hfs_get(const char *at, gsize size)
{
    return bytes_get(at, size, ENDIAN_BIG);
}

static inline void hfs_put(char *at, gsize size, guint32 value)
{
    bytes_set(at, size, ENDIAN_BIG, value);
}

static inline gboolean hfs_damaged(GError **error, const char *why)
{
    return fail(error, EBADMSG, "the HFS volume is damaged: %s", why);
}
