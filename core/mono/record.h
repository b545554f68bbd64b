/* A decoded event. The log's own bytes depend on all that came before them, so this is what
 * pd_event.record holds. */
#ifndef PD_MONO_RECORD_H
#define PD_MONO_RECORD_H

#include "base/names.h"

/* Each kind of end comes right after its kind of start. kinds.c says what each one's `id` and
 * `values` are. */
typedef enum {
    PD_MONO_ENTER,
    PD_MONO_EXIT,
    PD_MONO_ALLOC,
    PD_MONO_SAMPLE,
    PD_MONO_JIT_START,
    PD_MONO_JIT_END,
    PD_MONO_METHOD_FREED,
    PD_MONO_CLASS_LOAD_START,
    PD_MONO_CLASS_LOAD_END,
    PD_MONO_CLASS_UNLOAD_START,
    PD_MONO_CLASS_UNLOAD_END,
    PD_MONO_EXCEPTION,
    PD_MONO_MONITOR,
    PD_MONO_THREAD_START,
    PD_MONO_THREAD_END,
    PD_MONO_GC_START,
    PD_MONO_GC_END,
    PD_MONO_GC_MARK_START,
    PD_MONO_GC_MARK_END,
    PD_MONO_GC_SWEEP_START,
    PD_MONO_GC_SWEEP_END,
    PD_MONO_GC_STOP_WORLD_START,
    PD_MONO_GC_STOP_WORLD_END,
    PD_MONO_GC_START_WORLD_START,
    PD_MONO_GC_START_WORLD_END,
    PD_MONO_GC_RESIZE,
    PD_MONO_LOADED,
    PD_MONO_UNLOADED,
    PD_MONO_DEF_ASSEMBLY,
    PD_MONO_HEAP_START,
    PD_MONO_HEAP_OBJECT,
    PD_MONO_HEAP_FREED,
    PD_MONO_SUMMARY_CLASS,
    PD_MONO_STACK, /* The kinds from here on are not samples. */
    PD_MONO_DEF_CLASS,
    PD_MONO_DEF_METHOD,
    PD_MONO_DEF_REGION,
    PD_MONO_DEF_FUNCTION,
    PD_MONO_KIND_COUNT,
} pd_mono_kind;

typedef struct {
    uint64_t period;
    uint32_t kind;
    uint32_t block_chain; /* The chain of blocks that it came from, which gives its thread. */
    uint32_t stack;       /* A node; 0 when there is none. */
    uint32_t id;
    /* 64-bit values follow. Text is an index into the log's names. */
} pd_mono_record;

/* A record in a decoder's queue. */
typedef struct {
    uint64_t time;
    const pd_name *subject;
    uint32_t value_count;
    uint32_t repeats; /* How many later records have been folded into it. */
    pd_mono_record record;
    uint64_t values[];
} pd_mono_item;

static inline size_t pd_mono_item_size(size_t value_count) {
    return sizeof(pd_mono_item) + value_count * sizeof(uint64_t);
}

#endif
