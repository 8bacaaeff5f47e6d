#include "tests/unit/support.h"
#include "formats/model/typing.h"

#include "formats/base/armour.h"
#include "formats/base/charset.h"
#include "formats/detect/builtin.h"
#include "formats/edit/validate.h"
#include "formats/print/plot.h"

static const ApplySetting SETTING = {"name"};

const GPtrArray *builtin_catalog(void)
{
    static GPtrArray *catalog;
    if (!catalog) {
        catalog = formats_new();
        builtin_formats_add(catalog, NULL);
    }
    return catalog;
}

const Format *format_named(const char *name)
{
    return detector_named(builtin_catalog(), name);
}

GString *small_save(void)
{
    GString *text = g_string_new("KNKF 3 -1 1 -1\r1,2,\r2,0,M\r");
    for (int square = 3; square <= 40; square++)
        g_string_append(text, "0,0,\r");
    return g_string_append(text, "2\r1\r"
                                 "Zo\x91,1,0,,Chance 1,0,1500,8,active,0,0,0,x\r"
                                 "Hat,2,0,In Jail,,1,-20,11,active,20,1,1,x\r"
                                 "3 1\r4 2 3 1\r2 1\r");
}

void replace_once(GString *text, const char *old, const char *new)
{
    g_assert_cmpuint(g_string_replace(text, old, new, 1), ==, 1);
}

static Document *try_read(const char *kind, const GString *file, Problem **damage)
{
    g_autoptr(GBytes) bytes = g_bytes_new(file->str, file->len);
    return format_named(kind)->ops->load(format_named(kind), bytes, NULL, NULL, damage);
}

Document *must_read(const char *kind, const GString *file)
{
    g_autoptr(Problem) damage = NULL;
    Document *document = try_read(kind, file, &damage);
    if (!document)
        g_error("line %u: %s", damage->line, damage->message);
    return document;
}

char *damage_of(const char *kind, const GString *file)
{
    g_autoptr(Problem) damage = NULL;
    g_assert_null(try_read(kind, file, &damage));
    return g_strdup_printf("%u: %s", damage->line, damage->message);
}

const char *value_of(const Document *document, const char *path, const char *key)
{
    const Record *record = document_record(document, path);
    for (guint i = 0; i < record->kind->n_fields; i++)
        if (g_str_equal(record->kind->fields[i].key, key))
            return record->values[i];
    g_error("%s has no key %s", path, key);
}

char *text_at(const Document *document, const char *path)
{
    const Record *record = document_record(document, path);
    return g_string_free(text_print(record), FALSE);
}

Edit *edit_of(const Document *document, const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    return edit_new(path, bytes, NULL);
}

static Document *try_apply(const Document *document, const char *path, const char *text, char **why)
{
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    g_autoptr(Edit) edit = edit_of(document, path, text);
    g_ptr_array_add(edits, edit);
    Document *result = document_apply(document, edits, &SETTING);
    const Problem *problem = result ? NULL : edit->problems->pdata[0];
    *why = problem ? g_strdup_printf("%u: %s", problem->line, problem->message) : NULL;
    return result;
}

Document *must_apply(const Document *document, const char *path, const char *text)
{
    g_autofree char *why = NULL;
    Document *result = try_apply(document, path, text, &why);
    if (!result)
        g_error("%s: %s", path, why);
    return result;
}

char *refusal_of(const Document *document, const char *path, const char *text)
{
    char *why = NULL;
    g_assert_null(try_apply(document, path, text, &why));
    return why;
}

void assert_bytes(GBytes *actual, const GString *expected)
{
    g_autofree char *got = percent_encode(bytes_of_gbytes(actual));
    g_autofree char *wanted = percent_encode(bytes_of_string(expected));
    g_assert_cmpstr(got, ==, wanted);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("\"%s\" lacks \"%s\"", text, part);
}

static gboolean add_text(const char *path, const Member *member, gpointer edits)
{
    if (member_is_directory(member))
        return TRUE;
    g_autoptr(GBytes) text = record_content(member->record);
    g_assert_true(text_shows(bytes_of_gbytes(text), member->record));
    g_ptr_array_add(edits, edit_new(path, text, NULL));
    return TRUE;
}

void assert_packs(const Document *document)
{
    g_autoptr(GPtrArray) edits = edits_new();
    member_walk(&document->root, "", add_text, edits);
    g_autoptr(Document) packed = document_build(document->format, edits, "other name");
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        if (edit->problems->len > 0)
            g_error("%s: %s", edit->path, ((Problem *)edit->problems->pdata[0])->message);
    }
    g_assert_true(g_bytes_equal(packed->bytes, document->bytes));
}

gboolean assert_lossless(const Format *format, GBytes *bytes)
{
    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) document = format->ops->load(format, bytes, NULL, NULL, &damage);
    g_autoptr(Problem) probed = NULL;
    g_autoptr(Document) loaded = NULL;
    g_assert_true(document || format->ops->probe(format, bytes, &loaded, &probed) != PROBE_GOOD);
    if (!document)
        return FALSE;
    assert_packs(document);

    g_autoptr(GArray) faults = faults_new();
    document_warn(document, &(Surroundings){0}, faults);
    g_autoptr(GString) svg = g_string_new(NULL);
    format->ops->draw(document, "name", &(Surroundings){0}, svg);
    g_autoptr(GMarkupParseContext) xml =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(xml, svg->str, (gssize)svg->len, NULL));
    return TRUE;
}

Document *small_map(void)
{
    static const char BYTES[] = "60\ncave.png\n500\n\1\0\0\0\11\0\0\0\100\0\0\0\310\0\0\0";
    g_autoptr(GString) file = g_string_new_len(BYTES, sizeof BYTES - 1);
    return must_read("hmb", file);
}

static gboolean put_anew(const char *path, const Member *member, gpointer document)
{
    const gboolean directory = member_is_directory(member);
    document_put_member(document, path,
                        directory ? (Member){member->address, .directory = directory_new()}
                                  : member_copy(member));
    return TRUE;
}

void assert_loads_alike(const Document *document)
{
    const Format *format = document->format;
    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) loaded =
        format->ops->load(format, document->bytes, document->numbering, NULL, &damage);
    g_assert_nonnull(loaded);
    g_assert_true(member_equal(&document->root, &loaded->root, TRUE));
}

Document *encode_both_ways(Document *meant, FormatExtent extent)
{
    const Format *format = meant->format;
    g_autoptr(Document) plain = document_new(format);
    plain->marks = meant->marks;
    g_auto(Fault) fault = {0};
    g_auto(Fault) plain_fault = {0};
    member_walk(&meant->root, "", put_anew, plain);
    Document *quick = format->ops->encode_verified(format, meant, extent, &fault);
    g_autoptr(Document) slow = format->ops->encode_verified(format, plain, extent, &plain_fault);
    g_assert_cmpstr(fault.message, ==, plain_fault.message);
    g_assert_true(!quick == !slow && !quick != !fault.message);
    if (!quick)
        return NULL;
    g_assert_true(g_bytes_equal(quick->bytes, slow->bytes));
    g_assert_true(member_equal(&quick->root, &slow->root, TRUE));
    g_assert_cmpstr(quick->numbering, ==, slow->numbering);
    return quick;
}
