/* KNKF, a saved game of Knockoffaly: its tables, and the functions behind its format. */
#pragma once

#include "formats/games/builtin/tables.h"
#include "formats/layers/mac/macfile.h"
#include "formats/model/text.h"

Format *knkf_format_new(Guesses *guesses);

extern const Kind KNKF_SPELLING, KNKF_GAME, KNKF_SQUARES, KNKF_PLAYERS, KNKF_FATE;

enum {
    KNKF_SQUARE_COUNT = 40
};

#define KNKF_NAME "knkf"
#define KNKF_FINDER_TYPE "KNKF"
#define KNKF_FINDER_CREATOR "WILD" /* HyperCard */

/* The fields of `format`. */
typedef enum {
    SAVE_KIND,
    SAVE_LINE_ENDING,
    SAVE_ENCODING,
    SAVE_WRAPPER, /* the first of the MacFields, which the layers fill in */
    SAVE_FINDER_TYPE = SAVE_WRAPPER + MAC_FINDER_TYPE,
    SAVE_BYTE_ORDER_MARK = SAVE_WRAPPER + N_MAC_FIELDS, /* the last that a configuration file has */
    SAVE_LAST_LINE_ENDING,
    SAVE_TRAILING_TEXT,
    SAVE_SPELLING,
} SaveField;

typedef enum {
    GAME_SIGNATURE,
    GAME_CURRENT_PLAYER,
    GAME_GROUP_OWNERS
} GameField;
typedef enum {
    SQUARE_OWNER,
    SQUARE_IMPROVEMENTS,
    SQUARE_MORTGAGED
} SquareField;
typedef enum {
    FATE_POSITION,
    FATE_ORDER
} FateField;

typedef enum {
    PLAYER_NAME,
    PLAYER_SQUARES,
    PLAYER_ASSETS,
    PLAYER_IN_JAIL,
    PLAYER_JAIL_CARD,
    PLAYER_JAIL_TRIES,
    PLAYER_CASH,
    PLAYER_LOCATION,
    PLAYER_STATUS,
    PLAYER_OWES,
    PLAYER_CREDITOR,
    PLAYER_TOKEN_OFFSET,
    PLAYER_UNUSED,
} PlayerField;

/* A value as the game writes it, and the value of any text in the file. */
const char *knkf_spell(const Kind *kind, guint field, const char *value);
char *knkf_value(const Kind *kind, guint field, const char *stored);

/* Gives `format` the line ending and the encoding of a text, and returns that without its mark. */
Bytes knkf_detect_spelling(Bytes text, TableValues *format, Guesses *guesses);

/* `format` gets the values of that record. */
Document *knkf_read_text(const Format *self, Bytes text, TableValues *format, Guesses *guesses,
                         Problem **damage);
GString *knkf_write_text(const Document *document, Fault *fault);

/* As in FormatOps. */
gboolean knkf_sniff(const Format *self, FormatCandidate candidate, GBytes *head);
gboolean knkf_skim(GBytes *bytes, Guesses *guesses);
Document *knkf_read(const Format *self, GBytes *bytes, Guesses *guesses, Problem **damage);
GBytes *knkf_write(const Document *document, Fault *fault);
void knkf_explain(const Format *self, Explanation *explanation);

void knkf_warn(const Document *document, const Surroundings *around, GArray *faults);
void knkf_fix(const Document *document, Document *corrected);
gboolean knkf_apply_rules(const Document *before, Document *meant, Fault *fault);
void knkf_draw(const Document *document, const char *file_name, const Surroundings *around,
               GString *svg);

/* The number by which players' lists and locations call squares/01: 1, unless the file shows 0. */
gint64 knkf_first_square(const Document *document);
