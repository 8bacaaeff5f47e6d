/* A property's value is surveyed, and then made at most once. If either fails, it stays as bytes.
 * So FALSE means "not understood" here, unless the tree has damage, which ends all. */
#include "formats/trees/syntaxes/gvas_reader.h"

#include "formats/base/armour.h"
#include "formats/trees/syntaxes/gvas_plain.h"
#include "formats/trees/syntaxes/gvas_strings.h"
#include "formats/trees/syntaxes/gvas_survey.h"
#include "formats/trees/syntaxes/gvas_types.h"

#define GUESSED_NOTE "guessed" /* not shown: the tag would be the same for other types */

enum {
    SURVEYS_PER_BYTE = 16
};

/* What follows from a declaration. */
typedef struct {
    GStrv words;
    GPtrArray *as_value; /* its readings */
    GPtrArray *as_key;
} Declared;

typedef struct {
    GvasSurvey survey;
    DataTree *tree;
    const GvasLayout *layout;
    GHashTable *declared; /* by declaration */
} Reader;

static void declared_free(Declared *declared)
{
    g_strfreev(declared->words);
    g_ptr_array_unref(declared->as_value);
    g_ptr_array_unref(declared->as_key);
    g_free(declared);
}

static const Declared *look_up(Reader *reader, const char *declaration)
{
    Declared *declared = g_hash_table_lookup(reader->declared, declaration);
    if (declared)
        return declared;
    declared = g_new(Declared, 1);
    *declared = (Declared){gvas_split(declaration),
                           gvas_readings(reader->tree, reader->layout, declaration, FALSE),
                           gvas_readings(reader->tree, reader->layout, declaration, TRUE)};
    g_hash_table_insert(reader->declared, g_strdup(declaration), declared);
    return declared;
}

static guint32 offset_of(const Reader *reader, Bytes rest)
{
    return (guint32)(rest.data - reader->survey.start);
}

static gboolean read_value(Reader *reader, Bytes *rest, DataValue *value);

static gboolean add_value(Reader *reader, Bytes *rest, DataValue item)
{
    item.offset = offset_of(reader, *rest);
    return read_value(reader, rest, &item) && data_add(reader->tree, &item);
}

static gboolean read_members(Reader *reader, Bytes *rest, DataValue *object)
{
    DataMark mark;
    if (!data_open(reader->tree, object->offset, &mark))
        return FALSE;
    for (guint i = 0;; i++) {
        const char *name = NULL;
        const DataType *type = gvas_member(reader->tree, object->type, i, &name);
        if (!type)
            break;
        if (!add_value(reader, rest, (DataValue){.type = type, .name = bytes_of_word(name)}))
            return FALSE;
    }
    data_close(reader->tree, mark, object);
    return TRUE;
}

static gboolean read_elements(Reader *reader, Bytes *rest, guint32 count, DataValue *list)
{
    DataMark mark;
    if (!data_open(reader->tree, list->offset, &mark))
        return FALSE;
    for (guint32 i = 0; i < count; i++)
        if (!add_value(reader, rest, (DataValue){.type = list->type->element}))
            return FALSE;
    data_close(reader->tree, mark, list);
    return TRUE;
}

static gboolean is_guess(const Reader *reader, const char *declaration)
{
    return !reader->layout->complete_types &&
           (g_str_equal(declaration, GVAS_STRUCT) || g_str_equal(declaration, GVAS_BYTE));
}

static gboolean survey(Reader *reader, Bytes bytes, GvasQuestion question, GvasAnswer *answer,
                       DataValue *property)
{
    if (!gvas_survey(&reader->survey, bytes, question, answer))
        return FALSE;
    if (gvas_has_odd_precision(reader->layout, answer->first) ||
        (answer->second && gvas_has_odd_precision(reader->layout, answer->second)))
        data_add_note(reader->tree, property, GVAS_NOTE_PRECISION,
                      bytes_of_word(reader->layout->doubles ? "float" : "double"));
    if (!bytes_are_zero(answer->removed.data, answer->removed.length))
        data_add_note(reader->tree, property, GVAS_NOTE_REMOVED, answer->removed);
    return TRUE;
}

static gboolean read_list(Reader *reader, const char *word, Bytes bytes, GvasQuestion question,
                          DataValue *list)
{
    GvasAnswer answer;
    if (!survey(reader, bytes, question, &answer, list))
        return FALSE;
    list->type = data_list_type(reader->tree, data_type(reader->tree, word), answer.first);
    return list->type && read_elements(reader, &answer.elements, answer.count, list);
}

/* Returns the declaration of the elements, or NULL. */
static char *read_inner_tag(Reader *reader, const GvasTag *outer, Bytes *rest, DataValue *list)
{
    GvasTag tag;
    if (gvas_tag_take(reader->layout, rest, &tag) || !gvas_string_is(tag.type, GVAS_STRUCT) ||
        tag.size != rest->length || tag.index > 0 || tag.guid.length > 0)
        return NULL;
    gboolean usual = TRUE;
    if (!bytes_equal(tag.name, outer->name))
        data_add_note(reader->tree, list, GVAS_NOTE_INNER_NAME,
                      gvas_text_in(reader->tree, tag.name, 1, &usual));
    return usual ? gvas_tag_declaration(reader->layout, &tag) : NULL;
}

static gboolean read_array(Reader *reader, const GvasTag *tag, const char *element, Bytes rest,
                           DataValue *list)
{
    GvasQuestion question = {0};
    if (!gvas_take_number(&rest, 4, &question.count))
        return FALSE;
    g_autofree char *inner = NULL;
    if (reader->layout->inner_tags && g_str_equal(element, GVAS_STRUCT)) {
        inner = read_inner_tag(reader, tag, &rest, list);
        if (!inner)
            return FALSE;
        element = inner;
    }
    if (is_guess(reader, element))
        data_add_note(reader->tree, list, GUESSED_NOTE, bytes_of_word(""));
    if (g_str_equal(element, GVAS_BYTE) && question.count == rest.length) {
        list->type = data_type(reader->tree, "bytes");
        data_set(list, rest);
        return TRUE;
    }
    question.first = look_up(reader, element)->as_value;
    return read_list(reader, "array", rest, question, list);
}

static gboolean read_set(Reader *reader, const char *element, Bytes bytes, DataValue *set)
{
    if (is_guess(reader, element))
        data_add_note(reader->tree, set, GUESSED_NOTE, bytes_of_word(""));
    const GvasQuestion question = {.has_counts = TRUE, .first = look_up(reader, element)->as_key};
    return read_list(reader, "set", bytes, question, set);
}

/* `models` are the key and the value, with no data yet. */
static gboolean read_entries(Reader *reader, GvasAnswer answer, const DataValue models[2],
                             DataValue *map)
{
    DataTree *tree = reader->tree;
    DataValue entry = {.type = data_type(tree, GVAS_OBJECT_TYPE)};
    DataMark mark;
    if (!data_open(tree, map->offset, &mark))
        return FALSE;
    for (guint32 i = 0; i < answer.count; i++) {
        DataMark inner;
        entry.offset = offset_of(reader, answer.elements);
        if (!data_open(tree, entry.offset, &inner) ||
            !add_value(reader, &answer.elements, models[0]) ||
            !add_value(reader, &answer.elements, models[1]))
            return FALSE;
        data_close(tree, inner, &entry);
        if (!data_add(tree, &entry))
            return FALSE;
    }
    data_close(tree, mark, map);
    return TRUE;
}

static gboolean read_map(Reader *reader, char *const declarations[2], Bytes bytes, DataValue *map)
{
    const GvasQuestion question = {.has_counts = TRUE,
                                   .first = look_up(reader, declarations[0])->as_key,
                                   .second = look_up(reader, declarations[1])->as_value};
    GvasAnswer answer;
    if (!survey(reader, bytes, question, &answer, map))
        return FALSE;
    /* The name goes by the tag alone, so that it stays when the last entry goes. */
    const DataType *key = question.first->pdata[0];
    const DataType *value = question.second->pdata[0];
    g_autofree char *name = g_strdup_printf("map(%s,%s)", key->base->name, value->base->name);
    map->type = data_type(reader->tree, name);
    DataValue models[2] = {{.type = answer.first, .name = bytes_of_word("key")},
                           {.type = answer.second, .name = bytes_of_word("value")}};
    for (gsize i = 0; i < G_N_ELEMENTS(models); i++)
        if (is_guess(reader, declarations[i]))
            data_add_note(reader->tree, &models[i], GUESSED_NOTE, bytes_of_word(""));
    return map->type && read_entries(reader, answer, models, map);
}

static gboolean understand(Reader *reader, const GvasTag *tag, const char *declaration, Bytes bytes,
                           DataValue *value)
{
    const Declared *declared = look_up(reader, declaration);
    char **words = declared->words;
    const guint arguments = g_strv_length(words) - 1;
    if (arguments == 1 && g_str_equal(words[0], "ArrayProperty"))
        return read_array(reader, tag, words[1], bytes, value);
    if (arguments == 1 && g_str_equal(words[0], "SetProperty"))
        return read_set(reader, words[1], bytes, value);
    if (arguments == 2 && g_str_equal(words[0], "MapProperty"))
        return read_map(reader, words + 1, bytes, value);
    if (g_str_equal(declaration, "BoolProperty")) {
        value->type = declared->as_value->pdata[0];
        gvas_bool_read(reader->tree, tag->truth, value);
        return TRUE;
    }
    GvasAnswer answer;
    if (!survey(reader, bytes, (GvasQuestion){.count = 1, .first = declared->as_value}, &answer,
                value))
        return FALSE;
    value->type = answer.first;
    return read_value(reader, &bytes, value);
}

static void add_tag_notes(Reader *reader, const GvasTag *tag, DataValue *value)
{
    DataTree *tree = reader->tree;
    if (tag->guid.length > 0)
        data_add_note(tree, value, GVAS_NOTE_GUID, tag->guid);
    if (tag->extension.length > 0)
        data_add_note(tree, value, GVAS_NOTE_EXTENSION, tag->extension);
    const gboolean native = gvas_is_native(tree, reader->layout, value->type);
    if (tag->flags != (native ? GVAS_FLAG_NATIVE : 0))
        data_add_number_note(tree, value, GVAS_NOTE_TAG_FLAGS, tag->flags);
}

static gboolean add_property(Reader *reader, const GvasTag *tag, Bytes bytes)
{
    DataTree *tree = reader->tree;
    g_autofree char *declaration = gvas_tag_declaration(reader->layout, tag);
    DataValue named = {.offset = offset_of(reader, bytes)};
    if (!declaration || !gvas_name_read(tree, tag, &named))
        return FALSE;
    const DataMark mark = {tree->n_open, tree->depth};
    DataValue value = named;
    if (!understand(reader, tag, declaration, bytes, &value)) {
        data_abandon(tree, mark);
        g_autofree char *name = g_strdup_printf("raw(%s)", declaration);
        value = named;
        value.type = data_type(tree, name);
        data_set(&value, bytes);
        if (tree->damage || !value.type || tag->truth)
            return FALSE;
    }
    add_tag_notes(reader, tag, &value);
    return data_add(tree, &value);
}

/* Only the file's own list has nothing around it that could stay as bytes. */
static gboolean give_up(const Reader *reader, const DataValue *object, Bytes at, const char *why)
{
    if (object == &reader->tree->root)
        data_fail(reader->tree, offset_of(reader, at), "%s", why);
    return FALSE;
}

static gboolean read_properties(Reader *reader, Bytes *rest, DataValue *object)
{
    DataMark mark;
    if (!data_open(reader->tree, object->offset, &mark))
        return FALSE;
    for (;;) {
        const Bytes start = *rest;
        GvasTag tag;
        const char *wrong = gvas_tag_take(reader->layout, rest, &tag);
        if (wrong)
            return give_up(reader, object, start, wrong);
        if (tag.ends)
            break;
        Bytes bytes;
        if (!gvas_take(rest, tag.size, &bytes) || !add_property(reader, &tag, bytes))
            return give_up(reader, object, start,
                           "the name or the type of this property is none that Unreal writes");
    }
    data_close(reader->tree, mark, object);
    return TRUE;
}

/* The value has its type and its offset. */
static gboolean read_value(Reader *reader, Bytes *rest, DataValue *value)
{
    if (value->type->sort == TYPE_PLAIN)
        return gvas_plain_read(reader->tree, reader->layout, rest, value);
    if (gvas_form(value->type) == GVAS_PROPERTIES)
        return read_properties(reader, rest, value);
    if (gvas_form(value->type) == GVAS_MEMBERS)
        return read_members(reader, rest, value);
    guint32 count = 0;
    return gvas_take_number(rest, 4, &count) && read_elements(reader, rest, count, value);
}

gboolean gvas_parse(DataTree *tree, Bytes bytes)
{
    g_autoptr(GHashTable) declared =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)declared_free);
    Reader reader = {
        .survey = {.tree = tree, .start = bytes.data, .allowance = bytes.length * SURVEYS_PER_BYTE},
        .tree = tree,
        .layout = &reader.survey.layout,
        .declared = declared};
    Bytes rest = bytes;
    if (!gvas_header_read(tree, &rest, &reader.survey.layout))
        return FALSE;
    tree->root =
        (DataValue){.type = data_type(tree, GVAS_OBJECT_TYPE), .offset = offset_of(&reader, rest)};
    if (!read_properties(&reader, &rest, &tree->root))
        return FALSE;
    if (rest.length <= GVAS_LONGEST_TRAILER)
        data_set_hint(tree, GVAS_TRAILER, base64_encode(rest));
    else if (!data_hint(tree, GVAS_TRAILER))
        data_add_note(tree, &tree->root, GVAS_TRAILER, rest);
    return TRUE;
}

static gboolean are_alike(const DataType *a, const DataType *b)
{
    return gvas_form(a) == GVAS_NUMBERS && gvas_form(b) == GVAS_NUMBERS &&
           gvas_same_property(a, b) && gvas_size(a) == gvas_size(b);
}

static gboolean recast_list(DataTree *tree, DataValue *list, const DataType *type)
{
    const gboolean bytes = gvas_form(list->type) == GVAS_BYTES;
    const DataType *element = bytes ? data_type(tree, "byte_enum") : list->type->element;
    if (!element || !type->element || !gvas_same_property(list->type, type) ||
        !gvas_same_property(element, type->element))
        return FALSE;
    if (list->count > 0 && !are_alike(element, type->element))
        return FALSE;
    if (list->count == 0)
        list->items = NULL;
    for (guint32 i = 0; i < list->count; i++)
        list->items[i].type = type->element;
    list->type = type;
    return TRUE;
}

gboolean gvas_recast(DataTree *tree, DataValue *value, const DataType *type)
{
    Bytes note;
    if (!data_find_note(value, GUESSED_NOTE, &note))
        return FALSE;
    if (gvas_form(type) == GVAS_ARRAY || gvas_form(type) == GVAS_SET)
        return recast_list(tree, value, type);
    if (!are_alike(value->type, type))
        return FALSE;
    value->type = type;
    return TRUE;
}
