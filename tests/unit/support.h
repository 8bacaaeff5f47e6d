/* What the unit tests and the fuzz targets share. */
#pragma once

#include "formats/detect/detector.h"
#include "formats/edit/pack.h"
#include "formats/games/builtin/tables.h"

#define ADD_TEST(function) g_test_add_func("/" #function, function)
/* For a file that defines Fixture, set_up and tear_down. */
#define ADD_CASE(function) g_test_add("/" #function, Fixture, NULL, set_up, function, tear_down)

/* The built-in formats, with no options. */
const GPtrArray *builtin_catalog(void);
const Format *format_named(const char *name);

/* A small save, written out: two players, and two fate sets. */
GString *small_save(void);
Document *small_map(void);

/* Replaces the first `old`, which must be there. */
void replace_once(GString *text, const char *old, const char *new);

/* Reads a file that must load. */
Document *must_read(const char *kind, const GString *file);
/* Why a file that must not load does not, as "line: message". */
char *damage_of(const char *kind, const GString *file);

const char *value_of(const Document *document, const char *path, const char *key);
char *text_at(const Document *document, const char *path);

Edit *edit_of(const Document *document, const char *path, const char *text);
/* The document after a text that must be accepted. */
Document *must_apply(const Document *document, const char *path, const char *text);
/* Why a text that must be refused is, as "line: message". */
char *refusal_of(const Document *document, const char *path, const char *text);

void assert_bytes(GBytes *actual, const GString *expected);
void assert_contains(const char *text, const char *part);

/* The texts of all its records build the same bytes. */
void assert_packs(const Document *document);

/* Its bytes and its numbering load as its very records. */
void assert_loads_alike(const Document *document);

/* Encodes `meant`, and a copy that has lost its origin and its tables and so takes no short cut.
 * The two must agree. Returns the first, or NULL if both are refused. */
Document *encode_both_ways(Document *meant, FormatExtent extent);

/* If the bytes load: they are written back the same, their records' texts build the same bytes,
 * and they can be checked and drawn. Returns whether they load. */
gboolean assert_lossless(const Format *format, GBytes *bytes);
