/* The requests whose answer is the work of a command, or awaits the writing of the source. They
 * wait in a queue, and take turns with one another and with all other requests. */
#pragma once

#include "fs/fuse/requests.h"

/* For the control file; `encoded` comes from request_encode. */
void waiting_add_command(RequestServer *server, fuse_req_t request, Handle *handle, Bytes encoded);
/* For `.problems`. `status` lacks only its size. */
void waiting_add_open(RequestServer *server, fuse_req_t request, Node *node,
                      struct fuse_file_info *file);
void waiting_add_stat(RequestServer *server, fuse_req_t request, const struct stat *status);

/* For a sync of the node, whose own result is `code`. */
void waiting_add_sync(RequestServer *server, fuse_req_t request, const Node *node, int code);

/* Gives one of them a turn, and answers it if that was its last. */
void waiting_turn(RequestServer *server);
