#include "tests/fuzz/trial.h"

#include "formats/edit/apply.h"
#include "formats/edit/finish.h"
#include "formats/ksy/model/slots.h"
#include "formats/ksy/write/patch.h"
#include "formats/print/explanation.h"
#include "tests/unit/support.h"

static gboolean gather(const char *path, const Member *member, gpointer paths)
{
    if (!member_is_directory(member) && !g_str_has_prefix(path, FORMAT_RECORD_NAME))
        g_ptr_array_add(paths, g_strdup(path));
    return ((GPtrArray *)paths)->len < 200;
}

/* Changes a value, lengthens a raw file, or removes a record. */
static void try_edit(const Document *document, const char *path, guint choice)
{
    const Record *old = document_record(document, path);
    g_autoptr(Document) meant = document_copy(document);
    g_autoptr(GBytes) longer = g_bytes_new_static("longer", 6);
    if (record_raw(old))
        document_put_record(meant, path, record_new_raw(longer));
    else if (old->kind->n_fields > 0 && choice % 4 > 0)
        document_put_record(meant, path,
                            record_with_value(old, choice / 4 % old->kind->n_fields, "10"));
    else
        document_remove(meant, path);
    g_auto(Fault) fault = {0};

    g_autoptr(Document) inner = document_copy(document->inner);
    const Record *changed = document_record(meant, path);
    if (changed && !g_str_has_prefix(path, FORMAT_RECORD_NAME)) {
        document_put_record(inner, path, record_ref(changed));
        g_autoptr(Document) patched =
            ksy_patch(((const DescribedFormat *)document->format)->description, inner);
        if (patched)
            document_unref(encode_both_ways(meant, EXTENT_RECORDS));
    }
    g_autoptr(Document) edited =
        document_finish(NULL, meant, (FinishOptions){.judged = TRUE}, &fault);
    g_assert_true(!edited != !fault.message);
    if (edited)
        assert_packs(edited);
}

void try_described(const Format *format, GBytes *bytes)
{
    g_autoptr(Explanation) explanation = explanation_new(bytes);
    g_autoptr(GString) text = g_string_new(NULL);
    format->ops->explain(format, explanation);
    explanation_print(explanation, FALSE, text);
    g_assert_true(g_utf8_validate(text->str, (gssize)text->len, NULL));

    g_autoptr(Problem) damage = NULL;
    g_autoptr(Document) document = format->ops->load(format, bytes, NULL, NULL, &damage);
    if (!document)
        return;
    assert_packs(document);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    member_walk(&document->root, "", gather, paths);
    const guint choice = g_bytes_hash(bytes);
    if (paths->len > 0)
        try_edit(document, paths->pdata[choice / 256 % paths->len], choice);
}
