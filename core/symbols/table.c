#include "symbols/table.h"

#include "base/simd.h"
#include "base/sort.h"
#include "symbols/symbol.h"

enum {
    PAGE_SIZE = 4096,
    NAME_START = 256,
    LONGEST_NAME = 1 << 16,
    MAX_NESTED = 16, /* The most symbols inside a function that may come before an address in it. */
};

void pd_table_free(pd_table *table) {
    pd_array_free(&table->entries);
    pd_buffer_free(&table->names);
    free(table->skyline);
}

bool pd_table_add(pd_table *table, pd_table_entry entry, pd_bytes name) {
    entry.name_at = (uint32_t)table->names.size;
    pd_buffer_add_bytes(&table->names, name);
    pd_buffer_add_byte(&table->names, 0);
    return !table->names.failed && pd_array_push(&table->entries, entry);
}

static pd_bytes name_within(const pd_table *table, uint32_t name_at, size_t most) {
    size_t room = PD_MIN(table->names.size - name_at, most);
    return pd_padded_until_nul((pd_bytes){table->names.data + name_at, room});
}

pd_bytes pd_table_name_start(const pd_table *table, uint32_t name_at) {
    return name_within(table, name_at, NAME_START);
}

/* The kernel and perf skip the same names. A C function may start with "L0", though, and those of
 * Swift start with "$". */
bool pd_is_mark(pd_bytes name, bool may_be_label) {
    bool is_local_label = pd_bytes_start_with(name, PD_LITERAL(".L"));
    bool is_livepatch_import = pd_bytes_start_with(name, PD_LITERAL(".klp.sym."));
    bool is_assemblers_own = pd_bytes_start_with(name, PD_LITERAL("L0"));
    bool is_mapping_symbol = pd_bytes_start_with(name, PD_LITERAL("$"));
    return is_local_label || is_livepatch_import ||
           (may_be_label && (is_assemblers_own || is_mapping_symbol));
}

static size_t leading_underscores(pd_bytes name) {
    size_t count = 0;
    if (pd_bytes_start_with(name, PD_LITERAL("_Z"))) return 0;
    while (count < name.size && name.data[count] == '_') count++;
    return count;
}

/* perf's order of preference, so that the two show the same names. */
static bool is_better_alias(const pd_table *table, const pd_table_entry *later,
                            const pd_table_entry *earlier) {
    if (!later->size != !earlier->size) return later->size;
    if (later->is_point != earlier->is_point) return earlier->is_point;
    if (later->is_label != earlier->is_label) return earlier->is_label;
    if (later->binding != earlier->binding) return later->binding > earlier->binding;
    pd_bytes later_name = pd_table_name_start(table, later->name_at);
    pd_bytes earlier_name = pd_table_name_start(table, earlier->name_at);
    size_t later_count = leading_underscores(later_name);
    size_t earlier_count = leading_underscores(earlier_name);
    if (later_count != earlier_count) return later_count < earlier_count;
    return later_name.size > earlier_name.size;
}

static pd_layer layer_of_entry(const void *entries, size_t index) {
    const pd_table_entry *entry = (const pd_table_entry *)entries + index;
    return (pd_layer){entry->start, pd_range_end(entry->start, entry->size)};
}

bool pd_table_finish(pd_table *table) {
    pd_table_entry *entries = table->entries.items;
    size_t count = table->entries.count;
    if (table->is_log) {
        free(table->skyline);
        table->skyline = pd_skyline_new(entries, count, layer_of_entry);
        return table->skyline;
    }
    if (!pd_keyed_sort(entries, count, sizeof *entries)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        pd_table_entry entry = entries[i];
        if (entry.is_unsized) {
            uint64_t room = i + 1 < count ? entries[i + 1].start - entry.start
                                          : PAGE_SIZE + (0 - entry.start) % PAGE_SIZE;
            entry.size = (uint32_t)PD_MIN(entry.size, room);
            entry.is_unsized = false;
        }
        if (kept == 0 || entries[kept - 1].start != entry.start) {
            entries[kept++] = entry;
        } else if (is_better_alias(table, &entry, &entries[kept - 1])) {
            entries[kept - 1] = entry;
        }
    }
    table->entries.count = kept;
    uint64_t reach = 0;
    for (size_t i = 0; i < kept; i++) {
        pd_table_entry *entry = &entries[i];
        entry->is_nested = entry->start < reach;
        reach = PD_MAX(reach, pd_range_end(entry->start, entry->size));
    }
    return true;
}

pd_table_entry *pd_table_find(const pd_table *table, uint64_t address) {
    pd_table_entry *entries = table->entries.items;
    if (table->skyline) {
        size_t top = pd_skyline_top(table->skyline, address);
        return top ? &entries[top - 1] : NULL;
    }
    size_t rank = pd_keyed_rank(entries, table->entries.count, sizeof *entries, address);
    for (size_t back = 1; back <= PD_MIN(rank, MAX_NESTED); back++) {
        pd_table_entry *entry = &entries[rank - back];
        if (address - entry->start < entry->size) return entry;
        if (!entry->is_nested) break;
    }
    return NULL;
}

const pd_symbol *pd_table_symbol(const pd_table *table, pd_table_entry *entry, pd_arena *arena) {
    if (entry->symbol) return entry->symbol;
    unsigned options =
        (table->is_log ? PD_SYMBOL_AS_GIVEN : 0) | (entry->is_stub ? PD_SYMBOL_STUB : 0);
    entry->symbol = pd_symbol_new(arena, name_within(table, entry->name_at, LONGEST_NAME), options);
    return entry->symbol;
}
