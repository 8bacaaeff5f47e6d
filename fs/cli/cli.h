/* What the commands share: their declaration, their arguments, and how they end. */
#pragma once

#include <stdio.h>

#include "formats/base/problem.h"
#include "formats/model/format.h"
#include "fs/commands/message.h"
#include "fs/os/io.h"

typedef enum {
    STATUS_DONE = 0,
    STATUS_ERRORS = 1,
    STATUS_USAGE = 2,
} CliStatus;

/* What was given with -o. */
typedef struct {
    GHashTable *guesses;
    GPtrArray *formats; /* names of shipped descriptions, and absolute paths */
    char *state;        /* absolute */
    guint64 budget;
    gboolean has_budget;
    gboolean read_only;
    gboolean follow;
    GPtrArray *others; /* for libfuse */
    FormatUse use;     /* a command sets this itself */
} CliOptions;

CliOptions options_new(void);
void options_clear(CliOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CliOptions, options_clear)

typedef struct CliCommand CliCommand;

enum {
    MOST_FLAGS = 3
};

typedef struct {
    const CliCommand *command;
    char **operands;
    guint count;
    gboolean flags[MOST_FLAGS]; /* by their place in CliCommand.flags */
    char *values[MOST_FLAGS];   /* likewise, of those that take one */
    CliOptions options;
} CliCall;

typedef struct {
    const char *name;
    char letter;
    const char *meaning;
    const char *value; /* as the usage shows it; NULL if it takes none */
    gboolean plumbing; /* for other programs, so only the manual has it */
} CliFlag;

typedef enum {
    OPTIONS_NONE,
    OPTIONS_OURS, /* formats=, history=, state=, and the guesses */
    OPTIONS_ALL,
} CliOptionSet;

/* What a command does with the path that it is given. */
typedef enum {
    USE_BYTES,  /* reads one file, even if that is a container */
    USE_READ,   /* reads the game files, with their item numbers */
    USE_LOOK,   /* reads the history; a daemon that serves the source does it */
    USE_CHANGE, /* changes them; likewise */
} CliUse;

struct CliCommand {
    const char *heading; /* of the group in the help that starts with it; or NULL */
    const char *name;
    const char *alias;    /* another spelling, or NULL */
    const char *operands; /* as the usage shows them */
    guint fewest;
    guint most;
    const char *summary;
    const char *details;
    CliFlag flags[MOST_FLAGS];
    CliStatus (*run)(const CliCall *call);
    const char *verb; /* with `use`, of a command that only passes it on for each operand */
    CliUse use;
    CliOptionSet options;
    gboolean plumbing; /* for other programs, so the list of commands leaves it out */
};

/* Parses the words after the program's name and the command's, and runs the command. */
CliStatus command_run(const CliCommand *command, char **words);

/* Print "savefs: message" on standard error; the first adds how the command is used. */
CliStatus cli_usage(const CliCommand *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
CliStatus cli_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints a reply on the two streams. */
CliStatus cli_print(const MessageReply *reply);
