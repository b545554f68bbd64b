#include "job/job.h"

#include "job/counter_reader.h"
#include "job/relay.h"
#include "job/stripes.h"

/* Small enough to be still in the processor's cache when the host copies it. */
enum { OUTPUT_SIZE = 128 << 10 };

void pd_job_report(pd_job *job, const pd_event *event, const char *fault) {
    if (!pd_report_malformed(&job->warnings, event, fault)) pd_fail_out_of_memory(&job->task.error);
}

static pd_reader *new_reader(pd_trace *trace, const pd_sink *sink, pd_read_options options) {
    if (sink->takes_counters && pd_has_counters(trace)) return pd_counter_reader_new(trace);
    return trace->format->new_reader(trace, options);
}

static void adopt_reader(pd_job *job, pd_reader *reader) {
    job->reader = reader;
    reader->task = &job->task;
    reader->warnings = &job->warnings;
    if (!job->sink->sharing) return;
    uint32_t chosen = job->trace->stripe_size;
    reader->stripe_size = chosen ? chosen : job->sink->sharing->stripe_size;
}

static void note_span(pd_job *job, size_t count, bool at_end) {
    pd_meet_times(&job->times, job->events, count);
    const pd_time_span *span = &job->times.samples;
    /* A recording that has only context switches has no samples, so its records give the time span
     * instead. In a stream that is known too late for a relative time, which then gets a
     * warning. */
    bool is_too_late = !job->trace->is_seekable && pd_filter_has_relative_times(job->filter);
    if (at_end && !span->has_start && !is_too_late) span = &job->times.records;
    pd_time_span *known = &job->trace->span;
    if (at_end) known->end = PD_MAX(known->end, span->end);
    if (known->has_start || !(at_end || job->is_scouting || !job->options.file_order)) return;
    known->has_start = span->has_start;
    known->start = span->start;
}

/* Starts the pass again, in the order that the query asked for. */
static pd_step end_scouting(pd_job *job) {
    pd_reader *reader = new_reader(job->trace, job->sink, job->options);
    if (!reader) return pd_task_out_of_memory(&job->task);
    job->reader->free(job->reader);
    adopt_reader(job, reader);
    job->is_scouting = false;
    job->warnings.count = 0;
    return PD_STEP_CONTINUE;
}

/* Filters the run, and gives labels to what is left. */
static size_t keep_accepted(pd_job *job, size_t count) {
    if (job->filter && !job->sink->wants_unfiltered) {
        count = pd_filter_keep(job->filter, job->events, count, &job->task.error);
    }
    for (size_t i = 0; job->labelling && i < count; i++) {
        job->events[i].shape = pd_labelled_shape(job->trace, job->events[i].shape, job->labelling);
    }
    return count;
}

static void offer_events(pd_job *job, size_t count) {
    job->pending = (pd_event_run){job->events, job->events + count};
    if (job->second.sink) job->second.pending = job->pending;
    job->has_unflushed |= count > 0;
}

static void start_naming(pd_job *job, size_t count) {
    for (size_t i = 0; i < count; i++) job->events[i].named_stack = NULL;
    pd_stack_namer_reuse(&job->naming.namer);
    job->naming.next = 0;
    job->naming.count = count;
    job->naming.is_for_filter = true;
}

static bool needs_named_stack(pd_job *job, const pd_event *event) {
    if (!job->naming.is_for_filter) {
        return !event->named_stack &&
               (job->sink->wants_named_stacks || pd_shape_has_stack_fields(event->shape));
    }
    return job->filter_has_stacks &&
           pd_filter_needs_stack(job->filter, event, job->sink->wants_unfiltered);
}

/* It is called again, for the same event, after the host has looked for symbols. */
static pd_step name_stacks(pd_job *job) {
    pd_step step = PD_STEP_CONTINUE;
    pd_machine_count_in(job->trace->machine, &job->naming.tally);
    for (; job->naming.next < job->naming.count; job->naming.next++) {
        pd_event *event = &job->events[job->naming.next];
        if (!needs_named_stack(job, event)) continue;
        step = pd_name_stack(&job->naming.namer, job->trace, event);
        if (step != PD_STEP_CONTINUE) break;
    }
    pd_machine_count_in(job->trace->machine, &job->tally);
    if (step == PD_STEP_FAILED) return pd_task_out_of_memory(&job->task);
    if (step != PD_STEP_CONTINUE) return step;
    if (!job->naming.is_for_filter) offer_events(job, job->naming.count);
    job->naming.count = job->naming.is_for_filter ? keep_accepted(job, job->naming.count) : 0;
    job->naming.is_for_filter = false;
    job->naming.next = 0;
    return PD_STEP_CONTINUE;
}

static bool check_filter(pd_job *job) {
    if (!pd_filter_check_fields(job->filter, &job->task.error)) return false;
    pd_filter_check_names(job->filter, &job->warnings);
    pd_filter_check_functions(job->filter, &job->naming.namer, &job->warnings);
    pd_filter_check_times(job->filter, &job->warnings);
    return true;
}

static pd_step pause_for(pd_job *job, pd_step step) {
    job->phase = PD_JOB_PAUSING;
    job->after_pause = step;
    return PD_STEP_CONTINUE;
}

/* A lone thread flushes here too, so that its chunks are the same as those of many. */
static pd_step end_stripe(pd_job *job) {
    job->stripe.number = job->reader->stripe;
    job->stripe.is_ending = false;
    bool stops = job->task.stops_at_stripes && !job->second.sink;
    return pause_for(job, stops ? PD_STEP_STRIPE : PD_STEP_CONTINUE);
}

/* Calls the reader, and gives only the events of the stripes that this job does. */
static pd_step read_stripe(pd_job *job, size_t *count) {
    pd_reader *reader = job->reader;
    size_t warning_count = job->warnings.count;
    pd_step step = reader->next(reader, job->events, PD_JOB_RUN_LENGTH, count);
    if (reader->stripe < reader->first_wanted_stripe) *count = 0;
    /* The first job scans the same bytes, and so has these warnings itself. */
    if (job->stripe.is_worker && *count == 0) job->warnings.count = warning_count;
    bool ends_last = step == PD_STEP_END && job->stripe.number && !job->stripe.has_ended_last;
    if (job->is_scouting || (!ends_last && reader->stripe == job->stripe.number)) return step;
    job->stripe.is_ending = true;
    job->stripe.has_ended_last = ends_last;
    return pd_job_take_notes(job) ? PD_STEP_CONTINUE : pd_task_out_of_memory(&job->task);
}

static pd_step read_events(pd_job *job) {
    size_t count = 0;
    pd_step step = PD_STEP_CONTINUE;
    if (job->stripe.is_ending) {
        count = pd_relay_take(job);
        if (count == 0) return end_stripe(job);
    } else {
        step = read_stripe(job, &count);
    }
    if (job->stripe.is_worker && step != PD_STEP_CONTINUE) return step;
    if (job->stripe.is_worker && job->sink->sharing == &pd_relaying)
        return pd_relay_give(job, count);
    if (job->sink->wants_span || (job->sink->wants_start && !job->trace->span.has_start))
        note_span(job, count, step == PD_STEP_END);
    if (job->is_scouting)
        return step == PD_STEP_END || job->times.samples.has_start ? end_scouting(job) : step;
    if (step == PD_STEP_END) {
        if (job->filter && !check_filter(job)) return PD_STEP_FAILED;
        job->phase = PD_JOB_FINISHING;
        job->has_read_all = true;
        return PD_STEP_CONTINUE;
    }
    if (step == PD_STEP_READ && !job->trace->is_seekable && job->task.request.part >= 0 &&
        job->has_unflushed) {
        return pause_for(job, step);
    }
    if (job->filter_has_stacks || job->sink->wants_named_stacks ||
        job->labelling == PD_FIELD_AND_STACK_LABELS) {
        start_naming(job, count);
    } else {
        offer_events(job, keep_accepted(job, count));
    }
    return step;
}

static pd_step write_events(pd_job *job) {
    pd_step step = job->sink->write(job->sink, job, &job->pending);
    if (step == PD_STEP_END) job->phase = PD_JOB_FINISHING;
    if (step != PD_STEP_END && step != PD_STEP_CONTINUE) return step;
    job->pending.next = job->pending.end;
    bool is_full = job->out.size >= OUTPUT_SIZE && !job->sink->frames_output;
    return is_full ? PD_STEP_OUTPUT : PD_STEP_CONTINUE;
}

static pd_step flush(pd_job *job) {
    bool at_end = job->phase == PD_JOB_FINISHING;
    if (at_end || job->has_unflushed) {
        pd_step step =
            job->sink->flush ? job->sink->flush(job->sink, job, at_end) : PD_STEP_CONTINUE;
        if (step != PD_STEP_CONTINUE) return step;
        job->has_unflushed = false;
        if (at_end) job->phase = PD_JOB_FINISHED;
        return PD_STEP_OUTPUT;
    }
    job->phase = PD_JOB_READING;
    return job->after_pause;
}

static pd_step finish_second_sink(pd_job *job) {
    pd_sink *sink = job->second.sink;
    pd_step step = sink->flush ? sink->flush(sink, job, true) : PD_STEP_CONTINUE;
    job->second.has_finished = step == PD_STEP_CONTINUE;
    return step;
}

static pd_step advance(pd_job *job) {
    if (job->second.pending.next != job->second.pending.end)
        return job->second.sink->write(job->second.sink, job, &job->second.pending);
    if (job->pending.next != job->pending.end) return write_events(job);
    if (job->naming.count) return name_stacks(job);
    if (job->phase == PD_JOB_READING) return read_events(job);
    if (job->phase != PD_JOB_FINISHED) return flush(job);
    return job->second.sink && !job->second.has_finished ? finish_second_sink(job) : PD_STEP_END;
}

static pd_step step_job(pd_task *task) {
    pd_job *job = (pd_job *)task;
    if (job->has_handed_over) job->out.size = 0;
    pd_step step = PD_STEP_CONTINUE;
    pd_machine_count_in(job->trace->machine, &job->tally);
    if (!job->stripe.is_worker)
        job->trace->relayed = (pd_bytes){job->stripe.notes.data, job->stripe.notes.capacity};
    while (step == PD_STEP_CONTINUE || (step == PD_STEP_OUTPUT && job->out.size == 0)) {
        step = task->error.code ? PD_STEP_FAILED : advance(job);
        if (job->out.failed || job->trace->arena.failed) step = pd_task_out_of_memory(task);
    }
    pd_machine_count_in(job->trace->machine, NULL);
    job->trace->relayed = (pd_bytes){0};
    job->has_handed_over = step == PD_STEP_OUTPUT;
    task->output = pd_buffer_bytes(&job->out);
    pd_warnings_merge(&job->trace->warnings, &job->warnings);
    return step;
}

static void free_job(pd_task *task) {
    pd_job *job = (pd_job *)task;
    bool is_whole = job->has_read_all && !job->filter;
    pd_machine_end_count(job->trace->machine, &job->tally, is_whole);
    pd_machine_end_count(job->trace->machine, &job->naming.tally, is_whole);
    pd_stack_namer_free(&job->naming.namer);
    job->reader->free(job->reader);
    job->sink->free(job->sink);
    if (job->second.sink) job->second.sink->free(job->second.sink);
    pd_filter_free(job->filter);
    pd_buffer_free(&job->out);
    pd_buffer_free(&job->stripe.notes);
    pd_values_free(&job->values);
    free(job);
}

pd_task *pd_job_over(pd_trace *trace, pd_reader *reader, pd_sink *sink) {
    pd_job *job = reader && sink ? calloc(1, sizeof *job) : NULL;
    if (!job) {
        if (reader) reader->free(reader);
        if (sink) sink->free(sink);
        return NULL;
    }
    job->task.step = step_job;
    job->task.free = free_job;
    job->trace = trace;
    job->sink = sink;
    adopt_reader(job, reader);
    /* Reserving here keeps the tape from being NULL for a schema with no fields. */
    if (!pd_array_reserve(&job->values.tape, 64)) pd_fail_out_of_memory(&job->task.error);
    return &job->task;
}

void pd_job_add_sink(pd_job *job, pd_sink *sink) {
    job->second.sink = sink;
    if (sink) {
        job->sink->wants_span |= sink->wants_span;
    } else {
        pd_fail_out_of_memory(&job->task.error);
    }
}

static void begin_labelling(pd_job *job) {
    if (!job->sink->labelling) {
        pd_fail(&job->task.error, "bad-query", PD_NO_OFFSET,
                "labels applies only to json(), tables() and the exports of tables. In a loop over "
                "events, read event.labels.");
    } else if (pd_begin_labelling(job->trace, job->sink->labelling)) {
        job->labelling = job->sink->labelling;
    } else {
        pd_fail_out_of_memory(&job->task.error);
    }
}

pd_task *pd_job_new(pd_trace *trace, const pd_query *query, pd_sink *sink) {
    if (!sink) return NULL;
    if (sink->sharing == &pd_relaying && !pd_may_relay(trace, query)) sink->sharing = NULL;
    pd_problem error = {0};
    pd_filter *filter = pd_filter_new(trace, query, &error);
    /* Only time order shows which sample is the first. A stream cannot begin again, so it keeps
     * that order. */
    bool needs_start =
        !trace->span.has_start && (sink->wants_start || pd_filter_has_relative_times(filter));
    bool ignores_payload = sink->ignores_payload && !sink->wants_named_stacks &&
                           !query->wants_labels && query->where.size == 0;
    pd_read_options options = {query->file_order && !needs_start, sink->wants_records,
                               ignores_payload, sink->takes_folded && !filter};
    pd_job *job = (pd_job *)pd_job_over(trace, new_reader(trace, sink, options), sink);
    if (!job) {
        pd_filter_free(filter);
        return NULL;
    }
    if (error.code) job->task.error = error;
    job->filter = filter;
    if (query->wants_labels) begin_labelling(job);
    job->filter_has_stacks = pd_filter_has_stacks(filter);
    job->is_scouting =
        needs_start && trace->is_seekable && (query->file_order || sink->wants_records);
    job->options = options;
    if (job->is_scouting) job->options.file_order = query->file_order;
    sink->wants_span |= pd_filter_has_times(filter);
    pd_filter_check_early(job->filter, sink->wants_records, &job->task.error);
    return &job->task;
}
