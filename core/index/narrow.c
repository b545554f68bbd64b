/* The rows of an index that match a further query, in the same order. */
#include "index/scan.h"

typedef struct {
    pd_scan scan;
    pd_filter *filter; /* NULL accepts everything. */
    uint64_t *accepted;
    uint32_t count;
} narrowing;

static bool judge(pd_scan *scan, uint32_t id, const pd_event *event, bool is_whole) {
    narrowing *state = (narrowing *)scan;
    pd_filter_verdict verdict =
        state->filter ? pd_filter_judge(state->filter, event, is_whole, &scan->task.error)
                      : PD_ACCEPTED;
    if (verdict == PD_ACCEPTED) {
        pd_id_set_add(state->accepted, id);
        state->count++;
    }
    return verdict != PD_UNDECIDED;
}

static void check_query(pd_filter *filter, pd_scan *scan) {
    pd_warnings found = {0};
    pd_filter_check_times(filter, &found);
    pd_filter_check_functions(filter, &scan->namer, &found);
    scan->into->query_warning = found.items[0];
    pd_warnings_merge(&scan->from->store->trace->warnings, &found);
}

static void collect(pd_scan *scan) {
    narrowing *state = (narrowing *)scan;
    const pd_index *from = scan->from;
    if (!pd_index_allocate(scan->into, from->store, state->count)) {
        pd_fail_out_of_memory(&scan->task.error);
        return;
    }
    uint32_t *next = scan->into->ids;
    for (uint32_t row = 0; row < from->length; row++) {
        if (pd_id_set_has(state->accepted, from->ids[row])) *next++ = from->ids[row];
    }
    scan->into->is_in_time_order = from->is_in_time_order;
    if (state->filter) check_query(state->filter, scan);
}

static void free_narrowing(pd_scan *scan) {
    pd_filter_free(((narrowing *)scan)->filter);
    free(((narrowing *)scan)->accepted);
}

static const pd_visitor visitor = {judge, collect, free_narrowing};

pd_task *pd_index_narrow(pd_index *into, pd_index *from, const pd_query *query) {
    narrowing *state = pd_scan_new(sizeof *state, &visitor, into, from);
    if (!state) return NULL;
    pd_problem *error = &state->scan.task.error;
    state->filter = pd_filter_new(from->store->trace, query, error);
    /* Every shape was met while the index was built, so the filter can be checked now. */
    if (state->filter) pd_filter_check_fields(state->filter, error);
    state->scan.wants_named_stacks = pd_filter_has_stacks(state->filter);
    state->accepted = pd_id_set_new(from->store);
    if (!state->accepted) pd_fail_out_of_memory(error);
    return &state->scan.task;
}
