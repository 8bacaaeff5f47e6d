#include "fs/os/program.h"

#define GROUP_LABEL "\nTgid:"

enum {
    STATUS_START = 512 /* bytes, which have the thread group */
};

struct Program {
    pid_t id;
    Fd dir; /* -1 once it has ended */
};

static void program_clear(gpointer program)
{
    fd_close(((Program *)program)->dir);
}

Program *program_ref(Program *program)
{
    return program ? g_rc_box_acquire(program) : NULL;
}

void program_unref(Program *program)
{
    if (program)
        g_rc_box_release_full(program, program_clear);
}

gboolean program_has_ended(const Program *program)
{
    return program->dir < 0;
}

GPtrArray *programs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)program_unref);
}

static gboolean has_thread(const Program *program, pid_t thread)
{
    char name[sizeof "task/-2147483648"];
    g_snprintf(name, sizeof name, "task/%d", thread);
    return faccessat(program->dir, name, F_OK, 0) == 0;
}

gboolean program_is_running(const Program *program)
{
    return !program_has_ended(program) && has_thread(program, program->id);
}

static Program *program_new(pid_t thread)
{
    g_autofree char *status_path = g_strdup_printf("/proc/%d/status", thread);
    g_auto(Fd) status = open(status_path, O_RDONLY | O_CLOEXEC);
    char text[STATUS_START + 1] = "";
    const char *group = read(status, text, STATUS_START) > 0 ? strstr(text, GROUP_LABEL) : NULL;
    if (!group)
        return NULL;
    const pid_t id = (pid_t)g_ascii_strtoll(group + strlen(GROUP_LABEL), NULL, 10);
    g_autofree char *path = g_strdup_printf("/proc/%d", id);
    Program found = {id, open(path, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    return found.dir >= 0 ? g_rc_box_dup(sizeof found, &found) : NULL;
}

Program *programs_find(GPtrArray *programs, pid_t thread)
{
    for (guint i = programs->len; thread > 0 && i-- > 0;) {
        Program *program = programs->pdata[i];
        if (has_thread(program, thread)) {
            g_ptr_array_add(programs, g_ptr_array_steal_index(programs, i));
            return program;
        }
        if (!has_thread(program, program->id)) {
            fd_close(g_steal_fd(&program->dir));
            g_ptr_array_remove_index(programs, i);
        }
    }
    Program *program = thread > 0 ? program_new(thread) : NULL;
    if (program)
        g_ptr_array_add(programs, program);
    return program;
}
