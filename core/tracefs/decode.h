/* A tracepoint's payload as typed values. */
#ifndef PD_TRACEFS_DECODE_H
#define PD_TRACEFS_DECODE_H

#include "tracefs/format.h"

/* `fields` must outlive the schema. NULL when out of memory. */
const pd_schema *pd_tracefs_new_schema(const pd_tracefs_field *fields, uint32_t count,
                                       pd_arena *arena);

/* The fields that a schema was made from; NULL for a schema of another format. */
const pd_tracefs_field *pd_tracefs_fields_of(const pd_schema *schema);

#endif
