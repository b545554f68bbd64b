#include "perf/order/tournament.h"

static void place(pd_tournament *tournament, size_t leaf, pd_turn turn) {
    if (turn.segment) turn.segment->leaf = leaf;
    pd_tournament_replay(tournament->nodes, tournament->top, leaf, turn);
}

static void append(pd_tournament *tournament, pd_turn turn) {
    if (++tournament->count * tournament->top > tournament->capacity) tournament->top /= 2;
    place(tournament, tournament->capacity + tournament->count - 1, turn);
}

static bool grow(pd_tournament *tournament) {
    size_t capacity = PD_MAX(2 * tournament->capacity, 1);
    pd_tournament grown = {calloc(2 * capacity, sizeof(pd_turn)), capacity, .top = capacity};
    if (!grown.nodes) return false;
    for (size_t i = 0; i < 2 * capacity; i++) grown.nodes[i] = PD_NO_TURN;
    for (size_t i = 0; i < tournament->count; i++)
        append(&grown, tournament->nodes[tournament->capacity + i]);
    free(tournament->nodes);
    *tournament = grown;
    return true;
}

bool pd_tournament_add(pd_tournament *tournament, pd_turn turn) {
    if (tournament->count == tournament->capacity && !grow(tournament)) return false;
    append(tournament, turn);
    return true;
}

void pd_tournament_remove(pd_tournament *tournament, const pd_segment *segment) {
    size_t last = tournament->capacity + --tournament->count;
    pd_turn moved = tournament->nodes[last];
    place(tournament, last, PD_NO_TURN);
    if (moved.segment != segment) place(tournament, segment->leaf, moved);
    bool fits_in_half = 2 * tournament->count * tournament->top <= tournament->capacity;
    if (fits_in_half && tournament->count > 0) tournament->top *= 2;
}

/* WebAssembly has no prefetch, but loads that nothing waits for overlap as well. */
PD_HOT_INLINE void touch(const void *at) {
    (void)*(const volatile uint8_t *)at;
}

void pd_tournament_prefetch(const pd_tournament *tournament, size_t count) {
    enum { FEW = 12 };
    if (tournament->count <= FEW) return;
    size_t share = count / tournament->count + 2;
    for (size_t i = 0; i < tournament->count; i++) {
        const pd_segment *segment = tournament->nodes[tournament->capacity + i].segment;
        const pd_entry *entry = segment->next;
        for (size_t left = PD_MIN(share, (size_t)(segment->end - entry)); left; left--, entry++) {
            if (segment->outlines) {
                touch(&segment->outlines[entry - segment->entries]);
            } else if (segment->scanned.block) {
                touch(segment->scanned.bytes.data + entry->offset);
                touch(segment->scanned.bytes.data + entry->offset + PD_PADDING);
            }
        }
        if (entry != segment->end) touch(entry);
    }
}
