/* One recorded event: its perf_event_attr, and where that puts the parts of its records. */
#ifndef PD_PERF_HEADER_ATTR_H
#define PD_PERF_HEADER_ATTR_H

#include "base/cursor.h"
#include "model/trace.h"
#include "perf/abi.h"
#include "tracefs/catalog.h"

typedef struct pd_perf pd_perf;

/* Offsets of the fixed-size parts, each 0 when absent: from a sample's start, or back from the
 * end of any other kernel record. */
typedef struct {
    uint8_t ip, tid, time, addr, id, stream_id, cpu, period;
    uint8_t size;   /* The size of all of them, with the header for a sample. */
    uint16_t flags; /* The PD_HAS_ flags that they give. */
} pd_fixed_layout;

typedef struct {
    pd_event_type type; /* It comes first, so that a shape's `type` also points to the attr. */
    pd_fixed_layout sample;
    pd_fixed_layout trailer;
    uint32_t event_type;
    uint64_t config;
    uint64_t period; /* Or the frequency, for an event sampled at a rate. */
    uint64_t sample_type;
    uint64_t read_format;
    uint64_t flags;
    pd_bytes bytes; /* The whole attr, in the file's byte order: see pd_attr_word(). */
    PD_ARRAY(uint64_t) ids;
    pd_perf *perf;
    /* Its samples are little-endian, and their fixed parts have an address and the true thread. */
    bool is_usual;
    bool has_plain_raw; /* A payload follows the fixed parts, and is all that an event needs. */

    /* Set by pd_perf_bind_types(). */
    bool is_off_cpu; /* Its payload has the true thread, period, callchain and cgroup. */
    bool has_branch_counters;
    pd_bytes recorded_name;
    const pd_tracefs_format *format;
    struct pd_eventheader_tracepoint *eventheader; /* Set if `type.shape` is NULL. */
} pd_attr;

enum { PD_MAX_ATTRS = 1 << 16, PD_MIN_ATTR_SIZE = 64 };

/* `bytes` must be at least PD_MIN_ATTR_SIZE long. On failure it returns NULL and sets `error`. */
pd_attr *pd_perf_add_attr(pd_perf *perf, pd_bytes bytes, pd_problem *error);
/* From 64-bit words in the file's byte order. False when out of memory. */
bool pd_attr_add_ids(pd_attr *attr, pd_bytes ids);

/* The integer of `size` bytes at `offset`; 0 where the attr is too old to have it. */
uint64_t pd_attr_word(const pd_attr *attr, size_t offset, size_t size);

static inline bool pd_attr_flag(const pd_attr *attr, unsigned bit) {
    return attr->flags >> bit & 1;
}

/* The counter values that the attr's read_format lays out at the cursor. */
pd_bytes pd_attr_take_read(const pd_attr *attr, pd_cursor *cursor);

#endif
