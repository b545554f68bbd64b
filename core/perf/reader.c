#include "perf/reader.h"

#include "perf/order/merge.h"
#include "perf/records/event.h"
#include "perf/usual_events.h"

enum { LONGEST_WAIT_FOR_CHAIN = 256 << 20 };

typedef struct {
    pd_reader base;
    pd_perf *perf;
    pd_scanner scanner;
    pd_merge merge;
    pd_deferred deferred;
    uint64_t limit;      /* Records up to this key may be released now. */
    uint64_t next_limit; /* Becomes the limit when the round ends. */
    uint64_t last_limit;
    size_t prefetched; /* How many more events may be made before prefetching again. */
    /* Waiting for a deferred callchain makes the scan run ahead, which can move a late event. So
     * that all passes agree, each must then look at every sample's chain. */
    bool defers_chains;
    bool has_passed_over; /* Since then, segments that have begun may be parked. */
    bool is_releasing;
    bool has_scanned_all;
    bool awaits_chain; /* The next sample awaits its deferred callchain, so scanning goes on. */
} perf_reader;

static pd_step release(perf_reader *reader, uint64_t limit) {
    reader->last_limit = reader->limit;
    reader->limit = limit;
    reader->is_releasing = true;
    reader->awaits_chain = false;
    if (pd_threads_settle(&reader->perf->threads, limit)) return PD_STEP_CONTINUE;
    return pd_task_out_of_memory(reader->base.task);
}

static void count_late(perf_reader *reader, const pd_scanned *segment) {
    const pd_segment_order *order = &reader->scanner.order;
    if (reader->merge.options.file_order || segment->keys.least >= reader->limit) return;
    for (size_t i = 0; i < order->entries.count; i++) {
        const pd_entry *entry = &order->entries.items[i];
        if (entry->key >= reader->limit || !entry->sample_size ||
            !pd_perf_attr(reader->perf, entry->attr_index)->sample.time) {
            continue;
        }
        pd_warn(reader->base.warnings, "late-events", 1,
                pd_position_offset(pd_scanned_position(segment, entry)),
                "Some samples were written too late to be put in time order. All of them were "
                "read, but each comes a little later than it should.");
    }
}

/* A round has one buffer of each CPU, so nothing after the next round is older than its newest
 * record. That does not hold where files are written side by side, or where a buffer is written
 * backwards. */
static pd_step scan(perf_reader *reader) {
    pd_task *task = reader->base.task;
    const pd_perf *perf = reader->perf;
    pd_scanned segment;
    pd_step step = pd_scanner_next(&reader->scanner, task, reader->base.warnings, &segment);
    if (step == PD_STEP_END) {
        reader->has_scanned_all = true;
        return release(reader, UINT64_MAX);
    }
    if (step != PD_STEP_CONTINUE || segment.bytes.size == 0) return step;
    count_late(reader, &segment);
    uint64_t greatest_key = reader->scanner.order.greatest_key;
    if (!perf->has_times) {
        step = release(reader, greatest_key);
    } else if (segment.ends_round && perf->trace->part_count == 1 && !perf->must_scan_first) {
        step = release(reader, reader->next_limit);
        reader->next_limit = greatest_key;
    }
    return step == PD_STEP_CONTINUE ? pd_merge_add(&reader->merge, task, &segment) : step;
}

typedef enum { GO_ON, STOP_AFTER, STOP_BEFORE } verdict;

static verdict join_user_frames(perf_reader *reader, const pd_segment *segment, pd_event *event) {
    bool swap = reader->perf->swap;
    uint64_t cookie = pd_event_chain_entry(event, pd_event_chain_length(event));
    bool may_wait = reader->defers_chains && !reader->has_scanned_all &&
                    reader->scanner.scanned_size - segment->arrival < LONGEST_WAIT_FOR_CHAIN;
    reader->awaits_chain =
        may_wait && pd_deferred_is_awaited(&reader->deferred, event, cookie, reader->limit);
    if (reader->awaits_chain) return STOP_BEFORE;
    pd_bytes merged = pd_deferred_merge(&reader->deferred, event, cookie);
    if (reader->deferred.merged.failed) pd_fail_out_of_memory(&reader->base.task->error);
    if (merged.size == 0) return GO_ON;
    pd_read_sample(pd_perf_attr(reader->perf, segment->next->attr_index), merged, event->time, swap,
                   event);
    event->position = PD_NO_POSITION;
    /* The next merge would overwrite this one. */
    return STOP_AFTER;
}

PD_COLD verdict mend_sample(perf_reader *reader, const pd_segment *segment, pd_sample_state state,
                            pd_event *event) {
    if (state == PD_SAMPLE_HAS_COOKIE) return join_user_frames(reader, segment, event);
    if (state == PD_SAMPLE_LACKS_MEMORY) {
        pd_fail_out_of_memory(&reader->base.task->error);
        return STOP_BEFORE;
    }
    pd_warn(reader->base.warnings, "malformed-record", 1, pd_event_offset(event),
            "In some samples, a stored length runs past the end of the sample. The fields from "
            "there on are empty.");
    return GO_ON;
}

PD_COLD pd_sample_state read_other(perf_reader *reader, const pd_segment *segment,
                                   pd_event *event) {
    pd_bytes bytes = segment->scanned.bytes;
    pd_bytes record = {bytes.data + segment->next->offset, bytes.size - segment->next->offset};
    pd_record_frame frame;
    bool is_whole = pd_frame_record(record, reader->perf->swap, &frame) == PD_FRAME_WHOLE;
    /* The record was whole when it was scanned, but the file may have changed since. */
    record.size = is_whole ? (size_t)frame.size : PD_RECORD_HEADER_SIZE;
    bool is_read = pd_read_other_record(reader->perf, record, segment->next->key, event);
    return is_read ? PD_SAMPLE_IS_WHOLE : PD_SAMPLE_LACKS_MEMORY;
}

/* Makes the event of the segment's next entry, whatever it is. */
static verdict make_any_event(perf_reader *reader, const pd_segment *segment, pd_event *event) {
    pd_perf *perf = reader->perf;
    const pd_entry *entry = segment->next;
    if (segment->outlines) {
        pd_read_outline(pd_perf_attr(perf, entry->attr_index),
                        &segment->outlines[entry - segment->entries], event);
        event->time = entry->key;
        event->comm = pd_threads_name(&perf->threads, (int32_t)event->tid, entry->key);
        return GO_ON;
    }
    pd_bytes record = {segment->scanned.bytes.data + entry->offset, entry->sample_size};
    pd_sample_state state = record.size ? pd_read_sample(pd_perf_attr(perf, entry->attr_index),
                                                         record, entry->key, perf->swap, event)
                                        : read_other(reader, segment, event);
    event->position = pd_scanned_position(&segment->scanned, entry);
    return state == PD_SAMPLE_IS_WHOLE ? GO_ON : mend_sample(reader, segment, state, event);
}

static pd_step end_release(perf_reader *reader) {
    reader->is_releasing = false;
    if (pd_deferred_forget_before(&reader->deferred, reader->last_limit)) return PD_STEP_CONTINUE;
    return pd_task_out_of_memory(reader->base.task);
}

static bool defers_chains(const pd_perf *perf) {
    for (size_t i = 0; i < perf->trace->types.count; i++) {
        if (pd_attr_flag(pd_perf_attr(perf, i), PD_FLAG_DEFER_CALLCHAIN)) return true;
    }
    return false;
}

static pd_step make_events(perf_reader *reader, pd_event *events, size_t capacity, size_t *count) {
    pd_merge *merge = &reader->merge;
    pd_task *task = reader->base.task;
    while (*count < capacity) {
        uint64_t bound = 0;
        pd_segment *segment = pd_merge_first(merge, reader->limit, &bound, &task->error);
        if (!segment) return *count ? PD_STEP_CONTINUE : end_release(reader);
        /* A stripe ends when segments of so many more bytes have begun. Every pass agrees on where
         * that is, without merging the entries in between. */
        uint32_t stripe_size = reader->base.stripe_size;
        uint32_t stripe = stripe_size ? (uint32_t)(merge->begun_size / stripe_size) : 0;
        if (stripe != reader->base.stripe) {
            if (*count == 0) reader->base.stripe = stripe;
            break;
        }
        if (stripe < reader->base.first_wanted_stripe && segment->entries &&
            !reader->defers_chains) {
            pd_merge_pass_over(merge, bound);
            reader->has_passed_over = true;
            continue;
        }
        /* Outputs end their chunks where a call does, so that must not depend on which segments are
         * parked. A call ends where any segment begins, and those that have begun are all loaded.
         */
        if (*count && (segment->next == segment->entries || !pd_segment_is_ready(segment))) break;
        if (!pd_segment_is_ready(segment)) return pd_merge_load(merge, task, segment);
        if (reader->has_passed_over && stripe >= reader->base.first_wanted_stripe) {
            pd_segment *parked = pd_merge_parked(merge);
            if (parked) return pd_merge_load(merge, task, parked);
            reader->has_passed_over = false;
        }
        pd_event *event = events + *count;
        verdict next = make_any_event(reader, segment, event);
        if (next == STOP_BEFORE) break;
        ++*count;
        segment->next++;
        pd_merge_advance(merge, segment);
        if (next == STOP_AFTER) break;
        event =
            pd_make_usual_events(reader->perf, &merge->begun, bound, event + 1, events + capacity);
        *count = (size_t)(event - events);
    }
    return PD_STEP_CONTINUE;
}

static pd_step next_events(pd_reader *base, pd_event *events, size_t capacity, size_t *count) {
    perf_reader *reader = (perf_reader *)base;
    *count = 0;
    if (!pd_merge_resume(&reader->merge, base->task)) return PD_STEP_FAILED;
    if (!reader->is_releasing && reader->has_scanned_all) return PD_STEP_END;
    if (!reader->is_releasing || reader->awaits_chain) return scan(reader);
    if (reader->prefetched == 0) {
        reader->prefetched = PD_MAX(capacity, reader->merge.begun.count);
        pd_tournament_prefetch(&reader->merge.begun, reader->prefetched);
    }
    pd_step step = make_events(reader, events, capacity, count);
    reader->prefetched -= PD_MIN(*count, reader->prefetched);
    return base->task->error.code ? PD_STEP_FAILED : step;
}

static void free_reader(pd_reader *base) {
    perf_reader *reader = (perf_reader *)base;
    pd_merge_free(&reader->merge);
    pd_scanner_free(&reader->scanner);
    pd_deferred_free(&reader->deferred);
    free(reader);
}

pd_reader *pd_perf_new_reader(pd_trace *trace, pd_read_options options) {
    perf_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return NULL;
    reader->base = (pd_reader){.next = next_events, .free = free_reader};
    reader->perf = pd_perf_of(trace);
    reader->defers_chains = defers_chains(reader->perf);
    options.ignores_payload &= !reader->defers_chains;
    pd_scanner_init(&reader->scanner, reader->perf, options.all_records);
    reader->scanner.deferred = &reader->deferred;
    reader->merge = (pd_merge){.scanner = &reader->scanner, .options = options};
    return &reader->base;
}
