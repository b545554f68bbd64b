#include "pointer.h"

extern "C" {
#include "output/export/column_names.h"
#include "output/export/csv.h"
#include "output/export/parquet.h"
}

namespace {

Pointer csv_job(Pointer trace, Pointer query) {
    return to_js(pd_job_new(from_js<pd_trace>(trace), from_js<pd_query>(query), pd_csv_sink_new()));
}

emscripten::val field_columns(Pointer trace, uint32_t shape, bool is_malformed) {
    pd_describe_field_columns(from_js<pd_trace>(trace)->shapes.items[shape], is_malformed,
                              begin_answer());
    return answer_view();
}

emscripten::val parquet_runs(unsigned width) {
    pd_parquet_add_runs(input_bytes(), width, begin_answer());
    return answer_view();
}

emscripten::val parquet_numbers(unsigned size, bool is_signed, bool is_rising) {
    pd_parquet_add_numbers(input_bytes(), {size, is_signed, is_rising}, begin_answer());
    return answer_view();
}

} // namespace

EMSCRIPTEN_BINDINGS(table_exports) {
    emscripten::function("csvJob", &csv_job);
    emscripten::function("fieldColumns", &field_columns);
    emscripten::function("parquetRuns", &parquet_runs);
    emscripten::function("parquetNumbers", &parquet_numbers);
}
