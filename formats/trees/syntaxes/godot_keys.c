#include "formats/trees/syntaxes/godot_keys.h"

static GodotLayout layout_of(const DataValue *value)
{
    return godot_kind(value->type)->layout;
}

/* GODOT_STRING, GODOT_STRING_NAME or GODOT_INT; or GODOT_PAIRS if the keys cannot be names. */
static GodotLayout layout_of_keys(const DataValue *dictionary)
{
    guint32 counts[GODOT_VARIANTS + 1] = {0};
    for (guint32 i = 0; i < dictionary->count; i += 2) {
        const DataValue *key = &dictionary->items[i];
        counts[layout_of(key) == GODOT_INT && key->notes ? GODOT_PAIRS : layout_of(key)] += 2;
    }
    if (counts[GODOT_STRING] + counts[GODOT_STRING_NAME] != dictionary->count)
        return counts[GODOT_INT] == dictionary->count ? GODOT_INT : GODOT_PAIRS;
    return counts[GODOT_STRING_NAME] > 0 && counts[GODOT_STRING] == 0 ? GODOT_STRING_NAME
                                                                      : GODOT_STRING;
}

static char *name_typed(const GodotDetails *details, GodotLayout found)
{
    const GodotLayout declared = details->keys.kind ? details->keys.kind->layout : GODOT_STRING;
    const gboolean texts = declared == GODOT_STRING || declared == GODOT_STRING_NAME;
    const gboolean named =
        found != GODOT_PAIRS && (declared == GODOT_INT || (texts && found != GODOT_INT));
    g_autofree char *keys = godot_declared_word(&details->keys);
    g_autofree char *values = godot_declared_word(&details->values);
    return g_strdup_printf(named ? "typed_dictionary(%s,%s)" : "typed_pairs(%s,%s)[pair]", keys,
                           values);
}

static const DataType *find_type(const DataTree *tree, const GodotDetails *details,
                                 GodotLayout keys)
{
    if (details->keys.kind || details->values.kind) {
        g_autofree char *name = name_typed(details, keys);
        return data_type(tree, name);
    }
    if (keys == GODOT_STRING || keys == GODOT_PAIRS)
        return data_type(tree, keys == GODOT_STRING ? "dictionary" : "pairs[pair]");
    return data_type(tree, keys == GODOT_INT ? "dictionary(int)" : "dictionary(string_name)");
}

/* `both` has the key and then the value. */
static DataValue make_pair(DataTree *tree, DataValue *both)
{
    both[0].name = bytes_of_word("key");
    both[1].name = bytes_of_word("value");
    return (DataValue){
        .type = data_type(tree, "pair"), .items = both, .count = 2, .offset = both->offset};
}

static DataValue make_named(DataTree *tree, const DataValue *both, gboolean expects_strings)
{
    DataValue item = both[1];
    Bytes padding;
    item.name = data_of(both);
    if (data_find_note(both, PADDING_NOTE, &padding))
        data_add_note(tree, &item, KEY_PADDING_NOTE, padding);
    if (expects_strings && layout_of(both) == GODOT_STRING_NAME)
        godot_add_note(tree, &item, KEY_NOTE, "string_name");
    return item;
}

void godot_shape_dictionary(DataTree *tree, const GodotDetails *details, DataValue *dictionary)
{
    const GodotLayout keys = layout_of_keys(dictionary);
    dictionary->type = find_type(tree, details, keys);
    if (!dictionary->type)
        return;
    const gboolean named = dictionary->type->sort == TYPE_OBJECT;
    const gboolean expects_strings =
        details->values.kind ? !details->keys.kind : keys == GODOT_STRING;
    DataValue *both = dictionary->items;
    dictionary->count /= 2;
    if (!named)
        dictionary->items = data_allocate(tree, dictionary->count * sizeof(DataValue));
    for (guint32 i = 0; i < dictionary->count; i++, both += 2)
        dictionary->items[i] =
            named ? make_named(tree, both, expects_strings) : make_pair(tree, both);
}

DataValue godot_key_of(const DataTree *tree, const GodotDetails *details, const DataValue *item,
                       DataNote *note)
{
    const char *type = "string";
    if (details->keys.kind)
        type = details->keys.kind->name;
    else if (godot_version(tree) != GODOT_3 && godot_note_is(item, KEY_NOTE, "string_name"))
        type = "string_name";
    DataValue key = {.type = data_type(tree, type), .offset = item->offset};
    data_set(&key, item->name);
    *note = (DataNote){.name = PADDING_NOTE};
    if (data_find_note(item, KEY_PADDING_NOTE, &note->bytes))
        key.notes = note;
    return key;
}

static void turn_into_pairs(DataTree *tree, DataValue *dictionary)
{
    g_auto(GodotDetails) details = godot_details(dictionary->type);
    for (guint32 i = 0; i < dictionary->count; i++) {
        DataValue *item = &dictionary->items[i];
        DataValue *both = data_allocate(tree, 2 * sizeof(DataValue));
        both[0] = godot_key_of(tree, &details, item, data_allocate(tree, sizeof(DataNote)));
        both[1] = *item;
        both[1].notes = NULL;
        for (const DataNote *note = item->notes; note; note = note->next)
            if (!g_str_equal(note->name, KEY_NOTE) && !g_str_equal(note->name, KEY_PADDING_NOTE))
                data_add_note(tree, &both[1], note->name, note->bytes);
        *item = make_pair(tree, both);
    }
}

/* What the bytes of a dictionary of this type declare, as its name has that. */
static const char *declaration_of(const DataType *type)
{
    return g_str_has_prefix(type->name, "typed_") ? strchr(type->base->name, '(') : "";
}

gboolean godot_recast_dictionary(DataTree *tree, DataValue *dictionary, const DataType *type)
{
    const GodotLayout wanted = godot_kind(type)->layout;
    if (layout_of(dictionary) != GODOT_DICTIONARY ||
        (wanted != GODOT_DICTIONARY && wanted != GODOT_PAIRS) ||
        !g_str_equal(declaration_of(dictionary->type), declaration_of(type)))
        return FALSE;
    if (wanted == GODOT_PAIRS) {
        if (dictionary->count > 0 && type->element != data_type(tree, "pair"))
            return FALSE;
        turn_into_pairs(tree, dictionary);
    } else if (g_str_equal(dictionary->type->name, "dictionary(string_name)") &&
               g_str_equal(type->name, "dictionary")) {
        for (guint32 i = 0; i < dictionary->count; i++)
            godot_add_note(tree, &dictionary->items[i], KEY_NOTE, "string_name");
    } else if (dictionary->count > 0) {
        return FALSE;
    }
    dictionary->type = type;
    return TRUE;
}
