#include "formats/trees/syntaxes/godot_types.h"

#include "formats/base/armour.h"

#define DOUBLE_PREFIX "double_"
#define CLASS_PREFIX "class."
#define SCRIPT_PREFIX "script."
#define NONE GODOT_ABSENT

/* Of the kinds that share a number, the first is the one that the number stands for. */
static const GodotKind KINDS[] = {
    {"nil", {0, 0}, GODOT_NIL, FIELD_ANY},
    {"bool", {1, 1}, GODOT_BOOL, FIELD_FLAG},
    {"int", {2, 2}, GODOT_INT, FIELD_INTEGER},
    {"float", {3, 3}, GODOT_FLOAT, FIELD_DOUBLE},
    {"string", {4, 4}, GODOT_STRING, FIELD_TEXT},
    {"vector2", {5, 5}, GODOT_FIXED, FIELD_FLOAT, 4, 2, .widens = TRUE},
    {"vector2i", {NONE, 6}, GODOT_FIXED, FIELD_INTEGER, 4, 2},
    {"rect2", {6, 7}, GODOT_FIXED, FIELD_FLOAT, 4, 4, .widens = TRUE},
    {"rect2i", {NONE, 8}, GODOT_FIXED, FIELD_INTEGER, 4, 4},
    {"vector3", {7, 9}, GODOT_FIXED, FIELD_FLOAT, 4, 3, .widens = TRUE},
    {"vector3i", {NONE, 10}, GODOT_FIXED, FIELD_INTEGER, 4, 3},
    {"transform2d", {8, 11}, GODOT_FIXED, FIELD_FLOAT, 4, 6, .widens = TRUE},
    {"vector4", {NONE, 12}, GODOT_FIXED, FIELD_FLOAT, 4, 4, .widens = TRUE},
    {"vector4i", {NONE, 13}, GODOT_FIXED, FIELD_INTEGER, 4, 4},
    {"plane", {9, 14}, GODOT_FIXED, FIELD_FLOAT, 4, 4, .widens = TRUE, .rare = TRUE},
    {"quaternion", {10, 15}, GODOT_FIXED, FIELD_FLOAT, 4, 4, .widens = TRUE},
    {"aabb", {11, 16}, GODOT_FIXED, FIELD_FLOAT, 4, 6, .widens = TRUE, .rare = TRUE},
    {"basis", {12, 17}, GODOT_FIXED, FIELD_FLOAT, 4, 9, .widens = TRUE, .rare = TRUE},
    {"transform3d", {13, 18}, GODOT_FIXED, FIELD_FLOAT, 4, 12, .widens = TRUE, .rare = TRUE},
    {"projection", {NONE, 19}, GODOT_FIXED, FIELD_FLOAT, 4, 16, .widens = TRUE, .rare = TRUE},
    {"color", {14, 20}, GODOT_FIXED, FIELD_FLOAT, 4, 4},
    {"string_name", {NONE, 21}, GODOT_STRING_NAME, FIELD_TEXT},
    {"node_path", {15, 22}, GODOT_NODE_PATH, FIELD_TEXT},
    {"rid", {16, 23}, GODOT_RID, FIELD_INTEGER, 8, .rare = TRUE},
    {"object", {17, 24}, GODOT_OBJECT, .rare = TRUE},
    {"object_id", {17, 24}, GODOT_OBJECT_ID, FIELD_INTEGER, 8},
    {"callable", {NONE, 25}, GODOT_CALLABLE, FIELD_INTEGER, .rare = TRUE},
    {"signal", {NONE, 26}, GODOT_SIGNAL, .rare = TRUE},
    {"dictionary", {18, 27}, GODOT_DICTIONARY},
    {"typed_dictionary", {NONE, 27}, GODOT_DICTIONARY},
    {"pairs", {18, 27}, GODOT_PAIRS},
    {"typed_pairs", {NONE, 27}, GODOT_PAIRS},
    {"array", {19, 28}, GODOT_ARRAY},
    {"typed_array", {NONE, 28}, GODOT_ARRAY},
    {"byte_array", {20, 29}, GODOT_PACKED_NUMBERS, FIELD_HEX, 1, 1},
    {"int32_array", {21, 30}, GODOT_PACKED_NUMBERS, FIELD_INTEGER, 4, 1},
    {"int64_array", {NONE, 31}, GODOT_PACKED_NUMBERS, FIELD_INTEGER, 8, 1},
    {"float32_array", {22, 32}, GODOT_PACKED_NUMBERS, FIELD_FLOAT, 4, 1},
    {"float64_array", {NONE, 33}, GODOT_PACKED_NUMBERS, FIELD_DOUBLE, 8, 1},
    {"packed_array", {23, 34}, GODOT_PACKED_STRINGS},
    {"vector2_array", {24, 35}, GODOT_PACKED_NUMBERS, FIELD_FLOAT, 4, 2, .widens = TRUE},
    {"vector3_array", {25, 36}, GODOT_PACKED_NUMBERS, FIELD_FLOAT, 4, 3, .widens = TRUE},
    {"color_array", {26, 37}, GODOT_PACKED_NUMBERS, FIELD_FLOAT, 4, 4},
    {"vector4_array", {NONE, 38}, GODOT_PACKED_NUMBERS, FIELD_FLOAT, 4, 4, .widens = TRUE},
    {"pair", {NONE, NONE}, GODOT_PAIR},
    {"variants", {NONE, NONE}, GODOT_VARIANTS},
};

const GodotKind *godot_kind(const DataType *type)
{
    return &KINDS[type->code];
}

const GodotKind *godot_kind_numbered(GodotVersion version, guint32 number)
{
    for (gsize i = 0; number < GODOT_NUMBERS && i < G_N_ELEMENTS(KINDS); i++)
        if (KINDS[i].numbers[version] == (int)number)
            return &KINDS[i];
    return NULL;
}

static const GodotKind *kind_named(const char *name, gsize length)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (strncmp(KINDS[i].name, name, length) == 0 && !KINDS[i].name[length])
            return &KINDS[i];
    return NULL;
}

GodotVersion godot_version(const DataTree *tree)
{
    const char *hint = data_hint(tree, GODOT_VERSION_HINT);
    if (!hint)
        return GODOT_EITHER;
    return g_str_equal(hint, "3") ? GODOT_3 : GODOT_4;
}

gboolean godot_is_double(const DataType *type)
{
    return godot_kind(type)->widens && type->width == sizeof(double);
}

gboolean godot_is_plain(const GodotKind *kind)
{
    return kind && kind->layout > GODOT_NIL && kind->layout < GODOT_OBJECT_ID;
}

static gboolean read_declared(const char *word, GodotDeclared *declared)
{
    if (g_str_equal(word, GODOT_ANY))
        return TRUE;
    if (g_str_has_prefix(word, CLASS_PREFIX) || g_str_has_prefix(word, SCRIPT_PREFIX)) {
        *declared = (GodotDeclared){.how = g_str_has_prefix(word, CLASS_PREFIX) ? DECLARED_CLASS
                                                                                : DECLARED_SCRIPT,
                                    .kind = kind_named("object", strlen("object")),
                                    .name = percent_decode(strchr(word, '.') + 1)};
        return declared->name != NULL;
    }
    const GodotKind *kind = kind_named(word, strlen(word));
    *declared = (GodotDeclared){DECLARED_BUILT_IN, kind};
    return kind && kind == godot_kind_numbered(GODOT_4, (guint32)kind->numbers[GODOT_4]);
}

/* FALSE if the kind does not take these. `inside` is NULL if the name has no parentheses. */
static gboolean read_details(const GodotKind *kind, const char *inside, GodotDetails *details)
{
    const gboolean typed = g_str_has_prefix(kind->name, "typed_");
    if (!inside)
        return kind->layout != GODOT_OBJECT && (!typed || kind->layout == GODOT_ARRAY);
    if (kind->layout == GODOT_OBJECT) {
        details->class_name = percent_decode(inside);
        return details->class_name != NULL;
    }
    if (!typed) {
        details->keys.kind = kind_named(inside, strlen(inside));
        return kind->layout == GODOT_DICTIONARY &&
               (g_str_equal(inside, "int") || g_str_equal(inside, "string_name"));
    }
    if (kind->layout == GODOT_ARRAY)
        return read_declared(inside, &details->values) && details->values.kind &&
               !godot_is_plain(details->values.kind);
    g_auto(GStrv) sides = g_strsplit(inside, ",", 2);
    return g_strv_length(sides) == 2 && read_declared(sides[0], &details->keys) &&
           read_declared(sides[1], &details->values) &&
           (details->keys.kind || details->values.kind);
}

static gboolean read_name(const GodotKind *kind, const char *name, GodotDetails *details)
{
    const char *opening = strchr(name, '(');
    if (!opening)
        return read_details(kind, NULL, details);
    if (!g_str_has_suffix(opening, ")"))
        return FALSE;
    g_autofree char *inside = g_strndup(opening + 1, strlen(opening) - 2);
    return read_details(kind, inside, details);
}

GodotDetails godot_details(const DataType *type)
{
    GodotDetails details = {0};
    read_name(godot_kind(type), type->base->name, &details);
    return details;
}

void godot_details_clear(GodotDetails *details)
{
    GString *const names[] = {details->keys.name, details->values.name, details->class_name};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i])
            g_string_free(names[i], TRUE);
}

static TypeSort sort_of(GodotLayout layout)
{
    if (layout <= GODOT_OBJECT_ID)
        return TYPE_PLAIN;
    if (layout <= GODOT_DICTIONARY || layout == GODOT_PAIR)
        return TYPE_OBJECT;
    return layout == GODOT_PACKED_NUMBERS ? TYPE_ARRAY : TYPE_LIST;
}

static Field field_of(const GodotKind *kind)
{
    if (kind->field != FIELD_INTEGER || kind->layout == GODOT_CALLABLE)
        return (Field){.type = kind->field};
    if (kind->layout == GODOT_RID || kind->layout == GODOT_OBJECT_ID)
        return (Field){.type = FIELD_INTEGER, .max = G_MAXUINT64};
    if (kind->width == sizeof(gint32))
        return (Field){.type = FIELD_INTEGER, .min = G_MININT32, .max = G_MAXINT32};
    return (Field){.type = FIELD_INTEGER, .min = G_MININT64, .max = G_MAXINT64};
}

gboolean godot_describe_type(const char *name, DataType *type)
{
    const gboolean doubled = g_str_has_prefix(name, DOUBLE_PREFIX);
    const char *stem = name + (doubled ? strlen(DOUBLE_PREFIX) : 0);
    const GodotKind *kind = kind_named(stem, strcspn(stem, "("));
    g_auto(GodotDetails) details = {0};
    if (!kind || (doubled && !kind->widens) || !read_name(kind, stem, &details))
        return FALSE;
    *type = (DataType){.sort = sort_of(kind->layout),
                       .field = field_of(kind),
                       .width = kind->width,
                       .count = kind->layout == GODOT_FIXED ? kind->count : 0,
                       .mixed = kind->layout == GODOT_VARIANTS ||
                                (kind->layout == GODOT_ARRAY && !g_str_equal(name, "typed_array")),
                       .code = (int)(kind - KINDS)};
    if (doubled) {
        type->field.type = FIELD_DOUBLE;
        type->width = sizeof(double);
    }
    return TRUE;
}

char *godot_declared_word(const GodotDeclared *declared)
{
    if (!declared->name)
        return g_strdup(declared->kind ? declared->kind->name : GODOT_ANY);
    g_autofree char *name = data_type_word(bytes_of_string(declared->name));
    return g_strconcat(declared->how == DECLARED_CLASS ? CLASS_PREFIX : SCRIPT_PREFIX, name, NULL);
}

gboolean godot_allows(const GodotDeclared *declared, const DataType *type)
{
    const GodotKind *kind = godot_kind(type);
    if (!declared->kind || (declared->kind->layout == GODOT_OBJECT && kind->layout == GODOT_NIL))
        return TRUE;
    return kind->numbers[GODOT_4] == declared->kind->numbers[GODOT_4];
}

gboolean godot_note_is(const DataValue *value, const char *note, const char *word)
{
    Bytes said;
    return data_find_note(value, note, &said) && bytes_are_word(said, word);
}

void godot_add_note(DataTree *tree, DataValue *value, const char *note, const char *word)
{
    data_add_note(tree, value, note, bytes_of_word(word));
}

gsize godot_padding(gsize length)
{
    return (GODOT_WORD - length % GODOT_WORD) % GODOT_WORD;
}
