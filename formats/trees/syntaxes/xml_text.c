#include "formats/trees/syntaxes/xml_text.h"

#include <expat.h>

#include "formats/base/problem.h"

#define CDATA_OPENER "<![CDATA["
#define CDATA_CLOSER "]]>"

enum {
    LAST_ASCII = 0x7f,
    FIRST_NONCHARACTER = 0xfffe,
    LAST_NONCHARACTER = 0xffff,
};

static const struct {
    char letter;
    const char *spelling;
} ENTITIES[] = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&apos;"}};

typedef enum {
    PIECE_TEXT,
    PIECE_CDATA,
    PIECE_ASIDE,
    PIECE_BAD,
} PieceSort;

typedef struct {
    PieceSort sort;
    Bytes bytes;
} Piece;

Bytes xml_span(const char *start, const char *end)
{
    return (Bytes){start, (gsize)(end - start)};
}

gboolean xml_is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static Bytes take(Bytes *rest, gsize length)
{
    const Bytes taken = {rest->data, length};
    if (length > 0)
        *rest = (Bytes){rest->data + length, rest->length - length};
    return taken;
}

Bytes xml_take_blanks(Bytes *rest)
{
    gsize length = 0;
    while (length < rest->length && xml_is_blank(rest->data[length]))
        length++;
    return take(rest, length);
}

/* `rest` is not empty. */
static Piece take_piece(Bytes *rest)
{
    static const struct {
        const char *opener;
        const char *closer;
        PieceSort sort;
    } MARKUP[] = {{CDATA_OPENER, CDATA_CLOSER, PIECE_CDATA},
                  {"<!--", "-->", PIECE_ASIDE},
                  {"<?", "?>", PIECE_ASIDE}};
    const char *start = rest->data;
    const char *sign = memchr(start, '<', rest->length);
    if (sign != start)
        return (Piece){PIECE_TEXT, take(rest, sign ? (gsize)(sign - start) : rest->length)};
    for (gsize i = 0; i < G_N_ELEMENTS(MARKUP); i++) {
        Bytes inside = *rest;
        if (!bytes_take_word(&inside, MARKUP[i].opener))
            continue;
        while (inside.length > 0) {
            if (bytes_take_word(&inside, MARKUP[i].closer))
                return (Piece){MARKUP[i].sort, take(rest, (gsize)(inside.data - start))};
            take(&inside, 1);
        }
    }
    return (Piece){PIECE_BAD, take(rest, rest->length)};
}

static gboolean is_character(gunichar letter)
{
    if (letter < ' ')
        return xml_is_blank((char)letter);
    return g_unichar_validate(letter) && letter != FIRST_NONCHARACTER &&
           letter != LAST_NONCHARACTER;
}

static gboolean decode_reference(Bytes *rest, GString *out)
{
    for (gsize i = 0; i < G_N_ELEMENTS(ENTITIES); i++) {
        if (bytes_take_word(rest, ENTITIES[i].spelling)) {
            g_string_append_c(out, ENTITIES[i].letter);
            return TRUE;
        }
    }
    if (!bytes_take_word(rest, "&#"))
        return FALSE;
    const int base = bytes_take_word(rest, "x") ? 16 : 10;
    gunichar letter = 0;
    while (rest->length > 0 && letter <= G_MAXUINT32 / 16) {
        const int digit = g_ascii_xdigit_value(*rest->data);
        if (digit < 0 || digit >= base)
            break;
        letter = letter * (gunichar)base + (gunichar)digit;
        take(rest, 1);
    }
    if (!bytes_take_word(rest, ";") || !is_character(letter))
        return FALSE;
    g_string_append_unichar(out, letter);
    return TRUE;
}

static const char *decode_piece(Piece piece, char quote, GString *out)
{
    Bytes rest = piece.bytes;
    if (piece.sort == PIECE_CDATA) {
        take(&rest, strlen(CDATA_OPENER));
        rest.length -= strlen(CDATA_CLOSER);
    }
    while (rest.length > 0) {
        const char *at = rest.data;
        if (*at == '&' && piece.sort == PIECE_TEXT) {
            if (!decode_reference(&rest, out))
                return at;
            continue;
        }
        if (*at == quote)
            return at;
        if (*at != '\r' || !bytes_take_word(&rest, "\r\n"))
            take(&rest, 1);
        if (quote && xml_is_blank(*at))
            g_string_append_c(out, ' ');
        else if (*at == '\r')
            g_string_append_c(out, '\n');
        else
            g_string_append_c(out, *at);
    }
    return NULL;
}

const char *xml_decode(Bytes spelling, char quote, GString *out)
{
    while (spelling.length > 0) {
        const Piece piece = take_piece(&spelling);
        if (piece.sort == PIECE_BAD || (quote && piece.sort != PIECE_TEXT))
            return piece.bytes.data;
        const char *mistake = piece.sort == PIECE_ASIDE ? NULL : decode_piece(piece, quote, out);
        if (mistake)
            return mistake;
    }
    return NULL;
}

static const char *entity_for(char letter, char quote)
{
    if ((letter == '"' || letter == '\'') && letter != quote)
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(ENTITIES); i++)
        if (ENTITIES[i].letter == letter)
            return ENTITIES[i].spelling;
    return NULL;
}

void xml_escape(Bytes text, char quote, XmlEscapes escapes, GString *out)
{
    while (text.length > 0) {
        const gunichar letter = g_utf8_get_char(text.data);
        const Bytes own = take(&text, (gsize)(g_utf8_next_char(text.data) - text.data));
        const char *entity = entity_for(*own.data, quote);
        if (entity)
            g_string_append(out, entity);
        else if (letter > escapes.highest || letter == '\r' || (quote && letter < ' '))
            g_string_append_printf(out, "&#%u;", letter);
        else if (letter == '\n' && *escapes.newline)
            g_string_append(out, escapes.newline);
        else
            append_bytes(out, own);
    }
}

gboolean xml_is_plain(Bytes text)
{
    for (gsize i = 0; i < text.length; i++)
        if (!g_ascii_isprint(text.data[i]) || strchr("&<>\"'", text.data[i]))
            return FALSE;
    return TRUE;
}

gboolean xml_is_filler(Bytes spelling)
{
    for (xml_take_blanks(&spelling); spelling.length > 0; xml_take_blanks(&spelling))
        if (take_piece(&spelling).sort != PIECE_ASIDE)
            return FALSE;
    return TRUE;
}

gboolean xml_has_asides(Bytes spelling)
{
    while (spelling.length > 0)
        if (take_piece(&spelling).sort == PIECE_ASIDE)
            return TRUE;
    return FALSE;
}

void xml_append_asides(Bytes spelling, GString *out)
{
    while (spelling.length > 0) {
        const Piece piece = take_piece(&spelling);
        if (piece.sort == PIECE_ASIDE)
            append_bytes(out, piece.bytes);
    }
}

Bytes xml_take_asides(Bytes *spelling)
{
    Bytes rest = *spelling;
    gsize length = 0;
    while (rest.length > 0 && take_piece(&rest).sort == PIECE_ASIDE)
        length = spelling->length - rest.length;
    return take(spelling, length);
}

char *xml_judge_text(Bytes text, gunichar highest)
{
    while (text.length > 0) {
        gunichar letter = (guchar)*text.data;
        if (letter > LAST_ASCII)
            letter = g_utf8_get_char_validated(text.data, (gssize)text.length);
        if (!g_unichar_validate(letter))
            return g_strdup("XML cannot hold bytes that are not UTF-8");
        if (!is_character(letter))
            return g_strdup_printf("XML cannot hold the character U+%04X", letter);
        if (letter > highest)
            return g_strdup_printf("the file's encoding lacks the character U+%04X", letter);
        take(&text, (gsize)(g_utf8_next_char(text.data) - text.data));
    }
    return NULL;
}

/* The editions of XML disagree on the letters beyond ASCII, so the reader is asked. */
static gboolean expat_takes_name(Bytes name)
{
    g_autofree char *tag = g_strdup_printf("<%.*s/>", (int)name.length, name.data);
    XML_Parser parser = XML_ParserCreate("UTF-8");
    const gboolean taken = XML_Parse(parser, tag, (int)strlen(tag), XML_TRUE) == XML_STATUS_OK;
    XML_ParserFree(parser);
    return taken;
}

static gboolean is_name(Bytes name)
{
    gboolean ascii = TRUE;
    for (gsize i = 0; i < name.length; i++) {
        const char byte = name.data[i];
        const gboolean follows = g_ascii_isdigit(byte) || byte == '-' || byte == '.';
        if ((guchar)byte > LAST_ASCII)
            ascii = FALSE;
        else if (!g_ascii_isalpha(byte) && byte != '_' && byte != ':' && (i == 0 || !follows))
            return FALSE;
    }
    return name.length > 0 && (ascii || expat_takes_name(name));
}

char *xml_judge_name(Bytes name, gunichar highest)
{
    if (name.length > LONGEST_XML_NAME)
        return g_strdup_printf("the name is too long: the limit is %d bytes", LONGEST_XML_NAME);
    if (is_name(name))
        return xml_judge_text(name, highest);
    g_autofree char *text = g_strndup(name.length ? name.data : "", name.length);
    g_autofree char *quoted = quote(text);
    return g_strdup_printf("%s is no XML name: that starts with a letter or _, and goes on with "
                           "letters, digits and _-.:",
                           quoted);
}
