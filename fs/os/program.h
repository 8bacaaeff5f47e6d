/* The programs that use a mount. FUSE names the thread that asks, and an editor may read a file in
 * one thread and save it in another. A program is held by its directory in /proc, so a later one
 * with the same number is another.
 *
 * Nothing here reads /proc/N/stat. That would wait for a process that is in execve, which may be
 * waiting for the daemon to close a file. */
#pragma once

#include "fs/os/io.h"

typedef struct Program Program;

/* An array of the Programs that have asked, with the last one at its end. */
GPtrArray *programs_new(void);
/* The program of a thread, which the array holds; NULL if this process cannot see it. */
Program *programs_find(GPtrArray *programs, pid_t thread);

/* NULL is allowed. */
Program *program_ref(Program *program);
void program_unref(Program *program);

/* As far as was noticed when the last new one asked. */
gboolean program_has_ended(const Program *program);
/* This looks. */
gboolean program_is_running(const Program *program);
