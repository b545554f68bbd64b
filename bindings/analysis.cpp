#include "pointer.h"

extern "C" {
#include "analysis/calls/call_trees_sink.h"
#include "analysis/timeline/timeline.h"
}

using emscripten::val;

namespace {

Pointer analysis_new(Pointer trace, uint32_t slowest, const std::string &pairs,
                     const std::string &name, uint64_t from, uint64_t to) {
    pd_analysis *analysis = pd_analysis_new(from_js<pd_trace>(trace), slowest);
    if (!analysis || !pd_analysis_choose_slowest(analysis, bytes_of(name), from, to)) {
        pd_analysis_free(analysis);
        return 0;
    }
    pd_analysis_choose_pairs(analysis, bytes_of(pairs));
    return to_js(analysis);
}

void analysis_free(Pointer analysis) {
    pd_analysis_free(from_js<pd_analysis>(analysis));
}

/* The companion is the sink of call trees, or 0. */
Pointer analysis_job(Pointer analysis, Pointer query, Pointer companion) {
    return to_js(pd_analysis_job(from_js<pd_analysis>(analysis), from_js<pd_query>(query),
                                 from_js<pd_sink>(companion),
                                 companion ? pd_call_trees_take_interval : nullptr));
}

val analysis_describe(Pointer analysis) {
    pd_analysis_describe(from_js<pd_analysis>(analysis), begin_answer());
    return answer_view();
}

pd_timeline *timeline_at(Pointer timeline) {
    return from_js<pd_timeline>(timeline);
}

Pointer timeline_new(Pointer analysis) {
    return to_js(pd_timeline_new(from_js<pd_analysis>(analysis)));
}

void timeline_free(Pointer timeline) {
    pd_timeline_free(timeline_at(timeline));
}

Pointer timeline_job(Pointer timeline, Pointer query) {
    return to_js(pd_timeline_job(timeline_at(timeline), from_js<pd_query>(query)));
}

val timeline_describe(Pointer timeline) {
    pd_timeline_describe(timeline_at(timeline), begin_answer());
    return answer_view();
}

val timeline_slices(Pointer timeline, uint32_t track, uint64_t from, uint64_t to, uint32_t width) {
    pd_timeline_draw_slices(timeline_at(timeline), track, {from, to, width}, begin_answer());
    return answer_view();
}

/* These three take their list of tracks from the input. */

val timeline_density(Pointer timeline, uint64_t from, uint64_t to, uint32_t width) {
    pd_timeline_draw_density(timeline_at(timeline), input_bytes(), {from, to, width},
                             begin_answer());
    return answer_view();
}

val timeline_load(Pointer timeline, uint64_t from, uint64_t to, uint32_t width) {
    pd_timeline_draw_load(timeline_at(timeline), input_bytes(), {from, to, width}, begin_answer());
    return answer_view();
}

val timeline_totals(Pointer timeline, uint64_t from, uint64_t to) {
    pd_timeline_describe_totals(timeline_at(timeline), input_bytes(), from, to, begin_answer());
    return answer_view();
}

val timeline_active(Pointer timeline, uint64_t from, uint64_t to) {
    pd_timeline_mark_active(timeline_at(timeline), from, to, begin_answer());
    return answer_view();
}

val timeline_wake_up(Pointer timeline, uint32_t track, uint64_t time) {
    pd_timeline_describe_wake_up(timeline_at(timeline), track, time, begin_answer());
    return answer_view();
}

val timeline_interval_at(Pointer timeline, uint32_t track, uint64_t time, uint64_t tolerance) {
    pd_timeline_describe_at(timeline_at(timeline), track, time, tolerance, begin_answer());
    return answer_view();
}

val timeline_intervals(Pointer timeline, uint32_t track, uint64_t from, uint64_t to, uint32_t skip,
                       uint32_t limit) {
    pd_timeline_describe_range(timeline_at(timeline), track, from, to, skip, limit, begin_answer());
    return answer_view();
}

} // namespace

EMSCRIPTEN_BINDINGS(analysis) {
    emscripten::function("analysisNew", &analysis_new);
    emscripten::function("analysisFree", &analysis_free);
    emscripten::function("analysisJob", &analysis_job);
    emscripten::function("analysisDescribe", &analysis_describe);
    emscripten::function("timelineNew", &timeline_new);
    emscripten::function("timelineFree", &timeline_free);
    emscripten::function("timelineJob", &timeline_job);
    emscripten::function("timelineDescribe", &timeline_describe);
    emscripten::function("timelineSlices", &timeline_slices);
    emscripten::function("timelineDensity", &timeline_density);
    emscripten::function("timelineLoad", &timeline_load);
    emscripten::function("timelineTotals", &timeline_totals);
    emscripten::function("timelineActive", &timeline_active);
    emscripten::function("timelineWakeUp", &timeline_wake_up);
    emscripten::function("timelineIntervalAt", &timeline_interval_at);
    emscripten::function("timelineIntervals", &timeline_intervals);
}
