/* The tokens of Lua 5.1 to 5.4, and what its strings and numbers say. */
#pragma once

#include "formats/trees/values/words.h"

typedef enum {
    LUA_END,
    LUA_BAD,
    LUA_SIGN, /* any one character that starts no other token */
    LUA_WORD,
    LUA_STRING,
    LUA_NUMBER, /* with its minus sign; -inf and -nan are such, but inf and nan are words */
} LuaTokenType;

typedef struct {
    LuaTokenType type;
    Bytes space; /* the blanks and comments before it */
    Bytes text;
    const char *mistake; /* of one that is bad, whose text starts at the place of that */
} LuaToken;

/* Takes the first token off `rest`. */
LuaToken lua_next(Bytes *rest);
/* Whether it is that sign or word. */
gboolean lua_is(const LuaToken *token, const char *text);

/* Whether a key can stand without brackets. */
gboolean lua_is_name(Bytes text);

/* Appends what a string says; or a number, in the spelling of JSON; or else the token's text. */
void lua_read_token(const LuaToken *token, GString *out);

/* Control characters are written as string.format("%q") has them, or with `letters` as \n, \r and
 * \t where there is such an escape. */
void lua_write_string(Bytes text, char quote, gboolean letters, GString *out);
