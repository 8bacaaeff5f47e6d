/* A command as lists of things to do, such as the files of a folder.
 *
 * One thread serves all requests, so a daemon does a few of those things in each turn of its loop,
 * and answers others in between. A node may then lose its name or be freed, so a list keeps ids and
 * names, and never a Node. */
#pragma once

#include "fs/commands/message.h"
#include "fs/tree/inspect.h"

typedef struct {
    Tree *tree;
    MessageRequest request;
    MessageReply reply;
    gint64 burst; /* that its changes belong to; or 0 if they go by the clock */
    GQueue loops; /* the one that goes on first */
    guint added;  /* how many of those the item at hand has added */
} CommandJob;

/* Has `func` called for each index below `count`. What an item adds is done in that order, and
 * before the next item. `destroy`, unless it is NULL, then gets `data`. */
typedef void (*JobFunc)(CommandJob *job, guint index, gpointer data);
void job_add(CommandJob *job, guint count, JobFunc func, gpointer data, GDestroyNotify destroy);

/* The same for the entries of a folder, but for git's. `shown` is what the user calls that, and the
 * entry. With `known_only`, it skips those that no one has looked at. Returns an errno if the
 * folder cannot be read. */
typedef void (*JobEntryFunc)(CommandJob *job, Node *node, const char *shown, gpointer data);
typedef struct {
    JobEntryFunc func;
    gpointer data;
    GDestroyNotify destroy;
    gboolean known_only;
} JobVisitor;
int job_add_entries(CommandJob *job, Node *folder, const char *shown, JobVisitor visitor);
/* The same for the games at and below a node that have been looked at. */
void job_add_games(CommandJob *job, const Node *node, void (*func)(Game *game));

/* Does the next item. FALSE if none was left. */
gboolean job_do_item(CommandJob *job);
