#include "job/stripes.h"

#include "machine/sharing.h"

/* A filter warns at the end if no stack had a function that it names. */
static bool awaits_function(const pd_job *job) {
    if (!job->filter_has_stacks) return false;
    pd_warnings warnings;
    warnings.count = 0;
    pd_filter_check_functions(job->filter, &job->naming.namer, &warnings);
    return warnings.count > 0 || job->naming.namer.functions.count == 0;
}

uint64_t pd_job_version(const pd_job *job) {
    const pd_trace *trace = job->trace;
    const pd_sharing *sharing = job->sink->sharing;
    uint64_t parts[] = {
        trace->types.count,
        trace->shapes.count,
        trace->span.has_start,
        pd_machine_version(trace->machine),
        sharing->version ? sharing->version(job->sink) : 0,
        job->stripe.awaits_function ? job->naming.namer.functions.count : 0,
    };
    return pd_bytes_hash((pd_bytes){(const uint8_t *)parts, sizeof parts});
}

void pd_job_pass_over(pd_job *job, pd_bytes notes) {
    job->reader->first_wanted_stripe = job->reader->stripe + 1;
    pd_buffer_add_bytes(&job->stripe.notes, notes);
}

/* It also empties what it appends. */
static void add_notes(pd_job *job, pd_buffer *notes) {
    pd_buffer_add(notes, &job->times, sizeof job->times);
    pd_tally_give(&job->tally, notes);
    pd_tally_give(&job->naming.tally, notes);
    if (job->sink->sharing->give) job->sink->sharing->give(job->sink, notes);
    pd_buffer_add_bytes(notes, pd_buffer_bytes(&job->stripe.notes));
    job->stripe.notes.size = 0;
}

void pd_job_become_worker(pd_job *job) {
    job->stripe.is_worker = true;
    job->stripe.awaits_function = awaits_function(job);
    job->warnings.count = job->trace->warnings.count = 0;
    /* The first job has these sums already. */
    pd_buffer earlier = {0};
    add_notes(job, &earlier);
    job->out.failed |= earlier.failed;
    pd_buffer_free(&earlier);
    job->stripe.first_version = pd_job_version(job);
}

bool pd_job_give_notes(pd_job *job, pd_buffer *notes) {
    add_notes(job, notes);
    return !job->stripe.is_spoiled && job->trace->warnings.count == 0 &&
           pd_job_version(job) == job->stripe.first_version;
}

bool pd_job_take_notes(pd_job *job) {
    pd_buffer *kept = &job->stripe.notes;
    if (kept->size == 0 || job->stripe.is_worker) return !kept->failed;
    pd_cursor notes = pd_cursor_over(pd_buffer_bytes(kept), false);
    kept->size = 0;
    pd_times_met times;
    pd_take_copy(&notes, &times, sizeof times);
    pd_times_join(&job->times, &times);
    const pd_sharing *sharing = job->sink->sharing;
    bool is_taken = pd_tally_take(&job->tally, &notes) &&
                    pd_tally_take(&job->naming.tally, &notes) &&
                    (!sharing->take || sharing->take(job->sink, &notes));
    job->stripe.relayed = notes;
    return is_taken;
}
