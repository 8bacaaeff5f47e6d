/* The kernel's requests, each turned into one call on the tree. */
#pragma once

#include "fs/fuse/notify.h"

/* The user data of the session. */
typedef struct {
    Tree *tree;
    struct fuse_session *session;
    Notifier *notifier;
    GQueue openings; /* of writers that wait */
    gboolean initialised;
    gboolean needs_opendir; /* the kernel cannot do without */
} Server;

extern const struct fuse_lowlevel_ops REQUESTS;
