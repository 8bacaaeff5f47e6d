#include "formats/trees/syntaxes/xml_print.h"

#include "formats/trees/syntaxes/xml_elements.h"

static gboolean is_content(const DataValue *container, guint32 index)
{
    return container->type->code == XML_OBJECT && container->items[index].type->code == XML_CONTENT;
}

static gboolean accept_name(const XmlPrinter *printer, const DataValue *value, Bytes name)
{
    return xml_accept(printer, value, xml_judge_name(name, printer->style->escapes.highest));
}

static Bytes lead_of_attribute(const DataValue *attribute)
{
    Bytes rest = data_note(attribute, "lead");
    const Bytes blanks = xml_take_blanks(&rest);
    return blanks.length > 0 && rest.length == 0 ? blanks : bytes_of_word(" ");
}

static Bytes equals_of_attribute(const XmlStyle *style, const DataValue *attribute)
{
    Bytes note = data_note(attribute, "equals");
    Bytes rest = note;
    xml_take_blanks(&rest);
    const gboolean has_sign = bytes_take_word(&rest, "=");
    xml_take_blanks(&rest);
    if (has_sign && (bytes_are_word(rest, "\"") || bytes_are_word(rest, "'")))
        return note;
    return bytes_of_word(style->equals);
}

static gboolean print_attribute(const XmlPrinter *printer, const DataValue *attribute)
{
    if (!accept_name(printer, attribute, attribute->name))
        return FALSE;
    const Bytes equals = equals_of_attribute(printer->style, attribute);
    const char quote = equals.data[equals.length - 1];
    append_bytes(printer->out, lead_of_attribute(attribute));
    append_bytes(printer->out, attribute->name);
    append_bytes(printer->out, equals);
    if (!xml_print_text(printer, attribute, quote))
        return FALSE;
    g_string_append_c(printer->out, quote);
    return TRUE;
}

/* They come first. */
static guint32 count_attributes(const DataValue *container)
{
    guint32 count = 0;
    while (container->type->code == XML_OBJECT && count < container->count &&
           container->items[count].type->code == XML_ATTRIBUTE)
        count++;
    return count;
}

static gboolean print_attributes(const XmlPrinter *printer, const DataValue *object, guint32 count)
{
    g_autoptr(GHashTable) names =
        count > 1 ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    for (guint32 i = 0; i < count; i++) {
        const DataValue *item = &object->items[i];
        if (!print_attribute(printer, item))
            return FALSE;
        if (names && !g_hash_table_add(names, g_strndup(item->name.data, item->name.length)))
            return data_fault(printer->fault, item,
                              "an element cannot have two attributes of one name");
    }
    return TRUE;
}

static gboolean print_content(const XmlPrinter *printer, const DataValue *object,
                              guint32 attributes, guint32 index)
{
    const DataValue *item = &object->items[index];
    if (!bytes_are_word(item->name, XML_CONTENT_KEY))
        return data_fault(printer->fault, item,
                          "content has no name in XML; call it " XML_CONTENT_KEY);
    if (index > 0 && is_content(object, index - 1))
        return data_fault(printer->fault, item,
                          "no element stands between this and the content before it; join the two");
    const gsize start = printer->out->len;
    if (!xml_print_text(printer, item, XML_NO_QUOTE))
        return FALSE;
    const Bytes printed = {printer->out->str + start, printer->out->len - start};
    if (!xml_is_content(printed, attributes > 0, object->count > attributes + 1))
        return data_fault(
            printer->fault, item,
            "blank content would be only spacing here; remove the key, with \"" XML_CONTENT_KEY
            " (removed) =\"");
    return TRUE;
}

/* Blanks next to content would join it, so only the comments are printed. */
static void print_asides(const XmlPrinter *printer, const DataValue *value, const char *note)
{
    Bytes filler = data_note(value, note);
    xml_append_asides(filler, printer->out);
}

static gboolean print_inside(const XmlPrinter *printer, const SpacingLevel *outer,
                             const DataValue *value, guint32 attributes)
{
    Spacing *spacing = &printer->style->spacing;
    SpacingLevel level = spacing_enter(outer, value);
    g_autoptr(GString) common =
        value->type->code == XML_LIST ? xml_element_name(value->type) : NULL;
    if (common && !accept_name(printer, value, bytes_of_string(common)))
        return FALSE;
    for (guint32 i = attributes; i < value->count; i++) {
        const DataValue *item = &value->items[i];
        if (is_content(value, i)) {
            if (!print_content(printer, value, attributes, i))
                return FALSE;
            continue;
        }
        if (i > 0 && is_content(value, i - 1))
            print_asides(printer, item, "lead");
        else
            spacing_print_lead(spacing, &level, item, printer->out);
        if (!xml_print_element(printer, &level, common ? bytes_of_string(common) : item->name,
                               item))
            return FALSE;
    }
    Bytes tail = data_note(value, "tail");
    if (value->count > 0 && is_content(value, value->count - 1))
        print_asides(printer, value, "tail");
    else if (!xml_is_content(tail, attributes > 0, value->count > attributes))
        spacing_print_tail(spacing, &level, value, printer->out);
    return TRUE;
}

static gboolean accept_type(const XmlPrinter *printer, const DataValue *value)
{
    const DataType *type = value->type;
    if (xml_type_is_of_plist(type))
        return data_fault(
            printer->fault, value,
            "only a property list has the type %s; here the types are text, attribute, "
            "content, object and list(NAME)",
            type->base->name);
    if (type->code == XML_ATTRIBUTE || type->code == XML_CONTENT)
        return data_fault(printer->fault, value,
                          "only a key of an object can have the type %s; use text", type->name);
    return TRUE;
}

gboolean xml_print_element(const XmlPrinter *printer, const SpacingLevel *outer, Bytes name,
                           const DataValue *value)
{
    pause_after(PAUSE_WORK_OF_VALUE);
    if (!accept_type(printer, value) || !accept_name(printer, value, name))
        return FALSE;
    const guint32 attributes = count_attributes(value);
    XmlEmptiness emptiness = xml_usual_emptiness(printer->style);
    if (attributes > 0)
        emptiness = value->count > attributes ? ALWAYS_TWO_TAGS : ALWAYS_ONE_TAG;
    xml_print_name(printer, name);
    if (!print_attributes(printer, value, attributes))
        return FALSE;
    const XmlOpenElement element = xml_print_close(printer, value, name, emptiness);
    if (value->type->code == XML_TEXT ? !xml_print_text(printer, value, XML_NO_QUOTE)
                                      : !print_inside(printer, outer, value, attributes))
        return FALSE;
    xml_print_end(printer, &element);
    return TRUE;
}
