#include "formats/trees/syntaxes/xml_tags.h"

XmlEmptiness xml_usual_emptiness(const XmlStyle *style)
{
    return style->end_tags ? USUALLY_TWO_TAGS : USUALLY_ONE_TAG;
}

static gboolean is_one_tag(XmlEmptiness emptiness)
{
    return emptiness == USUALLY_ONE_TAG || emptiness == ALWAYS_ONE_TAG;
}

void xml_read_tags(const XmlReader *reader, const XmlElement *element, XmlEmptiness emptiness,
                   DataValue *value)
{
    Bytes usual = bytes_of_word(">");
    if (xml_between(element, NULL, NULL).length == 0 && is_one_tag(emptiness))
        usual = bytes_of_string(reader->style->close);
    data_note_unless(reader->tree, value, "close", xml_tag_close(element), usual);
    if (element->end_tag.length == 0)
        return;
    const char *blanks = element->end_tag.data + strlen("</") + xml_name(element).length;
    data_note_unless(reader->tree, value, "end", xml_span(blanks, xml_element_end(element) - 1),
                     bytes_of_word(""));
}

gboolean xml_read_spelling(const XmlReader *reader, Bytes spelling, char quote, Bytes *text)
{
    *text = spelling;
    if (xml_is_plain(spelling))
        return TRUE;
    /* expat lets an unknown entity pass if a DTD that it has not read might declare it. */
    const char *mistake = xml_decode(spelling, quote, g_string_truncate(reader->scratch, 0));
    if (mistake)
        return data_fail(reader->tree, xml_source_offset(reader->source, mistake),
                         "this entity is not XML's own, and savefs reads no DTD");
    if (!bytes_equal(bytes_of_string(reader->scratch), spelling))
        *text = data_copy(reader->tree, bytes_of_string(reader->scratch));
    return TRUE;
}

gboolean xml_read_text(const XmlReader *reader, Bytes spelling, char quote, DataValue *value)
{
    Bytes text;
    if (!xml_read_spelling(reader, spelling, quote, &text))
        return FALSE;
    data_set(value, text);
    if (xml_is_plain(spelling))
        return TRUE;
    xml_escape(text, quote, reader->style->escapes, g_string_truncate(reader->scratch, 0));
    data_note_unless(reader->tree, value, "spelling", spelling, bytes_of_string(reader->scratch));
    return TRUE;
}

/* Whether the value has this note, and that is any blanks and then `end`. */
static gboolean find_blanks(const DataValue *value, const char *name, const char *end, Bytes *note)
{
    if (!data_find_note(value, name, note))
        return FALSE;
    Bytes rest = *note;
    xml_take_blanks(&rest);
    return bytes_are_word(rest, end);
}

void xml_print_name(const XmlPrinter *printer, Bytes name)
{
    append_bytes(g_string_append_c(printer->out, '<'), name);
}

XmlOpenElement xml_print_close(const XmlPrinter *printer, const DataValue *value, Bytes name,
                               XmlEmptiness emptiness)
{
    XmlOpenElement element = {value, name, emptiness, .close_at = printer->out->len};
    Bytes close;
    if (!find_blanks(value, "close", ">", &close))
        close = bytes_of_word(">");
    else if (emptiness == USUALLY_ONE_TAG)
        element.emptiness = ALWAYS_TWO_TAGS;
    append_bytes(printer->out, close);
    element.inside_at = printer->out->len;
    return element;
}

void xml_print_end(const XmlPrinter *printer, const XmlOpenElement *element)
{
    GString *out = printer->out;
    Bytes note;
    if (out->len == element->inside_at && element->emptiness != ALWAYS_TWO_TAGS) {
        const gboolean noted = find_blanks(element->value, "close", "/>", &note);
        if (noted || is_one_tag(element->emptiness)) {
            g_string_truncate(out, element->close_at);
            append_bytes(out, noted ? note : bytes_of_string(printer->style->close));
            return;
        }
    }
    append_bytes(g_string_append(out, "</"), element->name);
    if (find_blanks(element->value, "end", "", &note))
        append_bytes(out, note);
    g_string_append_c(out, '>');
}

gboolean xml_accept(const XmlPrinter *printer, const DataValue *value, char *complaint)
{
    if (!complaint)
        return TRUE;
    data_fault(printer->fault, value, "%s", complaint);
    g_free(complaint);
    return FALSE;
}

gboolean xml_try_spelling(const XmlPrinter *printer, Bytes spelling, char quote)
{
    g_autofree char *complaint = xml_judge_text(spelling, printer->style->escapes.highest);
    return !complaint && !xml_decode(spelling, quote, g_string_truncate(printer->scratch, 0));
}

void xml_print_respelled(const XmlPrinter *printer, const DataValue *value, Bytes spelling)
{
    Bytes old = data_note(value, "spelling");
    append_bytes(printer->out, xml_take_asides(&old));
    append_bytes(printer->out, spelling);
    xml_append_asides(old, printer->out);
}

gboolean xml_print_text(const XmlPrinter *printer, const DataValue *value, char quote)
{
    const Bytes text = data_of(value);
    if (!value->notes && xml_is_plain(text)) {
        append_bytes(printer->out, text);
        return TRUE;
    }
    if (!xml_accept(printer, value, xml_judge_text(text, LAST_CHARACTER)))
        return FALSE;
    Bytes spelling;
    if (data_find_note(value, "spelling", &spelling) &&
        xml_try_spelling(printer, spelling, quote) &&
        bytes_equal(bytes_of_string(printer->scratch), text)) {
        append_bytes(printer->out, spelling);
        return TRUE;
    }
    xml_escape(text, quote, printer->style->escapes, g_string_truncate(printer->scratch, 0));
    if (quote)
        append_bytes(printer->out, bytes_of_string(printer->scratch));
    else
        xml_print_respelled(printer, value, bytes_of_string(printer->scratch));
    return TRUE;
}
