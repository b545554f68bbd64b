#include "analysis/intervals/held_intervals.h"

void pd_held_note_gap(pd_held_intervals *held, const pd_interval *gap) {
    for (size_t i = held->ring.count; i-- > 0;) {
        pd_interval *interval = pd_held_at(held, i);
        if (interval->end <= gap->start) break;
        interval->is_doubtful |=
            interval->start < gap->end && (!pd_stays_on_cpu(interval) || interval->cpu == gap->cpu);
    }
    held->gap_end = PD_MAX(held->gap_end, gap->end);
}
