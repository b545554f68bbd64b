#include "analysis/calls/line_totals.h"

#include "base/sort.h"

/* A row starts with its site. */
PD_HOT_INLINE uint32_t find(const pd_line_totals *totals, pd_code_site site) {
    return pd_interned_find(totals, pd_site_hash(site), pd_is_same_site, &site);
}

/* Returns the new row's position plus one, or 0 when out of memory. */
PD_COLD uint32_t add_part(pd_line_totals *totals, pd_code_site site) {
    pd_line_total row = {{PD_NO_NUMBER, site.line}, (uint32_t)totals->count};
    uint32_t whole = find(totals, row.site);
    if (!whole) whole = pd_interned_add(totals, pd_site_hash(row.site), row);
    if (!whole) return 0;
    return pd_interned_add(totals, pd_site_hash(site), (pd_line_total){site, whole - 1});
}

bool pd_line_totals_add(pd_line_totals *totals, pd_code_site site, const pd_stack_weight *stack,
                        bool is_innermost) {
    uint32_t found = find(totals, site);
    if (!found) found = add_part(totals, site);
    if (!found) return false;
    pd_line_total *part = &totals->items[found - 1];
    pd_weights_add(&part->weights, stack, is_innermost);
    pd_weights_add(&totals->items[part->whole].weights, stack, is_innermost);
    return true;
}

typedef struct {
    const pd_line_total *whole;
    const pd_line_total *hottest_part;
} ranked_line;

static bool is_ranked_before(const void *a, const void *b) {
    return pd_is_heavier(&((const ranked_line *)a)->whole->weights,
                         &((const ranked_line *)b)->whole->weights);
}

static void describe_line(const pd_line_total *row, const pd_function *function, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_doc_text(doc, "file", row->site.line->file);
    pd_doc_number(doc, "line", row->site.line->number);
    pd_doc_text(doc, "function", function->name);
    if (function->binary) pd_doc_text(doc, "binary", function->binary->path);
    pd_weights_describe(&row->weights, doc);
    pd_doc_end_object(doc);
}

void pd_line_totals_describe(const pd_line_totals *totals, const pd_functions *functions,
                             const char *key, pd_buffer *doc) {
    const pd_line_total *rows = totals->items;
    ranked_line *lines = calloc(totals->count + 1, sizeof *lines);
    size_t line_count = 0;
    for (size_t i = 0; lines && i < totals->count; i++) {
        ranked_line *line = &lines[rows[i].whole];
        bool is_hottest =
            !line->hottest_part || pd_is_heavier(&rows[i].weights, &line->hottest_part->weights);
        if (rows[i].whole != i && is_hottest) *line = (ranked_line){&rows[rows[i].whole], &rows[i]};
    }
    for (size_t i = 0; lines && i < totals->count; i++) {
        if (lines[i].whole) lines[line_count++] = lines[i];
    }
    doc->failed |= !lines || !pd_sort(lines, line_count, sizeof *lines, is_ranked_before);
    pd_doc_begin_array(doc, key);
    for (size_t i = 0; i < line_count; i++) {
        describe_line(lines[i].whole, &functions->all.items[lines[i].hottest_part->site.function],
                      doc);
    }
    pd_doc_end_array(doc);
    free(lines);
}
