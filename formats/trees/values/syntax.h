/* A syntax: how a format that names its own fields spells a tree of values (data.h). */
#pragma once

#include "formats/base/pause.h"
#include "formats/trees/values/data.h"

/* Why a tree cannot be printed. */
typedef struct {
    const DataValue *value; /* that is to blame; or NULL */
    char *message;
} DataFault;

/* Returns FALSE. */
gboolean data_fault(DataFault *fault, const DataValue *value, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

struct Syntax {
    const char *name;
    const DataType *types;  /* up to one with no name */
    const char *type_names; /* for a message: "byte, short, ... and list[TYPE]" */
    /* Optional: fills in a type that is not in that table. It gets the name without [ELEMENT]. */
    gboolean (*describe_type)(const char *name, DataType *type);
    const char *object_type; /* of an object that says no other */
    /* The types that a spelling stands for, in a mixed list and in place of null. All are NULL if
     * it has no mixed lists. */
    struct {
        const char *integer;
        const char *fraction;
        const char *flag;
        const char *text;
        const char *nothing;
    } literals;
    const char *const *notes; /* the names of those that records show; NULL-terminated */
    const Field *fields;      /* its keys in `format`, each FIELD_OPTIONAL */
    guint n_fields;
    gboolean is_text;
    gboolean has_signature; /* so that `sniff` leaves no doubt */

    /* Whether a file that starts like this may be one. */
    gboolean (*sniff)(Bytes head);
    /* Sets the tree's root, its byte order and its hints. FALSE with its damage. It must take time
     * and memory in proportion to the bytes, whatever they claim. */
    gboolean (*parse)(DataTree *tree, Bytes bytes);
    /* The tree may come from records, and so have any type in any place, and any notes. What is
     * printed is parsed again, and must give the same values. */
    gboolean (*print)(const DataTree *tree, GString *out, DataFault *fault);

    /* The rest are optional. */

    /* Where some files have another `object_type` and other `literals`: the syntax that the tree's
     * hints call for. It differs in nothing else. `parse` must give it to the tree. */
    const Syntax *(*dialect)(const DataTree *tree);
    /* The byte order that the tree's hints mean; little-endian if this is NULL. */
    Endian (*byte_order)(const DataTree *tree);
    /* Where the same bytes can be read as either of two types, such as an empty list and an empty
     * object: makes a parsed value one of `type`, which prints the same. FALSE if it cannot. */
    gboolean (*recast)(DataTree *tree, DataValue *value, const DataType *type);
    /* Puts a tree that comes from records in the order that `parse` would give it, where the file
     * cannot keep another. */
    void (*arrange)(DataTree *tree);
    /* Gives items and notes to an object that `parse` has left `packed`, with its PACKED_NOTE. It
     * cannot fail: what it does not understand stays as bytes. */
    void (*unpack)(DataTree *tree, DataValue *value);
    /* Appends to an array of strings what `check` should say of the file. */
    void (*remark)(DataTree *tree, GPtrArray *remarks);
};
