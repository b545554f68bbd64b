#include "index/store.h"

enum { MAX_EVENTS = 100000000 };

pd_store *pd_store_new(pd_trace *trace) {
    pd_store *store = calloc(1, sizeof *store);
    if (store) *store = (pd_store){.trace = trace, .references = 1};
    return store;
}

void pd_store_release(pd_store *store) {
    if (!store || --store->references) return;
    pd_near_numbers_free(&store->times);
    pd_near_numbers_free(&store->offsets);
    pd_pages_free(&store->sizes);
    pd_pages_free(&store->origin_numbers);
    pd_interned_free(&store->origins);
    pd_packed_records_free(&store->packed);
    free(store);
}

PD_HOT_INLINE bool is_same_origin(const void *item, const void *wanted) {
    const pd_origin *a = item;
    const pd_origin *b = wanted;
    return a->shape == b->shape && a->comm == b->comm && a->tid == b->tid && a->pid == b->pid &&
           a->cpu == b->cpu && a->part == b->part && a->flags == b->flags;
}

static uint64_t hash_origin(const pd_origin *origin) {
    const uint64_t odd = PD_HASH_MULTIPLIER;
    uint64_t hash = (uint64_t)origin->tid * odd + (uintptr_t)origin->shape;
    hash = hash * odd + ((uint64_t)origin->pid << 32 | (uint32_t)origin->cpu);
    hash = hash * odd + (uintptr_t)origin->comm;
    return hash * odd + ((uint64_t)origin->part << 16 | origin->flags);
}

/* Returns the origin's position plus one, or 0 when out of memory. */
static uint32_t intern_origin(pd_store *store, const pd_event *event, int32_t part) {
    pd_origin origin = {event->shape, event->comm, event->tid,   event->pid,
                        event->cpu,   part,        event->flags, {0}};
    uint64_t hash = hash_origin(&origin);
    uint32_t found = pd_interned_find(&store->origins, hash, is_same_origin, &origin);
    return found ? found : pd_interned_add(&store->origins, hash, origin);
}

bool pd_store_add(pd_store *store, const pd_event *event, pd_location location, pd_problem *error) {
    if (store->count == MAX_EVENTS || location.size >> PD_LOCATION_SIZE_BITS ||
        location.offset >> PD_LOCATION_OFFSET_BITS) {
        return pd_fail(error, "limit", pd_event_offset(event),
                       "An index holds at most 100 million events, each under 16 MiB, from at most "
                       "1 TiB. Choose fewer events with a query.");
    }
    uint32_t origin = intern_origin(store, event, location.part);
    uint16_t *size = pd_pages_add(&store->sizes, sizeof *size);
    uint32_t *origin_number = pd_pages_add(&store->origin_numbers, sizeof *origin_number);
    if (!origin || !size || !origin_number) return pd_fail_out_of_memory(error);
    if (location.part == PD_PART_PACKED &&
        !pd_pack_record(&store->packed, &store->origins.items[origin - 1].model, event->record,
                        event->time, &location.offset)) {
        return pd_fail_out_of_memory(error);
    }
    uint64_t offset = (uint64_t)(location.size >> 16) << PD_LOCATION_OFFSET_BITS | location.offset;
    if (!pd_near_numbers_add(&store->times, event->time) ||
        !pd_near_numbers_add(&store->offsets, offset)) {
        return pd_fail_out_of_memory(error);
    }
    *size = (uint16_t)location.size;
    *origin_number = origin - 1;
    store->count++;
    return true;
}

uint64_t pd_store_place(const void *store, uint32_t id) {
    pd_location location = pd_store_location(store, id);
    return (uint64_t)(location.part - PD_PART_PACKED) << PD_LOCATION_OFFSET_BITS | location.offset;
}
