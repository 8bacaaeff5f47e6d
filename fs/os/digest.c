#include "fs/os/digest.h"

#include "formats/model/schema.h"

static char *digest_of_start(GBytes *bytes, gsize most)
{
    const Bytes whole = bytes_of_gbytes(bytes);
    g_autofree char *sum = hash_of((Bytes){whole.data, MIN(whole.length, most)});
    return g_strdup_printf("%zx.%.16s", whole.length, sum);
}

char *bytes_digest(GBytes *bytes)
{
    return digest_of_start(bytes, LARGEST_GAME_FILE);
}

gboolean bytes_have_digest(GBytes *bytes, const char *digest)
{
    if (g_ascii_strtoull(digest, NULL, 16) != g_bytes_get_size(bytes))
        return FALSE;
    g_autofree char *actual = bytes_digest(bytes);
    if (g_str_equal(actual, digest) || g_bytes_get_size(bytes) <= DIGESTED_START)
        return g_str_equal(actual, digest);
    g_autofree char *of_version_1 = digest_of_start(bytes, DIGESTED_START);
    return g_str_equal(of_version_1, digest);
}
