/* Lets threads share a pass. Each worker starts from a copy of the whole core, and so has the same
 * job. Every copy scans all of the recording, but works only on the stripes that it claims.
 *
 * A worker's stripe is of use only if it left behind nothing but its output and its *notes*, which
 * are sums that the first job adds to its own. If it did more, such as warn of an event, meet a new
 * shape or name a frame in a new binary, the first job does that stripe itself. So that job meets
 * every such thing in the same order as it would alone. */
#ifndef PD_JOB_STRIPES_H
#define PD_JOB_STRIPES_H

#include "job/job.h"

/* All of these are for a job that has stopped with PD_STEP_STRIPE. */

/* It changes whenever a copy of the job might no longer give the same output. */
uint64_t pd_job_version(const pd_job *job);
/* Passes over the next stripe. `notes` are those of the worker that did it, or else empty. */
void pd_job_pass_over(pd_job *job, pd_bytes notes);
/* To be called in the copy. */
void pd_job_become_worker(pd_job *job);
/* Appends the notes of the stripe that a worker has just done. False if the stripe is of no use,
 * after which the copy is of no use either. */
bool pd_job_give_notes(pd_job *job, pd_buffer *notes);

/* For job.c, once a stripe has been passed over. False when out of memory. */
bool pd_job_take_notes(pd_job *job);

#endif
