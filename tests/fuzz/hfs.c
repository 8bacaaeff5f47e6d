/* Any disk image is listed, read and changed. */
#include "tests/fuzz/contained.h"
#include "tests/fuzz/target.h"

size_t LLVMFuzzerMutate(guint8 *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t most, unsigned seed);

/* An image is mostly zeros, and an inserted byte would shift all of it. So most changes keep the
 * size, and are made near a byte that is in use. */
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t most, unsigned seed)
{
    enum {
        WINDOW = 16,
        TRIES = 1000,
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (size <= WINDOW || g_rand_int_range(random, 0, 16) == 0)
        return LLVMFuzzerMutate(data, size, most);
    gsize at = 0;
    for (guint i = 0; i < TRIES && (i == 0 || !data[at + WINDOW / 2]); i++)
        at = g_rand_int(random) % (size - WINDOW + 1);
    LLVMFuzzerMutate(data + at, WINDOW, WINDOW);
    return size;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    try_container(data, size);
    return 0;
}
