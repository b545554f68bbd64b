#include "analysis/calls/call_sources.h"

void pd_call_sources_free(pd_call_sources *sources) {
    pd_core_kinds_free(&sources->core_kinds);
    for (size_t i = 0; i < sources->all.count; i++) {
        pd_range_clip_free(&sources->all.items[i].clip);
        pd_array_free(&sources->all.items[i].last_leaves);
    }
    pd_array_free(&sources->all);
    pd_array_free(&sources->by_shape);
    pd_map_free(&sources->by_name);
    pd_map_free(&sources->trees_by_name);
}

static uint64_t key_of(const pd_event_type *type, const pd_name *name) {
    return (uint64_t)type->index << 32 | name->index;
}

/* `perf record --off-cpu` has measured the waits itself, under a name of its own. */
static bool is_wanted(const pd_name *chosen, const pd_name *name) {
    return !chosen || chosen == name ||
           (pd_bytes_equal(chosen->text, PD_OFF_CPU_TREE) &&
            pd_bytes_equal(name->text, PD_LITERAL("offcpu-time")));
}

uint32_t pd_call_tree_named(pd_call_sources *sources, const pd_event_type *type, pd_bytes event) {
    pd_call_trees *trees = sources->trees;
    const pd_name *name = pd_names_intern(&trees->texts, event);
    if (!name) return PD_NO_NUMBER;
    uint32_t found = pd_map_get(&sources->trees_by_name, key_of(type, name));
    if (found) return found - 1;
    uint32_t number = (uint32_t)trees->trees.count;
    pd_call_tree tree = {name->text, type, .root = (uint32_t)trees->nodes.count,
                         .is_wanted = is_wanted(trees->chosen, name)};
    bool is_added = pd_array_push(&trees->nodes, (pd_call_node){PD_NO_NUMBER, number}) &&
                    pd_array_push(&trees->trees, tree) &&
                    pd_map_set(&sources->trees_by_name, key_of(type, name), number + 1);
    return is_added ? number : PD_NO_NUMBER;
}

/* An event that was opened on several kinds of core has one tree, unless the caller chose one kind
 * by its name. */
static bool add_source(pd_call_sources *sources, const pd_event_type *type, const pd_name *name) {
    if (!pd_core_kinds_update(&sources->core_kinds, sources->trace)) return false;
    const pd_shared_event *shared = pd_shared_event_of(&sources->core_kinds, type);
    if (shared && name == sources->trees->chosen && !pd_bytes_equal(name->text, shared->name)) {
        shared = NULL;
    }
    uint32_t tree = shared ? pd_call_tree_named(sources, shared->first, shared->name)
                           : pd_call_tree_named(sources, type, name->text);
    pd_call_source source = {name->text, tree, .shares_tree = shared != NULL};
    return tree != PD_NO_NUMBER && pd_array_push(&sources->all, source) &&
           pd_map_set(&sources->by_name, key_of(type, name), (uint32_t)sources->all.count);
}

pd_call_source *pd_call_source_named(pd_call_sources *sources, const pd_event_type *type,
                                     pd_bytes event) {
    const pd_name *name = pd_names_intern(&sources->trees->texts, event);
    if (!name) return NULL;
    uint32_t found = pd_map_get(&sources->by_name, key_of(type, name));
    if (found) return &sources->all.items[found - 1];
    return add_source(sources, type, name) ? &sources->all.items[sources->all.count - 1] : NULL;
}

bool pd_call_source_begin(pd_call_source *source, pd_call_tree *tree, const pd_event *event) {
    source->has_samples = true;
    tree->has_times |= (event->flags & PD_HAS_TIME) != 0;
    return !source->shares_tree || pd_array_push(&tree->added_events, source->name);
}
