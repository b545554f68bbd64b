#include "analysis/calls/call_walk.h"

#include "base/sort.h"

/* Chains the nodes of each function through `next_sibling`, and gives each function's last. */
static uint32_t *chain_by_function(const pd_call_trees *trees, pd_call_links *links) {
    uint32_t *last_nodes = calloc(trees->frames.functions.all.count + 1, sizeof *last_nodes);
    for (size_t i = trees->nodes.count; last_nodes && i-- > 0;) {
        const pd_call_node *node = &trees->nodes.items[i];
        links[i].total_samples += node->samples;
        links[i].total_period += node->period;
        if (node->parent == PD_NO_NUMBER || !links[i].total_samples) continue;
        links[node->parent].total_samples += links[i].total_samples;
        links[node->parent].total_period += links[i].total_period;
        links[i].next_sibling = last_nodes[node->label];
        last_nodes[node->label] = (uint32_t)i;
    }
    return last_nodes;
}

static bool is_function_before(const void *a, const void *b) {
    return pd_is_function_before(*(const pd_function *const *)a, *(const pd_function *const *)b);
}

static pd_call_links *new_links(const pd_call_trees *trees) {
    const pd_functions *functions = &trees->frames.functions;
    size_t count = functions->all.count;
    pd_call_links *links = calloc(trees->nodes.count + 1, sizeof *links);
    uint32_t *last_nodes = links ? chain_by_function(trees, links) : NULL;
    const pd_function **sorted = last_nodes ? calloc(count + 1, sizeof(pd_function *)) : NULL;
    for (size_t i = 0; sorted && i < count; i++) sorted[i] = &functions->all.items[i];
    if (!sorted || !pd_sort((void *)sorted, count, sizeof(pd_function *), is_function_before)) {
        free(sorted);
        free(last_nodes);
        free(links);
        return NULL;
    }
    /* Each node goes to the front of its parent's list, so the last name goes first. */
    for (size_t i = count; i-- > 0;) {
        for (uint32_t node = last_nodes[sorted[i]->number]; node;) {
            uint32_t next = links[node].next_sibling;
            pd_call_links *parent = &links[trees->nodes.items[node].parent];
            links[node].next_sibling = parent->first_child;
            parent->first_child = node;
            node = next;
        }
    }
    free(sorted);
    free(last_nodes);
    return links;
}

bool pd_call_walk_start(pd_call_walk *walk, pd_call_trees *trees, const pd_call_tree *tree) {
    if (!trees->links) trees->links = new_links(trees);
    *walk = (pd_call_walk){trees->nodes.items, trees->links, tree->root, tree->root, -1};
    return trees->links;
}

bool pd_call_walk_next(pd_call_walk *walk) {
    if (walk->links[walk->node].first_child) {
        walk->node = walk->links[walk->node].first_child;
        walk->depth++;
        return true;
    }
    while (walk->node != walk->root && !walk->links[walk->node].next_sibling) {
        walk->node = walk->nodes[walk->node].parent;
        walk->depth--;
    }
    if (walk->node == walk->root) return false;
    walk->node = walk->links[walk->node].next_sibling;
    return true;
}
