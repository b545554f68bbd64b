#include "output/batch.h"

#include "base/simd.h"
#include "output/flags.h"
#include "output/value_tape.h"

/* Small enough to be still in the processor's cache when the host reads its copy. */
enum { BATCH_SIZE = 96 << 10, SLOT = sizeof(uint64_t) };

/* The record follows, then the count and addresses of any callchain, any details, and the fields
 * or the text of their fault. js/core/row.ts has the same layout. */
typedef struct {
    uint64_t time;
    uint32_t shape;
    uint32_t flags;
    int32_t cpu;
    int32_t pid;
    int64_t tid;
    int32_t comm; /* -1 when unknown. */
    uint32_t next_row_slot;
    uint32_t record_size;
    uint32_t fields_slot;
    uint32_t raw_start; /* In the record. */
    uint32_t raw_size;
    uint64_t period;
    uint64_t ip;
    uint64_t id;
} row;

typedef struct {
    pd_sink base;
    pd_tape_pools pools;
} batch_sink;

static uint64_t *write_callchain(uint64_t *slots, const pd_event *event) {
    uint64_t *end = pd_event_addresses(event, slots + 1);
    *slots = (uint64_t)(end - slots - 1);
    return end;
}

/* False when out of memory. */
PD_HOT_INLINE bool write_values(batch_sink *sink, pd_job *job, const pd_schema *schema) {
    size_t size = job->values.tape.count * SLOT;
    uint8_t *at = pd_buffer_reserve(&job->out, size);
    if (!at) return false;
    pd_tape_write_fields(&sink->pools, schema, job->values.tape.items, (uint64_t *)at);
    job->out.size += size;
    return true;
}

static void write_fault(batch_sink *sink, pd_job *job, const char *fault) {
    pd_buffer padded = {0};
    pd_buffer_add_text(&padded, fault);
    uint64_t slot =
        pd_tape_slot(&sink->pools, PD_KIND_TEXT, (pd_value){.bytes = pd_buffer_bytes(&padded)});
    pd_buffer_add(&job->out, &slot, sizeof slot);
    pd_buffer_free(&padded);
}

PD_HOT_INLINE bool write_row(batch_sink *sink, pd_job *job, const pd_event *event) {
    pd_buffer *out = &job->out;
    size_t start = out->size;
    size_t record_room = (event->record.size + SLOT - 1) & ~(size_t)(SLOT - 1);
    uint8_t *at = pd_buffer_reserve(out, sizeof(row) + record_room + SLOT + event->chain.size);
    if (!at) return false;
    const pd_shape *shape = event->shape;
    *(row *)at = (row){
        .time = event->time,
        .shape = shape->index,
        .cpu = event->cpu,
        .pid = event->pid,
        .tid = event->tid,
        .comm = event->comm ? (int32_t)event->comm->index : -1,
        .record_size = (uint32_t)event->record.size,
        .raw_start = event->raw.size ? (uint32_t)(event->raw.data - event->record.data) : 0,
        .raw_size = (uint32_t)event->raw.size,
        .period = event->period,
        .ip = event->ip,
        .id = event->id,
    };
    pd_copy_padded(at + sizeof(row), event->record.data, event->record.size);
    uint64_t *slots = (uint64_t *)(at + sizeof(row) + record_room);
    uint32_t flags = event->flags;
    if (flags & PD_HAS_CALLCHAIN) slots = write_callchain(slots, event);
    pd_buffer_commit(out, (uint8_t *)slots);

    const pd_schema *details = flags & PD_IS_SAMPLE && shape->type ? shape->type->details : NULL;
    if (details && pd_job_decode(job, details, event, NULL)) {
        if (!write_values(sink, job, details)) return false;
        flags |= PD_HAS_DETAILS;
    }
    size_t fields_start = out->size;
    const char *fault = NULL;
    if (PD_UNLIKELY(!pd_job_decode(job, shape->fields, event, &fault))) {
        write_fault(sink, job, fault);
        flags |= PD_HAS_FAULT;
    } else if (!write_values(sink, job, shape->fields)) {
        return false;
    }
    row *written = (row *)(out->data + start);
    written->flags = flags;
    written->fields_slot = (uint32_t)(fields_start / SLOT);
    written->next_row_slot = (uint32_t)(out->size / SLOT);
    return true;
}

static pd_step write_rows(pd_sink *base, pd_job *job, pd_event_run *events) {
    batch_sink *sink = (batch_sink *)base;
    while (events->next < events->end) {
        if (!write_row(sink, job, events->next++)) return pd_task_out_of_memory(&job->task);
        if (job->out.size + pd_tape_pools_size(&sink->pools) < BATCH_SIZE) continue;
        pd_tape_finish(&sink->pools, &job->out);
        return PD_STEP_OUTPUT;
    }
    return PD_STEP_CONTINUE;
}

static pd_step flush_rows(pd_sink *base, pd_job *job, bool at_end) {
    (void)at_end;
    if (job->out.size > 0) pd_tape_finish(&((batch_sink *)base)->pools, &job->out);
    return PD_STEP_CONTINUE;
}

static void free_sink(pd_sink *base) {
    pd_tape_pools_free(&((batch_sink *)base)->pools);
    free(base);
}

pd_sink *pd_batch_sink_new(bool wants_records) {
    batch_sink *sink = calloc(1, sizeof *sink);
    if (!sink) return NULL;
    sink->base = (pd_sink){write_rows, flush_rows, free_sink, wants_records, .frames_output = true};
    return &sink->base;
}
