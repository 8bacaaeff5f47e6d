/* An edit of plain values in a format that names its own fields takes a short cut, which gives what
 * printing and parsing the whole file would. */
#include "formats/ksy/described.h"
#include "formats/trees/values/data.h"
#include "tests/unit/support.h"

#define SAMPLE(syntax, text)                                                                       \
    {                                                                                              \
        syntax,                                                                                    \
        {                                                                                          \
            text, sizeof(text) - 1                                                                 \
        }                                                                                          \
    }

enum {
    ROUNDS = 700 /* more than a tree may be built on */
};

static const struct {
    const char *syntax;
    Bytes file;
} SAMPLES[] = {
    SAMPLE("json", "{\"a\": {\"n\": 1, \"s\": \"x\"},\n \"b\":[{\"n\":2 "
                   ",\"s\":\"\\u0079\"},{\"n\":3,\"s\":\"z\"}],"
                   "\"c\":{\"d\":{\"n\":4,\"s\":\"w\"}}}"),
    SAMPLE("xml",
           "<r>\n <a n='1'><s>x</s></a>\n <b><e><n>2</n><s>&#121;</s></e><e><n>3</n><s/></e></b>"
           "<c><d><n>4</n><s>w</s></d></c></r>"),
    SAMPLE("lua", "return {a={n=1,s='x'},b={{n=0x2,s=\"y\"},{n=3,s=[[z]]}},c={d={n=4,s=\"w\"}}}"),
    SAMPLE("nbt", "\12\0\0\12\0\1a\3\0\1n\0\0\0\1\10\0\1s\0\1x\0\11\0\1b\12\0\0\0\2"
                  "\3\0\1n\0\0\0\2\10\0\1s\0\1y\0\3\0\1n\0\0\0\3\10\0\1s\0\1z\0"
                  "\12\0\1c\12\0\1d\3\0\1n\0\0\0\4\10\0\1s\0\1w\0\0\0"),
};

static Document *load(const char *syntax, Bytes file)
{
    g_autofree char *text = g_strdup_printf("meta: {id: a, -savefs-syntax: %s}", syntax);
    g_autoptr(Problem) problem = NULL;
    g_autoptr(Format) format =
        described_format_new("a.ksy", (Bytes){text, strlen(text)}, NULL, &problem);
    g_autoptr(GBytes) bytes = g_bytes_new_static(file.data, file.length);
    Document *document = format->ops->load(format, bytes, NULL, NULL, &problem);
    g_assert_cmpstr(problem ? problem->message : NULL, ==, NULL);
    return document;
}

static gboolean was_respelt(const Document *document)
{
    return ((const DataTree *)document->inner->detail)->earlier != NULL;
}

static void only_the_value_changes(void)
{
    g_autoptr(Document) document = load("json", SAMPLES[0].file);
    g_autoptr(Document) longer = must_apply(document, "a", "n = 1000\ns = long\n");
    g_autoptr(Document) behind = must_apply(longer, "b/002", "n = 77\n");
    g_autoptr(Document) again = must_apply(behind, "a", "n = 5\n");
    g_autoptr(GString) expected = g_string_new(SAMPLES[0].file.data);
    replace_once(expected, "\"n\": 1, \"s\": \"x\"", "\"n\": 5, \"s\": \"long\"");
    replace_once(expected, "\"n\":3", "\"n\":77");
    assert_bytes(again->bytes, expected);
    g_assert_true(was_respelt(longer) && was_respelt(behind) && was_respelt(again));
}

/* The vector's numbers are the bytes that would start a file with only `name` in it. */
static void a_neighbour_is_not_taken_for_a_length(void)
{
#define GODOT_POS "\33\0\0\0\2\0\0\0\4\0\0\0\3\0\0\0pos\0\12\0\0\0\40\0\0\0\33\0\0\0\1\0\0\0"
#define GODOT_NAME "\4\0\0\0\4\0\0\0name\4\0\0\0"
    static const char BEFORE[] = "\74\0\0\0" GODOT_POS GODOT_NAME "\3\0\0\0Ada\0";
    static const char AFTER[] = "\100\0\0\0" GODOT_POS GODOT_NAME "\10\0\0\0Adalbert";
    g_autoptr(Document) document = load("godot", (Bytes){BEFORE, sizeof BEFORE - 1});
    g_autoptr(Document) edited = must_apply(document, "fields", "name = Adalbert\n");
    g_autoptr(GString) expected = g_string_new_len(AFTER, sizeof AFTER - 1);
    assert_bytes(edited->bytes, expected);
}

static void random_edits_agree(void)
{
    static const char *const PATHS[] = {"a", "b/001", "b/002", "c/d"};
    static const char *const TEXTS[] = {"n = 7\n", "n = 123456\n",    "n = -1\n",
                                        "s = q\n", "s = two words\n", "s = 11\n",
                                        "s =\n",   "s = <\u00e9&'\n", "n = 8\ns = r\n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (gsize i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        g_autoptr(Document) document = load(SAMPLES[i].syntax, SAMPLES[i].file);
        guint respelt = 0;
        for (guint round = 0; round < ROUNDS; round++) {
            const guint32 texts = round < ROUNDS / 2 ? G_N_ELEMENTS(TEXTS) : 3;
            g_autoptr(Document) before = document;
            document = must_apply(before, PATHS[g_rand_int(random) % G_N_ELEMENTS(PATHS)],
                                  TEXTS[g_rand_int(random) % texts]);
            respelt += was_respelt(document);
            assert_packs(document);
            assert_loads_alike(document);
        }
        g_assert_cmpuint(respelt, >, ROUNDS / 4);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(only_the_value_changes);
    ADD_TEST(a_neighbour_is_not_taken_for_a_length);
    ADD_TEST(random_edits_agree);
    return g_test_run();
}
