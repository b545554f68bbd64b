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

/* Sets `chain` and `raw`, from the parts after the fixed ones. */
pd_sample_state pd_read_sample_tail(const pd_attr *attr, pd_event *event);

PD_HOT_INLINE uint64_t pd_load_part(const uint8_t *record, size_t at, bool swap) {
    uint64_t value = pd_load_u64(record + at, swap);
    return at ? value : 0;
}

PD_HOT_INLINE int32_t pd_load_small_part(const uint8_t *record, size_t at, bool swap) {
    uint32_t value = pd_load_u32(record + at, swap);
    return at ? (int32_t)value : 0;
}

PD_HOT_INLINE uint64_t pd_sample_period(const pd_attr *attr, const uint8_t *record, bool swap) {
    return attr->sample.period ? pd_load_u64(record + attr->sample.period, swap) : attr->period;
}

/* As pd_read_sample_tail(), with a short way for a tracepoint's usual layout. */
PD_HOT_INLINE pd_sample_state pd_read_payload(const pd_attr *attr, pd_bytes record, bool swap,
                                              pd_event *event) {
    size_t raw_at = (size_t)attr->sample.size + sizeof(uint32_t);
    size_t raw_size = pd_load_u32(record.data + attr->sample.size, swap);
    if (!attr->has_plain_raw || raw_at > record.size || raw_size > record.size - raw_at)
        return pd_read_sample_tail(attr, event);
    event->chain = (pd_bytes){record.data, 0};
    event->raw = (pd_bytes){record.data + raw_at, raw_size};
    return PD_SAMPLE_IS_WHOLE;
}

/* `record` holds at least the attr's fixed parts. This sets every member of the event except
 * `position`. */
PD_HOT_INLINE pd_sample_state pd_read_sample(const pd_attr *attr, pd_bytes record, uint64_t key,
                                             bool swap, pd_event *event) {
    const pd_fixed_layout *layout = &attr->sample;
    const uint8_t *at = record.data;
    event->time = key;
    event->id = pd_load_part(at, layout->id, swap);
    event->ip = pd_load_part(at, layout->ip, swap);
    event->period = pd_sample_period(attr, at, swap);
    event->cpu = pd_load_small_part(at, layout->cpu, swap);
    event->flags = layout->flags | (swap ? PD_IS_SWAPPED : 0);
    event->misc = pd_load_u16(at + 4, swap);
    event->stack_key = 0;
    event->subject = NULL;
    event->record = record;
    if (PD_LIKELY(layout->tid)) {
        int32_t tid = (int32_t)pd_load_u32(at + layout->tid + 4, swap);
        event->pid = (int32_t)pd_load_u32(at + layout->tid, swap);
        event->tid = tid;
        event->comm = pd_threads_name(&attr->perf->threads, tid, key);
    } else {
        event->tid = event->pid = 0;
        event->comm = NULL;
    }
    pd_sample_state state = pd_read_payload(attr, record, swap, event);
    event->shape = attr->type.shape;
    if (PD_LIKELY(event->shape)) return state;
    event->shape = pd_eventheader_shape_of(attr->eventheader, event->raw.data, event->raw.size);
    return event->shape ? state : PD_SAMPLE_LACKS_MEMORY;
}

/* The same for a record other than a sample. Returns false when out of memory. */
bool pd_read_other_record(pd_perf *perf, pd_bytes record, uint64_t key, pd_event *event);

/* As in pd_format. */
bool pd_perf_restore(pd_trace *trace, pd_bytes record, uint64_t time, pd_event *event);

#endif
