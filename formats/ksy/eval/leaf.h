/* One number, string or small byte array, between its value and its text. */
#pragma once

#include "formats/ksy/eval/objects.h"

/* What may be typed for it. */
Field leaf_field(const Attr *attr, const Datum *datum);

/* The value of a number from the bits that the file has, and those bits again. */
KsyValue leaf_of_bits(const Datum *datum, guint64 bits);
guint64 leaf_bits(const KsyValue *value);
/* The value of a number that takes whole bytes. */
KsyValue leaf_read_number(const Datum *datum, const char *at, Endian endian);
/* The value of a string or of bytes, which borrows them. */
KsyValue leaf_of_bytes(const Datum *datum, Bytes bytes);
double leaf_real(const KsyValue *value);    /* of a float */
gint64 leaf_decimal(const KsyValue *value); /* of BCD; -1 if it has another digit */

/* Appends the canonical text. That is `hex:` and its bytes if no other would give them back. */
void leaf_print(const KsyValue *value, Endian endian, GString *out);

/* The reverse of leaf_print, for any spelling that a record may hold. FALSE with a complaint, or
 * with the run's error. */
gboolean leaf_parse(KsyRun *run, const Datum *datum, Endian endian, const char *text,
                    KsyValue *value, char **complaint);
