#include "formats/trees/syntaxes/xml_scan.h"

#include <expat.h>

#include "formats/trees/syntaxes/xml_text.h"

enum {
    DEEPEST_ELEMENT = DEEPEST_NESTING + 2, /* with `plist`, and with a plain value */
    USUAL_ELEMENT_SIZE = 16,
};

typedef struct {
    XML_Parser parser;
    XmlSource *source;
    DataTree *tree;
    GArray *elements;
    guint open[DEEPEST_ELEMENT]; /* their indexes */
    guint depth;
} Scan;

static const char *place_of(const Scan *scan)
{
    return scan->source->text.data + MAX(XML_GetCurrentByteIndex(scan->parser), 0);
}

static Bytes tag_at_hand(const Scan *scan)
{
    return (Bytes){place_of(scan), (gsize)XML_GetCurrentByteCount(scan->parser)};
}

/* expat may still call a handler. Returns the offset. */
static gsize stop(const Scan *scan)
{
    const gsize offset = xml_source_offset(scan->source, place_of(scan));
    XML_StopParser(scan->parser, XML_FALSE);
    return offset;
}

static gsize longest_name(const XML_Char *name, const XML_Char **attributes)
{
    gsize longest = strlen(name);
    for (; *attributes; attributes += 2)
        longest = MAX(longest, strlen(*attributes));
    return longest;
}

static void on_start(void *data, const XML_Char *name, const XML_Char **attributes)
{
    Scan *scan = data;
    if (scan->depth == DEEPEST_ELEMENT) {
        data_fail(scan->tree, stop(scan), "nested too deeply: the limit is %d levels",
                  DEEPEST_NESTING);
    } else if (scan->elements->len == MOST_VALUES) {
        data_fail(scan->tree, stop(scan), "too large: the limit is %d million elements",
                  MOST_VALUES / 1000000);
    } else if (longest_name(name, attributes) > LONGEST_XML_NAME) {
        data_fail(scan->tree, stop(scan), "a name is too long: the limit is %d bytes",
                  LONGEST_XML_NAME);
    } else {
        /* Declarations can come only before the root. */
        if (scan->elements->len == 0)
            XML_SetDefaultHandler(scan->parser, NULL);
        pause_after(PAUSE_WORK_OF_VALUE);
        const Bytes tag = tag_at_hand(scan);
        const XmlElement element = {.start_tag = tag, .end_tag = {tag.data + tag.length, 0}};
        scan->open[scan->depth++] = scan->elements->len;
        g_array_append_val(scan->elements, element);
    }
}

static void on_end(void *data, const XML_Char *name)
{
    Scan *scan = data;
    if (scan->tree->damage)
        return;
    const guint index = scan->open[--scan->depth];
    XmlElement *element = &g_array_index(scan->elements, XmlElement, index);
    element->descendants = scan->elements->len - index - 1;
    if (element->start_tag.data[element->start_tag.length - 2] != '/')
        element->end_tag = tag_at_hand(scan);
}

/* Gets what has no other handler. Unlike those for declarations, it also gets the ones that expat
 * would pass over. */
static void on_other(void *data, const XML_Char *text, int length)
{
    const Scan *scan = data;
    const Bytes token = {text, (gsize)length};
    if (bytes_are_word(token, "<!ENTITY"))
        data_fail(scan->tree, stop(scan),
                  "it declares its own entities, which savefs does not expand");
    else if (bytes_are_word(token, "<!ATTLIST"))
        data_fail(scan->tree, stop(scan),
                  "it declares its own attributes, whose defaults savefs does not apply");
}

static void report(const Scan *scan)
{
    const enum XML_Error error = XML_GetErrorCode(scan->parser);
    const gsize offset = xml_source_offset(scan->source, place_of(scan));
    if (error == XML_ERROR_INVALID_TOKEN) {
        data_fail(scan->tree, offset, "not XML: this character cannot stand here");
    } else if (scan->depth > 0 &&
               (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_TAG_MISMATCH ||
                error == XML_ERROR_UNCLOSED_TOKEN)) {
        const Bytes name =
            xml_name(&g_array_index(scan->elements, XmlElement, scan->open[scan->depth - 1]));
        data_fail(scan->tree, offset, "%s: expected </%.*s>",
                  error == XML_ERROR_TAG_MISMATCH ? "not XML" : "the XML ends too soon",
                  (int)name.length, name.data);
    } else {
        data_fail(scan->tree, offset, "not XML: %s", XML_ErrorString(error));
    }
}

GArray *xml_scan(XmlSource *source, DataTree *tree)
{
    g_autoptr(GArray) elements = g_array_sized_new(
        FALSE, FALSE, sizeof(XmlElement), (guint)(source->text.length / USUAL_ELEMENT_SIZE));
    /* An encoding that is given here overrides the declaration. */
    Scan scan = {
        .parser = XML_ParserCreate("UTF-8"), .source = source, .tree = tree, .elements = elements};
    XML_SetUserData(scan.parser, &scan);
    XML_SetElementHandler(scan.parser, on_start, on_end);
    XML_SetDefaultHandler(scan.parser, on_other);
    /* Programs in C may write the NUL that ends their text. */
    const gsize length = strnlen(source->text.data, source->text.length);
    if (XML_Parse(scan.parser, source->text.data, (int)length, XML_TRUE) != XML_STATUS_OK)
        report(&scan);
    XML_ParserFree(scan.parser);
    return tree->damage ? NULL : g_steal_pointer(&elements);
}

const XmlElement *xml_next_child(const XmlElement *parent, const XmlElement *child)
{
    const XmlElement *next = child ? child + 1 + child->descendants : parent + 1;
    return next <= parent + parent->descendants ? next : NULL;
}

const char *xml_element_end(const XmlElement *element)
{
    return element->end_tag.data + element->end_tag.length;
}

Bytes xml_between(const XmlElement *parent, const XmlElement *before, const XmlElement *after)
{
    return xml_span(before ? xml_element_end(before)
                           : parent->start_tag.data + parent->start_tag.length,
                    after ? after->start_tag.data : parent->end_tag.data);
}

static const char *end_of_name(const char *at)
{
    while (!xml_is_blank(*at) && *at != '=' && *at != '/' && *at != '>')
        at++;
    return at;
}

Bytes xml_name(const XmlElement *element)
{
    return xml_span(element->start_tag.data + 1, end_of_name(element->start_tag.data + 1));
}

Bytes xml_attributes(const XmlElement *element)
{
    const Bytes tag = element->start_tag;
    return xml_span(end_of_name(tag.data + 1), tag.data + tag.length);
}

gboolean xml_take_attribute(Bytes *rest, XmlAttribute *attribute)
{
    const char *end = rest->data + rest->length;
    Bytes tag = *rest;
    attribute->lead = xml_take_blanks(&tag);
    attribute->name = xml_span(tag.data, end_of_name(tag.data));
    if (attribute->name.length == 0)
        return FALSE;
    const char *opener = tag.data + attribute->name.length;
    while (*opener != '"' && *opener != '\'')
        opener++;
    const char *closer = memchr(opener + 1, *opener, (gsize)(end - opener - 1));
    attribute->equals = xml_span(tag.data + attribute->name.length, opener + 1);
    attribute->spelling = xml_span(opener + 1, closer);
    *rest = xml_span(closer + 1, end);
    return TRUE;
}

gboolean xml_has_attributes(const XmlElement *element)
{
    return memchr(element->start_tag.data, '=', element->start_tag.length) != NULL;
}

Bytes xml_tag_close(const XmlElement *element)
{
    const char *end = element->start_tag.data + element->start_tag.length;
    const char *start = end - strlen(element->end_tag.length > 0 ? ">" : "/>");
    while (xml_is_blank(start[-1]))
        start--;
    return xml_span(start, end);
}
