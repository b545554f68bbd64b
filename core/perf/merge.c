#include "perf/merge.h"

#include "base/heap.h"

/* Bytes in blocks. Parking costs a second read, and for a stream or compressed data a write too. */
enum { BUDGET = 48 << 20, MOST_LOADED = 1 << 30 };

static inline bool is_before(const pd_turn *a, const pd_turn *b) {
    if (PD_UNLIKELY(a->key == b->key)) return a->segment->arrival < b->segment->arrival;
    return a->key < b->key;
}

PD_DEFINE_HEAP(turns, pd_turn, is_before)

static void unload(pd_segment *segment) {
    pd_block_release(segment->scanned.block);
    free(segment->entries);
    segment->scanned.block = NULL;
    segment->next = segment->end = segment->entries = NULL;
}

static void free_segments(pd_segment *segment) {
    while (segment) {
        pd_segment *next = segment->next_spent;
        unload(segment);
        free(segment);
        segment = next;
    }
}

void pd_merge_free(pd_merge *merge) {
    for (size_t i = 0; i < merge->turns.count; i++) free_segments(merge->turns.items[i].segment);
    free_segments(merge->spent);
    pd_array_free(&merge->turns);
}

static bool take_entries(const pd_merge *merge, pd_segment *segment, pd_listing *listing) {
    size_t count = listing->entries.count;
    segment->next = segment->entries = pd_listing_take(listing, !merge->file_order);
    segment->end = segment->entries ? segment->entries + count : NULL;
    return segment->entries != NULL;
}

static pd_step park(pd_merge *merge, pd_task *task, pd_segment *segment) {
    const pd_scanned *scanned = &segment->scanned;
    if (merge->scanner->perf->trace->is_seekable && scanned->position != PD_NO_POSITION) {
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

pd_step pd_merge_add(pd_merge *merge, pd_task *task, const pd_scanned *scanned) {
    pd_scanner *scanner = merge->scanner;
    if (scanner->listing.entries.count == 0) return PD_STEP_CONTINUE;
    pd_segment *segment = pd_array_reserve(&merge->turns, 1) ? calloc(1, sizeof *segment) : NULL;
    if (!segment || !take_entries(merge, segment, &scanner->listing)) {
        free(segment);
        return pd_task_out_of_memory(task);
    }
    segment->scanned = *scanned;
    segment->greatest_key = scanner->listing.greatest_key;
    segment->arrival = scanner->scanned_size;
    scanned->block->references++;
    merge->turns.items[merge->turns.count++] =
        (pd_turn){merge->file_order ? 0 : segment->next->key, segment};
    turns_rise(merge->turns.items, merge->turns.count);
    return scanner->block_total > BUDGET ? park(merge, task, segment) : PD_STEP_CONTINUE;
}

static pd_step load(pd_merge *merge, pd_task *task, pd_segment *segment) {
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
    /* The scanner's listing lends its room, which is free between scans. */
    pd_listing *shared = &merge->scanner->listing;
    pd_listing listing = *shared;
    listing.key = segment->scanned.key_before;
    listing.entries.count = 0;
    bool is_whole = task->request.received == segment->scanned.bytes.size;
    bool is_listed = is_whole && pd_list_segment(&listing, segment->scanned.bytes) &&
                     take_entries(merge, segment, &listing);
    shared->entries = listing.entries;
    if (is_whole && !is_listed) return pd_fail_out_of_memory(&task->error);
    return segment->next != segment->end || pd_fail(&task->error, "io", segment->parked_offset,
                                                    "The file changed while it was read.");
}

bool pd_merge_resume(pd_merge *merge, pd_task *task) {
    pd_segment *loading = merge->loading;
    if (merge->parking) unload(merge->parking);
    merge->parking = merge->loading = NULL;
    return !loading || finish_loading(merge, task, loading);
}

void pd_merge_forget_picks(pd_merge *merge) {
    free_segments(merge->spent);
    merge->spent = NULL;
}

pd_step pd_merge_pick(pd_merge *merge, pd_task *task, uint64_t limit, pd_pick *picks,
                      size_t capacity, size_t *count) {
    pd_turn *turns = merge->turns.items;
    bool file_order = merge->file_order;
    pd_pick *pick = picks;
    for (const pd_pick *end = picks + capacity; pick < end && merge->turns.count > 0;) {
        pd_segment *segment = turns->segment;
        if ((file_order ? segment->greatest_key : turns->key) > limit) break;
        const pd_entry *entry = segment->next;
        if (PD_UNLIKELY(!entry)) {
            if (pick > picks) break;
            *count = 0;
            return load(merge, task, segment);
        }
        *pick++ = (pd_pick){entry->key, entry->attr, segment, entry->offset};
        segment->next = ++entry;
        if (PD_UNLIKELY(entry == segment->end)) {
            segment->next_spent = merge->spent;
            merge->spent = segment;
            turns_pop(turns, &merge->turns.count);
        } else if (!file_order) {
            turns->key = entry->key;
            turns_sink(turns, merge->turns.count);
        }
    }
    *count = (size_t)(pick - picks);
    return PD_STEP_CONTINUE;
}
