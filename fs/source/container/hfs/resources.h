/* A file's resources, as the files `.resources/NAME/TYPE/ID` beside it. Paths are a volume's. */
#pragma once

#include "formats/layers/mac/resources.h"
#include "fs/source/container/hfs/volume.h"

/* How far a path leads into such a folder. */
typedef enum {
    REACHES_NOTHING,
    REACHES_FOLDER,
    REACHES_FILE,
    REACHES_TYPE,
    REACHES_RESOURCE,
} ResourceReach;

typedef struct {
    ResourceReach reach;
    char *file; /* its path, from REACHES_FILE on */
    char type[RESOURCE_TYPE_SIZE];
    gint16 id;
} ResourcePath;

void resource_path_clear(ResourcePath *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResourcePath, resource_path_clear)

/* Fails if the path leads into such a folder, and can name nothing there. */
gboolean resource_path_read(const char *path, ResourcePath *parts, GError **error);

/* Returns the fork's bytes, which `fork` borrows. */
GBytes *hfs_resources_open(const Hfs *hfs, const HfsRecord *file, ResourceFork *fork,
                           GError **error);
/* Lists those of all files in a folder, below the path `above`. */
void hfs_resources_list(const Hfs *hfs, const char *above, const char *folder, GHashTable *items,
                        GHashTable *left_out);
ItemStream *hfs_resource_start(const Hfs *hfs, const ResourcePath *parts, GError **error);

/* A file's traits: its Finder information and its resource fork, as an AppleDouble file. NULL if it
 * has neither a type nor that fork. */
GBytes *hfs_traits(const Hfs *hfs, const HfsRecord *file);
