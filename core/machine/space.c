#include "machine/space.h"

#include "base/sort.h"

/* A JIT makes too many changes to scan. Blocks of them, laid out as in a Fenwick tree, are
 * flattened on demand into skylines, so that any prefix of the list is a few binary searches. */
enum { SMALLEST_BLOCK = 32 };

/* The range from this address to the next step's shows change `owner` - 1; 0 is a gap. */
typedef struct {
    uint64_t address;
    uint32_t owner;
    uint32_t next_bare; /* While painting: no step from here to before that one is unowned. */
} step;

struct pd_skyline {
    size_t count;
    step steps[];
};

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

bool pd_space_count_until(pd_space *space, uint64_t time, size_t *count) {
    pd_change *changes = space->changes.items;
    size_t all = space->changes.count;
    size_t sorted = space->sorted_count;
    if (sorted < all) {
        if (!pd_keyed_sort(changes + sorted, all - sorted, sizeof *changes)) return false;
        space->sorted_count = all;
    }
    bool is_past_all = all == 0 || changes[all - 1].time <= time;
    *count = is_past_all ? all : pd_keyed_rank(changes, all, sizeof *changes, time);
    return true;
}

static size_t steps_until(const pd_skyline *skyline, uint64_t address) {
    return pd_keyed_rank(skyline->steps, skyline->count, sizeof(step), address);
}

static uint32_t first_bare(step *steps, uint32_t at) {
    while (steps[at].next_bare != at) {
        steps[at].next_bare = steps[steps[at].next_bare].next_bare;
        at = steps[at].next_bare;
    }
    return at;
}

/* Paints the newest change first, and each step once. */
static pd_skyline *flatten(const pd_change *changes, size_t first, size_t end) {
    pd_skyline *skyline = malloc(sizeof *skyline + 2 * (end - first) * sizeof(step));
    if (!skyline) return NULL;
    step *steps = skyline->steps;
    skyline->count = 0;
    for (size_t i = first; i < end; i++) {
        steps[skyline->count++] = (step){.address = changes[i].start};
        steps[skyline->count++] = (step){.address = changes[i].end};
    }
    if (!pd_keyed_sort(steps, skyline->count, sizeof *steps)) {
        free(skyline);
        return NULL;
    }
    for (uint32_t i = 0; i < skyline->count; i++) steps[i].next_bare = i;
    for (size_t owner = end; owner > first; owner--) {
        const pd_change *change = &changes[owner - 1];
        uint32_t at = first_bare(steps, (uint32_t)steps_until(skyline, change->start) - 1);
        for (; steps[at].address < change->end; at = first_bare(steps, at)) {
            steps[at].owner = (uint32_t)owner;
            steps[at].next_bare = at + 1;
        }
    }
    return skyline;
}

static size_t block_start(size_t end) {
    return end & (end - 1);
}

/* NULL when out of memory, which only makes the search slow. */
static const pd_skyline *skyline_before(pd_space *space, size_t end) {
    size_t index = end / SMALLEST_BLOCK - 1;
    if (!pd_array_cover(&space->skylines, index)) return NULL;
    pd_skyline **skyline = &space->skylines.items[index];
    if (!*skyline) *skyline = flatten(space->changes.items, block_start(end), end);
    return *skyline;
}

const pd_change *pd_space_find(pd_space *space, size_t count, uint64_t address) {
    while (count) {
        const pd_skyline *skyline = count % SMALLEST_BLOCK ? NULL : skyline_before(space, count);
        if (skyline) {
            size_t rank = steps_until(skyline, address);
            uint32_t owner = rank ? skyline->steps[rank - 1].owner : 0;
            if (owner) return &space->changes.items[owner - 1];
            count = block_start(count);
        } else {
            const pd_change *change = &space->changes.items[--count];
            if (change->start <= address && address < change->end) return change;
        }
    }
    return NULL;
}
