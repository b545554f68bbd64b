#include "pointer.h"

extern "C" {
#include "output/export/chrome.h"
}

namespace {

Pointer chrome_job(Pointer trace, Pointer query, const std::string &pairs) {
    return to_js(
        pd_chrome_job(from_js<pd_trace>(trace), from_js<pd_query>(query), bytes_of(pairs)));
}

} // namespace

EMSCRIPTEN_BINDINGS(chrome) {
    emscripten::function("chromeJob", &chrome_job);
}
