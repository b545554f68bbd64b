/* A reader of an index's rows. It loads a batch of records in file order, and then gives them in
 * the index's order. */
#include "index/index.h"
#include "index/loader.h"
#include "index/radix.h"

enum { BATCH_LENGTH = 2048, BATCH_SIZE = 8 << 20 };

typedef struct {
    pd_reader reader;
    pd_index *index;
    uint32_t row; /* The next to give. */
    uint32_t batch_start;
    uint32_t batch_end;
    uint32_t end;
    pd_loader loader;
    pd_buffer records;
    uint32_t places[BATCH_LENGTH];  /* The batch's rows, in file order. */
    uint32_t ids[BATCH_LENGTH];     /* The id of each of `places`. */
    uint32_t offsets[BATCH_LENGTH]; /* Where each place's record is in `records`. */
} row_reader;

static uint64_t place_in_file(const void *reader, uint32_t place) {
    const row_reader *state = reader;
    return pd_store_place(state->index->store, state->index->ids[state->row + place]);
}

static bool start_batch(row_reader *state) {
    const uint32_t *ids = state->index->ids + state->row;
    uint32_t count = 0;
    for (size_t size = 0;
         count < BATCH_LENGTH && count < state->end - state->row && size < BATCH_SIZE; count++) {
        state->places[count] = count;
        size += pd_store_location(state->index->store, ids[count]).size;
    }
    if (!pd_radix_sort(state->places, count, place_in_file, state)) return false;
    for (uint32_t i = 0; i < count; i++) state->ids[i] = ids[state->places[i]];
    state->batch_start = state->row;
    state->batch_end = state->row + count;
    state->records.size = 0;
    pd_loader_start(&state->loader, state->ids, count);
    return true;
}

static pd_step load_batch(row_reader *state) {
    pd_loader *loader = &state->loader;
    const pd_store *store = state->index->store;
    for (; loader->next < loader->end; loader->next++) {
        pd_step step = pd_loader_fill(loader, store, state->reader.task);
        if (step != PD_STEP_CONTINUE) return step;
        state->offsets[state->places[loader->next - state->ids]] = (uint32_t)state->records.size;
        pd_buffer_add_bytes(&state->records, pd_loader_record(loader, store));
    }
    return state->records.failed ? pd_task_out_of_memory(state->reader.task) : PD_STEP_CONTINUE;
}

static pd_step next_rows(pd_reader *reader, pd_event *events, size_t capacity, size_t *count) {
    row_reader *state = (row_reader *)reader;
    const pd_store *store = state->index->store;
    *count = 0;
    if (state->row == state->end) return PD_STEP_END;
    if (state->row == state->batch_end && !start_batch(state)) {
        return pd_task_out_of_memory(reader->task);
    }
    pd_step step = load_batch(state);
    if (step != PD_STEP_CONTINUE) return step;
    for (; *count < capacity && state->row < state->batch_end; state->row++, ++*count) {
        uint32_t id = state->index->ids[state->row];
        pd_bytes record = {state->records.data + state->offsets[state->row - state->batch_start],
                           pd_store_location(store, id).size};
        if (!pd_restore_indexed(store, id, record, &events[*count], &reader->task->error)) {
            return PD_STEP_FAILED;
        }
    }
    return PD_STEP_CONTINUE;
}

static void free_rows(pd_reader *reader) {
    row_reader *state = (row_reader *)reader;
    pd_index_release(state->index);
    pd_buffer_free(&state->loader.window);
    pd_buffer_free(&state->records);
    free(state);
}

pd_task *pd_index_rows(pd_index *index, uint32_t start, uint32_t count, pd_sink *sink) {
    row_reader *state = calloc(1, sizeof *state);
    if (state) {
        state->reader = (pd_reader){.next = next_rows, .free = free_rows};
        state->index = pd_index_retain(index);
        state->row = state->batch_end = PD_MIN(start, index->length);
        state->end = state->row + PD_MIN(count, index->length - state->row);
    }
    return pd_job_over(index->store->trace, (pd_reader *)state, sink);
}
