/* Adds events to their groups, by a plan for each shape. */
#ifndef PD_ANALYSIS_GROUPS_COUNTING_H
#define PD_ANALYSIS_GROUPS_COUNTING_H

#include "analysis/groups/table.h"
#include "job/job.h"

/* All zeros but the inspection's `trace` is a new one. */
typedef struct {
    pd_group_table table;
    pd_inspection inspection;
    PD_ARRAY(struct pd_group_plan *) plans; /* By shape. */
    /* Stacks as their functions' addresses, and the key of each, so that only a new one is read as
     * texts. */
    pd_names stacks;
    PD_ARRAY(uint32_t) stack_keys;
    bool out_of_memory;
} pd_group_counting;

void pd_group_counting_free(pd_group_counting *self);
/* Returns the event's group. NULL when out of memory. */
pd_group *pd_group_count(pd_group_counting *self, pd_job *job, const pd_event *event);

static inline bool pd_group_counting_failed(const pd_group_counting *counting) {
    return counting->out_of_memory || counting->inspection.out_of_memory ||
           counting->table.keys.out_of_memory || counting->table.question.arena.failed;
}

#endif
