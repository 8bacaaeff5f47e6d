#include "formats/games/knockoffaly/lines.h"

#include "formats/games/knockoffaly/knkf.h"
#include "formats/model/value.h"

enum {
    SLACK = 6,        /* lines that a damaged save may have gained or lost */
    MOST_SQUARES = 30 /* square lines that show a save whose first line does not */
};

gboolean line_find_group_count(const char *line, gsize *start, gsize *end)
{
    g_auto(GStrv) words = words_split(line, BLANKS);
    const guint count = g_strv_length(words);
    *end = 0;
    for (guint i = 0; i < count; i++) {
        *start = *end + strspn(line + *end, BLANKS);
        *end = *start + strlen(words[i]);
        if (i > 0 && is_numeric(words[i]) && g_ascii_strtod(words[i], NULL) == count - 1 - i)
            return TRUE;
    }
    return FALSE;
}

gboolean is_numeric(const char *text)
{
    text += strspn(text, BLANKS);
    text += *text == '-' || *text == '+';
    const gsize whole = strspn(text, "0123456789");
    text += whole;
    const gsize decimals = *text == '.' ? strspn(++text, "0123456789") : 0;
    text += decimals;
    return whole + decimals > 0 && !text[strspn(text, BLANKS)];
}

gboolean is_numeric_or_blank(const char *text)
{
    return is_numeric(text) || !text[strspn(text, BLANKS)];
}

typedef struct {
    gboolean opening;     /* line 1 has its group count */
    gboolean named;       /* and starts with the Finder type */
    guint lines;          /* of lines 2 to 41, those that exist */
    guint squares;        /* those with a number or nothing, then a comma */
    guint short_squares;  /* those with a number or nothing, alone */
    gboolean counts;      /* two numbers alone, about where the players' count and turn go */
    gboolean last_number; /* the line before was a number alone */
} Evidence;

static void weigh_line(Evidence *evidence, guint number, char *line)
{
    if (number == 1) {
        gsize start = 0;
        gsize end = 0;
        evidence->opening = line_find_group_count(line, &start, &end);
        evidence->named = g_str_has_prefix(line, KNKF_FINDER_TYPE " ");
        return;
    }
    const gboolean alone = is_numeric(line);
    evidence->counts |= alone && evidence->last_number && number + SLACK > KNKF_SQUARE_COUNT + 3;
    evidence->last_number = alone;
    if (number > KNKF_SQUARE_COUNT + 1)
        return;
    char *comma = strchr(line, ',');
    if (comma)
        *comma = '\0';
    evidence->lines++;
    if (is_numeric_or_blank(line))
        *(comma ? &evidence->squares : &evidence->short_squares) += 1;
}

gboolean lines_resemble_save(Bytes text)
{
    /* A wrapper takes up some of what is sniffed, so this looks at less, to judge a wrapped save
     * and a bare one alike. */
    text.length = MIN(text.length, SNIFF_SIZE / 2);
    Evidence found = {0};
    TextLine line;
    for (guint number = 1; number <= KNKF_SQUARE_COUNT + 3 + SLACK && line_take(&text, &line);
         number++) {
        g_autofree char *copy = g_strndup(line.content.data, line.content.length);
        weigh_line(&found, number, copy);
    }
    if (!found.opening)
        return found.counts && found.squares >= MOST_SQUARES;
    return found.named || (found.squares >= 3 && found.squares * 2 >= found.lines) ||
           (found.counts && found.squares + found.short_squares >= MOST_SQUARES);
}
