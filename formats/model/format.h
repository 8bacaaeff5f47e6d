/* A format: one game's bytes, behind a table of functions. Formats are made at run time, from
 * a built-in game's tables or from a description. Each lives as long as a document or a
 * record needs it. */
#pragma once

#include "formats/model/claim.h"
#include "formats/model/schema.h"

typedef struct Layering Layering;
typedef struct LayerStep LayerStep;

/* How far a change goes. When a format that guesses a file's layout reads its own bytes back, a
 * larger extent lets it take more of those guesses from `format`. */
typedef enum {
    EXTENT_VALUES,
    EXTENT_RECORDS, /* some came or went */
    EXTENT_ALL,     /* the document is built from nothing */
} FormatExtent;

typedef enum {
    PROBE_OTHER, /* not a file of this game */
    PROBE_DAMAGED,
    PROBE_GOOD,
} FormatProbe;

/* What a format's documents are for. Less has to be proved of one that no one will copy. */
typedef enum {
    FORMAT_TO_SHOW, /* its records are known to give the file again */
    FORMAT_TO_EDIT, /* once, by a command: an edit changes nothing but what it means to */
    FORMAT_TO_NAME, /* the file is only recognised; it might then fail to load */
} FormatUse;

/* A file to be recognised. */
typedef struct {
    const char *name;
    gboolean singled_out; /* named on the command line, and so of any name */
    char finder_type[5];  /* if that is known from outside its bytes, and matters */
} FormatCandidate;

/* Answers for FIELD_GUESSED fields, from key to value. NULL stands for none. */
typedef GHashTable Guesses;

/* Some bytes of a file. */
typedef struct {
    gsize offset;
    gsize length;
} FileRun;

/* What a type is, in a format that names its own fields. */
typedef enum {
    TYPE_UNKNOWN,
    TYPE_PLAIN,
    TYPE_ARRAY, /* numbers of one width, side by side */
    TYPE_LIST,
    TYPE_OBJECT,
} TypeSort;

typedef struct {
    gboolean (*suits_name)(const Format *self, const char *file_name);
    /* Optional: FALSE if a file that starts like this is not meant to be one. */
    gboolean (*sniff)(const Format *self, FormatCandidate file, GBytes *head);
    /* Optional, for a console's game: whether bytes that have its signature are as the console saw
     * them, however damaged; and whether they hold nothing. */
    gboolean (*recognises)(const Format *self, GBytes *bytes);
    gboolean (*is_vacant)(const Format *self, GBytes *bytes);
    /* Good only if `load` will succeed. May set `loaded`, if it had to do that work anyway. */
    FormatProbe (*probe)(const Format *self, GBytes *bytes, Document **loaded, Problem **damage);
    /* Takes from `numbering` (NULL, outdated or nonsense will do) what still fits the bytes.
     * `previous` is what the file held until now, or NULL. */
    Document *(*load)(const Format *self, GBytes *bytes, const char *numbering,
                      const Document *previous, Problem **damage);
    /* Makes the bytes from the records alone, and reads them back, which must give the values that
     * were meant. The result has those bytes; it may be `meant` itself, with a new reference. */
    Document *(*encode_verified)(const Format *self, Document *meant, FormatExtent extent,
                                 Fault *fault);

    /* Adds the fields, as far as they can be read. */
    void (*explain)(const Format *self, Explanation *explanation);

    /* For slots that are not `expanded`: sets their kind, or adds their children. */
    void (*expand)(Format *self, Slot *slot);
    /* Optional: makes the slot for a name in the root that the file may have; or gives NULL. */
    Slot *(*make_slot)(Format *self, const char *name, SlotType type);
    /* For slots that are `open_ended`: the field for a key, or NULL if no record of the slot can
     * have that key. */
    const Field *(*find_field)(Format *self, const Slot *slot, const char *key);
    /* For those too: whether a key that has no field names a value that the format works out. */
    gboolean (*computes)(Format *self, const Slot *slot, const char *key);

    /* For slots that are `keyed`: the field of a key that has this type, or of an element of such a
     * key; or, with no type, of a key that starts with @. NULL if there can be no such key. */
    const Field *(*typed_field)(const Format *self, const char *key, const char *type,
                                gboolean element);
    TypeSort (*sort_of_type)(const Format *self, const char *type);

    /* For the helpers in games/builtin/, which make `probe`, `load` and `encode_verified` of these.
     * `write` of what `read` gives is `bytes` again, and depends on the records alone. */
    Document *(*read)(const Format *self, GBytes *bytes, Guesses *guesses, Problem **damage);
    GBytes *(*write)(const Document *document, Fault *fault);
    /* Optional: TRUE only if `read` will succeed, for less work than that. */
    gboolean (*skim)(GBytes *bytes, Guesses *guesses);
    /* Optional: the bytes that `write` would give for `meant`, made from those of its origin. NULL
     * unless `read` would give its very records for them, `format` too. */
    GBytes *(*patch)(const Document *meant, Guesses *guesses);
    /* Optional: whether the values leave no doubt of the guesses that they were read with. */
    gboolean (*evident)(const Document *document);

    /* The rest are optional. */

    /* Adds the values of expressions about the file. `questions` is NULL-terminated. */
    void (*answer)(const Format *self, const char *const *questions, Explanation *explanation);
    /* The bytes that no record but `format.bin` shows: a table from names to FileRuns. A name means
     * the same place in another file. A run of zeros may be left out. */
    GHashTable *(*find_unseen)(const Document *document);
    /* The odd values that the file already holds, which are accepted though typing them anew would
     * be refused. A table from keys such as "players/1:cash" to the text in the file. */
    GHashTable *(*held_values)(const Record *format);
    /* Sets and unsets the values of `format` that follow from its other values. */
    void (*complete)(const Format *self, char **values, const char *file_name);
    /* Appends a Fault for each suspicious value. */
    void (*warn)(const Document *document, const Surroundings *around, GArray *faults);
    /* Appends strings with the warnings that take too long to seek with each edit. */
    void (*inspect)(const Document *document, GPtrArray *warnings);
    /* Puts in `corrected`, a copy of the document, the records that `check --fix` changes. */
    void (*fix)(const Document *document, Document *corrected);
    /* For `check --fix` too: the file with its wrong checksums made right, even those that keep it
     * from loading; or NULL. Adds a line for each to `said`, which frees its strings. */
    GBytes *(*mend)(const Format *self, GBytes *bytes, GPtrArray *said);
    /* Changes in `meant`, which was made from `before`, what follows from its changes. It may have
     * gaps in a list that is `referred_to`, which this closes. */
    gboolean (*apply_rules)(const Document *before, Document *meant, Fault *fault);
    void (*draw)(const Document *document, const char *file_name, const Surroundings *around,
                 GString *svg);
    void (*clear)(Format *self);
    /* Of a format that only stands for another in a list, so that that need not be loaded: makes
     * the other. Such a format can only tell names and sniff. */
    Format *(*make_full)(const Format *self);
} FormatOps;

/* Where x and y start. */
typedef enum {
    CORNER_UPPER_LEFT = 0,
    CORNER_RIGHT = 1 << 0,
    CORNER_LOWER = 1 << 1,
} Corner;

/* By Corner, NULL-terminated: "upper-left" and so on. */
extern const char *const CORNER_NAMES[];

struct Format {
    const FormatOps *ops;
    const char *name;        /* the value of `kind` */
    const char *title;       /* "a Gold Miner map" */
    const char *name_rule;   /* "*.hmb"; NULL if any name will do */
    const char *tried;       /* the files that it was tried on; or NULL */
    const char *finder_type; /* that its game looks for on a Mac, or NULL */
    const char *finder_creator;
    const char *syntax;      /* if it is declared by one; else NULL */
    const FileClaim *claim;  /* if it has a description; else NULL */
    const LayerStep *layers; /* that each file has, up to one with no layer; or NULL */
    gpointer description;    /* which it owns, and which has those */
    GDestroyNotify description_free;

    guint version; /* of its trees, if `format` has one; else 0 */
    /* For a description that comes with savefs: makes the one for trees that have no version. */
    Format *(*make_earlier)(const char *name);
    Format *earlier;
    gboolean has_versions; /* it is one of two such */

    gsize size_limit;
    Corner origin;
    guint screen[2]; /* its longer and its shorter side, if a level is one screen; else 0 */
    /* It guesses, and so could take another format's damaged file for its own. It is therefore not
     * tried on a file that another has claimed. */
    gboolean is_fallback;
    /* The names of its records tell it, with no `kind`: in a directory, or on a command line. */
    gboolean known_by_records;
    gboolean withdrawn; /* its description has gone from the disk, and may be about to come back */
    gboolean asked_for; /* named in an option, so it tries a file that is singled out */
    gboolean claims_files; /* its description says which, and so applies by lying beside them */
    gboolean automatic; /* it comes with savefs, and takes only files whose content speaks for it */
    gboolean has_signature; /* so that a file that it sniffs is its own, if only a damaged one */
    gboolean is_text;
    gboolean only_declared; /* it looks for no layers but its own, and a Mac game's wrappers */
    FormatUse use;
    Guesses *guesses; /* the user's */
    Slot *root;
    /* If its files name their own fields: the slot of a list's element that is a directory. A
     * directory of any name has the same entries. */
    Slot *any_directory;
    const char *type_names; /* and then its types, for messages: "byte, short, ..." */

    const Kind *inner_kind; /* of `format`, without what its layers add */
    Layering *layering;
    Format *full; /* see make_full */
    const char *kind_names[2];

    grefcount refs;
    GPtrArray *slots;
    GHashTable *kinds;
};

/* A copy of `model`, with a root that has no children yet. `size` is that of a struct that starts
 * with a Format. */
gpointer format_new(gsize size, const Format *model);
Format *format_ref(const Format *format);
void format_unref(Format *format);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Format, format_unref)

/* The format itself, or the one that it stands for. */
const Format *format_in_full(const Format *listed);
/* The format for its trees that have no version, which may be itself. */
const Format *format_first_version(const Format *format);
gboolean format_stands_for(const Format *listed, const Format *format);

/* FormatOps.suits_name, by its claim. */
gboolean format_claims_name(const Format *self, const char *file_name);

/* An array that owns its Formats. */
GPtrArray *formats_new(void);

/* The one Kind with these fields, which must live as long as the format. */
const Kind *format_kind_of(const Format *format, const Field *const *fields, guint count);

/* Adds a copy of `model` to a directory. The slot of `format` must come first in the root. */
Slot *slot_add(Slot *directory, const Slot *model);

/* The same for FormatOps.make_slot. It takes the model's name, and the root does not list it. */
Slot *slot_add_named(Format *format, const Slot *model);

/* Adds the slot of `format`, with `kind` and these fields. */
void format_add_spelling(Format *format, const Field *fields, guint count);
/* Adds the slots of a format that names its own fields to its root. */
void format_add_keyed_slots(Format *format);

const Kind *slot_kind(const Slot *record);
const GPtrArray *slot_children(const Slot *directory);
/* The slot that has this name, or the numbered one if `name` is NULL; or NULL. */
Slot *slot_child(const Slot *directory, const char *name, SlotType type);
