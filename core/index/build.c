/* Fills a store in one pass, then sorts by time. */
#include "index/index.h"
#include "index/radix.h"

enum { BLOCK_SIZE = 1 << 20 };
/* So little of a larger file could be packed that a filter would have to read it anyway. */
enum { LARGEST_PACKED_FILE = 1 << 30 };

typedef struct {
    pd_sink sink;
    pd_index *into;
    pd_store *store;
    bool by_time;
    /* Records that the source cannot give again, on their way to PD_PART_KEPT. A block claims its
     * place there when it starts, since two indexes may be built at once. */
    pd_buffer block;
    uint64_t block_offset;
    size_t block_room;
} builder;

static pd_step write_block(builder *state, pd_job *job) {
    size_t size = state->block.size;
    state->block.size = 0;
    return pd_task_write(&job->task, PD_PART_KEPT, state->block_offset, state->block.data, size);
}

static pd_location keep(builder *state, pd_trace *trace, pd_bytes record) {
    if (state->block.size == 0) {
        state->block_offset = trace->kept_size;
        state->block_room = (record.size / BLOCK_SIZE + 1) * BLOCK_SIZE;
        trace->kept_size += state->block_room;
    }
    uint64_t offset = state->block_offset + state->block.size;
    pd_buffer_add_bytes(&state->block, record);
    return (pd_location){offset, (uint32_t)record.size, PD_PART_KEPT};
}

static pd_step add_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    builder *state = (builder *)sink;
    bool packs = !job->trace->is_quick_to_read && job->trace->size <= LARGEST_PACKED_FILE;
    for (; events->next < events->end; events->next++) {
        const pd_event *event = events->next;
        if (!(event->flags & PD_IS_SAMPLE)) continue;
        pd_location location = {pd_event_offset(event), (uint32_t)event->record.size,
                                (int32_t)(event->position >> PD_POSITION_PART_SHIFT)};
        if (packs && pd_packed_records_have_room(&state->store->packed, event->record.size)) {
            location = (pd_location){.size = location.size, .part = PD_PART_PACKED};
        } else if (event->position == PD_NO_POSITION || !job->trace->is_seekable) {
            if (state->block.size && state->block.size + event->record.size > state->block_room) {
                /* A browser moves scratch space out of memory only in whole blocks. */
                pd_buffer_fill(&state->block, 0, state->block_room - state->block.size);
                return write_block(state, job);
            }
            location = keep(state, job->trace, event->record);
            if (state->block.failed) return pd_task_out_of_memory(&job->task);
        }
        if (!pd_store_add(state->store, event, location, &job->task.error)) return PD_STEP_FAILED;
    }
    return PD_STEP_CONTINUE;
}

static uint64_t time_of(const void *store, uint32_t id) {
    return pd_store_time(store, id);
}

static pd_step finish(pd_sink *sink, pd_job *job, bool at_end) {
    builder *state = (builder *)sink;
    pd_index *index = state->into;
    if (!at_end) return PD_STEP_CONTINUE;
    if (state->block.size) {
        if (job->trace->kept_size == state->block_offset + state->block_room) {
            job->trace->kept_size = state->block_offset + state->block.size;
        }
        return write_block(state, job);
    }
    if (!pd_index_allocate(index, state->store, state->store->count)) {
        return pd_task_out_of_memory(&job->task);
    }
    for (uint32_t id = 0; id < index->length; id++) index->ids[id] = id;
    index->is_in_time_order = state->by_time;
    if (state->by_time && !pd_radix_sort(index->ids, index->length, time_of, state->store)) {
        return pd_task_out_of_memory(&job->task);
    }
    return PD_STEP_CONTINUE;
}

static void free_builder(pd_sink *sink) {
    builder *state = (builder *)sink;
    pd_index_release(state->into);
    pd_store_release(state->store);
    pd_buffer_free(&state->block);
    free(state);
}

static pd_sink *new_builder(pd_index *into, pd_trace *trace, bool by_time) {
    builder *state = calloc(1, sizeof *state);
    if (!state) return NULL;
    *state = (builder){.sink = {add_events, finish, free_builder, .wants_span = true},
                       .into = pd_index_retain(into),
                       .store = pd_store_new(trace),
                       .by_time = by_time};
    if (state->store) return &state->sink;
    free_builder(&state->sink);
    return NULL;
}

pd_task *pd_index_build(pd_index *into, pd_trace *trace, const pd_query *query) {
    pd_query in_file_order = *query;
    in_file_order.file_order = true;
    return pd_job_new(trace, &in_file_order, new_builder(into, trace, !query->file_order));
}

void pd_index_build_beside(pd_index *into, pd_job *job) {
    pd_job_add_sink(job, new_builder(into, job->trace, true));
}
