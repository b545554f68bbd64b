/* One pass over a trace: reader, then filter, then sink. */
#ifndef PD_JOB_JOB_H
#define PD_JOB_JOB_H

#include "base/cursor.h"
#include "machine/machine.h"
#include "query/filter.h"
#include "query/labelled_shape.h"

typedef struct pd_job pd_job;
typedef struct pd_sink pd_sink;

typedef struct {
    const pd_event *next;
    const pd_event *end;
} pd_event_run;

/* A sink is flushed after each stripe, so one that gathers events into chunks takes large ones. */
enum { PD_SMALL_STRIPE = 1 << 20, PD_LARGE_STRIPE = 4 << 20 };

/* How threads share a sink's stripes: see stripes.h. The functions are optional. */
typedef struct {
    uint32_t stripe_size;
    /* It changes whenever the sink keeps something that later output depends on. */
    uint64_t (*version)(const pd_sink *sink);
    /* For a sink that adds events up. The first appends its sums and sets them to 0. The second
     * adds those to another copy's, and gives false when out of memory. */
    void (*give)(pd_sink *sink, pd_buffer *notes);
    bool (*take)(pd_sink *sink, pd_cursor *notes);
} pd_sharing;

/* For a sink that reads stacks and keeps what cannot be added up: see relay.h. Its stacks must not
 * be `is_literal`. */
extern const pd_sharing pd_relaying;

/* An output or analysis embeds this as the first member of its own state. */
struct pd_sink {
    /* Takes events by advancing `events->next`. PD_STEP_CONTINUE means that it took them all. Any
     * other step goes to the host, after which it is called again with the rest; PD_STEP_END stops
     * the reading early. Text outputs only append to `job->out`: it is handed over when it fills.
     */
    pd_step (*write)(pd_sink *sink, pd_job *job, pd_event_run *events);
    /* Optional. Moves any output that the sink holds to `job->out`. It is called at the end, and
     * whenever a live stream is about to wait or a stripe ends. It is called again after any step
     * but PD_STEP_CONTINUE. */
    pd_step (*flush)(pd_sink *sink, pd_job *job, bool at_end);
    void (*free)(pd_sink *sink);
    bool wants_records; /* It wants every record, and not only the samples. */
    /* `job->out` is handed over only when the sink returns PD_STEP_OUTPUT. */
    bool frames_output;
    bool wants_unfiltered; /* It needs every event for context, and asks `job->filter` itself. */
    bool wants_span;       /* It needs the trace's `span` to be known at the end. */
    bool wants_start; /* It needs the start of that span to be known at its first timed sample. */
    bool wants_named_stacks; /* It reads its events' `named_stack`. */
    /* Where a recording has counters in place of samples, it takes those: see counter_reader.h. */
    bool takes_counters;
    uint8_t labelling; /* The pd_labelling that it gets when the query asks for labels. */
    /* It reads only what a sample's outline has (see PD_OUTLINE_FLAGS), and may be given no more.
     */
    bool ignores_payload;
    bool takes_folded;         /* It only adds up samples, and heeds PD_IS_FOLDED. */
    const pd_sharing *sharing; /* NULL keeps the pass on one thread. */
};

enum { PD_JOB_RUN_LENGTH = 384 };

struct pd_job {
    pd_task task;
    pd_trace *trace;
    pd_filter *filter;    /* NULL accepts everything. */
    pd_buffer out;        /* PD_STEP_OUTPUT hands it to the host, and empties it. */
    pd_values values;     /* For the sink to decode into. */
    pd_warnings warnings; /* Of this pass. */

    pd_reader *reader;
    pd_read_options options; /* Of the pass itself. */
    /* While this is set, the reader goes in time order just to find the first sample, from which a
     * relative time counts. */
    bool is_scouting;
    pd_times_met times; /* Only where the sink wants the span. */
    pd_sink *sink;
    pd_event_run pending;
    /* See pd_job_add_sink(). It takes each run before `sink` does. */
    struct {
        pd_sink *sink;
        pd_event_run pending;
        bool has_finished;
    } second;
    /* A run whose stacks are being named, first for the filter and then for the sink. */
    struct {
        pd_stack_namer namer;
        pd_tally tally; /* It is apart from the sink's, so that no sample counts twice. */
        size_t next;
        size_t count;
        bool is_for_filter;
    } naming;
    struct {
        uint32_t number; /* The reader's stripe, when the job last stopped. */
        bool has_ended_last;
        pd_buffer notes; /* Those of the worker that does the stripe. */
        bool is_ending;
        pd_cursor relayed; /* The events that are left of those notes. */
        bool is_worker;
        bool is_spoiled;
        bool awaits_function;
        uint64_t first_version;
    } stripe;
    bool filter_has_stacks;
    uint8_t labelling; /* pd_labelling */
    enum { PD_JOB_READING, PD_JOB_PAUSING, PD_JOB_FINISHING, PD_JOB_FINISHED } phase;
    pd_step after_pause;
    pd_tally tally; /* Counts the unnamed frames that the sink resolves. */
    bool has_read_all;
    bool has_unflushed;
    bool has_handed_over;
    pd_event events[PD_JOB_RUN_LENGTH];
};

/* The job takes ownership of `sink`. Returns NULL when out of memory, or if `sink` is NULL. An
 * invalid query fails at the first step. */
pd_task *pd_job_new(pd_trace *trace, const pd_query *query, pd_sink *sink);
/* The same, but with no filter and over the caller's reader, which the job then owns too. */
pd_task *pd_job_over(pd_trace *trace, pd_reader *reader, pd_sink *sink);

/* Before the first step, gives the job a second sink, which it then owns. That one gets the events
 * that the first gets, is flushed only at the end, and has no output. NULL fails the job. */
void pd_job_add_sink(pd_job *job, pd_sink *sink);

/* Counts what a schema's `decode` found wrong. Lack of memory fails the job. */
void pd_job_report(pd_job *job, const pd_event *event, const char *fault);

/* Decodes the event by `schema`, replacing the tape of `job->values`. Returns NULL if the event is
 * malformed; it is then counted, and `*fault` says why unless `fault` is NULL. Lack of memory fails
 * the job. */
PD_HOT_INLINE const pd_value *pd_job_decode(pd_job *job, const pd_schema *schema,
                                            const pd_event *event, const char **fault) {
    job->values.tape.count = 0;
    const char *found = schema->decode(schema, event, &job->values);
    if (fault) *fault = found;
    if (PD_LIKELY(!found)) return job->values.tape.items;
    pd_job_report(job, event, found);
    return NULL;
}

#endif
