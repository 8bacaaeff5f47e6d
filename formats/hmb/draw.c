/* A map as a picture: the screen at twice its size, with x growing leftwards and y upwards. */
#include "formats/hmb/hmb.h"
#include "formats/svg.h"

enum {
    SCALE = 2,
    LEFT = 44,
    TOP = 92,
    RIGHT = 84,
    GRID = 40,
    OVERHANG = 10, /* how far outside the screen an item is drawn, however far it is */
    LEGEND_COLUMN = 160,
    LEGEND_ROW = 26,
    MOST_LEGEND_ENTRIES = 36,
};

typedef struct {
    GString *svg;
    int width; /* of the screen, in its own pixels */
    int height;
    GTree *types; /* from a type to how many items have it */
    int legend_entries;
} Canvas;

static int to_x(const Canvas *canvas, gint64 x)
{
    return LEFT + SCALE * (canvas->width - (int)CLAMP(x, -OVERHANG, canvas->width + OVERHANG));
}

static int to_y(const Canvas *canvas, gint64 y)
{
    return TOP + SCALE * (canvas->height - (int)CLAMP(y, -OVERHANG, canvas->height + OVERHANG));
}

static gboolean is_inside(const Record *item, int width, int height)
{
    const gint64 x = record_integer(item, ITEM_X, 0);
    const gint64 y = record_integer(item, ITEM_Y, 0);
    return x >= 0 && x <= width && y >= 0 && y <= height;
}

/* A type keeps its mark from map to map. Colour and shape together tell 70 types apart. */
static void draw_mark(GString *svg, int x, int y, gint32 type)
{
    static const char *const SHAPES[] = {
        "m-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0z",
        "m0-11l11 11l-11 11l-11-11z",
        "m0-11l11 19h-22z",
        "m-8-8h16v16h-16z",
        "m0 11l11-19h-22z",
        "m-4-10h8v6h6v8h-6v6h-8v-6h-6v-8h6z",
        "m0-12l3 8h9l-7 6l3 9l-8-5l-8 5l3-9l-7-6h9z",
    };
    const guint index = (guint)type;
    g_string_append_printf(svg, "<path d=\"M%d %d%s\" fill=\"%s\" stroke=\"#ffffff\"/>\n", x, y,
                           SHAPES[index % G_N_ELEMENTS(SHAPES)], svg_colour(index));
}

static void draw_screen(const Canvas *canvas)
{
    GString *svg = canvas->svg;
    const int right = to_x(canvas, 0);
    const int bottom = to_y(canvas, 0);
    svg_rect(svg, LEFT, TOP, right - LEFT, bottom - TOP, "fill=\"#fbf7ee\"");
    for (int x = 0; x <= canvas->width; x += GRID) {
        svg_line(svg, to_x(canvas, x), TOP, to_x(canvas, x), bottom + 5, "#e3dccb");
        svg_text(svg, to_x(canvas, x), bottom + 20, (Font){12, SVG_FAINT, .anchor = ANCHOR_MIDDLE},
                 "%d", x);
    }
    for (int y = 0; y <= canvas->height; y += GRID) {
        svg_line(svg, LEFT, to_y(canvas, y), right + 5, to_y(canvas, y), "#e3dccb");
        svg_text(svg, right + 10, to_y(canvas, y) + 4, (Font){.size = 12, SVG_FAINT}, "%d", y);
    }
    svg_rect(svg, LEFT, TOP, right - LEFT, bottom - TOP, "fill=\"none\" stroke=\"%s\"", SVG_INK);
    svg_circle(svg, right, bottom, 4, "fill=\"%s\"", SVG_INK);
    const Font axis = {14, SVG_INK, ANCHOR_MIDDLE, .bold = TRUE};
    svg_text(svg, (LEFT + right) / 2, bottom + 42, axis, "\u2190 x");
    svg_text(svg, right + 58, (TOP + bottom) / 2 - 8, axis, "\u2191");
    svg_text(svg, right + 58, (TOP + bottom) / 2 + 10, axis, "y");
    svg_text(svg, right, bottom + 42, (Font){12, SVG_FAINT, .anchor = ANCHOR_END},
             "origin at the lower right");
}

static void draw_item(const Canvas *canvas, const Record *item)
{
    const int x = to_x(canvas, record_integer(item, ITEM_X, 0));
    const int y = to_y(canvas, record_integer(item, ITEM_Y, 0));
    const gboolean inside = is_inside(item, canvas->width, canvas->height);
    g_string_append_printf(canvas->svg, "<g><title>items/%03u: type %s, x %s, y %s%s</title>\n",
                           item->number, item->values[ITEM_TYPE], item->values[ITEM_X],
                           item->values[ITEM_Y], inside ? "" : " (off the screen)");
    if (!inside)
        svg_circle(canvas->svg, x, y, 14, "fill=\"none\" stroke=\"%s\" stroke-dasharray=\"3 2\"",
                   SVG_ALERT);
    draw_mark(canvas->svg, x, y, (gint32)record_integer(item, ITEM_TYPE, 0));
    svg_text(canvas->svg, x, y - (inside ? 14 : 17),
             (Font){12, inside ? SVG_INK : SVG_ALERT, .anchor = ANCHOR_MIDDLE}, "%03u",
             item->number);
    g_string_append(canvas->svg, "</g>\n");
}

static int legend_columns(const Canvas *canvas)
{
    return SCALE * canvas->width / LEGEND_COLUMN;
}

static gboolean draw_legend_entry(gpointer type, gpointer count, gpointer data)
{
    Canvas *canvas = data;
    const int index = canvas->legend_entries++;
    const int x = LEFT + 10 + index % legend_columns(canvas) * LEGEND_COLUMN;
    const int y = to_y(canvas, 0) + 72 + index / legend_columns(canvas) * LEGEND_ROW;
    const Font font = {.size = 13, SVG_INK, .most = 19};
    const int left = g_tree_nnodes(canvas->types) - index;
    if (index == MOST_LEGEND_ENTRIES - 1 && left > 1) {
        svg_text(canvas->svg, x - 10, y + 5, font, "%d more types", left);
        return TRUE;
    }
    draw_mark(canvas->svg, x, y, GPOINTER_TO_INT(type));
    svg_text(canvas->svg, x + 18, y + 5, font, "type %d \u00d7 %d", GPOINTER_TO_INT(type),
             GPOINTER_TO_INT(count));
    return FALSE;
}

static void draw_caption(const Canvas *canvas, const Document *document, const char *file_name)
{
    const Record *map = table_nth(document, &HMB_MAP, 0);
    const guint32 count = table_count(document, &HMB_ITEMS);
    const Font font = {.size = 14, SVG_FAINT, .most = SCALE * canvas->width / 8};
    svg_text(canvas->svg, LEFT, 30, (Font){20, SVG_INK, ANCHOR_START, TRUE, font.most / 2}, "%s",
             file_name);
    if (map->values[MAP_HEADER])
        svg_text(canvas->svg, LEFT, 52, font, "%u items \u00b7 header %s", count,
                 map->values[MAP_HEADER]);
    else
        svg_text(canvas->svg, LEFT, 52, font,
                 "time %s s \u00b7 target %s \u00b7 %u items \u00b7 background %s",
                 map->values[MAP_TIME], map->values[MAP_TARGET], count,
                 map->values[MAP_BACKGROUND]);
}

static gint compare_types(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_INT(a) > GPOINTER_TO_INT(b)) - (GPOINTER_TO_INT(a) < GPOINTER_TO_INT(b));
}

void hmb_draw(const Document *document, const char *file_name, GString *svg)
{
    g_autoptr(GTree) types = g_tree_new(compare_types);
    int upright_gain = 0; /* how many more items fit a screen that stands upright */
    for (guint32 i = 0; i < table_count(document, &HMB_ITEMS); i++) {
        const Record *item = table_nth(document, &HMB_ITEMS, i);
        gpointer type = GINT_TO_POINTER((gint32)record_integer(item, ITEM_TYPE, 0));
        g_tree_insert(types, type,
                      GINT_TO_POINTER(GPOINTER_TO_INT(g_tree_lookup(types, type)) + 1));
        upright_gain +=
            is_inside(item, SCREEN_SHORT, SCREEN_LONG) - is_inside(item, SCREEN_LONG, SCREEN_SHORT);
    }
    Canvas canvas = {.svg = svg, .types = types};
    canvas.width = upright_gain > 0 ? SCREEN_SHORT : SCREEN_LONG;
    canvas.height = SCREEN_SHORT + SCREEN_LONG - canvas.width;
    const int entries = MIN(g_tree_nnodes(types), MOST_LEGEND_ENTRIES);
    const int rows = (entries + legend_columns(&canvas) - 1) / legend_columns(&canvas);

    svg_begin(svg, to_x(&canvas, 0) + RIGHT, to_y(&canvas, 0) + 72 + rows * LEGEND_ROW, file_name);
    draw_caption(&canvas, document, file_name);
    draw_screen(&canvas);
    for (guint32 i = 0; i < table_count(document, &HMB_ITEMS); i++)
        draw_item(&canvas, table_nth(document, &HMB_ITEMS, i));
    g_tree_foreach(types, draw_legend_entry, &canvas);
    svg_end(svg);
}
