/* `perf stat record` writes no samples, but running totals in records of its own. This reader makes
 * an event of each: what one counter gained in one interval, on one CPU or in one thread. */
#ifndef PD_JOB_COUNTER_READER_H
#define PD_JOB_COUNTER_READER_H

#include "model/trace.h"

/* Whether the recording's events are only counted, and not sampled. */
bool pd_has_counters(const pd_trace *trace);
/* As pd_format's `new_reader`. The events come in time order, and cannot be restored. */
pd_reader *pd_counter_reader_new(pd_trace *trace);

#endif
