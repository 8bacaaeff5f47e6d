#include "formats/ksy/write/patch.h"

#include "formats/base/splice.h"
#include "formats/ksy/eval/region.h"
#include "formats/ksy/read/places.h"
#include "formats/ksy/read/project.h"
#include "formats/ksy/write/write.h"

/* Whether a changed byte within the attribute could affect anything else: because its content is
 * processed, decides where it ends, or is read a second time. */
static gboolean depends_on_its_bytes(const Attr *attr)
{
    for (guint d = 0; d < attr->datums->len; d++)
        if (attr_datum(attr, d)->user_type &&
            (attr->process || region_has_tail(attr, attr_datum(attr, d))))
            return TRUE;
    return attr->leaves_terminator;
}

gboolean reading_allows_patches(const KsyReading *reading)
{
    /* Such an expression may depend on any byte, without naming the list that it lies in. */
    if (reading->run->description->reads_raw_bytes)
        return FALSE;
    const GPtrArray *types = reading->run->description->all_types;
    for (guint t = 0; t < types->len; t++) {
        const KsyType *type = types->pdata[t];
        for (guint a = type->n_parameters; a < type->n_stored; a++)
            if (depends_on_its_bytes(type_attr(type, a)))
                return FALSE;
    }
    for (guint i = 0; i < reading->residues->len; i++) {
        const ResidueSort sort = g_array_index(reading->residues, Residue, i).sort;
        if (sort == RESIDUE_LENGTH || sort == RESIDUE_LEFT_OUT)
            return FALSE;
    }
    return reading->checksum_fields->len == 0;
}

/* Document.detail */
typedef struct {
    GHashTable *places;
    GArray *shifts; /* as in Splice */
    gsize largest;  /* that the file may grow to; 0 if its size must stay */
} PatchBase;

static void base_free(gpointer data)
{
    PatchBase *base = data;
    g_hash_table_unref(base->places);
    g_clear_pointer(&base->shifts, g_array_unref);
    g_free(base);
}

static void keep_base(Document *document, PatchBase base)
{
    g_hash_table_ref(base.places);
    document->detail = g_memdup2(&base, sizeof base);
    document->detail_free = base_free;
}

void patch_prepare(Document *document, KsyReading *reading, GHashTable *places)
{
    KsyRun *run = reading->run;
    /* A remark may name an offset, and a file that is near a limit might cease to load. */
    const gboolean may_grow = !(document->remarks && *document->remarks) &&
                              run_afford(run, run->objects, run->memory, run->work);
    const gsize size = g_bytes_get_size(reading->bytes);
    keep_base(document,
              (PatchBase){.places = places,
                          .largest = may_grow ? MIN(2 * size, document->format->size_limit) : 0});
}

typedef struct {
    const Description *description;
    const Document *meant;
    const PatchBase *base;
    Document *result;
    Splice splice;
    gboolean fits;
} Patch;

/* The element at the start of `bytes`, and its length; or NULL. */
static Record *read_element(const Patch *patch, const ListPlace *place, const Member *list,
                            guint32 number, Bytes bytes, gsize *length)
{
    g_autoptr(GBytes) borrowed = g_bytes_new_static(bytes.data, bytes.length);
    g_autoptr(KsyReading) reading =
        ksy_read_element(patch->description, place->attr, place->order, borrowed, length);
    if (*length == 0)
        return NULL;
    return ksy_project_element(reading, place->attr, list->address.slot, number);
}

static gboolean patch_element(Patch *patch, const char *path, const Member *before,
                              const Member *after)
{
    g_autofree char *directory = path_parent(path);
    const ListPlace *place = g_hash_table_lookup(patch->base->places, directory);
    const Member *list = document_member(patch->meant, directory);
    const Address address = after->address;
    guint32 index = 0;
    if (!place || address.slot->type != SLOT_RECORD ||
        !directory_locate(document_directory(patch->meant->origin, directory), address, &index))
        return FALSE;
    const gsize anchor = place_start(place, index);
    const gsize offset = splice_find(&patch->splice, anchor);
    gsize old_length = 0;
    g_autoptr(Record) old = read_element(patch, place, list, address.number,
                                         splice_rest(&patch->splice, offset), &old_length);
    if (!old || !record_equal(old, before->record))
        return FALSE;
    g_autoptr(GBytes) written =
        ksy_write_element(patch->description, place->attr, place->order, list, address.number);
    if (!written)
        return FALSE;
    /* With more bytes behind it, an element that would not end where it should shows that. */
    const Bytes bytes = bytes_of_gbytes(written);
    g_autoptr(GString) twice = g_string_new_len(bytes.data, (gssize)bytes.length);
    g_string_append_len(twice, bytes.data, (gssize)bytes.length);
    gsize length = 0;
    g_autoptr(Record) record =
        read_element(patch, place, list, address.number, bytes_of_string(twice), &length);
    if (!record || length != bytes.length || !record_equal(record, after->record))
        return FALSE;
    if (length != old_length &&
        (!place->may_resize || patch->splice.length - old_length + length > patch->base->largest))
        return FALSE;
    document_put_record(patch->result, path, g_steal_pointer(&record));
    return splice_replace(&patch->splice, anchor, offset, old_length, bytes);
}

static void take_change(const char *path, const Member *before, const Member *after, gpointer data)
{
    Patch *patch = data;
    patch->fits = patch->fits && before && after && patch_element(patch, path, before, after);
}

Document *ksy_patch(const Description *description, const Document *meant)
{
    const Document *origin = meant->origin;
    if (!origin || !(origin->marks & MARK_PATCHABLE) || (origin->marks & MARK_SUSPECT))
        return NULL;
    const PatchBase *base = origin->detail;
    g_autoptr(Document) result = document_copy(origin);
    Patch patch = {description, meant, base, result, splice_begin(origin->bytes, base->shifts),
                   TRUE};
    document_compare(origin, meant, take_change, &patch);
    g_auto(Splice) splice = patch.splice;
    if (!patch.fits)
        return NULL;
    result->bytes = splice_end(&splice);
    result->numbering = g_strdup(origin->numbering);
    result->remarks = g_strdupv(origin->remarks);
    keep_base(result, (PatchBase){base->places, g_steal_pointer(&splice.shifts), base->largest});
    g_clear_pointer(&result->origin, document_unref);
    return g_steal_pointer(&result);
}
