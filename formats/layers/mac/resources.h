/* A resource fork, as Inside Macintosh: More Macintosh Toolbox describes it. */
#pragma once

#include "formats/base/bytes.h"

enum {
    RESOURCE_TYPE_SIZE = 4,
    LARGEST_RESOURCE_FORK = 1 << 24, /* its map has offsets of three bytes */
};

typedef struct {
    char type[RESOURCE_TYPE_SIZE];
    gint16 id;
    guint8 attributes;
    Bytes name; /* its data is NULL if there is none */
    Bytes data;
} Resource;

/* Borrows all its bytes. */
typedef struct {
    Bytes reserved; /* between the header and the data, for the system and the application */
    guint16 attributes;
    GArray *resources;
} ResourceFork;

void resource_fork_clear(ResourceFork *fork);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResourceFork, resource_fork_clear)

/* Returns what is wrong with it, or NULL. No bytes at all are a fork with no resources. */
const char *resource_fork_read(Bytes bytes, ResourceFork *fork);
/* NULL if it would pass the format's limits. */
GBytes *resource_fork_print(const ResourceFork *fork);

Resource *resource_fork_find(const ResourceFork *fork, const char *type, gint16 id);
void resource_set_data(Resource *resource, Bytes data);
