#include "output/host/tables.h"

#include "output/host/table_chunks.h"

typedef struct {
    pd_chunk_sink chunks;
    pd_column_writer writer;
    PD_ARRAY(uint32_t) cursors;
    /* By a row's `comm`: its code in the chunk that is being written, plus one. */
    PD_ARRAY(uint32_t) comm_codes;
} tables_sink;

#define WRITE_MEMBER(writer, chunk, flag, type, member)                                            \
    do {                                                                                           \
        if (!((chunk)->flags & (flag))) break;                                                     \
        size_t count = (chunk)->rows.count;                                                        \
        const pd_chunk_row *from = (chunk)->rows.items;                                            \
        __typeof__(type) *to = pd_add_column(writer, count, sizeof(type));                         \
        for (size_t i = 0; to && i < count; i++) to[i] = (type)from[i].member;                     \
    } while (0)

static void write_comms(tables_sink *sink, const pd_trace *trace, const pd_chunk *chunk) {
    pd_column_writer *writer = &sink->writer;
    size_t count = chunk->rows.count;
    uint32_t *codes = pd_add_column(writer, count, sizeof *codes);
    writer->out->failed |= !pd_array_cover(&sink->comm_codes, trace->names.all.count) ||
                           !pd_array_reserve(&writer->distinct, count);
    if (writer->out->failed) return;
    uint32_t *known = sink->comm_codes.items;
    for (size_t i = 0; i < count; i++) {
        uint32_t comm = chunk->rows.items[i].comm;
        if (PD_UNLIKELY(!known[comm])) {
            writer->distinct.items[writer->distinct.count++] = comm;
            known[comm] = (uint32_t)writer->distinct.count;
        }
        codes[i] = known[comm] - 1;
    }
    for (size_t i = 0; i < writer->distinct.count; i++) known[writer->distinct.items[i]] = 0;
    pd_add_dictionary(writer);
}

static void write_fixed_columns(tables_sink *sink, const pd_trace *trace, const pd_chunk *chunk) {
    pd_column_writer *writer = &sink->writer;
    uint32_t heading[4] = {chunk->shape->index, chunk->flags, (uint32_t)chunk->rows.count};
    pd_buffer_add(writer->out, heading, sizeof heading);
    WRITE_MEMBER(writer, chunk, PD_HAS_TIME, uint64_t, time);
    WRITE_MEMBER(writer, chunk, PD_HAS_CPU, int32_t, cpu);
    WRITE_MEMBER(writer, chunk, PD_HAS_PID, int32_t, pid);
    if (chunk->flags & PD_HAS_WIDE_TID) {
        WRITE_MEMBER(writer, chunk, PD_HAS_TID, double, tid);
    } else {
        WRITE_MEMBER(writer, chunk, PD_HAS_TID, int32_t, tid);
    }
    write_comms(sink, trace, chunk);
    WRITE_MEMBER(writer, chunk, PD_HAS_PERIOD, uint64_t, period);
    WRITE_MEMBER(writer, chunk, PD_HAS_IP, uint64_t, ip);
}

static void write_fields(pd_column_writer *writer, const pd_chunk *chunk, uint32_t *cursors) {
    const pd_schema *fields = pd_chunk_fields(chunk);
    const pd_field_place *places = chunk->plan->places;
    size_t count = chunk->rows.count;
    for (uint32_t i = 0; i < fields->field_count; i++) {
        const pd_field *field = &fields->fields[i];
        if (places && places[i].size) {
            pd_write_placed_column(writer, field, &places[i], &chunk->placed.items[i], count);
        } else {
            pd_write_columns(writer, &chunk->kept, field, 1, cursors, count);
        }
    }
}

static void write_chunk(pd_chunk_sink *base, pd_job *job, const pd_chunk *chunk) {
    tables_sink *sink = (tables_sink *)base;
    pd_column_writer *writer = &sink->writer;
    size_t count = chunk->rows.count;
    job->out.failed |= !pd_array_reserve(&sink->cursors, count);
    if (job->out.failed) return;
    uint32_t *cursors = sink->cursors.items;
    for (size_t i = 0; i < count; i++) cursors[i] = chunk->rows.items[i].cursor;
    writer->out = &job->out;
    write_fixed_columns(sink, job->trace, chunk);
    uint32_t flags = chunk->flags;
    const pd_kept_values *kept = &chunk->kept;
    const pd_schema *details = pd_chunk_details(chunk);
    write_fields(writer, chunk, cursors);
    pd_write_columns(writer, kept, &pd_callchain_field, !!(flags & PD_HAS_CALLCHAIN), cursors,
                     count);
    pd_write_columns(writer, kept, &pd_activity_field, !!(flags & PD_HAS_ACTIVITY), cursors, count);
    pd_write_columns(writer, kept, &pd_activity_field, !!(flags & PD_HAS_RELATED_ACTIVITY), cursors,
                     count);
    pd_write_columns(writer, kept, details->fields, details->field_count, cursors, count);
    pd_tape_finish(&writer->pools, &job->out);
}

static void free_sink(pd_sink *base) {
    tables_sink *sink = (tables_sink *)base;
    pd_chunk_sink_release(&sink->chunks);
    pd_array_free(&sink->cursors);
    pd_array_free(&sink->comm_codes);
    pd_column_writer_free(&sink->writer);
    free(sink);
}

static const pd_sharing sharing = {PD_LARGE_STRIPE};

pd_sink *pd_tables_sink_new(const pd_selection *selection) {
    tables_sink *sink = calloc(1, sizeof *sink);
    if (!sink) return NULL;
    pd_sink *base = pd_chunk_sink_init(&sink->chunks, write_chunk, free_sink);
    base->sharing = &sharing;
    sink->chunks.plans.reads_places = true;
    if (pd_shape_plans_select(&sink->chunks.plans, selection, base)) return base;
    free_sink(base);
    return NULL;
}
