#include "perf/order/segment_order.h"

/* perf does not order a record whose time is all ones. */
#define NO_TIME UINT64_MAX

/* Where time goes back, another CPU's buffer has begun. Ending a segment of this size there spares
 * sorting it, and keeps it from overlapping every other segment of its round. */
enum { LEAST_RUN = 32 << 10 };

bool pd_segment_order_reserve(pd_segment_order *order, size_t size) {
    return pd_array_reserve(&order->entries, size / PD_RECORD_HEADER_SIZE + 1);
}

/* False for a sample that cannot be read, which is counted. */
static bool learn_id(pd_segment_order *order, const uint8_t *at, size_t size, uint64_t id) {
    const pd_attr *attr = pd_attr_of_sample(order->perf, (pd_bytes){at, size});
    if (!attr || size < attr->sample.size) {
        ++*(attr ? &order->short_samples : &order->unknown_ids);
        return false;
    }
    order->known[id % PD_KNOWN_ID_COUNT] =
        (pd_known_id){id, (uint16_t)attr->type.index, attr->sample.size, attr->sample.time};
    return true;
}

/* Stops at the first record that is not a whole sample of a known id. It calls nothing, so that all
 * of its state stays in registers. */
PD_HOT_INLINE size_t add_known_samples(pd_segment_order *order, pd_bytes segment, size_t at,
                                       size_t id_at, bool swap) {
    pd_entry *entry = order->entries.items + order->entries.count;
    uint64_t id_mask = id_at ? UINT64_MAX : 0;
    uint64_t key = order->key;
    while (segment.size - at >= PD_RECORD_HEADER_SIZE) {
        const uint8_t *record = segment.data + at;
        size_t size = pd_load_u16(record + 6, swap);
        if (pd_load_u32(record, swap) != PD_RECORD_SAMPLE || size > segment.size - at) break;
        uint64_t id = pd_load_u64(record + id_at, swap) & id_mask;
        const pd_known_id *known = &order->known[id % PD_KNOWN_ID_COUNT];
        if (known->id != id || known->least_size - 1U >= size) break;
        uint64_t time = pd_load_u64(record + known->time_at, swap);
        if (PD_LIKELY(known->time_at && time != NO_TIME)) {
            if (PD_UNLIKELY(time < key) && at >= LEAST_RUN) {
                order->ends_run = true;
                break;
            }
            key = time;
        }
        *entry++ = (pd_entry){key, (uint32_t)at, (uint16_t)size, known->attr_index};
        at += size;
    }
    order->entries.count = (size_t)(entry - order->entries.items);
    order->key = key;
    return at;
}

size_t pd_segment_order_add_samples(pd_segment_order *order, pd_bytes segment, size_t at,
                                    size_t *last) {
    bool swap = order->perf->swap;
    size_t id_at = pd_sample_id_offset(order->perf);
    order->ends_run = false;
    for (;;) {
        size_t end = swap ? add_known_samples(order, segment, at, id_at, true)
                          : add_known_samples(order, segment, at, id_at, false);
        if (end > at) *last = order->entries.items[order->entries.count - 1].offset;
        at = end;
        if (order->ends_run) return at;
        pd_bytes rest = {segment.data + at, segment.size - at};
        pd_record_frame frame;
        if (pd_frame_record(rest, swap, &frame) != PD_FRAME_WHOLE || frame.type != PD_RECORD_SAMPLE)
            return at;
        uint64_t id = id_at ? pd_load_u64(rest.data + id_at, swap) : 0;
        if (learn_id(order, rest.data, (size_t)frame.size, id)) continue;
        *last = at;
        at += (size_t)frame.size;
    }
}

void pd_segment_order_add_record(pd_segment_order *order, pd_bytes segment, size_t at,
                                 const pd_record_frame *frame) {
    pd_bytes record = {segment.data + at, (size_t)frame->size};
    const pd_attr *attr = pd_attr_of_trailer(order->perf, frame->type, record);
    uint64_t time = NO_TIME;
    if (attr && attr->trailer.time && pd_is_known_record(frame->type)) {
        time = pd_load_u64(record.data + record.size - attr->trailer.time, order->perf->swap);
    }
    if (time != NO_TIME) {
        order->key = time;
    } else if (pd_is_kernel_record(frame->type) && order->key < NO_TIME - 1) {
        order->key++;
    }
    order->greatest_key = PD_MAX(order->greatest_key, order->key);
    if (!order->all_records) return;
    order->entries.items[order->entries.count++] = (pd_entry){order->key, (uint32_t)at};
}

bool pd_segment_order_rebuild(pd_segment_order *order, pd_bytes segment, uint64_t key_before) {
    order->entries.count = 0;
    if (!pd_segment_order_reserve(order, segment.size)) return false;
    uint64_t key = order->key;
    order->key = key_before;
    pd_record_frame frame;
    for (size_t at = 0, last = 0;; at += (size_t)frame.size) {
        at = pd_segment_order_add_samples(order, segment, at, &last);
        pd_bytes rest = {segment.data + at, segment.size - at};
        if (order->ends_run || pd_frame_record(rest, order->perf->swap, &frame) != PD_FRAME_WHOLE)
            break;
        pd_segment_order_add_record(order, segment, at, &frame);
    }
    order->key = key;
    order->unknown_ids = order->short_samples = 0;
    return true;
}

static const pd_entry *end_of_run(const pd_entry *entry, const pd_entry *end) {
    if (entry == end) return end;
    for (entry++; entry < end && entry[-1].key <= entry->key;) entry++;
    return entry;
}

pd_key_range pd_segment_order_survey(pd_segment_order *order) {
    const pd_entry *entry = order->entries.items;
    const pd_entry *end = entry + order->entries.count;
    pd_key_range range = {UINT64_MAX, 0, end_of_run(entry, end) == end};
    if (range.is_sorted && entry < end) {
        range.least = entry->key;
        entry = end - 1;
    }
    for (; entry < end; entry++) {
        range.least = PD_MIN(range.least, entry->key);
        range.greatest = PD_MAX(range.greatest, entry->key);
    }
    order->greatest_key = PD_MAX(order->greatest_key, range.greatest);
    return range;
}

/* Merges each two sorted runs into one, and returns how many that leaves. */
static size_t merge_runs(const pd_entry *from, size_t count, pd_entry *to) {
    size_t runs = 0;
    for (const pd_entry *end = from + count; from < end; runs++) {
        const pd_entry *middle = end_of_run(from, end);
        const pd_entry *last = end_of_run(middle, end);
        const pd_entry *second = middle;
        while (from < middle && second < last) {
            bool is_second = second->key < from->key;
            *to++ = *(is_second ? second : from);
            second += is_second;
            from += !is_second;
        }
        while (from < middle) *to++ = *from++;
        while (second < last) *to++ = *second++;
        from = last;
    }
    return runs;
}

pd_entry *pd_segment_order_take(pd_segment_order *order, bool must_sort) {
    size_t count = order->entries.count;
    pd_entry *unsorted = order->entries.items;
    pd_entry *taken = malloc(PD_MAX(count, 1) * sizeof *taken);
    order->entries.count = 0;
    if (!taken) return NULL;
    if (!must_sort) {
        memcpy(taken, unsorted, count * sizeof *taken);
        return taken;
    }
    while (merge_runs(unsorted, count, taken) > 1) merge_runs(taken, count, unsorted);
    return taken;
}
