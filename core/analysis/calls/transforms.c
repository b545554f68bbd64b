#include "analysis/calls/transforms.h"

static bool is_qualified_name(const pd_function *function, pd_bytes name) {
    size_t size = function->name.size;
    if (name.size != size + function->qualifier.size + strlen(" []")) return false;
    pd_bytes rest = {name.data + size, name.size - size};
    return pd_bytes_start_with(name, function->name) &&
           pd_bytes_start_with(rest, PD_LITERAL(" [")) && rest.data[rest.size - 1] == ']' &&
           pd_bytes_equal((pd_bytes){rest.data + 2, rest.size - 3}, function->qualifier);
}

static bool is_called(const pd_functions *functions, size_t number, pd_bytes name) {
    const pd_function *function = &functions->all.items[functions->all.items[number].counted_as];
    if (function->is_thread || !name.size) return false;
    return pd_bytes_equal(name, function->name) || pd_bytes_equal(name, function->full_name) ||
           pd_bytes_equal(name, function->distinct_name) ||
           (function->qualifier.size && is_qualified_name(function, name));
}

bool pd_call_step_matches(pd_call_step *step, const pd_functions *functions, uint32_t function) {
    if (step->last_match == function + 1) return true;
    const pd_function *found = &functions->all.items[function];
    pd_node_kind call = found->is_inline ? PD_INLINED_CALL : PD_REAL_CALL;
    bool is_match = step->kind == PD_THREAD_NODE
                        ? found->is_thread && pd_bytes_equal(found->name, step->name)
                        : (step->kind == PD_ANY_CALL || step->kind == call) &&
                              is_called(functions, function, step->name);
    if (is_match) step->last_match = function + 1;
    return is_match;
}

bool *pd_choose_functions(const pd_functions *functions, pd_bytes name) {
    bool *is_chosen = calloc(functions->all.count + 1, sizeof *is_chosen);
    for (size_t i = 0; is_chosen && i < functions->all.count; i++) {
        is_chosen[i] = is_called(functions, i, name);
    }
    return is_chosen;
}

bool pd_has_function_called(const pd_functions *functions, pd_bytes name) {
    for (size_t i = 0; i < functions->all.count; i++) {
        if (is_called(functions, i, name)) return true;
    }
    return false;
}

/* Removes the sites from `first` up to `end`, and returns the new count. */
static size_t remove_sites(pd_code_site *sites, size_t count, size_t first, size_t end) {
    memmove(sites + first, sites + end, (count - end) * sizeof *sites);
    return count - (end - first);
}

static size_t merge(const bool *is_chosen, pd_code_site *sites, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_chosen[sites[i].function]) sites[kept++] = sites[i];
    }
    return kept;
}

/* A function has one root, whether it was called or inlined there. */
static void make_root(const pd_functions *functions, pd_code_site *site) {
    site->function = functions->all.items[site->function].counted_as;
}

size_t pd_transform_stack(const pd_transform *transform, const pd_functions *functions,
                          pd_code_site *sites, size_t count) {
    const bool *is_chosen = transform->is_chosen;
    size_t inner = 0;
    while (inner < count && !is_chosen[sites[inner].function]) inner++;
    if (inner == count) return transform->kind <= PD_TRANSFORM_PRUNE ? 0 : count;
    size_t outer = count - 1;
    while (!is_chosen[sites[outer].function]) outer--;
    switch (transform->kind) {
    case PD_TRANSFORM_FOCUS:
        make_root(functions, &sites[outer]);
        return outer + 1;
    case PD_TRANSFORM_PRUNE:
        make_root(functions, &sites[inner]);
        return remove_sites(sites, count, 0, inner);
    case PD_TRANSFORM_DROP:
        return 0;
    case PD_TRANSFORM_MERGE:
        return merge(is_chosen, sites, count);
    case PD_TRANSFORM_COLLAPSE:
        return remove_sites(sites, count, inner + 1, outer + 1);
    default:
        return count;
    }
}
