/* An index's store gives back each time, location and packed record that it was given. */
#include "check.h"
#include "index/loader.h"

enum { COUNT = 20000, LONGEST = 300 };

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 24;
}

/* Mostly a step either way, and now and then a jump to anywhere. */
static uint64_t wander(uint64_t from, uint64_t *state) {
    uint64_t random = next_random(state);
    if (random % 50 == 0) return random % 3 ? random << 24 : UINT64_MAX - random % 1000;
    return from + random % 3000000 - 1000000;
}

/* Records of any size that are much alike, most of which hold their time. */
static size_t make_record(uint8_t *record, uint64_t time, uint64_t *state) {
    size_t size =
        next_random(state) % 500 ? next_random(state) % LONGEST : PD_LARGEST_PACKED_RECORD;
    for (size_t i = 0; i < size + PD_PADDING; i++)
        record[i] = (uint8_t)(next_random(state) % 16 ? i : next_random(state));
    if (next_random(state) % 8) memcpy(record + 16, &time, sizeof time);
    return size;
}

/* The same seed makes the same events, first to add them and then to check them. */
static void go_through(pd_store *store, bool is_checking) {
    static uint8_t record[PD_LARGEST_PACKED_RECORD + PD_PADDING];
    static uint8_t unpacked[sizeof record];
    uint64_t state = 1;
    pd_event event = {0};
    uint64_t offset = 0;
    for (uint32_t id = 0; id < COUNT; id++) {
        event.time = wander(event.time, &state);
        event.tid = (int64_t)(next_random(&state) % 200);
        event.record = (pd_bytes){record, make_record(record, event.time, &state)};
        offset = wander(offset, &state) % ((uint64_t)1 << PD_LOCATION_OFFSET_BITS);
        uint32_t size =
            (uint32_t)(next_random(&state) % (id % 9 ? 200 : 1 << PD_LOCATION_SIZE_BITS));
        pd_location location = {offset, size, 0};
        if (id % 4) location = (pd_location){0, (uint32_t)event.record.size, PD_PART_PACKED};
        if (!is_checking) {
            CHECK(pd_store_add(store, &event, location, &(pd_problem){0}));
            continue;
        }
        pd_location found = pd_store_location(store, id);
        CHECK_EQ(pd_store_time(store, id), event.time);
        CHECK_EQ(found.size, location.size);
        CHECK_EQ(found.part, location.part);
        if (found.part == PD_PART_PACKED) {
            pd_loader loader = {.next = &id, .window.data = unpacked};
            CHECK(pd_bytes_equal(pd_loader_record(&loader, store), event.record));
        } else {
            CHECK_EQ(found.offset, location.offset);
        }
    }
}

int main(void) {
    pd_store *store = pd_store_new(NULL);
    CHECK(store);
    go_through(store, false);
    go_through(store, true);
    pd_store_release(store);
    return 0;
}
