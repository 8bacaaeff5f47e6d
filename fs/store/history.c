#include "fs/store/history.h"

#include <stdio.h>

#include "formats/schema.h"
#include "fs/store/replace.h"

enum {
    STEPS_KEPT = 100,
    READ_HINTS_LIMIT = 4 * LARGEST_GAME_FILE
};

static const char *const CAUSE_NAMES[] = {"found", "edit", "restore", "removal"};

void content_clear(Content *content)
{
    g_clear_pointer(&content->bytes, g_bytes_unref);
    g_clear_pointer(&content->read_hints, g_free);
    fd_close(g_steal_fd(&content->model));
}

gboolean content_read(Spot spot, Content *content, GError **error)
{
    struct stat status;
    content->model = file_open(spot.dir, spot.name, &status);
    if (content->model >= 0) {
        content->bytes = fd_map(content->model, &status);
    } else if (errno == ELOOP) {
        char target[PATH_MAX];
        const gssize length = readlinkat(spot.dir, spot.name, target, sizeof target);
        content->bytes = length >= 0 ? g_bytes_new(target, (gsize)length) : NULL;
        content->is_link = TRUE;
    }
    return content->bytes || errno == ENOENT || fail_with_errno(error, "cannot read");
}

gboolean content_equal(const Content *a, const Content *b)
{
    if (!a->bytes || !b->bytes)
        return a->bytes == b->bytes;
    return a->is_link == b->is_link && g_bytes_equal(a->bytes, b->bytes);
}

static gboolean link_put(Spot spot, GBytes *target_bytes, GError **error)
{
    g_autofree char *target =
        g_strndup(g_bytes_get_data(target_bytes, NULL), g_bytes_get_size(target_bytes));
    g_auto(Temporary) temporary = TEMPORARY_INIT;
    if (!temporary_open(&temporary, spot.dir, TEMPORARY_PREFIX, error))
        return FALSE;
    if (unlinkat(spot.dir, temporary.name, 0) != 0 ||
        symlinkat(target, spot.dir, temporary.name) != 0)
        return fail_with_errno(error, "cannot make a symbolic link");
    return temporary_put(&temporary, spot.name, PUT_OVER, error);
}

gboolean content_put(Spot spot, const Content *content, GError **error)
{
    g_autoptr(GBytes) bytes = content->bytes ? g_bytes_ref(content->bytes) : g_bytes_new(NULL, 0);
    const gboolean put =
        content->is_link ? link_put(spot, bytes, error)
                         : file_put(spot, bytes, (Likeness){content->model, 0644}, PUT_OVER, error);
    return put && dir_commit(spot.dir, error);
}

static void step_clear(Step *step)
{
    g_free(step->file);
}

/* A step's file is named STEP_PREFIX NUMBER-TIME-CAUSE-DIGEST. */
static gboolean step_parse(const char *file, Step *step)
{
    if (!g_str_has_prefix(file, STEP_PREFIX))
        return FALSE;
    g_auto(GStrv) parts = g_strsplit(file + strlen(STEP_PREFIX), "-", 4);
    guint64 number = 0;
    guint64 time = 0;
    if (g_strv_length(parts) != 4 ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, G_MAXINT32, &number, NULL) ||
        !g_ascii_string_to_unsigned(parts[1], 10, 0, G_GUINT64_CONSTANT(1) << 37, &time, NULL))
        return FALSE;
    for (Cause cause = CAUSE_FOUND; cause <= CAUSE_REMOVAL; cause++) {
        if (g_str_equal(parts[2], CAUSE_NAMES[cause])) {
            *step = (Step){(guint32)number, (gint64)time, cause, g_strdup(file)};
            return TRUE;
        }
    }
    return FALSE;
}

static gint compare_steps(gconstpointer a, gconstpointer b)
{
    return (gint)((const Step *)a)->number - (gint)((const Step *)b)->number;
}

/* NULL with errno if the directory cannot be listed. */
static GArray *list_steps(int dir)
{
    g_autoptr(GPtrArray) names = dir_list(dir);
    if (!names)
        return NULL;
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(steps, (GDestroyNotify)step_clear);
    for (guint i = 0; i < names->len; i++) {
        Step step;
        if (step_parse(names->pdata[i], &step))
            g_array_append_val(steps, step);
    }
    g_array_sort(steps, compare_steps);
    return steps;
}

GArray *history_list(const State *state, const char *path)
{
    g_auto(Fd) dir = state_find(state, path);
    GArray *steps = dir >= 0 ? list_steps(dir) : NULL;
    return steps ? steps : g_array_new(FALSE, FALSE, sizeof(Step));
}

static char *read_hints_name(guint32 number)
{
    return g_strdup_printf(READ_HINTS_PREFIX "%06u", number);
}

static gboolean read_step(int dir, const Step *step, Content *content, GError **error)
{
    if (step->cause == CAUSE_REMOVAL)
        return TRUE;
    if (!content_read((Spot){dir, step->file}, content, error))
        return FALSE;
    if (!content->bytes || !bytes_have_digest(content->bytes, strrchr(step->file, '-') + 1))
        return fail(error, EIO, "the copy is damaged");
    g_autofree char *name = read_hints_name(step->number);
    g_autoptr(GBytes) read_hints = file_read(dir, name, READ_HINTS_LIMIT);
    if (read_hints)
        content->read_hints =
            g_strndup(g_bytes_get_data(read_hints, NULL), g_bytes_get_size(read_hints));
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

static gboolean is_recorded(int dir, const GArray *steps, Cause cause, const Content *content)
{
    if (steps->len == 0)
        return content->bytes == NULL;
    g_auto(Content) last = CONTENT_INIT;
    return read_step(dir, &g_array_index(steps, Step, steps->len - 1), &last, NULL) &&
           content_equal(&last, content) &&
           (cause == CAUSE_FOUND || g_strcmp0(last.read_hints, content->read_hints) == 0);
}

static void prune(int dir, const GArray *steps)
{
    for (guint i = 1; i + STEPS_KEPT < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        g_autofree char *read_hints = read_hints_name(step->number);
        unlinkat(dir, step->file, 0);
        unlinkat(dir, read_hints, 0);
    }
}

static gboolean put_read_hints(int dir, guint32 number, const char *read_hints, GError **error)
{
    g_autofree char *name = read_hints_name(number);
    if (!read_hints) {
        unlinkat(dir, name, 0); /* of a step that was cut short */
        return TRUE;
    }
    g_autoptr(GBytes) bytes = g_bytes_new(read_hints, strlen(read_hints));
    return file_put((Spot){dir, name}, bytes, (Likeness){-1, 0600}, PUT_OVER, error);
}

/* With `leaving`, tries a link to that file in place of a copy. */
static gboolean add_step(int dir, Cause cause, const Content *content, const Spot *leaving,
                         GError **error)
{
    g_autoptr(GArray) steps = list_steps(dir);
    if (!steps)
        return fail_with_errno(error, "cannot read");
    if (is_recorded(dir, steps, cause, content))
        return TRUE;
    const guint32 number = steps->len ? g_array_index(steps, Step, steps->len - 1).number + 1 : 0;
    g_autofree char *digest = content->bytes ? bytes_digest(content->bytes) : g_strdup("0");
    g_autofree char *file = g_strdup_printf(
        STEP_PREFIX "%06u-%" G_GINT64_FORMAT "-%s-%s", number, g_get_real_time() / G_USEC_PER_SEC,
        CAUSE_NAMES[content->bytes ? cause : CAUSE_REMOVAL], digest);
    if (!put_read_hints(dir, number, content->read_hints, error))
        return FALSE;
    const gboolean linked =
        leaving && linkat(leaving->dir, leaving->name, dir, file, 0) == 0 && dir_sync(dir);
    if (!linked && !content_put((Spot){dir, file}, content, error))
        return FALSE;
    prune(dir, steps);
    return TRUE;
}

static gboolean record(State *state, const char *path, Cause cause, const Content *content,
                       const Spot *leaving, GError **error)
{
    g_auto(Fd) dir = state_make(state, path, error);
    if (dir >= 0 && add_step(dir, cause, content, leaving, error))
        return TRUE;
    g_prefix_error(error, "cannot keep the history: ");
    return FALSE;
}

gboolean history_record(State *state, const char *path, Cause cause, const Content *content,
                        GError **error)
{
    return record(state, path, cause, content, NULL, error);
}

gboolean history_keep(State *state, const char *path, Spot spot, GError **error)
{
    g_auto(Content) content = CONTENT_INIT;
    struct stat status;
    if (!content_read(spot, &content, error))
        return FALSE;
    /* A linked file can go on changing, through an open descriptor or another name; so only one
     * that would take long to copy is linked. */
    const gboolean sole = content.model >= 0 && fstat(content.model, &status) == 0 &&
                          status.st_nlink == 1 && status.st_size > LARGEST_GAME_FILE;
    return record(state, path, CAUSE_FOUND, &content, sole ? &spot : NULL, error);
}
