/* From one whole record to its event. */
#ifndef PD_PERF_RECORDS_EVENT_H
#define PD_PERF_RECORDS_EVENT_H

#include "eventheader/tracepoint.h"
#include "perf/order/record_frame.h"

typedef enum {
    PD_SAMPLE_IS_WHOLE,
    PD_SAMPLE_OVERRUNS,   /* The event has the parts before the one that does not fit. */
    PD_SAMPLE_HAS_COOKIE, /* Its user frames are deferred. The cookie follows `chain`. */
    PD_SAMPLE_LACKS_MEMORY,
} pd_sample_state;

/* In all of these, a sample's `record` holds at least the attr's fixed parts. */

PD_HOT_INLINE uint64_t pd_sample_period(const pd_attr *attr, const uint8_t *record, bool swap) {
    const pd_fixed_layout *layout = &attr->sample;
    return PD_LIKELY(layout->period) ? pd_load_u64(record + layout->period, swap) : attr->period;
}

PD_HOT_INLINE int32_t pd_sample_cpu(const pd_attr *attr, const uint8_t *record, bool swap) {
    return PD_LIKELY(attr->sample.cpu) ? (int32_t)pd_load_u32(record + attr->sample.cpu, swap) : 0;
}

/* This leaves out `time`, `position`, `comm`, `chain` and `raw`. `shape` is NULL if the payload
 * decides it. `is_usual` may be true if the attr's is, and spares some tests. */
PD_HOT_INLINE void pd_read_fixed_parts(const pd_attr *attr, pd_bytes record, bool swap,
                                       bool is_usual, pd_event *event) {
    const pd_fixed_layout *layout = &attr->sample;
    const uint8_t *at = record.data;
    bool has_thread = is_usual || layout->tid;
    const uint8_t *thread = at + layout->tid;
    event->id = PD_LIKELY(layout->id) ? pd_load_u64(at + layout->id, swap) : 0;
    event->period = pd_sample_period(attr, at, swap);
    event->ip = is_usual || layout->ip ? pd_load_u64(at + layout->ip, swap) : 0;
    event->cpu = pd_sample_cpu(attr, at, swap);
    event->pid = has_thread ? (int32_t)pd_load_u32(thread, swap) : 0;
    event->flags = layout->flags | (swap ? PD_IS_SWAPPED : 0);
    event->misc = pd_load_u16(at + 4, swap);
    event->stack_key = 0;
    event->shape = attr->type.shape;
    event->subject = NULL;
    event->record = record;
    event->tid = has_thread ? (int32_t)pd_load_u32(thread + 4, swap) : 0;
}

/* Sets `chain` and `raw` for an attr with `has_plain_raw`. False if the payload does not fit. */
PD_HOT_INLINE bool pd_read_plain_raw(const pd_attr *attr, pd_bytes record, bool swap,
                                     pd_event *event) {
    size_t raw_at = (size_t)attr->sample.size + sizeof(uint32_t);
    uint32_t raw_size = pd_load_u32(record.data + attr->sample.size, swap);
    event->chain = (pd_bytes){record.data, 0};
    event->raw = (pd_bytes){record.data + raw_at, raw_size};
    return (uint64_t)raw_at + raw_size <= record.size;
}

/* The same for any attr, of an event that has its fixed parts. */
pd_sample_state pd_read_chain_and_raw(const pd_attr *attr, pd_event *event);

/* Sets `chain`, `raw`, and the shape if the payload decides it. */
PD_HOT_INLINE pd_sample_state pd_read_sample_tail(const pd_attr *attr, pd_bytes record, bool swap,
                                                  pd_event *event) {
    bool is_plain = attr->has_plain_raw && pd_read_plain_raw(attr, record, swap, event);
    pd_sample_state state = is_plain ? PD_SAMPLE_IS_WHOLE : pd_read_chain_and_raw(attr, event);
    if (attr->type.shape) return state;
    event->shape = pd_eventheader_shape_of(attr->eventheader, event->raw.data, event->raw.size);
    return event->shape ? state : PD_SAMPLE_LACKS_MEMORY;
}

/* Sets every member of the event except `position`. */
pd_sample_state pd_read_sample(const pd_attr *attr, pd_bytes record, uint64_t key, bool swap,
                               pd_event *event);

/* The same for a record other than a sample. Returns false when out of memory. */
bool pd_read_other_record(pd_perf *perf, pd_bytes record, uint64_t key, pd_event *event);

/* As in pd_format. */
bool pd_perf_restore(pd_trace *trace, pd_bytes record, uint64_t time, pd_event *event);

#endif
