/* Any record in a journal is read, and none leads out of the tree. */
#include "fs/source/container/journal.h"

#include "formats/base/bytes.h"
#include "fs/os/digest.h"
#include "tests/fuzz/target.h"

/* The input is the data of the second record, which gets its checksum here. */
static void write_journal(Journal *journal, Bytes record)
{
    g_autoptr(GArray) changes = changes_new();
    changes_add(changes, NULL, &(ContainerItem){"folder", S_IFDIR}, NULL);
    g_assert_true(journal_add(journal, NULL, changes, NULL));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *digest = hash_of(record);
    bytes_append(text, 4, ENDIAN_LITTLE, (guint32)record.length);
    g_string_append_len(g_string_append_len(text, digest, 8), record.data, (gssize)record.length);
    g_auto(Fd) fd = open("waiting/journal", O_WRONLY | O_CLOEXEC);
    g_assert_true(fd_write_at(fd, text->str, text->len, (guint64)lseek(fd, 0, SEEK_END)));
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_auto(Fd) home = open(".", O_PATH | O_CLOEXEC);
    Journal *journal = journal_new(home);
    write_journal(journal, (Bytes){(const char *)data, size});
    g_autoptr(GHashTable) items = items_new();
    gboolean fits = FALSE;
    g_autoptr(GPtrArray) batches = journal_read(journal, &(Listing){.items = items}, &fits, NULL);
    g_assert_cmpuint(batches->len, ==, size > 0 ? 2 : 1);
    const GArray *changes = batches->pdata[batches->len - 1];
    for (guint i = 0; i < changes->len; i++)
        g_assert_true(path_stays_within(change_path(change_at(changes, i))));
    journal_free(journal);
    return 0;
}
