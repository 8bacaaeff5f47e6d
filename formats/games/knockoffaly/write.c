/* Records to the text of a save, in the spelling that `format` describes. */
#include "formats/base/armour.h"
#include "formats/base/charset.h"
#include "formats/base/problem.h"
#include "formats/games/knockoffaly/knkf.h"
#include "formats/games/knockoffaly/lines.h"
#include "formats/games/knockoffaly/spelling.h"
#include "formats/model/value.h"

typedef struct {
    const Document *document;
    const Record *format;
    GHashTable *spelling;
    Charset charset;
    GString *out;
    gsize line_start;
    gsize last_ending; /* the length of the last line's ending, if the line can do without it */
    Fault *fault;      /* the first one stands; writing goes on regardless */
} Writer;

static void put_text(Writer *writer, RecordId id, guint field, Bytes text)
{
    g_autofree char *complaint = NULL;
    if (!charset_encode(writer->charset, text, writer->out, &complaint) && !writer->fault->message)
        fault_at(writer->fault, id, field, "%s", complaint);
}

/* Writes an entry of the spelling, or else `usual`. */
static void put_entry(Writer *writer, const char *place, const char *what, const char *usual)
{
    const char *entry = spelling_get(writer->spelling, place, what);
    const char *text = entry ? entry : usual;
    put_text(writer, record_id(writer->format), SAVE_SPELLING, (Bytes){text, strlen(text)});
}

static void end_line(Writer *writer, const char *place)
{
    const char *name = writer->format->values[SAVE_LINE_ENDING];
    const gsize end = writer->out->len;
    put_entry(writer, place, name, line_ending_bytes(name));
    writer->last_ending = end > writer->line_start ? writer->out->len - end : 0;
    writer->line_start = writer->out->len;
}

/* `text` between the outer blanks of `model`. */
static char *pad_like(const char *model, const char *text)
{
    g_autofree char *core = blanks_trim(model);
    const gsize before = strspn(model, BLANKS);
    return g_strdup_printf("%.*s%s%s", (int)before, model, text, model + before + strlen(core));
}

static char *spell_field(const Writer *writer, const Record *record, guint field)
{
    const Field *spec = &record->kind->fields[field];
    const char *usual = knkf_spell(record->kind, field, record->values[field]);
    g_autofree char *place = record_id_path(record_id(record));
    const char *entry = spelling_get(writer->spelling, place, spec->key);
    if (!entry)
        return g_strdup(usual);
    g_autofree char *value = knkf_value(record->kind, field, entry);
    if (record_is(record, field, value))
        return g_strdup(entry);
    const gboolean blanks_count = spec->type == FIELD_TEXT && !(spec->flags & FIELD_TRIMMED);
    return blanks_count ? g_strdup(usual) : pad_like(entry, usual);
}

static void put_field(Writer *writer, const Record *record, guint field)
{
    g_autofree char *text = spell_field(writer, record, field);
    put_text(writer, record_id(record), field, (Bytes){text, strlen(text)});
}

static void put_count(Writer *writer, const char *what, guint count)
{
    const char *entry = spelling_get(writer->spelling, "count", what);
    if (entry && is_numeric(entry) && g_ascii_strtod(entry, NULL) == count) {
        g_string_append(writer->out, entry);
        return;
    }
    g_autofree char *usual = g_strdup_printf("%u", count);
    g_autofree char *text = pad_like(entry ? entry : "", usual);
    g_string_append(writer->out, text);
}

static void put_items(Writer *writer, const Record *record)
{
    g_autofree char *place = record_id_path(record_id(record));
    const char *entry = spelling_get(writer->spelling, place, "items");
    const guint64 wanted = entry ? g_ascii_strtoull(entry, NULL, 10) : MOST_FIELDS;
    gsize end = writer->out->len;
    for (guint i = 0; i < record->kind->n_fields; i++) {
        if (i > 0)
            g_string_append_c(writer->out, ',');
        const gsize start = writer->out->len;
        put_field(writer, record, i);
        if (i < wanted || writer->out->len > start)
            end = writer->out->len;
    }
    g_string_truncate(writer->out, end);
    put_entry(writer, place, "extra", "");
    end_line(writer, place);
}

static void put_group(Writer *writer, const Kind *kind)
{
    for (guint32 i = 0; i < table_count(writer->document, kind); i++)
        put_items(writer, table_nth(writer->document, kind, i));
}

static void put_opening(Writer *writer, const Record *game)
{
    g_auto(GStrv) owners = words_split(game->values[GAME_GROUP_OWNERS], " ");
    put_field(writer, game, GAME_SIGNATURE);
    put_entry(writer, "game", "gap", " ");
    put_count(writer, "groups", g_strv_length(owners));
    if (owners[0])
        put_entry(writer, "count", "gap", " ");
    put_field(writer, game, GAME_GROUP_OWNERS);
    end_line(writer, "game");
}

static void put_fate(Writer *writer)
{
    const guint32 count = table_count(writer->document, &KNKF_FATE);
    for (guint32 i = 0; i < count; i++) {
        const Record *set = table_nth(writer->document, &KNKF_FATE, i);
        g_autofree char *place = record_id_path(record_id(set));
        put_entry(writer, place, "gap", i == 0 ? "" : " ");
        put_field(writer, set, FATE_POSITION);
    }
    put_entry(writer, "positions", "extra", "");
    end_line(writer, "positions");
    for (guint32 i = 0; i < count; i++) {
        const Record *set = table_nth(writer->document, &KNKF_FATE, i);
        g_autofree char *place = record_id_path(record_id(set));
        put_field(writer, set, FATE_ORDER);
        end_line(writer, place);
    }
}

static void put_trailing_lines(Writer *writer)
{
    const RecordId id = record_id(writer->format);
    g_autoptr(GString) text = percent_decode(writer->format->values[SAVE_TRAILING_TEXT]);
    if (!text) {
        fault_at(writer->fault, id, SAVE_TRAILING_TEXT, "expected two hex digits after each %%");
        return;
    }
    Bytes rest = bytes_of_string(text);
    TextLine line;
    for (guint number = 1; line_take(&rest, &line); number++) {
        g_autofree char *place = g_strdup_printf("trailing/%u", number);
        put_text(writer, id, SAVE_TRAILING_TEXT, line.content);
        end_line(writer, place);
    }
}

static void put_save(Writer *writer)
{
    const Record *game = table_nth(writer->document, &KNKF_GAME, 0);
    if (writer->charset == CHARSET_UTF8 && record_is(writer->format, SAVE_BYTE_ORDER_MARK, "yes"))
        g_string_append(writer->out, BYTE_ORDER_MARK);
    put_opening(writer, game);
    put_group(writer, &KNKF_SQUARES);
    put_count(writer, "players", table_count(writer->document, &KNKF_PLAYERS));
    end_line(writer, "count");
    put_field(writer, game, GAME_CURRENT_PLAYER);
    end_line(writer, "turn");
    put_group(writer, &KNKF_PLAYERS);
    put_fate(writer);
    put_trailing_lines(writer);
    if (record_is(writer->format, SAVE_LAST_LINE_ENDING, "no"))
        g_string_truncate(writer->out, writer->out->len - writer->last_ending);
}

GString *knkf_write_text(const Document *document, Fault *fault)
{
    const Record *format = document_format(document);
    g_autofree char *bad = NULL;
    g_autoptr(GHashTable) spelling = spelling_parse(format->values[SAVE_SPELLING], &bad);
    if (bad) {
        g_autofree char *quoted = quote(bad);
        fault_at(fault, record_id(format), SAVE_SPELLING, "expected PLACE:WHAT=TEXT, found %s",
                 quoted);
        return NULL;
    }
    g_autoptr(GString) out = g_string_sized_new(1024);
    fault_clear(fault);
    put_save(&(Writer){.document = document,
                       .format = format,
                       .spelling = spelling,
                       .charset = charset_named(format->values[SAVE_ENCODING]),
                       .out = out,
                       .fault = fault});
    return fault->message ? NULL : g_steal_pointer(&out);
}

GBytes *knkf_write(const Document *document, Fault *fault)
{
    GString *text = knkf_write_text(document, fault);
    return text ? g_string_free_to_bytes(text) : NULL;
}
