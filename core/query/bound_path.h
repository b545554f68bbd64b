/* A field's path, such as `regs.ip` or `args[2]`, bound to one shape: its names are looked up once,
 * so that reading it from an event of that shape takes only positions. */
#ifndef PD_QUERY_BOUND_PATH_H
#define PD_QUERY_BOUND_PATH_H

#include "model/label.h"
#include "query/attributes.h"
#include "query/where.h"

/* Where a name is looked for, in this order. */
typedef enum {
    PD_IN_FIELDS,
    PD_IN_COMMON,
    PD_IN_ATTRIBUTES,
    PD_IN_DETAILS,
    PD_SOURCE_COUNT,
} pd_source;

typedef struct {
    const pd_field *siblings;
    uint32_t position; /* Among them. */
    /* This many of the first fields are one value each, so skipping them needs no walk. */
    uint32_t plain;
    uint32_t element;
} pd_bound_step;

typedef struct {
    const pd_schema *schema; /* NULL when the shape has no such field. */
    const pd_bound_step *steps;
    uint8_t step_count;
    uint8_t source; /* pd_source */
    uint8_t kind;   /* The pd_kind of what it picks. */
    bool is_plain;  /* It picks one value, at a place on the tape that never changes. */
    enum { PD_PICK_VALUES, PD_PICK_LENGTH, PD_PICK_FUNCTION, PD_PICK_LABEL } pick;
    const pd_label *label; /* For PD_PICK_LABEL. */
} pd_bound_path;

typedef struct {
    pd_value value;
    uint8_t kind; /* Never a struct or a variant. */
} pd_scalar;

/* One event, decoded no further than the paths that read it need. */
typedef struct {
    pd_trace *trace;
    const pd_event *event;
    uint8_t decoded; /* A bit for each source. */
    uint8_t malformed;
    bool out_of_memory; /* Sticky. */
    pd_values values[PD_SOURCE_COUNT];
    /* What the last pd_bound_path_read() found: one value, or an array's elements. */
    PD_ARRAY(pd_scalar) found;
    pd_buffer text; /* Of the event, or of a value that is compared as it is written. */
    pd_labeller labeller;
} pd_inspection;

static inline void pd_inspect(pd_inspection *inspection, const pd_event *event) {
    inspection->event = event;
    inspection->decoded = 0;
    inspection->malformed = 0;
}

void pd_inspection_free(pd_inspection *inspection);

/* NULL when the shape has none. */
const pd_schema *pd_source_schema(const pd_shape *shape, pd_source source);
/* When out of memory, the arena says so. */
pd_bound_path pd_bind_path(const pd_path *path, const pd_shape *shape, pd_arena *arena);
/* The same, but a field that has a label is read as that label, which is a text. */
pd_bound_path pd_bind_labelled(const pd_path *path, pd_trace *trace, const pd_shape *shape,
                               pd_arena *arena);
/* For a path that picks a label: the one that picks the values instead. */
pd_bound_path pd_bound_path_unlabelled(const pd_bound_path *bound);
/* Whether it reads the events' `named_stack`, which a pass fills only when it is asked to. */
bool pd_path_needs_stack(const pd_path *path);
/* Whether it reads more than an event's shape, flags, time, cpu, pid, tid and comm. */
static inline bool pd_bound_path_needs_record(const pd_bound_path *bound) {
    return bound->schema && (bound->source != PD_IN_ATTRIBUTES ||
                             pd_attribute_needs_record((pd_attribute)bound->steps->position));
}

/* The attribute that it reads, or PD_ATTRIBUTE_COUNT. */
static inline pd_attribute pd_bound_path_attribute(const pd_bound_path *bound) {
    bool is_attribute = bound->schema && bound->source == PD_IN_ATTRIBUTES;
    return is_attribute ? (pd_attribute)bound->steps->position : PD_ATTRIBUTE_COUNT;
}

void pd_bound_path_decode(const pd_bound_path *bound, pd_inspection *inspection);

/* The values of the bound path's source, which is not PD_IN_ATTRIBUTES. NULL when malformed. */
PD_HOT_INLINE const pd_value *pd_bound_path_tape(const pd_bound_path *bound,
                                                 pd_inspection *inspection) {
    if (!(inspection->decoded >> bound->source & 1)) pd_bound_path_decode(bound, inspection);
    bool is_malformed = inspection->malformed >> bound->source & 1;
    return is_malformed ? NULL : inspection->values[bound->source].tape.items;
}

/* Returns false if the event has no such field, or is malformed. An empty array counts as
 * present. The texts that it finds are valid until the next read. */
bool pd_bound_path_read(const pd_bound_path *bound, pd_inspection *inspection);

#endif
