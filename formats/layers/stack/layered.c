/* The numbering of a document in layers is that of its inner one. If the keys of its layers are not
 * those that a reader would find, the line "[layers]" and the text of those keys follow. */
#include "formats/layers/stack/layered.h"

#include "formats/layers/mac/wrapper.h"
#include "formats/layers/stack/kept.h"
#include "formats/model/text.h"
#include "formats/print/explanation.h"

#define OWN_KEYS "\n[layers]\n"
#define UNKNOWN_CODE "????"

enum {
    /* Up to this size, it is worth packing a file twice to see what a reader would find. */
    LARGEST_REREAD = 1 << 20
};

struct Layering {
    const FormatOps *inner;
    FormatOps ops;
    gboolean inner_has_residues;
    Kind kind; /* of `format` */
    Field fields[];
};

static const FormatOps *inner_ops(const Format *format)
{
    return format->layering->inner;
}

static gboolean is_of_layers(const char *key)
{
    static GHashTable *keys;
    if (!keys) {
        keys = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < stack_fields()->len; i++)
            g_hash_table_add(keys, (char *)((const Field *)stack_fields()->pdata[i])->key);
    }
    return g_hash_table_contains(keys, key);
}

/* A `format` with the layers' keys from `hints`, and the others from `own`. Either may be NULL. */
static Record *spelling_new(const Kind *kind, const Record *own, GHashTable *hints)
{
    g_autofree const char **values = g_new(const char *, kind->n_fields);
    g_auto(RecordReader) reader = {own};
    for (guint i = 0; i < kind->n_fields; i++) {
        const Field *field = &kind->fields[i];
        const char *hint = hints ? g_hash_table_lookup(hints, field->key) : NULL;
        if (!is_of_layers(field->key))
            values[i] = record_reader_value(&reader, field->key);
        else
            values[i] = hint ? hint : field->initial;
    }
    return record_new(kind, 0, values);
}

static GBytes *residues_of(const Document *document)
{
    const Record *file = document_record(document, RESIDUE_NAME);
    return file ? record_raw(file) : NULL;
}

static void set_residues(Document *document, GBytes *bytes)
{
    if (!bytes)
        document_remove(document, RESIDUE_NAME);
    else if (bytes != residues_of(document))
        document_put_record(document, RESIDUE_NAME, record_new_raw(bytes));
}

/* `stack` may be NULL. */
static GStrv remarks_with_layers(const Document *inner, const LayerStack *stack)
{
    g_autoptr(GStrvBuilder) remarks = g_strv_builder_new();
    for (char **remark = inner->remarks; remark && *remark; remark++)
        g_strv_builder_add(remarks, *remark);
    for (guint i = 0; stack && i < stack->steps->len; i++)
        if (layer_is_signed(g_array_index(stack->steps, LayerStep, i).layer))
            g_strv_builder_add(
                remarks, REMARK_CAUTION
                "savefs cannot renew Sony's signature; emulators take an edited "
                "file, but a PSP or a PlayStation 3 does only once it is signed again");
    return g_strv_builder_end(remarks);
}

/* `stack` is NULL for a file that has none. `own_keys` has the numbering keep its hints. */
static Document *enclose(const Document *inner, GBytes *outer, const LayerStack *stack,
                         GBytes *kept, gboolean own_keys)
{
    const Kind *kind = &inner->format->layering->kind;
    Document *document = document_copy(inner);
    document->inner = g_steal_pointer(&document->origin);
    document_put_record(document, FORMAT_RECORD_NAME,
                        spelling_new(kind, document_format(inner), stack ? stack->hints : NULL));
    g_autoptr(GBytes) residues = kept_join(kept, residues_of(inner));
    set_residues(document, residues);
    document->bytes = g_bytes_ref(outer);
    document->remarks = remarks_with_layers(inner, stack);
    document->departed = inner->departed ? g_hash_table_ref(inner->departed) : NULL;
    document->numbering = g_strdup(inner->numbering);
    if (own_keys) {
        g_autoptr(Record) keys = spelling_new(kind, NULL, stack->hints);
        g_autoptr(GString) text = text_print(keys);
        g_free(document->numbering);
        document->numbering =
            g_strconcat(inner->numbering ? inner->numbering : "\n\n", OWN_KEYS, text->str, NULL);
    }
    return document;
}

static gboolean has_finder_type(const Format *self, const LayerStack *stack)
{
    return self->finder_type &&
           g_strcmp0(g_hash_table_lookup(stack->hints, FINDER_TYPE_KEY), self->finder_type) == 0;
}

static gboolean inner_sniffs(const Format *self, FormatCandidate file, GBytes *head)
{
    return !inner_ops(self)->sniff || inner_ops(self)->sniff(self, file, head);
}

/* A footer and the size count too, so only a whole file tells. */
static gboolean sniff_console(const Format *self, FormatCandidate file, GBytes *head)
{
    if (g_bytes_get_size(head) == SNIFF_SIZE || (file.singled_out && self->asked_for))
        return TRUE;
    g_auto(LayerStack) stack = stack_peel(self, head, PEEL_BYTES);
    return stack.fit == FIT_KNOWN;
}

static gboolean sniff(const Format *self, FormatCandidate file, GBytes *head)
{
    if (claim_is_of_console(self->claim))
        return sniff_console(self, file, head);
    /* A text that comes with no layers is as editable as it can be. */
    if (!self->layers && !(self->automatic && self->is_text) && inner_sniffs(self, file, head))
        return TRUE;
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(head, 0, MIN(g_bytes_get_size(head), SNIFF_SIZE));
    g_auto(LayerStack) stack = stack_peel(self, start, PEEL_HEAD);
    g_autoptr(GBytes) inner =
        g_bytes_new_from_bytes(stack.inner, 0, MIN(g_bytes_get_size(stack.inner), SNIFF_SIZE));
    return stack.steps->len > 0 &&
           (has_finder_type(self, &stack) || inner_sniffs(self, file, inner));
}

char *format_find_layers(const Format *format, GBytes *head)
{
    g_auto(LayerStack) stack =
        stack_peel(format, head, claim_is_of_console(format->claim) ? PEEL_BYTES : PEEL_HEAD);
    return stack_names(&stack);
}

gboolean format_goes_beyond_request(const Format *format, GBytes *head)
{
    if (format->automatic || format->layers || claim_is_of_console(format->claim))
        return format->automatic;
    g_auto(LayerStack) stack = stack_peel(format, head, PEEL_HEAD);
    return stack.steps->len > 0 &&
           (!format->finder_type || g_hash_table_contains(stack.hints, LAYERS_KEY));
}

Document *document_of_nothing(const Format *format)
{
    g_autofree const char **values = g_new0(const char *, format->inner_kind->n_fields);
    values[0] = format->name;
    g_autoptr(Document) inner = document_new(format);
    document_put_record(inner, FORMAT_RECORD_NAME, record_new(format->inner_kind, 0, values));
    inner->bytes = g_bytes_new(NULL, 0);
    return enclose(inner, inner->bytes, NULL, NULL, FALSE);
}

/* Takes `problem`. */
static Problem *place_within(const LayerStack *stack, Problem *problem)
{
    g_autoptr(Problem) inner = problem;
    g_autofree char *names = stack_names(stack);
    if (inner->line > 0)
        return problem_new(0, "line %u of the wrapped save: %s", inner->line, inner->message);
    return problem_new(0, "inside %s: %s", names, inner->message);
}

static FormatProbe probe_within(const Format *self, LayerStack *stack, Document **loaded,
                                Problem **damage)
{
    FormatProbe verdict = PROBE_DAMAGED;
    if (!stack->too_large)
        verdict = inner_ops(self)->probe(self, stack->inner, loaded, damage);
    if (verdict == PROBE_DAMAGED && !has_finder_type(self, stack) && !self->finder_type &&
        !inner_sniffs(self, (FormatCandidate){.name = ""}, stack->inner))
        verdict = PROBE_OTHER;
    if (!stack->damage) {
        *damage = *damage ? place_within(stack, *damage) : NULL;
        return verdict;
    }
    problem_free(*damage);
    *damage = g_steal_pointer(&stack->damage);
    return MIN(verdict, PROBE_DAMAGED);
}

static FormatProbe probe_bare(const Format *self, GBytes *bytes, Document **loaded,
                              Problem **damage)
{
    g_autoptr(Document) inner = NULL;
    const FormatProbe verdict = inner_ops(self)->probe(self, bytes, &inner, damage);
    if (inner)
        *loaded = enclose(inner, bytes, NULL, NULL, FALSE);
    return verdict;
}

/* A format may itself describe what looks like a layer. But one that would read anything must not
 * read a damaged stream as it stands. */
static gboolean may_be_bare(const Format *self, FormatProbe within)
{
    return !self->layers && (within == PROBE_OTHER || self->finder_type);
}

static FormatProbe probe_console(const Format *self, LayerStack *stack, Problem **damage)
{
    const FormatOps *ops = inner_ops(self);
    const gboolean own = stack->fit == FIT_KNOWN && !(stack->is_joined && ops->is_vacant &&
                                                      ops->is_vacant(self, stack->inner));
    if (stack->damage || (!own && self->automatic)) {
        *damage = g_steal_pointer(&stack->damage);
        return own ? PROBE_DAMAGED : PROBE_OTHER;
    }
    g_autoptr(Document) loaded = NULL;
    const FormatProbe verdict = ops->probe(self, stack->inner, &loaded, damage);
    if (*damage && stack->steps->len > 0)
        *damage = place_within(stack, *damage);
    if (verdict == PROBE_DAMAGED && own) {
        g_autoptr(Problem) cause = *damage;
        *damage = problem_new(0, "this \"%s\" save is damaged: %s", self->name, cause->message);
    }
    return own ? verdict : PROBE_OTHER;
}

/* Returns the outer bytes as `format.bin` keeps them, if the hints do not give those. */
static GBytes *complete_hints(LayerStack *stack, GBytes *outer)
{
    char *compressor = stack_compressor(stack);
    if (compressor)
        g_hash_table_insert(stack->hints, COMPRESSOR_KEY, compressor);
    g_auto(Fault) fault = {0};
    g_autoptr(GBytes) again =
        stack->exact ? g_bytes_ref(outer) : stack_wrap(stack, stack->inner, &fault);
    return again && g_bytes_equal(again, outer) ? NULL : kept_make(stack, stack->inner, outer);
}

/* Finding the hints takes long, and so is left to `load`, unless that is sure to follow. */
static FormatProbe probe(const Format *self, GBytes *bytes, Document **loaded, Problem **damage)
{
    const gboolean loads = self->use == FORMAT_TO_EDIT && !claim_is_of_console(self->claim);
    g_auto(LayerStack) stack = stack_peel(self, bytes, loads ? PEEL_HINTS : PEEL_BYTES);
    g_autoptr(Document) inner = NULL;
    if (claim_is_of_console(self->claim))
        return probe_console(self, &stack, damage);
    const gboolean layered = stack.steps->len > 0;
    const gboolean whole = !stack.damage;
    FormatProbe verdict = layered ? probe_within(self, &stack, &inner, damage)
                                  : probe_bare(self, bytes, loaded, damage);
    if (verdict == PROBE_GOOD && (*damage = format_find_excess(self, bytes)))
        verdict = PROBE_DAMAGED;
    if (verdict == PROBE_GOOD && loads && inner) {
        g_autoptr(GBytes) kept = complete_hints(&stack, bytes);
        *loaded = enclose(inner, bytes, &stack, kept, FALSE);
    }
    g_autoptr(Problem) ignored = NULL;
    if (layered && verdict != PROBE_GOOD &&
        (may_be_bare(self, verdict) || (whole && !self->layers)) &&
        probe_bare(self, bytes, loaded, &ignored) == PROBE_GOOD) {
        g_clear_pointer(damage, problem_free);
        return PROBE_GOOD;
    }
    if (verdict != PROBE_GOOD)
        g_clear_pointer(loaded, document_unref);
    /* A format that no one has asked for calls a file damaged only if a signature shows that the
     * file is its own. */
    if (verdict == PROBE_DAMAGED && self->automatic && !self->has_signature &&
        !(layered && self->syntax))
        return PROBE_OTHER;
    return verdict;
}

/* Takes the keys that the file had before, if they still give its bytes. */
static gboolean take_own_keys(const Format *self, const char *text, LayerStack *stack,
                              GBytes *outer)
{
    g_autoptr(Record) keys = text_read(&self->layering->kind, (Bytes){text, strlen(text)});
    g_auto(LayerStack) own = {0};
    g_auto(Fault) fault = {0};
    if (!keys || !record_is_valid(keys) || !stack_of_record(self, keys, &own, &fault))
        return FALSE;
    g_autoptr(GBytes) again = stack_wrap(&own, stack->inner, &fault);
    if (!again || !g_bytes_equal(again, outer))
        return FALSE;
    g_hash_table_unref(stack->hints);
    stack->hints = g_hash_table_ref(own.hints);
    return TRUE;
}

static Document *load(const Format *self, GBytes *bytes, const char *numbering,
                      const Document *previous, Problem **damage)
{
    if ((*damage = format_find_excess(self, bytes)))
        return NULL;
    const char *keys = numbering ? strstr(numbering, OWN_KEYS) : NULL;
    g_autofree char *head =
        keys ? g_strndup(numbering, (gsize)(keys - numbering)) : g_strdup(numbering);
    const Document *before = previous ? previous->inner : NULL;
    g_auto(LayerStack) stack = stack_peel(self, bytes, PEEL_HINTS);
    g_autoptr(Document) inner =
        stack.damage ? NULL : inner_ops(self)->load(self, stack.inner, head, before, damage);
    if (stack.damage && claim_is_of_console(self->claim))
        *damage = g_steal_pointer(&stack.damage);
    if (stack.steps->len == 0 || (!inner && claim_is_of_console(self->claim)))
        return inner ? enclose(inner, bytes, NULL, NULL, FALSE) : NULL;
    if (inner) {
        const gboolean own_keys =
            keys && take_own_keys(self, keys + strlen(OWN_KEYS), &stack, bytes);
        g_autoptr(GBytes) kept = own_keys ? NULL : complete_hints(&stack, bytes);
        return enclose(inner, bytes, &stack, kept, own_keys);
    }
    g_clear_pointer(damage, problem_free);
    g_autoptr(Document) probed = NULL;
    if (probe(self, bytes, &probed, damage) != PROBE_GOOD)
        return NULL;
    inner = inner_ops(self)->load(self, bytes, head, before, damage);
    return inner ? enclose(inner, bytes, NULL, NULL, FALSE) : NULL;
}

/* `meant` as the inner format is to see it. */
static Document *strip(const Document *meant, GBytes **kept, Fault *fault)
{
    const Format *self = meant->format;
    g_autoptr(GBytes) rest = NULL;
    kept_split(residues_of(meant), kept, &rest);
    if (rest && !self->layering->inner_has_residues) {
        fault_set(fault, RESIDUE_NAME, NULL, "this is not as savefs wrote it");
        return NULL;
    }
    Document *inner = document_copy(meant);
    g_autoptr(Document) origin = g_steal_pointer(&inner->origin);
    if (origin)
        inner->origin = document_ref(origin->inner);
    /* A short cut may know what is unchanged by its address. */
    g_autoptr(Record) spelling = spelling_new(self->inner_kind, document_format(meant), NULL);
    const Record *old = origin ? document_format(origin->inner) : NULL;
    document_put_record(inner, FORMAT_RECORD_NAME,
                        record_ref(record_equal(spelling, old) ? old : spelling));
    set_residues(inner, rest);
    return inner;
}

static gboolean hints_equal(const Format *self, const LayerStack *a, const LayerStack *b)
{
    g_autoptr(Record) first = spelling_new(&self->layering->kind, NULL, a->hints);
    g_autoptr(Record) second = spelling_new(&self->layering->kind, NULL, b->hints);
    return record_equal(first, second);
}

/* `own_keys` tells whether a reader would find other hints. */
static gboolean unwraps_to(const Format *self, const LayerStack *stack, GBytes *outer,
                           GBytes *inner, gboolean *own_keys, Fault *fault)
{
    const gboolean rereads = g_bytes_get_size(inner) <= LARGEST_REREAD;
    g_auto(LayerStack) read = stack_peel(self, outer, rereads ? PEEL_HINTS : PEEL_BYTES);
    if (!read.damage)
        read.damage = format_find_excess(self, outer);
    if (read.damage)
        return fault_set(fault, NULL, NULL, "the file would not load again: %s",
                         read.damage->message);
    if (!g_bytes_equal(read.inner, inner))
        return fault_set(fault, FORMAT_RECORD_NAME, LAYERS_KEY,
                         "the file would not read back in these layers");
    g_autoptr(GBytes) kept = rereads ? complete_hints(&read, outer) : NULL;
    *own_keys = rereads && !kept && !hints_equal(self, stack, &read);
    return TRUE;
}

static Document *encode_verified(const Format *self, Document *meant, FormatExtent extent,
                                 Fault *fault)
{
    g_auto(LayerStack) stack = {0};
    g_autoptr(GBytes) kept = NULL;
    if (!stack_of_record(self, document_format(meant), &stack, fault))
        return NULL;
    g_autoptr(Document) bare = strip(meant, &kept, fault);
    g_autoptr(Document) inner =
        bare ? inner_ops(self)->encode_verified(self, bare, extent, fault) : NULL;
    const gboolean of_console = claim_is_of_console(self->claim);
    GBytes *before = meant->origin ? meant->origin->inner->bytes : NULL;
    if (inner && of_console && before &&
        g_bytes_get_size(before) != g_bytes_get_size(inner->bytes)) {
        fault_set(fault, NULL, NULL, "a console's save cannot change its size");
        return NULL;
    }
    if (!inner || (stack.steps->len == 0 && !of_console))
        return inner ? enclose(inner, inner->bytes, &stack, kept, FALSE) : NULL;
    g_autoptr(GBytes) outer = kept_find(kept, &stack, inner->bytes);
    if (!outer)
        outer = stack_wrap(&stack, inner->bytes, fault);
    gboolean own_keys = FALSE;
    if (!outer || !unwraps_to(self, &stack, outer, inner->bytes, &own_keys, fault))
        return NULL;
    return enclose(inner, outer, &stack, kept, own_keys);
}

/* The explanation of what is inside the layers; NULL if the file is to be taken as it is. */
static Explanation *begin_explaining(const Format *self, Explanation *explanation,
                                     LayerStack *stack)
{
    *stack = stack_peel(self, explanation->bytes, PEEL_BYTES);
    if (stack->steps->len == 0)
        return NULL;
    if (claim_is_of_console(self->claim))
        return explanation_new(stack->inner);
    g_autoptr(Document) bare = NULL;
    g_autoptr(Problem) damage = NULL;
    probe(self, explanation->bytes, &bare, &damage);
    if (bare)
        return NULL;
    if (stack->damage)
        g_ptr_array_add(explanation->failures, g_steal_pointer(&stack->damage));
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    return explanation_new(stack->too_large ? nothing : stack->inner);
}

static void explain(const Format *self, Explanation *explanation)
{
    g_auto(LayerStack) stack = {0};
    g_autoptr(Explanation) inner = begin_explaining(self, explanation, &stack);
    inner_ops(self)->explain(self, inner ? inner : explanation);
    g_autofree char *names = stack_names(&stack);
    if (inner)
        explanation_take_inner(explanation, inner,
                               g_hash_table_contains(stack.hints, LAYERS_KEY)
                                   ? FORMAT_RECORD_NAME "/" LAYERS_KEY
                                   : FORMAT_RECORD_NAME "/" WRAPPER_KEY,
                               names);
}

static void answer(const Format *self, const char *const *questions, Explanation *explanation)
{
    g_auto(LayerStack) stack = {0};
    g_autoptr(Explanation) inner = begin_explaining(self, explanation, &stack);
    inner_ops(self)->answer(self, questions, inner ? inner : explanation);
    if (inner)
        explanation_take_inner(explanation, inner, "", "");
}

static GBytes *mend(const Format *self, GBytes *bytes, GPtrArray *said)
{
    g_auto(LayerStack) stack = stack_peel(self, bytes, PEEL_HINTS);
    g_autoptr(GBytes) inner = stack.damage ? NULL : inner_ops(self)->mend(self, stack.inner, said);
    g_auto(Fault) fault = {0};
    return inner ? stack_wrap(&stack, inner, &fault) : NULL;
}

static GHashTable *find_unseen(const Document *document)
{
    return inner_ops(document->format)->find_unseen(document->inner);
}

static void complete(const Format *self, char **values, const char *file_name)
{
    wrapper_complete(self->finder_type ? self->finder_type : UNKNOWN_CODE,
                     self->finder_creator ? self->finder_creator : UNKNOWN_CODE,
                     values + kind_find_field(&self->layering->kind, WRAPPER_KEY), file_name);
}

static void warn(const Document *document, const Surroundings *around, GArray *faults)
{
    const Format *self = document->format;
    if (inner_ops(self)->warn)
        inner_ops(self)->warn(document, around, faults);
    const char *other = record_value(document_format(document), COMPRESSOR_KEY);
    g_auto(LayerStack) stack = {0};
    g_auto(Fault) fault = {0};
    if (!other || !stack_of_record(self, document_format(document), &stack, &fault))
        return;
    g_autofree char *own = stack_compressor(&stack);
    if (own && !g_str_equal(own, other))
        fault_set(faults_add(faults), FORMAT_RECORD_NAME, COMPRESSOR_KEY,
                  "this tree comes from another version of the compressor; the file has the same "
                  "content as there, but may have other bytes");
}

static Layering *layering_new(Format *format)
{
    const Kind *inner = format->inner_kind;
    const GPtrArray *fields = stack_fields();
    Layering *layering =
        g_malloc0(sizeof(Layering) + (inner->n_fields + fields->len) * sizeof(Field));
    guint count = inner->n_fields;
    memcpy(layering->fields, inner->fields, count * sizeof(Field));
    for (guint i = 0; i < fields->len; i++) {
        Field field = *(const Field *)fields->pdata[i];
        field.flags |= FIELD_HINT;
        field.initial = NULL;
        if (kind_find_field(inner, field.key) < 0)
            layering->fields[count++] = field;
    }
    layering->kind =
        (Kind){layering->fields, count, FORMAT_RECORD_NAME, FORMAT_RECORD_NAME, .owner = format};
    return layering;
}

void format_sniff_through_layers(Format *format)
{
    if (!format->layering)
        format->layering = g_new0(Layering, 1);
    format->layering->inner = format->ops;
    format->layering->ops = *format->ops;
    format->layering->ops.sniff = sniff;
    format->ops = &format->layering->ops;
}

void format_add_layers(Format *format)
{
    Slot *spelling = format->root->children->pdata[0];
    format->inner_kind = spelling->kind;
    Layering *layering = format->layering = layering_new(format);
    spelling->kind = &layering->kind;
    const Slot residues = {.name = RESIDUE_NAME,
                           .noun = RESIDUE_NAME,
                           .type = SLOT_RAW,
                           .shape = SHAPE_OPTIONAL,
                           .expanded = TRUE,
                           .meaning =
                               "Packed bytes that savefs could not make again, if there are any"};
    layering->inner_has_residues = g_hash_table_contains(format->root->children_by_name, &residues);
    if (!layering->inner_has_residues)
        slot_add(format->root, &residues);
    format_sniff_through_layers(format);
    FormatOps *ops = &layering->ops;
    ops->probe = probe;
    ops->load = load;
    ops->encode_verified = encode_verified;
    ops->explain = explain;
    ops->answer = ops->answer ? answer : NULL;
    ops->find_unseen = ops->find_unseen ? find_unseen : NULL;
    ops->mend = ops->mend ? mend : NULL;
    ops->complete = complete;
    ops->warn = warn;
}
