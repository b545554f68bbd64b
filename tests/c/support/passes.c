#include "support/passes.h"

#include "analysis/groups/groups.h"
#include "check.h"
#include "index/index.h"
#include "output/export/csv.h"
#include "output/host/batch.h"
#include "output/host/batch_events.h"
#include "output/host/one_event.h"
#include "output/host/tables.h"
#include "output/json/json.h"
#include "output/script/script.h"
#include "session/describe.h"
#include "session/session.h"

/* A copy with no more room than `restore` is promised, so that ASan sees any read past it. */
static bool examine(pd_trace *trace, const pd_event *given, pd_buffer *out) {
    uint8_t *copy = calloc(1, given->record.size + PD_PADDING);
    if (!copy) return false;
    memcpy(copy, given->record.data, given->record.size);
    pd_event event;
    pd_buffer text = {0};
    pd_buffer common = {0};
    pd_stack stack = {0};
    pd_step step = PD_STEP_FAILED;
    if (pd_trace_restore(trace, (pd_bytes){copy, given->record.size}, given->time, &event)) {
        pd_write_event_text(trace, &event, &text);
        pd_write_common_fields(trace, &event, &common);
        do {
            step = trace->format->resolve_stack(trace, &event, &stack);
        } while (step == PD_STEP_NEED_SYMBOLS);
        pd_buffer_add_bytes(out, pd_buffer_bytes(&text));
    }
    bool is_whole = step == PD_STEP_CONTINUE && !text.failed && !common.failed;
    pd_buffer_free(&text);
    pd_buffer_free(&common);
    pd_array_free(&stack);
    free(copy);
    return is_whole;
}

static pd_step write_restored(pd_sink *sink, pd_job *job, pd_event_run *events) {
    (void)sink;
    for (; events->next < events->end; events->next++) {
        if (!examine(job->trace, events->next, &job->out)) return pd_task_out_of_memory(&job->task);
    }
    return PD_STEP_CONTINUE;
}

static void free_sink(pd_sink *sink) {
    free(sink);
}

static pd_sink *new_sink(pd_trace *trace, pass_kind kind) {
    if (kind == PASS_OBJECTS) return pd_batch_sink_new(true, NULL);
    if (kind == PASS_TABLES) return pd_tables_sink_new(NULL);
    if (kind == PASS_CSV || kind == PASS_LABELS) return pd_csv_sink_new();
    if (kind == PASS_JSON) {
        pd_json_options all = {2 * PD_META_RAW - 1, PD_JSON_DEFAULT, .with_records = true};
        return pd_json_sink_new(trace, all);
    }
    pd_sink *sink = malloc(sizeof *sink);
    if (sink) *sink = (pd_sink){.write = write_restored, .free = free_sink, .wants_records = true};
    return sink;
}

static pd_task *new_job(pd_trace *trace, const pd_query *query, pass_kind kind) {
    const pd_group_options groups = {{PD_LITERAL("$name\0$comm\0$text\0$stack\0"),
                                      PD_LITERAL("$period\0"), PD_LITERAL("$time\0")},
                                     .every = 1000000,
                                     .top = 100,
                                     .memory_limit = PD_GROUP_MEMORY_LIMIT,
                                     .with_labels = true,
                                     .with_histograms = true};
    if (kind == PASS_GROUPS) return pd_group_job(trace, query, &groups);
    if (kind != PASS_SCRIPT) return pd_job_new(trace, query, new_sink(trace, kind));
    pd_script *script = pd_script_new(trace, ~(uint32_t)PD_SCRIPT_HIDE_CALL_GRAPH, UINT32_MAX);
    for (unsigned group = 0; script && group < PD_SCRIPT_GROUP_COUNT; group++) {
        uint32_t always_allowed = PD_SCRIPT_MISC | PD_SCRIPT_TRACE | PD_SCRIPT_IP | PD_SCRIPT_SYM |
                                  PD_SCRIPT_DSOFF | PD_SCRIPT_BRSTACKSYM;
        pd_script_choose_fields(script, group, false, always_allowed, 0);
    }
    return script ? pd_script_start(script, query, PD_LITERAL("")) : NULL;
}

static void describe(pd_trace *trace) {
    pd_buffer doc = {0};
    pd_describe_info(trace, &doc);
    pd_describe_clock(trace, &doc);
    pd_script_add_header(trace, 0, true, &doc);
    pd_describe_warnings(trace, &doc);
    for (uint32_t i = 0; i < trace->types.count; i++) pd_describe_type(trace, i, &doc);
    for (uint32_t i = 0; i < trace->shapes.count; i++) pd_describe_shape(trace, i, &doc);
    pd_buffer_free(&doc);
}

/* An index of a quick source holds no records, and so reads them again. */
static bool use_index_beside(host *self, pd_buffer *out) {
    self->trace->is_quick_to_read = true;
    pd_index *index = pd_index_new();
    if (!index) return pd_fail_out_of_memory(&self->error);
    pd_task *job = pd_job_new(self->trace, &(pd_query){0}, pd_batch_sink_new(false, NULL));
    if (job) pd_index_build_beside(index, (pd_job *)job);
    bool is_whole =
        host_run(self, job, NULL) &&
        host_run(self, pd_index_rows(index, 1, 500, pd_batch_sink_new(false, NULL)), out);
    pd_index_release(index);
    return is_whole;
}

static bool use_index(host *self, pd_buffer *out) {
    const pd_query everything = {0};
    pd_query some = {0};
    pd_buffer_add_text(&some.where, "$name ~ \"*:*\" && $cpu != 1 || !($period == 3)");
    pd_index *whole = pd_index_new();
    pd_index *narrowed = pd_index_new();
    pd_index *sorted = pd_index_new();
    bool is_whole = (whole && narrowed && sorted) || pd_fail_out_of_memory(&self->error);
    is_whole = is_whole && host_run(self, pd_index_build(whole, self->trace, &everything), NULL) &&
               host_run(self, pd_index_narrow(narrowed, whole, &some), NULL) &&
               host_run(self, pd_index_sort(sorted, narrowed, PD_LITERAL("$name"), true), NULL) &&
               host_run(self, pd_index_histogram(whole, PD_LITERAL("$period"), 9, false), out) &&
               host_run(self, pd_index_search(sorted, PD_LITERAL("Read")), out) &&
               host_run(self, pd_index_rows(sorted, 1, 5000, pd_batch_sink_new(false, NULL)), out);
    pd_index_release(whole);
    pd_index_release(narrowed);
    pd_index_release(sorted);
    pd_query_free(&some);
    return is_whole;
}

/* Hands back the rows of the first of these batches. */
static bool examine_rows(pd_trace *trace, pd_bytes batches, pd_buffer *out) {
    if (!batches.size) return true;
    const pd_batch_heading *heading = (const pd_batch_heading *)batches.data;
    pd_bytes rows = {(const uint8_t *)(heading + 1),
                     heading->values_slot * sizeof(uint64_t) - sizeof *heading};
    pd_buffer texts = {0};
    pd_write_row_texts(trace, rows, &texts);
    pd_row_stacks stacks = {0};
    pd_buffer_add_bytes(&stacks.window, rows);
    pd_step step = stacks.window.failed ? PD_STEP_FAILED : PD_STEP_NEED_SYMBOLS;
    pd_row_stacks_begin(&stacks, rows.size);
    while (step == PD_STEP_NEED_SYMBOLS) step = pd_row_stacks_resolve(&stacks, trace);
    bool is_whole = step == PD_STEP_CONTINUE && !texts.failed;
    if (out) pd_buffer_add(out, &stacks.starts.count, sizeof stacks.starts.count);
    pd_row_stacks_free(&stacks);
    pd_buffer_free(&texts);
    return is_whole;
}

static bool use_selections(host *self, pd_buffer *out) {
    const pd_query everything = {0};
    pd_selection some = {true, PD_OPTIONAL_PARTS, PD_LITERAL("$addr\0$userStack\0")};
    pd_buffer names = {0};
    pd_buffer_add_bytes(&names, some.names);
    for (size_t i = 0; i < self->trace->shapes.count; i++) {
        const pd_schema *fields = self->trace->shapes.items[i]->fields;
        for (uint32_t j = i % 2; j < fields->field_count && j < 16; j += 2)
            pd_buffer_printf(&names, "%.*s%c", PD_BYTES_ARGS(fields->fields[j].name), 0);
    }
    some.names = pd_buffer_bytes(&names);
    pd_selection with_records = {true, 0, some.names};
    pd_buffer batches = {0};
    pd_trace *trace = self->trace;
    bool is_whole =
        (!names.failed || pd_fail_out_of_memory(&self->error)) &&
        host_run(self, pd_job_new(trace, &everything, pd_tables_sink_new(&some)), NULL) &&
        host_run(self, pd_job_new(trace, &everything, pd_batch_sink_new(true, &some)), NULL) &&
        host_run(self, pd_job_new(trace, &everything, pd_batch_sink_new(false, &with_records)),
                 &batches) &&
        ((!batches.failed && examine_rows(trace, pd_buffer_bytes(&batches), out)) ||
         pd_fail_out_of_memory(&self->error));
    pd_buffer_free(&names);
    pd_buffer_free(&batches);
    return is_whole;
}

bool run_pass(host *self, pass_kind kind, pd_buffer *out) {
    pd_query query = {.file_order = kind == PASS_JSON, .wants_labels = kind == PASS_LABELS};
    if (kind == PASS_LABELS) pd_buffer_add_text(&query.where, "$text ~ \"*1\" || !($stack == 'f')");
    bool is_whole = host_open(self);
    if (is_whole && kind == PASS_INDEX) {
        is_whole = use_index(self, out) && use_index_beside(self, out);
    } else if (is_whole && kind == PASS_SELECTED) {
        is_whole = use_selections(self, out);
    } else if (is_whole) {
        is_whole = host_run(self, new_job(self->trace, &query, kind), out);
    }
    if (is_whole && kind == PASS_OBJECTS) describe(self->trace);
    host_close(self);
    pd_query_free(&query);
    return is_whole;
}
