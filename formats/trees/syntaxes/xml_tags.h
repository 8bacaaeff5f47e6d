/* Reading and printing tags and texts, for plain XML and for property lists.
 *
 * What departs from the file's style is in notes: `close` for a start tag behind its attributes,
 * `end` for the blanks in an end tag, and `spelling` for a text, with any comments in it. */
#pragma once

#include "formats/trees/syntaxes/xml_style.h"
#include "formats/trees/syntaxes/xml_types.h"

/* What an element looks like if it is empty. */
typedef enum {
    USUALLY_ONE_TAG,
    USUALLY_TWO_TAGS,
    ALWAYS_ONE_TAG,
    ALWAYS_TWO_TAGS,
} XmlEmptiness;

/* That of an empty text. */
XmlEmptiness xml_usual_emptiness(const XmlStyle *style);

typedef struct {
    DataTree *tree;
    XmlSource *source;
    XmlStyle *style;
    const DataType *types[XML_LIST];
    GString *scratch;
} XmlReader;

void xml_read_tags(const XmlReader *reader, const XmlElement *element, XmlEmptiness emptiness,
                   DataValue *value);
/* Gives what a spelling says, for as long as the tree lives. FALSE with the tree's damage. */
gboolean xml_read_spelling(const XmlReader *reader, Bytes spelling, char quote, Bytes *text);
/* The same, as the data of a value with its note. */
gboolean xml_read_text(const XmlReader *reader, Bytes spelling, char quote, DataValue *value);

typedef struct {
    XmlStyle *style;
    GString *out;
    GString *scratch;
    DataFault *fault;
} XmlPrinter;

/* An element whose inside is being printed. */
typedef struct {
    const DataValue *value;
    Bytes name;
    XmlEmptiness emptiness;
    gsize close_at; /* in the output, as is the next */
    gsize inside_at;
} XmlOpenElement;

/* Call these in turn. Attributes go behind the first, and the inside behind the second. */
void xml_print_name(const XmlPrinter *printer, Bytes name);
XmlOpenElement xml_print_close(const XmlPrinter *printer, const DataValue *value, Bytes name,
                               XmlEmptiness emptiness);
void xml_print_end(const XmlPrinter *printer, const XmlOpenElement *element);

/* Takes the complaint, and returns whether it is NULL. */
gboolean xml_accept(const XmlPrinter *printer, const DataValue *value, char *complaint);
/* Whether the file can have this spelling. What it says is then in the printer's scratch. */
gboolean xml_try_spelling(const XmlPrinter *printer, Bytes spelling, char quote);
/* Prints a new spelling, between the comments that the value's old one has. */
void xml_print_respelled(const XmlPrinter *printer, const DataValue *value, Bytes spelling);
gboolean xml_print_text(const XmlPrinter *printer, const DataValue *value, char quote);
