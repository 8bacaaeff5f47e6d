#include "fs/game/finder_codes.h"

#include "formats/base/armour.h"
#include "formats/base/charset.h"
#include "formats/layers/mac/macfile.h"
#include "formats/layers/mac/wrapper.h"
#include "fs/game/private.h"
#include "fs/source/sidecars.h"

#define FINDER_CREATOR_KEY "finder_creator"

static gboolean lacks_key(const Record *format, const char *key)
{
    return format && g_str_has_prefix(key, "finder_") && kind_find_field(format->kind, key) >= 0 &&
           !record_value(format, key);
}

static gboolean disk_carries(const Game *game, const char *key)
{
    return (g_str_equal(key, FINDER_TYPE_KEY) || g_str_equal(key, FINDER_CREATOR_KEY)) &&
           source_finder_codes(game->file.source, game->file.path);
}

gboolean game_drops_finder_key(const Game *game, const char *key, const Record *before,
                               const Record *after)
{
    return lacks_key(after, key) && !(before && record_value(before, key)) &&
           !disk_carries(game, key);
}

static gboolean set_code(const Game *game, const char *key, const char *value, GString *changes,
                         GError **error)
{
    const Source *source = game->file.source;
    const gboolean is_type = g_str_equal(key, FINDER_TYPE_KEY);
    g_autoptr(GString) text = percent_decode(value);
    g_autoptr(GString) code = g_string_new(NULL);
    g_autofree char *complaint = NULL;
    if (!text || !charset_encode(CHARSET_MACROMAN, bytes_of_string(text), code, &complaint) ||
        code->len != MAC_CODE_LENGTH)
        return fail(error, EBADMSG, "%s: expected four characters of Mac Roman", key);
    const char *old = source_finder_codes(source, game->file.path) + (is_type ? 0 : code->len);
    if (memcmp(old, code->str, code->len) == 0)
        return TRUE;
    if (!(is_type ? finder_type_set : finder_creator_set)(source, game->file.path, code->str,
                                                          error))
        return FALSE;
    if (changes)
        g_string_append_printf(changes, FORMAT_RECORD_NAME ": %s = %s\n", key, value);
    return TRUE;
}

gboolean game_set_finder_codes(const Game *game, const Document *after, Bytes format_text,
                               GError **error)
{
    static const char *const KEYS[] = {FINDER_CREATOR_KEY, FINDER_TYPE_KEY};
    const Record *format = document_format(after);
    g_autoptr(Record) named =
        disk_carries(game, FINDER_TYPE_KEY) ? text_read(format->kind, format_text) : NULL;
    for (gsize i = 0; named && i < G_N_ELEMENTS(KEYS); i++) {
        const char *value = lacks_key(format, KEYS[i]) ? record_value(named, KEYS[i]) : NULL;
        if (value && *value && !set_code(game, KEYS[i], value, NULL, error))
            return FALSE;
    }
    return TRUE;
}

gboolean game_set_finder_codes_of_rows(const Game *game, const Document *before, Rows *rows,
                                       GString *changes, GError **error)
{
    const Record *format = document_format(game->document);
    for (guint r = 0; r < rows->items->len; r++) {
        const Row *row = rows->items->pdata[r];
        for (guint i = 0; g_str_equal(row->path, FORMAT_RECORD_NAME) && i < row->cells->len; i++) {
            const RowCell *cell = &g_array_index(row->cells, RowCell, i);
            if (!cell->text || !*cell->text || !lacks_key(format, cell->key))
                continue;
            if (game_drops_finder_key(game, cell->key, document_format(before), format))
                rows_warn(rows, cell->line, FINDER_KEY_DROPPED, cell->key);
            else if (disk_carries(game, cell->key) &&
                     !set_code(game, cell->key, cell->text, changes, error))
                return FALSE;
        }
    }
    return TRUE;
}
