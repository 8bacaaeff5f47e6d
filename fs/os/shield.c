#include "fs/os/shield.h"

#define GITDIR_PREFIX "gitdir: "

enum {
    LONGEST_TEXT = 1 << 20
};

gboolean shield_put(int dir)
{
    g_auto(Fd) objects = dir_open(dir, GIT_NAME "/objects", 0755);
    g_auto(Fd) refs = dir_open(dir, GIT_NAME "/refs", 0755);
    g_auto(Fd) git = dir_open(dir, GIT_NAME, 0);
    if (objects < 0 || refs < 0 || git < 0)
        return FALSE;
    if (faccessat(git, "HEAD", F_OK, 0) == 0)
        return TRUE;
    static const char HEAD[] = "ref: refs/heads/savefs\n";
    g_autoptr(GBytes) head = g_bytes_new_static(HEAD, strlen(HEAD));
    return file_put((DirEntry){git, "HEAD"}, head, (FileAttributes){-1, 0644}, PUT_NEW, NULL);
}

void shield_remove(int dir)
{
    g_auto(Fd) git = dir_open(dir, GIT_NAME, 0);
    if (git < 0 || unlinkat(git, "objects", AT_REMOVEDIR) != 0)
        return;
    unlinkat(git, "refs", AT_REMOVEDIR);
    unlinkat(git, "HEAD", 0);
    unlinkat(dir, GIT_NAME, AT_REMOVEDIR);
}

/* NULL also if it is empty. */
static char *read_text(int dir, const char *name)
{
    g_autofree char *text = dir >= 0 ? file_read_text(dir, name, LONGEST_TEXT) : NULL;
    return text && *text ? g_steal_pointer(&text) : NULL;
}

/* In a linked work tree or a submodule, `.git` is a file that names the directory. */
static Fd open_repository(int top)
{
    const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
    g_autofree char *link = read_text(top, GIT_NAME);
    const char *path = GIT_NAME;
    if (link && g_str_has_prefix(link, GITDIR_PREFIX))
        path = g_strchomp(link) + strlen(GITDIR_PREFIX);
    g_auto(Fd) own = openat(top, path, flags);
    g_autofree char *common = read_text(own, "commondir");
    return common ? openat(own, g_strchomp(common), flags) : g_steal_fd(&own);
}

/* The nearest repository above a directory, on the same filesystem; or -1. */
static Fd find_repository(int dir)
{
    g_auto(Fd) here = fcntl(dir, F_DUPFD_CLOEXEC, 0);
    struct stat below;
    while (fstat(here, &below) == 0) {
        const Fd parent = openat(here, "..", O_PATH | O_DIRECTORY | O_CLOEXEC);
        fd_close(here);
        here = parent;
        struct stat status;
        if (!file_status(here, "", &status) || status.st_dev != below.st_dev ||
            same_file(&status, &below))
            break;
        if (faccessat(here, GIT_NAME, F_OK, 0) == 0)
            return open_repository(here);
    }
    return -1;
}

void shield_put_if_excluded(int dir)
{
    if (faccessat(dir, GIT_NAME "/HEAD", F_OK, 0) == 0)
        return;
    g_auto(Fd) git = find_repository(dir);
    g_auto(Fd) info = git >= 0 ? dir_open(git, "info", 0) : -1;
    g_autofree char *excludes = read_text(info, "exclude");
    if (excludes && strstr(excludes, "\n" SHIELD_EXCLUDES))
        shield_put(dir);
}
