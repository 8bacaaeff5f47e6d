/* What a format allows, as prose, for `help`. */
#pragma once

#include "formats/model/document.h"

/* Appends the keys of the record at `path`, with meaning and range, or what the directory there
 * holds. FALSE if the format has no such place. */
gboolean help_print_place(const Format *format, const char *path, GString *out);

/* The same for what is called `name` at the top of each format. FALSE if nothing is. */
gboolean help_print_name(const GPtrArray *formats, const char *name, GString *out);

/* Appends the meaning and range of a key, for each record of the formats that has it, at any depth.
 * FALSE if none does. */
gboolean help_print_key(const GPtrArray *formats, const char *key, GString *out);

/* Appends what the game's files are called, and all its records with their keys. */
void help_print_game(const Format *format, GString *out);

/* "Chrono Trigger", or "a Gold Miner map" */
const char *help_game_title(const Format *format);
/* Whether each of the words is in the game's name or title, whatever their case and accents. */
gboolean help_game_matches(const Format *format, const char *words);

/* "a Knockoffaly save, or a Gold Miner map named *.hmb" */
char *help_list_formats(const GPtrArray *formats);
