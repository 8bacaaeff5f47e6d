/* What can be asked of a container that is open. */
#include "fs/source/container/private.h"

const char *container_folder(const Container *container)
{
    return container->folder->path;
}

const char *container_state(const Container *container)
{
    return container->state_path;
}

const char *container_keep(const Container *container)
{
    return container->keep_path;
}

gboolean container_is_image(const Container *container)
{
    return container && container->listing->kind->change;
}

const char *container_finder_codes(const Container *container, const char *path)
{
    const WorkingEntry *entry =
        container_is_image(container) ? working_entry(container->folder, path) : NULL;
    return entry && S_ISREG(entry->item.mode) && !strstr(path, RESOURCES_NAME "/")
               ? entry->item.codes
               : NULL;
}

gboolean container_may_save(const Container *container, GError **error)
{
    if (!container)
        return TRUE;
    if (container->trouble)
        return fail(error, container->trouble->code, "%s: %s", container->file.name,
                    container->trouble->message);
    if (faccessat(container->file.dir, container->file.name, W_OK, 0) != 0 ||
        (!container_is_image(container) && faccessat(container->file.dir, ".", W_OK, 0) != 0))
        return fail_with_errno(error, "%s", container->file.name);
    return !container_is_image(container) ||
           container->listing->kind->is_free(container->file, error);
}
