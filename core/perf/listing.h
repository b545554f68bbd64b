/* Lists records by the time at which they take their turn. */
#ifndef PD_PERF_LISTING_H
#define PD_PERF_LISTING_H

#include "perf/frame.h"

typedef struct {
    /* The record's time. One that has none takes the key before it, and a kernel record one more,
     * so that a thread's new name or map still counts from that place in the file. */
    uint64_t key;
    uint32_t offset;     /* In its segment. */
    const pd_attr *attr; /* Of a sample; NULL for any other record. */
} pd_entry;

typedef struct {
    const pd_perf *perf;
    bool all_records;
    uint64_t key; /* The last that was given. */
    uint64_t greatest_key;
    uint64_t unknown_ids;
    uint64_t short_samples;
    PD_ARRAY(pd_entry) entries;
} pd_listing;

/* Makes room for the entries of `size` more bytes. False when out of memory. */
bool pd_listing_reserve(pd_listing *listing, size_t size);

/* Lists the whole samples from `at` on, and returns where they end. `*last` becomes the offset of
 * the last one, if there is any. */
size_t pd_list_samples(pd_listing *listing, pd_bytes segment, size_t at, size_t *last);

/* Gives any other whole record its key, and an entry where all records are wanted. */
void pd_list_record(pd_listing *listing, pd_bytes segment, size_t at, const pd_record_frame *frame);

/* Lists a segment of whole records again. False when out of memory. */
bool pd_list_segment(pd_listing *listing, pd_bytes segment);

/* Moves the entries to an allocation of their own; with `sorted`, by key, ties in file order. NULL
 * when out of memory. */
pd_entry *pd_listing_take(pd_listing *listing, bool sorted);

#endif
