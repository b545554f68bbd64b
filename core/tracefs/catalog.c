#include "tracefs/catalog.h"

#include "base/map.h"
#include "base/scan.h"

struct pd_tracefs_catalog {
    pd_arena arena;
    unsigned long_size;
    PD_ARRAY(const pd_tracefs_format *) formats;
    pd_map by_id;
    pd_map by_name;
    PD_ARRAY(pd_bytes) strings;
    pd_map by_address;
};

pd_tracefs_catalog *pd_tracefs_catalog_new(unsigned long_size) {
    pd_tracefs_catalog *catalog = calloc(1, sizeof *catalog);
    if (catalog) catalog->long_size = long_size;
    return catalog;
}

void pd_tracefs_catalog_free(pd_tracefs_catalog *catalog) {
    if (!catalog) return;
    pd_arena_free(&catalog->arena);
    pd_array_free(&catalog->formats);
    pd_map_free(&catalog->by_id);
    pd_map_free(&catalog->by_name);
    pd_array_free(&catalog->strings);
    pd_map_free(&catalog->by_address);
    free(catalog);
}

void pd_tracefs_set_long_size(pd_tracefs_catalog *catalog, unsigned long_size) {
    catalog->long_size = long_size;
}

static uint64_t name_key(pd_bytes system, pd_bytes name) {
    return pd_bytes_hash(system) * 31 + pd_bytes_hash(name);
}

const pd_tracefs_format *pd_tracefs_add_format(pd_tracefs_catalog *catalog, pd_bytes system,
                                               pd_bytes text, pd_problem *error) {
    pd_tracefs_format *format =
        pd_tracefs_parse_format(text, catalog->long_size, &catalog->arena, error);
    if (!format) return NULL;
    format->catalog = catalog;
    format->plans = pd_arena_new(&catalog->arena, pd_tracefs_plans, 1);
    format->system = pd_arena_copy(&catalog->arena, system);
    uint32_t number = (uint32_t)catalog->formats.count + 1;
    if (!catalog->arena.failed && pd_array_push(&catalog->formats, format) &&
        pd_map_set(&catalog->by_name, name_key(system, format->name), number) &&
        (!format->has_id || pd_map_set(&catalog->by_id, format->id, number))) {
        return format;
    }
    pd_fail_out_of_memory(error);
    return NULL;
}

const pd_tracefs_format *pd_tracefs_find(const pd_tracefs_catalog *catalog, uint64_t id) {
    uint32_t number = pd_map_get(&catalog->by_id, id);
    return number ? catalog->formats.items[number - 1] : NULL;
}

const pd_tracefs_format *pd_tracefs_find_named(const pd_tracefs_catalog *catalog, pd_bytes system,
                                               pd_bytes name) {
    uint32_t number = pd_map_get(&catalog->by_name, name_key(system, name));
    if (!number) return NULL;
    const pd_tracefs_format *format = catalog->formats.items[number - 1];
    bool matches = pd_bytes_equal(format->system, system) && pd_bytes_equal(format->name, name);
    return matches ? format : NULL;
}

/* A line is `0xffffffff81e3c1a4 : "text"`. */
static bool add_string(pd_tracefs_catalog *catalog, pd_bytes line) {
    uint64_t address;
    if (!pd_scan_prefix(&line, "0x") || !pd_scan_number(&line, 16, &address) ||
        !pd_scan_prefix(&line, ":") || !pd_scan_prefix(&line, "\"")) {
        return true;
    }
    if (line.size == 0 || line.data[--line.size] != '"') return true;
    if (line.size >= 2 && memcmp(line.data + line.size - 2, "\\n", 2) == 0) line.size -= 2;
    return pd_array_push(&catalog->strings, line) &&
           pd_map_set(&catalog->by_address, address, (uint32_t)catalog->strings.count);
}

bool pd_tracefs_add_strings(pd_tracefs_catalog *catalog, pd_bytes text) {
    text = pd_arena_copy(&catalog->arena, text);
    pd_scan_prefix(&text, "\xef\xbb\xbf");
    while (text.size) {
        if (!add_string(catalog, pd_scan_trimmed(pd_scan_until(&text, '\n')))) return false;
    }
    return !catalog->arena.failed;
}

const pd_bytes *pd_tracefs_find_string(const pd_tracefs_catalog *catalog, uint64_t address) {
    uint32_t number = pd_map_get(&catalog->by_address, address);
    return number ? &catalog->strings.items[number - 1] : NULL;
}
