/* One search covers the whole family. Each field is tried in each framing that fits at its place,
 * every oddity of a reading adds doubt, and the reading with the least doubt wins.
 *
 * A reading that leaves bytes unexplained counts only if the name is a picture's. Otherwise almost
 * any bytes would yield some numbers, and an edit would land in the wrong place. */
#include "formats/games/goldminer/header.h"
#include "formats/base/file_name.h"

#include "formats/games/goldminer/hmb.h"

enum {
    MOST_OTHER_BYTES = 64,
    LONGEST_NUMBER = 20,
    LARGEST_LIKELY_NUMBER = (1 << 24) - 1,
    LONGEST_HEADER = 3 * (WIDEST_FIELD + 8) + 2 * MOST_OTHER_BYTES,
};

typedef enum {
    DOUBT_SLIGHT = 1,
    DOUBT_SOME = 4,
    DOUBT_MUCH = 12,
    DOUBT_LEFTOVERS = 30,
    DOUBT_OTHER_BYTES = 40,
} Doubt;

typedef struct {
    Bytes bytes;
    Endian endian;
    gboolean open_ended;
    HmbHeader reading;
    HmbHeader best;
    gboolean found;
    const HmbHeader *excluded; /* whose values will not do; or NULL */
} HeaderSearch;

static void search_field(HeaderSearch *search, guint field, gsize at, guint doubt);

static gboolean is_separator(char byte)
{
    return byte == '\0' || strchr(" \t,\r\n", byte);
}

/* How many bytes from `at` on could be a number, or a name. */
static gsize text_run(const HeaderSearch *search, guint field, gsize at)
{
    const char *start = search->bytes.data + at;
    const gsize most =
        MIN(search->bytes.length - at, field == MAP_BACKGROUND ? WIDEST_FIELD : LONGEST_NUMBER);
    gsize length = field != MAP_BACKGROUND && most > 0 && *start == '-';
    while (length < most &&
           (field == MAP_BACKGROUND ? (guchar)start[length] >= ' ' && start[length] != 0x7f
                                    : g_ascii_isdigit(start[length])))
        length++;
    return length;
}

static gboolean is_picture(Bytes name)
{
    g_autofree char *copy = g_strndup(name.data, name.length);
    return file_name_is_picture(copy);
}

static gboolean is_name(Bytes text)
{
    if (!g_utf8_validate_len(text.data, text.length, NULL))
        return FALSE;
    g_autofree char *copy = g_strndup(text.data, text.length);
    g_autofree char *composed =
        g_str_is_ascii(copy) ? NULL : g_utf8_normalize(copy, -1, G_NORMALIZE_NFC);
    return !composed || g_str_equal(composed, copy);
}

static gboolean number_of(const HeaderSearch *search, guint field, gint64 *number)
{
    const Bytes text = search->reading.texts[field];
    if (search->reading.framings[field].type == FRAME_INT32) {
        *number = (gint32)bytes_get(text.data, 4, search->endian);
        return TRUE;
    }
    g_autofree char *copy = g_strndup(text.data, text.length);
    return g_ascii_string_to_signed(copy, 10, G_MININT32, G_MAXINT32, number, NULL);
}

/* A program tends to write like things in like ways. */
static guint doubt_of_mixture(const Framing framings[HEADER_FIELDS])
{
    const FrameType time = framings[MAP_TIME].type;
    const FrameType name = framings[MAP_BACKGROUND].type;
    const FrameType target = framings[MAP_TARGET].type;
    return (time != target ? DOUBT_SLIGHT : 0) +
           (time != FRAME_INT32 && time != name ? DOUBT_SLIGHT : 0) +
           (target != FRAME_INT32 && target != name ? 2 * DOUBT_SLIGHT : 0);
}

/* Text can pass for an integer: "60" and a NUL or two for a large one, a length for a small one. */
static guint doubt_of_integer(guint field, gint64 number)
{
    if (field == MAP_TIME)
        return number < LEAST_LIKELY_TIME || number > LARGEST_LIKELY_TIME ? 2 * DOUBT_SOME : 0;
    return number > LARGEST_LIKELY_TARGET ? 2 * DOUBT_SOME : 0;
}

/* Adds the doubt of the values. FALSE if they rule the reading out. */
static gboolean weigh_values(HeaderSearch *search, gboolean exact, guint *doubt)
{
    HmbHeader *reading = &search->reading;
    const Bytes name = reading->texts[MAP_BACKGROUND];
    for (guint field = MAP_TIME; field <= MAP_TARGET; field += MAP_TARGET - MAP_TIME) {
        gint64 number = 0;
        if (!number_of(search, field, &number))
            return FALSE;
        reading->numbers[field] = number;
        if (reading->framings[field].type != FRAME_INT32)
            continue;
        const gboolean likely = number >= 0 && number <= LARGEST_LIKELY_NUMBER;
        if (!likely && !exact)
            return FALSE;
        /* Four letters of a magic word make a far worse time than a great sum makes a target. */
        const guint unlikely = field == MAP_TIME ? 2 * DOUBT_OTHER_BYTES : DOUBT_MUCH;
        *doubt += doubt_of_integer(field, number) + (likely ? 0 : unlikely);
    }
    const gboolean picture = is_picture(name);
    *doubt += picture ? 0 : DOUBT_OTHER_BYTES + DOUBT_MUCH;
    *doubt += is_separator(*name.data) ? DOUBT_MUCH : 0;
    return (exact || picture) && is_name(name);
}

static gboolean is_excluded(const HeaderSearch *search)
{
    const HmbHeader *own = &search->reading;
    const HmbHeader *other = search->excluded;
    return other && memcmp(own->numbers, other->numbers, sizeof own->numbers) == 0 &&
           bytes_equal(own->texts[MAP_BACKGROUND], other->texts[MAP_BACKGROUND]);
}

static void conclude(HeaderSearch *search, gsize end, guint doubt)
{
    HmbHeader *reading = &search->reading;
    reading->suffix = (Bytes){search->bytes.data + end, search->bytes.length - end};
    const gsize extra = search->open_ended ? 0 : reading->suffix.length;
    if (extra > MOST_OTHER_BYTES)
        return;
    doubt += (extra ? DOUBT_OTHER_BYTES + (guint)extra : 0) + doubt_of_mixture(reading->framings);
    const gboolean exact =
        !search->open_ended && !extra && !reading->prefix.length && !reading->padding.length;
    if ((search->found && doubt >= search->best.doubt) || !weigh_values(search, exact, &doubt) ||
        (search->found && doubt >= search->best.doubt) || is_excluded(search))
        return;
    search->best = *reading;
    search->best.doubt = doubt;
    search->found = TRUE;
}

/* Goes on from `end`, with this reading of a field. */
static void try_framing(HeaderSearch *search, guint field, Framing framing, Bytes text, gsize end,
                        guint doubt)
{
    if (text.length == 0 || (search->found && doubt >= search->best.doubt))
        return;
    search->reading.framings[field] = framing;
    search->reading.texts[field] = text;
    if (field == MAP_TARGET)
        conclude(search, end, doubt);
    else
        search_field(search, field + 1, end, doubt);
}

static void try_lengths(HeaderSearch *search, guint field, gsize at, guint doubt)
{
    for (gsize size = 4; size > 0; size /= 2) {
        if (at + size > search->bytes.length)
            continue;
        const gsize start = at + size;
        const gsize length = bytes_get(search->bytes.data + at, size, search->endian);
        const gsize run = text_run(search, field, start);
        const gboolean with_nul = length == run + 1 && start + run < search->bytes.length &&
                                  search->bytes.data[start + run] == '\0';
        if (length <= run || with_nul)
            try_framing(search, field, (Framing){FRAME_LENGTH, size, .counts_nul = with_nul},
                        (Bytes){search->bytes.data + start, MIN(length, run)}, start + length,
                        doubt);
    }
}

/* A terminator is one separator, or CRLF; a few of them, as in ", ", are less likely. */
static void try_terminators_after(HeaderSearch *search, guint field, Bytes text, guint doubt)
{
    const char *after = text.data + text.length;
    const gsize end = (gsize)(after - search->bytes.data);
    Framing framing = {.type = FRAME_UNTIL};
    if (end < search->bytes.length && memchr(text.data, *after, text.length))
        return;
    while (framing.size < LONGEST_TERMINATOR && end + framing.size < search->bytes.length &&
           is_separator(after[framing.size]) && (framing.size == 0 || after[framing.size])) {
        framing.terminator[framing.size] = after[framing.size];
        framing.size++;
        const gboolean usual =
            framing.size == 1 || (framing.size == 2 && memcmp(after, "\r\n", 2) == 0);
        try_framing(search, field, framing, text, end + framing.size,
                    doubt + (usual ? 0 : DOUBT_SOME));
    }
    if (field == MAP_TARGET && end == search->bytes.length)
        try_framing(search, field, framing, text, end, doubt + DOUBT_SOME);
}

static void try_terminators(HeaderSearch *search, guint field, gsize at, guint doubt)
{
    const char *start = search->bytes.data + at;
    const gsize run = text_run(search, field, at);
    for (gsize length = 1; length <= run; length++)
        if (length == run || is_separator(start[length]))
            try_terminators_after(search, field, (Bytes){start, length}, doubt);
}

/* A few NULs are more likely one that ends the text, and the start of what follows. */
static guint doubt_of_width(gsize width, gsize length)
{
    return DOUBT_SLIGHT + (width % 4 ? DOUBT_SOME : 0) + (width & (width - 1) ? DOUBT_SLIGHT : 0) +
           (width - length <= 4 ? DOUBT_SOME : 0);
}

static void try_widths(HeaderSearch *search, guint field, gsize at, guint doubt)
{
    const char *start = search->bytes.data + at;
    const Bytes text = {start, text_run(search, field, at)};
    const gsize room = MIN(search->bytes.length - at, WIDEST_FIELD);
    gsize width = text.length;
    while (width < room && start[width] == '\0')
        width++;
    /* The last few NULs may belong to an integer or a length that comes next. */
    for (gsize own = 0; own <= 4 && width - own > text.length; own++)
        try_framing(search, field, (Framing){.type = FRAME_FIXED, .size = width - own}, text,
                    at + width - own, doubt + doubt_of_width(width - own, text.length));

    /* Text that fills its field has no NUL to show where it ends. */
    for (gsize full = 1; full <= text.length; full++)
        if (field == MAP_BACKGROUND ? is_picture((Bytes){start, full}) : full == text.length)
            try_framing(search, field, (Framing){.type = FRAME_FIXED, .size = full},
                        (Bytes){start, full}, at + full,
                        doubt + DOUBT_MUCH + doubt_of_width(full, full));
}

/* A buffer that was written whole holds whatever was in it after the name's NUL. */
static void try_leftovers(HeaderSearch *search, gsize at, guint doubt)
{
    const char *start = search->bytes.data + at;
    const Bytes text = {start, text_run(search, MAP_BACKGROUND, at)};
    for (gsize width = 16; width <= 256 && at + width <= search->bytes.length; width *= 2) {
        gsize first = text.length;
        while (first < width && start[first] == '\0')
            first++;
        if (first == text.length || first >= width)
            continue;
        search->reading.padding = (Bytes){start + first, width - first};
        try_framing(search, MAP_BACKGROUND, (Framing){.type = FRAME_FIXED, .size = width}, text,
                    at + width, doubt + DOUBT_LEFTOVERS);
    }
    search->reading.padding = (Bytes){start, 0};
}

static void search_field(HeaderSearch *search, guint field, gsize at, guint doubt)
{
    if (field != MAP_BACKGROUND && at + 4 <= search->bytes.length)
        try_framing(search, field, (Framing){.type = FRAME_INT32},
                    (Bytes){search->bytes.data + at, 4}, at + 4, doubt);
    try_lengths(search, field, at, doubt);
    try_terminators(search, field, at, doubt);
    try_widths(search, field, at, doubt);
    if (field == MAP_BACKGROUND && !search->open_ended)
        try_leftovers(search, at, doubt);
}

static void search_all(HeaderSearch *search)
{
    const Bytes bytes = search->bytes;
    for (gsize at = 0; at <= MIN(bytes.length, MOST_OTHER_BYTES) && bytes.length <= LONGEST_HEADER;
         at++) {
        const guint doubt = at ? DOUBT_OTHER_BYTES + (guint)at : 0;
        if (search->found && doubt >= search->best.doubt)
            break;
        search->reading.prefix = (Bytes){bytes.data, at};
        search_field(search, MAP_TIME, at, doubt);
    }
}

gboolean header_find(Bytes bytes, Endian endian, HmbHeader *header)
{
    HeaderSearch search = {.bytes = bytes, .endian = endian};
    search_all(&search);
    *header = search.best;
    return search.found;
}

gboolean header_find_rival(Bytes bytes, Endian endian, const HmbHeader *best, gboolean other,
                           HmbHeader *rival)
{
    const guint limit = best->doubt + DOUBT_SOME;
    HeaderSearch search = {.bytes = bytes,
                           .endian = endian,
                           .best.doubt = limit,
                           .found = TRUE,
                           .excluded = other ? best : NULL};
    search_all(&search);
    *rival = search.best;
    return rival->doubt < limit;
}

gboolean header_find_at_start(Bytes bytes, Endian endian, HmbHeader *header)
{
    HeaderSearch search = {.bytes = bytes, .endian = endian, .open_ended = TRUE};
    search_field(&search, MAP_TIME, 0, 0);
    *header = search.best;
    return search.found;
}
