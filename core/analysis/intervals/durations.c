#include "analysis/intervals/durations.h"

#include "base/document.h"

enum { MOST_PENDING = 4096 };

void pd_durations_free(pd_durations *durations) {
    pd_array_free(&durations->pending);
    pd_distribution_free(&durations->distribution);
}

static bool add_pending(pd_durations *durations) {
    size_t count = durations->pending.count;
    durations->pending.count = 0;
    return pd_distribution_add_naturals(&durations->distribution, durations->pending.items, count);
}

bool pd_durations_add(pd_durations *durations, uint64_t start, uint64_t duration) {
    if (durations->count++ == 0 || duration > durations->max) {
        durations->max = duration;
        durations->max_start = start;
    }
    durations->total = pd_add_capped(durations->total, duration);
    return pd_array_push(&durations->pending, duration) &&
           (durations->pending.count < MOST_PENDING || add_pending(durations));
}

void pd_durations_describe(pd_durations *durations, const char *key, const char *histogram_key,
                           pd_buffer *doc) {
    const pd_distribution *all = &durations->distribution;
    doc->failed |= !add_pending(durations);
    pd_frequency *sorted = pd_distribution_sorted(all, &doc->failed);
    if (!sorted) return;
    pd_doc_begin_object(doc, key);
    pd_doc_number(doc, "count", (int64_t)durations->count);
    pd_doc_number(doc, "total", (int64_t)durations->total);
    pd_doc_number(doc, "min", (int64_t)all->min.bits);
    pd_doc_number(doc, "p50", (int64_t)pd_percentile(all, sorted, 50).bits);
    pd_doc_number(doc, "p90", (int64_t)pd_percentile(all, sorted, 90).bits);
    pd_doc_number(doc, "p99", (int64_t)pd_percentile(all, sorted, 99).bits);
    pd_doc_number(doc, "max", (int64_t)all->max.bits);
    pd_doc_bigint(doc, "maxStart", durations->max_start);
    pd_doc_end_object(doc);
    if (histogram_key) pd_histogram_describe(all, sorted, histogram_key, doc);
    free(sorted);
}
