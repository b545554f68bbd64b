#include "analysis/intervals/ranking.h"

#include "base/document.h"
#include "base/heap.h"

static bool is_shorter(const pd_ranked *a, const pd_ranked *b) {
    return pd_interval_duration(&a->interval) < pd_interval_duration(&b->interval);
}

PD_DEFINE_HEAP(ranked, pd_ranked, is_shorter)

bool pd_ranking_add(pd_ranking *ranking, const pd_ranking_rule *rule, pd_ranked entry) {
    if (ranking->count == rule->limit) ranked_pop(ranking->items, &ranking->count);
    if (!pd_array_push(ranking, entry)) return false;
    ranked_rise(ranking->items, ranking->count);
    return true;
}

bool pd_count_activity(pd_ranking *ranking, const pd_ranking_rule *rule,
                       const pd_interval *interval) {
    uint64_t duration = pd_interval_duration(interval);
    return pd_durations_add(&interval->activity->durations, interval->start, duration) &&
           (!pd_ranking_wants(ranking, rule, interval) ||
            pd_ranking_add(ranking, rule, (pd_ranked){.interval = *interval}));
}

void pd_ranking_describe(const pd_ranking *ranking, const char *key, pd_buffer *doc) {
    pd_doc_begin_array(doc, key);
    for (size_t i = 0; i < ranking->count; i++) {
        const pd_ranked *entry = &ranking->items[i];
        pd_doc_begin_object(doc, NULL);
        pd_interval_describe(&entry->interval, doc);
        if (entry->ran_instead) {
            pd_doc_begin_object(doc, "ranInstead");
            pd_thread_id_describe(entry->ran_instead, doc);
            pd_doc_number(doc, "duration", (int64_t)entry->ran_for);
            pd_doc_end_object(doc);
        }
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
}
