/* How often a field has each of its labels. All zeros is empty. */
#ifndef PD_INDEX_LABEL_COUNTS_H
#define PD_INDEX_LABEL_COUNTS_H

#include "index/column.h"

typedef struct {
    const pd_name *label;
    pd_scalar number; /* Its kind is PD_KIND_NULL unless the label has always stood for this one. */
    uint32_t count;
} pd_label_count;

typedef struct {
    pd_column column; /* Of the labels. The owner opens it. */
    PD_ARRAY(pd_label_count) rows;
} pd_label_counts;

void pd_label_counts_free(pd_label_counts *counts);
/* Returns as pd_column_read() does. `values` has just read the same field of the same event. */
bool pd_count_labels(pd_label_counts *counts, const pd_event *event, bool is_whole,
                     const pd_inspection *values);
/* Adds the `most` commonest `labels`, and the `labelCount` of all, to an open object. Nothing can
 * be counted after that. */
void pd_describe_label_counts(pd_label_counts *counts, size_t most, pd_buffer *doc);

#endif
