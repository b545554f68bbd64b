/* The stacks of a pass, merged into one tree for each event. */
#ifndef PD_ANALYSIS_CALLS_CALL_TREES_H
#define PD_ANALYSIS_CALLS_CALL_TREES_H

#include "analysis/calls/frames.h"
#include "analysis/calls/line_totals.h"
#include "job/job.h"

enum {
    PD_TREES_INVERTED = 1 << 0,
    PD_TREES_PROFILES_ONLY = 1 << 1,
    PD_TREES_BY_COMM = 1 << 2, /* Each thread's name becomes a root above its stacks. */
    PD_TREES_BY_NAME = 1 << 3, /* Functions with the same name are merged. */
    /* Nodes are labelled with frame numbers, and top-level nodes with thread numbers. Without this
     * option, labels are function numbers. A caller's frame has the address of its call's last
     * byte, in place of the return address. */
    PD_TREES_BY_FRAME = 1 << 4,
    PD_TREES_WITH_INLINES = 1 << 5,
    PD_TREES_WITH_LINES = 1 << 6,
    /* As PD_TREES_BY_NAME, but the kernel's, a JIT's and inlined functions are kept apart. */
    PD_TREES_BY_KIND = 1 << 7,
};

/* A parent is before its children. The weights are those of the stacks that end here. */
typedef struct {
    uint32_t parent; /* PD_NO_NUMBER for a tree's root, whose label is the tree's number. */
    uint32_t label;
    uint64_t samples;
    uint64_t period;
} pd_call_node;

/* Node 0 is a root and so is nobody's child or sibling. That lets 0 stand for no node. */
typedef struct {
    uint32_t first_child;
    uint32_t next_sibling;
    uint64_t total_samples;
    uint64_t total_period;
} pd_call_links;

typedef struct {
    pd_bytes event;
    /* If the tree adds up several kinds of core, this is the first of their events. */
    const pd_event_type *type;
    /* In that case, the names of the recorded events that gave it samples. */
    PD_ARRAY(pd_bytes) added_events;
    uint32_t root;
    uint64_t samples;
    uint64_t period;
    /* The weight of the stacks that stop before their outermost caller. */
    uint64_t cut_samples;
    uint64_t cut_period;
    pd_line_totals lines; /* Empty in a tree of frames, whose labels have their lines. */
    bool has_stacks;
    bool has_times;
    bool is_wanted;
} pd_call_tree;

typedef struct {
    unsigned options;
    const pd_name *chosen; /* The one event to keep, or NULL. */
    pd_names texts;
    pd_frames frames;
    pd_names threads; /* Each text is a pd_call_thread. */
    PD_ARRAY(pd_call_node) nodes;
    PD_ARRAY(pd_call_tree) trees;
    pd_call_links *links; /* One for each node, once there has been a walk. */
} pd_call_trees;

typedef struct {
    int64_t tid;
    int32_t pid;
    uint32_t flags; /* PD_HAS_PID and PD_HAS_TID. */
    union {
        const pd_name *name;
        uint64_t no_padding;
    } comm;
} pd_call_thread;

/* Tells a frame's node from a thread's, below the root of a tree made with PD_TREES_BY_FRAME. */
static inline bool pd_is_frame_node(const pd_call_node *nodes, const pd_call_node *node) {
    return nodes[node->parent].parent != PD_NO_NUMBER;
}

static inline pd_call_thread pd_call_thread_at(const pd_call_trees *trees, size_t number) {
    pd_call_thread thread;
    memcpy(&thread, trees->threads.all.items[number]->text.data, sizeof thread);
    return thread;
}

/* An empty `event` keeps all events. Returns NULL when out of memory. */
pd_call_trees *pd_call_trees_new(unsigned options, pd_bytes event);
void pd_call_trees_free(pd_call_trees *trees); /* Free its sink first. */
/* Describes the event names that a stream has, so that a wrong `event` can be refused before the
 * stream's only pass is used up. The document is null for a file, and where only the samples can
 * tell the names. */
void pd_call_trees_describe_choices(const pd_trace *trace, pd_buffer *doc);
/* Fills `trees`. NULL when out of memory. */
pd_sink *pd_call_trees_sink(pd_call_trees *trees);

/* Returns the tree that a reader most likely wants, or NULL if all are empty. Call it after the
 * pass. */
const pd_call_tree *pd_call_trees_main(const pd_call_trees *trees);
/* A document of the trees that have samples, the main one first. */
void pd_call_trees_describe(const pd_call_trees *trees, pd_buffer *doc);

#endif
