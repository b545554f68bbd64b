/* Trace Event JSON, as Perfetto and chrome://tracing open it. */
#ifndef PD_OUTPUT_EXPORT_CHROME_H
#define PD_OUTPUT_EXPORT_CHROME_H

#include "job/job.h"

/* A pass whose output is the whole document. `pairs` is as for pd_analysis_choose_pairs(). NULL
 * when out of memory. */
pd_task *pd_chrome_job(pd_trace *trace, const pd_query *query, pd_bytes pairs);

#endif
