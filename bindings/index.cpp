#include "pointer.h"

extern "C" {
#include "index/index.h"
#include "output/host/batch.h"
}

namespace {

pd_index *index_at(Pointer index) {
    return from_js<pd_index>(index);
}

Pointer index_new() {
    return to_js(pd_index_new());
}

void index_release(Pointer index) {
    pd_index_release(index_at(index));
}

uint32_t index_length(Pointer index) {
    return index_at(index)->length;
}

uint32_t index_row_at(Pointer index, uint64_t time) {
    return pd_index_row_at(index_at(index), time);
}

uint32_t index_id_at(Pointer index, uint32_t row) {
    return index_at(index)->ids[row];
}

uint32_t index_row_of(Pointer index, uint32_t id) {
    return pd_index_row_of(index_at(index), id);
}

emscripten::val index_shapes(Pointer index) {
    pd_index_describe_shapes(index_at(index), begin_answer());
    return answer_view();
}

emscripten::val index_warning(Pointer index) {
    pd_index_describe_warning(index_at(index), begin_answer());
    return answer_view();
}

Pointer index_build(Pointer into, Pointer trace, Pointer query) {
    return to_js(
        pd_index_build(index_at(into), from_js<pd_trace>(trace), from_js<pd_query>(query)));
}

void index_build_beside(Pointer into, Pointer job) {
    pd_index_build_beside(index_at(into), from_js<pd_job>(job));
}

Pointer index_narrow(Pointer into, Pointer from, Pointer query) {
    return to_js(pd_index_narrow(index_at(into), index_at(from), from_js<pd_query>(query)));
}

Pointer index_sort(Pointer into, Pointer from, bool descending) {
    return to_js(pd_index_sort(index_at(into), index_at(from), input_bytes(), descending));
}

Pointer index_rows(Pointer index, uint32_t start, uint32_t count) {
    return to_js(pd_index_rows(index_at(index), start, count, pd_batch_sink_new(false, nullptr)));
}

Pointer index_search(Pointer index) {
    return to_js(pd_index_search(index_at(index), input_bytes()));
}

Pointer index_histogram(Pointer index, uint32_t bins, bool logarithmic) {
    return to_js(pd_index_histogram(index_at(index), input_bytes(), bins, logarithmic));
}

} // namespace

EMSCRIPTEN_BINDINGS(index) {
    emscripten::function("indexNew", &index_new);
    emscripten::function("indexRelease", &index_release);
    emscripten::function("indexWarning", &index_warning);
    emscripten::function("indexLength", &index_length);
    emscripten::function("indexRowAt", &index_row_at);
    emscripten::function("indexIdAt", &index_id_at);
    emscripten::function("indexRowOf", &index_row_of);
    emscripten::function("indexShapes", &index_shapes);
    emscripten::function("indexBuild", &index_build);
    emscripten::function("indexBuildBeside", &index_build_beside);
    emscripten::function("indexNarrow", &index_narrow);
    emscripten::function("indexSort", &index_sort);
    emscripten::function("indexRows", &index_rows);
    emscripten::function("indexSearch", &index_search);
    emscripten::function("indexHistogram", &index_histogram);
}
