/* Where a Mac file's Finder type is kept off the Mac: in `._NAME` or `.AppleDouble/NAME`, in
 * `.finf/NAME` with `.rsrc/NAME`, or in an extended attribute. Paths are those of the file itself.
 * A sidecar that cannot be moved stays where it is, and the log says so. */
#pragma once

#include "fs/source/source.h"

gboolean name_is_sidecar(const char *folder_name, const char *name);
/* The paths that a file's sidecars would have, from its folder; NULL-terminated. */
GStrv sidecar_paths(const char *name);

typedef enum {
    CARRIER_NONE,
    CARRIER_SIDECAR,
    CARRIER_DISK, /* of a Mac */
    CARRIER_ATTRIBUTE,
} SidecarCarrier;

typedef struct {
    SidecarCarrier carrier;
    char code[5]; /* empty if the carrier gives none */
} FinderType;

FinderType finder_type_of(const Source *source, const char *path);
/* Whether any file in this folder has a sidecar. */
gboolean sidecars_are_used(const Source *source, const char *folder);
/* Gives a file of a Mac's disk the type. Elsewhere, writes that into the file's sidecar, or makes
 * one like those of its folder. */
gboolean finder_type_set(const Source *source, const char *path, const char *type, GError **error);
/* Only on a Mac's disk. */
gboolean finder_creator_set(const Source *source, const char *path, const char *creator,
                            GError **error);

/* On a Mac's disk, a file has the attributes user.hfs.type and user.hfs.creator, and no others.
 * The first gives one, or all their names if `name` is NULL; or NULL with errno. */
GBytes *finder_attribute(const Source *source, const char *path, const char *name);
int finder_attribute_set(const Source *source, const char *path, const char *name, Bytes value);

void sidecars_move(const Source *source, const char *from, const char *to);
/* For a game file that has been removed, and is still open as `model`: takes its sidecars and its
 * attributes into the state. The second gives them to a new file of that name. */
void sidecars_put_away(const Source *source, const char *path, int model);
void sidecars_put_back(const Source *source, const char *path);
