#include "symbols/dwarf/units.h"

enum { LONGEST_HEADER = 40, LIKELY_ENTRY_SIZE = 128, MOST_UNITS = 1 << 20 };

enum { UT_COMPILE = 1, UT_TYPE, UT_PARTIAL, UT_SKELETON, UT_SPLIT_COMPILE, UT_SPLIT_TYPE };

/* Each section's name in a program, and in the file of a split unit. */
static const char *const section_names[PD_DEBUG_COUNT][2] = {
    [PD_DEBUG_INFO] = {".debug_info", ".debug_info.dwo"},
    [PD_DEBUG_ABBREV] = {".debug_abbrev", ".debug_abbrev.dwo"},
    [PD_DEBUG_STR] = {".debug_str", ".debug_str.dwo"},
    [PD_DEBUG_STR_OFFSETS] = {".debug_str_offsets", ".debug_str_offsets.dwo"},
    [PD_DEBUG_RNGLISTS] = {".debug_rnglists", ".debug_rnglists.dwo"},
    [PD_DEBUG_RANGES] = {".debug_ranges"},
    [PD_DEBUG_ADDR] = {".debug_addr"},
    [PD_DEBUG_LINE] = {".debug_line"},
    [PD_DEBUG_LINE_STR] = {".debug_line_str"},
    [PD_DEBUG_ARANGES] = {".debug_aranges"},
};

pd_dwarf_object *pd_dwarf_object_of(pd_dwarf *dwarf, const pd_symbol_file *file, bool is_split) {
    uint64_t key = (uint64_t)(uintptr_t)file + is_split;
    uint32_t found = pd_map_get(&dwarf->object_by_file, key);
    if (found) return dwarf->objects.items[found - 1];
    pd_dwarf_object *object = pd_arena_new(&dwarf->arena, pd_dwarf_object, 1);
    bool is_added = object && pd_array_push(&dwarf->objects, object) &&
                    pd_map_set(&dwarf->object_by_file, key, (uint32_t)dwarf->objects.count);
    if (!pd_dwarf_allocated(dwarf, is_added)) return NULL;
    object->file = file;
    object->is_split = is_split;
    for (size_t i = 0; i < PD_DEBUG_COUNT; i++) {
        const char *name = section_names[i][is_split];
        if (name) object->sections[i] = pd_find_section(file, name);
    }
    return object;
}

void pd_dwarf_free_object(pd_dwarf_object *object) {
    pd_array_free(&object->units);
    pd_map_free(&object->unit_by_offset);
    pd_array_free(&object->walked);
    pd_dwarf_map_free(&object->listed);
    pd_dwarf_map_free(&object->unlisted);
}

pd_dwarf_unit *pd_dwarf_unit_at(pd_dwarf *dwarf, pd_dwarf_object *object, uint64_t offset) {
    uint32_t found = pd_map_get(&object->unit_by_offset, offset);
    if (found) return object->units.items[found - 1];
    if (object->units.count == MOST_UNITS) {
        pd_dwarf_fail(dwarf, "it has too many units");
        return NULL;
    }
    pd_dwarf_unit *unit = pd_arena_new(&dwarf->arena, pd_dwarf_unit, 1);
    bool is_added = unit && pd_array_push(&object->units, unit) &&
                    pd_map_set(&object->unit_by_offset, offset, (uint32_t)object->units.count);
    if (!pd_dwarf_allocated(dwarf, is_added)) return NULL;
    unit->object = object;
    unit->number = (uint32_t)object->units.count - 1;
    unit->offset = offset;
    return unit;
}

/* Reads what follows the unit's length. */
static bool take_header(pd_cursor *cursor, pd_dwarf_unit *unit) {
    pd_dwarf_encoding *encoding = &unit->encoding;
    encoding->version = pd_take_u16(cursor);
    uint8_t type = UT_COMPILE;
    if (encoding->version >= 5) {
        type = pd_take_u8(cursor);
        encoding->address_size = pd_take_u8(cursor);
    }
    unit->abbreviations_offset = pd_take_uint(cursor, encoding->offset_size);
    if (encoding->version < 5) encoding->address_size = pd_take_u8(cursor);
    bool is_type = type == UT_TYPE || type == UT_SPLIT_TYPE;
    if (is_type) pd_skip(cursor, 8U + encoding->offset_size);
    if (type == UT_SKELETON || type == UT_SPLIT_COMPILE) unit->split_id = pd_take_u64(cursor);
    unit->may_have_code = !is_type && type != UT_PARTIAL;
    return !cursor->overrun && encoding->version >= 2 && encoding->version <= 5 &&
           (encoding->address_size == 4 || encoding->address_size == 8);
}

/* Succeeds if the unit's end is known, even where the rest of the header is damaged. */
static bool read_header(pd_dwarf *dwarf, pd_dwarf_unit *unit) {
    if (unit->end) return true;
    const pd_section *info = unit->object->sections[PD_DEBUG_INFO];
    pd_cursor cursor = pd_dwarf_cursor(dwarf, info, unit->offset, LONGEST_HEADER);
    uint64_t window_end = unit->offset + cursor.left;
    uint64_t length = pd_take_initial_length(&cursor, &unit->encoding.offset_size);
    uint64_t start = window_end - cursor.left;
    if (cursor.overrun || length == 0 || length > info->size - start) {
        return pd_dwarf_fail(dwarf, "a unit has an impossible length");
    }
    unit->end = start + length;
    if (!take_header(&cursor, unit)) {
        unit->is_damaged = !pd_dwarf_fail(dwarf, "a unit is not of DWARF 2 to 5");
    }
    unit->root_offset = window_end - cursor.left;
    uint64_t code = pd_take_uleb(&cursor);
    unit->root_code = cursor.overrun || code > UINT16_MAX ? 0 : (uint16_t)code;
    return true;
}

bool pd_dwarf_walk_past(pd_dwarf *dwarf, pd_dwarf_object *object, uint64_t offset) {
    const pd_section *info = object->sections[PD_DEBUG_INFO];
    while (info && object->walked_to <= offset && object->walked_to < info->size) {
        pd_dwarf_unit *unit = pd_dwarf_unit_at(dwarf, object, object->walked_to);
        if (!unit || !read_header(dwarf, unit)) {
            if (pd_dwarf_is_interrupted(dwarf)) return false;
            object->walked_to = info->size;
            break;
        }
        pd_dwarf_placed_unit placed = {unit->offset, unit};
        if (!pd_dwarf_allocated(dwarf, pd_array_push(&object->walked, placed))) return false;
        object->walked_to = unit->end;
    }
    return true;
}

static bool read_entry(pd_dwarf *dwarf, const pd_dwarf_unit *unit, uint64_t offset,
                       pd_dwarf_entry *entry) {
    pd_dwarf_reader reader = pd_dwarf_reader_at(unit->object->sections[PD_DEBUG_INFO], offset,
                                                unit->end, LIKELY_ENTRY_SIZE);
    return pd_dwarf_take_entry(dwarf, &unit->parsed->abbreviations, &reader, PD_TAG_ANY, entry);
}

static bool read_root(pd_dwarf *dwarf, pd_dwarf_unit *unit) {
    const pd_dwarf_entry *root = &unit->parsed->root;
    if (!read_entry(dwarf, unit, unit->root_offset, &unit->parsed->root)) return false;
    if (unit->encoding.version < 5) unit->split_id = pd_dwarf_get(root, PD_AT_DWO_ID).number;
    if (unit->object->is_split) {
        /* Its tables start right after their headers, of which GNU's version 4 has none. */
        uint64_t header_size = unit->encoding.version < 5 ? 0 : 2U * unit->encoding.offset_size;
        unit->str_offsets_base = unit->package_part.str_offsets + header_size;
        unit->rnglists_base = unit->package_part.rnglists + header_size + 4;
        return true;
    }
    unit->addr_base = pd_dwarf_get(root, PD_AT_ADDR_BASE).number;
    unit->str_offsets_base = pd_dwarf_get(root, PD_AT_STR_OFFSETS_BASE).number;
    unit->rnglists_base = pd_dwarf_get(root, PD_AT_RNGLISTS_BASE).number;
    unit->gnu_ranges_base = pd_dwarf_get(root, PD_AT_GNU_RANGES_BASE).number;
    return pd_dwarf_address(dwarf, unit, pd_dwarf_get(root, PD_AT_LOW_PC), &unit->base_address);
}

static bool parse_unit(pd_dwarf *dwarf, pd_dwarf_unit *unit, bool is_for_root) {
    if (!read_header(dwarf, unit) || unit->is_damaged ||
        !pd_dwarf_allocated(dwarf, pd_array_reserve(&dwarf->open_units, 1))) {
        return false;
    }
    unit->parsed = calloc(1, sizeof *unit->parsed);
    if (!unit->parsed) return pd_dwarf_allocated(dwarf, false);
    dwarf->open_units.items[dwarf->open_units.count++] = unit;
    pd_dwarf_abbreviations *table = &unit->parsed->abbreviations;
    table->encoding = unit->encoding;
    uint64_t offset = unit->package_part.abbrev + unit->abbreviations_offset;
    if (!pd_dwarf_read_abbreviations(dwarf, unit->object->sections[PD_DEBUG_ABBREV], offset,
                                     is_for_root ? unit->root_code : 0, table) ||
        !read_root(dwarf, unit)) {
        pd_dwarf_close_unit(dwarf, dwarf->open_units.count - 1);
        return false;
    }
    pd_dwarf_charge(dwarf, unit,
                    sizeof *unit->parsed + table->all.capacity * sizeof *table->all.items +
                        table->fields.capacity * sizeof *table->fields.items);
    return true;
}

static bool open_unit(pd_dwarf *dwarf, pd_dwarf_unit *unit, bool is_for_root) {
    if (unit->is_damaged) return false;
    if (!unit->parsed && !parse_unit(dwarf, unit, is_for_root)) {
        unit->is_damaged = !pd_dwarf_is_interrupted(dwarf);
        return false;
    }
    unit->parsed->last_lookup = dwarf->lookup_number;
    return true;
}

bool pd_dwarf_open_unit(pd_dwarf *dwarf, pd_dwarf_unit *unit) {
    return open_unit(dwarf, unit, false);
}

void pd_dwarf_add_unit_code(pd_dwarf *dwarf, pd_dwarf_map *map, pd_dwarf_unit *unit) {
    bool was_open = unit->parsed;
    if (!open_unit(dwarf, unit, true)) return;
    pd_dwarf_map_add_entry(dwarf, map, unit, &unit->parsed->root, unit->number);
    if (!was_open) pd_dwarf_close_unit(dwarf, dwarf->open_units.count - 1);
}

void pd_dwarf_close_unit(pd_dwarf *dwarf, size_t position) {
    pd_dwarf_unit *unit = dwarf->open_units.items[position];
    dwarf->open_units.items[position] = dwarf->open_units.items[--dwarf->open_units.count];
    dwarf->open_size -= unit->parsed->size;
    pd_dwarf_free_abbreviations(&unit->parsed->abbreviations);
    pd_dwarf_free_lines(&unit->parsed->lines);
    pd_dwarf_free_tree(&unit->parsed->outline);
    free(unit->parsed);
    unit->parsed = NULL;
}

void pd_dwarf_charge(pd_dwarf *dwarf, const pd_dwarf_unit *unit, size_t size) {
    unit->parsed->size += size;
    dwarf->open_size += size;
    dwarf->largest_size = PD_MAX(dwarf->largest_size, unit->parsed->size);
}

bool pd_dwarf_entry_at(pd_dwarf *dwarf, pd_dwarf_unit *unit, uint64_t offset,
                       pd_dwarf_entry *entry) {
    return pd_dwarf_open_unit(dwarf, unit) && read_entry(dwarf, unit, offset, entry);
}
