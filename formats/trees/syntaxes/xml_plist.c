#include "formats/trees/syntaxes/xml_plist.h"

#include "formats/trees/syntaxes/xml_plist_values.h"

static gboolean refuse(DataTree *tree, XmlSource *source, const char *place, const char *why)
{
    return data_fail(tree, xml_source_offset(source, place), "not a property list: %s", why);
}

static gboolean accept_filler(DataTree *tree, XmlSource *source, Bytes between)
{
    return xml_is_filler(between) || refuse(tree, source, between.data, "no text can stand here");
}

const XmlElement *plist_find_top(DataTree *tree, XmlSource *source, const XmlElement *plist)
{
    const XmlElement *top = xml_next_child(plist, NULL);
    if (!top || xml_next_child(plist, top)) {
        refuse(tree, source, plist->start_tag.data, "expected one value in <plist>");
        return NULL;
    }
    if (!accept_filler(tree, source, xml_between(plist, NULL, top)) ||
        !accept_filler(tree, source, xml_between(plist, top, NULL)))
        return NULL;
    return top;
}

static XmlEmptiness emptiness_of(const XmlStyle *style, const DataType *type)
{
    if (type->sort >= TYPE_LIST || type->code == PLIST_BOOL)
        return USUALLY_ONE_TAG;
    return xml_usual_emptiness(style);
}

static void spell_key(const XmlStyle *style, Bytes name, GString *out)
{
    xml_escape(name, XML_NO_QUOTE, style->escapes, g_string_append(out, "<key>"));
    g_string_append(out, PLIST_KEY_END);
}

static Bytes usual_between(const XmlStyle *style, const SpacingLevel *level, GString *scratch)
{
    Bytes habit = bytes_of_string(style->key_end);
    if (bytes_take_word(&habit, PLIST_KEY_END) || level->on_one_line)
        return habit;
    xml_append_line_start(style, level->depth, g_string_truncate(scratch, 0));
    return bytes_of_string(scratch);
}

/* Gives the item its name. Returns the element with its value, or NULL with the tree's damage. */
static const XmlElement *read_key(const XmlReader *reader, const SpacingLevel *level,
                                  const XmlElement *dict, const XmlElement *key, DataValue *item)
{
    const XmlElement *element = xml_next_child(dict, key);
    if (!bytes_are_word(xml_name(key), "key") || key->descendants > 0 || !element) {
        refuse(reader->tree, reader->source, key->start_tag.data,
               "expected a <key> with only text, and then its value");
        return NULL;
    }
    const Bytes between = xml_between(dict, key, element);
    if (!accept_filler(reader->tree, reader->source, between) ||
        !xml_read_spelling(reader, xml_between(key, NULL, NULL), XML_NO_QUOTE, &item->name))
        return NULL;
    spell_key(reader->style, item->name, g_string_truncate(reader->scratch, 0));
    data_note_unless(reader->tree, item, "key", xml_span(key->start_tag.data, xml_element_end(key)),
                     bytes_of_string(reader->scratch));
    data_note_unless(reader->tree, item, "between", between,
                     usual_between(reader->style, level, reader->scratch));
    return element;
}

static gboolean read_items(const XmlReader *reader, const SpacingLevel *outer,
                           const XmlElement *element, DataValue *value)
{
    DataTree *tree = reader->tree;
    SpacingLevel level = spacing_enter(outer, NULL);
    DataMark mark;
    if (!data_open(tree, value->offset, &mark))
        return FALSE;
    const XmlElement *last = NULL;
    for (const XmlElement *child; (child = xml_next_child(element, last));) {
        const Bytes lead = xml_between(element, last, child);
        if (!accept_filler(tree, reader->source, lead))
            return FALSE;
        DataValue item = {0};
        spacing_read_lead(&reader->style->spacing, tree, &level, lead, &item);
        last = value->type->code == PLIST_DICT ? read_key(reader, &level, element, child, &item)
                                               : child;
        if (!last || !plist_read_value(reader, &level, last, &item) || !data_add(tree, &item))
            return FALSE;
    }
    const Bytes tail = xml_between(element, last, NULL);
    spacing_read_tail(&reader->style->spacing, tree, &level, tail, value);
    data_close(tree, mark, value);
    return accept_filler(tree, reader->source, tail);
}

/* NULL if a property list has no such element. */
static const DataType *type_named(const XmlReader *reader, Bytes name)
{
    if (bytes_are_word(name, "true") || bytes_are_word(name, "false"))
        return reader->types[PLIST_BOOL];
    for (XmlType code = PLIST_DICT; code <= PLIST_DATA; code++)
        if (code != PLIST_BOOL && bytes_are_word(name, XML_TYPES[code].name))
            return reader->types[code];
    return NULL;
}

gboolean plist_read_value(const XmlReader *reader, const SpacingLevel *outer,
                          const XmlElement *element, DataValue *value)
{
    const char *start = element->start_tag.data;
    value->offset = xml_source_offset(reader->source, start);
    value->type = type_named(reader, xml_name(element));
    if (!value->type)
        return refuse(reader->tree, reader->source, start,
                      "expected dict, array, string, integer, real, true, false, date or data");
    if (xml_has_attributes(element))
        return refuse(reader->tree, reader->source, start, "a value can have no attributes");
    xml_read_tags(reader, element, emptiness_of(reader->style, value->type), value);
    if (value->type->sort >= TYPE_LIST)
        return read_items(reader, outer, element, value);
    if (element->descendants > 0)
        return refuse(reader->tree, reader->source, element[1].start_tag.data,
                      "only a dict or an array can have elements");
    const Bytes inside = xml_between(element, NULL, NULL);
    if (value->type->code == PLIST_STRING)
        return xml_read_text(reader, inside, XML_NO_QUOTE, value);
    if (value->type->code != PLIST_BOOL)
        return plist_read_inside(reader, inside, outer->depth, value);
    data_set(value, xml_name(element));
    data_note_unless(reader->tree, value, "tail", inside, bytes_of_word(""));
    return accept_filler(reader->tree, reader->source, inside);
}

/* Whether the element in a note `key` says this name. */
static gboolean key_fits(const XmlPrinter *printer, Bytes key, Bytes name)
{
    if (!bytes_take_word(&key, "<key"))
        return FALSE;
    const char *at = key.data;
    const char *end = key.data + key.length;
    for (char quote = XML_NO_QUOTE; at < end && (quote || *at != '>'); at++) {
        if (*at == quote)
            quote = XML_NO_QUOTE;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    }
    const char *end_tag = memrchr(at, '<', (gsize)(end - at));
    if (!end_tag)
        return at < end && name.length == 0;
    return xml_try_spelling(printer, xml_span(at + 1, end_tag), XML_NO_QUOTE) &&
           bytes_equal(bytes_of_string(printer->scratch), name);
}

static gboolean print_key(const XmlPrinter *printer, const SpacingLevel *level,
                          const DataValue *item)
{
    if (!xml_accept(printer, item, xml_judge_text(item->name, LAST_CHARACTER)))
        return FALSE;
    Bytes key;
    if (data_find_note(item, "key", &key) && key_fits(printer, key, item->name))
        append_bytes(printer->out, key);
    else
        spell_key(printer->style, item->name, printer->out);
    data_print_note(item, "between", usual_between(printer->style, level, printer->scratch),
                    printer->out);
    return TRUE;
}

static gboolean print_items(const XmlPrinter *printer, const SpacingLevel *outer,
                            const DataValue *value)
{
    SpacingLevel level = spacing_enter(outer, value);
    for (guint32 i = 0; i < value->count; i++) {
        const DataValue *item = &value->items[i];
        spacing_print_lead(&printer->style->spacing, &level, item, printer->out);
        if (value->type->code == PLIST_DICT && !print_key(printer, &level, item))
            return FALSE;
        if (!plist_print_value(printer, &level, item))
            return FALSE;
    }
    spacing_print_tail(&printer->style->spacing, &level, value, printer->out);
    return TRUE;
}

static gboolean print_inside(const XmlPrinter *printer, const SpacingLevel *outer,
                             const DataValue *value)
{
    if (value->type->sort >= TYPE_LIST)
        return print_items(printer, outer, value);
    if (value->type->code == PLIST_STRING)
        return xml_print_text(printer, value, XML_NO_QUOTE);
    if (value->type->code != PLIST_BOOL)
        return plist_print_inside(printer, value, outer->depth);
    data_print_note(value, "tail", (Bytes){0}, printer->out);
    return TRUE;
}

gboolean plist_print_value(const XmlPrinter *printer, const SpacingLevel *outer,
                           const DataValue *value)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    const DataType *type = value->type->base;
    if (!xml_type_is_of_plist(type))
        return data_fault(
            printer->fault, value,
            "a property list has no type %s; its types are string, integer, real, bool, "
            "date, data, array and dict",
            type->name);
    const Bytes name = type->code == PLIST_BOOL ? data_of(value) : bytes_of_word(type->name);
    xml_print_name(printer, name);
    const XmlOpenElement element =
        xml_print_close(printer, value, name, emptiness_of(printer->style, type));
    if (!print_inside(printer, outer, value))
        return FALSE;
    xml_print_end(printer, &element);
    return TRUE;
}
