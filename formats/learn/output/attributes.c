#include "formats/learn/output/attributes.h"

#define DECIMAL "%" G_GINT64_FORMAT
#define HEX "0x%" G_GINT64_MODIFIER "x"

static const char *order_of(gsize width, Endian endian)
{
    if (width == 1)
        return "";
    return endian == ENDIAN_LITTLE ? "le" : "be";
}

static GString *begin_at(gsize offset)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "pos: 0x%03zx, ", offset);
    return out;
}

static void print_type(char letter, gsize width, Endian endian, GString *out)
{
    g_string_append_printf(out, "type: %c%zu%s", letter, width, order_of(width, endian));
}

static void print_text(const Place *place, GString *out)
{
    const TextCoding *text = &place->text;
    const gboolean ends =
        text->filler >= 0 && (!text->pads || (text->filler == 0 && text->encoding));
    g_string_append_printf(out, "size: %zu", place->run.length);
    if (text->encoding)
        g_string_append_printf(out, ", type: %s, encoding: %s", text->filler == 0 ? "strz" : "str",
                               text->encoding);
    if (text->filler >= 0 && !(text->encoding && text->filler == 0) && (ends || text->encoding))
        g_string_append_printf(out, ", %s: 0x%02x", ends ? "terminator" : "pad-right",
                               (guint)text->filler);
    if (text->encoding)
        return;
    const char *comma = "";
    g_string_append(out, ", -savefs-charset: {");
    for (guint set = 0; set < LETTER_SETS; set++) {
        if (text->firsts[set] < 0)
            continue;
        g_string_append_printf(out, "%s0x%02x: \"%s\"", comma, (guint)text->firsts[set],
                               LETTERS[set]);
        comma = ", ";
    }
    if (text->filler >= 0 && !ends)
        g_string_append_printf(out, ", fill: 0x%02x", (guint)text->filler);
    g_string_append_c(out, '}');
}

static void print_scale(const Place *place, GString *out)
{
    const struct {
        const char *key;
        gint64 value;
        gint64 usual;
    } parts[] = {{"times", place->times, 1}, {"per", place->per, 1}, {"plus", place->plus, 0}};
    const char *before = ", -savefs-scale: {";
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].value == parts[i].usual)
            continue;
        g_string_append_printf(out, "%s%s: " DECIMAL, before, parts[i].key, parts[i].value);
        before = ", ";
    }
    g_string_append(out, place_is_scaled(place) ? "}" : "");
}

const char *place_enum(const Place *place, const char **values)
{
    *values = place->inverted ? "{0: \"yes\", 1: \"no\"}" : "{0: \"no\", 255: \"yes\"}";
    if (place->is_wide_flag)
        return "full_for_yes";
    return place->inverted ? "clear_for_yes" : NULL;
}

/* Two bytes are often the lower half of four. Beside a byte, or above three, lies more often
 * another field, so there a change only gives a warning. */
char *guard_name(const Findings *findings, const Located *key)
{
    const Place *place = located_place(key, 0);
    if (place->run.length != 2 || place_room_above(place, &findings->saves) < 0)
        return NULL;
    return g_strconcat(key->wanted->key, "_may_be_wider", NULL);
}

char *attribute_of_guard(const Findings *findings, const Located *key)
{
    const Place *place = located_place(key, 0);
    return g_strdup_printf("value: false, -savefs-found: _io.u1(0x%03zx) != %u",
                           (gsize)place_room_above(place, &findings->saves), place->zero);
}

static void print_guard(const Findings *findings, const Located *key, GString *out)
{
    const Place *place = located_place(key, 0);
    const gssize above = place_room_above(place, &findings->saves);
    g_autofree char *guard = guard_name(findings, key);
    if (guard)
        g_string_append_printf(out, ",\n    -savefs-refuse: {if: %s", guard);
    else if (above >= 0)
        g_string_append_printf(out, ",\n    -savefs-warn: {if: _io.u1(0x%03zx) != %u", (gsize)above,
                               place->zero);
    if (above >= 0)
        g_string_append(out,
                        ", say: \"it may be wider than was learned; learn again with this save\"}");
}

static void print_enum(const Place *place, GString *out)
{
    const char *values = NULL;
    const char *name = place_enum(place, &values);
    if (name)
        g_string_append_printf(out, ", enum: %s", name);
}

char *attribute_of_key(const Findings *findings, const Located *key, Endian endian)
{
    const Place *place = located_place(key, 0);
    const gsize width = place->run.length;
    if (place->coding == CODING_BITS) {
        GString *bits = g_string_new(NULL);
        g_string_printf(bits, "type: b%u%s", place->bits, order_of(2, endian));
        print_enum(place, bits);
        print_scale(place, bits);
        return g_string_free(bits, FALSE);
    }
    GString *out = begin_at(place->run.offset);
    if (place->coding == CODING_TEXT)
        print_text(place, out);
    else if (place->coding == CODING_BCD || place->coding == CODING_DIGITS)
        g_string_append_printf(out, "size: %zu, -savefs-bcd: %s", width,
                               order_of(2, place->endian));
    else if (place->coding == CODING_FLOAT)
        print_type('f', width, place->endian, out);
    else
        print_type(place->is_signed ? 's' : 'u', width, place->endian, out);
    if (place->coding == CODING_DIGITS)
        g_string_append_printf(out, ", -savefs-zero: 0x%02x", place->zero);
    print_scale(place, out);
    print_enum(place, out);
    print_guard(findings, key, out);
    return g_string_free(out, FALSE);
}

/* What the copy stores, given what the key does. */
static char *convert(const Place *copy, const Place *shown, const char *key)
{
    const gint64 times = shown->times * copy->per;
    const gint64 per = shown->per * copy->times;
    const gint64 plus = (shown->plus - copy->plus) * shown->per * copy->per;
    GString *out = g_string_new(key);
    if (times != 1)
        g_string_append_printf(out, " * " DECIMAL, times);
    if (plus != 0 || shown->coding == CODING_BCD || shown->coding == CODING_DIGITS)
        g_string_append_printf(out, " %c " DECIMAL, plus < 0 ? '-' : '+', ABS(plus));
    if (strchr(out->str, ' '))
        g_string_append_c(g_string_prepend_c(out, '('), ')');
    if (shown->coding == CODING_FLOAT)
        g_string_append(out, ".to_i");
    if (per != 1)
        g_string_append_printf(out, " / " DECIMAL, per);
    return g_string_free(out, FALSE);
}

static void print_digits(const Place *copy, const char *value, GString *out)
{
    const gsize width = copy->run.length;
    g_autoptr(GString) digit = g_string_new(value);
    for (gsize i = 0; i < width; i++) {
        const gsize power = copy->endian == ENDIAN_BIG ? width - 1 - i : i;
        g_string_append(digit, i ? ", 1" : " / [1");
        for (gsize zeros = copy->coding == CODING_BCD ? 2 * power : power; zeros > 0; zeros--)
            g_string_append_c(digit, '0');
    }
    g_string_append(digit, width > 1 ? "][_index]" : ", 0][0]");
    g_string_append_printf(
        out, "type: u1, repeat: expr, repeat-expr: %zu,\n    -savefs-follows: '%s %% 10 + ", width,
        digit->str);
    if (copy->coding == CODING_BCD)
        g_string_append_printf(out, "%s / 10 %% 10 * 16'", digit->str);
    else
        g_string_append_printf(out, "0x%02x'", copy->zero);
}

char *attribute_of_copy(const Place *copy, const Place *shown, const char *key)
{
    const gboolean alike = places_are_alike(copy, shown);
    if (!key && !alike)
        return NULL;
    GString *out = begin_at(copy->run.offset);
    g_autofree char *value = key ? convert(copy, shown, key) : NULL;
    if (copy->coding == CODING_LENGTH) {
        g_string_append_printf(out, "type: u1, -savefs-follows: %s.length", key);
    } else if (copy->coding == CODING_INTEGER && key && !copy->is_wide_flag) {
        print_type(copy->is_signed ? 's' : 'u', copy->run.length, copy->endian, out);
        g_string_append_printf(out, ", -savefs-follows: %s", alike ? key : value);
    } else if (alike) {
        g_string_append_printf(out, "size: %zu, -savefs-copy: 0x%03zx", copy->run.length,
                               shown->run.offset);
    } else {
        print_digits(copy, value, out);
    }
    return g_string_free(out, FALSE);
}

/* A sum with its carries is never 0, and its complement never all ones. The saves may show
 * otherwise, and the halves of Fletcher's checksum are plain remainders. */
static gboolean has_modulus_for_zero(const Findings *findings, const Rule *rule)
{
    gboolean usual = rule->modulus == rule_mask(rule) && !rule->negated;
    for (guint i = 0; i < findings_count_rules(findings); i++)
        usual &= findings_rule(findings, i)->kind != RULE_WEIGHTED;
    for (guint i = 0; i < findings->saves.count; i++) {
        const guint64 stored = saves_get(&findings->saves, i, rule->field, rule->endian);
        if (stored % rule->modulus == 0)
            return stored != 0;
    }
    return usual;
}

static void print_result(const Findings *findings, const Rule *rule, GString *out)
{
    const guint64 seed = rule->reach == REACH_SEEN ? 0 : rule->seed;
    const gint64 added = seed == rule_mask(rule) ? -1 : (gint64)seed;
    const char *sum = rule->negated ? "-_" : "_";
    if (rule->modulus && has_modulus_for_zero(findings, rule))
        g_string_append_printf(out, ", result: (%s - 1) %% " HEX " + 1", sum, rule->modulus);
    else if (rule->modulus)
        g_string_append_printf(out, ", result: (%s) %% " HEX, sum, rule->modulus);
    else if (rule->kind >= RULE_XOR && seed)
        g_string_append_printf(out, ", result: _ ^ " HEX, seed);
    else if (rule->negated)
        g_string_append_printf(out, ", result: " DECIMAL " - _", added);
    else if (seed)
        g_string_append_printf(out, ", result: _ %c 1", added < 0 ? '-' : '+');
}

static gboolean is_zlib_crc(const Rule *rule)
{
    return rule->kind == RULE_CRC && rule->polynomial == 0x04c11db7 && rule->reflects &&
           rule->reach != REACH_SEEN && rule->start == G_MAXUINT32 && rule->seed == G_MAXUINT32;
}

static void print_formula(const Findings *findings, const Rule *rule, GString *out)
{
    static const char *const KINDS[] = {"sum",     "fold", "fold", "xor",   "crc",
                                        "adler32", "md5",  "sha1", "sha256"};
    g_string_append_printf(out, "kind: %s", is_zlib_crc(rule) ? "crc32" : KINDS[rule->kind]);
    if (is_zlib_crc(rule))
        return;
    if (rule->word > 1 || rule->signed_bytes)
        g_string_append_printf(out, ", word: %c%u%s", rule->signed_bytes ? 's' : 'u', rule->word,
                               order_of(rule->word, rule->word_endian));
    if (rule->kind == RULE_CRC)
        g_string_append_printf(out, ", poly: " HEX ", start: " HEX "%s", rule->polynomial,
                               rule->start, rule->reflects ? ", reflect: true" : "");
    if (rule->kind == RULE_WEIGHTED || rule->kind == RULE_MASKED)
        g_string_append_printf(
            out, ", start: 0, step: (_ + (_word %c (" DECIMAL " %c " DECIMAL " * _index))) %% " HEX,
            rule->kind == RULE_WEIGHTED ? '*' : '^',
            rule->origin + rule->step * (gint64)(rule->range.offset / rule->word),
            rule->step < 0 ? '-' : '+', ABS(rule->step),
            rule->modulus ? rule->modulus : rule_mask(rule) + 1);
    if (rule->kind < RULE_ADLER32)
        print_result(findings, rule, out);
}

void findings_list_outside(const Findings *findings, FileRun range, GString *out)
{
    for (guint k = 0; k < findings->lesson->n_wanted; k++)
        for (guint i = 0; i < findings->keys[k].places->len; i++) {
            const Place *place = located_place(&findings->keys[k], i);
            if (!runs_overlap(place->run, range) && (i == 0 || place->is_described))
                g_string_append_printf(out, ", [0x%03zx, 0x%03zx]", place->run.offset,
                                       run_end(place->run));
        }
}

char *attribute_of_rule(const Findings *findings, const Rule *rule)
{
    GString *out = begin_at(rule->field.offset);
    if (rule->kind > RULE_ADLER32)
        g_string_append_printf(out, "size: %zu", rule->field.length);
    else
        print_type('u', rule->field.length, rule->endian, out);
    g_string_append(out, ",\n    -savefs-checksum: {");
    print_formula(findings, rule, out);
    if (rule->hole.length > rule->field.length)
        g_string_append_printf(out, ", ranges: [[0x%03zx, 0x%03zx], [0x%03zx, 0x%03zx]]",
                               rule->range.offset, rule->hole.offset, run_end(rule->hole),
                               run_end(rule->range));
    else
        g_string_append_printf(out, ", from: 0x%03zx, to: 0x%03zx", rule->range.offset,
                               run_end(rule->range));
    g_autoptr(GString) outside = g_string_new(NULL);
    if (rule->reach != REACH_WHOLE) {
        g_string_append_printf(out, ", relative: %s", rule->kind >= RULE_XOR ? "xor" : "add");
        findings_list_outside(findings, rule->range, outside);
    }
    if (outside->len > 0)
        g_string_append_printf(out, ", outside: [%s]", outside->str + strlen(", "));
    return g_string_free(g_string_append_c(out, '}'), FALSE);
}
