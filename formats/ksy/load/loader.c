#include "formats/ksy/load/loader.h"

#include "formats/ksy/model/parse.h"

#define OWN_PREFIX "-savefs-"

gboolean loader_fail(KsyLoader *loader, guint32 line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!loader->problem)
        loader->problem = problem_new(line, "%s", message);
    return FALSE;
}

enum {
    MOST_LISTED = 12
};

/* What other tools call things that have another name here. */
static const struct {
    const char *what;
    const char *pattern;
    const char *meant; /* which must be known at that place */
} SYNONYMS[] = {
    {"kind of checksum", "^crc[-_]?(?!32$)\\d", "crc"},
    {"kind of checksum", "^(add|checksum|sum\\d+$)", "sum"},
    {"kind of checksum", "^fletcher", "fold"},
    {"key", "^(xor[-_]?out|final|invert)", "result"},
    {"key", "^(init|seed)", "start"},
    {"key", "^ref[-_]?(in|out)$", "reflect"},
    {"key", "^(begin|offset)$", "from"},
    {"key", "^end$", "to"},
    {"key", "^(len|length)$", "size"},
    {"key", "^count$", "repeat-expr"},
    {"key", "^offset$", "pos"},
    {"key", "^name$", "id"},
};

/* Whether one word is the other with a slip of the finger. Other digits make another thing. */
static gboolean is_slip(const char *typed, const char *word)
{
    const gsize stem = strcspn(typed, G_CSET_DIGITS);
    if (typed[stem] && strncmp(typed, word, stem) == 0 && g_ascii_isdigit(word[stem]) &&
        g_ascii_strtoull(typed + stem, NULL, 10) != g_ascii_strtoull(word + stem, NULL, 10))
        return FALSE;
    if (strlen(typed) >= 3 && strlen(word) >= 3 && (strstr(word, typed) || strstr(typed, word)))
        return TRUE;
    g_autofree char *unmatched = g_ascii_strdown(word, -1);
    gsize shared = 0;
    for (const char *at = typed; *at; at++) {
        char *same = strchr(unmatched, g_ascii_tolower(*at));
        if (same) {
            *same = '\1';
            shared++;
        }
    }
    const gsize length = MAX(strlen(typed), strlen(word));
    return length - shared <= MAX(1, length / 3);
}

/* For a whole number of a width that Kaitai has only as bits, such as u5; else NULL. */
static char *advise_on_width(const char *name)
{
    if (!g_regex_match_simple("^[us][3567](le|be)?$", name, G_REGEX_RAW, 0))
        return NULL;
    const int bits = 8 * g_ascii_digit_value(name[1]);
    const char *sign = *name == 's' ? ", which has no sign" : "";
    if (name[2])
        return g_strdup_printf("; a number of %c bytes is \"b%d%s\"%s", name[1], bits, name + 2,
                               sign);
    return g_strdup_printf("; a number of %c bytes is \"b%dle\" or \"b%dbe\"%s", name[1], bits,
                           bits, sign);
}

static char *advise(const char *what, const char *name, const char *const *known)
{
    char *width = g_str_equal(what, "type") ? advise_on_width(name) : NULL;
    if (width)
        return width;
    for (gsize i = 0; i < G_N_ELEMENTS(SYNONYMS); i++)
        if (g_str_equal(what, SYNONYMS[i].what) && g_strv_contains(known, SYNONYMS[i].meant) &&
            g_regex_match_simple(SYNONYMS[i].pattern, name, G_REGEX_RAW, 0))
            return g_strdup_printf("; did you mean \"%s\"?", SYNONYMS[i].meant);
    const char *nearest = nearest_word(name, known);
    if (nearest && is_slip(name, nearest))
        return g_strdup_printf("; did you mean \"%s\"?", nearest);
    if (!nearest || g_strv_length((GStrv)known) > MOST_LISTED)
        return g_strdup("");
    g_autofree char *all = g_strjoinv(", ", (GStrv)known);
    return g_strconcat("; here there are: ", all, NULL);
}

gboolean loader_fail_unknown(KsyLoader *loader, guint32 line, const char *what, const char *name,
                             const char *const *known)
{
    g_autofree char *quoted = quote(name);
    g_autofree char *advice = advise(what, name, known);
    return loader_fail(loader, line, "unknown %s %s%s", what, quoted, advice);
}

gboolean loader_expect(KsyLoader *loader, const Yaml *node, YamlType type, const char *what)
{
    static const char *const NAMES[] = {
        [YAML_SCALAR] = "one value", [YAML_LIST] = "a list", [YAML_MAP] = "keys and values"};
    if (loader->problem || !node || node->type == type || (node->plain && node->length == 0))
        return !loader->problem;
    return loader_fail(loader, node->line, "%s: expected %s, found %s", what, NAMES[type],
                       NAMES[node->type]);
}

gboolean loader_expect_keys(KsyLoader *loader, const Yaml *map, const char *what,
                            const char *const *known)
{
    for (guint i = 0; loader_expect(loader, map, YAML_MAP, what) && i < yaml_count(map); i++) {
        const Yaml *key = yaml_key(map, i);
        if (!loader_expect(loader, key, YAML_SCALAR, "a key") || g_strv_contains(known, key->text))
            continue;
        if (*key->text != '-' || g_str_has_prefix(key->text, OWN_PREFIX))
            loader_fail_unknown(loader, key->line, "key", key->text, known);
    }
    return !loader->problem;
}

const char *loader_text(KsyLoader *loader, const Yaml *node, const char *what)
{
    return node && loader_expect(loader, node, YAML_SCALAR, what)
               ? description_keep(loader->description, g_strdup(node->text))
               : NULL;
}

const char *loader_name(KsyLoader *loader, const Yaml *node, const char *what)
{
    const char *name = loader_text(loader, node, what);
    gboolean truth = FALSE;
    if (name && node->plain && g_ascii_isupper(*name) && yaml_word_is_boolean(name, &truth))
        return truth ? "true" : "false";
    if (!name || (g_ascii_islower(*name) && strlen(name) <= 200 &&
                  !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")]))
        return name;
    g_autofree char *quoted = quote(name);
    loader_fail(loader, node->line,
                "%s: expected up to 200 small letters, digits and _, the first a letter; found %s",
                what, quoted);
    return NULL;
}

gboolean loader_flag(KsyLoader *loader, const Yaml *node, const char *what)
{
    const char *text = loader_text(loader, node, what);
    gboolean truth = FALSE;
    if (text && !yaml_word_is_boolean(text, &truth))
        loader_fail(loader, node->line, "%s: expected true or false", what);
    return truth;
}

int loader_byte(KsyLoader *loader, const Yaml *node, const char *what)
{
    const char *text = loader_text(loader, node, what);
    gboolean negative = FALSE;
    guint64 byte = 0;
    if (text && yaml_integer(node, &negative, &byte) && !negative && byte <= G_MAXUINT8)
        return (int)byte;
    if (text)
        loader_fail(loader, node->line, "%s: expected a number from 0 to 255", what);
    return -1;
}

KsyOrder loader_order(KsyLoader *loader, const Yaml *node, const char *what)
{
    const char *text = loader_text(loader, node, what);
    if (text && !g_str_equal(text, "le") && !g_str_equal(text, "be"))
        loader_fail(loader, node->line, "%s: expected le or be", what);
    return text && *text == 'l' ? ORDER_LITTLE : ORDER_BIG;
}

static char *scalar_as_expression(const Yaml *node)
{
    gboolean negative = FALSE;
    guint64 as_yaml = 0;
    guint64 as_expression = 0;
    if (integer_parse(node->text, &negative, &as_expression) &&
        yaml_integer(node, &negative, &as_yaml) && as_yaml != as_expression)
        return g_strdup_printf("%s%" G_GUINT64_FORMAT, negative ? "-" : "", as_yaml);
    GString *text = g_string_sized_new(node->length);
    for (gsize i = 0; i < node->length; i++) {
        if (node->text[i])
            g_string_append_c(text, node->text[i]);
        else
            g_string_append(text, EXPR_NUL);
    }
    return g_string_free(text, FALSE);
}

char *loader_expression_text(KsyLoader *loader, const Yaml *node)
{
    if (node->type != YAML_LIST) {
        if (!loader_expect(loader, node, YAML_SCALAR, "an expression"))
            return g_strdup("");
        return scalar_as_expression(node);
    }
    GString *text = g_string_new("[");
    for (guint i = 0; i < yaml_count(node); i++) {
        g_autofree char *item = loader_expression_text(loader, yaml_item(node, i));
        g_string_append_printf(text, "%s%s", i ? ", " : "", item);
    }
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}

Expr *loader_parse(KsyLoader *loader, const char *text, guint32 line)
{
    return loader->problem ? NULL : expr_parse(loader->description, text, line, &loader->problem);
}

const Expr *loader_call(KsyLoader *loader, const Yaml *node, const char *what)
{
    if (!node || !loader_expect(loader, node, YAML_SCALAR, what))
        return NULL;
    g_autofree char *text = scalar_as_expression(node);
    return expr_parse_call(loader->description, text, node->line, &loader->problem);
}

GBytes *loader_contents(KsyLoader *loader, const Yaml *node, const char *what)
{
    GByteArray *bytes = g_byte_array_new();
    const gboolean list = node->type == YAML_LIST;
    for (guint i = 0; i < yaml_count_as_list(node); i++) {
        const Yaml *item = yaml_item_as_list(node, i);
        gboolean negative = FALSE;
        guint64 number = 0;
        if (!loader_expect(loader, item, YAML_SCALAR, what))
            break;
        if (!list || !item->plain || !yaml_integer(item, &negative, &number))
            g_byte_array_append(bytes, (const guint8 *)item->text, (guint)item->length);
        else if (negative && number <= -G_MININT8)
            g_byte_array_append(bytes, &(guint8){(guint8)-number}, 1);
        else
            g_byte_array_append(bytes, &(guint8){(guint8)loader_byte(loader, item, what)}, 1);
    }
    GBytes *contents = g_byte_array_free_to_bytes(bytes);
    g_ptr_array_add(loader->description->byte_strings, contents);
    return contents;
}

Expr *loader_expression(KsyLoader *loader, const Yaml *node)
{
    g_autofree char *text = node ? loader_expression_text(loader, node) : NULL;
    return text ? loader_parse(loader, text, node->line) : NULL;
}

static KsyOrder take_order(const char *suffix, KsyOrder fallback, gboolean *known)
{
    *known = !*suffix || g_str_equal(suffix, "le") || g_str_equal(suffix, "be");
    return *suffix ? (*suffix == 'l' ? ORDER_LITTLE : ORDER_BIG) : fallback;
}

gboolean loader_number(const KsyType *owner, const char *name, Datum *datum)
{
    if (!*name || !strchr("usfb", name[0]) || !g_ascii_isdigit(name[1]) || name[1] == '0')
        return FALSE;
    char *suffix = NULL;
    const guint64 width = g_ascii_strtoull(name + 1, &suffix, 10);
    const gboolean bits = *name == 'b';
    gboolean known = FALSE;
    const KsyOrder order = take_order(suffix, bits ? owner->bit_order : owner->order, &known);
    const gboolean wide = width == 4 || width == 8;
    const gboolean whole = *name != 'f' && (width == 2 || width == 3 || (width == 1 && !*suffix));
    if (!known || (bits ? width > 64 : !wide && !whole))
        return FALSE;
    datum->type = bits ? DATUM_BITS : (*name == 'f' ? DATUM_FLOAT : DATUM_INTEGER);
    datum->width = (guint)width;
    datum->is_signed = *name == 's';
    datum->order = width == 1 && !bits ? ORDER_LITTLE : order;
    return TRUE;
}

gboolean loader_is_other_built_in(const char *name)
{
    static const char *const OTHERS[] = {"bytes", "str", "bool", "struct", "io", "any", NULL};
    return g_strv_contains(OTHERS, name) || g_str_has_suffix(name, "[]");
}

gboolean loader_is_false(const Yaml *node)
{
    gboolean truth = FALSE;
    return node && node->text && yaml_word_is_boolean(node->text, &truth) && !truth;
}

gint64 loader_integer(KsyLoader *loader, const Yaml *node, const char *what, gint64 least,
                      gint64 most, gint64 usual)
{
    gboolean negative = FALSE;
    guint64 magnitude = 0;
    if (!node)
        return usual;
    if (yaml_integer(node, &negative, &magnitude) && magnitude <= G_MAXINT64) {
        const gint64 number = negative ? -(gint64)magnitude : (gint64)magnitude;
        if (number >= least && number <= most)
            return number;
    }
    loader_fail(loader, node->line,
                "%s: expected a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, what,
                least, most);
    return usual;
}

gboolean load_switch(KsyLoader *loader, Attr *attr, const Yaml *node, CaseFunc add_case,
                     gconstpointer data)
{
    static const char *const KEYS[] = {"switch-on", "cases", NULL};
    const Yaml *cases = yaml_get(node, "cases");
    if (!loader_expect_keys(loader, node, "a switch", KEYS) ||
        !loader_expect(loader, cases, YAML_MAP, "cases"))
        return FALSE;
    attr->switch_on = loader_expression(loader, yaml_get(node, "switch-on"));
    if (!attr->switch_on || yaml_count(cases) == 0)
        return loader_fail(loader, node->line, "a switch needs \"switch-on\" and \"cases\"");
    Datum *fallback = NULL;
    for (guint i = 0; i < yaml_count(cases) && !loader->problem; i++) {
        Datum *datum = add_case(loader, attr, yaml_value(cases, i), data);
        if (g_strcmp0(yaml_key(cases, i)->text, "_") == 0) {
            fallback = datum;
        } else {
            datum->when = loader_expression(loader, yaml_key(cases, i));
            g_ptr_array_add(attr->datums, datum);
        }
    }
    if (fallback)
        g_ptr_array_add(attr->datums, fallback);
    return !loader->problem;
}
