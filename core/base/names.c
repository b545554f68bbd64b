#include "base/names.h"

#include "base/sort.h"

void pd_names_free(pd_names *names) {
    pd_arena_free(&names->arena);
    pd_interned_free(&names->all);
}

static bool has_text(const void *name, const void *text) {
    return pd_bytes_equal((*(const pd_name *const *)name)->text, *(const pd_bytes *)text);
}

static const pd_name *find(const pd_names *names, pd_bytes text, uint64_t hash) {
    uint32_t found = pd_interned_find(&names->all, hash, has_text, &text);
    return found ? names->all.items[found - 1] : NULL;
}

const pd_name *pd_names_find(const pd_names *names, pd_bytes text) {
    return find(names, text, pd_bytes_hash(text));
}

const pd_name *pd_names_intern(pd_names *names, pd_bytes text) {
    uint64_t hash = pd_bytes_hash(text);
    const pd_name *known = find(names, text, hash);
    if (known) return known;
    pd_name *name = pd_arena_new(&names->arena, pd_name, 1);
    if (!name) return NULL;
    *name = (pd_name){pd_arena_copy(&names->arena, text), (uint32_t)names->all.count};
    return !names->arena.failed && pd_interned_add(&names->all, hash, name) ? name : NULL;
}

static bool is_name_before(const void *a, const void *b) {
    return pd_bytes_compare((*(const pd_name *const *)a)->text,
                            (*(const pd_name *const *)b)->text) < 0;
}

bool pd_sort_names(const pd_name **names, size_t count) {
    return pd_sort((void *)names, count, sizeof(const pd_name *), is_name_before);
}
