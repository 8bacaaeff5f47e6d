#include "tests/fuzz/wrapped.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    assert_wrapper_survives(bytes);
    return 0;
}
