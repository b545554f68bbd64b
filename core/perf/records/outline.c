#include "perf/records/outline.h"

#include "perf/records/event.h"

PD_COLD const pd_shape *shape_of_payload(const pd_attr *attr, pd_bytes record, bool swap) {
    pd_event event;
    event.flags = swap ? PD_IS_SWAPPED : 0;
    event.record = record;
    pd_read_payload(attr, record, swap, &event);
    return pd_eventheader_shape_of(attr->eventheader, event.raw.data, event.raw.size);
}

PD_HOT_INLINE bool outline_all(const pd_segment_order *order, const uint8_t *segment,
                               pd_outline *outline, bool swap) {
    pd_event_type *const *types = order->perf->trace->types.items;
    const pd_entry *entry = order->entries.items;
    for (const pd_entry *end = entry + order->entries.count; entry < end; entry++, outline++) {
        const pd_attr *attr = (const pd_attr *)types[entry->attr_index];
        if (PD_UNLIKELY(attr->is_off_cpu)) return false;
        const uint8_t *at = segment + entry->offset;
        outline->period = pd_sample_period(attr, at, swap);
        outline->pid = pd_load_small_part(at, attr->sample.tid, swap);
        outline->tid = pd_load_small_part(at + 4, attr->sample.tid, swap);
        outline->cpu = pd_load_small_part(at, attr->sample.cpu, swap);
        outline->flags = attr->sample.flags & PD_OUTLINE_FLAGS;
        outline->shape = attr->type.shape;
        if (PD_LIKELY(attr->type.shape)) continue;
        outline->shape = shape_of_payload(attr, (pd_bytes){at, entry->sample_size}, swap);
        if (!outline->shape) return false;
    }
    return true;
}

pd_outline *pd_outline_samples(pd_segment_order *order, const uint8_t *segment) {
    size_t count = order->entries.count;
    pd_outline *outlines = order->all_records ? NULL : malloc(count * sizeof *outlines);
    if (!outlines) return NULL;
    if (order->perf->swap ? outline_all(order, segment, outlines, true)
                          : outline_all(order, segment, outlines, false)) {
        pd_entry *entries = order->entries.items;
        for (size_t i = 0; i < count; i++) entries[i].offset = (uint32_t)i;
        return outlines;
    }
    free(outlines);
    return NULL;
}
