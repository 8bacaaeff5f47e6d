#include "fs/source/container/hfs/names.h"

#include "formats/base/charset.h"
#include "fs/source/container/kinds/kind.h"

/* Mac Roman in the catalog's order; and pairs of a character and the one that it counts as. Both
 * were found by having hfsutils sort a name with each character. */
static const char ORDER[] =
    "\000\001\002\003\004\005\006\007\010\011\012\013\014\015\016\017\020\021\022\023\024\025"
    "\026\027\030\031\032\033\034\035\036\037 !\042\322\323\307\310#$%&'\324\325()*+,-./0123"
    "456789:;<=>\077@A\210\200\213\201\256`\207\211\273BC\202DE\203\217\220\221FGHI\222\223\224"
    "\225JKLMN\204O\205\233\257\316\227\230\231\274PQRS\247TU\206\234\235\236VWXY\330Z[\134]"
    "^_{|}~\177\240\241\242\243\244\245\246\250\251\252\253\254\255\260\261\262\263\264\265\266"
    "\267\270\271\272\275\300\301\302\303\304\305\306\311\320\321\326\327\331\332\333\334\335"
    "\336\337\340\341\342\343\344\345\346\347\350\351\352\353\354\355\356\357\360\361\362\363"
    "\364\365\366\367\370\371\372\373\374\375\376\377";
static const char EQUALS[] =
    "\312 aA\313\210\212\200\314\213\214\201\276\256bBcC\215\202dDeE\216\203fFgGhHiIjJkKlLmM"
    "nN\226\204oO\232\205\315\233\277\257\317\316pPqQrRsStTuU\237\206vVwWxXyYzZ";

char *hfs_name_shown(Bytes stored)
{
    g_autoptr(GString) decoded = charset_decode(CHARSET_MACROMAN, stored);
    const gboolean dots = g_str_equal(decoded->str, ".") || g_str_equal(decoded->str, "..") ||
                          g_str_equal(decoded->str, RESOURCES_NAME);
    GString *name = g_string_new(NULL);
    for (gsize i = 0; i < decoded->len; i++) {
        const char byte = decoded->str[i];
        if ((dots && byte == '.') || !byte)
            g_string_append_printf(name, "%%%02X", (guchar)byte);
        else
            g_string_append_c(name, byte == '/' ? ':' : byte);
    }
    return g_string_free(name, FALSE);
}

GString *hfs_name_stored(const char *shown, gsize most, GError **error)
{
    g_autofree char *own = g_strdelimit(g_strdup(shown), ":", '/');
    g_autoptr(GString) stored = g_string_new(NULL);
    g_autofree char *complaint = NULL;
    const gboolean encoded =
        g_utf8_validate(own, -1, NULL) &&
        charset_encode(CHARSET_MACROMAN, (Bytes){own, strlen(own)}, stored, &complaint);
    g_autofree char *again = encoded ? hfs_name_shown(bytes_of_string(stored)) : NULL;
    if (g_strcmp0(again, shown) != 0)
        fail(error, EILSEQ, "on a Mac, a name can have only the characters of Mac Roman");
    else if (stored->len > most)
        fail(error, ENAMETOOLONG, "on a Mac, this name can have at most %zu characters", most);
    else
        return g_steal_pointer(&stored);
    return NULL;
}

static gpointer make_ranks(gpointer data)
{
    static guint8 ranks[G_MAXUINT8 + 1];
    for (gsize i = 0; i + 1 < sizeof ORDER; i++)
        ranks[(guchar)ORDER[i]] = (guint8)i;
    for (gsize i = 0; i + 1 < sizeof EQUALS; i += 2)
        ranks[(guchar)EQUALS[i]] = ranks[(guchar)EQUALS[i + 1]];
    return ranks;
}

int hfs_name_compare(Bytes a, Bytes b)
{
    static GOnce once = G_ONCE_INIT;
    const guint8 *ranks = g_once(&once, make_ranks, NULL);
    for (gsize i = 0; i < MIN(a.length, b.length); i++)
        if (ranks[(guchar)a.data[i]] != ranks[(guchar)b.data[i]])
            return ranks[(guchar)a.data[i]] - ranks[(guchar)b.data[i]];
    return (int)a.length - (int)b.length;
}
