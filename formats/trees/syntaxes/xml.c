/* XML, in two dialects: that of xml_elements.h, and that of xml_plist.h if the root is `plist`. */
#include "formats/trees/syntaxes/syntaxes.h"
#include "formats/trees/syntaxes/xml_elements.h"
#include "formats/trees/syntaxes/xml_plist.h"
#include "formats/trees/syntaxes/xml_print.h"

static const Syntax PLIST_SYNTAX;

static const Syntax *dialect(const DataTree *tree)
{
    return xml_is_plist(tree) ? &PLIST_SYNTAX : &XML_SYNTAX;
}

static gboolean read_values(DataTree *tree, XmlSource *source, const XmlElement *top)
{
    g_auto(XmlStyle) style = xml_style_begin(tree);
    g_autoptr(GString) scratch = g_string_new(NULL);
    XmlReader reader = {.tree = tree, .source = source, .style = &style, .scratch = scratch};
    for (XmlType code = 0; code < XML_LIST; code++)
        reader.types[code] = data_type(tree, XML_TYPES[code].name);
    if (xml_is_plist(tree))
        return plist_read_value(&reader, &style.outermost, top, &tree->root);
    return xml_read_element(&reader, &style.outermost, top, &tree->root);
}

static gboolean parse(DataTree *tree, Bytes bytes)
{
    XmlSource source;
    if (!xml_source_open(&source, tree, bytes))
        return FALSE;
    g_autoptr(GArray) elements = xml_scan(&source, tree);
    if (!elements)
        return FALSE;
    const XmlElement *root = &g_array_index(elements, XmlElement, 0);
    g_autofree char *name = g_strndup(xml_name(root).data, xml_name(root).length);
    data_set_hint(tree, XML_ROOT_HINT, g_strdup(name));
    if (g_strcmp0(data_hint(tree, XML_ROOT_HINT), name) != 0)
        return data_fail(tree, xml_source_offset(&source, root->start_tag.data),
                         "this is not the " XML_ROOT_HINT " that \"" FORMAT_RECORD_NAME "\" names");
    tree->syntax = dialect(tree);
    const XmlElement *top = xml_is_plist(tree) ? plist_find_top(tree, &source, root) : root;
    if (!top)
        return FALSE;
    xml_learn_style(tree, &source, root, top);
    return read_values(tree, &source, top);
}

static gboolean print_values(const DataTree *tree, const XmlPrinter *printer)
{
    const SpacingLevel *outer = &printer->style->outermost;
    const char *name = data_hint(tree, XML_ROOT_HINT);
    if (!name)
        return data_fault(printer->fault, NULL,
                          "the root element needs a name; write \"" XML_ROOT_HINT
                          " = NAME\" in \"" FORMAT_RECORD_NAME "\"");
    if (xml_is_plist(tree))
        return plist_print_value(printer, outer, &tree->root);
    return xml_print_element(printer, outer, bytes_of_word(name), &tree->root);
}

static gboolean print(const DataTree *tree, GString *out, DataFault *fault)
{
    g_auto(XmlStyle) style = xml_style_begin(tree);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    append_bytes(text, bytes_of_string(style.prolog));
    if (!print_values(tree, &(XmlPrinter){&style, text, scratch, fault}))
        return FALSE;
    append_bytes(text, bytes_of_string(style.epilog));
    if (!xml_encode(style.encoding, bytes_of_string(text), out))
        return data_fault(fault, NULL,
                          "a note or a hint has a character that the file's encoding lacks");
    return TRUE;
}

static gboolean sniff(Bytes head)
{
    const XmlEncoding encoding = xml_take_mark(&head);
    const gsize unit = encoding.wide ? 2 : 1;
    for (gsize at = 0; at + 2 * unit <= head.length; at += unit) {
        const guint32 letter = bytes_get(head.data + at, unit, encoding.order);
        if (letter <= ' ' && xml_is_blank((char)letter))
            continue;
        const guint32 next = bytes_get(head.data + at + unit, unit, encoding.order);
        return letter == '<' && (next >= 'A' || next == '?' || next == '!' || next == ':');
    }
    return FALSE;
}

static const char *const NOTES[] = {SPACING_NOTES, "prolog", "epilog",   "key", "between",
                                    "equals",      "close",  "spelling", "end", NULL};

#define BOTH_DIALECTS                                                                              \
    .name = "xml", .types = XML_TYPES,                                                             \
    .type_names = "text, attribute, content, object and list(NAME); in a property list, string, "  \
                  "integer, real, bool, date, data, array and dict",                               \
    .describe_type = xml_describe_type, .notes = NOTES, .fields = XML_FIELDS,                      \
    .n_fields = N_XML_FIELDS, .is_text = TRUE, .sniff = sniff, .parse = parse, .print = print,     \
    .dialect = dialect, .recast = xml_recast

const Syntax XML_SYNTAX = {
    BOTH_DIALECTS,
    .object_type = "object",
    .literals = {"text", "text", "text", "text", "text"},
};

static const Syntax PLIST_SYNTAX = {
    BOTH_DIALECTS,
    .object_type = "dict",
    .literals = {"integer", "real", "bool", "string", NULL},
};
