/* HeapData and HeapSummary blocks: what one collection left alive, and what it freed. */
#include "mono/decoder.h"

/* The low two bits of a HeapData item. */
enum { LIVE = 1, FREED = 2 };

static void decode_object(pd_mono_decoder *decoder, uint64_t address) {
    pd_cursor *cursor = &decoder->cursor;
    pd_mono_record record = {.kind = PD_MONO_HEAP_OBJECT};
    record.id = pd_mono_class_id(decoder->log, pd_take_varint(cursor));
    record.period = pd_take_varint(cursor);
    uint64_t count = pd_take_varint(cursor);
    if (count > cursor->left) pd_skip(cursor, count);
    size_t queued = decoder->queue.size;
    uint64_t *values = pd_mono_emit(decoder, record, NULL, 2 + (size_t)count);
    if (!values) return;
    values[0] = decoder->collection;
    values[1] = address;
    for (size_t i = 0; i < count; i++) values[2 + i] = pd_take_varint(cursor);
    if (cursor->overrun) decoder->queue.size = queued;
}

bool pd_mono_decode_heap(pd_mono_decoder *decoder) {
    while (pd_mono_has_room(decoder)) {
        uint64_t item = pd_take_varint(&decoder->cursor);
        if (item == 0) return false;
        if ((item & 3) == LIVE) {
            decode_object(decoder, item - LIVE);
        } else if ((item & 3) == FREED) {
            pd_mono_record record = {.period = pd_take_varint(&decoder->cursor),
                                     .kind = PD_MONO_HEAP_FREED,
                                     .id = pd_mono_class_id(decoder->log, item >> 2)};
            pd_mono_emit(decoder, record, &decoder->collection, 1);
        } else {
            return pd_mono_fail(decoder, "a heap item's code is unknown");
        }
    }
    return true;
}

bool pd_mono_decode_summary(pd_mono_decoder *decoder) {
    while (pd_mono_has_room(decoder)) {
        uint64_t class_id = pd_take_varint(&decoder->cursor);
        if (class_id == 0) return false;
        uint64_t values[5] = {decoder->collection};
        for (size_t i = 1; i < PD_COUNT(values); i++) values[i] = pd_take_varint(&decoder->cursor);
        pd_mono_record record = {.kind = PD_MONO_SUMMARY_CLASS,
                                 .id = pd_mono_class_id(decoder->log, class_id)};
        pd_mono_emit(decoder, record, values, PD_COUNT(values));
    }
    return true;
}
