/* The list of formats, and the names of their records. */
#pragma once

#include "formats/schema.h"

#define FORMAT_RECORD_NAME "format"

/* NULL-terminated, in the order in which they are tried. */
const Format *const *format_list(void);
const Format *format_named(const char *name);

gboolean format_suits_name(const Format *format, const char *file_name);

gboolean name_has_game_suffix(const char *file_name);

/* The format that a file claims by its name and first bytes, or NULL for any other file. */
const Format *format_recognise(const char *file_name, GBytes *head);

gboolean file_name_is_picture(const char *file_name);

/* The field that the option `key` answers, or NULL. */
const Field *format_guessed_field(const char *key);

/* The kind whose record or directory has this name in a game directory, or NULL. */
const Kind *format_kind(const Format *format, const char *name);

/* The record that a file is, or none. `group` is its directory's kind; NULL in the game's own. */
RecordId record_id_of_name(const Format *format, const Kind *group, const char *name);
RecordId record_id_of_path(const Format *format, const char *path);

char *record_id_name(RecordId id); /* "07" */
char *record_id_path(RecordId id); /* "squares/07" */

/* An id as the key of a direct hash table. Keys sort in file order. */
gpointer record_id_key(RecordId id);
RecordId record_id_of_key(const Format *format, gconstpointer key);
