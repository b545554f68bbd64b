#include "pointer.h"

extern "C" {
#include "output/host/call_tree_documents.h"
}

using emscripten::val;

namespace {

pd_tree_view *view_at(Pointer view) {
    return from_js<pd_tree_view>(view);
}

Pointer view_new(Pointer trees, unsigned options) {
    return to_js(pd_tree_view_new(from_js<pd_call_trees>(trees), options));
}

void view_free(Pointer view) {
    pd_tree_view_free(view_at(view));
}

bool view_has_function(Pointer view, const std::string &name) {
    return pd_has_function_called(view_at(view)->totals.all, bytes_of(name));
}

bool view_add_transform(Pointer view, unsigned kind, const std::string &name) {
    return pd_tree_view_add_transform(view_at(view), static_cast<pd_transform_kind>(kind),
                                      bytes_of(name));
}

bool view_add_step(Pointer view, unsigned kind, const std::string &name) {
    return pd_tree_view_add_step(view_at(view), static_cast<pd_node_kind>(kind), bytes_of(name));
}

bool view_keep_lines_of(Pointer view, const std::string &name) {
    return pd_tree_view_keep_lines_of(view_at(view), bytes_of(name));
}

bool view_make(Pointer view, uint32_t tree, uint32_t top, double least_share) {
    return pd_tree_view_make(view_at(view), tree, top, least_share);
}

val view_describe(Pointer view) {
    pd_tree_view_describe(view_at(view), begin_answer());
    return answer_view();
}

val view_functions(Pointer view, uint32_t first) {
    pd_tree_view_describe_functions(view_at(view), first, begin_answer());
    return answer_view();
}

template <typename Array> val items_of(const Array &array) {
    return view_of(
        {reinterpret_cast<const uint8_t *>(array.items), array.count * sizeof *array.items});
}

val view_nodes(Pointer view) {
    return items_of(view_at(view)->nodes);
}

val view_stacks(Pointer view) {
    return items_of(view_at(view)->list.stacks);
}

val view_frames(Pointer view) {
    return items_of(view_at(view)->list.functions);
}

val view_sequence(Pointer view) {
    return view_of(pd_tree_view_sequence(view_at(view)));
}

} // namespace

EMSCRIPTEN_BINDINGS(tree_view) {
    emscripten::function("viewNew", &view_new);
    emscripten::function("viewFree", &view_free);
    emscripten::function("viewHasFunction", &view_has_function);
    emscripten::function("viewAddTransform", &view_add_transform);
    emscripten::function("viewAddStep", &view_add_step);
    emscripten::function("viewKeepLinesOf", &view_keep_lines_of);
    emscripten::function("viewMake", &view_make);
    emscripten::function("viewDescribe", &view_describe);
    emscripten::function("viewFunctions", &view_functions);
    emscripten::function("viewNodes", &view_nodes);
    emscripten::function("viewStacks", &view_stacks);
    emscripten::function("viewFrames", &view_frames);
    emscripten::function("viewSequence", &view_sequence);
}
