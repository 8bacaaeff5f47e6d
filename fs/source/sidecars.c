#include "fs/source/sidecars.h"

#include <stdio.h>
#include <sys/xattr.h>

#include "formats/layers/mac/apple.h"
#include "fs/os/content.h"

#define KEPT_PREFIX RESERVED_PREFIX "sidecar-"
#define KEPT_ATTRIBUTES KEPT_PREFIX "attributes"
#define CREATOR "WILD"

enum {
    CODE_SIZE = 4,
    SIDECAR_HEAD = 4096
};

typedef enum {
    STYLE_BESIDE,
    STYLE_NETATALK,
    STYLE_FINF,
    STYLE_RSRC,
    STYLES
} Style;

static const struct {
    const char *folder;
    const char *prefix;
    const char *kept_name; /* in the state */
} PLACES[STYLES] = {
    {"", "._", KEPT_PREFIX "beside"},
    {".AppleDouble", "", KEPT_PREFIX "appledouble"},
    {".finf", "", KEPT_PREFIX "finf"},
    {".rsrc", "", KEPT_PREFIX "rsrc"},
};

gboolean name_is_sidecar(const char *folder_name, const char *name)
{
    for (Style style = STYLE_NETATALK; style < STYLES; style++)
        if (g_str_equal(folder_name, PLACES[style].folder))
            return TRUE;
    return g_str_has_prefix(name, PLACES[STYLE_BESIDE].prefix);
}

static char *path_of(const char *path, Style style)
{
    const char *name = NULL;
    g_autofree char *above = path_split(path, &name);
    g_autofree char *folder = path_join(above, PLACES[style].folder);
    g_autofree char *own = g_strconcat(PLACES[style].prefix, name, NULL);
    return path_join(folder, own);
}

GStrv sidecar_paths(const char *name)
{
    GStrv paths = g_new0(char *, STYLES + 1);
    for (Style style = 0; style < STYLES; style++)
        paths[style] = path_of(name, style);
    return paths;
}

/* One file's sidecar of one style. */
typedef struct {
    char *path;
    DirEntry entry;
    gboolean exists;
} Sidecar;

static void sidecar_clear(Sidecar *sidecar)
{
    dir_entry_clear(&sidecar->entry);
    g_free(sidecar->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sidecar, sidecar_clear)

/* With `making`, its folder is made if need be. */
static Sidecar sidecar_of(const Source *source, const char *path, Style style, gboolean making)
{
    Sidecar sidecar = {path_of(path, style), DIR_ENTRY_INIT};
    struct stat status;
    sidecar.exists = source_locate(source, sidecar.path, making ? source->status.st_mode & 0777 : 0,
                                   &sidecar.entry) &&
                     file_status(sidecar.entry.dir, sidecar.entry.name, &status) &&
                     S_ISREG(status.st_mode);
    return sidecar;
}

static Bytes finder_info_in(Bytes bytes, gboolean bare)
{
    return bare ? bytes
                : (apple_has_table(bytes, APPLE_DOUBLE) ? apple_find(bytes, APPLE_FINDER_INFO)
                                                        : (Bytes){0});
}

static FinderType type_in(Bytes info, SidecarCarrier carrier)
{
    FinderType type = {carrier};
    if (info.length >= CODE_SIZE)
        memcpy(type.code, info.data, CODE_SIZE);
    return type;
}

static FinderType type_in_attributes(const Source *source, const char *path)
{
    static const char *const NAMES[] = {"user.org.netatalk.Metadata", "user.com.apple.FinderInfo",
                                        "hfs.type"};
    g_auto(DirEntry) entry = DIR_ENTRY_INIT;
    struct stat status;
    g_auto(Fd) fd =
        source_locate(source, path, 0, &entry) ? file_open(entry.dir, entry.name, &status) : -1;
    for (gsize i = 0; fd >= 0 && i < G_N_ELEMENTS(NAMES); i++) {
        char value[SIDECAR_HEAD];
        const gssize length = fgetxattr(fd, NAMES[i], value, sizeof value);
        const Bytes info =
            length > 0 ? finder_info_in((Bytes){value, (gsize)length}, i > 0) : (Bytes){0};
        if (info.length >= CODE_SIZE)
            return type_in(info, CARRIER_ATTRIBUTE);
    }
    return (FinderType){CARRIER_NONE};
}

FinderType finder_type_of(const Source *source, const char *path)
{
    const char *own = source_finder_codes(source, path);
    if (own)
        return type_in((Bytes){own, CODE_SIZE}, CARRIER_DISK);
    for (Style style = 0; style <= STYLE_FINF; style++) {
        g_auto(Sidecar) sidecar = sidecar_of(source, path, style, FALSE);
        g_autoptr(GBytes) head =
            sidecar.exists ? file_read(sidecar.entry.dir, sidecar.entry.name, SIDECAR_HEAD) : NULL;
        if (head)
            return type_in(finder_info_in(bytes_of_gbytes(head), style == STYLE_FINF),
                           CARRIER_SIDECAR);
    }
    return type_in_attributes(source, path);
}

/* The style of the sidecars in a folder; STYLES if it has none. */
static Style style_of_folder(const Source *source, const char *folder)
{
    g_auto(Fd) dir = container_is_image(source->container) ? -1 : dir_open(source->root, folder, 0);
    for (Style style = STYLE_FINF; dir >= 0 && style > STYLE_BESIDE; style--)
        if (faccessat(dir, PLACES[style].folder, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
            return style;
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autoptr(GBytes) head = name_is_sidecar("", names->pdata[i])
                                     ? file_read(dir, names->pdata[i], SIDECAR_HEAD)
                                     : NULL;
        if (head && apple_has_table(bytes_of_gbytes(head), APPLE_DOUBLE))
            return STYLE_BESIDE;
    }
    return STYLES;
}

gboolean sidecars_are_used(const Source *source, const char *folder)
{
    return style_of_folder(source, folder) != STYLES;
}

/* hfsutils gives its own to a file whose creator it does not know. */
static gboolean has_no_creator(const char *code)
{
    return bytes_are_zero(code, CODE_SIZE) || memcmp(code, "????", CODE_SIZE) == 0 ||
           memcmp(code, "UNIX", CODE_SIZE) == 0;
}

/* Puts the type into `text`, which holds the sidecar, or is empty for a new one. FALSE if that is
 * not a sidecar that can be mended. */
static gboolean write_type(GString *text, Style style, const char *type)
{
    char fresh[FINDER_INFO_SIZE] = {0};
    if (text->len == 0 && style != STYLE_FINF) {
        g_autoptr(GString) blank = apple_new(APPLE_DOUBLE);
        g_string_append_len(text, blank->str, (gssize)blank->len);
    }
    if (style != STYLE_FINF && (!apple_has_table(bytes_of_string(text), APPLE_DOUBLE) ||
                                !apple_is_apart(bytes_of_string(text), APPLE_FINDER_INFO)))
        return FALSE;
    if (style == STYLE_FINF && text->len < FINDER_INFO_SIZE)
        g_string_append_len(text, fresh, (gssize)(FINDER_INFO_SIZE - text->len));
    else if (finder_info_in(bytes_of_string(text), style == STYLE_FINF).length < 2 * CODE_SIZE)
        apple_put(text, APPLE_FINDER_INFO, (Bytes){fresh, sizeof fresh});
    char *info = (char *)finder_info_in(bytes_of_string(text), style == STYLE_FINF).data;
    if (info && memcmp(info + CODE_SIZE, fresh, CODE_SIZE) == 0)
        memcpy(info + CODE_SIZE, (const char[]){CREATOR}, CODE_SIZE);
    return info && memcpy(info, type, CODE_SIZE);
}

static gboolean set_type(const Source *source, const char *path, Style style, const char *type,
                         GError **error)
{
    g_auto(Sidecar) sidecar = sidecar_of(source, path, style, FALSE);
    g_auto(Content) content = CONTENT_INIT;
    g_auto(DirEntry) file = DIR_ENTRY_INIT;
    struct stat status;
    g_auto(Fd) model =
        source_locate(source, path, 0, &file) ? file_open(file.dir, file.name, &status) : -1;
    if (!content_read(sidecar.entry, &content, error))
        return FALSE;
    const Bytes old = content.bytes ? bytes_of_gbytes(content.bytes) : (Bytes){"", 0};
    g_autoptr(GString) text = g_string_new_len(old.data, (gssize)old.length);
    if (content.is_link || content.huge_size || !write_type(text, style, type))
        return fail(error, EBADMSG, "%s is not an AppleDouble file; remove it", sidecar.path);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&text));
    return container_begin_altering(source->container, (ContainerAltering){sidecar.path, S_IFREG},
                                    error) &&
           state_begin(source->state, error) &&
           content_put(sidecar.entry,
                       &(Content){bytes, .model = sidecar.exists ? content.model : model}, error);
}

gboolean finder_creator_set(const Source *source, const char *path, const char *creator,
                            GError **error)
{
    return container_set_finder_codes(source->container, path, NULL, creator, error);
}

gboolean finder_type_set(const Source *source, const char *path, const char *type, GError **error)
{
    const char *codes = source_finder_codes(source, path);
    if (container_is_image(source->container))
        return container_set_finder_codes(
            source->container, path, type,
            codes && has_no_creator(codes + CODE_SIZE) ? CREATOR : NULL, error);
    gboolean found = FALSE;
    for (Style style = 0; style <= STYLE_FINF; style++) {
        g_auto(Sidecar) sidecar = sidecar_of(source, path, style, FALSE);
        if (sidecar.exists && !set_type(source, path, style, type, error))
            return FALSE;
        found |= sidecar.exists;
    }
    const char *name = NULL;
    g_autofree char *folder = path_split(path, &name);
    return found || set_type(source, path, style_of_folder(source, folder) % STYLES, type, error);
}

#define TYPE_ATTRIBUTE "user.hfs.type"
#define CREATOR_ATTRIBUTE "user.hfs.creator"

GBytes *finder_attribute(const Source *source, const char *path, const char *name)
{
    static const char NAMES[] = TYPE_ATTRIBUTE "\0" CREATOR_ATTRIBUTE;
    const char *codes = source_finder_codes(source, path);
    if (!name)
        return g_bytes_new(NAMES, codes ? sizeof NAMES : 0);
    const gboolean is_type = g_str_equal(name, TYPE_ATTRIBUTE);
    errno = ENODATA;
    return codes && (is_type || g_str_equal(name, CREATOR_ATTRIBUTE))
               ? g_bytes_new(codes + (is_type ? 0 : CODE_SIZE), CODE_SIZE)
               : NULL;
}

int finder_attribute_set(const Source *source, const char *path, const char *name, Bytes value)
{
    const gboolean is_type = g_str_equal(name, TYPE_ATTRIBUTE);
    if (!container_is_image(source->container) ||
        (!is_type && !g_str_equal(name, CREATOR_ATTRIBUTE)))
        return EOPNOTSUPP;
    if (value.data && value.length != CODE_SIZE)
        return EINVAL;
    const char *code = value.data ? value.data : "????";
    g_autoptr(GError) error = NULL;
    return container_set_finder_codes(source->container, path, is_type ? code : NULL,
                                      is_type ? NULL : code, &error)
               ? 0
               : error->code;
}

static void complain(const char *path, const char *why)
{
    g_message("%s: this sidecar did not go with its file: %s", path, why);
}

/* In a shared mount, the kernel has checked the caller's rights to the game file alone. So only a
 * sidecar with the same owner goes along. */
static gboolean goes_along(const Source *source, const Sidecar *sidecar, const char *path,
                           int model)
{
    struct stat own;
    struct stat file;
    if (!sidecar->exists || !source->options.shared)
        return sidecar->exists;
    return (model >= 0 ? fstat(model, &file)
                       : fstatat(source->root, path, &file, AT_SYMLINK_NOFOLLOW)) == 0 &&
           file_status(sidecar->entry.dir, sidecar->entry.name, &own) && own.st_uid == file.st_uid;
}

void sidecars_move(const Source *source, const char *from, const char *to)
{
    for (Style style = 0; style < STYLES; style++) {
        g_auto(Sidecar) old = sidecar_of(source, from, style, FALSE);
        if (!goes_along(source, &old, to, -1))
            continue;
        g_auto(Sidecar) new = sidecar_of(source, to, style, TRUE);
        errno = new.exists && !goes_along(source, &new, to, -1)
                    ? EPERM
                    : source_begin_altering(source, (SourceAltering){new.path, S_IFREG, TRUE});
        if (errno != 0 ||
            (errno = source_begin_altering(
                 source, (SourceAltering){old.path, .leaves = TRUE, new.path})) != 0 ||
            renameat(old.entry.dir, old.entry.name, new.entry.dir, new.entry.name) != 0)
            complain(old.path, g_strerror(errno));
    }
}

static gboolean carry(DirEntry from, DirEntry to, GError **error)
{
    g_auto(Content) content = CONTENT_INIT;
    return content_read(from, &content, error) && content_put(to, &content, error) &&
           (unlinkat(from.dir, from.name, 0) == 0 || fail_with_errno(error, "cannot remove it"));
}

void sidecars_put_away(const Source *source, const char *path, int model)
{
    g_auto(Fd) dir = state_find(source->state, path);
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    if (dir >= 0 &&
        (model < 0 || flistxattr(model, NULL, 0) <= 0 ||
         !content_put((DirEntry){dir, KEPT_ATTRIBUTES}, &(Content){nothing, .model = model}, NULL)))
        unlinkat(dir, KEPT_ATTRIBUTES, 0);
    for (Style style = 0; dir >= 0 && style < STYLES; style++) {
        g_auto(Sidecar) sidecar = sidecar_of(source, path, style, FALSE);
        g_autoptr(GError) error = NULL;
        if (goes_along(source, &sidecar, path, model) &&
            source_begin_altering(source, (SourceAltering){sidecar.path, .leaves = TRUE}) == 0 &&
            !carry(sidecar.entry, (DirEntry){dir, PLACES[style].kept_name}, &error))
            complain(sidecar.path, error->message);
    }
}

void sidecars_put_back(const Source *source, const char *path)
{
    g_auto(Fd) dir = state_find(source->state, path);
    g_auto(DirEntry) file = DIR_ENTRY_INIT;
    struct stat status;
    g_auto(Fd) fd = dir >= 0 && source_locate(source, path, 0, &file)
                        ? file_open(file.dir, file.name, &status)
                        : -1;
    struct stat kept;
    g_auto(Fd) attributes = fd >= 0 ? file_open(dir, KEPT_ATTRIBUTES, &kept) : -1;
    if (attributes >= 0 && (!source->options.shared || kept.st_uid == status.st_uid) &&
        user_attributes_copy(attributes, fd))
        unlinkat(dir, KEPT_ATTRIBUTES, 0);
    for (Style style = 0; fd >= 0 && style < STYLES; style++) {
        const Sidecar old = {
            NULL, {dir, PLACES[style].kept_name}, file_status(dir, PLACES[style].kept_name, &kept)};
        if (!goes_along(source, &old, path, fd))
            continue;
        g_auto(Sidecar) sidecar = sidecar_of(source, path, style, TRUE);
        g_autoptr(GError) error = NULL;
        if (sidecar.exists)
            unlinkat(dir, old.entry.name, 0);
        else if (!container_begin_altering(source->container,
                                           (ContainerAltering){sidecar.path, S_IFREG}, &error) ||
                 !carry(old.entry, sidecar.entry, &error))
            complain(sidecar.path, error->message);
    }
}
