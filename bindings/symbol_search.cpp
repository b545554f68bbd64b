#include "pointer.h"

extern "C" {
#include "machine/files/search.h"
}

using emscripten::val;

namespace {

pd_machine *machine_of(Pointer trace) {
    return from_js<pd_trace>(trace)->machine;
}

/* js/symbols/host.ts declares the members of `facts`. */
void describe_host(Pointer trace, const val &facts) {
    auto text = [&facts](const char *key) { return facts[key].as<std::string>(); };
    const std::string home = text("home");
    const std::string build_id_cache = text("buildIdCache");
    const std::string debuginfod_cache = text("debuginfodCache");
    pd_host host = {};
    host.now = facts["now"].as<uint64_t>();
    host.uptime = facts["uptime"].as<uint64_t>();
    host.awake_time = facts["awakeTime"].as<uint64_t>();
    host.recording_created_at = facts["recordingCreatedAt"].as<uint64_t>();
    host.recording_changed_at = facts["recordingChangedAt"].as<uint64_t>();
    host.is_linux = facts["isLinux"].as<bool>();
    host.has_debuginfod = facts["hasDebuginfod"].as<bool>();
    host.debuginfod_cache = bytes_of(debuginfod_cache);
    host.home = bytes_of(home);
    host.build_id_cache = bytes_of(build_id_cache);
    pd_machine_describe_host(machine_of(trace), host, bytes_of(text("hostname")),
                             bytes_of(text("osRelease")), bytes_of(text("kernelNotes")));
}

bool search_add_folder(Pointer trace, const std::string &name, const std::string &path) {
    return pd_search_add_folder(machine_of(trace), bytes_of(name), bytes_of(path));
}

bool search_is_wanted(Pointer trace) {
    return pd_search_is_wanted(machine_of(trace));
}

Pointer symbol_reads(Pointer trace) {
    return to_js(pd_machine_reads_task(machine_of(trace)));
}

void search_begin(Pointer trace, bool includes_host) {
    pd_search_begin(machine_of(trace), includes_host);
}

void search_postpone(Pointer trace) {
    pd_search_postpone(machine_of(trace));
}

/* js/symbols/search.ts declares the members of the request. */
val search_next(Pointer trace) {
    const pd_search_request *next = pd_search_next(machine_of(trace));
    val request = val::object();
    request.set("action", static_cast<int>(next->action));
    request.set("path", view_of(pd_bytes_of(next->path)));
    request.set("place", static_cast<int>(next->place));
    request.set("mayBeEmpty", next->may_be_empty);
    return request;
}

void search_add_name(Pointer trace, const std::string &name, bool is_folder) {
    pd_search_add_name(machine_of(trace), bytes_of(name), is_folder);
}

} // namespace

EMSCRIPTEN_BINDINGS(symbol_search) {
    emscripten::function("describeHost", &describe_host);
    emscripten::function("searchAddFolder", &search_add_folder);
    emscripten::function("searchIsWanted", &search_is_wanted);
    emscripten::function("symbolReads", &symbol_reads);
    emscripten::function("searchBegin", &search_begin);
    emscripten::function("searchPostpone", &search_postpone);
    emscripten::function("searchNext", &search_next);
    emscripten::function("searchAddName", &search_add_name);
}
