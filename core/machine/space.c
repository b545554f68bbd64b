#include "machine/space.h"

/* A JIT makes too many changes to scan. Blocks of them, laid out as in a Fenwick tree, are
 * flattened on demand (see base/skyline.h), so that any prefix of the list can be searched with a
 * few binary searches. */
enum { SMALLEST_BLOCK = 32 };

static void drop_skylines(pd_space *space, size_t kept) {
    while (space->skylines.count > kept) free(space->skylines.items[--space->skylines.count]);
}

void pd_space_free(pd_space *space) {
    drop_skylines(space, 0);
    pd_array_free(&space->skylines);
    pd_array_free(&space->changes);
}

bool pd_space_add(pd_space *space, pd_change change) {
    size_t sorted = space->sorted_count;
    if (sorted && change.time < space->changes.items[sorted - 1].time) {
        space->sorted_count =
            pd_keyed_rank(space->changes.items, sorted, sizeof change, change.time);
        drop_skylines(space, space->sorted_count / SMALLEST_BLOCK);
    }
    return pd_array_push(&space->changes, change);
}

bool pd_space_sort(pd_space *space) {
    size_t sorted = space->sorted_count;
    size_t all = space->changes.count;
    if (!pd_keyed_sort(space->changes.items + sorted, all - sorted, sizeof(pd_change)))
        return false;
    space->sorted_count = all;
    return true;
}

static pd_layer layer_of_change(const void *changes, size_t index) {
    const pd_change *change = (const pd_change *)changes + index;
    return (pd_layer){change->start, change->end};
}

static size_t block_start(size_t end) {
    return end & (end - 1);
}

/* NULL when out of memory, which only makes the search slow. */
static const pd_skyline *skyline_before(pd_space *space, size_t end) {
    size_t index = end / SMALLEST_BLOCK - 1;
    if (!pd_array_cover(&space->skylines, index)) return NULL;
    pd_skyline **skyline = &space->skylines.items[index];
    size_t first = block_start(end);
    if (!*skyline)
        *skyline = pd_skyline_new(space->changes.items + first, end - first, layer_of_change);
    return *skyline;
}

const pd_change *pd_space_find(pd_space *space, size_t count, uint64_t address) {
    while (count) {
        const pd_skyline *skyline = count % SMALLEST_BLOCK ? NULL : skyline_before(space, count);
        if (skyline) {
            count = block_start(count);
            size_t top = pd_skyline_top(skyline, address);
            if (top) return &space->changes.items[count + top - 1];
        } else {
            const pd_change *change = &space->changes.items[--count];
            if (change->start <= address && address < change->end) return change;
        }
    }
    return NULL;
}
