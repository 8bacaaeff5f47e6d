#include "formats/edit/assign.h"

#include "formats/base/problem.h"
#include "formats/edit/assign_keyed.h"
#include "formats/model/typing.h"
#include "formats/model/unseen.h"
#include "formats/model/value.h"

/* One key, in the text and in the two records that the text meets. */
typedef struct {
    const Field *field;
    char *typed;
    guint32 line;        /* 0 if the text does not name the key */
    const char *current; /* what the file has now */
    const char *base;    /* what the writer found */
} AssignedKey;

typedef struct {
    Edit *edit;
    AssignContext *context;
    Address address;
    const Record *current;
    GArray *cells;
    GHashTable *by_key; /* to the cell's index, plus one */
    guint bad_values;
    guint named;

    gboolean alternative; /* the record is to hold its alternative fields */
    gboolean whole;       /* the text names every key that it must for that */
    gboolean drops;       /* and is meant to have no conditional keys but those that it names */
    gboolean replaces;    /* it is all of its element, and so has no unseen keys but its own */
} AssignedText;

static void cell_clear(AssignedKey *cell)
{
    g_free(cell->typed);
}

static void reading_clear(AssignedText *reading)
{
    g_array_unref(reading->cells);
    g_hash_table_unref(reading->by_key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AssignedText, reading_clear)

static AssignedKey *cell_at(const AssignedText *reading, guint index)
{
    return &g_array_index(reading->cells, AssignedKey, index);
}

static gboolean cell_has(const AssignedKey *cell, FieldFlags flags)
{
    return (cell->field->flags & flags) != 0;
}

static AssignedKey *add_cell(AssignedText *reading, const Field *field)
{
    g_array_append_val(reading->cells, (AssignedKey){field});
    g_hash_table_insert(reading->by_key, (char *)field->key, GUINT_TO_POINTER(reading->cells->len));
    return cell_at(reading, reading->cells->len - 1);
}

/* NULL if no such record can have the key. */
static AssignedKey *find_cell(AssignedText *reading, const char *key)
{
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(reading->by_key, key));
    if (known)
        return cell_at(reading, known - 1);
    const Slot *slot = reading->address.slot;
    const Field *field =
        slot->open_ended ? slot->format->ops->find_field(slot->format, slot, key) : NULL;
    return field ? add_cell(reading, field) : NULL;
}

static void gather_cells(AssignedText *reading, const Record *base)
{
    const Slot *slot = reading->address.slot;
    const Kind *kind = slot_kind(slot);
    for (guint i = 0; i < kind->n_fields; i++)
        if (!(kind->fields[i].flags & FIELD_CONDITIONAL))
            add_cell(reading, &kind->fields[i]);
    const Record *const records[] = {reading->current, base};
    for (gsize r = 0; r < G_N_ELEMENTS(records); r++) {
        for (guint i = 0; records[r] && i < records[r]->kind->n_fields; i++) {
            AssignedKey *cell = find_cell(reading, records[r]->kind->fields[i].key);
            if (cell)
                *(r == 0 ? &cell->current : &cell->base) = records[r]->values[i];
        }
    }
}

static Problem *unknown_key(const Slot *slot, const Assignment *assignment)
{
    g_autofree char *quoted = quote(assignment->label);
    if (slot->open_ended && slot->format->ops->computes(slot->format, slot, assignment->key))
        return problem_new(assignment->line,
                           "%s is worked out from the rest of the file; leave it out", quoted);
    const Kind *kind = slot_kind(slot);
    g_autofree const char **keys = g_new0(const char *, kind->n_fields + 1);
    for (guint i = 0; i < kind->n_fields; i++)
        keys[i] = kind->fields[i].key;
    const char *nearest = nearest_word(assignment->key, keys);
    return nearest ? problem_new(assignment->line, "unknown key %s; did you mean \"%s\"?", quoted,
                                 nearest)
                   : problem_new(assignment->line, "unknown key %s; this record has none", quoted);
}

static ValueVerdict judge_typed(const AssignedText *reading, const AssignedKey *cell,
                                const Assignment *assignment, char **complaint)
{
    return judge_value(reading->context->judge, reading->edit->path, cell->field,
                       cell->typed ? cell->typed : "", assignment->typed, complaint);
}

static gboolean was_stored(const Edit *edit, const Assignment *assignment)
{
    return edit->stored ||
           (edit->shown && text_has_assignment(bytes_of_gbytes(edit->shown), assignment));
}

/* Settles the cell's value. */
static ValueVerdict judge_assignment(const AssignedText *reading, AssignedKey *cell,
                                     const Assignment *assignment, char **complaint)
{
    ValueVerdict verdict = judge_typed(reading, cell, assignment, NULL);
    char *loose = verdict != VALUE_GOOD ? assignment_loose_value(assignment, cell->field) : NULL;
    if (loose) {
        g_free(cell->typed);
        cell->typed = loose;
        if (!*loose && cell_has(cell, FIELD_OPTIONAL))
            g_clear_pointer(&cell->typed, g_free);
    }
    if (verdict != VALUE_GOOD)
        verdict = judge_typed(reading, cell, assignment, complaint);
    /* An odd value that the file holds is spelled as it is. */
    const gboolean held = verdict == VALUE_GOOD && g_strcmp0(cell->typed, assignment->typed) == 0;
    g_autofree char *ambiguity = held ? NULL : assignment_ambiguity(assignment, cell->field);
    if (!ambiguity || (verdict == VALUE_GOOD && was_stored(reading->edit, assignment)))
        return verdict;
    g_free(*complaint);
    *complaint = g_steal_pointer(&ambiguity);
    return VALUE_BAD;
}

static void judge_cell(AssignedText *reading, AssignedKey *cell, const Assignment *assignment)
{
    Edit *edit = reading->edit;
    g_autofree char *complaint = NULL;
    const ValueVerdict verdict = judge_assignment(reading, cell, assignment, &complaint);
    if (verdict == VALUE_GOOD)
        return;
    const gboolean may_be_held =
        reading->address.slot->format->ops->held_values && !edit_is_of_format(edit);
    const EditVerdict bad = may_be_held ? VERDICT_ODD : VERDICT_WRONG;
    edit_refuse(edit, verdict == VALUE_DANGLING ? VERDICT_WAITS : bad,
                problem_new(assignment->line, "%s: %s", cell->field->key, complaint));
    reading->bad_values++;
}

/* A line of bytes changes only as many as it gives. Takes `line`. Either may be NULL. */
static char *lay_over(const AssignedKey *cell, char *line, const char *old)
{
    if (!line || !old || !field_is_unseen(cell->field) || cell->field->type != FIELD_HEX ||
        strlen(line) >= strlen(old))
        return line;
    g_autofree char *start = line;
    return g_strconcat(start, old + strlen(start), NULL);
}

/* For `items.3 = potion`, where `items` is a list. FALSE if the key is nothing like that. */
static gboolean assign_in_list(AssignedText *reading, const Assignment *assignment)
{
    const char *dot = strrchr(assignment->key, '.');
    g_autofree char *key = dot ? g_strndup(assignment->key, (gsize)(dot - assignment->key)) : NULL;
    guint64 number = 0;
    AssignedKey *cell =
        key && g_ascii_string_to_unsigned(dot + 1, 10, 1, G_MAXUINT32, &number, NULL)
            ? find_cell(reading, key)
            : NULL;
    if (!cell || !cell_has(cell, FIELD_LIST) || cell_has(cell, FIELD_SET) || !assignment->typed)
        return FALSE;
    const char *old = cell->base ? cell->base : cell->current;
    g_auto(GStrv) words = words_split(cell->typed ? cell->typed : (old ? old : ""), " ");
    g_autofree char *word = value_normalise(cell->field, assignment->typed, VALUE_TYPED);
    if (number > g_strv_length(words) || !*word || strchr(word, ' ')) {
        edit_refuse(reading->edit, VERDICT_WRONG,
                    problem_new(assignment->line,
                                "%s: expected one value, for one of the %u places of %s",
                                assignment->key, g_strv_length(words), key));
        return TRUE;
    }
    g_free(words[number - 1]);
    words[number - 1] = g_steal_pointer(&word);
    g_free(cell->typed);
    cell->typed = g_strjoinv(" ", words);
    reading->named += cell->line == 0;
    cell->line = assignment->line;
    judge_cell(reading, cell, &(Assignment){key, key, assignment->line, words[number - 1]});
    return TRUE;
}

static gboolean read_assignment(const Assignment *assignment, gpointer data)
{
    AssignedText *reading = data;
    /* A key may itself have two underscores in a row. */
    g_autofree char *label = g_ascii_strdown(assignment->label, -1);
    AssignedKey *cell = find_cell(reading, label);
    if (!cell)
        cell = find_cell(reading, assignment->key);
    if (!cell && assign_in_list(reading, assignment))
        return TRUE;
    if (!cell)
        g_ptr_array_add(reading->edit->problems, unknown_key(reading->address.slot, assignment));
    if (!cell || !assignment->typed)
        return cell != NULL;
    g_autofree char *earlier = cell->typed;
    cell->typed = assignment_value(assignment, cell->field);
    reading->named += cell->line == 0 && !field_is_unseen(cell->field);
    cell->line = assignment->line;
    judge_cell(reading, cell, assignment);
    cell->typed = lay_over(cell, cell->typed, earlier);
    return TRUE;
}

/* Whether the record gets its alternative fields: as the text has it, or else as until now. */
static void choose_shape(AssignedText *reading)
{
    const Field *named[2] = {NULL, NULL};
    guint32 last_line = 0;
    gboolean held = FALSE;
    for (guint i = 0; i < reading->cells->len; i++) {
        const AssignedKey *cell = cell_at(reading, i);
        if (cell->line)
            named[cell_has(cell, FIELD_ALTERNATIVE)] = cell->field;
        last_line = MAX(last_line, cell->line);
        held |= cell->current && cell_has(cell, FIELD_ALTERNATIVE);
    }
    if (named[0] && named[1])
        edit_refuse(reading->edit, VERDICT_WRONG,
                    problem_new(last_line, "\"%s\" and \"%s\" cannot stand in one record",
                                named[0]->key, named[1]->key));
    reading->alternative = named[0] || named[1] ? named[1] != NULL : held;
}

static gboolean is_required(const AssignedText *reading, const AssignedKey *cell)
{
    return cell_has(cell, FIELD_ALTERNATIVE) == reading->alternative &&
           !cell_has(cell, FIELD_OPTIONAL | FIELD_CONDITIONAL);
}

static gboolean text_is_that_of(const AssignedText *reading, const Record *record)
{
    for (guint i = 0; i < record->kind->n_fields; i++) {
        const guint known =
            GPOINTER_TO_UINT(g_hash_table_lookup(reading->by_key, record->kind->fields[i].key));
        if (!known || !record_is(record, i, cell_at(reading, known - 1)->typed))
            return FALSE;
    }
    return record->kind->n_fields == reading->named;
}

/* A text without `@size` is a whole element if another in its list has just its values. */
static gboolean is_copy_of_neighbour(const AssignedText *reading)
{
    g_autofree char *parent = path_parent(reading->edit->path);
    g_autofree char *path = reading->address.number ? g_strdup(parent) : path_parent(parent);
    const Directory *list = document_directory(reading->context->judge->document, path);
    for (guint32 i = 0; list && i < list->count; i++) {
        const Member *own = member_own_record(directory_at(list, i));
        if (own && own->record != reading->current && text_is_that_of(reading, own->record))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_closed(AssignedText *reading)
{
    const AssignedKey *size = find_cell(reading, UNSEEN_SIZE_KEY);
    return size && size->typed;
}

/* For a text without `@size`. Release 1.1 never wrote that key, and git may check out its texts. */
static gboolean is_all_of_element(AssignedText *reading)
{
    const AssignedKey *size = find_cell(reading, UNSEEN_SIZE_KEY);
    if (!size || !reading->whole || !unseen_any(reading->current))
        return FALSE;
    return reading->edit->recreated || (!size->field->initial && is_copy_of_neighbour(reading));
}

/* Where all elements should have `@size`, one without has its unseen bytes in `format.bin`. */
static void refuse_half_a_copy(AssignedText *reading)
{
    const AssignedKey *size = find_cell(reading, UNSEEN_SIZE_KEY);
    const Edit *edit = reading->edit;
    if (!size || !size->field->initial || size->typed || !reading->whole || edit->stored ||
        (reading->named < 2 && !edit->recreated) || !is_copy_of_neighbour(reading))
        return;
    edit_refuse(reading->edit, VERDICT_UNFIT,
                problem_new(1,
                            "this is a copy of an element whose unknown bytes are in " RESIDUE_NAME
                            ", and would lack them; if savefs 1.1 made that file, mount again"));
}

static void measure_text(AssignedText *reading)
{
    gboolean names_conditional = FALSE;
    reading->whole = reading->edit->state == TEXT_FINISHED;
    for (guint i = 0; i < reading->cells->len; i++) {
        const AssignedKey *cell = cell_at(reading, i);
        reading->whole &= cell->line > 0 || !is_required(reading, cell);
        names_conditional |=
            cell->line > 0 && cell_has(cell, FIELD_CONDITIONAL) && !field_is_unseen(cell->field);
    }
    const gboolean closed = is_closed(reading);
    reading->replaces = closed || is_all_of_element(reading);
    /* One line from `echo` never takes other keys away, though it may be all that is required. */
    reading->drops = reading->context->may_drop && reading->whole &&
                     (reading->edit->recreated || (closed && reading->named > 0) ||
                      (reading->named > 1 && names_conditional));
}

typedef enum {
    ONTO_CURRENT, /* what is to be saved */
    ONTO_BASE,    /* what the writer believes to have saved */
} Onto;

/* The value that a key ends up with, or NULL. */
static const char *merge_cell(AssignedText *reading, const AssignedKey *cell, Onto onto)
{
    if (cell_has(cell, FIELD_ALTERNATIVE) != reading->alternative)
        return NULL;
    const gboolean is_new =
        onto == ONTO_CURRENT ? !reading->current : !reading->current && !reading->edit->base;
    const char *old = onto == ONTO_CURRENT ? cell->current : cell->base;
    const char *kept = is_new ? cell->field->initial : old;

    /* A key that is left out keeps its value, with two exceptions for a whole text. */
    if (!cell->line && !(reading->whole && cell_has(cell, FIELD_OPTIONAL))) {
        const gboolean dropped = reading->drops && cell->base && cell_has(cell, FIELD_CONDITIONAL);
        reading->context->dropped |= dropped;
        return dropped ? NULL : kept;
    }
    /* There is nothing to keep. */
    if (is_new || (!kept && !cell_has(cell, FIELD_OPTIONAL)))
        return cell->typed;
    /* A partial text sets what it names, but not again in the lines that were saved before. */
    if (!reading->whole)
        return cell->line > reading->edit->saved_lines ? cell->typed : kept;
    /* A whole text sets only what its writer changed, so that others' changes meanwhile stay. */
    return g_strcmp0(cell->typed, cell->base) != 0 ? cell->typed : kept;
}

/* The same for a key of model/unseen.h. */
static char *merge_unseen(const AssignedText *reading, const AssignedKey *cell, Onto onto)
{
    const Edit *edit = reading->edit;
    const char *kept = onto == ONTO_CURRENT ? cell->current : cell->base;
    /* A typed new element gets `@size`, so that it inherits no bytes from an earlier one. */
    if (!cell->line && !reading->current && !edit->base)
        return edit->stored ? NULL : g_strdup(cell->field->initial);
    if (!cell->line)
        return reading->replaces && (cell->base || edit->recreated) ? NULL : g_strdup(kept);
    const gboolean is_news = reading->whole || reading->replaces
                                 ? g_strcmp0(cell->typed, cell->base) != 0
                                 : cell->line > edit->saved_lines;
    if (!is_news && kept)
        return g_strdup(kept);
    return lay_over(cell, g_strdup(cell->typed), reading->replaces ? NULL : kept);
}

static GPtrArray *merge_cells(AssignedText *reading, Onto onto)
{
    GPtrArray *values = g_ptr_array_new_full(reading->cells->len, g_free);
    for (guint i = 0; i < reading->cells->len; i++) {
        const AssignedKey *cell = cell_at(reading, i);
        g_ptr_array_add(values, field_is_unseen(cell->field)
                                    ? merge_unseen(reading, cell, onto)
                                    : g_strdup(merge_cell(reading, cell, onto)));
    }
    return values;
}

static void require_every_key(const AssignedText *reading, const GPtrArray *values)
{
    g_autoptr(GString) lacking = g_string_new(NULL);
    for (guint i = 0; i < values->len; i++)
        if (!values->pdata[i] && is_required(reading, cell_at(reading, i)))
            g_string_append_printf(lacking, "%s\"%s\"", lacking->len ? ", " : "",
                                   cell_at(reading, i)->field->key);
    if (lacking->len)
        edit_refuse(
            reading->edit, VERDICT_WRONG,
            problem_new(1, "a new record needs every key; this one lacks %s", lacking->str));
}

static void keep_pinned(const AssignedText *reading, const GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++) {
        const AssignedKey *cell = cell_at(reading, i);
        const char *key = cell->field->key;
        const char *value = values->pdata[i];
        if (cell_has(cell, FIELD_PINNED) && g_strcmp0(cell->current, value) != 0)
            edit_refuse(reading->edit, VERDICT_WRONG,
                        problem_new(cell->line,
                                    "%s: cannot change to \"%s\" in an existing file; to correct a "
                                    "wrong guess, mount with -o %s=%s",
                                    key, value, key, value));
    }
}

static Record *make_record(const AssignedText *reading, const GPtrArray *values)
{
    const Slot *slot = reading->address.slot;
    if (!slot->open_ended)
        return record_new(slot_kind(slot), reading->address.number,
                          (const char *const *)values->pdata);
    g_autofree const Field **fields = g_new(const Field *, values->len);
    g_autofree const char **shown = g_new(const char *, values->len);
    guint count = 0;
    for (guint i = 0; i < values->len; i++) {
        fields[count] = cell_at(reading, i)->field;
        shown[count] = values->pdata[i];
        count += shown[count] != NULL;
    }
    return record_new(format_kind_of(slot->format, fields, count), reading->address.number, shown);
}

/* Unseen keys come last, and of those the ones that the text names, in its order. */
static gint compare_cells(gconstpointer a, gconstpointer b)
{
    const AssignedKey *left = a;
    const AssignedKey *right = b;
    const gint64 first = field_is_unseen(left->field) ? (gint64)left->line : -1;
    const gint64 second = field_is_unseen(right->field) ? (gint64)right->line : -1;
    return (first > second) - (first < second);
}

static Record *merge_text(AssignedText *reading)
{
    Edit *edit = reading->edit;
    const Format *format = reading->address.slot->format;
    choose_shape(reading);
    if (edit->state == TEXT_UNFINISHED && !reading->current)
        return NULL;
    measure_text(reading);
    refuse_half_a_copy(reading);
    g_hash_table_remove_all(reading->by_key);
    g_array_sort(reading->cells, compare_cells);
    g_autoptr(GPtrArray) values = merge_cells(reading, ONTO_CURRENT);
    require_every_key(reading, values);
    if (reading->current && !edit->recreated)
        keep_pinned(reading, values);
    if (edit->verdict != VERDICT_ACCEPTED)
        return NULL;
    if (edit_is_of_format(edit) && format->ops->complete)
        format->ops->complete(format, (char **)values->pdata, reading->context->file_name);
    Record *record = make_record(reading, values);
    g_autoptr(GPtrArray) seen =
        reading->current || edit->base ? merge_cells(reading, ONTO_BASE) : NULL;
    edit->seen = seen ? make_record(reading, seen) : record_ref(record);
    return record;
}

Record *edit_assign(Edit *edit, AssignContext *context)
{
    const Document *document = context->judge->document;
    const Address address = address_of(document->format, edit->path);
    if (address.slot->type == SLOT_RAW)
        return record_new_raw(edit->text);
    const Bytes text = bytes_of_gbytes(edit->text);
    if (text.length > RECORD_SIZE_LIMIT) {
        edit_refuse(edit, VERDICT_WRONG,
                    problem_new(1, "too large: the limit for a record is 1 MiB"));
        return NULL;
    }
    if (address.slot->keyed)
        return edit_assign_keyed(edit, document);
    g_auto(AssignedText) reading = {edit,
                                    context,
                                    address,
                                    document_record(document, edit->path),
                                    g_array_new(FALSE, FALSE, sizeof(AssignedKey)),
                                    g_hash_table_new(g_str_hash, g_str_equal)};
    g_array_set_clear_func(reading.cells, (GDestroyNotify)cell_clear);
    gather_cells(&reading, edit->base ? edit->base : reading.current);
    text_scan(text, edit->state, read_assignment, &reading, edit->problems);
    if (edit->problems->len == reading.bad_values)
        return merge_text(&reading);
    edit->verdict = VERDICT_WRONG;
    return NULL;
}
