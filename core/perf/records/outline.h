/* What is kept of a sample in place of its record, for a pass that ignores payloads. */
#ifndef PD_PERF_RECORDS_OUTLINE_H
#define PD_PERF_RECORDS_OUTLINE_H

#include "perf/order/segment_order.h"

typedef struct {
    uint64_t period;
    int32_t thread[2]; /* The pid and the tid. */
    int32_t cpu;
    const pd_shape *shape; /* An attr's own shape comes first, as a pipe may rename it. */
} pd_outline;

/* Returns an outline for each of a segment's entries, which must all be samples. The caller frees
 * them. It is NULL if any sample's attr is not usual, or when out of memory. */
pd_outline *pd_outline_samples(const pd_perf *perf, const uint8_t *segment, const pd_entry *entries,
                               size_t count);

/* Sets every member of the event except `time` and `comm`. */
PD_HOT_INLINE void pd_read_outline(const pd_attr *attr, const pd_outline *outline,
                                   pd_event *event) {
    event->id = event->ip = 0;
    event->period = outline->period;
    event->position = PD_NO_POSITION;
    event->pid = outline->thread[0];
    event->cpu = outline->cpu;
    event->flags = attr->sample.flags & PD_OUTLINE_FLAGS;
    event->misc = 0;
    event->stack_key = 0;
    event->shape = PD_LIKELY(attr->type.shape) ? attr->type.shape : outline->shape;
    event->subject = NULL;
    event->record = (pd_bytes){0};
    event->raw = (pd_bytes){0};
    event->chain = (pd_bytes){0};
    event->tid = outline->thread[1];
}

#endif
