#include "formats/learn/keys/locate.h"

#include <math.h>

#include "formats/learn/keys/names.h"
#include "formats/learn/keys/numbers.h"

/* All in bits. */
enum {
    SURE = 6,       /* the odds against any column fitting so well by chance */
    RIVALRY = 5,    /* how far behind the best a place must be to be passed over */
    USUAL_COST = 4, /* of the dearest form that is believed for being the only one */
};

enum {
    MOST_COPIES = 15,
    MOST_RIVALS = 7,
    NEAR = 256, /* bytes */
};

static GArray *places_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Place));
}

Located located_new(const Wanted *wanted)
{
    return (Located){wanted, places_new(), places_new()};
}

void located_clear(Located *located)
{
    g_array_unref(located->places);
    g_array_unref(located->rivals);
    g_free(located->record);
    g_free(located->name);
}

gboolean located_is_sure(const Located *located)
{
    return located->places->len > 0 && located_place(located, 0)->odds >= SURE;
}

static gint compare_odds(gconstpointer a, gconstpointer b)
{
    const Place *left = a;
    const Place *right = b;
    return (left->odds < right->odds) - (left->odds > right->odds);
}

static gboolean overlaps_any(const Place *place, const GArray *places)
{
    for (guint i = 0; i < places->len; i++)
        if (places_overlap(place, &g_array_index(places, Place, i)))
            return TRUE;
    return FALSE;
}

/* The best first, and none that overlaps a better one. Their odds are now against any column. */
static GArray *find_places(const Saves *saves, const Wanted *wanted)
{
    g_autoptr(GArray) all = places_new();
    GArray *apart = places_new();
    if (wanted->distinct > 1)
        (wanted->sort == SHOWN_TEXT ? names_find : numbers_find)(saves, wanted, all);
    g_array_sort(all, compare_odds);
    guint unknown = 1;
    for (guint c = 0; c < saves->n_columns; c++)
        unknown += saves->uses[saves->columns[c]] == BYTE_UNKNOWN;
    for (guint i = 0; i < all->len && apart->len <= MOST_COPIES; i++) {
        Place place = g_array_index(all, Place, i);
        place.odds -= log2(unknown);
        if (!overlaps_any(&place, apart))
            g_array_append_val(apart, place);
    }
    return apart;
}

/* Whether it lies among the same bytes as the other, as in the backup of a slot. */
static gboolean is_mirror(const Saves *saves, const Place *place, const Place *other)
{
    enum {
        AROUND = 24,
        TELLING = 6,
    };
    const gsize apart =
        MAX(place->run.offset, other->run.offset) - MIN(place->run.offset, other->run.offset);
    guint telling = 0;
    for (gssize way = -1; way <= 1 && apart > AROUND && places_are_alike(place, other); way += 2)
        for (gsize step = way > 0 ? 0 : 1; step < AROUND; step++) {
            const gsize here = place->run.offset + (gsize)way * step;
            const gsize there = other->run.offset + (gsize)way * step;
            const gboolean same = saves_repeat_at(saves, here, there);
            if (!same && step == 0)
                return FALSE;
            if (!same)
                break;
            telling += saves->data[0][here] != 0 && saves->data[0][here] != G_MAXUINT8;
        }
    return telling >= TELLING;
}

/* A sum over the key alone looks like the key plus some number. It is left to be found as a sum. */
static gboolean can_follow(const Place *copy, const Place *shown)
{
    if (places_are_alike(copy, shown) || copy->coding == CODING_LENGTH)
        return TRUE;
    return shown->coding < CODING_TEXT && ABS(copy->plus) <= 1 && shown->bits != 1 &&
           (copy->coding == CODING_INTEGER || copy->coding == CODING_BCD ||
            copy->coding == CODING_DIGITS);
}

/* A preview has few neighbours that change, and the value itself has many. */
static double merit_as_shown(const Saves *saves, const Place *place)
{
    const gsize at = place->run.offset;
    const guint near =
        saves_columns_before(saves, at + NEAR) - saves_columns_before(saves, at - MIN(at, NEAR));
    const gboolean cannot_follow = place->coding == CODING_BITS || place->coding == CODING_FLOAT;
    if (place->coding == CODING_LENGTH || ABS(place->plus) > 1)
        return -1000 - place->cost;
    return (cannot_follow ? 2000 : 0) +
           (place->coding == CODING_INTEGER && !place_is_scaled(place) ? 1000 : 0) + near;
}

static void take_sure(const Saves *saves, const GArray *found, Located *key)
{
    const Place *shown = &g_array_index(found, Place, 0);
    guint count = 0;
    for (; count < found->len && g_array_index(found, Place, count).odds >= SURE; count++)
        if (g_array_index(found, Place, count).coding != CODING_BITS &&
            merit_as_shown(saves, &g_array_index(found, Place, count)) >
                merit_as_shown(saves, shown))
            shown = &g_array_index(found, Place, count);
    g_array_append_vals(key->places, shown, 1);
    for (guint i = 0; i < count; i++) {
        const Place *place = &g_array_index(found, Place, i);
        /* Some bits of an XOR over a bit field are just like it. */
        if (place != shown && can_follow(place, shown) &&
            (place->coding != CODING_BITS || is_mirror(saves, place, shown)))
            g_array_append_vals(key->places, place, 1);
    }
}

/* The oldest save may have a preview that its game had not brought up to date. */
static void take_late_copies(const Saves *saves, Located *key)
{
    const Wanted later = wanted_without(key->wanted, 0);
    g_autoptr(GArray) found = later.distinct >= 3 ? find_places(saves, &later) : places_new();
    for (guint i = 0; i < found->len; i++) {
        const Place *place = &g_array_index(found, Place, i);
        if (place->odds >= 2 * SURE && place->coding == CODING_INTEGER && place->plus == 0 &&
            !overlaps_any(place, key->places) && can_follow(place, located_place(key, 0)))
            g_array_append_vals(key->places, place, 1);
    }
}

static void take_likeliest(const Saves *saves, GArray *found, gboolean finally, Located *key)
{
    g_autoptr(GArray) mirrors = places_new();
    for (guint i = found->len; i-- > 1;)
        if (is_mirror(saves, &g_array_index(found, Place, i), &g_array_index(found, Place, 0))) {
            g_array_prepend_vals(mirrors, &g_array_index(found, Place, i), 1);
            g_array_remove_index(found, i);
        }
    const Place *best = &g_array_index(found, Place, 0);
    guint count = 1;
    while (count < found->len && g_array_index(found, Place, count).odds > best->odds - RIVALRY)
        count++;
    const gboolean is_weak = best->cost > USUAL_COST && best->odds < 1;
    const guint taken = !is_weak && count <= (finally ? MOST_RIVALS : 1) ? 1 : 0;
    g_array_append_vals(key->places, best, taken);
    g_array_append_vals(key->places, mirrors->data, taken * mirrors->len);
    g_array_append_vals(key->rivals, best + taken, count - taken);
}

static gboolean is_taken(const Place *place, const Located *keys, guint count)
{
    for (guint k = 0; k < count; k++)
        if (overlaps_any(place, keys[k].places))
            return TRUE;
    return FALSE;
}

/* Several bit fields may share a byte, so such a byte is marked only while no key is sought. */
static void mark_keys(Saves *saves, const Located *keys, guint count, ByteUse of_bits)
{
    for (guint k = 0; k < count; k++)
        for (guint i = 0; i < keys[k].places->len; i++) {
            const Place *place = located_place(&keys[k], i);
            saves_mark(saves, place->run, place->coding == CODING_BITS ? of_bits : BYTE_KEY);
        }
}

/* One that is barely sure does not outweigh another that is nearly so. */
static gboolean is_settled(const GArray *found)
{
    const double best = g_array_index(found, Place, 0).odds;
    for (guint i = 0; i < found->len; i++) {
        const double odds = g_array_index(found, Place, i).odds;
        if (odds < SURE)
            return odds <= best - RIVALRY;
    }
    return TRUE;
}

static void locate_one(const Saves *saves, const Located *keys, guint count, gboolean finally,
                       Located *key)
{
    g_autoptr(GArray) found = find_places(saves, key->wanted);
    for (guint i = found->len; i-- > 0;)
        if (is_taken(&g_array_index(found, Place, i), keys, count))
            g_array_remove_index(found, i);
    g_array_set_size(key->rivals, 0);
    if (found->len == 0)
        return;
    if (is_settled(found)) {
        take_sure(saves, found, key);
        take_late_copies(saves, key);
    } else if (saves_are_alike(saves)) {
        take_likeliest(saves, found, finally, key);
    }
}

void keys_locate(Saves *saves, Located *keys, guint count, gboolean finally)
{
    /* Those with more values are surer, and take their bytes from the others' rivals. */
    for (guint distinct = saves->count; distinct > 1; distinct--)
        for (guint k = 0; k < count; k++) {
            if (keys[k].wanted->distinct != distinct || keys[k].places->len > 0)
                continue;
            mark_keys(saves, keys, count, BYTE_UNKNOWN);
            locate_one(saves, keys, count, finally, &keys[k]);
        }
    mark_keys(saves, keys, count, BYTE_KEY);
}

gboolean key_find_slip(const Saves *saves, const Wanted *wanted, guint *save, char **seen)
{
    Place best = {.odds = saves_are_alike(saves) ? 2 : 2 * SURE};
    for (guint i = 0; i < saves->count; i++) {
        const Wanted rest = wanted_without(wanted, i);
        g_autoptr(GArray) found = wanted->texts[i] ? find_places(saves, &rest) : places_new();
        if (found->len > 0 && g_array_index(found, Place, 0).odds > best.odds) {
            best = g_array_index(found, Place, 0);
            *save = i;
        }
    }
    /* The value that was mistyped may be the only one that needs its upper byte. */
    if (best.run.length && best.coding == CODING_INTEGER &&
        (best.endian == ENDIAN_LITTLE || best.run.length == 1)) {
        const gsize above = run_end(best.run);
        guint zeros = 0;
        for (guint i = 0; i < saves->count && above < saves->size; i++)
            zeros += i != *save && saves->data[i][above] == 0;
        best.run.length += zeros == saves->count - 1 && best.run.length < 4 && !best.is_signed;
    }
    *seen = best.run.length && wanted->sort == SHOWN_NUMBER ? place_show(&best, saves->data[*save])
                                                            : NULL;
    return best.run.length > 0;
}
