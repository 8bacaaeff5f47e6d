/* The kernel's requests, in their order; but while one game's work takes long, those that only read
 * another game are served in its pauses (formats/base/pause.h). */
#pragma once

#include "fs/fuse/requests.h"

typedef struct {
    RequestServer *server;
    struct fuse_buf current;
    gboolean has_current;  /* which is not yet being served */
    struct fuse_buf spare; /* for a pause to read into */
    GQueue put_off;        /* GBytes: the requests that a pause could not serve */
} Inbox;

void inbox_begin(Inbox *inbox, RequestServer *server);
void inbox_clear(Inbox *inbox);

/* Takes the next request, and returns what fuse_session_receive_buf does. */
int inbox_take(Inbox *inbox);
/* Serves that, unless a pause has done so meanwhile. */
void inbox_serve(Inbox *inbox);
