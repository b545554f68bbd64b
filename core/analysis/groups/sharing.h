/* Moves what one thread has counted to another's groups: see job/stripes.h. */
#ifndef PD_ANALYSIS_GROUPS_SHARING_H
#define PD_ANALYSIS_GROUPS_SHARING_H

#include "analysis/groups/table.h"

/* Appends the groups that have events, and empties them. */
void pd_group_table_give(pd_group_table *table, pd_buffer *notes);
/* Adds those to a table of the same question. False when out of memory. */
bool pd_group_table_take(pd_group_table *table, pd_cursor *notes);

#endif
