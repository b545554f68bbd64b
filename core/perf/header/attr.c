#include "perf/header/attr.h"

#include "perf/recording.h"

uint64_t pd_attr_word(const pd_attr *attr, size_t offset, size_t size) {
    if (offset + size > attr->bytes.size) return 0;
    return pd_load_uint(attr->bytes.data + offset, size, attr->perf->swap);
}

/* A big-endian compiler fills bit-fields from the top of the word down. */
static uint64_t read_flags(const pd_attr *attr) {
    uint64_t word = pd_attr_word(attr, 40, 8);
    if (!attr->perf->swap) return word;
    uint64_t flags = 0;
    for (unsigned bit = 0; bit < 64; bit++) flags |= (word >> (63 - bit) & 1) << bit;
    return flags;
}

static void place(pd_fixed_layout *layout, uint8_t *part, bool is_present, uint16_t flags) {
    if (!is_present) return;
    *part = layout->size;
    layout->size += sizeof(uint64_t);
    layout->flags |= flags;
}

static pd_fixed_layout plan_sample(uint64_t type) {
    pd_fixed_layout layout = {.size = PD_RECORD_HEADER_SIZE, .flags = PD_IS_SAMPLE | PD_HAS_PERIOD};
    uint8_t second_id;
    place(&layout, &layout.id, type & PD_SAMPLE_IDENTIFIER, PD_HAS_ID);
    place(&layout, &layout.ip, type & PD_SAMPLE_IP, PD_HAS_IP);
    place(&layout, &layout.tid, type & PD_SAMPLE_TID, PD_HAS_PID | PD_HAS_TID);
    place(&layout, &layout.time, type & PD_SAMPLE_TIME, PD_HAS_TIME);
    place(&layout, &layout.addr, type & PD_SAMPLE_ADDR, 0);
    place(&layout, layout.id ? &second_id : &layout.id, type & PD_SAMPLE_ID, PD_HAS_ID);
    place(&layout, &layout.stream_id, type & PD_SAMPLE_STREAM_ID, 0);
    place(&layout, &layout.cpu, type & PD_SAMPLE_CPU, PD_HAS_CPU);
    place(&layout, &layout.period, type & PD_SAMPLE_PERIOD, 0);
    if (type & PD_SAMPLE_CALLCHAIN) layout.flags |= PD_HAS_CALLCHAIN;
    if (type & PD_SAMPLE_RAW) layout.flags |= PD_HAS_RAW;
    return layout;
}

static pd_fixed_layout plan_trailer(uint64_t type) {
    /* Offsets count back from the record's end, so the last word is at 8. */
    pd_fixed_layout layout = {.size = sizeof(uint64_t)};
    uint8_t second_id;
    place(&layout, &layout.id, type & PD_SAMPLE_IDENTIFIER, PD_HAS_ID);
    place(&layout, &layout.cpu, type & PD_SAMPLE_CPU, PD_HAS_CPU);
    place(&layout, &layout.stream_id, type & PD_SAMPLE_STREAM_ID, 0);
    place(&layout, layout.id ? &second_id : &layout.id, type & PD_SAMPLE_ID, PD_HAS_ID);
    place(&layout, &layout.time, type & PD_SAMPLE_TIME, PD_HAS_TIME);
    place(&layout, &layout.tid, type & PD_SAMPLE_TID, PD_HAS_PID | PD_HAS_TID);
    layout.size -= sizeof(uint64_t);
    return layout;
}

/* A generic hardware or cache event may name a PMU in the upper half of its config. Any type that
 * the ABI does not fix is a PMU's own number, and so is the raw type. */
static uint32_t pmu_of(const pd_attr *attr) {
    uint32_t type = attr->event_type;
    if (type == PD_TYPE_HARDWARE || type == PD_TYPE_CACHE) return (uint32_t)(attr->config >> 32);
    return type == PD_TYPE_RAW || type > PD_TYPE_BREAKPOINT ? type : 0;
}

pd_attr *pd_perf_add_attr(pd_perf *perf, pd_bytes bytes, pd_problem *error) {
    pd_trace *trace = perf->trace;
    if (trace->types.count == PD_MAX_ATTRS) {
        pd_fail(error, "limit", PD_NO_OFFSET, "The recording has over %d kinds of event.",
                PD_MAX_ATTRS);
        return NULL;
    }
    pd_attr *attr = pd_arena_new(&trace->arena, pd_attr, 1);
    if (attr) attr->bytes = pd_arena_copy(&trace->arena, bytes);
    if (!attr || trace->arena.failed || !pd_trace_add_type(trace, &attr->type)) {
        pd_fail_out_of_memory(error);
        return NULL;
    }
    attr->perf = perf;
    attr->event_type = (uint32_t)pd_attr_word(attr, 0, 4);
    attr->config = pd_attr_word(attr, 8, 8);
    attr->type.pmu = pmu_of(attr);
    attr->period = pd_attr_word(attr, 16, 8);
    attr->sample_type = pd_attr_word(attr, 24, 8);
    attr->read_format = pd_attr_word(attr, 32, 8);
    attr->flags = read_flags(attr);
    attr->sample = plan_sample(attr->sample_type);
    attr->is_usual = !perf->swap && attr->sample.ip && attr->sample.tid;
    attr->has_plain_raw = (attr->sample_type &
                           (PD_SAMPLE_READ | PD_SAMPLE_CALLCHAIN | PD_SAMPLE_RAW)) == PD_SAMPLE_RAW;
    attr->trailer = plan_trailer(pd_attr_flag(attr, PD_FLAG_SAMPLE_ID_ALL) ? attr->sample_type : 0);
    perf->has_times |= attr->sample.time != 0;
    perf->tracks_threads |= pd_attr_flag(attr, PD_FLAG_COMM);
    perf->must_scan_first |= pd_attr_flag(attr, PD_FLAG_WRITE_BACKWARD);
    if (attr->sample_type & ~(uint64_t)PD_SAMPLE_KNOWN_BITS) {
        pd_warn(&trace->warnings, "unknown-sample-fields", 1, PD_NO_OFFSET,
                "Samples have fields newer than this reader (sample_type 0x%llx). Values stored "
                "after such a field may be wrong.",
                (unsigned long long)attr->sample_type);
    }
    return attr;
}

bool pd_attr_add_ids(pd_attr *attr, pd_bytes ids) {
    pd_cursor cursor = pd_cursor_over(ids, attr->perf->swap);
    while (cursor.left >= sizeof(uint64_t)) {
        uint64_t id = pd_take_u64(&cursor);
        if (pd_perf_attr_by_id(attr->perf, id) == attr) continue;
        if (!pd_array_push(&attr->ids, id)) return false;
        if (!pd_map_set(&attr->perf->attrs_by_id, id, attr->type.index + 1)) return false;
    }
    return true;
}

pd_bytes pd_attr_take_read(const pd_attr *attr, pd_cursor *cursor) {
    const uint8_t *start = cursor->at;
    uint64_t format = attr->read_format;
    size_t times =
        !!(format & PD_READ_TOTAL_TIME_ENABLED) + !!(format & PD_READ_TOTAL_TIME_RUNNING);
    size_t words = 1 + !!(format & PD_READ_ID) + !!(format & PD_READ_LOST);
    uint64_t counters = format & PD_READ_GROUP ? pd_take_u64(cursor) : 1;
    pd_take_items(cursor, times, sizeof(uint64_t));
    pd_take_items(cursor, counters, words * sizeof(uint64_t));
    return (pd_bytes){start, cursor->overrun ? 0 : (size_t)(cursor->at - start)};
}
