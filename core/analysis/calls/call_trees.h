/* The stacks of a pass, merged into one tree for each event. */
#ifndef PD_ANALYSIS_CALLS_CALL_TREES_H
#define PD_ANALYSIS_CALLS_CALL_TREES_H

#include "analysis/calls/frames.h"
#include "analysis/calls/sample_log.h"
#include "job/job.h"

enum {
    PD_TREES_PROFILES_ONLY = 1 << 1,
    PD_TREES_BY_COMM = 1 << 2, /* Each thread's name becomes a root above its stacks. */
    PD_TREES_BY_NAME = 1 << 3, /* Functions with the same name are merged. */
    /* Nodes are labelled with frame numbers, and top-level nodes with thread numbers. Without this
     * option, labels are those of sites. A caller's frame has the address of its call's last
     * byte, in place of the return address. */
    PD_TREES_BY_FRAME = 1 << 4,
    PD_TREES_WITH_INLINES = 1 << 5,
    PD_TREES_WITH_LINES = 1 << 6,
    /* As PD_TREES_BY_NAME, but the kernel's, a JIT's and inlined functions are kept apart. */
    PD_TREES_BY_KIND = 1 << 7,
    PD_TREES_WITH_THREADS = 1 << 8,  /* Each tree's `log` has its threads. */
    PD_TREES_WITH_SEQUENCE = 1 << 9, /* With the last, it has its stretches too. */
};

/* A function, and the line that a frame is at in it. */
typedef struct {
    uint32_t function;
    const pd_source_line *line; /* NULL when unknown, or not asked for. */
} pd_code_site;

static inline bool pd_is_same_site(const void *first, const void *second) {
    const pd_code_site *a = (const pd_code_site *)first;
    const pd_code_site *b = (const pd_code_site *)second;
    return a->function == b->function && a->line == b->line;
}

static inline uint64_t pd_site_hash(pd_code_site site) {
    return site.function * PD_HASH_MULTIPLIER + (uintptr_t)site.line;
}

/* The label of a site that has no line is its function's number. Any other has this bit, and its
 * position in the trees' `sites`. */
#define PD_LABEL_HAS_LINE 0x80000000U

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
    PD_ARRAY(uint32_t) leaves; /* The nodes at which stacks end. */
    uint64_t unknown_waits;    /* In the off-CPU tree, how many are left out for lack of an end. */
    pd_sample_log log;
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
    PD_INTERNED(pd_code_site) sites;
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

/* The trees that are not of one recorded event, but of the time between events. They have this
 * type. See analysis/calls/waits.h. */
#define PD_OFF_CPU_TREE PD_LITERAL("off-cpu")
#define PD_WALL_TIME_TREE PD_LITERAL("wall-time")
extern const pd_event_type pd_elapsed_time_type;

static inline pd_code_site pd_site_of_label(const pd_call_trees *trees, uint32_t label) {
    if (label & PD_LABEL_HAS_LINE) return trees->sites.items[label & ~PD_LABEL_HAS_LINE];
    return (pd_code_site){label, NULL};
}

/* Adds samples to the stack that ends at `leaf`. The sums stop at the largest number that every
 * consumer can take. Returns false when out of memory. */
PD_HOT_INLINE bool pd_call_tree_add(pd_call_trees *trees, pd_call_tree *tree, uint32_t leaf,
                                    uint64_t samples, uint64_t period) {
    period = PD_MIN(period, INT64_MAX - tree->period);
    pd_call_node *node = &trees->nodes.items[leaf];
    node->period += period;
    node->samples += samples;
    tree->samples += samples;
    tree->period += period;
    return node->samples > samples || pd_array_push(&tree->leaves, leaf);
}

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

/* Returns the tree that a reader most likely wants, or NULL if all are empty. Call it after the
 * pass. */
const pd_call_tree *pd_call_trees_main(const pd_call_trees *trees);
/* A document of the trees that have samples, the main one first. */
void pd_call_trees_describe(const pd_call_trees *trees, pd_buffer *doc);

#endif
