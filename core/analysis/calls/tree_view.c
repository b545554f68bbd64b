#include "analysis/calls/tree_view.h"

#include "analysis/calls/namesakes.h"
#include "base/sort.h"

typedef PD_ARRAY(pd_code_site) site_list;

static pd_functions *functions_of(const pd_tree_view *view) {
    return &view->trees->frames.functions;
}

pd_tree_view *pd_tree_view_new(pd_call_trees *trees, unsigned options) {
    pd_functions *functions = &trees->frames.functions;
    pd_tree_view *view = pd_qualify_namesakes(functions) ? calloc(1, sizeof *view) : NULL;
    if (view) *view = (pd_tree_view){trees, options, .totals.all = functions};
    return view;
}

static void free_stacks(pd_tree_view *view) {
    pd_array_free(&view->list.stacks);
    pd_array_free(&view->list.functions);
}

void pd_tree_view_free(pd_tree_view *view) {
    if (!view) return;
    for (size_t i = 0; i < view->transforms.count; i++) free(view->transforms.items[i].is_chosen);
    pd_array_free(&view->transforms);
    pd_array_free(&view->path);
    pd_names_free(&view->step_names);
    free_stacks(view);
    free(view->list.last_nodes);
    pd_buffer_free(&view->output);
    pd_stack_totals_free(&view->totals);
    pd_array_free(&view->nodes);
    pd_array_free(&view->ranked);
    free(view);
}

bool pd_tree_view_add_transform(pd_tree_view *view, pd_transform_kind kind, pd_bytes name) {
    if (!pd_array_reserve(&view->transforms, 1)) return false;
    bool *is_chosen = pd_choose_functions(functions_of(view), name);
    view->transforms.items[view->transforms.count++] = (pd_transform){kind, is_chosen};
    return is_chosen;
}

bool pd_tree_view_add_step(pd_tree_view *view, pd_node_kind kind, pd_bytes name) {
    const pd_name *copy = pd_names_intern(&view->step_names, name);
    return copy && pd_array_push(&view->path, (pd_call_step){copy->text, kind});
}

bool pd_tree_view_keep_lines_of(pd_tree_view *view, pd_bytes name) {
    free(view->totals.lines_of);
    view->totals.lines_of = pd_choose_functions(functions_of(view), name);
    return view->totals.lines_of;
}

/* Lists the sites from the leaf up, and so a thread's name last. */
static bool read_stack(const pd_call_trees *trees, uint32_t leaf, site_list *sites) {
    const pd_call_node *nodes = trees->nodes.items;
    sites->count = 0;
    for (uint32_t at = leaf; nodes[at].parent != PD_NO_NUMBER; at = nodes[at].parent) {
        if (!pd_array_push(sites, pd_site_of_label(trees, nodes[at].label))) return false;
    }
    return true;
}

/* `sites` has `count` frames, and then a thread's name if `threads` is 1. That stays the root. */
PD_HOT_INLINE uint32_t function_at(const pd_tree_view *view, const pd_code_site *sites,
                                   size_t count, size_t threads, size_t depth) {
    bool is_inverted = view->options & PD_VIEW_INVERTED && depth >= threads;
    return sites[is_inverted ? depth - threads : count + threads - 1 - depth].function;
}

static bool is_on_path(pd_tree_view *view, const pd_code_site *sites, size_t count,
                       size_t threads) {
    bool is_on = view->path.count <= count + threads;
    for (size_t depth = 0; is_on && depth < view->path.count; depth++) {
        is_on = pd_call_step_matches(&view->path.items[depth], functions_of(view),
                                     function_at(view, sites, count, threads, depth));
    }
    return is_on;
}

static bool list_stack(const pd_tree_view *view, uint32_t leaf, const pd_code_site *sites,
                       size_t count, size_t threads, pd_stack_list *list) {
    uint32_t *to = pd_stack_list_reserve(list, count + threads);
    if (!to) return false;
    for (size_t i = 0; i < count + threads; i++)
        to[i] = function_at(view, sites, count, threads, i);
    const pd_call_node *node = &view->trees->nodes.items[leaf];
    pd_stack_weight weight = {node->samples, node->period, leaf};
    return pd_stack_list_commit(list, count + threads, weight);
}

/* `list` is NULL if no node is wanted. */
PD_LOOP_BODY bool add_stack(pd_tree_view *view, uint32_t leaf, site_list *all,
                            pd_stack_list *list) {
    if (!read_stack(view->trees, leaf, all) || !all->count) return false;
    const pd_call_node *node = &view->trees->nodes.items[leaf];
    const pd_functions *functions = functions_of(view);
    pd_code_site *sites = all->items;
    pd_code_site outermost = sites[all->count - 1];
    size_t threads = functions->all.items[outermost.function].is_thread;
    size_t count = all->count - threads;
    bool is_cut = count && functions->all.items[sites[count - 1].function].is_cut;
    for (size_t i = 0; i < view->transforms.count; i++) {
        count = pd_transform_stack(&view->transforms.items[i], functions, sites, count);
    }
    if (!count) return true;
    if (view->options & PD_VIEW_NO_THREADS) threads = 0;
    if (threads) sites[count] = outermost;
    if (!is_on_path(view, sites, count, threads)) return true;
    if (is_cut) {
        view->cut.samples += node->samples;
        view->cut.period += node->period;
    }
    return pd_stack_totals_add(&view->totals, sites, count + threads, node->samples,
                               node->period) &&
           (!list || list_stack(view, leaf, sites, count, threads, list));
}

static bool merge_stacks(pd_tree_view *view, double least_share) {
    const pd_call_tree *tree = view->tree;
    site_list sites = {0};
    pd_stack_list *list = least_share > 1 ? NULL : &view->list;
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < tree->leaves.count; i++) {
        is_whole = add_stack(view, tree->leaves.items[i], &sites, list);
    }
    pd_array_free(&sites);
    if (!is_whole || view->options & PD_VIEW_UNMERGED) return is_whole;
    const pd_stack_weight *whole = &view->totals.whole;
    /* A node with exactly the least share must not be lost to rounding. */
    double share = least_share * (1 - 1e-12);
    pd_least_weight least = view->options & PD_VIEW_BY_SAMPLES
                                ? (pd_least_weight){.samples = share * (double)whole->samples}
                                : (pd_least_weight){.period = share * (double)whole->period};
    is_whole = pd_merge_stacks(&view->list, functions_of(view), least, &view->nodes);
    free_stacks(view);
    return is_whole;
}

static pd_ranked_function rank_of(const pd_tree_view *view, const pd_function_total *total) {
    const pd_weights *weights = &total->weights;
    bool is_by_samples = view->options & PD_VIEW_BY_SAMPLES;
    bool is_by_total = view->options & PD_VIEW_BY_TOTAL;
    pd_ranked_function rank = {.function = &functions_of(view)->all.items[total->function],
                               .depth = total->least_depth};
    rank.weights[is_by_total] = is_by_samples ? weights->self_samples : weights->self_period;
    rank.weights[!is_by_total] = is_by_samples ? weights->total_samples : weights->total_period;
    return rank;
}

/* Of two functions with equal weights, the caller is first. */
static bool is_ranked_before(const void *first, const void *second) {
    const pd_ranked_function *a = first;
    const pd_ranked_function *b = second;
    if (a->weights[0] != b->weights[0]) return a->weights[0] > b->weights[0];
    if (a->weights[1] != b->weights[1]) return a->weights[1] > b->weights[1];
    if (a->depth != b->depth) return a->depth < b->depth;
    return pd_is_function_before(a->function, b->function);
}

static bool keep_best(pd_tree_view *view, size_t top) {
    size_t count = view->ranked.count;
    view->ranked.count = PD_MIN(count, top);
    return pd_sort(view->ranked.items, count, sizeof(pd_ranked_function), is_ranked_before);
}

/* Once `top` functions are known, any that is behind the last of them needs no sorting. */
static bool rank_top(pd_tree_view *view, size_t top) {
    bool is_full = false;
    for (size_t i = 0; top && i < view->totals.functions.count; i++) {
        pd_ranked_function rank = rank_of(view, &view->totals.functions.items[i]);
        if (is_full && !is_ranked_before(&rank, &view->ranked.items[top - 1])) continue;
        if (!pd_array_push(&view->ranked, rank)) return false;
        if (view->ranked.count / 2 < top) continue;
        if (!keep_best(view, top)) return false;
        is_full = true;
    }
    return keep_best(view, top);
}

static void note_ranks(const pd_tree_view *view, uint32_t *ranks) {
    for (uint32_t i = 0; i < view->ranked.count; i++) {
        ranks[view->totals.positions.items[view->ranked.items[i].function->number]] = i + 1;
    }
}

/* Ranks the nodes' functions too, and gives each node its function's position in the ranking. */
static bool rank_nodes(pd_tree_view *view) {
    const pd_stack_totals *totals = &view->totals;
    uint32_t *ranks = calloc(totals->functions.count + 1, sizeof *ranks);
    if (!ranks) return false;
    note_ranks(view, ranks);
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < view->nodes.count; i++) {
        uint32_t position = totals->positions.items[view->nodes.items[i].function];
        view->nodes.items[i].function = position;
        if (ranks[position]) continue;
        ranks[position] = 1;
        pd_ranked_function rank = rank_of(view, &totals->functions.items[position - 1]);
        is_whole = pd_array_push(&view->ranked, rank);
    }
    is_whole = is_whole && keep_best(view, SIZE_MAX);
    note_ranks(view, ranks);
    for (size_t i = 0; is_whole && i < view->nodes.count; i++) {
        view->nodes.items[i].function = ranks[view->nodes.items[i].function] - 1;
    }
    for (size_t i = 0; i < view->list.functions.count; i++) {
        uint32_t *function = &view->list.functions.items[i];
        *function = 2 * (ranks[totals->positions.items[*function]] - 1) +
                    functions_of(view)->all.items[*function].is_inline;
    }
    free(ranks);
    return is_whole;
}

bool pd_tree_view_make(pd_tree_view *view, size_t tree, size_t top, double least_share) {
    pd_call_trees *trees = view->trees;
    view->tree = &trees->trees.items[tree];
    if (trees->options & PD_TREES_WITH_SEQUENCE) {
        view->list.last_nodes = calloc(trees->nodes.count, sizeof *view->list.last_nodes);
        if (!view->list.last_nodes) return false;
    }
    return pd_sample_log_finish(&trees->trees.items[tree].log) && merge_stacks(view, least_share) &&
           pd_stack_totals_finish(&view->totals) && rank_top(view, top) && rank_nodes(view);
}
