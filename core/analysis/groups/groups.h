/* Counts, sums and percentiles of the samples, by any of their values. */
#ifndef PD_ANALYSIS_GROUPS_GROUPS_H
#define PD_ANALYSIS_GROUPS_GROUPS_H

#include "analysis/groups/question.h"
#include "job/job.h"

enum { PD_GROUP_MEMORY_LIMIT = 1 << 30 };

/* Each output is one document: see rows.h. The query's order is ignored. NULL when out of
 * memory. */
pd_task *pd_group_job(pd_trace *trace, const pd_query *query, const pd_group_options *options);

#endif
