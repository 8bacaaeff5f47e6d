#include "formats/detect/detector.h"

const Format *detector_named(const GPtrArray *formats, const char *name)
{
    g_autofree char *id = name ? g_strndup(name, strcspn(name, " ")) : NULL;
    for (guint i = 0; id && i < formats->len; i++) {
        if (g_ascii_strcasecmp(((const Format *)formats->pdata[i])->name, id) != 0)
            continue;
        const Format *format = format_in_full(formats->pdata[i]);
        return strchr(name, ' ') ? format : format_first_version(format);
    }
    return NULL;
}

gboolean format_considers(const Format *format, FormatCandidate file)
{
    return (file.singled_out && format->asked_for) || format->ops->suits_name(format, file.name);
}

gboolean detector_claims(const Format *format, FormatCandidate file, GBytes *head)
{
    return format_considers(format, file) &&
           (!format->ops->sniff || format->ops->sniff(format, file, head));
}

gsize detector_wanted_size(const GPtrArray *formats, FormatCandidate file, GBytes *head)
{
    gsize size = 0;
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (format->size_limit >= size && detector_claims(format, file, head))
            size = format->size_limit + 1;
    }
    return size;
}

void recognition_clear(Recognition *recognition)
{
    g_clear_pointer(&recognition->document, document_unref);
    g_clear_pointer(&recognition->format, format_unref);
    g_clear_pointer(&recognition->damage, problem_free);
    g_clear_pointer(&recognition->note, g_free);
}

/* The format, if it would read the file; loaded only then. */
static const Format *claimant(const Format *listed, FormatCandidate file, GBytes *bytes)
{
    if (!detector_claims(listed, file, bytes))
        return NULL;
    const Format *format = format_in_full(listed);
    return format == listed || detector_claims(format, file, bytes) ? format : NULL;
}

/* No one has chosen between two that come with savefs, so neither may take the file. */
static void check_for_tie(const GPtrArray *formats, guint next, FormatCandidate file, GBytes *bytes,
                          Recognition *result)
{
    for (guint i = next; result->format->automatic && i < formats->len; i++) {
        const Format *other = claimant(formats->pdata[i], file, bytes);
        g_autoptr(Document) document = NULL;
        g_autoptr(Problem) damage = NULL;
        if (!other || other->is_fallback ||
            other->ops->probe(other, bytes, &document, &damage) != PROBE_GOOD)
            continue;
        char *note = g_strdup_printf(
            "it could be %s or %s; choose with -o formats=", result->format->title, other->title);
        recognition_clear(result);
        result->note = note;
        return;
    }
}

/* Many files start like JSON or XML, so a syntax calls one damaged only with further evidence. */
static gboolean may_report_damage(const Format *format, FormatCandidate file)
{
    return !format->syntax || format->has_signature ||
           claim_singles_out(format->claim, file.name) || (file.singled_out && format->asked_for);
}

Recognition detector_recognise(const GPtrArray *formats, FormatCandidate file, GBytes *bytes)
{
    Recognition result = {0};
    gboolean claimed = FALSE; /* the damage is that of a format that the name suits */
    for (guint i = 0; i < formats->len; i++) {
        if (claimed && ((const Format *)formats->pdata[i])->is_fallback)
            continue;
        const Format *format = claimant(formats->pdata[i], file, bytes);
        if (!format)
            continue;
        g_autoptr(Problem) damage = NULL;
        const FormatProbe probe = format->ops->probe(format, bytes, &result.document, &damage);
        if (probe == PROBE_GOOD) {
            g_clear_pointer(&result.damage, problem_free);
            result.format = format_ref(format);
            check_for_tie(formats, i + 1, file, bytes, &result);
            return result;
        }
        const gboolean suits = format->ops->suits_name(format, file.name);
        if (probe == PROBE_DAMAGED && !claimed && (suits || !result.damage) &&
            may_report_damage(format, file)) {
            problem_free(result.damage);
            result.damage = g_steal_pointer(&damage);
            claimed = suits;
        }
    }
    return result;
}

gboolean detector_claims_name(const GPtrArray *formats, const char *name)
{
    for (guint i = 0; i < formats->len; i++) {
        const Format *format = formats->pdata[i];
        if (format->name_rule && format->ops->suits_name(format, name))
            return TRUE;
    }
    return FALSE;
}
