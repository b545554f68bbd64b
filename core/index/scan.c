#include "index/scan.h"

#include "index/radix.h"

enum { WORDS_IN_A_STEP = 256, IDS_IN_A_LOAD = 1 << 19 };

static pd_step find_members(pd_scan *scan) {
    const pd_index *from = scan->from;
    scan->members = pd_id_set_new(from->store);
    if (!scan->members || !pd_array_reserve(&scan->wanted_whole, (size_t)from->length + 1)) {
        return pd_task_out_of_memory(&scan->task);
    }
    for (uint32_t row = 0; row < from->length; row++) pd_id_set_add(scan->members, from->ids[row]);
    scan->phase = PD_SCAN_OUTLINES;
    return PD_STEP_CONTINUE;
}

/* Visits the events by id, so that the store is read from start to end.
 * This asks the host for nothing, so it pauses with an empty output now and then to let the
 * host cancel it. */
static pd_step visit_outlines(pd_scan *scan) {
    const pd_store *store = scan->from->store;
    uint32_t words = store->count / 64 + 1;
    uint32_t end = PD_MIN(words, scan->next_word + WORDS_IN_A_STEP);
    pd_event outline = {0};
    for (uint32_t word = scan->next_word; word < end; word++) {
        for (uint64_t bits = scan->members[word]; bits; bits &= bits - 1) {
            uint32_t id = word * 64 + (uint32_t)__builtin_ctzll(bits);
            pd_store_outline(store, id, &outline);
            if (!scan->visitor->visit(scan, id, &outline, false)) {
                scan->wanted_whole.items[scan->wanted_whole.count++] = id;
            }
        }
    }
    scan->next_word = end;
    if (end < words) return PD_STEP_OUTPUT;
    scan->phase = PD_SCAN_RECORDS;
    return PD_STEP_CONTINUE;
}

/* Ids that follow time hop between the buffers of the CPUs, so they are put in file order. That is
 * done for a share of them at a time, to keep each step short. */
static pd_step start_loading(pd_scan *scan) {
    uint32_t *ids = scan->wanted_whole.items + scan->next_wanted;
    size_t count = PD_MIN(scan->wanted_whole.count - scan->next_wanted, IDS_IN_A_LOAD);
    if (!pd_radix_sort(ids, count, pd_store_place, scan->from->store)) {
        return pd_task_out_of_memory(&scan->task);
    }
    scan->next_wanted += count;
    pd_loader_start(&scan->loader, ids, count);
    return PD_STEP_CONTINUE;
}

static pd_step name_stack(pd_scan *scan, pd_event *event) {
    event->named_stack = NULL;
    pd_stack_namer_reuse(&scan->namer);
    pd_step step = pd_name_stack(&scan->namer, scan->from->store->trace, event);
    return step == PD_STEP_FAILED ? pd_task_out_of_memory(&scan->task) : step;
}

static pd_step visit_window(pd_scan *scan) {
    const pd_store *store = scan->from->store;
    pd_loader *loader = &scan->loader;
    pd_step step = pd_loader_fill(loader, store, &scan->task);
    for (; step == PD_STEP_CONTINUE && loader->next < loader->window_end; loader->next++) {
        pd_event event;
        if (!pd_restore_indexed(store, *loader->next, pd_loader_record(loader, store), &event,
                                &scan->task.error)) {
            return PD_STEP_FAILED;
        }
        bool (*needs_stack)(const pd_event *) = scan->visitor->needs_stack;
        bool wants_stack = needs_stack ? needs_stack(&event) : scan->wants_named_stacks;
        if (wants_stack && (step = name_stack(scan, &event)) != PD_STEP_CONTINUE) break;
        scan->visitor->visit(scan, *loader->next, &event, true);
    }
    /* Packed records need no request either. */
    return step == PD_STEP_CONTINUE && loader->part == PD_PART_PACKED ? PD_STEP_OUTPUT : step;
}

static pd_step advance(pd_scan *scan) {
    if (scan->phase == PD_SCAN_FINISHED) return PD_STEP_END;
    if (scan->phase == PD_SCAN_NEW) return find_members(scan);
    if (scan->phase == PD_SCAN_OUTLINES) return visit_outlines(scan);
    if (scan->loader.next < scan->loader.end) return visit_window(scan);
    if (scan->next_wanted < scan->wanted_whole.count) return start_loading(scan);
    scan->phase = PD_SCAN_FINISHED;
    pd_array_free(&scan->wanted_whole);
    scan->visitor->finish(scan);
    if (scan->out.failed) return pd_task_out_of_memory(&scan->task);
    scan->task.output = pd_buffer_bytes(&scan->out);
    return scan->out.size ? PD_STEP_OUTPUT : PD_STEP_CONTINUE;
}

static pd_step step_scan(pd_task *task) {
    pd_step step = PD_STEP_CONTINUE;
    while (step == PD_STEP_CONTINUE && !task->error.code) step = advance((pd_scan *)task);
    return task->error.code ? PD_STEP_FAILED : step;
}

static void free_scan(pd_task *task) {
    pd_scan *scan = (pd_scan *)task;
    scan->visitor->free(scan);
    pd_index_release(scan->from);
    pd_index_release(scan->into);
    pd_buffer_free(&scan->out);
    pd_stack_namer_free(&scan->namer);
    free(scan->members);
    pd_array_free(&scan->wanted_whole);
    pd_buffer_free(&scan->loader.window);
    free(scan);
}

void *pd_scan_new(size_t size, const pd_visitor *visitor, pd_index *into, pd_index *from) {
    pd_scan *scan = calloc(1, size);
    if (!scan) return NULL;
    scan->task.step = step_scan;
    scan->task.free = free_scan;
    scan->from = pd_index_retain(from);
    scan->into = into ? pd_index_retain(into) : NULL;
    scan->visitor = visitor;
    scan->namer.frames.is_uncounted = true; /* An index looks at the same samples many times. */
    return scan;
}
