#include "analysis/intervals/durations.h"

#include "base/document.h"

void pd_durations_free(pd_durations *durations) {
    pd_distribution_free(&durations->distribution);
}

bool pd_durations_add(pd_durations *durations, uint64_t start, uint64_t duration) {
    if (durations->count++ == 0 || duration > durations->distribution.max.bits)
        durations->max_start = start;
    durations->total = pd_add_capped(durations->total, duration);
    return pd_distribution_add(&durations->distribution, pd_natural(duration));
}

void pd_durations_describe(const pd_durations *durations, const char *key, pd_buffer *doc) {
    const pd_distribution *all = &durations->distribution;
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
    free(sorted);
}

void pd_durations_describe_histogram(const pd_durations *durations, const char *key,
                                     pd_buffer *doc) {
    pd_frequency *sorted = pd_distribution_sorted(&durations->distribution, &doc->failed);
    if (sorted) pd_histogram_describe(&durations->distribution, sorted, key, doc);
    free(sorted);
}
