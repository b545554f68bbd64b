#include "analysis/timeline/interval_track.h"

typedef struct {
    uint64_t start;
    /* This one's duration and all before it, which gives any run's total by a subtraction. */
    uint64_t busy;
    int64_t value; /* For a state, the track's `work` up to its end. */
    const pd_thread_id *thread;
    pd_activity *activity; /* Or the waker, which shares its place in an interval. */
    int32_t cpu;
    uint32_t label : 24;
    uint32_t kind : 5;
    uint32_t is_wake_up : 1;
    uint32_t interrupt : 2;
} track_item;

PD_HOT_INLINE const track_item *item_at(const pd_interval_track *track, size_t index) {
    return pd_pages_at(&track->items, index, sizeof(track_item));
}

static uint64_t start_at(const void *track, size_t index) {
    return item_at(track, index)->start;
}

static uint64_t busy_through(const void *track, size_t index) {
    return item_at(track, index)->busy;
}

static uint64_t busy_before(const pd_interval_track *track, size_t index) {
    return index ? busy_through(track, index - 1) : 0;
}

static uint64_t end_at(const pd_interval_track *track, size_t index) {
    return start_at(track, index) + busy_through(track, index) - busy_before(track, index);
}

/* A timer fires a little early or late, so a gap of under half a period is no missed sample. */
static bool join_last(pd_interval_track *track, const pd_interval *tick, uint32_t label) {
    if (!track->items.count) return false;
    track_item *last = pd_pages_at(&track->items, track->items.count - 1, sizeof *last);
    uint64_t gap = tick->start - PD_MIN(track->end, tick->start);
    if (last->thread != tick->thread || last->cpu != tick->cpu || last->label != label ||
        gap > (tick->end - tick->start) / 2) {
        return false;
    }
    uint64_t end = PD_MAX(tick->end, track->end);
    last->busy = track->work = track->busy += end - track->end;
    last->value += tick->value;
    track->end = end;
    return true;
}

bool pd_interval_track_add(pd_interval_track *track, const pd_interval *interval, uint32_t label) {
    if (interval->kind == PD_SAMPLED && join_last(track, interval, label)) return true;
    track_item *item = pd_pages_add(&track->items, sizeof *item);
    if (!item) return false;
    uint64_t start = PD_MAX(interval->start, track->end);
    track->end = PD_MAX(interval->end, start);
    track->busy += track->end - start;
    if (!track->holds_states || interval->kind == PD_RUNNING) track->work += track->end - start;
    int64_t value = track->holds_states ? (int64_t)track->work : interval->value;
    *item = (track_item){
        start,         track->busy, value,          interval->thread,     interval->activity,
        interval->cpu, label,       interval->kind, interval->is_wake_up, interval->interrupt};
    return true;
}

pd_interval pd_interval_track_at(const pd_interval_track *track, size_t index) {
    const track_item *item = item_at(track, index);
    return (pd_interval){.start = item->start,
                         .end = end_at(track, index),
                         .value = item->value,
                         .thread = item->thread,
                         .activity = item->activity,
                         .cpu = item->cpu,
                         .kind = (uint8_t)item->kind,
                         .interrupt = (uint8_t)item->interrupt,
                         .is_wake_up = item->is_wake_up};
}

size_t pd_interval_track_find(const pd_interval_track *track, uint64_t time) {
    size_t index = pd_gallop(track, start_at, 0, track->items.count, time);
    return index - (index > 0 && end_at(track, index - 1) > time);
}

/* One pixel for the intervals from `first` up to `end`, labelled by the one at the middle of their
 * time, which is the longest wherever one dominates. */
static pd_slice merge(const pd_interval_track *track, const pd_viewport *view, uint32_t pixel,
                      size_t first, size_t end) {
    uint64_t from = pd_pixel_start(view, pixel);
    uint64_t to = pd_pixel_start(view, pixel + 1);
    uint64_t before = busy_before(track, first);
    uint64_t busy = busy_through(track, end - 1) - before;
    size_t middle = pd_gallop(track, busy_through, first, end - 1, before + (busy + 1) / 2);
    uint64_t outside =
        (from - PD_MIN(start_at(track, first), from)) + (PD_MAX(end_at(track, end - 1), to) - to);
    float fill = (float)(busy - PD_MIN(outside, busy)) / (float)PD_MAX(to - from, 1);
    return (pd_slice){pixel, pixel + 1, item_at(track, middle)->label, (uint32_t)(end - first),
                      fill};
}

size_t pd_interval_track_draw(const pd_interval_track *track, const pd_viewport *view,
                              pd_slice *slices) {
    size_t count = 0;
    size_t next = pd_interval_track_find(track, view->from);
    while (next < track->items.count && start_at(track, next) < view->to) {
        uint32_t pixel = pd_pixel_of(view, start_at(track, next));
        size_t end = pd_gallop(track, start_at, next + 1, track->items.count,
                               pd_pixel_start(view, pixel + 1));
        /* Only the last that starts in a pixel can reach beyond it. The pixel in which it ends
         * belongs to the intervals after it. */
        uint32_t right = pd_pixel_of(view, end_at(track, end - 1));
        bool is_wide = right > pixel + 1;
        if (next < end - is_wide)
            slices[count++] = merge(track, view, pixel++, next, end - is_wide);
        if (is_wide)
            slices[count++] = (pd_slice){pixel, right, item_at(track, end - 1)->label, 1, 1};
        next = end;
    }
    return count;
}

static uint64_t work_before(const pd_interval_track *track, size_t index) {
    if (!track->holds_states || !index) return busy_before(track, index);
    return (uint64_t)item_at(track, index - 1)->value;
}

static bool is_work(const pd_interval_track *track, size_t index) {
    return !track->holds_states || item_at(track, index)->kind == PD_RUNNING;
}

/* Adds one interval that starts in `pixel`, and may reach far beyond it. */
static void spread(const pd_viewport *view, uint32_t pixel, uint64_t start, uint64_t end,
                   pd_pixel_load *pixels) {
    pixels[pixel].time += (double)(PD_MIN(end, pd_pixel_start(view, pixel + 1)) - start);
    uint32_t last = pd_pixel_of(view, end);
    if (last == pixel) return;
    pixels[pixel + 1].change++;
    pixels[last].change--;
    pixels[last].time += (double)(end - pd_pixel_start(view, last));
}

void pd_interval_track_add_load(const pd_interval_track *track, const pd_viewport *view,
                                pd_pixel_load *pixels) {
    size_t next = pd_interval_track_find(track, view->from);
    while (next < track->items.count && start_at(track, next) < view->to) {
        uint64_t start = PD_MAX(start_at(track, next), view->from);
        uint32_t pixel = pd_pixel_of(view, start);
        size_t last = pd_gallop(track, start_at, next + 1, track->items.count,
                                pd_pixel_start(view, pixel + 1)) -
                      1;
        if (next < last) {
            uint64_t outside = is_work(track, next) ? start - start_at(track, next) : 0;
            pixels[pixel].time +=
                (double)(work_before(track, last) - work_before(track, next) - outside);
            start = start_at(track, last);
        }
        if (is_work(track, last)) {
            spread(view, pixel, start, PD_MIN(end_at(track, last), view->to), pixels);
        }
        next = last + 1;
    }
}

bool pd_interval_track_is_active(const pd_interval_track *track, uint64_t from, uint64_t to) {
    size_t next = pd_interval_track_find(track, from);
    for (; from < to && next < track->items.count && start_at(track, next) < to; next++) {
        pd_interval_kind kind = item_at(track, next)->kind;
        if (kind != PD_SLEEPING && kind != PD_UNKNOWN) return true;
    }
    return false;
}
