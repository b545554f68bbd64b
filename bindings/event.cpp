#include "pointer.h"

extern "C" {
#include "eventheader/bare.h"
#include "model/trace.h"
#include "output/host/definitions.h"
#include "output/host/items.h"
#include "output/host/one_event.h"
#include "output/json/json.h"
#include "query/labelled_shape.h"
}

using emscripten::val;

namespace {

/* Returns the answer about the event in the input buffer, or null if that is not an event of this
 * trace. */
template <typename Write> val answer_about(Pointer trace, uint64_t time, Write write) {
    pd_event event;
    if (!pd_trace_restore(from_js<pd_trace>(trace), input_bytes(), time, &event))
        return val::null();
    write(&event, begin_answer());
    return answer_view();
}

template <void (*write)(pd_trace *, const pd_event *, pd_buffer *)>
val about_event(Pointer trace, uint64_t time) {
    return answer_about(trace, time, [=](const pd_event *event, pd_buffer *answer) {
        write(from_js<pd_trace>(trace), event, answer);
    });
}

val event_values(Pointer trace, uint64_t time, bool with_items) {
    return answer_about(trace, time, [=](const pd_event *event, pd_buffer *answer) {
        pd_items_write(event, with_items, answer);
    });
}

val event_json(Pointer trace, uint64_t time, uint32_t meta, uint32_t json) {
    /* Each trace has an instance of its own, and so its own plans.
     * NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables) */
    static pd_sink *json_plans;
    return answer_about(trace, time, [=](const pd_event *event, pd_buffer *answer) {
        pd_json_add_one(&json_plans, from_js<pd_trace>(trace), event, {meta, json, true, false},
                        answer);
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

EMSCRIPTEN_BINDINGS(event) {
    emscripten::function("eventText", &about_event<pd_write_event_text>);
    emscripten::function("eventCommonFields", &about_event<pd_write_common_fields>);
    emscripten::function("eventLabels", &about_event<pd_describe_labels>);
    emscripten::function("eventValues", &event_values);
    emscripten::function("eventJson", &event_json);
    emscripten::function("shapeDefinitions", &shape_definitions);
    emscripten::function("bareTraceNew", &bare_trace_new);
    emscripten::function("bareTraceIsFull", &bare_trace_is_full);
}
