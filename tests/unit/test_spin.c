/* Waiting awake for the next request, by a clock that the test sets. */
#include "fs/fuse/spin.h"
#include "tests/unit/support.h"

enum {
    START = 1000,
    LATE = 1000
};

/* Lets one wait run out, and returns how many chances were let pass before it began. */
static guint wait_in_vain(Spin *spin)
{
    guint skipped = 0;
    while (!spin_goes_on(spin, START))
        skipped++;
    g_assert_true(spin_goes_on(spin, START + 1));
    g_assert_false(spin_goes_on(spin, START + LATE));
    return skipped;
}

static void waits_in_vain_grow_rarer_but_never_cease(void)
{
    static const guint SKIPPED[] = {0, 0, 1, 3, 7, 15, 31, 63, 63};
    Spin spin = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(SKIPPED); i++)
        g_assert_cmpuint(wait_in_vain(&spin), ==, SKIPPED[i]);
}

static void only_a_request_during_a_wait_makes_waiting_usual_again(void)
{
    Spin spin = {0};
    for (int i = 0; i < 3; i++)
        wait_in_vain(&spin);
    spin_note_request(&spin);
    g_assert_cmpuint(wait_in_vain(&spin), ==, 3);
    while (!spin_goes_on(&spin, START))
        continue;
    spin_note_request(&spin);
    g_assert_cmpuint(wait_in_vain(&spin), ==, 0);
    g_assert_cmpuint(wait_in_vain(&spin), ==, 0);
}

static void a_single_processor_is_never_kept_busy(void)
{
    Spin spin = {.never = TRUE};
    g_assert_false(spin_goes_on(&spin, START));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(waits_in_vain_grow_rarer_but_never_cease);
    ADD_TEST(only_a_request_during_a_wait_makes_waiting_usual_again);
    ADD_TEST(a_single_processor_is_never_kept_busy);
    return g_test_run();
}
