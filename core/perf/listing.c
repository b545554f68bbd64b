#include "perf/listing.h"

/* perf does not order a record whose time is all ones. */
#define NO_TIME UINT64_MAX

bool pd_listing_reserve(pd_listing *listing, size_t size) {
    return pd_array_reserve(&listing->entries, size / PD_RECORD_HEADER_SIZE + 1);
}

PD_HOT_INLINE size_t list_samples(pd_listing *listing, pd_bytes segment, size_t at, size_t *last,
                                  bool swap) {
    const pd_perf *perf = listing->perf;
    pd_entry *entry = listing->entries.items + listing->entries.count;
    uint64_t key = listing->key;
    uint64_t greatest_key = listing->greatest_key;
    size_t last_at = *last;
    while (segment.size - at >= PD_RECORD_HEADER_SIZE) {
        pd_bytes record = {segment.data + at, pd_load_u16(segment.data + at + 6, swap)};
        if (pd_load_u32(record.data, swap) != PD_RECORD_SAMPLE) break;
        if (record.size < PD_RECORD_HEADER_SIZE || record.size > segment.size - at) break;
        const pd_attr *attr = pd_attr_of_sample(perf, record, swap);
        if (PD_UNLIKELY(!attr)) {
            listing->unknown_ids++;
        } else if (PD_UNLIKELY(record.size < attr->sample.size)) {
            listing->short_samples++;
        } else {
            uint64_t time = pd_load_u64(record.data + attr->sample.time, swap);
            if (attr->sample.time && time != NO_TIME) key = time;
            greatest_key = PD_MAX(greatest_key, key);
            *entry++ = (pd_entry){key, (uint32_t)at, attr};
        }
        last_at = at;
        at += record.size;
    }
    listing->entries.count = (size_t)(entry - listing->entries.items);
    listing->key = key;
    listing->greatest_key = greatest_key;
    *last = last_at;
    return at;
}

size_t pd_list_samples(pd_listing *listing, pd_bytes segment, size_t at, size_t *last) {
    return listing->perf->swap ? list_samples(listing, segment, at, last, true)
                               : list_samples(listing, segment, at, last, false);
}

void pd_list_record(pd_listing *listing, pd_bytes segment, size_t at,
                    const pd_record_frame *frame) {
    pd_bytes record = {segment.data + at, (size_t)frame->size};
    const pd_attr *attr = pd_attr_of_trailer(listing->perf, frame->type, record);
    uint64_t time = NO_TIME;
    if (attr && attr->trailer.time && pd_is_known_record(frame->type)) {
        time = pd_load_u64(record.data + record.size - attr->trailer.time, listing->perf->swap);
    }
    if (time != NO_TIME) {
        listing->key = time;
    } else if (pd_is_kernel_record(frame->type) && listing->key < NO_TIME - 1) {
        listing->key++;
    }
    listing->greatest_key = PD_MAX(listing->greatest_key, listing->key);
    if (!listing->all_records) return;
    listing->entries.items[listing->entries.count++] = (pd_entry){listing->key, (uint32_t)at, NULL};
}

bool pd_list_segment(pd_listing *listing, pd_bytes segment) {
    if (!pd_listing_reserve(listing, segment.size)) return false;
    pd_record_frame frame;
    for (size_t at = 0, last = 0;; at += (size_t)frame.size) {
        at = pd_list_samples(listing, segment, at, &last);
        pd_bytes rest = {segment.data + at, segment.size - at};
        if (pd_frame_record(rest, listing->perf->swap, &frame) != PD_FRAME_WHOLE) return true;
        pd_list_record(listing, segment, at, &frame);
    }
}

static const pd_entry *end_of_run(const pd_entry *entry, const pd_entry *end) {
    if (entry == end) return end;
    for (entry++; entry < end && entry[-1].key <= entry->key;) entry++;
    return entry;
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

pd_entry *pd_listing_take(pd_listing *listing, bool sorted) {
    size_t count = listing->entries.count;
    pd_entry *listed = listing->entries.items;
    pd_entry *taken = malloc(PD_MAX(count, 1) * sizeof *taken);
    listing->entries.count = 0;
    if (!taken) return NULL;
    if (!sorted || end_of_run(listed, listed + count) == listed + count) {
        memcpy(taken, listed, count * sizeof *taken);
        return taken;
    }
    while (merge_runs(listed, count, taken) > 1) merge_runs(taken, count, listed);
    return taken;
}
