/* All that is known of an open log, shared by every pass over it. */
#ifndef PD_MONO_LOG_H
#define PD_MONO_LOG_H

#include "mono/kinds.h"
#include "mono/stacks.h"
#include "mono/varint.h"

typedef enum {
    PD_MONO_BLOCK_INTRO = 1,
    PD_MONO_BLOCK_END,
    PD_MONO_BLOCK_MAPPING,
    PD_MONO_BLOCK_LOADED,
    PD_MONO_BLOCK_UNLOADED,
    PD_MONO_BLOCK_EVENTS,
    PD_MONO_BLOCK_STATISTICAL,
    PD_MONO_BLOCK_HEAP_DATA,
    PD_MONO_BLOCK_HEAP_SUMMARY,
    PD_MONO_BLOCK_DIRECTIVES,
} pd_mono_block_code;

enum { PD_MONO_HEADER_SIZE = 10 };

/* A bit for each directive's number. */
enum {
    PD_MONO_ALLOCS_HAVE_CALLER = 1 << 1,
    PD_MONO_ALLOCS_HAVE_STACK = 1 << 2,
    PD_MONO_ALLOCS_HAVE_ID = 1 << 3,
    PD_MONO_LOADS_HAVE_ID = 1 << 4, /* This and the rest are always on from Mono 2.6. */
    PD_MONO_CLASSES_HAVE_ASSEMBLY = 1 << 5,
    PD_MONO_METHODS_HAVE_WRAPPER = 1 << 6,
    PD_MONO_LAST_DIRECTIVE = 6,
};

enum { PD_MONO_PROFILES_ALLOCS = 1 << 7 }; /* A bit of the Intro block's flags. */

typedef struct {
    uint64_t offset; /* Of its header. */
    uint64_t start;  /* Nothing in the block is earlier than this counter. */
    uint64_t tid;
    uint32_t size;      /* Of its payload. */
    uint32_t successor; /* The next block of its chain; 0 at the last. */
    uint8_t code;
    uint8_t directives; /* The directives that came before it. */
} pd_mono_block;

/* Blocks that must be decoded in order: all the Events blocks of one thread, or any other block
 * alone. */
typedef struct {
    int64_t tid;
    uint32_t first_block;
} pd_mono_block_chain;

typedef struct {
    const pd_name *name;
    uint64_t assembly; /* 0 when unknown. */
} pd_mono_class;

typedef struct {
    const pd_name *name;
    const pd_name *full_name; /* With its class. */
    /* Two symbols, for running and for being compiled. They are made with the first stack. */
    pd_symbol *symbols;
    uint32_t class_id;
} pd_mono_method;

struct pd_mono {
    pd_trace *trace;
    struct pd_mono_opening *opening;
    uint64_t flags;
    uint8_t directives; /* All the directives that the log has. */
    /* One fork of Unity's Mono writes a call chain's length before the sampled address. */
    bool chains_lead;
    uint64_t damaged_mappings;

    pd_mono_moment first;
    pd_mono_moment last;
    uint64_t tick_length; /* The length of a tick in nanoseconds, times 2^32. */

    PD_ARRAY(pd_mono_block) blocks;
    PD_ARRAY(pd_mono_block_chain) block_chains;

    pd_names names;
    /* These are indexed by id. The entries at 0 stand for every id that the log does not define. */
    PD_ARRAY(pd_mono_class) classes;
    PD_ARRAY(pd_mono_method) methods;
    pd_mono_stacks stacks;
    /* Where the last enter and the last exit of each stack were queued, as `queue_origin` plus an
     * offset. The origin rises past all of them whenever a decoder begins to fill its queue. */
    PD_ARRAY(uint64_t) queued_calls;
    uint64_t queue_origin;
    pd_mono_shape shapes[PD_MONO_KIND_COUNT];
};

/* Nanoseconds since the log began. */
PD_HOT_INLINE uint64_t pd_mono_time(const pd_mono *log, uint64_t counter) {
    uint64_t ticks = counter - PD_MIN(counter, log->first.counter);
    /* ticks * tick_length >> 32, with no product of 128 bits. */
    uint64_t low_ticks = (uint32_t)ticks;
    return (ticks >> 32) * log->tick_length + low_ticks * (log->tick_length >> 32) +
           (low_ticks * (uint32_t)log->tick_length >> 32);
}

PD_HOT_INLINE uint32_t pd_mono_class_id(const pd_mono *log, uint64_t id) {
    return id < log->classes.count && log->classes.items[id].name ? (uint32_t)id : 0;
}

PD_HOT_INLINE uint32_t pd_mono_method_id(const pd_mono *log, uint64_t id) {
    return id < log->methods.count && log->methods.items[id].name ? (uint32_t)id : 0;
}

/* The format's `open`, and what frees its state. */
pd_step pd_mono_open(pd_trace *trace, pd_task *task);
void pd_mono_free_opening(pd_mono *log);
pd_reader *pd_mono_new_reader(pd_trace *trace, pd_read_options options);

#endif
