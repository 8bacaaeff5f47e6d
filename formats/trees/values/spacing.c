#include "formats/trees/values/spacing.h"

#include "formats/base/armour.h"

enum {
    LONGEST_HABIT = 16 /* bytes of an indent or a gap */
};

GString *data_hint_bytes(const DataTree *tree, const char *key, const char *usual)
{
    GString *bytes = data_hint(tree, key) ? percent_decode(data_hint(tree, key)) : NULL;
    if (bytes && bytes->len <= LONGEST_HABIT)
        return bytes;
    return bytes ? g_string_assign(bytes, usual) : g_string_new(usual);
}

void data_print_note(const DataValue *value, const char *name, Bytes usual, GString *out)
{
    if (value->notes)
        data_find_note(value, name, &usual);
    append_bytes(out, usual);
}

Spacing spacing_begin(const DataTree *tree)
{
    const char *ending = data_hint(tree, "line_ending");
    return (Spacing){.newline = ending ? line_ending_bytes(ending) : "",
                     .indent = data_hint_bytes(tree, "indent", ""),
                     .gap = data_hint_bytes(tree, "gap", ""),
                     .knows_lines = tree->guided,
                     .knows_gap = tree->guided,
                     .usual = g_string_new(NULL)};
}

void spacing_clear(Spacing *spacing)
{
    g_string_free(spacing->indent, TRUE);
    g_string_free(spacing->gap, TRUE);
    g_string_free(spacing->usual, TRUE);
}

SpacingLevel spacing_enter(const SpacingLevel *outer, const DataValue *container)
{
    SpacingLevel level = {.depth = 1};
    if (outer)
        level = (SpacingLevel){.depth = outer->depth + 1};
    if (container && container->notes)
        level.on_one_line = data_find_note(container, "gap", &level.gap);
    return level;
}

static Bytes line_start(Spacing *spacing, guint depth)
{
    g_string_assign(spacing->usual, spacing->newline);
    for (guint i = 0; i < depth; i++)
        g_string_append_len(spacing->usual, spacing->indent->str, (gssize)spacing->indent->len);
    return bytes_of_string(spacing->usual);
}

static Bytes usual_lead(Spacing *spacing, const SpacingLevel *level)
{
    if (*spacing->newline && !level->on_one_line)
        return line_start(spacing, level->depth);
    if (level->count == 0)
        return (Bytes){"", 0};
    return level->on_one_line ? level->gap : bytes_of_string(spacing->gap);
}

static Bytes usual_tail(Spacing *spacing, const SpacingLevel *level)
{
    if (!*spacing->newline || level->on_one_line || level->count == 0)
        return (Bytes){"", 0};
    return line_start(spacing, level->depth - 1);
}

static gboolean is_habit(Bytes blanks)
{
    for (gsize i = 0; i < blanks.length; i++)
        if (blanks.data[i] != ' ' && blanks.data[i] != '\t')
            return FALSE;
    return blanks.length <= LONGEST_HABIT;
}

static void set_habit(DataTree *tree, const char *key, Bytes blanks, GString *habit)
{
    if (blanks.length == 0 || !is_habit(blanks))
        return;
    append_bytes(habit, blanks);
    data_set_hint(tree, key, percent_encode(blanks));
}

static void learn_lines(Spacing *spacing, DataTree *tree, Bytes blanks)
{
    spacing->knows_lines = TRUE;
    TextLine line = {0};
    Bytes ending = {0};
    while (line_take(&blanks, &line) && line.ending.length > 0) {
        ending = line.ending;
        line.content.length = 0;
    }
    if (ending.length == 0)
        return;
    data_set_hint(tree, "line_ending", g_strdup(line_ending_name(ending)));
    spacing->newline = line_ending_bytes(line_ending_name(ending));
    set_habit(tree, "indent", line.content, spacing->indent);
}

void spacing_read_lead(Spacing *spacing, DataTree *tree, SpacingLevel *level, Bytes blanks,
                       DataValue *item)
{
    if (!spacing->knows_lines)
        learn_lines(spacing, tree, blanks);
    if (level->count == 0 && *spacing->newline && is_habit(blanks))
        level->on_one_line = TRUE;
    if (level->count == 1 && level->on_one_line && is_habit(blanks))
        level->gap = blanks;
    if (level->count == 1 && !*spacing->newline && !spacing->knows_gap) {
        spacing->knows_gap = TRUE;
        set_habit(tree, "gap", blanks, spacing->gap);
    }
    data_note_unless(tree, item, "lead", blanks, usual_lead(spacing, level));
    level->count++;
}

void spacing_read_tail(Spacing *spacing, DataTree *tree, const SpacingLevel *level, Bytes blanks,
                       DataValue *container)
{
    if (level->on_one_line)
        data_add_note(tree, container, "gap", level->count > 1 ? level->gap : (Bytes){" ", 1});
    data_note_unless(tree, container, "tail", blanks, usual_tail(spacing, level));
}

void spacing_print_lead(Spacing *spacing, SpacingLevel *level, const DataValue *item, GString *out)
{
    data_print_note(item, "lead", usual_lead(spacing, level), out);
    level->count++;
}

void spacing_print_tail(Spacing *spacing, const SpacingLevel *level, const DataValue *container,
                        GString *out)
{
    data_print_note(container, "tail", usual_tail(spacing, level), out);
}
