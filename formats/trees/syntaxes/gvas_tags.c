#include "formats/trees/syntaxes/gvas_tags.h"

#include "formats/base/armour.h"
#include "formats/trees/syntaxes/gvas_strings.h"

#define BOOL_PROPERTY "BoolProperty"
#define TYPE_SUFFIX "Property"
#define CUT_SHORT "the tag of this property is cut short or damaged"
#define MISSPELT "the arguments of this type do not suit this file; see those of similar values"

enum {
    MOST_NAMES = 24,         /* in one type */
    LONGEST_SPELLING = 2054, /* of a name, which has at most 1024 characters */
    HAS_INDEX = 1,
    HAS_GUID = 2,
    HAS_EXTENSION = 4,
    IS_TRUE = 16,
    EXTENSION_OVERRIDES = 2,
    OVERRIDES_SIZE = 5,
};

/* What an old tag has behind its size and its index. */
typedef struct {
    guint names;
    gboolean optional; /* the name may be None */
    gboolean guid;
} Details;

static Details details_of(const GvasLayout *layout, Bytes type)
{
    if (gvas_string_is(type, GVAS_STRUCT))
        return (Details){.names = 1, .guid = layout->struct_guids};
    if (gvas_string_is(type, GVAS_BYTE) || gvas_string_is(type, "EnumProperty"))
        return (Details){.names = 1, .optional = TRUE};
    if (gvas_string_is(type, "ArrayProperty") || gvas_string_is(type, "OptionalProperty") ||
        (layout->map_types && gvas_string_is(type, "SetProperty")))
        return (Details){.names = 1};
    if (layout->map_types && gvas_string_is(type, "MapProperty"))
        return (Details){.names = 2};
    return (Details){0};
}

static gboolean take_name(Bytes *rest, Bytes *spelling)
{
    return gvas_take_string(rest, 1, spelling) && spelling->length <= LONGEST_SPELLING;
}

static gboolean starts_with_type(Bytes rest)
{
    Bytes type;
    return take_name(&rest, &type) && type.length >= 4 + sizeof TYPE_SUFFIX &&
           memcmp(rest.data - sizeof TYPE_SUFFIX, TYPE_SUFFIX, sizeof TYPE_SUFFIX) == 0;
}

static gboolean take_old_tag(const GvasLayout *layout, Bytes *rest, GvasTag *tag)
{
    if (!take_name(rest, &tag->type) || !gvas_take_number(rest, 4, &tag->size) ||
        !gvas_take_number(rest, 4, &tag->index))
        return FALSE;
    const Details details = details_of(layout, tag->type);
    const Bytes before = *rest;
    Bytes part;
    for (guint i = 0; i < details.names; i++)
        if (!take_name(rest, &part))
            return FALSE;
    if (details.guid && !gvas_take(rest, GVAS_GUID_SIZE, &part))
        return FALSE;
    tag->details = gvas_taken(before, *rest);
    guint32 truth = 0;
    if (gvas_string_is(tag->type, BOOL_PROPERTY) && !gvas_take_number(rest, 1, &truth))
        return FALSE;
    tag->truth = (guint8)truth;
    guint32 has_guid = 0;
    if (layout->property_guids && (!gvas_take_number(rest, 1, &has_guid) || has_guid > 1))
        return FALSE;
    return !has_guid || gvas_take(rest, GVAS_GUID_SIZE, &tag->guid);
}

/* Each name is followed by the number of its arguments, and then by those. */
static gboolean take_complete_type(Bytes *rest, Bytes *type)
{
    const Bytes before = *rest;
    for (guint32 taken = 0, total = 1; taken < total; taken++) {
        Bytes name;
        guint32 count = 0;
        if (!take_name(rest, &name) || !gvas_take_number(rest, 4, &count) ||
            count > MOST_NAMES - total)
            return FALSE;
        total += count;
    }
    *type = gvas_taken(before, *rest);
    return TRUE;
}

static gboolean take_extension(Bytes *rest, Bytes *extension)
{
    const gboolean longer = rest->length > 0 && (*rest->data & EXTENSION_OVERRIDES);
    return gvas_take(rest, longer ? 1 + OVERRIDES_SIZE : 1, extension);
}

static gboolean take_new_tag(Bytes *rest, GvasTag *tag)
{
    guint32 flags = 0;
    if (!take_complete_type(rest, &tag->type) || !gvas_take_number(rest, 4, &tag->size) ||
        !gvas_take_number(rest, 1, &flags))
        return FALSE;
    if ((flags & HAS_INDEX) && !gvas_take_number(rest, 4, &tag->index))
        return FALSE;
    if ((flags & HAS_GUID) && !gvas_take(rest, GVAS_GUID_SIZE, &tag->guid))
        return FALSE;
    if ((flags & HAS_EXTENSION) && !take_extension(rest, &tag->extension))
        return FALSE;
    guint32 implied = HAS_GUID | HAS_EXTENSION;
    if (tag->index > 0)
        implied |= HAS_INDEX;
    if (gvas_string_is(tag->type, BOOL_PROPERTY)) {
        tag->truth = (flags & IS_TRUE) != 0;
        implied |= IS_TRUE;
    }
    tag->flags = (guint8)(flags & ~implied);
    return TRUE;
}

const char *gvas_tag_take(const GvasLayout *layout, Bytes *rest, GvasTag *tag)
{
    *tag = (GvasTag){0};
    if (!take_name(rest, &tag->name))
        return "expected the name of a property, or the \"" GVAS_NONE "\" that ends them";
    tag->ends = gvas_string_is(tag->name, GVAS_NONE);
    if (tag->ends)
        return NULL;
    if (!starts_with_type(*rest))
        return "this property has no type, such as IntProperty, behind its name";
    if (!(layout->complete_types ? take_new_tag(rest, tag) : take_old_tag(layout, rest, tag)))
        return CUT_SHORT;
    if (tag->size > rest->length)
        return "the size of this property goes past the end of the file";
    if (gvas_string_is(tag->type, BOOL_PROPERTY) && tag->size > 0)
        return "this BoolProperty has a size, which it cannot have";
    return NULL;
}

static gboolean declare_name(Bytes *rest, GString *out)
{
    Bytes spelling;
    gboolean usual = FALSE;
    if (!take_name(rest, &spelling))
        return FALSE;
    g_autoptr(GString) name = gvas_decode(spelling, 1, &usual);
    g_autofree char *word = data_type_word(bytes_of_string(name));
    g_string_append(out, word);
    return usual;
}

static gboolean declare_complete_type(Bytes *rest, GString *out)
{
    guint32 count = 0;
    if (!declare_name(rest, out) || !gvas_take_number(rest, 4, &count))
        return FALSE;
    for (guint32 i = 0; i < count; i++)
        if (!declare_complete_type(rest, g_string_append_c(out, i == 0 ? '(' : ',')))
            return FALSE;
    if (count > 0)
        g_string_append_c(out, ')');
    return TRUE;
}

static gboolean declare_old_type(const GvasLayout *layout, const GvasTag *tag, GString *out)
{
    const Details details = details_of(layout, tag->type);
    Bytes rest = tag->type;
    if (!declare_name(&rest, out))
        return FALSE;
    rest = tag->details;
    if (details.names == 0 || (details.optional && gvas_string_is(rest, GVAS_NONE)))
        return TRUE;
    for (guint i = 0; i < details.names; i++)
        if (!declare_name(&rest, g_string_append_c(out, i == 0 ? '(' : ',')))
            return FALSE;
    if (!bytes_are_zero(rest.data, rest.length)) {
        g_string_append_c(out, ',');
        for (gsize i = 0; i < rest.length; i++)
            g_string_append_printf(out, "%02x", (guchar)rest.data[i]);
    }
    g_string_append_c(out, ')');
    return TRUE;
}

char *gvas_tag_declaration(const GvasLayout *layout, const GvasTag *tag)
{
    GString *out = g_string_new(NULL);
    Bytes rest = tag->type;
    const gboolean declared = layout->complete_types ? declare_complete_type(&rest, out)
                                                     : declare_old_type(layout, tag, out);
    return g_string_free(out, !declared);
}

GStrv gvas_split(const char *declaration)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    const char *start = declaration + strcspn(declaration, "(),");
    g_ptr_array_add(words, g_strndup(declaration, (gsize)(start - declaration)));
    if (*start && *start != '(')
        return NULL;
    guint depth = 0;
    for (const char *at = start; *at; at++) {
        depth += *at == '(';
        if (depth == 1 && (*at == ',' || *at == ')')) {
            g_ptr_array_add(words, g_strndup(start + 1, (gsize)(at - start - 1)));
            start = at;
        }
        depth -= *at == ')';
        if (depth > MOST_NAMES || (depth == 0) != (at[1] == '\0'))
            return NULL;
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&words), FALSE);
}

static gboolean spell_name(const char *word, GString *out)
{
    g_autoptr(GString) name = percent_decode(word);
    return name && !strchr(word, '(') && gvas_encode(bytes_of_string(name), 1, out);
}

static gboolean spell_complete_type(const char *declaration, GString *out)
{
    g_auto(GStrv) words = gvas_split(declaration);
    if (!words || !spell_name(words[0], out))
        return FALSE;
    bytes_append(out, 4, ENDIAN_LITTLE, g_strv_length(words) - 1);
    for (char **argument = words + 1; *argument; argument++)
        if (!spell_complete_type(*argument, out))
            return FALSE;
    return TRUE;
}

static gboolean spell_guid(const char *digits, GString *out)
{
    if (strlen(digits) != (gsize)2 * GVAS_GUID_SIZE || digits[strspn(digits, "0123456789abcdef")])
        return FALSE;
    for (const char *at = digits; *at; at += 2)
        g_string_append_c(out,
                          (char)(g_ascii_xdigit_value(at[0]) * 16 + g_ascii_xdigit_value(at[1])));
    return TRUE;
}

static gboolean spell_details(Details details, char **arguments, GString *out)
{
    if (details.optional && !*arguments)
        return spell_name(GVAS_NONE, out);
    for (guint i = 0; i < details.names; i++, arguments++)
        if (!*arguments || !spell_name(*arguments, out))
            return FALSE;
    if (details.guid && *arguments)
        return spell_guid(arguments[0], out) && !arguments[1];
    if (details.guid)
        bytes_append_zeros(out, GVAS_GUID_SIZE);
    return !*arguments;
}

const char *gvas_spell_declaration(const GvasLayout *layout, const char *declaration, GString *type,
                                   GString *details)
{
    if (layout->complete_types)
        return spell_complete_type(declaration, type) ? NULL : MISSPELT;
    g_auto(GStrv) words = gvas_split(declaration);
    if (!words || !spell_name(words[0], type))
        return MISSPELT;
    const Details wanted = details_of(layout, bytes_of_string(type));
    if (spell_details(wanted, words + 1, details))
        return NULL;
    if (wanted.names == 2)
        return "this file does not name the structs and enums in a map; write just struct, enum or "
               "byte in the map's type";
    return MISSPELT;
}

static void print_old_tag_end(const GvasLayout *layout, const GvasTag *tag, GString *out)
{
    bytes_append(out, 4, ENDIAN_LITTLE, tag->index);
    append_bytes(out, tag->details);
    if (gvas_string_is(tag->type, BOOL_PROPERTY))
        bytes_append(out, 1, ENDIAN_LITTLE, tag->truth);
    if (!layout->property_guids)
        return;
    const gboolean has_guid = tag->guid.length == GVAS_GUID_SIZE;
    g_string_append_c(out, (char)has_guid);
    if (has_guid)
        append_bytes(out, tag->guid);
}

static void print_new_tag_end(const GvasTag *tag, GString *out)
{
    guint32 flags = tag->flags & ~(guint32)(HAS_GUID | HAS_EXTENSION);
    Bytes rest = tag->extension;
    Bytes extension = {0};
    if (tag->index > 0)
        flags |= HAS_INDEX;
    if (tag->guid.length == GVAS_GUID_SIZE)
        flags |= HAS_GUID;
    if (take_extension(&rest, &extension) && rest.length == 0)
        flags |= HAS_EXTENSION;
    if (gvas_string_is(tag->type, BOOL_PROPERTY))
        flags = tag->truth ? flags | IS_TRUE : flags & ~(guint32)IS_TRUE;
    bytes_append(out, 1, ENDIAN_LITTLE, flags);
    if (flags & HAS_INDEX)
        bytes_append(out, 4, ENDIAN_LITTLE, tag->index);
    if (flags & HAS_GUID)
        append_bytes(out, tag->guid);
    if (flags & HAS_EXTENSION)
        append_bytes(out, extension);
}

GvasTagPlace gvas_tag_print(const GvasLayout *layout, const GvasTag *tag, GString *out)
{
    append_bytes(out, tag->name);
    append_bytes(out, tag->type);
    const gsize size = out->len;
    bytes_append_zeros(out, 4);
    if (layout->complete_types)
        print_new_tag_end(tag, out);
    else
        print_old_tag_end(layout, tag, out);
    return (GvasTagPlace){size, out->len};
}

void gvas_tag_finish(GvasTagPlace place, GString *out)
{
    bytes_set(out->str + place.size, 4, ENDIAN_LITTLE, (guint32)(out->len - place.value));
}
