/* Events in the form from which js/events/event.ts makes objects: a value tape that starts with a
 * heading and one row after another. A row has one of three forms:
 *
 *   row, record                            the record has the event's values at its shape's places
 *   row, head                              a selection has left out all the parts
 *   row, head, parts, record, callchain    any other event
 *
 * The rows are followed by the values that had to be decoded. A field that has a place stays in its
 * record, until the host is asked for it. */
#ifndef PD_OUTPUT_HOST_BATCH_H
#define PD_OUTPUT_HOST_BATCH_H

#include "job/job.h"
#include "output/host/selection.h"

typedef struct {
    uint32_t values_slot; /* Where the rows end. */
    uint32_t name_count;
    uint32_t has_new_shapes; /* Whether it has shapes that the pass had not met before. */
    uint32_t unused;
} pd_batch_heading;

typedef struct {
    uint16_t flags;
    uint16_t slot_count; /* Of the whole row, unless it has parts. */
    uint32_t shape;
    uint32_t comm; /* Its index plus one, or 0. */
    /* The slot of its fields, or of the text of their fault, among the values. */
    uint32_t values;
} pd_batch_row;

typedef struct {
    uint64_t time;
    uint64_t period;
    int64_t tid;
    int32_t pid;
    int32_t cpu;
} pd_batch_head;

typedef struct {
    uint64_t id;
    uint64_t ip;
    uint32_t slot_count; /* Of the whole row. */
    uint32_t record_size;
    uint32_t raw_start; /* In the record. */
    uint32_t raw_size;
    uint32_t chain_length; /* Of the addresses after the record, which have no markers. */
    uint32_t unused;
} pd_batch_parts;

typedef struct {
    pd_batch_row row;
    pd_batch_head head;
    pd_batch_parts parts;
} pd_batch_full_row;

/* Makes the event of the first of these rows again, and moves past it. False at their end, and for
 * a row with no event of the trace. With `only_payload`, a sample may have just its shape, flags,
 * record and `raw`. */
bool pd_batch_take_event(pd_trace *trace, pd_bytes *rows, bool only_payload, pd_event *event);

/* `selection` may be NULL. NULL when out of memory. */
pd_sink *pd_batch_sink_new(bool wants_records, const pd_selection *selection);

#endif
