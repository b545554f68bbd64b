#include "analysis/groups/rows.h"

#include "base/document.h"
#include "base/sort.h"

#include <math.h>

enum { DOCUMENT_SIZE = 128 << 10 };

typedef struct pd_ranked_group {
    /* The first sum or the count, rounded. It settles most comparisons without the group. */
    double size;
    pd_group *group;
    const pd_group_table *table;
} ranked_group;

static pd_key key_at(const ranked_group *row, size_t position) {
    return pd_group_key_at(pd_key_of_group(row->group), position);
}

static int compare_keys(const ranked_group *a, const ranked_group *b, size_t position) {
    return pd_keys_compare(&a->table->keys, key_at(a, position), key_at(b, position));
}

static int compare_steps(const ranked_group *a, const ranked_group *b) {
    return a->table->question.options.every ? compare_keys(a, b, a->table->key_count - 1) : 0;
}

static bool is_before(const void *left, const void *right) {
    const ranked_group *a = left;
    const ranked_group *b = right;
    const pd_group_table *table = a->table;
    int order = compare_steps(a, b);
    if (order) return order < 0;
    if (a->size != b->size) return a->size > b->size;
    if (table->question.counts[PD_GROUP_SUM]) {
        const pd_sum *first = pd_group_sums(table, a->group);
        const pd_sum *second = pd_group_sums(table, b->group);
        if (first->high != second->high) return first->high > second->high;
        if (first->low != second->low) return first->low > second->low;
    }
    if (a->group->count != b->group->count) return a->group->count > b->group->count;
    for (size_t i = 0; i < table->key_count && !order; i++) order = compare_keys(a, b, i);
    return order < 0;
}

static double size_of(const pd_group_table *table, pd_group *group) {
    if (!table->question.counts[PD_GROUP_SUM]) return (double)group->count;
    const pd_sum *sum = pd_group_sums(table, group);
    double size = pd_sum_as_float(sum);
    return sum->has_terms && !isnan(size) ? size : -INFINITY;
}

static bool rank(pd_group_rows *rows, const pd_group_table *table) {
    size_t count = table->groups.count;
    if (!pd_array_reserve(&rows->ranked, count + 1)) return false;
    ranked_group *all = rows->ranked.items;
    for (size_t i = 0; i < count; i++) {
        pd_group *group = table->groups.items[i];
        all[i] = (ranked_group){size_of(table, group), group, table};
    }
    if (!pd_sort(all, count, sizeof *all, is_before)) return false;
    for (size_t i = 0, place = 0; i < count; i++, place++) {
        if (i > 0 && compare_steps(&all[i - 1], &all[i])) place = 0;
        if (place < table->question.options.top) all[rows->ranked.count++] = all[i];
    }
    return true;
}

void pd_group_rows_begin(pd_group_rows *rows, const pd_group_table *table, uint64_t start,
                         pd_buffer *doc) {
    doc->failed |= !rank(rows, table);
    pd_doc_begin_object(doc, NULL);
    pd_doc_number(doc, "total", (int64_t)table->groups.count);
    pd_doc_bigint(doc, "start", start);
    pd_group_question_describe(&table->question, doc);
    pd_doc_end_object(doc);
}

static void describe_sum(const pd_sum *sum, bool is_float, pd_buffer *doc) {
    if (!sum->has_terms) {
        pd_doc_null(doc, NULL);
    } else if (is_float) {
        pd_number_describe(pd_real(pd_sum_as_float(sum)), NULL, doc);
    } else if (sum->high == 0) {
        pd_number_describe(pd_natural(sum->low), NULL, doc);
    } else {
        pd_doc_begin_object(doc, NULL);
        pd_doc_signed_bigint(doc, "high", sum->high);
        pd_doc_bigint(doc, "low", sum->low);
        pd_doc_end_object(doc);
    }
}

static void describe_stats(const pd_distribution *distribution, bool with_histogram,
                           pd_buffer *doc) {
    pd_frequency *sorted = pd_distribution_sorted(distribution, &doc->failed);
    if (!sorted) {
        pd_doc_null(doc, NULL);
        return;
    }
    pd_doc_begin_object(doc, NULL);
    pd_number_describe(distribution->min, "min", doc);
    pd_number_describe(pd_percentile(distribution, sorted, 50), "p50", doc);
    pd_number_describe(pd_percentile(distribution, sorted, 90), "p90", doc);
    pd_number_describe(pd_percentile(distribution, sorted, 99), "p99", doc);
    pd_number_describe(distribution->max, "max", doc);
    if (with_histogram) pd_histogram_describe(distribution, sorted, "histogram", doc);
    pd_doc_end_object(doc);
    free(sorted);
}

static void describe_row(const ranked_group *row, pd_buffer *doc) {
    const pd_group_table *table = row->table;
    const pd_group_question *question = &table->question;
    pd_doc_begin_array(doc, NULL);
    pd_doc_number(doc, NULL, (int64_t)row->group->count);
    for (size_t i = 0; i < table->key_count; i++)
        pd_key_describe(&table->keys, key_at(row, i), doc);
    for (size_t i = 0; i < question->counts[PD_GROUP_SUM]; i++) {
        describe_sum(&pd_group_sums(table, row->group)[i],
                     question->columns[PD_GROUP_SUM][i].has_floats, doc);
    }
    for (size_t i = 0; i < question->counts[PD_GROUP_STATS]; i++) {
        describe_stats(&pd_group_distributions(table, row->group)[i],
                       question->options.with_histograms, doc);
    }
    pd_doc_end_array(doc);
}

bool pd_group_rows_next(pd_group_rows *rows, pd_buffer *doc) {
    if (rows->given == rows->ranked.count) return false;
    pd_doc_begin_array(doc, NULL);
    while (rows->given < rows->ranked.count && doc->size < DOCUMENT_SIZE) {
        describe_row(&rows->ranked.items[rows->given++], doc);
    }
    pd_doc_end_array(doc);
    return true;
}
