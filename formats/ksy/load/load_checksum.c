/* The fields that savefs computes: checksums, copies, and those that follow an expression. */
#include "formats/ksy/load/loader.h"

#define CHECKSUM_KEYS "kind", "from", "to", "ranges", "if", "required"
#define NUMBER_KEYS CHECKSUM_KEYS, "result", "relative", "outside"

enum {
    MOST_RANGES = 64
};

/* The names and the parameters are those of Greg Cook's catalogue of CRC algorithms. */
static const struct {
    const char *name;
    const char *polynomial;
    const char *start;
    guint width; /* in bytes */
    gboolean reflects;
    gboolean inverts;
} CRCS[] = {
    {"crc-8/smbus", "0x07", "0", 1, FALSE, FALSE},
    {"crc-8/maxim-dow", "0x31", "0", 1, TRUE, FALSE},
    {"crc-16/arc", "0x8005", "0", 2, TRUE, FALSE},
    {"crc-16/modbus", "0x8005", "0xffff", 2, TRUE, FALSE},
    {"crc-16/usb", "0x8005", "0xffff", 2, TRUE, TRUE},
    {"crc-16/umts", "0x8005", "0", 2, FALSE, FALSE},
    {"crc-16/xmodem", "0x1021", "0", 2, FALSE, FALSE},
    {"crc-16/gsm", "0x1021", "0", 2, FALSE, TRUE},
    {"crc-16/ibm-3740", "0x1021", "0xffff", 2, FALSE, FALSE},
    {"crc-16/genibus", "0x1021", "0xffff", 2, FALSE, TRUE},
    {"crc-16/kermit", "0x1021", "0", 2, TRUE, FALSE},
    {"crc-16/mcrf4xx", "0x1021", "0xffff", 2, TRUE, FALSE},
    {"crc-16/ibm-sdlc", "0x1021", "0xffff", 2, TRUE, TRUE},
    {"crc-32/iso-hdlc", "0x04c11db7", "0xffffffff", 4, TRUE, TRUE},
    {"crc-32/jamcrc", "0x04c11db7", "0xffffffff", 4, TRUE, FALSE},
    {"crc-32/bzip2", "0x04c11db7", "0xffffffff", 4, FALSE, TRUE},
    {"crc-32/mpeg-2", "0x04c11db7", "0xffffffff", 4, FALSE, FALSE},
    {"crc-32/cksum", "0x04c11db7", "0", 4, FALSE, TRUE},
    {"crc-32/iscsi", "0x1edc6f41", "0xffffffff", 4, TRUE, TRUE},
};

/* By ChecksumKind. */
static const struct {
    const char *name;
    guint size; /* of a digest */
    const char *keys[13];
} KINDS[] = {
    {"sum", 0, {NUMBER_KEYS, "word"}},
    {"xor", 0, {NUMBER_KEYS, "word"}},
    {"fold", 0, {NUMBER_KEYS, "word", "start", "step"}},
    {"crc32", 0, {NUMBER_KEYS}},
    {"adler32", 0, {NUMBER_KEYS}},
    {"crc", 0, {NUMBER_KEYS, "poly", "start", "reflect"}},
    {"md5", 16, {CHECKSUM_KEYS}},
    {"sha1", 20, {CHECKSUM_KEYS}},
    {"sha256", 32, {CHECKSUM_KEYS}},
};

static gboolean load_named_crc(KsyLoader *loader, const Yaml *node, const Attr *attr, gsize index)
{
    KsyChecksum *checksum = attr->checksum;
    checksum->kind = CHECKSUM_CRC;
    checksum->polynomial = loader_parse(loader, CRCS[index].polynomial, node->line);
    checksum->start = loader_parse(loader, CRCS[index].start, node->line);
    checksum->reflects = CRCS[index].reflects;
    checksum->inverts = CRCS[index].inverts;
    if (attr_datum(attr, 0)->width != CRCS[index].width)
        return loader_fail(loader, node->line, "%s: %s needs a field of %u bytes", attr->id,
                           CRCS[index].name, CRCS[index].width);
    return loader_expect_keys(loader, node, "-savefs-checksum", KINDS[CHECKSUM_CRC32].keys);
}

static gboolean load_kind(KsyLoader *loader, const Yaml *node, const Attr *attr)
{
    KsyChecksum *checksum = attr->checksum;
    const char *names[G_N_ELEMENTS(KINDS) + G_N_ELEMENTS(CRCS) + 1] = {0};
    const char *name = loader_text(loader, yaml_get(node, "kind"), "kind");
    for (gsize i = 0; name && i < G_N_ELEMENTS(CRCS); i++) {
        if (g_ascii_strncasecmp(name, "crc-", 4) == 0)
            names[G_N_ELEMENTS(KINDS) + i] = CRCS[i].name;
        if (g_ascii_strcasecmp(name, CRCS[i].name) == 0)
            return load_named_crc(loader, node, attr, i);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        names[i] = KINDS[i].name;
        checksum->kind = (ChecksumKind)i;
        if (g_strcmp0(name, names[i]) == 0)
            return loader_expect_keys(loader, node, "-savefs-checksum", KINDS[i].keys);
    }
    return name ? loader_fail_unknown(loader, node->line, "kind of checksum", name, names)
                : loader_fail(
                      loader, node->line,
                      "-savefs-checksum: expected keys such as {kind: sum, from: 0, to: _io.pos}");
}

static void load_word(KsyLoader *loader, const Attr *attr, const Yaml *node, Datum *word)
{
    const char *name = node ? loader_text(loader, node, "word") : "u1";
    if (name && (!*name || !loader_number(attr->owner, name, word) || word->type != DATUM_INTEGER ||
                 (word->order == ORDER_INHERITED && !attr->owner->has_order)))
        loader_fail(loader, node ? node->line : attr->line,
                    "word: expected a type such as u1, u2le or u4be");
}

static const char *find_misfit(const Attr *attr)
{
    Datum *datum = attr_datum(attr, 0);
    const ChecksumKind kind = attr->checksum->kind;
    const guint digest = kind < G_N_ELEMENTS(KINDS) ? KINDS[kind].size : 0;
    if (attr->opaque || attr->contents || attr->switch_on || attr->process ||
        attr->repeat > REPEAT_COUNT || datum->bcd || datum->encoding)
        return "a plain field with an id";
    if (datum->type == DATUM_INTEGER)
        return NULL;
    if (kind == CHECKSUM_COPY)
        return datum->type == DATUM_BYTES && loader_take_width(attr, LARGEST_GAME_FILE, datum)
                   ? NULL
                   : "a whole number, or bytes with a number for their \"size\"";
    if (!digest)
        return "a whole number, such as a u2";
    return datum->type == DATUM_BYTES && loader_take_width(attr, digest, datum)
               ? NULL
               : "bytes with a \"size\" that is no more than the digest's";
}

static void load_ranges(KsyLoader *loader, KsyChecksum *checksum, const Yaml *node)
{
    static const char *const ENDS[] = {"from", "to"};
    const Yaml *ranges = yaml_get(node, "ranges");
    for (gsize end = 0; !ranges && end < G_N_ELEMENTS(ENDS); end++) {
        g_ptr_array_add(checksum->ranges, loader_expression(loader, yaml_get(node, ENDS[end])));
        if (!checksum->ranges->pdata[end])
            loader_fail(loader, node->line, "the checksum needs \"%s\"", ENDS[end]);
    }
    if (!ranges)
        return;
    gboolean good = ranges->type == YAML_LIST && yaml_count(ranges) > 0 &&
                    yaml_count(ranges) <= MOST_RANGES && !yaml_get(node, "from") &&
                    !yaml_get(node, "to");
    for (guint i = 0; good && i < yaml_count(ranges); i++) {
        const Yaml *pair = yaml_item(ranges, i);
        good = pair->type == YAML_LIST && yaml_count(pair) == 2;
        for (guint end = 0; good && end < 2; end++)
            g_ptr_array_add(checksum->ranges, loader_expression(loader, yaml_item(pair, end)));
    }
    if (!good)
        loader_fail(
            loader, ranges->line,
            "ranges: expected up to %d pairs such as [0, 16], in place of \"from\" and \"to\"",
            MOST_RANGES);
}

static void load_outside(KsyLoader *loader, KsyChecksum *checksum, const Yaml *node)
{
    gboolean good = node->type == YAML_LIST && checksum->relative;
    FileRun *runs = description_keep(loader->description, g_new0(FileRun, yaml_count(node) + 1));
    checksum->outside = runs;
    for (guint i = 0; good && i < yaml_count(node); i++) {
        const Yaml *pair = yaml_item(node, i);
        good = pair->type == YAML_LIST && yaml_count(pair) == 2;
        const gint64 from =
            good ? loader_integer(loader, yaml_item(pair, 0), "outside", 0, G_MAXINT32, 0) : 0;
        const gint64 to =
            good ? loader_integer(loader, yaml_item(pair, 1), "outside", from + 1, G_MAXUINT32, 0)
                 : 0;
        runs[i] = (FileRun){(gsize)from, (gsize)(to - from)};
    }
    if (!good)
        loader_fail(loader, node->line,
                    "outside: expected pairs of numbers such as [0, 16], and the key \"relative\"");
}

static void load_relative(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    static const char *const WAYS[] = {"add", "xor", NULL};
    const char *way = loader_text(loader, node, "relative");
    if (way && !g_strv_contains(WAYS, way))
        loader_fail_unknown(loader, node->line, "way to be relative", way, WAYS);
    if (attr->owner->outer || attr->io || attr->checksum->required)
        loader_fail(loader, node->line,
                    "%s: a relative checksum belongs in the top-level type, and cannot be required",
                    attr->id);
    attr->checksum->relative = g_strcmp0(way, "add") == 0 ? RELATIVE_ADD : RELATIVE_XOR;
}

static void load_checksum(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    KsyChecksum *checksum = attr->checksum;
    if (!load_kind(loader, node, attr))
        return;
    load_ranges(loader, checksum, node);
    const struct {
        const char *key;
        Expr **expr;
        gboolean needed;
    } parts[] = {
        {"start", &checksum->start},
        {"poly", &checksum->polynomial, checksum->kind == CHECKSUM_CRC},
        {"step", &checksum->step, checksum->kind == CHECKSUM_FOLD},
        {"result", &checksum->result},
        {"if", &checksum->condition},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!*parts[i].expr)
            *parts[i].expr = loader_expression(loader, yaml_get(node, parts[i].key));
        if (!*parts[i].expr && parts[i].needed)
            loader_fail(loader, node->line, "the checksum needs \"%s\"", parts[i].key);
    }
    load_word(loader, attr, yaml_get(node, "word"), &checksum->word);
    checksum->reflects |= loader_flag(loader, yaml_get(node, "reflect"), "reflect");
    checksum->required = loader_flag(loader, yaml_get(node, "required"), "required");
    loader->description->requires_checksums |= checksum->required;
    if (yaml_get(node, "relative"))
        load_relative(loader, attr, yaml_get(node, "relative"));
    if (yaml_get(node, "outside"))
        load_outside(loader, checksum, yaml_get(node, "outside"));
}

static void load_copy(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    attr->checksum->kind = CHECKSUM_COPY;
    g_ptr_array_add(attr->checksum->ranges, loader_expression(loader, node));
}

static void load_follower(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    attr->checksum->kind = CHECKSUM_FOLLOWER;
    attr->checksum->result = loader_expression(loader, node);
}

void load_computed_keys(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    static const struct {
        const char *key;
        const char *what;
        void (*load)(KsyLoader *loader, const Attr *attr, const Yaml *node);
    } KEYS[] = {
        {"-savefs-checksum", "a checksum of this kind", load_checksum},
        {"-savefs-copy", "a copy", load_copy},
        {"-savefs-follows", "a field that follows others", load_follower},
    };
    attr->denies_checksum = loader_is_false(yaml_get(node, KEYS[0].key));
    for (gsize i = attr->denies_checksum ? 1 : 0; i < G_N_ELEMENTS(KEYS); i++) {
        const Yaml *given = yaml_get(node, KEYS[i].key);
        if (!given)
            continue;
        if (attr->checksum)
            loader_fail(loader, given->line, "%s: it can be computed in only one way", attr->id);
        attr->checksum = description_alloc(loader->description, KsyChecksum);
        attr->checksum->ranges = description_array(loader->description);
        KEYS[i].load(loader, attr, given);
        const char *misfit = find_misfit(attr);
        if (misfit)
            loader_fail(loader, given->line, "%s: %s must be %s", attr->id, KEYS[i].what, misfit);
    }
}
