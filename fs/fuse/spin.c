#include "fs/fuse/spin.h"

enum {
    LONGEST_WAIT = 60, /* microseconds */
    MOST_SKIPPED = 63,
};

Spin spin_new(void)
{
    return (Spin){.never = g_get_num_processors() < 2};
}

gboolean spin_goes_on(Spin *spin, gint64 now)
{
    if (spin->never)
        return FALSE;
    if (spin->to_skip > 0) {
        spin->to_skip--;
        return FALSE;
    }
    if (!spin->until)
        spin->until = now + LONGEST_WAIT;
    if (now <= spin->until)
        return TRUE;
    spin->until = 0;
    spin->to_skip = spin->penalty;
    spin->penalty = MIN(2 * spin->penalty + 1, MOST_SKIPPED);
    return FALSE;
}

void spin_note_request(Spin *spin)
{
    if (spin->until)
        spin->penalty = 0;
    spin->until = 0;
}
