/* Decodes one chain of blocks into a queue of items, a little at a time. */
#ifndef PD_MONO_DECODER_H
#define PD_MONO_DECODER_H

#include "mono/log.h"

/* A call that has not returned. */
typedef struct {
    uint64_t entered;
    uint64_t in_callees; /* Nanoseconds spent in callees that have returned. */
    uint32_t method;
    uint32_t stack;
} pd_mono_call;

/* The caller sets the first four members, and the rest start as zeros. */
typedef struct {
    pd_mono *log;
    uint32_t block_chain;
    bool all_records;
    bool may_fold;

    const pd_mono_block *block;
    pd_cursor cursor;
    pd_buffer queue;
    size_t queue_limit;
    uint64_t time;     /* Of the next item. */
    const char *fault; /* What is wrong with the block: a static phrase. */
    bool out_of_memory;

    /* The state that each kind of block needs in order to continue. */
    uint64_t collection;
    bool is_past_classes;
    uint32_t item_count;
    uint64_t base;
    uint64_t counter;
    uint64_t waiting_since; /* When a wait for a lock began, if `is_waiting`. */
    bool is_waiting;
    uint32_t section; /* The stack that the log's stack sections have built. */
    PD_ARRAY(pd_mono_call) calls;
    PD_ARRAY(uint32_t) loading; /* Classes, the innermost last. */
} pd_mono_decoder;

void pd_mono_decoder_free(pd_mono_decoder *decoder);
/* `payload` must last until the block ends. */
void pd_mono_begin_block(pd_mono_decoder *decoder, const pd_mono_block *block, pd_bytes payload);
/* Adds items to the queue, perhaps none. False once the block has ended; `fault` may then be
 * set. Lack of memory sets `out_of_memory`. */
bool pd_mono_decode(pd_mono_decoder *decoder);
/* Counts the block's fault. */
void pd_mono_warn_damaged(const pd_mono_block *block, const char *fault, pd_warnings *warnings);

/* The rest is for the kinds of block. Each function below decodes until the queue is full, and
 * gives false at the end of its items or at a fault. */
bool pd_mono_decode_events(pd_mono_decoder *decoder);
bool pd_mono_decode_samples(pd_mono_decoder *decoder);
bool pd_mono_decode_mapping(pd_mono_decoder *decoder);
bool pd_mono_decode_load(pd_mono_decoder *decoder);
bool pd_mono_decode_heap(pd_mono_decoder *decoder);
bool pd_mono_decode_summary(pd_mono_decoder *decoder);

static inline bool pd_mono_has_room(const pd_mono_decoder *decoder) {
    return decoder->queue.size < decoder->queue_limit && !decoder->queue.failed;
}

static inline bool pd_mono_fail(pd_mono_decoder *decoder, const char *fault) {
    if (!decoder->cursor.overrun) decoder->fault = fault;
    return false;
}

/* Queues an item, unless the cursor has overrun or it is a record that nobody wants. Returns the
 * item's values, which are copied from `values` unless that is NULL. Returns NULL if nothing was
 * queued. */
uint64_t *pd_mono_emit(pd_mono_decoder *decoder, pd_mono_record record, const uint64_t *values,
                       size_t count);
/* Turns a text into a value of a record. */
uint64_t pd_mono_text(pd_mono_decoder *decoder, pd_bytes text);

#endif
