/* What a set of events have in common. Outputs compile a plan when they first meet a shape, and
 * keep it under the shape's index. */
#ifndef PD_MODEL_SHAPE_H
#define PD_MODEL_SHAPE_H

#include "model/schema.h"
#include "model/user_state.h"

typedef struct pd_shape pd_shape;
typedef struct pd_event_type pd_event_type;
typedef struct pd_label pd_label;
typedef struct pd_trace pd_trace;

/* What an EventHeader provider says of an event, apart from its fields. */
typedef struct {
    pd_bytes provider;
    pd_bytes event;      /* With no attributes. */
    pd_bytes attributes; /* As written after the event's name. */
    pd_bytes options;
    uint64_t keyword;
    uint16_t id;
    uint16_t tag;
    uint8_t version;
    uint8_t level;
    uint8_t opcode;
    uint8_t flags;
    /* The offsets of the 16-byte activity ids in `raw`, or 0 if the events have none. */
    uint32_t activity_at;
    uint32_t related_activity_at;
} pd_event_header;

/* One end of an interval that a format marks itself: an activity, a collection, a lock wait. */
typedef struct {
    bool begins;
    const char *category; /* Static. */
    pd_bytes name;        /* Lives as long as the trace. The beginning's name is the span's. */
    uint64_t key[2];      /* The two ends of a span have the same category and key. */
} pd_span_edge;

/* Names kernel addresses in rendered text. */
typedef struct pd_kernel_namer pd_kernel_namer;
struct pd_kernel_namer {
    /* False when no symbol is known there. `name` lives as long as the trace. */
    bool (*find)(pd_kernel_namer *namer, uint64_t address, pd_bytes *name, uint64_t *offset);
};

/* A format embeds this as the first member of its own plan. */
struct pd_shape {
    uint32_t index;                /* Dense: see pd_trace_add_shape(). */
    const char *kind;              /* "sample", or the record's name in lower case. */
    pd_bytes name;                 /* The events' name, with a NUL and PD_PADDING after it. */
    const pd_event_type *type;     /* NULL for a record that belongs to no recorded event. */
    const pd_schema *fields;       /* Never NULL: see pd_no_fields. */
    const pd_schema *common;       /* tracefs's common fields, or NULL. */
    const pd_event_header *header; /* Or NULL. */
    /* NULL, unless it is another's labelled twin, which only outputs see. */
    const pd_shape *original;
    /* Appends the format's own text for the event, which may hold any bytes. NULL, or a result of
     * false with nothing appended, means `name=value` for each field. `namer` may be NULL. */
    bool (*render)(const pd_shape *shape, const pd_event *event, pd_kernel_namer *namer,
                   pd_buffer *out);
    /* Optional. Works as `render`, but escapes everything that a terminal would act on, except for
     * line breaks and tabs in the format's own wording. */
    bool (*render_inert)(const pd_shape *shape, const pd_event *event, pd_kernel_namer *namer,
                         pd_buffer *out);
    /* Optional. See pd_label_of(). */
    const pd_label *(*label_of)(const pd_shape *shape, uint32_t position, pd_trace *trace);
    /* NULL when the events mark no span. */
    bool (*span_edge)(const pd_shape *shape, const pd_event *event, pd_span_edge *edge);
};

extern const pd_schema pd_no_fields;

/* One reading in a sample that carries counters, its own and its group's. */
typedef struct {
    const pd_event_type *type;
    uint64_t key;   /* The readings of one running total have equal keys. */
    uint64_t value; /* That total. */
} pd_counter;

/* An event that was chosen for recording: a perf attr, or a kind of Mono event. */
struct pd_event_type {
    uint32_t index; /* Dense: see pd_trace_add_type(). */
    pd_bytes name;
    const pd_shape *shape; /* The shape of its samples; NULL if each sample describes itself. */
    /* The sample fields that pd_event has no member for, or NULL. Each becomes a property of the
     * JavaScript event. */
    const pd_schema *details;
    const char *period_unit; /* "nanoseconds", "bytes", or NULL for occurrences. */
    /* A text field by which reports total the period ("class"), or NULL. */
    const char *subject_field;
    /* Gives up to `capacity` counters and returns their count. NULL where samples carry none. */
    size_t (*read_counters)(const pd_event *event, pd_counter *counters, size_t capacity);
    /* NULL unless samples end intervals of their thread, as a call's exit does. Gives the length of
     * the interval, of which the period is a part; or false for a sample that ends none. */
    bool (*duration_of)(const pd_event *event, uint64_t *duration);
    /* NULL unless samples have a callchain, and registers or branches that can add to it. */
    void (*read_user_state)(const pd_event *event, pd_user_state *state);
    /* The number of the hardware PMU that counts it; 0 when it has none or does not say which. */
    uint32_t pmu;
    /* It is not sampled, but its stacks still make a profile, as Mono's calls do. */
    bool is_worth_a_tree;
    bool is_profile; /* It is sampled, so its address, period and stack are its content. */
};

/* The `duration_of` of an event whose period is its whole interval. */
bool pd_period_as_duration(const pd_event *event, uint64_t *duration);

#endif
