#include "pointer.h"

extern "C" {
#include "base/task.h"
}

using emscripten::val;

namespace {

pd_task *task_at(Pointer task) {
    return from_js<pd_task>(task);
}

int step_task(Pointer task) {
    return task_at(task)->step(task_at(task));
}

void free_task(Pointer task) {
    task_at(task)->free(task_at(task));
}

int request_part(Pointer task) {
    return task_at(task)->request.part;
}

double request_offset(Pointer task) {
    return static_cast<double>(task_at(task)->request.offset);
}

val request_data(Pointer task) {
    return view_of({task_at(task)->request.data, task_at(task)->request.size});
}

void set_received(Pointer task, uint32_t size) {
    task_at(task)->request.received = size;
}

val task_output(Pointer task) {
    return view_of(task_at(task)->output);
}

val task_error(Pointer task) {
    pd_problem_describe(&task_at(task)->error, begin_answer());
    return answer_view();
}

} // namespace

EMSCRIPTEN_BINDINGS(task) {
    emscripten::function("stepTask", &step_task);
    emscripten::function("freeTask", &free_task);
    emscripten::function("requestPart", &request_part);
    emscripten::function("requestOffset", &request_offset);
    emscripten::function("requestData", &request_data);
    emscripten::function("setReceived", &set_received);
    emscripten::function("taskOutput", &task_output);
    emscripten::function("taskError", &task_error);
}
