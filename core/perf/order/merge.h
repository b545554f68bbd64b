/* Holds segments until their time has come, and says whose entry is next. It never looks at a
 * record. Past a budget of memory a segment is parked: only its place is kept, and it is read again
 * if its events are wanted. */
#ifndef PD_PERF_ORDER_MERGE_H
#define PD_PERF_ORDER_MERGE_H

#include "perf/order/tournament.h"

typedef struct {
    pd_scanner *scanner;
    pd_read_options options;
    /* A heap of the segments that have not begun, by their least keys. In file order those are
     * 0. */
    PD_ARRAY(pd_turn) waiting;
    pd_tournament begun;
    uint64_t begun_size; /* That of all the segments that have ever begun. */
    pd_segment *spent;
    pd_segment *parking; /* The segment that is being written to PD_PART_SPILL. */
    pd_segment *loading;
    uint64_t spill_size;
    size_t entry_count;
} pd_merge;

void pd_merge_free(pd_merge *merge);

/* Takes the segment that the scanner just gave, with its entries. It may ask for a write. */
pd_step pd_merge_add(pd_merge *merge, pd_task *task, const pd_scanned *scanned);
/* Asks for the bytes of a parked segment. */
pd_step pd_merge_load(pd_merge *merge, pd_task *task, pd_segment *segment);
/* Finishes the last request, and frees the segments that have been used up. False with the task's
 * error set. */
bool pd_merge_resume(pd_merge *merge, pd_task *task);

/* Returns the segment whose next entry comes first. It is NULL if no key up to `limit` is left, or
 * with `error` set. After that entry, the winner of `begun` is next for as long as its key is below
 * `*bound`. */
pd_segment *pd_merge_first(pd_merge *merge, uint64_t limit, uint64_t *bound, pd_problem *error);
/* Returns a segment that has begun and is parked, or NULL. */
pd_segment *pd_merge_parked(const pd_merge *merge);
/* Takes note that a segment's `next` has moved on. */
void pd_merge_advance(pd_merge *merge, pd_segment *segment);
/* Passes over the entry that comes first, and all those below `bound`. The segment of the first
 * must have its entries. */
void pd_merge_pass_over(pd_merge *merge, uint64_t bound);

#endif
