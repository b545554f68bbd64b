/* What the files behind perf/metadata.h share. */
#ifndef PD_PERF_METADATA_STATE_H
#define PD_PERF_METADATA_STATE_H

#include "perf/metadata.h"

enum {
    PD_FEATURE_TRACING_DATA = 1,
    PD_FEATURE_ARCH = 6,
    PD_FEATURE_EVENT_DESC = 12,
    PD_FEATURE_CLOCKID = 23,
    PD_FEATURE_CLOCK_DATA = 29,
    PD_FEATURE_META_INFO = 129,
};

enum {
    PD_RECORD_EVENT_UPDATE = 78,
    PD_RECORD_HEADER_FEATURE = 80,
    PD_RECORD_SIMPLEPERF_SPLIT = 32772,
    PD_RECORD_SIMPLEPERF_SPLIT_END = 32773,
    PD_RECORD_SIMPLEPERF_EVENT_ID = 32774,
    PD_RECORD_SIMPLEPERF_TRACING_DATA = 32777,
};

typedef struct pd_perf_metadata pd_perf_metadata;
struct pd_perf_metadata {
    size_t bound_count;      /* The attrs before this one have their types. */
    size_t formatless_count; /* The tracepoints among them that have no format. */
    size_t tracing_data_count;
    bool has_unread_names; /* A feature names events, perhaps some that are still to come. */
    bool has_new_formats;
    pd_buffer split_record; /* simpleperf's, in the making. */
    pd_map record_shapes;   /* By record type and attr, to the shape's index plus one. */
};

/* NULL when out of memory. */
pd_perf_metadata *pd_perf_metadata_of(pd_perf *perf);

static inline pd_cursor pd_perf_feature(const pd_perf *perf, unsigned bit) {
    return pd_cursor_over(perf->features[bit], perf->swap);
}

/* A feature's string: a 32-bit size, then text padded with NULs. */
static inline pd_bytes pd_take_counted_string(pd_cursor *cursor) {
    return pd_bytes_until_nul(pd_take_bytes(cursor, pd_take_u32(cursor)));
}

/* Gives the attr its name, and its shape or EventHeader tracepoint. False when out of memory. */
bool pd_attr_bind(pd_attr *attr);

#endif
