#include "tracefs/catalog.h"
#include "tracefs/decode.h"
#include "tracefs/labels.h"

typedef struct {
    pd_shape shape;
    const pd_tracefs_format *format;
} tracepoint_shape;

/* A recording may hold thousands of formats, of which few are ever printed. */
static const pd_print_program *program_of(const pd_shape *shape, bool *out_of_memory) {
    const pd_tracefs_format *format = ((const tracepoint_shape *)shape)->format;
    pd_tracefs_plans *plans = format->plans;
    if (PD_UNLIKELY(!plans->is_compiled)) {
        plans->program = pd_print_compile(format, plans->arena);
        plans->is_compiled = true;
        *out_of_memory |= !plans->program && plans->arena->failed;
    }
    return plans->program;
}

static bool render(const pd_shape *shape, const pd_event *event, pd_kernel_namer *namer,
                   pd_buffer *out) {
    const pd_print_program *program = program_of(shape, &out->failed);
    return program && pd_print_run(program, event, namer, false, out);
}

static bool render_inert(const pd_shape *shape, const pd_event *event, pd_kernel_namer *namer,
                         pd_buffer *out) {
    const pd_print_program *program = program_of(shape, &out->failed);
    return program && pd_print_run(program, event, namer, true, out);
}

static const pd_label *label_of(const pd_shape *shape, uint32_t position, pd_trace *trace) {
    const pd_tracefs_format *format = ((const tracepoint_shape *)shape)->format;
    pd_tracefs_plans *plans = format->plans;
    if (!plans->labels) {
        const pd_print_program *program = program_of(shape, &trace->arena.failed);
        plans->labels = pd_tracefs_labels(format, program, trace->arch, plans->arena);
        trace->arena.failed |= !plans->labels;
    }
    return plans->labels ? plans->labels[position] : NULL;
}

pd_shape *pd_tracefs_new_shape(const pd_tracefs_format *format, pd_arena *arena) {
    pd_tracefs_plans *plans = format->plans;
    if (!plans->arena) {
        plans->arena = arena;
        plans->fields = pd_tracefs_new_schema(format->fields, format->field_count, arena);
        plans->common = pd_tracefs_new_schema(format->common_fields, format->common_count, arena);
    }
    tracepoint_shape *made = pd_arena_new(arena, tracepoint_shape, 1);
    if (!made || !plans->fields || !plans->common) return NULL;
    made->format = format;
    made->shape = (pd_shape){.fields = plans->fields,
                             .common = plans->common,
                             .render = render,
                             .render_inert = render_inert,
                             .label_of = label_of};
    return &made->shape;
}
