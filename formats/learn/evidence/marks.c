#include "formats/learn/evidence/marks.h"

#include "formats/cards/card_kind.h"

enum {
    MOST_MARKS = 5,
    MOST_TEXTS = 3,
    MAGIC = 4,         /* bytes */
    WINDOW = 6,        /* of other marks */
    SHORTEST_TEXT = 8, /* that is not there by chance */
    LONGEST_TEXT = 24,
    TITLE = 16, /* the bytes of a PlayStation's title that name the game */
    LONGEST_FOOTER = 1024,
    SMALLEST_MEMORY = 512,
};

/* A card's directory and an emulator's footer are the same for any game. So is the start of a
 * PlayStation's save. */
static FileRun find_own_bytes(const Saves *saves, gsize key)
{
    static const CardKind *const CARDS[] = {&PLAYSTATION_CARD, &CONTROLLER_PAK};
    const Bytes image = {(const char *)saves->data[0], saves->size};
    FileRun own = {0, saves->size};
    const gsize memory = (gsize)1 << (g_bit_storage(saves->size) - 1);
    if (memory >= SMALLEST_MEMORY && saves->size - memory < MIN(LONGEST_FOOTER, memory / 4) &&
        key < memory)
        own.length = memory;
    for (gsize c = 0; c < G_N_ELEMENTS(CARDS); c++) {
        const CardKind *kind = CARDS[c];
        g_autoptr(GPtrArray) list = saves->size >= kind->memories->size && kind->is_card(image)
                                        ? card_list(kind, image, NULL)
                                        : NULL;
        for (guint s = 0; list && s < list->len; s++) {
            const GArray *blocks = ((const CardSave *)list->pdata[s])->blocks;
            for (guint b = 0; b < blocks->len; b++)
                if (key - g_array_index(blocks, gsize, b) < kind->block_size)
                    own = (FileRun){g_array_index(blocks, gsize, 0), kind->block_size};
        }
    }
    if (own.length % PLAYSTATION_CARD.block_size == 0 &&
        memcmp(image.data + own.offset, "SC", 2) == 0)
        own = (FileRun){own.offset + MAGIC, own.length - MAGIC};
    return own;
}

static gboolean is_constant(const Saves *saves, FileRun run)
{
    return saves_are_unknown(saves, run) && saves_columns_in(saves, run) == 0;
}

/* Those that are neither blank nor one more than the byte before, as in a table of numbers. */
static guint count_telling_bytes(const Saves *saves, FileRun run)
{
    const guint8 *bytes = saves->data[0] + run.offset;
    guint count = 0;
    for (gsize i = 0; i < run.length; i++)
        count += bytes[i] != 0 && bytes[i] != G_MAXUINT8 && !memchr(bytes, bytes[i], i) &&
                 (i == 0 || bytes[i] != bytes[i - 1] + 1 || g_ascii_isalpha(bytes[i]));
    return count;
}

gboolean mark_is_text(const Saves *saves, FileRun mark)
{
    guint letters = 0;
    for (gsize at = mark.offset; at < run_end(mark); at++) {
        const char letter = (char)saves->data[0][at];
        if (!g_ascii_isalnum(letter) && !(letter && strchr("_-. ", letter) && at > mark.offset))
            return FALSE;
        letters += g_ascii_isalpha(letter) ? 1 : 0;
    }
    return letters >= 2;
}

static gboolean is_free(const GArray *marks, FileRun run)
{
    for (guint i = 0; i < marks->len; i++)
        if (runs_overlap(g_array_index(marks, FileRun, i), run))
            return FALSE;
    return TRUE;
}

static FileRun extend_text(const Saves *saves, FileRun text)
{
    while (text.length < LONGEST_TEXT &&
           is_constant(saves, (FileRun){text.offset, text.length + 1}) &&
           mark_is_text(saves, (FileRun){text.offset, text.length + 1}))
        text.length++;
    return text;
}

/* Random bytes in a row are seldom all letters, and more seldom still of one case. */
static gboolean reads_as_words(const Saves *saves, FileRun text)
{
    guint rises = 0;
    for (gsize at = text.offset + 1; at < run_end(text); at++)
        rises += g_ascii_islower(saves->data[0][at - 1]) && !g_ascii_islower(saves->data[0][at]) &&
                 g_ascii_isalnum(saves->data[0][at]);
    return text.length >= SHORTEST_TEXT && rises * SHORTEST_TEXT < text.length &&
           count_telling_bytes(saves, text) >= MAGIC;
}

static void add_texts(const Saves *saves, FileRun own, GArray *marks)
{
    for (FileRun run = {own.offset, SHORTEST_TEXT};
         run_end(run) <= run_end(own) && marks->len < MOST_TEXTS; run.offset++) {
        if (!mark_is_text(saves, run) || !is_constant(saves, run))
            continue;
        const FileRun text = extend_text(saves, run);
        if (reads_as_words(saves, text) && is_free(marks, text))
            g_array_append_val(marks, text);
        run.offset += text.length;
    }
}

/* Far apart, so that one change of the game's state is unlikely to reach them all. */
static void add_windows(const Saves *saves, FileRun own, GArray *marks)
{
    for (FileRun run = {own.offset, WINDOW};
         run_end(run) <= run_end(own) && marks->len < MOST_MARKS; run.offset++)
        if (count_telling_bytes(saves, run) >= MAGIC && is_constant(saves, run) &&
            is_free(marks, run)) {
            g_array_append_val(marks, run);
            run.offset += MIN(own.length / MOST_MARKS, 256);
        }
}

static gint compare_offsets(gconstpointer a, gconstpointer b)
{
    const FileRun *left = a;
    const FileRun *right = b;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

GArray *marks_find(const Saves *saves, gsize key)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(FileRun));
    const FileRun own = find_own_bytes(saves, key);
    FileRun magic = {own.offset, own.offset % PLAYSTATION_CARD.block_size == MAGIC ? TITLE : MAGIC};
    const gboolean is_title = magic.length == TITLE;
    if ((own.offset == 0 || is_title) && is_constant(saves, magic) &&
        count_telling_bytes(saves, magic) >= MAGIC - 1) {
        /* A short word may be followed by the hero's name, and a long one by the sequel's. */
        const FileRun text = extend_text(saves, magic);
        magic = !is_title && text.length > SHORTEST_TEXT + MAGIC ? text : magic;
        g_array_append_val(marks, magic);
        if (is_title || mark_is_text(saves, (FileRun){0, MAGIC - 1}) ||
            mark_is_text(saves, (FileRun){1, MAGIC - 1}))
            return marks;
    }
    const guint before = marks->len;
    add_texts(saves, own, marks);
    /* A text further in may be the name of a place. */
    if (marks->len == before || g_array_index(marks, FileRun, before).offset > own.offset + TITLE)
        add_windows(saves, own, marks);
    g_array_sort(marks, compare_offsets);
    return marks;
}
