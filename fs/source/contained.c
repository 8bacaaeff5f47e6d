/* The functions of source.h that have something to do only if the source is a container. */
#include "fs/source/container/container.h"
#include "fs/source/source.h"

static int code_of(gboolean done, GError **error)
{
    const int code = done ? 0 : (*error)->code;
    g_clear_error(error);
    return code;
}

gboolean file_is_container(const char *path)
{
    return container_sniff(path);
}

gboolean source_path_has_finder_types(const char *path)
{
    return container_sniff_image(path);
}

const char *source_finder_codes(const Source *source, const char *path)
{
    return container_finder_codes(source->container, path);
}

gboolean source_keeps_attributes(const Source *source, const char *path)
{
    return !source->container || path_below(GIT_NAME, path);
}

/* tar takes a file without blocks for one of zeros. */
void source_amend_status(const Source *source, struct stat *status)
{
    if (source->container && S_ISREG(status->st_mode))
        status->st_blocks = (status->st_size + S_BLKSIZE - 1) / S_BLKSIZE;
}

void source_amend_names(const Source *source, gboolean is_root, GPtrArray *names)
{
    if (!source->container)
        return;
    for (guint i = names->len; i-- > 0;)
        if (source_hides(source, names->pdata[i]))
            g_ptr_array_remove_index(names, i);
    if (is_root && faccessat(source->keep, STORED_GIT_NAME, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        g_ptr_array_add(names, g_strdup(STORED_GIT_NAME));
}

gboolean source_hides(const Source *source, const char *name)
{
    return container_hides(source->container, name);
}

void source_reveal(const Source *source, const char *folder)
{
    container_reveal(source->container, folder);
}

SourceReading *source_reading_new(const Source *source, const char *path, int fd)
{
    return container_reading_new(source->container, path, fd);
}

void source_reading_free(SourceReading *reading)
{
    container_reading_free(reading);
}

gssize source_read(SourceReading *reading, char *into, gsize size, guint64 offset)
{
    return container_read(reading, into, size, offset);
}

gboolean source_may_save(const Source *source, GError **error)
{
    return container_may_save(source->container, error);
}

int source_begin_altering(const Source *source, SourceAltering altering)
{
    GError *error = NULL;
    return code_of(container_begin_altering(source->container, altering, &error), &error);
}

void source_note_written(const Source *source, const char *path)
{
    container_note_written(source->container, path);
}

int source_end_altering(const Source *source, gboolean may_wait)
{
    GError *error = NULL;
    return code_of(container_end_altering(source->container, may_wait, &error), &error);
}

gboolean source_take_game(const Source *source, const char *path, const Format *format,
                          GError **error)
{
    g_autofree char *codes = format && format->finder_type
                                 ? g_strconcat(format->finder_type, format->finder_creator, NULL)
                                 : NULL;
    return container_take_game(source->container, path, codes, error);
}

void source_refresh(const Source *source)
{
    container_refresh(source->container);
}

guint64 source_hasten(const Source *source)
{
    return container_hasten(source->container);
}

gboolean source_has_stored(const Source *source, guint64 ticket, GError **error)
{
    return container_has_stored(source->container, ticket, error);
}

gint64 source_tick(const Source *source)
{
    return container_tick(source->container);
}

void source_report(const Source *source, SourceProblemFunc func, gpointer data)
{
    container_report(source->container, func, data);
}

void source_revert(const Source *source, const char *path)
{
    container_revert(source->container, path);
}
