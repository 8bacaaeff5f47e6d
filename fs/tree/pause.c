/* One thread serves all requests, so a long one lets the others in as it goes. */
#include "fs/tree/node.h"

enum {
    TURN = G_USEC_PER_SEC / 200,
    MOST_PAUSES = 8, /* each holds the stack of its request */
};

void tree_share(Tree *tree, void (*serve)(gpointer data), gpointer data)
{
    tree->serve = serve;
    tree->serve_data = data;
}

void tree_pause(Tree *tree)
{
    if (!tree->serve || tree->pauses == MOST_PAUSES ||
        g_get_monotonic_time() < tree->paused_at + TURN)
        return;
    State *state = tree->source->state;
    const gint64 burst = state_swap_held_burst(state, 0);
    tree->pauses++;
    tree->paused_at = g_get_monotonic_time();
    tree->serve(tree->serve_data);
    tree->paused_at = g_get_monotonic_time();
    tree->pauses--;
    state_swap_held_burst(state, burst);
}
