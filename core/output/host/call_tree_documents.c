#include "output/host/call_tree_documents.h"

#include "base/digits.h"

/* One document of a million functions would take more memory than all else together. */
enum { FUNCTIONS_AT_ONCE = 1024 };

/* The offset is text, because a kernel's does not fit a JavaScript number. */
static void describe_function(const pd_function *function, pd_buffer *doc) {
    pd_function_describe(function, doc);
    if (function->has_offset) {
        uint8_t text[2 + PD_DIGITS_ROOM] = "0x";
        uint8_t *end = pd_write_hex(text + 2, function->offset);
        pd_doc_text(doc, "offset", (pd_bytes){text, (size_t)(end - text)});
    }
    if (function->qualifier.size) pd_doc_text(doc, "qualifier", function->qualifier);
    if (function->distinct_name.size) pd_doc_text(doc, "distinctName", function->distinct_name);
    if (function->is_inline) pd_doc_bool(doc, "isInline", true);
}

void pd_tree_view_describe_functions(const pd_tree_view *view, size_t first, pd_buffer *doc) {
    const pd_stack_totals *totals = &view->totals;
    pd_doc_begin_array(doc, NULL);
    for (size_t i = first; i < PD_MIN(view->ranked.count, first + FUNCTIONS_AT_ONCE); i++) {
        uint32_t position = totals->positions.items[view->ranked.items[i].function->number];
        const pd_function_total *total = &totals->functions.items[position - 1];
        pd_doc_begin_object(doc, NULL);
        describe_function(&totals->all->all.items[total->function], doc);
        if (total->hottest_line) {
            const pd_source_line *line = totals->lines.items[total->hottest_line - 1].site.line;
            pd_doc_text(doc, "file", line->file);
            pd_doc_number(doc, "line", line->number);
        }
        pd_weights_describe(&total->weights, doc);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
}

static void describe_binary(const pd_function *function, const pd_weights *weights,
                            pd_buffer *doc) {
    const pd_binary *binary = function->binary;
    pd_doc_begin_object(doc, NULL);
    if (binary) pd_doc_text(doc, "binary", binary->path);
    if (binary && binary->build_id.size) pd_doc_hex(doc, "buildId", binary->build_id);
    pd_doc_bool(doc, "isKernel", function->is_kernel);
    pd_weights_describe(weights, doc);
    pd_doc_end_object(doc);
}

static void describe_threads(const pd_sample_log *log, pd_buffer *doc) {
    pd_doc_begin_array(doc, "threads");
    for (size_t i = 0; i < log->threads.count; i++) {
        const pd_thread_weight *thread = &log->threads.items[i];
        pd_doc_begin_object(doc, NULL);
        if (thread->flags & PD_HAS_PID) pd_doc_number(doc, "pid", thread->pid);
        if (thread->flags & PD_HAS_TID) pd_doc_number(doc, "tid", thread->tid);
        if (thread->comm) pd_doc_text(doc, "comm", thread->comm->text);
        pd_doc_number(doc, "samples", (int64_t)thread->samples);
        pd_doc_number(doc, "period", (int64_t)thread->period);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
}

static uint64_t origin_of(const pd_stretches *all) {
    uint64_t origin = UINT64_MAX;
    for (size_t i = 0; i < all->count; i++) origin = PD_MIN(origin, all->items[i].start);
    return origin;
}

pd_bytes pd_tree_view_sequence(pd_tree_view *view) {
    const pd_stretches *all = &view->tree->log.stretches;
    size_t size = all->count * (2 * sizeof(double) + 2 * sizeof(uint32_t));
    uint8_t *columns = pd_buffer_reserve(&view->output, size);
    if (!columns) return (pd_bytes){0};
    double *starts = (double *)columns;
    double *ends = starts + all->count;
    uint32_t *threads = (uint32_t *)(ends + all->count);
    uint32_t *nodes = threads + all->count;
    uint64_t origin = origin_of(all);
    for (size_t i = 0; i < all->count; i++) {
        starts[i] = (double)(all->items[i].start - origin);
        ends[i] = (double)(all->items[i].end - origin);
        threads[i] = all->items[i].thread;
        nodes[i] = view->list.last_nodes[all->items[i].leaf] - 1;
    }
    return (pd_bytes){columns, size};
}

void pd_tree_view_describe(const pd_tree_view *view, pd_buffer *doc) {
    const pd_stack_totals *totals = &view->totals;
    pd_doc_begin_object(doc, NULL);
    pd_doc_number(doc, "samples", (int64_t)totals->whole.samples);
    pd_doc_number(doc, "period", (int64_t)totals->whole.period);
    pd_doc_number(doc, "cutSamples", (int64_t)view->cut.samples);
    pd_doc_number(doc, "cutPeriod", (int64_t)view->cut.period);
    pd_doc_number(doc, "functionCount", (int64_t)totals->functions.count);
    const pd_sample_log *log = &view->tree->log;
    if (view->trees->options & PD_TREES_WITH_THREADS) describe_threads(log, doc);
    if (log->stretches.count) pd_doc_bigint(doc, "origin", origin_of(&log->stretches));
    pd_line_totals_describe(&totals->lines, totals->all, "lines", doc);
    pd_doc_begin_array(doc, "binaries");
    for (size_t i = 0; i < totals->binaries.count; i++) {
        const pd_binary_total *total = &totals->binaries.items[i];
        describe_binary(&totals->all->all.items[total->function], &total->weights, doc);
    }
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
}
