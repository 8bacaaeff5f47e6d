#include "fs/state/history.h"

#include "formats/model/schema.h"
#include "fs/os/disk.h"
#include "fs/os/syncs.h"
#include "fs/os/temporary.h"
#include "fs/state/budget.h"

enum {
    STEPS_KEPT = 100,
    NUMBERING_LIMIT = 4 * LARGEST_GAME_FILE
};

GArray *history_list(const State *state, const char *path)
{
    g_auto(Fd) dir = state_find(state, path);
    GArray *steps = dir >= 0 ? steps_list(dir) : NULL;
    return steps ? steps : g_array_new(FALSE, FALSE, sizeof(Step));
}

static char *numbering_of(int dir, const Step *step)
{
    g_autofree char *name = step_numbering_name(step->stored_number);
    return file_read_text(dir, name, NUMBERING_LIMIT);
}

static gboolean has_digest_of(const Step *step, const Content *content)
{
    return content_has_digest(content, strrchr(step->file, '-') + 1);
}

static gboolean read_step(int dir, const Step *step, Content *content, GError **error)
{
    if (step->cause == CAUSE_REMOVAL)
        return TRUE;
    if (!content_read((DirEntry){dir, step->file}, content, error))
        return FALSE;
    if (!content->bytes || !has_digest_of(step, content))
        return fail(error, EIO, "the copy is damaged");
    content->numbering = numbering_of(dir, step);
    return TRUE;
}

gboolean history_read(const State *state, const char *path, const Step *step, Content *content,
                      GError **error)
{
    g_auto(Fd) dir = state_find(state, path);
    if (read_step(dir, step, content, error))
        return TRUE;
    g_prefix_error(error, "step %u: ", step->number);
    return FALSE;
}

static gboolean is_copy_of(int dir, const Step *step, const Content *content)
{
    if (content->bytes && !content->is_link && !content->huge_size)
        return step->cause != CAUSE_REMOVAL &&
               file_holds((DirEntry){dir, step->file}, content->bytes) &&
               has_digest_of(step, content);
    g_auto(Content) copy = CONTENT_INIT;
    return read_step(dir, step, &copy, NULL) && content_equal(&copy, content);
}

static gboolean is_recorded(int dir, const GArray *steps, StepCause cause, const Content *content)
{
    if (steps->len == 0)
        return content->bytes == NULL;
    const Step *last = &g_array_index(steps, Step, steps->len - 1);
    g_autofree char *numbering = cause == CAUSE_FOUND ? NULL : numbering_of(dir, last);
    return is_copy_of(dir, last, content) &&
           (cause == CAUSE_FOUND || g_strcmp0(numbering, content->numbering) == 0);
}

static gboolean put_numbering(int dir, guint32 number, const char *numbering, GError **error)
{
    g_autofree char *name = step_numbering_name(number);
    if (!numbering) {
        unlinkat(dir, name, 0); /* of a step that was cut short */
        return TRUE;
    }
    g_autoptr(GBytes) bytes = g_bytes_new(numbering, strlen(numbering));
    return file_put((DirEntry){dir, name}, bytes, (FileAttributes){-1, 0600}, PUT_OVER, error);
}

typedef struct {
    StepCause cause;
    const Content *content;
    gboolean plain;
    const DirEntry *leaving; /* the file itself, if that may be linked in place of a copy */
    gint64 burst;            /* 0 for the present one */
} Addition;

/* Fails with EXDEV if only a copy will do. So it is with a placeholder (io.h), whose content was
 * read from another file than the one that has the name. */
static gboolean link_leaving(DirEntry to, const Addition *addition)
{
    const DirEntry *leaving = addition->leaving;
    struct stat named;
    struct stat read;
    errno = EXDEV;
    if (!leaving || !file_status(leaving->dir, leaving->name, &named) ||
        fstat(addition->content->model, &read) != 0)
        return FALSE;
    errno = EXDEV;
    return same_file(&named, &read) && linkat(leaving->dir, leaving->name, to.dir, to.name, 0) == 0;
}

/* A linked file can go on changing through an open descriptor, so a copy is better, unless the file
 * is huge. */
static gboolean put_copy(DirEntry to, const Addition *addition, GError **error)
{
    const gboolean huge = addition->content->huge_size != 0;
    if (huge && link_leaving(to, addition))
        return dir_commit(to.dir, error);
    if (huge && errno != EXDEV)
        return fail(error, EFBIG, "it is too large to copy");
    g_autoptr(GError) trouble = NULL;
    /* The file that was found does not change before its copy is synced, so a power cut that tears
     * the copy loses nothing. This spares its first edit one wait for the disk. */
    if ((addition->cause == CAUSE_FOUND ? content_put_gathered : content_put)(to, addition->content,
                                                                              &trouble))
        return TRUE;
    if ((trouble->code == EFBIG || errno_is_full(trouble->code)) && link_leaving(to, addition))
        return dir_commit(to.dir, error);
    g_propagate_error(error, g_steal_pointer(&trouble));
    return FALSE;
}

/* If the last step is of this very file as it was found, then the edit that it was for may have
 * been cut short before the copy was synced. Has it synced now, or drops it if it is torn. */
static void finish_last_step(int dir, GArray *steps, const Content *content)
{
    const Step *last = steps->len > 0 ? &g_array_index(steps, Step, steps->len - 1) : NULL;
    if (!last || last->cause != CAUSE_FOUND || !content->bytes || content->is_link ||
        content->huge_size || !has_digest_of(last, content))
        return;
    struct stat status;
    g_auto(Fd) copy = file_open(dir, last->file, &status);
    if (copy >= 0 && fd_holds(copy, content->bytes)) {
        syncs_take(g_steal_fd(&copy));
        dir_sync(dir);
        return;
    }
    step_remove(dir, last);
    g_array_set_size(steps, steps->len - 1);
}

/* `added` gets the name of the new step's file, if there is one. */
static gboolean add_step(State *state, int dir, const Addition *addition, char **added,
                         GError **error)
{
    const Content *content = addition->content;
    g_autoptr(GArray) steps = steps_list(dir);
    if (!steps)
        return fail_with_errno(error, "cannot read");
    if (addition->cause == CAUSE_FOUND)
        finish_last_step(dir, steps, content);
    /* What was ever a game file is kept as one. */
    if (steps->len == 0 || !addition->plain)
        steps_set_of_plain_file(dir, addition->plain);
    if (is_recorded(dir, steps, addition->cause, content))
        return TRUE;
    const guint32 number = steps->len ? g_array_index(steps, Step, steps->len - 1).number + 1 : 0;
    g_autofree char *digest = content_digest(content);
    g_autofree char *file =
        step_file_name(number, addition->burst ? addition->burst : state_burst(state),
                       content->bytes ? addition->cause : CAUSE_REMOVAL, digest);
    if (!put_numbering(dir, number, content->numbering, error) ||
        !put_copy((DirEntry){dir, file}, addition, error))
        return FALSE;
    *added = g_steal_pointer(&file);
    for (guint i = 1; i + STEPS_KEPT < steps->len; i++)
        step_remove(dir, &g_array_index(steps, Step, i));
    budget_charge(state, content_size(content));
    return TRUE;
}

static gboolean record(State *state, const char *path, const Addition *addition, GError **error)
{
    if (!addition->burst)
        state_join_burst(state);
    gboolean added = state_begin(state, error);
    if (added) {
        syncs_gather();
        g_auto(Fd) dir = state_make(state, path, error);
        g_autofree char *file = NULL;
        added = dir >= 0 && add_step(state, dir, addition, &file, error);
        if (!syncs_run() && added)
            added = fail_with_errno(error, "cannot write to the disk");
        /* After a failed sync the copy may be only in memory, and the kernel does not write it
         * again. It must go, or the next try would take the file for recorded. */
        if (!added && file && addition->cause == CAUSE_FOUND)
            unlinkat(dir, file, 0);
    }
    if (!added)
        g_prefix_error(error, "cannot keep the history: ");
    return added;
}

gboolean history_record(State *state, const char *path, const Content *content, StepOrigin origin,
                        GError **error)
{
    const Addition addition = {
        .cause = origin.cause, .content = content, .plain = origin.plain, .burst = origin.burst};
    return content->huge_size || record(state, path, &addition, error);
}

gboolean history_record_removal(State *state, const char *path, GError **error)
{
    g_autoptr(GArray) steps = history_list(state, path);
    return steps->len == 0 ||
           record(state, path, &(Addition){CAUSE_REMOVAL, &(Content)CONTENT_INIT, TRUE}, error);
}

static gboolean pass_over(const char *path, const char *why)
{
    g_message("%s: not kept in the history: %s", path, why);
    return TRUE;
}

gboolean history_keep(State *state, const char *path, DirEntry entry, HistoryKeeping keeping,
                      GError **error)
{
    struct stat status;
    if (!file_status(entry.dir, entry.name, &status))
        return errno == ENOENT || fail_with_errno(error, "cannot read");
    const gboolean linkable =
        (keeping & KEEP_LEAVING) && S_ISREG(status.st_mode) && status.st_nlink == 1;
    const gboolean huge = status.st_size > LARGEST_GAME_FILE;
    const gboolean plain = !(keeping & KEEP_GAME) || huge;
    if ((huge && !linkable) || (plain && (guint64)status.st_size > state_budget(state)->limit / 2))
        return pass_over(path, "it is too large");
    g_auto(Fd) home = plain ? state_find(state, "") : -1;
    if (plain && disk_is_short(home >= 0 ? home : entry.dir, (guint64)status.st_size))
        return pass_over(path, "the disk is nearly full");
    g_auto(Content) content = CONTENT_INIT;
    g_autoptr(GError) trouble = NULL;
    if (content_read(entry, &content, &trouble) &&
        record(state, path, &(Addition){CAUSE_FOUND, &content, plain, linkable ? &entry : NULL},
               &trouble))
        return TRUE;
    if (errno_is_full(trouble->code) || (huge && trouble->code == EFBIG))
        return pass_over(path, trouble->message);
    g_propagate_error(error, g_steal_pointer(&trouble));
    return FALSE;
}
