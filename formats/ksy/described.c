/* The numbering of a described file is a line for each list with gaps, and an empty line. If the
 * file's own residues are not those that a reader would find, a last line has "hints = " and
 * those residues in Base64. */
#include "formats/ksy/described.h"

#include "formats/base/armour.h"
#include "formats/ksy/adjust.h"
#include "formats/ksy/load/load.h"
#include "formats/ksy/model/slots.h"
#include "formats/ksy/read/explain.h"
#include "formats/ksy/read/places.h"
#include "formats/ksy/read/project.h"
#include "formats/ksy/read/remarks.h"
#include "formats/ksy/read/suspects.h"
#include "formats/ksy/references.h"
#include "formats/ksy/write/patch.h"
#include "formats/ksy/write/verify.h"
#include "formats/ksy/write/write.h"
#include "formats/layers/stack/layered.h"
#include "formats/model/numbering.h"
#include "formats/trees/syntax_format.h"

#define OWN_RESIDUES RESIDUE_KEY " = "

enum {

    MOST_ROUNDS = 4, /* of an edit that reaches other fields through their bytes */
};

static const Description *description_of(const Format *format)
{
    return ((const DescribedFormat *)format)->description;
}

static void print_gaps(const Directory *directory, GString *path, GString *out)
{
    const gsize length = path->len;
    if (directory_has_gaps(directory) && !directory_at(directory, 0)->address.slot->pinned)
        numbering_print(path->str, directory, out);
    for (guint32 i = 0; !directory_is_unread(directory) && i < directory->count; i++) {
        if (member_is_directory(directory_at(directory, i))) {
            address_append(directory_at(directory, i)->address, g_string_truncate(path, length));
            print_gaps(directory_at(directory, i)->directory, path, out);
        }
    }
}

static GString *describe_gaps(const Document *document)
{
    GString *out = g_string_new(NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    print_gaps(document->root.directory, path, out);
    return out;
}

static GHashTable *parse_gaps(const char *text)
{
    const char *end = strstr(text, "\n\n");
    g_autofree char *head = end ? g_strndup(text, (gsize)(end - text)) : g_strdup(text);
    g_auto(GStrv) lines = g_strsplit(head, "\n", -1);
    return numbering_parse((const char *const *)lines, MOST_OBJECTS);
}

static GBytes *residues_of(const Document *document)
{
    const Record *file = document_record(document, RESIDUE_NAME);
    return file ? record_raw(file) : NULL;
}

/* `residues` may be NULL. */
static void put_residues(Document *document, GBytes *residues)
{

    const guint version = description_of(document->format)->version;
    g_autofree char *number = g_strdup_printf("%u", version);
    const char *const file = residues ? RESIDUE_NAME : NULL;
    const char *const values[] = {document->format->name, version ? number : file, file};
    document_put_record(document, FORMAT_RECORD_NAME,
                        record_new(document->format->inner_kind, 0, values));
    if (residues)
        document_put_record(document, RESIDUE_NAME, record_new_raw(residues));
    else
        document_remove(document, RESIDUE_NAME);
}

/* `found` are the residues that a reader gives for the bytes. */
static void complete(Document *document, GBytes *bytes, GBytes *found)
{
    g_autoptr(GString) text = describe_gaps(document);
    GBytes *own = residues_of(document);
    const gboolean as_found = own && found ? g_bytes_equal(own, found) : own == found;
    document->bytes = g_bytes_ref(bytes);
    if (!as_found)
        document->marks &= ~(guint)MARK_PATCHABLE;
    if (text->len == 0 && as_found)
        return;
    g_autofree char *encoded = own && !as_found ? base64_encode(bytes_of_gbytes(own)) : NULL;
    document->numbering = g_strconcat(text->len ? text->str : "\n", "\n",
                                      as_found ? "" : OWN_RESIDUES, encoded, NULL);
}

static gboolean keeps_bytes_of_elements(const Document *document)
{
    g_autoptr(GHashTable) own = residues_decode(residues_of(document));
    g_autoptr(GHashTable) none = residues_new();
    return own && residues_have_strays(own, none);
}

/* The records of a file that was read, and its residues. NULL with the reading's damage. */
static Document *project(const Format *self, KsyReading *reading, const char *gaps,
                         const Document *meant, GBytes **residues)
{
    g_autoptr(GHashTable) lists = parse_gaps(gaps);
    const gboolean patchable = reading_allows_patches(reading);
    g_autoptr(GHashTable) places = patchable ? places_new() : NULL;
    g_autoptr(Document) document = ksy_project(self, reading, lists, meant, places);
    *residues = document ? residues_encode(reading->residues) : NULL;
    if (!document)
        reading->damage = problem_new(0, "%s", reading->run->error);
    else if (*residues && g_bytes_get_size(*residues) > LARGEST_GAME_FILE)
        reading->damage = problem_new(
            0, "too large: the bytes that no field covers would pass the limit of 64 MiB");
    else
        reading->damage = document_find_excess(document);
    if (!document || reading->damage)
        return NULL;
    /* What an edit has only just brought about follows from the records, and so goes with them. */
    if (reading->has_strays && meant)
        reading->has_strays = keeps_bytes_of_elements(meant);
    g_autoptr(GArray) suspects = suspects_find(reading);
    document->remarks = remarks_list(reading, suspects);
    document->marks = patchable ? MARK_PATCHABLE : 0;
    if (patchable)
        patch_prepare(document, reading, places);
    if (description_of(self)->has_references && references_to_numbers(document))
        document->marks = 0;
    if (suspects_are_evident(suspects))
        document->marks |= MARK_SUSPECT;
    return g_steal_pointer(&document);
}

static Document *with_indexes(const Document *document, Fault *fault)
{
    return description_of(document->format)->has_references ? references_to_indexes(document, fault)
                                                            : document_ref(document);
}

/* A file is shown only if its records give its bytes back, since `pack` and edits rely on that. */
static Problem *find_loss(const Document *document, GBytes *bytes)
{
    g_auto(Fault) fault = {0};
    g_autoptr(Document) indexed = with_indexes(document, &fault);
    g_auto(KsyWriting) writing =
        indexed ? ksy_write(description_of(document->format), indexed, NULL, &fault)
                : (KsyWriting){0};
    GBytes *again = writing.bytes;
    if (again && g_bytes_equal(again, bytes))
        return NULL;
    const char *const start = "savefs can read this layout, but could not write it back";
    if (!again)
        return problem_new(0, "%s: %s%s%s%s%s", start, fault.path ? fault.path : "",
                           fault.path ? ": " : "", fault.key ? fault.key : "",
                           fault.key ? ": " : "", fault.message);
    const Bytes ours = bytes_of_gbytes(again);
    const Bytes theirs = bytes_of_gbytes(bytes);
    gsize offset = 0;
    while (offset < MIN(ours.length, theirs.length) && ours.data[offset] == theirs.data[offset])
        offset++;
    return problem_new(0, "offset %zu: %s", offset, start);
}

/* Takes the residues that the file had before, if they still give its bytes. Those of elements
 * would stay behind when the elements move, so they are given up. */
static gboolean take_own_residues(Document *document, GBytes *bytes, const char *numbering,
                                  GBytes *found)
{
    const char *stored = strstr(numbering, "\n\n" OWN_RESIDUES);
    const char *encoded = stored ? stored + strlen("\n\n" OWN_RESIDUES) : NULL;
    g_autoptr(GString) decoded = encoded ? base64_decode(*encoded ? encoded : NULL) : NULL;
    if (!decoded)
        return FALSE;
    g_autoptr(GBytes) own = decoded->len ? g_bytes_new(decoded->str, decoded->len) : NULL;
    g_autoptr(GHashTable) stored_table = residues_decode(own);
    g_autoptr(GHashTable) found_table = residues_decode(found);
    if (!stored_table || !found_table || residues_have_strays(stored_table, found_table))
        return FALSE;
    put_residues(document, own);
    g_autoptr(Problem) loss = find_loss(document, bytes);
    return !loss;
}

static Document *read_document(const Format *self, GBytes *bytes, const char *numbering,
                               gboolean *foreign, Problem **damage)
{
    /* This only tells whose a file is. Records that say so themselves can be packed without it. */
    if (!claim_is_signed(self->claim, bytes_of_gbytes(bytes))) {
        *foreign = TRUE;
        *damage = problem_new(0, "it has none of the signatures of -savefs-signature");
        return NULL;
    }
    g_autoptr(GBytes) found = NULL;
    g_autoptr(KsyReading) reading = ksy_read(description_of(self), bytes, READ_ALL);
    *foreign = reading->foreign;
    if (!reading->foreign && (*damage = format_find_excess(self, bytes)))
        return NULL;
    g_autoptr(Document) document =
        reading->damage ? NULL : project(self, reading, numbering, NULL, &found);
    *damage = g_steal_pointer(&reading->damage);
    g_clear_pointer(&reading, reading_free);
    if (!document)
        return NULL;
    if (!take_own_residues(document, bytes, numbering, found)) {
        put_residues(document, found);
        if ((*damage = find_loss(document, bytes)))
            return NULL;
    }
    complete(document, bytes, found);
    return g_steal_pointer(&document);
}

/* Whether the file is this game's, and whole, without making its records. */
static FormatProbe skim(const Format *self, GBytes *bytes, Problem **damage)
{
    g_autoptr(KsyReading) reading = ksy_read(description_of(self), bytes, READ_TO_KNOW);
    *damage = reading->foreign ? NULL : format_find_excess(self, bytes);
    if (!*damage)
        *damage = g_steal_pointer(&reading->damage);
    if (!*damage)
        return PROBE_GOOD;
    return reading->foreign ? PROBE_OTHER : PROBE_DAMAGED;
}

static FormatProbe probe(const Format *self, GBytes *bytes, Document **loaded, Problem **damage)
{
    if (self->use == FORMAT_TO_NAME && claim_is_signed(self->claim, bytes_of_gbytes(bytes)))
        return skim(self, bytes, damage);
    gboolean foreign = FALSE;
    *loaded = read_document(self, bytes, "", &foreign, damage);
    if (*loaded)
        return PROBE_GOOD;
    return foreign ? PROBE_OTHER : PROBE_DAMAGED;
}

static Document *load(const Format *self, GBytes *bytes, const char *numbering,
                      const Document *previous, Problem **damage)
{
    gboolean foreign = FALSE;
    Document *document = read_document(self, bytes, numbering ? numbering : "", &foreign, damage);
    if (document || !numbering || foreign)
        return document;
    /* Longer numbers make longer residues, so a file at the limit may load only without them. */
    g_clear_pointer(damage, problem_free);
    return read_document(self, bytes, "", &foreign, damage);
}

static gboolean leaves_nothing_stale(const Document *origin, const KsyReading *reading,
                                     Fault *fault)
{
    if (!origin || !(origin->marks & MARK_SUSPECT))
        return TRUE;
    g_autoptr(KsyReading) earlier = ksy_read(reading->run->description, origin->bytes, READ_ALL);
    g_autoptr(GArray) before = earlier->damage ? NULL : suspects_find(earlier);
    g_autoptr(GArray) after = suspects_find(reading);
    return !before || suspects_are_fresh(before, after, fault);
}

/* Unknown bytes go with the instance before them. That is right only for one that can move. */
static gboolean keeps_its_end(const Document *origin, GBytes *bytes, Fault *fault)
{
    const Bytes now = bytes_of_gbytes(bytes);
    if (!origin || !description_of(origin->format)->has_pieces ||
        now.length >= g_bytes_get_size(origin->bytes))
        return TRUE;
    g_autoptr(KsyReading) reading =
        ksy_read(description_of(origin->format), origin->bytes, READ_ALL);
    const Bytes old = bytes_of_gbytes(origin->bytes);
    gboolean whole_file = FALSE; /* the stream at hand; that of an element goes with the element */
    for (guint i = 0; i < reading->residues->len; i++) {
        const Residue *residue = &g_array_index(reading->residues, Residue, i);
        const Bytes gap = residue->bytes;
        if (residue->sort == RESIDUE_LEAD)
            whole_file = !residue->site.object;
        if (whole_file && residue->sort == RESIDUE_PLACE && !residue->site.attr->movable &&
            gap.length > 0 && gap.data + gap.length == old.data + old.length &&
            (gap.length > now.length ||
             memcmp(now.data + now.length - gap.length, gap.data, gap.length) != 0))
            return fault_set(fault, NULL, NULL,
                             "the file would lose its last %zu bytes, which no field covers",
                             gap.length);
    }
    return TRUE;
}

static void blame_difference(KsySite site, gboolean overlaps, Fault *fault)
{
    g_autofree char *path = site_path(site, SITE_SHOWN);
    if (site.attr->found) {
        fault_set(fault, NULL, NULL, "the bytes would then tell another value of %s", path);
        fault->sort = FAULT_WAITS;
        return;
    }
    if (site.attr->slots) {
        fault_set(fault, NULL, NULL, "the game would not take %s for a slot in use", path);
        fault->sort = FAULT_WAITS;
        return;
    }
    fault_set(fault, NULL, NULL,
              "the file would not read back: %s would come out otherwise, as happens if it "
              "holds its own terminator or ends in its padding%s",
              path, overlaps ? ", or if another field over the same bytes disagrees" : "");
}

/* `exact` tells whether the bytes read back as just these records. They need not if there is an
 * origin and fields overlap, since an edit to one then shows in the other. */
static Document *encode(const Document *meant, const Document *origin, gboolean *exact,
                        Fault *fault)
{
    const Format *self = meant->format;
    g_autoptr(Document) indexed = with_indexes(meant, fault);
    g_auto(KsyWriting) writing =
        indexed ? ksy_write(description_of(self), indexed, origin, fault) : (KsyWriting){0};
    if (!writing.bytes || !keeps_its_end(origin, writing.bytes, fault))
        return NULL;
    g_autoptr(KsyReading) reading = ksy_read(description_of(self), writing.bytes, READ_ALL);
    KsySite site = {0};
    const ObjectLikeness likeness =
        reading->damage ? LIKENESS_SAME
                        : objects_compare(writing.run->root, reading->run->root, &site);
    *exact = likeness == LIKENESS_SAME;
    if (likeness == LIKENESS_OTHER &&
        (site.attr->slots || site.attr->found || !(origin && writing.overlaps))) {
        blame_difference(site, writing.overlaps, fault);
        return NULL;
    }
    g_clear_pointer(&writing.run, run_free);
    g_autoptr(GString) gaps = describe_gaps(meant);
    g_autoptr(GBytes) found = NULL;
    Document *document = reading->damage ? NULL : project(self, reading, gaps->str, meant, &found);
    if (!document) {
        fault_set(fault, NULL, NULL, "the file would not load again: %s", reading->damage->message);
        return NULL;
    }
    if (!leaves_nothing_stale(origin, reading, fault)) {
        document_unref(document);
        return NULL;
    }
    put_residues(document, residues_of(meant));
    complete(document, writing.bytes, found);
    return document;
}

/* Where fields overlap, the bytes may read back as other records. Those are then written in their
 * turn, until the records and the bytes agree. */
static Document *encode_verified(const Format *self, Document *meant, FormatExtent extent,
                                 Fault *fault)
{
    g_autoptr(Document) indexed = with_indexes(meant, fault);
    if (!indexed)
        return NULL;
    Document *patched = ksy_patch(description_of(self), meant);
    if (patched)
        return patched;
    gboolean exact = FALSE;
    g_autoptr(Document) document = encode(meant, meant->origin, &exact, fault);
    if (document && meant->origin && !unseen_edits_are_kept(meant->origin, meant, document, fault))
        return NULL;
    if (!document || exact)
        return g_steal_pointer(&document);
    for (guint round = 1; document && !exact && round < MOST_ROUNDS; round++) {
        g_autoptr(Document) last = document;
        document = encode(last, meant->origin, &exact, fault);
    }
    if (document && !exact)
        fault_set(fault, NULL, NULL,
                  "fields over the same bytes change one another, and come to no rest");
    const gboolean kept =
        document && exact &&
        (!meant->origin || changes_are_kept(meant->origin, meant, document, fault));
    return kept ? g_steal_pointer(&document) : NULL;
}

static GHashTable *find_unseen(const Document *document)
{
    GHashTable *runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(KsyReading) reading =
        ksy_read(description_of(document->format), document->bytes, READ_ALL);
    const Bytes file = bytes_of_gbytes(document->bytes);
    for (guint i = 0; !reading->damage && i < reading->residues->len; i++) {
        const Residue *residue = &g_array_index(reading->residues, Residue, i);
        const FileRun run = {(guintptr)residue->bytes.data - (guintptr)file.data,
                             residue->bytes.length};
        const gboolean hoisted = residue_owner(residue->sort, residue->site).object != NULL;
        if (residue->sort == RESIDUE_DROPPED || hoisted || run.offset >= file.length ||
            run.length == 0)
            continue;
        g_autofree char *path = site_path(residue->site, SITE_EXACT);
        g_hash_table_insert(runs, g_strconcat(residue_sort_name(residue->sort), " ", path, NULL),
                            g_memdup2(&run, sizeof run));
    }
    return runs;
}

/* The bytes that the records of a file give; NULL if it cannot be read or written. */
static GBytes *write_again(const Format *self, GBytes *bytes, ReadChecksums checksums,
                           GPtrArray *said)
{
    g_autoptr(KsyReading) reading = ksy_read_to_mend(description_of(self), bytes, checksums);
    if (reading->damage)
        return NULL;
    g_autoptr(GBytes) found = NULL;
    g_autoptr(Document) document = project(self, reading, "", NULL, &found);
    if (!document)
        return NULL;
    if (said)
        remarks_add_mended(reading, said);
    put_residues(document, found);
    g_auto(Fault) fault = {0};
    g_auto(KsyWriting) writing = ksy_write(description_of(self), document, NULL, &fault);
    return g_steal_pointer(&writing.bytes);
}

static GBytes *mend(const Format *self, GBytes *bytes, GPtrArray *said)
{
    g_autoptr(GBytes) mended = write_again(self, bytes, CHECKSUMS_DROPPED, said);
    if (!mended || g_bytes_equal(mended, bytes))
        return NULL;
    /* This shows that nothing but the checksums has changed. */
    g_autoptr(GBytes) same = write_again(self, bytes, CHECKSUMS_KEPT, NULL);
    return same && g_bytes_equal(same, bytes) ? g_steal_pointer(&mended) : NULL;
}

static gboolean recognises(const Format *self, GBytes *bytes)
{
    return ksy_meets_condition(description_of(self), bytes);
}

static gboolean apply_rules(const Document *before, Document *meant, Fault *fault)
{
    adjust_fields(description_of(meant->format), before, meant);
    return TRUE;
}

static void clear(Format *self)
{
    slots_clear((DescribedFormat *)self);
}

static const FormatOps OPS = {
    .suits_name = format_claims_name,
    .recognises = recognises,
    .probe = probe,
    .load = load,
    .encode_verified = encode_verified,
    .expand = slots_expand,
    .find_field = slots_find_field,
    .computes = slots_computes,
    .explain = ksy_explain,
    .answer = ksy_answer,
    .find_unseen = find_unseen,
    .mend = mend,
    .clear = clear,
};

static Format *kaitai_format_new(const Format *model, Description *description)
{
    DescribedFormat *self = format_new(sizeof(DescribedFormat), model);
    FormatOps *ops = description_keep(description, g_memdup2(&OPS, sizeof OPS));
    ops->apply_rules = description->has_adjustments ? apply_rules : NULL;
    ops->inspect = description->has_references ? references_find_dangling : NULL;
    self->format.ops = ops;
    self->description = description;
    slots_begin(self);
    return &self->format;
}

Format *described_format_new(const char *file_name, Bytes text, const Importer *importer,
                             Problem **problem)
{
    Description *description = description_load(file_name, text, importer, problem);
    if (!description)
        return NULL;
    const Format model = {
        .name = description->id,
        .title = description_keep(description, g_strdup_printf("a \"%s\" file", description->id)),
        .name_rule = description_keep(description, claim_describe_names(&description->claim)),
        .tried = description->tried,
        .claim = &description->claim,
        .layers = description->layers,
        .description = description,
        .description_free = (GDestroyNotify)description_free,
        .size_limit = claim_size_limit(&description->claim),
        .version = description->version,
        .origin = description->origin,
        .claims_files = description->claims_files,
        .has_signature =
            claim_has_signature(&description->claim) || claim_is_of_console(&description->claim),
    };
    Format *format = description->syntax ? syntax_format_new(&model, description->syntax)
                                         : kaitai_format_new(&model, description);
    if (description->syntax && claim_takes_any_name(format->claim))
        format->name_rule = NULL;
    format->root->meaning = description->title;
    format_add_layers(format);
    return format;
}

gboolean description_text_claims_files(Bytes text)
{
    static const char FILES[] = "-savefs-files";
    static const char CONSOLE[] = "-savefs-console";
    return memmem(text.data, text.length, FILES, strlen(FILES)) ||
           memmem(text.data, text.length, CONSOLE, strlen(CONSOLE));
}
