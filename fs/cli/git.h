/* What the commands that serve git share. Git runs them at the top of its work tree, on files with
 * names and places of its own choice. */
#pragma once

#include "formats/detect/detector.h"
#include "fs/cli/cli.h"

/* Runs git with these NULL-terminated words, and returns its exit status, or -1. `out` gets its
 * standard output, unless it is NULL. Its errors are shown only with `loud`. */
int git_run(const char *const *words, char **out, gboolean loud);
/* Its output without the last newline, or NULL if it fails. */
char *git_says(const char *const *words);
/* The output for this standard input, which may be NULL; or NULL if it fails. */
GBytes *git_filter(const char *const *words, const GString *input);
/* The same, split at each NUL. */
GPtrArray *git_list(const char *const *words, const GString *input);
/* The paths that differ between two commits; without `to`, between `from` and the index. NULL if
 * there is no such commit. */
GPtrArray *git_changed_paths(const char *from, const char *to);
/* NULL if the commit has no such file. */
GBytes *git_read_blob(const char *commit, const char *path);

/* Where a file of the repository, such as "info/exclude", is; or NULL. */
char *git_own_path(const char *name);
gboolean git_put_file(const char *path, const char *text, int mode, GError **error);
gboolean git_remove_file(const char *path, GError **error);

/* A file of the repository that has a marked block of ours. That comes first, since later lines
 * win. */
typedef struct {
    char *path;
    GString *ours;
    GString *users;
} GitFile;

/* `name` is as for git_own_path, or starts with "./" for a file of the work tree. */
gboolean git_file_read(const char *name, GitFile *file, GError **error);
gboolean git_file_write(const GitFile *file, GError **error);
void git_file_clear(GitFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitFile, git_file_clear)

/* The game directory that a path lies in, which is "" for the top; or NULL. `kind` gets what its
 * `format` says. */
char *git_game_around(const char *path, char **kind);
/* The format of such a directory, or NULL. */
Format *git_format_of(const CliCall *call, const char *game, const char *kind);

/* The formats for a file in this folder of the work tree. */
GPtrArray *git_formats(const CliCall *call, const char *folder);

/* `savefs cat --for-git` prints a game by its fields, a text as it is, and any other file by its
 * size and digest. */
CliStatus git_print_file(const CliCall *call, const char *path);
