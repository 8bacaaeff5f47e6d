#include "fs/store/shelf.h"

#include "fs/store/imports.h"

enum {
    PATIENCE = G_USEC_PER_SEC * 3 / 10,
    /* How long after a change the same times may still be given to the next one. */
    SETTLING_SECONDS = 2,
};

gboolean name_is_description(const char *name)
{
    /* Editors and Macs keep files of their own under names with a dot in front. */
    return *name != '.' && g_str_has_suffix(name, DESCRIPTION_SUFFIX);
}

static void sheet_free(gpointer data)
{
    Sheet *sheet = data;
    g_free(sheet->name);
    g_clear_pointer(&sheet->format, format_unref);
    g_clear_pointer(&sheet->text, g_bytes_unref);
    g_clear_pointer(&sheet->imports, g_ptr_array_unref);
    problem_free(sheet->problem);
    g_free(sheet);
}

Shelf *shelf_new(const GPtrArray *libraries)
{
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){.owner = (uid_t)-1,
                     .libraries = libraries,
                     .sheets = g_ptr_array_new_with_free_func(sheet_free)};
    return shelf;
}

void shelf_free(Shelf *shelf)
{
    g_free(shelf->path);
    g_free(shelf->only);
    g_ptr_array_unref(shelf->sheets);
    g_free(shelf);
}

/* One that never said which files it describes is an ordinary file, whatever is wrong with it. */
static ShelfNews take_text(const Shelf *shelf, Sheet *sheet, int dir)
{
    const Text text = text_of_bytes(sheet->text);
    g_clear_pointer(&sheet->problem, problem_free);
    g_clear_pointer(&sheet->imports, g_ptr_array_unref);
    if (!shelf->asked_for && !sheet->format && !description_text_claims_files(text))
        return 0;
    sheet->imports = imports_new();
    g_autoptr(Format) format = imports_load(&(Neighbourhood){dir, shelf->path, shelf->libraries},
                                            sheet->name, text, sheet->imports, &sheet->problem);
    if (!format)
        return 0;
    g_autoptr(Format) earlier = g_steal_pointer(&sheet->format);
    format->asked_for = shelf->asked_for && !shelf->by_name_only;
    if (shelf->asked_for || described_format_claims_files(format))
        sheet->format = g_steal_pointer(&format);
    return sheet->format || earlier ? SHELF_CHANGED : 0;
}

static ShelfNews read_sheet(const Shelf *shelf, Sheet *sheet, int dir, const struct stat *status)
{
    sheet->missing_since = 0;
    if (sheet->imports && imports_have_changed(sheet->imports, dir))
        g_clear_pointer(&sheet->text, g_bytes_unref);
    else if (sheet->settled && same_stamp(status, &sheet->status))
        return 0;
    g_autoptr(GBytes) text = file_read(dir, sheet->name, DESCRIPTION_READ_LIMIT);
    const int code = errno;
    sheet->status = *status;
    sheet->settled = text && ABS(time(NULL) - status->st_ctime) > SETTLING_SECONDS;
    if (text && sheet->text && g_bytes_equal(text, sheet->text))
        return 0;
    g_clear_pointer(&sheet->text, g_bytes_unref);
    sheet->text = g_steal_pointer(&text);
    if (sheet->text)
        return take_text(shelf, sheet, dir);
    g_clear_pointer(&sheet->problem, problem_free);
    if (shelf->asked_for || sheet->format)
        sheet->problem = problem_new(0, "cannot read: %s", g_strerror(code));
    return 0;
}

static int compare_sheets(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const Sheet *const *)a)->name, (*(const Sheet *const *)b)->name);
}

static ShelfNews drop_missing(Shelf *shelf, GHashTable *missing, gboolean patient)
{
    const gint64 now = g_get_monotonic_time();
    ShelfNews news = 0;
    for (guint i = shelf->sheets->len; i-- > 0;) {
        Sheet *sheet = shelf->sheets->pdata[i];
        if (!g_hash_table_remove(missing, sheet->name))
            continue;
        if (!sheet->missing_since)
            sheet->missing_since = now;
        if (sheet->format && patient && now - sheet->missing_since < PATIENCE) {
            news |= SHELF_UNSURE;
        } else {
            news |= sheet->format ? SHELF_CHANGED : 0;
            g_ptr_array_remove_index(shelf->sheets, i);
        }
    }
    return news;
}

static GPtrArray *names_to_take(const Shelf *shelf, int dir)
{
    if (!shelf->only)
        return dir_list(dir);
    GPtrArray *names = g_ptr_array_new();
    g_ptr_array_add(names, shelf->only);
    return names;
}

ShelfNews shelf_refresh(Shelf *shelf, int dir, gboolean patient)
{
    /* A directory that cannot be listed just now has not lost its files. */
    g_autoptr(GPtrArray) names = dir >= 0 ? names_to_take(shelf, dir) : NULL;
    if (!names)
        return 0;
    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < shelf->sheets->len; i++)
        g_hash_table_insert(missing, ((Sheet *)shelf->sheets->pdata[i])->name,
                            shelf->sheets->pdata[i]);
    ShelfNews news = 0;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        struct stat status;
        if ((!shelf->only && !name_is_description(name)) ||
            fstatat(dir, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode) ||
            (shelf->owner != (uid_t)-1 && status.st_uid != shelf->owner))
            continue;
        Sheet *sheet = g_hash_table_lookup(missing, name);
        if (!sheet) {
            sheet = g_new(Sheet, 1);
            *sheet = (Sheet){.name = g_strdup(name)};
            g_ptr_array_add(shelf->sheets, sheet);
        }
        g_hash_table_remove(missing, name);
        news |= read_sheet(shelf, sheet, dir, &status);
        news |= sheet->imports && sheet->imports->len > 0 ? SHELF_IMPORTS : 0;
    }
    g_ptr_array_sort(shelf->sheets, compare_sheets);
    return news | drop_missing(shelf, missing, patient);
}

void shelf_add_formats(const Shelf *shelf, GPtrArray *catalog)
{
    for (guint i = 0; i < shelf->sheets->len; i++) {
        const Sheet *sheet = shelf->sheets->pdata[i];
        if (sheet->format)
            g_ptr_array_add(catalog, format_ref(sheet->format));
    }
}
