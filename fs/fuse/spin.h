/* Waiting awake for the next request.
 *
 * It usually comes within microseconds, and two wake-ups cost more than a request does. But on a
 * busy machine the caller needs this very processor, and the wait only holds it up. So each wait in
 * vain doubles the number of chances that are then let pass. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean never; /* there is one processor */
    gint64 until;   /* of the wait that is under way; or 0 */
    guint to_skip;
    guint penalty; /* what that becomes after the next wait in vain */
} Spin;

Spin spin_new(void);
/* No request is there at the monotonic time `now`. Returns whether to look again at once. */
gboolean spin_goes_on(Spin *spin, gint64 now);
/* A request was there. */
void spin_note_request(Spin *spin);
