#include "fs/source/container/hfs/resources.h"

#include "formats/layers/mac/apple.h"
#include "fs/os/digest.h"
#include "fs/source/container/hfs/names.h"
#include "fs/source/container/kinds/kind.h"

void resource_path_clear(ResourcePath *parts)
{
    g_clear_pointer(&parts->file, g_free);
}

/* hfs_name_shown gives a NUL as %00. */
static gboolean read_type(const char *name, char *type, GError **error)
{
    g_autoptr(GString) stored = g_string_new(NULL);
    g_auto(GStrv) pieces = g_strsplit(name, "%00", -1);
    for (char **piece = pieces; *piece; piece++) {
        g_autoptr(GString) some = hfs_name_stored(*piece, NAME_MAX, NULL);
        g_string_append_len(stored, "", piece > pieces);
        g_string_append(stored, some ? some->str : "too long");
    }
    if (stored->len != RESOURCE_TYPE_SIZE)
        return fail(error, EINVAL,
                    "a type of resources has four characters, such as \"snd \" with its blank");
    memcpy(type, stored->str, RESOURCE_TYPE_SIZE);
    return TRUE;
}

static gboolean read_id(const char *name, gint16 *id, GError **error)
{
    gint64 number = 0;
    char usual[sizeof "-32768"];
    g_ascii_string_to_signed(name, 10, G_MININT16, G_MAXINT16, &number, NULL);
    *id = (gint16)number;
    g_snprintf(usual, sizeof usual, "%d", *id);
    return g_str_equal(usual, name) ||
           fail(error, EINVAL, "a resource is named by its ID, a number from -32768 to 32767");
}

gboolean resource_path_read(const char *path, ResourcePath *parts, GError **error)
{
    const char *at = path;
    *parts = (ResourcePath){REACHES_NOTHING};
    while (at && !path_below(RESOURCES_NAME, at))
        at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL;
    if (!at)
        return TRUE;
    g_auto(GStrv) names = g_strsplit(at, "/", REACHES_RESOURCE);
    parts->reach = (ResourceReach)g_strv_length(names);
    if (parts->reach >= REACHES_FILE)
        parts->file = g_strdup_printf("%.*s%s", (int)(at - path), path, names[1]);
    return (parts->reach < REACHES_TYPE || read_type(names[2], parts->type, error)) &&
           (parts->reach < REACHES_RESOURCE || read_id(names[3], &parts->id, error));
}

GBytes *hfs_resources_open(const Hfs *hfs, const HfsRecord *file, ResourceFork *fork,
                           GError **error)
{
    if (!file || hfs_record_type(file) != RECORD_FILE) {
        fail(error, ENOENT, "no file of that name lies beside " RESOURCES_NAME);
        return NULL;
    }
    g_autoptr(GBytes) bytes = hfs_read_resources(hfs, file, error);
    const char *why = bytes ? resource_fork_read(bytes_of_gbytes(bytes), fork) : NULL;
    if (why)
        fail(error, EBADMSG, "the resource fork is damaged: %s", why);
    return why ? NULL : g_steal_pointer(&bytes);
}

static void list_fork(const Hfs *hfs, const HfsRecord *file, const char *folder, gint64 mtime,
                      GHashTable *items, GHashTable *left_out)
{
    g_auto(ResourceFork) fork = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = hfs_resources_open(hfs, file, &fork, &error);
    if (!bytes)
        g_hash_table_replace(left_out, g_strdup(folder), g_strdup(error->message));
    for (guint i = 0; bytes && i < fork.resources->len; i++) {
        const Resource *resource = &g_array_index(fork.resources, Resource, i);
        g_autofree char *type = hfs_name_shown((Bytes){resource->type, RESOURCE_TYPE_SIZE});
        g_autofree char *above = path_join(folder, type);
        g_autofree char *path = g_strdup_printf("%s/%d", above, resource->id);
        g_autofree char *stamp = hash_of(resource->data);
        items_offer(items, &(ContainerItem){(char *)folder, S_IFDIR | 0755, 0, mtime}, NULL,
                    left_out);
        items_offer(items, &(ContainerItem){above, S_IFDIR | 0755, 0, mtime}, NULL, left_out);
        items_offer(
            items,
            &(ContainerItem){path, S_IFREG | 0644, resource->data.length, mtime, .stamp = stamp},
            NULL, left_out);
    }
}

void hfs_resources_list(const Hfs *hfs, const char *above, const char *folder, GHashTable *items,
                        GHashTable *left_out)
{
    const HfsRecord *own = g_hash_table_lookup(hfs->paths, folder);
    if (!own || hfs_record_type(own) != RECORD_FOLDER)
        return;
    g_autofree char *whole = path_join(above, folder);
    g_autofree char *hidden = path_join(whole, RESOURCES_NAME);
    items_offer(items, &(ContainerItem){hidden, S_IFDIR | 0755}, NULL, left_out);
    for (guint i = 0; i < hfs->catalog.records->len; i++) {
        const HfsRecord *file = hfs->catalog.records->pdata[i];
        if (hfs_record_type(file) != RECORD_FILE || hfs_record_parent(file) != hfs_record_id(own))
            continue;
        g_autofree char *name = hfs_name_shown(hfs_record_name(file));
        g_autofree char *beside = path_join(whole, name);
        g_autofree char *path = path_join(hidden, name);
        const ContainerItem *item = g_hash_table_lookup(items, beside);
        if (item)
            list_fork(hfs, file, path, item->mtime, items, left_out);
    }
}

ItemStream *hfs_resource_start(const Hfs *hfs, const ResourcePath *parts, GError **error)
{
    g_auto(ResourceFork) fork = {0};
    g_autoptr(GBytes) bytes =
        hfs_resources_open(hfs, g_hash_table_lookup(hfs->paths, parts->file), &fork, error);
    const Resource *resource = bytes ? resource_fork_find(&fork, parts->type, parts->id) : NULL;
    if (bytes && !resource)
        fail(error, ESTALE, "the resource is gone");
    return resource ? item_stream_of(g_bytes_new(resource->data.data, resource->data.length))
                    : NULL;
}

GBytes *hfs_traits(const Hfs *hfs, const HfsRecord *file)
{
    g_autoptr(GBytes) fork = hfs_read_resources(hfs, file, NULL);
    const Bytes resources = fork ? bytes_of_gbytes(fork) : (Bytes){"", 0};
    if (resources.length == 0 && !finder_code_is_set(file->data + FILE_INFO))
        return NULL;
    char info[FINDER_INFO_SIZE];
    memcpy(info, file->data + FILE_INFO, sizeof info / 2);
    memcpy(info + sizeof info / 2, file->data + FILE_MORE_INFO, sizeof info / 2);
    GString *traits = apple_new(APPLE_DOUBLE);
    apple_put(traits, APPLE_FINDER_INFO, (Bytes){info, sizeof info});
    apple_put(traits, APPLE_RESOURCE, resources);
    return g_string_free_to_bytes(traits);
}
