/* A description, a NUL, and a file for it. */
#include "formats/ksy/described.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    const Text text = {(const char *)data, strnlen((const char *)data, size)};
    const gsize start = MIN(text.length + 1, size);
    g_autoptr(Problem) problem = NULL;
    g_autoptr(Format) format = described_format_new("fuzz.ksy", text, &problem);
    g_autoptr(GBytes) bytes = g_bytes_new(data + start, size - start);
    g_assert_true(!format != !problem);
    g_autoptr(Document) document =
        format ? format->ops->load(format, bytes, NULL, NULL, &problem) : NULL;
    if (document)
        assert_packs(document);
    return 0;
}
