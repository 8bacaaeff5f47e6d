/* A layer turns outer bytes into inner bytes and back, as compression or a cipher does.
 *
 * Unwrapping leaves hints, such as a level of compression, with which wrapping gives the outer
 * bytes again. They are keys of `format`. A hint applies while it fits, and one that is absent has
 * a default. Where no hints would do, the stack keeps the outer bytes themselves (stack.h). */
#pragma once

#include "formats/base/bytes.h"
#include "formats/model/schema.h"

typedef struct {
    /* What a description says of the layer, such as its key: a table from names to strings, or
     * NULL. A lone argument, as in `{xor: secret}`, has the name "key". */
    GHashTable *arguments;
    /* A table from the keys of the layer's fields to their canonical values, which owns the values.
     * `unwrap` fills it, and `wrap` reads it. If it is NULL, `unwrap` spares itself that work. */
    GHashTable *hints;
    gsize limit;    /* `unwrap` stops soon after the inner bytes have passed this size */
    gboolean hasty; /* hints that give a long start of the outer bytes may be called exact */
} LayerCall;

/* What unwrapping gave. */
typedef struct {
    GBytes *inner;   /* never NULL; with damage, as much as could be read */
    Problem *damage; /* starts with "offset N: ", in the outer bytes; or NULL */
    gboolean exact;  /* wrapping with the hints is known to give the outer bytes */
} Unwrapped;

void unwrapped_clear(Unwrapped *unwrapped);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unwrapped, unwrapped_clear)

typedef struct {
    const char *name;
    const Field
        *fields; /* its hints, each FIELD_OPTIONAL and with a key that starts with the name */
    guint n_fields;
    /* Whether a file that starts like this is in the layer. NULL if there is no telling. */
    gboolean (*has_signature)(Bytes head);
    /* What is wrong with the arguments, or NULL. It is itself NULL if the layer takes none. */
    char *(*check_arguments)(GHashTable *arguments);
    /* Passing the limit is no damage: the caller sees that by the size. */
    Unwrapped (*unwrap)(const LayerCall *call, Bytes outer);
    /* NULL with a fault, which names the record `format` and a key if a hint is to blame. */
    GBytes *(*wrap)(const LayerCall *call, Bytes inner, Fault *fault);
    gboolean compresses; /* so that another version of a library may give other bytes */
} Layer;

GHashTable *layer_hints_new(void);
/* The value, or NULL. */
const char *layer_hint(const LayerCall *call, const char *key);
/* Takes `value`, which may be NULL. Does nothing if no hints are wanted. */
void layer_set_hint(const LayerCall *call, const char *key, char *value);
