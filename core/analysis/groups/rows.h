/* The finished groups in order, as documents. js/analysis/group.ts reads them. */
#ifndef PD_ANALYSIS_GROUPS_ROWS_H
#define PD_ANALYSIS_GROUPS_ROWS_H

#include "analysis/groups/table.h"

/* All zeros is empty. Free `ranked` afterwards. */
typedef struct {
    PD_ARRAY(struct pd_ranked_group) ranked; /* Only those that are to be given. */
    size_t given;
} pd_group_rows;

/* Orders the groups by time step, then from the largest first sum or else count down, and then by
 * key. Writes { total, start, by, sum, stats }. Lack of memory sets `doc->failed`. */
void pd_group_rows_begin(pd_group_rows *rows, const pd_group_table *table, uint64_t start,
                         pd_buffer *doc);
/* Writes an array of the next rows, each [count, ...keys, ...sums, ...stats]. Returns false if none
 * is left. */
bool pd_group_rows_next(pd_group_rows *rows, pd_buffer *doc);

#endif
