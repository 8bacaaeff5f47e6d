/* The keys that start with `@` hold the bytes of an element that no field shows, so that those go
 * where the element goes. They come last in its record, or in its `fields`:
 *
 *     @0x3d0 = 00 0f 00 22    bytes at an offset in the element; those that no line gives are zero
 *     @tail.name = 3 then 41  any other key is the format's own
 *     @size = 1280            closes the record: it has all of its element
 *
 * A line that comes behind `@size`, or in a record without it, is a poke. It lies over the others,
 * until the format next spells the record. */
#pragma once

#include "formats/model/record.h"

#define UNSEEN_MARK "@"
#define UNSEEN_SIZE_KEY UNSEEN_MARK "size"
#define UNSEEN_OFFSET_PREFIX UNSEEN_MARK "0x"

enum {
    UNSEEN_LINE_LENGTH = 16 /* bytes */
};

typedef struct {
    const char *key; /* the record's */
    gsize offset;
    GBytes *bytes;
} UnseenLine;

static inline gboolean field_is_unseen(const Field *field)
{
    return *field->key == *UNSEEN_MARK;
}

/* FALSE unless the key is that of a line of bytes. */
gboolean unseen_offset(const char *key, gsize *offset);

/* `record` may be NULL in all of these. */
gboolean unseen_any(const Record *record);
/* Whether it is closed, and has no edits of single bytes. */
gboolean unseen_is_settled(const Record *record);
/* Its UnseenLines, in the order in which they are laid over one another. */
GArray *unseen_lines(const Record *record);
/* What those lines give, to be read with unseen_byte. */
GHashTable *unseen_image(const Record *record);
guint8 unseen_byte(GHashTable *image, gsize offset);
