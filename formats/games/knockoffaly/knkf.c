#include "formats/games/knockoffaly/knkf.h"

#include "formats/base/charset.h"
#include "formats/games/builtin/numbering.h"
#include "formats/games/knockoffaly/spelling.h"
#include "formats/model/value.h"

static const char *const KIND_NAMES[] = {KNKF_NAME, NULL};
static const char *const STATUSES[] = {"active", "bankrupt", NULL};

static const Field SPELLING_FIELDS[] = {
    [SAVE_KIND] = {"kind", FIELD_CHOICE, 0, "which game's file this is", .choices = KIND_NAMES},
    [SAVE_LINE_ENDING] = {"line_ending", FIELD_CHOICE, 0, "how lines end; the game reads cr",
                          .choices = LINE_ENDING_NAMES, .initial = "cr"},
    [SAVE_ENCODING] = {"encoding", FIELD_CHOICE, FIELD_GUESSED,
                       "how letters are stored; the game reads macroman", .choices = CHARSET_NAMES,
                       .initial = "macroman"},
    [SAVE_WRAPPER] = MAC_FIELDS(0, "when wrapped: four characters; the game opens only KNKF"),
    [SAVE_BYTE_ORDER_MARK] = {"byte_order_mark", FIELD_FLAG, FIELD_OPTIONAL,
                              "whether UTF-8 text starts with one"},
    [SAVE_LAST_LINE_ENDING] = {"last_line_ending", FIELD_FLAG, FIELD_OPTIONAL,
                               "whether the last line has its ending"},
    [SAVE_TRAILING_TEXT] = {"trailing_text", FIELD_TEXT, FIELD_OPTIONAL,
                            "lines after the last fate set, with %XX escapes"},
    [SAVE_SPELLING] = {"spelling", FIELD_TEXT, FIELD_OPTIONAL,
                       "stray blanks, short lines and odd values, as PLACE:WHAT=TEXT"},
};

static const Field GAME_FIELDS[] = {
    [GAME_SIGNATURE] = {"signature", FIELD_TEXT, FIELD_TRIMMED, "the words that open the file"},
    [GAME_CURRENT_PLAYER] = {"current_player", FIELD_INTEGER, 0, "whose turn it is", 0, G_MAXINT32,
                             &KNKF_PLAYERS},
    [GAME_GROUP_OWNERS] = {"group_owners", FIELD_INTEGER,
                           FIELD_LIST | FIELD_MAY_BE_EMPTY | FIELD_COUNTED,
                           "for each group, who owns all of it; -1 if no one does", -1, G_MAXINT32,
                           &KNKF_PLAYERS},
};

static const Field SQUARE_FIELDS[] = {
    [SQUARE_OWNER] = {"owner", FIELD_INTEGER, FIELD_MAY_BE_EMPTY,
                      "the owner's number; -1, 0 or empty if there is none", -1, G_MAXINT32,
                      &KNKF_PLAYERS},
    [SQUARE_IMPROVEMENTS] = {"improvements", FIELD_INTEGER, 0, "how much is built on it", 0,
                             G_MAXINT32},
    [SQUARE_MORTGAGED] = {"mortgaged", FIELD_FLAG, 0, "whether it is mortgaged"},
};

static const Field PLAYER_FIELDS[] = {
    [PLAYER_NAME] = {"name", FIELD_TEXT, FIELD_MAY_BE_EMPTY | FIELD_NO_COMMA, "the player's name"},
    [PLAYER_SQUARES] = {"squares", FIELD_INTEGER, FIELD_LIST | FIELD_MAY_BE_EMPTY | FIELD_SET,
                        "the squares that they own", 0, KNKF_SQUARE_COUNT},
    [PLAYER_ASSETS] = {"assets", FIELD_INTEGER, FIELD_MAY_BE_EMPTY, "not used by the game",
                       G_MININT32, G_MAXINT32},
    [PLAYER_IN_JAIL] = {"in_jail", FIELD_FLAG, 0, "whether they are in jail"},
    [PLAYER_JAIL_CARD] = {"jail_card", FIELD_TEXT,
                          FIELD_MAY_BE_EMPTY | FIELD_NO_COMMA | FIELD_TRIMMED,
                          "their get-out-of-jail card: \"Chance\" and its fate set, or empty"},
    [PLAYER_JAIL_TRIES] = {"jail_tries", FIELD_INTEGER, 0, "their tries at leaving jail", 0,
                           G_MAXINT32},
    [PLAYER_CASH] = {"cash", FIELD_AMOUNT, 0, "their money, which can be negative"},
    [PLAYER_LOCATION] = {"location", FIELD_INTEGER, 0, "the square that their token is on", 0,
                         KNKF_SQUARE_COUNT},
    [PLAYER_STATUS] = {"status", FIELD_CHOICE, 0, "whether they still play", .choices = STATUSES},
    [PLAYER_OWES] = {"owes", FIELD_AMOUNT, 0, "the money that they owe when cash is negative"},
    [PLAYER_CREDITOR] = {"creditor", FIELD_INTEGER, FIELD_MAY_BE_EMPTY,
                         "who is owed it, and inherits on bankruptcy; -1, 0 or empty if no one", -1,
                         G_MAXINT32, &KNKF_PLAYERS},
    [PLAYER_TOKEN_OFFSET] = {"token_offset", FIELD_INTEGER, 0,
                             "their token's offset from the first token", G_MININT32, G_MAXINT32},
    [PLAYER_UNUSED] = {"unused", FIELD_TEXT, FIELD_MAY_BE_EMPTY | FIELD_NO_COMMA | FIELD_TRIMMED,
                       "not used by the game"},
};

static const Field FATE_FIELDS[] = {
    [FATE_POSITION] = {"position", FIELD_INTEGER, 0, "the place reached in the order", 0,
                       G_MAXINT32},
    [FATE_ORDER] = {"order", FIELD_INTEGER, FIELD_LIST | FIELD_MAY_BE_EMPTY,
                    "the cards' indices, as shuffled", 0, G_MAXINT32},
};

const Kind KNKF_SPELLING = {FIELDS(SPELLING_FIELDS), "format", "format"};
const Kind KNKF_GAME = {FIELDS(GAME_FIELDS), "game", "game"};
const Kind KNKF_SQUARES = {FIELDS(SQUARE_FIELDS), "squares", "square", 2};
const Kind KNKF_PLAYERS = {FIELDS(PLAYER_FIELDS), "players", "player", 1};
const Kind KNKF_FATE = {FIELDS(FATE_FIELDS), "fate", "fate set", 1};

static const TableGroup GROUPS[] = {
    {&KNKF_SPELLING, SHAPE_SINGLE},
    {&KNKF_GAME, SHAPE_SINGLE},
    {&KNKF_SQUARES, SHAPE_FIXED, KNKF_SQUARE_COUNT},
    {&KNKF_PLAYERS, SHAPE_STACK, RECORD_COUNT_LIMIT, TRUE},
    {&KNKF_FATE, SHAPE_STACK, RECORD_COUNT_LIMIT},
    {0},
};

/* Each kind has one flag, which is this word or else empty. */
static const char *flag_word(const Kind *kind)
{
    return kind == &KNKF_SQUARES ? "M" : "In Jail";
}

const char *knkf_spell(const Kind *kind, guint field, const char *value)
{
    if (kind->fields[field].type != FIELD_FLAG)
        return value;
    if (g_str_equal(value, "yes"))
        return flag_word(kind);
    return g_str_equal(value, "no") ? "" : value;
}

char *knkf_value(const Kind *kind, guint field, const char *stored)
{
    if (kind->fields[field].type == FIELD_FLAG) {
        if (!stored[strspn(stored, BLANKS)])
            return g_strdup("no");
        g_auto(GStrv) words = words_split(stored, BLANKS);
        g_autofree char *phrase = g_strjoinv(" ", words);
        if (g_ascii_strcasecmp(phrase, flag_word(kind)) == 0)
            return g_strdup("yes");
    }
    return value_normalise(&kind->fields[field], stored, VALUE_STORED);
}

static const FormatOps OPS = {
    .suits_name = builtin_suits_name,
    .sniff = knkf_sniff,
    .probe = builtin_probe,
    .load = builtin_load,
    .encode_verified = builtin_encode_verified,
    .explain = knkf_explain,
    .read = knkf_read,
    .write = knkf_write,
    .skim = knkf_skim,
    .held_values = spelling_of_format,
    .warn = knkf_warn,
    .fix = knkf_fix,
    .apply_rules = knkf_apply_rules,
    .draw = knkf_draw,
};

Format *knkf_format_new(Guesses *guesses)
{
    static const Format MODEL = {
        .ops = &OPS,
        .name = KNKF_NAME,
        .title = "a Knockoffaly save",
        .tried = "Constructed files only",
        .finder_type = KNKF_FINDER_TYPE,
        .finder_creator = KNKF_FINDER_CREATOR,
        .is_fallback = TRUE,
        .known_by_records = TRUE,
    };
    return builtin_format_new(&MODEL, GROUPS, guesses);
}
