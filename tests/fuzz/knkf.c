#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    assert_lossless(format_named("knkf"), bytes);
    return 0;
}
