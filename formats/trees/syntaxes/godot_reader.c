#include "formats/trees/syntaxes/godot_reader.h"

#include "formats/trees/syntaxes/godot_keys.h"
#include "formats/trees/syntaxes/godot_numbers.h"

enum {
    FLOAT_EXPONENT = 0x7f800000
};

typedef struct {
    DataTree *tree;
    GodotVersion version;
    const char *file;
    gsize at;
    gsize end;     /* of the outermost variant at hand, by its length */
    guint deepest; /* level so far, in the dictionary at hand */
    GodotReading *reading;
} GodotReader;

static gboolean take(GodotReader *reader, gsize length, Bytes *bytes)
{
    *bytes = (Bytes){reader->file + reader->at, length};
    if (length > reader->end - reader->at)
        return data_fail(reader->tree, reader->at,
                         "the variant ends too soon: expected %zu bytes, found %zu", length,
                         reader->end - reader->at);
    reader->at += length;
    return TRUE;
}

static gboolean take_word(GodotReader *reader, guint32 *word)
{
    Bytes bytes;
    if (!take(reader, GODOT_WORD, &bytes))
        return FALSE;
    *word = bytes_get(bytes.data, GODOT_WORD, ENDIAN_LITTLE);
    return TRUE;
}

static gboolean take_data(GodotReader *reader, gsize length, DataValue *value)
{
    Bytes bytes;
    if (!take(reader, length, &bytes))
        return FALSE;
    data_set(value, bytes);
    return TRUE;
}

/* The count that was just read, of things that take at least `size` bytes each. */
static gboolean count_fits(const GodotReader *reader, guint32 count, gsize size)
{
    if (count <= (reader->end - reader->at) / size)
        return TRUE;
    return data_fail(reader->tree, reader->at - GODOT_WORD,
                     "a count of %u is too large for the %zu bytes that are left", count,
                     reader->end - reader->at);
}

/* A count, that many things of `size` bytes, and their padding. */
static gboolean take_run(GodotReader *reader, gsize size, Bytes *run, Bytes *padding)
{
    guint32 count = 0;
    return take_word(reader, &count) && count_fits(reader, count, size) &&
           take(reader, count * size, run) && take(reader, godot_padding(run->length), padding);
}

/* The same, with a note on `value` if the padding is junk. */
static gboolean take_noted_run(GodotReader *reader, gsize size, Bytes *run, DataValue *value,
                               const char *note)
{
    Bytes padding;
    if (!take_run(reader, size, run, &padding))
        return FALSE;
    if (!bytes_are_zero(padding.data, padding.length))
        data_add_note(reader->tree, value, note, padding);
    return TRUE;
}

static gboolean read_run(GodotReader *reader, gsize size, DataValue *value)
{
    Bytes run;
    if (!take_noted_run(reader, size, &run, value, PADDING_NOTE))
        return FALSE;
    data_set(value, run);
    return TRUE;
}

/* Takes `name`. */
static gboolean set_type(const GodotReader *reader, DataValue *value, char *name)
{
    value->type = name ? data_type(reader->tree, name) : NULL;
    g_free(name);
    return value->type || data_fail(reader->tree, value->offset, "the name of a class is too long");
}

static gboolean open_level(GodotReader *reader, const DataValue *value, DataMark *mark)
{
    reader->deepest = MAX(reader->deepest, reader->tree->depth + 1);
    return data_open(reader->tree, value->offset, mark);
}

static gboolean read_bool(GodotReader *reader, DataValue *value)
{
    guint32 word = 0;
    if (!take_word(reader, &word))
        return FALSE;
    const char *text = word ? "true" : "false";
    data_set(value, bytes_of_word(text));
    return word <= 1 || data_fail(reader->tree, value->offset, "a bool is 0 or 1, not %u", word);
}

static gboolean read_number(GodotReader *reader, gboolean wide, DataValue *value)
{
    Bytes stored;
    if (!take(reader, wide ? sizeof(guint64) : sizeof(guint32), &stored))
        return FALSE;
    godot_read_number(reader->tree, stored, value);
    return TRUE;
}

static gboolean read_node_path(GodotReader *reader, DataValue *value)
{
    guint32 names = 0;
    guint32 subnames = 0;
    guint32 absolute = 0;
    if (!take_word(reader, &names) || !take_word(reader, &subnames) ||
        !take_word(reader, &absolute))
        return FALSE;
    if (!(names & GODOT_HIGH_BIT) || absolute > 1)
        return data_fail(reader->tree, value->offset, "the node path is older than Godot 3");
    names &= ~GODOT_HIGH_BIT;
    g_autoptr(GString) text = g_string_new(absolute ? "/" : "");
    g_autoptr(GString) junk = g_string_new(NULL);
    for (guint64 i = 0; i < (guint64)names + subnames; i++) {
        Bytes part;
        Bytes padding;
        if (!take_run(reader, 1, &part, &padding))
            return FALSE;
        if (part.length == 0 || memchr(part.data, ':', part.length) ||
            memchr(part.data, '\0', part.length) ||
            (i < names && memchr(part.data, '/', part.length)))
            return data_fail(reader->tree, value->offset, "the node path has an impossible name");
        if (i > 0 || names == 0)
            g_string_append_c(text, i < names ? '/' : ':');
        append_bytes(text, part);
        append_bytes(junk, padding);
    }
    data_set(value, data_copy(reader->tree, bytes_of_string(text)));
    if (!bytes_are_zero(junk->str, junk->len))
        data_add_note(reader->tree, value, PADDING_NOTE,
                      data_copy(reader->tree, bytes_of_string(junk)));
    return TRUE;
}

static gboolean read_signal(GodotReader *reader, DataValue *value)
{
    DataTree *tree = reader->tree;
    DataValue name = {data_type(tree, "string"), bytes_of_word("name"), .offset = value->offset};
    DataValue id = {data_type(tree, "object_id"), bytes_of_word("object"), .offset = value->offset};
    DataMark mark;
    if (!open_level(reader, value, &mark) || !read_run(reader, 1, &name) ||
        !take_data(reader, id.type->width, &id) || !data_add(tree, &name) || !data_add(tree, &id))
        return FALSE;
    data_close(tree, mark, value);
    return TRUE;
}

static gboolean read_packed_strings(GodotReader *reader, DataValue *value)
{
    guint32 count = 0;
    DataMark mark;
    if (!take_word(reader, &count) || !count_fits(reader, count, GODOT_WORD) ||
        !open_level(reader, value, &mark))
        return FALSE;
    value->type = data_type(reader->tree, "packed_array[string]");
    for (guint32 i = 0; i < count; i++) {
        DataValue item = {.type = value->type->element, .offset = (guint32)reader->at};
        if (!read_run(reader, 1, &item))
            return FALSE;
        if (item.count > 0 && item.data[item.count - 1] == '\0')
            item.count--;
        else
            godot_add_note(reader->tree, &item, FORM_NOTE, "bare");
        if (!data_add(reader->tree, &item))
            return FALSE;
    }
    data_close(reader->tree, mark, value);
    return TRUE;
}

static gboolean read_variant(GodotReader *reader, DataValue *value);

static gboolean read_object(GodotReader *reader, DataValue *value)
{
    Bytes class_name;
    guint32 count = 0;
    DataMark mark;
    if (!take_noted_run(reader, 1, &class_name, value, PADDING_NOTE))
        return FALSE;
    g_autofree char *word = data_type_word(class_name);
    if (!set_type(reader, value, g_strdup_printf("object(%s)", word)))
        return FALSE;
    /* A null object has no class, and nothing behind that. */
    if (class_name.length > 0 &&
        (!take_word(reader, &count) || !count_fits(reader, count, 2 * (gsize)GODOT_WORD)))
        return FALSE;
    if (!open_level(reader, value, &mark))
        return FALSE;
    for (guint32 i = 0; i < count; i++) {
        DataValue item = {0};
        if (!take_noted_run(reader, 1, &item.name, &item, KEY_PADDING_NOTE) ||
            !read_variant(reader, &item) || !data_add(reader->tree, &item))
            return FALSE;
    }
    data_close(reader->tree, mark, value);
    return TRUE;
}

static gboolean read_declared(GodotReader *reader, guint32 flags, GodotDeclared *declared)
{
    const gsize offset = reader->at;
    declared->how = (GodotDeclaring)(flags & GODOT_DECLARED_MASK);
    if (declared->how == DECLARED_NOTHING)
        return TRUE;
    if (declared->how == DECLARED_BUILT_IN) {
        guint32 number = 0;
        if (!take_word(reader, &number))
            return FALSE;
        declared->kind = number > 0 ? godot_kind_numbered(GODOT_4, number) : NULL;
        return declared->kind ||
               data_fail(reader->tree, offset, "no container is declared for type %u", number);
    }
    Bytes name;
    Bytes padding;
    if (!take_run(reader, 1, &name, &padding))
        return FALSE;
    declared->kind = godot_kind(data_type(reader->tree, "object()"));
    declared->name = g_string_new_len(name.data, (gssize)name.length);
    return bytes_are_zero(padding.data, padding.length) ||
           data_fail(reader->tree, offset, "the name of a class is not padded with zeros");
}

/* The count of an array or a dictionary, and then its items. A dictionary has two for each. */
static gboolean read_items(GodotReader *reader, const GodotDetails *details, guint each,
                           DataValue *value)
{
    guint32 count = 0;
    DataMark mark;
    if (!take_word(reader, &count))
        return FALSE;
    if (count & GODOT_HIGH_BIT)
        godot_add_note(reader->tree, value, FORM_NOTE, "shared");
    count &= ~GODOT_HIGH_BIT;
    if (!count_fits(reader, count, (gsize)each * GODOT_WORD) || !open_level(reader, value, &mark))
        return FALSE;
    for (guint32 i = 0; i < count * each; i++) {
        const GodotDeclared *declared = each == 2 && i % 2 == 0 ? &details->keys : &details->values;
        DataValue item = {0};
        if (!read_variant(reader, &item) || !data_add(reader->tree, &item))
            return FALSE;
        if (declared->kind && !godot_allows(declared, item.type))
            return data_fail(reader->tree, item.offset, "expected the declared type %s, found %s",
                             declared->kind->name, item.type->name);
    }
    data_close(reader->tree, mark, value);
    return TRUE;
}

static gboolean read_array(GodotReader *reader, guint32 flags, DataValue *value)
{
    g_auto(GodotDetails) details = {0};
    if (!read_declared(reader, flags, &details.values) || !read_items(reader, &details, 1, value))
        return FALSE;
    if (!details.values.kind)
        return TRUE;
    g_autofree char *word = godot_declared_word(&details.values);
    if (!godot_is_plain(details.values.kind))
        return set_type(reader, value, g_strdup_printf("typed_array(%s)", word));
    for (guint32 i = 1; i < value->count; i++)
        if (value->items[i].type != value->items[0].type)
            return data_fail(reader->tree, value->items[i].offset,
                             "the elements of a typed array differ in their precision");
    const char *element = value->count > 0 ? value->items[0].type->name : word;
    return set_type(reader, value, g_strdup_printf("typed_array[%s]", element));
}

static gboolean read_dictionary(GodotReader *reader, guint32 flags, DataValue *value)
{
    g_auto(GodotDetails) details = {0};
    const guint outside = reader->deepest;
    reader->deepest = 0;
    if (!read_declared(reader, flags, &details.keys) ||
        !read_declared(reader, flags >> GODOT_DECLARED_BITS, &details.values) ||
        !read_items(reader, &details, 2, value))
        return FALSE;
    godot_shape_dictionary(reader->tree, &details, value);
    if (!value->type)
        return set_type(reader, value, NULL);
    /* Pairs are one more level, which only the last key may have called for. */
    reader->deepest = MAX(outside, reader->deepest + (value->type->sort == TYPE_LIST));
    return reader->deepest <= DEEPEST_NESTING ||
           data_fail(reader->tree, value->offset, "nested too deeply: the limit is %d levels",
                     DEEPEST_NESTING);
}

static gboolean read_body(GodotReader *reader, const GodotKind *kind, guint32 flags,
                          DataValue *value)
{
    static const char NO_RID[sizeof(guint64)] = {0};
    switch (kind->layout) {
    case GODOT_NIL:
        data_set(value, bytes_of_word("nil"));
        return TRUE;
    case GODOT_CALLABLE:
        data_set(value, (Bytes){"0", 1});
        return TRUE;
    case GODOT_BOOL:
        return read_bool(reader, value);
    case GODOT_INT:
    case GODOT_FLOAT:
        return read_number(reader, flags == GODOT_WIDE, value);
    case GODOT_STRING:
    case GODOT_STRING_NAME:
        return read_run(reader, 1, value);
    case GODOT_NODE_PATH:
        return read_node_path(reader, value);
    case GODOT_RID:
        data_set(value, (Bytes){NO_RID, sizeof NO_RID});
        return reader->version == GODOT_3 || take_data(reader, sizeof NO_RID, value);
    case GODOT_OBJECT:
        return flags ? take_data(reader, sizeof(guint64), value) : read_object(reader, value);
    case GODOT_SIGNAL:
        return read_signal(reader, value);
    case GODOT_DICTIONARY:
        return read_dictionary(reader, flags, value);
    case GODOT_ARRAY:
        return read_array(reader, flags, value);
    case GODOT_PACKED_NUMBERS:
        return read_run(reader, (gsize)value->type->width * kind->count, value);
    case GODOT_PACKED_STRINGS:
        return read_packed_strings(reader, value);
    default:
        return take_data(reader, (gsize)value->type->width * kind->count, value);
    }
}

static guint32 possible_flags(const GodotKind *kind, GodotVersion version)
{
    if (kind->layout == GODOT_INT || kind->layout == GODOT_FLOAT || kind->layout == GODOT_OBJECT)
        return GODOT_WIDE;
    if (version == GODOT_3)
        return 0;
    if (kind->layout == GODOT_DICTIONARY)
        return GODOT_DECLARED_MASK << GODOT_DECLARED_BITS | GODOT_DECLARED_MASK;
    if (kind->layout == GODOT_ARRAY)
        return GODOT_DECLARED_MASK;
    return kind->widens ? GODOT_WIDE : 0;
}

/* A count or a small integer that is taken for a float is all but zero, and a text that is made of
 * one is a control character. */
static gboolean looks_misread(const DataValue *value)
{
    const GodotLayout layout = godot_kind(value->type)->layout;
    if (layout == GODOT_STRING_NAME)
        return value->count == 0 || !g_ascii_isalpha(*value->data) || value->notes;
    if (layout != GODOT_FIXED || value->type->field.type != FIELD_FLOAT)
        return FALSE;
    const guint32 first = bytes_get(value->data, sizeof(float), ENDIAN_LITTLE);
    return (first & ~GODOT_HIGH_BIT) != 0 && (first & FLOAT_EXPONENT) == 0;
}

static gboolean read_variant(GodotReader *reader, DataValue *value)
{
    guint32 header = 0;
    value->offset = (guint32)reader->at;
    if (!take_word(reader, &header))
        return FALSE;
    const guint32 number = header & GODOT_NUMBER_MASK;
    const guint32 flags = header >> GODOT_FLAGS_SHIFT;
    const GodotKind *kind = godot_kind_numbered(reader->version, number);
    reader->reading->tells_version |= number > GODOT_LAST_COMMON || (kind && kind->widens && flags);
    if (!kind || (flags & ~possible_flags(kind, reader->version)))
        return data_fail(reader->tree, value->offset, "Godot %d has no type 0x%x",
                         reader->version == GODOT_3 ? 3 : 4, header);
    if (kind->widens && flags)
        set_type(reader, value, g_strconcat("double_", kind->name, NULL));
    else
        value->type =
            data_type(reader->tree, kind->layout == GODOT_OBJECT ? "object_id" : kind->name);
    const guint weight = kind->rare ? 1 : 2;
    reader->reading->likelihood += weight;
    if (!read_body(reader, kind, flags, value))
        return FALSE;
    if (looks_misread(value))
        reader->reading->likelihood -= weight;
    return TRUE;
}

static gboolean read_variants(GodotReader *reader, gsize size)
{
    do {
        guint32 length = 0;
        DataValue item = {0};
        reader->end = size;
        if (!take_word(reader, &length))
            return FALSE;
        if (length > size - reader->at)
            return data_fail(reader->tree, reader->at - GODOT_WORD,
                             "the file ends too soon: a variant has %u bytes, and %zu are left",
                             length, size - reader->at);
        reader->end = reader->at + length;
        if (!read_variant(reader, &item) || !data_add(reader->tree, &item))
            return FALSE;
        if (reader->at < reader->end)
            return data_fail(reader->tree, reader->at,
                             "the variant ends %zu bytes before its length says",
                             reader->end - reader->at);
    } while (reader->at < size);
    return TRUE;
}

GodotReading godot_read(DataTree *tree, Bytes bytes, GodotVersion version)
{
    GodotReading reading = {.root = {.type = data_type(tree, "variants")}};
    GodotReader reader = {
        .tree = tree, .version = version, .file = bytes.data, .reading = &reading};
    DataMark mark;
    tree->n_values = 0;
    if (data_open(tree, 0, &mark) && read_variants(&reader, bytes.length))
        data_close(tree, mark, &reading.root);
    else
        data_abandon(tree, mark);
    if (reading.root.count == 1)
        reading.root = reading.root.items[0];
    reading.damage = g_steal_pointer(&tree->damage);
    return reading;
}
