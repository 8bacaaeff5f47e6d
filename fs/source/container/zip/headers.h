/* The two headers of an entry that is new or has changed. All that the change does not concern is
 * taken from the old ones. */
#pragma once

#include "fs/source/container/kinds/kind.h"
#include "fs/source/container/zip/directory.h"

/* A header, in the parts that can be changed one by one. */
typedef struct {
    GString *fixed;
    gsize common; /* where that has the part that both headers share */
    GString *name;
    GString *extra;
    Bytes comment; /* borrowed */
} ZipHeader;

/* Takes a whole local or central header apart. */
ZipHeader zip_header_of(Bytes whole);
void zip_header_clear(ZipHeader *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ZipHeader, zip_header_clear)

/* An entry's traits are its two headers, the local one first. The second function returns FALSE
 * unless they are whole. */
GBytes *zip_traits_of(Bytes local, Bytes central);
gboolean zip_traits_split(GBytes *traits, ZipHeader *local, ZipHeader *central);

/* Those of an entry with no name yet. */
ZipHeader zip_header_new(gboolean central, guint method);
/* FALSE if a part has become too long. */
gboolean zip_header_print(const ZipHeader *header, GString *out);

void zip_header_set_name(ZipHeader *header, const char *name);
void zip_header_set_mode(ZipHeader *central, guint32 mode);
/* The time is in nanoseconds. The CRC and the sizes are then in the header, in 32 bits. */
void zip_header_set_content(ZipHeader *header, gint64 time, guint32 crc, guint32 packed,
                            guint32 unpacked);

/* Whether a local header has bytes that only align its data. */
gboolean zip_header_has_padding(const ZipHeader *header);
/* Replaces that padding, so that `before` and the header's length add up to a multiple of `unit`.
 */
void zip_header_pad(ZipHeader *header, guint64 before, guint unit);

/* A table from each folder's and file's name, as the tree shows it, to its bytes in the archive,
 * for those that are not UTF-8 there. */
GHashTable *zip_spellings(const ZipDirectory *directory);
/* The name that an item is to have in the archive. */
char *zip_name_for(GHashTable *spellings, const ContainerItem *item);
