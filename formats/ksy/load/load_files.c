/* The keys of `meta` that say which files a description is for, and what those are packed in. */
#include "formats/ksy/load/loader.h"
#include "formats/ksy/model/parse.h"
#include "formats/layers/stack/stack.h"
#include "formats/model/value.h"
#include "formats/trees/syntax_format.h"

enum {
    MOST_DECLARED_LAYERS = 6,
    MOST_CODECS = 32,
};

/* NULL-terminated, with room for one more. */
static const char **load_texts(KsyLoader *loader, const Yaml *node, const char *what,
                               const char *prefix)
{
    const char **texts =
        description_keep(loader->description, g_new0(const char *, yaml_count_as_list(node) + 2));
    for (guint i = 0; i < yaml_count_as_list(node) && !loader->problem; i++) {
        const char *text = loader_text(loader, yaml_item_as_list(node, i), what);
        if (text && !*text)
            loader_fail(loader, yaml_item_as_list(node, i)->line, "%s: expected some text", what);
        else if (text)
            texts[i] = description_keep(loader->description, g_strconcat(prefix, text, NULL));
    }
    return texts;
}

static void load_patterns(KsyLoader *loader, const Yaml *meta)
{
    Description *description = loader->description;
    description->claims_files = yaml_get(meta, "-savefs-files") != NULL;
    const char *what = description->claims_files ? "-savefs-files" : "file-extension";
    const Yaml *node = yaml_get(meta, what);
    const char **patterns = load_texts(loader, node, what, description->claims_files ? "" : "*.");
    description->claim.patterns = patterns;
    for (guint i = 0; patterns[i]; i++)
        if (strchr(patterns[i], '/'))
            loader_fail(loader, yaml_item_as_list(node, i)->line,
                        "%s: expected a file's name, with no folder", what);
    /* Such a description applies only on request, and a syntax knows its files by their content. */
    if (description->syntax && !description->claims_files && !loader->problem)
        patterns[yaml_count_as_list(node)] = "*";
}

static void load_signatures(KsyLoader *loader, const Yaml *map)
{
    const char *const what = "-savefs-signature";
    if (!map || !loader_expect(loader, map, YAML_MAP, what))
        return;
    if (yaml_count(map) == 0)
        loader_fail(loader, map->line, "%s: expected offsets, each with its bytes", what);
    FileSignature *signatures =
        description_keep(loader->description, g_new0(FileSignature, yaml_count(map) + 1));
    loader->description->claim.signatures = signatures;
    loader->description->claim.n_signatures = yaml_count(map);
    for (guint i = 0; i < yaml_count(map); i++) {
        gboolean negative = FALSE;
        guint64 offset = 0;
        const Bytes bytes = bytes_of_gbytes(loader_contents(loader, yaml_value(map, i), what));
        if (!yaml_integer(yaml_key(map, i), &negative, &offset) || negative || bytes.length == 0)
            loader_fail(loader, yaml_key(map, i)->line,
                        "%s: expected an offset from 0, and at least one byte", what);
        signatures[i] = (FileSignature){offset, bytes};
    }
}

/* The size that a condition such as `_io.size == 8192` demands; or 0. */
static gsize find_size(const Yaml *condition)
{
    static const char START[] = "_io.size == ";
    gboolean negative = FALSE;
    guint64 size = 0;
    if (!condition || !condition->text || !g_str_has_prefix(condition->text, START) ||
        !integer_parse(condition->text + strlen(START), &negative, &size))
        return 0;
    return size;
}

static GHashTable *load_arguments(KsyLoader *loader, const Yaml *node, const char *what)
{
    Description *description = loader->description;
    GHashTable *arguments = description_table(description);
    const gboolean named = node->type == YAML_MAP;
    for (guint i = 0; i < (named ? yaml_count(node) : 1); i++) {
        const char *name = named ? loader_text(loader, yaml_key(node, i), what) : "key";
        const char *value = loader_text(loader, named ? yaml_value(node, i) : node, what);
        if (name && value)
            g_hash_table_insert(arguments, description_keep(description, g_strdup(name)),
                                description_keep(description, g_strdup(value)));
    }
    return arguments;
}

static LayerStep load_layer(KsyLoader *loader, const Yaml *node)
{
    const gboolean has_arguments = node->type == YAML_MAP && yaml_count(node) == 1;
    const char *name =
        loader_text(loader, has_arguments ? yaml_key(node, 0) : node, "-savefs-layers");
    LayerStep step = {name ? declarable_layer_named(name) : NULL};
    if (!step.layer) {
        const char *names[MOST_CODECS] = {0};
        for (gsize i = 0; declarable_layers()[i]; i++)
            names[i] = declarable_layers()[i]->name;
        if (name)
            loader_fail_unknown(loader, node->line, "layer", name, names);
        return step;
    }
    step.arguments = has_arguments ? load_arguments(loader, yaml_value(node, 0), name) : NULL;
    g_autofree char *complaint =
        step.layer->check_arguments ? step.layer->check_arguments(step.arguments) : NULL;
    if (complaint || (has_arguments && !step.layer->check_arguments))
        loader_fail(loader, node->line, "%s: %s", name,
                    complaint ? complaint : "this layer takes no arguments");
    return step;
}

static void load_layers(KsyLoader *loader, const Yaml *node)
{
    if (yaml_count_as_list(node) == 0)
        return;
    if (yaml_count_as_list(node) > MOST_DECLARED_LAYERS)
        loader_fail(loader, node->line, "-savefs-layers: the limit is %d layers",
                    MOST_DECLARED_LAYERS);
    LayerStep *steps =
        description_keep(loader->description, g_new0(LayerStep, yaml_count_as_list(node) + 1));
    loader->description->layers = steps;
    for (guint i = 0; i < yaml_count_as_list(node) && !loader->problem; i++)
        steps[i] = load_layer(loader, yaml_item_as_list(node, i));
}

static void load_syntax(KsyLoader *loader, const Yaml *top, const Yaml *node)
{
    const char *name = loader_text(loader, node, "-savefs-syntax");
    if (name && !g_strv_contains(syntax_names(), name))
        loader_fail_unknown(loader, node->line, "syntax", name, syntax_names());
    if (name && (yaml_get(top, "seq") || yaml_get(top, "instances") ||
                 yaml_get(yaml_get(top, "meta"), "-savefs-if")))
        loader_fail(loader, node->line,
                    "-savefs-syntax stands in place of \"seq\", \"instances\" and -savefs-if");
    loader->description->syntax =
        name ? description_keep(loader->description, g_strdup(name)) : NULL;
}

static void add_memories(KsyLoader *loader, GArray *memories, const Yaml *key, const Yaml *sizes)
{
    const char *const what = "-savefs-console";
    const char *console = loader_text(loader, key, what);
    if (console && !console_file_names(console))
        loader_fail_unknown(loader, key->line, "console", console, console_names());
    for (guint i = 0; !loader->problem && i < MAX(yaml_count_as_list(sizes), 1); i++) {
        const Yaml *size = yaml_count_as_list(sizes) ? yaml_item_as_list(sizes, i) : NULL;
        const gboolean any =
            console_has_codes(console) && (!size || g_strcmp0(size->text, "any") == 0);
        const SaveMemory memory = {
            console,
            any ? 0 : (gsize)loader_integer(loader, size, what, 1, LARGEST_CONSOLE_FILE / 2, 0)};
        if (!any && !memory.size)
            loader_fail(loader, key->line, "%s: give the size of the save, as in {%s: 0x2000}",
                        what, console);
        if (console_has_codes(console) && !loader->description->claim.codes)
            loader_fail(loader, key->line, "%s: a game of this console needs -savefs-codes", what);
        g_array_append_val(memories, memory);
    }
}

/* Without -savefs-files, it takes the names that emulators give the files of its consoles. */
static void take_console_patterns(Description *description)
{
    FileClaim *claim = &description->claim;
    GPtrArray *patterns = description_array(description);
    for (const SaveMemory *memory = claim->memories; memory->console; memory++) {
        g_autofree char **words = words_split(console_file_names(memory->console), " ");
        for (char **word = words; *word; word++)
            if (!g_ptr_array_find_with_equal_func(patterns, description_keep(description, *word),
                                                  g_str_equal, NULL))
                g_ptr_array_add(patterns, *word);
    }
    for (const char *const *code = claim->codes; code && *code && claim->n_signatures > 0; code++)
        g_ptr_array_add(patterns, (char *)*code);
    g_ptr_array_add(patterns, NULL);
    claim->patterns = (const char *const *)patterns->pdata;
    description->claims_files = TRUE;
}

static void load_console(KsyLoader *loader, const Yaml *meta)
{
    Description *description = loader->description;
    const Yaml *node = yaml_get(meta, "-savefs-console");
    if (yaml_count_as_list(yaml_get(meta, "-savefs-codes")) > 0)
        description->claim.codes =
            load_texts(loader, yaml_get(meta, "-savefs-codes"), "-savefs-codes", "");
    if (!node)
        return;
    GArray *memories = g_array_new(TRUE, TRUE, sizeof(SaveMemory));
    if (node->type != YAML_MAP || yaml_count(node) == 0)
        add_memories(loader, memories, node, NULL);
    for (guint i = 0; node->type == YAML_MAP && i < yaml_count(node); i++)
        add_memories(loader, memories, yaml_key(node, i), yaml_value(node, i));
    description->claim.memories = description_keep(description, g_array_free(memories, FALSE));
    if (description->syntax)
        loader_fail(loader, node->line, "-savefs-console is not for a syntax");
    if (!loader->problem && !description->claims_files)
        take_console_patterns(description);
}

void load_files(KsyLoader *loader, const Yaml *top)
{
    const Yaml *meta = yaml_get(top, "meta");
    FileClaim *claim = &loader->description->claim;
    load_syntax(loader, top, yaml_get(meta, "-savefs-syntax"));
    load_layers(loader, yaml_get(meta, "-savefs-layers"));
    load_patterns(loader, meta);
    load_signatures(loader, yaml_get(meta, "-savefs-signature"));
    if (yaml_count_as_list(yaml_get(meta, "-savefs-lines")) > 0)
        claim->lines = load_texts(loader, yaml_get(meta, "-savefs-lines"), "-savefs-lines", "");
    claim->size = find_size(yaml_get(meta, "-savefs-if"));
    load_console(loader, meta);
}
