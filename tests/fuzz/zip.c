/* Any zip archive is listed, read and changed. */
#include "tests/fuzz/contained.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    try_container(data, size);
    return 0;
}
