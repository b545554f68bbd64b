#include "output/export/csv.h"

#include "base/digits.h"
#include "base/simd.h"
#include "model/clock.h"
#include "output/export/column_names.h"
#include "output/export/column_order.h"
#include "output/export/csv_cell.h"
#include "output/host/table_chunks.h"

/* Together with a table's own flags, this says which columns its file has. */
enum { HAS_WALL_TIME = 1 << 29 };

/* The columns that come before the event's fields, in their order. */
static const struct {
    uint32_t flag;
    const char *name;
} sample_columns[] = {
    {PD_HAS_TIME, "time"},
    {HAS_WALL_TIME, "wall_time"},
    {PD_HAS_CPU, "cpu"},
    {PD_HAS_PID, "pid"},
    {PD_HAS_TID, "tid"},
    {0, "comm"},
    {PD_HAS_PERIOD, "period"},
    {PD_HAS_IP, "ip"},
    {PD_HAS_CALLCHAIN, "callchain"},
    {PD_HAS_ACTIVITY, "activity"},
    {PD_HAS_RELATED_ACTIVITY, "related_activity"},
};

/* How the chunks of one table are written. */
typedef struct {
    pd_field_columns columns;
    uint32_t flags; /* The flags for which `file` was found. */
    const pd_name *file;
} table_plan;

typedef struct {
    pd_chunk_sink chunks;
    pd_arena arena;
    PD_ARRAY(table_plan) plans; /* Two for each shape: the second is for its malformed events. */
    pd_names files;             /* Tables with equal signatures share a file. */
    pd_buffer signature;
    pd_csv_cells cells;
    pd_value_order order;
    bool has_clock;
    /* The text of the last wall time, as far as its seconds. */
    int64_t second;
    size_t second_size;
    uint8_t second_text[PD_TIME_ROOM + PD_PADDING];
} csv_sink;

static size_t column_count(const pd_chunk *chunk) {
    return pd_chunk_fields(chunk)->field_count + pd_chunk_details(chunk)->field_count;
}

static void add_counted(pd_buffer *signature, pd_bytes text) {
    pd_buffer_add(signature, &text.size, sizeof text.size);
    pd_buffer_add_bytes(signature, text);
}

static void sign_fields(pd_buffer *signature, const pd_field *fields, size_t count) {
    pd_buffer_add(signature, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        const pd_field *field = &fields[i];
        bool is_text = field->kind > PD_KIND_BYTES && field->member_count == 0;
        add_counted(signature, field->name);
        pd_buffer_add_byte(signature, is_text ? PD_KIND_TEXT : field->kind);
        pd_buffer_add_byte(signature, field->is_array);
        sign_fields(signature, field->members, field->member_count);
    }
}

/* The file for the chunk's name and its columns' names and types; NULL when out of memory. */
static const pd_name *file_of(csv_sink *sink, const pd_chunk *chunk, const table_plan *plan) {
    pd_buffer *signature = &sink->signature;
    signature->size = 0;
    add_counted(signature, chunk->shape->name);
    uint32_t flags = plan->flags & PD_HAS_FAULT;
    for (size_t i = 0; i < PD_COUNT(sample_columns); i++)
        flags |= plan->flags & sample_columns[i].flag;
    pd_buffer_add(signature, &flags, sizeof flags);
    sign_fields(signature, plan->columns.items, column_count(chunk));
    return signature->failed ? NULL : pd_names_intern(&sink->files, pd_buffer_bytes(signature));
}

static const table_plan *plan_of(csv_sink *sink, const pd_chunk *chunk, uint32_t flags) {
    size_t index = 2 * (size_t)chunk->shape->index + !!(flags & PD_HAS_FAULT);
    if (!pd_array_cover(&sink->plans, index)) return NULL;
    table_plan *plan = &sink->plans.items[index];
    if (!plan->columns.items &&
        !pd_plan_field_columns(&plan->columns, chunk->shape, flags & PD_HAS_FAULT, &sink->arena))
        return NULL;
    if (!plan->file || plan->flags != flags) {
        plan->flags = flags;
        plan->file = file_of(sink, chunk, plan);
    }
    return plan->file ? plan : NULL;
}

static void add_header(pd_buffer *out, const pd_chunk *chunk, const table_plan *plan) {
    for (size_t i = 0; i < PD_COUNT(sample_columns); i++) {
        if (sample_columns[i].flag & ~plan->flags) continue;
        pd_buffer_add_text(out, sample_columns[i].name);
        pd_buffer_add_byte(out, ',');
    }
    for (size_t i = 0; i < column_count(chunk); i++) {
        pd_csv_add_text(out, plan->columns.items[i].name);
        pd_buffer_add_byte(out, ',');
    }
    if (!out->failed) out->data[out->size - 1] = '\n';
}

PD_HOT_INLINE uint8_t *write_wall_time(csv_sink *sink, uint8_t *at, pd_timespec time) {
    if (PD_UNLIKELY(time.seconds != sink->second || !sink->second_size)) {
        if (!pd_has_iso_date(time.seconds)) return at;
        sink->second = time.seconds;
        sink->second_size =
            (size_t)(pd_write_iso_seconds(sink->second_text, time.seconds) - sink->second_text);
    }
    at = pd_copy_padded(at, sink->second_text, sink->second_size);
    *at++ = '.';
    at = pd_write_nine_digits(at, time.nanoseconds);
    *at++ = 'Z';
    return at;
}

PD_HOT_INLINE uint8_t *with_comma(uint8_t *at) {
    *at = ',';
    return at + 1;
}

enum { SAMPLE_ROOM = PD_TIME_ROOM + 5 * PD_DIGITS_ROOM };

static void add_sample_cells(csv_sink *sink, pd_job *job, const pd_chunk_row *row, uint32_t flags,
                             pd_timespec offset) {
    pd_buffer *out = &job->out;
    uint8_t *at = pd_buffer_reserve(out, SAMPLE_ROOM);
    if (!at) return;
    if (flags & PD_HAS_TIME) at = with_comma(pd_write_decimal(at, row->time));
    if (flags & HAS_WALL_TIME) {
        if (pd_is_true_time(row->time))
            at = write_wall_time(sink, at, pd_timespec_add(offset, row->time));
        at = with_comma(at);
    }
    if (flags & PD_HAS_CPU) at = with_comma(pd_write_signed(at, row->cpu));
    if (flags & PD_HAS_PID) at = with_comma(pd_write_signed(at, row->pid));
    if (flags & PD_HAS_TID) at = with_comma(pd_write_signed(at, row->tid));
    pd_buffer_commit(out, at);
    if (row->comm) pd_csv_add_text(out, job->trace->names.all.items[row->comm - 1]->text);
    at = pd_buffer_reserve(out, SAMPLE_ROOM);
    if (!at) return;
    if (flags & PD_HAS_PERIOD) at = pd_write_decimal(with_comma(at), row->period);
    if (flags & PD_HAS_IP) at = pd_write_decimal(with_comma(at), row->ip);
    pd_buffer_commit(out, at);
}

/* A row keeps its callchain and activity ids after its fields, but their columns come first. */
static void add_value_cells(csv_sink *sink, const pd_chunk *chunk, const table_plan *plan,
                            const pd_value *first) {
    pd_csv_cells *cells = &sink->cells;
    const pd_schema *fields = pd_chunk_fields(chunk);
    size_t count = fields->field_count;
    uint32_t flags = chunk->flags;
    const pd_value *rest = first;
    if (flags & (PD_HAS_CALLCHAIN | PD_HAS_ACTIVITY | PD_HAS_RELATED_ACTIVITY | PD_HAS_DETAILS)) {
        for (size_t i = 0; i < count; i++) rest = pd_field_skip(&fields->fields[i], rest);
        rest = pd_csv_add_fields(cells, &pd_callchain_field, !!(flags & PD_HAS_CALLCHAIN), rest);
        rest = pd_csv_add_fields(cells, &pd_activity_field, !!(flags & PD_HAS_ACTIVITY), rest);
        rest =
            pd_csv_add_fields(cells, &pd_activity_field, !!(flags & PD_HAS_RELATED_ACTIVITY), rest);
    }
    if (PD_UNLIKELY(plan->columns.has_moved)) {
        sink->order.values.count = 0;
        cells->out->failed |=
            !pd_order_values(&sink->order, fields->fields, plan->columns.sources, count, first);
        if (cells->out->failed) return;
        first = sink->order.values.items;
    }
    pd_csv_add_fields(cells, plan->columns.items, count, first);
    if (flags & PD_HAS_DETAILS)
        pd_csv_add_fields(cells, plan->columns.items + count, pd_chunk_details(chunk)->field_count,
                          rest);
}

static void write_chunk(pd_chunk_sink *base, pd_job *job, const pd_chunk *chunk) {
    csv_sink *sink = (csv_sink *)base;
    pd_buffer *out = &job->out;
    size_t known_files = sink->files.all.count;
    /* A pipe may bring its clock late, but a file's columns cannot change midway. */
    if (known_files == 0) sink->has_clock = job->trace->clock.has_offset;
    bool has_wall_time = chunk->flags & PD_HAS_TIME && sink->has_clock;
    const table_plan *plan =
        plan_of(sink, chunk, chunk->flags | (has_wall_time ? HAS_WALL_TIME : 0));
    out->failed |= !plan;
    if (!plan) return;
    uint32_t heading[] = {plan->file->index, chunk->shape->index, !!(chunk->flags & PD_HAS_FAULT)};
    pd_buffer_add(out, heading, sizeof heading);
    if (plan->file->index == known_files) add_header(out, chunk, plan);
    pd_timespec offset = pd_clock_offset(&job->trace->clock);
    static const pd_value no_values[1];
    const pd_value *values =
        chunk->kept.values.tape.count ? chunk->kept.values.tape.items : no_values;
    sink->cells.out = out;
    sink->cells.kept = &chunk->kept;
    for (size_t i = 0; i < chunk->rows.count && !out->failed; i++) {
        const pd_chunk_row *row = &chunk->rows.items[i];
        add_sample_cells(sink, job, row, plan->flags, offset);
        add_value_cells(sink, chunk, plan, values + row->cursor);
        pd_buffer_add_byte(out, '\n');
    }
}

static void free_sink(pd_sink *base) {
    csv_sink *sink = (csv_sink *)base;
    pd_chunk_sink_release(&sink->chunks);
    pd_arena_free(&sink->arena);
    pd_array_free(&sink->plans);
    pd_names_free(&sink->files);
    pd_buffer_free(&sink->signature);
    pd_value_order_free(&sink->order);
    pd_csv_cells_free(&sink->cells);
    free(sink);
}

static uint64_t version_of(const pd_sink *sink) {
    return ((const csv_sink *)sink)->files.all.count;
}

static const pd_sharing sharing = {PD_LARGE_STRIPE, version_of};

pd_sink *pd_csv_sink_new(void) {
    csv_sink *sink = calloc(1, sizeof *sink);
    if (!sink) return NULL;
    pd_sink *base = pd_chunk_sink_init(&sink->chunks, write_chunk, free_sink);
    base->sharing = &sharing;
    return base;
}
