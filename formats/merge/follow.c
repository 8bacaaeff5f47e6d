#include "formats/merge/follow.h"

#include "formats/base/problem.h"
#include "formats/merge/align.h"
#include "formats/model/numbering.h"

enum {
    LONGEST_SEARCHED = 1000 /* list in which an element is found that has changed places */
};

struct Follower {
    const Document *before;
    const Document *after;
    GHashTable *matches; /* from the path of a list in `before` to its alignment */
};

Follower *follower_new(const Document *before, const Document *after)
{
    Follower *follower = g_new(Follower, 1);
    *follower =
        (Follower){before, after, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return follower;
}

void follower_free(Follower *follower)
{
    g_hash_table_unref(follower->matches);
    g_free(follower);
}

static gboolean equal_at(const Directory *a, guint32 i, const Directory *b, guint32 j)
{
    return i < a->count && j < b->count &&
           member_equal(directory_at(a, i), directory_at(b, j), FALSE);
}

/* The index in `b` of an element that equals the one at `index` in `a`, and has not merely stayed
 * where it was. */
static guint32 find_equal(const Directory *a, guint32 index, const Directory *b)
{
    for (guint32 j = 0; b->count <= LONGEST_SEARCHED && j < b->count; j++)
        if (equal_at(a, index, b, j) && !equal_at(a, j, b, j))
            return j;
    return UNMATCHED;
}

static guint32 follow_element(Follower *follower, const char *list, const Directory *a,
                              guint32 index, const Directory *b)
{
    guint32 *match = g_hash_table_lookup(follower->matches, list);
    if (!match)
        g_hash_table_insert(follower->matches, g_strdup(list), match = lists_align(a, b));
    if (equal_at(a, index, b, match[index]))
        return match[index];
    const guint32 elsewhere = find_equal(a, index, b);
    if (elsewhere != UNMATCHED)
        return elsewhere;
    if (match[index] != UNMATCHED || a->count != b->count)
        return match[index];
    /* All its values have changed, between neighbours that have stayed in their places. */
    return (index == 0 || match[index - 1] == index - 1) &&
                   (index + 1 == a->count || match[index + 1] == index + 1)
               ? index
               : UNMATCHED;
}

static const Member *follow_member(Follower *follower, const char *list, const Directory *a,
                                   guint32 index, const Directory *b)
{
    const Member *old = directory_at(a, index);
    const Member *namesake = directory_find(b, old->address);
    const SlotShape shape = old->address.slot->shape;
    const gboolean may_move =
        slot_is_movable(old->address.slot) || (shape == SHAPE_STACK && a->count != b->count);
    if (!may_move || member_equal(old, namesake, FALSE))
        return namesake;
    const guint32 found = follow_element(follower, list, a, index, b);
    return found == UNMATCHED ? NULL : directory_at(b, found);
}

char *follower_find(Follower *follower, const char *path)
{
    g_autoptr(GString) old_path = g_string_new(NULL);
    g_autoptr(GString) new_path = g_string_new(NULL);
    const Member *old = &follower->before->root;
    const Member *new = &follower->after->root;
    for (const char *rest = path; *rest;) {
        const Address address = address_next(old->address.slot, &rest);
        guint32 index = 0;
        if (!address.slot || !directory_locate(old->directory, address, &index))
            return NULL;
        new = follow_member(follower, old_path->str, old->directory, index, new->directory);
        if (!new || new->address.slot != address.slot)
            return NULL;
        old = directory_at(old->directory, index);
        address_append(old->address, old_path);
        address_append(new->address, new_path);
    }
    return g_strdup(new_path->str);
}

typedef struct {
    NumberKeeping keeping;
    GString *lines;   /* of the new numbering */
    gboolean differs; /* from the document's own */
} Renumbering;

/* Whether an alignment says more than the order does: it finds at least half the elements of the
 * shorter list in the other, and more of them than have stayed in their places. */
static gboolean alignment_is_useful(const Directory *list, const Directory *model,
                                    const guint32 *match)
{
    guint32 shared = 0;
    guint32 stayed = 0;
    for (guint32 i = 0; i < list->count; i++) {
        shared += equal_at(list, i, model, match[i]);
        stayed += equal_at(list, i, model, i);
    }
    return 2 * shared >= MIN(list->count, model->count) &&
           (list->count != model->count || shared > stayed);
}

/* For each element of `list`, the index of the one in `model` whose number it would like to have;
 * or UNMATCHED. One that is new takes over from one that has gone in the same place. */
static guint32 *find_models(const Directory *list, const Directory *model, NumberKeeping keeping)
{
    gboolean by_content = keeping == KEEP_NUMBERS || directory_has_gaps(model);
    guint32 *models = directories_align(list, by_content ? model : NULL, TRUE);
    if (keeping == KEEP_GAPS && by_content && !alignment_is_useful(list, model, models)) {
        by_content = FALSE;
        g_free(models);
        models = directories_align(list, NULL, FALSE);
    }
    guint32 ahead = 0; /* the next element that has its match */
    for (guint32 i = 0, next = 0; i < list->count && (by_content || list->count == model->count);
         i++) {
        while (ahead < list->count && (ahead < i || models[ahead] == UNMATCHED))
            ahead++;
        if (models[i] == UNMATCHED && next < (ahead < list->count ? models[ahead] : model->count))
            models[i] = next;
        next = models[i] == UNMATCHED ? next : models[i] + 1;
    }
    return models;
}

static void renumber(Renumbering *renumbering, const char *path, const Member *member,
                     const Member *model);

static void renumber_list(Renumbering *renumbering, const char *path, const Member *list,
                          const Directory *model)
{
    g_autofree guint32 *models = find_models(list->directory, model, renumbering->keeping);
    Member numbered = {list->address, .directory = directory_new()};
    for (guint32 i = 0, last = 0; i < list->directory->count; i++) {
        const Member *element = directory_at(list->directory, i);
        const Member *old = models[i] == UNMATCHED ? NULL : directory_at(model, models[i]);
        if (element->address.number == 0)
            continue;
        last = MAX(last + 1, old ? old->address.number : 0);
        renumbering->differs |= last != element->address.number;
        directory_put(numbered.directory, member_with_number(element, last));
        g_autofree char *below = member_is_directory(element)
                                     ? address_path(path, (Address){element->address.slot, last})
                                     : NULL;
        if (below)
            renumber(renumbering, below, element, old);
    }
    numbering_print(path, numbered.directory, renumbering->lines);
    member_clear(&numbered);
}

static gboolean has_gaps_within(const Directory *directory)
{
    for (guint32 i = 0; !directory_is_unread(directory) && i < directory->count; i++) {
        const Member *entry = directory_at(directory, i);
        if (member_is_directory(entry) && has_gaps_within(entry->directory))
            return TRUE;
    }
    return directory_has_gaps(directory);
}

/* `path` has the new numbers. `model` may be NULL. */
static void renumber(Renumbering *renumbering, const char *path, const Member *member,
                     const Member *model)
{
    const Directory *directory = member->directory;
    const Directory *old = model && member_is_directory(model) ? model->directory : &(Directory){0};
    const Slot *element = list_element(member->address.slot);
    if (directory_is_unread(directory) && !has_gaps_within(old) &&
        (renumbering->keeping == KEEP_GAPS || member_equal(member, model, FALSE)))
        return;
    if (member_is_list(member) && slot_is_movable(element)) {
        renumber_list(renumbering, path, member, old);
        return;
    }
    for (guint32 i = 0; i < directory->count; i++) {
        const Member *entry = directory_at(directory, i);
        g_autofree char *below =
            member_is_directory(entry) ? address_path(path, entry->address) : NULL;
        if (below)
            renumber(renumbering, below, entry, directory_find(old, entry->address));
    }
}

/* Appends all that a numbering says besides the numbers of lists. */
static void append_the_rest(const char *numbering, GString *out)
{
    const char *gap = numbering ? strstr(numbering, "\n\n") : NULL;
    g_autofree char *head = gap ? g_strndup(numbering, (gsize)(gap - numbering)) : g_strdup("");
    g_auto(GStrv) lines = g_strsplit(head, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(GHashTable) list =
            numbering_parse((const char *const[]){*line, NULL}, G_MAXINT32);
        if (**line && g_hash_table_size(list) == 0)
            g_string_append_printf(out, "%s\n", *line);
    }
    g_string_append(out, gap ? gap + 1 : "\n");
}

Document *document_numbered_like(const Document *document, const Document *model,
                                 NumberKeeping keeping)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    Renumbering renumbering = {keeping, lines};
    if (keeping == KEEP_NUMBERS || model->numbering)
        renumber(&renumbering, "", &document->root, &model->root);
    if (!renumbering.differs)
        return document_ref(document);
    append_the_rest(document->numbering, lines);
    const Format *format = document->format;
    g_autoptr(Problem) damage = NULL;
    Document *renumbered = format->ops->load(format, document->bytes, lines->str, NULL, &damage);
    return renumbered ? renumbered : document_ref(document);
}
