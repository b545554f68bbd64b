#include "output/batch.h"

#include "base/simd.h"
#include "output/flags.h"
#include "output/shape_plans.h"

/* Small enough to be still in the processor's cache when the host reads its copy. */
enum { BATCH_SIZE = 160 << 10, SLOT = sizeof(uint64_t) };

/* js/core/rows.ts reads these. */
typedef struct {
    uint32_t first_row_slot;
    uint32_t name_count;
    uint32_t has_new_shapes; /* Which the pass had not met before. */
    uint32_t unused;
} heading;

/* The record follows, then the count and addresses of any callchain, any details, and the fields
 * or the text of their fault. js/core/row.ts has the same layout. */
typedef struct {
    uint64_t time;
    uint64_t id;
    uint64_t period;
    uint64_t ip;
    int64_t tid;
    int32_t pid;
    int32_t cpu;
    uint32_t shape;
    uint32_t flags;
    uint32_t comm;          /* Its index plus one, or 0. */
    uint32_t next_row_slot; /* 0 after the last. */
    uint32_t fields_slot;
    uint32_t record_size;
    uint32_t raw_start; /* In the record, unless it is empty. */
    uint32_t raw_size;
} row;

typedef struct {
    pd_sink base;
    pd_tape_pools pools;
    pd_shape_plans plans;
    size_t last_link; /* Where in the output the next row's slot goes. */
    uint32_t starts[PD_JOB_RUN_LENGTH];
} batch_sink;

/* Appends the event's values by one schema. Gives their fault, or NULL. */
PD_HOT_INLINE const char *write_values(batch_sink *sink, pd_job *job, const pd_schema_plan *plan,
                                       const pd_event *event) {
    const char *fault = NULL;
    if (!pd_job_decode(job, plan->schema, event, &fault)) return fault;
    size_t size = job->values.tape.count * SLOT;
    uint8_t *at = pd_buffer_reserve(&job->out, size);
    if (!at) return NULL;
    job->out.size += size;
    pd_tape_write_planned(&sink->pools, &plan->tape, &job->values, (uint64_t *)at);
    return NULL;
}

/* What only some samples have. Gives the flags to add. */
PD_COLD uint32_t write_extras(batch_sink *sink, pd_job *job, const pd_shape_plan *plan,
                              const pd_event *event) {
    uint64_t *count = (uint64_t *)pd_buffer_reserve(&job->out, SLOT + event->chain.size);
    if (count && event->flags & PD_HAS_CALLCHAIN) {
        uint64_t *end = pd_event_addresses(event, count + 1);
        *count = (uint64_t)(end - count - 1);
        pd_buffer_commit(&job->out, (uint8_t *)end);
    }
    bool has_details = plan->details.schema && !write_values(sink, job, &plan->details, event);
    return has_details ? PD_HAS_DETAILS : 0;
}

PD_COLD void write_fault(batch_sink *sink, pd_job *job, const char *fault) {
    pd_buffer padded = {0};
    pd_buffer_add_text(&padded, fault);
    uint64_t slot =
        pd_tape_slot(&sink->pools, PD_KIND_TEXT, (pd_value){.bytes = pd_buffer_bytes(&padded)});
    pd_buffer_add(&job->out, &slot, sizeof slot);
    job->out.failed |= padded.failed;
    pd_buffer_free(&padded);
}

/* Lack of memory sets `job->out.failed`. */
PD_HOT_INLINE void write_row(batch_sink *sink, pd_job *job, const pd_shape_plan *plan,
                             const pd_event *event) {
    pd_buffer *out = &job->out;
    size_t start = out->size;
    size_t record_size = event->record.size;
    size_t size = sizeof(row) + ((record_size + SLOT - 1) & ~(size_t)(SLOT - 1));
    row *written = (row *)pd_buffer_reserve(out, size);
    if (!written) return;
    out->size = start + size;
    written->time = event->time;
    written->id = event->id;
    written->period = event->period;
    written->ip = event->ip;
    written->tid = event->tid;
    written->pid = event->pid;
    written->cpu = event->cpu;
    written->shape = plan->shape->index;
    written->comm = event->comm ? event->comm->index + 1 : 0;
    written->record_size = (uint32_t)record_size;
    written->raw_start = (uint32_t)((uintptr_t)event->raw.data - (uintptr_t)event->record.data);
    written->raw_size = (uint32_t)event->raw.size;
    pd_copy_padded_long((uint8_t *)(written + 1), event->record.data, record_size);

    uint32_t flags = event->flags;
    if (flags & PD_HAS_CALLCHAIN || plan->details.schema)
        flags |= write_extras(sink, job, plan, event);
    size_t fields_start = out->size;
    const char *fault = write_values(sink, job, &plan->fields, event);
    if (PD_UNLIKELY(fault)) {
        write_fault(sink, job, fault);
        flags |= PD_HAS_FAULT;
    }
    written = (row *)(out->data + start);
    written->flags = flags;
    written->fields_slot = (uint32_t)(fields_start / SLOT);
}

static void link_rows(batch_sink *sink, uint8_t *batch, size_t count) {
    size_t link = sink->last_link;
    for (size_t i = 0; i < count; i++) {
        *(uint32_t *)(batch + link) = sink->starts[i] / SLOT;
        link = sink->starts[i] + offsetof(row, next_row_slot);
    }
    *(uint32_t *)(batch + link) = 0;
    sink->last_link = link;
}

static pd_step write_some(batch_sink *sink, pd_job *job, pd_event_run *events) {
    if (job->out.size == 0) {
        pd_buffer_fill(&job->out, 0, sizeof(heading));
        sink->last_link = offsetof(heading, first_row_slot);
        sink->plans.has_new_shapes = false;
    }
    const pd_event *run = events->next;
    size_t count = pd_group_by_shape(&sink->plans, *events, BATCH_SIZE);
    for (const pd_shape_plan *plan = sink->plans.groups; plan; plan = plan->next_group) {
        for (size_t i = plan->first; i != PD_END_OF_GROUP; i = sink->plans.links[i]) {
            sink->starts[i] = (uint32_t)job->out.size;
            write_row(sink, job, plan, run + i);
        }
    }
    if (count == 0 || job->out.failed) return pd_task_out_of_memory(&job->task);
    link_rows(sink, job->out.data, count);
    ((heading *)job->out.data)->name_count = (uint32_t)job->trace->names.all.count;
    ((heading *)job->out.data)->has_new_shapes = sink->plans.has_new_shapes;
    events->next += count;
    if (job->out.size + pd_tape_pools_size(&sink->pools) < BATCH_SIZE) return PD_STEP_CONTINUE;
    pd_tape_finish(&sink->pools, &job->out);
    return PD_STEP_OUTPUT;
}

static pd_step write_rows(pd_sink *base, pd_job *job, pd_event_run *events) {
    pd_step step = PD_STEP_CONTINUE;
    while (step == PD_STEP_CONTINUE && events->next < events->end)
        step = write_some((batch_sink *)base, job, events);
    return step;
}

static pd_step flush_rows(pd_sink *base, pd_job *job, bool at_end) {
    (void)at_end;
    if (job->out.size > 0) pd_tape_finish(&((batch_sink *)base)->pools, &job->out);
    return PD_STEP_CONTINUE;
}

static void free_sink(pd_sink *base) {
    pd_tape_pools_free(&((batch_sink *)base)->pools);
    pd_shape_plans_free(&((batch_sink *)base)->plans);
    free(base);
}

pd_sink *pd_batch_sink_new(bool wants_records) {
    batch_sink *sink = calloc(1, sizeof *sink);
    if (!sink) return NULL;
    sink->base = (pd_sink){write_rows, flush_rows, free_sink, wants_records, .frames_output = true};
    return &sink->base;
}
