/* Puts the records of one segment in time order. Each record gets a small entry that holds its time
 * and its place, and the entries are sorted while the records stay where they are. */
#ifndef PD_PERF_ORDER_SEGMENT_ORDER_H
#define PD_PERF_ORDER_SEGMENT_ORDER_H

#include "perf/order/record_frame.h"

typedef struct {
    /* The record's time. A record with no time takes the key before it, plus one if it is a kernel
     * record, so that a thread's new name or map still applies from that place in the file. */
    uint64_t key;
    uint32_t offset;      /* In its segment. */
    uint16_t sample_size; /* 0 for any other record. */
    uint16_t attr_index;
} pd_entry;

/* What must be known of an attr to order its samples, cached by sample id. */
typedef struct {
    uint64_t id;
    uint16_t attr_index;
    uint8_t least_size; /* 0 while unused. */
    uint8_t time_at;
} pd_known_id;

enum { PD_KNOWN_ID_COUNT = 8192 };

typedef struct {
    const pd_perf *perf;
    bool all_records;
    bool ends_run; /* The segment should end before the next sample, which goes back in time. */
    uint64_t key;  /* The key of the last record that was added. */
    uint64_t greatest_key;
    uint64_t unknown_ids;
    uint64_t short_samples;
    PD_ARRAY(pd_entry) entries;
    /* Indexed by an id's low bits, since the kernel numbers ids in sequence. */
    pd_known_id known[PD_KNOWN_ID_COUNT];
} pd_segment_order;

/* Makes room for the entries of `size` more bytes. False when out of memory. */
bool pd_segment_order_reserve(pd_segment_order *order, size_t size);

/* Adds an entry for each whole sample from `at` on, or until it sets `ends_run`, and returns where
 * they end. `*last` becomes the offset of the last one, if there is any. */
size_t pd_segment_order_add_samples(pd_segment_order *order, pd_bytes segment, size_t at,
                                    size_t *last);

/* Gives any other whole record its key, and an entry where all records are wanted. */
void pd_segment_order_add_record(pd_segment_order *order, pd_bytes segment, size_t at,
                                 const pd_record_frame *frame);

/* Makes the entries of a parked segment again, and changes nothing else. False when out of
 * memory. */
bool pd_segment_order_rebuild(pd_segment_order *order, pd_bytes segment, uint64_t key_before);

typedef struct {
    uint64_t least;
    uint64_t greatest;
    bool is_sorted;
} pd_key_range;

/* Looks over the entries of a whole segment, and brings `greatest_key` up to date. */
pd_key_range pd_segment_order_survey(pd_segment_order *order);

/* Moves the entries to an allocation of their own. Sorting is by key, with ties in file order. NULL
 * when out of memory. */
pd_entry *pd_segment_order_take(pd_segment_order *order, bool must_sort);

#endif
