#include "pointer.h"

extern "C" {
#include "job/symbol_survey.h"
#include "machine/files/load.h"
#include "model/trace.h"
#include "output/export/symbol_extract.h"
}

using emscripten::val;

namespace {

pd_machine *machine_of(Pointer trace) {
    return from_js<pd_trace>(trace)->machine;
}

bool takes_symbols(Pointer trace) {
    return machine_of(trace) != nullptr;
}

uint64_t number_in(const val &object, const char *key) {
    return object[key].as<uint64_t>();
}

/* js/symbols/host.ts declares the members of `origin`. */
Pointer symbols_load(Pointer trace, const std::string &name, double size, const val &origin,
                     int purpose) {
    pd_file_origin given = {};
    given.place = static_cast<pd_file_place>(origin["place"].as<int>());
    given.handle = origin["handle"].as<int>();
    given.is_sought = origin["isSought"].as<bool>();
    given.belongs_to_other_user = origin["belongsToOtherUser"].as<bool>();
    given.inode = number_in(origin, "inode");
    given.created_at = number_in(origin, "createdAt");
    given.changed_at = pd_file_change_time(given.created_at, number_in(origin, "mtime"),
                                           number_in(origin, "ctime"), number_in(origin, "links"));
    return to_js(pd_symbols_load(machine_of(trace), bytes_of(name), static_cast<uint64_t>(size),
                                 given, static_cast<pd_load_purpose>(purpose)));
}

Pointer symbols_survey(Pointer trace) {
    return to_js(pd_symbol_survey_new(from_js<pd_trace>(trace)));
}

Pointer symbols_extract(Pointer trace, Pointer query) {
    return to_js(pd_job_new(from_js<pd_trace>(trace), from_js<pd_query>(query),
                            pd_symbol_extract_sink_new()));
}

} // namespace

EMSCRIPTEN_BINDINGS(symbols) {
    emscripten::function("takesSymbols", &takes_symbols);
    emscripten::function("symbolsLoad", &symbols_load);
    emscripten::function("symbolsSurvey", &symbols_survey);
    emscripten::function("symbolsExtract", &symbols_extract);
}
