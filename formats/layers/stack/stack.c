#include "formats/layers/stack/stack.h"

#include "formats/base/checksum.h"
#include "formats/layers/codecs/codecs.h"
#include "formats/layers/mac/wrapper.h"
#include "formats/model/value.h"

enum {
    MOST_LAYERS = 8,
    SAMPLE_WORDS = 2000,
    COMPRESSOR_DIGITS = 8,
};

static const Field OWN_FIELDS[] = {
    {LAYERS_KEY, FIELD_TEXT, FIELD_OPTIONAL | FIELD_HINT,
     "what the file is packed in, outermost first"},
    {COMPRESSOR_KEY, FIELD_TEXT, FIELD_OPTIONAL | FIELD_HINT,
     "tells whether another machine compresses alike"},
};

const GPtrArray *stack_fields(void)
{
    static GPtrArray *fields;
    if (fields)
        return fields;
    fields = g_ptr_array_new();
    for (guint i = 0; i < MAC_LAYERS[0]->n_fields; i++)
        g_ptr_array_add(fields, (Field *)&MAC_LAYERS[0]->fields[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(OWN_FIELDS); i++)
        g_ptr_array_add(fields, (Field *)&OWN_FIELDS[i]);
    const Layer *const *const sets[] = {CODECS, console_layers()};
    for (gsize set = 0; set < G_N_ELEMENTS(sets); set++)
        for (const Layer *const *layer = sets[set]; *layer; layer++)
            for (guint i = 0; i < (*layer)->n_fields; i++)
                g_ptr_array_add(fields, (Field *)&(*layer)->fields[i]);
    return fields;
}

const Layer *const *declarable_layers(void)
{
    static GPtrArray *layers;
    if (layers)
        return (const Layer *const *)layers->pdata;
    layers = g_ptr_array_new();
    const Layer *const *const sets[] = {CODECS, console_layers()};
    for (gsize set = 0; set < G_N_ELEMENTS(sets); set++)
        for (const Layer *const *layer = sets[set]; *layer; layer++)
            if ((*layer)->unwrap)
                g_ptr_array_add(layers, (Layer *)*layer);
    g_ptr_array_add(layers, NULL);
    return (const Layer *const *)layers->pdata;
}

const Layer *declarable_layer_named(const char *name)
{
    const Layer *const *layer = declarable_layers();
    while (*layer && !g_str_equal((*layer)->name, name))
        layer++;
    return *layer;
}

void stack_clear(LayerStack *stack)
{
    g_clear_pointer(&stack->steps, g_array_unref);
    g_clear_pointer(&stack->hints, g_hash_table_unref);
    g_clear_pointer(&stack->inner, g_bytes_unref);
    g_clear_pointer(&stack->damage, problem_free);
}

static LayerStack stack_new(void)
{
    return (LayerStack){.steps = g_array_new(FALSE, FALSE, sizeof(LayerStep)),
                        .hints = layer_hints_new(),
                        .exact = TRUE};
}

static const LayerStep *step_at(const LayerStack *stack, guint index)
{
    return &g_array_index(stack->steps, LayerStep, index);
}

/* The hints of a layer that is there twice belong to the outer one. */
static gboolean has_hints(const LayerStack *stack, guint count, const Layer *layer)
{
    for (guint i = 0; i < count; i++)
        if (step_at(stack, i)->layer == layer ||
            (layer_is_mac_wrapper(layer) && layer_is_mac_wrapper(step_at(stack, i)->layer)))
            return FALSE;
    return TRUE;
}

typedef struct {
    const Format *format;
    PeelDepth depth;
    LayerStack stack;
    gsize room; /* for unpacked bytes */
} Peeling;

static gboolean is_finder_type(const char *type)
{
    return type && !strchr(type, '%');
}

/* Two bytes of zlib's, or the few zeros of MacBinary's, may be there by chance. */
static gboolean is_by_chance(const Peeling *peeling, const Layer *layer, const Unwrapped *result,
                             GHashTable *hints)
{
    const gboolean empty = g_bytes_get_size(result->inner) == 0;
    const gboolean failed = result->damage && peeling->depth != PEEL_HEAD;
    if (layer_is_mac_wrapper(layer) && !peeling->format->finder_type)
        return empty || failed ||
               (g_str_equal(layer->name, "macbinary") &&
                !is_finder_type(g_hash_table_lookup(hints, FINDER_TYPE_KEY)));
    return layer == &ZLIB_LAYER &&
           (empty ||
            (failed && g_bytes_get_size(result->inner) < g_bytes_get_size(peeling->stack.inner)));
}

static void move_hint(gpointer key, gpointer value, gpointer hints)
{
    g_hash_table_insert(hints, key, g_strdup(value));
}

/* FALSE if a layer that was merely found turns out to be none. */
static gboolean peel_one(Peeling *peeling, LayerStep step, gboolean declared)
{
    LayerStack *stack = &peeling->stack;
    const gboolean own_hints = has_hints(stack, stack->steps->len, step.layer);
    const gboolean wanted =
        layer_is_mac_wrapper(step.layer) || (peeling->depth == PEEL_HINTS && own_hints);
    g_autoptr(GHashTable) hints = layer_hints_new();
    const LayerCall call = {step.arguments, wanted ? hints : NULL, peeling->room,
                            .hasty = peeling->format->use != FORMAT_TO_SHOW};
    g_auto(Unwrapped) result = step.layer->unwrap(&call, bytes_of_gbytes(stack->inner));
    if (!declared && is_by_chance(peeling, step.layer, &result, hints))
        return FALSE;
    g_hash_table_foreach(hints, move_hint, stack->hints);
    const gsize size = g_bytes_get_size(result.inner);
    if (peeling->depth != PEEL_HEAD && size > peeling->room) {
        stack->too_large = TRUE;
        stack->damage = problem_new(0, "too large: the limit for what a file unpacks to is %zu MiB",
                                    peeling->format->size_limit >> 20);
    } else if (result.damage && !stack->damage) {
        g_autofree char *outer = stack_names(stack);
        stack->damage = problem_new(0, "%s%s%s%s", *outer ? "inside " : "", outer,
                                    *outer ? ": " : "", result.damage->message);
    }
    peeling->room -= peeling->depth == PEEL_HEAD ? 0 : MIN(size, peeling->room);
    stack->exact &= result.exact && wanted;
    g_array_append_val(stack->steps, step);
    g_bytes_unref(stack->inner);
    stack->inner = g_steal_pointer(&result.inner);
    return TRUE;
}

static gboolean peel_by_signature(Peeling *peeling, const Layer *const *layers)
{
    const LayerStack *stack = &peeling->stack;
    for (; *layers; layers++)
        if ((*layers)->has_signature && (*layers)->has_signature(bytes_of_gbytes(stack->inner)) &&
            (!layer_is_mac_wrapper(*layers) || has_hints(stack, stack->steps->len, *layers)) &&
            peel_one(peeling, (LayerStep){*layers}, FALSE))
            return TRUE;
    return FALSE;
}

static gboolean peel_found(Peeling *peeling)
{
    const Format *format = peeling->format;
    if (!format->only_declared && peel_by_signature(peeling, CODECS))
        return TRUE;
    return (!format->only_declared || format->finder_type) &&
           peel_by_signature(peeling, MAC_LAYERS);
}

static void peel_console(Peeling *peeling)
{
    LayerStack *stack = &peeling->stack;
    const ConsolePeel peel = console_peel(peeling->format, stack->inner,
                                          peeling->depth == PEEL_HINTS ? stack->hints : NULL);
    stack->fit = peel.fit;
    stack->is_joined = peel.is_joined;
    if (!peel.inner) {
        if (!stack->damage)
            stack->damage = problem_new(0, "no save of this game has %zu bytes",
                                        g_bytes_get_size(stack->inner));
        return;
    }
    for (const Layer *const *layer = peel.layers; *layer; layer++)
        g_array_append_val(stack->steps, (LayerStep){*layer});
    g_bytes_unref(stack->inner);
    stack->inner = peel.inner;
}

static char *describe_layers(const LayerStack *stack)
{
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < stack->steps->len; i++) {
        const Layer *layer = step_at(stack, i)->layer;
        if (i > 0 || !layer_is_mac_wrapper(layer))
            g_string_append(g_string_append(words, words->len ? " " : ""),
                            layer_is_mac_wrapper(layer) ? WRAPPER_KEY : layer->name);
    }
    return g_string_free(words, words->len == 0);
}

/* A wrapper's hints have all that it carries besides the data. */
static void check_size_of_hints(LayerStack *stack)
{
    g_autoptr(GList) values = g_hash_table_get_values(stack->hints);
    gsize size = 0;
    for (const GList *value = values; value; value = value->next)
        size += strlen(value->data);
    if (stack->damage || size <= RECORD_SIZE_LIMIT - SNIFF_SIZE)
        return;
    stack->too_large = TRUE;
    stack->damage = problem_new(0, "too large: " FORMAT_RECORD_NAME
                                   " would pass the limit of 1 MiB for a record");
}

LayerStack stack_peel(const Format *format, GBytes *outer, PeelDepth depth)
{
    Peeling peeling = {format, depth, stack_new(),
                       depth == PEEL_HEAD ? SNIFF_SIZE : format->size_limit};
    LayerStack *stack = &peeling.stack;
    stack->inner = g_bytes_ref(outer);
    for (const LayerStep *next = format->layers; !stack->too_large;) {
        const Layer *declared = next ? next->layer : NULL;
        const gboolean evident = declared && declared->has_signature &&
                                 declared->has_signature(bytes_of_gbytes(stack->inner));
        if (!evident && stack->steps->len < MOST_LAYERS && peel_found(&peeling))
            continue;
        if (!declared)
            break;
        peel_one(&peeling, *next++, TRUE);
    }
    if (claim_is_of_console(format->claim) && !stack->too_large)
        peel_console(&peeling);
    check_size_of_hints(stack);
    char *layers = describe_layers(stack);
    if (layers)
        g_hash_table_insert(stack->hints, LAYERS_KEY, layers);
    return peeling.stack;
}

static const Layer *wrapper_of_record(const Record *record)
{
    for (const Layer *const *layer = MAC_LAYERS; *layer; layer++)
        if (g_strcmp0(record_value(record, WRAPPER_KEY), (*layer)->name) == 0)
            return *layer;
    return NULL;
}

static const Layer *console_layer_named(const Format *format, const char *name)
{
    for (const Layer *const *layer = console_layers(); claim_is_of_console(format->claim) && *layer;
         layer++)
        if (g_str_equal((*layer)->name, name))
            return *layer;
    return NULL;
}

gboolean stack_of_record(const Format *format, const Record *record, LayerStack *stack,
                         Fault *fault)
{
    *stack = stack_new();
    const GPtrArray *fields = stack_fields();
    g_auto(RecordReader) reader = {record};
    for (guint i = 0; i < fields->len; i++) {
        const char *key = ((const Field *)fields->pdata[i])->key;
        const char *value = record_reader_value(&reader, key);
        if (value && !(g_str_equal(key, WRAPPER_KEY) && g_str_equal(value, WRAPPER_NAMES[0])))
            g_hash_table_insert(stack->hints, (char *)key, g_strdup(value));
    }
    const char *names = record_value(record, LAYERS_KEY);
    g_auto(GStrv) words = words_split(names ? names : "", BLANKS ",");
    const Layer *wrapper = wrapper_of_record(record);
    if (wrapper && !g_strv_contains((const char *const *)words, WRAPPER_KEY))
        g_array_append_val(stack->steps, (LayerStep){wrapper});
    const LayerStep *next = format->layers;
    for (char **word = words; *word; word++) {
        LayerStep step = {g_str_equal(*word, WRAPPER_KEY) ? wrapper
                                                          : declarable_layer_named(*word)};
        g_autofree char *quoted = quote(*word);
        if (next && next->layer && next->layer == step.layer)
            step = *next++;
        else if (console_layer_named(format, *word) && stack->steps->len < MOST_LAYERS)
            step.layer = console_layer_named(format, *word);
        else if (!step.layer && g_str_equal(*word, WRAPPER_KEY))
            continue;
        else if (!step.layer || !step.layer->has_signature || stack->steps->len >= MOST_LAYERS)
            return fault_set(fault, FORMAT_RECORD_NAME, LAYERS_KEY, "%s cannot be in the layer %s",
                             format->title, quoted);
        g_array_append_val(stack->steps, step);
    }
    return !next || !next->layer ||
           fault_set(fault, FORMAT_RECORD_NAME, LAYERS_KEY, "%s needs the layer \"%s\"",
                     format->title, next->layer->name);
}

GBytes *stack_wrap(const LayerStack *stack, GBytes *inner, Fault *fault)
{
    GBytes *bytes = g_bytes_ref(inner);
    for (guint i = stack->steps->len; bytes && i-- > 0;) {
        const LayerStep *step = step_at(stack, i);
        const LayerCall call = {.arguments = step->arguments,
                                .hints = has_hints(stack, i, step->layer) ? stack->hints : NULL};
        g_autoptr(GBytes) within = bytes;
        bytes = step->layer->wrap(&call, bytes_of_gbytes(within), fault);
    }
    return bytes;
}

char *stack_names(const LayerStack *stack)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < stack->steps->len; i++)
        g_string_append(g_string_append(names, i > 0 ? " " : ""), step_at(stack, i)->layer->name);
    return g_string_free(names, FALSE);
}

/* What a layer makes of a text that gives a compressor choices. */
static const char *fingerprint_of(const Layer *layer)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(known, layer))
        return g_hash_table_lookup(known, layer);
    g_autoptr(GString) sample = g_string_new(NULL);
    for (guint i = 0; i < SAMPLE_WORDS; i++)
        g_string_append_printf(sample, "item%u = %u\n", i * i % 97, i * 7919 % 1009);
    g_auto(Fault) fault = {0};
    g_autoptr(GBytes) packed = layer->wrap(&(LayerCall){0}, bytes_of_string(sample), &fault);
    char *digest = hash_of(packed ? bytes_of_gbytes(packed) : (Bytes){"", 0});
    g_hash_table_insert(known, (Layer *)layer, digest);
    return digest;
}

char *stack_compressor(const LayerStack *stack)
{
    GString *marks = g_string_new(NULL);
    for (guint i = 0; i < stack->steps->len; i++)
        if (step_at(stack, i)->layer->compresses)
            g_string_append_printf(marks, "%s%.*s", marks->len ? " " : "", COMPRESSOR_DIGITS,
                                   fingerprint_of(step_at(stack, i)->layer));
    return g_string_free(marks, marks->len == 0);
}
