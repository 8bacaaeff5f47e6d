#include "formats/base/checksum.h"

#include "formats/base/pause.h"

#include <nettle/version.h>
#include <zlib.h>

static guint64 reflect(guint64 bits, guint width)
{
    guint64 reflected = 0;
    for (guint i = 0; i < width; i++)
        reflected = reflected << 1 | (bits >> i & 1);
    return reflected;
}

void crc_table_fill(CrcTable *table, Crc crc)
{
    /* This register is kept reflected, so that it shifts right at any width. */
    const guint64 polynomial = reflect(crc.polynomial, crc.width);
    table->crc = crc;
    table->steps[0] = 0;
    for (guint single = 1; single < G_N_ELEMENTS(table->steps); single *= 2) {
        guint64 remainder = crc.reflects ? single : reflect(single, 8);
        for (guint bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
        remainder = crc.reflects ? remainder : reflect(remainder, crc.width);
        for (guint lower = 0; lower < single; lower++)
            table->steps[single + lower] = remainder ^ table->steps[lower];
    }
}

guint64 checksum_crc(Crc crc, Bytes bytes)
{
    CrcTable table;
    crc_table_fill(&table, crc);
    const guint64 start = reflect(crc.start, crc.width);
    guint64 remainder = crc.reflects ? start : reflect(start, crc.width);
    for (gsize i = 0; i < bytes.length; i++)
        remainder = crc_table_step(&table, remainder, (guint8)bytes.data[i]);
    return remainder;
}

guint16 checksum_crc16_xmodem(Bytes bytes)
{
    return (guint16)checksum_crc((Crc){.width = 16, .polynomial = 0x1021}, bytes);
}

guint32 checksum_crc32(Bytes bytes)
{
    return (guint32)crc32_z(0, (const Bytef *)bytes.data, bytes.length);
}

guint32 checksum_adler32(Bytes bytes)
{
    return (guint32)adler32_z(1, (const Bytef *)bytes.data, bytes.length);
}

guint32 checksum_byte_sum(Bytes bytes)
{
    guint32 sum = 0;
    for (gsize i = 0; i < bytes.length; i++)
        sum += (guchar)bytes.data[i];
    return sum;
}

Hash hash_begin(void)
{
    Hash hash;
    sha256_init(&hash);
    return hash;
}

void hash_add(Hash *hash, Bytes bytes)
{
    enum {
        STEP = 256 << 10
    };
    for (gsize at = 0; at < bytes.length; at += STEP) {
        const gsize length = MIN(STEP, bytes.length - at);
        sha256_update(hash, length, (const guint8 *)bytes.data + at);
        pause_after(length);
    }
}

static void hash_finish(Hash *hash, guint8 digest[SHA256_DIGEST_SIZE])
{
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(hash, digest);
#else
    sha256_digest(hash, SHA256_DIGEST_SIZE, digest);
#endif
}

char *hash_end(Hash *hash)
{
    guint8 digest[SHA256_DIGEST_SIZE];
    hash_finish(hash, digest);
    GString *digits = g_string_sized_new(2 * sizeof digest);
    for (gsize i = 0; i < sizeof digest; i++)
        g_string_append_printf(digits, "%02x", digest[i]);
    return g_string_free(digits, FALSE);
}

char *hash_of(Bytes bytes)
{
    Hash hash = hash_begin();
    hash_add(&hash, bytes);
    return hash_end(&hash);
}

void checksum_digest(GChecksumType type, Bytes bytes, char digest[LONGEST_CHECKSUM])
{
    if (type == G_CHECKSUM_SHA256) {
        Hash hash = hash_begin();
        hash_add(&hash, bytes);
        hash_finish(&hash, (guint8 *)digest);
        return;
    }
    g_autoptr(GChecksum) checksum = g_checksum_new(type);
    g_checksum_update(checksum, (const guchar *)bytes.data, (gssize)bytes.length);
    g_checksum_get_digest(checksum, (guint8 *)digest, &(gsize){LONGEST_CHECKSUM});
}
