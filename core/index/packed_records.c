#include "index/packed_records.h"

#include "base/simd.h"

typedef uint16_t word_mask;

enum { WORD = 4, STRETCH = 16 * WORD, BLOCK_SIZE = 1 << 19 };
_Static_assert((int)STRETCH <= (int)PD_PADDING,
               "The last stretch of a record lies in its padding.");

void pd_packed_records_free(pd_packed_records *packed) {
    for (size_t i = 0; i < packed->blocks.count; i++) free(packed->blocks.items[i]);
    pd_array_free(&packed->blocks);
    pd_arena_free(&packed->models);
}

static uint8_t *bytes_at(const pd_packed_records *packed, uint32_t offset) {
    return packed->blocks.items[offset / BLOCK_SIZE] + offset % BLOCK_SIZE;
}

/* The mask of the whole words in the first `size` bytes of a stretch. */
PD_HOT_INLINE uint32_t words_within(size_t size) {
    return (1U << PD_MIN(size, STRETCH) / WORD) - 1;
}

PD_HOT_INLINE uint32_t equal_words(const uint8_t *a, const uint8_t *b) {
    uint32_t mask = 0;
    for (unsigned at = 0; at < STRETCH; at += sizeof(pd_vector)) {
        mask |= pd_vector_equal_words(pd_vector_load(a + at), pd_vector_load(b + at)) << at / WORD;
    }
    return mask;
}

/* A record never lies across two blocks. */
static bool make_room(pd_packed_records *packed, size_t size) {
    size_t most = (size / STRETCH + 1) * (sizeof(word_mask) + STRETCH);
    uint32_t capacity = (uint32_t)packed->blocks.count * BLOCK_SIZE;
    if (PD_LIKELY(most <= capacity - packed->end)) return true;
    uint8_t *block = pd_array_reserve(&packed->blocks, 1) ? malloc(BLOCK_SIZE) : NULL;
    if (!block) return false;
    packed->blocks.items[packed->blocks.count++] = block;
    packed->end = capacity;
    return true;
}

static bool make_model(pd_packed_records *packed, pd_model *model, pd_bytes record, uint64_t time) {
    uint8_t *data = pd_arena_alloc(&packed->models, record.size, 1);
    if (!data) return false;
    *model = (pd_model){memcpy(data, record.data, record.size), (uint16_t)record.size, 0};
    for (size_t end = sizeof time; end <= record.size && !model->time_end; end += sizeof time) {
        if (pd_load_u64(data + end - sizeof time, false) == time) model->time_end = (uint16_t)end;
    }
    packed->models_size += model->size;
    return true;
}

PD_HOT_INLINE void set_time(pd_model model, uint64_t time) {
    if (model.time_end) memcpy(model.data + model.time_end - sizeof time, &time, sizeof time);
}

bool pd_pack_record(pd_packed_records *packed, pd_model *model, pd_bytes record, uint64_t time,
                    uint64_t *offset) {
    if (PD_UNLIKELY(!model->data) && !make_model(packed, model, record, time)) return false;
    if (!make_room(packed, record.size)) return false;
    set_time(*model, time);
    uint8_t *start = bytes_at(packed, packed->end);
    uint8_t *out = start;
    for (size_t at = 0; at < record.size; at += STRETCH) {
        const uint8_t *stretch = record.data + at;
        uint32_t differing = words_within(record.size - at + WORD - 1);
        if (at < model->size) {
            differing &= ~(equal_words(stretch, model->data + at) & words_within(model->size - at));
        }
        word_mask mask = (word_mask)differing;
        memcpy(out, &mask, sizeof mask);
        for (out += sizeof mask; differing; differing &= differing - 1, out += WORD) {
            memcpy(out, stretch + (size_t)__builtin_ctz(differing) * WORD, WORD);
        }
    }
    *offset = packed->end;
    packed->end += (uint32_t)(out - start);
    return true;
}

void pd_unpack_record(const pd_packed_records *packed, pd_model model, uint64_t time,
                      uint32_t offset, size_t size, uint8_t *into) {
    const uint8_t *in = bytes_at(packed, offset);
    set_time(model, time);
    for (size_t at = 0; at < size; at += STRETCH) {
        if (at < model.size) pd_copy_padded_long(into + at, model.data + at, STRETCH);
        word_mask mask;
        memcpy(&mask, in, sizeof mask);
        in += sizeof mask;
        for (uint32_t differing = mask; differing; differing &= differing - 1, in += WORD) {
            memcpy(into + at + (size_t)__builtin_ctz(differing) * WORD, in, WORD);
        }
    }
}
