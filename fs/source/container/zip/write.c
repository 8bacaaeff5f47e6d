#include "fs/source/container/zip/write.h"

#include "fs/source/container/zip/headers.h"
#include "fs/source/container/zip/methods.h"

enum {
    WORD = 4, /* this and the next two are the units to which Android's tools align */
    PAGE = 4096,
    LARGE_PAGE = 16384,
    NO_CHANCE = 8, /* so many stored entries are not all aligned by chance */
};

#define TOO_LARGE "the archive would pass 4 GiB"
#define DAMAGED "the archive's entries overlap, so none can be moved"

/* What becomes of one entry. */
typedef struct {
    const ZipEntry *entry;         /* NULL if it is new */
    const ContainerChange *change; /* NULL if it stays as it is */
    guint64 data;                  /* where its data lies; 0 if its header is damaged */
    guint64 end;                   /* where the next entry starts, or the directory */
    guint unit;                    /* to which its data is aligned */
    guint later_unit;              /* the largest of those that follow, up to the next change */
    guint64 offset;                /* in the new archive */
    GString *record;               /* for the new directory, if that has changed */
} Part;

typedef struct {
    const ZipDirectory *old;
    int new;
    GArray *parts; /* in the order of the directory */
    GHashTable *spellings;
    gboolean is_aligned;
    guint64 at;   /* how much the new archive has, with what waits */
    guint64 from; /* the old bytes that wait to be copied to its end */
    guint64 waiting;
    GError **error;
} Writer;

static Part *part_at(const Writer *writer, guint64 index)
{
    return &g_array_index(writer->parts, Part, index);
}

static gboolean put_at(const Writer *writer, Bytes bytes, guint64 offset)
{
    return fd_write_at(writer->new, bytes.data, bytes.length, offset) ||
           fail_with_errno(writer->error, "cannot write");
}

static gboolean copy_waiting(Writer *writer)
{
    const guint64 length = writer->waiting;
    writer->waiting = 0;
    return fd_copy_at(writer->old->fd, writer->from, writer->new, writer->at - length, length) ||
           fail_with_errno(writer->error, "cannot write");
}

static gboolean copy(Writer *writer, guint64 from, guint64 to)
{
    if (from == to)
        return TRUE;
    if (writer->from + writer->waiting != from && !copy_waiting(writer))
        return FALSE;
    writer->from = writer->waiting ? writer->from : from;
    writer->waiting += to - from;
    writer->at += to - from;
    return TRUE;
}

static gboolean put(Bytes bytes, gpointer data, GError **error)
{
    Writer *writer = data;
    if (!copy_waiting(writer) || !put_at(writer, bytes, writer->at))
        return FALSE;
    writer->at += bytes.length;
    return TRUE;
}

static gboolean put_header(Writer *writer, const ZipHeader *header)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    return (zip_header_print(header, bytes) ||
            fail(writer->error, EFBIG, "an entry's header would be too long")) &&
           put(bytes_of_string(bytes), writer, writer->error);
}

/* Where the bytes start that follow an entry and are not its own, such as an app's signature. */
static guint64 end_of_entry(const Writer *writer, const Part *part)
{
    char descriptor[MARK_SIZE + 4 + 2 * sizeof(guint64)] = {0};
    const ZipEntry *entry = part->entry;
    const guint64 end = part->data + entry->packed;
    const gsize room = MIN(part->end - end, sizeof descriptor);
    if (!(zip_entry_get(entry, COMMON_FLAGS, 2) & FLAG_DESCRIPTOR) ||
        !fd_read_at(writer->old->fd, descriptor, room, end))
        return end;
    const gsize sizes = (memcmp(descriptor, "PK\7\10", MARK_SIZE) == 0 ? MARK_SIZE : 0) + 4;
    const gboolean is_wide = sizes + 16 <= room &&
                             zip_get(descriptor + sizes, 8) == entry->packed &&
                             zip_get(descriptor + sizes + 8, 8) == entry->unpacked;
    return end + MIN(room, sizes + (is_wide ? 16 : 8));
}

static gboolean count_part(Bytes part, gpointer packed, GError **error)
{
    *(guint64 *)packed += part.length;
    return TRUE;
}

/* Where its end must fall for the sake of later entries, the content is packed twice: first to
 * learn its size. */
static gboolean pad_for_content(const Writer *writer, const Part *part, ZipHeader *local,
                                ZipFlow flow)
{
    guint64 packed = 0;
    if (part->unit > 1 || part->later_unit <= 1 || !part->entry) {
        zip_header_pad(local, writer->at, part->unit);
        return TRUE;
    }
    if (!zip_pack(&flow, count_part, &packed, writer->error))
        return FALSE;
    zip_header_pad(local,
                   writer->at + packed + part->later_unit -
                       end_of_entry(writer, part) % part->later_unit,
                   part->later_unit);
    return TRUE;
}

static gboolean put_content(Writer *writer, const Part *part, ZipHeader *local, ZipHeader *central)
{
    const ContainerItem *item = part->change->after;
    const guint method = (guint)zip_get(central->fixed->str + CENTRAL_COMMON + COMMON_METHOD, 2);
    g_auto(Fd) fd = content_open(part->change->content);
    const off_t size = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
    if (size < 0)
        return fail_with_errno(writer->error, "cannot read its copy of %s", item->path);
    ZipFlow flow = {method, fd, 0, (guint64)size};
    zip_header_set_content(local, item->mtime, 0, 0, 0);
    if (!pad_for_content(writer, part, local, flow) || !put_header(writer, local))
        return FALSE;
    const guint64 start = writer->at;
    if (!zip_pack(&flow, put, writer, writer->error))
        return FALSE;
    if (MAX(writer->at, flow.size) >= G_MAXUINT32)
        return fail(writer->error, EFBIG, TOO_LARGE);
    zip_header_set_content(local, item->mtime, flow.crc, (guint32)(writer->at - start),
                           (guint32)flow.size);
    zip_header_set_content(central, item->mtime, flow.crc, (guint32)(writer->at - start),
                           (guint32)flow.size);
    return put_at(writer, bytes_of_string(local->fixed), part->offset);
}

static ZipHeader local_header_of(const Writer *writer, const Part *part)
{
    g_autoptr(GString) whole = zip_local_header(writer->old, part->entry);
    ZipHeader header = whole ? zip_header_of(bytes_of_string(whole)) : (ZipHeader){0};
    header.comment = (Bytes){"", 0};
    if (!whole)
        fail(writer->error, EBADMSG, "an entry's header is damaged");
    return header;
}

/* A file that an editor has removed and made again gets the headers that it had. */
static void make_headers(const Writer *writer, Part *part, ZipHeader *local, ZipHeader *central)
{
    const ContainerItem *after = part->change->after;
    GBytes *traits = part->change->traits;
    if (traits && zip_traits_split(traits, local, central)) {
        const ZipEntry former = {bytes_of_string(central->fixed), bytes_of_string(central->name),
                                 bytes_of_string(central->extra)};
        g_autofree char *path = zip_entry_path(&former);
        const guint method = zip_entry_get(&former, COMMON_METHOD, 2);
        part->unit = writer->is_aligned && method == METHOD_STORED ? WORD : 1;
        if (zip_entry_mode(&former, path) != after->mode)
            zip_header_set_mode(central, after->mode);
        if (g_str_equal(path, after->path) && zip_method_is_known(method))
            return;
        zip_header_clear(local);
        zip_header_clear(central);
    }
    const guint method = S_ISREG(after->mode) ? METHOD_DEFLATED : METHOD_STORED;
    g_autofree char *name = zip_name_for(writer->spellings, after);
    *local = zip_header_new(FALSE, method);
    *central = zip_header_new(TRUE, method);
    zip_header_set_name(local, name);
    zip_header_set_name(central, name);
    zip_header_set_mode(central, after->mode);
}

static gboolean put_changed(Writer *writer, Part *part)
{
    const ContainerItem *before = part->entry ? part->change->before : NULL;
    const ContainerItem *after = part->change->after;
    g_auto(ZipHeader) local = before ? local_header_of(writer, part) : (ZipHeader){0};
    g_auto(ZipHeader) central = before ? zip_header_of(part->entry->record) : (ZipHeader){0};
    if (!before)
        make_headers(writer, part, &local, &central);
    if (!local.fixed)
        return FALSE;
    if (before && !g_str_equal(before->path, after->path)) {
        g_autofree char *name = zip_name_for(writer->spellings, after);
        zip_header_set_name(&local, name);
        zip_header_set_name(&central, name);
    }
    if (before && before->mode != after->mode)
        zip_header_set_mode(&central, after->mode);
    if (before && !part->change->content) {
        const guint unit = MAX(part->unit, part->later_unit);
        zip_header_pad(&local, writer->at + unit - part->data % unit, unit);
        if (!put_header(writer, &local) || !copy(writer, part->data, end_of_entry(writer, part)))
            return FALSE;
    } else if (!put_content(writer, part, &local, &central)) {
        return FALSE;
    }
    part->record = g_string_new(NULL);
    return zip_header_print(&central, part->record);
}

static gboolean put_part(Writer *writer, Part *part)
{
    part->offset = writer->at;
    if (part->change)
        return (!part->change->after || put_changed(writer, part)) &&
               (!part->entry || copy(writer, end_of_entry(writer, part), part->end));
    if ((writer->at + part->data - part->entry->offset) % part->unit == 0)
        return copy(writer, part->entry->offset, part->end);
    g_auto(ZipHeader) local = local_header_of(writer, part);
    if (!local.fixed)
        return FALSE;
    zip_header_pad(&local, writer->at, part->unit);
    return put_header(writer, &local) && copy(writer, part->data, part->end);
}

static gint compare_offsets(gconstpointer a, gconstpointer b)
{
    const guint64 left = (*(const Part *const *)a)->entry->offset;
    const guint64 right = (*(const Part *const *)b)->entry->offset;
    return (left > right) - (left < right);
}

static gboolean is_stored_file(const Part *part)
{
    return part->data && zip_entry_get(part->entry, COMMON_METHOD, 2) == METHOD_STORED &&
           part->entry->packed > 0;
}

static gboolean measure(Writer *writer, const GPtrArray *in_file)
{
    guint stored = 0;
    guint aligned = 0;
    gboolean has_padding = FALSE;
    for (guint i = 0; i < in_file->len; i++) {
        Part *part = in_file->pdata[i];
        g_autoptr(GString) whole = zip_local_header(writer->old, part->entry);
        g_auto(ZipHeader) header = whole ? zip_header_of(bytes_of_string(whole)) : (ZipHeader){0};
        part->data = whole ? part->entry->offset + whole->len : 0;
        part->end = i + 1 < in_file->len ? ((const Part *)in_file->pdata[i + 1])->entry->offset
                                         : writer->old->start;
        if (whole ? part->data + part->entry->packed > part->end : part->change != NULL)
            return fail(writer->error, EBADMSG, DAMAGED);
        stored += is_stored_file(part) ? 1 : 0;
        aligned += is_stored_file(part) && part->data % WORD == 0;
        has_padding |= whole && zip_header_has_padding(&header);
    }
    writer->is_aligned = aligned == stored && (has_padding || stored >= NO_CHANCE);
    return TRUE;
}

static void find_units(const Writer *writer, const GPtrArray *in_file)
{
    guint later = 1;
    for (guint i = in_file->len; writer->is_aligned && i-- > 0;) {
        Part *part = in_file->pdata[i];
        if (is_stored_file(part) && part->data % PAGE == 0)
            part->unit = part->data % LARGE_PAGE == 0 ? LARGE_PAGE : PAGE;
        else if (is_stored_file(part))
            part->unit = WORD;
        part->later_unit = later;
        later = part->change ? 1 : MAX(later, part->unit);
    }
}

/* New entries follow the last old one, but not what lies between that and the directory. */
static gboolean put_entries(Writer *writer)
{
    const guint count = writer->old->entries->len;
    g_autoptr(GPtrArray) in_file = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(in_file, part_at(writer, i));
    g_ptr_array_sort(in_file, compare_offsets);
    if (!measure(writer, in_file))
        return FALSE;
    find_units(writer, in_file);
    Part *last = count ? in_file->pdata[count - 1] : NULL;
    if (last && last->data)
        last->end = end_of_entry(writer, last);
    gboolean good = copy(
        writer, 0, count ? ((const Part *)in_file->pdata[0])->entry->offset : writer->old->start);
    for (guint i = 0; good && i < writer->parts->len; i++)
        good = put_part(writer, i < count ? in_file->pdata[i] : part_at(writer, i));
    return good && (!last || copy(writer, last->end, writer->old->start));
}

/* A record that has its offset in 64 bits has all ones in the usual place. */
static gboolean add_record(const Writer *writer, const Part *part, GString *directory)
{
    const Bytes record = part->record ? bytes_of_string(part->record) : part->entry->record;
    const guint64 offset = part->offset - writer->old->bias;
    char *added = g_string_append_len(directory, record.data, (gssize)record.length)->str +
                  directory->len - record.length;
    const gsize wide = zip_wide_offset((Bytes){added, record.length});
    bytes_set_wide(added + (wide ? wide : CENTRAL_OFFSET), wide ? 8 : 4, ENDIAN_LITTLE, offset);
    return wide || offset < G_MAXUINT32 || fail(writer->error, EFBIG, TOO_LARGE);
}

/* A number that was all ones stays so, where the record of Zip64 has it. */
static void set_narrow(char *at, gsize size, guint64 value, gboolean is_wide)
{
    const guint64 ones = G_MAXUINT64 >> (64 - 8 * size);
    if (!is_wide || zip_get(at, size) != ones)
        bytes_set_wide(at, size, ENDIAN_LITTLE, MIN(value, ones));
}

static void add_end(const Writer *writer, guint64 count, GString *out)
{
    const ZipDirectory *old = writer->old;
    const Bytes tail = bytes_of_gbytes(old->tail);
    const guint64 length = out->len;
    const guint64 offset = writer->at - old->bias;
    const gboolean is_wide = old->is_wide || count > G_MAXUINT16 || offset >= G_MAXUINT32;
    char wide[END64_SIZE + LOCATOR_SIZE] = END64_MARK "\54\0\0\0\0\0\0\0\55\0\55";
    memcpy(wide + END64_SIZE, LOCATOR_MARK "\0\0\0\0\0\0\0\0\0\0\0\0\1", LOCATOR_SIZE - 3);
    if (old->is_wide)
        memcpy(wide, tail.data + old->length, sizeof wide);
    const guint64 numbers[] = {count, count, length, offset};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        bytes_set_wide(wide + END64_COUNTS + 8 * i, 8, ENDIAN_LITTLE, numbers[i]);
    bytes_set_wide(wide + END64_SIZE + LOCATOR_OFFSET, 8, ENDIAN_LITTLE, offset + length);
    g_string_append_len(out, wide, is_wide ? (gssize)sizeof wide : 0);
    const gsize rest = tail.length - old->end;
    char *end = g_string_append_len(out, tail.data + old->end, (gssize)rest)->str + out->len - rest;
    set_narrow(end + END_COUNTS, 2, count, old->is_wide);
    set_narrow(end + END_COUNTS + 2, 2, count, old->is_wide);
    set_narrow(end + END_LENGTH, 4, length, old->is_wide);
    set_narrow(end + END_OFFSET, 4, offset, old->is_wide);
}

static gboolean put_directory(Writer *writer)
{
    g_autoptr(GString) directory = g_string_new(NULL);
    guint64 count = 0;
    for (guint i = 0; i < writer->parts->len; i++) {
        const Part *part = part_at(writer, i);
        if (part->change && !part->change->after)
            continue;
        if (!add_record(writer, part, directory))
            return FALSE;
        count++;
    }
    add_end(writer, count, directory);
    return put(bytes_of_string(directory), writer, writer->error);
}

static void part_clear(Part *part)
{
    if (part->record)
        g_string_free(part->record, TRUE);
}

gboolean zip_write(const ZipDirectory *old, GHashTable *items, int new, const GArray *changes,
                   GError **error)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_autoptr(GHashTable) spellings = zip_spellings(old);
    Writer writer = {old, new, parts, spellings, .error = error};
    gboolean any = FALSE;
    g_array_set_clear_func(parts, (GDestroyNotify)part_clear);
    for (guint i = 0; i < old->entries->len; i++)
        g_array_append_val(parts, ((Part){zip_entry_at(old, i), .unit = 1, .later_unit = 1}));
    for (guint i = 0; i < changes->len; i++) {
        const ContainerChange *change = change_at(changes, i);
        const ContainerItem *listed =
            change->before ? g_hash_table_lookup(items, change->before->path) : NULL;
        if (listed && listed->index)
            part_at(&writer, listed->index - 1)->change = change;
        else if (change->after && !change->content && !S_ISDIR(change->after->mode))
            return fail(error, EBADMSG, "%s is no longer in it", change_path(change));
        else if (change->after)
            g_array_append_val(parts, ((Part){NULL, change, .unit = 1, .later_unit = 1}));
        any |= change->after || (listed && listed->index);
    }
    return !any || (put_entries(&writer) && put_directory(&writer));
}
