#include "pointer.h"

extern "C" {
#include "eventheader/bare.h"
#include "output/definitions.h"
#include "output/items.h"
#include "output/json.h"
}

using emscripten::val;

namespace {

/* The answer about the event in the input; empty when that is no event of this trace. */
template <typename Write> val answer_about(Pointer pointer, uint64_t time, Write write) {
    pd_trace *trace = from_js<pd_trace>(pointer);
    pd_buffer *answer = begin_answer();
    pd_event event;
    if (trace->format->restore(trace, input_bytes(), time, &event)) write(&event, answer);
    return answer_view();
}

val event_values(Pointer trace, uint64_t time, bool with_items) {
    return answer_about(trace, time, [=](const pd_event *event, pd_buffer *answer) {
        pd_items_write(event, with_items, answer);
    });
}

val event_json(Pointer trace, uint64_t time, uint32_t meta, uint32_t json) {
    return answer_about(trace, time, [=](const pd_event *event, pd_buffer *answer) {
        pd_json_add_one(from_js<pd_trace>(trace), event, {meta, json, true, false}, answer);
    });
}

val shape_definitions(Pointer trace, uint32_t shape) {
    pd_definitions_describe(from_js<pd_trace>(trace)->shapes.items[shape], begin_answer());
    return answer_view();
}

Pointer bare_trace_new() {
    return to_js(pd_eventheader_bare_trace_new());
}

bool bare_trace_is_full(Pointer trace) {
    return pd_eventheader_bare_trace_is_full(from_js<pd_trace>(trace));
}

} // namespace

EMSCRIPTEN_BINDINGS(items) {
    emscripten::function("eventValues", &event_values);
    emscripten::function("eventJson", &event_json);
    emscripten::function("shapeDefinitions", &shape_definitions);
    emscripten::function("bareTraceNew", &bare_trace_new);
    emscripten::function("bareTraceIsFull", &bare_trace_is_full);
}
