#include "formats/trees/syntax_format.h"

#include "formats/model/key_table.h"
#include "formats/model/value.h"
#include "formats/print/explanation.h"
#include "formats/trees/records/assemble.h"
#include "formats/trees/records/hints.h"
#include "formats/trees/records/plain.h"
#include "formats/trees/records/project.h"
#include "formats/trees/records/respell.h"
#include "formats/trees/records/shape.h"
#include "formats/trees/syntaxes/syntaxes.h"
#include "formats/trees/text_format.h"

enum {
    LONGEST_EXPLAINED = 1024 /* bytes of one value */
};

const char *const *syntax_names(void)
{
    static const char *names[MOST_SYNTAXES + 2];
    gsize count = 0;
    for (; SYNTAXES[count]; count++)
        names[count] = SYNTAXES[count]->name;
    names[count] = TEXT_SYNTAX_NAME;
    return names;
}

static const Syntax *syntax_named(const char *name)
{
    for (const Syntax *const *syntax = SYNTAXES; *syntax; syntax++)
        if (g_str_equal((*syntax)->name, name))
            return *syntax;
    return NULL;
}

gboolean syntax_may_have(const char *syntax, Bytes head)
{
    return syntax_named(syntax) ? syntax_named(syntax)->sniff(head) : text_may_be(head);
}

static const DataFormat *data_format_of(const Format *format)
{
    return (const DataFormat *)format;
}

static gboolean sniff(const Format *self, FormatCandidate file, GBytes *head)
{
    return claim_fits(self->claim, bytes_of_gbytes(head)) &&
           data_format_of(self)->syntax->sniff(bytes_of_gbytes(head));
}

static Problem *find_excess(const Format *self, DataTree *tree)
{
    return data_find_excess(data_format_of(self), tree);
}

/* `spelling` is the record `format` to go by, or NULL. */
static DataTree *tree_new(const Format *self, const Record *spelling)
{
    const Syntax *syntax = data_format_of(self)->syntax;
    DataTree *tree = data_tree_new(syntax, data_format_of(self)->types);
    for (guint i = 0; spelling && i < syntax->n_fields; i++)
        data_set_hint(tree, syntax->fields[i].key,
                      g_strdup(record_value(spelling, syntax->fields[i].key)));
    tree->guided = spelling != NULL;
    if (spelling && syntax->dialect)
        tree->syntax = syntax->dialect(tree);
    tree->find_excess = find_excess;
    tree->format = self;
    if (spelling && syntax->byte_order)
        tree->order = syntax->byte_order(tree);
    return tree;
}

/* The tree has any damage. */
static DataTree *parse(const Format *self, GBytes *bytes, const Record *spelling)
{
    DataTree *tree = tree_new(self, spelling);
    tree->bytes = g_bytes_ref(bytes);
    tree->damage = format_find_excess(self, bytes);
    if (!tree->damage && tree->syntax->parse(tree, data_hold(tree, bytes)))
        g_assert(!tree->damage);
    else
        g_assert(tree->damage);
    return tree;
}

/* A file is shown only if its values give its bytes back, since `pack` and edits rely on that. */
static Problem *find_loss(const DataTree *tree, GBytes *bytes)
{
    const Bytes file = bytes_of_gbytes(bytes);
    g_autoptr(GString) again = g_string_sized_new(file.length);
    DataFault fault = {0};
    const gboolean printed = tree->syntax->print(tree, again, &fault);
    g_autofree char *why = fault.message;
    if (printed && bytes_equal(bytes_of_string(again), file))
        return NULL;
    gsize offset = 0;
    while (offset < MIN(again->len, file.length) && again->str[offset] == file.data[offset])
        offset++;
    return problem_new(0, "offset %zu: savefs can read this, but could not write it back%s%s",
                       offset, why ? ": " : "", why ? why : "");
}

static DataTree *read_tree(const Format *self, GBytes *bytes, const char *numbering,
                           Problem **damage)
{
    g_autoptr(DataTree) tree = parse(self, bytes, NULL);
    *damage = g_steal_pointer(&tree->damage);
    if (*damage ||
        (self->use != FORMAT_TO_EDIT && (*damage = data_find_excess(data_format_of(self), tree))) ||
        (self->use == FORMAT_TO_SHOW && (*damage = find_loss(tree, bytes))))
        return NULL;
    data_take_hints(tree, numbering);
    return g_steal_pointer(&tree);
}

static Document *document_of_tree(const Format *self, DataTree *tree, GBytes *bytes,
                                  const Document *meant)
{
    const Kind *kind = self->inner_kind;
    g_autofree const char **values = g_new(const char *, kind->n_fields);
    for (guint i = 0; i < kind->n_fields; i++)
        values[i] = i == 0 ? self->name : data_hint(tree, kind->fields[i].key);
    Document *document = document_new(self);
    document_put_record(document, FORMAT_RECORD_NAME, record_new(kind, 0, values));
    data_project(document, tree, meant);
    document->bytes = g_bytes_ref(bytes);
    document->numbering = data_print_hints(tree);
    document->detail = data_tree_ref(tree);
    document->detail_free = (GDestroyNotify)data_tree_unref;
    return document;
}

static Document *load(const Format *self, GBytes *bytes, const char *numbering,
                      const Document *previous, Problem **damage)
{
    g_autoptr(DataTree) tree = read_tree(self, bytes, numbering, damage);
    return tree ? document_of_tree(self, tree, bytes, NULL) : NULL;
}

static FormatProbe probe(const Format *self, GBytes *bytes, Document **loaded, Problem **damage)
{
    g_autoptr(DataTree) tree = read_tree(self, bytes, NULL, damage);
    if (!sniff(self, (FormatCandidate){0}, bytes)) {
        if (tree)
            *damage = problem_new(0, "it lacks the signature of its description");
        return PROBE_OTHER;
    }
    if (!tree)
        return PROBE_DAMAGED;
    /* A dozen bytes of anything may be one number. */
    if (self->automatic && tree->root.type->sort == TYPE_PLAIN) {
        *damage =
            problem_new(0, "it is a single value, which opens only with -o formats=%s", self->name);
        return PROBE_OTHER;
    }
    *loaded = document_of_tree(self, tree, bytes, NULL);
    return PROBE_GOOD;
}

typedef struct {
    const DataValue *value;
    const char *message;
    Fault *fault;
} ValueSearch;

static gboolean blame_if_found(DataValue *value, const char *path, const char *key, gpointer data)
{
    const ValueSearch *search = data;
    return value != search->value || fault_set(search->fault, path, key, "%s", search->message);
}

/* Returns NULL. */
static Document *blame(DataTree *tree, const DataValue *value, const char *message, Fault *fault)
{
    if (value)
        data_walk(tree, blame_if_found, &(ValueSearch){value, message, fault});
    if (!fault->message)
        fault_set(fault, NULL, NULL, "%s", message);
    return NULL;
}

/* `read` has the values of `bytes`, which are to be those of `tree`. */
static Document *take_read(const Document *meant, DataTree *tree, GBytes *bytes, DataTree *read,
                           Fault *fault)
{
    const Format *self = meant->format;
    const DataValue *misread = read->damage ? NULL : data_find_misread(tree, read);
    if (misread)
        return blame(tree, misread, "the file would not read back: this would come out otherwise",
                     fault);
    if (!read->damage)
        read->damage = data_find_excess(data_format_of(self), read);
    if (!read->damage && !sniff(self, (FormatCandidate){0}, bytes))
        read->damage = problem_new(0, "it would not be known for %s", self->title);
    if (!read->damage)
        return document_of_tree(self, read, bytes, meant);
    fault_set(fault, NULL, NULL, "the file would not load again: %s", read->damage->message);
    return NULL;
}

static Document *encode_by_respelling(const Document *meant, DataTree *tree)
{
    const Document *origin = meant->origin;
    if (!origin || !origin->detail ||
        !record_equal(document_format(origin), document_format(meant)))
        return NULL;
    g_autoptr(DataTree) read = NULL;
    g_autoptr(GBytes) bytes = data_respell(origin->detail, origin->bytes, tree, &read);
    g_auto(Fault) fault = {0};
    if (!bytes || g_bytes_get_size(bytes) > meant->format->size_limit)
        return NULL;
    return take_read(meant, tree, bytes, read, &fault);
}

static Document *encode_by_printing(const Document *meant, DataTree *tree, Fault *fault)
{
    const Document *origin = meant->origin;
    if (origin && origin->detail && meant->format->use != FORMAT_TO_SHOW) {
        g_autoptr(Problem) loss = find_loss(origin->detail, origin->bytes);
        if (loss)
            return blame(tree, NULL, loss->message, fault);
    }
    g_autoptr(GString) out =
        g_string_sized_new(origin ? g_bytes_get_size(origin->bytes) + SNIFF_SIZE : 0);
    DataFault misfit = {0};
    const gboolean printed = tree->syntax->print(tree, out, &misfit);
    g_autofree char *why = misfit.message;
    if (!printed)
        return blame(tree, misfit.value, why, fault);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&out));
    g_autoptr(DataTree) read = parse(meant->format, bytes, document_format(meant));
    return take_read(meant, tree, bytes, read, fault);
}

static Document *encode_verified(const Format *self, Document *meant, FormatExtent extent,
                                 Fault *fault)
{
    g_autoptr(DataTree) tree = tree_new(self, document_format(meant));
    const DataTree *old = meant->origin ? meant->origin->detail : NULL;
    if (old && old->order != tree->order) {
        fault_set(fault, FORMAT_RECORD_NAME, NULL,
                  "the byte order of an existing file cannot change");
        return NULL;
    }
    g_autoptr(GHashTable) departed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!data_assemble(meant, tree, departed, fault))
        return NULL;
    if (tree->syntax->arrange)
        tree->syntax->arrange(tree);
    Document *document = encode_by_respelling(meant, tree);
    if (!document)
        document = encode_by_printing(meant, tree, fault);
    if (document && g_hash_table_size(departed) > 0)
        document->departed = g_steal_pointer(&departed);
    return document;
}

static void inspect(const Document *document, GPtrArray *warnings)
{
    DataTree *tree = (document->inner ? document->inner : document)->detail;
    if (tree && tree->syntax->remark)
        tree->syntax->remark(tree, warnings);
}

typedef struct {
    const DataTree *tree;
    Explanation *explanation;
} Explaining;

static gboolean explain_value(DataValue *value, const char *path, const char *key, gpointer data)
{
    const Explaining *explaining = data;
    const Bytes file = bytes_of_gbytes(explaining->tree->bytes);
    Bytes own = data_of(value);
    if (value->type->sort >= TYPE_LIST && !data_find_note(value, PACKED_NOTE, &own))
        return TRUE;
    const gboolean in_file = (guintptr)own.data - (guintptr)file.data < file.length;
    const gsize offset = in_file ? (gsize)(own.data - file.data) : MIN(value->offset, file.length);
    g_autofree char *place = g_strconcat(path, key ? "/" : "", key, NULL);
    g_autofree char *text = key && own.length <= LONGEST_EXPLAINED
                                ? data_text(explaining->tree, value)
                                : g_strdup_printf("%zu bytes", own.length);
    explanation_add(
        explaining->explanation,
        (ExplanationSpan){offset, {file.data + offset, MIN(own.length, file.length - offset)}},
        place, value_as_text(&DATA_TEXT_FIELD, text));
    return TRUE;
}

static void explain(const Format *self, Explanation *explanation)
{
    g_autoptr(DataTree) tree = parse(self, explanation->bytes, NULL);
    explanation->foreign = !sniff(self, (FormatCandidate){0}, explanation->bytes);
    if (tree->damage)
        g_ptr_array_add(explanation->failures, g_steal_pointer(&tree->damage));
    else
        data_walk(tree, explain_value, &(Explaining){tree, explanation});
}

static TypeSort sort_of_type(const Format *self, const char *name)
{
    const DataType *type = data_types_find(data_format_of(self)->types, name);
    if (type)
        return type->sort;
    return g_str_equal(name, ANY_TYPE) ? TYPE_PLAIN : TYPE_UNKNOWN;
}

static const Field *typed_field(const Format *self, const char *key, const char *name,
                                gboolean element)
{
    const DataType *type = name ? data_types_find(data_format_of(self)->types, name) : NULL;
    if (name && (*key == *KEYS_KEY || (!type && (element || !g_str_equal(name, ANY_TYPE)))))
        return NULL;
    return data_field(data_format_of(self), key, type, element);
}

static const Field *find_field(Format *self, const Slot *slot, const char *key)
{
    return NULL;
}

static gboolean computes(Format *self, const Slot *slot, const char *key)
{
    return FALSE;
}

static void clear(Format *self)
{
    g_hash_table_unref(((DataFormat *)self)->untyped_fields);
    data_types_free(((DataFormat *)self)->types);
}

static const FormatOps OPS = {
    .suits_name = format_claims_name,
    .sniff = sniff,
    .probe = probe,
    .load = load,
    .encode_verified = encode_verified,
    .explain = explain,
    .find_field = find_field,
    .computes = computes,
    .typed_field = typed_field,
    .sort_of_type = sort_of_type,
    .inspect = inspect,
    .clear = clear,
};

Format *syntax_format_new(const Format *model, const char *name)
{
    const Syntax *syntax = syntax_named(name);
    if (!syntax)
        return text_format_new(model);
    DataFormat *self = format_new(sizeof(DataFormat), model);
    Format *format = &self->format;
    self->syntax = syntax;
    self->types = data_types_new(syntax);
    self->untyped_fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    format->ops = &OPS;
    format->syntax = syntax->name;
    format->type_names = syntax->type_names;
    format->is_text = syntax->is_text;
    format->has_signature |= syntax->has_signature;
    format_add_spelling(format, syntax->fields, syntax->n_fields);
    format_add_keyed_slots(format);
    return format;
}
