#include "formats/ksy/eval/residue.h"

#include "formats/base/checksum.h"
#include "formats/ksy/model/spans.h"
#include "formats/model/value.h"

#define MAGIC "savefs hints 1\n"

enum {
    LONGEST_LINE = 16 << 10
};

static const char *const NAMES[] = {"rest",  "tail",   "bits",     "unnamed",  "remainder",
                                    "value", "size",   "checksum", "packed",   "left-out",
                                    "found", "held",   "unused",   "seed",     "lead",
                                    "place", "shared", "length",   "sequence", "closed"};

const char *residue_sort_name(ResidueSort sort)
{
    return NAMES[sort];
}

gboolean residue_sort_of_name(const char *name, ResidueSort *sort)
{
    for (*sort = RESIDUE_REST; *sort < RESIDUE_CLOSED; (*sort)++)
        if (g_str_equal(NAMES[*sort], name))
            return TRUE;
    return FALSE;
}

/* The others are guesses, or are checked against what they stand for. */
static gboolean goes_with_element(ResidueSort sort)
{
    return sort < RESIDUE_CLOSED && sort != RESIDUE_VALUE && sort != RESIDUE_SIZE &&
           sort != RESIDUE_PACKED && sort != RESIDUE_LEFT_OUT;
}

KsySite residue_owner(ResidueSort sort, KsySite site)
{
    if (!goes_with_element(sort) || (residue_is_of_piece(sort) && site.attr->io))
        return (KsySite){0};
    if (residue_is_of_piece(sort))
        site = site.object->stream->site;
    /* A raw file has no room for keys. */
    if (site.object && site.index >= 0 && attr_has_raw_items(site.attr))
        site = site.object->site;
    while (site.object && !(site.index >= 0 && site.attr->is_directory))
        site = site.object->site;
    return site;
}

static char *key_at(ResidueSort sort, const char *path)
{
    return g_strconcat(NAMES[sort], " /", path, NULL);
}

static char *key_of(ResidueSort sort, KsySite site)
{
    g_autofree char *path = site_path(site, SITE_EXACT);
    return key_at(sort, path);
}

GBytes *residues_encode(const GArray *residues)
{
    g_autoptr(GString) out = g_string_new(MAGIC);
    for (guint i = 0; i < residues->len && out->len <= 2 * (gsize)LARGEST_GAME_FILE; i++) {
        const Residue *residue = &g_array_index(residues, Residue, i);
        if (residue->sort == RESIDUE_DROPPED)
            continue;
        g_autofree char *key = key_of(residue->sort, residue->site);
        g_string_append_printf(out, "%s %" G_GINT64_FORMAT " %zu\n", key, residue->number,
                               residue->bytes.length);
        g_string_append_c(
            g_string_append_len(out, residue->bytes.data, (gssize)residue->bytes.length), '\n');
    }
    return out->len > strlen(MAGIC) ? g_string_free_to_bytes(g_steal_pointer(&out)) : NULL;
}

/* Takes one residue off the start of `rest`. */
static gboolean decode_one(Bytes *rest, GHashTable *table)
{
    const char *end = memchr(rest->data, '\n', MIN(rest->length, LONGEST_LINE));
    g_autofree char *line = end ? g_strndup(rest->data, (gsize)(end - rest->data)) : NULL;
    g_auto(GStrv) words = line ? g_strsplit(line, " ", 5) : NULL;
    const gsize left = end ? rest->length - (gsize)(end - rest->data) - 1 : 0;
    Residue residue = {0};
    guint64 length = 0;
    if (!words || left == 0 || g_strv_length(words) != 4 ||
        !value_integer(words[2], &residue.number) ||
        !g_ascii_string_to_unsigned(words[3], 10, 0, left - 1, &length, NULL) ||
        end[1 + length] != '\n')
        return FALSE;
    residue.bytes = (Bytes){end + 1, length};
    g_hash_table_insert(table, g_strconcat(words[0], " ", words[1], NULL),
                        g_memdup2(&residue, sizeof residue));
    *rest = (Bytes){end + length + 2, left - length - 1};
    return TRUE;
}

GHashTable *residues_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

GHashTable *residues_decode(GBytes *bytes)
{
    g_autoptr(GHashTable) table = residues_new();
    Bytes rest = bytes ? bytes_of_gbytes(bytes) : (Bytes){MAGIC, strlen(MAGIC)};
    if (rest.length < strlen(MAGIC) || memcmp(rest.data, MAGIC, strlen(MAGIC)) != 0)
        return NULL;
    for (rest = (Bytes){rest.data + strlen(MAGIC), rest.length - strlen(MAGIC)}; rest.length > 0;)
        if (!decode_one(&rest, table))
            return NULL;
    return g_steal_pointer(&table);
}

const Residue *residues_find(GHashTable *table, ResidueSort sort, KsySite site)
{
    g_autofree char *key = g_hash_table_size(table) > 0 ? key_of(sort, site) : NULL;
    return key ? g_hash_table_lookup(table, key) : NULL;
}

const Residue *residues_find_at(GHashTable *table, ResidueSort sort, const char *path)
{
    g_autofree char *key = key_at(sort, path);
    return g_hash_table_lookup(table, key);
}

static gboolean is_stray(gpointer key, gpointer residue, gpointer other)
{
    g_autofree char *name = g_strndup(key, strcspn(key, " "));
    ResidueSort sort = RESIDUE_DROPPED;
    if (!residue_sort_of_name(name, &sort) || !goes_with_element(sort) ||
        residue_is_of_piece(sort) || g_hash_table_contains(other, key))
        return FALSE;
    for (const char *slash = strchr(key, '/'); slash; slash = strchr(slash + 1, '/'))
        if (g_ascii_isdigit(slash[1]))
            return TRUE;
    return FALSE;
}

gboolean residues_have_strays(GHashTable *table, GHashTable *other)
{
    return g_hash_table_find(table, is_stray, other) != NULL;
}

static void note_tailed(gpointer key, gpointer residue, gpointer lists)
{
    if (!g_str_has_prefix(key, "tail /"))
        return;
    g_autofree char *element = g_path_get_dirname(key);
    g_hash_table_insert(lists, g_path_get_dirname(element), g_new0(Residue, 1));
}

GHashTable *residues_find_tailed(GHashTable *table)
{
    GHashTable *lists = residues_new();
    if (table)
        g_hash_table_foreach(table, note_tailed, lists);
    return lists;
}

void residues_put_at(GHashTable *table, const char *path, Residue residue)
{
    Residue *copy = g_malloc(sizeof residue + residue.bytes.length);
    *copy = (Residue){.number = residue.number,
                      .bytes = {(const char *)(copy + 1), residue.bytes.length}};
    if (residue.bytes.length > 0)
        memcpy(copy + 1, residue.bytes.data, residue.bytes.length);
    g_hash_table_insert(table, key_at(residue.sort, path), copy);
}

void residues_put(GHashTable *table, Residue residue)
{
    g_autofree char *path = site_path(residue.site, SITE_EXACT);
    residues_put_at(table, path, residue);
}

static void take_fingerprint(Bytes subject, char fingerprint[FINGERPRINT_SIZE])
{
    char digest[LONGEST_CHECKSUM];
    checksum_digest(G_CHECKSUM_SHA256, subject, digest);
    memcpy(fingerprint, digest, FINGERPRINT_SIZE);
}

gboolean residue_seal(KsyRun *run, Bytes subject, Bytes kept, Bytes *bytes)
{
    char *sealed =
        run_spend(run, subject.length / 4) ? run_alloc(run, FINGERPRINT_SIZE + kept.length) : NULL;
    if (!sealed)
        return FALSE;
    take_fingerprint(subject, sealed);
    memcpy(sealed + FINGERPRINT_SIZE, kept.data, kept.length);
    *bytes = (Bytes){sealed, FINGERPRINT_SIZE + kept.length};
    return TRUE;
}

gboolean residue_unseal(const Residue *residue, Bytes subject, Bytes *kept)
{
    if (!residue || residue->bytes.length < FINGERPRINT_SIZE)
        return FALSE;
    char fingerprint[FINGERPRINT_SIZE];
    take_fingerprint(subject, fingerprint);
    *kept =
        (Bytes){residue->bytes.data + FINGERPRINT_SIZE, residue->bytes.length - FINGERPRINT_SIZE};
    return memcmp(fingerprint, residue->bytes.data, FINGERPRINT_SIZE) == 0;
}
