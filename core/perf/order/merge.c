#include "perf/order/merge.h"

#include "base/heap.h"
#include "base/sort.h"

/* The budgets count the bytes in blocks. Small records are quicker to read again from a cached file
 * than to fetch from memory that has left the processor's cache. That does not hold for large ones,
 * of which little is looked at, nor for a Blob, a stream or compressed data. */
enum { SMALL_BUDGET = 2 << 20, BUDGET = 48 << 20, LARGE_RECORD = 1024 };
enum { MOST_LOADED = 1 << 30, MOST_ENTRIES = 3 << 18 };

PD_DEFINE_HEAP(turns, pd_turn, pd_turn_is_before)

static void unload(pd_segment *segment) {
    pd_block_release(segment->scanned.block);
    segment->scanned.block = NULL;
}

static void free_segments(pd_merge *merge, pd_segment *segment) {
    while (segment) {
        pd_segment *next = segment->next_spent;
        unload(segment);
        if (segment->entries) merge->entry_count -= (size_t)(segment->end - segment->entries);
        free(segment->entries);
        free(segment->outlines);
        free(segment);
        segment = next;
    }
}

void pd_merge_free(pd_merge *merge) {
    for (size_t i = 0; i < merge->waiting.count; i++)
        free_segments(merge, merge->waiting.items[i].segment);
    for (size_t i = 0; i < merge->begun.count; i++)
        free_segments(merge, merge->begun.nodes[merge->begun.capacity + i].segment);
    free_segments(merge, merge->spent);
    pd_array_free(&merge->waiting);
    free(merge->begun.nodes);
}

static bool take_entries(pd_merge *merge, pd_segment *segment) {
    pd_segment_order *order = &merge->scanner->order;
    size_t count = order->entries.count;
    bool must_sort = !merge->options.file_order && !segment->scanned.keys.is_sorted;
    segment->next = segment->entries = pd_segment_order_take(order, must_sort);
    if (!segment->entries) return false;
    segment->end = segment->entries + count;
    merge->entry_count += count;
    return true;
}

static bool can_read_again(const pd_merge *merge, const pd_scanned *scanned) {
    return merge->scanner->perf->trace->is_seekable && scanned->position != PD_NO_POSITION;
}

static size_t budget_for(const pd_merge *merge, const pd_scanned *scanned) {
    const pd_scanner *scanner = merge->scanner;
    bool is_cheap = can_read_again(merge, scanned) && scanner->perf->trace->is_quick_to_read &&
                    scanned->bytes.size / scanner->order.entries.count < LARGE_RECORD;
    return is_cheap ? SMALL_BUDGET : BUDGET;
}

static pd_step park(pd_merge *merge, pd_task *task, pd_segment *segment) {
    const pd_scanned *scanned = &segment->scanned;
    if (can_read_again(merge, scanned)) {
        segment->parked_part = (int32_t)(scanned->position >> PD_POSITION_PART_SHIFT);
        segment->parked_offset = pd_position_offset(scanned->position);
        unload(segment);
        return PD_STEP_CONTINUE;
    }
    segment->parked_part = PD_PART_SPILL;
    segment->parked_offset = merge->spill_size;
    merge->spill_size += scanned->bytes.size;
    merge->parking = segment;
    uint8_t *bytes = scanned->block->data + (scanned->bytes.data - scanned->block->data);
    return pd_task_write(task, PD_PART_SPILL, segment->parked_offset, bytes, scanned->bytes.size);
}

/* Keeps outlines in place of the segment's records, if they will do. */
static bool outline(pd_merge *merge, pd_segment *segment) {
    pd_read_options options = merge->options;
    if (!options.ignores_payload || options.all_records || merge->entry_count > MOST_ENTRIES)
        return false;
    segment->outlines =
        pd_outline_samples(merge->scanner->perf, segment->scanned.bytes.data, segment->entries,
                           (size_t)(segment->end - segment->entries));
    if (segment->outlines) unload(segment);
    return segment->outlines != NULL;
}

pd_step pd_merge_add(pd_merge *merge, pd_task *task, const pd_scanned *scanned) {
    pd_scanner *scanner = merge->scanner;
    if (scanner->order.entries.count == 0) return PD_STEP_CONTINUE;
    pd_segment *segment = pd_array_reserve(&merge->waiting, 1) ? malloc(sizeof *segment) : NULL;
    if (!segment) return pd_task_out_of_memory(task);
    *segment = (pd_segment){.scanned = *scanned, .arrival = scanner->scanned_size};
    scanned->block->references++;
    merge->waiting.items[merge->waiting.count++] =
        (pd_turn){merge->options.file_order ? 0 : scanned->keys.least, segment};
    turns_rise(merge->waiting.items, merge->waiting.count);
    bool must_park = scanner->block_total > budget_for(merge, scanned);
    if (must_park && merge->entry_count >= MOST_ENTRIES) return park(merge, task, segment);
    if (!take_entries(merge, segment)) return pd_task_out_of_memory(task);
    if (outline(merge, segment)) return PD_STEP_CONTINUE;
    return must_park ? park(merge, task, segment) : PD_STEP_CONTINUE;
}

pd_step pd_merge_load(pd_merge *merge, pd_task *task, pd_segment *segment) {
    if (merge->scanner->block_total > MOST_LOADED) {
        pd_fail(&task->error, "limit", PD_NO_OFFSET,
                "Over %d MB of the recording overlap in time. Read it in file order.",
                MOST_LOADED >> 20);
        return PD_STEP_FAILED;
    }
    pd_scanned *scanned = &segment->scanned;
    scanned->block = pd_block_new(scanned->bytes.size, &merge->scanner->block_total);
    if (!scanned->block) return pd_task_out_of_memory(task);
    scanned->bytes.data = scanned->block->data;
    merge->loading = segment;
    return pd_task_read(task, segment->parked_part, segment->parked_offset, scanned->block->data,
                        scanned->bytes.size);
}

static bool finish_loading(pd_merge *merge, pd_task *task, pd_segment *segment) {
    const pd_scanned *scanned = &segment->scanned;
    bool is_whole = task->request.received == scanned->bytes.size;
    if (is_whole && !segment->entries) {
        bool is_listed =
            pd_segment_order_rebuild(&merge->scanner->order, scanned->bytes, scanned->key_before);
        if (!is_listed || !take_entries(merge, segment)) return pd_fail_out_of_memory(&task->error);
    }
    if (is_whole && segment->next != segment->end) return true;
    return pd_fail(&task->error, "io", segment->parked_offset,
                   "The file changed while it was read.");
}

bool pd_merge_resume(pd_merge *merge, pd_task *task) {
    pd_segment *loading = merge->loading;
    if (merge->parking) unload(merge->parking);
    free_segments(merge, merge->spent);
    merge->parking = merge->loading = merge->spent = NULL;
    return !loading || finish_loading(merge, task, loading);
}

static pd_turn first_waiting(const pd_merge *merge) {
    return merge->waiting.count ? merge->waiting.items[0] : PD_NO_TURN;
}

/* In file order a segment waits until all of it is released, and then goes alone. */
static bool may_begin(const pd_merge *merge, pd_turn turn, uint64_t limit) {
    if (!turn.segment) return false;
    if (merge->options.file_order)
        return merge->begun.count == 0 && turn.segment->scanned.keys.greatest <= limit;
    pd_turn winner = pd_tournament_winner(&merge->begun);
    return turn.key <= limit && pd_turn_is_before(&turn, &winner);
}

pd_segment *pd_merge_first(pd_merge *merge, uint64_t limit, uint64_t *bound, pd_problem *error) {
    pd_turn waiting = first_waiting(merge);
    if (may_begin(merge, waiting, limit)) {
        if (!pd_tournament_add(&merge->begun, waiting)) {
            pd_fail_out_of_memory(error);
            return NULL;
        }
        merge->begun_size += waiting.segment->scanned.bytes.size;
        turns_pop(merge->waiting.items, &merge->waiting.count);
        waiting = first_waiting(merge);
    }
    pd_turn winner = pd_tournament_winner(&merge->begun);
    *bound = UINT64_MAX;
    if (merge->options.file_order) return winner.segment;
    *bound = limit < waiting.key ? limit + 1 : waiting.key;
    return winner.key <= limit ? winner.segment : NULL;
}

pd_segment *pd_merge_parked(const pd_merge *merge) {
    for (size_t i = 0; i < merge->begun.count; i++) {
        pd_segment *segment = merge->begun.nodes[merge->begun.capacity + i].segment;
        if (!pd_segment_is_ready(segment)) return segment;
    }
    return NULL;
}

void pd_merge_advance(pd_merge *merge, pd_segment *segment) {
    pd_tournament *begun = &merge->begun;
    if (segment->next < segment->end) {
        pd_turn turn = {segment->next->key, segment};
        pd_tournament_replay(begun->nodes, begun->top, segment->leaf, turn);
        return;
    }
    pd_tournament_remove(begun, segment);
    segment->next_spent = merge->spent;
    merge->spent = segment;
}

void pd_merge_pass_over(pd_merge *merge, uint64_t bound) {
    pd_turn winner = pd_tournament_winner(&merge->begun);
    do {
        pd_segment *segment = winner.segment;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the caller has found a winner. */
        size_t left = (size_t)(segment->end - ++segment->next);
        if (bound) segment->next += pd_keyed_rank(segment->next, left, sizeof(pd_entry), bound - 1);
        pd_merge_advance(merge, segment);
        winner = pd_tournament_winner(&merge->begun);
    } while (winner.key < bound);
}
