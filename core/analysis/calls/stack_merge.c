/* The stacks that pass through a node are a run of the list. Sorting that run by each stack's next
 * function splits it into the runs of the node's children. */
#include "analysis/calls/stack_merge.h"

#include "base/sort.h"

/* A node that has yet to be appended. */
typedef struct {
    uint64_t samples;
    uint64_t period;
    const pd_name *identity; /* Its function's, whose number is the index. */
    uint32_t first;
    uint32_t end;
    int32_t parent;
} branch;

typedef struct {
    pd_stack_list *list;
    const pd_functions *functions;
    pd_least_weight least;
    pd_merged_nodes *nodes;
    PD_ARRAY(branch) pending;
} merger;

uint32_t *pd_stack_list_reserve(pd_stack_list *list, size_t length) {
    if (!pd_array_reserve(&list->functions, length)) return NULL;
    return list->functions.items + list->functions.count;
}

/* In a log of every call, a deep recursion has a stack for each depth. They are stored as one. */
bool pd_stack_list_commit(pd_stack_list *list, size_t length, pd_stack_weight weight) {
    uint32_t *all = list->functions.items;
    size_t end = list->functions.count;
    size_t start = list->stacks.count ? list->stacks.items[list->stacks.count - 1].start : 0;
    size_t shared = PD_MIN(end - start, length);
    if (memcmp(all + start, all + end, shared * sizeof *all) == 0) {
        memmove(all + end, all + end + shared, (length - shared) * sizeof *all);
    } else {
        start = end;
        shared = 0;
    }
    list->functions.count += length - shared;
    pd_listed_stack stack = {weight.number, weight.samples, weight.period, (uint32_t)start,
                             (uint32_t)length};
    return pd_array_push(&list->stacks, stack);
}

/* The pending branches are taken from the end. */
static bool is_taken_later(const void *a, const void *b) {
    return pd_is_name_before(((const branch *)b)->identity, ((const branch *)a)->identity);
}

static bool split(merger *self, uint32_t first, uint32_t end, int32_t parent, uint32_t depth) {
    pd_listed_stack *stacks = self->list->stacks.items;
    for (pd_listed_stack *each = stacks + first; each < stacks + end; each++) {
        uint64_t next =
            depth < each->length ? self->list->functions.items[each->start + depth] + 1 : 0;
        uint32_t number = (uint32_t)each->key;
        each->key = next << 32 | number;
        if (self->list->last_nodes) self->list->last_nodes[number] = (uint32_t)(parent + 1);
    }
    if (!pd_keyed_sort(stacks + first, end - first, sizeof *stacks)) return false;
    size_t earlier = self->pending.count;
    for (uint32_t at = first; at < end;) {
        uint64_t key = stacks[at].key >> 32;
        branch run = {.first = at, .parent = parent};
        for (; at < end && stacks[at].key >> 32 == key; at++) {
            run.samples += stacks[at].samples;
            run.period += stacks[at].period;
        }
        if (!key) {
            self->nodes->items[parent].self_samples = (double)run.samples;
            self->nodes->items[parent].self_period = (double)run.period;
        } else if ((double)run.samples >= self->least.samples &&
                   (double)run.period >= self->least.period) {
            run.end = at;
            run.identity = self->functions->identities.all.items[key - 1];
            if (!pd_array_push(&self->pending, run)) return false;
        }
    }
    size_t added = self->pending.count - earlier;
    return added < 2 ||
           pd_sort(self->pending.items + earlier, added, sizeof(branch), is_taken_later);
}

static bool add_node(merger *self, const branch *run) {
    pd_merged_nodes *nodes = self->nodes;
    if (!pd_array_reserve(nodes, 1)) return false;
    uint32_t depth = run->parent < 0 ? 0 : nodes->items[run->parent].depth + 1;
    uint32_t function = run->identity->index;
    nodes->items[nodes->count] =
        (pd_merged_node){.total_samples = (double)run->samples,
                         .total_period = (double)run->period,
                         .function = function,
                         .parent = run->parent,
                         .depth = depth,
                         .is_inline = self->functions->all.items[function].is_inline};
    return split(self, run->first, run->end, (int32_t)nodes->count++, depth + 1);
}

bool pd_merge_stacks(pd_stack_list *list, const pd_functions *functions, pd_least_weight least,
                     pd_merged_nodes *nodes) {
    if (!list->stacks.count) return true;
    merger self = {list, functions, least, nodes};
    bool is_whole = split(&self, 0, (uint32_t)list->stacks.count, -1, 0);
    while (is_whole && self.pending.count) {
        branch run = self.pending.items[--self.pending.count];
        is_whole = add_node(&self, &run);
    }
    pd_array_free(&self.pending);
    return is_whole;
}
