#include "formats/layers/mac/resources.h"

enum {
    HEADER_DATA = 0, /* where it lies, as with the next */
    HEADER_MAP = 4,
    HEADER_DATA_SIZE = 8,
    HEADER_MAP_SIZE = 12,
    HEADER_SIZE = 16,
    USUAL_DATA_AT = 256,
    MAP_ATTRIBUTES = 22,
    MAP_TYPES = 24,
    MAP_NAMES = 26,
    MAP_SIZE = 28,
    TYPE_COUNT = 4, /* less one, as is the count of types */
    TYPE_REFERENCES = 6,
    TYPE_SIZE = 8,
    REFERENCE_NAME = 2,
    REFERENCE_DATA = 4, /* with the attributes in its first byte */
    REFERENCE_SIZE = 12,
    NO_NAME = 0xffff,
    COMPRESSED = 1, /* among a resource's attributes */
};

#define COMPRESSED_MARK "\xa8\x9f\x65\x72"

static guint32 get(const char *at, gsize size)
{
    return bytes_get(at, size, ENDIAN_BIG);
}

/* Its data is NULL unless it lies within. */
static Bytes part_of(Bytes whole, guint64 offset, guint64 length)
{
    return whole.data && offset + length <= whole.length ? (Bytes){whole.data + offset, length}
                                                         : (Bytes){0};
}

static Bytes counted_at(Bytes whole, guint64 offset, gsize size)
{
    const Bytes count = part_of(whole, offset, size);
    return count.data ? part_of(whole, offset + size, get(count.data, size)) : count;
}

void resource_fork_clear(ResourceFork *fork)
{
    g_clear_pointer(&fork->resources, g_array_unref);
}

static gboolean read_reference(Bytes data, Bytes map, const char *reference, Resource *resource)
{
    const guint32 name = get(reference + REFERENCE_NAME, 2);
    resource->id = (gint16)get(reference, 2);
    resource->attributes = (guint8)reference[REFERENCE_DATA];
    resource->data = counted_at(data, get(reference + REFERENCE_DATA, 4) & 0xffffff, 4);
    if (name != NO_NAME)
        resource->name = counted_at(map, (guint64)get(map.data + MAP_NAMES, 2) + name, 1);
    return resource->data.data && (name == NO_NAME || resource->name.data);
}

static const char *read_map(Bytes data, Bytes map, GArray *resources)
{
    const guint32 list = get(map.data + MAP_TYPES, 2);
    const Bytes count = part_of(map, list, 2);
    const gsize kinds = count.data ? (get(count.data, 2) + 1) & G_MAXUINT16 : 0;
    const Bytes types = part_of(map, list + 2, kinds * TYPE_SIZE);
    if (!types.data)
        return "its list of types lies outside its map";
    guint64 total = 0;
    for (const char *type = types.data; type < types.data + types.length; type += TYPE_SIZE) {
        const Bytes references = part_of(map, list + get(type + TYPE_REFERENCES, 2),
                                         ((guint64)get(type + TYPE_COUNT, 2) + 1) * REFERENCE_SIZE);
        if (!references.data ||
            (gsize)resources->len * REFERENCE_SIZE + references.length > map.length)
            return "a list of resources lies outside its map";
        for (gsize at = 0; at < references.length; at += REFERENCE_SIZE) {
            Resource resource = {0};
            memcpy(resource.type, type, RESOURCE_TYPE_SIZE);
            if (!read_reference(data, map, references.data + at, &resource))
                return "a resource lies outside it";
            if ((total += resource.data.length) > LARGEST_RESOURCE_FORK)
                return "its resources overlap";
            g_array_append_val(resources, resource);
        }
    }
    return NULL;
}

const char *resource_fork_read(Bytes bytes, ResourceFork *fork)
{
    *fork = (ResourceFork){{"", 0}, 0, g_array_new(FALSE, FALSE, sizeof(Resource))};
    if (bytes.length == 0)
        return NULL;
    if (bytes.length < HEADER_SIZE)
        return "it ends too soon";
    const guint32 start = get(bytes.data + HEADER_DATA, 4);
    const Bytes data = part_of(bytes, start, get(bytes.data + HEADER_DATA_SIZE, 4));
    const Bytes map =
        part_of(bytes, get(bytes.data + HEADER_MAP, 4), get(bytes.data + HEADER_MAP_SIZE, 4));
    if (start < HEADER_SIZE || !data.data || map.length < MAP_SIZE)
        return "its header does not fit it";
    fork->reserved = part_of(bytes, HEADER_SIZE, MIN(start, USUAL_DATA_AT) - HEADER_SIZE);
    fork->attributes = (guint16)get(map.data + MAP_ATTRIBUTES, 2);
    return read_map(data, map, fork->resources);
}

Resource *resource_fork_find(const ResourceFork *fork, const char *type, gint16 id)
{
    for (guint i = 0; i < fork->resources->len; i++) {
        Resource *resource = &g_array_index(fork->resources, Resource, i);
        if (resource->id == id && memcmp(resource->type, type, RESOURCE_TYPE_SIZE) == 0)
            return resource;
    }
    return NULL;
}

void resource_set_data(Resource *resource, Bytes data)
{
    const gsize mark = strlen(COMPRESSED_MARK);
    resource->data = data;
    if (data.length < mark || memcmp(data.data, COMPRESSED_MARK, mark) != 0)
        resource->attributes &= (guint8)~COMPRESSED;
}

/* Arrays of Resource pointers, one for each type, in the order in which those first come. */
static GPtrArray *group_by_type(const GArray *resources)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < resources->len; i++) {
        Resource *resource = &g_array_index(resources, Resource, i);
        gpointer key = GUINT_TO_POINTER(get(resource->type, RESOURCE_TYPE_SIZE));
        if (!g_hash_table_contains(known, key)) {
            g_ptr_array_add(groups, g_ptr_array_new());
            g_hash_table_insert(known, key, groups->pdata[groups->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(known, key), resource);
    }
    return groups;
}

static void add_counted(GString *out, gsize size, Bytes bytes)
{
    bytes_append(out, size, ENDIAN_BIG, (guint32)bytes.length);
    g_string_append_len(out, bytes.data, (gssize)bytes.length);
}

static gboolean add_resource(const Resource *resource, GString *out, GString *map, GString *names)
{
    if (out->len + resource->data.length > LARGEST_RESOURCE_FORK || names->len > G_MAXINT16)
        return FALSE;
    bytes_append(map, 2, ENDIAN_BIG, (guint16)resource->id);
    bytes_append(map, 2, ENDIAN_BIG, resource->name.data ? (guint32)names->len : NO_NAME);
    bytes_append(map, 4, ENDIAN_BIG,
                 (guint32)resource->attributes << 24 | (guint32)(out->len - USUAL_DATA_AT));
    bytes_append_zeros(map, 4);
    add_counted(out, 4, resource->data);
    if (resource->name.data)
        add_counted(names, 1, resource->name);
    return TRUE;
}

/* The Mac takes the map's offsets for signed. */
GBytes *resource_fork_print(const ResourceFork *fork)
{
    g_autoptr(GPtrArray) groups = group_by_type(fork->resources);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) map = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    bytes_append_zeros(out, USUAL_DATA_AT);
    memcpy(out->str + HEADER_SIZE, fork->reserved.data, fork->reserved.length);
    bytes_append_zeros(map, MAP_SIZE + 2 + (gsize)groups->len * TYPE_SIZE);
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        char *type = map->str + MAP_SIZE + 2 + (gsize)i * TYPE_SIZE;
        memcpy(type, ((const Resource *)group->pdata[0])->type, RESOURCE_TYPE_SIZE);
        bytes_set(type + TYPE_COUNT, 2, ENDIAN_BIG, group->len - 1);
        bytes_set(type + TYPE_REFERENCES, 2, ENDIAN_BIG, (guint32)(map->len - MAP_SIZE));
        for (guint r = 0; r < group->len; r++)
            if (!add_resource(group->pdata[r], out, map, names))
                return NULL;
    }
    if (map->len > G_MAXINT16 || out->len + map->len + names->len > LARGEST_RESOURCE_FORK)
        return NULL;
    const gsize header[] = {USUAL_DATA_AT, out->len, out->len - USUAL_DATA_AT,
                            map->len + names->len};
    for (gsize i = 0; i < G_N_ELEMENTS(header); i++)
        bytes_set(out->str + 4 * i, 4, ENDIAN_BIG, (guint32)header[i]);
    memcpy(map->str, out->str, HEADER_SIZE);
    bytes_set(map->str + MAP_ATTRIBUTES, 2, ENDIAN_BIG, fork->attributes);
    bytes_set(map->str + MAP_TYPES, 2, ENDIAN_BIG, MAP_SIZE);
    bytes_set(map->str + MAP_NAMES, 2, ENDIAN_BIG, (guint32)map->len);
    bytes_set(map->str + MAP_SIZE, 2, ENDIAN_BIG, (groups->len - 1) & G_MAXUINT16);
    g_string_append_len(out, map->str, (gssize)map->len);
    g_string_append_len(out, names->str, (gssize)names->len);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
