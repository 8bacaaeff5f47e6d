/* Which formats apply where. */
#include "fs/tree/backing.h"

GPtrArray *folder_catalog(Node *folder)
{
    return g_ptr_array_ref(folder->tree->catalog);
}

Candidate folder_candidate(const Node *folder, const char *name)
{
    return (Candidate){name, FALSE};
}
