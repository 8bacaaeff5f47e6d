/* Lets a program attend to other things in the midst of long work on one file.
 *
 * A loop that may run long says how much it has done. What the program does in a pause must not
 * concern that file, and is itself never paused. It may use any format for other files. */
#pragma once

#include <glib.h>

/* The unit of work is what inflating a byte takes. */
enum {
    PAUSE_WORK_OF_PACKING = 8, /* a byte */
    PAUSE_WORK_OF_VALUE = 32,
};

typedef void (*PauseFunc)(gpointer data);

/* For this thread. `func` may be NULL. It is called about once in a millisecond of work. */
void pause_set(PauseFunc func, gpointer data);

extern _Thread_local gint64 pause_work_left;
void pause_now(void);

static inline void pause_after(guint64 work)
{
    pause_work_left -= (gint64)work;
    if (G_UNLIKELY(pause_work_left < 0))
        pause_now();
}
