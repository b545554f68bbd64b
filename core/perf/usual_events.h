/* The inner loops of a pass, which merge and make the events of usual samples. They leave all else
 * to the reader: other records, faults, deferred callchains, and the last entry of each segment. */
#ifndef PD_PERF_USUAL_EVENTS_H
#define PD_PERF_USUAL_EVENTS_H

#include "perf/order/tournament.h"

/* Fills events from `event` on, while the winner's key is below `bound`. Returns where they end. */
pd_event *pd_make_usual_events(const pd_perf *perf, pd_tournament *begun, uint64_t bound,
                               pd_event *event, const pd_event *end);

#endif
