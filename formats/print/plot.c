#include "formats/print/plot.h"

#include "formats/base/armour.h"
#include "formats/base/problem.h"
#include "formats/model/value.h"
#include "formats/print/stage.h"
#include "formats/print/svg.h"

enum {
    LONGER_SIDE = 960,
    LEFT = 44,
    TOP = 92,
    RIGHT = 84,
    OVERHANG = 20,    /* how far outside the stage a thing is drawn, however far it is */
    MARK = 11,        /* how far a mark reaches from its centre */
    LABEL_WIDTH = 13, /* from its centre, too */
    LABEL_HEIGHT = 6,
    MOST_PLACED = 400, /* with more things, labels could not be kept apart anyway */
    LEGEND_COLUMN = 160,
    LEGEND_ROW = 26,
    MOST_LEGEND_ENTRIES = 36,
};

/* An area that is drawn on, by its centre and its reach. */
typedef struct {
    int x;
    int y;
    int width;
    int height;
} Box;

typedef struct {
    GString *svg;
    Stage stage;
    double scale;
    int right;
    int bottom;
    GTree *types; /* from a type to how many things have it */
    int legend_entries;
    GArray *taken; /* Boxes: the marks, and then the labels */
} Canvas;

static int place(const Canvas *canvas, gint64 pixel, guint axis)
{
    const double side = canvas->scale * (double)(axis ? canvas->stage.height : canvas->stage.width);
    return (axis ? TOP : LEFT) +
           (int)CLAMP(canvas->scale * (double)pixel, -OVERHANG, side + OVERHANG);
}

/* A type keeps its mark from map to map. Colour and shape together tell 130 types apart. */
static void draw_mark(GString *svg, int x, int y, const char *type)
{
    guint count = 0;
    const gint8 *corners = look_outline(type_look(type), &count);
    g_string_append(svg, "<path d=\"");
    for (gsize i = 0; i < count; i++)
        g_string_append_printf(svg, "%c%d %d", i ? 'L' : 'M', x + corners[2 * i],
                               y + corners[2 * i + 1]);
    g_string_append_printf(svg, "z\" fill=\"%s\" stroke=\"#ffffff\"/>\n",
                           svg_colour(type_look(type)));
}

static void draw_background(const Canvas *canvas, GBytes *picture)
{
    static const char *const TYPES[][2] = {
        {"\x89PNG", "png"}, {"\xff\xd8", "jpeg"}, {"GIF8", "gif"}, {"BM", "bmp"}};
    const Bytes bytes = bytes_of_gbytes(picture);
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES) && bytes.length > 4; i++) {
        if (memcmp(bytes.data, TYPES[i][0], strlen(TYPES[i][0])) != 0)
            continue;
        g_autofree char *encoded = base64_encode(bytes);
        g_string_append_printf(
            canvas->svg,
            "<image x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" preserveAspectRatio=\"none\" "
            "opacity=\"0.6\" href=\"data:image/%s;base64,%s\"/>\n",
            LEFT, TOP, canvas->right - LEFT, canvas->bottom - TOP, TYPES[i][1], encoded);
    }
}

static void draw_grid(const Canvas *canvas, guint axis)
{
    const Stage *stage = &canvas->stage;
    const int sign = corner_sign(stage->origin, axis);
    gint64 step = 5;
    while (canvas->scale * (double)step < 60)
        step *= 2;
    for (gint64 pixel = (stage->zero[axis] % step + step) % step;
         pixel <= (axis ? stage->height : stage->width); pixel += step) {
        const int at = place(canvas, pixel, axis);
        const gint64 value = sign * (pixel - stage->zero[axis]);
        if (axis == 0) {
            svg_line(canvas->svg, at, TOP, at, canvas->bottom + 5, "#e3dccb");
            svg_text(canvas->svg, at, canvas->bottom + 20,
                     (SvgFont){12, SVG_FAINT, .anchor = ANCHOR_MIDDLE}, "%" G_GINT64_FORMAT, value);
        } else {
            svg_line(canvas->svg, LEFT, at, canvas->right + 5, at, "#e3dccb");
            svg_text(canvas->svg, canvas->right + 10, at + 4, (SvgFont){.size = 12, SVG_FAINT},
                     "%" G_GINT64_FORMAT, value);
        }
    }
}

static void draw_stage(const Canvas *canvas, GBytes *background)
{
    GString *svg = canvas->svg;
    const int right = canvas->right;
    const int bottom = canvas->bottom;
    const Corner origin = canvas->stage.origin;
    svg_rect(svg, LEFT, TOP, right - LEFT, bottom - TOP, "fill=\"#fbf7ee\"");
    if (background)
        draw_background(canvas, background);
    draw_grid(canvas, 0);
    draw_grid(canvas, 1);
    svg_rect(svg, LEFT, TOP, right - LEFT, bottom - TOP, "fill=\"none\" stroke=\"%s\"", SVG_INK);
    const SvgFont axis = {14, SVG_INK, ANCHOR_MIDDLE, .bold = TRUE};
    svg_text(svg, (LEFT + right) / 2, bottom + 42, axis, "%s",
             origin & CORNER_RIGHT ? "\u2190 x" : "x \u2192");
    svg_text(svg, right + 66, (TOP + bottom) / 2 - 8, axis, "%s",
             origin & CORNER_LOWER ? "\u2191" : "\u2193");
    svg_text(svg, right + 66, (TOP + bottom) / 2 + 10, axis, "y");
    g_autofree char *corner = g_strdelimit(g_strdup(CORNER_NAMES[origin]), "-", ' ');
    svg_text(svg, right, bottom + 42, (SvgFont){12, SVG_FAINT, .anchor = ANCHOR_END},
             "origin at the %s", corner);
}

/* The area that a box would cover of those that are taken. */
static int overlap(const GArray *taken, Box box)
{
    int area = 0;
    for (guint i = 0; i < taken->len; i++) {
        const Box *other = &g_array_index(taken, Box, i);
        area += MAX(box.width + other->width - ABS(box.x - other->x), 0) *
                MAX(box.height + other->height - ABS(box.y - other->y), 0);
    }
    return area;
}

/* Above its mark if that is free; else in the nearest place that is, with a line to it. */
static void draw_label(const Canvas *canvas, Box mark, guint32 number, const char *colour)
{
    static const gint8 WAYS[][2] = {{0, -18},  {0, 18},    {26, 0},  {-26, 0},
                                    {22, -16}, {-22, -16}, {22, 16}, {-22, 16}};
    Box best = {0};
    int least = G_MAXINT;
    gsize chosen = 0;
    for (gsize i = 0; i < 4 * G_N_ELEMENTS(WAYS) && least > 0; i++) {
        const int ring = 3 + 2 * (int)(i / G_N_ELEMENTS(WAYS));
        const gint8 *way = WAYS[i % G_N_ELEMENTS(WAYS)];
        const Box box = {mark.x + way[0] * ring / 3, mark.y + way[1] * ring / 3, LABEL_WIDTH,
                         LABEL_HEIGHT};
        const int area = canvas->taken->len > 2 * MOST_PLACED ? 0 : overlap(canvas->taken, box);
        if (area < least) {
            least = area;
            best = box;
            chosen = i;
        }
    }
    g_array_append_val(canvas->taken, best);
    if (chosen >= G_N_ELEMENTS(WAYS))
        svg_line(canvas->svg, mark.x, mark.y, best.x, best.y, SVG_FAINT);
    svg_text(canvas->svg, best.x, best.y + 4,
             (SvgFont){12, colour, ANCHOR_MIDDLE, .outlined = TRUE}, "%03u", number);
}

static void draw_thing(const Canvas *canvas, const char *list, const Member *member, Box mark)
{
    const Record *record = member->record;
    const gboolean inside = stage_holds(&canvas->stage, record);
    g_autofree char *type = escape(thing_type(record));
    g_autofree char *title = g_markup_printf_escaped(
        "<g><title>%s%03u: %s%s%sx %s, y %s%s</title>\n", list, member->address.number,
        *type ? "type " : "", type, *type ? ", " : "", record_value(record, "x"),
        record_value(record, "y"), inside ? "" : " (off the screen)");
    g_string_append(canvas->svg, title);
    if (!inside)
        svg_circle(canvas->svg, mark.x, mark.y, 14,
                   "fill=\"none\" stroke=\"%s\" stroke-dasharray=\"3 2\"", SVG_ALERT);
    draw_label(canvas, mark, member->address.number, inside ? SVG_INK : SVG_ALERT);
    draw_mark(canvas->svg, mark.x, mark.y, thing_type(record));
    g_string_append(canvas->svg, "</g>\n");
}

static int legend_columns(const Canvas *canvas)
{
    return MAX((canvas->right - LEFT) / LEGEND_COLUMN, 2);
}

static gboolean draw_legend_entry(gpointer type, gpointer count, gpointer data)
{
    Canvas *canvas = data;
    const int index = canvas->legend_entries++;
    const int x = LEFT + 10 + index % legend_columns(canvas) * LEGEND_COLUMN;
    const int y = canvas->bottom + 72 + index / legend_columns(canvas) * LEGEND_ROW;
    const SvgFont font = {.size = 13, SVG_INK, .most = 19};
    const int left = g_tree_nnodes(canvas->types) - index;
    if (index == MOST_LEGEND_ENTRIES - 1 && left > 1) {
        svg_text(canvas->svg, x - 10, y + 5, font, "%d more types", left);
        return TRUE;
    }
    draw_mark(canvas->svg, x, y, type);
    svg_text(canvas->svg, x + 18, y + 5, font, "%s%s \u00d7 %d",
             value_integer(type, &(gint64){0}) ? "type " : "", (const char *)type,
             GPOINTER_TO_INT(count));
    return FALSE;
}

static gint compare_types(gconstpointer a, gconstpointer b)
{
    const gint64 left = g_ascii_strtoll(a, NULL, 10);
    const gint64 right = g_ascii_strtoll(b, NULL, 10);
    return left != right ? (left > right) - (left < right) : strcmp(a, b);
}

void plot_list(const Document *document, const char *list, PlotText text, GString *svg)
{
    const Directory *things = document_directory(document, list);
    g_autoptr(GTree) types = g_tree_new(compare_types);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Box));
    Canvas canvas = {svg, stage_of(document->format, things), .types = types, .taken = taken};
    canvas.scale = (double)LONGER_SIDE / (double)MAX(canvas.stage.width, canvas.stage.height);
    canvas.right = place(&canvas, canvas.stage.width, 0);
    canvas.bottom = place(&canvas, canvas.stage.height, 1);
    for (guint32 i = 0; i < things->count; i++) {
        const Record *thing = directory_at(things, i)->record;
        const Box mark = {place(&canvas, stage_pixel(&canvas.stage, thing, 0), 0),
                          place(&canvas, stage_pixel(&canvas.stage, thing, 1), 1), MARK, MARK};
        g_array_append_val(taken, mark);
        g_tree_insert(
            types, (char *)thing_type(thing),
            GINT_TO_POINTER(GPOINTER_TO_INT(g_tree_lookup(types, thing_type(thing))) + 1));
    }
    const int columns = legend_columns(&canvas);
    const int rows = (MIN(g_tree_nnodes(types), MOST_LEGEND_ENTRIES) + columns - 1) / columns;
    const int width = MAX(canvas.right, LEFT + columns * LEGEND_COLUMN);
    const SvgFont font = {.size = 14, SVG_FAINT, .most = (width - LEFT) / 8};
    g_autofree char *count =
        g_strdup_printf("%.*s \u00b7 %u elements", (int)strlen(list) - 1, list, things->count);
    svg_begin(svg, width + RIGHT, canvas.bottom + 72 + rows * LEGEND_ROW, text.title);
    svg_text(svg, LEFT, 30, (SvgFont){20, SVG_INK, ANCHOR_START, TRUE, font.most / 2}, "%s",
             text.title);
    svg_text(svg, LEFT, 52, font, "%s", text.caption ? text.caption : count);
    draw_stage(&canvas, text.background);
    for (guint32 i = 0; i < things->count; i++)
        draw_thing(&canvas, list, directory_at(things, i), g_array_index(taken, Box, i));
    g_tree_foreach(types, draw_legend_entry, &canvas);
    svg_end(svg);
}

gboolean plot_directory(const Document *document, const char *directory, const char *file_name,
                        const Surroundings *around, GString *svg)
{
    const Format *format = document->format;
    if (!*directory && format->ops->draw) {
        if (svg)
            format->ops->draw(document, file_name, around, svg);
        return TRUE;
    }
    const Member *own = document_member(document, directory);
    for (guint32 i = 0; own && member_is_directory(own) && i <= own->directory->count; i++) {
        const Member *member = i == 0 ? own : directory_at(own->directory, i - 1);
        if (!list_is_placed(member->address.slot))
            continue;
        g_autofree char *list =
            i == 0 ? g_strdup(directory) : address_path(directory, member->address);
        if (svg)
            plot_list(document, list, (PlotText){file_name, NULL, around->background}, svg);
        return TRUE;
    }
    return FALSE;
}
