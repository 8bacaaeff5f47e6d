#include "formats/print/help.h"

#include "formats/base/problem.h"
#include "formats/model/value.h"

enum {
    MOST_DIRECTORIES = 2000 /* that are searched for a key; a type may hold itself */
};

/* A description comes from strangers, so its text is escaped like any other. */
static void describe_line(const char *label, const char *meaning, GString *out)
{
    g_string_append_printf(out, "  %-19s", label);
    g_auto(GStrv) words = words_split(meaning ? meaning : "", " \t\n");
    for (char **word = words; *word; word++)
        escape_into(g_string_append_c(out, ' '), *word, "");
    while (out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void describe_field(const Field *field, GString *out)
{
    g_autofree char *range = value_describe(field);
    describe_line(field->key, field->meaning, out);
    g_string_append_printf(out, "  %-19s (%s%s)\n", "", range,
                           field->flags & FIELD_OPTIONAL ? "; optional" : "");
}

static void describe_fields(const Kind *kind, GString *out)
{
    /* Most files have none of the layers' many keys; `help KEY` tells of each. */
    for (guint i = 0; i < kind->n_fields; i++)
        if (!(kind->fields[i].flags & FIELD_HINT))
            describe_field(&kind->fields[i], out);
}

static void describe_entries(const Slot *directory, GString *out)
{
    const GPtrArray *slots = slot_children(directory);
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = slots->pdata[i];
        g_autofree char *name = address_path("", (Address){slot, slot_is_numbered(slot)});
        g_autofree char *label = g_strconcat(name, slot_is_numbered(slot) ? " and on" : "", NULL);
        describe_line(label, slot->meaning, out);
    }
}

static void describe_heading(const char *directory, const Slot *slot, GString *out)
{
    g_autofree char *path = address_path(directory, (Address){slot, slot_is_numbered(slot)});
    g_string_append(out, out->len ? "\n" : "");
    if (slot == slot->format->root)
        g_string_append_printf(out, "The directory of %s:\n", slot->format->title);
    else if (slot_is_numbered(slot))
        g_string_append_printf(out, "%s and on, one for each %s of %s:\n", path, slot->noun,
                               slot->format->title);
    else
        g_string_append_printf(out, "%s, in %s:\n", path, slot->format->title);
}

static void describe_slot(const char *directory, const Slot *slot, GString *out)
{
    describe_heading(directory, slot, out);
    if (slot->type == SLOT_RECORD)
        describe_fields(slot_kind(slot), out);
    else if (slot->type == SLOT_RAW)
        describe_line("(bytes)", slot->meaning, out);
    else
        describe_entries(slot, out);
}

gboolean help_print_place(const Format *format, const char *path, GString *out)
{
    g_autofree char *as_directory = g_strconcat(path, path_is_directory(path) ? "" : "/", NULL);
    const Slot *slot = address_of(format, path).slot;
    if (!slot)
        slot = address_of(format, as_directory).slot;
    if (!slot)
        return FALSE;
    /* A list stands for its elements. */
    const GPtrArray *inner = slot->type == SLOT_DIRECTORY ? slot_children(slot) : NULL;
    const gboolean list = inner && inner->len == 1 && slot_is_numbered(inner->pdata[0]);
    g_autofree char *parent = path_parent(path);
    describe_slot(list ? as_directory : parent, list ? inner->pdata[0] : slot, out);
    return TRUE;
}

gboolean help_print_name(const GPtrArray *formats, const char *name, GString *out)
{
    gboolean found = FALSE;
    for (guint f = 0; f < formats->len; f++) {
        const Format *format = formats->pdata[f];
        const GPtrArray *slots = slot_children(format->root);
        for (guint i = 0; i < slots->len; i++) {
            const Slot *slot = slots->pdata[i];
            if (slot->name && (g_ascii_strcasecmp(name, slot->name) == 0 ||
                               g_ascii_strcasecmp(name, slot->noun) == 0))
                found |= help_print_place(format, slot->name, out);
        }
    }
    return found;
}

/* `directory` is the path that has the slot. */
typedef void (*SlotFunc)(const char *directory, const Slot *slot, gpointer data);

/* Goes level by level, so that a type that is used in many places comes first at its shortest path.
 */
static void walk_slots(const Format *format, SlotFunc func, gpointer data)
{
    g_autoptr(GPtrArray) directories = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(directories, format->root);
    g_ptr_array_add(paths, g_strdup(""));
    for (guint d = 0; d < directories->len; d++) {
        const GPtrArray *slots = slot_children(directories->pdata[d]);
        for (guint i = 0; i < slots->len; i++) {
            Slot *slot = slots->pdata[i];
            if (slot->type == SLOT_DIRECTORY && directories->len < MOST_DIRECTORIES) {
                const Address first = {slot, slot_is_numbered(slot)};
                g_ptr_array_add(directories, slot);
                g_ptr_array_add(paths, address_path(paths->pdata[d], first));
            }
            func(paths->pdata[d], slot, data);
        }
    }
}

typedef struct {
    const char *key;
    GHashTable *shown; /* from what has been said to where */
    GString *out;
} HelpSearch;

static GHashTable *shown_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* A key means the same in all slots of a game, and a layer's key in all games. */
static void describe_key(const char *directory, const Slot *slot, gpointer data)
{
    const HelpSearch *search = data;
    const Kind *kind = slot->type == SLOT_RECORD ? slot_kind(slot) : NULL;
    const int index = kind ? kind_find_field(kind, search->key) : -1;
    if (index < 0)
        return;
    const Field *field = &kind->fields[index];
    g_autoptr(GString) text = g_string_new(NULL);
    describe_field(field, text);
    const char *game = field->flags & FIELD_HINT ? "" : slot->format->name;
    if (!g_hash_table_insert(search->shown, g_strconcat(game, text->str, NULL), NULL))
        return;
    describe_heading(directory, slot, search->out);
    g_string_append(search->out, text->str);
}

gboolean help_print_key(const GPtrArray *formats, const char *key, GString *out)
{
    const gsize length = out->len;
    g_autofree char *standard = g_strdelimit(g_ascii_strdown(key, -1), " -", '_');
    g_autoptr(GHashTable) shown = shown_new();
    for (guint f = 0; f < formats->len; f++)
        walk_slots(formats->pdata[f], describe_key, &(HelpSearch){standard, shown, out});
    return out->len > length;
}

static void describe_record(const char *directory, const Slot *slot, gpointer data)
{
    const HelpSearch *search = data;
    g_autofree char *path = address_path(directory, (Address){slot, slot_is_numbered(slot)});
    if (slot->type != SLOT_RECORD || g_str_equal(path, FORMAT_RECORD_NAME))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    describe_fields(slot_kind(slot), text);
    if (text->len == 0)
        return;
    const char *earlier = g_hash_table_lookup(search->shown, text->str);
    g_string_append_printf(search->out, "\n%s%s:\n", path, slot_is_numbered(slot) ? " and on" : "");
    if (earlier) {
        g_string_append_printf(search->out, "  The same keys as %s\n", earlier);
        return;
    }
    g_string_append(search->out, text->str);
    g_hash_table_insert(search->shown, g_strdup(text->str), g_steal_pointer(&path));
}

const char *help_game_title(const Format *format)
{
    return format->root->meaning ? format->root->meaning : format->title;
}

gboolean help_game_matches(const Format *format, const char *words)
{
    g_autofree char *names = g_strconcat(format->name, " ", help_game_title(format), NULL);
    g_autofree char *valid = g_utf8_make_valid(names, -1);
    return g_utf8_validate(words, -1, NULL) && g_str_match_string(words, valid, TRUE);
}

void help_print_game(const Format *format, GString *out)
{
    g_string_append_printf(out, "%s: ", format->name);
    escape_into(out, help_game_title(format), "");
    g_string_append_c(out, '\n');
    describe_line("Files", format->name_rule ? format->name_rule : "Any name", out);
    if (format->claim && !format->claims_files) {
        g_autofree char *option = g_strdup_printf("With -o formats=%s", format->name);
        describe_line("Opened", option, out);
    }
    if (format->tried)
        describe_line("Tried on", format->tried, out);
    if (format->any_directory) {
        g_string_append(out,
                        "\nEach file names its own keys, and \"savefs cat FILE\" lists them.\n");
        describe_line("Types", format->type_names, out);
        return;
    }
    g_autoptr(GHashTable) shown = shown_new();
    walk_slots(format, describe_record, &(HelpSearch){.shown = shown, .out = out});
}

char *help_list_formats(const GPtrArray *formats)
{
    gboolean automatic = FALSE;
    GString *text = g_string_new(NULL);
    for (guint f = 0; f < formats->len; f++) {
        const Format *format = formats->pdata[f];
        automatic |= format->automatic;
        if (format->automatic)
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", or " : "", format->title);
        if (format->name_rule)
            g_string_append_printf(text, " named %s", format->name_rule);
    }
    g_string_append(text, automatic ? ", or one of those that \"savefs describe\" lists" : "");
    return g_string_free(text, FALSE);
}
