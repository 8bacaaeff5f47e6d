/* What is to become of a container's items: an array of ContainerChange. Removals come first, from
 * the inside out, and then the rest, from the outside in. Each item below a renamed folder has its
 * own change. */
#pragma once

#include "fs/source/container/kinds/items.h"

typedef struct {
    ContainerItem *before; /* NULL if it is new; with a digest, it must still have that content */
    ContainerItem *after;  /* NULL if it is gone */
    char *content;  /* the path of a file or link that has its new content; NULL if that stays */
    GBytes *traits; /* that it takes on, as ContainerKind.traits gives them; or NULL */
} ContainerChange;

GArray *changes_new(void);
/* Copies what it is given. The result lasts until the next one is added. */
ContainerChange *changes_add(GArray *changes, const ContainerItem *before,
                             const ContainerItem *after, const char *content);
void changes_sort(GArray *changes);

static inline ContainerChange *change_at(const GArray *changes, guint index)
{
    return &g_array_index(changes, ContainerChange, index);
}

/* The path that a message names. */
const char *change_path(const ContainerChange *change);

/* Opens such a content; that of a link is its target, and NULL is empty. Sets errno. */
Fd content_open(const char *content);
/* The SHA-256 of it, or NULL with errno. */
char *content_hash_at(const char *content);
