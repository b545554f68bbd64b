/* What is worked out only when an event object is asked for it, for many events in one call. The
 * host hands back whole rows of a batch, followed by PD_PADDING. */
#ifndef PD_OUTPUT_HOST_BATCH_EVENTS_H
#define PD_OUTPUT_HOST_BATCH_EVENTS_H

#include "analysis/calls/frames.h"

/* Writes a value tape with the text of each row. It ends early once the texts are long. */
void pd_write_row_texts(pd_trace *trace, pd_bytes rows, pd_buffer *out);

/* Distinct stacks, numbered from 1, so that the host makes an array of each only once. All zeros is
 * an empty table. */
typedef struct {
    pd_frames frames;
    PD_ARRAY(uint32_t) numbers;   /* For each stack, its length and then its frames' numbers. */
    PD_INTERNED(uint32_t) starts; /* Where in `numbers` each stack is. */
    /* For rows to come in by, and their stacks to go out. The host keeps its view of this, since
     * making one costs more than resolving a stack. */
    pd_buffer window;
    size_t rows_size;
    size_t rows_done;
} pd_row_stacks;

void pd_row_stacks_free(pd_row_stacks *stacks);

/* Starts on the rows that are the first `size` bytes of the window. */
void pd_row_stacks_begin(pd_row_stacks *stacks, size_t size);

/* Appends 32-bit words to the window. For each row, that is the number of its stack, or 0 for none.
 * A new stack's number is followed by its length and its frames' numbers. It steps as
 * `resolve_stack` does, and goes on from where it stopped. */
pd_step pd_row_stacks_resolve(pd_row_stacks *stacks, pd_trace *trace);

#endif
