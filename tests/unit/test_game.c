/* A Game with no nodes: what it shows, what it writes, and what it reports. */
#include "fs/game/game.h"
#include "tests/unit/support.h"

#define HEADER "60\ncave.png\n500\n"
#define ITEM(x) "\1\0\0\0" x "\0\0\0\310\0\0\0"

typedef struct {
    char *folder;
    char *path;
    Source *source;
    Game *game;
    GameSet set;
} Fixture;

static void assert_changes(Fixture *f, const char *expected)
{
    g_autoptr(GString) paths = g_string_new(NULL);
    for (GameChanges changes; games_take_changes(&f->set, &changes); game_changes_clear(&changes))
        for (guint i = 0; changes.paths && i < changes.paths->len; i++)
            g_string_append_printf(paths, "%s ", (const char *)changes.paths->pdata[i]);
    g_assert_cmpstr(paths->str, ==, expected);
}

static gboolean is_other_game(GBytes *bytes, gboolean loads, gpointer data)
{
    return FALSE;
}

#define PUT_FILE(f, literal) g_file_set_contents((f)->path, literal, sizeof(literal) - 1, NULL)
#define ASSERT_FILE(f, literal) assert_file(f, (Bytes){literal, sizeof(literal) - 1})

static void assert_file(const Fixture *f, Bytes expected)
{
    g_autoptr(GBytes) bytes = file_read(AT_FDCWD, f->path, GAME_FILE_LIMIT);
    g_autoptr(GString) wanted = g_string_new_len(expected.data, (gssize)expected.length);
    assert_bytes(bytes, wanted);
}

static void open_game(Fixture *f)
{
    struct stat status;
    g_assert_cmpint(stat(f->path, &status), ==, 0);
    g_autoptr(GBytes) bytes = file_read(AT_FDCWD, f->path, GAME_FILE_LIMIT);
    g_auto(Recognition) found =
        detector_recognise(builtin_catalog(), (FormatCandidate){"a.hmb"}, bytes);
    f->game = game_new(f->source, &(FoundGame){"a.hmb", &found, bytes, &status},
                       (GameHost){&f->set, is_other_game, f});
}

static void set_up(Fixture *f, gconstpointer data)
{
    f->folder = g_dir_make_tmp("savefs-XXXXXX", NULL);
    f->path = path_join(f->folder, "a.hmb");
    game_set_begin(&f->set);
    PUT_FILE(f, HEADER "\2\0\0\0" ITEM("A") ITEM("B"));
    f->source = source_open(&(SourceOptions){f->folder}, NULL);
    open_game(f);
}

static void tear_down(Fixture *f, gconstpointer data)
{
    game_free(f->game);
    source_close(f->source);
    remove_tree(AT_FDCWD, f->folder);
    game_set_clear(&f->set);
    g_free(f->path);
    g_free(f->folder);
}

static int write_text(Fixture *f, const char *path, const char *text)
{
    g_autoptr(Edit) edit = edit_of(game_document(f->game), path, text);
    return game_write(f->game, edit, ARRIVAL_WRITE);
}

static void assert_text(Fixture *f, const char *path, const char *expected)
{
    g_autoptr(GBytes) text = game_text(f->game, path);
    g_autoptr(GString) wanted = g_string_new(expected);
    assert_bytes(text, wanted);
}

static void assert_listed(Fixture *f, const char *directory, const char *expected)
{
    g_autoptr(GPtrArray) paths = game_list(f->game, directory);
    g_ptr_array_add(paths, NULL);
    g_autofree char *listed = g_strjoinv(" ", (GStrv)paths->pdata);
    g_assert_cmpstr(listed, ==, expected);
}

static void print_problem(ProblemSeverity severity, const char *path, const Problem *problem,
                          gpointer out)
{
    problem_print(problem, severity, path, out);
}

static void assert_reports(Fixture *f, const char *start)
{
    g_autoptr(GString) out = g_string_new(NULL);
    game_report(f->game, print_problem, out);
    g_assert_cmpstr(*start ? g_string_truncate(out, strlen(start))->str : out->str, ==, start);
}

static void a_write_reaches_the_file_and_is_not_reported_back(Fixture *f, gconstpointer data)
{
    g_assert_false(game_was_loaded(f->game));
    g_assert_cmpint(write_text(f, "items/002", "# mine\ny=200\nx=67\ntype=1"), ==, 0);
    ASSERT_FILE(f, HEADER "\2\0\0\0" ITEM("A") ITEM("C"));
    assert_text(f, "items/002", "# mine\ny=200\nx=67\ntype=1");
    assert_changes(f, "");
    assert_reports(f, "");
}

static void a_refused_text_is_a_draft_until_it_is_reverted(Fixture *f, gconstpointer data)
{
    g_assert_cmpint(write_text(f, "items/007", "x = far"), ==, EBADMSG);
    ASSERT_FILE(f, HEADER "\2\0\0\0" ITEM("A") ITEM("B"));
    assert_listed(f, "items/", "items/001 items/002 items/007");
    assert_reports(f, "items/007:1: x: expected a number");
    g_assert_cmpint(game_revert(f->game, "items"), ==, 0);
    assert_changes(f, "items/007 ");
    assert_listed(f, "items/", "items/001 items/002");
    assert_reports(f, "");
}

static void an_outside_change_reports_just_the_records_that_differ(Fixture *f, gconstpointer data)
{
    assert_listed(f, "", "format map items/");
    PUT_FILE(f, HEADER "\3\0\0\0" ITEM("A") ITEM("Z") ITEM("C"));
    g_assert_cmpint(game_refresh(f->game), ==, 0);
    assert_changes(f, "items/002 items/003 ");
    assert_text(f, "items/002", "type = 1\nx = 90\ny = 200\n");
}

static void removals_wait_while_a_record_above_is_missing(Fixture *f, gconstpointer data)
{
    g_assert_cmpint(game_remove(f->game, "items/001", REMOVAL_OR_NOTHING), ==, 0);
    ASSERT_FILE(f, HEADER "\1\0\0\0" ITEM("B"));
    g_assert_cmpint(game_remove(f->game, "map", REMOVAL_OR_NOTHING), ==, 0);
    ASSERT_FILE(f, HEADER "\2\0\0\0" ITEM("A") ITEM("B"));
    g_assert_false(game_shows(f->game, "items/001"));
    assert_reports(f, "map:1: missing");
    g_assert_cmpint(write_text(f, "map", "time = 60"), ==, 0);
    ASSERT_FILE(f, HEADER "\1\0\0\0" ITEM("B"));
}

static void gaps_and_drafts_outlast_the_game(Fixture *f, gconstpointer data)
{
    g_assert_cmpint(game_remove(f->game, "items/001", REMOVAL_OR_NOTHING), ==, 0);
    g_assert_cmpint(write_text(f, "map", "time = soon"), ==, EBADMSG);
    game_put_away(f->game);
    game_free(f->game);
    open_game(f);
    assert_listed(f, "items/", "items/002");
    assert_text(f, "map", "time = soon");
}

static void changes_between_two_pauses_are_one_step(Fixture *f, gconstpointer data)
{
    write_text(f, "items/001", "x = 70");
    game_tick(f->game, g_get_monotonic_time() - G_USEC_PER_SEC);
    write_text(f, "items/001", "x = 71");
    game_tick(f->game, g_get_monotonic_time() + 2 * G_USEC_PER_SEC);
    write_text(f, "items/001", "x = 72");
    game_put_away(f->game);
    g_autoptr(GArray) steps = history_list(f->source->state, "a.hmb");
    g_assert_cmpuint(steps->len, ==, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_CASE(a_write_reaches_the_file_and_is_not_reported_back);
    ADD_CASE(a_refused_text_is_a_draft_until_it_is_reverted);
    ADD_CASE(an_outside_change_reports_just_the_records_that_differ);
    ADD_CASE(removals_wait_while_a_record_above_is_missing);
    ADD_CASE(gaps_and_drafts_outlast_the_game);
    ADD_CASE(changes_between_two_pauses_are_one_step);
    return g_test_run();
}
