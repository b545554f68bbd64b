/* One pass: a merge of the chains of blocks, by time or by their blocks' places in the file. */
#include "base/heap.h"
#include "mono/decoder.h"
#include "mono/event.h"
#include "mono/window.h"

/* A chain that has been started. */
typedef struct {
    pd_mono_decoder decoder;
    pd_mono_window window;
    const uint8_t *next; /* In the decoder's queue. */
    const uint8_t *end;
    bool is_in_block;
} chain_state;

typedef struct {
    uint64_t time;  /* Nothing left in the chain is earlier. Always 0 in file order. */
    uint32_t block; /* The one being decoded, or the next to be. */
    uint32_t chain;
    chain_state *state;
} head;

typedef struct {
    pd_reader reader;
    pd_mono *log;
    pd_read_options options;
    PD_ARRAY(head) heads;
    pd_mono_window window; /* In file order, all chains share this window. */
    bool has_counted_mappings;
} log_reader;

PD_HOT_INLINE bool is_before(const head *a, const head *b) {
    return a->time < b->time || (a->time == b->time && a->block < b->block);
}

PD_DEFINE_HEAP(heads, head, is_before)

static void free_chain(chain_state *state) {
    if (!state) return;
    pd_mono_decoder_free(&state->decoder);
    pd_buffer_free(&state->window.bytes);
    free(state);
}

static pd_step begin_block(log_reader *pass, head *first) {
    const pd_mono_block *block = &pass->log->blocks.items[first->block];
    chain_state *state = first->state;
    bool file_order = pass->options.file_order;
    pd_bytes payload = {0};
    pd_step step =
        pd_mono_window_view(file_order ? &pass->window : &state->window, pass->reader.task,
                            block->offset + PD_MONO_HEADER_SIZE, block->size, file_order, &payload);
    if (step != PD_STEP_CONTINUE) return step;
    pd_mono_begin_block(&state->decoder, block, payload);
    state->is_in_block = true;
    return PD_STEP_CONTINUE;
}

static void count_fault(log_reader *pass, const pd_mono_decoder *decoder) {
    if (!decoder->fault || decoder->block->code == PD_MONO_BLOCK_MAPPING) return;
    /* `open` counted the damaged Mapping blocks. They are counted again here, because the trace
     * keeps the largest count of any pass and not the sum. */
    for (uint64_t i = 0; !pass->has_counted_mappings && i < pass->log->damaged_mappings; i++) {
        pd_mono_warn_damaged(decoder->block, decoder->fault, pass->reader.warnings);
    }
    pass->has_counted_mappings = true;
    pd_mono_warn_damaged(decoder->block, decoder->fault, pass->reader.warnings);
}

static void leave_block(log_reader *pass, head *first) {
    first->block = pass->log->blocks.items[first->block].successor;
    if (first->block) {
        heads_sink(pass->heads.items, pass->heads.count);
        return;
    }
    free_chain(first->state);
    heads_pop(pass->heads.items, &pass->heads.count);
}

/* One step for the first chain, whose queue is used up. */
static pd_step refill(log_reader *pass, head *first) {
    if (!first->state) {
        first->state = calloc(1, sizeof *first->state);
        if (!first->state) return pd_task_out_of_memory(pass->reader.task);
        first->state->decoder = (pd_mono_decoder){
            pass->log, first->chain, pass->options.all_records, pass->options.may_fold};
    }
    chain_state *state = first->state;
    pd_mono_decoder *decoder = &state->decoder;
    if (state->is_in_block) {
        decoder->queue.size = 0;
    } else if (decoder->block == &pass->log->blocks.items[first->block]) {
        leave_block(pass, first);
        return PD_STEP_CONTINUE;
    } else {
        pd_step step = begin_block(pass, first);
        if (step != PD_STEP_CONTINUE) return step;
    }
    state->is_in_block = pd_mono_decode(decoder);
    if (decoder->out_of_memory) return pd_task_out_of_memory(pass->reader.task);
    count_fault(pass, decoder);
    if (decoder->queue.size == 0) return PD_STEP_CONTINUE;
    state->next = decoder->queue.data;
    state->end = state->next + decoder->queue.size;
    if (!pass->options.file_order) {
        first->time = ((const pd_mono_item *)state->next)->time;
        heads_sink(pass->heads.items, pass->heads.count);
    }
    return PD_STEP_CONTINUE;
}

static bool has_items(const head *chain) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a freed chain has left the heap. */
    return chain->state && chain->state->next != chain->state->end;
}

/* Returns the time up to which the first chain can go on before another chain has an earlier
 * item. */
static uint64_t first_chain_limit(const log_reader *pass) {
    uint64_t limit = UINT64_MAX;
    if (pass->options.file_order) return limit;
    for (size_t i = 1; i < PD_MIN(pass->heads.count, 3); i++) {
        limit = PD_MIN(limit, pass->heads.items[i].time);
    }
    return limit;
}

/* Events borrow from the queues, so this stops at the first that needs a refill. */
static size_t merge(log_reader *pass, pd_event *events, size_t capacity) {
    head *first = pass->heads.items;
    pd_event *event = events;
    while (event < events + capacity && has_items(first)) {
        chain_state *state = first->state;
        uint64_t limit = first_chain_limit(pass);
        const uint8_t *next = state->next;
        const pd_mono_item *item = (const pd_mono_item *)next;
        do {
            next += pd_mono_item_size(item->value_count);
            const uint8_t *record = (const uint8_t *)&item->record;
            pd_mono_make_event(pass->log, &item->record,
                               (pd_bytes){record, (size_t)(next - record)}, item->time,
                               item->subject, event);
            if (item->repeats) {
                event->flags |= PD_IS_FOLDED;
                event->count = item->repeats + 1;
            }
            event++;
            if (next == state->end) break;
            item = (const pd_mono_item *)next;
        } while (item->time < limit && event < events + capacity);
        state->next = next;
        if (pass->options.file_order) break;
        first->time = item->time;
        heads_sink(first, pass->heads.count);
    }
    return (size_t)(event - events);
}

static pd_step next_events(pd_reader *reader, pd_event *events, size_t capacity, size_t *count) {
    log_reader *pass = (log_reader *)reader;
    *count = 0;
    while (pass->heads.count && !has_items(pass->heads.items)) {
        pd_step step = refill(pass, pass->heads.items);
        if (step != PD_STEP_CONTINUE) return step;
    }
    if (pass->heads.count == 0) return PD_STEP_END;
    *count = merge(pass, events, capacity);
    return PD_STEP_CONTINUE;
}

static void free_reader(pd_reader *reader) {
    log_reader *pass = (log_reader *)reader;
    for (size_t i = 0; i < pass->heads.count; i++) free_chain(pass->heads.items[i].state);
    pd_array_free(&pass->heads);
    pd_buffer_free(&pass->window.bytes);
    free(pass);
}

pd_reader *pd_mono_new_reader(pd_trace *trace, pd_read_options options) {
    pd_mono *log = trace->state;
    log_reader *pass = calloc(1, sizeof *pass);
    if (!pass) return NULL;
    *pass = (log_reader){{.next = next_events, .free = free_reader}, log, options};
    for (uint32_t chain = 0; chain < log->block_chains.count; chain++) {
        uint32_t index = log->block_chains.items[chain].first_block;
        const pd_mono_block *block = &log->blocks.items[index];
        if (block->code == PD_MONO_BLOCK_MAPPING && !options.all_records) continue;
        head added = {options.file_order ? 0 : pd_mono_time(log, block->start), index, chain};
        if (!pd_array_push(&pass->heads, added)) {
            free_reader(&pass->reader);
            return NULL;
        }
        heads_rise(pass->heads.items, pass->heads.count);
    }
    return &pass->reader;
}
