#include "formats/trees/syntaxes/xml_style.h"

#include "formats/base/armour.h"

#define HINT_FLAGS (FIELD_OPTIONAL | FIELD_HINT)

enum {
    LONGEST_FRAME = 4096, /* prolog or epilog that is a hint */
    LONGEST_CLOSE = 8,
};

static const char *const ORDERS[] = {[ENDIAN_LITTLE] = "little", [ENDIAN_BIG] = "big", NULL};
static const char *const QUOTES[] = {"double", "single", NULL};

const Field XML_FIELDS[N_XML_FIELDS] = {
    {XML_ROOT_HINT, FIELD_TEXT, FIELD_OPTIONAL | FIELD_LITERAL, "the name of the root element"},
    {"prolog", FIELD_TEXT, FIELD_OPTIONAL | FIELD_LITERAL,
     "all before the values, with %XX escapes"},
    {"epilog", FIELD_TEXT, HINT_FLAGS | FIELD_LITERAL, "all behind the values, with %XX escapes"},
    {"mark", FIELD_FLAG, FIELD_OPTIONAL, "whether it starts with a byte order mark"},
    {"utf16", FIELD_CHOICE, FIELD_OPTIONAL, "its byte order, if it is in UTF-16",
     .choices = ORDERS},
    SPACING_FIELDS,
    {"quotes", FIELD_CHOICE, HINT_FLAGS, "around an attribute's value", .choices = QUOTES},
    {"close", FIELD_TEXT, HINT_FLAGS, "what ends an element's only tag, with %XX escapes"},
    {"end_tags", FIELD_FLAG, HINT_FLAGS, "whether an empty text has an end tag"},
    {"key_end", FIELD_TEXT, HINT_FLAGS, "between a property's key and its value, with %XX escapes"},
};

static gboolean hint_is(const DataTree *tree, const char *key, const char *value)
{
    return g_strcmp0(data_hint(tree, key), value) == 0;
}

gboolean xml_is_plist(const DataTree *tree)
{
    return hint_is(tree, XML_ROOT_HINT, PLIST_ROOT);
}

static GString *frame_of(const DataTree *tree, const char *key)
{
    GString *frame = g_string_new(NULL);
    g_autoptr(GString) hint = percent_decode(data_hint(tree, key));
    data_print_note(&tree->root, key, hint ? bytes_of_string(hint) : (Bytes){0}, frame);
    return frame;
}

static void learn_frame(DataTree *tree, const char *key, Bytes frame)
{
    if (frame.length > 0 && frame.length <= LONGEST_FRAME)
        data_set_hint(tree, key, percent_encode_lightly(frame));
    g_autoptr(GString) hinted = frame_of(tree, key);
    if (!bytes_equal(bytes_of_string(hinted), frame))
        data_add_note(tree, &tree->root, key, frame);
}

static void learn_quotes(DataTree *tree, const XmlElement *top)
{
    for (const XmlElement *element = top; element <= top + top->descendants; element++) {
        Bytes rest = xml_attributes(element);
        XmlAttribute attribute;
        if (!xml_take_attribute(&rest, &attribute))
            continue;
        if (attribute.equals.data[attribute.equals.length - 1] == '\'')
            data_set_hint(tree, "quotes", g_strdup("single"));
        return;
    }
}

static void learn_close(DataTree *tree, const XmlElement *top)
{
    for (const XmlElement *element = top; element <= top + top->descendants; element++) {
        if (element->end_tag.length > 0)
            continue;
        const Bytes close = xml_tag_close(element);
        if (close.length > strlen("/>") && close.length <= LONGEST_CLOSE)
            data_set_hint(tree, "close", percent_encode(close));
        return;
    }
}

static void learn_end_tags(DataTree *tree, const XmlElement *top)
{
    const gboolean plist = xml_is_plist(tree);
    for (const XmlElement *element = top; element <= top + top->descendants; element++) {
        if (xml_between(element, NULL, NULL).length > 0 || xml_has_attributes(element) ||
            (plist && !bytes_are_word(xml_name(element), "string")))
            continue;
        const gboolean end_tags = element->end_tag.length > 0;
        if (end_tags != plist)
            data_set_hint(tree, "end_tags", g_strdup(end_tags ? "yes" : "no"));
        return;
    }
}

static void learn_key_end(DataTree *tree, const XmlElement *top)
{
    for (const XmlElement *key = top; key < top + top->descendants; key++) {
        if (!bytes_are_word(xml_name(key), "key"))
            continue;
        if (key->descendants > 0)
            return;
        const Bytes gap = xml_span(xml_element_end(key), key[1].start_tag.data);
        if (bytes_are_word(gap, " "))
            data_set_hint(tree, "key_end", g_strdup(PLIST_KEY_END "%20"));
        else if (gap.length == 0 && data_hint(tree, "line_ending"))
            data_set_hint(tree, "key_end", g_strdup(PLIST_KEY_END));
        return;
    }
}

/* Apple does not indent the value within `plist`, but other programs do. */
static gboolean is_top_indented(const DataTree *tree, Bytes prolog)
{
    gsize end = prolog.length;
    while (end > 0 && (prolog.data[end - 1] == ' ' || prolog.data[end - 1] == '\t'))
        end--;
    return xml_is_plist(tree) && end > 0 && end < prolog.length &&
           xml_is_blank(prolog.data[end - 1]);
}

/* The end of a line must be known before the first text is read. */
static void learn_lines(DataTree *tree, const XmlElement *parent)
{
    if (parent->descendants == 0)
        return;
    g_auto(Spacing) spacing = spacing_begin(tree);
    SpacingLevel level = spacing_enter(NULL, NULL);
    spacing_read_lead(&spacing, tree, &level, xml_between(parent, NULL, parent + 1),
                      &(DataValue){0});
}

void xml_learn_style(DataTree *tree, const XmlSource *source, const XmlElement *elements,
                     const XmlElement *top)
{
    const Bytes prolog = xml_span(source->text.data, top->start_tag.data);
    learn_frame(tree, "prolog", prolog);
    learn_frame(tree, "epilog",
                xml_span(xml_element_end(top), source->text.data + source->text.length));
    if (tree->guided)
        return;
    if (source->encoding.marked)
        data_set_hint(tree, "mark", g_strdup("yes"));
    if (source->encoding.wide)
        data_set_hint(tree, "utf16", g_strdup(ORDERS[source->encoding.order]));
    learn_lines(tree, is_top_indented(tree, prolog) ? elements : top);
    learn_quotes(tree, top);
    learn_close(tree, top);
    learn_end_tags(tree, top);
    if (xml_is_plist(tree))
        learn_key_end(tree, top);
}

XmlStyle xml_style_begin(const DataTree *tree)
{
    XmlStyle style = {
        .encoding = {.marked = hint_is(tree, "mark", "yes"),
                     .wide = data_hint(tree, "utf16") != NULL,
                     .order =
                         hint_is(tree, "utf16", ORDERS[ENDIAN_BIG]) ? ENDIAN_BIG : ENDIAN_LITTLE,
                     .highest = LAST_CHARACTER},
        .prolog = frame_of(tree, "prolog"),
        .epilog = frame_of(tree, "epilog"),
        .equals = hint_is(tree, "quotes", "single") ? "='" : "=\"",
        .close = data_hint_bytes(tree, "close", "/>"),
        .end_tags =
            data_hint(tree, "end_tags") ? hint_is(tree, "end_tags", "yes") : xml_is_plist(tree),
        .key_end = data_hint_bytes(tree, "key_end", ""),
        .spacing = spacing_begin(tree),
    };
    xml_heed_declaration(&style.encoding, bytes_of_string(style.prolog));
    style.escapes = (XmlEscapes){style.spacing.newline, style.encoding.highest};
    style.spacing.knows_lines = TRUE;
    style.outermost.depth = is_top_indented(tree, bytes_of_string(style.prolog)) ? 1 : 0;
    return style;
}

void xml_style_clear(XmlStyle *style)
{
    g_string_free(style->prolog, TRUE);
    g_string_free(style->epilog, TRUE);
    g_string_free(style->close, TRUE);
    g_string_free(style->key_end, TRUE);
    spacing_clear(&style->spacing);
}

void xml_append_line_start(const XmlStyle *style, guint depth, GString *out)
{
    g_string_append(out, style->spacing.newline);
    for (guint i = 0; *style->spacing.newline && i < depth; i++)
        append_bytes(out, bytes_of_string(style->spacing.indent));
}
