#include "machine/threads.h"

#include "base/heap.h"

static bool is_earlier(const pd_thread_change *a, const pd_thread_change *b) {
    return a->time != b->time ? a->time < b->time : a->arrival < b->arrival;
}

PD_DEFINE_HEAP(changes, pd_thread_change, is_earlier)

void pd_threads_free(pd_threads *threads) {
    for (size_t i = 0; i < threads->all.count; i++) pd_array_free(&threads->all.items[i]);
    pd_array_free(&threads->all);
    pd_array_free(&threads->pending);
    pd_map_free(&threads->by_tid);
}

static bool queue(pd_threads *threads, pd_thread_change change) {
    change.arrival = threads->arrivals++;
    if (!pd_array_push(&threads->pending, change)) return false;
    changes_rise(threads->pending.items, threads->pending.count);
    return true;
}

bool pd_threads_rename(pd_threads *threads, int32_t tid, uint64_t time, const pd_name *name) {
    return name && queue(threads, (pd_thread_change){.time = time, .name = name, .tid = tid});
}

bool pd_threads_fork(pd_threads *threads, int32_t tid, uint64_t time, int32_t parent_tid) {
    return queue(threads, (pd_thread_change){.time = time, .tid = tid, .parent_tid = parent_tid});
}

static size_t eras_begun_by(const pd_thread *thread, uint64_t time) {
    size_t low = 0;
    for (size_t high = thread->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (thread->items[middle].since <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const pd_name *pd_threads_look_up(pd_threads *threads, int32_t tid, uint64_t time) {
    static const pd_thread unknown;
    uint32_t found = pd_map_get(&threads->by_tid, (uint32_t)tid);
    const pd_thread *thread = found ? &threads->all.items[found - 1] : &unknown;
    size_t begun = eras_begun_by(thread, time);
    pd_thread_era era = begun ? thread->items[begun - 1] : (pd_thread_era){0};
    uint64_t until = begun < thread->count ? thread->items[begun].since : UINT64_MAX;
    threads->recent[(uint32_t)tid % PD_RECENT_THREAD_COUNT] =
        (pd_recent_thread){era.since, until - era.since, era.name, tid};
    return era.name;
}

static pd_thread *find_or_add(pd_threads *threads, int32_t tid) {
    uint32_t found = pd_map_get(&threads->by_tid, (uint32_t)tid);
    if (found) return &threads->all.items[found - 1];
    bool added = pd_array_push(&threads->all, (pd_thread){0}) &&
                 pd_map_set(&threads->by_tid, (uint32_t)tid, (uint32_t)threads->all.count);
    return added ? &threads->all.items[threads->all.count - 1] : NULL;
}

static bool apply(pd_threads *threads, const pd_thread_change *change) {
    pd_thread_era era = {change->time, change->name};
    if (!era.name) era.name = pd_threads_name(threads, change->parent_tid, change->time);
    pd_thread *thread = find_or_add(threads, change->tid);
    if (!thread || !pd_array_reserve(thread, 1)) return false;
    size_t at = eras_begun_by(thread, era.since);
    pd_thread_era *eras = thread->items;
    memmove(eras + at + 1, eras + at, (thread->count++ - at) * sizeof era);
    eras[at] = era;
    threads->recent[(uint32_t)change->tid % PD_RECENT_THREAD_COUNT].span = 0;
    return true;
}

bool pd_threads_settle(pd_threads *threads, uint64_t time) {
    while (threads->pending.count > 0 && threads->pending.items[0].time <= time) {
        if (!apply(threads, &threads->pending.items[0])) return false;
        changes_pop(threads->pending.items, &threads->pending.count);
    }
    return true;
}
