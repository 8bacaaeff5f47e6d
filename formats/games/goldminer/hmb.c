#include "formats/games/goldminer/hmb.h"

#include "formats/games/builtin/numbering.h"

static const char *const KIND_NAMES[] = {HMB_NAME, NULL};
static const char *const BYTE_ORDERS[] = {"little", "big", NULL};
static const char *const ITEM_ORDERS[] = {"txy", "xyt", NULL};

static const Field SPELLING_FIELDS[] = {
    [LEVEL_KIND] = {"kind", FIELD_CHOICE, 0, "which game's file this is", .choices = KIND_NAMES},
    [LEVEL_BYTE_ORDER] = {"byte_order", FIELD_CHOICE, 0, "which end of an integer comes first",
                          .choices = BYTE_ORDERS, .initial = "little"},
    [LEVEL_ITEM_ORDER] = {"item_order", FIELD_CHOICE, FIELD_GUESSED | FIELD_PINNED,
                          "whether an item is type, x, y or x, y, type", .choices = ITEM_ORDERS,
                          .initial = "txy"},
    [LEVEL_HEADER_LAYOUT] = {"header_layout", FIELD_TEXT, 0,
                             "hex; or for time, background and target, each of int32, until:HEX, "
                             "length1, length2, length4 (z: with a NUL) and fixed:WIDTH",
                             .initial = "int32 length4 int32"},
    [LEVEL_HEADER_PREFIX] = {"header_prefix", FIELD_HEX, FIELD_OPTIONAL, "bytes before the time"},
    [LEVEL_HEADER_SUFFIX] = {"header_suffix", FIELD_HEX, FIELD_OPTIONAL, "bytes after the target"},
    [LEVEL_BACKGROUND_PADDING] = {"background_padding", FIELD_HEX, FIELD_OPTIONAL,
                                  "leftover bytes at the end of a fixed-width background"},
    [LEVEL_TIME_SPELLING] = {"time_spelling", FIELD_TEXT, FIELD_OPTIONAL,
                             "the time as the file has it, if with leading zeros"},
    [LEVEL_TARGET_SPELLING] = {"target_spelling", FIELD_TEXT, FIELD_OPTIONAL,
                               "the target as the file has it, if with leading zeros"},
};

static const Field MAP_FIELDS[] = {
    [MAP_TIME] = {"time", FIELD_INTEGER, 0, "the time allowed, in seconds", G_MININT32, G_MAXINT32},
    [MAP_BACKGROUND] = {"background", FIELD_TEXT, 0, "the file name of the background picture"},
    [MAP_TARGET] = {"target", FIELD_INTEGER, 0,
                    "the money needed to pass; it may belong to the level before", G_MININT32,
                    G_MAXINT32},
    [MAP_HEADER] = {"header", FIELD_HEX, FIELD_ALTERNATIVE | FIELD_MAY_BE_EMPTY,
                    "in place of the others: a header that is not understood"},
};

static const Field ITEM_FIELDS[] = {
    [ITEM_TYPE] = {"type", FIELD_INTEGER, 0, "what it is; no table of types is known", G_MININT32,
                   G_MAXINT32},
    [ITEM_X] = {"x", FIELD_INTEGER, 0, "pixels from the right edge", G_MININT32, G_MAXINT32},
    [ITEM_Y] = {"y", FIELD_INTEGER, 0, "pixels from the bottom edge", G_MININT32, G_MAXINT32},
};

const Kind HMB_SPELLING = {FIELDS(SPELLING_FIELDS), "format", "format"};
const Kind HMB_MAP = {FIELDS(MAP_FIELDS), "map", "map"};
const Kind HMB_ITEMS = {FIELDS(ITEM_FIELDS), "items", "item", 3};

static const TableGroup GROUPS[] = {
    {&HMB_SPELLING, SHAPE_SINGLE},
    {&HMB_MAP, SHAPE_SINGLE},
    {&HMB_ITEMS, SHAPE_SPARSE, RECORD_COUNT_LIMIT},
    {0},
};

/* No odd value is held. Saying so lets a bad one wait for a `format` that is yet to come, as it
 * does in a save. */
static GHashTable *held_values(const Record *format)
{
    return NULL;
}

static const FormatOps OPS = {
    .suits_name = builtin_suits_name,
    .probe = builtin_probe,
    .load = hmb_load,
    .encode_verified = builtin_encode_verified,
    .explain = hmb_explain,
    .read = hmb_read,
    .write = hmb_write,
    .skim = hmb_skim,
    .patch = hmb_patch,
    .evident = hmb_evident,
    .held_values = held_values,
    .warn = hmb_warn,
    .draw = hmb_draw,
};

Format *hmb_format_new(Guesses *guesses)
{
    static const Format MODEL = {
        .ops = &OPS,
        .name = HMB_NAME,
        .title = "a Gold Miner map",
        .tried = "Constructed files only",
        .name_rule = "*.hmb",
        .origin = CORNER_LOWER | CORNER_RIGHT,
        .screen = {SCREEN_LONG, SCREEN_SHORT},
        .is_fallback = TRUE,
        .known_by_records = TRUE,
    };
    return builtin_format_new(&MODEL, GROUPS, guesses);
}
