/* A resource fork that can be read is written with a resource more, and then reads as that. */
#include "formats/layers/mac/resources.h"
#include "tests/fuzz/target.h"

static void assert_same(Bytes a, Bytes b)
{
    g_assert_true(!a.data == !b.data || a.length == 0);
    g_assert_cmpmem(a.data, a.length, b.data, b.length);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_auto(ResourceFork) fork = {0};
    if (resource_fork_read((Bytes){(const char *)data, size}, &fork))
        return 0;
    const Resource icon = {{'I', 'C', 'O', 'N'}, (gint16)size, .data = {"icon", 4}};
    if (!resource_fork_find(&fork, icon.type, icon.id))
        g_array_append_val(fork.resources, icon);
    g_autoptr(GBytes) printed = resource_fork_print(&fork);
    if (!printed)
        return 0;
    g_auto(ResourceFork) again = {0};
    g_assert_null(resource_fork_read(bytes_of_gbytes(printed), &again));
    g_assert_cmpuint(again.resources->len, ==, fork.resources->len);
    for (guint i = 0; i < fork.resources->len; i++) {
        const Resource *before = &g_array_index(fork.resources, Resource, i);
        const Resource *after = resource_fork_find(&again, before->type, before->id);
        g_assert_nonnull(after);
        if (resource_fork_find(&fork, before->type, before->id) != before)
            continue; /* a twin of an earlier one */
        g_assert_cmpuint(after->attributes, ==, before->attributes);
        assert_same(after->name, before->name);
        assert_same(after->data, before->data);
    }
    return 0;
}
