#include "fs/cli/commands.h"

#include "fs/cli/place.h"

static CliStatus pass_verb(const CliCall *call)
{
    CliStatus status = STATUS_DONE;
    for (char **path = call->operands; *path; path++)
        status |= place_run(call, *path, call->command->use, call->command->verb, "");
    return status;
}

static CliStatus run_help(const CliCall *call)
{
    if (call->count > 0)
        return cli_help(call, command_named(call->operands[0]));
    commands_print(stdout);
    return STATUS_DONE;
}

/* In the order of "savefs help". */
static const CliCommand COMMANDS[] = {
    {.heading = "To open your saves, and edit them as files",
     .name = "list",
     .operands = "[PATH...]",
     .most = G_MAXUINT,
     .summary = "Find saves, and tell their formats and what is mounted.",
     .details = "With no PATH, looks where games and emulators usually keep them.\n"
                "Symbolic links are named, and not followed.",
     .options = OPTIONS_OURS,
     .run = cli_list},
    {.name = "mount",
     .operands = "SOURCE MOUNTPOINT",
     .fewest = 2,
     .most = 2,
     .summary = "Show game files as text: a folder, a disk image, a zip archive, or one file.",
     .details =
         "Returns when the mount is usable. -o also takes ro, follow, allow_other, and the other\n"
         "options of libfuse.\n"
         "Refusals are logged to syslog, or to standard error with -f.",
     .flags = {{"foreground", 'f', "Stay in the foreground"}},
     .options = OPTIONS_ALL,
     .run = cli_mount},
    {.name = "unmount",
     .alias = "umount",
     .operands = "MOUNTPOINT",
     .fewest = 1,
     .most = 1,
     .summary = "Unmount, and list what is not in the game files.",
     .details = "Returns when the daemon has ended. Drafts are kept for the next mount,\n"
                "and make it exit with 1. \"savefs umount\" is the same.",
     .options = OPTIONS_NONE,
     .run = cli_unmount},
    {.heading = "To learn why an edit was refused",
     .name = "check",
     .operands = "PATH...",
     .fewest = 1,
     .most = G_MAXUINT,
     .summary = "List errors, warnings and notes, as a compiler would.",
     .details = "PATH is in a mount, or is a game file, a directory of them, or an unpacked tree.\n"
                "Exits with 1 if there are errors.",
     .flags = {[CHECK_FLAG_STRICT] = {"strict", 0,
                                      "Exit with 1 for warnings too, or if there is no game"},
               [CHECK_FLAG_FIX] = {"fix", 0, "First correct what follows from other values"}},
     .options = OPTIONS_OURS,
     .run = cli_check},
    {.name = "revert",
     .operands = "PATH...",
     .fewest = 1,
     .most = G_MAXUINT,
     .summary = "Drop drafts and notes, and put back missing records.",
     .details = "PATH is a record, a game directory, or any directory above them.",
     .options = OPTIONS_OURS,
     .run = pass_verb,
     .verb = VERB_REVERT,
     .use = USE_CHANGE},
    {.heading = "To take an edit back",
     .name = "undo",
     .operands = "[PATH]",
     .most = 1,
     .summary = "Take back your last edits, and keep what the game has saved since.",
     .details = "PATH is a record, a game or a folder, mounted or not; by default, this folder.\n"
                "Run it again to go further back. Exits with 1 if it had to leave a field.",
     .options = OPTIONS_OURS,
     .run = cli_undo},
    {.name = "log",
     .operands = "PATH",
     .fewest = 1,
     .most = 1,
     .summary = "List the steps of a file's history, and the fields that each changed.",
     .details = "PATH is in the mount or in the source, mounted or not.\n"
                "For a folder, lists the steps of all files in it, the newest first.",
     .options = OPTIONS_OURS,
     .run = pass_verb,
     .verb = VERB_LOG,
     .use = USE_LOOK},
    {.name = "restore",
     .operands = "PATH [STEP]",
     .fewest = 1,
     .most = 2,
     .summary = "Bring a file or a record back to what it was after STEP, or one step ago.",
     .details = "PATH is in the mount or in the source, mounted or not.\n"
                "For a folder, undoes the last command's changes in all its files.\n"
                "A restore is a step of its own, so it can be undone too.",
     .flags = {{"original", 0, "Go back to the file as first seen: step 0"}},
     .options = OPTIONS_OURS,
     .run = cli_restore},
    {.name = "forget",
     .operands = "PATH...",
     .fewest = 1,
     .most = G_MAXUINT,
     .summary = "Delete the history of a file, or of all in a folder, to free its space.",
     .details = "The files themselves stay as they are. This cannot be undone.",
     .options = OPTIONS_OURS,
     .run = pass_verb,
     .verb = VERB_FORGET,
     .use = USE_CHANGE},
    {.heading = "To change many values at once, with or without a mount",
     .name = "cat",
     .operands = "PATH...",
     .fewest = 1,
     .most = G_MAXUINT,
     .summary = "Print every field of game files: one a line, or as JSON, CSV or TMX.",
     .details =
         "PATH is a game, a part of one, or a folder of games: mounted, unpacked or neither.\n"
         "\"savefs apply\" takes the text back.",
     .flags = {[CAT_FLAG_AS] = {"as", 0, "text, json, csv or tmx", "FORM"},
               [CAT_FLAG_LIST] = {"list", 0, "The records for csv or tmx, such as items or map",
                                  "NAME"},
               [CAT_FLAG_FOR_GIT] = {"for-git", 0, "Print any one file in a way that suits a diff",
                                     .plumbing = TRUE}},
     .options = OPTIONS_OURS,
     .run = cli_cat},
    {.name = "apply",
     .operands = "PATH [INPUT]",
     .fewest = 1,
     .most = 2,
     .summary = "Save a text that \"savefs cat\" printed, in any form, and list what it changes.",
     .details = "PATH is a game or a folder of them: mounted, unpacked or neither.\n"
                "INPUT is standard input by default.\n"
                "If anything in the text is wrong, no file is changed.",
     .flags = {[APPLY_FLAG_DRY] = {"dry-run", 'n', "List the changes, and make none"},
               [APPLY_FLAG_DELETE] = {"delete", 0, "Remove the records that a list leaves out"}},
     .options = OPTIONS_OURS,
     .run = cli_apply},
    {.name = "unpack",
     .operands = "SOURCE DIR",
     .fewest = 2,
     .most = 2,
     .summary = "Write the tree into an ordinary directory, without FUSE.",
     .details = "Given one game file, DIR becomes its game directory.\n"
                "Other files are copied; .git and .savefs are not.",
     .flags = {{"force", 0, "Overwrite files that exist"}},
     .options = OPTIONS_OURS,
     .run = cli_unpack},
    {.name = "pack",
     .operands = "DIR DEST",
     .fewest = 2,
     .most = 2,
     .summary = "Turn an unpacked tree back into game files.",
     .details = "Given one game directory, DEST becomes its game file.\n"
                "Writes nothing if any record is wrong.",
     .flags = {{"force", 0, "Overwrite files that exist"}},
     .options = OPTIONS_OURS,
     .run = cli_pack},
    {.heading = "To compare saves, and to share them through git",
     .name = "diff",
     .operands = "A B",
     .fewest = 2,
     .most = 2,
     .summary = "List the fields that differ between two games, or two folders of them.",
     .details =
         "Each is mounted, unpacked or neither. Two files of no known format are compared by\n"
         "offset. Exits with 1 if they differ, and 2 for trouble.",
     .options = OPTIONS_OURS,
     .run = cli_diff},
    {.name = "merge",
     .operands = "BASE OURS THEIRS [NAME]",
     .fewest = 3,
     .most = 4,
     .summary = "Merge two versions of a game file or a record by field, into OURS.",
     .details =
         "This is a merge driver for git, which \"savefs git-setup\" sets up. NAME is the file's\n"
         "real path, and picks the format. Exits with 1 if there is a conflict.",
     .options = OPTIONS_OURS,
     .plumbing = TRUE,
     .run = cli_merge},
    {.name = "git-setup",
     .operands = "",
     .summary = "Set up this repository to merge, diff and check games.",
     .details = "Run it once in each clone, of records or of game files.",
     .flags = {[GIT_SETUP_FLAG_UNDO] = {"undo", 0, "Remove all that it has set up"},
               [GIT_SETUP_FLAG_HOOK] = {"hook", 0, "Do the work of a hook; git runs this", "CALL"}},
     .options = OPTIONS_OURS,
     .run = cli_git_setup},
    {.heading = "To open a game that savefs does not know",
     .name = "learn",
     .operands = "FILE KEY=VALUE...",
     .fewest = 1,
     .most = G_MAXUINT,
     .summary = "Work out a description from a few saves, and what the game showed for each.",
     .details =
         "For example: savefs learn 1.sav gold=120 2.sav gold=455 3.sav gold=75 > quest.ksy\n"
         "Give the saves in the order in which you made them. With -o formats=, it prints\n"
         "that description with the new keys. Exits with 1 if anything is in doubt.",
     .options = OPTIONS_OURS,
     .run = cli_learn},
    {.name = "explain",
     .operands = "FILE [EXPR...]",
     .fewest = 1,
     .most = G_MAXUINT,
     .summary = "Print a file's bytes beside what they mean.",
     .details = "With Kaitai expressions, prints the value of each as a line of JSON.",
     .options = OPTIONS_OURS,
     .run = cli_explain},
    {.name = "describe",
     .operands = "[NAME | PATH...]",
     .most = G_MAXUINT,
     .summary = "List the games that savefs knows, or print the description of one.",
     .details = "Use one with -o formats=NAME, or save it as NAME.ksy beside the game files.\n"
                "Given Gold Miner maps or folders of them, prints a layout that fits them all.",
     .options = OPTIONS_NONE,
     .run = cli_describe},
    {.heading = "To see what is in a save",
     .name = "draw",
     .operands = "PATH",
     .fewest = 1,
     .most = 1,
     .summary = "Print a map or a save as an SVG picture.",
     .details = "PATH is a game file, or a game directory: mounted or unpacked.",
     .options = OPTIONS_OURS,
     .run = pass_verb,
     .verb = VERB_DRAW,
     .use = USE_READ},
    {.name = "help",
     .operands = "[GAME] [RECORD | KEY]",
     .most = G_MAXUINT,
     .summary = "Explain a game's keys, or one key; or list the commands.",
     .details =
         "For example: savefs help chrono trigger, savefs help cash, savefs help zelda3 rupees\n"
         "RECORD may also be the path of a record, in a mount or in a game file.",
     .options = OPTIONS_OURS,
     .run = run_help},
};

const CliCommand *command_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_equal(COMMANDS[i].name, name) || g_strcmp0(COMMANDS[i].alias, name) == 0)
            return &COMMANDS[i];
    return NULL;
}

void commands_print(FILE *stream)
{
    fputs("savefs shows game saves as small text files, and writes your edits back.\n", stream);
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        const CliCommand *command = &COMMANDS[i];
        if (command->heading)
            fprintf(stream, "\n%s:\n", command->heading);
        if (command->plumbing)
            continue;
        fprintf(stream, "  savefs %s%s%s\n      %s\n", command->name, *command->operands ? " " : "",
                command->operands, command->summary);
    }
    fputs("\nEach command takes --help. \"savefs --version\" names the release.\n"
          "The manual: man savefs, man 5 savefs.\n",
          stream);
}
