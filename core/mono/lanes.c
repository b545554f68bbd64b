#include "mono/lanes.h"

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_blocks(const void *first, const void *second) {
    const pd_mono_block *a = *(pd_mono_block *const *)first;
    const pd_mono_block *b = *(pd_mono_block *const *)second;
    if (a->code != b->code) return compare_numbers(a->code, b->code);
    if (a->tid != b->tid) return compare_numbers(a->tid, b->tid);
    if (a->start != b->start) return compare_numbers(a->start, b->start);
    return compare_numbers(a->offset, b->offset);
}

/* A thread writes its blocks in order, but a later thread may get its id, and write first. */
static bool continues(const pd_mono_block *block, const pd_mono_block *before) {
    return block->code == PD_MONO_BLOCK_EVENTS && before->code == block->code &&
           before->tid == block->tid && before->offset < block->offset;
}

bool pd_mono_make_lanes(pd_mono *log) {
    size_t count = log->blocks.count;
    pd_mono_block **sorted = calloc(count + 1, sizeof(pd_mono_block *));
    if (!sorted) return false;
    for (size_t i = 0; i < count; i++) sorted[i] = &log->blocks.items[i];
    qsort(sorted, count, sizeof(pd_mono_block *), compare_blocks);
    bool has_room = true;
    for (size_t i = 0; i < count && has_room; i++) {
        uint32_t index = (uint32_t)(sorted[i] - log->blocks.items);
        if (i > 0 && continues(sorted[i], sorted[i - 1])) {
            sorted[i - 1]->successor = index;
        } else {
            has_room = pd_array_push(&log->lanes, (pd_mono_lane){(int64_t)sorted[i]->tid, index});
        }
    }
    free(sorted);
    return has_room;
}
