#include "fs/cli/commands.h"
#include "fs/cli/place.h"

static gboolean wants_colour(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

CliStatus cli_explain(const CliCall *call)
{
    g_autoptr(GString) argument = g_string_new(wants_colour() ? "colour" : "");
    for (guint i = 1; i < call->count; i++) {
        if (strstr(call->operands[i], ARGUMENT_SEPARATOR))
            return cli_usage(call->command,
                             "an expression holds a control character; write it as \\037");
        g_string_append(g_string_append(argument, ARGUMENT_SEPARATOR), call->operands[i]);
    }
    return place_run(call, call->operands[0], USE_BYTES, VERB_EXPLAIN, argument->str);
}
