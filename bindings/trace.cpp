#include "pointer.h"

extern "C" {
#include "output/host/batch.h"
#include "output/host/tables.h"
#include "session/describe.h"
#include "session/session.h"
}

using emscripten::val;

namespace {

pd_trace *trace_at(Pointer trace) {
    return from_js<pd_trace>(trace);
}

std::string format_of_input() {
    const pd_format *format = pd_recognize(input_bytes());
    return format ? format->name : "";
}

Pointer trace_new(uint32_t part_count, double size, bool is_seekable) {
    return to_js(pd_trace_new(part_count, static_cast<uint64_t>(size), is_seekable));
}

void set_quick_to_read(Pointer trace, bool is_quick) {
    trace_at(trace)->is_quick_to_read = is_quick;
}

void trace_free(Pointer trace) {
    pd_trace_free(trace_at(trace));
}

Pointer open_task(Pointer trace) {
    return to_js(pd_open_task(trace_at(trace)));
}

void set_clock_id(Pointer trace, int32_t id) {
    trace_at(trace)->clock.has_id = true;
    trace_at(trace)->clock.id = id;
}

void set_clock_readings(Pointer trace, uint64_t wall_reading, uint64_t clock_reading) {
    trace_at(trace)->clock.has_offset = true;
    trace_at(trace)->clock.wall_reading = wall_reading;
    trace_at(trace)->clock.clock_reading = clock_reading;
}

template <void (*describe)(pd_trace *, pd_buffer *)> val about_trace(Pointer trace) {
    describe(trace_at(trace), begin_answer());
    return answer_view();
}

template <void (*describe)(pd_trace *, uint32_t, pd_buffer *)>
val about_item(Pointer trace, uint32_t index) {
    describe(trace_at(trace), index, begin_answer());
    return answer_view();
}

uint32_t type_count(Pointer trace) {
    return trace_at(trace)->types.count;
}

val thread_name(Pointer trace, uint32_t index) {
    return view_of(trace_at(trace)->names.all.items[index]->text);
}

/* The selected names are in the input buffer. `left_out` is negative when nothing was selected. */
template <typename MakeSink>
Pointer selecting_job(Pointer trace, Pointer query, int left_out, MakeSink make_sink) {
    pd_selection given = {true, static_cast<uint32_t>(left_out), input_bytes()};
    const pd_selection *selection = left_out < 0 ? nullptr : &given;
    return to_js(pd_selecting_job_new(trace_at(trace), from_js<pd_query>(query), selection,
                                      make_sink(selection)));
}

Pointer events_job(Pointer trace, Pointer query, int left_out, bool with_records) {
    return selecting_job(trace, query, left_out, [=](const pd_selection *selection) {
        return pd_batch_sink_new(with_records, selection);
    });
}

Pointer tables_job(Pointer trace, Pointer query, int left_out) {
    return selecting_job(trace, query, left_out, pd_tables_sink_new);
}

} // namespace

EMSCRIPTEN_BINDINGS(trace) {
    emscripten::function("formatOfInput", &format_of_input);
    emscripten::function("traceNew", &trace_new);
    emscripten::function("setQuickToRead", &set_quick_to_read);
    emscripten::function("traceFree", &trace_free);
    emscripten::function("openTask", &open_task);
    emscripten::function("setClockId", &set_clock_id);
    emscripten::function("setClockReadings", &set_clock_readings);
    emscripten::function("describeInfo", &about_trace<pd_describe_info>);
    emscripten::function("describeClock", &about_trace<pd_describe_clock>);
    emscripten::function("describeWarnings", &about_trace<pd_describe_warnings>);
    emscripten::function("describeType", &about_item<pd_describe_type>);
    emscripten::function("describeShape", &about_item<pd_describe_shape>);
    emscripten::function("typeCount", &type_count);
    emscripten::function("threadName", &thread_name);
    emscripten::function("eventsJob", &events_job);
    emscripten::function("tablesJob", &tables_job);
}
