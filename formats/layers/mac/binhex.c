/* BinHex 4.0: a file as a stream with checksums, run-length coded, six bits to a character.
 *
 * Encoders differ in the runs that they code and in how they end. Where ours would not give the
 * text that was read, `binhex_original` keeps that text for as long as the stream is the same. */
#include "formats/base/armour.h"
#include "formats/base/bytes.h"
#include "formats/base/checksum.h"
#include "formats/base/line.h"
#include "formats/base/problem.h"
#include "formats/layers/mac/macfile.h"

#define MARKER "(This file must be converted with BinHex"
#define NO_INTRO "none"
#define USUAL_INTRO MARKER " 4.0)\n"

static const char ALPHABET[] = "!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr";

enum {
    RUN = 0x90,
    SHORTEST_RUN = 4,
    LINE_WIDTH = 64,
    AFTER_NAME = 19
};

/* Undoes the run-length coding, a byte at a time. */
static void expand(GString *stream, gboolean *in_run, guchar byte)
{
    if (!*in_run) {
        *in_run = byte == RUN;
        if (!*in_run)
            g_string_append_c(stream, (char)byte);
        return;
    }
    *in_run = FALSE;
    if (byte == 0)
        g_string_append_c(stream, (char)RUN);
    for (guint i = 1; i < byte && stream->len > 0; i++)
        g_string_append_c(stream, stream->str[stream->len - 1]);
}

/* Decodes up to the first character that is neither data nor white space, and returns its index. */
static gsize decode(Bytes body, GString *stream)
{
    guint bits = 0;
    guint count = 0;
    gboolean in_run = FALSE;
    gsize at = 0;
    for (; at < body.length && stream->len <= GAME_FILE_LIMIT; at++) {
        if (g_ascii_isspace(body.data[at]))
            continue;
        const char *digit = memchr(ALPHABET, body.data[at], sizeof ALPHABET - 1);
        if (!digit)
            break;
        bits = (bits << 6 | (guint)(digit - ALPHABET)) & 0xffff;
        count += 6;
        if (count >= 8) {
            count -= 8;
            expand(stream, &in_run, (guchar)(bits >> count));
        }
    }
    return at;
}

static GString *compress(const GString *stream)
{
    GString *out = g_string_sized_new(stream->len);
    for (gsize at = 0; at < stream->len;) {
        const char byte = stream->str[at];
        gsize length = 1;
        while (at + length < stream->len && stream->str[at + length] == byte && length < 255)
            length++;
        g_string_append_c(out, byte);
        /* Decoders disagree on what a run of the marker itself means. */
        if ((guchar)byte == RUN)
            g_string_append_c(out, '\0');
        if ((guchar)byte == RUN || length < SHORTEST_RUN)
            length = 1;
        else
            g_string_append_c(g_string_append_c(out, (char)RUN), (char)length);
        at += length;
    }
    return out;
}

/* The text between the colons. */
static GString *encode(const GString *stream, const char *line_ending)
{
    g_autoptr(GString) packed = compress(stream);
    GString *out = g_string_sized_new(packed->len * 3 / 2);
    const gsize digits = (packed->len * 8 + 5) / 6;
    for (gsize i = 0; i < digits; i++) {
        if ((i + 1) % LINE_WIDTH == 0) /* the opening colon takes a column */
            g_string_append(out, line_ending);
        const guint pair = bytes_get(packed->str + i * 6 / 8, 2, ENDIAN_BIG);
        g_string_append_c(out, ALPHABET[pair >> (10 - i * 6 % 8) & 63]);
    }
    return out;
}

static void put_checked(GString *stream, const GString *part)
{
    g_string_append_len(stream, part->str, (gssize)part->len);
    bytes_append(stream, 2, ENDIAN_BIG, checksum_crc16_xmodem(bytes_of_string(part)));
}

static GString *stream_of(const MacFile *file)
{
    g_autoptr(GString) header = g_string_new(NULL);
    bytes_append(header, 1, ENDIAN_BIG, (guint32)file->name->len);
    g_string_append_len(header, file->name->str, (gssize)file->name->len + 1);
    g_string_append_len(header, file->type->str, MAC_CODE_LENGTH);
    g_string_append_len(header, file->creator->str, MAC_CODE_LENGTH);
    bytes_append(header, 2, ENDIAN_BIG, file->flags);
    bytes_append(header, 4, ENDIAN_BIG, (guint32)file->data->len);
    bytes_append(header, 4, ENDIAN_BIG, (guint32)file->resource->len);
    GString *stream = g_string_new(NULL);
    put_checked(stream, header);
    put_checked(stream, file->data);
    put_checked(stream, file->resource);
    return stream;
}

/* Copies a part of the stream, or as much as there is, and checks it. The first damage stands. */
static void take_checked(Bytes *rest, gsize length, const char *what, GString *part,
                         Problem **damage)
{
    g_string_append_len(part, rest->data, (gssize)MIN(length, rest->length));
    const gsize taken = MIN(length + 2, rest->length);
    const guint stored = taken == length + 2 ? bytes_get(rest->data + length, 2, ENDIAN_BIG) : 0;
    const guint actual = checksum_crc16_xmodem(bytes_of_string(part));
    if (!*damage && taken < length + 2)
        *damage = problem_new(0, "the BinHex data ends inside the %s", what);
    else if (!*damage && stored != actual)
        *damage = problem_new(0, "the BinHex checksum of the %s is %04x, but should be %04x", what,
                              stored, actual);
    *rest = (Bytes){rest->data + taken, rest->length - taken};
}

static MacFile *file_of(const GString *stream, Problem **damage)
{
    const gsize name_length = (guchar)stream->str[0];
    if (name_length == 0 || name_length > MAC_NAME_LIMIT ||
        stream->len < 1 + name_length + AFTER_NAME)
        return NULL;
    const char *fields = stream->str + 1 + name_length;
    MacFile *file = mac_file_new();
    g_string_append_len(file->name, stream->str + 1, (gssize)name_length);
    g_string_append_len(file->type, fields + 1, MAC_CODE_LENGTH);
    g_string_append_len(file->creator, fields + 5, MAC_CODE_LENGTH);
    file->flags = (guint16)bytes_get(fields + 9, 2, ENDIAN_BIG);

    Bytes rest = bytes_of_string(stream);
    g_autoptr(GString) header = g_string_new(NULL);
    take_checked(&rest, 1 + name_length + AFTER_NAME, "header", header, damage);
    take_checked(&rest, bytes_get(fields + 11, 4, ENDIAN_BIG), "data fork", file->data, damage);
    take_checked(&rest, bytes_get(fields + 15, 4, ENDIAN_BIG), "resource fork", file->resource,
                 damage);
    if (!*damage && fields[0] != 0)
        *damage = problem_new(0, "the BinHex header has version %u, not 0", (guchar)fields[0]);
    return file;
}

/* The data's lines end as the last line before them does. */
static const char *line_ending_of(Bytes intro)
{
    Bytes ending = {"\n", 1};
    for (TextLine line; line_take(&intro, &line);)
        if (line.ending.length)
            ending = line.ending;
    return line_ending_bytes(line_ending_name(ending));
}

static void describe(const MacFile *file, Bytes intro, Bytes body, Bytes tail, TableValues *format)
{
    if (!bytes_equal(intro, (Bytes){USUAL_INTRO, strlen(USUAL_INTRO)}))
        values_take(format, MAC_BINHEX_INTRO,
                    intro.length ? percent_encode(intro) : g_strdup(NO_INTRO));
    if (!bytes_equal(tail, (Bytes){":\n", 2}))
        values_take(format, MAC_BINHEX_TAIL, percent_encode(tail));
    g_autoptr(GString) stream = stream_of(file);
    g_autoptr(GString) ours = encode(stream, line_ending_of(intro));
    if (!bytes_equal(body, bytes_of_string(ours)))
        values_take(format, MAC_BINHEX_ORIGINAL, base64_encode(body));
}

static guint32 line_number_at(Bytes text, gsize offset)
{
    guint32 number = 1;
    text.length = offset;
    for (TextLine line; line_take(&text, &line);)
        number += line.ending.length > 0;
    return number;
}

/* The marker starts a line; a mail's subject may quote it. */
static const char *find_marker(Bytes text)
{
    const char *const end = text.data + text.length;
    for (const char *at = text.data; at < end && (at = memchr(at, *MARKER, (gsize)(end - at)));
         at++) {
        if ((gsize)(end - at) < strlen(MARKER) || memcmp(at, MARKER, strlen(MARKER)) != 0)
            continue;
        const char *start = at;
        while (start > text.data && g_ascii_isspace(start[-1]) && !strchr("\r\n", start[-1]))
            start--;
        if (start == text.data || g_ascii_isspace(start[-1]))
            return at;
    }
    return NULL;
}

/* Without the marker: a colon that starts a line, and a header with its checksum behind it. */
static const char *find_data(Bytes text)
{
    enum {
        ENOUGH = 256 /* characters for the longest header */
    };
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, ':', (gsize)(end - at))); at++) {
        if (at > text.data && at[-1] != '\n' && at[-1] != '\r')
            continue;
        g_autoptr(GString) stream = g_string_new(NULL);
        decode((Bytes){at + 1, MIN((gsize)(end - at - 1), ENOUGH)}, stream);
        const gsize length = 1 + (gsize)(guchar)stream->str[0] + AFTER_NAME;
        if (stream->len >= length + 2 && stream->str[0] &&
            checksum_crc16_xmodem((Bytes){stream->str, length}) ==
                bytes_get(stream->str + length, 2, ENDIAN_BIG))
            return at;
    }
    return NULL;
}

static MacFile *unwrap(Bytes bytes, TableValues *format, Problem **damage)
{
    const char *end = bytes.data + bytes.length;
    const Bytes head = {bytes.data, MIN(bytes.length, SNIFF_SIZE)};
    const char *marker = find_marker(head);
    const char *colon = marker ? memchr(marker, ':', (gsize)(end - marker)) : find_data(head);
    if (!colon)
        return NULL;
    g_autoptr(GString) stream = g_string_new(NULL);
    Bytes body = {colon + 1, (gsize)(end - colon - 1)};
    body.length = decode(body, stream);
    const Bytes tail = {body.data + body.length, (gsize)(end - body.data) - body.length};

    MacFile *file = file_of(stream, damage);
    if (file && (tail.length == 0 || *tail.data != ':')) {
        problem_free(*damage);
        *damage = problem_new(0, "%s",
                              stream->len > GAME_FILE_LIMIT
                                  ? "too large: the BinHex data expands to over 16 MiB"
                                  : "expected BinHex data, or the colon that ends it");
    }
    if (*damage)
        (*damage)->line = line_number_at(bytes, (gsize)(tail.data - bytes.data));
    else if (file && format)
        describe(file, (Bytes){bytes.data, (gsize)(colon - bytes.data)}, body, tail, format);
    return file;
}

static gboolean holds_stream(const GString *body, const GString *stream)
{
    g_autoptr(GString) held = g_string_new(NULL);
    return decode(bytes_of_string(body), held) == body->len && held->len >= stream->len &&
           memcmp(held->str, stream->str, stream->len) == 0;
}

static GString *field_or(const Record *format, guint field, const char *usual, Fault *fault)
{
    return format->values[field] ? format_unescaped(format, field, fault) : g_string_new(usual);
}

static GString *wrap(const MacFile *file, const Record *format, Fault *fault)
{
    g_autoptr(GString) out = record_is(format, MAC_BINHEX_INTRO, NO_INTRO)
                                 ? g_string_new(NULL)
                                 : field_or(format, MAC_BINHEX_INTRO, USUAL_INTRO, fault);
    g_autoptr(GString) tail = field_or(format, MAC_BINHEX_TAIL, ":\n", fault);
    g_autoptr(GString) original = format_base64(format, MAC_BINHEX_ORIGINAL, fault);
    if (!out || !tail || !original)
        return NULL;
    g_autoptr(GString) stream = stream_of(file);
    g_autoptr(GString) ours = encode(stream, line_ending_of(bytes_of_string(out)));
    const GString *body = holds_stream(original, stream) ? original : ours;
    g_string_append_c(out, ':');
    g_string_append_len(out, body->str, (gssize)body->len);
    g_string_append_len(out, tail->str, (gssize)tail->len);
    return g_steal_pointer(&out);
}

const MacWrapper BINHEX = {unwrap, wrap};
