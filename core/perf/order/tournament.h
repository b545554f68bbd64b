/* The segments whose times overlap, as a tree in which each node holds the earlier of its two
 * children. CPUs take turns at random, and unlike a heap this finds the next without a branch that
 * the processor would mispredict. All zeros is empty. */
#ifndef PD_PERF_ORDER_TOURNAMENT_H
#define PD_PERF_ORDER_TOURNAMENT_H

#include "perf/order/segment.h"

typedef struct {
    uint64_t key; /* That of the segment's next entry. */
    pd_segment *segment;
} pd_turn;

/* It comes after every turn, since no entry has this key. */
#define PD_NO_TURN ((pd_turn){UINT64_MAX, NULL})

/* Equal keys keep the order of the file. */
PD_HOT_INLINE bool pd_turn_is_before(const pd_turn *a, const pd_turn *b) {
    if (PD_LIKELY(a->key != b->key)) return a->key < b->key;
    return a->segment && b->segment && a->segment->arrival < b->segment->arrival;
}

typedef struct {
    /* The children of node N are 2N and 2N + 1. The leaves start at `capacity`, and the first
     * `count` of them are in use. */
    pd_turn *nodes;
    size_t capacity;
    size_t count;
    size_t top; /* The lowest node that has all of those leaves under it. */
} pd_tournament;

static inline pd_turn pd_tournament_winner(const pd_tournament *tournament) {
    return tournament->count ? tournament->nodes[tournament->top] : PD_NO_TURN;
}

/* Puts `turn` at a leaf, and returns the new winner. */
PD_HOT_INLINE pd_turn pd_tournament_replay(pd_turn *nodes, size_t top, size_t leaf, pd_turn turn) {
    uint64_t key = turn.key;
    pd_segment *segment = turn.segment;
    for (size_t at = leaf; at != top; at /= 2) {
        nodes[at].key = key;
        nodes[at].segment = segment;
        uint64_t rival_key = nodes[at ^ 1].key;
        pd_segment *rival = nodes[at ^ 1].segment;
        if (PD_UNLIKELY(rival_key == key) && pd_turn_is_before(&nodes[at ^ 1], &nodes[at]))
            segment = rival;
        segment = rival_key < key ? rival : segment;
        key = PD_MIN(rival_key, key);
    }
    nodes[top].key = key;
    nodes[top].segment = segment;
    return (pd_turn){key, segment};
}

/* False when out of memory. */
bool pd_tournament_add(pd_tournament *tournament, pd_turn turn);
void pd_tournament_remove(pd_tournament *tournament, const pd_segment *segment);

/* Brings about the next `count` entries into the processor's cache, with what they point to. It
 * does nothing for so few segments that the processor can follow them by itself. */
void pd_tournament_prefetch(const pd_tournament *tournament, size_t count);

#endif
