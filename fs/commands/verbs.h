/* The commands that take one path. */
#pragma once

#include "fs/commands/descriptions.h"
#include "fs/commands/job.h"
#include "fs/commands/message.h"
#include "fs/tree/inspect.h"

/* Where a request leads: a node, and the rest of the path if that is a game or ends early. */
typedef struct {
    Node *node;
    const char *rest;
    const char *shown; /* what the user calls the node */
    const char *below; /* `rest`, or the path within the unpacked game that the node is */
    CommandJob *job;   /* takes the work that may be long; NULL where there is none */
} VerbTarget;

/* In check.c. */
void command_check(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_unsaved(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);

/* In fix.c and revert.c. */
void command_fix(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_revert(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);

/* In show.c. */
void command_cat(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_draw(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_help(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void say_not_a_game(Node *node, const char *shown, GString *out);

/* NULL unless one of the formats takes the bytes for such a file. `numbering` may be NULL. */
Document *document_of_bytes(const GPtrArray *formats, FormatCandidate file, GBytes *bytes,
                            const char *numbering);
/* The document of a plain file whose name, such as `map7.hmb.bak`, is a game file's with more
 * behind it; or NULL. */
Document *document_of_backup(Node *node);
/* The document of a game file, its backup or an unpacked game; else NULL, with the reason in the
 * reply. */
Document *document_at(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);

/* In apply.c and options.c. */
void command_apply(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_options(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);

/* In explain.c. */
void command_explain(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);

/* In log.c, undo.c, restore.c, replace.c and forget.c. */
void command_undo(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_replace(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_forget(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_log(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
void command_restore(const VerbTarget *target, const MessageRequest *request, MessageReply *reply);
