#include "pointer.h"

extern "C" {
#include "analysis/groups/groups.h"
#include "output/export/csv_cell.h"
}

namespace {

Pointer group_job(Pointer trace, Pointer query, const std::string &by, const std::string &sum,
                  const std::string &stats, uint64_t every, uint32_t top, bool with_labels,
                  bool with_histograms) {
    pd_group_options options = {{bytes_of(by), bytes_of(sum), bytes_of(stats)},
                                every,
                                top,
                                PD_GROUP_MEMORY_LIMIT,
                                with_labels,
                                with_histograms};
    return to_js(pd_group_job(from_js<pd_trace>(trace), from_js<pd_query>(query), &options));
}

emscripten::val csv_text() {
    pd_csv_add_text(begin_answer(), input_bytes());
    return answer_view();
}

} // namespace

EMSCRIPTEN_BINDINGS(groups) {
    emscripten::function("groupJob", &group_job);
    emscripten::function("csvText", &csv_text);
}
