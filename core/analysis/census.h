/* How many events of each kind a recording has, and the time that its samples span. */
#ifndef PD_ANALYSIS_CENSUS_H
#define PD_ANALYSIS_CENSUS_H

#include "job/job.h"

/* Its output is one document: { start, end, counts, samples }. `counts` has { kind, name, type,
 * count } for each shape that has events, and `samples` has { shape, count, flags } for each shape
 * of samples, with the flags that all of them have. NULL when out of memory. */
pd_sink *pd_census_sink_new(void);

#endif
