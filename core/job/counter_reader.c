#include "job/counter_reader.h"

#include "model/item.h"
#include "model/readings.h"

/* An interval's time follows its readings, so they wait for it. Only damage makes this many wait.
 */
enum { MOST_WAITING = 1 << 20, RECORDS_AT_ONCE = 64 };

enum { COUNT, VALUE, UNIT, MEASURED, ENABLED, RUNNING, FIELD_COUNT };

#define FIELD(text, its_kind)                                                                      \
    { .name = {(const uint8_t *)(text), sizeof(text) - 1}, .kind = PD_KIND_##its_kind }

static const pd_field fields[FIELD_COUNT] = {
    [COUNT] = FIELD("count", U64),     [VALUE] = FIELD("value", F64),
    [UNIT] = FIELD("unit", TEXT),      [MEASURED] = FIELD("measured", U64),
    [ENABLED] = FIELD("enabled", U64), [RUNNING] = FIELD("running", U64),
};

static const char counter_kind[] = "counter";

typedef struct {
    pd_shape shape;
    pd_bytes unit;
    double scale; /* Turns a count into that unit. */
} counter_shape;

/* It is an event's `raw`. */
typedef struct {
    uint64_t count;
    uint64_t measured;
    uint64_t enabled;
    uint64_t running;
    const counter_shape *shape;
    int32_t cpu;
    uint32_t thread; /* Its place in the thread map. */
} counter_reading;

typedef struct {
    int32_t tid;
    const pd_name *comm;
} counted_thread;

typedef struct {
    pd_reader base;
    pd_trace *trace;
    pd_reader *records;
    pd_values values;
    pd_readings totals;
    PD_ARRAY(counter_shape *) shapes; /* By event type. */
    PD_ARRAY(counted_thread) threads;
    PD_ARRAY(counter_reading) readings;
    size_t ended; /* This many of the readings are of an interval that has ended. */
    size_t given;
    uint64_t time;
    bool has_time;
    bool is_unscaled; /* It was recorded with --no-scale. */
    bool has_read_all;
    size_t next_record;
    size_t record_count;
    pd_event run[RECORDS_AT_ONCE];
} counter_reader;

bool pd_has_counters(const pd_trace *trace) {
    const pd_script_source *perf = trace->format->script_source;
    for (size_t i = 0; perf && i < trace->types.count; i++) {
        pd_event_settings settings = perf->settings_of(trace->types.items[i]);
        if (!settings.is_only_counted || settings.sample_type & ~(uint64_t)PD_SAMPLE_IDENTIFIER)
            return false;
    }
    return perf;
}

static const char *decode(const pd_schema *schema, const pd_event *event, pd_values *values) {
    (void)schema;
    if (!pd_array_reserve(&values->tape, FIELD_COUNT)) return pd_values_out_of_memory;
    const counter_reading *reading = (const counter_reading *)event->raw.data;
    pd_value *tape = values->tape.items + values->tape.count;
    tape[COUNT].u = reading->count;
    tape[VALUE].f = (double)reading->count * reading->shape->scale;
    tape[UNIT].bytes = reading->shape->unit;
    tape[MEASURED].u = reading->measured;
    tape[ENABLED].u = reading->enabled;
    tape[RUNNING].u = reading->running;
    values->tape.count += FIELD_COUNT;
    return NULL;
}

static const pd_schema schema = {.fields = fields, .field_count = FIELD_COUNT, .decode = decode};

/* Gives each event type a shape, unless an earlier pass did. False when out of memory. */
static bool add_shapes(counter_reader *reader) {
    pd_trace *trace = reader->trace;
    if (!pd_array_cover(&reader->shapes, trace->types.count)) return false;
    for (size_t i = 0; i < trace->shapes.count; i++) {
        pd_shape *shape = trace->shapes.items[i];
        if (shape->kind == counter_kind && !shape->original)
            reader->shapes.items[shape->type->index] = (counter_shape *)shape;
    }
    for (size_t i = 0; i < trace->types.count; i++) {
        if (reader->shapes.items[i]) continue;
        const pd_event_type *type = trace->types.items[i];
        counter_shape *added = reader->shapes.items[i] =
            pd_arena_new(&trace->arena, counter_shape, 1);
        if (!added) return false;
        *added = (counter_shape){
            {.kind = counter_kind,
             .name = pd_arena_copy(&trace->arena, type->name),
             .type = type,
             .fields = &schema},
            pd_arena_copy(&trace->arena, PD_LITERAL("")),
            1,
        };
        if (!pd_trace_add_shape(trace, &added->shape)) return false;
    }
    return true;
}

/* NULL for a record of an unknown event. */
static counter_shape *shape_of(const counter_reader *reader, pd_item record) {
    const pd_trace *trace = reader->trace;
    const pd_event_type *type =
        trace->format->script_source->type_of_id(trace, pd_item_number(record, "id"));
    return type && type->index < reader->shapes.count ? reader->shapes.items[type->index] : NULL;
}

static bool note_update(counter_reader *reader, pd_item record) {
    counter_shape *shape = shape_of(reader, record);
    pd_bytes subject = pd_item_text(record, "type");
    pd_item value = pd_item_member(record, PD_LITERAL("value"));
    if (!shape) return true;
    if (value.kind == PD_KIND_F64) shape->scale = value.value->f;
    if (pd_bytes_equal(subject, PD_LITERAL("unit")) &&
        !pd_bytes_equal(shape->unit, pd_item_text(record, "value")))
        shape->unit = pd_arena_copy(&reader->trace->arena, pd_item_text(record, "value"));
    return true;
}

static bool note_threads(counter_reader *reader, pd_item record) {
    reader->threads.count = 0;
    pd_item entry;
    for (pd_items entries = pd_item_list(record, "entries"); pd_items_next(&entries, &entry);) {
        pd_bytes text = pd_item_text(entry, "comm");
        const pd_name *comm = text.size ? pd_names_intern(&reader->trace->names, text) : NULL;
        counted_thread thread = {(int32_t)pd_item_number(entry, "pid"), comm};
        if ((text.size && !comm) || !pd_array_push(&reader->threads, thread)) return false;
    }
    return true;
}

static bool note_config(counter_reader *reader, pd_item record) {
    pd_item term;
    for (pd_items terms = pd_item_list(record, "terms"); pd_items_next(&terms, &term);) {
        if (pd_bytes_equal(pd_item_text(term, "name"), PD_LITERAL("scale")))
            reader->is_unscaled = pd_item_number(term, "val") == 0;
    }
    return true;
}

/* A counter that shared the hardware ran only part of the time. perf scales it up in this way. */
static uint64_t scaled_count(const counter_reading *reading) {
    if (reading->running == 0) return 0;
    if (reading->running >= reading->enabled) return reading->measured;
    double scaled = (double)reading->measured * (double)reading->enabled / (double)reading->running;
    return scaled < 0x1p64 ? (uint64_t)scaled : UINT64_MAX;
}

static bool note_reading(counter_reader *reader, pd_item record) {
    static const char *const names[] = {"val", "ena", "run"};
    const counter_shape *shape = shape_of(reader, record);
    if (!shape) {
        pd_warn(reader->base.warnings, "unknown-event-id", 1, PD_NO_OFFSET,
                "Some counts belong to no recorded event, and were skipped.");
        return true;
    }
    uint64_t source[] = {pd_item_number(record, "id"), pd_item_number(record, "cpu"),
                         pd_item_number(record, "thread")};
    uint64_t key = pd_bytes_hash((pd_bytes){(const uint8_t *)source, sizeof source});
    uint64_t gains[PD_COUNT(names)];
    for (size_t i = 0; i < PD_COUNT(names); i++) {
        gains[i] = pd_item_number(record, names[i]);
        if (!pd_readings_to_gain(&reader->totals, key + i, &gains[i])) return false;
    }
    counter_reading reading = {gains[0], gains[0],           gains[1],           gains[2],
                               shape,    (int32_t)source[1], (uint32_t)source[2]};
    if (!reader->is_unscaled) reading.count = scaled_count(&reading);
    return pd_array_push(&reader->readings, reading);
}

static void end_interval(counter_reader *reader, bool has_time) {
    reader->has_time = has_time;
    reader->ended = reader->readings.count;
}

static bool note_round(counter_reader *reader, pd_item record) {
    reader->time = pd_item_number(record, "time");
    end_interval(reader, true);
    return true;
}

/* False when out of memory. */
static bool note_record(counter_reader *reader, const pd_event *record) {
    static const struct {
        const char *kind;
        bool (*note)(counter_reader *reader, pd_item record);
    } handlers[] = {
        {"stat", note_reading},       {"stat_round", note_round},    {"stat_config", note_config},
        {"thread_map", note_threads}, {"event_update", note_update},
    };
    const pd_schema *layout = record->shape->fields;
    for (size_t i = 0; i < PD_COUNT(handlers); i++) {
        if (strcmp(record->shape->kind, handlers[i].kind) != 0) continue;
        reader->values.tape.count = 0;
        const char *fault = layout->decode(layout, record, &reader->values);
        if (fault) return pd_report_malformed(reader->base.warnings, record, fault);
        return handlers[i].note(reader, pd_item_of(layout, reader->values.tape.items));
    }
    return true;
}

static pd_event event_of(const counter_reader *reader, const counter_reading *reading) {
    counted_thread thread = {-1, NULL};
    if (reading->thread < reader->threads.count) thread = reader->threads.items[reading->thread];
    pd_bytes bytes = {(const uint8_t *)reading, sizeof *reading};
    return (pd_event){
        .time = reader->time,
        .tid = PD_MAX(thread.tid, 0),
        .position = PD_NO_POSITION,
        .cpu = PD_MAX(reading->cpu, 0),
        .flags = PD_IS_SAMPLE | (reader->has_time ? PD_HAS_TIME : 0) |
                 (reading->cpu >= 0 ? PD_HAS_CPU : 0) | (thread.tid >= 0 ? PD_HAS_TID : 0),
        .shape = &reading->shape->shape,
        .comm = thread.comm,
        .record = bytes,
        .raw = bytes,
        .chain = {bytes.data, 0},
    };
}

static pd_step next_events(pd_reader *base, pd_event *events, size_t capacity, size_t *count) {
    counter_reader *reader = (counter_reader *)base;
    for (*count = 0; *count < capacity && reader->given < reader->ended; ++*count) {
        events[*count] = event_of(reader, &reader->readings.items[reader->given++]);
    }
    if (*count) return PD_STEP_CONTINUE;
    if (reader->has_read_all) return PD_STEP_END;
    if (reader->ended) reader->readings.count = reader->ended = reader->given = 0;
    while (reader->next_record < reader->record_count && !reader->ended) {
        if (!note_record(reader, &reader->run[reader->next_record++]))
            return pd_task_out_of_memory(base->task);
        if (reader->readings.count == MOST_WAITING) end_interval(reader, false);
    }
    if (reader->ended) return PD_STEP_CONTINUE;
    pd_reader *records = reader->records;
    records->task = base->task;
    records->warnings = base->warnings;
    reader->next_record = reader->record_count = 0;
    pd_step step = records->next(records, reader->run, RECORDS_AT_ONCE, &reader->record_count);
    if (step != PD_STEP_END) return step;
    /* perf reads once more after the last interval, and itself ignores that reading. One that
     * follows no interval is all that a recording has if it was cut short. */
    reader->has_read_all = true;
    if (!reader->has_time) end_interval(reader, false);
    return PD_STEP_CONTINUE;
}

static void free_reader(pd_reader *base) {
    counter_reader *reader = (counter_reader *)base;
    if (reader->records) reader->records->free(reader->records);
    pd_values_free(&reader->values);
    pd_readings_free(&reader->totals);
    pd_array_free(&reader->shapes);
    pd_array_free(&reader->threads);
    pd_array_free(&reader->readings);
    free(reader);
}

pd_reader *pd_counter_reader_new(pd_trace *trace) {
    counter_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return NULL;
    reader->base = (pd_reader){.next = next_events, .free = free_reader};
    reader->trace = trace;
    reader->records = trace->format->new_reader(
        trace, (pd_read_options){.file_order = true, .all_records = true});
    if (reader->records && add_shapes(reader)) return &reader->base;
    free_reader(&reader->base);
    return NULL;
}
