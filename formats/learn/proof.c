#include "formats/learn/proof.h"

#include "formats/edit/apply.h"
#include "formats/ksy/described.h"
#include "formats/learn/keys/shown.h"

typedef struct {
    const Findings *findings;
    Trial trial;
    Format *format;
    GPtrArray *documents;
} Proof;

static void proof_clear(Proof *proof)
{
    g_clear_pointer(&proof->documents, g_ptr_array_unref);
    g_clear_pointer(&proof->format, format_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proof, proof_clear)

static char *proof_load(Proof *proof)
{
    g_autoptr(Problem) mistake = NULL;
    char *complaint = NULL;
    const Bytes text = {proof->trial.text, strlen(proof->trial.text)};
    proof->format = described_format_new("learned.ksy", text, proof->trial.importer, &mistake);
    if (!proof->format)
        return g_strdup_printf("line %u: %s", mistake->line, mistake->message);
    proof->documents = shown_load(proof->findings->lesson, proof->format, &complaint);
    return complaint;
}

static const char *record_of(const Proof *proof, const Located *key)
{
    if (key->record)
        return key->record;
    return proof->trial.bits && located_place(key, 0)->coding == CODING_BITS ? proof->trial.bits
                                                                             : FIELDS_NAME;
}

static const char *name_of(const Located *key)
{
    return key->record ? key->name : key->wanted->key;
}

static gboolean is_edited(const Located *key, guint from, guint to)
{
    return located_is_found(key) && key->wanted->texts[to] &&
           g_strcmp0(key->wanted->texts[from], key->wanted->texts[to]) != 0;
}

/* The value is taken as the other save shows it, since the screen may have rounded it. */
static void add_line(const Proof *proof, const Located *key, guint save, GPtrArray *edits)
{
    const Record *record = document_record(proof->documents->pdata[save], record_of(proof, key));
    const char *name = name_of(key);
    const int index = record ? kind_find_field(record->kind, name) : -1;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = edits->len; i-- > 0;) {
        const Edit *edit = edits->pdata[i];
        if (!g_str_equal(edit->path, record_of(proof, key)))
            continue;
        g_string_append_len(text, g_bytes_get_data(edit->text, NULL),
                            (gssize)g_bytes_get_size(edit->text));
        g_ptr_array_remove_index(edits, i);
    }
    if (index >= 0 && record->values[index])
        text_print_field(&record->kind->fields[index], record->values[index], text);
    else
        g_string_append_printf(text, "%s = %s", name, key->wanted->texts[save]);
    g_autoptr(GBytes) bytes =
        g_string_free_to_bytes(g_string_append_c(g_steal_pointer(&text), '\n'));
    Edit *edit = edit_new(record_of(proof, key), bytes, NULL);
    edit->partial = edit->stored = TRUE;
    g_ptr_array_add(edits, edit);
}

static guint partner_of(const Proof *proof, guint save)
{
    return save + 1 < proof->documents->len ? save + 1 : save - 1;
}

/* A save with the values of its partner; or NULL with a complaint. */
static Document *edit_save(const Proof *proof, guint save, char **complaint)
{
    const Findings *findings = proof->findings;
    g_autoptr(GPtrArray) edits = edits_new();
    for (guint k = 0; k < findings->lesson->n_wanted; k++)
        if (is_edited(&findings->keys[k], save, partner_of(proof, save)))
            add_line(proof, &findings->keys[k], partner_of(proof, save), edits);
    if (edits->len == 0)
        return document_ref(proof->documents->pdata[save]);
    Document *edited = document_apply(proof->documents->pdata[save], edits,
                                      &(ApplySetting){findings->lesson->file_names[save]});
    const char *reason = "it is refused";
    for (guint i = 0; i < edits->len; i++) {
        const GPtrArray *problems = ((const Edit *)edits->pdata[i])->problems;
        reason =
            problems && problems->len ? ((const Problem *)problems->pdata[0])->message : reason;
    }
    *complaint =
        edited ? NULL : g_strdup_printf("an edit of %s: %s", findings->lesson->paths[save], reason);
    return edited;
}

static char *check_values(const Proof *proof, guint save)
{
    const Findings *findings = proof->findings;
    const Document *document = proof->documents->pdata[save];
    for (char **remark = document->remarks; remark && *remark; remark++)
        if (strstr(*remark, "the checksum is "))
            return g_strdup_printf("%s: %s", findings->lesson->paths[save], *remark);
    for (guint k = 0; k < findings->lesson->n_wanted; k++) {
        const Located *key = &findings->keys[k];
        const char *name = located_is_found(key) && key->wanted->texts[save] ? name_of(key) : NULL;
        if (name && !shown_is_value(key->wanted, save,
                                    document_record(document, record_of(proof, key)), name))
            return g_strdup_printf("%s does not show its %s", findings->lesson->paths[save],
                                   key->wanted->key);
    }
    return NULL;
}

static gboolean has_same_value(const Place *place, const guint8 *a, const guint8 *b)
{
    gint64 one = 0;
    gint64 other = 0;
    if (place->coding != CODING_TEXT)
        return place_read(place, a, &one) && place_read(place, b, &other) && one == other;
    gsize length = 0;
    while (length < place->run.length && b[place->run.offset + length++] != place->text.filler)
        continue;
    return memcmp(a + place->run.offset, b + place->run.offset, length) == 0;
}

static char *check_bytes(const Proof *proof, guint save, Bytes edited)
{
    const Findings *findings = proof->findings;
    const Saves *saves = &findings->saves;
    const char *path = findings->lesson->paths[save];
    const guint partner = partner_of(proof, save);
    const guint8 *data = (const guint8 *)edited.data;
    if (edited.length != g_bytes_get_size(saves->bytes[save]))
        return findings_count_rules(findings)
                   ? g_strdup_printf("an edit changes the size of %s", path)
                   : NULL;
    for (gsize at = 0; findings->packing && at < saves->size; at++)
        if (data[at] != saves->data[save][at] && saves->uses[at] != BYTE_KEY &&
            saves->uses[at] != BYTE_CHECKSUM)
            return g_strdup_printf("an edit of %s changes the byte at 0x%03zx", path, at);
    for (guint k = 0; k < findings->lesson->n_wanted; k++)
        for (guint i = 0;
             is_edited(&findings->keys[k], save, partner) && i < findings->keys[k].places->len;
             i++) {
            const Place *place = located_place(&findings->keys[k], i);
            if (!has_same_value(place, data, saves->data[partner]))
                return g_strdup_printf("an edit of %s does not reach 0x%03zx", path,
                                       place->run.offset);
        }
    for (guint i = 0; i < findings_count_rules(findings); i++) {
        const Rule *rule = findings_rule(findings, i);
        if (rule_seed(rule, data) != rule_seed(rule, saves->data[save]))
            return g_strdup_printf("an edit of %s leaves the checksum at 0x%03zx wrong", path,
                                   rule->field.offset);
    }
    return NULL;
}

char *proof_run(const Findings *findings, Trial trial)
{
    g_auto(Proof) proof = {findings, trial};
    char *complaint = proof_load(&proof);
    if (!proof.documents)
        return complaint;
    for (guint i = 0; !complaint && i < findings->lesson->count; i++)
        complaint = check_values(&proof, i);
    for (guint i = 0; !complaint && i < findings->lesson->count; i++) {
        g_autoptr(Document) edited = edit_save(&proof, i, &complaint);
        if (edited)
            complaint = check_bytes(&proof, i, bytes_of_gbytes(document_content(edited)));
    }
    return complaint;
}

/* The place that the description shows comes first. */
static void sort_places(Located *key, const guint8 *written)
{
    for (guint i = 0; i < key->places->len; i++) {
        Place place = *located_place(key, i);
        place.is_described = memchr(written + place.run.offset, TRUE, place.run.length) != NULL;
        const guint to = place.is_described && !located_place(key, 0)->is_described ? 0 : i;
        g_array_index(key->places, Place, i) = *located_place(key, to);
        g_array_index(key->places, Place, to) = place;
    }
}

void proof_mark_described(Findings *findings, Trial trial)
{
    Saves *saves = &findings->saves;
    g_auto(Proof) proof = {findings, trial};
    g_autofree char *mistake = proof_load(&proof);
    g_autofree guint8 *written = g_malloc0(saves->size);
    for (guint i = 0; !mistake && proof.documents && i < saves->count; i++) {
        g_autofree char *complaint = NULL;
        g_autoptr(Document) edited = edit_save(&proof, i, &complaint);
        const Bytes bytes = edited ? bytes_of_gbytes(document_content(edited)) : (Bytes){0};
        for (gsize at = 0; at < MIN(bytes.length, saves->size); at++)
            written[at] |= (guint8)bytes.data[at] != saves->data[i][at];
    }
    for (gsize at = 0; at < saves->size; at++)
        saves->uses[at] =
            written[at] && saves->uses[at] == BYTE_UNKNOWN ? BYTE_KEPT : saves->uses[at];
    for (guint k = 0; k < findings->lesson->n_wanted; k++)
        sort_places(&findings->keys[k], written);
}
