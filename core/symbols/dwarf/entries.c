#include "symbols/dwarf/entries.h"

#include "base/sort.h"

enum { FORM_IMPLICIT_CONST = 0x21, MOST_FIELDS = 255, LIKELY_TABLE_SIZE = 4096 };

static pd_dwarf_tag tag_of(uint64_t code) {
    switch (code) {
    case 0x2e: /* subprogram */
        return PD_TAG_FUNCTION;
    case 0x1d: /* inlined_subroutine */
        return PD_TAG_INLINED_CALL;
    case 0x1e: /* module */
    case 0x39: /* namespace */
        return PD_TAG_NAMESPACE;
    case 0x02: /* class_type */
    case 0x04: /* enumeration_type */
    case 0x13: /* structure_type */
    case 0x17: /* union_type */
        return PD_TAG_CLASS;
    default:
        return PD_TAG_OTHER;
    }
}

/* Table 7.5 of DWARF 5. */
static const uint8_t standard_attributes[] = {
    [0x03] = PD_AT_NAME,      [0x10] = PD_AT_STMT_LIST,     [0x11] = PD_AT_LOW_PC,
    [0x12] = PD_AT_HIGH_PC,   [0x13] = PD_AT_LANGUAGE,      [0x1b] = PD_AT_COMP_DIR,
    [0x31] = PD_AT_ORIGIN,    [0x47] = PD_AT_ORIGIN,        [0x55] = PD_AT_RANGES,
    [0x58] = PD_AT_CALL_FILE, [0x59] = PD_AT_CALL_LINE,     [0x6e] = PD_AT_LINKAGE_NAME,
    [0x73] = PD_AT_ADDR_BASE, [0x74] = PD_AT_RNGLISTS_BASE, [0x72] = PD_AT_STR_OFFSETS_BASE,
    [0x76] = PD_AT_DWO_NAME,  [0x3b] = PD_AT_DECL_LINE,
};

enum { MIPS_LINKAGE_NAME = 0x2007, FIRST_GNU_SPLIT_ATTRIBUTE = 0x2130 };

static uint8_t attribute_of(uint64_t code) {
    static const uint8_t gnu_split[] = {PD_AT_DWO_NAME, PD_AT_DWO_ID, PD_AT_GNU_RANGES_BASE,
                                        PD_AT_ADDR_BASE};
    if (code < PD_COUNT(standard_attributes)) return standard_attributes[code];
    if (code == MIPS_LINKAGE_NAME) return PD_AT_LINKAGE_NAME;
    code -= FIRST_GNU_SPLIT_ATTRIBUTE;
    return code < PD_COUNT(gnu_split) ? gnu_split[code] : PD_AT_OTHER;
}

/* Reads what follows an abbreviation's code. An overrun is left for the caller to see. */
static bool take_layout(pd_dwarf *dwarf, pd_cursor *cursor, pd_dwarf_abbreviations *table,
                        pd_dwarf_abbreviation *layout) {
    layout->tag = (uint8_t)tag_of(pd_take_uleb(cursor));
    layout->has_children = pd_take_u8(cursor);
    while (pd_dwarf_take_step(dwarf)) {
        uint64_t attribute = pd_take_uleb(cursor);
        uint64_t form = pd_take_uleb(cursor);
        if (!attribute && !form) return true;
        pd_dwarf_field field = {form == FORM_IMPLICIT_CONST ? (uint32_t)pd_take_sleb(cursor) : 0,
                                pd_dwarf_form_of(form, table->encoding), attribute_of(attribute)};
        if (++layout->field_count > MOST_FIELDS) {
            return pd_dwarf_fail(dwarf, "an entry has more than 255 attributes");
        }
        bool is_fixed = field.form.kind && field.form.size <= PD_DWARF_LARGEST_FIXED;
        layout->size =
            (int16_t)(is_fixed && layout->size >= 0 ? layout->size + field.form.size : -1);
        if (!pd_dwarf_allocated(dwarf, pd_array_push(&table->fields, field))) break;
    }
    return false;
}

bool pd_dwarf_read_abbreviations(pd_dwarf *dwarf, const pd_section *section, uint64_t offset,
                                 uint64_t last_code, pd_dwarf_abbreviations *table) {
    pd_dwarf_reader reader = pd_dwarf_reader_at(section, offset, UINT64_MAX, LIKELY_TABLE_SIZE);
    /* The section's last table may lack its final zero. */
    while ((offset = pd_dwarf_position(&reader)) != reader.end) {
        pd_dwarf_abbreviation layout = {pd_take_uleb(&reader.cursor),
                                        (uint32_t)table->fields.count};
        if (layout.code && !take_layout(dwarf, &reader.cursor, table, &layout)) return false;
        if (reader.cursor.overrun) {
            table->fields.count = layout.first_field;
            if (pd_dwarf_read_on(dwarf, &reader, offset)) continue;
            return pd_dwarf_fail(dwarf, "a table of abbreviations is cut short");
        }
        if (!layout.code) break;
        if (!pd_dwarf_allocated(dwarf, pd_array_push(&table->all, layout))) return false;
        if (layout.code == last_code) break;
    }
    return pd_dwarf_allocated(
        dwarf, pd_keyed_sort(table->all.items, table->all.count, sizeof *table->all.items));
}

void pd_dwarf_free_abbreviations(pd_dwarf_abbreviations *table) {
    pd_array_free(&table->all);
    pd_array_free(&table->fields);
}

/* Compilers number their abbreviations from 1, so a search is seldom needed. */
static const pd_dwarf_abbreviation *find_layout(const pd_dwarf_abbreviations *table,
                                                uint64_t code) {
    const pd_dwarf_abbreviation *all = table->all.items;
    if (code - 1 < table->all.count && all[code - 1].code == code) return &all[code - 1];
    size_t rank = pd_keyed_rank(all, table->all.count, sizeof *all, code);
    return rank && all[rank - 1].code == code ? &all[rank - 1] : NULL;
}

static void take_values(const pd_dwarf_abbreviations *table, const pd_dwarf_abbreviation *layout,
                        pd_dwarf_reader *reader, bool is_wanted, pd_dwarf_entry *entry) {
    for (size_t i = 0; i < layout->field_count; i++) {
        const pd_dwarf_field *field = &table->fields.items[layout->first_field + i];
        bool is_kept = is_wanted && field->attribute != PD_AT_OTHER;
        if (!is_kept && field->form.kind && field->form.size <= PD_DWARF_LARGEST_FIXED) {
            pd_skip(&reader->cursor, field->form.size);
            continue;
        }
        pd_dwarf_value value = pd_dwarf_take_value(reader, field->form, table->encoding);
        if (!is_kept) continue;
        value.number += field->constant;
        entry->values[field->attribute] = value;
        entry->present |= 1U << field->attribute;
    }
}

bool pd_dwarf_take_entry(pd_dwarf *dwarf, const pd_dwarf_abbreviations *table,
                         pd_dwarf_reader *reader, unsigned wanted_tags, pd_dwarf_entry *entry) {
    entry->offset = pd_dwarf_position(reader);
    do {
        entry->tag = PD_TAG_END;
        entry->has_children = false;
        entry->present = 0;
        uint64_t code = pd_take_uleb(&reader->cursor);
        if (code) {
            const pd_dwarf_abbreviation *layout = find_layout(table, code);
            if (!layout) return pd_dwarf_fail(dwarf, "an entry has an unknown abbreviation");
            entry->tag = layout->tag;
            entry->has_children = layout->has_children;
            bool is_wanted = layout->tag & wanted_tags;
            if (!is_wanted && layout->size >= 0) {
                pd_skip(&reader->cursor, (uint64_t)layout->size);
            } else {
                take_values(table, layout, reader, is_wanted, entry);
            }
        }
        if (PD_LIKELY(!reader->cursor.overrun)) return true;
    } while (pd_dwarf_read_on(dwarf, reader, entry->offset));
    return pd_dwarf_fail(dwarf, "an entry is cut short, or has an unknown form");
}
