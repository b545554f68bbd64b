#include "base/names.h"

#include "base/sort.h"

void pd_names_free(pd_names *names) {
    pd_arena_free(&names->arena);
    pd_map_free(&names->by_hash);
    pd_array_free(&names->all);
}

/* Texts with equal hashes take successive keys. Leaves `key` at the first free one. */
static const pd_name *find(const pd_names *names, pd_bytes text, uint64_t *key) {
    for (uint32_t found; (found = pd_map_get(&names->by_hash, *key)); ++*key) {
        const pd_name *name = names->all.items[found - 1];
        if (pd_bytes_equal(name->text, text)) return name;
    }
    return NULL;
}

const pd_name *pd_names_find(const pd_names *names, pd_bytes text) {
    uint64_t key = pd_bytes_hash(text);
    return find(names, text, &key);
}

const pd_name *pd_names_intern(pd_names *names, pd_bytes text) {
    uint64_t key = pd_bytes_hash(text);
    const pd_name *known = find(names, text, &key);
    if (known) return known;
    pd_name *name = pd_arena_new(&names->arena, pd_name, 1);
    if (!name || !pd_array_reserve(&names->all, 1)) return NULL;
    *name = (pd_name){pd_arena_copy(&names->arena, text), (uint32_t)names->all.count};
    if (names->arena.failed || !pd_map_set(&names->by_hash, key, name->index + 1)) return NULL;
    names->all.items[names->all.count++] = name;
    return name;
}

static bool is_name_before(const void *a, const void *b) {
    pd_bytes first = (*(const pd_name *const *)a)->text;
    pd_bytes second = (*(const pd_name *const *)b)->text;
    int order = memcmp(first.data, second.data, PD_MIN(first.size, second.size));
    return order ? order < 0 : first.size < second.size;
}

bool pd_sort_names(const pd_name **names, size_t count) {
    return pd_sort((void *)names, count, sizeof(const pd_name *), is_name_before);
}
