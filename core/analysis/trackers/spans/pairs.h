/* Spans between any two events that agree in some of their fields. */
#ifndef PD_ANALYSIS_TRACKERS_SPANS_PAIRS_H
#define PD_ANALYSIS_TRACKERS_SPANS_PAIRS_H

#include "analysis/trackers/spans/sources.h"

struct pd_pair {
    const char *category;
    /* The events' names. If each has a `*`, it must stand for the same text in both. */
    const char *start;
    const char *end;
    /* The fields that the two share, with commas between. `a=b` is `a` of the start and `b` of the
     * end. With `$tid` the span is its thread's, and with `$cpu` its CPU's. */
    const char *on;
    /* The field of the start whose label names the span. If it is empty, the name is the text of
     * the `*`, or else the category. */
    const char *by;
    /* Optional. Gives the name in place of the label, from the field's number. It sets `continues`
     * if a start may be repeated while the span lasts. */
    const char *(*name_of)(uint64_t number, bool *continues);
};

/* Subscribes if the shape is the pair's start or end. */
void pd_subscribe_to_pair(pd_spans *spans, pd_seen_shape *shape, const pd_pair *pair);

#endif
