#include "pointer.h"

extern "C" {
#include "analysis/calls/call_trees_sink.h"
#include "analysis/calls/waits.h"
#include "output/export/folded.h"
#include "output/export/pprof/pprof.h"
}

using emscripten::val;

namespace {

pd_call_trees *trees_at(Pointer trees) {
    return from_js<pd_call_trees>(trees);
}

Pointer trees_new(unsigned options, const std::string &event) {
    return to_js(pd_call_trees_new(options, bytes_of(event)));
}

void trees_free(Pointer trees) {
    pd_call_trees_free(trees_at(trees));
}

Pointer trees_sink(Pointer trees) {
    return to_js(pd_call_trees_sink(trees_at(trees)));
}

Pointer trees_job(Pointer trace, Pointer query, Pointer trees) {
    return to_js(pd_job_new(from_js<pd_trace>(trace), from_js<pd_query>(query),
                            pd_call_trees_sink(trees_at(trees))));
}

val trees_choices(Pointer trace) {
    pd_call_trees_describe_choices(from_js<pd_trace>(trace), begin_answer());
    return answer_view();
}

val trees_describe(Pointer trees) {
    pd_call_trees_describe(trees_at(trees), begin_answer());
    return answer_view();
}

bool trees_want_waits(Pointer trees, Pointer trace) {
    return pd_waits_are_wanted(trees_at(trees), from_js<pd_trace>(trace));
}

Pointer pprof_task(Pointer trace, Pointer trees) {
    return to_js(pd_pprof_task(from_js<pd_trace>(trace), trees_at(trees)));
}

Pointer folded_task(Pointer trace, Pointer trees, bool counts_samples) {
    return to_js(
        pd_folded_task(trees_at(trees), counts_samples, &from_js<pd_trace>(trace)->warnings));
}

} // namespace

EMSCRIPTEN_BINDINGS(call_trees) {
    emscripten::function("treesNew", &trees_new);
    emscripten::function("treesFree", &trees_free);
    emscripten::function("treesSink", &trees_sink);
    emscripten::function("treesJob", &trees_job);
    emscripten::function("treesChoices", &trees_choices);
    emscripten::function("treesDescribe", &trees_describe);
    emscripten::function("treesWantWaits", &trees_want_waits);
    emscripten::function("pprofTask", &pprof_task);
    emscripten::function("foldedTask", &folded_task);
}
