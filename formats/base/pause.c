#include "formats/base/pause.h"

#include <errno.h>

enum {
    WORK_BETWEEN_PAUSES = 256 << 10
};

_Thread_local gint64 pause_work_left;
static _Thread_local PauseFunc pause_func;
static _Thread_local gpointer pause_data;

void pause_set(PauseFunc func, gpointer data)
{
    pause_func = func;
    pause_data = data;
}

void pause_now(void)
{
    const PauseFunc func = pause_func;
    const int code = errno;
    pause_func = NULL;
    if (func)
        func(pause_data);
    pause_func = func;
    pause_work_left = WORK_BETWEEN_PAUSES;
    errno = code;
}
