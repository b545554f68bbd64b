/* Walks a recording's records in file order, through compression and past damage, and cuts them
 * into segments. */
#ifndef PD_PERF_ORDER_SCANNER_H
#define PD_PERF_ORDER_SCANNER_H

#include "perf/order/deferred.h"
#include "perf/order/inflate.h"
#include "perf/order/record_window.h"
#include "perf/order/segment_order.h"

/* Whole records that lie together in one block and in one round. */
typedef struct {
    pd_block *block; /* The segment holds no reference to it. */
    pd_bytes bytes;
    uint64_t position;   /* As in pd_event. */
    uint64_t key_before; /* The last key that was given before its first record. */
    pd_key_range keys;   /* Of its entries. */
    bool ends_round;
} pd_scanned;

static inline uint64_t pd_scanned_position(const pd_scanned *segment, const pd_entry *entry) {
    uint64_t position = segment->position;
    return position == PD_NO_POSITION ? position : position + entry->offset;
}

typedef struct {
    pd_perf *perf;
    pd_segment_order order; /* Has the entries of the last segment, which the caller takes. */
    pd_deferred *deferred;  /* Or NULL. */
    bool prelude_only;      /* Ends where the recording has described itself. */
    size_t block_total;
    uint64_t scanned_size;

    pd_record_window file;
    pd_record_window inflated;
    pd_inflater inflater;
    uint32_t part;
    /* A run is the part of one CPU's buffer that perf wrote in one go. */
    uint32_t overlapping_runs;
    uint64_t end_of_first_run;
    uint64_t other_records[2]; /* As `noted_records` in pd_perf. */
    bool has_met_sample;
    /* It has met a record that the recorder made up to describe existing state. */
    bool has_met_synthesized;
    bool is_between_rounds; /* No sample has come since perf last said that it had written all. */
    bool is_reading;
    bool has_ended;
} pd_scanner;

void pd_scanner_init(pd_scanner *scanner, pd_perf *perf, bool all_records);
/* The blocks that others still hold must be released first. */
void pd_scanner_free(pd_scanner *scanner);

/* PD_STEP_CONTINUE with a segment, which may be empty; or a read, the end, or a failure. */
pd_step pd_scanner_next(pd_scanner *scanner, pd_task *task, pd_warnings *warnings,
                        pd_scanned *segment);

#endif
