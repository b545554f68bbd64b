#include "mono/decoder.h"

#include "mono/event.h"

/* Each thread has a queue. Calls fold only within one filling of it, so a larger one is used for
 * that, where the thread's block is as large anyway. */
enum { QUEUE_SIZE = 8 << 10, FOLDING_QUEUE_SIZE = 128 << 10 };

void pd_mono_decoder_free(pd_mono_decoder *decoder) {
    pd_buffer_free(&decoder->queue);
    pd_array_free(&decoder->calls);
    pd_array_free(&decoder->loading);
}

uint64_t *pd_mono_emit(pd_mono_decoder *decoder, pd_mono_record record, const uint64_t *values,
                       size_t count) {
    if (decoder->cursor.overrun || (record.kind >= PD_MONO_STACK && !decoder->all_records)) {
        return NULL;
    }
    size_t size = count < SIZE_MAX / 16 ? pd_mono_item_size(count) : SIZE_MAX;
    pd_mono_item *item = (pd_mono_item *)pd_buffer_reserve(&decoder->queue, size);
    if (!item) return NULL;
    record.block_chain = decoder->block_chain;
    item->time = decoder->time;
    item->subject = pd_mono_subject(decoder->log, &record);
    item->value_count = (uint32_t)count;
    item->repeats = 0;
    item->record = record;
    for (size_t i = 0; values && i < count; i++) item->values[i] = values[i];
    decoder->queue.size += size;
    return item->values;
}

uint64_t pd_mono_text(pd_mono_decoder *decoder, pd_bytes text) {
    const pd_name *name = pd_names_intern(&decoder->log->names, text);
    decoder->out_of_memory |= !name;
    return name ? name->index : 0;
}

static void begin_events(pd_mono_decoder *decoder, bool is_first) {
    pd_take_varint(&decoder->cursor); /* Skips the thread's id, which the chain has already. */
    uint64_t base = pd_take_varint(&decoder->cursor);
    /* After an early flush the writer repeats the old base, but its deltas go on from the last
     * event. */
    if (is_first || base != decoder->base) decoder->counter = base;
    decoder->base = base;
    decoder->time = pd_mono_time(decoder->log, decoder->counter);
}

static void begin_heap(pd_mono_decoder *decoder) {
    uint64_t end = pd_mono_time(decoder->log, pd_take_moment(&decoder->cursor).counter);
    decoder->collection = pd_take_varint(&decoder->cursor);
    pd_take_moment(&decoder->cursor);
    uint64_t duration = end - PD_MIN(end, decoder->time);
    pd_mono_record record = {.kind = PD_MONO_HEAP_START, .id = (uint32_t)decoder->collection};
    pd_mono_emit(decoder, record, &duration, 1);
}

static bool has_clocks(const pd_mono_block *block) {
    return block->code != PD_MONO_BLOCK_LOADED && block->code != PD_MONO_BLOCK_UNLOADED;
}

void pd_mono_begin_block(pd_mono_decoder *decoder, const pd_mono_block *block, pd_bytes payload) {
    bool is_first = !decoder->block;
    decoder->block = block;
    decoder->cursor = pd_cursor_over(payload, false);
    decoder->queue.size = 0;
    decoder->queue_limit = decoder->may_fold
                               ? PD_MIN(PD_MAX(payload.size, QUEUE_SIZE), FOLDING_QUEUE_SIZE)
                               : QUEUE_SIZE;
    decoder->fault = NULL;
    decoder->is_past_classes = false;
    decoder->item_count = 0;
    decoder->time = pd_mono_time(decoder->log, block->start);
    if (has_clocks(block)) pd_take_moment(&decoder->cursor);
    if (block->code == PD_MONO_BLOCK_EVENTS) begin_events(decoder, is_first);
    if (block->code == PD_MONO_BLOCK_HEAP_DATA) begin_heap(decoder);
    if (block->code == PD_MONO_BLOCK_HEAP_SUMMARY) {
        decoder->collection = pd_take_varint(&decoder->cursor);
    }
    if (block->code == PD_MONO_BLOCK_MAPPING) pd_take_varint(&decoder->cursor);
}

static bool decode_items(pd_mono_decoder *decoder) {
    switch (decoder->block->code) {
    case PD_MONO_BLOCK_EVENTS:
        return pd_mono_decode_events(decoder);
    case PD_MONO_BLOCK_STATISTICAL:
        return pd_mono_decode_samples(decoder);
    case PD_MONO_BLOCK_MAPPING:
        return pd_mono_decode_mapping(decoder);
    case PD_MONO_BLOCK_HEAP_DATA:
        return pd_mono_decode_heap(decoder);
    case PD_MONO_BLOCK_HEAP_SUMMARY:
        return pd_mono_decode_summary(decoder);
    default:
        return pd_mono_decode_load(decoder);
    }
}

bool pd_mono_decode(pd_mono_decoder *decoder) {
    bool has_more = decode_items(decoder);
    decoder->out_of_memory |= decoder->queue.failed || decoder->log->stacks.out_of_memory ||
                              decoder->log->trace->arena.failed;
    if (has_more || decoder->fault) return has_more;
    if (has_clocks(decoder->block)) pd_take_moment(&decoder->cursor);
    if (decoder->cursor.overrun) decoder->fault = "it ends in the middle of an item";
    if (decoder->cursor.left) decoder->fault = "it has bytes left over";
    return false;
}

void pd_mono_warn_damaged(const pd_mono_block *block, const char *fault, pd_warnings *warnings) {
    pd_warn(warnings, "damaged", 1, block->offset,
            "Some blocks of the log are damaged, and what follows the damage in each is lost. In "
            "the first, %s.",
            fault);
}
