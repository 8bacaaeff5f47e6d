/* Writing an archive anew beside itself, and putting that in its place. */
#pragma once

#include "fs/os/temporary.h"
#include "fs/source/container/private.h"

/* One writing of an archive. While it has a thread, that alone uses it. */
struct Rewrite {
    const ContainerKind *kind;
    Fd old;
    struct stat stamp;
    Temporary new;
    GArray *changes;
    guint64 batches;
    GError *error;
    GThread *thread;
    GAsyncQueue *done;
};

Rewrite *rewrite_new(const Container *container, GArray *changes);
/* Waits for its thread. */
void rewrite_free(Rewrite *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rewrite, rewrite_free)

/* A GThreadFunc. It pushes the Rewrite to its own `done`. */
gpointer rewrite_run(gpointer data);
gboolean rewrite_put_in_place(const Container *container, Rewrite *job, GError **error);
