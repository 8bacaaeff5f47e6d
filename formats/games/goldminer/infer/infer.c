/* A layout that was found, as the text of a description. */
#include "formats/games/goldminer/infer/infer.h"

#include "formats/base/checksum.h"
#include "formats/games/goldminer/infer/search.h"

static const char *const ROLE_NAMES[] = {NULL, "time", "target", "type", "x", "y", "background"};

typedef struct {
    const Bytes *maps;
    guint n_maps;
    const MapLayout *layout;
    GString *doubts;
    GString *top;  /* the sequences: of the file, */
    GString *map;  /* of `map`, */
    GString *item; /* and of an item */
    guint unknown; /* how many such fields there are so far */
    char *count;   /* the path of the field that counts the items */
    guint roles;   /* that were found */
} Draft;

static void say(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void say(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(out, format, arguments);
    va_end(arguments);
}

static GString *begin_field(const Draft *draft, GString *sequence)
{
    return g_string_append(sequence, sequence == draft->top ? "  - " : "      - ");
}

static gboolean sum_fits(const Draft *draft, guint width, gboolean crc)
{
    for (guint i = 0; i < draft->n_maps; i++) {
        const Bytes body = {draft->maps[i].data, draft->maps[i].length - width};
        const guint32 sum = crc ? checksum_crc32(body) : checksum_byte_sum(body);
        if ((sum ^ bytes_get(body.data + body.length, width, draft->layout->endian))
            << (32 - 8 * width))
            return FALSE;
    }
    return TRUE;
}

/* The width of a checksum of all before it at the end of each map; or 0. */
static guint find_checksum(const Draft *draft, gboolean *crc)
{
    const guint lead = draft->layout->parts[draft->layout->n_parts - 1].lead;
    for (guint width = 4; width > 0; width /= 2) {
        *crc = width == 4 && lead >= 4 && sum_fits(draft, width, TRUE);
        /* One byte of one map may fit by chance. */
        if (*crc || (lead >= width && width * draft->n_maps > 1 && sum_fits(draft, width, FALSE)))
            return width;
    }
    return 0;
}

static char *name_cell(Draft *draft, const TilingCell *cell, GString *sequence)
{
    for (guint i = 0; cell->role == ROLE_MEASURE && i < draft->layout->n_parts; i++) {
        const OutlinePart *part = &draft->layout->parts[i];
        if (!part->measure.width || part->measure.at != cell->at)
            continue;
        if (part->type == PART_TEXT)
            return g_strconcat("len_", ROLE_NAMES[part->role], NULL);
        const char *id = part->factor == 1 ? "num_items" : "len_items";
        draft->count = g_strconcat(sequence == draft->map ? "map." : "", id, NULL);
        return g_strdup(id);
    }
    draft->roles |= ROLE_BIT(cell->role);
    return cell->role && cell->role != ROLE_MEASURE
               ? g_strdup(ROLE_NAMES[cell->role])
               : g_strdup_printf("unknown_%u", ++draft->unknown);
}

static void note_doubts(const Draft *draft, const TilingCell *cell, const char *id,
                        gboolean in_item)
{
    for (TilingRole role = ROLE_TIME; role <= ROLE_Y && cell->role != ROLE_MEASURE; role++) {
        const gboolean coordinates = cell->role >= ROLE_X && role >= ROLE_X;
        if (role != cell->role && !coordinates && (cell->suits & ROLE_BIT(role)))
            say(draft->doubts, "# - %s could as well be %s%s.\n", id, role >= ROLE_X ? "" : "the ",
                ROLE_NAMES[role]);
    }
    if (cell->role && cell->role != ROLE_MEASURE && !(cell->suits & ROLE_BIT(cell->role)))
        say(draft->doubts, "# - The values of %s are unlikely ones.\n", id);
    if (!cell->role && cell->random && !in_item)
        say(draft->doubts, "# - %s may be a checksum, which an edit would have to change too.\n",
            id);
}

static void print_cell(Draft *draft, const TilingCell *cell, GString *sequence)
{
    g_autofree char *id = name_cell(draft, cell, sequence);
    const gboolean is_signed = cell->is_signed ||
                               (cell->width == 4 && cell->role != ROLE_MEASURE) ||
                               (cell->width == 2 && (cell->role == ROLE_X || cell->role == ROLE_Y));
    const char *letter = cell->type == CELL_FLOAT ? "f" : (is_signed ? "s" : "u");
    say(begin_field(draft, sequence), "{id: %s, %s%s%u}", id,
        cell->type == CELL_BYTES ? "size: " : "type: ", cell->type == CELL_BYTES ? "" : letter,
        cell->width);
    const gboolean in_item = sequence == draft->item;
    const gboolean constant = !cell->role && !cell->varies && (in_item || draft->n_maps > 1);
    say(sequence, "%s%s\n", constant ? "  # the same in every " : "",
        constant ? (in_item ? "item" : "map") : "");
    note_doubts(draft, cell, id, in_item);
}

static void print_text(Draft *draft, const OutlinePart *part, GString *sequence)
{
    static const char *const WIDE[] = {", encoding: UTF-16LE", ", encoding: UTF-16BE"};
    const char *id = ROLE_NAMES[part->role];
    const gboolean measured = part->measure.width > 0;
    g_autoptr(GString) size = g_string_new(NULL);
    if (measured)
        say(size, "len_%s%s", id, part->factor > 1 ? " * 2" : "");
    if (part->extra)
        say(size, " + %u", part->extra);
    if (!measured && part->padding == PADDING_FIXED)
        say(size, "%u", part->room);
    const gboolean nul = part->terminator == 0 || (!measured && part->padding == PADDING_FIXED);
    say(begin_field(draft, sequence), "{id: %s, type: %s%s%s", id, nul ? "strz" : "str",
        size->len ? ", size: " : "", size->str);
    if (part->terminator > 0)
        say(sequence, ", terminator: 0x%02x", part->terminator);
    say(sequence, "%s}\n", part->unit > 1 ? WIDE[draft->layout->endian] : "");
    if (part->line_feed)
        say(begin_field(draft, sequence), "contents: [0x0a]\n");
    if (part->padding == PADDING_OFFSET)
        say(begin_field(draft, sequence), "size: (4 - _io.pos %% 4) %% 4  # padding\n");
    else if (part->padding == PADDING_LENGTH)
        say(begin_field(draft, sequence), "size: (4 - (%s) %% 4) %% 4  # padding\n", size->str);
    else if (part->padding == PADDING_FIXED && measured)
        say(begin_field(draft, sequence), "size: %u - (%s)  # padding\n", part->room, size->str);
    draft->roles |= ROLE_BIT(part->role);
}

static void print_items(Draft *draft, const OutlinePart *part)
{
    say(draft->top, "  - {id: items, type: item, repeat: %s%s",
        draft->count ? "expr, repeat-expr: " : "eos", draft->count ? draft->count : "");
    if (draft->count && part->factor > 1)
        say(draft->top, " / %u", part->factor);
    say(draft->top, "}\n");
    for (guint i = 0; i < draft->layout->item->len; i++)
        print_cell(draft, &g_array_index(draft->layout->item, TilingCell, i), draft->item);
}

/* The fields on the same side of the items as the background are `map`. */
static GString *sequence_at(const Draft *draft, guint part)
{
    gboolean crossed = FALSE;
    guint name = 0;
    while (draft->layout->parts[name].role != ROLE_BACKGROUND)
        name++;
    for (guint i = MIN(name, part); i < MAX(name, part); i++)
        crossed |= draft->layout->parts[i].type == PART_ITEMS;
    if (!crossed && draft->map->len == 0 && !strstr(draft->top->str, "id: map"))
        say(draft->top, "  - {id: map, type: header}\n");
    return crossed ? draft->top : draft->map;
}

static void print_parts(Draft *draft)
{
    const MapLayout *layout = draft->layout;
    gboolean crc = FALSE;
    const guint checksum = find_checksum(draft, &crc);
    guint next = 0;
    for (guint i = 0, end = 0; i < layout->n_parts; i++) {
        const OutlinePart *part = &layout->parts[i];
        GString *sequence = sequence_at(draft, i);
        end += part->lead - (part->type == PART_END ? checksum : 0);
        for (; next < layout->leads->len && g_array_index(layout->leads, TilingCell, next).at < end;
             next++) {
            TilingCell cell = g_array_index(layout->leads, TilingCell, next);
            if (cell.at + cell.width > end)
                cell = (TilingCell){cell.at, end - cell.at, CELL_BYTES, .varies = TRUE};
            print_cell(draft, &cell, sequence);
        }
        if (part->type == PART_TEXT)
            print_text(draft, part, sequence);
        else if (part->type == PART_ITEMS)
            print_items(draft, part);
    }
    if (checksum)
        say(draft->top,
            "  - {id: checksum, type: u%u, -savefs-checksum: {kind: %s, from: 0, to: _io.pos}}\n",
            checksum, crc ? "crc32" : "sum");
}

static void print_doubts(const Draft *draft, GString *out)
{
    say(out, "#\n# What is still in doubt:\n# - Which of x and y is which rests on a screen that "
             "is wider than it is high.\n");
    for (TilingRole role = ROLE_TIME; role <= ROLE_Y; role++)
        if (!(draft->roles & ROLE_BIT(role)))
            say(out, "# - No field was found for %s.\n", ROLE_NAMES[role]);
    for (guint i = 0; i < draft->layout->rivals->len; i++)
        say(out, "# - It could as well have %s.\n", (const char *)draft->layout->rivals->pdata[i]);
    say(out, "%s", draft->doubts->str);
    if (draft->unknown > 0)
        say(out, "# - Where one unknown field ends and the next begins is a guess.\n");
    if (draft->layout->cut_short)
        say(out, "# - There were too many layouts to try them all.\n");
    if (draft->n_maps < 10)
        say(out, "# - More maps would settle more.\n");
}

char *infer_description(const Bytes *maps, guint count)
{
    g_autoptr(MapLayout) layout = map_layout_find(maps, count);
    if (!layout)
        return NULL;
    g_autoptr(GString) doubts = g_string_new(NULL);
    g_autoptr(GString) top = g_string_new(NULL);
    g_autoptr(GString) map = g_string_new(NULL);
    g_autoptr(GString) item = g_string_new(NULL);
    Draft draft = {maps, count, layout, doubts, top, map, item};
    print_parts(&draft);
    g_free(draft.count);

    GString *out = g_string_new(NULL);
    say(out,
        "# The likeliest layout that fits %u map%s. Save this beside them as gold_miner.ksy, and "
        "correct it\n# with the help of \"savefs explain\".\n",
        count, count == 1 ? "" : "s");
    print_doubts(&draft, out);
    say(out,
        "meta:\n  id: gold_miner\n  title: Gold Miner maps\n  endian: %s\n  encoding: UTF-8\n  "
        "-savefs-files: [\"*.hmb\"]\n  -savefs-origin: lower-right\n",
        layout->endian == ENDIAN_BIG ? "be" : "le");
    say(out, "seq:\n%stypes:\n  header:\n    seq:\n%s  item:\n    seq:\n%s", top->str, map->str,
        item->str);
    return g_string_free(out, FALSE);
}
