/* The longest few of many intervals. All zeros is empty. */
#ifndef PD_ANALYSIS_INTERVALS_RANKING_H
#define PD_ANALYSIS_INTERVALS_RANKING_H

#include "analysis/intervals/interval.h"

typedef struct {
    pd_interval interval;
    const pd_thread_id *ran_instead; /* The thread that most delayed a wake-up, or NULL. */
    uint64_t ran_for;
} pd_ranked;

/* A heap, with the shortest first. */
typedef PD_ARRAY(pd_ranked) pd_ranking;

/* Which intervals a ranking takes. */
typedef struct {
    size_t limit;
    uint64_t from; /* The durations are at least this, and under `to`. */
    uint64_t to;
    const pd_name *name; /* NULL for any. */
} pd_ranking_rule;

static inline bool pd_ranking_wants(const pd_ranking *ranking, const pd_ranking_rule *rule,
                                    const pd_interval *interval) {
    uint64_t duration = pd_interval_duration(interval);
    bool has_room = ranking->count < rule->limit ||
                    (rule->limit && duration > pd_interval_duration(&ranking->items[0].interval));
    return has_room && duration >= rule->from && duration < rule->to &&
           (!rule->name || pd_bytes_equal(pd_interval_name(interval), rule->name->text));
}

/* Takes an interval that the ranking wants. False when out of memory. */
bool pd_ranking_add(pd_ranking *ranking, const pd_ranking_rule *rule, pd_ranked entry);
/* Adds an interval to its activity's durations, and to the ranking if that wants it. False when out
 * of memory. */
bool pd_count_activity(pd_ranking *ranking, const pd_ranking_rule *rule,
                       const pd_interval *interval);
/* Adds the intervals to the document as an array, in no order. */
void pd_ranking_describe(const pd_ranking *ranking, const char *key, pd_buffer *doc);

#endif
