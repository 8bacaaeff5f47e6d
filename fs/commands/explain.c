/* `savefs explain`. */
#include "formats/print/explanation.h"
#include "fs/commands/verbs.h"

static Explanation *explain_as(const Format *format, GBytes *bytes, const char *const *questions)
{
    Explanation *explanation = explanation_new(bytes);
    Problem *excess = format_find_excess(format, bytes);
    if (excess)
        g_ptr_array_add(explanation->failures, excess);
    else if (!questions)
        format->ops->explain(format, explanation);
    else if (format->ops->answer)
        format->ops->answer(format, questions, explanation);
    else
        g_ptr_array_add(
            explanation->failures,
            problem_new(0, "expressions are for files that have a description, and this is %s",
                        format->title));
    return explanation;
}

/* For a file that no format reads: the first that takes it for its own tells why, or else the first
 * that looks at it. NULL if none does. */
static Explanation *explain_failure(Node *node, GBytes *bytes, const char *const *questions)
{
    g_autoptr(GPtrArray) formats = folder_formats(node_parent(node));
    const FormatCandidate file = folder_candidate(node_parent(node), node_name(node));
    g_autoptr(Explanation) first = NULL;
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (!detector_claims(format, file, bytes))
            continue;
        g_autoptr(Explanation) explanation = explain_as(format_in_full(format), bytes, questions);
        if (!explanation->foreign)
            return g_steal_pointer(&explanation);
        if (!first)
            first = g_steal_pointer(&explanation);
    }
    return g_steal_pointer(&first);
}

static void print_problems(const GPtrArray *problems, ProblemSeverity severity, const char *shown,
                           GString *out)
{
    for (guint i = 0; i < problems->len; i++)
        problem_print(problems->pdata[i], severity, shown, out);
}

void command_explain(const VerbTarget *target, const MessageRequest *request, MessageReply *reply)
{
    Node *node = target->node;
    g_autoptr(GBytes) bytes =
        node_type(node) == NODE_FOLDER ? NULL : node_read_file(node, LARGEST_GAME_FILE + 1);
    if (!bytes) {
        reply_fail(reply, request, "%s",
                   node_type(node) == NODE_FOLDER ? "this is a folder; name a file in it"
                                                  : g_strerror(errno));
        return;
    }
    g_auto(GStrv) words = g_strsplit(request->argument, ARGUMENT_SEPARATOR, -1);
    const char *const *questions = words[0] && words[1] ? (const char *const *)words + 1 : NULL;
    g_autoptr(Explanation) explanation =
        node_game(node) ? explain_as(game_format(node_game(node)), bytes, questions)
                        : explain_failure(node, bytes, questions);
    reply->failed =
        descriptions_report_above(node, target->shown, SEVERITY_ERROR, reply->err) > 0 &&
        !node_game(node);
    if (!explanation) {
        say_not_a_game(node, target->shown, reply->err);
        reply->failed = TRUE;
        explanation = explanation_new(bytes);
    }
    if (questions)
        g_string_append(reply->out, explanation->answers->str);
    else
        explanation_print(explanation, words[0] && *words[0], reply->out);
    print_problems(explanation->notes, SEVERITY_NOTE, target->shown, reply->err);
    print_problems(explanation->failures, SEVERITY_ERROR, target->shown, reply->err);
    reply->failed |= explanation->failures->len > 0;
    if (!reply->failed && !questions && node_damage(node))
        problem_print(node_damage(node), SEVERITY_WARNING, target->shown, reply->err);
}
