#include "fs/fuse/linger.h"

enum {
    LONGEST_WAIT = 60, /* microseconds */
    MOST_SKIPPED = 63,
};

Linger linger_new(void)
{
    return (Linger){.never = g_get_num_processors() < 2};
}

gboolean linger_goes_on(Linger *linger, gint64 now)
{
    if (linger->never)
        return FALSE;
    if (linger->to_skip > 0) {
        linger->to_skip--;
        return FALSE;
    }
    if (!linger->until)
        linger->until = now + LONGEST_WAIT;
    if (now <= linger->until)
        return TRUE;
    linger->until = 0;
    linger->to_skip = linger->penalty;
    linger->penalty = MIN(2 * linger->penalty + 1, MOST_SKIPPED);
    return FALSE;
}

void linger_reward(Linger *linger)
{
    if (linger->until)
        linger->penalty = 0;
    linger->until = 0;
}
