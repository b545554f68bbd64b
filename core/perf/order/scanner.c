#include "perf/order/scanner.h"

#include "perf/records/sideband.h"

/* A large machine can write this many bytes of threads and maps before its first sample. Opening
 * need not read them. */
enum { LONGEST_PRELUDE = 4 << 20 };

/* The merge needs a segment of each CPU in memory at once, so many CPUs have to share this much. */
enum { SHARED_SIZE = 8 << 20, SMALLEST_SHARE = 32 << 10 };

/* The time of the totals that `perf record --off-cpu` adds after its last round. */
#define CLOSING_TIME (UINT64_MAX << 32)

/* What one call of pd_scanner_next() works with. */
typedef struct {
    pd_scanner *scanner;
    pd_task *task;
    pd_warnings *warnings;
    pd_record_window *window;
} scan;

void pd_scanner_init(pd_scanner *scanner, pd_perf *perf, bool all_records) {
    *scanner = (pd_scanner){.perf = perf, .order = {.perf = perf, .all_records = all_records}};
    pd_record_window_restart(&scanner->file, perf->data_offset);
}

void pd_scanner_free(pd_scanner *scanner) {
    pd_block_release(scanner->file.block);
    pd_block_release(scanner->inflated.block);
    pd_inflater_free(&scanner->inflater);
    pd_array_free(&scanner->order.entries);
}

static bool is_inflated(const scan *s) {
    return s->window == &s->scanner->inflated;
}

/* Messages give an inflated record the offset of the compressed record that carried it. */
static uint64_t file_offset(const scan *s, uint64_t stream_offset) {
    return is_inflated(s) ? s->scanner->inflater.offset : stream_offset;
}

static pd_step inflate_more(const scan *s, uint8_t *into, size_t room) {
    s->window->filled +=
        pd_inflate(&s->scanner->inflater, into, room, s->warnings, &s->task->error);
    return s->task->error.code ? PD_STEP_FAILED : PD_STEP_CONTINUE;
}

static pd_step refill(const scan *s) {
    pd_scanner *scanner = s->scanner;
    pd_record_window *window = s->window;
    size_t room = pd_record_window_make_room(window, &scanner->block_total);
    if (!room) return pd_task_out_of_memory(s->task);
    uint8_t *into = window->block->data + window->filled;
    if (is_inflated(s)) return inflate_more(s, into, room);
    uint64_t offset = window->block_offset + window->filled;
    uint64_t end = scanner->part == 0 ? scanner->perf->data_end : UINT64_MAX;
    window->has_ended = offset >= end;
    if (window->has_ended) return PD_STEP_CONTINUE;
    scanner->is_reading = true;
    return pd_task_read(s->task, (int32_t)scanner->part, offset, into, PD_MIN(room, end - offset));
}

static void warn_of_cut(const scan *s, uint64_t stream_offset) {
    s->scanner->is_between_rounds = false;
    if (s->scanner->perf->is_cut && s->scanner->part == 0) return;
    uint64_t offset = file_offset(s, stream_offset);
    pd_warn(s->warnings, "truncated", 1, offset,
            "The recording ends inside the record at offset %llu: the recorder was stopped, or the "
            "copy is incomplete. Every record before it was read.",
            (unsigned long long)offset);
}

static void lose_place(pd_record_window *window, bool was_cut) {
    window->is_lost = true;
    window->was_cut = was_cut;
    window->lost_at = pd_record_window_offset(window);
    /* If the last record's size was too large, it has swallowed good ones. */
    window->at =
        window->last_size ? window->at - window->last_size + PD_RECORD_HEADER_SIZE : window->at + 1;
    window->last_size = 0;
}

/* False when it needs more bytes. */
static bool find_place(const scan *s) {
    pd_record_window *window = s->window;
    size_t skipped = 0;
    bool found = pd_find_records(s->scanner->perf, pd_record_window_unread(window),
                                 window->has_ended, &skipped);
    window->at += skipped;
    if (!found && !window->has_ended) return false;
    window->is_lost = false;
    if (!found && window->was_cut) {
        warn_of_cut(s, window->lost_at);
        return true;
    }
    uint64_t size = PD_MAX(pd_record_window_offset(window), window->lost_at + 1) - window->lost_at;
    uint64_t offset = file_offset(s, window->lost_at);
    pd_warn(s->warnings, "damaged", size, offset,
            "Bytes that are not valid records were skipped, starting at offset %llu. The records "
            "around them "
            "were read.",
            (unsigned long long)offset);
    return true;
}

/* Steps over an AUXTRACE record that is not wanted, or too large to hold. */
static void begin_skip(const scan *s, uint64_t size) {
    pd_record_window *window = s->window;
    uint64_t offset = pd_record_window_offset(window);
    if (s->scanner->order.all_records) {
        pd_warn(s->warnings, "skipped-payload", 1, file_offset(s, offset),
                "An AUXTRACE record of over %d MB was skipped.", PD_MAX_RECORD_SIZE >> 20);
    }
    if (!is_inflated(s) && !window->has_ended) {
        /* Reading its last byte tells whether the file has it all. */
        pd_record_window_restart(window, offset + size - 1);
        size = 1;
    }
    window->to_skip = size;
    window->last_size = 0;
    window->lost_at = offset;
}

/* False when it needs more bytes. */
static bool skip(const scan *s) {
    pd_record_window *window = s->window;
    size_t size = (size_t)PD_MIN(window->to_skip, window->filled - window->at);
    window->at += size;
    window->to_skip -= size;
    if (window->to_skip && window->has_ended) {
        warn_of_cut(s, window->lost_at);
        window->to_skip = 0;
    }
    return window->to_skip == 0;
}

static bool is_compressed(uint32_t type) {
    return type == PD_RECORD_COMPRESSED || type == PD_RECORD_COMPRESSED2;
}

/* With --overwrite or --tail-synthesize, a pipe has its attrs after all of its samples. */
static bool may_end_prelude(const pd_scanner *scanner) {
    return scanner->prelude_only && scanner->perf->trace->types.count > 0;
}

/* Only a sample can tell the first file of a --threads folder from a file that `perf inject` has
 * made whole. */
static bool ends_prelude(const pd_perf *perf, uint32_t type) {
    return !pd_may_lack_parts(perf) && (is_compressed(type) || type == PD_RECORD_FINISHED_INIT ||
                                        type == PD_RECORD_STAT || type == PD_RECORD_FINISHED_ROUND);
}

/* A kernel record cannot be read before the attrs, so it and those after it wait for a later pass.
 */
static bool is_next_to_note(pd_scanner *scanner, uint32_t type) {
    pd_perf *perf = scanner->perf;
    bool is_kernels = pd_is_kernel_record(type);
    bool is_next = scanner->other_records[is_kernels]++ == perf->noted_records[is_kernels] &&
                   (!is_kernels || perf->trace->types.count > 0);
    perf->noted_records[is_kernels] += is_next;
    return is_next;
}

static bool take_record(const scan *s, const pd_record_frame *frame, pd_bytes record,
                        uint64_t stream_offset) {
    pd_scanner *scanner = s->scanner;
    pd_perf *perf = scanner->perf;
    uint64_t offset = file_offset(s, stream_offset);
    scanner->is_between_rounds |= frame->type == PD_RECORD_FINISHED_INIT ||
                                  frame->type == PD_RECORD_FINISHED_ROUND ||
                                  frame->type == PD_RECORD_STAT_ROUND;
    if (frame->type == PD_RECORD_AUXTRACE) return true;
    if (is_compressed(frame->type)) {
        if (is_inflated(s)) return true;
        pd_inflater_feed(&scanner->inflater, record, perf->swap, offset, s->warnings);
        return true;
    }
    scanner->has_met_synthesized |=
        frame->type == PD_RECORD_MMAP ||
        (!pd_is_kernel_record(frame->type) && frame->type != PD_RECORD_FINISHED_ROUND);
    pd_count_losses(perf, frame, record, offset, s->warnings);
    uint64_t key = scanner->order.key;
    if (frame->type == PD_RECORD_CALLCHAIN_DEFERRED && scanner->deferred &&
        !pd_deferred_keep(scanner->deferred, perf, record, key)) {
        return pd_fail_out_of_memory(&s->task->error);
    }
    return !is_next_to_note(scanner, frame->type) ||
           pd_note_record(perf, frame, record, key, &s->task->error);
}

static void warn_of_bad_samples(const scan *s, uint64_t offset) {
    pd_segment_order *order = &s->scanner->order;
    pd_warn(s->warnings, "unknown-event-id", order->unknown_ids, offset,
            "Some samples belong to no event that the recording describes, and were skipped.");
    pd_warn(s->warnings, "malformed-record", order->short_samples, offset,
            "Some samples are too short for the fields that they should have, and were skipped.");
    order->unknown_ids = order->short_samples = 0;
}

/* Runs are counted for as long as they begin before the first of them ends. */
static void count_runs(pd_scanner *scanner, bool starts_run, pd_key_range keys) {
    if (starts_run) {
        bool overlaps = keys.least <= scanner->end_of_first_run;
        scanner->overlapping_runs = overlaps ? scanner->overlapping_runs + 1 : 0;
    }
    if (scanner->overlapping_runs == 0) scanner->end_of_first_run = keys.greatest;
}

/* Cuts a segment of one or more whole records, which ends with a round, a compressed record or a
 * CPU's buffer. */
static pd_step cut_segment(const scan *s, size_t first_size, pd_scanned *segment) {
    pd_scanner *scanner = s->scanner;
    pd_segment_order *order = &scanner->order;
    pd_bytes bytes = pd_record_window_unread(s->window);
    size_t share = SHARED_SIZE / (1 + scanner->overlapping_runs + scanner->part);
    share = PD_MAX(share, SMALLEST_SHARE);
    if (scanner->perf->trace->stripe_size) share = scanner->perf->trace->stripe_size;
    bytes.size = PD_MIN(bytes.size, PD_MAX(share, first_size));
    bool starts_run = order->ends_run;
    uint64_t offset = pd_record_window_offset(s->window);
    if (!pd_segment_order_reserve(order, bytes.size)) return pd_task_out_of_memory(s->task);
    size_t at = 0;
    size_t last = 0;
    pd_record_frame frame = {0};
    while (!segment->ends_round && !is_compressed(frame.type)) {
        size_t end_of_samples = pd_segment_order_add_samples(order, bytes, at, &last);
        scanner->has_met_sample |= end_of_samples > at;
        if (end_of_samples > at && order->key < CLOSING_TIME) scanner->is_between_rounds = false;
        scanner->has_ended = may_end_prelude(scanner) && end_of_samples > at;
        at = end_of_samples;
        pd_bytes record = {bytes.data + at, bytes.size - at};
        if (scanner->has_ended || order->ends_run) break;
        if (pd_frame_record(record, scanner->perf->swap, &frame) != PD_FRAME_WHOLE) break;
        record.size = (size_t)frame.size;
        pd_segment_order_add_record(order, bytes, at, &frame);
        if (!take_record(s, &frame, record, offset + at)) return PD_STEP_FAILED;
        /* A payload may look like records, so the search after damage must not start inside it. */
        last = frame.type == PD_RECORD_AUXTRACE ? at + record.size : at;
        at += record.size;
        segment->ends_round = frame.type == PD_RECORD_FINISHED_ROUND;
        scanner->has_ended = may_end_prelude(scanner) && ends_prelude(scanner->perf, frame.type);
        if (scanner->has_ended) break;
    }
    warn_of_bad_samples(s, file_offset(s, offset));
    s->window->at += at;
    s->window->last_size = at - last;
    scanner->scanned_size += at;
    scanner->has_ended |= may_end_prelude(scanner) && !scanner->has_met_sample &&
                          scanner->scanned_size > LONGEST_PRELUDE;
    segment->keys = pd_segment_order_survey(order);
    count_runs(scanner, starts_run, segment->keys);
    segment->block = s->window->block;
    segment->bytes = (pd_bytes){bytes.data, at};
    if (!is_inflated(s))
        segment->position = (uint64_t)scanner->part << PD_POSITION_PART_SHIFT | offset;
    return PD_STEP_CONTINUE;
}

/* False when the window needs more bytes, or has ended with none left. */
static bool advance_window(const scan *s, pd_scanned *segment, pd_step *step) {
    pd_record_window *window = s->window;
    if (window->to_skip) return skip(s);
    if (window->is_lost) return find_place(s);
    pd_record_frame frame;
    pd_framing framing =
        pd_frame_record(pd_record_window_unread(window), s->scanner->perf->swap, &frame);
    bool is_unwanted = !s->scanner->order.all_records || frame.size > PD_MAX_RECORD_SIZE;
    if (framing == PD_FRAME_WHOLE) {
        *step = cut_segment(s, (size_t)frame.size, segment);
    } else if (frame.type == PD_RECORD_AUXTRACE && (is_unwanted || window->has_ended)) {
        begin_skip(s, frame.size);
    } else if (framing == PD_FRAME_DAMAGED || (window->has_ended && window->at < window->filled)) {
        lose_place(window, framing == PD_FRAME_PARTIAL);
    } else {
        return false;
    }
    return true;
}

static pd_step end_part(pd_scanner *scanner) {
    if (!scanner->inflated.has_ended) {
        scanner->inflated.has_ended = true;
        return PD_STEP_CONTINUE;
    }
    scanner->has_ended =
        ++scanner->part >= scanner->perf->trace->part_count || scanner->prelude_only;
    scanner->perf->ends_within_round = !scanner->is_between_rounds;
    pd_record_window_restart(&scanner->file, 0);
    pd_record_window_restart(&scanner->inflated, 0);
    pd_inflater_free(&scanner->inflater);
    return PD_STEP_CONTINUE;
}

pd_step pd_scanner_next(pd_scanner *scanner, pd_task *task, pd_warnings *warnings,
                        pd_scanned *segment) {
    *segment = (pd_scanned){.position = PD_NO_POSITION, .key_before = scanner->order.key};
    scanner->order.entries.count = 0;
    if (scanner->has_ended) return PD_STEP_END;
    if (scanner->is_reading) {
        scanner->is_reading = false;
        scanner->file.filled += task->request.received;
        scanner->file.has_ended = task->request.received == 0;
    }
    pd_step step = PD_STEP_CONTINUE;
    scan s = {scanner, task, warnings, &scanner->inflated};
    if (advance_window(&s, segment, &step)) return step;
    if (scanner->inflater.is_busy) return refill(&s);
    if (scanner->inflater.is_broken && s.window->block) pd_record_window_restart(s.window, 0);
    s.window = &scanner->file;
    if (advance_window(&s, segment, &step)) return step;
    return s.window->has_ended ? end_part(scanner) : refill(&s);
}
