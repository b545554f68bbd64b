/* What is kept of a sample in place of its record, for a pass that ignores payloads. */
#ifndef PD_PERF_RECORDS_OUTLINE_H
#define PD_PERF_RECORDS_OUTLINE_H

#include "perf/order/segment_order.h"

typedef struct {
    uint64_t period;
    int32_t pid;
    int32_t tid;
    int32_t cpu;
    const pd_shape *shape;
    uint16_t flags;
} pd_outline;

/* Makes an outline for each of a segment's entries, which must be in file order, and replaces each
 * entry's offset by the index of its outline. The caller frees the result. It is NULL, with the
 * entries unchanged, if any of them needs its record, or when out of memory. */
pd_outline *pd_outline_samples(pd_segment_order *order, const uint8_t *segment);

PD_HOT_INLINE void pd_read_outline(pd_perf *perf, const pd_outline *outline, uint64_t key,
                                   pd_event *event) {
    event->time = key;
    event->id = event->ip = 0;
    event->period = outline->period;
    event->tid = outline->tid;
    event->position = PD_NO_POSITION;
    event->pid = outline->pid;
    event->cpu = outline->cpu;
    event->flags = outline->flags;
    event->misc = 0;
    event->stack_key = 0;
    event->shape = outline->shape;
    event->subject = NULL;
    event->record = event->raw = event->chain = (pd_bytes){0};
    event->comm =
        outline->flags & PD_HAS_TID ? pd_threads_name(&perf->threads, outline->tid, key) : NULL;
}

#endif
