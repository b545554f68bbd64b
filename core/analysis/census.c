#include "analysis/census.h"

#include "base/document.h"

typedef struct {
    uint64_t count;
    uint32_t lacking; /* The flags that some of its events do not have. */
} shape_census;

typedef struct {
    pd_sink sink;
    PD_ARRAY(shape_census) counts; /* By shape. */
    uint64_t start;
    uint64_t end;
} census;

static pd_step count_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    census *state = (census *)sink;
    if (!pd_array_cover(&state->counts, job->trace->shapes.count)) {
        return pd_task_out_of_memory(&job->task);
    }
    for (; events->next < events->end; events->next++) {
        const pd_event *event = events->next;
        shape_census *counted = &state->counts.items[event->shape->index];
        counted->count++;
        counted->lacking |= ~(uint32_t)event->flags;
        if (!(event->flags & PD_IS_SAMPLE) || !pd_event_has_true_time(event)) continue;
        state->start = PD_MIN(state->start, event->time);
        state->end = PD_MAX(state->end, event->time);
    }
    return PD_STEP_CONTINUE;
}

static void describe_samples(const census *state, const pd_trace *trace, pd_buffer *doc) {
    pd_doc_begin_array(doc, "samples");
    for (size_t i = 0; i < trace->shapes.count; i++) {
        if (strcmp(trace->shapes.items[i]->kind, "sample") != 0) continue;
        shape_census counted = i < state->counts.count ? state->counts.items[i] : (shape_census){0};
        pd_doc_begin_object(doc, NULL);
        pd_doc_number(doc, "shape", (int64_t)i);
        pd_doc_number(doc, "count", (int64_t)counted.count);
        pd_doc_number(doc, "flags", (uint16_t)~counted.lacking);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
}

static pd_step describe(pd_sink *sink, pd_job *job, bool at_end) {
    const census *state = (const census *)sink;
    pd_buffer *doc = &job->out;
    if (!at_end) return PD_STEP_CONTINUE;
    pd_doc_begin_object(doc, NULL);
    if (state->start <= state->end) {
        pd_doc_bigint(doc, "start", state->start);
        pd_doc_bigint(doc, "end", state->end);
    }
    describe_samples(state, job->trace, doc);
    pd_doc_begin_array(doc, "counts");
    for (size_t i = 0; i < state->counts.count; i++) {
        if (state->counts.items[i].count == 0) continue;
        const pd_shape *shape = job->trace->shapes.items[i];
        pd_doc_begin_object(doc, NULL);
        pd_doc_string(doc, "kind", shape->kind);
        pd_doc_text(doc, "name", shape->name);
        if (shape->type) pd_doc_number(doc, "type", shape->type->index);
        pd_doc_number(doc, "count", (int64_t)state->counts.items[i].count);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
    return PD_STEP_CONTINUE;
}

static void free_census(pd_sink *sink) {
    pd_array_free(&((census *)sink)->counts);
    free(sink);
}

pd_sink *pd_census_sink_new(void) {
    census *state = malloc(sizeof *state);
    if (!state) return NULL;
    *state = (census){
        .sink = {count_events, describe, free_census, .wants_records = true},
        .start = UINT64_MAX,
    };
    return &state->sink;
}
