#include "perf/format.h"

#include "machine/machine.h"
#include "perf/header/header.h"
#include "perf/header/metadata.h"
#include "perf/order/scanner.h"
#include "perf/reader.h"
#include "perf/records/event.h"
#include "perf/text/script_source.h"

/* A pipe describes itself in its first records, and simpleperf keeps its formats there. */
struct pd_opening {
    pd_header_reader header;
    pd_scanner prelude;
    pd_warnings warnings; /* These are discarded, since each pass meets them again. */
};

static void free_opening(pd_perf *perf) {
    if (!perf->opening) return;
    pd_header_reader_free(&perf->opening->header);
    pd_scanner_free(&perf->opening->prelude);
    free(perf->opening);
    perf->opening = NULL;
}

static bool begin(pd_trace *trace) {
    pd_perf *perf = trace->state = calloc(1, sizeof *perf);
    if (!perf) return false;
    perf->trace = trace;
    perf->opening = calloc(1, sizeof *perf->opening);
    perf->formats = pd_tracefs_catalog_new(sizeof(uint64_t));
    trace->machine = pd_machine_new(trace);
    const pd_name *idle = pd_names_intern(&trace->names, PD_LITERAL("swapper"));
    return perf->opening && perf->formats && trace->machine &&
           pd_threads_rename(&perf->threads, 0, 0, idle);
}

static pd_step read_prelude(pd_perf *perf, pd_task *task) {
    pd_scanner *prelude = &perf->opening->prelude;
    if (!prelude->perf) pd_scanner_init(prelude, perf, false);
    prelude->prelude_only = true;
    pd_step step = PD_STEP_CONTINUE;
    for (pd_scanned segment; step == PD_STEP_CONTINUE;) {
        step = pd_scanner_next(prelude, task, &perf->opening->warnings, &segment);
        if (step != PD_STEP_CONTINUE || !prelude->has_met_sample || perf->trace->types.count)
            continue;
        perf->must_scan_first = true;
        if (perf->trace->is_seekable) continue;
        pd_fail(&task->error, "needs-seeking", 0, "The recording has its attrs at the end.");
        return PD_STEP_FAILED;
    }
    /* --tail-synthesize leaves the threads and maps that were already there for the end. */
    perf->must_scan_first |=
        step == PD_STEP_END && perf->tracks_threads && !prelude->has_met_synthesized;
    return step;
}

static pd_recording_mark mark_of(const pd_perf *perf) {
    bool has_size = !perf->is_pipe && !perf->is_cut;
    pd_recording_mark mark = {.data_size = has_size ? perf->data_end - perf->data_offset : 0};
    for (size_t i = 0; i < perf->trace->types.count; i++) {
        const pd_attr *attr = pd_perf_attr(perf, i);
        for (size_t k = 0; k < attr->ids.count; k++) {
            if (attr->ids.items[k] - 1 < mark.first_id - 1) mark.first_id = attr->ids.items[k];
        }
    }
    return mark;
}

static pd_step open_recording(pd_trace *trace, pd_task *task) {
    if (!trace->state && !begin(trace)) return pd_task_out_of_memory(task);
    pd_perf *perf = pd_perf_of(trace);
    pd_step step = pd_read_header(&perf->opening->header, perf, task);
    if (step == PD_STEP_END) step = read_prelude(perf, task);
    if (step != PD_STEP_END) return step;
    uint64_t prelude_end = perf->data_offset + perf->opening->prelude.scanned_size;
    bool lacks_parts = pd_may_lack_parts(perf) && !perf->opening->prelude.has_met_sample;
    free_opening(perf);
    if (trace->types.count == 0) {
        pd_fail(&task->error, "truncated", prelude_end,
                "The recording describes no events: perf failed as it started, or the copy is "
                "incomplete.");
        return PD_STEP_FAILED;
    }
    if (lacks_parts) {
        pd_warn(&trace->warnings, "missing-parts", 1, PD_NO_OFFSET,
                "This is only the first file of a `perf record --threads` recording. Its samples "
                "are in data.0, data.1 and so on: open the whole folder.");
    }
    if (!pd_perf_bind_types(perf)) return pd_task_out_of_memory(task);
    trace->mark = mark_of(perf);
    perf->is_open = true;
    return PD_STEP_END;
}

static pd_step resolve_stack(pd_trace *trace, const pd_event *event, pd_stack *stack) {
    return pd_machine_resolve_stack(trace->machine, event, stack);
}

static void find_places(const pd_event_type *type, pd_record_places *places) {
    const pd_attr *attr = (const pd_attr *)type;
    const pd_fixed_layout *layout = &attr->sample;
    if (attr->perf->swap || !attr->has_plain_raw || !layout->time) return;
    *places = (pd_record_places){.time = layout->time,
                                 .id = layout->id,
                                 .ip = layout->ip,
                                 .period = layout->period,
                                 .pid = layout->tid,
                                 .tid = layout->tid + sizeof(uint32_t),
                                 .cpu = layout->cpu,
                                 .raw_size = layout->size,
                                 .raw = layout->size + sizeof(uint32_t),
                                 .fixed_period = attr->period};
}

static void close_recording(pd_trace *trace) {
    pd_perf *perf = pd_perf_of(trace);
    if (!perf) return;
    free_opening(perf);
    pd_perf_free_metadata(perf);
    for (size_t i = 0; i < trace->types.count; i++) pd_array_free(&pd_perf_attr(perf, i)->ids);
    pd_machine_free(trace->machine);
    pd_tracefs_catalog_free(perf->formats);
    pd_threads_free(&perf->threads);
    pd_map_free(&perf->known_threads);
    pd_map_free(&perf->attrs_by_id);
    free(perf);
}

const pd_format pd_perf_format = {
    .name = "perf",
    .recognizes = pd_perf_recognizes,
    .open = open_recording,
    .new_reader = pd_perf_new_reader,
    .restore = pd_perf_restore,
    .find_places = find_places,
    .resolve_stack = resolve_stack,
    .is_record_field = pd_perf_is_record_field,
    .describe = pd_perf_describe,
    .describe_type = pd_perf_describe_type,
    .script_source = &pd_perf_script_source,
    .close = close_recording,
};

/* perf writes one file for each ring buffer, however many threads it uses. */
uint32_t pd_perf_recorded_part_count(const pd_trace *trace) {
    const pd_perf *perf = pd_perf_of(trace);
    return trace->format == &pd_perf_format && perf->is_directory ? perf->buffer_count : 0;
}

bool pd_perf_lacks_recorders_end(const pd_trace *trace) {
    const pd_perf *perf = pd_perf_of(trace);
    return trace->format != &pd_perf_format || !perf->is_pipe || perf->ends_within_round;
}
