#include "formats/games/goldminer/infer/search.h"

#include <math.h>

enum {
    MARGIN = 8, /* bits; a layout that costs no more than this besides fits about as well */
    LONGEST_ITEM_LEAD = 32,
    MOST_RIVALS = 4,
    MOST_WORK = 60000000, /* in bytes that are divided, and the like */
    TRIAL_WORK = 20,
};

typedef struct {
    gboolean picture;
    guint widest; /* for all leads together */
    double cost;  /* of the parts so far */
    guint64 work;
    GHashTable *item_costs; /* by where the items lie */
    GHashTable *phrases;    /* the least cost of a layout that each is true of */
    double least;
    MapLayout *best;
} LayoutSearch;

static void explore(Outline *outline, double cost, gpointer data);

void map_layout_free(MapLayout *layout)
{
    g_array_unref(layout->leads);
    g_array_unref(layout->item);
    g_ptr_array_unref(layout->rivals);
    g_free(layout);
}

static int find_part(const Outline *outline, guint count, OutlinePartType type, TilingRole role)
{
    for (guint i = 0; i < count; i++)
        if (outline->parts[i].type == type && outline->parts[i].role == role)
            return (int)i;
    return -1;
}

/* Words for a part's layout, by which rival layouts are told apart. NULL for any part but the items
 * and the background. */
static char *part_phrase(const OutlinePart *part, Endian endian)
{
    static const char *const PADDINGS[] = {"no padding", NULL, "padding to a multiple of 4 bytes",
                                           "padding to a multiple of 4 bytes"};
    if (part->type == PART_ITEMS)
        return g_strdup_printf("%s-endian items of %u bytes, with %s",
                               endian == ENDIAN_BIG ? "big" : "little", part->stride,
                               part->measure.width ? "a count" : "no count");
    if (part->role != ROLE_BACKGROUND)
        return NULL;
    g_autofree char *room = g_strdup_printf("a fixed room of %u bytes", part->room);
    return g_strdup_printf("a background with %s length and %s", part->measure.width ? "a" : "no",
                           part->padding == PADDING_FIXED ? room : PADDINGS[part->padding]);
}

static double items_cost(LayoutSearch *search, const Outline *outline, guint part)
{
    guint64 hash = outline->parts[part].stride * 2 + outline->endian;
    for (guint map = 0; map < outline->n_maps; map++)
        hash = ((hash * 1000003) ^ part_start(outline, part, map)) * 1000003 ^
               outline->starts[part + 1][map];
    const double *known = g_hash_table_lookup(search->item_costs, &hash);
    if (known)
        return *known;
    const double cost = outline_divide_items(outline, part, NULL);
    search->work += (guint64)outline->parts[part].stride * MIN(MOST_ROWS, outline->n_maps * 16);
    g_hash_table_insert(search->item_costs, g_memdup2(&hash, sizeof hash),
                        g_memdup2(&cost, sizeof cost));
    return cost;
}

static void keep(LayoutSearch *search, const Outline *outline, guint items)
{
    g_clear_pointer(&search->best, map_layout_free);
    MapLayout *best = search->best = g_new(MapLayout, 1);
    *best = (MapLayout){
        outline->endian, .n_parts = outline->n_parts, g_array_new(FALSE, FALSE, sizeof(TilingCell)),
        g_array_new(FALSE, FALSE, sizeof(TilingCell)), g_ptr_array_new_with_free_func(g_free)};
    memcpy(best->parts, outline->parts, sizeof best->parts);
    outline_divide_leads(outline, best->leads);
    outline_divide_items(outline, items, best->item);
}

/* Hardly any division of the leads is cheaper than this. */
static double leads_floor(const Outline *outline)
{
    double floor = 0;
    for (guint i = 0; i < outline->n_parts; i++)
        for (gsize at = outline->starts[i][0]; at < part_start(outline, i, 0); at++)
            floor += outline->maps[0].data[at] ? 5 : 0.75;
    return floor;
}

static void conclude(LayoutSearch *search, const Outline *outline)
{
    const guint items = (guint)find_part(outline, outline->n_parts, PART_ITEMS, ROLE_NONE);
    const guint width = outline_width(outline, outline->n_parts);
    const double floor = leads_floor(outline);
    double cost = search->cost + (outline->endian == ENDIAN_BIG);
    if (cost + floor > search->least + MARGIN)
        return;
    cost += items_cost(search, outline, items);
    if (cost + floor > search->least + MARGIN)
        return;
    search->work += (guint64)width * (outline_samples(outline) + 8);
    cost += outline_divide_leads(outline, NULL);
    for (guint i = 0; cost <= search->least + MARGIN && i < outline->n_parts; i++) {
        g_autofree char *phrase = part_phrase(&outline->parts[i], outline->endian);
        const double *known = phrase ? g_hash_table_lookup(search->phrases, phrase) : NULL;
        if (phrase && (!known || cost < *known))
            g_hash_table_insert(search->phrases, g_steal_pointer(&phrase),
                                g_memdup2(&cost, sizeof cost));
    }
    if (cost < search->least) {
        search->least = cost;
        keep(search, outline, items);
    }
}

/* How many bytes all maps still have; `same` tells whether none has more. */
static gsize bytes_left(const Outline *outline, gboolean *same)
{
    const gsize *starts = outline->starts[outline->n_parts];
    gsize least = outline->maps[0].length - starts[0];
    *same = TRUE;
    for (guint map = 1; map < outline->n_maps; map++) {
        *same &= outline->maps[map].length - starts[map] == least;
        least = MIN(least, outline->maps[map].length - starts[map]);
    }
    return least;
}

static void try_parts(LayoutSearch *search, Outline *outline, guint lead)
{
    const guint index = outline->n_parts - 1;
    const gboolean named = find_part(outline, index, PART_TEXT, ROLE_BACKGROUND) >= 0;
    const gboolean counted = find_part(outline, index, PART_ITEMS, ROLE_NONE) >= 0;
    outline->parts[index].lead = lead;
    search->work += TRIAL_WORK;
    if (!named)
        outline_try_texts(outline, ROLE_BACKGROUND, search->picture, explore, search);
    for (TilingRole role = ROLE_TIME; !counted && role <= ROLE_TARGET; role++)
        if (find_part(outline, index, PART_TEXT, role) < 0)
            outline_try_texts(outline, role, FALSE, explore, search);
    if (counted || lead > LONGEST_ITEM_LEAD)
        return;
    search->work += (guint64)TRIAL_WORK * outline_width(outline, outline->n_parts);
    outline_try_items(outline, named, explore, search);
}

/* Goes on behind the last part. */
static void explore(Outline *outline, double cost, gpointer data)
{
    LayoutSearch *search = data;
    const guint count = outline->n_parts;
    if (search->cost + cost > search->least + MARGIN || search->work > MOST_WORK)
        return;
    gboolean same = FALSE;
    const gsize left = bytes_left(outline, &same);
    const gsize most = MIN(MIN(left, LONGEST_LEAD), search->widest - outline_width(outline, count));
    const double before = search->cost;
    search->work += outline->n_maps;
    search->cost += cost;
    outline->n_parts++;
    if (find_part(outline, count, PART_TEXT, ROLE_BACKGROUND) < 0 ||
        find_part(outline, count, PART_ITEMS, ROLE_NONE) < 0) {
        for (guint lead = 0; lead <= most; lead++)
            try_parts(search, outline, lead);
    } else if (same && left == most) {
        outline->parts[count] = (OutlinePart){PART_END, (guint)left};
        conclude(search, outline);
    }
    outline->n_parts--;
    search->cost = before;
}

static void list_rivals(const LayoutSearch *search)
{
    MapLayout *best = search->best;
    for (guint i = 0; i < best->n_parts; i++) {
        g_autofree char *own = part_phrase(&best->parts[i], best->endian);
        if (own)
            g_hash_table_remove(search->phrases, own);
    }
    g_autoptr(GList) phrases =
        g_list_sort(g_hash_table_get_keys(search->phrases), (GCompareFunc)strcmp);
    for (const GList *phrase = phrases; phrase && best->rivals->len < MOST_RIVALS;
         phrase = phrase->next)
        if (*(const double *)g_hash_table_lookup(search->phrases, phrase->data) <=
            search->least + MARGIN)
            g_ptr_array_add(best->rivals, g_strdup(phrase->data));
}

/* Whether the best layout has every role, with values that suit it, and room to spare. */
static gboolean best_is_good_enough(const LayoutSearch *search)
{
    const MapLayout *best = search->best;
    const GArray *const tilings[] = {best->leads, best->item};
    guint roles = 0;
    guint width = 0;
    for (guint i = 0; i < best->n_parts; i++) {
        roles |= ROLE_BIT(best->parts[i].role);
        width += best->parts[i].lead;
    }
    for (gsize t = 0; t < G_N_ELEMENTS(tilings); t++)
        for (guint i = 0; i < tilings[t]->len; i++)
            roles |= ROLE_BIT(g_array_index(tilings[t], TilingCell, i).role) &
                     g_array_index(tilings[t], TilingCell, i).suits;
    return (roles | ROLE_BIT(ROLE_NONE)) == ROLE_BIT(ROLE_MEASURE) - 1 &&
           width + 8 <= search->widest;
}

/* Layouts with few other bytes come first, so that a good one can rule out most of the rest.
 * Returns whether the work ran out. */
static gboolean search_widely(LayoutSearch *search, Outline *outline, gboolean picture)
{
    search->picture = picture;
    search->work = 0;
    for (search->widest = WIDEST_GRID / 8; search->widest <= WIDEST_GRID; search->widest *= 2) {
        for (outline->endian = ENDIAN_LITTLE; outline->endian <= ENDIAN_BIG; outline->endian++)
            explore(outline, 0, search);
        /* A wider layout would have much that is unexplained. */
        if (search->best && best_is_good_enough(search))
            break;
    }
    return search->work > MOST_WORK;
}

MapLayout *map_layout_find(const Bytes *maps, guint count)
{
    g_autofree gsize *starts = g_new0(gsize, (gsize)count * (MOST_PARTS + 1));
    g_autoptr(GHashTable) item_costs =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_autoptr(GHashTable) phrases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Outline outline = {maps, count};
    for (gsize i = 0; i <= MOST_PARTS; i++)
        outline.starts[i] = starts + i * count;
    LayoutSearch search = {.item_costs = item_costs, .phrases = phrases, .least = INFINITY};
    /* Any name will do only if there is no layout with a picture's. */
    gboolean cut_short = search_widely(&search, &outline, TRUE);
    if (!search.best)
        cut_short = search_widely(&search, &outline, FALSE);
    if (search.best) {
        search.best->cut_short = cut_short;
        list_rivals(&search);
    }
    return search.best;
}
