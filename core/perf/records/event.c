#include "perf/records/event.h"

#include "perf/header/metadata.h"
#include "perf/records/sideband.h"

enum { WORD = sizeof(uint64_t) };

static bool is_known(const pd_perf *perf, int32_t pid, int32_t tid) {
    return pd_map_get(&perf->known_threads, pd_thread_key(pid, tid));
}

/* An off-CPU payload packs its two ids into one word. From perf 6.16 until it was fixed, the BPF
 * program put them in one order and the closing totals in the other, and nothing says which. */
static bool has_tid_first(const pd_perf *perf, const pd_event *event, int32_t first,
                          int32_t second) {
    if (is_known(perf, first, second)) return false;
    if (is_known(perf, second, first)) return true;
    /* A total always has the pid in the low half of the word. */
    if (!pd_is_true_time(event->time)) return pd_event_swapped(event);
    if (is_known(perf, first, first)) return false;
    /* A process is older than its threads, so its id is lower unless ids have wrapped around. */
    return is_known(perf, second, second) || second < first;
}

/* A BPF program writes these samples as the waiting thread comes back, while another thread is
 * still running. */
PD_COLD pd_sample_state read_off_cpu(const pd_attr *attr, pd_event *event) {
    pd_cursor payload = pd_cursor_over(event->raw, pd_event_swapped(event));
    int32_t first = (int32_t)pd_take_u32(&payload);
    int32_t second = (int32_t)pd_take_u32(&payload);
    uint64_t period = pd_take_u64(&payload);
    pd_bytes chain = pd_take_items(&payload, pd_take_u64(&payload), WORD);
    if (payload.overrun) return PD_SAMPLE_OVERRUNS;
    event->flags |= PD_HAS_PID | PD_HAS_TID | PD_HAS_IP | PD_HAS_CALLCHAIN;
    bool is_tid_first = has_tid_first(attr->perf, event, first, second);
    event->pid = is_tid_first ? second : first;
    event->tid = is_tid_first ? first : second;
    event->comm = pd_threads_name(&attr->perf->threads, (int32_t)event->tid, event->time);
    event->period = period;
    event->chain = chain;
    /* The first entry says that user frames follow. */
    event->ip = pd_event_chain_length(event) > 1 ? pd_event_chain_entry(event, 1) : 0;
    return PD_SAMPLE_IS_WHOLE;
}

pd_sample_state pd_read_chain_and_raw(const pd_attr *attr, pd_event *event) {
    const uint8_t *record = event->record.data;
    pd_bytes tail = {record + attr->sample.size, event->record.size - attr->sample.size};
    pd_cursor cursor = pd_cursor_over(tail, pd_event_swapped(event));
    event->chain = (pd_bytes){record, 0};
    event->raw = (pd_bytes){record, 0};
    if (attr->sample_type & PD_SAMPLE_READ) {
        /* Passing a copy lets the cursor itself stay in registers. */
        pd_cursor after = cursor;
        pd_attr_take_read(attr, &after);
        cursor = after;
    }
    if (attr->sample_type & PD_SAMPLE_CALLCHAIN) {
        event->chain = pd_take_items(&cursor, pd_take_u64(&cursor), WORD);
    }
    if (attr->sample_type & PD_SAMPLE_RAW) {
        event->raw = pd_take_bytes(&cursor, pd_take_u32(&cursor));
        if (attr->is_off_cpu) return read_off_cpu(attr, event);
    }
    size_t length = pd_event_chain_length(event);
    if (length >= 2 && pd_event_chain_entry(event, length - 2) == PD_CONTEXT_USER_DEFERRED) {
        event->chain.size -= WORD;
        if (!cursor.overrun) return PD_SAMPLE_HAS_COOKIE;
    }
    return cursor.overrun ? PD_SAMPLE_OVERRUNS : PD_SAMPLE_IS_WHOLE;
}

pd_sample_state pd_read_sample(const pd_attr *attr, pd_bytes record, uint64_t key, bool swap,
                               pd_event *event) {
    pd_read_fixed_parts(attr, record, swap, false, event);
    int32_t tid = (int32_t)event->tid;
    event->time = key;
    event->comm = attr->sample.tid ? pd_threads_name(&attr->perf->threads, tid, key) : NULL;
    return pd_read_sample_tail(attr, record, swap, event);
}

static void read_trailer(pd_perf *perf, const pd_fixed_layout *layout, pd_event *event) {
    const uint8_t *end = event->record.data + event->record.size;
    event->flags |= layout->flags;
    if (layout->id) event->id = pd_load_u64(end - layout->id, perf->swap);
    if (layout->cpu) event->cpu = (int32_t)pd_load_u32(end - layout->cpu, perf->swap);
    if (!layout->tid) return;
    event->pid = (int32_t)pd_load_u32(end - layout->tid, perf->swap);
    event->tid = (int32_t)pd_load_u32(end - layout->tid + 4, perf->swap);
    event->comm = pd_threads_name(&perf->threads, (int32_t)event->tid, event->time);
}

bool pd_read_other_record(pd_perf *perf, pd_bytes record, uint64_t key, pd_event *event) {
    uint32_t type = pd_load_u32(record.data, perf->swap);
    pd_cursor body = pd_record_body(perf, type, record);
    *event = (pd_event){
        .time = key,
        .flags = PD_HAS_RAW | (perf->swap ? PD_IS_SWAPPED : 0),
        .misc = pd_load_u16(record.data + 4, perf->swap),
        .record = record,
        .raw = {body.at, body.left},
        .chain = {record.data, 0},
    };
    const pd_attr *attr = pd_is_known_record(type) ? pd_attr_of_trailer(perf, type, record) : NULL;
    if (attr) read_trailer(perf, &attr->trailer, event);
    event->shape = pd_perf_record_shape(perf, type, event->misc, attr);
    return event->shape != NULL;
}

bool pd_perf_restore(pd_trace *trace, pd_bytes record, uint64_t time, pd_event *event) {
    pd_perf *perf = pd_perf_of(trace);
    if (record.size < PD_RECORD_HEADER_SIZE) return false;
    bool is_read = false;
    if (pd_load_u32(record.data, perf->swap) == PD_RECORD_SAMPLE) {
        const pd_attr *attr = pd_attr_of_sample(perf, record);
        is_read = attr && record.size >= attr->sample.size &&
                  pd_read_sample(attr, record, time, perf->swap, event) != PD_SAMPLE_LACKS_MEMORY;
    } else {
        is_read = pd_read_other_record(perf, record, time, event);
    }
    event->position = PD_NO_POSITION;
    return is_read;
}
