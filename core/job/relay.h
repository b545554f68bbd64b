/* Shares the unwinding of a pass whose sink must see every event itself. A worker's notes are then
 * the stripe's events, each with its callers in place of its stack dump. */
#ifndef PD_JOB_RELAY_H
#define PD_JOB_RELAY_H

#include "job/job.h"

/* Whether the pass has stacks to unwind, and a query that cannot read a dump or what follows it. */
bool pd_may_relay(const pd_trace *trace, const pd_query *query);
/* In a worker, adds the job's first `count` events to its notes. After any step but
 * PD_STEP_CONTINUE, the stripe is of no use. */
pd_step pd_relay_give(pd_job *job, size_t count);
/* Makes the job's next events from the notes of a worker, and returns their count. */
size_t pd_relay_take(pd_job *job);

#endif
