/* What a path can name besides fields: the event's own cpu, tid, comm, name and the like. */
#ifndef PD_QUERY_ATTRIBUTES_H
#define PD_QUERY_ATTRIBUTES_H

#include "model/event.h"

typedef enum {
    PD_ATTRIBUTE_TIME,
    PD_ATTRIBUTE_CPU,
    PD_ATTRIBUTE_PID,
    PD_ATTRIBUTE_TID,
    PD_ATTRIBUTE_COMM,
    PD_ATTRIBUTE_NAME,
    PD_ATTRIBUTE_KIND,
    PD_ATTRIBUTE_PERIOD,
    PD_ATTRIBUTE_IP,
    PD_ATTRIBUTE_TEXT, /* This and the next three need their `$`. */
    PD_ATTRIBUTE_FUNCTION,
    PD_ATTRIBUTE_BINARY,
    PD_ATTRIBUTE_STACK,
    PD_ATTRIBUTE_PROVIDER, /* The attributes from here on are EventHeader's. */
    PD_ATTRIBUTE_LEVEL,
    PD_ATTRIBUTE_KEYWORD,
    PD_ATTRIBUTE_OPCODE,
    PD_ATTRIBUTE_ID,
    PD_ATTRIBUTE_VERSION,
    PD_ATTRIBUTE_TAG,
    PD_ATTRIBUTE_ACTIVITY,
    PD_ATTRIBUTE_RELATED_ACTIVITY,
    PD_ATTRIBUTE_COUNT,
} pd_attribute;

/* Describes each attribute as a field, at the position of its pd_attribute. It has no `decode`. */
extern const pd_schema pd_attributes;

/* Returns the attribute that events of this shape have under this name, which may be the kernel's
 * name for it, or -1. */
int pd_attribute_find(const pd_shape *shape, pd_bytes name, bool has_dollar);
/* False when this event lacks it. It does not read the text or the stack. */
bool pd_attribute_read(pd_attribute attribute, const pd_event *event, pd_value *value);

static inline bool pd_attribute_is_of_shape(pd_attribute attribute) {
    return attribute == PD_ATTRIBUTE_NAME || attribute == PD_ATTRIBUTE_KIND ||
           (attribute >= PD_ATTRIBUTE_PROVIDER && attribute <= PD_ATTRIBUTE_TAG);
}

/* Whether it says where the event happened: on which CPU, or in which thread. */
static inline bool pd_attribute_is_of_place(pd_attribute attribute) {
    return attribute >= PD_ATTRIBUTE_CPU && attribute <= PD_ATTRIBUTE_COMM;
}

/* Whether it is read from the event's `named_stack`. */
static inline bool pd_attribute_is_of_stack(pd_attribute attribute) {
    return attribute >= PD_ATTRIBUTE_FUNCTION && attribute <= PD_ATTRIBUTE_STACK;
}

static inline bool pd_attribute_needs_record(pd_attribute attribute) {
    return (attribute >= PD_ATTRIBUTE_PERIOD && attribute <= PD_ATTRIBUTE_STACK) ||
           attribute >= PD_ATTRIBUTE_ACTIVITY;
}

#endif
