#include "formats/trees/syntaxes/xml_elements.h"

gboolean xml_is_content(Bytes spelling, gboolean has_attributes, gboolean has_children)
{
    if (!xml_is_filler(spelling))
        return TRUE;
    return has_attributes && !has_children && !xml_has_asides(spelling);
}

static gboolean read_attributes(const XmlReader *reader, const XmlElement *element)
{
    Bytes rest = xml_attributes(element);
    for (XmlAttribute attribute; xml_take_attribute(&rest, &attribute);) {
        DataValue item = {.type = reader->types[XML_ATTRIBUTE],
                          .name = attribute.name,
                          .offset = xml_source_offset(reader->source, attribute.spelling.data)};
        const char quote = attribute.equals.data[attribute.equals.length - 1];
        data_note_unless(reader->tree, &item, "lead", attribute.lead, bytes_of_word(" "));
        data_note_unless(reader->tree, &item, "equals", attribute.equals,
                         bytes_of_word(reader->style->equals));
        if (!xml_read_text(reader, attribute.spelling, quote, &item) ||
            !data_add(reader->tree, &item))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_content(const XmlReader *reader, Bytes spelling)
{
    DataValue item = {.type = reader->types[XML_CONTENT],
                      .name = bytes_of_word(XML_CONTENT_KEY),
                      .offset = xml_source_offset(reader->source, spelling.data)};
    return xml_read_text(reader, spelling, XML_NO_QUOTE, &item) && data_add(reader->tree, &item);
}

static gboolean read_children(const XmlReader *reader, const SpacingLevel *outer,
                              const XmlElement *element, DataValue *value)
{
    Spacing *spacing = &reader->style->spacing;
    SpacingLevel level = spacing_enter(outer, NULL);
    const XmlElement *last = NULL;
    for (const XmlElement *child = element + 1; child; child = xml_next_child(element, child)) {
        const Bytes lead = xml_between(element, last, child);
        DataValue item = {.name = xml_name(child)};
        if (xml_is_filler(lead))
            spacing_read_lead(spacing, reader->tree, &level, lead, &item);
        else if (!read_content(reader, lead))
            return FALSE;
        if (!xml_read_element(reader, &level, child, &item) || !data_add(reader->tree, &item))
            return FALSE;
        last = child;
    }
    const Bytes tail = xml_between(element, last, NULL);
    const gboolean filler = xml_is_filler(tail);
    spacing_read_tail(spacing, reader->tree, &level, filler ? tail : bytes_of_word(""), value);
    return filler || read_content(reader, tail);
}

/* Of an element that has attributes and no children. */
static gboolean read_inside(const XmlReader *reader, const XmlElement *element, DataValue *value)
{
    if (element->end_tag.length == 0)
        return TRUE;
    const Bytes inside = xml_between(element, NULL, NULL);
    if (xml_is_content(inside, TRUE, FALSE))
        return read_content(reader, inside);
    data_add_note(reader->tree, value, "tail", inside);
    return TRUE;
}

static gboolean is_child(const DataValue *item)
{
    return item->type->code != XML_ATTRIBUTE && item->type->code != XML_CONTENT;
}

static gboolean has_only_children_named(const DataValue *object, Bytes name)
{
    for (guint32 i = 0; i < object->count; i++)
        if (!is_child(&object->items[i]) || !bytes_equal(object->items[i].name, name))
            return FALSE;
    return TRUE;
}

/* The name of a list's elements is empty. */
static void retype(DataValue *container, const DataType *type, Bytes name)
{
    container->type = type;
    for (guint32 i = 0; i < container->count; i++)
        container->items[i].name = name;
}

gboolean xml_read_element(const XmlReader *reader, const SpacingLevel *outer,
                          const XmlElement *element, DataValue *value)
{
    value->offset = xml_source_offset(reader->source, element->start_tag.data);
    if (element->descendants == 0 && !xml_has_attributes(element)) {
        value->type = reader->types[XML_TEXT];
        xml_read_tags(reader, element, xml_usual_emptiness(reader->style), value);
        return xml_read_text(reader, xml_between(element, NULL, NULL), XML_NO_QUOTE, value);
    }
    value->type = reader->types[XML_OBJECT];
    xml_read_tags(reader, element, element->end_tag.length > 0 ? ALWAYS_TWO_TAGS : ALWAYS_ONE_TAG,
                  value);
    DataMark mark;
    if (!data_open(reader->tree, value->offset, &mark) || !read_attributes(reader, element))
        return FALSE;
    if (element->descendants > 0 ? !read_children(reader, outer, element, value)
                                 : !read_inside(reader, element, value))
        return FALSE;
    data_close(reader->tree, mark, value);
    if (value->count >= 2 && has_only_children_named(value, value->items[0].name))
        retype(value, xml_list_type(reader->tree, value->items[0].name), (Bytes){0});
    return TRUE;
}

static void drop_note(DataTree *tree, DataValue *value, const char *name)
{
    const DataNote *notes = g_steal_pointer(&value->notes);
    for (const DataNote *note = notes; note; note = note->next)
        if (!g_str_equal(note->name, name))
            data_add_note(tree, value, note->name, note->bytes);
}

/* Blanks make an empty list or object, and any other text an object's content. */
static gboolean recast_text(DataTree *tree, DataValue *value, const DataType *type)
{
    g_auto(Spacing) spacing = spacing_begin(tree);
    g_autoptr(GString) usual = g_string_new(NULL);
    xml_escape(data_of(value), XML_NO_QUOTE, (XmlEscapes){spacing.newline, LAST_CHARACTER}, usual);
    Bytes spelling = bytes_of_string(usual);
    const gboolean noted = data_find_note(value, "spelling", &spelling);
    const gboolean has_content = xml_is_content(spelling, FALSE, FALSE);
    if (has_content && type->code != XML_OBJECT)
        return FALSE;
    DataValue *content = data_allocate(tree, sizeof *content);
    *content = (DataValue){.type = data_type(tree, XML_TYPES[XML_CONTENT].name),
                           .name = bytes_of_word(XML_CONTENT_KEY),
                           .offset = value->offset};
    data_set(content, data_of(value));
    if (noted)
        data_add_note(tree, content, "spelling", spelling);
    drop_note(tree, value, "spelling");
    if (!has_content && spelling.length > 0)
        data_add_note(tree, value, "tail", data_copy(tree, spelling));
    value->type = type;
    value->items = content;
    value->count = has_content ? 1 : 0;
    return TRUE;
}

gboolean xml_recast(DataTree *tree, DataValue *value, const DataType *type)
{
    if ((type->code != XML_OBJECT && type->code != XML_LIST) || type->element)
        return FALSE;
    if (value->type->code == XML_TEXT)
        return recast_text(tree, value, type);
    if (value->type->code == XML_LIST && type->code == XML_OBJECT) {
        g_autoptr(GString) name = xml_element_name(value->type);
        retype(value, type, data_copy(tree, bytes_of_string(name)));
        return TRUE;
    }
    if (value->type->code != XML_OBJECT || type->code != XML_LIST)
        return FALSE;
    g_autoptr(GString) name = xml_element_name(type);
    if (!has_only_children_named(value, bytes_of_string(name)))
        return FALSE;
    retype(value, type, (Bytes){0});
    return TRUE;
}
