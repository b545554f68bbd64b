#include "output/host/table_chunks.h"

/* A chunk is written when it reaches MOST_ROWS or MOST_BYTES. All chunks are written when together
 * they reach MOST_HELD. */
enum { MOST_ROWS = 4096, MOST_BYTES = 1 << 20, MOST_HELD = 32 << 20, UUID_SIZE = 16 };

/* A flag that keeps events with no wall time in chunks of their own. Readers ignore it. */
enum { HAS_MADE_UP_TIME = 1 << 30 };

const pd_field pd_callchain_field = {.kind = PD_KIND_U64, .is_array = true};
const pd_field pd_activity_field = {.kind = PD_KIND_UUID};

static pd_step write_chunk(pd_chunk_sink *sink, pd_job *job, pd_chunk *chunk) {
    if (chunk->kept.pools.bytes.failed || job->out.failed) return pd_task_out_of_memory(&job->task);
    sink->write_chunk(sink, job, chunk);
    chunk->rows.count = chunk->kept.values.tape.count = chunk->kept.pools.bytes.size = 0;
    for (size_t i = 0; i < chunk->placed.count; i++) chunk->placed.items[i].size = 0;
    chunk->placed_size = 0;
    return PD_STEP_OUTPUT;
}

static void free_table(pd_chunk *chunk) {
    pd_array_free(&chunk->rows);
    pd_values_free(&chunk->kept.values);
    pd_tape_pools_free(&chunk->kept.pools);
    for (size_t i = 0; i < chunk->placed.count; i++) pd_buffer_free(&chunk->placed.items[i]);
    pd_array_free(&chunk->placed);
    chunk->room = 0;
}

static pd_step flush_tables(pd_sink *base, pd_job *job, bool at_end) {
    pd_chunk_sink *sink = (pd_chunk_sink *)base;
    if (at_end && !pd_selection_check(&sink->plans.selection, job->trace, &job->task.error))
        return PD_STEP_FAILED;
    while (sink->next_to_flush < sink->tables.count) {
        pd_chunk *chunk = &sink->tables.items[sink->next_to_flush++];
        pd_step step = chunk->rows.count ? write_chunk(sink, job, chunk) : PD_STEP_CONTINUE;
        chunk->size = 0;
        if (sink->room > MOST_HELD) free_table(chunk);
        if (step != PD_STEP_CONTINUE) return step;
    }
    if (sink->room > MOST_HELD) sink->room = 0;
    sink->held = sink->next_to_flush = 0;
    return PD_STEP_CONTINUE;
}

static bool keep_callchain(pd_kept_values *kept, const pd_event *event) {
    if (!pd_array_reserve(&kept->values.tape, pd_event_chain_length(event) + 2)) return false;
    pd_value *count = kept->values.tape.items + kept->values.tape.count;
    pd_value *end = (pd_value *)pd_event_addresses(event, &count[1].u, sizeof *count);
    count->u = (uint64_t)(end - count - 1);
    kept->values.tape.count += (size_t)(end - count);
    return true;
}

PD_HOT_INLINE bool keep_activity(pd_kept_values *kept, const pd_event *event, uint32_t at) {
    if (!at) return true;
    pd_value id = {.bytes = {event->raw.data + at, UUID_SIZE}};
    id.u = pd_tape_slot(&kept->pools, PD_KIND_UUID, &id);
    return pd_array_push(&kept->values.tape, id);
}

/* Keeps what only some samples have, and gives the fault of their details, or NULL. */
PD_COLD const char *keep_extras(pd_job *job, pd_kept_values *kept, const pd_shape_plan *plan,
                                const pd_event *event, uint32_t flags) {
    const pd_event_header *header = event->shape->header;
    bool is_kept = (!(flags & PD_HAS_CALLCHAIN) || keep_callchain(kept, event)) &&
                   (!header || !(flags & PD_HAS_RAW) ||
                    (keep_activity(kept, event, header->activity_at) &&
                     keep_activity(kept, event, header->related_activity_at)));
    job->out.failed |= !is_kept;
    if (!plan->details.schema) return NULL;
    return pd_try_slots(&plan->details, event, &kept->values, &kept->pools);
}

PD_HOT_INLINE void add_row(pd_chunk *chunk, const pd_event *event, size_t cursor) {
    pd_chunk_row *added = &chunk->rows.items[chunk->rows.count++];
    added->time = event->time;
    added->period = event->period;
    added->ip = event->ip;
    added->tid = event->tid;
    added->pid = event->pid;
    added->cpu = event->cpu;
    added->comm = event->comm ? event->comm->index + 1 : 0;
    added->cursor = (uint32_t)cursor;
}

static void begin_chunk(const pd_job *job, pd_chunk *chunk, const pd_shape_plan *plan,
                        uint32_t event_flags) {
    const pd_event_header *header = event_flags & PD_HAS_RAW ? plan->shape->header : NULL;
    chunk->shape = plan->shape;
    chunk->plan = plan;
    chunk->event_flags = event_flags;
    chunk->flags = event_flags | (job->trace->has_wide_tids ? PD_HAS_WIDE_TID : 0) |
                   (header && header->activity_at ? PD_HAS_ACTIVITY : 0) |
                   (header && header->related_activity_at ? PD_HAS_RELATED_ACTIVITY : 0);
}

/* A table keeps its memory for the next chunk, so both amounts only grow. */
static bool is_full(pd_chunk_sink *sink, pd_chunk *chunk) {
    size_t size = chunk->rows.count * sizeof(pd_chunk_row) + chunk->placed_size +
                  chunk->kept.values.tape.count * sizeof(uint64_t) + chunk->kept.pools.bytes.size;
    if (size > chunk->size) {
        sink->held += size - chunk->size;
        chunk->size = size;
    }
    if (size > chunk->room) {
        sink->room += size - chunk->room;
        chunk->room = size;
    }
    return chunk->rows.count >= MOST_ROWS || size >= MOST_BYTES;
}

/* The payloads of the rows whose placed fields are not in their columns yet. */
typedef struct {
    const uint8_t *items[PD_JOB_RUN_LENGTH];
    size_t count;
} payload_list;

static void add_placed_fields(pd_job *job, pd_chunk *chunk, const payload_list *payloads) {
    const pd_shape_plan *plan = chunk->plan;
    if (!payloads->count || !plan->places) return;
    job->out.failed |= !pd_array_cover(&chunk->placed, plan->fields->field_count - 1);
    for (size_t i = 0; i < chunk->placed.count; i++) {
        if (!plan->places[i].size) continue;
        pd_buffer *column = &chunk->placed.items[i];
        size_t size = column->size;
        pd_extend_column(column, &plan->places[i], payloads->items, payloads->count);
        chunk->placed_size += column->size - size;
        job->out.failed |= column->failed;
    }
}

/* Adds the rest of the first group. After an output it is called again. */
static pd_step write_group(pd_chunk_sink *sink, pd_job *job, const pd_event *run) {
    const pd_shape_plan *plan = sink->plans.groups;
    pd_chunk *whole = &sink->tables.items[2 * (size_t)plan->shape->index];
    const pd_event_header *header = plan->shape->header;
    bool has_extras = (header && header->activity_at) || plan->details.schema;
    uint32_t kept_flags = ~sink->plans.selection.left_out;
    payload_list payloads;
    payloads.count = 0;
    whole->kept.pools.keeps_bytes = whole[1].kept.pools.keeps_bytes = true;
    for (size_t i = sink->next_in_group; i != PD_END_OF_GROUP; i = sink->plans.links[i]) {
        const pd_event *event = run + i;
        uint32_t flags = event->flags & kept_flags;
        pd_chunk *chunk = whole;
        size_t cursor = chunk->kept.values.tape.count;
        const char *fault =
            event->raw.size >= plan->plain_size
                ? NULL
                : pd_try_slots(&plan->decoded, event, &chunk->kept.values, &chunk->kept.pools);
        const char *details_fault = NULL;
        if (PD_UNLIKELY(fault)) {
            flags |= PD_HAS_FAULT;
            cursor = (++chunk)->kept.values.tape.count;
        }
        if (has_extras || flags & PD_HAS_CALLCHAIN) {
            details_fault = keep_extras(job, &chunk->kept, plan, event, flags);
            if (plan->details.schema && !details_fault) flags |= PD_HAS_DETAILS;
        }
        if (PD_UNLIKELY(!pd_is_true_time(event->time))) flags |= HAS_MADE_UP_TIME;
        if (PD_UNLIKELY(flags != chunk->event_flags)) {
            if (fault == pd_values_out_of_memory || details_fault == pd_values_out_of_memory)
                return pd_task_out_of_memory(&job->task);
            sink->next_in_group = i;
            if (chunk->rows.count) {
                add_placed_fields(job, whole, &payloads);
                return write_chunk(sink, job, chunk);
            }
            begin_chunk(job, chunk, plan, flags);
        }
        if (!pd_array_reserve(&chunk->rows, 1)) return pd_task_out_of_memory(&job->task);
        add_row(chunk, event, cursor);
        payloads.items[payloads.count] = event->raw.data;
        payloads.count += !fault;
        /* Faults are counted only here, since an event that begins a chunk is decoded twice. */
        if (PD_UNLIKELY(fault)) pd_job_report(job, event, fault);
        if (PD_UNLIKELY(details_fault)) pd_job_report(job, event, details_fault);
    }
    add_placed_fields(job, whole, &payloads);
    sink->next_in_group = PD_END_OF_GROUP;
    if (is_full(sink, whole)) return write_chunk(sink, job, whole);
    return is_full(sink, whole + 1) ? write_chunk(sink, job, whole + 1) : PD_STEP_CONTINUE;
}

/* Groups events of the run until their records pass MOST_BYTES, and gives their count; 0 when out
 * of memory. */
static size_t group_by_shape(pd_shape_plans *plans, const pd_trace *trace, pd_event_run events) {
    size_t count = 0;
    for (size_t bytes = 0; events.next < events.end && bytes <= MOST_BYTES; events.next++) {
        pd_shape_plan *plan = pd_plan_of(plans, trace, events.next);
        if (PD_UNLIKELY(!plan)) return 0;
        pd_join_group(plans, plan, count++);
        bytes += events.next->record.size;
    }
    pd_end_groups(plans);
    return count;
}

static pd_step write_rows(pd_sink *base, pd_job *job, pd_event_run *events) {
    pd_chunk_sink *sink = (pd_chunk_sink *)base;
    pd_shape_plans *plans = &sink->plans;
    while (events->next < events->end) {
        if (!plans->groups) {
            pd_step step =
                sink->held > MOST_HELD ? flush_tables(base, job, false) : PD_STEP_CONTINUE;
            if (step != PD_STEP_CONTINUE) return step;
            sink->run_count = group_by_shape(plans, job->trace, *events);
            if (!sink->run_count || !pd_array_cover(&sink->tables, 2 * job->trace->shapes.count))
                return pd_task_out_of_memory(&job->task);
            sink->next_in_group = plans->groups->first;
        }
        pd_step step = write_group(sink, job, events->next);
        if (step != PD_STEP_CONTINUE) return step;
        plans->groups = plans->groups->next_group;
        if (plans->groups) {
            sink->next_in_group = plans->groups->first;
        } else {
            events->next += sink->run_count;
        }
    }
    return PD_STEP_CONTINUE;
}

pd_sink *pd_chunk_sink_init(pd_chunk_sink *sink, pd_chunk_writer *write,
                            void (*free_sink)(pd_sink *)) {
    sink->base = (pd_sink){write_rows,
                           flush_tables,
                           free_sink,
                           .frames_output = true,
                           .takes_counters = true,
                           .labelling = PD_FIELD_AND_STACK_LABELS};
    sink->write_chunk = write;
    return &sink->base;
}

void pd_chunk_sink_release(pd_chunk_sink *sink) {
    for (size_t i = 0; i < sink->tables.count; i++) free_table(&sink->tables.items[i]);
    pd_array_free(&sink->tables);
    pd_shape_plans_free(&sink->plans);
}
