/* `savefs explain` for the text of a save. Each field takes the separator behind it. */
#include "formats/base/charset.h"
#include "formats/games/knockoffaly/knkf.h"
#include "formats/games/knockoffaly/lines.h"
#include "formats/model/value.h"
#include "formats/print/explanation.h"

typedef struct {
    Explanation *explanation;
    Bytes save;
    Charset charset;
    Bytes rest;
    guint32 lines_left; /* before the one that is damaged */
    TextLine line;
    gsize taken; /* of the line */
} SaveWalk;

static gboolean next_line(SaveWalk *walk)
{
    walk->taken = 0;
    return walk->lines_left > 0 && walk->lines_left-- > 0 && line_take(&walk->rest, &walk->line);
}

/* Takes the line up to `end`, and one separator or the line's ending. */
static char *take(SaveWalk *walk, gsize end, ExplanationSpan *span)
{
    const Bytes content = walk->line.content;
    const Bytes text = {content.data + walk->taken, MAX(end, walk->taken) - walk->taken};
    const gsize at = (gsize)(text.data - walk->save.data);
    const gsize length = text.length + (end < content.length ? 1 : walk->line.ending.length);
    *span = (ExplanationSpan){.offset = at, .bytes = {text.data, length}};
    walk->taken += text.length + 1;
    g_autoptr(GString) decoded = charset_decode(walk->charset, text);
    return g_strdup(decoded ? decoded->str : "");
}

static void take_field(SaveWalk *walk, gsize end, RecordId id, guint field)
{
    ExplanationSpan span;
    g_autofree char *stored = take(walk, end, &span);
    g_autofree char *value = knkf_value(id.kind, field, stored);
    g_autofree char *path = record_id_path(id);
    explanation_add_field(walk->explanation, span, path, &id.kind->fields[field], value);
}

static guint64 take_count(SaveWalk *walk, gsize end, const char *name)
{
    ExplanationSpan span;
    g_autofree char *stored = take(walk, end, &span);
    explanation_add(walk->explanation, span, name, g_strstrip(stored));
    return g_ascii_strtoull(stored, NULL, 10);
}

static void take_items(SaveWalk *walk, RecordId id)
{
    const Bytes line = walk->line.content;
    for (guint field = 0; field < id.kind->n_fields && walk->taken <= line.length; field++) {
        const char *comma = memchr(line.data + walk->taken, ',', line.length - walk->taken);
        take_field(walk, comma ? (gsize)(comma - line.data) : line.length, id, field);
    }
}

static void take_opening(SaveWalk *walk)
{
    const RecordId id = {&KNKF_GAME, 0};
    g_autofree char *line = g_strndup(walk->line.content.data, walk->line.content.length);
    gsize start = 0;
    gsize end = 0;
    if (!line_find_group_count(line, &start, &end))
        return;
    take_field(walk, start - 1, id, GAME_SIGNATURE);
    take_count(walk, end, "(the number of groups)");
    if (end < walk->line.content.length)
        take_field(walk, walk->line.content.length, id, GAME_GROUP_OWNERS);
}

static void take_fate(SaveWalk *walk)
{
    g_autofree char *line = g_strndup(walk->line.content.data, walk->line.content.length);
    guint32 count = 0;
    for (gsize at = strspn(line, BLANKS); line[at]; at += strspn(line + at, BLANKS)) {
        at += strcspn(line + at, BLANKS);
        take_field(walk, at, (RecordId){&KNKF_FATE, ++count}, FATE_POSITION);
    }
    for (guint32 number = 1; number <= count && next_line(walk); number++)
        take_field(walk, walk->line.content.length, (RecordId){&KNKF_FATE, number}, FATE_ORDER);
}

void knkf_explain(const Format *self, Explanation *explanation)
{
    const Bytes save = bytes_of_gbytes(explanation->bytes);
    g_auto(TableValues) format = {0};
    Problem *damage = NULL;
    document_unref(knkf_read_text(self, save, &format, self->guesses, &damage));
    const char *encoding = format.of[SAVE_ENCODING];
    SaveWalk walk = {explanation, save, encoding ? charset_named(encoding) : CHARSET_MACROMAN, save,
                     damage ? MAX(damage->line, 1) - 1 : G_MAXUINT32};
    if (damage)
        g_ptr_array_add(explanation->failures, damage);
    const gsize mark = format.of[SAVE_BYTE_ORDER_MARK] ? strlen(BYTE_ORDER_MARK) : 0;
    if (mark)
        explanation_add(explanation, (ExplanationSpan){.bytes = {save.data, mark}},
                        "format/byte_order_mark", "yes");
    walk.rest = (Bytes){save.data + mark, save.length - mark};

    if (next_line(&walk))
        take_opening(&walk);
    for (guint32 number = 1; number <= KNKF_SQUARE_COUNT && next_line(&walk); number++)
        take_items(&walk, (RecordId){&KNKF_SQUARES, number});
    const guint64 players =
        next_line(&walk) ? take_count(&walk, walk.line.content.length, "(the number of players)")
                         : 0;
    if (next_line(&walk))
        take_field(&walk, walk.line.content.length, (RecordId){&KNKF_GAME, 0}, GAME_CURRENT_PLAYER);
    for (guint32 number = 1; number <= players && next_line(&walk); number++)
        take_items(&walk, (RecordId){&KNKF_PLAYERS, number});
    if (next_line(&walk))
        take_fate(&walk);
}
