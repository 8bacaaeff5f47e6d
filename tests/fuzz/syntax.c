/* Any of the syntaxes, by the variable FUZZ_SYNTAX. A file that loads must pack, and so must what a
 * few edits make of it. */
#include "formats/edit/finish.h"
#include "formats/ksy/described.h"
#include "formats/print/explanation.h"
#include "tests/fuzz/target.h"

enum {
    MOST_PATHS = 300,
    EDITS = 3,
};

static Format *format_new_of_syntax(void)
{
    g_autofree char *text =
        g_strdup_printf("meta: {id: a, -savefs-syntax: %s}", g_getenv("FUZZ_SYNTAX"));
    g_autoptr(Problem) problem = NULL;
    Format *format = described_format_new("a.ksy", (Bytes){text, strlen(text)}, NULL, &problem);
    g_assert_nonnull(format);
    return format;
}

static gboolean gather(const char *path, const Member *member, gpointer paths)
{
    if (!g_str_has_prefix(path, FORMAT_RECORD_NAME))
        g_ptr_array_add(paths, g_strdup(path));
    return ((GPtrArray *)paths)->len < MOST_PATHS;
}

static Document *type_into(const Document *document, const char *path, GRand *random)
{
    static const char *const VALUES[] = {
        " = 1",     " = -7.5",      " = a longer \u00e9 text", " =", " = true",
        " = 1 2 3", " (removed) =", " = \"\\n\\\"<&]]\""};
    const Kind *kind = document_record(document, path)->kind;
    const char *key = kind->n_fields ? kind->fields[g_rand_int(random) % kind->n_fields].key : "";
    g_autofree char *text =
        g_strconcat(key, VALUES[g_rand_int(random) % G_N_ELEMENTS(VALUES)], "\n", NULL);
    g_autoptr(GPtrArray) edits = edits_new();
    g_ptr_array_add(edits, edit_of(document, path, text));
    return document_apply(document, edits, &(ApplySetting){.file_name = "name"});
}

/* Types a value, removes an entry, or copies an element. NULL if that is refused. */
static Document *edit(const Document *document, GRand *random)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    member_walk(&document->root, "", gather, paths);
    const char *path = paths->pdata[g_rand_int(random) % paths->len];
    const Member *member = document_member(document, path);
    if (!member_is_directory(member) && g_rand_boolean(random))
        return type_into(document, path, random);
    g_autoptr(Document) meant = document_copy(document);
    g_autofree char *list = path_parent(path);
    const Address next = {member->address.slot, member->address.number + 1000};
    g_autofree char *copy = address_path(list, next);
    if (member->address.number > 0 && g_rand_boolean(random))
        document_put_member(meant, copy, member_with_number(member, next.number));
    else
        document_remove(meant, path);
    g_auto(Fault) fault = {0};
    Document *edited = document_finish(NULL, meant, (FinishOptions){.judged = TRUE}, &fault);
    g_assert_true(!edited != !fault.message);
    return edited;
}

static gboolean has_record_of(const char *path, const Member *member, gpointer other)
{
    const Member *own = document_member(other, path);
    g_assert_true(own &&
                  (member_is_directory(member) || record_equal(own->record, member->record)));
    return TRUE;
}

/* A short cut has given the records that printing and parsing give. A reader of the bytes alone
 * might find another `format`. */
static void assert_reads_alike(const Document *document)
{
    const Format *format = document->format;
    g_autoptr(Document) meant = document_copy(document);
    g_clear_pointer(&meant->origin, document_unref);
    g_auto(Fault) fault = {0};
    g_autoptr(Document) slow = format->ops->encode_verified(format, meant, EXTENT_ALL, &fault);
    g_assert_nonnull(slow);
    member_walk(&slow->root, "", has_record_of, (Document *)document);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(Format) format = format_new_of_syntax();
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(Explanation) explanation = explanation_new(bytes);
    g_autoptr(GString) text = g_string_new(NULL);
    format->ops->explain(format, explanation);
    explanation_print(explanation, FALSE, text);

    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) document = NULL;
    if (format->ops->probe(format, bytes, &document, &damage) != PROBE_GOOD) {
        g_assert_null(strstr(damage->message, "could not write it back"));
        return 0;
    }
    if (!document)
        document = format->ops->load(format, bytes, NULL, NULL, &damage);
    assert_packs(document);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_bytes_hash(bytes));
    for (guint i = 0; i < EDITS; i++) {
        Document *edited = edit(document, random);
        if (!edited)
            continue;
        document_unref(document);
        document = edited;
        assert_packs(document);
        assert_reads_alike(document);
    }
    return 0;
}
