/* The rows of an index by a field's first value. Ties keep their order. */
#include "index/column.h"
#include "index/radix.h"
#include "index/scan.h"

typedef struct {
    pd_scan scan;
    pd_column column; /* By id. */
    bool descending;
} sorting;

static bool note_value(pd_scan *scan, uint32_t id, const pd_event *event, bool is_whole) {
    pd_column *column = &((sorting *)scan)->column;
    if (!pd_column_read(column, event, is_whole)) return false;
    if (column->inspection.found.count) pd_column_set(column, id, column->inspection.found.items);
    return true;
}

static uint64_t key_of(const void *context, uint32_t id) {
    const sorting *state = context;
    return state->descending ? ~state->column.keys[id] : state->column.keys[id];
}

static uint64_t class_of(const void *context, uint32_t id) {
    const sorting *state = context;
    uint64_t key_class = state->column.classes[id];
    if (key_class == PD_CLASS_MISSING) return PD_CLASS_TEXT + 1;
    return state->descending ? PD_CLASS_TEXT - key_class : key_class;
}

static bool order_rows(sorting *state, pd_index *into, const pd_index *from) {
    pd_column *column = &state->column;
    if (column->classes_seen & 1U << PD_CLASS_FLOAT) pd_column_to_floats(column);
    pd_column_rank_texts(column);
    if (column->inspection.out_of_memory || !pd_index_allocate(into, from->store, from->length)) {
        return false;
    }
    uint32_t *ids = memcpy(into->ids, from->ids, from->length * sizeof *ids);
    if (!pd_radix_sort(ids, into->length, class_of, state)) return false;
    for (uint32_t start = 0, end = 0; start < into->length; start = end) {
        uint8_t key_class = column->classes[ids[start]];
        while (end < into->length && column->classes[ids[end]] == key_class) end++;
        if (key_class && !pd_radix_sort(ids + start, end - start, key_of, state)) return false;
    }
    return true;
}

static void finish(pd_scan *scan) {
    if (!order_rows((sorting *)scan, scan->into, scan->from)) {
        pd_fail_out_of_memory(&scan->task.error);
    }
}

static void free_sorting(pd_scan *scan) {
    pd_column_free(&((sorting *)scan)->column);
}

static const pd_visitor visitor = {note_value, finish, free_sorting};

pd_task *pd_index_sort(pd_index *into, pd_index *from, pd_bytes path, bool descending) {
    sorting *state = pd_scan_new(sizeof *state, &visitor, into, from);
    if (!state) return NULL;
    pd_problem *error = &state->scan.task.error;
    state->descending = descending;
    if (pd_column_open(&state->column, from->store->trace, path, PD_COLUMN_OF_VALUES, error)) {
        state->scan.wants_named_stacks = pd_path_needs_stack(&state->column.path);
        pd_column_grow(&state->column, from->store->count);
        if (state->column.inspection.out_of_memory) pd_fail_out_of_memory(error);
    }
    return &state->scan.task;
}
