#include "output/json/json.h"

#include "output/json/event.h"
#include "output/json/spacing.h"

/* Output is handed over early at this size, since one run of large events could otherwise come to
 * hundreds of megabytes. */
enum { EARLY_OUTPUT_SIZE = 1 << 20 };

typedef struct {
    pd_sink sink;
    pd_json_options options;
    pd_json_writer *writer;
    pd_buffer compact;
    bool has_begun;
} json_sink;

static const char *add_spaced(json_sink *json, const pd_event *event, pd_buffer *out) {
    json->compact.size = 0;
    const char *fault = pd_json_write_event(json->writer, event, &json->compact);
    if (json->compact.failed || fault == pd_values_out_of_memory) return pd_values_out_of_memory;
    if (json->options.as_array) pd_buffer_add_text(out, "  ");
    pd_json_add_spaced(pd_buffer_bytes(&json->compact), json->options.as_array, out);
    return fault;
}

PD_HOT_INLINE const char *add_object(json_sink *json, const pd_event *event, pd_buffer *out) {
    return json->options.json & PD_JSON_SPACE ? add_spaced(json, event, out)
                                              : pd_json_write_event(json->writer, event, out);
}

static pd_step write_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    json_sink *json = (json_sink *)sink;
    pd_buffer *out = &job->out;
    bool as_array = json->options.as_array;
    while (events->next < events->end) {
        const pd_event *event = events->next++;
        if (as_array) {
            pd_buffer_add_byte(out, json->has_begun ? ',' : '[');
            pd_buffer_add_byte(out, '\n');
            json->has_begun = true;
        }
        const char *fault = add_object(json, event, out);
        if (PD_UNLIKELY(fault) && !pd_report_malformed(&job->warnings, event, fault)) {
            return pd_task_out_of_memory(&job->task);
        }
        if (!as_array) pd_buffer_add_byte(out, '\n');
        if (PD_UNLIKELY(out->size >= EARLY_OUTPUT_SIZE)) return PD_STEP_OUTPUT;
    }
    return PD_STEP_CONTINUE;
}

static pd_step flush(pd_sink *sink, pd_job *job, bool at_end) {
    json_sink *json = (json_sink *)sink;
    if (at_end && json->options.as_array) {
        pd_buffer_add_text(&job->out, json->has_begun ? "\n]\n" : "[]\n");
    }
    return PD_STEP_CONTINUE;
}

static uint64_t version_of(const pd_sink *sink) {
    return ((const json_sink *)sink)->has_begun;
}

static const pd_sharing sharing = {PD_SMALL_STRIPE, version_of};

static void free_sink(pd_sink *sink) {
    json_sink *json = (json_sink *)sink;
    pd_json_writer_free(json->writer);
    pd_buffer_free(&json->compact);
    free(json);
}

pd_sink *pd_json_sink_new(const pd_trace *trace, pd_json_options options) {
    json_sink *json = calloc(1, sizeof *json);
    if (!json) return NULL;
    json->sink = (pd_sink){.write = write_events,
                           .flush = flush,
                           .free = free_sink,
                           .sharing = &sharing,
                           .wants_records = options.with_records,
                           .takes_counters = !options.with_records,
                           .labelling = PD_FIELD_LABELS};
    json->options = options;
    json->writer = pd_json_writer_new(options, trace);
    if (json->writer) return &json->sink;
    free(json);
    return NULL;
}

void pd_json_add_one(pd_sink **kept, const pd_trace *trace, const pd_event *event,
                     pd_json_options options, pd_buffer *out) {
    json_sink *json = (json_sink *)*kept;
    if (!json || json->options.meta != options.meta || json->options.json != options.json) {
        if (json) free_sink(*kept);
        *kept = pd_json_sink_new(trace, options);
        json = (json_sink *)*kept;
    }
    out->failed |= !json || add_object(json, event, out) == pd_values_out_of_memory;
}
