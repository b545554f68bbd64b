/* The files that hold DWARF, and their units. */
#ifndef PD_SYMBOLS_DWARF_UNITS_H
#define PD_SYMBOLS_DWARF_UNITS_H

#include "symbols/dwarf/lines.h"
#include "symbols/dwarf/scopes.h"

typedef enum {
    PD_DEBUG_INFO,
    PD_DEBUG_ABBREV,
    PD_DEBUG_STR,
    PD_DEBUG_STR_OFFSETS,
    PD_DEBUG_RNGLISTS,
    /* A split unit's file has none of the rest, or has them only for its types. */
    PD_DEBUG_RANGES,
    PD_DEBUG_ADDR,
    PD_DEBUG_LINE,
    PD_DEBUG_LINE_STR,
    PD_DEBUG_ARANGES,
    PD_DEBUG_COUNT,
} pd_dwarf_section;

typedef struct {
    uint64_t offset;
    pd_dwarf_unit *unit;
} pd_dwarf_placed_unit;

/* A program, its debug file, a .dwo or .dwp file, or a supplementary file that dwz made. */
struct pd_dwarf_object {
    const pd_symbol_file *file;
    const pd_section *sections[PD_DEBUG_COUNT]; /* Any may be NULL. */
    bool is_split;

    /* Every unit that has been met, in that order. */
    PD_ARRAY(pd_dwarf_unit *) units;
    pd_map unit_by_offset;
    /* Only a unit's header says where the next one starts. These are the units before `walked_to`,
     * in the order of their offsets. */
    PD_ARRAY(pd_dwarf_placed_unit) walked;
    uint64_t walked_to;

    /* The units by their addresses: those that .debug_aranges lists, and the others. The first
     * `indexed_count` of `walked` have been considered for the second map. */
    pd_dwarf_map listed;
    pd_dwarf_map unlisted;
    size_t indexed_count;

    pd_dwarf_object *supplement;
    bool is_supplement_sought;
};

/* What an open unit holds. It counts against the budget, and can be made again. */
typedef struct {
    pd_dwarf_abbreviations abbreviations;
    pd_dwarf_entry root;
    pd_dwarf_lines lines;
    pd_dwarf_tree outline;
    size_t size;
    uint64_t last_lookup;
} pd_dwarf_parsed;

/* Where a unit's part of each section starts in a .dwp file. All are 0 in other files. */
typedef struct {
    uint32_t info;
    uint32_t abbrev;
    uint32_t str_offsets;
    uint32_t rnglists;
} pd_dwarf_package_part;

struct pd_dwarf_unit {
    pd_dwarf_object *object;
    uint32_t number; /* Its position in the object's `units`. */
    uint64_t offset;
    bool is_listed; /* In .debug_aranges. */
    bool is_damaged;
    pd_dwarf_package_part package_part;

    /* From its header. `end` is 0 until that is read. */
    uint64_t root_offset;
    uint64_t end;
    uint64_t abbreviations_offset;
    uint64_t split_id;
    pd_dwarf_encoding encoding;
    bool may_have_code;
    uint16_t root_code; /* The number of its root's abbreviation; 0 if that is any larger. */

    /* From its root entry. They stay when the unit is closed. */
    uint64_t base_address;
    uint64_t addr_base;
    uint64_t str_offsets_base;
    uint64_t rnglists_base;
    uint64_t gnu_ranges_base;

    /* With split DWARF, the program has only a skeleton with the unit's addresses and lines. */
    const pd_dwarf_unit *skeleton;
    pd_dwarf_unit *split;
    bool is_split_sought;

    pd_dwarf_parsed *parsed; /* NULL while it is closed. */
};

/* units.c */

pd_dwarf_object *pd_dwarf_object_of(pd_dwarf *dwarf, const pd_symbol_file *file, bool is_split);
void pd_dwarf_free_object(pd_dwarf_object *object);
/* The unit that starts at `offset`. Nothing of it is read. */
pd_dwarf_unit *pd_dwarf_unit_at(pd_dwarf *dwarf, pd_dwarf_object *object, uint64_t offset);
/* Adds to the object's `walked` until it has the unit that holds `offset`, or all that can be
 * found. False only when interrupted. */
bool pd_dwarf_walk_past(pd_dwarf *dwarf, pd_dwarf_object *object, uint64_t offset);
/* Gives the unit its `parsed`, with its abbreviations and root, for the rest of this lookup. */
bool pd_dwarf_open_unit(pd_dwarf *dwarf, pd_dwarf_unit *unit);
/* Adds the ranges of the unit's root to `map`, and reads no more of the unit than that takes. */
void pd_dwarf_add_unit_code(pd_dwarf *dwarf, pd_dwarf_map *map, pd_dwarf_unit *unit);
/* Closes the unit at this position in `open_units`, and moves the last one there. */
void pd_dwarf_close_unit(pd_dwarf *dwarf, size_t position);
/* Counts bytes that an open unit has come to hold. */
void pd_dwarf_charge(pd_dwarf *dwarf, const pd_dwarf_unit *unit, size_t size);
bool pd_dwarf_entry_at(pd_dwarf *dwarf, pd_dwarf_unit *unit, uint64_t offset,
                       pd_dwarf_entry *entry);

/* values.c */

/* Looks up an address's index, and passes any other value's number on. */
bool pd_dwarf_address(pd_dwarf *dwarf, const pd_dwarf_unit *unit, pd_dwarf_value value,
                      uint64_t *address);
/* `home` is the section that the value was read from. The text is empty if the value is absent or
 * is in a file that is missing. It is valid until the lookup ends. */
bool pd_dwarf_string(pd_dwarf *dwarf, const pd_dwarf_unit *unit, pd_dwarf_section home,
                     pd_dwarf_value value, pd_bytes *text);
/* Moves from `*unit` to the entry that a reference names. `*unit` becomes NULL if the value is no
 * reference, or the entry is in a file that is missing. */
bool pd_dwarf_follow(pd_dwarf *dwarf, pd_dwarf_value reference, pd_dwarf_unit **unit,
                     uint64_t *offset);

/* paths.c */

/* Appends a part to a path. One that is absolute replaces the path. */
void pd_dwarf_join_path(pd_buffer *path, pd_bytes part);

/* index.c */

/* Also NULL when no unit has the address. */
pd_dwarf_unit *pd_dwarf_find_unit(pd_dwarf *dwarf, pd_dwarf_object *object, uint64_t address);

/* companions.c */

/* Sets the object's `supplement`, if it has one and that can be found. */
bool pd_dwarf_seek_supplement(pd_dwarf *dwarf, pd_dwarf_object *object);
/* Sets an open unit's `split`, if it is a skeleton and the rest of it can be found. */
bool pd_dwarf_seek_split_unit(pd_dwarf *dwarf, pd_dwarf_unit *unit);

/* names.c */

/* The name of the function or inlined call at `offset`. `*symbol` is NULL if it has none. */
bool pd_dwarf_name(pd_dwarf *dwarf, pd_dwarf_unit *unit, uint64_t offset, const pd_symbol **symbol);

#endif
