#include "formats/trees/syntaxes/lua_tokens.h"

#include "formats/base/number.h"

static const char ESCAPE_LETTERS[] = "abfnrtv";
static const char ESCAPE_MEANINGS[] = "\a\b\f\n\r\t\v";

/* A place in a text. */
typedef struct {
    const char *at;
    const char *end;
    const char *mistake; /* or NULL */
} LuaScan;

static char peek(const LuaScan *scan, gsize ahead)
{
    if (ahead >= (gsize)(scan->end - scan->at))
        return '\0';
    return scan->at[ahead];
}

static gboolean is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static gboolean is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static void skip_all(LuaScan *scan, const char *set)
{
    while (is_one_of(peek(scan, 0), set))
        scan->at++;
}

/* `out` may be NULL, here and below. */
static void keep(GString *out, char byte)
{
    if (out)
        g_string_append_c(out, byte);
}

/* CR, LF, or both in either order. */
static gboolean skip_line_ending(LuaScan *scan)
{
    const char first = peek(scan, 0);
    if (first != '\r' && first != '\n')
        return FALSE;
    scan->at += is_one_of(peek(scan, 1), "\r\n") && peek(scan, 1) != first ? 2 : 1;
    return TRUE;
}

/* The length of [[, ]==] or the like; 0 if none is at hand. */
static gsize long_bracket(const LuaScan *scan, char bracket)
{
    if (peek(scan, 0) != bracket)
        return 0;
    gsize length = 1;
    while (peek(scan, length) == '=')
        length++;
    return peek(scan, length) == bracket ? length + 1 : 0;
}

static void scan_long_text(LuaScan *scan, GString *out)
{
    const char *start = scan->at;
    const gsize length = long_bracket(scan, '[');
    scan->at += length;
    skip_line_ending(scan);
    while (long_bracket(scan, ']') != length) {
        if (scan->at == scan->end) {
            *scan = (LuaScan){start, scan->end, "this long bracket is never closed"};
            return;
        }
        if (skip_line_ending(scan))
            keep(out, '\n');
        else
            keep(out, *scan->at++);
    }
    scan->at += length;
}

static guint64 scan_digits(LuaScan *scan, int base, guint most, guint *count)
{
    guint64 number = 0;
    for (*count = 0; *count < most && number <= G_MAXINT32; ++*count, scan->at++) {
        const int digit = g_ascii_xdigit_value(peek(scan, 0));
        if (digit < 0 || digit >= base)
            break;
        number = number * (guint)base + (guint)digit;
    }
    return number;
}

static gboolean scan_code_point(LuaScan *scan, GString *out)
{
    guint count = 0;
    if (peek(scan, 0) != '{')
        return FALSE;
    scan->at++;
    const guint64 number = scan_digits(scan, 16, G_MAXUINT, &count);
    if (count == 0 || number > G_MAXINT32 || peek(scan, 0) != '}')
        return FALSE;
    scan->at++;
    if (out)
        g_string_append_unichar(out, (gunichar)number);
    return TRUE;
}

/* What follows a backslash. Lua 5.1 lets any other character stand for itself. */
static gboolean scan_escape(LuaScan *scan, GString *out)
{
    guint count = 0;
    if (scan->at == scan->end)
        return FALSE;
    if (skip_line_ending(scan)) {
        keep(out, '\n');
        return TRUE;
    }
    if (g_ascii_isdigit(*scan->at)) {
        const guint64 number = scan_digits(scan, 10, 3, &count);
        keep(out, (char)number);
        return number <= G_MAXUINT8;
    }
    const char letter = *scan->at++;
    if (letter == 'x') {
        keep(out, (char)scan_digits(scan, 16, 2, &count));
        return count == 2;
    }
    if (letter == 'u')
        return scan_code_point(scan, out);
    if (letter == 'z')
        skip_all(scan, " \t\n\r\f\v");
    else if (is_one_of(letter, ESCAPE_LETTERS))
        keep(out, ESCAPE_MEANINGS[strchr(ESCAPE_LETTERS, letter) - ESCAPE_LETTERS]);
    else
        keep(out, letter);
    return TRUE;
}

static void scan_string(LuaScan *scan, GString *out)
{
    if (*scan->at == '[') {
        scan_long_text(scan, out);
        return;
    }
    const char *quote = scan->at++;
    while (scan->at < scan->end && *scan->at != '\n' && *scan->at != '\r') {
        const char *byte = scan->at++;
        if (*byte == *quote)
            return;
        if (*byte != '\\') {
            keep(out, *byte);
        } else if (!scan_escape(scan, out)) {
            *scan = (LuaScan){byte, scan->end, "this escape is wrong"};
            return;
        }
    }
    *scan = (LuaScan){quote, scan->end, "this string is not closed on its line"};
}

static void skip_space(LuaScan *scan)
{
    while (!scan->mistake) {
        skip_all(scan, " \t\n\r\f\v");
        if (peek(scan, 0) != '-' || peek(scan, 1) != '-')
            return;
        scan->at += 2;
        if (long_bracket(scan, '[') > 0) {
            scan_long_text(scan, NULL);
            continue;
        }
        while (scan->at < scan->end && *scan->at != '\n' && *scan->at != '\r')
            scan->at++;
    }
}

static gboolean is_hexadecimal(const LuaScan *scan)
{
    return peek(scan, 0) == '0' && is_one_of(peek(scan, 1), "xX");
}

static gboolean is_number_next(const LuaScan *scan)
{
    const gsize sign = peek(scan, 0) == '-';
    if (g_ascii_isdigit(peek(scan, sign + (peek(scan, sign) == '.'))))
        return TRUE;
    return sign && peek(scan, 3) && !is_word_byte(peek(scan, 4)) &&
           (memcmp(scan->at, "-inf", 4) == 0 || memcmp(scan->at, "-nan", 4) == 0);
}

static void scan_number(LuaScan *scan)
{
    const char *start = scan->at;
    scan->at += *start == '-';
    if (g_ascii_isalpha(*scan->at)) {
        scan->at += strlen("inf");
        return;
    }
    const gboolean hexadecimal = is_hexadecimal(scan);
    const char *digits = hexadecimal ? "0123456789abcdefABCDEF" : "0123456789";
    scan->at += hexadecimal ? strlen("0x") : 0;
    gboolean good = is_one_of(peek(scan, peek(scan, 0) == '.'), digits);
    skip_all(scan, digits);
    scan->at += peek(scan, 0) == '.';
    skip_all(scan, digits);
    if (is_one_of(peek(scan, 0), hexadecimal ? "pP" : "eE")) {
        scan->at += is_one_of(peek(scan, 1), "+-") ? 2 : 1;
        good = good && g_ascii_isdigit(peek(scan, 0));
        skip_all(scan, "0123456789");
    }
    if (!good || is_word_byte(peek(scan, 0)) || peek(scan, 0) == '.')
        *scan = (LuaScan){start, scan->end, "this number is malformed"};
}

static LuaTokenType scan_token(LuaScan *scan)
{
    if (scan->at == scan->end)
        return LUA_END;
    if (*scan->at == '"' || *scan->at == '\'' || long_bracket(scan, '[') > 0) {
        scan_string(scan, NULL);
        return LUA_STRING;
    }
    if (is_number_next(scan)) {
        scan_number(scan);
        return LUA_NUMBER;
    }
    if (!is_word_byte(*scan->at++))
        return LUA_SIGN;
    while (is_word_byte(peek(scan, 0)))
        scan->at++;
    return LUA_WORD;
}

LuaToken lua_next(Bytes *rest)
{
    LuaScan scan = {rest->data, rest->data + rest->length};
    skip_space(&scan);
    const char *start = scan.at;
    LuaToken token = {.space = {rest->data, (gsize)(start - rest->data)}};
    if (!scan.mistake)
        token.type = scan_token(&scan);
    token.text = (Bytes){start, (gsize)(scan.at - start)};
    if (scan.mistake)
        token = (LuaToken){LUA_BAD, token.space, {scan.at, 0}, scan.mistake};
    *rest = (Bytes){scan.at, (gsize)(scan.end - scan.at)};
    return token;
}

gboolean lua_is(const LuaToken *token, const char *text)
{
    return token->text.length > 0 && *token->text.data == *text &&
           bytes_are_word(token->text, text);
}

gboolean lua_is_name(Bytes text)
{
    static const char *const RESERVED[] = {"and",   "break", "do",       "else", "elseif", "end",
                                           "false", "for",   "function", "goto", "if",     "in",
                                           "local", "nil",   "not",      "or",   "repeat", "return",
                                           "then",  "true",  "until",    "while"};
    if (text.length == 0 || g_ascii_isdigit(*text.data))
        return FALSE;
    for (gsize i = 0; i < text.length; i++)
        if (!is_word_byte(text.data[i]))
            return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(RESERVED); i++)
        if (lua_is(&(LuaToken){.text = text}, RESERVED[i]))
            return FALSE;
    return TRUE;
}

/* JSON has no leading zeros, and a digit on both sides of a point. */
static void append_decimal(const char *text, GString *out)
{
    if (*text == '-')
        g_string_append_c(out, *text++);
    while (*text == '0' && g_ascii_isdigit(text[1]))
        text++;
    if (*text == '.')
        g_string_append_c(out, '0');
    for (; *text; text++) {
        g_string_append_c(out, *text);
        if (*text == '.' && !g_ascii_isdigit(text[1]))
            g_string_append_c(out, '0');
    }
}

static void read_number(Bytes spelled, GString *out)
{
    g_autofree char *text = g_strndup(spelled.data, spelled.length);
    if (!strpbrk(text, "xX")) {
        append_decimal(text, out);
        return;
    }
    g_autofree char *decimal = number_of_base_16(text);
    if (!decimal)
        decimal = float_print(g_ascii_strtod(text, NULL), FALSE);
    g_string_append(out, decimal);
}

void lua_read_token(const LuaToken *token, GString *out)
{
    const Bytes text = token->text;
    if (token->type == LUA_STRING)
        scan_string(&(LuaScan){text.data, text.data + text.length}, out);
    else if (token->type == LUA_NUMBER)
        read_number(text, out);
    else
        append_bytes(out, text);
}

void lua_write_string(Bytes text, char quote, gboolean letters, GString *out)
{
    g_string_append_c(out, quote);
    for (gsize i = 0; i < text.length; i++) {
        const char byte = text.data[i];
        const gboolean digit_follows = i + 1 < text.length && g_ascii_isdigit(text.data[i + 1]);
        if (letters && is_one_of(byte, "\n\r\t"))
            g_string_append_printf(out, "\\%c",
                                   ESCAPE_LETTERS[strchr(ESCAPE_MEANINGS, byte) - ESCAPE_MEANINGS]);
        else if (byte == quote || byte == '\\' || byte == '\n')
            g_string_append_c(g_string_append_c(out, '\\'), byte);
        else if (g_ascii_iscntrl(byte))
            g_string_append_printf(out, "\\%0*d", digit_follows ? 3 : 1, byte);
        else
            g_string_append_c(out, byte);
    }
    g_string_append_c(out, quote);
}
