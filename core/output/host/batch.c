#include "output/host/batch.h"

#include "base/simd.h"
#include "output/host/shape_plans.h"

/* Small enough to be still in the processor's cache when the host reads its copy. */
enum { BATCH_SIZE = 160 << 10, SLOT = sizeof(uint64_t) };

typedef struct {
    pd_sink base;
    pd_tape_pools pools;
    pd_shape_plans plans;
    uint32_t starts[PD_JOB_RUN_LENGTH];    /* Of each event's row, by its position in the run. */
    uint16_t undecoded[PD_JOB_RUN_LENGTH]; /* The positions that have something to decode. */
    size_t undecoded_count;
    size_t used; /* How much of BATCH_SIZE is taken. */
} batch_sink;

static size_t slots_for(size_t size) {
    return (size + SLOT - 1) / SLOT;
}

PD_HOT_INLINE void write_row(pd_batch_row *row, const pd_event *event, uint32_t flags,
                             size_t slot_count) {
    row->flags = (uint16_t)flags;
    row->slot_count = (uint16_t)slot_count;
    row->shape = event->shape->index;
    row->comm = event->comm ? event->comm->index + 1 : 0;
    row->values = 0;
}

PD_HOT_INLINE bool has_values_in_place(const pd_shape_plan *plan, const pd_event *event) {
    const size_t odd_bits = ~(size_t)(UINT16_MAX - (SLOT - 1));
    const uint8_t *record = event->record.data;
    /* The reader mends a time or a payload's size that cannot be right. */
    return plan->record.raw && event->raw.data == record + plan->record.raw &&
           !(event->record.size & odd_bits) &&
           pd_load_u32(record + plan->record.raw_size, false) == event->raw.size &&
           pd_load_u64(record + plan->record.time, false) == event->time;
}

PD_HOT_INLINE uint8_t *write_short_row(uint8_t *at, const pd_event *event) {
    size_t size = sizeof(pd_batch_row) + event->record.size;
    write_row((pd_batch_row *)at, event, event->flags & PD_OWN_FLAGS, size / SLOT);
    pd_copy_padded_long(at + sizeof(pd_batch_row), event->record.data, event->record.size);
    return at + size;
}

PD_HOT_INLINE uint8_t *write_head(uint8_t *at, const pd_event *event, uint32_t flags) {
    pd_batch_full_row *written = (pd_batch_full_row *)at;
    flags |= PD_HAS_HEAD | (event->tid != (int32_t)event->tid ? PD_HAS_WIDE_TID : 0);
    write_row(&written->row, event, flags, offsetof(pd_batch_full_row, parts) / SLOT);
    written->head.time = event->time;
    written->head.period = event->period;
    written->head.tid = event->tid;
    written->head.pid = event->pid;
    written->head.cpu = event->cpu;
    return (uint8_t *)&written->parts;
}

static uint8_t *write_full_row(uint8_t *at, const pd_event *event, uint32_t left_out) {
    uint32_t flags = event->flags & PD_OWN_FLAGS & ~left_out;
    pd_batch_parts *parts = (pd_batch_parts *)write_head(at, event, flags | PD_HAS_PARTS);
    size_t size = left_out & PD_HAS_RAW ? 0 : event->record.size;
    parts->id = event->id;
    parts->ip = event->ip;
    parts->record_size = (uint32_t)size;
    parts->raw_size = size ? (uint32_t)event->raw.size : 0;
    parts->raw_start = parts->raw_size ? (uint32_t)(event->raw.data - event->record.data) : 0;
    if (size) pd_copy_padded_long((uint8_t *)(parts + 1), event->record.data, size);
    uint64_t *chain = (uint64_t *)(parts + 1) + slots_for(size);
    uint64_t *end = flags & PD_HAS_CALLCHAIN ? pd_event_addresses(event, chain, SLOT) : chain;
    parts->chain_length = (uint32_t)(end - chain);
    parts->slot_count = (uint32_t)(end - (uint64_t *)at);
    return (uint8_t *)end;
}

typedef enum { SHORT_ROWS, HEADS, ANY_ROWS } row_form;

/* Writes rows from `position` on until the batch is full, or an event needs a plan or another form.
 * `out` must have room for them. */
PD_HOT_INLINE size_t write_rows_of(batch_sink *sink, pd_buffer *out, const pd_event *run,
                                   size_t position, size_t count, row_form form) {
    pd_shape_plan *const *plans = sink->plans.by_shape.items;
    size_t plan_count = sink->plans.by_shape.count;
    uint8_t *data = out->data;
    uint8_t *at = data + out->size;
    uint16_t *undecoded = sink->undecoded + sink->undecoded_count;
    size_t used = sink->used;
    for (const pd_event *event = run + position; position < count && used < BATCH_SIZE; event++) {
        uint32_t shape = event->shape->index;
        const pd_shape_plan *plan = PD_LIKELY(shape < plan_count) ? plans[shape] : NULL;
        if (PD_UNLIKELY(!plan || (form == SHORT_ROWS && !has_values_in_place(plan, event)))) break;
        sink->starts[position] = (uint32_t)(at - data);
        /* Events with texts come at random, so a branch here would often be mispredicted. */
        *undecoded = (uint16_t)position++;
        undecoded += event->raw.size < plan->plain_size;
        /* The decoded values grow with the records, even where those are not kept. */
        used += sizeof(pd_batch_row) + event->record.size;
        if (form == HEADS) {
            at = write_head(at, event, event->flags & PD_OWN_FLAGS & ~PD_OPTIONAL_PARTS);
        } else if (form == SHORT_ROWS || has_values_in_place(plan, event)) {
            at = write_short_row(at, event);
        } else {
            at = write_full_row(at, event, sink->plans.selection.left_out);
        }
    }
    pd_buffer_commit(out, at);
    sink->undecoded_count = (size_t)(undecoded - sink->undecoded);
    sink->used = used;
    return position;
}

/* A loop for each form. The first two call nothing, so their state stays in registers. */
#define DEFINE_ROW_LOOP(name, form)                                                                \
    static __attribute__((noinline)) size_t name(                                                  \
        batch_sink *sink, pd_buffer *out, const pd_event *run, size_t position, size_t count) {    \
        return write_rows_of(sink, out, run, position, count, form);                               \
    }

DEFINE_ROW_LOOP(write_short_rows, SHORT_ROWS)
DEFINE_ROW_LOOP(write_heads, HEADS)
DEFINE_ROW_LOOP(write_any_rows, ANY_ROWS)

/* Writes rows until the batch is full, and groups those that have something to decode. */
static void write_rows(batch_sink *sink, pd_job *job, pd_event_run *events) {
    pd_shape_plans *plans = &sink->plans;
    const pd_event *run = events->next;
    size_t count = (size_t)(events->end - run);
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) largest = PD_MAX(largest, run[i].record.size);
    /* A row has its record and its chain, which is inside the record. */
    size_t room =
        count * (sizeof(pd_batch_full_row) + (size_t)2 * SLOT) + 2 * (BATCH_SIZE + largest);
    if (!pd_buffer_reserve(&job->out, room)) return;
    sink->used = job->out.size;
    sink->undecoded_count = 0;
    size_t done = 0;
    while (done < count && sink->used < BATCH_SIZE) {
        const pd_shape_plan *plan = pd_plan_of(plans, job->trace, run + done);
        job->out.failed |= !plan;
        if (!plan) return;
        if (plans->selection.left_out == PD_OPTIONAL_PARTS) {
            done = write_heads(sink, &job->out, run, done, count);
        } else if (has_values_in_place(plan, run + done)) {
            done = write_short_rows(sink, &job->out, run, done, count);
        } else {
            done = write_any_rows(sink, &job->out, run, done, count);
        }
    }
    plans->groups = NULL;
    for (size_t i = 0; i < sink->undecoded_count; i++) {
        size_t position = sink->undecoded[i];
        pd_join_group(plans, plans->by_shape.items[run[position].shape->index], position);
    }
    pd_end_groups(plans);
    events->next += done;
}

PD_COLD uint16_t add_fault(batch_sink *sink, pd_job *job, const pd_event *event,
                           const char *fault) {
    pd_job_report(job, event, fault);
    pd_buffer padded = {0};
    pd_buffer_add_text(&padded, fault);
    pd_value text = {.bytes = pd_buffer_bytes(&padded)};
    pd_value slot = {.u = pd_tape_slot(&sink->pools, PD_KIND_TEXT, &text)};
    job->out.failed |= padded.failed || !pd_array_push(&job->values.tape, slot);
    pd_buffer_free(&padded);
    return PD_HAS_FAULT;
}

/* The details come before the fields, and the slot between them has their count. */
PD_COLD uint16_t add_details(batch_sink *sink, pd_job *job, const pd_schema_plan *plan,
                             const pd_event *event, const pd_batch_row *row) {
    size_t start = job->values.tape.count;
    /* A stack dump is most of its record, and must not be copied a second time. */
    if (!(sink->plans.selection.left_out & PD_HAS_RAW)) sink->pools.record = event->record;
    sink->pools.record_at = (uint32_t)((const uint8_t *)row - job->out.data) +
                            (row->flags & PD_HAS_HEAD ? sizeof(pd_batch_full_row) : sizeof *row);
    const char *fault = pd_try_slots(plan, event, &job->values, &sink->pools);
    sink->pools.record.size = 0;
    if (fault) {
        pd_job_report(job, event, fault);
        return 0;
    }
    pd_value count = {.u = job->values.tape.count - start};
    job->out.failed |= !pd_array_push(&job->values.tape, count);
    return PD_HAS_DETAILS;
}

static void decode_groups(batch_sink *sink, pd_job *job, const pd_event *run) {
    pd_values *values = &job->values;
    for (const pd_shape_plan *plan = sink->plans.groups; plan; plan = plan->next_group) {
        for (size_t i = plan->first; i != PD_END_OF_GROUP; i = sink->plans.links[i]) {
            pd_batch_row *row = (pd_batch_row *)(job->out.data + sink->starts[i]);
            if (plan->details.schema)
                row->flags |= add_details(sink, job, &plan->details, run + i, row);
            row->values = (uint32_t)values->tape.count;
            const char *fault = pd_try_slots(&plan->decoded, run + i, values, &sink->pools);
            if (PD_UNLIKELY(fault)) row->flags |= add_fault(sink, job, run + i, fault);
        }
    }
}

static void finish_batch(batch_sink *sink, pd_job *job) {
    *(pd_batch_heading *)job->out.data = (pd_batch_heading){
        .values_slot = (uint32_t)(job->out.size / SLOT),
        .name_count = (uint32_t)job->trace->names.all.count,
        .has_new_shapes = sink->plans.has_new_shapes,
    };
    sink->plans.has_new_shapes = false;
    pd_tape_add_slots(&job->out, job->values.tape.items, job->values.tape.count);
    job->values.tape.count = 0;
    pd_tape_finish(&sink->pools, &job->out);
}

static pd_step write_events(pd_sink *base, pd_job *job, pd_event_run *events) {
    batch_sink *sink = (batch_sink *)base;
    while (events->next < events->end) {
        if (job->out.size == 0) pd_buffer_fill(&job->out, 0, sizeof(pd_batch_heading));
        const pd_event *run = events->next;
        write_rows(sink, job, events);
        if (job->out.failed) return pd_task_out_of_memory(&job->task);
        decode_groups(sink, job, run);
        size_t decoded = job->values.tape.count * SLOT + pd_tape_pools_size(&sink->pools);
        if (job->out.size + decoded < BATCH_SIZE) continue;
        finish_batch(sink, job);
        return PD_STEP_OUTPUT;
    }
    return PD_STEP_CONTINUE;
}

static pd_step flush_rows(pd_sink *base, pd_job *job, bool at_end) {
    batch_sink *sink = (batch_sink *)base;
    if (at_end && !pd_selection_check(&sink->plans.selection, job->trace, &job->task.error))
        return PD_STEP_FAILED;
    if (job->out.size > 0) finish_batch(sink, job);
    return PD_STEP_CONTINUE;
}

static void free_sink(pd_sink *base) {
    pd_tape_pools_free(&((batch_sink *)base)->pools);
    pd_shape_plans_free(&((batch_sink *)base)->plans);
    free(base);
}

static const pd_sharing sharing = {PD_SMALL_STRIPE};

pd_sink *pd_batch_sink_new(bool wants_records, const pd_selection *selection) {
    batch_sink *sink = calloc(1, sizeof *sink);
    if (!sink) return NULL;
    sink->base = (pd_sink){write_events,          flush_rows,         free_sink, wants_records,
                           .frames_output = true, .sharing = &sharing};
    sink->plans.reads_places = !selection;
    if (pd_shape_plans_select(&sink->plans, selection, &sink->base)) return &sink->base;
    free_sink(&sink->base);
    return NULL;
}

bool pd_batch_take_event(pd_trace *trace, pd_bytes *rows, bool only_payload, pd_event *event) {
    const pd_batch_full_row *full = (const pd_batch_full_row *)rows->data;
    if (rows->size < sizeof full->row) return false;
    bool has_head = full->row.flags & PD_HAS_HEAD;
    size_t start = has_head ? sizeof *full : sizeof full->row;
    if (rows->size < start || full->row.shape >= trace->shapes.count) return false;
    size_t slot_count = has_head ? full->parts.slot_count : full->row.slot_count;
    if (slot_count < start / SLOT || slot_count > rows->size / SLOT) return false;
    pd_bytes record = {rows->data + start, slot_count * SLOT - start};
    *rows = (pd_bytes){record.data + record.size, rows->size - slot_count * SLOT};
    if (has_head) {
        record.size = PD_MIN(record.size, full->parts.record_size);
        return pd_trace_restore(trace, record, full->head.time, event);
    }
    const pd_shape *shape = trace->shapes.items[full->row.shape];
    pd_record_places places = {0};
    if (shape->type && trace->format->find_places) trace->format->find_places(shape->type, &places);
    if (!places.raw || places.raw > record.size) return false;
    if (!only_payload)
        return pd_trace_restore(trace, record, pd_load_u64(record.data + places.time, false),
                                event);
    size_t raw_size = pd_load_u32(record.data + places.raw_size, false);
    event->shape = shape;
    event->flags = full->row.flags & PD_OWN_FLAGS;
    event->record = record;
    event->raw = (pd_bytes){record.data + places.raw, raw_size};
    return raw_size <= record.size - places.raw;
}
