#include "analysis/moments.h"

#include "base/sort.h"

void pd_moments_free(pd_moments *moments) {
    pd_pages_free(&moments->lows);
    pd_array_free(&moments->epochs);
    pd_array_free(&moments->late);
}

bool pd_moments_add(pd_moments *moments, uint64_t time) {
    if (PD_UNLIKELY(time < moments->last)) return pd_array_push(&moments->late, time);
    if (PD_UNLIKELY((time ^ moments->last) >> 32 || !moments->epochs.count)) {
        pd_epoch epoch = {(uint32_t)(time >> 32), (uint32_t)moments->lows.count};
        if (!pd_array_push(&moments->epochs, epoch)) return false;
    }
    moments->last = time;
    uint32_t *low = pd_pages_add(&moments->lows, sizeof *low);
    if (low) *low = (uint32_t)time;
    return low;
}

bool pd_moments_seal(pd_moments *moments) {
    return pd_keyed_sort(moments->late.items, moments->late.count, sizeof(uint64_t));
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

/* Moves forward to `time`, and returns how many moments are before it. */
static size_t seek(const pd_moments *moments, place *at, uint64_t time) {
    const pd_epoch *epochs = moments->epochs.items;
    size_t count = moments->epochs.count;
    at->epoch = pd_gallop(epochs, high_at, at->epoch, count, time >> 32);
    size_t first = at->epoch < count ? epochs[at->epoch].first : moments->lows.count;
    at->in_order = PD_MAX(at->in_order, first);
    if (at->epoch < count && epochs[at->epoch].high == time >> 32) {
        size_t end = at->epoch + 1 < count ? epochs[at->epoch + 1].first : moments->lows.count;
        at->in_order = pd_gallop(&moments->lows, low_at, at->in_order, end, (uint32_t)time);
    }
    at->late = pd_gallop(moments->late.items, late_at, at->late, moments->late.count, time);
    return at->in_order + at->late;
}

void pd_moments_draw(const pd_moments *moments, const pd_viewport *view, uint32_t *counts) {
    place at = {0};
    size_t before = seek(moments, &at, view->from);
    for (uint32_t pixel = 0; pixel < view->width; pixel++) {
        size_t through = seek(moments, &at, pd_pixel_start(view, pixel + 1));
        counts[pixel] = (uint32_t)(through - before);
        before = through;
    }
}
