/* The entries of .debug_info, and the abbreviations that say how each is laid out. */
#ifndef PD_SYMBOLS_DWARF_ENTRIES_H
#define PD_SYMBOLS_DWARF_ENTRIES_H

#include "symbols/dwarf/forms.h"

/* The attributes that lookups use. */
typedef enum {
    PD_AT_OTHER,
    PD_AT_NAME,
    PD_AT_LINKAGE_NAME,
    PD_AT_ORIGIN, /* The abstract origin or the specification: an entry that says more of this. */
    PD_AT_LOW_PC,
    PD_AT_HIGH_PC,
    PD_AT_RANGES,
    PD_AT_DECL_LINE,
    PD_AT_CALL_FILE,
    PD_AT_CALL_LINE,
    /* Only a unit's root has the rest. */
    PD_AT_LANGUAGE,
    PD_AT_STMT_LIST,
    PD_AT_COMP_DIR,
    PD_AT_DWO_NAME,
    PD_AT_DWO_ID,
    PD_AT_ADDR_BASE,
    PD_AT_STR_OFFSETS_BASE,
    PD_AT_RNGLISTS_BASE,
    PD_AT_GNU_RANGES_BASE,
    PD_AT_COUNT,
} pd_dwarf_attribute;

/* The tags that lookups tell apart, as bits. */
typedef enum {
    PD_TAG_OTHER = 1,
    PD_TAG_FUNCTION = 2,
    PD_TAG_INLINED_CALL = 4,
    PD_TAG_NAMESPACE = 8,
    PD_TAG_CLASS = 16, /* Or another type that can have methods. */
    PD_TAG_ANY = 31,
    PD_TAG_END = 32, /* The null entry that ends a list of children. */
} pd_dwarf_tag;

typedef struct {
    uint64_t offset;
    pd_dwarf_tag tag;
    bool has_children;
    uint32_t present; /* A bit for each of `values` that is set. */
    pd_dwarf_value values[PD_AT_COUNT];
} pd_dwarf_entry;

static inline pd_dwarf_value pd_dwarf_get(const pd_dwarf_entry *entry, pd_dwarf_attribute name) {
    return entry->present >> name & 1 ? entry->values[name] : (pd_dwarf_value){0};
}

typedef struct {
    uint32_t constant; /* The value of a form that takes no bytes. */
    pd_dwarf_form form;
    uint8_t attribute;
} pd_dwarf_field;

typedef struct {
    uint64_t code;
    uint32_t first_field;
    uint16_t field_count;
    int16_t size; /* Of all its values together, or -1 if that varies. */
    uint8_t tag;
    bool has_children;
} pd_dwarf_abbreviation;

typedef struct {
    PD_ARRAY(pd_dwarf_abbreviation) all; /* Sorted by code. */
    PD_ARRAY(pd_dwarf_field) fields;
    pd_dwarf_encoding encoding;
} pd_dwarf_abbreviations;

/* Fills a table that has only its encoding. It must be freed even if this fails. It stops after
 * the abbreviation with `last_code`, unless that is 0. */
bool pd_dwarf_read_abbreviations(pd_dwarf *dwarf, const pd_section *section, uint64_t offset,
                                 uint64_t last_code, pd_dwarf_abbreviations *table);
void pd_dwarf_free_abbreviations(pd_dwarf_abbreviations *table);

/* Reads the next entry. Its values are skipped unless its tag is among `wanted_tags`. */
bool pd_dwarf_take_entry(pd_dwarf *dwarf, const pd_dwarf_abbreviations *table,
                         pd_dwarf_reader *reader, unsigned wanted_tags, pd_dwarf_entry *entry);

#endif
