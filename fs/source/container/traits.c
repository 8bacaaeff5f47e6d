/* Programs know only a file's content. A container knows more of it, such as its resource fork, and
 * that must go with the file when a program copies it, or removes it and makes it again. */
#include "formats/detect/builtin.h"
#include "formats/detect/detector.h"
#include "fs/os/disk.h"
#include "fs/os/temporary.h"
#include "fs/source/container/private.h"

enum {
    DIGEST_SIZE = 64 /* the kept traits follow the digest of the content that they went with */
};

static GBytes *traits_of(const Container *container, const WorkingEntry *entry)
{
    const Listing *listing = container->listing;
    const ContainerItem *item = entry ? listing_item(listing, entry->origin) : NULL;
    if (entry && entry->traits)
        return g_bytes_ref(entry->traits);
    return item && S_ISREG(item->mode) ? listing->kind->traits(listing->reader, item) : NULL;
}

static gboolean keep(const Container *container, const ContainerItem *item, GError **error)
{
    const WorkingEntry *entry = working_entry(container->folder, item->path);
    g_autoptr(GBytes) traits =
        entry->is_new && !finder_code_is_set(item->codes) && !container_is_image(container)
            ? NULL
            : traits_of(container, entry);
    if (!traits)
        return TRUE;
    if (item->digest && item->size > 0 && container_is_image(container))
        g_hash_table_replace(container->departed, g_strdup(item->digest), g_strdup(item->path));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%-*s", DIGEST_SIZE, item->digest ? item->digest : "");
    g_string_append_len(text, bytes_of_gbytes(traits).data, (gssize)g_bytes_get_size(traits));
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    g_auto(Fd) dir =
        state_begin(container->state, error) ? state_make(container->state, item->path, error) : -1;
    return dir >= 0 && file_put_private((DirEntry){dir, TRAITS_NAME}, bytes, error);
}

/* With a digest, only those that went with such a content. */
static GBytes *find_kept(const Container *container, const char *path, const char *digest)
{
    g_auto(Fd) dir = state_find(container->state, path);
    g_autoptr(GBytes) bytes = dir >= 0 ? file_read(dir, TRAITS_NAME, G_MAXINT32) : NULL;
    const gsize size = bytes ? g_bytes_get_size(bytes) : 0;
    if (size <= DIGEST_SIZE ||
        (digest && memcmp(bytes_of_gbytes(bytes).data, digest, DIGEST_SIZE) != 0))
        return NULL;
    return g_bytes_new_from_bytes(bytes, DIGEST_SIZE, size - DIGEST_SIZE);
}

/* The file that was last read among those with the same content. */
static const WorkingEntry *find_original(const Container *container, const ContainerItem *copy)
{
    const WorkingEntry *best = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, container->folder->entries);
    for (const WorkingEntry *entry = NULL; g_hash_table_iter_next(&each, NULL, (gpointer *)&entry);)
        if (entry->read_at > (best ? best->read_at : 0) && entry->item.size == copy->size &&
            (copy->size > 0 || entry->read_at == container->reads) &&
            listing_holds(container->listing, entry->origin, copy->digest))
            best = entry;
    return best;
}

static void find_game_codes(const ContainerChange *change)
{
    g_autoptr(GPtrArray) formats = formats_new();
    g_ptr_array_add(formats, cnfg_format_new(NULL));
    builtin_formats_add(formats, NULL);
    g_autofree char *name = g_path_get_basename(change->after->path);
    const FormatCandidate file = {name};
    g_auto(Fd) fd = content_open(change->content);
    g_autoptr(GBytes) head = fd >= 0 ? fd_read(fd, change->after->size, SNIFF_SIZE) : NULL;
    const gsize wanted = head ? detector_wanted_size(formats, file, head) : 0;
    g_autoptr(GBytes) bytes = wanted ? fd_read(fd, change->after->size, wanted) : NULL;
    g_auto(Recognition) found = bytes ? detector_recognise(formats, file, bytes) : (Recognition){0};
    if (!found.format || !found.format->finder_type)
        return;
    memcpy(change->after->codes, found.format->finder_type, FINDER_CODE_SIZE);
    memcpy(change->after->codes + FINDER_CODE_SIZE, found.format->finder_creator, FINDER_CODE_SIZE);
}

/* A file that is new, or has nothing of its own yet, as one that a shell has just made. */
static GBytes *find_due(const Container *container, const ContainerChange *change)
{
    const ContainerItem *after = change->after;
    const WorkingEntry *original =
        container_is_image(container) ? find_original(container, after) : NULL;
    GBytes *traits = traits_of(container, original);
    if (!traits && g_strcmp0(container->backup_of, after->path) == 0)
        traits = traits_of(container, working_entry(container->folder, container->backup));
    /* Git renames a file by removing it and writing another. */
    const char *earlier = g_hash_table_lookup(container->departed, after->digest);
    if (!traits && earlier)
        traits = find_kept(container, earlier, after->digest);
    return traits ? traits : find_kept(container, after->path, NULL);
}

static gboolean hand_on(const Container *container, ContainerChange *change, GError **error)
{
    const ContainerItem *before = change->before;
    if (!change->after)
        return keep(container, before, error);
    if (!change->content || !S_ISREG(change->after->mode) ||
        strstr(change->after->path, RESOURCES_NAME "/"))
        return TRUE;
    const gboolean is_image = container_is_image(container);
    const WorkingEntry *entry = before ? working_entry(container->folder, before->path) : NULL;
    g_autoptr(GBytes) own = is_image && entry && entry->is_new ? traits_of(container, entry) : NULL;
    if (!entry || (is_image && entry->is_new && !own)) {
        change->traits = find_due(container, change);
        if (is_image && !change->traits && !finder_code_is_set(change->after->codes))
            find_game_codes(change);
        return TRUE;
    }
    /* The content of a file that a rename had replaced is being restored. */
    change->traits = is_image ? find_kept(container, before->path, change->after->digest) : NULL;
    return !change->traits || keep(container, before, error);
}

/* A full disk must still let a file go. */
gboolean traits_hand_on(Container *container, GArray *changes, GError **error)
{
    for (guint i = 0; i < changes->len; i++) {
        g_autoptr(GError) trouble = NULL;
        if (!hand_on(container, change_at(changes, i), &trouble) &&
            (container_is_image(container) || !errno_is_full(trouble->code)))
            return fail(error, trouble->code, "cannot keep what goes with it: %s",
                        trouble->message);
    }
    return TRUE;
}

void traits_settle(Container *container, const GArray *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        if (!change->before && change->traits)
            state_remove(container->state, change->after->path, TRAITS_NAME);
        if (!change->before || !change->after ||
            g_str_equal(change->before->path, change->after->path) ||
            !g_str_has_prefix(change->after->path, change->before->path))
            continue;
        g_free(container->backup_of);
        g_free(container->backup);
        container->backup_of = g_strdup(change->before->path);
        container->backup = g_strdup(change->after->path);
    }
}
