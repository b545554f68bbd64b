#include "pointer.h"

extern "C" {
#include "symbols/packed/codec.h"
}

using emscripten::val;

namespace {

Pointer inflater_new() {
    return to_js(pd_unpacker_new(PD_CODEC_GZIP));
}

void inflater_free(Pointer inflater) {
    pd_unpacker_free(from_js<pd_unpacker>(inflater));
}

val inflate_input(Pointer inflater, unsigned room) {
    pd_cursor input = pd_cursor_over(input_bytes(), false);
    pd_unpack_result result =
        pd_unpack(from_js<pd_unpacker>(inflater), &input, begin_answer(), room);
    val step = val::object();
    step.set("left", input.left);
    step.set("hasEnded", result == PD_UNPACK_ENDED);
    step.set("isDamaged", result == PD_UNPACK_DAMAGED);
    step.set("output", result == PD_UNPACK_OUT_OF_MEMORY ? val::null() : answer_view());
    return step;
}

} // namespace

EMSCRIPTEN_BINDINGS(gzip) {
    emscripten::function("inflaterNew", &inflater_new);
    emscripten::function("inflaterFree", &inflater_free);
    emscripten::function("inflateInput", &inflate_input);
}
