/* Finds the unit that holds an address. .debug_aranges says so for the units that gcc and rustc
 * compile, but clang and go write none, and one program may have units of both sorts. So when that
 * section lacks an address, the first entry of each unit that it does not list is read too. */
#include "symbols/dwarf/units.h"

/* `set` holds what follows the length of one unit's set of ranges. */
static bool add_set(pd_dwarf *dwarf, pd_dwarf_object *object, pd_cursor set, uint8_t offset_size) {
    uint16_t version = pd_take_u16(&set);
    uint64_t offset = pd_take_uint(&set, offset_size);
    uint8_t address_size = pd_take_u8(&set);
    uint8_t segment_size = pd_take_u8(&set);
    if (version != 2 || (address_size != 4 && address_size != 8) || segment_size) return true;
    /* The pairs are aligned to their own size, counting from the start of the length. */
    size_t pair_size = (size_t)2 * address_size;
    size_t header_size = offset_size == 8 ? 24 : 12;
    pd_skip(&set, (0 - header_size) % pair_size);
    pd_dwarf_unit *unit = pd_dwarf_unit_at(dwarf, object, offset);
    if (!unit) return false;
    /* A pair of zeros ends the set, but discarded code can leave one in the middle of it. */
    while (set.left >= pair_size) {
        uint64_t start = pd_take_uint(&set, address_size);
        uint64_t size = pd_take_uint(&set, address_size);
        pd_dwarf_range range = {start, pd_range_end(start, size), unit->number};
        if (!pd_dwarf_map_add(dwarf, &object->listed, address_size, range)) return false;
        unit->is_listed |= size != 0;
    }
    return true;
}

/* A set that makes no sense costs nothing, since its unit then counts as unlisted. */
static bool read_listed(pd_dwarf *dwarf, pd_dwarf_object *object) {
    const pd_section *section = object->sections[PD_DEBUG_ARANGES];
    pd_cursor sets = pd_dwarf_cursor(dwarf, section, 0, section ? section->size : 0);
    while (sets.left) {
        uint8_t offset_size;
        pd_bytes set = pd_take_bytes(&sets, pd_take_initial_length(&sets, &offset_size));
        if (!add_set(dwarf, object, pd_cursor_over(set, sets.swap), offset_size)) break;
    }
    return !pd_dwarf_is_interrupted(dwarf) &&
           pd_dwarf_map_finish(dwarf, &object->listed, PD_FIRST_RANGE_WINS);
}

/* Each unit's root is read right after its header, while those bytes are at hand. */
static bool read_unlisted(pd_dwarf *dwarf, pd_dwarf_object *object) {
    for (;; object->indexed_count++) {
        if (object->indexed_count == object->walked.count) {
            if (!pd_dwarf_walk_past(dwarf, object, object->walked_to)) return false;
            if (object->indexed_count == object->walked.count) break;
        }
        pd_dwarf_unit *unit = object->walked.items[object->indexed_count].unit;
        if (unit->may_have_code && !unit->is_listed)
            pd_dwarf_add_unit_code(dwarf, &object->unlisted, unit);
        if (pd_dwarf_is_interrupted(dwarf)) return false;
    }
    return pd_dwarf_map_finish(dwarf, &object->unlisted, PD_FIRST_RANGE_WINS);
}

pd_dwarf_unit *pd_dwarf_find_unit(pd_dwarf *dwarf, pd_dwarf_object *object, uint64_t address) {
    if (!object->listed.skyline && !read_listed(dwarf, object)) return NULL;
    const pd_dwarf_range *range = pd_dwarf_map_find(&object->listed, address);
    if (!range) {
        if (!object->unlisted.skyline && !read_unlisted(dwarf, object)) return NULL;
        range = pd_dwarf_map_find(&object->unlisted, address);
    }
    return range ? object->units.items[range->owner] : NULL;
}
