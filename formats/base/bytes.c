#include "formats/base/bytes.h"

Bytes bytes_of_gbytes(GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    return (Bytes){data ? data : "", length};
}

Bytes bytes_of_string(const GString *string)
{
    return (Bytes){string->str, string->len};
}

Bytes bytes_of_array(const GByteArray *array)
{
    return (Bytes){(const char *)array->data, array->len};
}

gboolean bytes_equal(Bytes a, Bytes b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static gsize shift_of(gsize index, gsize size, Endian endian)
{
    return 8 * (endian == ENDIAN_LITTLE ? index : size - 1 - index);
}

guint64 bytes_get_wide(const char *at, gsize size, Endian endian)
{
    guint64 value = 0;
    for (gsize i = 0; i < size; i++)
        value |= (guint64)(guchar)at[i] << shift_of(i, size, endian);
    return value;
}

void bytes_set_wide(char *at, gsize size, Endian endian, guint64 value)
{
    for (gsize i = 0; i < size; i++)
        at[i] = (char)(value >> shift_of(i, size, endian));
}

guint32 bytes_get(const char *at, gsize size, Endian endian)
{
    return (guint32)bytes_get_wide(at, size, endian);
}

void bytes_set(char *at, gsize size, Endian endian, guint32 value)
{
    bytes_set_wide(at, size, endian, value);
}

void bytes_append(GString *out, gsize size, Endian endian, guint32 value)
{
    g_string_set_size(out, out->len + size);
    bytes_set(out->str + out->len - size, size, endian, value);
}

void bytes_append_zeros(GString *out, gsize count)
{
    g_string_set_size(out, out->len + count);
    memset(out->str + out->len - count, 0, count);
}

gboolean bytes_are_zero(const char *at, gsize count)
{
    return count == 0 || (*at == 0 && memcmp(at, at + 1, count - 1) == 0);
}
