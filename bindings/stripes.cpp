#include "pointer.h"

#include <emscripten/heap.h>
#include <unistd.h>

extern "C" {
#include "job/stripes.h"
}

using emscripten::val;

namespace {

/* All of the memory that is in use, or else the first `size` bytes; null if those cannot be had. */
val memory_view(uint32_t size) {
    if (size > emscripten_get_heap_size() && !emscripten_resize_heap(size)) return val::null();
    return view_of({nullptr, size ? size : to_js(sbrk(0))});
}

void stop_at_stripes(Pointer task) {
    from_js<pd_task>(task)->stops_at_stripes = true;
}

void set_stripe_size(Pointer trace, uint32_t size) {
    from_js<pd_trace>(trace)->stripe_size = size;
}

uint32_t stripe_size(Pointer job) {
    return from_js<pd_job>(job)->reader->stripe_size;
}

uint64_t job_version(Pointer job) {
    return pd_job_version(from_js<pd_job>(job));
}

/* The notes are in the input buffer. */
void pass_over(Pointer job) {
    pd_job_pass_over(from_js<pd_job>(job), input_bytes());
}

void become_worker(Pointer job) {
    pd_job_become_worker(from_js<pd_job>(job));
}

val give_notes(Pointer job) {
    return pd_job_give_notes(from_js<pd_job>(job), begin_answer()) ? answer_view()
                                                                   : val::undefined();
}

} // namespace

EMSCRIPTEN_BINDINGS(stripes) {
    emscripten::function("memoryView", &memory_view);
    emscripten::function("stopAtStripes", &stop_at_stripes);
    emscripten::function("setStripeSize", &set_stripe_size);
    emscripten::function("stripeSize", &stripe_size);
    emscripten::function("jobVersion", &job_version);
    emscripten::function("passOver", &pass_over);
    emscripten::function("becomeWorker", &become_worker);
    emscripten::function("giveNotes", &give_notes);
}
