/* The text of a save to records. Strict about structure, since a line out of place would give
 * every later value a wrong meaning; lenient about values, which are shown as they are. */
#include "formats/base/armour.h"
#include "formats/base/charset.h"
#include "formats/base/problem.h"
#include "formats/games/knockoffaly/knkf.h"
#include "formats/games/knockoffaly/lines.h"
#include "formats/games/knockoffaly/spelling.h"
#include "formats/model/value.h"

typedef struct {
    Bytes rest;
    Charset charset;
    const char *line_ending;
    guint32 line_number;
    gboolean last_line_ended;
    guint32 players;
    Document *document; /* NULL to check the structure alone */
    GString *spelling;
    Problem **damage;
} SaveReader;

static gboolean unexpected(SaveReader *reader, const char *what, const char *line)
{
    g_autofree char *quoted = quote(line);
    *reader->damage = problem_new(reader->line_number, "expected %s, found %s", what, quoted);
    return FALSE;
}

/* The next line as UTF-8; NULL at the end of the text, or with damage set. */
static GString *take_any_line(SaveReader *reader, const char *place)
{
    TextLine line;
    reader->line_number++;
    if (!line_take(&reader->rest, &line))
        return NULL;
    reader->last_line_ended = line.ending.length > 0;
    const char *own = line_ending_name(line.ending);
    if (reader->last_line_ended && !g_str_equal(own, reader->line_ending))
        spelling_add(reader->spelling, place, reader->line_ending, line_ending_bytes(own));
    GString *text = charset_decode(reader->charset, line.content);
    if (!text)
        *reader->damage = problem_new(reader->line_number, "the text is not valid UTF-8");
    return text;
}

static char *take_line(SaveReader *reader, const char *place, const char *what)
{
    g_autoptr(GString) line = take_any_line(reader, place);
    if (line && strlen(line->str) == line->len)
        return g_strdup(line->str);
    if (line)
        *reader->damage = problem_new(reader->line_number, "a NUL byte in %s", what);
    else if (!*reader->damage)
        *reader->damage = problem_new(reader->line_number, "the file ends before %s", what);
    return NULL;
}

/* Gives a field its value. Notes the spelling if it is not ours, or if the value is odd. */
static void take_field(SaveReader *reader, RecordId id, guint field, const char *stored,
                       TableValues *values)
{
    const Field *spec = &id.kind->fields[field];
    char *value = knkf_value(id.kind, field, stored);
    const ValueContext context = {.referable = reader->players};
    if (!g_str_equal(knkf_spell(id.kind, field, value), stored) ||
        value_check(spec, value, &context, NULL) != VALUE_GOOD) {
        g_autofree char *place = record_id_path(id);
        spelling_add(reader->spelling, place, spec->key, stored);
    }
    values_take(values, field, value);
}

static void take_count(SaveReader *reader, const char *what, const char *stored, guint count)
{
    g_autofree char *ours = g_strdup_printf("%u", count);
    if (!g_str_equal(ours, stored))
        spelling_add(reader->spelling, "count", what, stored);
}

static void take_items(SaveReader *reader, RecordId id, const char *line)
{
    g_autofree char *place = record_id_path(id);
    const guint n_fields = id.kind->n_fields;
    g_auto(GStrv) items = g_strsplit(line, ",", (gint)n_fields + 1);
    const guint count = g_strv_length(items);
    g_auto(TableValues) values = {0};
    for (guint i = 0; i < n_fields; i++)
        take_field(reader, id, i, i < count ? items[i] : "", &values);
    if (count != n_fields) {
        g_autofree char *text = count < n_fields ? g_strdup_printf("%u", count)
                                                 : g_strconcat(",", items[n_fields], NULL);
        spelling_add(reader->spelling, place, count < n_fields ? "items" : "extra", text);
    }
    table_put(reader->document, record_from_values(id, &values));
}

/* The squares' lines wait until the number of players says which owners are odd. */
static gboolean take_square_lines(SaveReader *reader, GPtrArray *lines)
{
    for (guint32 number = 1; number <= KNKF_SQUARE_COUNT; number++) {
        g_autofree char *place = record_id_path((RecordId){&KNKF_SQUARES, number});
        char *line = take_line(reader, place, place);
        if (!line)
            return FALSE;
        g_ptr_array_add(lines, line);
        if (!strchr(line, ',') && !is_numeric_or_blank(line))
            return unexpected(reader, "a square's owner, improvements and mortgage", line);
    }
    return TRUE;
}

static gboolean take_player_count(SaveReader *reader)
{
    const char *what = "the number of players";
    g_autofree char *line = take_line(reader, "count", what);
    if (!line)
        return FALSE;
    const double count = is_numeric(line) ? g_ascii_strtod(line, NULL) : -1;
    if (count > RECORD_COUNT_LIMIT)
        return unexpected(reader, "at most 100,000 players", line);
    if (count < 0 || count != (guint32)count)
        return unexpected(reader, what, line);
    reader->players = (guint32)count;
    take_count(reader, "players", line, reader->players);
    return TRUE;
}

static void take_game(SaveReader *reader, const char *opening, gsize count_start, gsize count_end,
                      const char *turn)
{
    const RecordId id = {&KNKF_GAME, 0};
    g_auto(TableValues) values = {0};
    /* One blank on each side of the count is ours; any other is the neighbour's spelling. */
    g_autofree char *signature = g_strndup(opening, count_start - 1);
    g_autofree char *count = g_strndup(opening + count_start, count_end - count_start);
    g_auto(GStrv) owners = words_split(opening + count_end, BLANKS);
    const gsize gap = owners[0] ? 1 : 0;
    if (opening[count_start - 1] != ' ')
        spelling_add(reader->spelling, "game", "gap", "\t");
    if (gap && opening[count_end] != ' ')
        spelling_add(reader->spelling, "count", "gap", "\t");
    take_count(reader, "groups", count, g_strv_length(owners));
    take_field(reader, id, GAME_SIGNATURE, signature, &values);
    take_field(reader, id, GAME_CURRENT_PLAYER, turn, &values);
    take_field(reader, id, GAME_GROUP_OWNERS, opening + count_end + gap, &values);
    table_put(reader->document, record_from_values(id, &values));
}

static gboolean take_board(SaveReader *reader)
{
    gsize start = 0;
    gsize end = 0;
    g_autofree char *opening = take_line(reader, "game", "the signature");
    if (!opening)
        return FALSE;
    if (!line_find_group_count(opening, &start, &end) || strchr(opening + end, ','))
        return unexpected(reader, "a signature, the number of groups and as many owners", opening);
    g_autoptr(GPtrArray) squares = g_ptr_array_new_with_free_func(g_free);
    if (!take_square_lines(reader, squares) || !take_player_count(reader))
        return FALSE;
    const char *what = "the current player's number";
    g_autofree char *turn = take_line(reader, "turn", what);
    if (!turn)
        return FALSE;
    if (!is_numeric_or_blank(turn))
        return unexpected(reader, what, turn);

    if (!reader->document)
        return TRUE;
    take_game(reader, opening, start, end, turn);
    for (guint32 i = 0; i < squares->len; i++)
        take_items(reader, (RecordId){&KNKF_SQUARES, i + 1}, squares->pdata[i]);
    return TRUE;
}

static gboolean take_players(SaveReader *reader)
{
    for (RecordId id = {&KNKF_PLAYERS, 1}; id.number <= reader->players; id.number++) {
        g_autofree char *place = record_id_path(id);
        g_autofree char *line = take_line(reader, place, place);
        if (!line)
            return FALSE;
        /* A name alone is a player; numbers alone are the fate sets, come too early. */
        if (!line[strspn(line, BLANKS "0123456789.+-")])
            return unexpected(reader, "a player's items, split by commas", line);
        if (reader->document)
            take_items(reader, id, line);
    }
    return TRUE;
}

static gboolean take_fate_set(SaveReader *reader, RecordId id, const char *gap,
                              const char *position)
{
    g_autofree char *place = record_id_path(id);
    g_autofree char *order = take_line(reader, place, place);
    if (!order || !reader->document)
        return order != NULL;
    if (!g_str_equal(gap, id.number == 1 ? "" : " "))
        spelling_add(reader->spelling, place, "gap", gap);
    g_auto(TableValues) values = {0};
    take_field(reader, id, FATE_POSITION, position, &values);
    take_field(reader, id, FATE_ORDER, order, &values);
    table_put(reader->document, record_from_values(id, &values));
    return TRUE;
}

static gboolean take_fate(SaveReader *reader)
{
    const char *what = "the fate sets' positions";
    g_autofree char *line = take_line(reader, "positions", what);
    if (!line)
        return FALSE;
    g_auto(GStrv) positions = words_split(line, BLANKS);
    for (guint32 i = 0; positions[i]; i++)
        if (!is_numeric(positions[i]) || i >= RECORD_COUNT_LIMIT)
            return unexpected(reader, what, line);

    const char *at = line;
    for (guint32 i = 0; positions[i]; i++) {
        g_autofree char *gap = g_strndup(at, strspn(at, BLANKS));
        if (!take_fate_set(reader, (RecordId){&KNKF_FATE, i + 1}, gap, positions[i]))
            return FALSE;
        at += strlen(gap) + strlen(positions[i]);
    }
    if (*at)
        spelling_add(reader->spelling, "positions", "extra", at);
    return TRUE;
}

static gboolean take_trailing_lines(SaveReader *reader, TableValues *format)
{
    if (reader->rest.length > RECORD_SIZE_LIMIT) {
        *reader->damage = problem_new(reader->line_number + 1,
                                      "too large: over 1 MiB of text follows the last fate set");
        return FALSE;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint number = 1; reader->rest.length > 0; number++) {
        g_autofree char *place = g_strdup_printf("trailing/%u", number);
        g_autoptr(GString) line = take_any_line(reader, place);
        if (!line)
            return FALSE;
        g_string_append_c(g_string_append_len(text, line->str, (gssize)line->len), '\n');
    }
    if (text->len)
        values_take(format, SAVE_TRAILING_TEXT, percent_encode(bytes_of_string(text)));
    return TRUE;
}

static Charset guess_charset(Bytes text, const char *line_ending)
{
    gboolean ascii = TRUE;
    gboolean mac_letters = FALSE; /* these bytes are control characters in Latin-1 */
    for (gsize i = 0; i < text.length; i++) {
        const guchar byte = (guchar)text.data[i];
        ascii &= byte < 0x80;
        mac_letters |= byte >= 0x80 && byte < 0xa0;
    }
    const gboolean from_mac = g_str_equal(line_ending, "cr");
    if (ascii ? !from_mac : utf8_is_valid(text))
        return CHARSET_UTF8;
    return from_mac || mac_letters ? CHARSET_MACROMAN : CHARSET_LATIN1;
}

Bytes knkf_detect_spelling(Bytes text, TableValues *format, Guesses *guesses)
{
    Bytes peek = text;
    TextLine first;
    line_take(&peek, &first);
    const char *ending = line_ending_name(first.ending);
    const char *given =
        guesses ? g_hash_table_lookup(guesses, KNKF_SPELLING.fields[SAVE_ENCODING].key) : NULL;
    Charset charset = CHARSET_UTF8;
    if (bytes_skip_mark(&text))
        values_take(format, SAVE_BYTE_ORDER_MARK, g_strdup("yes"));
    else
        charset = given ? charset_named(given) : guess_charset(text, ending);
    values_take(format, SAVE_LINE_ENDING, g_strdup(ending));
    values_take(format, SAVE_ENCODING, g_strdup(CHARSET_NAMES[charset]));
    return text;
}

static gboolean take_save(SaveReader *reader, TableValues *format, Guesses *guesses)
{
    if (bytes_are_utf16(reader->rest)) {
        *reader->damage = problem_new(1, "the text is UTF-16, which the game cannot read; convert "
                                         "it with iconv -f UTF-16 -t UTF-8");
        return FALSE;
    }
    reader->rest = knkf_detect_spelling(reader->rest, format, guesses);
    reader->line_ending = format->of[SAVE_LINE_ENDING];
    reader->charset = charset_named(format->of[SAVE_ENCODING]);
    values_take(format, SAVE_KIND, g_strdup(KNKF_NAME));
    return take_board(reader) && take_players(reader) && take_fate(reader) &&
           take_trailing_lines(reader, format);
}

/* A save that an editor stored as UTF-16 is recognised, so that it can be reported. */
static gboolean is_save_text(Bytes text)
{
    if (!bytes_are_utf16(text))
        return lines_resemble_save(text);
    g_autoptr(GString) narrow = g_string_new(NULL);
    for (gsize i = 2; i < MIN(text.length, SNIFF_SIZE); i++)
        if (text.data[i])
            g_string_append_c(narrow, text.data[i]);
    return lines_resemble_save(bytes_of_string(narrow));
}

/* A MacBinary header starts with a NUL, and may pass for the start of a long first line. */
static gboolean is_bare_save(Bytes bytes)
{
    return bytes.length > 0 && bytes.data[0] != '\0' && is_save_text(bytes);
}

gboolean knkf_sniff(const Format *self, FormatCandidate candidate, GBytes *head)
{
    return is_bare_save(bytes_of_gbytes(head));
}

gboolean knkf_skim(GBytes *bytes, Guesses *guesses)
{
    const Bytes text = bytes_of_gbytes(bytes);
    if (!is_bare_save(text))
        return FALSE;
    g_auto(TableValues) format = {0};
    g_autoptr(GString) spelling = g_string_new(NULL);
    g_autoptr(Problem) damage = NULL;
    SaveReader reader = {.rest = text, .spelling = spelling, .damage = &damage};
    /* Even with an entry of spelling for each byte, no record of so short a text is too large. */
    return text.length <= RECORD_SIZE_LIMIT / 256 && take_save(&reader, &format, guesses);
}

Document *knkf_read_text(const Format *self, Bytes text, TableValues *format, Guesses *guesses,
                         Problem **damage)
{
    g_autoptr(Document) document = table_document_new(self);
    g_autoptr(GString) spelling = g_string_new(NULL);
    SaveReader reader = {
        .rest = text, .document = document, .spelling = spelling, .damage = damage};
    if (!take_save(&reader, format, guesses))
        return NULL;
    if (!reader.last_line_ended)
        values_take(format, SAVE_LAST_LINE_ENDING, g_strdup("no"));
    if (spelling->len)
        values_take(format, SAVE_SPELLING, g_strdup(spelling->str));
    table_put(document, record_from_values((RecordId){&KNKF_SPELLING, 0}, format));
    return g_steal_pointer(&document);
}

Document *knkf_read(const Format *self, GBytes *bytes, Guesses *guesses, Problem **damage)
{
    const Bytes text = bytes_of_gbytes(bytes);
    g_auto(TableValues) format = {0};
    if (!is_bare_save(text)) {
        *damage = problem_new(1, "expected a signature and 40 squares, as a save starts");
        return NULL;
    }
    values_take(&format, SAVE_WRAPPER, g_strdup(WRAPPER_NAMES[0]));
    return knkf_read_text(self, text, &format, guesses, damage);
}
