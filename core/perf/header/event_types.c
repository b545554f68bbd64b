/* From attrs, names and formats to event types. */
#include "eventheader/tracepoint.h"
#include "perf/header/event_names.h"
#include "perf/header/metadata_state.h"
#include "perf/records/sample_details.h"
#include "perf/records/user_state.h"

enum { SOFTWARE_CPU_CLOCK = 0, SOFTWARE_TASK_CLOCK = 1, SOFTWARE_BPF_OUTPUT = 10 };
enum { FLAG_USE_CLOCKID = 25, CLOCKID_AT = 92 };

static bool bind_eventheader(pd_attr *attr, const pd_schema *common) {
    const pd_tracefs_format *format = attr->format;
    if (!attr->eventheader && pd_is_eventheader(format)) {
        attr->eventheader = pd_eventheader_tracepoint_new(
            attr->perf->trace, &attr->type, format->name, format->fields[0].offset, common);
    }
    return attr->eventheader != NULL;
}

/* The event of `perf record --off-cpu` can be recognized only by its name. It has a payload since
 * perf 6.16. */
static void bind_off_cpu(pd_attr *attr) {
    if (attr->event_type != PD_TYPE_SOFTWARE || attr->config != SOFTWARE_BPF_OUTPUT ||
        !pd_bytes_equal(attr->recorded_name, PD_LITERAL("offcpu-time"))) {
        return;
    }
    attr->type.period_unit = "nanoseconds";
    attr->type.duration_of = pd_period_as_duration;
    attr->is_off_cpu = attr->sample_type & PD_SAMPLE_RAW;
    attr->is_usual = attr->has_plain_raw = false;
}

/* Outputs keep their plans by shape, so a name or format that comes late needs a new shape. */
bool pd_attr_bind(pd_attr *attr) {
    pd_trace *trace = attr->perf->trace;
    bool has_fields = attr->format && attr->sample_type & PD_SAMPLE_RAW;
    pd_shape *shape = has_fields ? pd_tracefs_new_shape(attr->format, &trace->arena)
                                 : pd_arena_new(&trace->arena, pd_shape, 1);
    attr->type.name = pd_attr_name(attr);
    attr->type.shape = NULL;
    bind_off_cpu(attr);
    if (!shape || trace->arena.failed) return false;
    if (has_fields && bind_eventheader(attr, shape->common)) return true;
    if (!has_fields) shape->fields = &pd_no_fields;
    shape->kind = "sample";
    shape->name = attr->type.name;
    shape->type = &attr->type;
    attr->type.shape = shape;
    return !trace->arena.failed && pd_trace_add_shape(trace, shape);
}

static bool bind_new(pd_attr *attr) {
    pd_clock *clock = &attr->perf->trace->clock;
    if (!clock->has_id && pd_attr_flag(attr, FLAG_USE_CLOCKID)) {
        clock->has_id = true;
        clock->id = (int32_t)pd_attr_word(attr, CLOCKID_AT, 4);
    }
    bool is_tracepoint = attr->event_type == PD_TYPE_TRACEPOINT;
    bool is_clock = attr->event_type == PD_TYPE_SOFTWARE &&
                    (attr->config == SOFTWARE_CPU_CLOCK || attr->config == SOFTWARE_TASK_CLOCK);
    attr->type.is_profile = !is_tracepoint;
    attr->type.period_unit = is_clock ? "nanoseconds" : NULL;
    pd_attr_plan_user_state(attr);
    if (is_tracepoint) attr->format = pd_tracefs_find(attr->perf->formats, attr->config);
    attr->perf->metadata->formatless_count += pd_attr_lacks_format(attr);
    return pd_attr_plan_details(attr) && pd_attr_bind(attr);
}

bool pd_attr_set_format(pd_attr *attr, const pd_tracefs_format *format) {
    attr->format = format;
    attr->perf->metadata->formatless_count--;
    return pd_attr_bind(attr);
}

static bool bind_late_format(pd_attr *attr) {
    const pd_tracefs_format *format = pd_tracefs_find(attr->perf->formats, attr->config);
    return !format || !pd_attr_lacks_format(attr) || pd_attr_set_format(attr, format);
}

/* The warning describes what is missing now, and is removed once nothing is. */
static void warn_of_missing_formats(pd_perf *perf) {
    pd_warnings *warnings = &perf->trace->warnings;
    size_t kept = 0;
    for (size_t i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->items[i].code, "missing-formats") == 0) continue;
        warnings->items[kept++] = warnings->items[i];
    }
    warnings->count = kept;
    size_t count = perf->metadata->formatless_count;
    if (count == 0) return;
    pd_warn(warnings, "missing-formats", count, PD_NO_OFFSET,
            "The recording lacks the formats of %zu tracepoint%s, whose events have raw bytes but "
            "no fields. Supply them with --formats (in the library, `formats`): a whole recording "
            "of the same events, or a copy of /sys/kernel/tracing, from the same boot.",
            count, count == 1 ? "" : "s");
}

bool pd_perf_bind_types(pd_perf *perf) {
    pd_perf_metadata *metadata = pd_perf_metadata_of(perf);
    if (!metadata) return false;
    if (metadata->has_unread_names && !pd_perf_read_feature_names(perf)) return false;
    for (size_t i = 0; metadata->has_new_formats && i < metadata->bound_count; i++) {
        if (!bind_late_format(pd_perf_attr(perf, i))) return false;
    }
    metadata->has_unread_names = metadata->has_new_formats = false;
    if (metadata->bound_count == 0) pd_perf_share_branch_counters(perf);
    while (metadata->bound_count < perf->trace->types.count) {
        if (!bind_new(pd_perf_attr(perf, metadata->bound_count++))) return false;
    }
    warn_of_missing_formats(perf);
    return true;
}
