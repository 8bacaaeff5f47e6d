#include "formats/trees/syntaxes/gvas_header.h"

#include "formats/base/armour.h"
#include "formats/trees/syntaxes/gvas_strings.h"

#define SIGNATURE "GVAS"
/* The GUID of the custom version that the layout of texts goes by. */
#define EDITOR_VERSION "\xed\x68\xb0\xe4\xe9\x42\x94\xf4\x0b\xda\x31\xa2\x41\xbb\x46\x2e"

enum {
    LONGEST_HEADER = 64 << 10,
    GUID_SIZE = 16,
    ENGINE_NUMBERS = 3,
    HAS_OVERRIDES = 2, /* in the class's flags: one more byte follows */
};

/* The first versions that have something. */
enum {
    SAVE_CUSTOM_VERSIONS = 2,
    SAVE_UE5_VERSION = 3,
    UE4_STRUCT_GUIDS = 441,
    UE4_INNER_TAGS = 500,
    UE4_PROPERTY_GUIDS = 503,
    UE4_MAP_TYPES = 509,
    UE4_PATH_WITHIN = 514,
    UE5_FIRST = 1000,
    UE5_DOUBLES = 1004,
    UE5_PATH_PACKAGE = 1007,
    UE5_CLASS_FLAGS = 1011,
    UE5_COMPLETE_TYPES = 1012,
    EDITOR_INVARIANT_TEXTS = 32,
    UE4_MINOR_INVARIANT_TEXTS = 23,
};

typedef enum {
    CUSTOM_WITH_NAMES = 1,
    CUSTOM_BY_NUMBER,
    CUSTOM_BY_GUID,
} CustomFormat;

#define FIXED (FIELD_OPTIONAL | FIELD_PINNED)
#define SPELLING (FIELD_OPTIONAL | FIELD_HINT)

const Field GVAS_FIELDS[GVAS_N_FIELDS] = {
    {"class", FIELD_TEXT, FIELD_OPTIONAL, "of the saved object, with %XX escapes"},
    {"engine", FIELD_TEXT, FIXED, "the version of Unreal that wrote the file, such as 4.27.2"},
    {"changelist", FIELD_INTEGER, FIELD_OPTIONAL, "of that engine's build", 0, G_MAXUINT32},
    {"branch", FIELD_TEXT, FIELD_OPTIONAL, "of that engine's build, with %XX escapes"},
    {"save_version", FIELD_INTEGER, FIXED, "of the header", 1, G_MAXUINT8},
    {"ue4_version", FIELD_INTEGER, FIXED, "of Unreal 4's packages", 0, G_MAXUINT32},
    {"ue5_version", FIELD_INTEGER, FIXED, "of Unreal 5's packages", 0, G_MAXUINT32},
    {"custom_versions", FIELD_TEXT, FIXED, "of the engine's and the game's parts, in Base64"},
    {"class_flags", FIELD_TEXT, FIXED, "the bytes behind the class, in Base64"},
    {"class_spelling", FIELD_TEXT, SPELLING, "its bytes, if they are unusual, in Base64"},
    {"branch_spelling", FIELD_TEXT, SPELLING, "its bytes, if they are unusual, in Base64"},
    {GVAS_TRAILER, FIELD_TEXT, FIELD_OPTIONAL, "the bytes behind the properties, in Base64"},
};

typedef struct {
    guint32 save_version;
    guint32 ue4_version;
    gboolean has_ue5_version;
    guint32 ue5_version;
    guint32 engine[ENGINE_NUMBERS];
    guint32 changelist;
    Bytes branch;
    Bytes custom_versions;
    guint32 editor_version; /* 0 if it is not among those */
    Bytes class_name;
    Bytes class_flags;
} Header;

gboolean gvas_header_sniff(Bytes head)
{
    Bytes signature;
    guint32 version = 0;
    return gvas_take(&head, strlen(SIGNATURE), &signature) &&
           bytes_are_word(signature, SIGNATURE) && gvas_take_number(&head, 4, &version) &&
           version > 0 && version <= G_MAXUINT8;
}

static gboolean take_versions(Bytes *rest, Header *header)
{
    Bytes signature;
    if (!gvas_take(rest, strlen(SIGNATURE), &signature) ||
        !gvas_take_number(rest, 4, &header->save_version) ||
        !gvas_take_number(rest, 4, &header->ue4_version))
        return FALSE;
    /* Some games count their own save versions, so a higher one tells nothing. */
    Bytes after = *rest;
    guint32 next = 0;
    if (header->save_version >= SAVE_UE5_VERSION && gvas_take_number(&after, 4, &next) &&
        (header->save_version == SAVE_UE5_VERSION || (next >= UE5_FIRST && next <= G_MAXUINT16))) {
        header->has_ue5_version = TRUE;
        header->ue5_version = next;
        *rest = after;
    }
    for (guint i = 0; i < ENGINE_NUMBERS; i++)
        if (!gvas_take_number(rest, 2, &header->engine[i]))
            return FALSE;
    return gvas_take_number(rest, 4, &header->changelist) &&
           gvas_take_string(rest, 1, &header->branch);
}

static gboolean take_custom_versions(Bytes *rest, Header *header)
{
    const Bytes before = *rest;
    guint32 format = 0;
    guint32 count = 0;
    if (!gvas_take_number(rest, 4, &format) || format < CUSTOM_WITH_NAMES ||
        format > CUSTOM_BY_GUID || !gvas_take_number(rest, 4, &count))
        return FALSE;
    for (guint32 i = 0; i < count; i++) {
        Bytes key;
        Bytes name;
        guint32 version = 0;
        if (!gvas_take(rest, format == CUSTOM_BY_NUMBER ? 4 : GUID_SIZE, &key) ||
            !gvas_take_number(rest, 4, &version))
            return FALSE;
        if (format == CUSTOM_WITH_NAMES && !gvas_take_string(rest, 1, &name))
            return FALSE;
        if (bytes_are_word(key, EDITOR_VERSION))
            header->editor_version = version;
    }
    header->custom_versions = gvas_taken(before, *rest);
    return TRUE;
}

static gboolean take_class(Bytes *rest, Header *header)
{
    if (!gvas_take_string(rest, 1, &header->class_name))
        return FALSE;
    if (header->ue5_version < UE5_CLASS_FLAGS)
        return TRUE;
    const gboolean longer = rest->length > 0 && (*rest->data & HAS_OVERRIDES);
    return gvas_take(rest, longer ? 2 : 1, &header->class_flags);
}

/* Returns the part that cannot be read, or NULL. `end` is its offset, or else the header's size. */
static const char *read_header(Bytes file, Header *header, gsize *end)
{
    Bytes rest = {file.data, MIN(file.length, LONGEST_HEADER)};
    *end = 0;
    if (!gvas_header_sniff(file))
        return "the signature " SIGNATURE " and a version";
    if (!take_versions(&rest, header))
        return "the engine's versions";
    *end = (gsize)(rest.data - file.data);
    if (header->save_version >= SAVE_CUSTOM_VERSIONS && !take_custom_versions(&rest, header))
        return "a list of custom versions";
    *end = (gsize)(rest.data - file.data);
    if (!take_class(&rest, header))
        return "the name of a class";
    *end = (gsize)(rest.data - file.data);
    return NULL;
}

static GvasLayout layout_of(const Header *header)
{
    const gboolean fifth = header->engine[0] >= 5;
    GvasLayout layout = {
        .complete_types = header->ue5_version >= UE5_COMPLETE_TYPES,
        .struct_guids = header->ue4_version >= UE4_STRUCT_GUIDS,
        .inner_tags = header->ue4_version >= UE4_INNER_TAGS,
        .property_guids = header->ue4_version >= UE4_PROPERTY_GUIDS,
        .map_types = header->ue4_version >= UE4_MAP_TYPES,
        .doubles = header->has_ue5_version ? header->ue5_version >= UE5_DOUBLES : fifth,
        .invariant_texts = fifth || header->engine[1] >= UE4_MINOR_INVARIANT_TEXTS,
        .path_parts = header->ue4_version >= UE4_PATH_WITHIN ? 2 : 1,
    };
    if (header->editor_version > 0)
        layout.invariant_texts = header->editor_version >= EDITOR_INVARIANT_TEXTS;
    if (header->ue5_version >= UE5_PATH_PACKAGE)
        layout.path_parts = 3;
    if (layout.complete_types)
        layout.inner_tags = FALSE;
    return layout;
}

static void set_number(DataTree *tree, const char *key, guint32 number)
{
    data_set_hint(tree, key, g_strdup_printf("%u", number));
}

static void set_string(DataTree *tree, const char *key, const char *spelling_key, Bytes spelling)
{
    gboolean usual = FALSE;
    g_autoptr(GString) text = gvas_decode(spelling, 1, &usual);
    if (text->len > 0)
        data_set_hint(tree, key, percent_encode(bytes_of_string(text)));
    if (!usual)
        data_set_hint(tree, spelling_key, base64_encode(spelling));
}

gboolean gvas_header_read(DataTree *tree, Bytes *rest, GvasLayout *layout)
{
    Header header = {0};
    gsize end = 0;
    const char *lacking = read_header(*rest, &header, &end);
    if (lacking)
        return data_fail(tree, end, "expected %s", lacking);
    *rest = (Bytes){rest->data + end, rest->length - end};
    *layout = layout_of(&header);
    set_number(tree, "save_version", header.save_version);
    set_number(tree, "ue4_version", header.ue4_version);
    if (header.has_ue5_version)
        set_number(tree, "ue5_version", header.ue5_version);
    data_set_hint(
        tree, "engine",
        g_strdup_printf("%u.%u.%u", header.engine[0], header.engine[1], header.engine[2]));
    set_number(tree, "changelist", header.changelist);
    set_string(tree, "branch", "branch_spelling", header.branch);
    data_set_hint(tree, "custom_versions", base64_encode(header.custom_versions));
    set_string(tree, "class", "class_spelling", header.class_name);
    data_set_hint(tree, "class_flags", base64_encode(header.class_flags));
    return TRUE;
}

static gboolean refuse(DataFault *fault, const char *key, const char *wanted)
{
    return data_fault(fault, NULL, "\"%s\" in \"" FORMAT_RECORD_NAME "\" must be %s", key, wanted);
}

gboolean gvas_hint_print(const DataTree *tree, const char *key, GString *out, DataFault *fault)
{
    g_autoptr(GString) bytes = base64_decode(data_hint(tree, key));
    if (!bytes)
        return refuse(fault, key, "Base64");
    append_bytes(out, bytes_of_string(bytes));
    return TRUE;
}

static gboolean print_digits(const char *digits, gsize size, GString *out)
{
    guint64 number = 0;
    const guint64 most = size == 2 ? G_MAXUINT16 : G_MAXUINT32;
    if (!digits || !g_ascii_string_to_unsigned(digits, 10, 0, most, &number, NULL))
        return FALSE;
    bytes_append(out, size, ENDIAN_LITTLE, (guint32)number);
    return TRUE;
}

static gboolean print_number(const DataTree *tree, const char *key, GString *out, DataFault *fault)
{
    return print_digits(data_hint(tree, key), 4, out) || refuse(fault, key, "a number");
}

static gboolean print_engine(const DataTree *tree, GString *out, DataFault *fault)
{
    const char *version = data_hint(tree, "engine");
    g_auto(GStrv) numbers = g_strsplit(version ? version : "", ".", ENGINE_NUMBERS);
    for (guint i = 0; i < ENGINE_NUMBERS; i++)
        if (!print_digits(numbers[i], 2, out))
            return refuse(fault, "engine", "three numbers, such as 4.27.2");
    return print_number(tree, "changelist", out, fault);
}

static gboolean print_string(const DataTree *tree, const char *key, const char *spelling_key,
                             GString *out, DataFault *fault)
{
    const char *escaped = data_hint(tree, key);
    g_autoptr(GString) text = percent_decode(escaped ? escaped : "");
    g_autoptr(GString) spelling = g_string_new(NULL);
    if (!gvas_hint_print(tree, spelling_key, spelling, fault))
        return FALSE;
    if (!text || !gvas_respell(bytes_of_string(spelling), 1, bytes_of_string(text), out))
        return refuse(fault, key, "UTF-8 with %XX escapes");
    return TRUE;
}

gboolean gvas_header_print(const DataTree *tree, GString *out, GvasLayout *layout, DataFault *fault)
{
    g_string_append(out, SIGNATURE);
    if (!print_number(tree, "save_version", out, fault) ||
        !print_number(tree, "ue4_version", out, fault))
        return FALSE;
    if (data_hint(tree, "ue5_version") && !print_number(tree, "ue5_version", out, fault))
        return FALSE;
    if (!print_engine(tree, out, fault) ||
        !print_string(tree, "branch", "branch_spelling", out, fault) ||
        !gvas_hint_print(tree, "custom_versions", out, fault) ||
        !print_string(tree, "class", "class_spelling", out, fault) ||
        !gvas_hint_print(tree, "class_flags", out, fault))
        return FALSE;
    Header header = {0};
    gsize end = 0;
    if (read_header(bytes_of_string(out), &header, &end) || end != out->len)
        return data_fault(fault, NULL,
                          "the keys of \"" FORMAT_RECORD_NAME
                          "\" are not those that its versions call for");
    *layout = layout_of(&header);
    return TRUE;
}
