/* A save as a whole file: bare, or inside MacBinary or BinHex. These serve KNKF_FORMAT. */
#pragma once

#include "formats/builtin/tables.h"

/* "none", "macbinary", "binhex", NULL */
extern const char *const WRAPPER_NAMES[];

gboolean wrapper_sniff(GBytes *head);
gboolean wrapper_probe(GBytes *bytes, Guesses *guesses);
Document *wrapper_read(const Format *self, GBytes *bytes, Guesses *guesses, Problem **damage);
GBytes *wrapper_write(const Document *document, Fault *fault);
void wrapper_explain(const Format *self, Guesses *guesses, Explanation *explanation);
void wrapper_complete(char **values, const char *file_name);
