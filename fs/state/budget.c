#include "fs/state/budget.h"

#include "fs/state/steps.h"

enum {
    VERSIONS_SPARED = 2,
    /* A tenth more is dropped than needed, so that not every step has to list all histories. */
    SLACK_SHARE = 10,
};

/* A copy that may go. */
typedef struct {
    char *path;
    Step step;
    gboolean plain;
} Copy;

static void copy_clear(Copy *copy)
{
    g_free(copy->path);
    g_free(copy->step.file);
}

static void gather(int dir, const char *path, const GArray *steps, gpointer copies)
{
    const gboolean plain = steps_are_of_plain_file(dir);
    guint versions = 0;
    for (guint i = steps->len; i-- > 0;) {
        Copy copy = {NULL, g_array_index(steps, Step, i), plain};
        if (copy.step.cause == CAUSE_REMOVAL ||
            (!plain && (i == 0 || versions++ < VERSIONS_SPARED)))
            continue;
        copy.path = g_strdup(path);
        copy.step.file = g_strdup(copy.step.file);
        g_array_append_val(copies, copy);
    }
}

static gint compare_copies(gconstpointer a, gconstpointer b)
{
    const Copy *first = a;
    const Copy *second = b;
    if (first->plain != second->plain)
        return first->plain ? -1 : 1;
    if (first->step.time != second->step.time)
        return first->step.time < second->step.time ? -1 : 1;
    return (gint)first->step.number - (gint)second->step.number;
}

/* The copies that may be dropped, in the order in which to drop them. Sets the budget's count of
 * used bytes to their size. */
static GArray *list_copies(State *state)
{
    GArray *copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_array_set_clear_func(copies, (GDestroyNotify)copy_clear);
    g_auto(Fd) files = state_find(state, "");
    steps_walk(files, "", gather, copies);
    g_array_sort(copies, compare_copies);
    StateBudget *budget = state_budget(state);
    budget->counted = TRUE;
    budget->used = 0;
    for (guint i = 0; i < copies->len; i++)
        budget->used += g_array_index(copies, Copy, i).step.size;
    return copies;
}

static void drop(State *state, const Copy *copy)
{
    g_auto(Fd) dir = state_find(state, copy->path);
    step_remove(dir, &copy->step);
    state_budget(state)->used -= copy->step.size;
}

void budget_charge(State *state, guint64 size)
{
    StateBudget *budget = state_budget(state);
    budget->used += size;
    if (budget->counted && budget->used <= budget->limit)
        return;
    g_autoptr(GArray) copies = list_copies(state);
    const guint64 goal = budget->limit - budget->limit / SLACK_SHARE;
    const gboolean over = budget->used > budget->limit;
    for (guint i = 0; over && i < copies->len && budget->used > goal; i++)
        drop(state, &g_array_index(copies, Copy, i));
}

gboolean budget_make_room(State *state)
{
    g_autoptr(GArray) copies = list_copies(state);
    guint dropped = 0;
    for (; dropped < copies->len && g_array_index(copies, Copy, dropped).plain; dropped++)
        drop(state, &g_array_index(copies, Copy, dropped));
    if (dropped > 0)
        g_message("the disk is full, so the history dropped its copies of files that pass through");
    return dropped > 0;
}

typedef struct {
    guint steps;
    guint64 bytes;
} Tally;

static void forget(int dir, const char *path, const GArray *steps, gpointer data)
{
    Tally *tally = data;
    for (guint i = steps->len; i-- > 0;) {
        const Step *step = &g_array_index(steps, Step, i);
        step_remove(dir, step);
        const gboolean gone = faccessat(dir, step->file, F_OK, AT_SYMLINK_NOFOLLOW) != 0;
        tally->steps += gone;
        tally->bytes += gone ? step->size : 0;
    }
    steps_set_of_plain_file(dir, FALSE);
    unlinkat(dir, UNDONE_NAME, 0);
    unlinkat(dir, TRAITS_NAME, 0);
    dir_sync(dir);
}

static void forget_all(int dir, const char *path, gpointer tally)
{
    steps_walk(dir, path, forget, tally);
}

guint budget_forget(State *state, const char *path, guint64 *freed)
{
    Tally tally = {0};
    state_walk(state, path, forget_all, &tally);
    state_budget(state)->counted = FALSE;
    *freed += tally.bytes;
    return tally.steps;
}
