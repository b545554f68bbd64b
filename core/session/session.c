#include "session/session.h"

#include "mono/format.h"
#include "perf/format.h"
#include "query/labelled_shape.h"
#include "session/foreign.h"

static const pd_format *const formats[] = {&pd_perf_format, &pd_mono_format};

enum { SNIFF_SIZE = 4096 };

typedef struct {
    pd_task task;
    pd_trace *trace;
    bool is_reading;
    bool has_ended;
    size_t size;
    uint8_t start[SNIFF_SIZE + PD_PADDING];
} opening;

pd_trace *pd_trace_new(uint32_t part_count, uint64_t size, bool is_seekable) {
    pd_trace *trace = malloc(sizeof *trace);
    if (trace)
        *trace = (pd_trace){.part_count = part_count, .size = size, .is_seekable = is_seekable};
    return trace;
}

void pd_trace_free(pd_trace *trace) {
    if (!trace) return;
    if (trace->format) trace->format->close(trace);
    pd_labelled_shapes_free(trace->labelled_shapes);
    pd_array_free(&trace->types);
    pd_array_free(&trace->shapes);
    pd_names_free(&trace->names);
    pd_arena_free(&trace->arena);
    free(trace);
}

const pd_format *pd_recognize(pd_bytes start) {
    start.size = PD_MIN(start.size, PD_START_SIZE);
    for (size_t i = 0; i < PD_COUNT(formats); i++) {
        if (formats[i]->recognizes(start)) return formats[i];
    }
    return NULL;
}

static const pd_format *recognize(const opening *open) {
    pd_trace *trace = open->trace;
    trace->start_size = (uint32_t)PD_MIN(open->size, PD_START_SIZE);
    memcpy(trace->start, open->start, trace->start_size);
    return pd_recognize((pd_bytes){trace->start, trace->start_size});
}

static pd_step step_opening(pd_task *task) {
    opening *open = (opening *)task;
    pd_trace *trace = open->trace;
    if (open->is_reading) {
        open->is_reading = false;
        open->size += task->request.received;
        open->has_ended = task->request.received == 0 || open->size == SNIFF_SIZE;
        if (open->has_ended || open->size >= PD_START_SIZE) trace->format = recognize(open);
    }
    if (trace->format) {
        pd_step step = PD_STEP_CONTINUE;
        while (step == PD_STEP_CONTINUE) step = trace->format->open(trace, task);
        return step;
    }
    if (open->has_ended) {
        pd_refuse_foreign_file((pd_bytes){open->start, open->size}, &task->error);
        return PD_STEP_FAILED;
    }
    open->is_reading = true;
    return pd_task_read(task, 0, open->size, open->start + open->size, SNIFF_SIZE - open->size);
}

static void free_opening(pd_task *task) {
    free(task);
}

pd_task *pd_open_task(pd_trace *trace) {
    opening *open = calloc(1, sizeof *open);
    if (!open) return NULL;
    open->task.step = step_opening;
    open->task.free = free_opening;
    open->trace = trace;
    return &open->task;
}
