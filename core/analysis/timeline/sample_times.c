#include "analysis/timeline/sample_times.h"

#include "base/sort.h"

void pd_sample_times_free(pd_sample_times *times) {
    pd_pages_free(&times->lows);
    pd_array_free(&times->epochs);
    pd_array_free(&times->late);
}

bool pd_sample_times_add_rare(pd_sample_times *times, uint64_t time) {
    if (PD_UNLIKELY(time < times->last)) return pd_array_push(&times->late, time);
    if (PD_UNLIKELY((time ^ times->last) >> 32 || !times->epochs.count)) {
        pd_epoch epoch = {(uint32_t)(time >> 32), (uint32_t)times->lows.count};
        if (!pd_array_push(&times->epochs, epoch)) return false;
    }
    times->last = time;
    uint32_t *low = pd_pages_add(&times->lows, sizeof *low);
    if (!low) return false;
    *low = (uint32_t)time;
    times->next = low + 1;
    times->end = times->next + (times->lows.capacity - times->lows.count);
    return true;
}

bool pd_sample_times_seal(pd_sample_times *times) {
    return pd_keyed_sort(times->late.items, times->late.count, sizeof(uint64_t));
}

static uint64_t low_at(const void *lows, size_t index) {
    return *(const uint32_t *)pd_pages_at(lows, index, sizeof(uint32_t));
}

static uint64_t high_at(const void *epochs, size_t index) {
    return ((const pd_epoch *)epochs)[index].high;
}

static uint64_t late_at(const void *late, size_t index) {
    return ((const uint64_t *)late)[index];
}

typedef struct {
    size_t epoch;
    size_t in_order;
    size_t late;
} place;

/* Moves forward to `time`, and returns how many times are before it. */
static size_t seek(const pd_sample_times *times, place *at, uint64_t time) {
    const pd_epoch *epochs = times->epochs.items;
    size_t count = times->epochs.count;
    at->epoch = pd_gallop(epochs, high_at, at->epoch, count, time >> 32);
    size_t first = at->epoch < count ? epochs[at->epoch].first : times->lows.count;
    at->in_order = PD_MAX(at->in_order, first);
    if (at->epoch < count && epochs[at->epoch].high == time >> 32) {
        size_t end = at->epoch + 1 < count ? epochs[at->epoch + 1].first : times->lows.count;
        at->in_order = pd_gallop(&times->lows, low_at, at->in_order, end, (uint32_t)time);
    }
    at->late = pd_gallop(times->late.items, late_at, at->late, times->late.count, time);
    return at->in_order + at->late;
}

size_t pd_sample_times_between(const pd_sample_times *times, uint64_t from, uint64_t to) {
    place at = {0};
    size_t before = seek(times, &at, from);
    return from < to ? seek(times, &at, to) - before : 0;
}

/* The first time at or after a place, or UINT64_MAX. */
static uint64_t time_at(const pd_sample_times *times, const place *at) {
    uint64_t late = at->late < times->late.count ? times->late.items[at->late] : UINT64_MAX;
    if (at->in_order == times->lows.count) return late;
    const pd_epoch *epoch = &times->epochs.items[at->epoch];
    epoch += at->epoch + 1 < times->epochs.count && epoch[1].first == at->in_order;
    return PD_MIN(late, (uint64_t)epoch->high << 32 | low_at(&times->lows, at->in_order));
}

/* It passes over empty pixels, so that adding up many sparse tracks is quick. */
void pd_sample_times_draw(const pd_sample_times *times, const pd_viewport *view, uint32_t *counts) {
    place at = {0};
    size_t before = seek(times, &at, view->from);
    for (uint64_t time = time_at(times, &at); time < view->to; time = time_at(times, &at)) {
        uint32_t pixel = pd_pixel_of(view, time);
        size_t through = seek(times, &at, pd_pixel_start(view, pixel + 1));
        counts[pixel] += (uint32_t)(through - before);
        before = through;
    }
}
