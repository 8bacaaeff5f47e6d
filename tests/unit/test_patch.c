/* The short cuts of an edit give what the whole encoding would, and touch no other record. */
#include "formats/edit/finish.h"
#include "formats/ksy/described.h"
#include "tests/unit/support.h"

#define ROW_TYPE                                                                                   \
    "meta: {id: t, endian: be, encoding: ISO-8859-1}\n"                                            \
    "enums: {sort: {1: one}}\n"                                                                    \
    "types:\n"                                                                                     \
    "  row: {seq: [{id: a, type: s2le}, {id: b, type: u1, enum: sort}, {id: c, type: f4},"         \
    " {id: d, type: strz, size: 3}, {id: e, type: str, size: 2, pad-right: 32}, {id: f, size: "    \
    "1}]}\n"                                                                                       \
    "  rows: {seq: [{id: all, type: row, repeat: eos}]}\n"

enum {
    ROW_SIZE = 13,
    ROWS = 6,
    ROUNDS = 150,
};

typedef struct {
    const char *layout;
    const char *list;
    gboolean patches;
} Layout;

static const Layout LAYOUTS[] = {
    {"seq: [{id: r, type: row, repeat: eos}]", "r/", TRUE},
    {"seq: [{id: r, type: row, repeat: expr, repeat-expr: 2}, {id: s, type: row, repeat: eos}]",
     "s/", TRUE},
    {"instances: {r: {pos: 13, type: row, repeat: expr, repeat-expr: 4}}", "r/", TRUE},
    {"seq: [{id: n, size: 13}, {id: r, type: rows, size: 52}]", "r/all/", TRUE},
    {"seq: [{id: n, size: 13}, {id: r, type: rows, size: 52, process: xor(0)}]", "r/all/", FALSE},
    {"seq: [{id: n, size: 13}, {id: r, type: rows, size: 52, terminator: 255}]", "r/all/", FALSE},
    {"seq: [{id: r, type: row, repeat: expr, repeat-expr: 4}, {id: t, type: u1, if: 'r[0].a == "
     "1'}]",
     "r/", FALSE},
    {"seq: [{id: r, type: row, repeat: expr, repeat-expr: 4}, {id: t, type: u1, -savefs-checksum: "
     "{kind: sum, from: 0, to: 52}}]",
     "r/", FALSE},
};

static GBytes *tidy_rows(void)
{
    GString *file = g_string_new(NULL);
    for (guint i = 0; i < ROWS; i++)
        g_string_append_len(file, "\2\0\1\x3f\x80\0\0ab\0c \7", ROW_SIZE);
    return g_string_free_to_bytes(file);
}

static Document *load(const char *layout, GBytes *bytes)
{
    g_autofree char *text = g_strconcat(ROW_TYPE, layout, NULL);
    g_autoptr(Problem) problem = NULL;
    g_autoptr(Format) format =
        described_format_new("t.ksy", (Bytes){text, strlen(text)}, NULL, &problem);
    Document *document = format ? format->ops->load(format, bytes, NULL, NULL, &problem) : NULL;
    g_assert_cmpstr(problem ? problem->message : NULL, ==, NULL);
    return document;
}

static Document *with_value(const Document *document, const char *list, guint32 index, guint field,
                            const char *value)
{
    const Member *member = directory_at(document_directory(document, list), index);
    g_autofree char *path = address_path(list, member->address);
    Document *meant = document_copy(document);
    document_put_record(meant, path, record_with_value(member->record, field, value));
    return meant;
}

/* A patch leaves the other records of the list the very same. */
static void assert_patched_as_said(const Layout *layout, GBytes *bytes)
{
    g_test_message("%s", layout->layout);
    g_autoptr(Document) document = load(layout->layout, bytes);
    g_autoptr(Document) meant = with_value(document, layout->list, 1, 0, "5");
    g_autoptr(Document) edited = encode_both_ways(meant, EXTENT_VALUES);
    const gboolean shares = directory_at(document_directory(document, layout->list), 0)->record ==
                            directory_at(document_directory(edited, layout->list), 0)->record;
    g_assert_cmpint(shares, ==, layout->patches);
}

static void only_a_row_that_nothing_depends_on_is_patched(void)
{
    g_autoptr(GBytes) bytes = tidy_rows();
    for (gsize i = 0; i < G_N_ELEMENTS(LAYOUTS); i++)
        assert_patched_as_said(&LAYOUTS[i], bytes);
}

static void a_table_has_no_records_until_one_is_looked_at(void)
{
    g_autoptr(GBytes) bytes = tidy_rows();
    g_autoptr(Document) document = load(LAYOUTS[1].layout, bytes);
    g_autoptr(Document) meant = document_copy(document);
    g_auto(Fault) fault = {0};
    document_remove(meant, "s/002");
    g_autoptr(Document) edited =
        document_finish(NULL, meant, (FinishOptions){.judged = TRUE}, &fault);
    g_assert_cmpuint(g_bytes_get_size(edited->bytes), ==, (gsize)(ROWS - 1) * ROW_SIZE);
    g_assert_true(
        member_equal(document_member(document, "r/"), document_member(edited, "r/"), TRUE));
    g_assert_true(directory_is_unread(document_directory(document, "r/")));
    g_assert_true(directory_is_unread(document_directory(edited, "r/")));
    g_assert_cmpstr(value_of(edited, "r/002", "b"), ==, "one");
    g_assert_cmpstr(value_of(edited, "s/004", "e"), ==, "c");
}

static void random_edits_of_tables_agree(void)
{
    static const char *const VALUES[] = {
        "1",  "-1",  "255",  "70000", "one",          "1.5", "nan",   "",
        "xy", "xyz", "wxyz", "x ",    "hex:61 00 62", "ff",  "\u20ac"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GBytes) bytes = tidy_rows();
    for (gsize i = 0; i < G_N_ELEMENTS(LAYOUTS); i++) {
        const char *list = LAYOUTS[i].list;
        g_autoptr(Document) document = load(LAYOUTS[i].layout, bytes);
        guint accepted = 0;
        for (guint round = 0; round < ROUNDS; round++) {
            const Directory *rows = document_directory(document, list);
            g_autoptr(Document) meant =
                with_value(document, list, g_rand_int(random) % rows->count, g_rand_int(random) % 6,
                           VALUES[g_rand_int(random) % G_N_ELEMENTS(VALUES)]);
            g_autofree char *second = address_path(list, directory_at(rows, 1)->address);
            if (round % 50 == 25 && rows->count > 2)
                document_remove(meant, second);
            Document *edited = encode_both_ways(meant, EXTENT_RECORDS);
            accepted += edited != NULL;
            document_unref(edited ? document : NULL);
            document = edited ? edited : document;
        }
        g_assert_cmpuint(accepted, >, ROUNDS / 5);
        assert_packs(document);
    }
}

static void leftovers_behind_a_string_stay_through_an_edit(void)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static("\2\0\1\0\0\0\0a\0zc \7", ROW_SIZE);
    g_autoptr(Document) document = load(LAYOUTS[0].layout, bytes);
    g_autoptr(Document) meant = with_value(document, "r/", 0, 0, "3");
    g_autoptr(Document) edited = encode_both_ways(meant, EXTENT_VALUES);
    g_assert_cmpmem(g_bytes_get_data(edited->bytes, NULL), ROW_SIZE, "\3\0\1\0\0\0\0a\0zc \7",
                    ROW_SIZE);
}

static void assert_first_row_cannot_change(const char *layout, const char *list)
{
    g_autoptr(GBytes) bytes = tidy_rows();
    g_autoptr(Document) document = load(layout, bytes);
    g_autoptr(Document) meant = with_value(document, list, 0, 0, "5");
    g_assert_null(encode_both_ways(meant, EXTENT_VALUES));
}

static void an_edit_of_a_row_cannot_change_a_found_value(void)
{
    assert_first_row_cannot_change(
        "seq: [{id: r, type: row, repeat: expr, repeat-expr: 4}, {id: t, type: u1, if: more}]\n"
        "instances: {more: {value: false, -savefs-found: '_io.u1(0) == 2'}}",
        "r/");
}

static void an_edit_of_a_row_cannot_make_its_slot_unused(void)
{
    assert_first_row_cannot_change("seq: [{id: s, type: rows, size: 39, repeat: expr, "
                                   "repeat-expr: 2, -savefs-used: '_.u1(0) == 2'}]",
                                   "s/001/all/");
}

#define NAMED_TYPES                                                                                \
    "  named: {seq: [{id: a, type: u1}, {id: s, type: strz}]}\n"                                   \
    "  counted: {seq: [{id: a, type: u1}, {id: n, type: u1}, {id: s, type: str, size: n}]}\n"      \
    "  needy: {seq: [{id: a, type: u1}, {id: s, type: strz}, {id: t, type: u1, if: _parent.k == "  \
    "9}]}\n"                                                                                       \
    "  names: {seq: [{id: all, type: named, repeat: eos}]}\n"

/* Each reads these bytes. */
#define NAMED_ELEMENTS "\1\2b\0\2\2c\0\3\2d\0\4\2e\0"

static const Layout NAMED_LAYOUTS[] = {
    {NAMED_TYPES "seq: [{id: r, type: named, repeat: eos}]", "r/", TRUE},
    {NAMED_TYPES "seq: [{id: r, type: counted, repeat: eos}]", "r/", TRUE},
    {NAMED_TYPES
     "seq: [{id: q, type: named, repeat: expr, repeat-expr: 2}, {id: r, type: named, repeat: eos}]",
     "q/", TRUE},
    {NAMED_TYPES "seq: [{id: r, type: named, size: 4, repeat: eos}]", "r/", TRUE},
    {NAMED_TYPES "seq: [{id: r, type: names, size: 16}]", "r/all/", TRUE},
    {NAMED_TYPES "seq: [{id: k, type: u4}, {id: r, type: needy, repeat: eos}]", "r/", FALSE},
};

static void an_element_of_any_size_is_patched_unless_it_looks_out(void)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(NAMED_ELEMENTS, sizeof NAMED_ELEMENTS - 1);
    for (gsize i = 0; i < G_N_ELEMENTS(NAMED_LAYOUTS); i++)
        assert_patched_as_said(&NAMED_LAYOUTS[i], bytes);
}

static void random_edits_of_strings_agree(void)
{
    static const char *const VALUES[] = {"", "1", "22", "four", "hex:61 00 62", "\u20ac"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GBytes) bytes = g_bytes_new_static(NAMED_ELEMENTS, sizeof NAMED_ELEMENTS - 1);
    for (gsize i = 0; i < G_N_ELEMENTS(NAMED_LAYOUTS); i++) {
        g_autoptr(Document) document = load(NAMED_LAYOUTS[i].layout, bytes);
        guint accepted = 0;
        for (guint round = 0; round < ROUNDS; round++) {
            const gboolean other = round % 3 == 0 && document_directory(document, "q/");
            const char *list = other ? "r/" : NAMED_LAYOUTS[i].list;
            g_autoptr(Document) meant = with_value(
                document, list, g_rand_int(random) % document_directory(document, list)->count,
                g_rand_int(random) % 2, VALUES[g_rand_int(random) % G_N_ELEMENTS(VALUES)]);
            Document *edited = encode_both_ways(meant, EXTENT_VALUES);
            accepted += edited != NULL;
            document_unref(edited ? document : NULL);
            document = edited ? edited : document;
        }
        g_assert_cmpuint(accepted, >, ROUNDS / 10);
    }
}

/* Small values in any column may tip the guess at the order of columns. */
static void random_edits_of_a_map_agree(void)
{
    static const char *const VALUES[] = {"0",   "1",  "2",     "3",       "12",
                                         "200", "-1", "65536", "16777216"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint run = 0; run < ROUNDS; run++) {
        g_autoptr(Document) document = small_map();
        const Kind *kind = document_record(document, "items/001")->kind;
        for (guint round = 0; round < 20; round++) {
            g_autoptr(Document) meant = document_copy(document);
            const guint32 number = 1 + g_rand_int(random) % 6;
            g_autofree char *path = g_strdup_printf("items/%03u", number);
            const char *values[3];
            for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
                values[i] = VALUES[g_rand_int(random) % G_N_ELEMENTS(VALUES)];
            const gboolean there = document_record(document, path) != NULL;
            const gboolean removes = there && g_rand_int(random) % 3 == 0;
            if (removes)
                document_remove(meant, path);
            else
                document_put_record(meant, path, record_new(kind, number, values));
            Document *edited =
                encode_both_ways(meant, there && !removes ? EXTENT_VALUES : EXTENT_RECORDS);
            document_unref(edited ? document : NULL);
            document = edited ? edited : document;
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(only_a_row_that_nothing_depends_on_is_patched);
    ADD_TEST(a_table_has_no_records_until_one_is_looked_at);
    ADD_TEST(random_edits_of_tables_agree);
    ADD_TEST(leftovers_behind_a_string_stay_through_an_edit);
    ADD_TEST(an_edit_of_a_row_cannot_change_a_found_value);
    ADD_TEST(an_edit_of_a_row_cannot_make_its_slot_unused);
    ADD_TEST(an_element_of_any_size_is_patched_unless_it_looks_out);
    ADD_TEST(random_edits_of_strings_agree);
    ADD_TEST(random_edits_of_a_map_agree);
    return g_test_run();
}
