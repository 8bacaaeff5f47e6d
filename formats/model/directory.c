#include "formats/model/directory.h"

enum {
    PAGE_MEMBERS = 256
};

/* Never empty. */
struct DirectoryPage {
    grefcount refs;
    guint16 count;
    guint16 room;
    Member members[];
};

static DirectoryPage *page_new(guint room)
{
    DirectoryPage *page = g_malloc(sizeof(DirectoryPage) + room * sizeof(Member));
    *page = (DirectoryPage){.room = (guint16)room};
    g_ref_count_init(&page->refs);
    return page;
}

static void page_unref(DirectoryPage *page)
{
    if (!g_ref_count_dec(&page->refs))
        return;
    for (guint i = 0; i < page->count; i++)
        member_clear(&page->members[i]);
    g_free(page);
}

static void rows_clear(gpointer data)
{
    LazyRows *rows = data;
    g_bytes_unref(rows->bytes);
    format_unref(rows->format);
}

Member member_copy(const Member *member)
{
    if (member_is_directory(member))
        g_ref_count_inc(&member->directory->refs);
    else
        record_ref(member->record);
    return *member;
}

void member_clear(Member *member)
{
    if (!member_is_directory(member)) {
        record_unref(member->record);
        return;
    }
    Directory *directory = member->directory;
    if (!g_ref_count_dec(&directory->refs))
        return;
    for (guint32 i = 0; i < directory->n_pages; i++)
        page_unref(directory->pages[i].page);
    if (directory->pages != &directory->first)
        g_free(directory->pages);
    if (directory->rows)
        g_rc_box_release_full(directory->rows, rows_clear);
    if (directory->entries)
        g_rc_box_release_full(directory->entries, directory->entries->clear);
    g_free(directory);
}

Directory *directory_new(void)
{
    Directory *directory = g_new0(Directory, 1);
    g_ref_count_init(&directory->refs);
    directory->pages = &directory->first;
    return directory;
}

void directory_take_rows(Directory *directory, LazyRows *rows, guint32 count)
{
    directory->rows = rows;
    directory->count = count;
}

void directory_take_entries(Directory *directory, LazyEntries *entries, guint32 count)
{
    directory->entries = entries;
    directory->count = count;
}

const LazyRows *directory_intact_rows(const Directory *directory)
{
    return directory && !directory->changed ? directory->rows : NULL;
}

gboolean directory_is_unread(const Directory *directory)
{
    return directory->count > 0 && directory->n_pages == 0;
}

static void insert_page(Directory *directory, guint32 at, DirectoryPageEntry entry)
{
    if (directory->n_pages > 0 && directory->pages == &directory->first)
        directory->pages = g_memdup2(&directory->first, sizeof(DirectoryPageEntry));
    if (directory->pages != &directory->first)
        directory->pages = g_renew(DirectoryPageEntry, directory->pages, directory->n_pages + 1);
    memmove(directory->pages + at + 1, directory->pages + at,
            (directory->n_pages++ - at) * sizeof entry);
    directory->pages[at] = entry;
}

/* For an unread directory. The cast is safe, since its content stays the same. */
static void make_members(const Directory *unread)
{
    Directory *directory = (Directory *)unread;
    if (directory->entries) {
        const guint32 promised = directory->count;
        directory->count = 0;
        directory->entries->fill(directory->entries, directory);
        directory->changed = FALSE;
        g_assert(directory->count == promised);
        return;
    }
    const LazyRows *rows = directory->rows;
    for (guint32 start = 0; start < directory->count; start += PAGE_MEMBERS) {
        DirectoryPage *page = page_new(MIN(directory->count - start, PAGE_MEMBERS));
        for (guint32 i = start; page->count < page->room; i++)
            page->members[page->count++] =
                (Member){{rows->slot, i + 1}, .record = rows->read(rows, i, i + 1)};
        insert_page(directory, directory->n_pages, (DirectoryPageEntry){page, start});
    }
}

/* The page that holds `index`; the last page if the index is past the end. */
static DirectoryPageEntry *page_of(const Directory *directory, guint32 index)
{
    if (directory_is_unread(directory))
        make_members(directory);
    guint32 low = 0;
    for (guint32 high = directory->n_pages; high - low > 1;) {
        const guint32 middle = low + (high - low) / 2;
        if (directory->pages[middle].start <= index)
            low = middle;
        else
            high = middle;
    }
    return &directory->pages[low];
}

const Member *directory_at(const Directory *directory, guint32 index)
{
    const DirectoryPageEntry *entry = page_of(directory, index);
    return &entry->page->members[index - entry->start];
}

guint32 directory_count_named(const Directory *directory)
{
    guint32 named = 0;
    while (named < directory->count && directory_at(directory, named)->address.number == 0)
        named++;
    return named;
}

gboolean directory_locate(const Directory *directory, Address address, guint32 *index)
{
    guint32 low = 0;
    guint32 high = directory->count;
    if (high > 0 && address_compare(directory_at(directory, high - 1)->address, address) < 0)
        low = high;
    while (low < high) {
        const guint32 middle = low + (high - low) / 2;
        if (address_compare(directory_at(directory, middle)->address, address) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < directory->count &&
           address_compare(directory_at(directory, low)->address, address) == 0;
}

const Member *directory_find(const Directory *directory, Address address)
{
    guint32 index = 0;
    return directory && address.slot && directory_locate(directory, address, &index)
               ? directory_at(directory, index)
               : NULL;
}

guint32 directory_shared_run(const Directory *directory, guint32 index, const Directory *other,
                             guint32 other_index)
{
    if (index >= directory->count || other_index >= other->count)
        return 0;
    const DirectoryPageEntry *own = page_of(directory, index);
    const DirectoryPageEntry *theirs = page_of(other, other_index);
    const guint32 within = index - own->start;
    return own->page == theirs->page && within == other_index - theirs->start
               ? own->page->count - within
               : 0;
}

Directory *directory_make_own(Member *member)
{
    Directory *shared = member->directory;
    if (g_ref_count_compare(&shared->refs, 1))
        return shared;
    if (directory_is_unread(shared))
        make_members(shared);
    Directory *own = directory_new();
    own->count = shared->count;
    own->n_pages = shared->n_pages;
    own->changed = shared->changed;
    own->rows = shared->rows ? g_rc_box_acquire(shared->rows) : NULL;
    if (own->n_pages > 1)
        own->pages = g_new(DirectoryPageEntry, own->n_pages);
    for (guint32 i = 0; i < own->n_pages; i++) {
        own->pages[i] = shared->pages[i];
        g_ref_count_inc(&own->pages[i].page->refs);
    }
    member_clear(member);
    return member->directory = own;
}

/* Makes the page the directory's own, with room for `more` members. */
static DirectoryPage *open_page(Directory *directory, DirectoryPageEntry *entry, guint more)
{
    DirectoryPage *page = entry->page;
    const guint room = more ? MIN(page->count + page->count / 8U + 4, PAGE_MEMBERS) : page->count;
    directory->changed = TRUE;
    if (!g_ref_count_compare(&page->refs, 1)) {
        DirectoryPage *own = entry->page = page_new(room);
        for (; own->count < page->count; own->count++)
            own->members[own->count] = member_copy(&page->members[own->count]);
        page_unref(page);
    } else if (page->count + more > page->room) {
        entry->page = g_realloc(page, sizeof(DirectoryPage) + room * sizeof(Member));
        entry->page->room = (guint16)room;
    }
    return entry->page;
}

Member *directory_edit(Directory *directory, guint32 index)
{
    DirectoryPageEntry *entry = page_of(directory, index);
    return &open_page(directory, entry, 0)->members[index - entry->start];
}

/* A full page is cut in half, unless the new member goes behind all others. */
static DirectoryPageEntry *page_with_room(Directory *directory, guint32 index)
{
    DirectoryPageEntry *entry = directory->count > 0 ? page_of(directory, index) : NULL;
    if (entry && entry->page->count < PAGE_MEMBERS)
        return entry;
    if (!entry || index == directory->count) {
        insert_page(directory, directory->n_pages, (DirectoryPageEntry){page_new(4), index});
        return &directory->pages[directory->n_pages - 1];
    }
    DirectoryPage *full = open_page(directory, entry, 0);
    DirectoryPage *rest = page_new(PAGE_MEMBERS / 2);
    full->count = rest->count = PAGE_MEMBERS / 2;
    memcpy(rest->members, full->members + full->count, rest->count * sizeof(Member));
    insert_page(directory, (guint32)(entry - directory->pages) + 1,
                (DirectoryPageEntry){rest, entry->start + full->count});
    return page_of(directory, index);
}

void directory_put(Directory *directory, Member member)
{
    guint32 index = 0;
    if (directory_locate(directory, member.address, &index)) {
        Member *place = directory_edit(directory, index);
        member_clear(place);
        *place = member;
        return;
    }
    DirectoryPageEntry *entry = page_with_room(directory, index);
    DirectoryPage *page = open_page(directory, entry, 1);
    const guint32 within = index - entry->start;
    memmove(page->members + within + 1, page->members + within,
            (page->count++ - within) * sizeof(Member));
    page->members[within] = member;
    while (++entry < directory->pages + directory->n_pages)
        entry->start++;
    directory->count++;
}

void directory_remove(Directory *directory, guint32 index)
{
    DirectoryPageEntry *entry = page_of(directory, index);
    DirectoryPage *page = open_page(directory, entry, 0);
    const guint32 within = index - entry->start;
    member_clear(&page->members[within]);
    memmove(page->members + within, page->members + within + 1,
            (--page->count - within) * sizeof(Member));
    for (DirectoryPageEntry *later = entry + 1; later < directory->pages + directory->n_pages;
         later++)
        later->start--;
    directory->count--;
    if (page->count > 0)
        return;
    g_free(page);
    memmove(entry, entry + 1,
            (gsize)(directory->pages + --directory->n_pages - entry) * sizeof *entry);
}

void directory_renumber(Directory *directory, const guint32 *numbers)
{
    for (guint32 i = 0; i < directory->count; i++) {
        Member *member = (Member *)directory_at(directory, i);
        member->address.number = member->record->number = numbers[i];
    }
}
