#include "fs/cli/vigil.h"

#include <sys/statvfs.h>

#include "fs/cli/cli.h"

enum {
    KNOCK_EVERY = G_USEC_PER_SEC,
    LONGEST_SILENCE = 30 * G_USEC_PER_SEC,
};

typedef enum {
    SIGN_ANSWERED = 1,
    SIGN_OVER,
} Sign;

struct Vigil {
    const char *mountpoint;
    const char *complaint;
    GAsyncQueue *to_knocker;
    GAsyncQueue *to_judge;
    GThread *knocker;
    GThread *judge;
};

static gpointer knock(gpointer data)
{
    const Vigil *vigil = data;
    struct statvfs status;
    while (!g_async_queue_timeout_pop(vigil->to_knocker, KNOCK_EVERY))
        if (statvfs(vigil->mountpoint, &status) == 0)
            g_async_queue_push(vigil->to_judge, GINT_TO_POINTER(SIGN_ANSWERED));
    g_async_queue_push(vigil->to_judge, GINT_TO_POINTER(SIGN_OVER));
    return NULL;
}

static gpointer judge(gpointer data)
{
    const Vigil *vigil = data;
    gpointer sign = NULL;
    while ((sign = g_async_queue_timeout_pop(vigil->to_judge, LONGEST_SILENCE)))
        if (GPOINTER_TO_INT(sign) == SIGN_OVER)
            return NULL;
    cli_fail("%s", vigil->complaint);
    _exit(STATUS_ERRORS);
}

Vigil *vigil_begin(const char *mountpoint, const char *complaint)
{
    Vigil *vigil = g_new(Vigil, 1);
    *vigil = (Vigil){mountpoint, complaint, g_async_queue_new(), g_async_queue_new()};
    vigil->knocker = g_thread_new("savefs-knock", knock, vigil);
    vigil->judge = g_thread_new("savefs-judge", judge, vigil);
    return vigil;
}

void vigil_end(Vigil *vigil)
{
    g_async_queue_push(vigil->to_knocker, GINT_TO_POINTER(SIGN_OVER));
    g_thread_join(vigil->knocker);
    g_thread_join(vigil->judge);
    g_async_queue_unref(vigil->to_knocker);
    g_async_queue_unref(vigil->to_judge);
    g_free(vigil);
}
