/* What a name holds, on its way to another place: a file of any size, a symbolic link, or nothing
 * at all if the name is free. */
#pragma once

#include "fs/os/exchange.h"
#include "fs/os/temporary.h"

typedef struct {
    GBytes *bytes;   /* NULL if there is no file; a symbolic link's target; a huge file's start */
    char *numbering; /* or NULL */
    gboolean is_link;
    Fd model; /* whose owner, mode and extended attributes go with it, or -1 */
    /* Of a huge file, which is one that is larger than any game file; else 0. */
    guint64 huge_size;
    Fd huge;
    struct stat huge_stamp; /* when it was read */
} Content;

#define CONTENT_INIT                                                                               \
    {                                                                                              \
        NULL, NULL, FALSE, -1                                                                      \
    }

void content_clear(Content *content);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Content, content_clear)

/* Reads what is at a name now. If nothing is there, it succeeds and leaves `bytes` NULL. */
gboolean content_read(DirEntry entry, Content *content, GError **error);
guint64 content_size(const Content *content);
/* Huge files are equal only if they are one file. */
gboolean content_equal(const Content *a, const Content *b);

/* A checksum as bytes_digest gives it. That of a huge file covers its size and its start. */
char *content_digest(const Content *content);
/* The SHA-256 of all of it, even if it is huge; or NULL with errno. */
char *content_hash(const Content *content);
gboolean content_has_digest(const Content *content, const char *digest);

/* Writes a file's content to a descriptor, or sets errno. */
gboolean content_write(const Content *content, int fd);
/* Puts a file or link in place at once, and durably. This is for savefs's own files. */
gboolean content_put(DirEntry entry, const Content *content, GError **error);
/* The same for a new name, while syncs are gathered. Until those have run, a power cut may leave
 * the file with its name, and incomplete. */
gboolean content_put_gathered(DirEntry entry, const Content *content, GError **error);
/* Has a name that holds `before` hold `after`, on the terms of exchange.h; either may be no file.
 * The new file is like its model, or else like the old one. The folder is not synced. `status` gets
 * that of the new file, unless it is NULL. */
gboolean content_replace(DirEntry entry, const Content *before, const Content *after,
                         Worker *reaper, struct stat *status, GError **error);
