/* Gathers samples into chunks, each of one shape and with the same columns, for the outputs that
 * write a table for each event. */
#ifndef PD_OUTPUT_HOST_TABLE_CHUNKS_H
#define PD_OUTPUT_HOST_TABLE_CHUNKS_H

#include "output/host/columns.h"
#include "output/host/flags.h"
#include "output/host/shape_plans.h"

typedef struct {
    uint64_t time;
    uint64_t period;
    uint64_t ip;
    int64_t tid;
    int32_t pid;
    int32_t cpu;
    uint32_t comm; /* Its index plus one, or 0. */
    /* Where its values start: decoded fields, callchain, activity ids and details, in that order.
     */
    uint32_t cursor;
} pd_chunk_row;

typedef struct {
    const pd_shape *shape;
    const pd_shape_plan *plan;
    uint32_t event_flags; /* Equal for all of its events. */
    uint32_t flags;
    size_t size; /* Its largest since the last flush. */
    size_t room; /* Its largest since its memory was last freed. */
    PD_ARRAY(pd_chunk_row) rows;
    pd_kept_values kept;
    /* A column for each field that has a place, at the field's position. */
    PD_ARRAY(pd_buffer) placed;
    size_t placed_size;
} pd_chunk;

/* A row's callchain and each of its activity ids are kept as the values of these fields. */
extern const pd_field pd_callchain_field;
extern const pd_field pd_activity_field;

static inline const pd_schema *pd_chunk_fields(const pd_chunk *chunk) {
    return chunk->flags & PD_HAS_FAULT ? &pd_no_fields : chunk->plan->fields;
}

static inline const pd_schema *pd_chunk_details(const pd_chunk *chunk) {
    return chunk->flags & PD_HAS_DETAILS ? chunk->plan->details.schema : &pd_no_fields;
}

typedef struct pd_chunk_sink pd_chunk_sink;

/* Appends a chunk to `job->out`, which becomes one output. Lack of memory sets `out.failed`. */
typedef void pd_chunk_writer(pd_chunk_sink *sink, pd_job *job, const pd_chunk *chunk);

/* An output embeds this, zeroed, as the first member of its own state. */
struct pd_chunk_sink {
    pd_sink base;
    pd_chunk_writer *write_chunk;
    PD_ARRAY(pd_chunk) tables; /* Two for each shape: the second is for its malformed events. */
    /* The sums of their `size` and `room`. Only the first decides where chunks end, so that those
     * do not depend on which stripes a thread did before. */
    size_t held;
    size_t room;
    size_t next_to_flush;
    /* The run that is being taken, and how far its current group has come. */
    size_t run_count;
    size_t next_in_group;
    pd_shape_plans plans;
};

/* `free_sink` must call pd_chunk_sink_release(). */
pd_sink *pd_chunk_sink_init(pd_chunk_sink *sink, pd_chunk_writer *write,
                            void (*free_sink)(pd_sink *));
void pd_chunk_sink_release(pd_chunk_sink *sink);

#endif
