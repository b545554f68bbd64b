/* Holds intervals back before they are counted. A full buffer on one CPU hides events while the
 * other CPUs go on, and the record of that loss comes only once there is room again. */
#include "analysis/state.h"

enum { RING_SIZE = 1 << 16 };

static bool account_activity(pd_analysis *analysis, pd_ranking *slowest,
                             const pd_interval *interval) {
    pd_got(analysis, pd_durations_add(&interval->activity->durations, interval->start,
                                      pd_interval_duration(interval)));
    if (pd_ranking_wants(slowest, analysis->slowest, interval)) {
        pd_got(analysis,
               pd_ranking_add(slowest, analysis->slowest, (pd_ranked){.interval = *interval}));
    }
    return true;
}

static bool account(pd_analysis *analysis, pd_interval *interval) {
    switch (interval->kind) {
    case PD_SYSCALL:
        return !interval->is_doubtful &&
               account_activity(analysis, &analysis->syscalls.slowest, interval);
    case PD_SPAN: /* Its key ties its ends together, whatever was lost between them. */
        return account_activity(analysis, &analysis->spans.slowest, interval);
    case PD_LOST:
        return true;
    default:
        return pd_scheduling_account(analysis, interval);
    }
}

static void release(pd_analysis *analysis, pd_interval *interval) {
    if (account(analysis, interval) && analysis->listener) {
        pd_got(analysis, analysis->listener(analysis->companion, analysis->job, interval));
    }
}

void pd_backlog_add(pd_analysis *analysis, pd_interval interval) {
    pd_backlog *backlog = &analysis->backlog;
    /* A running thread can only be cut short on its own CPU. */
    uint64_t gap_end = interval.kind == PD_RUNNING ? pd_seen_cpu_at(analysis, interval.cpu)->gap_end
                                                   : backlog->gap_end;
    interval.is_doubtful |= interval.start < gap_end;
    if (interval.kind == PD_SPAN) {
        release(analysis, &interval);
    } else if (backlog->ring.count < RING_SIZE) {
        pd_got(analysis, pd_array_push(&backlog->ring, interval));
    } else {
        release(analysis, &backlog->ring.items[backlog->oldest]);
        backlog->ring.items[backlog->oldest] = interval;
        backlog->oldest = (backlog->oldest + 1) % RING_SIZE;
    }
}

void pd_backlog_drain(pd_analysis *analysis) {
    pd_backlog *backlog = &analysis->backlog;
    for (size_t i = 0; i < backlog->ring.count; i++) {
        release(analysis, &backlog->ring.items[(backlog->oldest + i) % RING_SIZE]);
    }
    pd_array_free(&backlog->ring);
}

static void cast_doubt(pd_backlog *backlog, const pd_interval *gap) {
    for (size_t i = backlog->ring.count; i-- > 0;) {
        pd_interval *held = &backlog->ring.items[(backlog->oldest + i) % RING_SIZE];
        if (held->end <= gap->start) break;
        held->is_doubtful |=
            held->start < gap->end && (held->kind != PD_RUNNING || held->cpu == gap->cpu);
    }
}

/* The record precedes the first sample that fitted again, but may be stamped a little after it. */
static pd_interval gap_before(const pd_event *record, const pd_seen_cpu *cpu) {
    pd_interval gap = {.kind = PD_LOST, .cpu = pd_event_cpu(record), .end = record->time};
    bool has_position = record->position != PD_NO_POSITION;
    bool is_overtaken = has_position && cpu->last_position > record->position;
    gap.start = is_overtaken || !has_position ? cpu->previous_time : cpu->last_time;
    if (is_overtaken) gap.end = cpu->last_time;
    return gap;
}

void pd_on_lost(pd_analysis *analysis, const pd_mark *mark) {
    pd_backlog *backlog = &analysis->backlog;
    uint64_t count = pd_add_capped(0, mark->fields[0]->u);
    backlog->lost[mark->variant] = pd_add_capped(backlog->lost[mark->variant], count);
    if (mark->variant != PD_LOST_IN_BUFFER || !(mark->event->flags & PD_HAS_TIME)) return;

    pd_seen_cpu *cpu = pd_seen_cpu_at(analysis, pd_event_cpu(mark->event));
    pd_interval gap = gap_before(mark->event, cpu);
    gap.value = (int64_t)count;
    if (gap.start == 0) gap.start = analysis->first_time;
    gap.start = PD_MIN(PD_MAX(gap.start, cpu->gap_end), gap.end);
    cast_doubt(backlog, &gap);
    cpu->gap_end = PD_MAX(cpu->gap_end, gap.end);
    backlog->gap_end = PD_MAX(backlog->gap_end, gap.end);
    if (pd_chooses(analysis, &gap, true)) release(analysis, &gap);
}
