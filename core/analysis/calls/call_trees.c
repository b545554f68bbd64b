#include "analysis/calls/call_trees.h"

#include "analysis/calls/core_kinds.h"
#include "base/document.h"

const pd_event_type pd_elapsed_time_type = {.index = UINT32_MAX, .period_unit = "nanoseconds"};

pd_call_trees *pd_call_trees_new(unsigned options, pd_bytes event) {
    pd_call_trees *trees = calloc(1, sizeof *trees);
    if (!trees) return NULL;
    trees->options = options;
    trees->frames.functions.sameness =
        options & PD_TREES_BY_NAME ? PD_SAME_BY_NAME : PD_SAME_BY_BUILD;
    if (options & PD_TREES_BY_KIND) trees->frames.functions.sameness = PD_SAME_BY_KIND;
    trees->frames.stack.wants_inlines = options & PD_TREES_WITH_INLINES;
    trees->frames.stack.wants_lines = options & PD_TREES_WITH_LINES;
    if (event.size) trees->chosen = pd_names_intern(&trees->texts, event);
    if (!event.size || trees->chosen) return trees;
    pd_call_trees_free(trees);
    return NULL;
}

void pd_call_trees_free(pd_call_trees *trees) {
    pd_names_free(&trees->texts);
    pd_frames_free(&trees->frames);
    pd_names_free(&trees->threads);
    pd_interned_free(&trees->sites);
    pd_array_free(&trees->nodes);
    for (size_t i = 0; i < trees->trees.count; i++) {
        pd_array_free(&trees->trees.items[i].added_events);
        pd_array_free(&trees->trees.items[i].leaves);
        pd_sample_log_free(&trees->trees.items[i].log);
    }
    pd_array_free(&trees->trees);
    free(trees->links);
    free(trees);
}

void pd_call_trees_describe_choices(const pd_trace *trace, pd_buffer *doc) {
    bool are_known = !trace->is_seekable && trace->types.count;
    for (size_t i = 0; i < trace->types.count; i++)
        are_known &= trace->types.items[i]->shape != NULL;
    if (!are_known) {
        pd_doc_null(doc, NULL);
        return;
    }
    pd_core_kinds kinds = {0};
    doc->failed |= !pd_core_kinds_update(&kinds, trace);
    pd_doc_begin_array(doc, NULL);
    for (size_t i = 0; i < kinds.event_of_type.count; i++) {
        const pd_event_type *type = trace->types.items[i];
        const pd_shared_event *shared = pd_shared_event_of(&kinds, type);
        if (shared && shared->first == type) pd_doc_text(doc, NULL, shared->name);
        pd_doc_text(doc, NULL, type->name);
    }
    pd_doc_end_array(doc);
    pd_core_kinds_free(&kinds);
}

static int interest(const pd_call_tree *tree) {
    if (!tree->samples) return 0;
    return tree->type == &pd_elapsed_time_type ? 1
                                               : 2 + tree->has_stacks + 2 * tree->type->is_profile;
}

/* Events that are sampled together have nearly equal counts. In that case the first of them is the
 * main one. */
const pd_call_tree *pd_call_trees_main(const pd_call_trees *trees) {
    const pd_call_tree *largest = NULL;
    for (size_t i = 0; i < trees->trees.count; i++) {
        const pd_call_tree *tree = &trees->trees.items[i];
        int lead = interest(tree) - (largest ? interest(largest) : 0);
        if (lead > 0 || (largest && lead == 0 && tree->samples > largest->samples)) largest = tree;
    }
    const pd_call_tree *first = largest;
    for (size_t i = 0; largest && i < trees->trees.count; i++) {
        const pd_call_tree *tree = &trees->trees.items[i];
        if (interest(tree) == interest(largest) && tree->samples > largest->samples / 2 &&
            tree->type->index < first->type->index) {
            first = tree;
        }
    }
    return first;
}

static void describe_tree(const pd_call_trees *trees, const pd_call_tree *tree, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_doc_number(doc, "number", tree - trees->trees.items);
    pd_doc_text(doc, "event", tree->event);
    if (tree->type->period_unit) pd_doc_string(doc, "unit", tree->type->period_unit);
    pd_doc_number(doc, "allSamples", (int64_t)tree->samples);
    pd_doc_number(doc, "allPeriod", (int64_t)tree->period);
    if (tree->unknown_waits) pd_doc_number(doc, "unknownWaits", (int64_t)tree->unknown_waits);
    pd_doc_bool(doc, "hasStacks", tree->has_stacks);
    pd_doc_bool(doc, "hasTimes", tree->has_times);
    if (tree->added_events.count) {
        pd_doc_begin_array(doc, "addedEvents");
        for (size_t i = 0; i < tree->added_events.count; i++) {
            pd_doc_text(doc, NULL, tree->added_events.items[i]);
        }
        pd_doc_end_array(doc);
    }
    pd_doc_end_object(doc);
}

void pd_call_trees_describe(const pd_call_trees *trees, pd_buffer *doc) {
    const pd_call_tree *first = pd_call_trees_main(trees);
    pd_doc_begin_object(doc, NULL);
    pd_doc_begin_array(doc, "trees");
    if (first) describe_tree(trees, first, doc);
    for (size_t i = 0; i < trees->trees.count; i++) {
        const pd_call_tree *tree = &trees->trees.items[i];
        if (tree->samples && tree != first) describe_tree(trees, tree, doc);
    }
    pd_doc_end_array(doc);
    pd_doc_begin_array(doc, "unwanted");
    for (size_t i = 0; i < trees->trees.count; i++) {
        if (!trees->trees.items[i].is_wanted) pd_doc_text(doc, NULL, trees->trees.items[i].event);
    }
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
}
