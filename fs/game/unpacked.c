#include "fs/game/unpacked.h"

#include "formats/edit/pack.h"
#include "formats/model/key_names.h"
#include "formats/model/typing.h"
#include "fs/os/temporary.h"

enum {
    DEEPEST = 130 /* an object and its list, for each level that a description may have */
};

static gboolean is_regular(int dir, const char *name)
{
    struct stat status;
    return fstatat(dir, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode);
}

char *directory_kind(int dir)
{
    g_autoptr(GBytes) text = is_regular(dir, FORMAT_RECORD_NAME)
                                 ? file_read(dir, FORMAT_RECORD_NAME, RECORD_SIZE_LIMIT)
                                 : NULL;
    return text ? kind_of_text(bytes_of_gbytes(text)) : NULL;
}

static KeyTable *table_on_disk(const char *directory, gpointer root)
{
    g_autofree char *path = g_strndup(directory, strlen(directory) - (*directory != '\0'));
    g_auto(Fd) dir = dir_open(GPOINTER_TO_INT(root), path, 0);
    g_autoptr(GBytes) text = dir >= 0 && is_regular(dir, FIELDS_NAME)
                                 ? file_read(dir, FIELDS_NAME, RECORD_SIZE_LIMIT)
                                 : NULL;
    return text ? key_table_of_text(bytes_of_gbytes(text)) : NULL;
}

KeyNames *unpacked_names(const Format *format, int dir)
{
    return key_names_new(format, table_on_disk, GINT_TO_POINTER(dir));
}

static gboolean has_every_single(const Format *format, int dir)
{
    const GPtrArray *slots = slot_children(format->root);
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = slots->pdata[i];
        if (slot->type == SLOT_RECORD && slot->shape == SHAPE_SINGLE &&
            !is_regular(dir, slot->name))
            return FALSE;
    }
    return TRUE;
}

gboolean directory_is_unpacked(const GPtrArray *formats, int dir)
{
    if (!is_regular(dir, FORMAT_RECORD_NAME))
        return FALSE;
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (format->known_by_records && has_every_single(format, dir))
            return TRUE;
    }
    g_autofree char *kind = directory_kind(dir);
    return detector_named(formats, kind) != NULL;
}

static gboolean is_full(int dir, const Slot *list)
{
    const Slot *element = slot_child(list, NULL, SLOT_RECORD);
    if (!element || element->shape != SHAPE_FIXED)
        return TRUE;
    g_auto(Fd) inner = dir_open(dir, list->name, 0);
    g_autoptr(GPtrArray) names = inner >= 0 ? dir_list(inner) : NULL;
    return names && names->len >= element->limit;
}

gboolean directory_may_be_complete(const Format *format, int dir)
{
    const GPtrArray *slots = slot_children(format->root);
    gboolean complete = has_every_single(format, dir);
    for (guint i = 0; complete && i < slots->len; i++)
        if (((const Slot *)slots->pdata[i])->type == SLOT_DIRECTORY)
            complete = is_full(dir, slots->pdata[i]);
    return complete;
}

typedef struct {
    Unpacked *unpacked;
    const char *shown;
    uid_t owner;
    gsize size; /* of the raw files so far */
    KeyNames *names;
} Gathering;

/* Takes the problem. */
static void add_error(const Gathering *gathering, const char *within, Problem *problem)
{
    g_autofree char *name = g_strndup(within, strlen(within) - g_str_has_suffix(within, "/"));
    g_autofree char *path = path_join(gathering->shown, name);
    problem_print(problem, SEVERITY_ERROR, path, gathering->unpacked->errors);
    problem_free(problem);
}

static void gather_record(Gathering *gathering, DirEntry entry, const char *path, const Slot *slot)
{
    const gsize limit = slot->type == SLOT_RAW ? slot->format->size_limit : RECORD_SIZE_LIMIT;
    /* Each byte may be shown twice, and once more in the residue. */
    if (gathering->size > 3 * slot->format->size_limit)
        return;
    struct stat status;
    g_auto(Fd) fd = file_open(entry.dir, entry.name, &status);
    g_autoptr(GBytes) text = fd >= 0 ? fd_read(fd, (gsize)status.st_size, limit + 1) : NULL;
    if (!text) {
        const gboolean odd = errno == EISDIR || errno == EINVAL || errno == ELOOP;
        add_error(
            gathering, path,
            problem_new(0, "cannot read: %s", odd ? "not a regular file" : g_strerror(errno)));
        return;
    }
    gathering->unpacked->one_owner &= status.st_uid == gathering->owner;
    gathering->size += slot->type == SLOT_RAW ? g_bytes_get_size(text) : 0;
    if (gathering->size > 3 * slot->format->size_limit)
        add_error(gathering, path,
                  problem_new(0, "too large: the raw files cannot fit in one game"));
    g_ptr_array_add(gathering->unpacked->edits, edit_new(path, text, NULL));
}

static void gather(Gathering *gathering, int dir, const char *path, guint depth);

static void gather_entry(Gathering *gathering, DirEntry entry, const char *directory, guint depth)
{
    struct stat status = {0};
    fstatat(entry.dir, entry.name, &status, AT_SYMLINK_NOFOLLOW);
    g_autofree char *path = g_strconcat(directory, entry.name, NULL);
    g_autofree char *below = g_strconcat(path, "/", NULL);
    const Slot *record = key_names_find_last(gathering->names, path);
    const Slot *inner = key_names_find_last(gathering->names, below);
    if (inner && S_ISDIR(status.st_mode) && depth < DEEPEST) {
        g_auto(Fd) dir = dir_open(entry.dir, entry.name, 0);
        gather(gathering, dir, below, depth + 1);
    } else if (record) {
        gather_record(gathering, entry, path, record);
    } else if (inner) {
        add_error(gathering, path,
                  problem_new(0, depth < DEEPEST ? "expected a directory" : "nested too deeply"));
    } else if (!name_is_reserved(entry.name)) {
        const UnpackedOther other = {g_steal_pointer(&path), status};
        g_array_append_val(gathering->unpacked->others, other);
    }
}

static void gather(Gathering *gathering, int dir, const char *path, guint depth)
{
    g_hash_table_add(gathering->unpacked->directories, g_strdup(path));
    g_autoptr(GPtrArray) names = dir >= 0 ? dir_list(dir) : NULL;
    if (!names)
        add_error(gathering, path, problem_new(0, "cannot read: %s", g_strerror(errno)));
    for (guint i = 0; names && i < names->len; i++)
        gather_entry(gathering, (DirEntry){dir, names->pdata[i]}, path, depth);
}

static void report_edits(const Gathering *gathering)
{
    const Unpacked *unpacked = gathering->unpacked;
    g_autoptr(GPtrArray) lacking =
        unpacked->document ? NULL : build_lacking(unpacked->format, "", unpacked->edits);
    g_autofree char *list = lacking ? build_list_lacking(lacking) : NULL;
    if (list && *list)
        add_error(gathering, "",
                  problem_new(0, "not yet %s: it lacks %s", unpacked->format->title, list));
    for (guint i = 0; i < unpacked->edits->len; i++) {
        const Edit *edit = unpacked->edits->pdata[i];
        g_autofree char *path =
            edit->problems->len ? path_join(gathering->shown, edit->path) : NULL;
        for (guint p = 0; p < edit->problems->len; p++)
            problem_print(edit->problems->pdata[p], SEVERITY_ERROR, path, unpacked->errors);
    }
}

static void warn_of_ambiguities(const Gathering *gathering)
{
    const Unpacked *unpacked = gathering->unpacked;
    for (guint i = 0; i < unpacked->edits->len; i++) {
        const Edit *edit = unpacked->edits->pdata[i];
        const Bytes text = bytes_of_gbytes(edit->text);
        const Record *record = memchr(text.data, '.', text.length)
                                   ? document_record(unpacked->document, edit->path)
                                   : NULL;
        if (!record)
            continue;
        g_autoptr(GPtrArray) problems = problems_new();
        g_autofree char *path = path_join(gathering->shown, edit->path);
        text_find_ambiguities(text, record, problems);
        for (guint p = 0; p < problems->len; p++)
            problem_print(problems->pdata[p], SEVERITY_WARNING, path, unpacked->warnings);
    }
}

static Problem *unknown_kind(const GPtrArray *formats)
{
    g_autoptr(GString) kinds = g_string_new(NULL);
    for (guint i = 0; i < formats->len; i++)
        g_string_append_printf(kinds, "%s\"kind = %s\"", kinds->len ? " or " : "",
                               ((const Format *)formats->pdata[i])->name);
    return problem_new(1, "expected a line %s", kinds->str);
}

static void other_clear(UnpackedOther *other)
{
    g_free(other->path);
}

Unpacked *unpacked_read(const GPtrArray *formats, int dir, const char *shown, const char *file_name)
{
    g_autofree char *kind = directory_kind(dir);
    const Format *format = detector_named(formats, kind);
    Unpacked *unpacked = g_new(Unpacked, 1);
    *unpacked =
        (Unpacked){.format = format ? format_ref(format) : NULL,
                   .edits = edits_new(),
                   .directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .others = g_array_new(FALSE, FALSE, sizeof(UnpackedOther)),
                   .errors = g_string_new(NULL),
                   .warnings = g_string_new(NULL),
                   .one_owner = TRUE};
    g_array_set_clear_func(unpacked->others, (GDestroyNotify)other_clear);
    struct stat status = {0};
    fstat(dir, &status);
    Gathering gathering = {unpacked, shown, status.st_uid};
    if (!format) {
        add_error(&gathering, FORMAT_RECORD_NAME, unknown_kind(formats));
        return unpacked;
    }
    g_autoptr(KeyNames) names = unpacked_names(format, dir);
    gathering.names = names;
    gather(&gathering, dir, "", 0);
    unpacked->document = document_build(format, unpacked->edits, file_name);
    report_edits(&gathering);
    if (unpacked->errors->len > 0)
        g_clear_pointer(&unpacked->document, document_unref);
    if (unpacked->document)
        warn_of_ambiguities(&gathering);
    return unpacked;
}

void unpacked_free(Unpacked *unpacked)
{
    document_unref(unpacked->document);
    g_ptr_array_unref(unpacked->edits);
    g_hash_table_unref(unpacked->directories);
    g_array_unref(unpacked->others);
    g_string_free(unpacked->errors, TRUE);
    g_string_free(unpacked->warnings, TRUE);
    format_unref(unpacked->format);
    g_free(unpacked);
}

GHashTable *unpacked_texts(const Unpacked *unpacked)
{
    GHashTable *texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < unpacked->edits->len; i++) {
        const Edit *edit = unpacked->edits->pdata[i];
        g_hash_table_insert(texts, edit->path, edit->text);
    }
    return texts;
}

Document *unpacked_salvage(const Unpacked *unpacked)
{
    if (unpacked->document)
        return document_ref(unpacked->document);
    Document *document = document_new(unpacked->format);
    for (guint i = 0; i < unpacked->edits->len; i++) {
        const Edit *edit = unpacked->edits->pdata[i];
        if (edit->seen)
            document_put_record(document, edit->path, record_ref(edit->seen));
    }
    return document;
}

gboolean unpacked_check_name(Unpacked *unpacked, const char *name, const char *shown)
{
    const Format *format = unpacked->format;
    if (!format || !format->name_rule || format->ops->suits_name(format, name))
        return TRUE;
    const char *rule = format->name_rule;
    const gboolean suffix = *rule == '*' && !strpbrk(rule + 1, "*?[ ");
    add_error(&(Gathering){unpacked, shown}, "",
              problem_new(0, "not yet %s: its name must %s %s", format->title,
                          suffix ? "end in" : "match", rule + suffix));
    return FALSE;
}
