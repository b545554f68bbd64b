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
        uint32_t position = totals->positions.items[view->ranked.items[i].identity->index];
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

void pd_tree_view_describe(const pd_tree_view *view, pd_buffer *doc) {
    const pd_stack_totals *totals = &view->totals;
    pd_doc_begin_object(doc, NULL);
    pd_doc_number(doc, "samples", (int64_t)totals->whole.samples);
    pd_doc_number(doc, "period", (int64_t)totals->whole.period);
    pd_doc_number(doc, "cutSamples", (int64_t)view->cut.samples);
    pd_doc_number(doc, "cutPeriod", (int64_t)view->cut.period);
    pd_doc_number(doc, "functionCount", (int64_t)totals->functions.count);
    pd_line_totals_describe(&totals->lines, totals->all, "lines", doc);
    pd_doc_begin_array(doc, "binaries");
    for (size_t i = 0; i < totals->binaries.count; i++) {
        const pd_binary_total *total = &totals->binaries.items[i];
        describe_binary(&totals->all->all.items[total->function], &total->weights, doc);
    }
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
}
