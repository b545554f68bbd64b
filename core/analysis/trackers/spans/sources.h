/* The sources of spans. Each subscribes to the shape if it marks spans of its kind. */
#ifndef PD_ANALYSIS_TRACKERS_SPANS_SOURCES_H
#define PD_ANALYSIS_TRACKERS_SPANS_SOURCES_H

#include "analysis/trackers/spans/spans.h"

void pd_subscribe_to_block_requests(pd_spans *spans, pd_seen_shape *shape);
void pd_subscribe_to_probes(pd_spans *spans, pd_seen_shape *seen);
void pd_subscribe_to_known_pairs(pd_spans *spans, pd_seen_shape *shape);
void pd_subscribe_to_chosen_pairs(pd_spans *spans, pd_seen_shape *shape);

/* Takes the text that pd_analysis_choose_pairs() describes. */
void pd_choose_pairs(pd_tracker *tracker, pd_bytes pairs);
/* After the last event, fails the job if a chosen pair names an event that was not recorded. */
void pd_check_chosen_pairs(pd_spans *spans);

#endif
