/* The stacks that pass through a node are a run of the list. Grouping that run by each stack's next
 * function splits it into the runs of the node's children. */
#include "analysis/calls/stack_merge.h"

#include "base/sort.h"

/* A node that has yet to be appended. */
typedef struct {
    uint64_t samples;
    uint64_t period;
    const pd_function *function;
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
    /* During a split, the position in `pending` of each function's branch plus one. */
    uint32_t *branches;
    PD_ARRAY(pd_listed_stack) moved;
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
    pd_listed_stack stack = {weight.number,   0, weight.samples, weight.period, (uint32_t)start,
                             (uint32_t)length};
    return pd_array_push(&list->stacks, stack);
}

/* The pending branches are taken from the end. */
static bool is_taken_later(const void *a, const void *b) {
    return pd_is_function_before(((const branch *)b)->function, ((const branch *)a)->function);
}

/* Adds a branch for each function that the run has at `depth`, with its count of stacks in `end`. A
 * stack that has ended has no branch, and is the parent's self weight. */
static bool weigh_branches(merger *self, uint32_t first, uint32_t end, int32_t parent,
                           uint32_t depth) {
    const pd_stack_list *list = self->list;
    for (pd_listed_stack *each = list->stacks.items + first; first < end; first++, each++) {
        if (list->last_nodes) list->last_nodes[each->number] = (uint32_t)(parent + 1);
        each->branch = 0;
        if (depth == each->length) {
            self->nodes->items[parent].self_samples += (double)each->samples;
            self->nodes->items[parent].self_period += (double)each->period;
            continue;
        }
        uint32_t function = list->functions.items[each->start + depth];
        if (!self->branches[function]) {
            branch added = {.function = &self->functions->all.items[function], .parent = parent};
            if (!pd_array_push(&self->pending, added)) return false;
            self->branches[function] = (uint32_t)self->pending.count;
        }
        each->branch = self->branches[function];
        branch *run = &self->pending.items[each->branch - 1];
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a numbered branch is pending. */
        run->samples += each->samples;
        run->period += each->period;
        run->end++;
    }
    return true;
}

static bool is_shown(const merger *self, const branch *run) {
    return (double)run->samples >= self->least.samples && (double)run->period >= self->least.period;
}

/* Gives a part of the run to each shown branch from `earlier` on, and moves its stacks there. */
static bool group_stacks(merger *self, uint32_t first, uint32_t end, size_t earlier) {
    uint32_t next = first;
    for (branch *run = self->pending.items + earlier; earlier < self->pending.count;
         earlier++, run++) {
        self->branches[run->function->number] = 0;
        if (!is_shown(self, run)) continue;
        uint32_t count = run->end;
        run->first = run->end = next;
        next += count;
    }
    if (next == first) return true;
    if (!pd_array_reserve(&self->moved, next - first)) return false;
    pd_listed_stack *stacks = self->list->stacks.items;
    for (uint32_t at = first; at < end; at++) {
        branch *run = stacks[at].branch ? &self->pending.items[stacks[at].branch - 1] : NULL;
        if (run && is_shown(self, run)) self->moved.items[run->end++ - first] = stacks[at];
    }
    memcpy(stacks + first, self->moved.items, (next - first) * sizeof *stacks);
    return true;
}

static bool split(merger *self, uint32_t first, uint32_t end, int32_t parent, uint32_t depth) {
    size_t earlier = self->pending.count;
    if (!weigh_branches(self, first, end, parent, depth) ||
        !group_stacks(self, first, end, earlier)) {
        return false;
    }
    size_t kept = earlier;
    branch *all = self->pending.items;
    for (size_t i = earlier; i < self->pending.count; i++) {
        if (is_shown(self, &all[i])) all[kept++] = all[i];
    }
    self->pending.count = kept;
    return kept - earlier < 2 ||
           pd_sort(all + earlier, kept - earlier, sizeof *all, is_taken_later);
}

static bool add_node(merger *self, const branch *run) {
    pd_merged_nodes *nodes = self->nodes;
    if (!pd_array_reserve(nodes, 1)) return false;
    uint32_t depth = run->parent < 0 ? 0 : nodes->items[run->parent].depth + 1;
    uint32_t function = run->function->number;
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
    self.branches = calloc(functions->all.count, sizeof *self.branches);
    bool is_whole = self.branches && split(&self, 0, (uint32_t)list->stacks.count, -1, 0);
    while (is_whole && self.pending.count) {
        branch run = self.pending.items[--self.pending.count];
        is_whole = add_node(&self, &run);
    }
    pd_array_free(&self.pending);
    pd_array_free(&self.moved);
    free(self.branches);
    return is_whole;
}
