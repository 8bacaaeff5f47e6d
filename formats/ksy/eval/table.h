/* A table is a list of objects that all have the same plain fields at the same offsets, and that no
 * expression looks into. Most of a large file's objects are rows of tables. Any bytes make valid
 * rows, so a table is carried from the file to the document and back as bytes, and its records are
 * made only when someone looks at them. */
#pragma once

#include "formats/ksy/eval/objects.h"
#include "formats/model/directory.h"

/* A table in a document. */
typedef struct {
    LazyRows rows;
    const Attr *attr;
    const Kind *kind;
} KsyTable;

/* The bytes in each row, or 0 if the attribute is no table. Its description must be analysed. */
guint32 table_row_width(const Description *description, const Attr *attr);

/* Whether it is a list of records, each of which can be read and written without the rest of the
 * file, and on which nothing else depends. A table is one. */
gboolean elements_stand_alone(const Description *description, const Attr *attr);

static inline const KsyType *table_row_type(const Attr *attr)
{
    return attr_datum(attr, 0)->user_type;
}

static inline gsize table_cell_width(const Attr *field)
{
    return (gsize)field->bits / 8;
}

static inline Endian table_endian(const Datum *cell)
{
    return cell->order == ORDER_LITTLE ? ENDIAN_LITTLE : ENDIAN_BIG;
}

/* Takes the field at the start of `rest`, which is in a row. */
KsyValue table_take_cell(const Attr *field, const char **rest);
/* Whether the rows have nothing behind their strings that would need a residue. */
gboolean table_is_tidy(const Attr *attr, Bytes rows);
/* Sets those of `marks`, one for each byte of the rows, that stand for what follows a string. */
void table_mark_tails(const Attr *attr, Bytes rows, char *marks);

/* Makes the list a table of these rows, and charges the run for them as for objects. Near one of
 * the run's limits it does nothing and returns FALSE: the caller then makes the objects, so that a
 * table reaches a limit exactly when its objects would. */
gboolean table_adopt(KsyRun *run, KsySite site, Bytes rows, KsyList *list);

/* As in LazyRows. */
Record *table_read(const LazyRows *rows, guint32 index, guint32 number);
