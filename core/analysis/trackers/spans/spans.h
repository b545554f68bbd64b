/* The state of the tracker of spans, and what its sources call. A source reads events, and says
 * which of them begin and end a span. The two ends of a span have the same key. */
#ifndef PD_ANALYSIS_TRACKERS_SPANS_SPANS_H
#define PD_ANALYSIS_TRACKERS_SPANS_SPANS_H

#include "analysis/intervals/ranking.h"
#include "analysis/pass/subscriptions.h"
#include "query/bound_path.h"

enum { PD_MAX_OPEN_SPANS = 250000, PD_MAX_PAIR_NAMES = 10000 };

/* All the spans of one category. */
typedef struct {
    const char *name;
    pd_durations durations;
    pd_ranking slowest;
} pd_span_category;

/* All the spans of one name. */
typedef struct {
    pd_activity activity;
    pd_span_category *category;
    /* Nothing shows yet that its ends were recorded, so the result leaves it out. */
    bool is_tentative;
} pd_span_name;

/* A span that has begun. Its links are positions in the tracker's `open`, plus one. */
typedef struct {
    uint64_t key;
    uint64_t start;
    uint64_t ordinal;
    pd_span_name *name; /* NULL in a free entry. */
    pd_seen_thread *thread;
    /* Where its thread or CPU keeps the innermost of its nested spans; NULL if it is not one. */
    uint32_t *innermost;
    uint32_t outer;
    uint32_t inner;
    uint32_t earlier; /* The open span before it that has its key, or the next free entry. */
    pd_match match;
    bool is_counted; /* It counts as unfinished until its end comes. */
    bool is_of_cpu;
    /* What its source keeps, which starts as zeros. */
    union {
        struct {
            /* On the device: when its wait in the queue began, or 0; and the wait's number among
             * the held intervals, or 0. */
            uint64_t queued_since;
            uint64_t held_wait;
            uint32_t sectors;
            bool is_requeued;
        } request;
        struct {
            uint16_t recursion; /* Its place among the thread's open calls of its function. */
            uint16_t depth;     /* Its place among those of the thread that have return probes. */
        } call;
    };
} pd_open_span;

typedef struct pd_pair pd_pair;

typedef struct {
    pd_tracker tracker;
    PD_ARRAY(pd_span_category *) categories;
    PD_INTERNED(pd_span_name *) names;
    pd_names tracks;
    pd_ranking slowest;
    uint64_t unmatched;

    PD_ARRAY(pd_open_span) open;
    pd_map open_by_key;
    uint32_t first_free;
    uint64_t begun;

    /* The state of the sources. */
    const pd_pair *chosen; /* The caller's pairs, which replace all other sources. */
    size_t chosen_count;
    pd_inspection inspection;
    pd_buffer text;
    uint32_t sector_bits; /* The union of the bits of all block requests' lengths. */
} pd_spans;

/* Adds a word to a key. A key is a hash, mixed well enough that two never meet by chance. */
static inline uint64_t pd_span_key(uint64_t key, uint64_t word) {
    key = (key ^ word) * PD_HASH_MULTIPLIER;
    key = (key ^ key >> 32) * PD_HASH_MULTIPLIER;
    return (key ^ key >> 29) + 1;
}

/* Interrupts come between the idle task's events, which has one id on every CPU. */
static inline bool pd_has_own_thread(const pd_mark *mark) {
    return mark->thread && mark->thread->id.tid != 0;
}

/* A word for a key that tells apart threads, or CPUs where the event has no thread of its own. */
static inline uint64_t pd_thread_word(const pd_mark *mark) {
    if (pd_has_own_thread(mark)) return (uint64_t)mark->thread->id.index + PD_MAX_CPUS;
    return (uint64_t)pd_event_cpu(mark->event);
}

/* Both find a name or add it, and return NULL when out of memory. `category` is static. The second
 * is for text from a field: past PD_MAX_PAIR_NAMES, new names share one. */
pd_span_name *pd_name_span(pd_spans *spans, const char *category, pd_bytes text);
pd_span_name *pd_name_span_or_pool(pd_spans *spans, const char *category, pd_bytes text);
/* Gives the spans of this name a track that is neither a thread's nor a CPU's. */
void pd_put_on_track(pd_spans *spans, pd_span_name *name, pd_bytes track);

/* The rest is open_spans.c. A pointer to an open span is valid until the next one begins. */

/* The latest open span with the key, or NULL. */
static inline pd_open_span *pd_find_span(const pd_spans *spans, uint64_t key) {
    uint32_t at = pd_map_get(&spans->open_by_key, key);
    return at ? &spans->open.items[at - 1] : NULL;
}

/* `is_of_cpu` says that it belongs to the mark's CPU, and ends there. Returns NULL if `name` is
 * NULL, or when out of memory. */
pd_open_span *pd_begin_span(pd_spans *spans, const pd_mark *mark, pd_span_name *name, uint64_t key,
                            bool is_of_cpu);
/* Each takes the latest span of its key. The first counts an unmatched end if that is NULL. The
 * second leaves the span unfinished, and the third takes back its beginning. */
void pd_end_span(pd_spans *spans, const pd_mark *mark, pd_open_span *span);
void pd_abandon_span(pd_spans *spans, pd_open_span *span);
void pd_cancel_span(pd_spans *spans, pd_open_span *span);

#endif
