/* The descriptions that come with savefs, from this folder. */
#pragma once

#include "formats/model/format.h"

/* What make_table.c finds in one of them when savefs is built. */
typedef struct {
    const char *name;
    const char *text;
    const char *name_rule;
    FileClaim claim;
    const char *syntax;
    gboolean has_layers;
    gboolean claims_files;
} ShippedRow;

extern const ShippedRow SHIPPED_ROWS[]; /* up to one with no name */

/* The texts in its subfolders, by names such as "shared/pokemon": those that descriptions import,
 * and in "version1" those for the trees that have no version. */
extern const ShippedRow SHIPPED_PARTS[];
const char *shipped_part(const char *name); /* or NULL */

const char *shipped_text(const char *name);   /* or NULL */
Format *shipped_format_new(const char *name); /* or NULL */

/* Appends those that apply with no option to an array of Formats. Each only stands for its format
 * (FormatOps.make_full), which is loaded when a file's name and its first bytes fit. */
void shipped_add_automatic(GPtrArray *formats);

/* All of them, as an array of Formats; and their names, as "chips, doom". */
GPtrArray *shipped_formats(void);
char *shipped_names(void);
