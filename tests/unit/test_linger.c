/* Waiting awake for the next request, by a clock that the test sets. */
#include "fs/fuse/linger.h"
#include "tests/unit/support.h"

enum {
    START = 1000,
    LATE = 1000
};

/* Lets one wait run out, and returns how many chances were let pass before it began. */
static guint wait_in_vain(Linger *linger)
{
    guint skipped = 0;
    while (!linger_goes_on(linger, START))
        skipped++;
    g_assert_true(linger_goes_on(linger, START + 1));
    g_assert_false(linger_goes_on(linger, START + LATE));
    return skipped;
}

static void waits_in_vain_grow_rarer_but_never_cease(void)
{
    static const guint SKIPPED[] = {0, 0, 1, 3, 7, 15, 31, 63, 63};
    Linger linger = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(SKIPPED); i++)
        g_assert_cmpuint(wait_in_vain(&linger), ==, SKIPPED[i]);
}

static void only_a_request_during_a_wait_makes_waiting_usual_again(void)
{
    Linger linger = {0};
    for (int i = 0; i < 3; i++)
        wait_in_vain(&linger);
    linger_reward(&linger);
    g_assert_cmpuint(wait_in_vain(&linger), ==, 3);
    while (!linger_goes_on(&linger, START))
        continue;
    linger_reward(&linger);
    g_assert_cmpuint(wait_in_vain(&linger), ==, 0);
    g_assert_cmpuint(wait_in_vain(&linger), ==, 0);
}

static void a_single_processor_is_never_kept_busy(void)
{
    Linger linger = {.never = TRUE};
    g_assert_false(linger_goes_on(&linger, START));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(waits_in_vain_grow_rarer_but_never_cease);
    ADD_TEST(only_a_request_during_a_wait_makes_waiting_usual_again);
    ADD_TEST(a_single_processor_is_never_kept_busy);
    return g_test_run();
}
