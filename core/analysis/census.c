#include "analysis/census.h"

#include "base/document.h"

typedef struct {
    pd_sink sink;
    PD_ARRAY(uint64_t) counts; /* By shape. */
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
        state->counts.items[event->shape->index]++;
        if (!(event->flags & PD_IS_SAMPLE) || !pd_event_has_true_time(event)) continue;
        state->start = PD_MIN(state->start, event->time);
        state->end = PD_MAX(state->end, event->time);
    }
    return PD_STEP_CONTINUE;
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
    pd_doc_begin_array(doc, "counts");
    for (size_t i = 0; i < state->counts.count; i++) {
        if (state->counts.items[i] == 0) continue;
        const pd_shape *shape = job->trace->shapes.items[i];
        pd_doc_begin_object(doc, NULL);
        pd_doc_string(doc, "kind", shape->kind);
        pd_doc_text(doc, "name", shape->name);
        if (shape->type) pd_doc_number(doc, "type", shape->type->index);
        pd_doc_number(doc, "count", (int64_t)state->counts.items[i]);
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
