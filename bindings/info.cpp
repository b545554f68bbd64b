#include "pointer.h"

extern "C" {
#include "analysis/census.h"
#include "job/counter_reader.h"
#include "perf/header/features.h"
#include "perf/salvage/donor.h"
#include "tracefs/tracing_data.h"
}

using emscripten::val;

namespace {

val feature_bytes(Pointer trace, unsigned bit) {
    pd_bytes bytes = pd_trace_feature_bytes(from_js<pd_trace>(trace), bit);
    return bytes.data ? view_of(bytes) : val::null();
}

val describe_tracing_data() {
    pd_tracefs_describe_tracing_data(input_bytes(), begin_answer());
    return answer_view();
}

Pointer census_job(Pointer trace, Pointer query) {
    return to_js(
        pd_job_new(from_js<pd_trace>(trace), from_js<pd_query>(query), pd_census_sink_new()));
}

bool has_counters(Pointer trace) {
    return pd_has_counters(from_js<pd_trace>(trace));
}

Pointer donor_check_new(Pointer trace, const std::string &donor_name, const std::string &arch) {
    return to_js(
        pd_donor_check_new(from_js<pd_trace>(trace), bytes_of(donor_name), bytes_of(arch)));
}

void donor_add_tracing_data(Pointer task) {
    pd_donor_add_tracing_data(from_js<pd_task>(task), input_bytes());
}

void donor_add_format(Pointer task, const std::string &system) {
    pd_donor_add_format(from_js<pd_task>(task), bytes_of(system), input_bytes());
}

void donor_add_strings(Pointer task) {
    pd_donor_add_strings(from_js<pd_task>(task), input_bytes());
}

} // namespace

EMSCRIPTEN_BINDINGS(info) {
    emscripten::function("featureBytes", &feature_bytes);
    emscripten::function("describeTracingData", &describe_tracing_data);
    emscripten::function("censusJob", &census_job);
    emscripten::function("hasCounters", &has_counters);
    emscripten::function("donorCheckNew", &donor_check_new);
    emscripten::function("donorAddTracingData", &donor_add_tracing_data);
    emscripten::function("donorAddFormat", &donor_add_format);
    emscripten::function("donorAddStrings", &donor_add_strings);
}
