#include "pointer.h"

extern "C" {
#include "output/host/batch_events.h"
}

using emscripten::val;

namespace {

val row_texts(Pointer trace) {
    pd_write_row_texts(from_js<pd_trace>(trace), input_bytes(), begin_answer());
    return answer_view();
}

pd_row_stacks *stacks_at(Pointer stacks) {
    return from_js<pd_row_stacks>(stacks);
}

Pointer stacks_new(bool wants_inlines) {
    auto *stacks = static_cast<pd_row_stacks *>(calloc(1, sizeof(pd_row_stacks)));
    if (stacks) {
        stacks->frames.stack.wants_lines = true;
        stacks->frames.stack.wants_inlines = wants_inlines;
    }
    return to_js(stacks);
}

void stacks_free(Pointer stacks) {
    pd_row_stacks_free(stacks_at(stacks));
    free(stacks_at(stacks));
}

val frame_rows(Pointer stacks, uint32_t first) {
    const auto &rows = stacks_at(stacks)->frames.rows;
    return view_of({reinterpret_cast<const uint8_t *>(rows.items + first),
                    (rows.count - first) * sizeof(pd_frame_row)});
}

val frame_functions(Pointer stacks, uint32_t first) {
    pd_frames_describe_functions(&stacks_at(stacks)->frames, first, begin_answer());
    return answer_view();
}

val frame_files(Pointer stacks, uint32_t first) {
    pd_frames_describe_files(&stacks_at(stacks)->frames, first, begin_answer());
    return answer_view();
}

val stack_window(Pointer stacks, uint32_t size) {
    pd_buffer &window = stacks_at(stacks)->window;
    window.size = 0;
    return pd_buffer_reserve(&window, size) ? view_of({window.data, window.capacity}) : val::null();
}

/* Returns the window's size, or else a pd_step with its sign changed. */
int resolve_stacks(Pointer trace, Pointer stacks, uint32_t size) {
    if (size) pd_row_stacks_begin(stacks_at(stacks), size);
    pd_step step = pd_row_stacks_resolve(stacks_at(stacks), from_js<pd_trace>(trace));
    return step == PD_STEP_CONTINUE ? static_cast<int>(stacks_at(stacks)->window.size) : -step;
}

} // namespace

EMSCRIPTEN_BINDINGS(rows) {
    emscripten::function("rowTexts", &row_texts);
    emscripten::function("stacksNew", &stacks_new);
    emscripten::function("stacksFree", &stacks_free);
    emscripten::function("frameRows", &frame_rows);
    emscripten::function("frameFunctions", &frame_functions);
    emscripten::function("frameFiles", &frame_files);
    emscripten::function("stackWindow", &stack_window);
    emscripten::function("resolveStacks", &resolve_stacks);
}
