/* Opening files, with an eye on the kernel's cache of their content. */
#pragma once

#include "fs/fuse/requests.h"

/* Answers an open request, now or from opening_resume. */
void opening_begin(Server *server, fuse_req_t request, Node *node,
                   const struct fuse_file_info *file);

/* Answers the requests that need wait no longer, and returns when to call again, or G_MAXINT64. */
gint64 opening_resume(Server *server);

/* Fails the requests that still wait. */
void opening_abandon(Server *server);

void opening_describe(Handle *handle, struct fuse_file_info *file);
