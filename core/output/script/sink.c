/* Decides which lines each event gives. */
#include "base/inert.h"
#include "output/script/state.h"

enum {
    SHOWS_RECORDS = 2 * PD_SCRIPT_SHOW_CGROUPS - PD_SCRIPT_SHOW_TASKS,
    /* A record of 64 KB holds no more counters. */
    MAX_COUNTERS = 1 << 13,
    /* One name that is longer than any kernel's does not widen every line. */
    MAX_NAME_WIDTH = 256,
    /* Deep stacks and long texts make a run of events much larger than the job expects. */
    PAUSE_SIZE = 1 << 20,
};

static void plan_shape(pd_script *script, const pd_shape *shape, pd_script_plan *plan) {
    plan->is_planned = true;
    if (strcmp(shape->kind, "sample") != 0) {
        plan->record = pd_script_find_record(script, shape);
        return;
    }
    pd_script_plan_fields(script, shape->type, plan);
    pd_script_plan_details(script, shape->type, plan);
    for (size_t i = 0; !script->has_name_width && i < script->trace->types.count; i++) {
        size_t width = script->trace->types.items[i]->name.size;
        if (width <= MAX_NAME_WIDTH) script->name_width = PD_MAX(script->name_width, width);
    }
    script->has_name_width = true;
    pd_buffer column = {0};
    pd_buffer_fill(&column, ' ', script->name_width - PD_MIN(script->name_width, shape->name.size));
    pd_buffer_add_inert(&column, shape->name);
    pd_buffer_add_text(&column, ": ");
    plan->name_column = pd_arena_copy(&script->arena, pd_buffer_bytes(&column));
    script->arena.failed |= column.failed;
    pd_buffer_free(&column);
}

/* It moves when another shape is planned. NULL when the job has failed. */
PD_HOT_INLINE const pd_script_plan *plan_of(pd_script *script, const pd_shape *shape) {
    if (!pd_array_cover(&script->plans, shape->index)) return NULL;
    pd_script_plan *plan = &script->plans.items[shape->index];
    if (PD_LIKELY(plan->is_planned)) return plan;
    plan_shape(script, shape, plan);
    return script->job->task.error.code ? NULL : plan;
}

PD_HOT_INLINE bool is_wanted(pd_script *script, const pd_event *event) {
    pd_job *job = script->job;
    bool is_in_range = script->ranges.count == 0 || !(event->flags & PD_HAS_TIME);
    for (size_t i = 0; !is_in_range && i < script->ranges.count; i++) {
        pd_script_range range = script->ranges.items[i];
        is_in_range = event->time >= range.from && event->time <= range.to;
    }
    return is_in_range && (!job->filter || !script->sink.wants_unfiltered ||
                           pd_filter_accepts(job->filter, event, &job->task.error));
}

/* Writes all of the line or none of it, because the host may first have to look for a binary. */
PD_HOT_INLINE pd_step add_line(pd_script *script, const pd_script_plan *plan, const pd_event *event,
                               uint64_t period, bool is_own_counter) {
    if (plan->fields == 0) return PD_STEP_CONTINUE;
    if (PD_UNLIKELY(script->binaries.all.count || script->symbols.all.count)) {
        bool is_chosen = false;
        pd_step checked = pd_script_check_code(script, event, &is_chosen);
        if (!is_chosen) return checked;
    }
    size_t start = script->job->out.size;
    uint64_t origin = script->clock.origin;
    pd_step step = pd_script_add_sample(script, plan, event, period, is_own_counter);
    if (PD_UNLIKELY(step != PD_STEP_CONTINUE)) {
        script->job->out.size = start;
        script->clock.origin = origin;
    }
    return step;
}

/* This sees rejected events too. Otherwise their change would be added to the next event's. */
static bool read_changes(pd_script *script, const pd_event *event) {
    script->kept_count++;
    script->counters.count = script->next_counter = 0;
    if (!pd_array_reserve(&script->counters, MAX_COUNTERS)) return false;
    pd_counter *counters = script->counters.items;
    size_t count = event->shape->type->read_counters(event, counters, MAX_COUNTERS);
    for (size_t i = 0; i < count; i++) {
        if (!pd_readings_to_gain(&script->readings, counters[i].key, &counters[i].value)) {
            return false;
        }
    }
    script->counters.count = count;
    return true;
}

static pd_step add_counter(pd_script *script, const pd_event *event, pd_counter counter) {
    bool is_own = counter.type == event->shape->type;
    pd_event seen = *event;
    seen.period = counter.value;
    if (!is_own) {
        seen.shape = counter.type ? counter.type->shape : NULL;
        seen.raw.size = 0;
    }
    if (!seen.shape || counter.value == 0 || !is_wanted(script, &seen)) return PD_STEP_CONTINUE;
    const pd_script_plan *plan = plan_of(script, seen.shape);
    return plan ? add_line(script, plan, event, counter.value, is_own) : PD_STEP_FAILED;
}

static pd_step add_counters(pd_script *script, const pd_event *event) {
    if (script->next_counter == script->counters.count && !read_changes(script, event)) {
        return PD_STEP_FAILED;
    }
    for (; script->next_counter < script->counters.count; script->next_counter++) {
        if (script->job->out.size >= PAUSE_SIZE) return PD_STEP_OUTPUT;
        pd_step step = add_counter(script, event, script->counters.items[script->next_counter]);
        if (step != PD_STEP_CONTINUE) return step;
    }
    return PD_STEP_CONTINUE;
}

PD_HOT_INLINE pd_step add_event(pd_script *script, const pd_event *event) {
    const pd_script_plan *plan = plan_of(script, event->shape);
    if (PD_UNLIKELY(!plan)) return PD_STEP_FAILED;
    if (PD_UNLIKELY(!(event->flags & PD_IS_SAMPLE))) {
        if (plan->record) pd_script_add_record(script, plan->record, event);
        return PD_STEP_CONTINUE;
    }
    if (PD_UNLIKELY(event->shape->type->read_counters)) return add_counters(script, event);
    return is_wanted(script, event) ? add_line(script, plan, event, event->period, true)
                                    : PD_STEP_CONTINUE;
}

static pd_step write_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    pd_script *script = (pd_script *)sink;
    for (; events->next < events->end; events->next++) {
        pd_step step =
            job->out.size < PAUSE_SIZE ? add_event(script, events->next) : PD_STEP_OUTPUT;
        if (PD_UNLIKELY(step == PD_STEP_FAILED)) return pd_task_out_of_memory(&job->task);
        if (PD_UNLIKELY(step != PD_STEP_CONTINUE)) return step;
    }
    return script->arena.failed ? pd_task_out_of_memory(&job->task) : PD_STEP_CONTINUE;
}

static pd_step check_ranges(pd_sink *sink, pd_job *job, bool at_end) {
    const pd_script *script = (const pd_script *)sink;
    for (size_t i = 0; at_end && i < script->ranges.count; i++) {
        pd_script_range range = script->ranges.items[i];
        pd_check_range(job->trace, range.from, range.to, &job->warnings);
    }
    return PD_STEP_CONTINUE;
}

static uint64_t version_of(const pd_sink *sink) {
    const pd_script *script = (const pd_script *)sink;
    uint64_t parts[] = {script->name_width, script->data_source_width, script->clock.origin,
                        script->kept_count};
    return pd_bytes_hash((pd_bytes){(const uint8_t *)parts, sizeof parts});
}

static const pd_sharing sharing = {PD_SMALL_STRIPE, version_of};

static void free_script(pd_sink *sink) {
    pd_script *script = (pd_script *)sink;
    pd_filter_free(script->record_filter);
    pd_array_free(&script->ranges);
    pd_arena_free(&script->arena);
    pd_array_free(&script->plans);
    pd_array_free(&script->stack);
    pd_map_free(&script->cgroups);
    pd_array_free(&script->cgroup_paths);
    pd_array_free(&script->counters);
    pd_readings_free(&script->readings);
    pd_array_free(&script->counts);
    pd_array_free(&script->counted_threads);
    pd_names_free(&script->binaries);
    pd_names_free(&script->symbols);
    pd_map_free(&script->verdicts);
    pd_buffer_free(&script->scratch);
    pd_recent_free(&script->lines);
    free(script);
}

static bool only_counts(const pd_script *script) {
    for (size_t i = 0; i < script->trace->types.count; i++) {
        if (!pd_script_settings(script, i).is_only_counted) return false;
    }
    return true;
}

pd_script *pd_script_new(pd_trace *trace, uint32_t flags, uint32_t max_stack) {
    pd_script *script = calloc(1, sizeof *script);
    if (!script) return NULL;
    script->sink = (pd_sink){
        .write = write_events, .flush = check_ranges, .free = free_script, .sharing = &sharing};
    script->trace = trace;
    script->perf = trace->format->script_source;
    script->flags = flags;
    script->max_stack = max_stack;
    script->sink.wants_records = script->perf && (flags & SHOWS_RECORDS || only_counts(script));
    return script;
}

void pd_script_choose_fields(pd_script *script, unsigned group, bool drops_defaults, uint32_t added,
                             uint32_t removed) {
    script->groups[group] = (pd_script_group){true, drops_defaults, added, removed};
    script->sink.wants_records |= script->perf && added & PD_SCRIPT_CGROUP;
}

void pd_script_add_range(pd_script *script, uint64_t from, uint64_t to) {
    script->arena.failed |= !pd_array_push(&script->ranges, (pd_script_range){from, to});
}

pd_task *pd_script_start(pd_script *script, const pd_query *query, pd_bytes header) {
    pd_trace *trace = script->trace;
    script->sink.wants_span = script->ranges.count > 0;
    script->sink.wants_unfiltered = script->sink.wants_records;
    for (size_t i = 0; i < trace->types.count; i++) {
        script->sink.wants_unfiltered |= trace->types.items[i]->read_counters != NULL;
    }
    pd_job *job = (pd_job *)pd_job_new(trace, query, &script->sink);
    if (!job) return NULL;
    script->job = job;
    /* As in perf, only the CPU chooses among records. */
    pd_query by_cpu = {.lists[PD_QUERY_CPU] = query->lists[PD_QUERY_CPU]};
    script->record_filter = pd_filter_new(trace, &by_cpu, &job->task.error);
    pd_script_check_fields(script);
    pd_buffer_add_bytes(&job->out, header);
    return &job->task;
}
