#include "index/loader.h"

/* Reading through a gap of this size costs less than one more request to a browser's Blob. */
enum { MAX_GAP = 64 << 10, WINDOW_SIZE = 512 << 10 };
enum { PACKED_WINDOW_LENGTH = 8192 };

void pd_loader_start(pd_loader *loader, const uint32_t *ids, size_t count) {
    loader->next = ids;
    loader->window_end = ids;
    loader->end = ids + count;
}

static bool fail_changed(pd_location location, pd_problem *error) {
    return pd_fail(error, "io", location.part < 0 ? PD_NO_OFFSET : location.offset,
                   "The recording has changed since it was indexed. Open it again.");
}

static bool follows(pd_location location, int32_t part, uint64_t end) {
    return location.part == part && location.offset - end <= MAX_GAP;
}

/* Nothing is read: the window is only the room in which each record is unpacked in turn. */
static pd_step open_packed_window(pd_loader *loader, const pd_store *store, pd_task *task) {
    const uint32_t *end = loader->next + PD_MIN(loader->end - loader->next, PACKED_WINDOW_LENGTH);
    while (loader->window_end < end &&
           pd_store_origin(store, *loader->window_end)->part == PD_PART_PACKED) {
        loader->window_end++;
    }
    loader->part = PD_PART_PACKED;
    loader->window.size = 0;
    bool has_room = pd_buffer_reserve(&loader->window, PD_LARGEST_PACKED_RECORD);
    return has_room ? PD_STEP_CONTINUE : pd_task_out_of_memory(task);
}

static pd_step request_window(pd_loader *loader, const pd_store *store, pd_task *task) {
    pd_location first = pd_store_location(store, *loader->next);
    if (first.part == PD_PART_PACKED) return open_packed_window(loader, store, task);
    /* A source reads ahead only while each request starts where the last one ended. */
    uint64_t last_end = loader->offset + loader->window.size;
    loader->offset = follows(first, loader->part, last_end) ? last_end : first.offset;
    loader->part = first.part;
    uint64_t end = first.offset + first.size;
    const uint32_t *id = loader->next + 1;
    for (; id < loader->end && end - loader->offset < WINDOW_SIZE; id++) {
        pd_location location = pd_store_location(store, *id);
        if (!follows(location, first.part, end)) break;
        end = location.offset + location.size;
    }
    size_t size = (size_t)(end - loader->offset);
    loader->window.size = 0;
    if (!pd_buffer_reserve(&loader->window, size)) return pd_task_out_of_memory(task);
    loader->window.size = size;
    loader->window_end = id;
    loader->is_reading = true;
    return pd_task_read(task, first.part, loader->offset, loader->window.data, size);
}

pd_step pd_loader_fill(pd_loader *loader, const pd_store *store, pd_task *task) {
    if (loader->next == loader->window_end) return request_window(loader, store, task);
    if (loader->is_reading && task->request.received < loader->window.size) {
        fail_changed(pd_store_location(store, *loader->next), &task->error);
        return PD_STEP_FAILED;
    }
    loader->is_reading = false;
    return PD_STEP_CONTINUE;
}

bool pd_restore_indexed(const pd_store *store, uint32_t id, pd_bytes record, pd_event *event,
                        pd_problem *error) {
    pd_trace *trace = store->trace;
    const pd_origin *origin = pd_store_origin(store, id);
    if (!pd_trace_restore(trace, record, pd_store_time(store, id), event) ||
        event->shape != origin->shape) {
        return fail_changed(pd_store_location(store, id), error);
    }
    return true;
}
