#include "tracefs/catalog.h"
#include "tracefs/decode.h"
#include "tracefs/print/program.h"

/* A recording may hold thousands of formats, of which few are ever printed. */
typedef struct {
    const pd_tracefs_format *format;
    pd_arena *arena;
    const pd_print_program *program;
    bool is_compiled;
} lazy_program;

typedef struct {
    pd_shape shape;
    lazy_program *print;
} tracepoint_shape;

static const pd_print_program *program_of(const pd_shape *shape, pd_buffer *out) {
    lazy_program *print = ((const tracepoint_shape *)shape)->print;
    if (PD_UNLIKELY(!print->is_compiled)) {
        print->program = pd_print_compile(print->format, print->arena);
        print->is_compiled = true;
        out->failed |= !print->program && print->arena->failed;
    }
    return print->program;
}

static bool render(const pd_shape *shape, const pd_event *event, pd_kernel_namer *namer,
                   pd_buffer *out) {
    const pd_print_program *program = program_of(shape, out);
    return program && pd_print_run(program, event, namer, false, out);
}

static bool render_inert(const pd_shape *shape, const pd_event *event, pd_kernel_namer *namer,
                         pd_buffer *out) {
    const pd_print_program *program = program_of(shape, out);
    return program && pd_print_run(program, event, namer, true, out);
}

pd_shape *pd_tracefs_new_shape(const pd_tracefs_format *format, pd_arena *arena) {
    tracepoint_shape *made = pd_arena_new(arena, tracepoint_shape, 1);
    lazy_program *print = pd_arena_new(arena, lazy_program, 1);
    if (!made || !print) return NULL;
    *print = (lazy_program){format, arena};
    made->print = print;
    pd_shape *shape = &made->shape;
    shape->fields = pd_tracefs_new_schema(format->fields, format->field_count, arena);
    shape->common = pd_tracefs_new_schema(format->common_fields, format->common_count, arena);
    shape->render = render;
    shape->render_inert = render_inert;
    return shape->fields && shape->common ? shape : NULL;
}
