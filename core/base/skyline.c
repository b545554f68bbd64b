#include "base/skyline.h"

#include "base/sort.h"

#include <stdlib.h>

/* The range from this address to the next step's shows item `owner` - 1; 0 is a gap. */
typedef struct {
    uint64_t address;
    uint32_t owner;
    /* While painting, all the steps from this one up to that one have an owner. */
    uint32_t next_bare;
} step;

struct pd_skyline {
    size_t count;
    step steps[];
};

static uint32_t first_bare(step *steps, uint32_t at) {
    while (steps[at].next_bare != at) {
        steps[at].next_bare = steps[steps[at].next_bare].next_bare;
        at = steps[at].next_bare;
    }
    return at;
}

/* The steps come sorted, each with the number of the item that starts there. Of several with one
 * address only the last is ever found, so that is where those items start. */
static void find_starts(pd_skyline *skyline, uint32_t *starts) {
    step *steps = skyline->steps;
    for (uint32_t i = (uint32_t)skyline->count, last = i - 1; i--;) {
        if (steps[i].address != steps[last].address) last = i;
        starts[steps[i].owner] = last;
        steps[i] = (step){steps[i].address, .next_bare = i};
    }
}

/* Paints the last item first, so that each step is painted only once. */
pd_skyline *pd_skyline_new(const void *items, size_t count, pd_layer_at *layer_at) {
    if (count > INT32_MAX / (2 * sizeof(step))) return NULL;
    pd_skyline *skyline = malloc(sizeof *skyline + 2 * count * sizeof(step));
    if (!skyline) return NULL;
    step *steps = skyline->steps;
    skyline->count = 0;
    for (size_t i = 0; i < count; i++) {
        pd_layer layer = layer_at(items, i);
        steps[skyline->count++] = (step){layer.start, (uint32_t)i + 1};
        steps[skyline->count++] = (step){layer.end};
    }
    bool is_sorted = pd_keyed_sort(steps, skyline->count, sizeof *steps);
    uint32_t *starts = is_sorted ? calloc(count + 1, sizeof *starts) : NULL;
    if (!starts) {
        free(skyline);
        return NULL;
    }
    find_starts(skyline, starts);
    for (size_t owner = count; owner > 0; owner--) {
        pd_layer layer = layer_at(items, owner - 1);
        uint32_t at = first_bare(steps, starts[owner]);
        for (; steps[at].address < layer.end; at = first_bare(steps, at)) {
            steps[at].owner = (uint32_t)owner;
            steps[at].next_bare = at + 1;
        }
    }
    free(starts);
    return skyline;
}

size_t pd_skyline_top(const pd_skyline *skyline, uint64_t address) {
    size_t rank = pd_keyed_rank(skyline->steps, skyline->count, sizeof(step), address);
    return rank ? skyline->steps[rank - 1].owner : 0;
}
