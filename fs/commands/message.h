/* A request to a command, and its reply; and both as bytes, for the way to a daemon and back. */
#pragma once

#include <signal.h>

#include "formats/model/text.h"

enum {
    REQUEST_SIZE = 12 << 10
};

typedef struct {
    const char *verb;
    const char *path;     /* within the tree */
    const char *shown;    /* the same path as the user gave it */
    const char *argument; /* or "" */
    Bytes input;          /* travels by itself */
    /* Not 0 once the user wants the command to stop; or NULL. It does not travel. */
    const volatile sig_atomic_t *stop;
} MessageRequest;

/* The verbs, and what they take as an argument. */
#define VERB_CHECK "check" /* "strict" */
#define VERB_FIX "fix"
#define VERB_REVERT "revert"
#define VERB_CAT "cat"
#define VERB_DRAW "draw"
/* Takes "colour" or nothing; then each expression, behind ARGUMENT_SEPARATOR. */
#define VERB_EXPLAIN "explain"
#define ARGUMENT_SEPARATOR "\037"
#define VERB_HELP "help" /* says nothing unless the path lies in a described game */
#define VERB_LOG "log"
#define VERB_UNDO "undo"
#define VERB_RESTORE "restore" /* a step's number */
#define VERB_REPLACE "replace" /* its input is as in replace.h */
#define VERB_FORGET "forget"
#define VERB_UNSAVED "unsaved" /* stores all that is pending, and lists what is not saved */
#define VERB_PID "pid"
/* Any of the two letters below; then the input's name, behind ARGUMENT_SEPARATOR. */
#define VERB_APPLY "apply"
#define APPLY_DRY "n"
#define APPLY_DELETE "d"

/* Answers with the `-o` options that the source is read with, each behind ARGUMENT_SEPARATOR. */
#define VERB_OPTIONS "options"

gboolean request_is_stopped(const MessageRequest *request);

/* A copy whose strings and input lie in `texts`. */
MessageRequest request_copy(const MessageRequest *request, GStringChunk *texts);

/* What the user calls the place that is `rest` above the one that they call `shown`. */
char *shown_above(const char *shown, const char *rest);

typedef struct {
    gboolean failed;
    GString *out;
    GString *err;
    gboolean drafts; /* of VERB_UNSAVED: edits are kept, but are not in the game files */
} MessageReply;

MessageReply reply_new(void);
void reply_clear(MessageReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MessageReply, reply_clear)

/* Appends "savefs: SHOWN: message" to the errors. */
void reply_fail(MessageReply *reply, const MessageRequest *request, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* On the wire, each is a row of strings that end in NUL. A decoded request points into `bytes`. */
gboolean request_encode(const MessageRequest *request, char bytes[REQUEST_SIZE]);
gboolean request_decode(Bytes bytes, MessageRequest *request);
GBytes *reply_encode(const MessageReply *reply);
gboolean reply_decode(Bytes bytes, MessageReply *reply);
