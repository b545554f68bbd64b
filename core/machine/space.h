/* One process's address space over time, as the list of all changes to it. What was at an address
 * at some moment is the last change before then that covers the address. */
#ifndef PD_MACHINE_SPACE_H
#define PD_MACHINE_SPACE_H

#include "base/array.h"
#include "base/skyline.h"
#include "base/sort.h"

typedef struct pd_module pd_module;
typedef struct pd_generated pd_generated;

typedef enum {
    PD_CHANGE_MAP,
    /* These two cover every address. */
    PD_CHANGE_FORK,
    PD_CHANGE_EXEC,
} pd_change_kind;

typedef struct {
    uint64_t time;
    uint64_t start;
    uint64_t end;
    uint64_t file_offset;
    pd_module *module; /* NULL unmaps the range. */
    uint32_t serial;   /* Unique in the machine, and never 0. */
    int32_t parent_pid;
    pd_change_kind kind;
    bool is_data; /* The mapping may not be executed. */
} pd_change;

/* All zeros is an empty one. */
typedef struct {
    PD_ARRAY(pd_change) changes;
    size_t sorted_count;
    PD_ARRAY(pd_skyline *) skylines;
    pd_module *unmapped_code; /* May name addresses that no change covers. Usually NULL. */
    pd_generated *generated;  /* The latest of its jitdumps: see generated.h. Usually NULL. */
    /* The view's key and the machine's generation when those were last loaded. */
    uint32_t prepared_key;
    uint32_t prepared_in;
} pd_space;

void pd_space_free(pd_space *space);
/* Changes may come in any order; equal times keep theirs. False when out of memory. */
bool pd_space_add(pd_space *space, pd_change change);
bool pd_space_sort(pd_space *space);

/* Counts the changes up to and including `time`. False when out of memory. */
static inline bool pd_space_count_until(pd_space *space, uint64_t time, size_t *count) {
    size_t all = space->changes.count;
    if (PD_UNLIKELY(space->sorted_count < all) && !pd_space_sort(space)) return false;
    const pd_change *changes = space->changes.items;
    bool is_past_all = all == 0 || changes[all - 1].time <= time;
    *count = is_past_all ? all : pd_keyed_rank(changes, all, sizeof *changes, time);
    return true;
}

/* The last of the first `count` changes that covers `address`, or NULL. */
const pd_change *pd_space_find(pd_space *space, size_t count, uint64_t address);

#endif
