#include "fs/commands/descriptions.h"

#include "formats/games/descriptions/shipped.h"
#include "fs/commands/message.h"
#include "fs/source/imports.h"

static guint report_directory(const DescriptionDir *descriptions, const char *shown,
                              ProblemSeverity severity, GString *out)
{
    guint count = 0;
    for (guint i = 0; i < descriptions->entries->len; i++) {
        const DescriptionFile *entry = descriptions->entries->pdata[i];
        const gboolean withdrawn = entry->format && entry->format->withdrawn;
        if (!withdrawn && !entry->problem)
            continue;
        g_autofree char *path = path_join(shown, entry->name);
        if (withdrawn) {
            problem_print(&(Problem){0, "it is gone, so its games refuse edits; they become "
                                        "ordinary files when this folder is next listed"},
                          SEVERITY_NOTE, path, out);
            continue;
        }
        problem_print(entry->problem, severity, path, out);
        count++;
        if (entry->format)
            problem_print(&(Problem){0, "its last good version stays in force"}, SEVERITY_NOTE,
                          path, out);
    }
    return count;
}

guint descriptions_report_in(Node *folder, const char *shown, ProblemSeverity severity,
                             GString *out)
{
    folder_reload_descriptions(folder);
    return report_directory(folder_descriptions(folder), shown, severity, out);
}

guint descriptions_report_above(Node *node, const char *shown, ProblemSeverity severity,
                                GString *out)
{
    guint count = 0;
    g_autofree char *place = g_strdup(shown);
    for (Node *below = node; node_parent(below); below = node_parent(below)) {
        g_autofree char *inner = place;
        place = shown_above(inner, node_name(below));
        count += report_directory(folder_descriptions(node_parent(below)), place, severity, out);
    }
    const GPtrArray *outer = tree_outer_descriptions(node_tree(node));
    for (guint i = 0; i < outer->len; i++) {
        const DescriptionDir *descriptions = outer->pdata[i];
        count += report_directory(descriptions, descriptions->path, severity, out);
    }
    return count;
}

gboolean description_check(Node *node, const char *shown, GString *out)
{
    g_autoptr(GBytes) text = node_read_file(node, DESCRIPTION_READ_LIMIT);
    g_autoptr(Problem) problem = text ? NULL : problem_new(0, "cannot read: %s", g_strerror(errno));
    g_auto(Fd) dir = folder_open(node_parent(node));
    g_autoptr(GPtrArray) imports = imports_new();
    const ImportPlaces around = {dir, NULL, folder_descriptions(node_parent(node))->libraries};
    g_autoptr(Format) format =
        text ? imports_load(&around, node_name(node), bytes_of_gbytes(text), imports, &problem)
             : NULL;
    if (!format)
        problem_print(problem, SEVERITY_ERROR, shown, out);
    else if (!format->claims_files)
        problem_print(&(Problem){0, "it has no -savefs-files, so it applies only with -o formats="},
                      SEVERITY_NOTE, shown, out);
    return format != NULL;
}

static char *find_objection(Node *node, const GPtrArray *formats, FormatCandidate file)
{
    g_autoptr(GBytes) bytes = NULL;
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (format->known_by_records || !format_considers(format, file))
            continue;
        if (!bytes)
            bytes = node_read_file(node, LARGEST_GAME_FILE + 1);
        /* A name that only one game gives its files is reason enough to say what is wrong. */
        const gboolean own_name =
            format->automatic && format->syntax && format_in_full(format)->layers;
        if (!bytes || (!own_name && !detector_claims(format, file, bytes)))
            continue;
        format = format_in_full(format);
        g_autoptr(Document) document = NULL;
        g_autoptr(Problem) damage = NULL;
        const FormatProbe verdict = format->ops->probe(format, bytes, &document, &damage);
        /* Many games' saves have the same name and size. */
        if (verdict == PROBE_OTHER && format->automatic && claim_is_of_console(format->claim))
            continue;
        if (damage)
            return g_strdup_printf("read as %s: %s", format->title, damage->message);
    }
    return NULL;
}

char *descriptions_objection(Node *node)
{
    if (node_type(node) != NODE_PLAIN)
        return NULL;
    g_autoptr(GPtrArray) formats = folder_formats(node_parent(node));
    /* One that the name suits goes before one that would try any file. */
    char *objection = find_objection(node, formats, (FormatCandidate){.name = node_name(node)});
    if (objection)
        return objection;
    return find_objection(node, formats, folder_candidate(node_parent(node), node_name(node)));
}

char *descriptions_advice(Node *node)
{
    g_autoptr(GPtrArray) shipped = shipped_formats();
    for (guint i = 0; i < shipped->len; i++)
        ((Format *)shipped->pdata[i])->asked_for = TRUE;
    const FormatCandidate file = {node_name(node), TRUE};
    g_autoptr(GBytes) head =
        node_type(node) == NODE_PLAIN ? node_read_file(node, SNIFF_SIZE) : NULL;
    g_autoptr(GBytes) bytes =
        head ? node_read_file(node, detector_wanted_size(shipped, file, head)) : NULL;
    g_auto(Recognition) found = bytes ? detector_recognise(shipped, file, bytes) : (Recognition){0};
    GString *advice = g_string_new(NULL);
    g_autofree char *objection = descriptions_objection(node);
    if (objection)
        g_string_append_printf(advice, "; %s", objection);
    if (found.format && !(objection && strstr(objection, "-o formats=")))
        g_string_append_printf(advice, "; it can be read with -o formats=%s", found.format->name);
    return g_string_free(advice, FALSE);
}
