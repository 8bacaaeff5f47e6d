#include "formats/ksy/load/load.h"

#include <errno.h>

#include "formats/ksy/load/loader.h"

enum {
    MOST_FILES = 200
};

typedef struct {
    KsyLoader loader;
    const Importer *importer;
    gsize weight;  /* of all files so far */
    guint32 lines; /* no fewer than they have */
} ImportState;

static KsyType *load_file(ImportState *state, KsyFile model, Bytes text);

/* The rest of `path`, if that lies below `folder`. */
static const char *below(const char *folder, const char *path)
{
    const gsize length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

/* The importer's folders, with its home last; then NULL. */
static const char *folder_at(const Importer *importer, guint index)
{
    const guint count = importer->folders ? importer->folders->len : 0;
    if (index < count)
        return importer->folders->pdata[index];
    return index == count ? importer->home : NULL;
}

static gboolean is_loaded(const Description *description, const char *path)
{
    for (guint i = 0; i < description->files->len; i++)
        if (g_str_equal(((const KsyFile *)description->files->pdata[i])->path, path))
            return TRUE;
    return FALSE;
}

static void load_import(ImportState *state, const char *name, const char *path, guint32 line,
                        Bytes text)
{
    const KsyFile *from = description_file_at(state->loader.description, line);
    load_file(state, (KsyFile){name, path, .imported_at = from->base ? from->imported_at : line},
              text);
}

static int import_shipped(ImportState *state, const char *name, guint32 line)
{
    const char *text = state->importer->shipped ? state->importer->shipped(name) : NULL;
    g_autofree char *file = g_strconcat(name, DESCRIPTION_SUFFIX, NULL);
    /* No folder has a colon in its path. */
    g_autofree char *path = g_strconcat("/:/", file, NULL);
    if (text && !is_loaded(state->loader.description, path))
        load_import(state, file, path, line, (Bytes){text, strlen(text)});
    return text ? 0 : ENOENT;
}

/* Loads the file, unless that is done. Returns 0, an errno, or EXDEV if it lies out of reach. */
static int import_path(ImportState *state, const char *path, guint32 line)
{
    const Importer *importer = state->importer;
    if (is_loaded(state->loader.description, path))
        return 0;
    const char *folder = importer->home;
    for (guint i = 0; folder && !below(folder, path); i++)
        folder = folder_at(importer, i);
    g_autoptr(GBytes) text =
        folder ? importer->read(folder, below(folder, path), importer->data) : NULL;
    if (!text)
        return folder ? errno : EXDEV;
    load_import(state, below(folder, path), path, line, bytes_of_gbytes(text));
    return 0;
}

static int import_from(ImportState *state, const char *folder, const char *name, guint32 line)
{
    g_autofree char *file = g_strconcat(name + strspn(name, "/"), DESCRIPTION_SUFFIX, NULL);
    g_autofree char *path = g_canonicalize_filename(file, folder);
    return import_path(state, path, line);
}

static void import(ImportState *state, const KsyFile *file, const Yaml *node)
{
    KsyLoader *loader = &state->loader;
    const char *name = loader_text(loader, node, "imports");
    g_autofree char *own = g_path_get_dirname(file->path);
    int code = ENOENT;
    const gboolean reads = name && state->importer && state->importer->read;
    if (reads && *name != '/')
        code = import_from(state, own, name, node->line);
    for (guint i = 0; reads && *name == '/' && code == ENOENT && folder_at(state->importer, i); i++)
        code = import_from(state, folder_at(state->importer, i), name, node->line);
    if (name && state->importer && code == ENOENT)
        code = import_shipped(state, name, node->line);
    g_autofree char *quoted = name ? quote(name) : NULL;
    if (name && code != 0)
        loader_fail(
            loader, node->line, "cannot import %s: %s%s", quoted,
            code == EXDEV ? "it lies outside the description's folder and those of -o formats="
                          : g_strerror(code),
            code == ENOENT && *name == '/' ? "; name the folder that has it with -o formats=" : "");
}

static KsyType *load_file(ImportState *state, KsyFile model, Bytes text)
{
    KsyLoader *loader = &state->loader;
    Description *description = loader->description;
    KsyFile *file = description_alloc(description, KsyFile);
    *file = (KsyFile){description_keep(description, g_strdup(model.name)),
                      description_keep(description, g_strdup(model.path)), state->lines,
                      model.imported_at};
    g_ptr_array_add(description->files, file);
    state->lines += (guint32)MIN(text.length, DESCRIPTION_LIMIT) + 2;

    g_autoptr(Yaml) yaml = yaml_read(text, file->base, &loader->problem);
    state->weight += yaml ? yaml->weight : 0;
    if (state->weight > DESCRIPTION_LIMIT || description->files->len > MOST_FILES)
        loader_fail(
            loader, model.imported_at,
            "too large: the limit for a description and its imports is 1 MiB, in 200 files");
    KsyType *top = loader->problem ? NULL : load_type(loader, NULL, NULL, yaml);
    if (loader->problem)
        return NULL;
    if (!g_hash_table_insert(description->tops, (char *)top->name, top))
        loader_fail(loader, top->line, "another of the files has the id \"%s\" too", top->name);
    const Yaml *imports = yaml_get(yaml_get(yaml, "meta"), "imports");
    for (guint i = 0;
         loader_expect(loader, imports, YAML_LIST, "imports") && i < yaml_count(imports); i++)
        import(state, file, yaml_item(imports, i));
    return top;
}

/* A mistake in an imported file is laid at the line that imports it. Takes the problem. */
static Problem *place_problem(const Description *description, Problem *problem)
{
    const KsyFile *file = description_file_at(description, problem->line);
    if (!file->base)
        return problem;
    g_autoptr(Problem) inner = problem;
    g_autofree char *name = escape(file->name);
    return problem_new(file->imported_at, "%s:%u: %s", name, inner->line - file->base,
                       inner->message);
}

Description *description_load(const char *file_name, Bytes text, const Importer *importer,
                              Problem **problem)
{
    g_autoptr(Description) description = description_new();
    g_autofree char *path =
        g_canonicalize_filename(file_name, importer && importer->home ? importer->home : "/");
    ImportState state = {{description}, importer};
    KsyLoader *loader = &state.loader;
    KsyType *root = description->root = load_file(&state, (KsyFile){file_name, path}, text);
    if (root && root->n_parameters > 0)
        loader_fail(loader, type_attr(root, 0)->line,
                    "a whole file has no one to give it parameters");
    description->id = root ? root->name : NULL;
    if (!loader->problem && resolve_names(loader) && analyse_layout(loader))
        return g_steal_pointer(&description);
    *problem = place_problem(description, loader->problem);
    return NULL;
}

const Expr *description_question(const Description *description, Description *arena,
                                 const char *text, Problem **problem)
{
    arena->root = description->root;
    arena->tops = description->tops;
    KsyLoader loader = {arena};
    if (!g_utf8_validate(text, -1, NULL))
        loader_fail(&loader, 0, "the expression is not UTF-8");
    Expr *expr = loader_parse(&loader, text, 0);
    resolve_question(&loader, expr);
    *problem = loader.problem;
    return loader.problem ? NULL : expr;
}
