#include "formats/model/format.h"

#include "formats/model/key.h"
#include "formats/model/key_table.h"

enum {
    ELEMENT_DIGITS = 3,
    MOST_ELEMENTS = 99999999,
    INDEX_OF_DATA_NAMES = 1000, /* behind all that are declared */
};

const char *const CORNER_NAMES[] = {"upper-left", "upper-right", "lower-left", "lower-right", NULL};

static void slot_free(Slot *slot)
{
    g_clear_pointer(&slot->children, g_ptr_array_unref);
    g_clear_pointer(&slot->children_by_name, g_hash_table_unref);
    if (slot->from_data)
        g_free((char *)slot->name);
    g_free(slot);
}

/* A field is known by the address of its key, which its copies share. */
static guint kind_hash(gconstpointer data)
{
    const Kind *kind = data;
    guint hash = kind->n_fields;
    for (guint i = 0; i < kind->n_fields; i++)
        hash = hash * 31 + g_direct_hash(kind->fields[i].key);
    return hash;
}

static gboolean kind_equal(gconstpointer a, gconstpointer b)
{
    const Kind *left = a;
    const Kind *right = b;
    for (guint i = 0; left->n_fields == right->n_fields && i < left->n_fields; i++)
        if (left->fields[i].key != right->fields[i].key)
            return FALSE;
    return left->n_fields == right->n_fields;
}

static guint slot_hash(gconstpointer data)
{
    const Slot *slot = data;
    return (slot->name ? g_str_hash(slot->name) : 0) + slot->type;
}

static gboolean slot_equal(gconstpointer a, gconstpointer b)
{
    const Slot *left = a;
    const Slot *right = b;
    return left->type == right->type && g_strcmp0(left->name, right->name) == 0;
}

static Slot *slot_new(Format *format, const Slot *model)
{
    Slot *slot = g_memdup2(model, sizeof *model);
    slot->format = format;
    if (model->children) {
        g_ptr_array_ref(slot->children);
        g_hash_table_ref(slot->children_by_name);
    } else if (slot->type == SLOT_DIRECTORY) {
        slot->children = g_ptr_array_new();
        slot->children_by_name = g_hash_table_new(slot_hash, slot_equal);
    }
    g_ptr_array_add(format->slots, slot);
    return slot;
}

gpointer format_new(gsize size, const Format *model)
{
    Format *format = g_malloc0(size);
    *format = *model;
    g_ref_count_init(&format->refs);
    format->slots = g_ptr_array_new_with_free_func((GDestroyNotify)slot_free);
    format->kinds = g_hash_table_new_full(kind_hash, kind_equal, g_free, NULL);
    format->root = slot_new(format, &(Slot){.name = "", .type = SLOT_DIRECTORY});
    return format;
}

Format *format_ref(const Format *format)
{
    Format *shared = (Format *)format;
    g_ref_count_inc(&shared->refs);
    return shared;
}

void format_unref(Format *format)
{
    if (!format || !g_ref_count_dec(&format->refs))
        return;
    g_hash_table_unref(format->kinds);
    if (format->ops->clear)
        format->ops->clear(format);
    g_clear_pointer(&format->guesses, g_hash_table_unref);
    g_ptr_array_unref(format->slots);
    if (format->description)
        format->description_free(format->description);
    format_unref(format->full);
    format_unref(format->earlier);
    g_free(format->layering);
    g_free(format);
}

const Format *format_in_full(const Format *listed)
{
    if (listed->ops->make_full && !listed->full)
        ((Format *)listed)->full = listed->ops->make_full(listed);
    if (!listed->full)
        return listed;
    listed->full->use = listed->use;
    return listed->full;
}

const Format *format_first_version(const Format *format)
{
    if (format->make_earlier && !format->earlier)
        ((Format *)format)->earlier = format->make_earlier(format->name);
    return format->earlier ? format->earlier : format;
}

gboolean format_stands_for(const Format *listed, const Format *format)
{
    const Format *full = listed->full ? listed->full : listed;
    return listed == format || full == format || full->earlier == format;
}

gboolean format_claims_name(const Format *self, const char *file_name)
{
    return claim_suits_name(self->claim, file_name);
}

GPtrArray *formats_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)format_unref);
}

const Kind *format_kind_of(const Format *format, const Field *const *fields, guint count)
{
    g_autofree Kind *kind = g_malloc(sizeof(Kind) + count * sizeof(Field));
    Field *copies = (Field *)(kind + 1);
    for (guint i = 0; i < count; i++)
        copies[i] = *fields[i];
    *kind = (Kind){copies, count, .owner = (Format *)format};
    const Kind *known = g_hash_table_lookup(format->kinds, kind);
    if (known)
        return known;
    g_hash_table_add(format->kinds, kind);
    return g_steal_pointer(&kind);
}

Slot *slot_add(Slot *directory, const Slot *model)
{
    Slot *slot = slot_new(directory->format, model);
    slot->index = directory->children->len;
    g_ptr_array_add(directory->children, slot);
    g_hash_table_add(directory->children_by_name, slot);
    return slot;
}

Slot *slot_add_named(Format *format, const Slot *model)
{
    Slot *slot = slot_new(format, model);
    slot->shape = SHAPE_OPTIONAL;
    slot->index = INDEX_OF_DATA_NAMES;
    slot->from_data = slot->expanded = TRUE;
    g_hash_table_add(format->root->children_by_name, slot);
    return slot;
}

void format_add_spelling(Format *format, const Field *fields, guint count)
{
    format->kind_names[0] = format->name;
    const Field kind = {FORMAT_KIND_KEY, FIELD_CHOICE, 0, "which description this file follows",
                        .choices = format->kind_names};
    g_autofree const Field **all = g_new(const Field *, count + 1);
    for (guint i = 0; i <= count; i++)
        all[i] = i == 0 ? &kind : &fields[i - 1];
    slot_add(format->root, &(Slot){.name = FORMAT_RECORD_NAME,
                                   .noun = FORMAT_RECORD_NAME,
                                   .meaning = "Which description this file follows",
                                   .kind = format_kind_of(format, all, count + 1),
                                   .expanded = TRUE});
}

/* Returns the slot of a numbered directory. */
static Slot *add_keyed_entries(Slot *directory)
{
    static const Field CLOSING[] = {{KEYS_KEY, FIELD_TEXT, FIELD_MAY_BE_EMPTY,
                                     "its keys and children in order, with their types"}};
    static const Kind KIND = {FIELDS(CLOSING)};
    Slot model = {.name = FIELDS_NAME,
                  .noun = "object",
                  .meaning = "Its plain values",
                  .open_ended = TRUE,
                  .keyed = TRUE,
                  .kind = &KIND,
                  .expanded = TRUE};
    slot_add(directory, &model);
    slot_add(directory, &(Slot){.name = NOTES_NAME,
                                .noun = NOTES_NAME,
                                .meaning = "Its long notes on spelling, if it has any",
                                .type = SLOT_RAW,
                                .shape = SHAPE_OPTIONAL,
                                .expanded = TRUE});
    model.name = NULL;
    model.noun = "element";
    model.meaning = "The elements of a list";
    model.shape = SHAPE_SPARSE;
    model.digits = ELEMENT_DIGITS;
    model.limit = MOST_ELEMENTS;
    slot_add(directory, &model);
    model.type = SLOT_DIRECTORY;
    const Slot *any = directory->format->any_directory;
    model.children = any ? any->children : NULL;
    model.children_by_name = any ? any->children_by_name : NULL;
    return slot_add(directory, &model);
}

void format_add_keyed_slots(Format *format)
{
    format->root->expanded = TRUE;
    format->any_directory = add_keyed_entries(format->root);
    add_keyed_entries(format->any_directory);
}

/* All directories share these, and do not list them. */
static Slot *slot_of_data_name(Format *format, const char *name, SlotType type)
{
    Slot *any = format->any_directory;
    Slot *slot = g_hash_table_lookup(any->children_by_name, &(Slot){.name = name, .type = type});
    if (slot || !file_name_may_be_key(name, type))
        return slot;
    Slot model =
        type == SLOT_DIRECTORY ? *any : *(const Slot *)any->children->pdata[type == SLOT_RAW];
    model.name = g_strdup(name);
    model.noun = "value";
    model.meaning = NULL;
    model.shape = SHAPE_OPTIONAL;
    model.index = INDEX_OF_DATA_NAMES;
    model.from_data = TRUE;
    slot = slot_new(format, &model);
    g_hash_table_add(any->children_by_name, slot);
    return slot;
}

static const Slot *expanded(const Slot *slot)
{
    Slot *own = (Slot *)slot;
    if (!own->expanded) {
        own->expanded = TRUE;
        own->format->ops->expand(own->format, own);
    }
    return slot;
}

const Kind *slot_kind(const Slot *record)
{
    return expanded(record)->kind;
}

const GPtrArray *slot_children(const Slot *directory)
{
    return expanded(directory)->children;
}

Slot *slot_child(const Slot *directory, const char *name, SlotType type)
{
    const Slot wanted = {.name = name, .type = type};
    Slot *slot = g_hash_table_lookup(expanded(directory)->children_by_name, &wanted);
    Format *format = directory->format;
    if (!slot && name && directory == format->root && format->ops->make_slot)
        return format->ops->make_slot(format, name, type);
    if (slot || !name || !format->any_directory)
        return slot;
    return slot_of_data_name(directory->format, name, type);
}
