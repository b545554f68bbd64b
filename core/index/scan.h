/* A task that visits each of an index's events once, in no promised order, and reads only the
 * records that it must. */
#ifndef PD_INDEX_SCAN_H
#define PD_INDEX_SCAN_H

#include "index/index.h"
#include "index/loader.h"

/* A bit for each id of a store; NULL when out of memory. */
static inline uint64_t *pd_id_set_new(const pd_store *store) {
    return calloc(store->count / 64 + 1, sizeof(uint64_t));
}

static inline void pd_id_set_add(uint64_t *set, uint32_t id) {
    set[id / 64] |= (uint64_t)1 << id % 64;
}

static inline bool pd_id_set_has(const uint64_t *set, uint32_t id) {
    return set[id / 64] >> id % 64 & 1;
}

typedef struct pd_scan pd_scan;

/* Each may set `task.error`. */
typedef struct {
    /* The event is at first an outline (see pd_store_outline()); false asks for it again, whole. */
    bool (*visit)(pd_scan *scan, uint32_t id, const pd_event *event, bool is_whole);
    /* Is called after the last event. What it leaves in `out` is the task's output. */
    void (*finish)(pd_scan *scan);
    void (*free)(pd_scan *scan); /* Frees what the visitor added to the scan. */
    /* Optional. It decides for each whole event, in place of `wants_named_stacks`. */
    bool (*needs_stack)(const pd_event *event);
} pd_visitor;

/* A visitor embeds this as the first member of its own state. */
struct pd_scan {
    pd_task task;
    pd_index *from;
    pd_index *into; /* Or NULL. */
    pd_buffer out;
    bool wants_named_stacks; /* The visitor reads its whole events' `named_stack`. */
    pd_stack_namer namer;

    const pd_visitor *visitor;
    uint64_t *members;  /* The ids of `from`, as a set. */
    uint32_t next_word; /* The next word of that set to visit. */
    PD_ARRAY(uint32_t) wanted_whole;
    size_t next_wanted; /* The first of those that the loader has not been given. */
    pd_loader loader;
    enum { PD_SCAN_NEW, PD_SCAN_OUTLINES, PD_SCAN_RECORDS, PD_SCAN_FINISHED } phase;
};

/* `size` zeroed bytes that start with a scan; NULL when out of memory. */
void *pd_scan_new(size_t size, const pd_visitor *visitor, pd_index *into, pd_index *from);

#endif
