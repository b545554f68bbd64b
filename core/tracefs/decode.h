/* A tracepoint's payload as typed values. */
#ifndef PD_TRACEFS_DECODE_H
#define PD_TRACEFS_DECODE_H

#include "tracefs/format.h"

/* `fields` must outlive the schema. NULL when out of memory. */
const pd_schema *pd_tracefs_new_schema(const pd_tracefs_field *fields, uint32_t count,
                                       pd_arena *arena);

#endif
