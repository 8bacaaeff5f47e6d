/* The keys that say how a value is shown: decimal numbers, alphabets, scales and flags. */
#include "formats/ksy/load/loader.h"

enum {
    LONGEST_BCD = 9, /* bytes; 18 digits fit a whole number */
    LONGEST_FLAGS = 256,
    LARGEST_SCALE = 100000, /* so that six decimals tell any two steps apart */
    MOST_LETTERS = 8192,
};

/* Its datum, if it has just one and that is bytes. */
static Datum *plain_bytes(KsyLoader *loader, const Attr *attr, const Yaml *node, const char *key)
{
    Datum *datum = attr_datum(attr, 0);
    if (!attr->switch_on && !attr->contents && datum->type == DATUM_BYTES && !datum->bcd &&
        !datum->encoding)
        return datum;
    loader_fail(loader, node->line, "%s is for plain bytes; give %s a \"size\" and no \"type\"",
                key, attr->id);
    return NULL;
}

/* Names are not resolved yet, so the size must be written as a number. */
gboolean loader_take_width(const Attr *attr, guint most, Datum *datum)
{
    const gboolean fits = attr->size && attr->size->type == EXPR_INTEGER &&
                          attr->size->integer >= 1 && attr->size->integer <= most &&
                          datum->terminator < 0 && attr->padding < 0;
    datum->width = fits ? (guint)attr->size->integer : 0;
    return fits;
}

static void load_bcd(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    Datum *datum = plain_bytes(loader, attr, node, "-savefs-bcd");
    if (!datum)
        return;
    datum->bcd = loader_order(loader, node, "-savefs-bcd");
    if (!loader_take_width(attr, LONGEST_BCD, datum) || attr->process == PROCESS_ZLIB)
        loader_fail(
            loader, node->line,
            "-savefs-bcd needs a \"size\" from 1 to 9, with no terminator, padding or zlib");
}

static void load_zero(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    Datum *datum = attr_datum(attr, 0);
    if (!datum->bcd)
        loader_fail(loader, node->line, "-savefs-zero needs -savefs-bcd");
    datum->digit_per_byte = TRUE;
    datum->zero_code = (guint8)loader_integer(loader, node, "-savefs-zero", 0, G_MAXUINT8 - 9, 0);
}

static void add_letter(KsyLoader *loader, GArray *letters, const Yaml *key, AlphabetLetter letter,
                       guint width)
{
    gboolean twice = FALSE;
    for (guint i = 0; i < letters->len; i++)
        twice |= g_array_index(letters, AlphabetLetter, i).code == letter.code;
    if (twice || letter.code >> 8 * width)
        loader_fail(loader, key->line, "-savefs-charset: the code 0x%02x %s", letter.code,
                    twice ? "is given twice"
                          : (width == 1 ? "is more than a byte" : "is more than two bytes"));
    else if (letters->len == MOST_LETTERS)
        loader_fail(loader, key->line, "-savefs-charset: the limit is %d codes", MOST_LETTERS);
    g_array_append_val(letters, letter);
}

static const char *load_letters_text(KsyLoader *loader, const Yaml *node, guint32 code)
{
    const char *text = loader_text(loader, node, "-savefs-charset");
    if (text && (!*text || strlen(text) != node->length || !g_utf8_validate(text, -1, NULL)))
        loader_fail(loader, node->line,
                    "-savefs-charset: expected characters for the code 0x%02x; put a blank or a "
                    "sign in quotes",
                    code);
    return loader->problem ? NULL : text;
}

/* A text has a character for each code, and a list has a text for each. */
static void add_letters(KsyLoader *loader, GArray *letters, const Yaml *key, const Yaml *value,
                        guint width)
{
    guint32 code = (guint32)loader_integer(loader, key, "-savefs-charset", 0,
                                           width == 1 ? G_MAXUINT8 : G_MAXUINT16, 0);
    for (guint i = 0; value->type == YAML_LIST && i < yaml_count(value) && !loader->problem; i++) {
        const char *text = load_letters_text(loader, yaml_item(value, i), code + i);
        add_letter(loader, letters, key, (AlphabetLetter){code + i, text}, width);
    }
    const char *at = value->type == YAML_LIST ? NULL : load_letters_text(loader, value, code);
    for (; at && *at && !loader->problem; at = g_utf8_next_char(at), code++) {
        const char *text = description_keep(loader->description, g_utf8_substring(at, 0, 1));
        add_letter(loader, letters, key, (AlphabetLetter){code, text}, width);
    }
}

static Alphabet *load_alphabet(KsyLoader *loader, const Yaml *node)
{
    static const char *const CODES[] = {"u1", "u2le", "u2be", NULL};
    static const char *const SETTINGS[] = {"code", "fill", NULL};
    Alphabet *alphabet = description_alloc(loader->description, Alphabet);
    if (!loader_expect(loader, node, YAML_MAP, "-savefs-charset"))
        return alphabet;
    const char *code = loader_text(loader, yaml_get(node, "code"), "code");
    if (code && !g_strv_contains(CODES, code))
        loader_fail_unknown(loader, node->line, "type of code", code, CODES);
    alphabet->width = code && g_str_has_prefix(code, "u2") ? 2 : 1;
    alphabet->endian = g_strcmp0(code, "u2be") == 0 ? ENDIAN_BIG : ENDIAN_LITTLE;
    alphabet->fill = loader_integer(loader, yaml_get(node, "fill"), "fill", 0,
                                    alphabet->width == 1 ? G_MAXUINT8 : G_MAXUINT16, -1);
    GArray *letters = g_array_new(FALSE, FALSE, sizeof(AlphabetLetter));
    for (guint i = 0; i < yaml_count(node) && !loader->problem; i++)
        if (!yaml_key(node, i)->text || !g_strv_contains(SETTINGS, yaml_key(node, i)->text))
            add_letters(loader, letters, yaml_key(node, i), yaml_value(node, i), alphabet->width);
    alphabet->count = letters->len;
    alphabet->letters = description_keep(loader->description, g_array_free(letters, FALSE));
    return alphabet;
}

void load_alphabets(KsyLoader *loader, const Yaml *map)
{
    for (guint i = 0;
         loader_expect(loader, map, YAML_MAP, "-savefs-charsets") && i < yaml_count(map); i++) {
        const char *name = loader_name(loader, yaml_key(map, i), "a charset's name");
        if (name && !g_hash_table_insert(loader->description->alphabets, (char *)name,
                                         load_alphabet(loader, yaml_value(map, i))))
            loader_fail(loader, yaml_key(map, i)->line, "there is another charset \"%s\"", name);
    }
}

void resolve_alphabet(KsyLoader *loader, const Attr *attr, Datum *datum)
{
    Encoding *encoding = (Encoding *)datum->encoding;
    if (datum->alphabet_name)
        encoding->alphabet =
            g_hash_table_lookup(loader->description->alphabets, datum->alphabet_name);
    if (datum->alphabet_name && !encoding->alphabet)
        loader_fail(loader, datum->line, "no -savefs-charsets has \"%s\"", datum->alphabet_name);
    if (!encoding || !encoding->alphabet)
        return;
    encoding->unit = encoding->alphabet->width;
    if (encoding->alphabet->fill >= 0 && !loader_take_width(attr, G_MAXUINT16, datum))
        loader_fail(loader, attr->line,
                    "%s: a charset with a \"fill\" needs a number for its \"size\", and no "
                    "terminator or padding",
                    attr->id);
    encoding->size = datum->width;
}

/* `model` is the attribute's datum of plain bytes. */
static Datum *make_text(KsyLoader *loader, Attr *attr, const Yaml *charset, gconstpointer model)
{
    Datum *datum = description_keep(loader->description, g_memdup2(model, sizeof(Datum)));
    Encoding *encoding = description_alloc(loader->description, Encoding);
    *encoding = (Encoding){.name = "of -savefs-charset", .unit = 1};
    datum->encoding = encoding;
    if (charset->type == YAML_SCALAR && *charset->text)
        datum->alphabet_name = loader_name(loader, charset, "-savefs-charset");
    else
        encoding->alphabet = load_alphabet(loader, charset);
    return datum;
}

static void load_charset(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    const Datum *model = plain_bytes(loader, attr, node, "-savefs-charset");
    if (!model)
        return;
    g_ptr_array_set_size(attr->datums, 0);
    if (!yaml_get(node, "switch-on"))
        g_ptr_array_add(attr->datums, make_text(loader, attr, node, model));
    else if (load_switch(loader, attr, node, make_text, model))
        attr_datum(attr, attr->datums->len - 1)->when = NULL;
    if (attr->datums->len == 0)
        g_ptr_array_add(attr->datums, (Datum *)model);
}

static void load_scale(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    static const char *const KEYS[] = {"per", "times", "plus", "time", NULL};
    Datum *datum = attr_datum(attr, 0);
    if (!loader_expect_keys(loader, node, "-savefs-scale", KEYS))
        return;
    if (attr->switch_on || attr->enum_name || !datum_is_number(datum) ||
        datum->type == DATUM_FLOAT || datum_bits(datum) < 2 || datum_bits(datum) > 32)
        loader_fail(loader, node->line, "-savefs-scale is for a whole number of up to 32 bits");
    datum->scale =
        (KsyScale){.times = loader_integer(loader, yaml_get(node, "times"), "times", 1, 3600, 1),
                   .per = loader_integer(loader, yaml_get(node, "per"), "per", 1, LARGEST_SCALE, 1),
                   .plus = loader_integer(loader, yaml_get(node, "plus"), "plus", -LARGEST_SCALE,
                                          LARGEST_SCALE, 0),
                   .is_time = loader_flag(loader, yaml_get(node, "time"), "time")};
    if (datum->scale.is_time && (datum->is_signed || datum->scale.plus))
        loader_fail(loader, node->line, "a time has no sign, and no \"plus\"");
}

static void load_flags(KsyLoader *loader, const Attr *attr, const Yaml *node)
{
    static const char *const KEYS[] = {"enum", "first", "from-high", NULL};
    Datum *datum = attr_datum(attr, 0);
    KsyFlags *flags = datum->flags = description_alloc(loader->description, KsyFlags);
    if (node->type == YAML_MAP && !loader_expect_keys(loader, node, "-savefs-flags", KEYS))
        return;
    flags->enum_name =
        loader_text(loader, node->type == YAML_MAP ? yaml_get(node, "enum") : node, "enum");
    flags->first =
        (guint32)loader_integer(loader, yaml_get(node, "first"), "first", 0, G_MAXUINT16, 0);
    flags->from_high = loader_flag(loader, yaml_get(node, "from-high"), "from-high");
    const gboolean whole =
        datum->type == DATUM_INTEGER || (datum->type == DATUM_BITS && datum->width > 1);
    if (!flags->enum_name || attr->switch_on || attr->repeat || attr->enum_name || datum->bcd ||
        datum->encoding || datum->scale.per || datum->is_signed ||
        !(whole || (datum->type == DATUM_BYTES && loader_take_width(attr, LONGEST_FLAGS, datum))))
        loader_fail(
            loader, node->line,
            "-savefs-flags needs an enum, and one unsigned number or a \"size\" from 1 to %d",
            LONGEST_FLAGS);
}

void load_shown_keys(KsyLoader *loader, Attr *attr, const Yaml *node)
{
    if (yaml_get(node, "-savefs-bcd"))
        load_bcd(loader, attr, yaml_get(node, "-savefs-bcd"));
    if (yaml_get(node, "-savefs-zero"))
        load_zero(loader, attr, yaml_get(node, "-savefs-zero"));
    if (yaml_get(node, "-savefs-charset"))
        load_charset(loader, attr, yaml_get(node, "-savefs-charset"));
    if (yaml_get(node, "-savefs-scale"))
        load_scale(loader, attr, yaml_get(node, "-savefs-scale"));
    if (yaml_get(node, "-savefs-flags"))
        load_flags(loader, attr, yaml_get(node, "-savefs-flags"));
}
