#include "analysis/calls/sample_log.h"

#include "base/sort.h"

void pd_sample_log_free(pd_sample_log *log) {
    pd_map_free(&log->by_tid);
    pd_array_free(&log->threads);
    pd_array_free(&log->stretches);
}

bool pd_sample_log_add(pd_sample_log *log, const pd_event *event, uint64_t period,
                       const pd_stretch *stretch) {
    int64_t tid = event->flags & PD_HAS_TID ? event->tid : -1;
    uint32_t found = pd_map_get(&log->by_tid, (uint64_t)tid);
    if (!found) {
        found = (uint32_t)log->threads.count + 1;
        if (!pd_array_push(&log->threads, (pd_thread_weight){.tid = tid, .number = found - 1}) ||
            !pd_map_set(&log->by_tid, (uint64_t)tid, found)) {
            return false;
        }
    }
    pd_thread_weight *thread = &log->threads.items[found - 1];
    thread->samples++;
    thread->period += PD_MIN(period, INT64_MAX - thread->period);
    thread->flags |= event->flags & PD_HAS_TID;
    if (event->flags & PD_HAS_PID && event->pid >= 0) {
        thread->flags |= PD_HAS_PID;
        thread->pid = event->pid;
    }
    if (event->comm) thread->comm = event->comm;
    if (!stretch) return true;
    pd_stretch placed = {stretch->start, stretch->end, found - 1, stretch->leaf};
    return pd_array_push(&log->stretches, placed);
}

static bool is_heavier_thread(const void *a, const void *b) {
    return ((const pd_thread_weight *)a)->period > ((const pd_thread_weight *)b)->period;
}

static bool rank_threads(pd_sample_log *log) {
    pd_thread_weight *threads = log->threads.items;
    uint32_t *ranks = calloc(log->threads.count + 1, sizeof *ranks);
    bool is_sorted =
        ranks && pd_sort(threads, log->threads.count, sizeof *threads, is_heavier_thread);
    for (uint32_t i = 0; is_sorted && i < log->threads.count; i++) {
        ranks[threads[i].number] = i;
        threads[i].number = i;
    }
    for (size_t i = 0; is_sorted && i < log->stretches.count; i++) {
        log->stretches.items[i].thread = ranks[log->stretches.items[i].thread];
    }
    free(ranks);
    return is_sorted;
}

/* An interval is before those that it holds. A caller's node is before its callee's. */
static bool is_earlier(const void *first, const void *second) {
    const pd_stretch *a = first;
    const pd_stretch *b = second;
    if (a->thread != b->thread) return a->thread < b->thread;
    if (a->start != b->start) return a->start < b->start;
    return a->end != b->end ? a->end > b->end : a->leaf < b->leaf;
}

/* The time until the thread's next stretch, or UINT64_MAX after its last. */
static uint64_t gap_after(const pd_stretches *all, size_t i) {
    const pd_stretch *each = &all->items[i];
    bool has_next = i + 1 < all->count && each[1].thread == each->thread;
    return has_next ? each[1].start - each->start : UINT64_MAX;
}

/* A thousand gaps from all over the recording are enough to tell the usual one. */
static bool find_median_gap(const pd_stretches *all, uint64_t *median) {
    enum { MOST_GAPS = 1024 };
    uint64_t gaps[MOST_GAPS];
    size_t count = 0;
    for (size_t i = 0; i < all->count; i += all->count / MOST_GAPS + 1) {
        uint64_t gap = gap_after(all, i);
        if (gap && gap != UINT64_MAX) gaps[count++] = gap;
    }
    if (!pd_keyed_sort(gaps, count, sizeof *gaps)) return false;
    *median = count ? gaps[count / 2] : 1;
    return true;
}

/* A moment lasts until the thread's next, unless that is so late that the thread must have stopped
 * in between. */
static bool extend_moments(pd_stretches *all) {
    uint64_t median;
    if (!find_median_gap(all, &median)) return false;
    for (size_t i = 0; i < all->count; i++) {
        pd_stretch *each = &all->items[i];
        uint64_t usual = each->end > each->start ? each->end - each->start : median;
        uint64_t gap = gap_after(all, i);
        bool is_on_time = gap != UINT64_MAX && gap - gap / 3 <= usual;
        each->end = each->start + PD_MIN(is_on_time ? gap : usual, UINT64_MAX - each->start);
    }
    return true;
}

/* `open` has the intervals that have begun, the innermost last. Gives each moment from `*now` up
 * to `until` to the innermost one that holds it. */
static bool cover_until(pd_stretches *open, uint64_t *now, uint64_t until, pd_stretches *flat) {
    for (; open->count; open->count--) {
        pd_stretch inner = open->items[open->count - 1];
        pd_stretch part = {*now, PD_MIN(inner.end, until), inner.thread, inner.leaf};
        if (part.end > part.start && !pd_array_push(flat, part)) return false;
        *now = PD_MAX(*now, part.end);
        if (inner.end > until) break;
    }
    return true;
}

static bool flatten_intervals(pd_stretches *all) {
    pd_stretches open = {0};
    pd_stretches flat = {0};
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < all->count; i++) {
        uint64_t now = all->items[i].start;
        uint64_t gap = gap_after(all, i);
        is_whole = pd_array_push(&open, all->items[i]) &&
                   cover_until(&open, &now, gap == UINT64_MAX ? gap : now + gap, &flat);
    }
    pd_array_free(&open);
    pd_array_free(is_whole ? all : &flat);
    if (is_whole) *all = flat;
    return is_whole;
}

bool pd_sample_log_finish(pd_sample_log *log) {
    pd_stretches *all = &log->stretches;
    if (log->is_finished) return true;
    log->is_finished = rank_threads(log) &&
                       pd_sort(all->items, all->count, sizeof *all->items, is_earlier) &&
                       (log->has_moments ? extend_moments(all) : flatten_intervals(all));
    return log->is_finished;
}
