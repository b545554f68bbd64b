/* Reads the records of chosen events, and fetches neighbouring ones in one request. All zeros is an
 * idle loader. */
#ifndef PD_INDEX_LOADER_H
#define PD_INDEX_LOADER_H

#include "index/store.h"

typedef struct {
    /* The ids to load, sorted by pd_store_place(). The caller sets these two, and advances `next`.
     */
    const uint32_t *next;
    const uint32_t *end;
    const uint32_t *window_end; /* The ids before this are in the window. */
    pd_buffer window;
    uint64_t offset;
    int32_t part;
    bool is_reading;
} pd_loader;

void pd_loader_start(pd_loader *loader, const uint32_t *ids, size_t count);
/* Returns PD_STEP_CONTINUE once the window holds the record of `next`. Otherwise it returns a
 * request or a failure. */
pd_step pd_loader_fill(pd_loader *loader, const pd_store *store, pd_task *task);

/* Returns the record of `next`, which is followed by PD_PADDING. It is valid until the next call.
 */
static inline pd_bytes pd_loader_record(const pd_loader *loader, const pd_store *store) {
    pd_location location = pd_store_location(store, *loader->next);
    if (location.part == PD_PART_PACKED) {
        pd_unpack_record(&store->packed, pd_store_origin(store, *loader->next)->model,
                         pd_store_time(store, *loader->next), (uint32_t)location.offset,
                         location.size, loader->window.data);
        return (pd_bytes){loader->window.data, location.size};
    }
    return (pd_bytes){loader->window.data + (location.offset - loader->offset), location.size};
}

/* Makes the event again. False, with `error` set, when the record is no longer what it was. */
bool pd_restore_indexed(const pd_store *store, uint32_t id, pd_bytes record, pd_event *event,
                        pd_problem *error);

#endif
