/* Where each indexed event is, and what is known of it without reading it. An event's id is its
 * place in the store, which is in the order of the pass that filled it. */
#ifndef PD_INDEX_STORE_H
#define PD_INDEX_STORE_H

#include "index/near_numbers.h"
#include "index/packed_records.h"
#include "model/trace.h"

/* Where an event came from. Many events share one origin, so each is kept once. */
typedef struct {
    const pd_shape *shape;
    const pd_name *comm;
    int64_t tid;
    int32_t pid;
    int32_t cpu;
    int32_t part; /* The file that holds the record. */
    uint16_t flags;
    pd_model model; /* What its packed records are compared with. */
} pd_origin;

/* The part of the records that the store itself holds. The host is never asked for it. */
enum { PD_PART_PACKED = PD_PART_KEPT - 1 };

enum { PD_LOCATION_OFFSET_BITS = 40, PD_LOCATION_SIZE_BITS = 24 };

typedef struct {
    pd_trace *trace;
    uint32_t references;
    uint32_t count;
    /* These four have an item for each event. */
    pd_near_numbers times;
    pd_near_numbers offsets; /* Above each offset are the bits of its size that `sizes` lacks. */
    pd_pages sizes;          /* uint16_t */
    pd_pages origin_numbers; /* uint32_t: a position in `origins` */
    PD_INTERNED(pd_origin) origins;
    pd_packed_records packed;
} pd_store;

typedef struct {
    uint64_t offset;
    uint32_t size;
    int32_t part;
} pd_location;

/* With one reference; NULL when out of memory. */
pd_store *pd_store_new(pd_trace *trace);
void pd_store_release(pd_store *store); /* Accepts NULL. */
/* For PD_PART_PACKED, it packs the record and chooses the offset. */
bool pd_store_add(pd_store *store, const pd_event *event, pd_location location, pd_problem *error);

static inline uint64_t pd_store_time(const pd_store *store, uint32_t id) {
    return pd_near_number_at(&store->times, id);
}

static inline const pd_origin *pd_store_origin(const pd_store *store, uint32_t id) {
    uint32_t number = *(const uint32_t *)pd_pages_at(&store->origin_numbers, id, sizeof number);
    return &store->origins.items[number];
}

static inline pd_location pd_store_location(const pd_store *store, uint32_t id) {
    uint64_t offset = pd_near_number_at(&store->offsets, id);
    uint16_t size = *(const uint16_t *)pd_pages_at(&store->sizes, id, sizeof size);
    return (pd_location){offset & (((uint64_t)1 << PD_LOCATION_OFFSET_BITS) - 1),
                         (uint32_t)(offset >> PD_LOCATION_OFFSET_BITS) << 16 | size,
                         pd_store_origin(store, id)->part};
}

/* A key that sorts the ids of `store` by part and offset, which is the order to read them in. */
uint64_t pd_store_place(const void *store, uint32_t id);

/* Fills in an outline of the event: the members that are known without reading its record. It
 * leaves the others alone. pd_bound_path_needs_record() says whether an outline is enough. */
static inline void pd_store_outline(const pd_store *store, uint32_t id, pd_event *event) {
    const pd_origin *origin = pd_store_origin(store, id);
    event->time = pd_store_time(store, id);
    event->shape = origin->shape;
    event->comm = origin->comm;
    event->tid = origin->tid;
    event->pid = origin->pid;
    event->cpu = origin->cpu;
    event->flags = origin->flags;
}

#endif
