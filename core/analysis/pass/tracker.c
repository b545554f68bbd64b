#include "analysis/pass/tracker.h"

/* Adds room for a tracker's state to each thread or CPU, and returns the offset of that room. */
static size_t add_room(size_t *size, size_t room) {
    size_t offset = (*size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    *size = offset + room;
    return offset;
}

bool pd_add_tracker(pd_pass *pass, uint8_t number, const pd_tracker_type *type) {
    pd_tracker *tracker = pd_arena_alloc(&pass->arena, 1, PD_MAX(type->size, sizeof *tracker));
    if (!tracker) return false;
    *tracker = (pd_tracker){.type = type,
                            .pass = pass,
                            .number = number,
                            .thread_offset = add_room(&pass->threads.size, type->thread_size),
                            .cpu_offset = add_room(&pass->cpus.size, type->cpu_size)};
    pass->trackers[number] = tracker;
    return true;
}

void pd_release_interval(pd_tracker *tracker, pd_interval *interval) {
    pd_pass *pass = tracker->pass;
    if (tracker->type->count_interval && !tracker->type->count_interval(tracker, interval)) return;
    if (pass->listener) pd_allocated(tracker, pass->listener(pass->companion, pass->job, interval));
}

void pd_hold_interval(pd_tracker *tracker, const pd_interval *interval) {
    pd_pass *pass = tracker->pass;
    uint64_t gap_end = pd_stays_on_cpu(interval) ? pd_see_cpu(&pass->cpus, interval->cpu)->gap_end
                                                 : pass->held.gap_end;
    pd_interval *place = pd_held_next_place(&pass->held);
    if (!pd_allocated(tracker, place)) return;
    if (place->kind) pd_release_interval(pass->trackers[place->tracker], place);
    *place = *interval;
    place->tracker = tracker->number;
    place->is_doubtful |= interval->start < gap_end;
}

void pd_release_held_intervals(pd_pass *pass) {
    for (size_t i = 0; i < pass->held.ring.count; i++) {
        pd_interval *interval = pd_held_at(&pass->held, i);
        if (interval->kind) pd_release_interval(pass->trackers[interval->tracker], interval);
    }
    pd_held_free(&pass->held);
}
