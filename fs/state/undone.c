#include "fs/state/undone.h"

#include "fs/os/temporary.h"

enum {
    UNDONE_LIMIT = 16 << 20
};

GStrv undone_read(const State *state, const char *path)
{
    g_auto(Fd) dir = state_find(state, path);
    g_autofree char *text = dir >= 0 ? file_read_text(dir, UNDONE_NAME, UNDONE_LIMIT) : NULL;
    return g_strsplit(text ? text : "", "\n", -1);
}

static char *line_of_undo(gint64 burst)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " undo", burst);
}

static char *line_of_step(const Step *step, const char *within)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " %u %s", step->burst, step->stored_number, within);
}

gboolean step_is_undo(GStrv undone, const Step *step)
{
    g_autofree char *line = line_of_undo(step->burst);
    return step->cause != CAUSE_FOUND && g_strv_contains((const char *const *)undone, line);
}

gboolean step_is_undone(GStrv undone, const Step *step, const char *within)
{
    g_autofree char *start = line_of_step(step, "");
    for (char **line = undone; *line; line++)
        if (g_str_has_prefix(*line, start) && path_below(*line + strlen(start), within))
            return TRUE;
    return FALSE;
}

/* The lines of steps that are no longer kept go. */
static gboolean add_line(State *state, const char *path, const char *added, GError **error)
{
    g_auto(GStrv) lines = undone_read(state, path);
    g_auto(Fd) dir = state_make(state, path, error);
    g_autoptr(GArray) steps = dir >= 0 ? steps_list(dir) : NULL;
    if (!steps)
        return dir >= 0 && fail_with_errno(error, "cannot read the history");
    GString *text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        const gint64 burst = g_ascii_strtoll(*line, NULL, 10);
        gboolean kept = FALSE;
        for (guint i = 0; i < steps->len && !kept; i++)
            kept = g_array_index(steps, Step, i).burst == burst;
        if ((kept || burst == state_burst(state)) && !g_str_equal(*line, added))
            g_string_append_printf(text, "%s\n", *line);
    }
    g_string_append_printf(text, "%s\n", added);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    return file_put((DirEntry){dir, UNDONE_NAME}, bytes, (FileAttributes){-1, 0600}, PUT_OVER,
                    error);
}

gboolean undone_begin(State *state, const char *path, GError **error)
{
    g_autofree char *line = line_of_undo(state_burst(state));
    return add_line(state, path, line, error);
}

gboolean undone_add(State *state, const char *path, const Step *step, const char *within,
                    GError **error)
{
    g_autofree char *line = line_of_step(step, within);
    return add_line(state, path, line, error);
}
