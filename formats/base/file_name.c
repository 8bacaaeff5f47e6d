#include "formats/base/file_name.h"

#include <fnmatch.h>

gboolean file_name_matches(const char *file_name, const char *pattern)
{
    /* A Mac keeps the type of `map1.hmb` in a sidecar named `._map1.hmb`. */
    if (g_str_has_prefix(file_name, "._"))
        return FALSE;
    /* Each file of a folder meets some hundred patterns, most of which end otherwise. */
    const char wanted = *pattern ? pattern[strlen(pattern) - 1] : '\0';
    const char last = *file_name ? file_name[strlen(file_name) - 1] : '\0';
    if (g_ascii_isalnum(wanted) && g_ascii_isalnum(last) &&
        g_ascii_tolower(wanted) != g_ascii_tolower(last))
        return FALSE;
    return fnmatch(pattern, file_name, FNM_CASEFOLD) == 0;
}

gboolean file_name_is_picture(const char *file_name)
{
    static const char *const SUFFIXES[] = {".png", ".jpg", ".jpeg", ".gif",
                                           ".bmp", ".pvr", ".tga",  ".tiff"};
    const char *suffix = strrchr(file_name, '.');
    for (gsize i = 0; suffix && i < G_N_ELEMENTS(SUFFIXES); i++)
        if (g_ascii_strcasecmp(suffix, SUFFIXES[i]) == 0)
            return TRUE;
    return FALSE;
}
