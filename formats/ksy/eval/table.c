#include "formats/ksy/eval/table.h"

#include "formats/ksy/eval/leaf.h"
#include "formats/ksy/eval/region.h"
#include "formats/ksy/model/measure.h"

enum {
    WIDEST_ROW = 4096,
    MOST_TYPES = 256, /* that are looked at for one list */
};

/* Whether it is read in one way, and is never refused. */
static gboolean is_plain(const Attr *attr)
{
    return attr_is_shown(attr) && attr->datums->len == 1 && !attr->switch_on && !attr->valid &&
           !attr->only_named && !attr->process && !attr->size_to_end && !attr->parent &&
           !attr->orphan && !attr->rules && !attr->adjustment && !attr->slots;
}

static gboolean is_cell(const Attr *field)
{
    if (!is_plain(field) || field->condition || field->repeat || field->derivable ||
        field->suspicion == SUSPICION_NAME || attr_bits(field) <= 0)
        return FALSE;
    const Datum *datum = attr_datum(field, 0);
    if (datum->type == DATUM_INTEGER || datum->type == DATUM_FLOAT)
        return !field->size && (datum->order || datum->width == 1);
    return (datum->type == DATUM_STRING || datum->type == DATUM_BYTES) && !datum->large &&
           !field->includes_terminator && terminator_size(datum) <= 1;
}

/* Whether it is a plain list that no expression names. */
static gboolean is_independent_list(const Description *description, const Attr *attr)
{
    return is_plain(attr) && (attr->repeat == REPEAT_COUNT || attr->repeat == REPEAT_TO_END) &&
           !g_hash_table_contains(description->names_in_use, attr->id);
}

/* Whether its objects can be read and written without those around them. */
static gboolean is_self_contained(const KsyType *type, guint *budget)
{
    if (*budget == 0 || type->looks_out || type_is_holder(type))
        return FALSE;
    --*budget;
    for (guint a = type->n_parameters; a < type->n_stored; a++) {
        const Attr *field = type_attr(type, a);
        if (field->suspicion == SUSPICION_NAME || field->process || field->slots)
            return FALSE;
        for (guint d = 0; d < field->datums->len; d++)
            if (attr_datum(field, d)->user_type &&
                !is_self_contained(attr_datum(field, d)->user_type, budget))
                return FALSE;
    }
    return TRUE;
}

gboolean elements_stand_alone(const Description *description, const Attr *attr)
{
    if (!is_independent_list(description, attr) || !attr->is_directory ||
        (attr->size && attr->size->type != EXPR_INTEGER))
        return FALSE;
    const KsyType *type = table_row_type(attr);
    guint budget = MOST_TYPES;
    return type && type->flat && type->n_parameters == 0 && is_self_contained(type, &budget);
}

guint32 table_row_width(const Description *description, const Attr *attr)
{
    if (!is_independent_list(description, attr) || !table_row_type(attr) ||
        datum_has_region(attr, attr_datum(attr, 0)))
        return 0;
    const KsyType *type = table_row_type(attr);
    if (type->n_parameters > 0 || type_is_holder(type) || type->order_switch)
        return 0;
    gsize width = 0;
    for (guint a = 0; a < type->n_stored; a++)
        if (!is_cell(type_attr(type, a)) ||
            (width += table_cell_width(type_attr(type, a))) > WIDEST_ROW)
            return 0;
    return (guint32)width;
}

KsyValue table_take_cell(const Attr *field, const char **rest)
{
    const Datum *datum = attr_datum(field, 0);
    const Bytes cell = {*rest, table_cell_width(field)};
    *rest += cell.length;
    if (datum_is_number(datum))
        return leaf_read_number(datum, cell.data, table_endian(datum));
    return leaf_of_bytes(datum, (Bytes){cell.data, region_content_length(field, datum, cell)});
}

typedef gboolean (*TailFunc)(const Attr *field, Bytes tail, gpointer data);

/* Stops at the first tail that `func` gives FALSE for. */
static gboolean all_tails(const Attr *attr, Bytes rows, TailFunc func, gpointer data)
{
    const KsyType *type = table_row_type(attr);
    gsize offset = 0;
    for (guint a = 0; a < type->n_stored; a++) {
        const Attr *field = type_attr(type, a);
        const Datum *datum = attr_datum(field, 0);
        const gsize width = table_cell_width(field);
        const gboolean tailed = !datum_is_number(datum) && region_has_tail(field, datum);
        for (gsize at = offset; tailed && at < rows.length; at += attr->row_width) {
            const gsize length =
                region_content_length(field, datum, (Bytes){rows.data + at, width});
            if (length < width &&
                !func(field, (Bytes){rows.data + at + length, width - length}, data))
                return FALSE;
        }
        offset += width;
    }
    return TRUE;
}

static gboolean is_usual(const Attr *field, Bytes tail, gpointer data)
{
    const int terminator = attr_datum(field, 0)->terminator;
    for (gsize i = 0; i < tail.length; i++)
        if ((guchar)tail.data[i] !=
            (i == 0 && terminator >= 0 ? terminator : MAX(field->padding, 0)))
            return FALSE;
    return TRUE;
}

gboolean table_is_tidy(const Attr *attr, Bytes rows)
{
    return all_tails(attr, rows, is_usual, NULL);
}

typedef struct {
    const char *rows;
    char *marks;
} Marking;

static gboolean mark(const Attr *field, Bytes tail, gpointer data)
{
    const Marking *marking = data;
    memset(marking->marks + (tail.data - marking->rows), G_MAXUINT8, tail.length);
    return TRUE;
}

void table_mark_tails(const Attr *attr, Bytes rows, char *marks)
{
    all_tails(attr, rows, mark, &(Marking){rows.data, marks});
}

gboolean table_adopt(KsyRun *run, KsySite site, Bytes rows, KsyList *list)
{
    const KsyType *type = table_row_type(site.attr);
    const guint32 count = (guint32)(rows.length / site.attr->row_width);
    /* More than the objects would take, so that a table which is taken can also be edited. */
    const gsize each = sizeof(KsyObject) + (type->attrs->len + 2) * (sizeof(KsyValue) + 8);
    if (count == 0 || site.object->depth >= MOST_LEVELS ||
        !run_afford(run, count, count * each + 3 * rows.length,
                    (guint64)count * 8 * type->n_stored + rows.length))
        return FALSE;
    *list = (KsyList){.count = count, .rows = rows.data};
    return TRUE;
}

Record *table_read(const LazyRows *rows, guint32 index, guint32 number)
{
    const KsyTable *table = (const KsyTable *)rows;
    const char *row = bytes_of_gbytes(rows->bytes).data + (gsize)index * table->attr->row_width;
    const KsyType *type = table_row_type(table->attr);
    g_autoptr(GString) texts = g_string_sized_new(128);
    g_autofree const char **values = g_new(const char *, type->n_stored);
    for (guint a = 0; a < type->n_stored; a++) {
        const KsyValue cell = table_take_cell(type_attr(type, a), &row);
        leaf_print(&cell, table_endian(cell.datum), texts);
        g_string_append_c(texts, '\0');
    }
    for (guint a = 0; a < type->n_stored; a++)
        values[a] = a == 0 ? texts->str : values[a - 1] + strlen(values[a - 1]) + 1;
    return record_new(table->kind, number, values);
}
