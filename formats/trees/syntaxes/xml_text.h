/* XML's names, and the text between its tags and in its attributes. All of it is in UTF-8. */
#pragma once

#include "formats/trees/values/words.h"

enum {
    LONGEST_XML_NAME = 1024,
    XML_NO_QUOTE = '\0', /* in place of an attribute's quote, for text between tags */
};

/* How a file spells text. */
typedef struct {
    const char *newline;
    gunichar highest; /* character that its encoding has */
} XmlEscapes;

Bytes xml_span(const char *start, const char *end);
gboolean xml_is_blank(char byte);
/* Takes any blanks off the start of `rest`. */
Bytes xml_take_blanks(Bytes *rest);

/* Appends what a spelling says. Returns NULL, or the place in it that says nothing. */
const char *xml_decode(Bytes spelling, char quote, GString *out);
/* `text` must be one that XML can hold. */
void xml_escape(Bytes text, char quote, XmlEscapes escapes, GString *out);
/* Whether it has nothing that either of those could change, in any encoding. */
gboolean xml_is_plain(Bytes text);

/* An aside is a comment or a processing instruction. Filler is asides and blanks. */
gboolean xml_is_filler(Bytes spelling);
gboolean xml_has_asides(Bytes spelling);
void xml_append_asides(Bytes spelling, GString *out);
/* The asides that it starts with. */
Bytes xml_take_asides(Bytes *spelling);

/* These return why a file cannot have it, or NULL. */
char *xml_judge_text(Bytes text, gunichar highest);
char *xml_judge_name(Bytes name, gunichar highest);
