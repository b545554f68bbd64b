#include "pointer.h"

extern "C" {
#include "model/trace.h"
#include "query/query.h"
}

namespace {

Pointer query_new(bool file_order) {
    return to_js(pd_query_new(file_order, input_bytes()));
}

void query_set_list(Pointer query, int key) {
    pd_query_set_list(from_js<pd_query>(query), static_cast<pd_query_key>(key), input_bytes());
}

void query_set_range(Pointer query, uint64_t from, bool is_from_relative, uint64_t to,
                     bool is_to_relative) {
    pd_query_set_range(from_js<pd_query>(query), {from, is_from_relative}, {to, is_to_relative});
}

void query_want_labels(Pointer query) {
    from_js<pd_query>(query)->wants_labels = true;
}

void query_free(Pointer query) {
    pd_query_free(from_js<pd_query>(query));
    free(from_js<pd_query>(query));
}

void omit_inlines(Pointer trace) {
    from_js<pd_trace>(trace)->omits_inlines = true;
}

} // namespace

EMSCRIPTEN_BINDINGS(query) {
    emscripten::function("queryNew", &query_new);
    emscripten::function("querySetList", &query_set_list);
    emscripten::function("querySetRange", &query_set_range);
    emscripten::function("queryWantLabels", &query_want_labels);
    emscripten::function("omitInlines", &omit_inlines);
    emscripten::function("queryFree", &query_free);
}
